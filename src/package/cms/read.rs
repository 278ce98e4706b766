//! Reads `task.yaml`, and the parts of a task in the order in which they need each other.

use std::path::Path;

use super::scoring::Scoring;
use super::{programs, solutions, tests_list};
use crate::compare::{Comparison, Mode, Rewrite};
use crate::files::{Size, Time};
use crate::package::reading::{Reading, file_name};
use crate::package::yaml::Table;
use crate::problem::{Check, LoadError};

/// task-maker writes the second from the first.
pub(in crate::package) const SPEC_FILES: [&str; 2] = ["task.yaml.orig", "task.yaml"];

/// They concern the contest, the statement, or kinds of task that are refused for their files.
/// `public_testcases` shows a contestant the outcome of a test, and never its data.
const NO_VERDICT: [&str; 18] = [
    "public_testcases",
    "risultati",
    "feedback_level",
    "score_mode",
    "score_precision",
    "primary_language",
    "difficulty",
    "syllabuslevel",
    "version",
    "max_submission_number",
    "max_user_test_number",
    "min_submission_interval",
    "min_user_test_interval",
    "num_processes",
    "user_io",
    "interactive_concurrent",
    "token_",
    "controller_",
];

pub(in crate::package) fn read(reading: &mut Reading<'_>) -> Result<(), LoadError> {
    let file = reading.mark.clone();
    let top = file.parent().unwrap_or(&file);
    let is_task_makers = file_name(&file).eq_ignore_ascii_case(SPEC_FILES[0]);
    let mut table = Table::plain(reading, &file)?;
    if table.flag("output_only")? == Some(true) {
        return Err(table.unsupported("output_only", "output-only tasks"));
    }
    for key in ["output_only_testcases", "output_optional_testcases"] {
        table.refuse(key, "tests that take an output in place of a program")?;
    }
    // Forks of CMS name the type of a task.
    if let Some(kind) = table
        .text("task_type")?
        .filter(|it| !it.eq_ignore_ascii_case("batch"))
    {
        return Err(table.unsupported("task_type", format_args!("tasks of type {kind:.50}")));
    }
    programs::refuse_managers(reading, top)?;

    let name = table.file_name(table.either(["name", "nome_breve"]))?;
    // task-maker goes by the folder's name, which a zip may not have kept.
    let has_own_folder = reading.problem.path.is_dir();
    let name = name.filter(|name| !(name.is_empty() || is_task_makers && has_own_folder));
    reading.problem.title = table.text(table.either(["title", "nome"]))?;
    add_rules(reading, &mut table, is_task_makers)?;
    let scoring = Scoring::read(&mut table, is_task_makers)?;
    report_other_keys(reading, &table, &file)?;

    programs::add_checker(reading, top)?;
    programs::add_graders(reading, top, name.unwrap_or_else(|| file_name(top)))?;
    let listed = tests_list::add(reading, top, scoring.count)?;
    let subtasks = scoring.apply(reading, &table, listed)?;
    programs::add_validators(reading, top, &subtasks)?;
    solutions::add(reading, top, &subtasks)
}

fn add_rules(
    reading: &mut Reading<'_>,
    table: &mut Table,
    is_task_makers: bool,
) -> Result<(), LoadError> {
    let time = table.parsed::<Time>(table.either(["time_limit", "timeout"]))?;
    let memory = table.parsed::<Size>(table.either(["memory_limit", "memlimit"]))?;
    reading.set_limits(time.map(|it| it.0), memory.map(|it| it.0));

    let mut stream = |key: &'static str, usual: &str| {
        // `infile:` with nothing after it reads as an empty name in both judges.
        let is_stated = table.rest().any(|(name, _)| name == key);
        let usual = (!is_stated && !is_task_makers).then(|| usual.to_owned());
        let name = table.file_name(key)?.or(usual);
        Ok::<_, LoadError>(name.filter(|name| !name.is_empty()))
    };
    let rules = &mut reading.problem.rules;
    rules.input_file = stream("infile", "input.txt")?;
    rules.output_file = stream("outfile", "output.txt")?;
    rules.check = Check::Compare(Comparison {
        mode: Mode::Rewritten(Rewrite::TokensByLine),
        ..Comparison::default()
    });
    for (language, flag) in [("c", "-DEVAL"), ("cpp", "-DEVAL"), ("pascal", "-dEVAL")] {
        rules.flags.insert(language.into(), vec![flag.into()]);
    }
    Ok(())
}

/// Both judges pass over a key that they do not know, so only a slip for one of theirs is refused.
fn report_other_keys(
    reading: &mut Reading<'_>,
    table: &Table,
    file: &Path,
) -> Result<(), LoadError> {
    for (key, _) in table.rest() {
        let is_it = |known: &&str| key == known || known.ends_with('_') && key.starts_with(known);
        if NO_VERDICT.iter().any(is_it) {
            reading.skip(key.as_ref(), "no verdict depends on it");
        } else if table.meant_by(key).is_some() {
            return Err(table.unknown(key));
        } else {
            let name = reading.name_of(file);
            let warning = format!("{name}: `{key:.200}` is skipped, as CMS does not know that key");
            reading.diagnostics.warnings.push(warning);
        }
    }
    Ok(())
}
