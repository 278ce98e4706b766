//! `submissions.yaml`, and the rules that the usual folders have without it.

use std::ops::RangeInclusive;

use globset::{GlobBuilder, GlobSet};
use serde_json::Value;

use crate::package::yaml::{Table, scalar, words};
use crate::problem::{LoadError, Verdict};

const LONGEST_GLOB: usize = 1000;

/// The format knows four verdicts, and each stands for some of ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Ac,
    Wa,
    Tle,
    Rte,
}

use Class::{Ac, Rte, Tle, Wa};

pub(super) const ANY: [Class; 4] = [Ac, Wa, Tle, Rte];

/// A folder, what it permits, and what it requires.
pub(super) const FOLDERS: [(&str, &[Class], &[Class]); 6] = [
    ("accepted", &[Ac], &[]),
    ("wrong_answer", &[Ac, Wa], &[Wa]),
    ("time_limit_exceeded", &[Ac, Tle], &[Tle]),
    ("run_time_error", &[Ac, Rte], &[Rte]),
    ("rejected", &ANY, &[Wa, Tle, Rte]),
    ("brute_force", &[Ac, Tle, Rte], &[Tle, Rte]),
];

/// Judges differ on what too much output is, so it counts as both.
pub(super) fn verdicts(classes: &[Class]) -> Vec<Verdict> {
    use Verdict::*;
    let of = |class: &Class| -> &[Verdict] {
        match class {
            Ac => &[Accepted],
            Wa => &[WrongAnswer, PresentationError, OutputLimitExceeded],
            Tle => &[TimeLimitExceeded],
            Rte => &[RuntimeError, MemoryLimitExceeded, OutputLimitExceeded],
        }
    };
    let mut all = Vec::new();
    for verdict in classes.iter().flat_map(of) {
        if !all.contains(verdict) {
            all.push(*verdict);
        }
    }
    all
}

/// Matches a path, or a folder above it. `*` stops at a slash, and only braces are special too.
#[derive(Clone, Debug)]
pub(super) struct Glob {
    pub text: String,
    matcher: GlobSet,
}

impl Glob {
    pub fn new(text: &str) -> Result<Self, String> {
        if text.len() > LONGEST_GLOB {
            return Err(format!("a pattern may have {LONGEST_GLOB} bytes"));
        }
        let text = text.trim_end_matches('/').replace(' ', "");
        let literal = text.replace('[', "\\[").replace('?', "\\?");
        let matcher = GlobBuilder::new(&literal)
            .literal_separator(true)
            .empty_alternates(true)
            .build()
            .and_then(|glob| GlobSet::new([glob]))
            .map_err(|error| error.kind().to_string())?;
        Ok(Self { text, matcher })
    }

    pub fn matches(&self, name: &str) -> bool {
        let folders = name.match_indices('/').map(|(at, _)| &name[..at]);
        folders.chain([name]).any(|part| self.matches_itself(part))
    }

    pub fn matches_itself(&self, name: &str) -> bool {
        self.matcher.is_match(name)
    }
}

/// What is asked of some submissions, on all tests or on some.
#[derive(Clone, Debug, Default)]
pub(super) struct Demand {
    pub tests: Option<Glob>,
    pub permitted: Option<Vec<Class>>,
    pub required: Option<Vec<Class>>,
    pub score: Option<RangeInclusive<f64>>,
    pub message: Option<String>,
    pub is_untimed: bool,
}

#[derive(Debug)]
pub(super) struct Requirement {
    pub submissions: Glob,
    pub language: Option<String>,
    pub entry: Option<String>,
    pub is_model: bool,
    /// The first is on all tests.
    pub demands: Vec<Demand>,
}

pub(super) fn read(file: &Table) -> Result<Vec<Requirement>, LoadError> {
    let mut requirements = Vec::new();
    for (pattern, mut table) in file.rest_as_tables()? {
        table.ignore(&["authors"]);
        let mut requirement = Requirement {
            submissions: Glob::new(&pattern).map_err(|error| file.error(&pattern, error))?,
            language: table.text("language")?,
            entry: table.text("entrypoint")?,
            is_model: table.flag("model_solution")?.unwrap_or(false),
            demands: vec![demand(&mut table, None)?],
        };
        for (pattern, mut inner) in table.rest_as_tables()? {
            let tests = Glob::new(&pattern).map_err(|error| table.error(&pattern, error))?;
            requirement.demands.push(demand(&mut inner, Some(tests))?);
            inner.finish()?;
        }
        requirements.push(requirement);
    }
    Ok(requirements)
}

fn demand(table: &mut Table, tests: Option<Glob>) -> Result<Demand, LoadError> {
    const CLASSES: &str = "a list from AC, WA, TLE and RTE";
    let mut demand = Demand {
        tests,
        permitted: table.take("permitted", CLASSES, classes)?,
        required: table.take("required", CLASSES, classes)?,
        score: table.take("score", "a number, or a list of two", range)?,
        message: table.text("message")?.filter(|text| !text.is_empty()),
        is_untimed: false,
    };
    let uses = ["true", "false", "lower", "upper"].map(|name| (name, name));
    match table.choice("use_for_time_limit", &uses)? {
        Some("false") => demand.is_untimed = true,
        Some("lower") => (demand.permitted.get_or_insert(ANY.into())).retain(|it| *it != Tle),
        Some("upper") => demand.required = Some(vec![Tle]),
        _ => {}
    }
    Ok(demand)
}

fn classes(value: &Value) -> Option<Vec<Class>> {
    let named = |name: &String| {
        let mut known = ["AC", "WA", "TLE", "RTE"].into_iter();
        Some(ANY[known.position(|known| known.eq_ignore_ascii_case(name))?])
    };
    words(value)?.iter().map(named).collect()
}

fn range(value: &Value) -> Option<RangeInclusive<f64>> {
    let number = |value: &Value| scalar(value)?.parse::<f64>().ok();
    match value.as_array().map(Vec::as_slice) {
        Some([least, most]) => Some(number(least)?..=number(most)?),
        _ => Some(number(value)?..=number(value)?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_know_stars_braces_and_folders() {
        let cases = [
            ("accepted", "accepted/a.py", true),
            ("accepted/*", "accepted/a.py", true),
            ("*.py", "accepted/a.py", false),
            ("*/a.{py,cpp}", "accepted/a.cpp", true),
            ("accepted/a", "accepted/a.py", false),
            ("secret/{,1}2", "secret/2", true),
            ("secret/{ a, b }", "secret/b/1", true),
            ("secret/[ab]", "secret/a", false),
        ];
        for (glob, name, is_match) in cases {
            assert_eq!(Glob::new(glob).unwrap().matches(name), is_match, "{glob}");
        }
    }
}
