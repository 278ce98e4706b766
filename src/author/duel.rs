//! Judges a solution on an input that has no stored answer.

use std::path::Path;
use std::time::{Duration, Instant};

use super::Workshop;
use super::answer::{Helper, Oracle};
use super::validate::{Inspector, Validators};
use super::workshop::contents;
use crate::judge::{Cause, Error, Fault, NotRun, TestCase, TestResult, Tester, limits_of};
use crate::problem::{Limits, TestSettings};
use crate::program::{Program, Source};
use crate::run::Reuse;

/// A brute force is given up on after this many time limits.
const BRUTE_PATIENCE: u32 = 2;
const LEAST_BRUTE_TIME: Duration = Duration::from_secs(3);

/// A solution, and all that is needed to try it on any input, built.
pub(crate) struct Match<'a> {
    pub(super) workshop: &'a Workshop<'a>,
    pub(super) settings: &'a TestSettings,
    validators: Validators<'a>,
    solution: Program,
    /// `None` for an interactive problem.
    opponent: Option<Helper>,
    /// Whether the solution is its own opponent, for want of another.
    pub is_mirror: bool,
    /// What the solution may use.
    pub limits: Limits,
    /// Whether the opponent may be too slow or too small for the largest inputs.
    pub(super) is_brute: bool,
}

/// One thread's sandboxes for a [`Match`].
pub(super) struct Duel<'a> {
    pub inspector: Inspector<'a>,
    tester: Tester<'a>,
    oracle: Option<Oracle<'a>>,
    settings: &'a TestSettings,
    /// How long the latest answer took.
    pub answer_time: Duration,
}

#[derive(Clone, Debug)]
pub(crate) struct Counterexample {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    /// Empty unless the solution ran to its end.
    pub actual: Vec<u8>,
    pub result: TestResult,
}

pub(super) enum Outcome {
    Passed,
    Failed(Box<Counterexample>),
    /// The opponent failed, in these words.
    Unanswered(String),
}

impl<'a> Workshop<'a> {
    /// The inner error says why the solution does not compile. `against` takes the place of the
    /// reference, and `settings` are those of every input.
    pub fn arrange(
        &'a self,
        solution: &Source,
        debug: bool,
        against: Option<(String, Source)>,
        settings: &'a TestSettings,
    ) -> Result<Result<Match<'a>, NotRun>, Error> {
        let is_brute: bool = against.is_some();
        let opponent: Option<(String, Source)> = self.opponent(solution, against)?;
        let is_mirror: bool = matches!(
            (solution, &opponent),
            (Source::Path(own), Some((_, Source::Path(other)))) if own.path == other.path
        );
        let (solution, opponent) = std::thread::scope(|scope| {
            let build = |(name, source): &(String, Source)| self.helper(name, source);
            let opponent = scope.spawn(move || opponent.as_ref().map(build).transpose());
            let solution = (self.task).build_submission(&self.judge.builder, solution, debug);
            (solution, opponent.join().expect("a build panicked"))
        });
        let solution = match solution {
            Ok(program) => program,
            Err(unbuilt) => return Ok(Err(unbuilt.reason.or_error()?)),
        };
        Ok(Ok(Match {
            limits: limits_of(&self.problem.rules, &solution),
            opponent: opponent?,
            validators: self.validators()?,
            workshop: self,
            settings,
            solution,
            is_brute,
            is_mirror,
        }))
    }

    /// The reference, unless that is the solution itself and there is another accepted one.
    fn opponent(
        &self,
        solution: &Source,
        against: Option<(String, Source)>,
    ) -> Result<Option<(String, Source)>, Error> {
        let (problem, id) = (self.problem, &self.problem.id);
        let refuse = |reason: String| Err(Error::new(Fault::Input, reason));
        match (&problem.rules.interactor, against) {
            (None, Some(against)) => return Ok(Some(against)),
            (Some(_), None) => return Ok(None),
            (Some(_), Some(_)) => {
                return refuse(format!(
                    "{id} is interactive, so its interactor judges the solution; leave out --against"
                ));
            }
            (None, None) => {}
        }
        let is_other = |path: &Path| !matches!(solution, Source::Path(own) if own.path == path);
        let accepted = self
            .authoring
            .solutions
            .iter()
            .filter(|one| one.is_accepted());
        let mut trusted = self.authoring.reference.iter().chain(accepted);
        let other = trusted.find(|one| is_other(one.source.path.as_path()));
        match other.or(self.authoring.reference.as_ref()) {
            Some(one) => Ok(Some((one.name.clone(), problem.as_submission(&one.source)))),
            None => refuse(format!(
                "{id} has no reference to say what is right; name a slow but sure solution with --against"
            )),
        }
    }
}

