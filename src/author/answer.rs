//! Gets an input's answer from the reference, and has the other accepted solutions confirm it.

use std::time::Duration;

use super::validate::{Inspector, Validators};
use super::workshop::{contents, mishap, unbuilt};
use super::{Objection, Workshop};
use crate::judge::{Cause, Error, Fault, TestCase, TestResult, Tester};
use crate::problem::{Check, Limits, Solution, TestSettings};
use crate::program::{BuildError, Program, Source};
use crate::run::Reuse;

/// An answer is not a timing, so whatever writes or confirms one gets this many time limits.
const PATIENCE: u32 = 10;

/// A built solution whose output is trusted.
pub(super) struct Helper {
    pub name: String,
    pub(super) program: Program,
}

/// Why an input cannot become a test. `subject` says which, such as "secret/large".
#[derive(Debug)]
pub(crate) enum Refusal {
    Invalid {
        subject: String,
        objection: Box<Objection>,
    },
    /// An accepted solution is rejected on it.
    Disputed {
        subject: String,
        solution: String,
        reference: String,
        result: Box<TestResult>,
        limits: Box<Limits>,
    },
    Failed(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Everything that has a say on a new test, built.
pub(super) struct Panel<'a> {
    workshop: &'a Workshop<'a>,
    validators: Validators<'a>,
    reference: Helper,
    witnesses: Vec<Helper>,
    /// Solutions that could not be asked, each with the reason.
    pub warnings: Vec<String>,
}

/// One thread's sandboxes for a [`Panel`].
pub(super) struct Answerer<'a> {
    inspector: Inspector<'a>,
    oracle: Oracle<'a>,
    witnesses: Vec<(&'a str, Tester<'a>)>,
}

/// Answers one input after another.
pub(super) struct Oracle<'a> {
    pub name: &'a str,
    tester: Tester<'a>,
    is_interactive: bool,
}

impl<'a> Workshop<'a> {
    pub(super) fn helper(&self, name: &str, source: &Source) -> Result<Helper, Error> {
        Ok(Helper {
            name: name.to_owned(),
            program: self.build(name, source)?,
        })
    }

    pub(super) fn own_helper(&self, solution: &Solution) -> Result<Helper, Error> {
        self.helper(
            &solution.name,
            &self.problem.as_submission(&solution.source),
        )
    }

    /// Without `asks_others`, the reference's word is enough.
    pub(super) fn panel(&'a self, asks_others: bool) -> Result<Panel<'a>, Error> {
        let reference: &Solution = self.authoring.reference.as_ref().ok_or_else(|| {
            let advice = "put a correct solution in solutions/accepted/";
            let id: &str = &self.problem.id;
            Error::new(
                Fault::Input,
                format_args!("{id} has no reference to write the answers; {advice}"),
            )
        })?;
        let mut panel = Panel {
            workshop: self,
            validators: self.validators()?,
            reference: self.own_helper(reference)?,
            witnesses: Vec::new(),
            warnings: Vec::new(),
        };
        // A checker or an interactor may reject even the reference.
        let rules = &self.problem.rules;
        let is_beyond_doubt = |solution: &Solution| {
            solution.source.path == reference.source.path
                && rules.interactor.is_none()
                && matches!(rules.check, Check::Compare(_))
        };
        let witnesses: Vec<&Solution> = (self.authoring.solutions.iter())
            .filter(|solution| asks_others && solution.is_accepted() && !is_beyond_doubt(solution))
            .collect();
        let built = super::parallel::map(
            &witnesses,
            self.jobs,
            || Ok(()),
            |(), solution| {
                Ok::<_, Error>(self.try_build(&self.problem.as_submission(&solution.source)))
            },
        )?;
        for (Solution { name, .. }, program) in witnesses.into_iter().zip(built) {
            match program {
                Ok(program) => panel.witnesses.push(Helper {
                    name: name.clone(),
                    program,
                }),
                Err(error @ BuildError::MissingTool { .. }) => {
                    panel
                        .warnings
                        .push(format!("{name} was not asked: {error}"));
                }
                Err(error) => return Err(unbuilt(name, error)),
            }
        }
        Ok(panel)
    }

    /// `time` is the CPU time that it gets, where that is not many time limits.
    fn patient_tester(
        &'a self,
        helper: &'a Helper,
        time: Option<Duration>,
        reuse: Reuse,
    ) -> Result<Tester<'a>, Error> {
        let tester = Tester::new(self.judge, &self.task, &helper.program, reuse)?;
        let (own, least) = (tester.limits(), Limits::OF_JUDGE_PROGRAMS);
        Ok(tester.bounded_by(Limits {
            time: time.unwrap_or((own.time * PATIENCE).max(least.time)),
            wall: None,
            memory: own.memory.max(least.memory),
            output: own.output,
        }))
    }

