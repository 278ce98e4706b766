//! `grader add`: makes a test of an input.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::authoring::{CachedJudgeArgs, refused};
use super::console;
use super::exit::{Exit, Failure, Outcome};
use super::piped::{is_stdin, stdin_file};
use super::rule_args::RuleArgs;
use crate::author::{AnswerFrom, ProblemTools, read_input};
use crate::package::Purpose;
use crate::problem::test_name;
use crate::report::style::{GOOD, paint};
use crate::report::text::escape;
use crate::results::FORMAT;

const EXAMPLES: &str = "\
Examples:
  grader add --name secret/all-equal equal.txt
  grader add --name mine input.txt --answer expected.txt
  grader add --name mine input.txt --against brute.py
  printf '1\\n1111\\n9999\\n' | grader add -p problems/hdu1195 --name sample/2

Exits with 0 if the test is stored, 1 if the input is invalid or accepted solutions disagree on it, 2 on wrong usage, and 3 if the judge or the reference fails.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct AddArgs {
    /// The problem: a folder of tests, or a package
    #[arg(short, long, default_value = ".")]
    problem: PathBuf,

    /// The test's path below the tests folder, without the ending
    #[arg(long, value_parser = test_name)]
    name: String,

    /// The input [default: standard input]
    file: Option<PathBuf>,

    /// Take the answer from this file, in place of the reference
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,

    /// Take the answer from this solution, in place of the reference
    #[arg(long, value_name = "BRUTE", conflicts_with = "answer")]
    against: Option<PathBuf>,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    judging: CachedJudgeArgs,
}

pub(super) fn run(args: &AddArgs) -> Outcome {
    let piped;
    let (file, subject) = match &args.file {
        Some(file) if !is_stdin(file) => (file.as_path(), file.display().to_string()),
        _ => {
            piped = stdin_file()?;
            (piped.path(), "the input".into())
        }
    };
    let judge = args.judging.judge()?;
    let prepared = judge.open(&args.problem, &args.rules.options(Purpose::Authoring)?)?;
    let problem = &prepared.problem;
    (prepared.diagnostics.skipped_validators.iter()).for_each(|notice| console::warn(notice));
    let input = read_input(problem, file)?;
    if input.is_empty() && args.file.is_none() {
        return Err(Failure::usage(
            "standard input is empty; pipe the input in, or name its file",
        ));
    }
    let from = match (&args.answer, &args.against) {
        (Some(file), _) => {
            AnswerFrom::Given(read_input(problem, file)?, file.display().to_string())
        }
        (None, Some(brute)) => AnswerFrom::Solution(brute),
        (None, None) => AnswerFrom::Reference,
    };
    let tools = ProblemTools::new(&judge, &prepared, judge.jobs);
    let (slot, warnings) = (tools.add(&args.name, &subject, input, from))
        .map_err(|refusal| refused(refusal, Exit::Rejected, "Nothing was written."))?;
    warnings.iter().for_each(|warning| console::warn(warning));
    let files = slot
        .files()
        .map(|file| problem.shown(file).display().to_string());
    let files: Vec<String> = files.collect();
    if args.json {
        console::print_json(&json!({"format": FORMAT, "name": slot.name, "files": files}))?;
    } else {
        let files = escape(files.join(" and ").as_bytes());
        console::print(&format!("{}  {files}\n", paint(GOOD, "added")));
    }
    Ok(Exit::Passed)
}
