//! `grader diff`: compares two files as the judge would.

use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::compare_args::CompareArgs;
use super::console;
use super::exit::{Exit, Failure, Outcome};
use super::piped::{is_stdin, spool};
use crate::compare::{Comparison, Diagnosis, Mismatch, NumberFault, compare_saved};
use crate::judge::verdict_of;
use crate::problem::Verdict;
use crate::report::mismatch::{Context, render};
use crate::report::style::{BAD, GOOD, paint};
use crate::report::text::{clip, escape};
use crate::results::{FORMAT, MismatchRecord};

const EXAMPLES: &str = "\
Examples:
  grader diff 1.ans my.out
  ./a.out < 1.in | grader diff 1.ans - --tolerance 1e-6
  grader diff <(./slow < 1.in) <(./fast < 1.in)

Exits with 0 if the files match, 1 if they differ, and 2 if they cannot be read.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct DiffArgs {
    /// The right answer: a file, a pipe, or - for standard input
    expected: PathBuf,

    /// The output to check: a file, a pipe, or - for standard input
    actual: PathBuf,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    comparing: CompareArgs,
}

#[derive(Serialize)]
struct JsonDiff {
    format: u32,
    verdict: Verdict,
    mismatch: Option<MismatchRecord>,
}

pub(super) fn run(args: &DiffArgs) -> Outcome {
    if is_stdin(&args.expected) && is_stdin(&args.actual) {
        return Err(Failure::usage(
            "only one of the two files can be - (standard input)",
        ));
    }
    let mut comparison = Comparison::default();
    args.comparing
        .changes()
        .unwrap_or_default()
        .apply(&mut comparison);
    for warning in comparison.warnings() {
        console::warn(&warning);
    }

    let open = |path| {
        open(path).map_err(|error| Failure::usage(format!("cannot read {}: {error}", name(path))))
    };
    let (mut expected, mut actual) = (open(&args.expected)?, open(&args.actual)?);
    let names = format!("{} against {}", name(&args.actual), name(&args.expected));
    let mismatch = compare_saved(&mut expected, &mut actual, &comparison)
        .map_err(|error| Failure::usage(format!("cannot compare {names}: {error}")))?;

    if args.json {
        console::print_json(&JsonDiff {
            format: FORMAT,
            verdict: verdict(mismatch.as_ref()),
            mismatch: mismatch.as_ref().map(MismatchRecord::from),
        })?;
    } else {
        console::print(&report(mismatch.as_ref(), &names));
    }
    Ok(mismatch.map_or(Exit::Passed, |_| Exit::Rejected))
}

fn verdict(mismatch: Option<&Mismatch>) -> Verdict {
    mismatch.map_or(Verdict::Accepted, verdict_of)
}

fn report(mismatch: Option<&Mismatch>, names: &str) -> String {
    let context = Context {
        width: console::width(),
        input: None,
        source_uses_i64d: false,
    };
    let names = clip(names, context.width.saturating_sub(4).max(16));
    let verdict = verdict(mismatch);
    match mismatch {
        None => format!("{}  {names}\n", paint(GOOD, verdict)),
        Some(mismatch) => {
            let hint = match mismatch.diagnosis {
                Diagnosis::Number(NumberFault::Inexact { .. }) => {
                    "\nTo allow an error, give it, as in --tolerance 1e-6.\n"
                }
                _ => "",
            };
            let report = render(mismatch, &context);
            format!("{}  {names}\n\n{report}{hint}", paint(BAD, verdict))
        }
    }
}

fn name(path: &Path) -> String {
    if is_stdin(path) {
        "standard input".into()
    } else {
        escape(path.as_os_str().as_bytes())
    }
}

fn open(path: &Path) -> io::Result<File> {
    if is_stdin(path) {
        return spool(io::stdin().lock(), tempfile::tempfile);
    }
    let file = File::open(path)?;
    let kind = file.metadata()?.file_type();
    if kind.is_dir() {
        Err(io::Error::other("it is a folder; name a file in it"))
    } else if kind.is_file() {
        Ok(file)
    } else {
        spool(file, tempfile::tempfile)
    }
}
