//! What the commands that make and check tests share.

use anstream::adapter::strip_str;
use clap::Args;

use super::console;
use super::exit::{Exit, Failure};
use super::judge_args::JudgeArgs;
use crate::author::Refusal;
use crate::judge::Judge;
use crate::problem::Verdict;
use crate::report::inputs;

/// The machine's options, for a command that reuses runs.
#[derive(Args)]
pub(super) struct CachedJudgeArgs {
    #[command(flatten)]
    pub machine: JudgeArgs,

    /// Run everything again, and reuse no earlier run
    #[arg(long)]
    rejudge: bool,
}

impl CachedJudgeArgs {
    pub fn judge(&self) -> Result<Judge, Failure> {
        let mut judge = self.machine.judge()?;
        judge.runs.rejudges = self.rejudge;
        Ok(judge)
    }
}

/// Ends the command with `exit`, unless the fault is the judge's. `consequence` is a last line.
pub(super) fn refused(refusal: Refusal, exit: Exit, consequence: &str) -> Failure {
    let (sentence, evidence) = inputs::refusal(&refusal, console::width());
    let (exit, message) = match refusal {
        Refusal::Failed(error) => return error.into(),
        Refusal::Invalid { .. } => (exit, format!("{sentence}\n{}", strip_str(&evidence))),
        Refusal::Disputed { result, .. } => {
            console::eprint(&evidence);
            let is_the_judges = result.verdict == Verdict::JudgeError;
            let exit = if is_the_judges {
                Exit::JudgeFailed
            } else {
                exit
            };
            (exit, sentence + "\n")
        }
    };
    Failure {
        exit,
        message: (message + consequence).trim_end().to_owned(),
    }
}
