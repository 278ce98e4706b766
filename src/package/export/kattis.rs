//! The package as a whole, and its `problem.yaml`.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::{Destination, quoted};
use super::plan::Plan;
use super::submissions::{self, Standing};
use super::{data, input_validators, programs, statement};
use crate::files::MIB;
use crate::package::kattis::SPEC_FILE;
use crate::problem::LoadError;

/// The newest that problemtools takes.
const VERSION: &str = "2023-07-draft";

pub(crate) struct Exported {
    pub submissions: usize,
    /// What was left out or changed.
    pub notices: Vec<String>,
}

/// `standings` has those of the solutions that [`super::needs_judging`], by name.
pub(crate) fn to_kattis(
    plan: &Plan<'_>,
    standings: &BTreeMap<String, Standing>,
    destination: &Destination,
) -> Result<Exported, LoadError> {
    let Plan {
        problem, builder, ..
    } = *plan;
    let mut draft = destination.draft()?;
    draft.write(SPEC_FILE, description(plan))?;
    statement::write(&mut draft, problem)?;
    let flags = programs::write_output_validator(&draft, plan)?;
    data::write(&draft, plan, &flags)?;
    input_validators::write(&mut draft, plan)?;
    submissions::write_includes(&draft, problem, builder)?;
    let submissions = submissions::write(&mut draft, plan, standings)?;

    for language in problem.rules.language_limits.keys() {
        draft.notices.push(format!(
            "[limits.{language}] is left out: the format has one set of limits for all languages"
        ));
    }
    let name = destination.short_name();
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

fn description(plan: &Plan<'_>) -> String {
    let problem = plan.problem;
    let (rules, limits) = (&problem.rules, problem.rules.limits);
    let title = problem.title.as_deref().unwrap_or(&problem.id);
    let kinds = [
        ("scoring", plan.is_scored),
        ("pass-fail", !plan.is_scored),
        ("interactive", rules.interactor.is_some()),
        ("multi-pass", rules.further_passes > 0),
    ];
    let kinds: Vec<&str> = kinds.iter().filter(|it| it.1).map(|it| it.0).collect();
    let seconds = limits.time.as_secs_f64();
    let mut lines = vec![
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
    if let Some(languages) = &rules.languages {
        let codes = BTreeSet::from_iter(languages.iter().map(|key| submissions::code(key)));
        lines.push(format!("languages: {}", quoted(Vec::from_iter(codes))));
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
