//! `grader contest`: judges a finished contest again, and ranks its teams.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use clap::Args;

use super::contest_results::{self, open_store};
use super::exit::{Failure, Outcome};
use super::grading_run::{Finished, finish, resumable};
use super::judge_args::JudgeArgs;
use super::queued::Address;
use super::rule_args::RuleArgs;
use super::{cache, console};
use crate::author::Budget;
use crate::class::{JOURNAL, Options, Shard};
use crate::contest::{Contest, GREATEST_FACTOR, LEAST_FACTOR, ProblemOptions, Stress};
use crate::package::Purpose;
use crate::report::{contest as report, inputs};
use crate::results::{Document, Narrowing};
use crate::run::Reuse;

const MOST_WARNINGS: usize = 20;

const EXAMPLES: &str = "\
Examples:
  grader contest finals.zip --out again                  judge all again, and list what differs
  grader contest finals -p mended/sum --out again        with this in place of the problem sum
  grader contest finals --out again --time-factor 1.5    on a slower machine
  grader contest finals --out again --stress             find wrong programs that were accepted
  grader contest event-feed.ndjson --official            rank the recorded verdicts

The same command resumes after an interruption, and later runs only what has changed.

Exits with 0 if the verdicts agree, 1 if some differ or --stress finds a wrong program, 2 on wrong usage, and 3 if the judge fails.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ContestArgs {
    /// A CLICS contest package, as a folder or a zip, or its event feed
    package: PathBuf,

    /// The folder for scoreboard.json, report.html and results.json
    #[arg(short, long, value_name = "DIR", required_unless_present = "official")]
    out: Option<PathBuf>,

    /// A problem, a folder of problems or LABEL=PATH, in place of the package's; may be repeated
    #[arg(short, long)]
    problem: Vec<PathBuf>,

    /// Rank the recorded verdicts, and judge nothing
    #[arg(long, conflicts_with_all = ["time_factor", "stress", "rejudge", "shard", "queue"])]
    official: bool,

    /// Multiply the time limits by this, for a slower or faster machine than the contest's
    #[arg(long, value_name = "X", default_value = "1", value_parser = factor)]
    time_factor: f64,

    /// Also try the accepted submissions on new inputs, to find those that the tests let through
    #[arg(long)]
    stress: bool,

    /// How many inputs --stress makes for each problem
    #[arg(long, value_name = "N", default_value = "500", requires = "stress")]
    rounds: NonZeroU32,

    /// The seed of the first of them
    #[arg(long, value_name = "N", default_value = "1", requires = "stress")]
    seed: u64,

    /// Judge everything again, changed or not
    #[arg(long)]
    rejudge: bool,

    /// Judge only part I of N; `grader report` merges the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Have the workers of this NATS server judge; see `grader worker --help`
    #[arg(long, value_name = "URL")]
    queue: Option<String>,

    /// Print the differences and the standings as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    machine: JudgeArgs,
}

fn factor(text: &str) -> Result<f64, String> {
    let factor = text.trim().parse().ok();
    (factor.filter(|it| (LEAST_FACTOR..=GREATEST_FACTOR).contains(it))).ok_or_else(|| {
        format!("write a number from {LEAST_FACTOR} to {GREATEST_FACTOR}, such as 1.5")
    })
}

impl ContestArgs {
    fn say(&self, text: &str) {
        console::print(if self.json { "" } else { text });
    }

    fn open(&self) -> Result<Contest, Failure> {
        let contest = Contest::open(&self.package, self.machine.zip_encoding())?;
        if self.out.as_ref().is_some_and(|out| contest.lies_in(out)) {
            return Err(Failure::usage(
                "--out names the package itself; give the results a folder of their own",
            ));
        }
        let warnings = &contest.record.warnings;
        (warnings.iter().take(MOST_WARNINGS)).for_each(|it| console::warn(it));
        if let more @ 1.. = warnings.len().saturating_sub(MOST_WARNINGS) {
            console::warn(&format!("and {more} more, which --json lists"));
        }
        self.say(&report::heading(&contest.record, console::width()));
        Ok(contest)
    }
}

pub(super) fn run(args: &ContestArgs) -> Outcome {
    match args.out.as_ref().filter(|_| !args.official) {
        Some(out) => judge_again(args, out),
        None => rank_official(args),
    }
}

fn rank_official(args: &ContestArgs) -> Outcome {
    let contest = args.open()?;
    let store = args.out.as_deref().map(open_store).transpose()?;
    // What an earlier run judged stays, for the next one that judges.
    let earlier = store.as_ref().and_then(|store| store.previous.clone());
    let document = Document {
        contest: Some(contest.record),
        ..earlier.unwrap_or_else(|| Document::new(Vec::new()))
    };
    if let Some(store) = &store {
        contest_results::write(store, &document, true)?;
    }
    contest_results::conclude(&document, args.out.as_deref(), args.json, (0, 0))
}

fn judge_again(args: &ContestArgs, out: &Path) -> Outcome {
    let queue = args.queue.as_deref().map(Address::parse).transpose()?;
    let mut contest = args.open()?;
    let mut judge = match queue {
        Some(_) if !args.stress => args.machine.judge()?,
        _ => args.machine.confined_judge()?,
    };
    judge.builder.gathers_for_others = queue.is_some();
    judge.runs.rejudges = args.rejudge;
    let options = ProblemOptions {
        given: &args.problem,
        opening: args.rules.options(Purpose::Judging)?,
        time_factor: args.time_factor,
    };
    let prepared = contest.open_problems(&judge, options, console::warn)?;
    let problems = Vec::from_iter(prepared.iter().map(|it| it.problem.clone()));
    let options = Options {
        submissions: &contest.private(),
        out,
        shard: args.shard,
        rejudge: args.rejudge,
        reuse: Reuse::Allowed,
        narrowing: Narrowing {
            only: Vec::new(),
            fail_fast: !contest.record.is_scored,
        },
        is_queued: queue.is_some(),
    };
    let run = contest.plan(&judge, &problems, &options, open_store(out)?)?;
    let Finished {
        mut document,
        store,
        judged,
        unchanged,
    } = finish(run, queue.as_ref(), |text| args.say(text))?;
    if args.stress {
        let stress = Stress {
            judge: &judge,
            contest: &contest,
            problems: &prepared,
            store: &store,
            budget: Budget {
                seed: args.seed,
                rounds: args.rounds.get().into(),
                time: None,
            },
            record: report::counterexample_record,
            refusal: |it| inputs::refusal(it, console::width()).0,
            warn: console::warn,
        };
        contest.record.stress = stress.run(&document).map_err(resumable)?;
    }
    document.contest = Some(contest.record);
    contest_results::write(&store, &document, true)?;
    store.remove(JOURNAL)?;
    cache::precompile_later(&judge);
    contest_results::conclude(&document, Some(out), args.json, (judged, unchanged))
}
