//! `grader run`: runs one program as the judge would, on the user's own streams.

use clap::Args;

use super::exit::{Exit, Failure, Outcome};
use super::judge_args::JudgeArgs;
use super::rule_args::LimitArgs;
use super::solution_args::SolutionArgs;
use super::{cache, console, hints};
use crate::judge::{BuiltTask, Judge, Streams};
use crate::package::{Options, Prepared, Purpose, is_problem};
use crate::problem::{Problem, Verdict};
use crate::report::run::{self, RunDocument};
use crate::report::verdicts::not_run;

const EXAMPLES: &str = "\
Examples:
  grader run main.cpp                           type the input
  grader run main.cpp --debug < 1.in
  grader run gen.py -- 10 7 | grader run main.cpp --json

Exits with 0 if the program ends well, 1 if it does not compile, crashes or breaks a limit, 2 on wrong usage, and 3 if the judge fails.";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("jobs", |arg| arg.hide(true)))]
pub(super) struct RunArgs {
    #[command(flatten)]
    solution: SolutionArgs,

    /// Arguments for the program
    #[arg(last = true, value_name = "ARG")]
    args: Vec<String>,

    /// Print the output, standard error, ending and usage as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    machine: JudgeArgs,
}

pub(super) fn run(args: &RunArgs) -> Outcome {
    let judge = args.machine.judge()?;
    let problem = problem_for(args, &judge)?;
    let (task, width) = (BuiltTask::new(&problem), console::width());
    let source = args.solution.source(&judge, &problem)?;
    let program = match task.build_submission(&judge.builder, &source, args.solution.debug) {
        Ok(program) => program,
        Err(unbuilt) => {
            let reason = unbuilt.reason.or_error()?;
            console::eprint(&not_run(&args.solution.name(), &reason, width));
            if args.json {
                console::print_json(&RunDocument::uncompiled(judge.sandbox(), reason.message()))?;
            }
            return Ok(Exit::Rejected);
        }
    };
    let streams = if args.json {
        Streams::HeldBack
    } else {
        Streams::PassedThrough
    };
    let ran = judge.run_live((&problem.rules, &program), &args.args, streams)?;
    let warnings =
        (ran.result.verdict.is_failure()).then(|| judge.builder.warnings(&program, &task.secrets));
    let warnings = warnings.unwrap_or_default();
    if args.json {
        console::print_json(&RunDocument::new(judge.sandbox(), &ran, &warnings))?;
    } else {
        let failure = ran.result.detail.as_deref().into_iter();
        let language = program.language.as_deref();
        let hint = language.and_then(|it| hints::debugging(it, program.is_debug, failure));
        console::eprint(&run::footer(&ran, &warnings, hint.as_deref(), width));
    }
    cache::precompile_later(&judge);
    Ok(match ran.result.verdict {
        Verdict::Accepted => Exit::Passed,
        Verdict::JudgeError => Exit::JudgeFailed,
        _ => Exit::Rejected,
    })
}

/// The problem whose limits and files hold, or else one with the default limits.
fn problem_for(args: &RunArgs, judge: &Judge) -> Result<Problem, Failure> {
    let (path, limits) = (args.solution.problem(), args.limits.changes());
    if args.solution.names_problem() || is_problem(path) {
        let options = Options {
            limits,
            submissions: args.solution.solution.clone(),
            ..Options::of(Purpose::Authoring)
        };
        match judge.open(path, &options) {
            Ok(Prepared { mut problem, .. }) => {
                // Nothing is checked, so no checker needs to be built.
                (problem.rules.check, problem.rules.interactor) = Default::default();
                return Ok(problem);
            }
            Err(error) if args.solution.names_problem() => return Err(error.into()),
            Err(error) => console::warn(&format!("the default limits hold, since {error}")),
        }
    }
    let mut problem = Problem::default();
    problem.rules.change_limits(limits);
    Ok(problem)
}
