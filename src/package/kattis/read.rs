//! Reads the parts of a package in the order in which they need each other.

use super::config::Config;
use super::data::{self, Data, SECRET};
use super::submissions::Submissions;
use super::{domjudge, programs, scoring, validation_tests};
use crate::package::reading::Reading;
use crate::problem::LoadError;

const RECIPES: &str = "generators/generators.yaml";

const UNUSED_FOLDERS: [&str; 9] = [
    "statement",
    "problem_statement",
    "solution",
    "attachments",
    "generators",
    "answer_validators",
    "input_visualizer",
    "output_visualizer",
    "graders",
];

pub(in crate::package) fn read(reading: &mut Reading<'_>) -> Result<(), LoadError> {
    let mut config = Config::read(reading)?;
    reading.problem.rules.prefers_pypy = true;
    domjudge::apply(reading, &mut config)?;
    let Data { top, settings } = data::read(reading, &config)?;
    validation_tests::read(reading, &config, &top, settings, |reading, settings| {
        programs::add_output_check(reading, &config, settings)?;
        programs::add_input_validators(reading, &config, settings)
    })?;
    programs::add_includes(reading, &config)?;
    let submissions = Submissions::find(reading, &config)?;
    scoring::apply(reading, &config, &top, submissions.speak_of_every_test())?;
    let timing = submissions.add_to(reading, &top)?;
    match config.time_limit {
        Some(time) => reading.problem.rules.limits.time = time,
        None => reading.pending.timing = Some(timing),
    }
    let has_secrets = (top.folders()).any(|it| it.name == SECRET && !it.tests().is_empty());
    if !has_secrets && top.folders().next().is_some() {
        let mut notice = "there are no secret tests: data/secret has no tests".to_owned();
        if reading.root().join(RECIPES).exists() {
            notice += &format!(", and {RECIPES} is not run; `bt generate` of BAPCtools makes them");
        }
        reading.diagnostics.warnings.push(notice);
    }
    for name in UNUSED_FOLDERS {
        if reading.root().join(name).is_dir() {
            reading.skip(name.as_ref(), "no verdict depends on it");
        }
    }
    Ok(())
}
