//! A job as it is written.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::compare::{ComparisonChanges, check_tolerance};
use crate::files::{Size, Time};
use crate::package::InlineTest;
use crate::problem::LimitChanges;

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
    pub limits: Option<JobLimits>,
    pub comparison: Option<JobComparison>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `input` and `answer`")]
pub(super) struct JobTest {
    name: Option<String>,
    input: String,
    answer: String,
}

/// The keys of `[limits]` in `problem.toml`.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(
    deny_unknown_fields,
    expecting = "an object such as {\"time\": \"500ms\"}"
)]
pub(super) struct JobLimits {
    time: Option<Time>,
    wall: Option<Time>,
    memory: Option<Size>,
    output: Option<Size>,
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

impl JobLimits {
    pub fn changes(self) -> LimitChanges {
        LimitChanges {
            time: self.time.map(|Time(time)| time),
            wall: self.wall.map(|Time(time)| time),
            memory: self.memory.map(|Size(bytes)| bytes),
            output: self.output.map(|Size(bytes)| bytes),
        }
    }
}

impl JobComparison {
    pub fn changes(&self) -> Result<ComparisonChanges, String> {
        let tolerance = |own: Option<f64>| own.or(self.tolerance).map(check_tolerance).transpose();
        Ok(ComparisonChanges {
            mode: self.mode.as_deref().map(str::parse).transpose()?,
            ignore_case: self.ignore_case,
            absolute_tolerance: tolerance(self.absolute_tolerance)?,
            relative_tolerance: tolerance(self.relative_tolerance)?,
        })
    }
}
