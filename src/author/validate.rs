//! Holds an input against a problem's description and its validator programs.

use std::fmt;

use super::Workshop;
use super::workshop::{last_words, mishap, unbuilt};
use crate::judge::{Cause, Error, Fault, cause_of};
use crate::problem::{Authoring, Limits, Problem, Protocol, TestSettings, Validator};
use crate::program::{BuildError, Program};
use crate::run::{Data, Executor, Reuse, RunCache, RunSpec, start_of};
use crate::sandbox::{Ending, SandboxError};
use crate::shape::{Coverage, Invalid};

const MOST_STDOUT_READ: u64 = 16 * 1024;
/// Bytes kept on each side of a fault's column.
const CONTEXT: usize = 40;

/// Why an input is not valid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Objection {
    Format {
        invalid: Invalid,
        /// The faulty line, cut short on both sides of the fault.
        before: Vec<u8>,
        after: Vec<u8>,
    },
    Program {
        validator: String,
        message: String,
    },
}

/// A problem's validator programs, built.
pub(super) struct Validators<'a> {
    problem: &'a Problem,
    authoring: &'a Authoring,
    runs: &'a RunCache,
    programs: Vec<(&'a Validator, Program)>,
    /// Why each of the others could not be built on this machine.
    pub missing: Vec<Error>,
}

/// Validates one input after another, in sandboxes that it keeps.
pub(super) struct Inspector<'a> {
    validators: &'a Validators<'a>,
    executors: Vec<Executor<'a>>,
}

impl<'a> Workshop<'a> {
    /// Fails unless all can be built, for work that relies on their word.
    pub(super) fn validators(&self) -> Result<Validators<'a>, Error> {
        let mut validators: Validators<'a> = self.validators_at_hand()?;
        validators.missing.pop().map_or(Ok(validators), Err)
    }

    /// Leaves out those whose language is not installed.
    pub(super) fn validators_at_hand(&self) -> Result<Validators<'a>, Error> {
        let mut validators = Validators {
            problem: self.problem,
            authoring: self.authoring,
            runs: &self.judge.runs,
            programs: Vec::new(),
            missing: Vec::new(),
        };
        for validator in &self.authoring.validators {
            let title: String = format!("the validator {}", validator.name);
            match self.try_build(&validator.source.clone().into()) {
                Ok(program) => validators.programs.push((validator, program)),
                Err(error @ BuildError::MissingTool { .. }) => {
                    validators.missing.push(unbuilt(&title, error));
                }
                Err(error) => return Err(unbuilt(&title, error)),
            }
        }
        Ok(validators)
    }
}

impl Validators<'_> {
    pub fn inspector(&self, reuse: Reuse) -> Inspector<'_> {
        let programs = self.programs.iter();
        Inspector {
            executors: programs
                .map(|(_, it)| Executor::new(self.runs, it, reuse))
                .collect(),
            validators: self,
        }
    }
}

impl Inspector<'_> {
    /// The bounds that a valid input reaches. Fails only if a validator itself does.
    pub fn check(
        &mut self,
        input: &[u8],
        settings: &TestSettings,
    ) -> Result<Result<Coverage, Objection>, Error> {
        let described = (self.validators.problem.shape()).map(|shape| shape.validate(input));
        let coverage: Coverage = match described.transpose() {
            Ok(coverage) => coverage.unwrap_or_default(),
            Err(invalid) => return Ok(Err(Objection::at(invalid, input))),
        };
        Ok(self
            .ask_programs(input, settings)?
            .map_or(Ok(coverage), Err))
    }

    /// As [`Self::check`], and holds it to the bounds of this test's groups.
    pub fn check_test(
        &mut self,
        name: &str,
        input: &[u8],
        settings: &TestSettings,
    ) -> Result<Result<Coverage, Objection>, Error> {
        let Validators {
            problem, authoring, ..
        } = self.validators;
        Ok(self.check(input, settings)?.and_then(|coverage| {
            let breach =
                (problem.shape()).and_then(|shape| authoring.breach_of_bounds(shape, name, input));
            breach.map_or(Ok(coverage), |invalid| Err(Objection::at(invalid, input)))
        }))
    }

    /// For an input that is known to fit the description.
    pub(super) fn ask_programs(
        &mut self,
        input: &[u8],
        settings: &TestSettings,
    ) -> Result<Option<Objection>, Error> {
        let all = self.validators.programs.iter();
        for ((validator, _), executor) in all.zip(&mut self.executors) {
            if let Some(message) = ask(validator, executor, input, settings)? {
                return Ok(Some(Objection::Program {
                    validator: validator.name.clone(),
                    message,
                }));
            }
        }
        Ok(None)
    }
}

