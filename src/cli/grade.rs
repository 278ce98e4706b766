//! `grader grade`: grades a class.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::exit::{Failure, Outcome};
use super::grading_run::{Finished, finish};
use super::judge_args::JudgeArgs;
use super::min_score::MinScoreArgs;
use super::queued::Address;
use super::rule_args::{OnlyArgs, RuleArgs, warn_of};
use super::{cache, console, gradebook};
use crate::class::{self, JOURNAL, Options, Shard};
use crate::judge::Judge;
use crate::package::{self, Purpose, problems_apart_from};
use crate::problem::Problem;
use crate::report::scoreboard;
use crate::results::{Counted, CourseOptions, Document, Move, Narrowing, SameSources, moves};
use crate::run::Reuse;

const EXAMPLES: &str = "\
Examples:
  grader grade -p problems/hdu1195 class/ --out results      class/alice.cpp, class/bob.py
  grader grade -p problems moodle.zip --out results          every problem below problems/
  grader grade -p sum moodle.zip --out results --roster worksheet.csv --adjust adjust.csv
  grader grade -p sum class/ --out results --deadline '2026-03-01 23:59' --late-penalty 10%/day
  grader grade -p problems class/ --out part-2 --shard 2/4
  grader grade -p problems class/ --out results --queue nats://queue.example.org:4222

The same command resumes after an interruption, and later judges only what has changed.

Exits with 0 if everyone was graded, 1 if someone is below --min-score, 2 on wrong usage, and 3 if the judge fails.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct GradeArgs {
    /// A problem, or a folder of problems; may be repeated
    #[arg(short, long, default_value = ".")]
    problem: Vec<PathBuf>,

    /// A course's download, or a folder or an archive with a file, folder or archive for each author
    submissions: PathBuf,

    /// The folder for results.json, grades.csv, junit.xml, report.html and feedback/
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,

    /// Judge everything again, changed or not
    #[arg(long)]
    rejudge: bool,

    /// Judge this student again, and keep everyone else's results; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "shard")]
    author: Vec<String>,

    /// Grade only part I of N; `grader report` merges the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Have the workers of this NATS server judge; see `grader worker --help`
    #[arg(long, value_name = "URL")]
    queue: Option<String>,

    #[command(flatten)]
    only: OnlyArgs,

    /// Stop each submission at its first failing test; the tests after it earn nothing
    #[arg(long)]
    fail_fast: bool,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    course: CourseArgs,

    #[command(flatten)]
    min_score: MinScoreArgs,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    machine: JudgeArgs,
}

#[derive(Args)]
#[command(next_help_heading = "People and marks")]
struct CourseArgs {
    /// A list of names, ids or emails, or the gradebook of Moodle, Canvas or Blackboard to fill in
    #[arg(long, value_name = "FILE")]
    roster: Option<String>,

    /// The gradebook's column for the total, where its headings do not tell
    #[arg(long, value_name = "NAME", requires = "roster")]
    grade_column: Option<String>,

    /// The code that students were given, which is not taken for their work
    #[arg(long, value_name = "DIR")]
    starter: Option<String>,

    /// A CSV file with the columns author,problem,score,note, and optionally file and deadline
    #[arg(long, value_name = "FILE")]
    adjust: Option<String>,

    /// Work after this is late: 2026-03-01, '2026-03-01 18:00' or 2026-03-01T18:00+01:00
    #[arg(long, value_name = "TIME")]
    deadline: Option<String>,

    /// What lateness costs on each problem, as a share of its best score or in points: 20%, 10%/day, 5/hour
    #[arg(long, value_name = "PENALTY")]
    late_penalty: Option<String>,

    /// Which of a student's attempts counts [default: last]
    #[arg(long, value_name = "WHICH", alias = "attempts")]
    attempt: Option<Counted>,
}

impl CourseArgs {
    fn options(&self) -> CourseOptions {
        CourseOptions {
            roster: self.roster.clone(),
            grade_column: self.grade_column.clone(),
            starter: self.starter.clone(),
            adjust: self.adjust.clone(),
            deadline: self.deadline.clone(),
            late_penalty: self.late_penalty.clone(),
            attempt: self.attempt,
        }
    }
}

#[derive(Serialize)]
struct Graded<'a> {
    #[serde(flatten)]
    document: &'a Document,
    judged: usize,
    unchanged: usize,
    moved: &'a [Move],
    same_sources: Vec<SameSources>,
}

pub(super) fn run(args: &GradeArgs) -> Outcome {
    let queue = args.queue.as_deref().map(Address::parse).transpose()?;
    let mut judge = match queue {
        Some(_) => args.machine.judge()?,
        None => args.machine.confined_judge()?,
    };
    judge.builder.gathers_for_others = queue.is_some();
    let problems = load_problems(args, &judge)?;
    let options = Options {
        submissions: &args.submissions,
        out: &args.out,
        shard: args.shard,
        rejudge: args.rejudge || !args.author.is_empty(),
        reuse: Reuse::Never,
        narrowing: Narrowing {
            only: args.only.only.clone(),
            fail_fast: args.fail_fast,
        },
        is_queued: queue.is_some(),
    };
    let course = args.course.options();
    let (run, marker) = class::plan(
        &judge,
        &problems,
        &options,
        course,
        &args.author,
        console::warn,
    )?;
    let say = |text: &str| console::print(if args.json { "" } else { text });
    let Finished {
        mut document,
        store,
        judged,
        unchanged,
    } = finish(run, queue.as_ref(), say)?;

    marker.mark(&mut document, store.previous.as_ref());
    gradebook::write_reports(&store, &document)?;
    gradebook::write_results(&store, &document)?;
    store.remove(JOURNAL)?;
    let moved = (store.previous.as_ref()).map_or(Vec::new(), |previous| moves(previous, &document));
    if args.json {
        console::print_json(&Graded {
            document: &document,
            judged,
            unchanged,
            moved: &moved,
            same_sources: document.same_sources(),
        })?;
    }
    say(&scoreboard::render(&document, console::width()));
    say(&scoreboard::moved(&moved, console::width()));
    say(&scoreboard::written(&args.out));
    say(&scoreboard::also_written(&document));
    cache::precompile_later(&judge);
    gradebook::conclude(&document, &args.min_score, args.json)
}

fn load_problems(args: &GradeArgs, judge: &Judge) -> Result<Vec<Problem>, Failure> {
    let mut problems = Vec::<Problem>::new();
    let options = package::Options {
        only: args.only.only.clone(),
        submissions: Some(args.submissions.clone()),
        ..args.rules.options(Purpose::Judging)?
    };
    for path in args
        .problem
        .iter()
        .flat_map(|path| problems_apart_from(path, &args.submissions))
    {
        let prepared = judge.open(&path, &options)?;
        warn_of(&prepared);
        let problem = prepared.problem;
        match problems.iter().find(|other| other.id == problem.id) {
            None => problems.push(problem),
            Some(other) if other.root == problem.root => {}
            Some(other) => {
                return Err(Failure::usage(format!(
                    "{} and {} are both called {}, so submissions cannot tell them apart; rename one",
                    other.path.display(),
                    problem.path.display(),
                    problem.id
                )));
            }
        }
    }
    Ok(problems)
}
