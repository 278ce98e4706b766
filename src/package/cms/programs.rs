//! The checker, the graders, the generators and the validators.

use std::path::{Path, PathBuf};

use super::gen_file::usual_validator;
use super::plan::{Call, Subtask};
use crate::files::{child_named, ending, is_clutter};
use crate::package::reading::{Reading, file_name, is_header, unsupported};
use crate::problem::{Check, LoadError, Protocol, Validator};
use crate::program::{Applies, ExtraFile, SourcePath};

pub(super) const GENERATORS: [&str; 2] = ["gen/generator", "gen/generatore"];
const VALIDATORS: [&str; 2] = ["gen/validator", "gen/valida"];
const CHECKERS: [&str; 2] = ["check/checker", "cor/correttore"];

/// task-maker puts these in the working folder of a generator or a validator.
const BOUNDS: [&str; 2] = ["gen/limiti.yaml", "gen/constraints.yaml"];
const NOT_PROGRAMS: [&str; 7] = ["h", "hpp", "o", "pyc", "txt", "md", "exe"];

/// The files of a folder. Links are not followed, since those that nothing uses often dangle.
pub(super) fn files_in(top: &Path, folder: &str) -> Vec<PathBuf> {
    let entries = child_named(top, folder).and_then(|it| it.read_dir().ok());
    let entries = entries.into_iter().flatten().flatten();
    let entries = entries.filter(|it| !is_clutter(&it.file_name()));
    let mut files = Vec::from_iter(entries.map(|it| it.path()).filter(|it| !it.is_dir()));
    files.sort();
    files
}

pub(super) fn has_stem(file: &Path, stem: &str) -> bool {
    (file.file_stem()).is_some_and(|own| own.eq_ignore_ascii_case(stem))
}

/// Each name is a path without its ending.
fn files_named(top: &Path, names: &[&str]) -> Vec<PathBuf> {
    let named = |(folder, stem)| {
        let files = files_in(top, folder).into_iter();
        files.filter(move |it| has_stem(it, stem) && !NOT_PROGRAMS.contains(&ending(it)))
    };
    let names = names.iter().filter_map(|name| name.split_once('/'));
    names.flat_map(named).collect()
}

pub(super) fn refuse_managers(reading: &Reading<'_>, top: &Path) -> Result<(), LoadError> {
    for (names, kind) in [
        (["check/manager", "cor/manager"], "communication tasks"),
        (
            ["check/controller", "cor/controller"],
            "tasks with a controller",
        ),
    ] {
        if let Some(file) = files_named(top, &names).first() {
            return Err(reading.error(file, unsupported(kind)));
        }
    }
    Ok(())
}

/// The one source of these names, or else the executable that was built from it.
fn only_program(
    reading: &Reading<'_>,
    top: &Path,
    names: &[&str],
) -> Result<Option<SourcePath>, LoadError> {
    let (sources, mut others): (Vec<_>, Vec<_>) = (files_named(top, names).into_iter())
        .partition(|file| reading.builder.languages().by_ending(file).is_some());
    others.sort_by_key(|file| file.extension().is_some());
    if let [first, second, ..] = &sources[..] {
        let (first, second) = (reading.name_of(first), reading.name_of(second));
        let reason = format_args!("{first} and {second} have the same part to play; remove one");
        return Err(reading.error(top, reason));
    }
    let file = sources.first().or(others.first());
    file.map(|file| source_at(reading, top, file)).transpose()
}

fn source_at(reading: &Reading<'_>, top: &Path, file: &Path) -> Result<SourcePath, LoadError> {
    // A task whose inputs are their own arguments links its generator to /bin/echo.
    let real = file.canonicalize().unwrap_or_default();
    if ["/bin", "/usr/bin"]
        .iter()
        .any(|it| real.parent() == Some(it.as_ref()))
    {
        return Ok(SourcePath::within(real, reading.root()));
    }
    let mut source = SourcePath::within(reading.contained(file.into())?, reading.root());
    if reading.text(file).is_ok_and(|text| is_python2(&text)) {
        source.language = Some("python2".into());
    }
    for name in BOUNDS {
        source
            .extra
            .extend(reading.find(top, name)?.map(|path| ExtraFile {
                name: file_name(&path),
                applies: Applies::Always,
                path,
            }));
    }
    Ok(source)
}

