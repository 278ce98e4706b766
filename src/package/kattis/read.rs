//! Reads the parts of a package in the order in which they need each other.

use super::config::Config;
use super::data::{self, Data, SECRET};
use super::submissions::Submissions;
use super::{domjudge, programs, scoring};
use crate::package::reading::Reading;
use crate::problem::{LoadError, Problem};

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

pub(in crate::package) fn read(mut reading: Reading<'_>) -> Result<Problem, LoadError> {
    let mut config = Config::read(&mut reading)?;
    domjudge::apply(&mut reading, &mut config)?;
    let Data { top, settings } = data::read(&mut reading, &config)?;
    programs::add_output_check(&mut reading, &config, &settings)?;
    programs::add_input_validators(&mut reading, &config, &settings)?;
    programs::add_includes(&mut reading, &config)?;
    let submissions = Submissions::find(&reading, &config)?;
    scoring::apply(
        &mut reading,
        &config,
        &top,
        submissions.speak_of_every_test(),
    )?;
    let timing = submissions.add_to(&mut reading, &top)?;
    match config.time_limit {
        Some(time) => reading.problem.rules.limits.time = time,
        None => reading.problem.timing = Some(timing),
    }
    let has_secrets = (top.folders()).any(|it| it.name == SECRET && !it.tests().is_empty());
    if !has_secrets && top.folders().next().is_some() {
        let mut notice = "there are no secret tests: data/secret has no tests".to_owned();
        if reading.root().join(RECIPES).exists() {
            notice += &format!(", and {RECIPES} is not run; `bt generate` of BAPCtools makes them");
        }
        reading.problem.notices.push(notice);
    }
    for name in UNUSED_FOLDERS {
        if reading.root().join(name).is_dir() {
            reading.skip(name.as_ref(), "no verdict depends on it");
        }
    }
    Ok(reading.finish())
}
