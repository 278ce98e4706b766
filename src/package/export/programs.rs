//! The validators of inputs and of outputs, with scripts around those of another protocol.

use super::data::is_scored;
use super::draft::{Draft, legal};
use crate::compare::{Comparison, Mode};
use crate::problem::{Argument, Check, JudgeProgram, LoadError, Problem, Protocol};
use crate::program::{Builder, Bundle, Source};

const COMPARE_LINES: &str = include_str!("lines.py");
const AROUND_TESTLIB: &str = include_str!("testlib.sh");
/// The protocol of the exported package, whose programs need no script around them.
const NATIVE: Protocol = Protocol::Kattis;
const STEPS: &str = "# STEPS\n";

const SIGNS_OF_SCORES: [&str; 7] = [
    "quitp",
    "_pc(",
    "\"points ",
    "'points ",
    "partially correct",
    "score.txt",
    "score_multiplier",
];

const OUTPUT_VALIDATOR: &str = "output_validator";

/// How a script builds and starts a program in one of its subfolders.
struct Commands {
    build: Option<String>,
    run: String,
}

fn words<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    let quoted = |word: &String| format!(" {}", shlex::try_quote(word).unwrap_or_default());
    words.into_iter().map(quoted).collect()
}

/// The format promises scripts only C, C++, Python and a shell.
fn commands(bundle: &Bundle, folder: &str) -> Option<Commands> {
    let compiled = |compiler: &str| Commands {
        build: Some(format!(
            "(cd {folder} && {compiler} -O2 -I. -o program{} -lm)\n",
            words(&bundle.units)
        )),
        run: format!("\"$here\"/{folder}/program"),
    };
    let interpreted = |interpreter: &str| Commands {
        build: None,
        run: format!(
            "{interpreter} \"$here\"/{folder}/{}",
            words([&bundle.main]).trim_start()
        ),
    };
    Some(match bundle.language.as_str() {
        "c" => compiled("cc"),
        "cpp" => compiled("c++ -std=gnu++20"),
        "python" | "pypy" => interpreted("python3"),
        "shell" => interpreted("bash"),
        _ => return None,
    })
}

pub(super) fn write_bundle(
    draft: &Draft<'_>,
    folder: &str,
    bundle: &Bundle,
) -> Result<(), LoadError> {
    let write =
        |(name, bytes): (&String, &Vec<u8>)| draft.write(&format!("{folder}/{name}"), bytes);
    bundle.files.iter().try_for_each(write)
}

fn write_scripts(draft: &Draft<'_>, folder: &str, build: &str, run: &str) -> Result<(), LoadError> {
    // Without a `build`, even an empty one, problemtools runs the source in place of `run`.
    draft.write(
        &format!("{folder}/build"),
        format!("#!/bin/sh\nset -e\n{build}"),
    )?;
    draft.write(&format!("{folder}/run"), run)
}

fn flags_of(comparison: &Comparison) -> Vec<String> {
    let switches = [
        ("case_sensitive", !comparison.ignore_case),
        ("space_change_sensitive", comparison.mode == Mode::Exact),
    ];
    let tolerances = [
        ("float_absolute_tolerance", comparison.absolute_tolerance),
        ("float_relative_tolerance", comparison.relative_tolerance),
    ];
    let switches = switches.iter().filter(|it| it.1).map(|it| it.0.to_owned());
    let with_value =
        |(flag, value): (&str, Option<f64>)| Some([flag.into(), format!("{:e}", value?)]);
    switches
        .chain(tolerances.into_iter().filter_map(with_value).flatten())
        .collect()
}

fn warn_of_scores(draft: &mut Draft<'_>, program: &JudgeProgram, bundle: &Bundle) {
    let text = String::from_utf8_lossy(bundle.main_text());
    if SIGNS_OF_SCORES.iter().any(|sign| text.contains(sign)) {
        draft.notices.push(format!(
            "{} seems to give partial scores, which may come out differently: \
             the package does not cap them, and takes the least in an all-or-nothing group",
            program.name
        ));
    }
}

