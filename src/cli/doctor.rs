//! `grader doctor`: shows what works on this machine.

use std::sync::Arc;

use clap::Args;

use super::exit::{Exit, Failure, Outcome};
use super::judge_args::Level;
use super::progress::Progress;
use super::{cache, console};
use crate::judge::{Error, Judge, parallel};
use crate::program::{BuildError, Config, Language};
use crate::report::doctor::{Check, Checkup, protections, render};
use crate::results::FORMAT;
use crate::sandbox::{Sandbox, probe};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  grader doctor\n  grader doctor --sandbox full     exits with 3 unless this level works"
)]
pub(super) struct DoctorArgs {
    /// The level whose protections to show
    #[arg(long, value_name = "LEVEL", default_value = "auto", ignore_case = true)]
    sandbox: Level,

    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &DoctorArgs) -> Outcome {
    let judge = args.sandbox.judge()?;
    let level = |level: Sandbox| {
        let means = match level {
            Sandbox::Full => "namespaces and seccomp",
            Sandbox::Landlock => "Landlock and seccomp",
            Sandbox::None => "limits only",
        };
        Check::new(
            level,
            probe(level)
                .map(|_| means.to_owned())
                .map_err(|error| error.to_string()),
        )
    };
    let checkup = Checkup {
        format: FORMAT,
        sandbox: judge.sandbox(),
        levels: Sandbox::STRONGEST_FIRST.map(level).into(),
        protections: protections(probe(judge.sandbox()).map_err(Failure::judge)?),
        languages: languages(&judge)?,
        config: Config::path(),
        cache: cache::state(&judge.builder.cache),
    };
    if args.json {
        console::print_json(&checkup)?;
    } else {
        console::print(&render(&checkup, console::width()));
    }
    Ok(Exit::Passed)
}

fn languages(judge: &Judge) -> Result<Vec<Check>, Error> {
    let all: Vec<&Arc<Language>> = judge.builder.languages().iter().collect();
    let _progress = Progress::spinner("trying the compilers");
    parallel::map(
        &all,
        Judge::default_jobs(),
        || Ok(()),
        |(), one| Ok(language(judge, one)),
    )
}

fn language(judge: &Judge, language: &Language) -> Check {
    let works = judge.builder.probe(language, false);
    let found = works
        .and_then(|()| judge.builder.tool_paths(language))
        .map(|paths| {
            paths
                .first()
                .map_or(String::new(), |path| path.display().to_string())
        });
    Check::new(
        &language.id,
        found.map_err(|error| match error {
            BuildError::MissingTool { tool, advice, .. } => {
                format!("`{tool}` is missing; {advice}")
            }
            other => other.to_string(),
        }),
    )
}
