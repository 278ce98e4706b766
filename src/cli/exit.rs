//! Exit codes, and the errors that end a command.

use std::fmt::Display;

use crate::judge::{Error, Fault};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Passed = 0,
    Rejected = 1,
    Usage = 2,
    JudgeFailed = 3,
    /// What a shell reports for a process that Ctrl-C ended.
    Interrupted = 130,
}

/// Why a command could not do its job.
#[derive(Debug)]
pub(super) struct Failure {
    pub exit: Exit,
    pub message: String,
}

impl Failure {
    pub fn usage(message: impl Display) -> Self {
        Self {
            exit: Exit::Usage,
            message: message.to_string(),
        }
    }

    pub fn judge(message: impl Display) -> Self {
        Self {
            exit: Exit::JudgeFailed,
            message: message.to_string(),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let exit = match error.fault {
            Fault::Input => Exit::Usage,
            Fault::Judge => Exit::JudgeFailed,
            Fault::Interrupted => Exit::Interrupted,
        };
        Self {
            exit,
            message: error.to_string(),
        }
    }
}

pub(super) type Outcome = Result<Exit, Failure>;
