//! What a command asks of the problem that it opens.

use std::path::PathBuf;

use crate::compare::ComparisonChanges;
use crate::problem::{JudgeProgram, LimitChanges};

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub purpose: Purpose,
    pub limits: LimitChanges,
    /// In place of the problem's checker or comparison.
    pub checker: Option<JudgeProgram>,
    /// In place of the problem's interactor, or of its checker or comparison.
    pub interactor: Option<JudgeProgram>,
    pub comparison: Option<ComparisonChanges>,
    /// Patterns or files that choose tests. With none, all are taken.
    pub only: Vec<String>,
    /// The solution or the class to be judged. It is no part of the problem, wherever it lies.
    pub submissions: Option<PathBuf>,
    /// In place of its folder's name.
    pub id: Option<String>,
}

/// How sound the problem must be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// No doubt may be open, and no test missing.
    #[default]
    Judging,
    /// The same, but an unnamed checker is left to the caller. It matters only once an output differs.
    /// An input with no answer becomes a test that cannot pass.
    Trying,
    /// Tests and answers may be missing.
    Authoring,
    /// Doubts may be open too, and no time limit is inferred.
    Inspecting,
}

impl Options {
    pub fn of(purpose: Purpose) -> Self {
        Self {
            purpose,
            ..Self::default()
        }
    }

    pub fn needs_time_limit(&self) -> bool {
        self.limits.time.is_none() && self.purpose != Purpose::Inspecting
    }
}
