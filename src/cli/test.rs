//! `grader test`: judges one solution.

use std::path::PathBuf;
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
use super::strays::misplaced;
use super::watch::Watched;
use super::{again, cache, console};
use crate::author::{ProblemTools, Reduced, Reproduction, Slot, may_name, name_cases};
use crate::class::own_sources;
use crate::judge::{BuiltTask, Extent, Judge, Judgement, NotRun, Submission, TestResult};
use crate::package::{Options, Prepared, Purpose, check_answered};
use crate::problem::{Problem, Test, Verdict};
use crate::program::{Source, Warning};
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
  grader test main.cpp --against brute.py       it answers the inputs that have no answer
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

    /// Show standard error whole, and for tests that pass too [default: when one test is chosen]
    #[arg(long)]
    stderr: bool,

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
    /// From the compiler, for a solution that fails.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    warnings: &'a [Warning],
    /// Only with `--shrink`.
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<Option<CounterexampleRecord<'a>>>,
}

pub(super) fn run(args: &TestArgs) -> Outcome {
    if let Some(advice) = misplaced(&args.solution, &args.strays) {
        return Err(Failure::usage(advice));
    }
    if !args.shrink && args.shrinking.needs_shrinking() {
        return Err(Failure::usage("--save and --shrink-time need --shrink"));
    }
    args.ci.check()?;
    args.gradescope.prepare(&args.ci)?;
    let judge = args.machine.judge()?;
    if args.watch {
        let watched = Watched {
            judge: &judge,
            problem_path: args.solution.problem(),
            load: &|| Ok(open(args, &judge, &args.only.only)?.problem),
            solution: &args.solution,
        };
        return watched.repeat(|| judge_once(args, &judge));
    }
    judge_once(args, &judge)
}

fn open(args: &TestArgs, judge: &Judge, only: &[String]) -> Result<Prepared, Failure> {
    let options = Options {
        only: only.to_vec(),
        ..args.solution.options(&args.rules, Purpose::Trying)?
    };
    Ok(judge.open(args.solution.problem(), &options)?)
}

fn judge_once(args: &TestArgs, judge: &Judge) -> Outcome {
    let prepared = open(args, judge, &args.only.only)?;
    warn_of(&prepared);
    let tools = ProblemTools::new(judge, &prepared, args.machine.jobs());
    let slot = args.shrinking.slot(&tools)?;
    let lacks_answers = prepared.problem.tests.iter().any(Test::lacks_answer);
    let answered = match args.shrinking.against.as_deref() {
        Some(brute) if lacks_answers => Some(tools.answered_by(brute)?),
        Some(_) if !args.shrink => {
            return Err(Failure::usage(
                "every input has an answer, so --against would need --shrink to have any use",
            ));
        }
        _ => None,
    };
    let problem = answered.as_ref().map_or(&prepared.problem, |it| &it.0);
    let source = args.solution.source(judge, problem)?;
    let mut judgement = judge_aloud(args, judge, problem, source.clone())?;

    // A description is inferred from all tests, whichever were chosen.
    let has_open_cases = judgement.tests.iter().any(|it| may_name(it, problem));
    let reopens = !args.only.is_empty() && (has_open_cases || args.shrink);
    let reopened = reopens.then(|| open(args, judge, &[]).ok()).flatten();
    let whole = reopened.as_ref().unwrap_or(&prepared);
    let known = if answered.is_some() {
        problem
    } else {
        &whole.problem
    };
    let named = name_cases(judge, known, (&source, args.solution.debug), &mut judgement);
    let attempt = Attempt {
        judge,
        problem,
        source: &source,
        judgement: &judgement,
        is_debug: args.solution.debug,
        // The verdicts stand, whatever goes wrong in explaining them.
        has_inferred_cases: named.unwrap_or(false),
    };
    let warnings = attempt.warnings();
    if !args.json {
        let again = |test: &TestResult| {
            let mut unanswered = prepared.problem.tests.iter().filter(|it| it.lacks_answer());
            let against = unanswered
                .any(|it| it.name == test.name)
                .then(|| args.shrinking.words());
            let options = [
                against.unwrap_or_default(),
                args.rules.words(),
                args.machine.words(),
            ];
            let words = [args.solution.words(), options.concat()].concat();
            Some(again::command(&problem.path, &words, &test.name))
        };
        let hint = attempt.hint();
        console::print(&conclusion(
            &judgement,
            console::width(),
            (&warnings, hint.as_deref()),
            again,
        ));
    }
    let shrunk = (args.shrink).then(|| {
        shrink(
            args,
            &ProblemTools::new(judge, whole, tools.jobs),
            &judgement,
            slot,
        )
    });
    let shrunk = shrunk.unwrap_or(Ok(None));
    let mut document = Document::new(vec![record(&judgement)]);
    if args.json {
        let found = shrunk.as_ref().ok().and_then(Option::as_ref);
        console::print_json(&Tested {
            document: &document,
            warnings: &warnings,
            counterexample: args.shrink.then(|| found.map(CounterexampleRecord::new)),
        })?;
    }
    if let Source::Path(path) = &source
        && args.ci.shows_sources()
        && let Ok(bundle) = judge.builder.gather(path)
        && bundle.language != "executable"
    {
        document.submissions[0].origin.sources = own_sources(&bundle, judge.builder.languages());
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
    if judgement.first_unchecked().is_some() && !interrupt::requested() {
        let unanswered = problem.tests.iter().filter(|test| test.lacks_answer());
        let inputs = Vec::from_iter(unanswered.map(|test| test.input.clone()));
        let advice = "A right solution named with --against can answer it too";
        check_answered(&inputs, problem).map_err(|it| Failure::usage(format!("{it}. {advice}")))?;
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
        keeps_stderr: args.stderr || args.json || problem.tests.len() == 1 && !args.only.is_empty(),
        ..Submission::new(0, &task, args.solution.name(), source)
    };
    let width = console::width();
    let mut list = TestList::new(problem, width);
    let mut title = Some(grid::title(problem, judge.sandbox(), width));
    let mut gap = Some("\n");
    let progress = Progress::new(problem.tests.len(), "tests");
    progress.doing("building");
    let judgement = judge.judge_one(submission, |mut test| {
        if args.ci.hide_secrets {
            test.hide_if_secret();
        }
        progress.advance(1);
        if let Some(title) = title.take() {
            progress.doing("judging");
            progress.print(if args.json { "" } else { &title });
        }
        let line = list.line(&test);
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
