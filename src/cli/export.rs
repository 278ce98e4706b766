//! `grader export`: writes a problem as a package that other judges take.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::authoring::CachedJudgeArgs;
use super::console;
use super::exit::{Exit, Failure, Outcome};
use super::progress::Progress;
use crate::author::ProblemTools;
use crate::judge::{Extent, Judge, Judgement};
use crate::package::export::{self, Destination, Exported, Plan, Standing};
use crate::package::{Options, Prepared, Purpose};
use crate::report::inputs;
use crate::report::style::{GOOD, paint};
use crate::report::text::{count, escape};

const EXAMPLES: &str = "\
Examples:
  grader export -p problems/hdu1195 --to kattis out/hdu1195
  grader export --to kattis sums.zip

Exits with 0 if the package is written, 2 on wrong usage or if the format cannot hold the problem, and 3 if the judge fails.";

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The Kattis/ICPC problem package format, as problemtools reads it
    Kattis,
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ExportArgs {
    /// The problem: a folder of tests, or a package
    #[arg(short, long, default_value = ".")]
    problem: PathBuf,

    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Format,

    /// A new or empty folder, or a new file that ends in .zip or .kpp
    #[arg(value_name = "DEST")]
    destination: PathBuf,

    #[command(flatten)]
    judging: CachedJudgeArgs,
}

pub(super) fn run(args: &ExportArgs) -> Outcome {
    let destination = Destination::new(&args.destination).map_err(Failure::usage)?;
    let judge = args.judging.judge()?;
    let prepared = judge.open(&args.problem, &Options::of(Purpose::Inspecting))?;
    let Prepared {
        problem,
        authoring,
        diagnostics,
    } = &prepared;
    let generated = ProblemTools::new(&judge, &prepared, judge.jobs).stale_tests()?;
    if let Some(reason) = inputs::stale(&generated) {
        return Err(Failure::usage(reason));
    }
    diagnostics
        .check_complete(problem)
        .map_err(Failure::usage)?;
    let plan = Plan::new(problem, authoring, &judge.builder).map_err(Failure::usage)?;
    let standings = standings(&judge, &prepared, &plan)?;
    let Exported {
        submissions,
        notices,
    } = match args.to {
        Format::Kattis => export::to_kattis(&plan, &standings, &destination),
    }
    .map_err(Failure::usage)?;
    let warnings = prepared.warnings();
    let all = warnings.iter().chain(&diagnostics.skipped_validators);
    (all.chain(&generated.warnings).chain(&notices)).for_each(|notice| console::warn(notice));
    console::print(&format!(
        "{}  {}, with {} and {}\n",
        paint(GOOD, "exported"),
        escape(args.destination.as_os_str().as_encoded_bytes()),
        count(problem.tests.len() as u64, "test"),
        count(submissions as u64, "submission")
    ));
    Ok(Exit::Passed)
}

fn standings(
    judge: &Judge,
    Prepared {
        problem, authoring, ..
    }: &Prepared,
    plan: &Plan<'_>,
) -> Result<BTreeMap<String, Standing>, Failure> {
    let mut unclear = Vec::from_iter(&authoring.solutions);
    unclear.retain(|solution| export::needs_judging(plan, solution));
    let progress = Progress::new(unclear.len() * problem.tests.len(), "runs");
    let judgements = judge.judge_own(
        problem,
        &unclear,
        |_| Extent::UntilScored,
        |runs| progress.advance(runs),
    )?;
    let standing = |judgement: Judgement| {
        let standing = Standing {
            verdict: judgement.verdict(),
            score: judgement.score,
            max_score: judgement.max_score,
        };
        (judgement.name, standing)
    };
    Ok(judgements.into_iter().map(standing).collect())
}
