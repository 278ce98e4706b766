//! The settings that say when two outputs count as the same.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Rewrite;

/// How much of the output must agree. Stored keys hold the position, so new modes go last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    /// Ignores all layout.
    #[default]
    Tokens,
    /// Ignores line endings, trailing spaces and trailing blank lines.
    Lines,
    /// Compares bytes.
    Exact,
    /// Compares only the numbers, by value.
    Numbers,
    /// Looks for the answer's tokens, in order, among other text.
    Contains,
    /// Takes each line of the answer as a regular expression.
    Regex,
    /// As another judge compares. Only its problems choose one of these.
    Rewritten(Rewrite),
}

impl Mode {
    pub const ALL: [Self; 6] = [
        Self::Tokens,
        Self::Lines,
        Self::Exact,
        Self::Numbers,
        Self::Contains,
        Self::Regex,
    ];

    /// Whether the output may hold other text beside the answer.
    pub fn searches(self) -> bool {
        matches!(self, Self::Numbers | Self::Contains | Self::Regex)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Tokens => "tokens",
            Self::Lines => "lines",
            Self::Exact => "exact",
            Self::Numbers => "numbers",
            Self::Contains => "contains",
            Self::Regex => "regex",
            Self::Rewritten(rewrite) => rewrite.name(),
        })
    }
}

impl FromStr for Mode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::ALL
            .into_iter()
            .find(|mode| text.eq_ignore_ascii_case(&mode.to_string()))
            .ok_or_else(|| {
                let [others @ .., last] = Self::ALL.map(|mode| mode.to_string());
                format!(
                    "{text:?} is not a way to compare; use {} or {last}",
                    others.join(", ")
                )
            })
    }
}

/// The mode governs whitespace and the other fields govern tokens, so they combine freely.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Comparison {
    pub mode: Mode,
    /// Applies to ASCII letters only.
    pub ignore_case: bool,
    /// With both tolerances, meeting either suffices.
    pub absolute_tolerance: Option<f64>,
    /// A fraction of the answer's magnitude.
    pub relative_tolerance: Option<f64>,
}

/// Settings that take the place of a comparison's own. It keeps the others.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ComparisonChanges {
    pub mode: Option<Mode>,
    pub ignore_case: bool,
    /// Stands for whichever of the next two is not given.
    pub tolerance: Option<f64>,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

impl ComparisonChanges {
    pub fn apply(&self, comparison: &mut Comparison) {
        comparison.mode = self.mode.unwrap_or(comparison.mode);
        comparison.ignore_case |= self.ignore_case;
        let absolute = self.absolute_tolerance.or(self.tolerance);
        let relative = self.relative_tolerance.or(self.tolerance);
        comparison.absolute_tolerance = absolute.or(comparison.absolute_tolerance);
        comparison.relative_tolerance = relative.or(comparison.relative_tolerance);
    }
}

impl Comparison {
    /// Settings that are legal but probably not what was meant.
    pub fn warnings(&self) -> Vec<String> {
        let absolute = self.absolute_tolerance.and_then(lost_minus_sign);
        let relative = self.relative_tolerance.and_then(|tolerance| {
            lost_minus_sign(tolerance).or_else(|| {
                (tolerance >= 1.0).then(|| {
                    format!(
                        "a relative tolerance of {tolerance} accepts 0 for every number; \
                         for six digits, write 1e-6"
                    )
                })
            })
        });
        let mut warnings: Vec<String> = absolute.into_iter().chain(relative).collect();
        warnings.dedup();
        if self.mode == Mode::Regex && self.has_tolerance() {
            warnings.push("a tolerance has no effect in the `regex` mode".into());
        }
        warnings
    }

    pub(super) fn has_tolerance(&self) -> bool {
        self.absolute_tolerance.is_some() || self.relative_tolerance.is_some()
    }

    /// The largest error that is accepted where the answer is `expected`.
    pub fn allowed_error(&self, expected: f64) -> f64 {
        let relative = self.relative_tolerance.unwrap_or(0.0) * expected.abs();
        relative.max(self.absolute_tolerance.unwrap_or(0.0))
    }
}

fn lost_minus_sign(tolerance: f64) -> Option<String> {
    let written = format!("{tolerance:e}");
    (tolerance >= 100.0).then(|| {
        let meant = written.replace('e', "e-");
        format!("a tolerance of {written} accepts almost any number; it is probably {meant}")
    })
}

/// Refuses a tolerance that no comparison could use.
pub(crate) fn check_tolerance(tolerance: f64) -> Result<f64, String> {
    if tolerance.is_finite() && tolerance >= 0.0 {
        Ok(tolerance)
    } else {
        Err(format!(
            "a tolerance must be a finite number, 0 or more, such as 1e-6; this one is {tolerance}"
        ))
    }
}
