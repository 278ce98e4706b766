//! The types of the JSON document.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use super::contest::ContestRecord;
use super::course::Course;
use super::marking::Marking;
use super::origin::Origin;
use super::packed::PackedJudgement;
use super::test_record::TestRecord;
use crate::files::KIB;
use crate::problem::{Limits, Verdict};
use crate::sandbox::Sandbox;

pub(crate) const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Document {
    pub format: u32,
    /// Only from `grade`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grading: Option<Grading>,
    /// Only from `contest`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub contest: Option<ContestRecord>,
    pub submissions: Vec<SubmissionRecord>,
    /// Only from `grade`: the attempts that do not count.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<SubmissionRecord>,
    /// Only from `verify`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<ProblemRecord>,
    /// Only from `grade`: what each record was derived from, by its fingerprint. After a change to
    /// a problem, the next run takes the results of the unchanged tests from here.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub judgements: BTreeMap<String, PackedJudgement>,
}

/// What a class was graded on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Grading {
    pub problems: Vec<GradedProblem>,
    pub shard: Option<ShardRecord>,
    #[serde(flatten)]
    pub narrowing: Narrowing,
    #[serde(flatten)]
    pub course: Course,
}

/// The options that left tests out, and so changed the scores.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Narrowing {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fail_fast: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GradedProblem {
    pub problem: String,
    pub title: Option<String>,
    pub fingerprint: String,
}

/// Which part of a class these results are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ShardRecord {
    /// From 1.
    pub index: u32,
    pub count: u32,
    /// The fingerprint of the names in the whole class.
    pub class: String,
}

/// What `verify` found in one problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ProblemRecord {
    pub problem: String,
    pub passed: bool,
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
    pub suggested_time_limit_ms: Option<u64>,
    #[serde(default)]
    pub reused_runs: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SubmissionRecord {
    pub problem: String,
    pub name: String,
    pub author: Option<String>,
    pub language: Option<String>,
    pub verdict: Verdict,
    #[serde(serialize_with = "points")]
    pub score: f64,
    #[serde(serialize_with = "optional_points")]
    pub max_score: Option<f64>,
    pub sandbox: Sandbox,
    /// The worker that judged it, if a queue was used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
    pub limits: LimitsRecord,
    /// Why there are no test results.
    pub not_run: Option<Obstacle>,
    /// The same in words, such as the compiler's. Otherwise a note on what may have made it fail.
    pub message: Option<String>,
    pub groups: Vec<GroupRecord>,
    pub tests: Vec<TestRecord>,
    /// Only from `verify`: those of the problem's faults that this solution shows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<String>,
    /// Only from `grade`: other files of the author that might have been meant as the program.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passed_over: Vec<String>,
    /// Only from `grade`: changes with anything that could change this record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    #[serde(flatten)]
    pub origin: Origin,
    #[serde(flatten)]
    pub marking: Marking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Obstacle {
    CompileError,
    /// The files are not a program.
    Unusable,
    MissingTool,
    JudgeError,
    /// The author handed in nothing for this problem.
    Missing,
    Empty,
    /// Several files could be the submission.
    Ambiguous,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LimitsRecord {
    pub cpu_ms: u64,
    pub wall_ms: u64,
    pub memory_kib: u64,
    pub output_kib: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GroupRecord {
    pub name: String,
    pub verdict: Verdict,
    #[serde(serialize_with = "points")]
    pub score: f64,
    #[serde(serialize_with = "optional_points")]
    pub max_score: Option<f64>,
}

impl From<Limits> for LimitsRecord {
    fn from(limits: Limits) -> Self {
        Self {
            cpu_ms: limits.time.as_millis() as u64,
            wall_ms: limits.wall().as_millis() as u64,
            memory_kib: limits.memory / KIB,
            output_kib: limits.output / KIB,
        }
    }
}

impl Document {
    pub fn new(submissions: Vec<SubmissionRecord>) -> Self {
        Self {
            format: FORMAT,
            grading: None,
            contest: None,
            submissions,
            attempts: Vec::new(),
            problems: Vec::new(),
            judgements: BTreeMap::new(),
        }
    }

    pub fn course(&self) -> Option<&Course> {
        Some(&self.grading.as_ref()?.course)
    }

    /// The patterns of `grade --only`.
    pub fn only(&self) -> &[String] {
        self.grading
            .as_ref()
            .map_or(&[], |grading| &grading.narrowing.only)
    }
}

impl SubmissionRecord {
    /// The author, or for a solution that has none, its own name.
    pub fn owner(&self) -> &str {
        self.author.as_deref().unwrap_or(&self.name)
    }

    /// The name under which it was handed in.
    pub fn uploader(&self) -> &str {
        self.origin.uploaded_as.as_deref().unwrap_or(self.owner())
    }

    /// Tells it from the other submissions of a document.
    pub fn key(&self) -> (&str, &str, Option<&str>) {
        (self.owner(), &self.problem, self.origin.id.as_deref())
    }

    /// What counts in the author's total.
    pub fn mark(&self) -> f64 {
        self.marking.mark.unwrap_or(self.score)
    }

    /// `None` while the judge owes a score, unless the teacher has given one.
    pub fn known_mark(&self) -> Option<f64> {
        (self.marking.mark).or_else(|| (!self.has_judge_error()).then_some(self.score))
    }

    /// Takes all that judging has found from `judged`, and stays the same submission.
    pub fn take_outcome(&mut self, judged: Self) {
        let own = std::mem::replace(self, judged);
        (self.name, self.author, self.passed_over) = (own.name, own.author, own.passed_over);
        (self.fingerprint, self.origin, self.marking) = (own.fingerprint, own.origin, own.marking);
    }

    pub fn first_failure(&self) -> Option<&TestRecord> {
        let mut failures = self.tests.iter().filter(|test| test.verdict.is_failure());
        failures.find(|test| test.verdict == self.verdict)
    }

    /// Whether the judge failed anywhere, so that the score is not the submission's own.
    pub fn has_judge_error(&self) -> bool {
        let is_error = |test: &TestRecord| test.verdict == Verdict::JudgeError;
        self.verdict == Verdict::JudgeError || self.tests.iter().any(is_error)
    }
}

/// Whole scores are written without a fraction, for readers that tell the two apart.
pub(crate) fn points<S: Serializer>(points: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if *points == (*points as i64) as f64 {
        serializer.serialize_i64(*points as i64)
    } else {
        serializer.serialize_f64(*points)
    }
}

pub(crate) fn optional_points<S: Serializer>(
    value: &Option<f64>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => points(value, serializer),
        None => serializer.serialize_none(),
    }
}