    pub(super) fn oracle(
        &'a self,
        helper: &'a Helper,
        time: Option<Duration>,
        reuse: Reuse,
    ) -> Result<Oracle<'a>, Error> {
        Ok(Oracle {
            name: &helper.name,
            tester: self.patient_tester(helper, time, reuse)?,
            is_interactive: self.problem.rules.interactor.is_some(),
        })
    }
}

impl Oracle<'_> {
    /// Empty for an interactive problem, whose interactor needs only the input.
    pub fn answer(
        &mut self,
        input: &[u8],
        settings: &TestSettings,
    ) -> Result<Result<Vec<u8>, Cause>, Error> {
        if self.is_interactive {
            return Ok(Ok(Vec::new()));
        }
        let case = TestCase {
            settings,
            ..TestCase::of_bytes("", input, &[])
        };
        Ok(match self.tester.output_for(&case)? {
            Ok(output) => Ok(contents(&output)?),
            Err(cause) => Err(cause),
        })
    }

    /// Such as "brute.py exited with code 1".
    pub fn mishap(&self, cause: &Cause) -> String {
        let limits = self.tester.limits().for_run();
        format!("{} {}", self.name, mishap(cause, limits))
    }
}

impl Panel<'_> {
    pub fn answerer(&self) -> Result<Answerer<'_>, Error> {
        let witnesses = (self.witnesses.iter()).map(|witness| {
            Ok((
                &*witness.name,
                self.workshop
                    .patient_tester(witness, None, Reuse::Allowed)?,
            ))
        });
        Ok(Answerer {
            inspector: self.validators.inspector(Reuse::Allowed),
            oracle: self
                .workshop
                .oracle(&self.reference, None, Reuse::Allowed)?,
            witnesses: witnesses.collect::<Result<_, Error>>()?,
        })
    }
}

impl Answerer<'_> {
    /// The answer to a valid input, on which the whole panel agrees.
    pub fn answer(
        &mut self,
        name: &str,
        subject: &str,
        input: &[u8],
        settings: &TestSettings,
    ) -> Result<Vec<u8>, Refusal> {
        if let Err(objection) = self.inspector.check_test(name, input, settings)? {
            return Err(Refusal::Invalid {
                subject: subject.to_owned(),
                objection: Box::new(objection),
            });
        }
        let answer: Vec<u8> = self.oracle.answer(input, settings)?.map_err(|cause| {
            let mishap: String = self.oracle.mishap(&cause);
            Error::new(
                Fault::Judge,
                format_args!("the reference {mishap} on {subject}"),
            )
        })?;
        let case = TestCase {
            settings,
            ..TestCase::of_bytes(subject, input, &answer)
        };
        for (name, tester) in &mut self.witnesses {
            let result: TestResult = tester.judge(&case)?;
            if result.verdict.is_failure() {
                return Err(Refusal::Disputed {
                    subject: subject.to_owned(),
                    solution: (*name).to_owned(),
                    reference: self.oracle.name.to_owned(),
                    result: Box::new(result),
                    limits: Box::new(tester.limits()),
                });
            }
        }
        Ok(answer)
    }
}
