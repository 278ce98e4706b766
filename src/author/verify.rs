//! Checks that a problem is sound: its solutions get their verdicts, and its tests are in order.

use super::{
    Audit, Dominance, Generated, Probed, ProblemTools, TimeAdvice, ToleranceAudit, ValidationResult,
};
use crate::judge::{Error, Extent, Fault, Finding, Tried, review};
use crate::package::Prepared;
use crate::problem::{Problem, Selection, Solution, Verdict};

/// How much of a problem to verify.
pub(crate) struct Scope<'a> {
    pub solutions: Vec<&'a Solution>,
    /// Where tests were left out, nothing is concluded from their absence.
    pub has_all_tests: bool,
    pub fail_fast: bool,
}

pub(crate) struct Verification<'a> {
    pub tried: Vec<Tried<'a>>,
    pub findings: Vec<Finding>,
    /// A validator or a generator that fails does not hide the other results.
    pub audit: Result<Audit, Error>,
    pub stale: Result<Generated, Error>,
    pub probed: Result<Probed, Error>,
    pub validation_tests: Result<Vec<ValidationResult>, Error>,
    pub answers: Result<(Dominance, ToleranceAudit), Error>,
    pub has_all_tests: bool,
    pub time_advice: Option<TimeAdvice>,
}

impl<'a> Scope<'a> {
    /// The solutions that the patterns choose by name, or all.
    pub fn new(prepared: &'a Prepared, patterns: &[String]) -> Result<Self, Error> {
        let problem = &prepared.problem;
        let mut solutions = Vec::from_iter(&prepared.authoring.solutions);
        let names = solutions.iter().map(|solution| &solution.name);
        let name_of = |pattern: &String| {
            let real = std::fs::canonicalize(pattern).ok();
            let is_it =
                |it: &&&Solution| real.is_some() && it.source.path.canonicalize().ok() == real;
            solutions
                .iter()
                .find(is_it)
                .map_or(pattern, |it| &it.name)
                .clone()
        };
        let patterns = Vec::from_iter(patterns.iter().map(name_of));
        let noun = format!("solution of {}", problem.id);
        let chosen = Selection::new("--solution", &patterns, &noun, names)?;
        solutions.retain(|solution| chosen.has(&solution.name) && !problem.tests.is_empty());
        Ok(Self {
            solutions,
            has_all_tests: true,
            fail_fast: false,
        })
    }

    /// How far a solution must run for its results to tell whether it is as it is meant to be.
    fn extent_of(&self, solution: &Solution, problem: &Problem) -> Extent {
        if solution.needs_every_test() {
            Extent::AllTests
        } else if self.fail_fast && solution.is_settled_by_failure(problem) {
            Extent::FirstFailure
        } else if solution.is_settled_by_timeout(problem) {
            Extent::UntilScoredOrSlow
        } else {
            Extent::UntilScored
        }
    }
}

impl Tried<'_> {
    /// Whether it is meant to be accepted, and was.
    pub(super) fn is_right(&self) -> bool {
        self.solution.is_accepted() && self.judgement.verdict() == Verdict::Accepted
    }
}

impl ProblemTools<'_> {
    /// `advance` is told how many more runs are done with.
    pub fn verify<'s>(
        &self,
        scope: &Scope<'s>,
        advance: impl Fn(usize),
    ) -> Result<Verification<'s>, Error> {
        let problem = self.problem;
        let extent = |solution: &Solution| scope.extent_of(solution, problem);
        let judgements = (self.judge).judge_own(problem, &scope.solutions, extent, advance)?;
        let results = scope.solutions.iter().zip(judgements);
        let tried = Vec::from_iter(results.map(|(&solution, judgement)| Tried {
            solution,
            judgement,
        }));
        let audit = unless_interrupted(self.audit())?;
        let probed = unless_interrupted(self.probe_checker(&tried))?;
        let validation_tests = unless_interrupted(self.run_validation_tests(&tried))?;
        let audit_answers = || Ok((self.dominance()?, self.audit_tolerance(&tried)?));
        let answers = unless_interrupted(audit_answers())?;
        let mut stale = unless_interrupted(self.stale_tests())?;
        if let Some(stale) = stale.as_mut().ok().filter(|_| !scope.has_all_tests) {
            (stale.tests).retain(|(name, _)| problem.tests.iter().any(|test| test.name == *name));
        }
        let is_whole = scope.has_all_tests && tried.len() == self.authoring.solutions.len();
        let time_advice = is_whole.then(|| self.time_advice(&tried)).transpose()?;
        Ok(Verification {
            findings: review(problem, self.authoring, self.diagnostics, &tried),
            time_advice: time_advice.flatten(),
            has_all_tests: scope.has_all_tests,
            tried,
            audit,
            stale,
            probed,
            validation_tests,
            answers,
        })
    }
}

fn unless_interrupted<T>(result: Result<T, Error>) -> Result<Result<T, Error>, Error> {
    match result {
        Err(error) if error.fault == Fault::Interrupted => Err(error),
        other => Ok(other),
    }
}
