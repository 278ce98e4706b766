//! `grader test`: judges one solution.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use serde::Serialize;

use super::ci_args::{CiArgs, GradescopeArgs};
use super::exit::{Exit, Failure, Outcome};
use super::hints::Attempt;
use super::judge_args::JudgeArgs;
use super::min_score::MinScoreArgs;
use super::progress::Progress;
use super::rule_args::{OnlyArgs, RuleArgs, warn_of};
use super::shrinking::ShrinkArgs;
use super::solution_args::SolutionArgs;
use super::watch::Watched;
use super::{again, cache, console};
use crate::author::{ProblemTools, Reduced, Reproduction, Slot};
use crate::files::ending;
use crate::judge::{BuiltTask, Extent, Judge, Judgement, NotRun, Submission, TestResult};
use crate::package::{Options, Prepared, Purpose};
use crate::problem::{Problem, Verdict};
use crate::program::Source;
use crate::report::grid;
use crate::report::records::record;
use crate::report::stress::{self, CounterexampleRecord};
use crate::report::verdicts::{TestList, conclusion};
use crate::results::Document;
use crate::sandbox::interrupt;

const EXAMPLES: &str = "\
Examples:
  grader test main.cpp                          the tests are here, or in test/ or tests/
  grader test -p problems/hdu1195 main.py --only sample
  grader test main.cpp --debug --watch
  grader test -c 'python3 -O main.py' --tolerance 1e-6

Exits with 0 if the solution is accepted, 1 if it is rejected, 2 on wrong usage, and 3 if the judge fails.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct TestArgs {
    #[command(flatten)]
    solution: SolutionArgs,

    /// Never right. They are taken so that the error can say what was meant.
    #[arg(hide = true)]
    strays: Vec<PathBuf>,

    #[command(flatten)]
    only: OnlyArgs,

    /// Stop at the first failing test
    #[arg(long)]
    fail_fast: bool,

    /// Make the first failing test as small as it can be while it fails
    #[arg(long, conflicts_with = "hide_secrets")]
    shrink: bool,

    /// Judge again whenever the solution or the problem is saved
    #[arg(short, long, conflicts_with = "json")]
    watch: bool,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    ci: CiArgs,

    #[command(flatten)]
    gradescope: GradescopeArgs,

    #[command(flatten)]
    min_score: MinScoreArgs,

    #[command(flatten)]
    shrinking: ShrinkArgs,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    machine: JudgeArgs,
}

#[derive(Serialize)]
struct Tested<'a> {
    #[serde(flatten)]
    document: &'a Document,
    /// Only with `--shrink`.
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<Option<CounterexampleRecord<'a>>>,
}

pub(super) fn run(args: &TestArgs) -> Outcome {
    if let Some(advice) = misplaced(args) {
        return Err(Failure::usage(advice));
    }
    if !args.shrink && !args.shrinking.is_empty() {
        return Err(Failure::usage(
            "--against, --save and --shrink-time need --shrink",
        ));
    }
    args.ci.check()?;
    args.gradescope.prepare(&args.ci)?;
    let judge: Judge = args.machine.judge()?;
    if args.watch {
        let watched = Watched {
            judge: &judge,
            problem_path: args.solution.problem(),
            load: &|| Ok(open(args, &judge)?.problem),
            solution: &args.solution,
        };
        return watched.repeat(|| judge_once(args, &judge));
    }
    judge_once(args, &judge)
}

/// Says what was meant by more words than one solution, or by a command without `-c`.
fn misplaced(args: &TestArgs) -> Option<String> {
    let first: &Path = args.solution.solution.as_deref()?;
    let text = |path: &Path| path.display().to_string();
    let is_problem = |path: &Path| path.is_dir() || ending(path) == "zip";
    let names_a_file = || (text(first).split(' ').skip(1)).any(|word| Path::new(word).is_file());
    let (problem, words): (&Path, Vec<String>) = match &args.strays[..] {
        [] if first.exists() || !names_a_file() => return None,
        [] => (args.solution.problem(), again::option("-c", &text(first))),
        [second] if is_problem(second) && !first.is_dir() => (second, vec![text(first)]),
        [second] if is_problem(first) && second.is_file() => (first, vec![text(second)]),
        [second, ..] if ending(second) == "in" => (
            args.solution.problem(),
            vec![text(first), "--only".into(), text(second)],
        ),
        rest if !first.exists() && first.extension().is_none() => {
            let line: Vec<String> = rest.iter().map(|word| text(word)).collect();
            let line: String = format!("{} {}", text(first), line.join(" "));
            (args.solution.problem(), again::option("-c", &line))
        }
        _ => {
            let advice = "`test` judges one solution at a time, on the problem that -p names; \
                          give a folder for a program of several files";
            return Some(advice.into());
        }
    };
    Some(format!(
        "`test` takes one source, and the rest as options; did you mean this?\n  {}",
        again::line("test", problem, &words)
    ))
}

fn open(args: &TestArgs, judge: &Judge) -> Result<Prepared, Failure> {
    let options = Options {
        only: args.only.only.clone(),
        ..args.solution.options(&args.rules, Purpose::Trying)?
    };
    Ok(judge.open(args.solution.problem(), &options)?)
}