/// Returns the flags that it needs on every test.
pub(super) fn write_output_validator(
    draft: &mut Draft<'_>,
    problem: &Problem,
    builder: &Builder,
) -> Result<Vec<String>, LoadError> {
    let rules = &problem.rules;
    if let Check::Compare(comparison) = &rules.check {
        if comparison.mode == Mode::Lines {
            draft.write(&format!("{OUTPUT_VALIDATOR}/lines.py"), COMPARE_LINES)?;
        }
        return Ok(flags_of(comparison));
    }
    let refuse = |program: &JudgeProgram, reason: &dyn std::fmt::Display| {
        let reason = format_args!("cannot be exported: {} {reason}", program.name);
        LoadError::at(&problem.path, reason)
    };
    let gather = |program: &JudgeProgram| match &program.source {
        Source::Path(path) => builder
            .gather(path)
            .map_err(|error| refuse(program, &error)),
        _ => Err(refuse(program, &"has no source")),
    };
    let interactor = rules.interactor.iter().map(|it| ("interactor", it));
    let checkers = rules.checkers().iter().map(|it| ("checker", it));
    let programs: Vec<(&str, &JudgeProgram)> = interactor.chain(checkers).collect();
    // One folder down, since problemtools takes each entry here for a program.
    let folder: String = format!("{OUTPUT_VALIDATOR}/validator");
    if let [(_, only)] = programs[..]
        && only.protocol == NATIVE
    {
        if only
            .args
            .iter()
            .any(|arg| arg.contains(char::is_whitespace))
        {
            return Err(refuse(only, &"has an argument with a space in it"));
        }
        let bundle: Bundle = gather(only)?;
        warn_of_scores(draft, only, &bundle);
        write_bundle(draft, &folder, &bundle)?;
        return Ok(only.args.clone());
    }

    let mut build = String::new();
    let mut steps: String = match rules.interactor {
        Some(_) => ": >\"$output\"\n".into(),
        None => "cat >\"$output\"\n".into(),
    };
    if !is_scored(problem) {
        // In a pass-fail problem a score is an error.
        steps += "is_scored=false\n";
    }
    for (role, program) in programs {
        let bundle: Bundle = gather(program)?;
        warn_of_scores(draft, program, &bundle);
        let commands: Commands = (commands(&bundle, role))
            .ok_or_else(|| refuse(program, &"is not in C, C++, Python or shell"))?;
        write_bundle(draft, &format!("{folder}/{role}"), &bundle)?;
        build.extend(commands.build);
        steps += &step(&commands.run, program, role);
    }
    write_scripts(
        draft,
        &folder,
        &build,
        &AROUND_TESTLIB.replacen(STEPS, &steps, 1),
    )?;
    Ok(Vec::new())
}

/// Returns the lines of the script that run one program and act on its reply.
fn step(run: &str, program: &JudgeProgram, role: &str) -> String {
    let (protocol, args) = (program.protocol, words(&program.args));
    let variable = |argument: Argument| format!(" \"${}\"", argument.name());
    let paths = protocol.convention().arguments.map(variable).concat();
    if protocol == NATIVE {
        format!("exec {run}{paths}{args} \"$@\" <\"$output\"\n")
    } else if role == "interactor" {
        format!("{run}{paths}{args} 2>\"$message\"\nconclude_{protocol} $?\n")
    } else {
        format!("{run}{paths}{args} \"$@\" >\"$printed\" 2>\"$message\"\nconclude_{protocol} $?\n")
    }
}

pub(super) fn write_input_validators(
    draft: &mut Draft<'_>,
    problem: &Problem,
    builder: &Builder,
) -> Result<(), LoadError> {
    if let Some(shape) = problem.shape() {
        draft.write("input_validators/format.py", shape.to_validator_source())?;
    }
    for (number, validator) in (1..).zip(&problem.validators) {
        let bundle: Bundle = (builder.gather(&validator.source))
            .map_err(|error| LoadError::at(&problem.path, error))?;
        let Some(Commands { build, run }) = commands(&bundle, "source") else {
            let name: &str = &validator.name;
            let notice = format!("{name} is left out: it is not in C, C++, Python or shell");
            draft.notices.push(notice);
            continue;
        };
        let stem: &str = validator.name.split('.').next().unwrap_or_default();
        let folder: String = format!("input_validators/{number}-{}", legal(stem));
        let run: String = format!(
            "#!/bin/sh\nhere=$(dirname \"$0\")\n{run}{} \"$@\"\n\
             case $? in 0 | 42) exit 42 ;; *) exit 43 ;; esac\n",
            words(&validator.args)
        );
        write_bundle(draft, &format!("{folder}/source"), &bundle)?;
        write_scripts(draft, &folder, &build.unwrap_or_default(), &run)?;
    }
    if !draft.has("input_validators") {
        let notice = "the format asks for an input validator; give [input] a `format` to get one";
        draft.notices.push(notice.into());
    }
    Ok(())
}
