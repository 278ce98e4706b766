//! The results of judging.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Detail;
use crate::problem::{Limits, Verdict};
use crate::program::encoding_note;
use crate::sandbox::Sandbox;

/// How one submission did on one problem.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    pub(crate) problem: String,
    pub(crate) name: String,
    pub(crate) author: Option<String>,
    /// The language's key. `None` for a command, and where it could not be told.
    pub(crate) language: Option<String>,
    pub(crate) sandbox: Sandbox,
    pub(crate) limits: Limits,
    pub(crate) not_run: Option<NotRun>,
    /// Empty if it was not run.
    pub(crate) tests: Vec<TestResult>,
    pub(crate) score: f64,
    /// `None` where there is no upper bound.
    pub(crate) max_score: Option<f64>,
    pub(crate) groups: Vec<GroupScore>,
    /// The verdict of a legacy Kattis package's grader.
    pub(crate) graded: Option<Verdict>,
    pub(crate) uses_i64d: bool,
    /// The names of its sources that are not UTF-8.
    pub(crate) not_utf8: Vec<String>,
}

/// Why a submission has no test results.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum NotRun {
    /// The compiler's words.
    Refused(String),
    /// The files are not a program.
    Unusable(String),
    MissingTool(String),
    Judge(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GroupScore {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: Option<f64>,
}

/// How a submission did on one test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestResult {
    pub(crate) name: String,
    pub(crate) is_public: bool,
    pub(crate) verdict: Verdict,
    pub(crate) usage: Usage,
    pub(crate) credit: Credit,
    /// What a checker or an interactor said.
    pub(crate) message: Option<String>,
    /// Present when it failed.
    pub(crate) detail: Option<Box<Detail>>,
    /// Whether it was run again alone, because its first time was in doubt.
    pub(crate) was_rerun: bool,
    /// Only where it is asked for, to be shown whole.
    #[serde(skip)]
    pub(crate) stderr: Option<String>,
    /// Whether it ran to its end, and is skipped since there is no answer to hold it to.
    #[serde(skip)]
    pub(crate) is_unchecked: bool,
    /// The start of its output in that case.
    #[serde(skip)]
    pub(crate) unchecked_output: Option<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
}

/// What an accepted test earns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Credit {
    #[default]
    Full,
    Fraction(f64),
    Points(f64),
}

impl NotRun {
    pub fn message(&self) -> &str {
        match self {
            Self::Refused(text)
            | Self::Unusable(text)
            | Self::MissingTool(text)
            | Self::Judge(text) => text,
        }
    }
}

impl Judgement {
    /// The verdict of the first failing test in test order, or `Accepted`. A legacy Kattis package
    /// may choose another failure, or let one pass that costs no points.
    pub fn verdict(&self) -> Verdict {
        match &self.not_run {
            Some(NotRun::Refused(_) | NotRun::Unusable(_)) => Verdict::CompileError,
            Some(NotRun::MissingTool(_) | NotRun::Judge(_)) => Verdict::JudgeError,
            None => (self.first_failure().or(self.first_unchecked()))
                .map_or(Verdict::Accepted, TestResult::verdict),
        }
    }

    /// The points that it earned. A problem without groups shares 100 equally among its tests.
    pub fn score(&self) -> f64 {
        self.score
    }

    /// The best possible score, if the problem has one.
    pub fn max_score(&self) -> Option<f64> {
        self.max_score
    }

    /// The results in test order. There are none if the submission did not compile.
    pub fn tests(&self) -> &[TestResult] {
        &self.tests
    }

    /// Why the verdict is [`Verdict::CompileError`]: the compiler's words, or the rule of the problem
    /// that the source breaks. They may quote the source, so escape them before you show them.
    pub fn compiler_message(&self) -> Option<&str> {
        let not_run = self.not_run.as_ref().map(NotRun::message);
        not_run.filter(|_| self.verdict() == Verdict::CompileError)
    }

    /// How strongly the submission was confined.
    pub fn sandbox(&self) -> Sandbox {
        self.sandbox
    }

    pub(crate) fn failures(&self) -> impl Iterator<Item = &TestResult> {
        self.tests.iter().filter(|test| test.verdict.is_failure())
    }

    /// The test that gives the submission its verdict.
    pub(crate) fn first_failure(&self) -> Option<&TestResult> {
        let is_full = self.max_score.is_some_and(|max| self.score >= max);
        self.failures().find(|test| match self.graded {
            Some(Verdict::Accepted) if is_full => test.verdict == Verdict::JudgeError,
            Some(graded) if graded.is_failure() => test.verdict == graded,
            _ => true,
        })
    }

    pub(crate) fn first_unchecked(&self) -> Option<&TestResult> {
        self.tests.iter().find(|test| test.is_unchecked)
    }

    /// Whether the judge failed anywhere, even after the test that gave the verdict.
    pub(crate) fn has_judge_error(&self) -> bool {
        self.verdict() == Verdict::JudgeError
            || self
                .tests
                .iter()
                .any(|test| test.verdict == Verdict::JudgeError)
    }

    /// Why it was not run, or what about its files may have made it fail.
    pub(crate) fn message(&self) -> Option<String> {
        match &self.not_run {
            Some(not_run) => Some(not_run.message().to_owned()),
            None => self.first_failure().and(encoding_note(&self.not_utf8)),
        }
    }

    pub(crate) fn slowest(&self) -> Option<&TestResult> {
        self.tests.iter().max_by_key(|test| test.usage.cpu)
    }

    pub(crate) fn peak_memory(&self) -> u64 {
        self.tests
            .iter()
            .map(|test| test.usage.memory)
            .max()
            .unwrap_or(0)
    }
}

impl TestResult {
    /// The test's path below the tests folder, without the ending.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The verdict on this test.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The CPU time of all its processes and threads.
    pub fn cpu_time(&self) -> Duration {
        self.usage.cpu
    }

    /// The time on the clock.
    pub fn wall_time(&self) -> Duration {
        self.usage.wall
    }

    /// The peak resident memory of all its processes, in bytes.
    pub fn memory(&self) -> u64 {
        self.usage.memory
    }

    pub(crate) fn skipped(name: &str, is_public: bool) -> Self {
        Self {
            name: name.to_owned(),
            is_public,
            verdict: Verdict::Skipped,
            usage: Usage::default(),
            credit: Credit::Full,
            message: None,
            detail: None,
            was_rerun: false,
            stderr: None,
            is_unchecked: false,
            unchecked_output: None,
        }
    }
}
