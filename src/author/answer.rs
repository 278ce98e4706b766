//! Gets the answer of a test that will be stored, and has every accepted solution confirm it.

use std::path::Path;
use std::time::Duration;

use super::tools::{contents, mishap};
use super::validate::Inspector;
use super::vetter::TrustedSolution;
use super::{Objection, ProblemTools, TestVetter, VetOptions, parallel};
use crate::judge::{Error, Fault, TestCase, TestResult, Tester};
use crate::problem::{Check, Limits, TestSettings};
use crate::run::Reuse;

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

/// Where a new test gets its answer.
pub(crate) enum AnswerFrom<'a> {
    Reference,
    Solution(&'a Path),
    /// With what to call it in a message.
    Given(Vec<u8>, String),
}

/// Runs the reference on one input after another.
pub(super) struct ReferenceRunner<'a> {
    name: &'a str,
    tester: Tester<'a>,
    check: &'a Check,
}

/// One thread's sandboxes for the answers of stored tests.
pub(super) struct Answerer<'a> {
    vetter: &'a TestVetter<'a>,
    inspector: Inspector<'a>,
    reference: Option<ReferenceRunner<'a>>,
    witnesses: Vec<(&'a str, Tester<'a>)>,
}

impl<'a> ProblemTools<'a> {
    /// A vetter for the tests that the reference answers. Without `asks_others`, its word is enough.
    pub(super) fn strict_vetter(&'a self, asks_others: bool) -> Result<TestVetter<'a>, Error> {
        self.strict_vetter_for(&AnswerFrom::Reference, asks_others)
    }

    /// A vetter for stored tests, where an accepted solution that cannot be built is an error.
    pub(super) fn strict_vetter_for(
        &'a self,
        from: &AnswerFrom<'a>,
        asks_others: bool,
    ) -> Result<TestVetter<'a>, Error> {
        if matches!(from, AnswerFrom::Reference) && self.authoring.reference.is_none() {
            let advice = "put a correct solution in solutions/accepted/, or give `add` an --answer or --against";
            let id = &self.problem.id;
            let message = format!("{id} has no reference to write the answers; {advice}");
            return Err(Error::new(Fault::Input, message));
        }
        let vetter = self.vetter(VetOptions {
            against: match from {
                AnswerFrom::Solution(path) => Some(path),
                _ => None,
            },
            reuse: Reuse::Allowed,
            ..VetOptions::default()
        })?;
        let mut others = vetter.other_accepted();
        others.retain(|_| asks_others);
        let built = parallel::map(
            &others,
            self.jobs,
            || Ok(()),
            |(), it| vetter.build_witness(it),
        )?;
        (vetter.witnesses).get_or_init(|| built.into_iter().flatten().collect());
        Ok(vetter)
    }
}

impl TestVetter<'_> {
    pub(super) fn reference_runner<'t>(
        &'t self,
        solution: &'t TrustedSolution,
        time: Duration,
    ) -> Result<ReferenceRunner<'t>, Error> {
        Ok(ReferenceRunner {
            name: &solution.name,
            tester: self.trusted_tester(solution, time)?,
            check: &self.tools.problem.rules.check,
        })
    }

    pub(super) fn answerer(&self) -> Result<Answerer<'_>, Error> {
        let reference = self.reference.as_ref();
        let reference = reference.map(|it| self.reference_runner(it, self.patient_time(it)));
        let witnesses = self.qualified_witnesses().iter().map(|witness| {
            let tester = self.trusted_tester(witness, self.patient_time(witness))?;
            Ok((witness.name.as_str(), tester))
        });
        Ok(Answerer {
            vetter: self,
            inspector: self.validators.inspector(self.options.reuse),
            reference: reference.transpose()?,
            witnesses: witnesses.collect::<Result<_, Error>>()?,
        })
    }
}

impl ReferenceRunner<'_> {
    pub fn forking(self) -> Self {
        let tester = self.tester.forking();
        Self { tester, ..self }
    }

    pub fn set_time_limit(&mut self, time: Duration) {
        self.tester.set_time_limit(time);
    }

    /// The inner error is such as "brute.py exited with code 1".
    pub fn answer(
        &mut self,
        input: &[u8],
        settings: &TestSettings,
    ) -> Result<Result<Vec<u8>, String>, Error> {
        let case = TestCase {
            settings,
            ..TestCase::of_bytes("", input, &[])
        };
        let limits = self.tester.limits().for_run();
        Ok(match self.tester.output_for(&case)? {
            Ok(output) => Ok(match self.check {
                Check::Compare(comparison) => comparison.answer_for(contents(&output)?),
                Check::Programs(_) => contents(&output)?,
            }),
            Err(cause) => Err(format!("{} {}", self.name, mishap(&cause, limits))),
        })
    }
}

impl Answerer<'_> {
    /// The answer to a valid input, on which all accepted solutions agree. It is empty for an
    /// interactive problem, whose interactor needs only the input.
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
        let answer = match &mut self.reference {
            Some(reference) => reference.answer(input, settings)?.map_err(|mishap| {
                Error::new(Fault::Judge, format!("the reference {mishap} on {subject}"))
            })?,
            None => Vec::new(),
        };
        let own = self.vetter.tools.authoring.reference.as_ref();
        let reference = (self.vetter.reference_name()).or(own.map(|it| it.name.as_str()));
        self.confirm(
            subject,
            (input, &answer),
            reference.unwrap_or_default(),
            settings,
        )?;
        Ok(answer)
    }

    /// Holds every accepted solution, the reference too, to an answer that `source` names.
    pub fn confirm_given(
        mut self,
        subject: &str,
        test: (&[u8], &[u8]),
        source: &str,
        settings: &TestSettings,
    ) -> Result<(), Refusal> {
        (self.witnesses).extend(self.reference.take().map(|it| (it.name, it.tester)));
        self.confirm(subject, test, source, settings)
    }

    fn confirm(
        &mut self,
        subject: &str,
        (input, answer): (&[u8], &[u8]),
        source: &str,
        settings: &TestSettings,
    ) -> Result<(), Refusal> {
        let case = TestCase {
            settings,
            ..TestCase::of_bytes(subject, input, answer)
        };
        for (name, tester) in &mut self.witnesses {
            let result = tester.judge(&case)?;
            if result.verdict.is_failure() {
                return Err(Refusal::Disputed {
                    subject: subject.to_owned(),
                    solution: (*name).to_owned(),
                    reference: source.to_owned(),
                    result: Box::new(result),
                    limits: Box::new(tester.limits()),
                });
            }
        }
        Ok(())
    }
}
