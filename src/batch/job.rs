//! A job as it is written.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::compare::{ComparisonChanges, check_tolerance};
use crate::package::{InlineTest, LimitKeys};

#[derive(Debug, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "an object with `id`, `language`, `source` and `tests`"
)]
pub(super) struct Job {
    #[serde(default)]
    pub id: Value,
    pub language: String,
    pub source: String,
    pub tests: Option<Vec<JobTest>>,
    pub problem: Option<PathBuf>,
    pub limits: Option<LimitKeys>,
    pub comparison: Option<JobComparison>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `input` and `answer`")]
pub(super) struct JobTest {
    name: Option<String>,
    input: String,
    answer: String,
}

/// The keys of `[checker]` in `problem.toml` that say how to compare.
#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "an object such as {\"tolerance\": 1e-6}"
)]
pub(super) struct JobComparison {
    mode: Option<String>,
    ignore_case: bool,
    tolerance: Option<f64>,
    absolute_tolerance: Option<f64>,
    relative_tolerance: Option<f64>,
}

impl Job {
    /// A failure comes with the job's id, where the line has one.
    pub fn parse(line: &[u8]) -> Result<Self, (Value, String)> {
        serde_json::from_slice(line).map_err(|error| {
            #[derive(Deserialize)]
            struct Named {
                id: Value,
            }
            let named = serde_json::from_slice(line).ok();
            let place = format!(" at line {} column ", error.line());
            let reason = error.to_string().replace(&place, " at column ");
            let reason = if error.is_data() {
                reason
            } else {
                format!("cannot read it as JSON: {reason}")
            };
            (named.map_or(Value::Null, |Named { id }| id), reason)
        })
    }
}

impl From<JobTest> for InlineTest {
    fn from(test: JobTest) -> Self {
        Self {
            name: test.name,
            input: test.input.into(),
            answer: test.answer.into(),
        }
    }
}

impl JobComparison {
    pub fn changes(&self) -> Result<ComparisonChanges, String> {
        let checked = |tolerance: Option<f64>| tolerance.map(check_tolerance).transpose();
        Ok(ComparisonChanges {
            mode: self.mode.as_deref().map(str::parse).transpose()?,
            ignore_case: self.ignore_case,
            tolerance: checked(self.tolerance)?,
            absolute_tolerance: checked(self.absolute_tolerance)?,
            relative_tolerance: checked(self.relative_tolerance)?,
        })
    }
}
