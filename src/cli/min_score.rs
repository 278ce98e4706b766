//! The option that turns a score into an exit code.

use std::fmt;
use std::str::FromStr;

use clap::Args;

use super::console;
use super::exit::{Exit, Failure};
use crate::report::scoreboard;
use crate::results::{Document, Row, Table};

/// Scores are shown to two places, and one that is shown as enough is enough.
const SLACK: f64 = 0.005;

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "For CI")]
pub(super) struct MinScoreArgs {
    /// Pass if every total is at least this, whatever the verdicts: points, or a share such as 75%
    #[arg(long, value_name = "SCORE")]
    min_score: Option<Threshold>,
}

#[derive(Clone, Copy, Debug)]
enum Threshold {
    Points(f64),
    Percent(f64),
}

impl FromStr for Threshold {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
        };
        let threshold = match text.trim().strip_suffix('%') {
            Some(percent) => number(percent)
                .filter(|percent| (0.0..=100.0).contains(percent))
                .map(Self::Percent),
            None => number(text).map(Self::Points),
        };
        threshold.ok_or("write points such as 60 or 62.5, or a share up to 100%")
    }
}

impl fmt::Display for Threshold {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Points(points) => write!(formatter, "{points}"),
            Self::Percent(percent) => write!(formatter, "{percent}%"),
        }
    }
}

impl MinScoreArgs {
    /// `None` where the option was not given.
    pub fn check(&self, document: &Document) -> Result<Option<Exit>, Failure> {
        let Some(threshold) = self.min_score else {
            return Ok(None);
        };
        let table = Table::of(document);
        let mut below: Vec<&Row<'_>> = Vec::new();
        for row in &table.rows {
            let least = match (threshold, row.max_total()) {
                (Threshold::Points(points), _) => points,
                (Threshold::Percent(percent), Some(max)) => max * percent / 100.0,
                (Threshold::Percent(_), None) => {
                    return Err(Failure::usage(
                        "a problem has no best score to take a share of; give --min-score in points",
                    ));
                }
            };
            if row.total() < least - SLACK {
                below.push(row);
            }
        }
        if below.is_empty() {
            return Ok(Some(Exit::Passed));
        }
        console::eprint(&scoreboard::below(
            &below,
            &threshold.to_string(),
            console::width(),
        ));
        Ok(Some(Exit::Rejected))
    }
}
