//! `grader new`: starts a problem.

use std::path::PathBuf;

use clap::Args;

use super::exit::{Exit, Failure, Outcome};
use super::judge_args::JudgeArgs;
use super::{again, console, generate};
use crate::author::{Generated, Mode, ProblemTools, write_template};
use crate::package::{Options, Purpose};
use crate::report::style::{GOOD, paint};
use crate::report::text::escape;

const EXAMPLES: &str = "\
Example:
  grader new two-sum && grader verify two-sum";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("zip_encoding", |arg| arg.hide(true)))]
pub(super) struct NewArgs {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    #[command(flatten)]
    machine: JudgeArgs,
}

pub(super) fn run(args: &NewArgs) -> Outcome {
    let mut files: Vec<String> = (write_template(&args.folder)?.into_iter())
        .map(str::to_owned)
        .collect();
    match generate_tests(args) {
        Ok(done) => {
            let tests = done.tests.iter();
            files.extend(tests.map(|(name, _)| format!("tests/{name}.in and .ans, generated")));
        }
        Err(failure) if failure.exit == Exit::Interrupted => return Err(failure),
        Err(failure) => console::warn(&format!(
            "the secret tests are left for `grader gen`: {}",
            failure.message
        )),
    }
    let folder = args.folder.display().to_string();
    let files: String = files.iter().map(|file| format!("  {file}\n")).collect();
    let verify = again::line("verify", &args.folder, &[]);
    console::print(&format!(
        "{}  {}, a problem that asks for a sum\n{files}\n\
         Describe your input in problem.toml and replace the solutions. To check it: {}\n",
        paint(GOOD, "created"),
        escape(folder.as_bytes()),
        escape(verify.as_bytes())
    ));
    Ok(Exit::Passed)
}

fn generate_tests(args: &NewArgs) -> Result<Generated, Failure> {
    let judge = args.machine.judge()?;
    let prepared = judge.open(&args.folder, &Options::of(Purpose::Authoring))?;
    generate::generate(
        &ProblemTools::new(&judge, &prepared, args.machine.jobs()),
        Mode::Write,
        &[],
    )
}