impl Match<'_> {
    /// `slow_limits` are for a solution that is known to fail, and may be slow.
    pub(super) fn duel(&self, slow_limits: Option<Limits>) -> Result<Duel<'_>, Error> {
        let Workshop { judge, task, .. } = self.workshop;
        // Made-up inputs hardly ever come again, so their runs would only fill the cache.
        let mut tester = Tester::new(judge, task, &self.solution, Reuse::Never)?;
        if let Some(limits) = slow_limits {
            tester = tester.timed_under(limits);
        }
        let time =
            (self.is_brute).then(|| (self.limits.time * BRUTE_PATIENCE).max(LEAST_BRUTE_TIME));
        let oracle = |helper| self.workshop.oracle(helper, time, Reuse::Never);
        Ok(Duel {
            inspector: self.validators.inspector(Reuse::Never),
            settings: self.settings,
            answer_time: Duration::ZERO,
            oracle: self.opponent.as_ref().map(oracle).transpose()?,
            tester,
        })
    }

    pub fn opponent_name(&self) -> Option<&str> {
        self.opponent.as_ref().map(|helper| helper.name.as_str())
    }

    pub fn uses_i64d(&self) -> bool {
        self.solution.uses_i64d()
    }

    /// `None` if the solution passes.
    pub fn try_input(&self, input: Vec<u8>) -> Result<Option<Counterexample>, Error> {
        match self.duel(None)?.play(input)? {
            Outcome::Passed => Ok(None),
            Outcome::Failed(found) => Ok(Some(*found)),
            Outcome::Unanswered(mishap) => Err(Error::new(
                Fault::Judge,
                format_args!("{mishap} on this test, so it cannot be shrunk"),
            )),
        }
    }
}

impl Duel<'_> {
    /// Fails if the judge does, since that is never the solution's fault.
    pub fn play(&mut self, input: Vec<u8>) -> Result<Outcome, Error> {
        let mut expected: Vec<u8> = Vec::new();
        if let Some(oracle) = &mut self.oracle {
            let start = Instant::now();
            let answer: Result<Vec<u8>, Cause> = oracle.answer(&input, self.settings)?;
            self.answer_time = start.elapsed();
            match answer {
                Ok(answer) => expected = answer,
                Err(cause) => return Ok(Outcome::Unanswered(oracle.mishap(&cause))),
            }
        }
        let (result, output) = self.tester.judge_with_output(&TestCase {
            settings: self.settings,
            ..TestCase::of_bytes("counterexample", &input, &expected)
        })?;
        match result.detail.as_ref().map(|detail| &detail.cause) {
            None => Ok(Outcome::Passed),
            Some(Cause::Judge(reason)) => {
                // A checker that finds the solution better than the reference ends up here.
                let said = result
                    .message
                    .iter()
                    .map(|said| format!("it said: {}\n", said.trim_end()));
                let (said, start): (String, String) = (said.collect(), start_of(&input));
                Err(Error::new(
                    Fault::Judge,
                    format_args!("{reason}\n{said}the input:\n{start}"),
                ))
            }
            Some(_) => Ok(Outcome::Failed(Box::new(Counterexample {
                actual: (output.as_ref().map(contents).transpose()?).unwrap_or_default(),
                input,
                expected,
                result,
            }))),
        }
    }
}

/// Enough of an input for a message.
pub(super) fn start_of(input: &[u8]) -> String {
    const LONGEST: usize = 200;
    let start = String::from_utf8_lossy(&input[..input.len().min(LONGEST)]);
    let more: &str = if input.len() > LONGEST { "…" } else { "" };
    format!("{}{more}", start.trim_end())
}