/// Old tasks' `#!` lines say `pypy` for Python 2, and `python` for either version.
fn is_python2(text: &str) -> bool {
    let is_print_statement = |line: &str| {
        let rest = line.trim_start().strip_prefix("print ");
        rest.is_some_and(|rest| !rest.trim_start().starts_with('('))
    };
    let first = text.lines().next().unwrap_or_default().trim_end();
    first.starts_with("#!")
        && (first.ends_with("pypy")
            || first.ends_with("python") && text.lines().any(is_print_statement))
}

/// `usual` has the names that the program may have where the call names none.
pub(super) fn of_call(
    reading: &Reading<'_>,
    top: &Path,
    call: &Call,
    usual: &[&str],
) -> Result<Option<SourcePath>, LoadError> {
    match &call.program {
        Some(path) => (reading.find(top, path)?)
            .map(|file| source_at(reading, top, &file))
            .transpose(),
        None => only_program(reading, top, usual),
    }
}

pub(super) fn add_checker(reading: &mut Reading<'_>, top: &Path) -> Result<(), LoadError> {
    if let Some(source) = only_program(reading, top, &CHECKERS)? {
        let checker = reading.judge_program(source, Protocol::Cms);
        reading.problem.rules.check = Check::Programs(vec![checker]);
    }
    Ok(())
}

/// `name` is the task's, by which a grader knows the submission.
pub(super) fn add_graders(
    reading: &mut Reading<'_>,
    top: &Path,
    name: String,
) -> Result<(), LoadError> {
    let (files, graders) = (files_in(top, "sol"), files_named(top, &["sol/grader"]));
    let mut served = Vec::new();
    for grader in &graders {
        let Some(language) = reading.builder.languages().by_ending(grader) else {
            reading.skip(grader, "not source code in a known language");
            continue;
        };
        let (ids, is_its_header): (&[&str], fn(&Path) -> bool) = match language.id.as_str() {
            "python" => (&["python", "pypy"], |_| false),
            "pascal" => (&["pascal"], is_pascal_library),
            id @ ("c" | "cpp") => (&[id], is_header),
            id => (&[id], |_| false),
        };
        for file in files.iter().filter(|it| *it == grader || is_its_header(it)) {
            let path = reading.contained(file.clone())?;
            (reading.problem.rules.extra).extend(ids.iter().map(|id| ExtraFile {
                name: file_name(file),
                path: path.clone(),
                applies: Applies::Language((*id).into()),
            }));
        }
        served.extend(ids.iter().map(|id| (*id).to_owned()));
    }
    match graders.first() {
        None => {}
        Some(grader) if served.is_empty() => {
            return Err(reading.error(grader, unsupported("graders in this language")));
        }
        Some(_) => {
            reading.problem.rules.submission_name = Some(name);
            reading.problem.rules.languages = Some(served);
        }
    }
    Ok(())
}

/// CMS gives these units to the compiler, as it does headers.
pub(super) fn is_pascal_library(file: &Path) -> bool {
    file_name(file).ends_with("lib.pas")
}

pub(super) fn add_validators(
    reading: &mut Reading<'_>,
    top: &Path,
    subtasks: &[Subtask],
) -> Result<(), LoadError> {
    if subtasks.iter().all(|it| it.validator.is_none())
        && let Some(validator) = validator(reading, top, &usual_validator(1))?
    {
        reading.add_validator(validator);
    }
    for subtask in subtasks {
        let own = subtask
            .validator
            .as_ref()
            .map(|it| validator(reading, top, it));
        let own = own.transpose()?.flatten();
        reading.add_subtask(&subtask.name, subtask.tests.iter().copied(), own);
    }
    Ok(())
}

fn validator(
    reading: &mut Reading<'_>,
    top: &Path,
    call: &Call,
) -> Result<Option<Validator>, LoadError> {
    let Some(source) = of_call(reading, top, call, &VALIDATORS)? else {
        if let Some(path) = &call.program {
            reading.skip_validator(path.as_ref(), "it is not in the task");
        }
        return Ok(None);
    };
    if reading.mentions(&source, "TM_SUBTASK") || reading.mentions(&source, "TM_TESTCASE") {
        reading.skip_validator(&source.path, "it reads variables that only task-maker sets");
        return Ok(None);
    }
    Ok(Some(Validator {
        name: file_name(&source.path),
        source,
        args: call.args.clone(),
        protocol: Some(Protocol::Cms),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_python_is_the_old_one_only_with_a_print_statement() {
        assert!(is_python2("#!/usr/bin/env pypy\n"));
        assert!(is_python2("#!/usr/bin/python\nif n:\n\tprint n\n"));
        assert!(!is_python2("#!/usr/bin/python\nprint (n)\n"));
        assert!(!is_python2("#!/usr/bin/env pypy3\n"));
    }
}
