//! What the lists of a contest's report share.

use std::collections::HashMap;

use crate::contest::Attempt;
use crate::report::outcome::line;
use crate::report::style::{STRONG, paint};
use crate::report::text::wrap;
use crate::results::ContestRecord;

/// Everything is listed, and the page and the JSON have the reports of those after these.
pub(super) const MOST_REPORTS: usize = 25;

/// What the report calls teams and problems.
pub(super) struct Names<'a> {
    teams: HashMap<&'a str, &'a str>,
    labels: HashMap<&'a str, &'a str>,
}

impl<'a> Names<'a> {
    pub fn of(contest: &'a ContestRecord) -> Self {
        Self {
            teams: (contest.teams.iter().map(|it| (&it.id[..], it.shown()))).collect(),
            labels: (contest
                .problems
                .iter()
                .map(|it| (&it.id[..], &it.label[..])))
            .collect(),
        }
    }

    pub fn label(&self, problem: &str) -> String {
        line(self.labels.get(problem).copied().unwrap_or(problem)).into()
    }

    pub fn attempt(&self, attempt: &Attempt<'_>) -> String {
        let team = (attempt.team).map_or("no team", |id| self.teams.get(id).copied().unwrap_or(id));
        format!(
            "submission {}, {}, {} at {}{}",
            paint(STRONG, line(attempt.submission)),
            line(team),
            self.label(attempt.problem),
            attempt.time,
            if attempt.counts {
                ""
            } else {
                " (does not count)"
            }
        )
    }
}

/// Empty, or starting with a blank line.
pub(super) fn section(heading: &str, items: impl Iterator<Item = String>) -> String {
    match String::from_iter(items) {
        items if items.is_empty() => items,
        items => format!("\n{heading}:\n{items}"),
    }
}

pub(super) fn item(text: &str, width: usize) -> String {
    format!("  {}", wrap(text, 4, width).trim_start())
}

/// Text that has been escaped, below its item.
pub(super) fn indented(text: &str) -> String {
    let each = text.lines().map(|it| format!("    {it}"));
    each.map(|it| it.trim_end().to_owned() + "\n").collect()
}
