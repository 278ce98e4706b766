//! Runs a program that makes an input.

use std::path::Path;

use super::error::Error;
use super::facts::cause_of;
use super::mishap::{last_words, mishap};
use crate::problem::Limits;
use crate::run::{Executor, RunResult, RunSpec};

/// The generator writes `files`, or else prints the input. The inner error ends a
/// sentence that starts with the call, as "exited with code 1", and has the program's last words.
pub(crate) fn run_generator(
    executor: &mut Executor<'_>,
    args: Vec<String>,
    files: Vec<&Path>,
    limits: Limits,
) -> Result<Result<RunResult, String>, Error> {
    let mut run = executor.spec(limits.for_run());
    (run.args, run.collect) = (args, files);
    generate(executor, &run)
}

/// As [`run_generator`], for a run that is set up already.
pub(super) fn generate(
    executor: &mut Executor<'_>,
    run: &RunSpec<'_>,
) -> Result<Result<RunResult, String>, Error> {
    let result = executor.run(run)?;
    let deed = match cause_of(result.facts(), run.limits, run.program) {
        Some(cause) => mishap(&cause, run.limits),
        None if run.collect.is_empty() && result.measured.written == 0 => {
            "printed nothing to standard output".into()
        }
        None => {
            executor.cache.keep(run, &result);
            return Ok(Ok(result));
        }
    };
    Ok(Err(
        match last_words(run.program, &result.facts().stderr.end()) {
            words if words.is_empty() => deed,
            words => format!("{deed}:\n{words}"),
        },
    ))
}
