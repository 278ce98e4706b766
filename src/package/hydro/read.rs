//! Reads a problem's settings, in the order in which they need each other.

use super::data::Data;
use super::subtasks::{self, Stated};
use super::{checker, languages, matching, scoring};
use crate::files::ending;
use crate::package::reading::{Reading, file_name};
use crate::package::yaml::Table;
use crate::problem::LoadError;
use crate::program::{Applies, ExtraFile};

/// They concern the site's pages, or types of problem that are refused, or the judge never reads them.
const NO_VERDICT: [&str; 9] = [
    "detail",
    "subType",
    "target",
    "score",
    "count",
    "key",
    "answers",
    "manager",
    "num_processes",
];

pub(in crate::package) fn read(reading: &mut Reading<'_>) -> Result<(), LoadError> {
    if let Some(file) = reading.top(&["problem.yaml"])? {
        // The judge never sees this file, so no key of it bears on a verdict.
        reading.problem.title = Table::plain(reading, &file)?.text("title")?;
    }
    let data = Data::find(reading)?;
    let (mut table, mut listed) = match &data.config {
        Some(file) if ending(file).eq_ignore_ascii_case("ini") => {
            (Table::default(), subtasks::of_ini(reading, file)?)
        }
        Some(file) => (Table::plain(reading, file)?, Vec::new()),
        None => Default::default(),
    };
    let is_interactive = match table.text("type")?.as_deref() {
        None | Some("default") => false,
        Some("interactive") => true,
        Some(other) => {
            return Err(table.unsupported("type", format_args!("problems of type {other:.50}")));
        }
    };
    table.refuse("redirect", "problems that take another's tests")?;
    checker::add(reading, &mut table, &data, is_interactive)?;
    let stem = table.file_name("filename")?;
    if let Some(stem) = stem.filter(|it| !it.is_empty() && !is_interactive) {
        reading.problem.rules.input_file = Some(format!("{stem}.in"));
        reading.problem.rules.output_file = Some(format!("{stem}.out"));
    }
    add_extra_files(reading, &mut table, &data)?;

    let usual = Stated::limits(&mut table)?;
    listed.extend(subtasks::listed(&mut table)?);
    if listed.iter().all(|subtask| subtask.cases.is_empty()) {
        matching::add_cases(reading, &data, &mut listed)?;
    }
    scoring::add(reading, &data, usual, listed)?;
    languages::add(reading, &mut table)?;
    for key in NO_VERDICT.iter().filter(|key| table.peek(key).is_some()) {
        reading.skip(key.as_ref(), "no verdict depends on it");
    }
    table.ignore(&NO_VERDICT);
    table.finish()
}

fn add_extra_files(
    reading: &mut Reading<'_>,
    table: &mut Table,
    data: &Data,
) -> Result<(), LoadError> {
    const KEY: &str = "user_extra_files";
    for name in table.texts(KEY)?.unwrap_or_default() {
        let path = data.file(reading, &name)?;
        let name = file_name(&path);
        if ["compile.sh", "execute.sh"].contains(&name.as_str()) {
            let what = format_args!("scripts that build or run a submission, as {name} does,");
            return Err(table.unsupported(KEY, what));
        }
        reading.problem.rules.extra.push(ExtraFile {
            name,
            path,
            applies: Applies::Always,
        });
    }
    Ok(())
}
