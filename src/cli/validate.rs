//! `grader validate`: checks inputs against a problem's format and validators.

use std::path::PathBuf;

use clap::Args;

use super::authoring::CachedJudgeArgs;
use super::console;
use super::exit::{Exit, Failure, Outcome};
use super::piped::{is_stdin, stdin_file};
use crate::author::ProblemTools;
use crate::package::{Options, Prepared, Purpose};
use crate::report::inputs::{ValidationDocument, validated};

const EXAMPLES: &str = "\
Examples:
  grader validate                     every test of the problem in this folder
  grader validate -p problems/hdu1195 mine.in
  grader validate --group small mine.in
  python3 gen.py 7 | grader validate -

Exits with 0 if all are valid, 1 if one is not, 2 on wrong usage, and 3 if a validator fails.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ValidateArgs {
    /// The problem: a folder of tests, or a package
    #[arg(short, long, default_value = ".")]
    problem: PathBuf,

    /// The inputs; - is standard input [default: the problem's tests]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Hold the inputs to this group's rules too
    #[arg(long, value_name = "NAME", requires = "files")]
    group: Option<String>,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    judging: CachedJudgeArgs,
}

pub(super) fn run(args: &ValidateArgs) -> Outcome {
    let piped = (args
        .files
        .iter()
        .any(|file| is_stdin(file))
        .then(stdin_file))
    .transpose()?;
    let judge = args.judging.judge()?;
    let prepared = judge.open(&args.problem, &Options::of(Purpose::Inspecting))?;
    let Prepared {
        problem,
        authoring,
        diagnostics,
    } = &prepared;
    prepared
        .warnings()
        .iter()
        .chain(&diagnostics.skipped_validators)
        .for_each(|notice| console::warn(notice));
    if authoring.validators.is_empty() && !diagnostics.skipped_validators.is_empty() {
        let id = &problem.id;
        return Err(Failure::judge(format!("no validator of {id} can run here")));
    }
    let has_shape =
        problem.shape().is_some() || authoring.groups.iter().any(|it| it.shape.is_some());
    if !has_shape && authoring.all_validators().next().is_none() {
        return Err(Failure::usage(format!(
            "{} does not say what a valid input is; give it a `format` or `validators` under [input] in problem.toml",
            problem.id
        )));
    }
    if let Some(folder) = args.files.iter().find(|file| file.is_dir()) {
        let folder = folder.display();
        return Err(Failure::usage(format!(
            "{folder} is a folder; name input files, or a problem with -p {folder}"
        )));
    }
    let tools = ProblemTools::new(&judge, &prepared, judge.jobs);
    let inspections = if args.files.is_empty() {
        tools.inspect_stored()?
    } else {
        let real = |file: &PathBuf| match &piped {
            Some(copy) if is_stdin(file) => copy.path().to_owned(),
            _ => file.clone(),
        };
        let group = args.group.as_ref().map(|name| authoring.group(name));
        let group = group.transpose().map_err(Failure::usage)?;
        let files = Vec::from_iter(args.files.iter().map(real));
        let mut inspections = tools.inspect(&files, group)?;
        for (inspection, file) in inspections.iter_mut().zip(&args.files) {
            inspection.file = if is_stdin(file) && !args.json {
                "standard input".into()
            } else {
                file.clone()
            };
        }
        inspections
    };
    if inspections.is_empty() {
        let id = &problem.id;
        return Err(Failure::usage(format!(
            "{id} has no tests; name the files to validate"
        )));
    }
    let reused_runs = judge.runs.take_reused();
    if args.json {
        console::print_json(&ValidationDocument::new(&inspections, reused_runs))?;
    } else {
        console::print(&validated(&inspections, reused_runs, console::width()));
    }
    Ok(if inspections.iter().all(|one| one.objection.is_none()) {
        Exit::Passed
    } else {
        Exit::Rejected
    })
}
