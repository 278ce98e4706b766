//! A package's validators, their arguments, and the files that it adds to submissions.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{Config, SPEC_FILE, Version};
use super::flags;
use super::names::{languages_of, parts};
use super::settings::Inherited;
use crate::files::{ending, is_clutter};
use crate::package::reading::{Reading, file_name, is_header};
use crate::problem::{Check, JudgeProgram, LoadError, Protocol, Validator};
use crate::program::{Applies, ExtraFile, SourcePath, fill_constants};

/// What lies beside programs and is none.
const NOT_PROGRAMS: [&str; 6] = ["md", "txt", "h", "hpp", "yaml", "pyc"];

fn programs_in(reading: &mut Reading<'_>, folder: &Path) -> Result<Vec<PathBuf>, LoadError> {
    let mut programs = parts(reading, folder)?;
    programs.retain(|path| !NOT_PROGRAMS.contains(&ending(path)) && !path.ends_with("README"));
    Ok(programs)
}

fn source(reading: &Reading<'_>, config: &Config, path: &Path) -> SourcePath {
    // A build follows no link out of the package, so these are handed to it.
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    let is_shared = |file: &PathBuf| {
        (file.canonicalize())
            .is_ok_and(|real| is_header(&real) && !real.starts_with(reading.root()))
    };
    let shared = entries.map(|entry| entry.path()).filter(is_shared);
    let header = |path: PathBuf| ExtraFile {
        name: file_name(&path),
        applies: Applies::Always,
        path,
    };
    SourcePath {
        extra: shared.map(header).collect(),
        constants: config.constants.clone(),
        ..SourcePath::within(path, reading.root())
    }
}

/// Whether settings that say `name` mean this program.
fn is_called(program: &str, name: &str) -> bool {
    let program = Path::new(program);
    program.ends_with(name) || program.with_extension("").ends_with(name)
}

/// `settings` are those of each test.
pub(super) fn add_input_validators(
    reading: &mut Reading<'_>,
    config: &Config,
    settings: &[Inherited],
) -> Result<(), LoadError> {
    for name in ["input_validators", "input_format_validators"] {
        let Some(folder) = reading.top(&[name])? else {
            continue;
        };
        for path in programs_in(reading, &folder)? {
            if ending(&path) == "viva" {
                reading.skip_validator(&path, "VIVA scripts are not run");
                continue;
            }
            reading.add_validator(Validator {
                name: file_name(&path),
                source: source(reading, config, &path),
                args: Vec::new(),
                // A Checktestdata script accepts with 0.
                protocol: (ending(&path) != "ctd").then_some(Protocol::Kattis),
            });
        }
    }
    let problem = &mut reading.problem;
    for validator in &mut reading.authoring.validators {
        let is_meant = |name: &String| is_called(&validator.name, name);
        let of_test = |test: &Inherited| -> Vec<String> {
            let all = test.input_args.iter();
            let own = all.filter(|(name, _)| name.as_ref().is_none_or(is_meant));
            own.flat_map(|(_, args)| args.clone()).collect()
        };
        let mut lists: Vec<Vec<String>> = settings.iter().map(of_test).collect();
        validator.args = take_shared_start(&mut lists);
        for (test, args) in problem.tests.iter_mut().zip(lists) {
            if !args.is_empty() {
                let own = &mut test.settings.get_or_insert_default().validator_args;
                own.push((Some(validator.name.clone()), args));
            }
        }
    }
    Ok(())
}

/// What every test has belongs to the program, so that a new input gets it too.
fn take_shared_start(lists: &mut [Vec<String>]) -> Vec<String> {
    // Only whole lists: a flag must not be parted from its value.
    let shared = match lists.iter().min_by_key(|list| list.len()) {
        Some(shortest) if lists.iter().all(|list| list.starts_with(shortest)) => shortest.clone(),
        _ => Vec::new(),
    };
    lists
        .iter_mut()
        .for_each(|list| drop(list.drain(..shared.len())));
    shared
}

fn output_validators(reading: &mut Reading<'_>) -> Result<Vec<PathBuf>, LoadError> {
    if let Some(folder) = reading.top(&["output_validator"])? {
        match programs_in(reading, &folder)?.as_slice() {
            [] => {}
            // The drafts keep the program one folder down.
            [only] if only.is_dir() => return Ok(vec![only.clone()]),
            _ => return Ok(vec![folder]),
        }
    }
    let Some(folder) = reading.top(&["output_validators"])? else {
        return Ok(Vec::new());
    };
    let mut programs = programs_in(reading, &folder)?;
    let is_leftover =
        |path: &mut PathBuf| ["bin", "exe", "out", "o", "class"].contains(&ending(path));
    if programs.iter_mut().any(|path| !is_leftover(path)) {
        for path in programs.extract_if(.., is_leftover) {
            reading.skip(&path, "not source code in a known language");
        }
    }
    Ok(programs)
}

