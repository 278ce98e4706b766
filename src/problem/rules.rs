//! Everything but the tests that decides a verdict.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Format, LimitChanges, Limits, Protocol};
use crate::compare::{Comparison, Mode};
use crate::program::{ExtraFile, Source};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Rules {
    pub limits: Limits,
    /// By the language's key.
    pub language_limits: BTreeMap<String, LimitChanges>,
    pub check: Check,
    pub interactor: Option<JudgeProgram>,
    /// How often a checker or interactor may have the solution run again on one test.
    pub further_passes: u32,
    /// Names in the scratch folder that take the place of the standard streams.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// Whether the tests are not text, so that no line ending or encoding may be changed.
    pub has_binary_tests: bool,
    /// Built with each submission.
    pub extra: Vec<ExtraFile>,
    /// The names of those that a submission's author may see.
    pub public_files: Vec<String>,
    /// The name, without its ending, by which the extra files know a submission.
    pub submission_name: Option<String>,
    /// The keys of the languages that submissions may use, if not all.
    pub languages: Option<Vec<String>>,
    /// Whether Python runs on PyPy, where that is installed and can run the submission.
    pub prefers_pypy: bool,
    /// The most bytes of source code in a submission.
    pub source_limit: Option<u64>,
    /// Tells which case a wrong line answers, and changes no verdict.
    pub format: Option<Format>,
    /// For the compiler, by the language's key. They reach keys and workers in a submission's bundle.
    #[serde(skip)]
    pub flags: BTreeMap<String, Vec<String>>,
    /// It is part of a key only where it is set, so the queue's manifest carries it separately.
    #[serde(skip_deserializing, skip_serializing_if = "std::ops::Not::not")]
    pub ignores_exit_code: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Check {
    Compare(Comparison),
    /// All must accept. After an interactor they read its log, and there may be none.
    Programs(Vec<JudgeProgram>),
}

impl Default for Check {
    fn default() -> Self {
        Self::Compare(Comparison::default())
    }
}

/// A checker or an interactor.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct JudgeProgram {
    /// What messages call it.
    pub name: String,
    pub source: Source,
    pub protocol: Protocol,
    pub args: Vec<String>,
    pub limits: Limits,
    /// The points from this program that stand for a test's whole worth. Without it, its points
    /// are the test's score.
    pub full_points: Option<f64>,
}

impl Rules {
    pub fn limits_for(&self, language: Option<&str>) -> Limits {
        let changes = language.and_then(|language| self.language_limits.get(language));
        self.limits.with(changes.copied().unwrap_or_default())
    }

    /// Changes the limits of every language.
    pub fn change_limits(&mut self, changes: LimitChanges) {
        self.limits = self.limits.with(changes);
        for own in self.language_limits.values_mut() {
            *own = changes.over(*own);
        }
    }

    /// Whether programs get a test's files byte for byte. `own` is the test's own comparison.
    pub fn takes_files_as_saved(&self, own: Option<&Comparison>) -> bool {
        self.has_binary_tests
            || matches!(&self.check, Check::Compare(usual) if own.unwrap_or(usual).mode == Mode::Exact)
    }

    pub fn checkers(&self) -> &[JudgeProgram] {
        match &self.check {
            Check::Compare(_) => &[],
            Check::Programs(programs) => programs,
        }
    }
}
