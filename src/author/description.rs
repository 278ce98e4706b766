//! Gives a problem's description: the written one, or else one inferred from its tests.
//!
//! An inferred description never becomes part of the problem, so no verdict or key depends on it.

use std::path::PathBuf;

use super::ProblemTools;
use super::excerpts::{Excerpts, Fit};
use super::validate::Validators;
use crate::judge::{Error, Fault};
use crate::problem::{Format, Problem};
use crate::run::Reuse;
use crate::shape::{GaveUp, Inferred, Oracle, infer};

/// How often inference starts again with all of a test whose unread part did not fit.
const MOST_RESTARTS: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Description {
    pub format: Format,
    pub basis: Basis,
    /// Why a validator had no say, or less than it should.
    pub warnings: Vec<String>,
}

/// What a description rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    Written,
    Tests,
    /// The tests, and what the validators said to inputs that go beyond them.
    Validators,
}

/// Why a problem has no description.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Undescribed {
    #[error("there are no tests to infer a description from")]
    NoTests,
    #[error("no description fits the tests: the search gave up at line {line} of {}", .file.display())]
    GaveUp {
        /// As the user would write it.
        file: PathBuf,
        line: u64,
        /// The start of that line.
        text: Vec<u8>,
    },
}

/// An error is a test that cannot be read, or a validator that cannot be built.
type Described = Result<Result<Description, Undescribed>, Error>;

impl Description {
    pub fn is_inferred(&self) -> bool {
        self.basis != Basis::Written
    }

    fn written(problem: &Problem) -> Option<Self> {
        Some(Self {
            format: problem.rules.format.clone()?,
            basis: Basis::Written,
            warnings: Vec::new(),
        })
    }
}

/// The written description, or else what the tests alone show. It runs no program.
pub(crate) fn description_from_tests(problem: &Problem, fit: Fit<'_>) -> Described {
    match Description::written(problem) {
        Some(written) => Ok(Ok(written)),
        None => inferred(Excerpts::read(problem, &[], fit)?, None),
    }
}

impl ProblemTools<'_> {
    /// The written description, or else what the tests show and the validators allow.
    pub fn description(&self, fit: Fit<'_>) -> Described {
        match Description::written(self.problem) {
            Some(written) => Ok(Ok(written)),
            None => self.inferred_description(fit),
        }
    }

    /// Infers one even where the problem has its own.
    pub fn inferred_description(&self, fit: Fit<'_>) -> Described {
        let excerpts = Excerpts::read(self.problem, &self.diagnostics.unanswered, fit)?;
        let validators = self.validators_at_hand()?;
        let Validators { missing, .. } = &validators;
        let mut warnings: Vec<_> = missing.iter().map(Error::to_string).collect();
        let mut inspector = validators.inspector(Reuse::Allowed).forking();
        let settings = self.settings_for("secret/");
        let mut failure = None;
        let mut ask = |input: &[u8]| match inspector.ask_programs(input, settings) {
            Ok(objection) => Some(objection.is_none()),
            Err(error) => {
                failure = Some(error);
                None
            }
        };
        let has_validators = missing.len() < self.authoring.validators.len();
        let found = inferred(excerpts, has_validators.then_some(&mut ask))?;
        match failure {
            Some(error) if error.fault == Fault::Interrupted => return Err(error),
            Some(error) => warnings.push(format!(
                "{error} on a trial input, so the description may be narrower than the problem"
            )),
            None => {}
        }
        Ok(found.map(|description| Description {
            warnings,
            ..description
        }))
    }
}

fn inferred(mut excerpts: Excerpts<'_>, mut oracle: Option<Oracle<'_>>) -> Described {
    if excerpts.examples().is_empty() {
        return Ok(Err(Undescribed::NoTests));
    }
    let mut restarts = 0;
    loop {
        let mut failure = None;
        let mut whole = |position| {
            let read = excerpts.whole_if_needed(position);
            read.map_err(|error| failure = Some(error)).ok()?
        };
        let oracle = oracle.as_mut().map(|ask| &mut **ask as Oracle<'_>);
        let found = infer(&excerpts.examples(), &mut whole, oracle);
        failure.map_or(Ok(()), Err)?;
        match found {
            Ok(found) => return Ok(Ok(found.into())),
            Err(stop) if restarts < MOST_RESTARTS && excerpts.complete(stop.example)? => {
                restarts += 1;
            }
            Err(GaveUp { example, line }) => {
                let (file, text) = excerpts.line(example, line);
                return Ok(Err(Undescribed::GaveUp { file, line, text }));
            }
        }
    }
}

impl From<Inferred> for Description {
    fn from(inferred: Inferred) -> Self {
        let Inferred {
            input,
            output,
            questions,
        } = inferred;
        tracing::info!("inferred a description, with {questions} questions to the validators");
        Self {
            format: Format { input, output },
            basis: match questions {
                0 => Basis::Tests,
                _ => Basis::Validators,
            },
            warnings: Vec::new(),
        }
    }
}
