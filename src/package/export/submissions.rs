//! The problem's solutions, each in the folder of the verdict that a Kattis judge will give it.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::{Draft, legal};
use super::plan::Plan;
use super::programs::write_bundle;
use crate::files::{MIB, read_limited};
use crate::package::reading::file_name;
use crate::problem::{Expectation, LoadError, Problem, Solution, Verdict};
use crate::program::{Applies, Builder};

const LARGEST_INCLUDE: u64 = 512 * MIB;

/// How a solution did here.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Standing {
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: Option<f64>,
}

fn folder_of(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::Accepted => Some("accepted"),
        Verdict::WrongAnswer | Verdict::PresentationError => Some("wrong_answer"),
        Verdict::TimeLimitExceeded => Some("time_limit_exceeded"),
        Verdict::RuntimeError | Verdict::MemoryLimitExceeded => Some("run_time_error"),
        _ => None,
    }
}

fn plain_folder(plan: &Plan<'_>, solution: &Solution) -> Option<&'static str> {
    match solution.expectations.as_slice() {
        _ if solution.is_accepted() => folder_of(Verdict::Accepted),
        [Expectation::Verdict(verdicts)] if !plan.is_scored => {
            let folders: BTreeSet<_> = verdicts.iter().map(|it| folder_of(*it)).collect();
            *folders.first().filter(|_| folders.len() == 1)?
        }
        _ => None,
    }
}

/// Whether its folder in the package depends on how it does.
pub(crate) fn needs_judging(plan: &Plan<'_>, solution: &Solution) -> bool {
    plain_folder(plan, solution).is_none()
}

fn earned_folder(plan: &Plan<'_>, standing: &Standing) -> Option<&'static str> {
    let is_partial = standing.score > 0.0 && Some(standing.score) != standing.max_score;
    match standing.verdict {
        _ if plan.is_scored && is_partial => Some("partially_accepted"),
        // Among the accepted it would set the time limit.
        Verdict::Accepted => None,
        verdict => folder_of(verdict),
    }
}

/// Returns how many it wrote.
pub(super) fn write(
    draft: &mut Draft<'_>,
    plan: &Plan<'_>,
    standings: &BTreeMap<String, Standing>,
) -> Result<usize, LoadError> {
    let mut count = 0;
    for solution in &plan.authoring.solutions {
        let earned = || earned_folder(plan, standings.get(&solution.name)?);
        let folder = plain_folder(plan, solution).or_else(earned);
        let folder = folder.ok_or_else(|| "the format has no folder for its result".to_owned());
        let bundle = plan
            .builder
            .gather(&solution.source)
            .map_err(|it| it.to_string());
        let (folder, bundle) = match folder.and_then(|it| Ok((it, bundle?))) {
            Ok(both) => both,
            Err(reason) => {
                draft
                    .notices
                    .push(format!("{} is left out: {reason}", solution.name));
                continue;
            }
        };
        let path = &solution.source.path;
        // A Java file must keep the name of its class, so it gets a folder.
        let is_file = bundle.files.len() == 1 && path.is_file() && bundle.language != "java";
        let own = if is_file {
            (file_name(path).replace(".c++", ".cpp")).replace(".pypy", ".py")
        } else {
            file_name(&path.with_extension(""))
        };
        let mut name = format!("submissions/{folder}/{}", legal(&own));
        if draft.has(&name) {
            name = format!("submissions/{folder}/{count}-{}", legal(&own));
        }
        if is_file {
            draft.write(&name, bundle.main_text())?
        } else {
            write_bundle(draft, &name, &bundle)?
        }
        count += 1;
    }
    if !draft.has("submissions/accepted") {
        let notice = "the format asks for an accepted solution, and the problem has none";
        draft.notices.push(notice.into());
    }
    Ok(count)
}

/// The format's name for the language with this key.
pub(super) fn code(key: &str) -> String {
    match key {
        "python" | "pypy" => "python3".to_owned(),
        "shell" => "bash".to_owned(),
        other => other.to_owned(),
    }
}

/// The files that are built with each submission.
pub(super) fn write_includes(
    draft: &Draft<'_>,
    problem: &Problem,
    builder: &Builder,
) -> Result<(), LoadError> {
    let extra = &problem.rules.extra;
    let own_codes: Vec<Option<String>> = (extra.iter())
        .map(|file| match &file.applies {
            Applies::Language(key) => Some(code(key)),
            _ => (builder.languages().by_ending(&file.path)).map(|language| code(&language.id)),
        })
        .collect();
    // Headers and data go with each language's sources.
    let mut all_codes: BTreeSet<String> = own_codes.iter().flatten().cloned().collect();
    if all_codes.is_empty() {
        all_codes.insert("default".into());
    }
    for (file, own) in extra.iter().zip(&own_codes) {
        let bytes = read_limited(&file.path, LARGEST_INCLUDE)
            .map_err(|error| LoadError::at(&problem.shown(&file.path), error))?;
        for code in all_codes
            .iter()
            .filter(|code| own.as_ref().is_none_or(|own| own == *code))
        {
            let name = format!("include/{code}/{}", file.name);
            if !draft.has(&name) {
                draft.write(&name, &bytes)?;
            }
        }
    }
    Ok(())
}
