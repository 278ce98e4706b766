//! A mismatch as the library shows it.

use crate::judge::{Cause, TestResult};
use crate::results::MismatchRecord;

/// Where an output first differs from its answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch(MismatchRecord);

impl TestResult {
    /// Present where the output was compared with the answer, and differed.
    pub fn mismatch(&self) -> Option<Mismatch> {
        match &self.detail.as_ref()?.cause {
            Cause::Mismatch(mismatch) => Some(Mismatch(MismatchRecord::from(&**mismatch))),
            _ => None,
        }
    }
}

impl Mismatch {
    /// The line of the output, from 1.
    pub fn line(&self) -> u64 {
        self.0.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> u64 {
        self.0.column
    }

    /// The answer's token or line, escaped and cut as for a terminal. `None` at the end of the file.
    pub fn expected(&self) -> Option<&str> {
        self.0.expected.as_deref()
    }

    /// The same of the output.
    pub fn actual(&self) -> Option<&str> {
        self.0.actual.as_deref()
    }

    /// The difference in one line. Its wording may change between releases.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The likely cause, where one is known.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }
}
