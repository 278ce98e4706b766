//! The validators of inputs and of outputs, with scripts around those of another protocol.

use super::draft::Draft;
use super::plan::{Gathered, Plan, refusal};
use crate::compare::{Comparison, Mode};
use crate::problem::{Argument, Check, JudgeProgram, LoadError};
use crate::program::Bundle;

const COMPARE_LINES: &str = include_str!("lines.py");
const SCRIPT: &str = include_str!("validator.sh");
const STEPS: &str = "# STEPS\n";

const OUTPUT_VALIDATOR: &str = "output_validator";

/// How a script builds and starts a program in one of its subfolders.
pub(super) struct Commands {
    pub build: Option<String>,
    pub run: String,
}

pub(super) fn words<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    let quoted = |word: &String| format!(" {}", shlex::try_quote(word).unwrap_or_default());
    words.into_iter().map(quoted).collect()
}

/// The format promises scripts only C, C++, Python and a shell.
pub(super) fn commands(bundle: &Bundle, folder: &str) -> Option<Commands> {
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
        "cpp" => compiled(&format!("c++ -std=gnu++20{}", words(&bundle.flags))),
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

pub(super) fn write_scripts(
    draft: &Draft<'_>,
    folder: &str,
    build: &str,
    run: &str,
) -> Result<(), LoadError> {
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

/// Returns the flags that it needs on every test.
pub(super) fn write_output_validator(
    draft: &Draft<'_>,
    plan: &Plan<'_>,
) -> Result<Vec<String>, LoadError> {
    if let Check::Compare(comparison) = &plan.problem.rules.check {
        if comparison.mode == Mode::Lines {
            draft.write(&format!("{OUTPUT_VALIDATOR}/lines.py"), COMPARE_LINES)?;
        }
        return Ok(flags_of(comparison));
    }
    let refuse = |program: &JudgeProgram, reason| {
        refusal(plan.problem, format_args!("{} {reason}", program.name))
    };
    // One folder down, since problemtools takes each entry here for a program.
    let folder = format!("{OUTPUT_VALIDATOR}/validator");
    if let [only] = &plan.programs[..]
        && !plan.has_script
    {
        if only.program.args.concat().contains(char::is_whitespace) {
            return Err(refuse(only.program, "has an argument with a space in it"));
        }
        write_bundle(draft, &folder, &only.bundle)?;
        return Ok(only.program.args.clone());
    }

    let (mut build, mut steps) = (String::new(), String::new());
    if plan.is_scored {
        steps += "worth=$1 share=$2\nshift 2\n";
    }
    steps += match plan.problem.rules.interactor {
        Some(_) => ": >\"$output\"\n",
        None => "cat >\"$output\"\n",
    };
    for gathered in &plan.programs {
        let role = if gathered.is_interactor {
            "interactor"
        } else {
            "checker"
        };
        let commands = (commands(&gathered.bundle, role))
            .ok_or_else(|| refuse(gathered.program, "is not in C, C++, Python or shell"))?;
        write_bundle(draft, &format!("{folder}/{role}"), &gathered.bundle)?;
        build.extend(commands.build);
        steps += &step(&commands.run, gathered);
    }
    write_scripts(draft, &folder, &build, &SCRIPT.replacen(STEPS, &steps, 1))?;
    Ok(Vec::new())
}

/// Returns the lines of the script that run one program and act on its reply.
fn step(run: &str, gathered: &Gathered<'_>) -> String {
    let (program, protocol) = (gathered.program, gathered.program.protocol);
    let variable = |argument: Argument| format!(" \"${}\"", argument.name());
    let arguments = protocol.convention().arguments;
    let paths = String::from_iter(arguments.iter().copied().map(variable));
    let rest = match (
        arguments.contains(&Argument::Feedback),
        gathered.is_interactor,
    ) {
        (true, true) => r#""$@""#,
        (true, false) => r#""$@" <"$output""#,
        (false, true) => r#"2>"$message""#,
        (false, false) => r#""$@" >"$printed" 2>"$message""#,
    };
    let full = (program.full_points).map_or("''".into(), |full| full.to_string());
    let has_partial = ["partially correct", "testlib.h"]
        .iter()
        .any(|it| gathered.bundle.mentions(it));
    format!(
        "full={full} has_partial_scores={has_partial}\n{run}{paths}{} {rest}\nconclude_{protocol} $?\n",
        words(&program.args)
    )
}