/// What the validator has against the input, if anything.
fn ask(
    validator: &Validator,
    executor: &mut Executor<'_>,
    input: &[u8],
    settings: &TestSettings,
) -> Result<Option<String>, Error> {
    let run = run_spec(validator, executor, input, settings);
    let result = executor.run(&run)?;
    let (facts, program) = (result.facts(), run.program);
    let accepts = |code: i32| {
        let mut allowed = Protocol::ALL
            .into_iter()
            .filter(|it| validator.protocol.is_none_or(|own| own == *it));
        allowed.any(|protocol| protocol.convention().valid_input_code == code)
    };
    let is_valid = match cause_of(facts, run.limits, program) {
        None => accepts(0),
        Some(Cause::Crash(Ending::Exited(code))) => accepts(code),
        // A failed assertion is how many validators say no.
        Some(Cause::Crash(_)) => false,
        Some(cause) => {
            let (name, mishap) = (&validator.name, mishap(&cause, run.limits));
            return Err(Error::new(
                Fault::Judge,
                format_args!("the validator {name} {mishap}"),
            ));
        }
    };
    executor.cache.keep(&run, &result);
    if is_valid {
        return Ok(None);
    }
    let mut said = start_of(&result.stdout, MOST_STDOUT_READ).map_err(SandboxError::from)?;
    said.extend(facts.stderr.end());
    Ok(Some(match last_words(program, &said) {
        words if words.is_empty() => {
            format!("it {}", mishap(&Cause::Crash(facts.ending), run.limits))
        }
        words => words,
    }))
}

fn run_spec<'a>(
    validator: &Validator,
    executor: &Executor<'a>,
    input: &'a [u8],
    settings: &'a TestSettings,
) -> RunSpec<'a> {
    let of_test = (settings.validator_args.iter())
        .filter(|(name, _)| name.as_ref().is_none_or(|name| *name == validator.name))
        .flat_map(|(_, args)| args);
    let args = validator.args.iter().chain(of_test).chain(&settings.args);
    let files = settings.files.iter();
    RunSpec {
        args: args.cloned().collect(),
        stdin: Data::Bytes(input),
        files: files
            .map(|file| (file.name.as_ref(), Data::File(&file.path)))
            .collect(),
        ..executor.spec(Limits::OF_JUDGE_PROGRAMS.for_run())
    }
}

impl Objection {
    fn at(invalid: Invalid, input: &[u8]) -> Self {
        let mut lines = input.split(|&byte| byte == b'\n');
        let line: &[u8] = lines.nth(invalid.line as usize - 1).unwrap_or_default();
        let (before, after) = line.split_at(line.len().min(invalid.column as usize - 1));
        let cut = |is_cut: bool| if is_cut { "…".as_bytes() } else { &[] };
        let start: usize = before.len().saturating_sub(CONTEXT);
        let end: usize = after.len().min(CONTEXT);
        Self::Format {
            before: [cut(start > 0), &before[start..]].concat(),
            after: [&after[..end], cut(end < after.len())].concat(),
            invalid,
        }
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format { invalid, .. } => invalid.fmt(formatter),
            Self::Program { validator, message } => {
                write!(formatter, "the validator {validator} refuses it: {message}")
            }
        }
    }
}
