//! The package as a whole, and its `problem.yaml`.

use std::collections::BTreeMap;

use super::draft::{Destination, Draft};
use super::submissions::{self, Standing};
use super::{data, programs, statement};
use crate::files::MIB;
use crate::package::formats::{KATTIS, format_of};
use crate::package::kattis::SPEC_FILE;
use crate::problem::{LoadError, Problem};
use crate::program::Builder;

/// The newest that problemtools takes.
const VERSION: &str = "2023-07-draft";

pub(crate) struct Exported {
    pub submissions: usize,
    /// What was left out or changed.
    pub notices: Vec<String>,
}

/// Fails if the format cannot say something that decides the problem's verdicts.
pub(crate) fn check_exportable(problem: &Problem) -> Result<(), LoadError> {
    let rules = &problem.rules;
    let mut programs = rules.checkers().iter().chain(&rules.interactor);
    let reason: &str = match () {
        () if format_of(&problem.root).is_some_and(|(it, _)| it.name == KATTIS) => {
            "it is a Kattis package already"
        }
        () if rules.input_file.is_some() || rules.output_file.is_some() => {
            "the Kattis format has no named input and output files"
        }
        () if rules.submission_name.is_some() => {
            "the Kattis format cannot rename a submission, as `submission` under [files] does"
        }
        () if programs.any(|program| program.full_points.is_some()) => {
            "the Kattis format cannot scale a checker's points, as `full_points` does"
        }
        () => return Ok(()),
    };
    let reason = format_args!("cannot be exported: {reason}");
    Err(LoadError::at(&problem.path, reason))
}

/// `standings` has those of the solutions that [`super::needs_judging`], by name.
pub(crate) fn to_kattis(
    problem: &Problem,
    builder: &Builder,
    standings: &BTreeMap<String, Standing>,
    destination: &Destination,
) -> Result<Exported, LoadError> {
    let mut draft: Draft<'_> = destination.draft()?;
    draft.write(SPEC_FILE, description(problem))?;
    statement::write(&mut draft, problem)?;
    let flags: Vec<String> = programs::write_output_validator(&mut draft, problem, builder)?;
    data::write(&draft, problem, &flags)?;
    programs::write_input_validators(&mut draft, problem, builder)?;
    submissions::write_includes(&draft, problem, builder)?;
    let submissions: usize = submissions::write(&mut draft, problem, builder, standings)?;

    for language in problem.rules.language_limits.keys() {
        draft.notices.push(format!(
            "[limits.{language}] is left out: the format has one set of limits for all languages"
        ));
    }
    let name: String = destination.short_name();
    if !name
        .bytes()
        .all(|sign| sign.is_ascii_lowercase() || sign.is_ascii_digit())
    {
        draft.notices.push(format!(
            "rename `{name}` before you hand it on: a package's name may have only a-z and 0-9"
        ));
    }
    Ok(Exported {
        submissions,
        notices: draft.publish()?,
    })
}

/// JSON's strings and lists are YAML too.
pub(super) fn quoted(value: impl Into<serde_json::Value>) -> String {
    value.into().to_string()
}

fn description(problem: &Problem) -> String {
    let (rules, limits) = (&problem.rules, problem.rules.limits);
    let title: &str = problem.title.as_deref().unwrap_or(&problem.id);
    let kinds = [
        (
            if data::is_scored(problem) {
                "scoring"
            } else {
                "pass-fail"
            },
            true,
        ),
        ("interactive", rules.interactor.is_some()),
        ("multi-pass", rules.further_passes > 0),
    ];
    let kinds: Vec<&str> = kinds.iter().filter(|it| it.1).map(|it| it.0).collect();
    let seconds: f64 = limits.time.as_secs_f64();
    let mut lines: Vec<String> = vec![
        format!("problem_format_version: {VERSION}"),
        format!("type: [{}]", kinds.join(", ")),
        format!("name: {}", quoted(title)),
        format!("uuid: {}", uuid(&problem.id, title)),
        "limits:".into(),
        format!("  time_limit: {seconds}"),
        format!("  memory: {}", limits.memory.div_ceil(MIB)),
        format!("  output: {}", limits.output.div_ceil(MIB)),
    ];
    // The limit must be a multiple of this, which is otherwise one second.
    if seconds.fract() != 0.0 {
        lines.push(format!("  time_resolution: {seconds}"));
    }
    if rules.further_passes > 0 {
        lines.push(format!("  validation_passes: {}", rules.further_passes + 1));
    }
    lines.join("\n") + "\n"
}

/// The same on every export, so that a judge updates the problem rather than adds another.
fn uuid(id: &str, title: &str) -> String {
    let hex = blake3::hash(format!("{id}\n{title}").as_bytes()).to_hex();
    let [a, b, c, d, e] = [0..8, 8..12, 13..16, 17..20, 20..32].map(|part| &hex[part]);
    // Version 8 is for those that an application makes in its own way.
    format!("{a}-{b}-8{c}-8{d}-{e}")
}
