//! `grader verify`: checks that problems are sound.

use std::path::{Path, PathBuf};

use clap::Args;

use super::authoring::CachedJudgeArgs;
use super::ci_args::CiArgs;
use super::exit::{Exit, Failure, Outcome};
use super::progress::Progress;
use super::rule_args::{OnlyArgs, RuleArgs};
use super::{again, cache, console};
use crate::author::{ProblemTools, Scope};
use crate::judge::{Judge, Severity, TestResult, Tried};
use crate::package::{Options, Prepared, Purpose, problems_below};
use crate::report::findings::{self, Remark};
use crate::report::{grid, group_grid, inputs, verification};
use crate::results::{Document, ProblemRecord};

const EXAMPLES: &str = "\
Examples:
  grader verify                       every problem below this folder
  grader verify problems/hdu1195 --only sample
  grader verify --solution 'wrong_answer/*'

Exits with 0 if all is well, 1 if it finds a fault, 2 if a problem cannot be loaded, and 3 if the judge fails or no accepted solution can run here.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct VerifyArgs {
    /// Problems, or folders of problems [default: .]
    #[arg(value_name = "PROBLEM")]
    paths: Vec<PathBuf>,

    /// The same, as the other commands take it
    #[arg(short, long, value_name = "PROBLEM")]
    problem: Vec<PathBuf>,

    #[command(flatten)]
    only: OnlyArgs,

    /// Run only these solutions: a name or its file, a folder such as accepted, or a glob such as '*.py'
    #[arg(long, value_name = "GLOB")]
    solution: Vec<String>,

    /// Stop each solution at the first failing test that settles its label, and stop after the first problem with a fault
    #[arg(long)]
    fail_fast: bool,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    ci: CiArgs,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    judging: CachedJudgeArgs,
}

pub(super) fn run(args: &VerifyArgs) -> Outcome {
    args.ci.check()?;
    let judge = args.judging.judge()?;
    let mut paths: Vec<PathBuf> = args
        .paths
        .iter()
        .chain(&args.problem)
        .flat_map(|path| problems_below(path))
        .collect();
    if paths.is_empty() {
        paths = problems_below(Path::new("."));
    }
    let mut verified = Document::new(Vec::new());
    let mut exit = Exit::Passed;
    for path in &paths {
        // Results are told apart by the problem's name, and week1/a and week2/a have the same.
        let is_namesake = |other: &PathBuf| other != path && other.file_stem() == path.file_stem();
        let long_id = (paths.iter().any(is_namesake))
            .then(|| path.strip_prefix(".").unwrap_or(path).display().to_string());
        let outcome = verify(args, &judge, path, long_id.as_ref(), &mut verified);
        exit = exit.max(outcome.or_else(|failure| {
            if failure.exit == Exit::Interrupted || paths.len() == 1 {
                return Err(failure);
            }
            console::error(&failure.message);
            // What it reused must not count for the next problem.
            judge.runs.take_reused();
            let id = path
                .file_name()
                .unwrap_or(path.as_os_str())
                .to_string_lossy();
            let fault = Remark::new(Severity::Fault, failure.message);
            (verified.problems).push(ProblemRecord::new(
                long_id.as_deref().unwrap_or(&id),
                &[fault],
            ));
            Ok(failure.exit)
        })?);
        if args.fail_fast && exit != Exit::Passed {
            break;
        }
    }
    if args.json {
        console::print_json(&verified)?;
    } else {
        console::print(&String::from_iter(
            verified.problems.iter().map(findings::outcome),
        ));
    }
    args.ci.publish(&verified, args.json)?;
    cache::precompile_later(&judge);
    Ok(exit)
}

fn verify(
    args: &VerifyArgs,
    judge: &Judge,
    path: &Path,
    long_id: Option<&String>,
    verified: &mut Document,
) -> Outcome {
    let options = Options {
        only: args.only.only.clone(),
        id: long_id.cloned(),
        ..args.rules.options(Purpose::Authoring)?
    };
    let prepared = judge.open(path, &options)?;
    let Prepared {
        problem,
        authoring,
        diagnostics,
    } = &prepared;
    if problem.tests.is_empty() && diagnostics.unanswered.is_empty() && authoring.recipes.is_empty()
    {
        diagnostics
            .check_complete(problem)
            .map_err(Failure::usage)?;
    }
    let scope = Scope {
        has_all_tests: args.only.is_empty(),
        fail_fast: args.fail_fast,
        ..Scope::new(&prepared, &args.solution)?
    };
    let width = console::width();
    let say = |text: &str| console::print(if args.json { "" } else { text });
    say(&grid::title(problem, judge.sandbox(), width));

    let progress = Progress::new(scope.solutions.len() * problem.tests.len(), "runs");
    let tools = ProblemTools::new(judge, &prepared, judge.jobs);
    let mut found = tools.verify(&scope, |runs| progress.advance(runs))?;
    drop(progress);
    let again = |tried: &Tried<'_>, test: &TestResult| {
        let solution = vec![from_here(&tried.solution.source.path)];
        let words = [solution, args.rules.words(), args.judging.machine.words()].concat();
        again::command(&problem.path, &words, &test.name)
    };
    let hides = args.ci.hide_secrets;
    if hides {
        (found.tried.iter_mut()).for_each(|one| one.judgement.hide_secrets());
    }
    let remarks = verification::remarks(&prepared, &found, hides, width, again);
    say(&grid::grid(problem, &found.tried, &found.findings, width));
    say(&group_grid::grid(problem, &found.tried, width));
    let reused_runs = judge.runs.take_reused();
    say(&(findings::render(&remarks, width) + "\n" + &inputs::reused(reused_runs)));
    verification::add_records(verified, problem, &found, &remarks, reused_runs);
    Ok(match remarks.iter().map(|remark| remark.severity).max() {
        Some(Severity::JudgeError) => Exit::JudgeFailed,
        Some(Severity::Fault) => Exit::Rejected,
        _ => Exit::Passed,
    })
}

fn from_here(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here)
        .unwrap_or(path)
        .display()
        .to_string()
}
