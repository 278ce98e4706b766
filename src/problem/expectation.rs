//! A problem's own solutions, and what each is meant to get.

use std::ops::RangeInclusive;

use super::Verdict;
use crate::program::SourcePath;

#[derive(Clone, Debug)]
pub(crate) struct Solution {
    /// Its path below the solutions folder.
    pub name: String,
    pub source: SourcePath,
    /// All must hold.
    pub expectations: Vec<Expectation>,
}

/// `tests` holds indices into the problem's tests, and `None` means all of them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expectation {
    /// The submission's verdict is one of these.
    Verdict(Vec<Verdict>),
    /// Each test that is run gets a `permitted` verdict, and some test a `required` one, if any.
    Tests {
        tests: Option<Vec<usize>>,
        permitted: Vec<Verdict>,
        required: Vec<Verdict>,
    },
    /// Of the named group, or of the submission.
    Score {
        group: Option<String>,
        range: RangeInclusive<f64>,
    },
    /// The verdict of the named group is one of these.
    Group {
        name: String,
        verdicts: Vec<Verdict>,
    },
    /// More than nothing, and less than everything.
    PartialScore,
    /// A rejection, or less than everything.
    NotFullScore,
    /// The checker says this on some test.
    Message {
        tests: Option<Vec<usize>>,
        text: String,
    },
}

impl Solution {
    /// Whether it is meant to pass every test.
    pub fn is_accepted(&self) -> bool {
        self.expectations
            .iter()
            .any(|expectation| match expectation {
                Expectation::Verdict(only)
                | Expectation::Tests {
                    tests: None,
                    permitted: only,
                    ..
                } => only == &[Verdict::Accepted],
                _ => false,
            })
    }

    /// Whether it is meant to run out of time.
    pub fn is_too_slow(&self) -> bool {
        self.expectations
            .iter()
            .any(|expectation| match expectation {
                Expectation::Verdict(only) | Expectation::Tests { required: only, .. } => {
                    only == &[Verdict::TimeLimitExceeded]
                }
                _ => false,
            })
    }
}
