//! Why a test failed: plain data of bounded size.

use serde::{Deserialize, Serialize};

use super::{CrashSite, FailedCase};
use crate::compare::Mismatch;
use crate::problem::{LimitShares, Verdict};
use crate::sandbox::Ending;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Cause {
    Mismatch(Box<Mismatch>),
    /// By a checker or an interactor.
    Rejected {
        layout_only: bool,
    },
    /// The named output file was not written.
    NoOutputFile {
        name: String,
        used_stdout: bool,
    },
    /// With exit code 0, a thread died and the output was not accepted.
    Crash(Ending),
    CpuTime,
    WallTime,
    /// The solution and the interactor both waited.
    Deadlock,
    /// The dialogue was still going when the interactor's time ran out.
    EndlessDialogue,
    /// The solution would not read what the interactor had sent.
    UnreadReplies,
    Memory,
    /// The runtime or the kernel refused memory, of this size if known.
    Allocation(Option<u64>),
    Output,
    ScratchFiles,
    Tasks,
    /// The judge or the problem is at fault.
    Judge(String),
}

impl Cause {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Mismatch(mismatch) => verdict_of(mismatch),
            Self::Rejected { layout_only: true } => Verdict::PresentationError,
            Self::Rejected { .. } | Self::NoOutputFile { .. } => Verdict::WrongAnswer,
            Self::Crash(_) | Self::Tasks => Verdict::RuntimeError,
            Self::CpuTime
            | Self::WallTime
            | Self::Deadlock
            | Self::EndlessDialogue
            | Self::UnreadReplies => Verdict::TimeLimitExceeded,
            Self::Memory | Self::Allocation(_) | Self::ScratchFiles => Verdict::MemoryLimitExceeded,
            Self::Output => Verdict::OutputLimitExceeded,
            Self::Judge(_) => Verdict::JudgeError,
        }
    }
}

pub(crate) fn verdict_of(mismatch: &Mismatch) -> Verdict {
    if mismatch.layout_only {
        Verdict::PresentationError
    } else {
        Verdict::WrongAnswer
    }
}

/// A failure, and what helps a person to understand it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Detail {
    pub cause: Cause,
    /// The end of standard error.
    pub stderr: Vec<u8>,
    /// The whole input, where it is short.
    pub input: Option<Vec<u8>>,
    /// The case that a mismatch lies in, where the problem describes its input.
    pub case: Option<FailedCase>,
    /// The start of the output, where a checker rejected it.
    pub output: Option<Vec<u8>>,
    /// The last lines that the solution and the interactor wrote.
    pub dialogue: Vec<(Speaker, Vec<u8>)>,
    pub crash_site: Option<CrashSite>,
    /// From 1, where the problem has several.
    pub pass: Option<u32>,
    pub limit_shares: LimitShares,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Speaker {
    Solution,
    Interactor,
}

impl From<Cause> for Detail {
    fn from(cause: Cause) -> Self {
        Self {
            cause,
            stderr: Vec::new(),
            input: None,
            case: None,
            output: None,
            dialogue: Vec::new(),
            crash_site: None,
            pass: None,
            limit_shares: LimitShares::default(),
        }
    }
}
