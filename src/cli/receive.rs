//! `grader receive`: takes problems from the browser.

use std::collections::HashMap;
use std::path::PathBuf;

use clap::Args;

use super::console;
use super::exit::{Exit, Failure, Outcome};
use crate::receive::{Listener, Received, Saved};
use crate::report::style::{FAINT, GOOD, paint};
use crate::report::text::{count, escape};

const EXAMPLES: &str = "\
Examples:
  grader receive                  then press the extension's button on a problem or a contest
  grader receive round-912 --once";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ReceiveArgs {
    /// Where each problem gets a folder
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,

    /// Listen on this port [default: the first free one of those that the extension posts to]
    #[arg(long)]
    port: Option<u16>,

    /// Stop after one problem, or one whole contest
    #[arg(long)]
    once: bool,
}

pub(super) fn run(args: &ReceiveArgs) -> Outcome {
    let cannot_listen = |error| {
        Failure::usage(format!(
            "cannot listen: {error}; choose a free port with --port, and add it to the \
             extension's custom ports"
        ))
    };
    let listener = Listener::bind(args.port).map_err(cannot_listen)?;
    std::fs::create_dir_all(&args.folder).map_err(|error| {
        Failure::usage(format!("cannot make {}: {error}", args.folder.display()))
    })?;
    console::print(&format!(
        "listening on {} for Competitive Companion; Ctrl-C stops\n",
        listener.address().map_err(cannot_listen)?
    ));
    let mut counts = HashMap::new();
    for received in listener.serve(&args.folder) {
        let saved = match received {
            Received::Problem(saved) => saved,
            Received::Refused(reason) => {
                console::warn(&format!("a request was refused: {reason}"));
                continue;
            }
        };
        tell(&saved);
        let is_whole = saved.problem.batch.as_ref().is_none_or(|batch| {
            let count = counts.entry(batch.id.clone()).or_insert(0);
            *count += 1;
            *count >= batch.size
        });
        if args.once && is_whole {
            break;
        }
    }
    Ok(Exit::Passed)
}

fn tell(saved: &Saved) {
    let folder = saved.folder.strip_prefix(".").unwrap_or(&saved.folder);
    let folder = escape(folder.as_os_str().as_encoded_bytes());
    if saved.was_there {
        let word = paint(FAINT, "kept    ");
        return console::print(&format!("{word}  {folder}, which has these samples\n"));
    }
    let problem = &saved.problem;
    let facts = [
        Some(count(problem.tests.len() as u64, "sample")),
        problem.time_limit().map(|it| it.to_string()),
        problem.memory_limit().map(|it| it.to_string()),
    ];
    let facts = Vec::from_iter(facts.into_iter().flatten()).join(", ");
    console::print(&format!("{}  {folder}: {facts}\n", paint(GOOD, "received")));
    for remark in problem.remarks() {
        console::warn(&format!("{folder}: {remark}"));
    }
}
