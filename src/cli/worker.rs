//! `grader worker`: judges jobs from a queue.

use clap::Args;

use super::exit::Outcome;
use super::judge_args::JudgeArgs;

const EXAMPLES: &str = "\
Examples:
  grader worker --queue nats://queue.example.org:4222
  NATS_CREDS=worker.creds grader worker --queue tls://queue.example.org:4222 -j 8

The login comes from the URL, or from NATS_USER and NATS_PASSWORD, NATS_TOKEN, NATS_NKEY or NATS_CREDS; TLS files from NATS_CA, NATS_CERT and NATS_KEY.

On SIGTERM it finishes its jobs and exits with 0. On Ctrl-C it hands them back.";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("zip_encoding", |arg| arg.hide(true)))]
pub(super) struct WorkerArgs {
    /// The NATS server that `grade` or `contest` sends its jobs to
    #[arg(long, value_name = "URL")]
    queue: String,

    /// What results call this worker [default: HOST:PID]
    #[arg(long)]
    name: Option<String>,

    #[command(flatten)]
    machine: JudgeArgs,
}

#[cfg(not(feature = "queue"))]
pub(super) fn run(args: &WorkerArgs) -> Outcome {
    super::queued::Address::parse(&args.queue)
        .map(|address| match address {})
        .map_err(Into::into)
}

#[cfg(feature = "queue")]
pub(super) fn run(args: &WorkerArgs) -> Outcome {
    use std::sync::Arc;

    use super::exit::{Exit, Failure};
    use crate::queue::{Address, Worker};
    use crate::sandbox::{Sandbox, interrupt};

    let address = Address::parse(&args.queue)?;
    let is_draining = interrupt::install_with_drain().map_err(Failure::judge)?;
    let own_name = || {
        let host = rustix::system::uname();
        let host = host.nodename().to_string_lossy();
        format!("{host}:{}", std::process::id())
    };
    let worker = Worker {
        name: args.name.clone().unwrap_or_else(own_name),
        slots: args.machine.jobs(),
        judge: Arc::new(args.machine.confined_judge()?),
        log: Arc::new(|notice| super::queued::tell(&notice)),
        is_draining,
    };
    if address.has_login() && worker.judge.sandbox() == Sandbox::Landlock {
        return Err(Failure::usage(
            "in the landlock sandbox a submission can read this command line; move the login from the URL to NATS_USER and NATS_PASSWORD, or NATS_TOKEN",
        ));
    }
    // A panic would leave its job unanswered for good. The server gives a dead worker's to another.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report_panic(panic);
        std::process::exit(Exit::JudgeFailed as i32);
    }));
    worker.serve(&address)?;
    Ok(Exit::Passed)
}
