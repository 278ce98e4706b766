//! Runs a problem's validators and checker on the tests that it has for them.

use std::path::PathBuf;

use super::tools::{cannot, read_input};
use super::validate::Inspector;
use super::{Objection, ProblemTools, parallel};
use crate::files::{MIB, read_limited};
use crate::judge::{Error, TestCase, Tester, Tried};
use crate::problem::{Validation, ValidationTest, Verdict};
use crate::run::Reuse;

const LARGEST_FILE: u64 = 1024 * MIB;

pub(crate) struct ValidationResult {
    /// The file that is to be accepted or rejected, as the user would write it.
    pub file: PathBuf,
    pub flaw: Option<Flaw>,
}

pub(crate) enum Flaw {
    /// It has no file with this ending.
    Lacks(&'static str),
    InputAccepted,
    /// The input beside an output is not valid.
    InputRefused(Objection),
    /// The output gets this verdict, with these words from the checker.
    Judged(Verdict, Option<String>),
    /// No validator objects, but one could not be run.
    ValidatorMissing,
    /// The problem is interactive, or has several passes.
    NoSingleOutput,
}

impl ProblemTools<'_> {
    pub(super) fn run_validation_tests(
        &self,
        tried: &[Tried<'_>],
    ) -> Result<Vec<ValidationResult>, Error> {
        let tests = &self.authoring.validation_tests;
        if tests.is_empty() {
            return Ok(Vec::new());
        }
        let validators = self.validators_at_hand()?;
        let has_all =
            validators.missing.is_empty() && self.diagnostics.skipped_validators.is_empty();
        let program = self.stand_in(tried.iter().find(|one| one.is_right()))?;
        let equip = || {
            let tester = Tester::new(self.judge, &self.task, &program, Reuse::Allowed)?;
            Ok((validators.inspector(Reuse::Allowed), tester))
        };
        parallel::map(tests, self.jobs, equip, |(inspector, tester), test| {
            let flaw = match self.flaw_of(test, inspector, tester)? {
                Some(Flaw::InputAccepted) if !has_all => Some(Flaw::ValidatorMissing),
                flaw => flaw,
            };
            let file = test.output.as_ref().unwrap_or(&test.test.input);
            let file = self.problem.shown(file);
            Ok(ValidationResult { file, flaw })
        })
    }

    fn flaw_of(
        &self,
        ValidationTest { kind, test, output }: &ValidationTest,
        inspector: &mut Inspector<'_>,
        tester: &mut Tester<'_>,
    ) -> Result<Option<Flaw>, Error> {
        let (problem, case) = (self.problem, TestCase::from(test));
        // What makes such a file wrong may be just what cleaning would remove.
        let as_saved = |path: &PathBuf| {
            read_limited(path, LARGEST_FILE).map_err(|it| cannot("read", &problem.shown(path), &it))
        };
        let is_its_folder = |name: &str| test.name.split('/').rev().skip(1).any(|it| it == name);
        let groups = self.authoring.groups.iter();
        let groups = Vec::from_iter(groups.filter(|group| is_its_folder(&group.name)));
        if !test.input.exists() {
            return Ok(Some(Flaw::Lacks("in")));
        }
        if *kind == Validation::InvalidInput {
            let checked = inspector.check_in(&groups, &as_saved(&test.input)?, case.settings)?;
            return Ok(checked.is_ok().then_some(Flaw::InputAccepted));
        }
        if problem.rules.interactor.is_some() || problem.rules.further_passes > 0 {
            return Ok(Some(Flaw::NoSingleOutput));
        }
        let output = match (&test.answer, output) {
            (None, _) => return Ok(Some(Flaw::Lacks("ans"))),
            (_, None) => return Ok(Some(Flaw::Lacks("out"))),
            (_, Some(output)) => as_saved(output)?,
        };
        let input = read_input(problem, &test.input)?;
        if let Err(objection) = inspector.check_in(&groups, &input, case.settings)? {
            return Ok(Some(Flaw::InputRefused(objection)));
        }
        let result = tester.check(&case, &output)?;
        let is_as_meant = match result.verdict {
            Verdict::Accepted => *kind == Validation::ValidOutput,
            Verdict::JudgeError => false,
            _ => *kind == Validation::InvalidOutput,
        };
        Ok((!is_as_meant).then_some(Flaw::Judged(result.verdict, result.message)))
    }
}
