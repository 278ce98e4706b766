//! `grader gen`: writes the generated tests and their answers.

use std::path::PathBuf;

use clap::Args;

use super::authoring::{CachedJudgeArgs, refused};
use super::console;
use super::exit::{Exit, Failure, Outcome};
use super::progress::Progress;
use super::rule_args::RuleArgs;
use crate::author::{Change, Generated, Mode, ProblemTools};
use crate::package::Purpose;
use crate::report::inputs::{GenerationDocument, generated};

const EXAMPLES: &str = "\
Examples:
  grader gen                          write the tests that problem.toml lists under [generate]
  grader gen --only 'secret/large-*'
  grader gen -p problems/hdu3830 --check

Exits with 0 if the tests are current, 1 if one is stale or invalid or accepted solutions disagree on it, 2 on wrong usage, and 3 if the judge, a generator or the reference fails.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct GenArgs {
    /// The problem: a folder of tests, or a package
    #[arg(short, long, default_value = ".")]
    problem: PathBuf,

    /// Make only these tests: a name, a folder such as secret/small, or a glob such as 'secret/big-*'
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,

    /// Write nothing, and fail if a stored test differs from what would be written
    #[arg(long)]
    check: bool,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    judging: CachedJudgeArgs,
}

pub(super) fn run(args: &GenArgs) -> Outcome {
    let judge = args.judging.judge()?;
    let prepared = judge.open(&args.problem, &args.rules.options(Purpose::Authoring)?)?;
    let problem = &prepared.problem;
    let mode = if args.check { Mode::Check } else { Mode::Write };
    let done = generate(
        &ProblemTools::new(&judge, &prepared, judge.jobs),
        mode,
        &args.only,
    )?;
    let reused_runs = judge.runs.take_reused();
    if args.json {
        console::print_json(&GenerationDocument::new(&done, reused_runs))?;
    } else {
        console::print(&generated(&problem.id, &done, mode, reused_runs));
    }
    let is_stale = done.tests.iter().any(|(_, change)| *change != Change::None);
    Ok(if args.check && is_stale {
        Exit::Rejected
    } else {
        Exit::Passed
    })
}

pub(super) fn generate(
    tools: &ProblemTools<'_>,
    mode: Mode,
    only: &[String],
) -> Result<Generated, Failure> {
    let progress = if only.is_empty() {
        Progress::new(tools.authoring.recipes.len(), "tests")
    } else {
        Progress::endless("generating", "tests")
    };
    progress.doing("generating");
    let done = tools.generate(mode, only, || progress.advance(1));
    drop(progress);
    let done = done.map_err(|refusal| refused(refusal, Exit::Rejected, "Nothing was written."))?;
    done.warnings
        .iter()
        .for_each(|warning| console::warn(warning));
    Ok(done)
}
