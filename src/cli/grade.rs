//! `grader grade`: grades a class or a contest.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use serde::Serialize;

use super::exit::{Exit, Failure, Outcome};
use super::judge_args::JudgeArgs;
use super::min_score::MinScoreArgs;
use super::progress::Progress;
use super::queued::Queue;
use super::rule_args::{OnlyArgs, RuleArgs, warn_of};
use super::{cache, console, gradebook};
use crate::batch::{Class, Conditions, JOURNAL, Shard, Store, Task, Work};
use crate::judge::{BuiltTask, Event, Extent, Judge, Submission};
use crate::package::{Options, Purpose, problems_apart_from};
use crate::problem::Problem;
use crate::program::Source;
use crate::report::records::record;
use crate::report::{grid, scoreboard};
use crate::results::{Document, Move, Narrowing, SubmissionRecord, moves};

const EXAMPLES: &str = "\
Examples:
  grader grade -p problems/hdu1195 class/ --out results      class/alice.cpp, class/bob.py
  grader grade -p problems moodle.zip --out results          every problem below problems/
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

    /// A folder or a zip, with a file, folder or zip for each author
    submissions: PathBuf,

    /// The folder for results.json, grades.csv, junit.xml, report.html and feedback/
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,

    /// Judge everything again, changed or not
    #[arg(long)]
    rejudge: bool,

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
    min_score: MinScoreArgs,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    machine: JudgeArgs,
}

#[derive(Serialize)]
struct Graded<'a> {
    #[serde(flatten)]
    document: &'a Document,
    judged: usize,
    unchanged: usize,
    moved: &'a [Move],
}

impl GradeArgs {
    fn extent(&self) -> Extent {
        match self.fail_fast {
            true => Extent::FirstFailure,
            false => Extent::UntilScored,
        }
    }
}

pub(super) fn run(args: &GradeArgs) -> Outcome {
    let queue = (args.queue.as_deref()).map(|url| Queue::at(url, args.extent()));
    let queue: Option<Queue> = queue.transpose()?;
    let mut judge: Judge = match queue {
        Some(_) => args.machine.judge()?,
        None => args.machine.confined_judge()?,
    };
    judge.builder.gathers_for_others = queue.is_some();
    let problems: Vec<Problem> = load_problems(args, &judge)?;
    let class = Class::open(&args.submissions, &problems, &judge.builder, &args.out)?;
    class
        .notices
        .iter()
        .for_each(|notice| console::warn(notice));
    let mut store = Store::open(&args.out, console::warn)?;
    let say = |text: &str| console::print(if args.json { "" } else { text });
    let sandbox: String = match queue {
        Some(_) => "of each worker".into(),
        None => judge.sandbox().to_string(),
    };
    for problem in &problems {
        say(&grid::title(problem, &sandbox, console::width()));
    }

    let conditions = Conditions {
        sandbox: judge.sandbox(),
        stamp: &|language| match &queue {
            Some(queue) => queue.stamp(&judge, language),
            None => local_stamp(&judge, language, args.extent()),
        },
        shard: args.shard,
        rejudge: args.rejudge,
        narrowing: Narrowing {
            only: args.only.only.clone(),
            fail_fast: args.fail_fast,
        },
    };
    let work = Work::plan(&class, &problems, &judge.builder, &store, &conditions)?;
    work.notices.iter().for_each(|notice| console::warn(notice));
    let class_folder: PathBuf = class.close();
    let (judged, unchanged) = (work.tasks.len(), work.unchanged);
    say(&scoreboard::workload(judged, unchanged));
    let queued: Option<(&Queue, String)> = match &queue {
        Some(queue) => Some((queue, store.run_name(args.rejudge)?)),
        None => None,
    };
    let progress = Progress::new(judged, "submissions");
    let finished = work.finish(&mut store, |tasks, keep| {
        let mut on_record = |index: usize, record: SubmissionRecord| {
            progress.advance(1);
            keep(index, record)
        };
        match &queued {
            Some((queue, run)) => {
                queue.judge(&judge, (&problems, tasks), run, &progress, &mut on_record)
            }
            None => judge_here(
                args,
                &judge,
                &problems,
                &class_folder,
                tasks,
                &mut on_record,
            ),
        }
    });
    drop(progress);
    let document: Document = finished.map_err(|failure| match failure.exit {
        Exit::Interrupted => Failure {
            message:
                "interrupted; what was judged is stored, and the same command goes on from there"
                    .into(),
            ..failure
        },
        _ => failure,
    })?;

    store.end_run()?;
    gradebook::write_reports(&store, &document)?;
    gradebook::write_results(&store, &document)?;
    store.remove(JOURNAL)?;
    let moved: Vec<Move> =
        (store.previous.as_ref()).map_or(Vec::new(), |previous| moves(previous, &document));
    if args.json {
        console::print_json(&Graded {
            document: &document,
            judged,
            unchanged,
            moved: &moved,
        })?;
    }
    say(&scoreboard::render(&document, console::width()));
    say(&scoreboard::moved(&moved, console::width()));
    say(&scoreboard::written(&args.out));
    cache::precompile_later(&judge);
    gradebook::conclude(&document, &args.min_score, args.json)
}

fn load_problems(args: &GradeArgs, judge: &Judge) -> Result<Vec<Problem>, Failure> {
    let mut problems: Vec<Problem> = Vec::new();
    let options = Options {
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

fn local_stamp(judge: &Judge, language: &str, extent: Extent) -> String {
    let language = judge.builder.languages().named(language).ok();
    let toolchain = language.and_then(|language| judge.builder.toolchain_stamp(language).ok());
    format!("{toolchain:?} {} {extent:?}", judge.sandbox())
}

/// Judges the tasks on this machine.
fn judge_here(
    args: &GradeArgs,
    judge: &Judge,
    problems: &[Problem],
    class_folder: &Path,
    tasks: &[Task],
    on_record: &mut dyn FnMut(usize, SubmissionRecord) -> ControlFlow<()>,
) -> Result<(), Failure> {
    // A program must not see the other problems, its classmates or the results either.
    let of_problems = problems.iter().flat_map(|one| one.secrets().folders);
    let mut hidden: BTreeSet<PathBuf> = of_problems.chain(args.out.canonicalize()).collect();
    hidden.extend(class_folder.canonicalize());
    let hiding = |problem| {
        let mut task = BuiltTask::new(problem);
        task.secrets.folders.clone_from(&hidden);
        Arc::new(task)
    };
    let built: Vec<_> = problems.iter().map(hiding).collect();
    let submission = |(id, task): (usize, &Task)| {
        let (built, source) = (&built[task.problem], Source::Bundle(task.bundle.clone()));
        let tests = 0..built.problem.tests.len();
        Submission {
            author: Some(task.author.clone()),
            extent: args.extent(),
            known: tests
                .filter_map(|test| Some((test, task.known_result(test)?)))
                .collect(),
            ..Submission::new(id, built, task.name.clone(), source)
        }
    };
    let on_event = |event| match event {
        Event::Tested { .. } => ControlFlow::Continue(()),
        Event::Finished {
            id: entry,
            judgement,
        } => {
            let mut record: SubmissionRecord = record(&judgement);
            tasks[entry].restore_known(&mut record);
            on_record(entry, record)
        }
    };
    Ok(judge.judge_all(tasks.iter().enumerate().map(submission), on_event)?)
}