fn judge_once(args: &TestArgs, judge: &Judge) -> Outcome {
    let prepared = open(args, judge)?;
    let problem = &prepared.problem;
    warn_of(&prepared);
    let tools = (args.shrink).then(|| ProblemTools::new(judge, &prepared, args.machine.jobs()));
    let slot: Option<Slot> = (tools.as_ref()).map_or(Ok(None), |own| args.shrinking.slot(own))?;
    let source: Source = args.solution.source(judge, problem)?;
    let judgement: Judgement = judge_aloud(args, judge, problem, source.clone())?;
    if !args.json {
        let words: Vec<String> = [
            args.solution.words(),
            args.rules.words(),
            args.machine.words(),
        ]
        .concat();
        let again = |test: &TestResult| Some(again::command(&problem.path, &words, &test.name));
        let attempt = Attempt {
            judge,
            problem,
            source: &source,
            judgement: &judgement,
            is_debug: args.solution.debug,
        };
        let hint: Option<String> = attempt.hint();
        console::print(&conclusion(
            &judgement,
            console::width(),
            hint.as_deref(),
            again,
        ));
    }
    let shrunk = tools.map_or(Ok(None), |tools| shrink(args, &tools, &judgement, slot));
    let document = Document::new(vec![record(&judgement)]);
    if args.json {
        let found = shrunk.as_ref().ok().and_then(Option::as_ref);
        console::print_json(&Tested {
            document: &document,
            counterexample: args.shrink.then(|| found.map(CounterexampleRecord::new)),
        })?;
    }
    args.ci.publish(&document, args.json)?;
    if let Some(error) = shrunk?.and_then(|reduced| reduced.save_error) {
        return Err(error.into());
    }
    cache::precompile_later(judge);
    if let Verdict::WrongAnswer | Verdict::PresentationError = judgement.verdict() {
        prepared
            .diagnostics
            .check_settled(problem)
            .map_err(Failure::usage)?;
    }
    if !interrupt::requested() {
        args.gradescope.publish(&document.submissions[0])?;
    }
    Ok(match judgement.verdict() {
        _ if interrupt::requested() => Exit::Interrupted,
        _ if judgement.has_judge_error() => Exit::JudgeFailed,
        Verdict::Accepted => args.min_score.check(&document)?.unwrap_or(Exit::Passed),
        _ => args.min_score.check(&document)?.unwrap_or(Exit::Rejected),
    })
}

fn shrink(
    args: &TestArgs,
    tools: &ProblemTools<'_>,
    judgement: &Judgement,
    slot: Option<Slot>,
) -> Result<Option<Reduced>, Failure> {
    let say = |text: &str| console::print(if args.json { "" } else { text });
    let candidate = args.shrinking.candidate(tools, &args.solution)?;
    match tools.reproduce(&candidate, judgement)? {
        Reproduction::NoFailure => {}
        Reproduction::Declined(reason) => console::warn(&reason),
        Reproduction::Found(found) => {
            let (built, found) = *found;
            say(&stress::found_in_test(&found));
            let reduced = args.shrinking.reduce(&built, found, &[], slot);
            say(&stress::counterexample(
                &reduced,
                None,
                None,
                console::width(),
            ));
            return Ok(Some(reduced));
        }
    }
    Ok(None)
}

/// Prints each test's line as it finishes.
fn judge_aloud(
    args: &TestArgs,
    judge: &Judge,
    problem: &Problem,
    source: Source,
) -> Result<Judgement, Failure> {
    let task = Arc::new(BuiltTask::new(problem));
    let submission = Submission {
        extent: if args.fail_fast {
            Extent::FirstFailure
        } else {
            Extent::AllTests
        },
        debug: args.solution.debug,
        ..Submission::new(0, &task, args.solution.name(), source)
    };
    let width: usize = console::width();
    let mut list: TestList = TestList::new(problem, width);
    let mut title: Option<String> = Some(grid::title(problem, judge.sandbox(), width));
    let mut gap: Option<&str> = Some("\n");
    let progress: Progress = Progress::new(problem.tests.len(), "tests");
    progress.doing("building");
    let judgement: Judgement = judge.judge_one(submission, |mut test| {
        if args.ci.hide_secrets {
            test.hide_if_secret();
        }
        progress.advance(1);
        if let Some(title) = title.take() {
            progress.doing("judging");
            progress.print(if args.json { "" } else { &title });
        }
        let line: String = list.line(&test);
        if !args.json && !line.is_empty() {
            progress.print(&format!("{}{line}", gap.take().unwrap_or_default()));
        }
    })?;
    // An upload that is no program is the student's doing, so it gets its score.
    if let Some(NotRun::Unusable(_)) = judgement.not_run {
        args.gradescope.publish(&record(&judgement))?;
    }
    let mut judgement = judgement.or_error()?;
    if args.ci.hide_secrets {
        judgement.hide_secrets();
    }
    if let Some(title) = title.filter(|_| !args.json) {
        progress.print(&title);
    }
    Ok(judgement)
}
