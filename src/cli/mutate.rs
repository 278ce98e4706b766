//! `grader mutate`: measures the tests with small mistakes, and writes the ones that are missing.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use clap::Args;

use super::authoring::CachedJudgeArgs;
use super::exit::{Exit, Outcome};
use super::progress::Progress;
use super::rule_args::{RuleArgs, warn_of};
use super::{cache, console};
use crate::author::{MutationPlan, MutationReport, ProblemTools};
use crate::files::Time;
use crate::package::Purpose;
use crate::report::mutants::{self, MutateDocument};

const EXAMPLES: &str = "\
Examples:
  grader mutate -p problems/hdu3830     list the mistakes that the tests miss
  grader mutate --write --time 5m       search for longer, and add the tests that are missing
  grader mutate --min-score 100         fail in CI if any mistake is missed

Exits with 0, or with 1 if the score is below --min-score, 2 on wrong usage, and 3 if the judge or an accepted solution fails. Ctrl-C keeps what was found.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct MutateArgs {
    /// The problem: a folder of tests, or a package
    #[arg(short, long, default_value = ".")]
    problem: PathBuf,

    /// Add tests that kill the missed mutants, reach the bounds, and are the largest and slowest
    #[arg(long)]
    write: bool,

    /// The most tests to add
    #[arg(long, value_name = "N", default_value = "20", requires = "write")]
    max_tests: NonZeroUsize,

    /// The most mutants to make
    #[arg(long, value_name = "N", default_value = "200")]
    max_mutants: NonZeroUsize,

    /// The time budget
    #[arg(long, value_name = "TIME", default_value = "60s")]
    time: Time,

    /// End the search after this many rounds in a row that kill nothing new [default: by --time]
    #[arg(long, value_name = "N")]
    patience: Option<u64>,

    /// The seed that chooses the mutants and the inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Fail unless the tests kill this share of the mutants that are shown to be wrong, such as 95%
    #[arg(long, value_name = "SCORE", value_parser = percentage)]
    min_score: Option<f64>,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    judging: CachedJudgeArgs,
}

/// A bare 0.9 means 90%, since a check for 0.9% would pass any tests.
fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').trim().parse::<f64>();
    match number {
        Ok(share @ 0.0..=1.0) if !text.contains('%') => Ok((share * 10_000.0).round() / 100.0),
        Ok(percent @ 0.0..=100.0) => Ok(percent),
        _ => Err("write a share up to 100%, such as 95%, 95 or 0.95"),
    }
}

pub(super) fn run(args: &MutateArgs) -> Outcome {
    let judge = args.judging.judge()?;
    let prepared = judge.open(&args.problem, &args.rules.options(Purpose::Authoring)?)?;
    warn_of(&prepared);
    let plan = MutationPlan {
        seed: args.seed,
        time: args.time.0,
        idle_rounds: args.patience,
        most_mutants: args.max_mutants.get(),
        most_tests: args.write.then_some(args.max_tests.get()),
        options: args.rules.options(Purpose::Authoring)?,
    };
    let seconds = plan.time.as_secs().max(1);
    let progress = Progress::new(seconds as usize, "seconds");
    let shown = AtomicU64::new(0);
    let on_progress = |step: &'static str, used: Duration| {
        progress.doing(step);
        let now = used.as_secs().min(seconds);
        if let Some(passed @ 1..) = now.checked_sub(shown.fetch_max(now, Relaxed)) {
            progress.advance(passed as usize);
        }
    };

    let tools = ProblemTools::new(&judge, &prepared, judge.jobs);
    let report = tools.mutate(&plan, &on_progress);
    drop(progress);
    let report = report?;
    (report.warnings.iter()).for_each(|warning| console::warn(warning));
    if args.json {
        console::print_json(&MutateDocument::new(&prepared.problem, &plan, &report))?;
    } else {
        console::print(&mutants::text(
            &prepared.problem,
            &plan,
            &report,
            console::width(),
        ));
    }
    cache::precompile_later(&judge);
    Ok(match args.min_score {
        _ if report.was_interrupted => Exit::Interrupted,
        Some(least) => check_score(&report, least),
        None => Exit::Passed,
    })
}

fn check_score(report: &MutationReport, least: f64) -> Exit {
    let tally = report.tally();
    let complaint = match tally.score_after() {
        _ if least == 0.0 => return Exit::Passed,
        None => "there is no score to hold against --min-score".to_owned(),
        Some(score) if score < least => format!("the score of {score}% is below {least}%"),
        // Without a search nothing is ever missed, and so the score is always full.
        Some(_) if report.inputs == 0 && tally.no_difference > 0 => {
            "the score says nothing, because no input was tried on the surviving mutants".to_owned()
        }
        Some(_) => return Exit::Passed,
    };
    console::error(&complaint);
    Exit::Rejected
}