pub(super) fn add_output_check(
    reading: &mut Reading<'_>,
    config: &Config,
    settings: &[Inherited],
) -> Result<(), LoadError> {
    let mut programs = output_validators(reading)?;
    let spec = reading.root().join(SPEC_FILE);
    match (config.has_own_validator, programs.first()) {
        (Some(true), None) => {
            let reason = "this problem needs its own output validator, \
                          and there is none in output_validator/ or output_validators/";
            return Err(reading.error(&spec, reason));
        }
        (Some(false), Some(unused)) => {
            let name = reading.name_of(unused);
            let notice = format!("{name} is not used, since `validation` is `default`");
            reading.diagnostics.warnings.push(notice);
            programs.clear();
        }
        _ => {}
    }
    let has_names = |test: &Inherited| test.output_args.iter().any(|(name, _)| name.is_some());
    if programs.len() > 1 && (config.is_interactive || settings.iter().any(has_names)) {
        let reason = "several output validators are not supported in an interactive problem, \
                      nor with flags that name one; keep one";
        return Err(reading.error(&programs[1], reason));
    }
    let of_test = |test: &Inherited| -> Vec<String> {
        // The legacy format lets this key hold a validator's name in place of flags.
        let is_name = |args: &[String]| match args {
            [word] => programs.len() == 1 && word == &file_name(&programs[0]),
            _ => false,
        };
        let own = test.output_args.iter().filter(|(_, args)| !is_name(args));
        let own = own.flat_map(|(_, args)| args);
        config.validator_flags.iter().chain(own).cloned().collect()
    };
    let mut lists: Vec<Vec<String>> = settings.iter().map(of_test).collect();
    if programs.is_empty() {
        return add_comparisons(reading, config, &lists);
    }

    let args = take_shared_start(&mut lists);
    for (test, args) in reading.problem.tests.iter_mut().zip(lists) {
        if !args.is_empty() {
            test.settings.get_or_insert_default().checker_args = args;
        }
    }
    let program = |path: &PathBuf| JudgeProgram {
        name: reading.name_of(path),
        source: source(reading, config, path).into(),
        protocol: Protocol::Kattis,
        args: args.clone(),
        limits: config.validator_limits,
        full_points: None,
    };
    let mut programs: Vec<JudgeProgram> = programs.iter().map(program).collect();
    reading.problem.rules.interactor = programs.pop_if(|_| config.is_interactive);
    reading.problem.rules.check = Check::Programs(programs);
    Ok(())
}

/// The last test's comparison is the problem's own.
fn add_comparisons(
    reading: &mut Reading<'_>,
    config: &Config,
    lists: &[Vec<String>],
) -> Result<(), LoadError> {
    let parse = |list: &[String]| flags::comparison(list, config.version != Version::Final);
    let mut usual = parse(&config.validator_flags)
        .map_err(|reason| reading.error(&reading.root().join(SPEC_FILE), reason))?;
    for (index, list) in lists.iter().enumerate().rev() {
        let input = &reading.problem.tests[index].input;
        let own = parse(list).map_err(|reason| {
            reading.error(
                input,
                format_args!("in the settings of this test, {reason}"),
            )
        })?;
        if index + 1 == lists.len() {
            usual = own;
        } else if own != usual {
            let settings = &mut reading.problem.tests[index].settings;
            settings.get_or_insert_default().comparison = Some(own);
        }
    }
    reading.problem.rules.check = Check::Compare(usual);
    Ok(())
}

pub(super) fn files_below(
    reading: &Reading<'_>,
    folder: &Path,
    applies: &Applies,
) -> Result<Vec<ExtraFile>, LoadError> {
    const MOST_FILES: usize = 10_000;
    let walk = walkdir::WalkDir::new(folder)
        .follow_links(true)
        .min_depth(1);
    let walk = walk.sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for (count, entry) in walk
        .filter_entry(|it| !is_clutter(it.file_name()))
        .enumerate()
    {
        let entry = entry.map_err(|error| reading.error(folder, error))?;
        if count == MOST_FILES {
            let reason = format!("it holds more than the limit of {MOST_FILES} files");
            return Err(reading.error(folder, reason));
        }
        let below = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let name = below.to_string_lossy().into_owned();
        let path = reading.find(folder, &name)?.filter(|path| path.is_file());
        files.extend(path.map(|path| ExtraFile {
            name,
            path,
            applies: applies.clone(),
        }));
    }
    Ok(files)
}

pub(super) fn add_includes(reading: &mut Reading<'_>, config: &Config) -> Result<(), LoadError> {
    let Some(top) = reading.top(&["include"])? else {
        return Ok(());
    };
    for folder in parts(reading, &top)? {
        let code = file_name(&folder);
        let languages = languages_of(&code, reading.builder.languages());
        let targets = match code.as_str() {
            "default" => vec![Applies::Otherwise],
            _ => languages.into_iter().map(Applies::Language).collect(),
        };
        for applies in targets {
            for mut file in files_below(reading, &folder, &applies)? {
                fill_in_constants(reading, config, &mut file)?;
                reading.problem.rules.extra.push(file);
            }
        }
    }
    Ok(())
}

/// Into a copy, since the constants apply to these files and not to the submission that they join.
fn fill_in_constants(
    reading: &mut Reading<'_>,
    config: &Config,
    file: &mut ExtraFile,
) -> Result<(), LoadError> {
    let saved = (!config.constants.is_empty()).then(|| fs::read_to_string(&file.path).ok());
    let Some(saved) = saved.flatten().filter(|text| text.contains("{{")) else {
        return Ok(());
    };
    let name = file_name(&file.path);
    let text = fill_constants(saved.as_bytes(), &config.constants)
        .map_err(|error| reading.error(&file.path, error))?;
    let key = blake3::hash(&[name.as_bytes(), b"/", &text].concat());
    let entry = (reading.builder.cache)
        .entry("packages", key, |folder| {
            fs::write(folder.join(&name), &text)
        })
        .map_err(|error| reading.error(&file.path, format_args!("cannot store a copy: {error}")))?;
    file.path = entry.path().join(name);
    reading.problem.cached.push(Arc::new(entry));
    Ok(())
}
