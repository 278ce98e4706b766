//! `grader batch`: judges jobs from standard input, for other programs.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use clap::Args;
use serde::Serialize;
use serde_json::Value;

use super::console;
use super::exit::{Exit, Failure, Outcome};
use super::judge_args::JudgeArgs;
use super::rule_args::RuleArgs;
use crate::batch::{Reply, Settings, judge_stream};
use crate::judge::Extent;
use crate::package::Purpose;
use crate::report::records::record;
use crate::results::SubmissionRecord;

const EXAMPLES: &str = r#"Examples:
  grader batch < jobs.jsonl > results.jsonl
  grader batch --time-limit 1 --fail-fast

Each line is a job. It has `tests`, or the path of a `problem`, and may have `limits` and `comparison`:
  {"id": 1, "language": "python", "source": "print(3)", "tests": [{"input": "1 2", "answer": "3"}]}
  {"id": 2, "language": "cpp", "source": "...", "problem": "sums", "limits": {"time": "500ms"}}

Each result is a line too, written as soon as it is ready, and has the job's id.

Exits with 0 if every line was judged, whatever the verdicts, 2 after a bad line, and 3 if the judge failed."#;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct BatchArgs {
    /// Stop each job at its first failing test
    #[arg(long)]
    fail_fast: bool,

    /// Leave out the data of a named problem's secret tests
    #[arg(long)]
    hide_secrets: bool,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    machine: JudgeArgs,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Judged {
        id: Value,
        #[serde(flatten)]
        submission: Box<SubmissionRecord>,
    },
    Refused {
        #[serde(skip_serializing_if = "Value::is_null")]
        id: Value,
        line: u64,
        error: String,
    },
}

pub(super) fn run(args: &BatchArgs) -> Outcome {
    let mut judge = args.machine.confined_judge()?;
    judge.progress = None;
    let worst = Mutex::new(Exit::Passed);
    let reply = |reply: Reply| {
        let (answer, exit) = answer(reply, args.hide_secrets);
        let mut worst = worst.lock().unwrap_or_else(PoisonError::into_inner);
        *worst = exit.max(*worst);
        if console::print_json(&answer).is_err() || console::has_lost_output() {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    };
    let settings = Settings {
        options: args.rules.options(Purpose::Judging)?,
        extent: if args.fail_fast {
            Extent::FirstFailure
        } else {
            Extent::AllTests
        },
        warn: &console::warn,
        reply: &reply,
    };
    judge_stream(&judge, std::io::stdin(), &settings)?;
    Ok(*worst.lock().unwrap_or_else(PoisonError::into_inner))
}

fn answer(reply: Reply, hides_secrets: bool) -> (Answer, Exit) {
    match reply {
        Reply::Judged { id, mut judgement } => {
            if hides_secrets {
                judgement.hide_secrets();
            }
            let exit = if judgement.has_judge_error() {
                Exit::JudgeFailed
            } else {
                Exit::Passed
            };
            let submission = Box::new(record(&judgement));
            (Answer::Judged { id, submission }, exit)
        }
        Reply::Refused { id, line, error } => {
            let Failure { exit, message } = error.into();
            let error = format!("line {line}: {message}");
            (Answer::Refused { id, line, error }, exit)
        }
    }
}
