//! `grader describe`: infers the description of a problem's input.

use std::path::PathBuf;

use clap::Args;

use super::authoring::CachedJudgeArgs;
use super::console;
use super::exit::{Exit, Failure, Outcome};
use crate::author::{Basis, Description, Fit, ProblemTools, Undescribed};
use crate::package::{Options, Purpose, format_file, write_format};
use crate::problem::Problem;
use crate::report::text::{clip, count, escape, wrap};

const EXAMPLES: &str = "\
Examples:
  grader describe                     print what the tests in this folder show of the input
  grader describe -p week1/sum --write

Exits with 0 if a description fits every test, 1 if none does, and 2 on wrong usage.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct DescribeArgs {
    /// The problem: a folder of tests, or a package
    #[arg(short, long, default_value = ".")]
    problem: PathBuf,

    /// Also put the description into problem.toml, and keep the rest of that file
    #[arg(long)]
    write: bool,

    #[command(flatten)]
    judging: CachedJudgeArgs,
}

pub(super) fn run(args: &DescribeArgs) -> Outcome {
    let judge = args.judging.judge()?;
    let prepared = judge.open(&args.problem, &Options::of(Purpose::Inspecting))?;
    let problem = &prepared.problem;
    let file = args.write.then(|| format_file(problem));
    let file = file.transpose().map_err(Failure::usage)?;
    let (warnings, skipped) = (
        prepared.warnings(),
        &prepared.diagnostics.skipped_validators,
    );
    (warnings.iter().chain(skipped)).for_each(|warning| console::warn(warning));
    let tools = ProblemTools::new(&judge, &prepared, judge.jobs);
    let description = tools.inferred_description(Fit::All)?.map_err(refusal)?;
    (description.warnings.iter()).for_each(|warning| console::warn(warning));
    console::print(description.format.input.source());
    let inputs = problem.tests.len() + prepared.diagnostics.unanswered.len();
    console::eprint(&remarks(&description, problem, inputs));
    if let Some(file) = file {
        write_format(problem, &description.format).map_err(Failure::usage)?;
        let shown = problem.shown(&file);
        let name = escape(shown.as_os_str().as_encoded_bytes());
        console::eprint(&format!("Wrote it to {name}.\n"));
    }
    Ok(Exit::Passed)
}

fn refusal(reason: Undescribed) -> Failure {
    let Undescribed::GaveUp { text, .. } = &reason else {
        return Failure::usage(format!("{reason}; name a problem with -p"));
    };
    let line = clip(&escape(text), console::width().saturating_sub(4));
    Failure {
        exit: Exit::Rejected,
        message: format!(
            "{reason}\n    {line}\nIf that line is right, write a `format` under [input] in problem.toml."
        ),
    }
}

/// These go to standard error, so that standard output is the description alone.
fn remarks(description: &Description, problem: &Problem, inputs: usize) -> String {
    let tests = count(inputs as u64, "test");
    let mut sentences = match description.basis {
        Basis::Validators => format!("Inferred from {tests}, and settled by the validators."),
        _ => format!("Inferred from {tests} alone, so check it against the statement."),
    };
    if problem.shape().is_some() {
        sentences += " Other commands use the `format` in problem.toml.";
    }
    let Some(output) = &description.format.output else {
        return format!("\n{}", wrap(&sentences, 0, console::width()));
    };
    sentences += " The answer to one case is:";
    let lines = output.source().lines().map(|line| format!("    {line}\n"));
    let lines: String = lines.collect();
    format!("\n{}{lines}", wrap(&sentences, 0, console::width()))
}
