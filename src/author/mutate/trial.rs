//! Runs a solution's mutants on the tests, the likeliest killer first.

use std::collections::HashMap;
use std::time::Duration;

use super::builds::Batch;
use super::clock::Clock;
use super::outcome::Fate;
use super::subject::{Subject, left_out, size_of_input};
use crate::author::{ProblemTools, parallel};
use crate::judge::{Cause, Error, Fault, Tester, limits_of};
use crate::problem::{Limits, Verdict};
use crate::program::Variant;
use crate::run::Reuse;

/// Many mutants never end. One is stopped when it has taken this many times the original's work,
/// and at least `LEAST_PATIENCE` more than the original.
const MOST_SLOWDOWN: u32 = 30;
const LEAST_PATIENCE: Duration = Duration::from_millis(100);

/// The switches in a program of many mutants take time, so it gets this many time limits.
const SWITCH_ALLOWANCE: u32 = 2;

/// The order of the tests changes only between waves, so that it is the same whatever `-j` is.
const FIRST_WAVE: usize = 8;
const LARGEST_WAVE: usize = 32;

/// An input of this many bytes costs about as much as starting a program.
pub(super) const BYTES_PER_START: u64 = 20_000;

/// A mutant after the tests.
pub(super) struct Tried {
    /// The index of its mutation.
    pub index: usize,
    pub variant: Variant,
    pub fate: Fate,
}

struct Trial<'a> {
    tools: &'a ProblemTools<'a>,
    subject: &'a Subject<'a>,
    /// The original's, on each test.
    times: Vec<Duration>,
    /// For each test, how many mutants it has killed, and its nominal cost.
    kills: Vec<(u32, u64)>,
    /// The test that last killed a mutant on each line.
    killer_of_line: HashMap<usize, usize>,
    clock: Clock<'a>,
}

/// The limits that a variant is held to, from those of its language.
pub(super) fn limits_of_variant(variant: &Variant, usual: Limits) -> Limits {
    Limits {
        time: usual.time * variant.number.map_or(1, |_| SWITCH_ALLOWANCE),
        wall: None,
        ..usual
    }
}

impl ProblemTools<'_> {
    /// Adds the mutants to `tried` as they are done, so that Ctrl-C loses none.
    pub(super) fn try_mutants(
        &self,
        subject: &Subject<'_>,
        batches: &[Batch],
        clock: Clock<'_>,
        tried: &mut Vec<Tried>,
        warnings: &mut Vec<String>,
    ) -> Result<(), Error> {
        let times = match self.times_of(subject.accepted) {
            Err(error) if error.fault != Fault::Interrupted => {
                warnings.push(left_out(&error));
                return Ok(());
            }
            times => times?,
        };
        let mut trial = Trial {
            tools: self,
            subject,
            times,
            kills: (self
                .problem
                .tests
                .iter()
                .map(|it| (0, 1 + size_of_input(it) / BYTES_PER_START)))
            .collect(),
            killer_of_line: HashMap::new(),
            clock,
        };
        let mut together = HashMap::new();
        for batch in batches {
            // With no mutant switched on, it must pass as the original does.
            if matches!(trial.run(&batch.numbered(0), 0)?, Ok(Fate::NoDifference)) {
                together.extend(
                    (batch.members.iter().zip(1..)).map(|(index, at)| (*index, (batch, at))),
                );
            } else if !clock.is_over() {
                tracing::info!("building {} mutants one by one", batch.members.len());
            }
        }
        let mut order = subject.chosen.clone();
        order.sort_by_key(|index| !together.contains_key(index));
        let (mut rest, mut size) = (&order[..], FIRST_WAVE);
        while !rest.is_empty() && !clock.is_over() {
            let wave;
            (wave, rest) = rest.split_at(size.min(rest.len()));
            size = LARGEST_WAVE.min(size * 2);
            let step = |(): &mut (), &index: &usize| {
                let variant = match together.get(&index) {
                    Some((batch, number)) => batch.numbered(*number),
                    None => {
                        tracing::debug!(
                            "compiling a mutant alone, for line {}",
                            trial.line_of(index)
                        );
                        subject.alone(index)
                    }
                };
                let fate = trial.run(&variant, trial.line_of(index));
                Ok::<_, Error>((index, variant, fate))
            };
            let mut failure = Ok(());
            for (index, variant, fate) in parallel::map(wave, self.jobs, || Ok(()), step)? {
                match fate {
                    Ok(Ok(fate)) => {
                        trial.learn(index, &fate);
                        tried.push(Tried {
                            index,
                            variant,
                            fate,
                        });
                    }
                    Ok(Err(fault)) => warnings.push(format!(
                        "a mutant of {}, line {}, is left out: {fault}",
                        subject.accepted.solution.name,
                        trial.line_of(index)
                    )),
                    Err(error) => failure = Err(error),
                }
            }
            failure?;
        }
        Ok(())
    }
}

impl Trial<'_> {
    fn line_of(&self, index: usize) -> usize {
        let mutations = &self.subject.mutations;
        mutations.all[index].place(&mutations.text).0
    }

    /// The inner error is a fault of the judge or the checker, which kills no mutant.
    fn run(&self, variant: &Variant, line: usize) -> Result<Result<Fate, String>, Error> {
        let tools = self.tools;
        if self.clock.is_over() {
            return Ok(Ok(Fate::NotTried));
        }
        let Ok(program) = tools.build_variant(variant)? else {
            return Ok(Ok(Fate::NotCompiled));
        };
        let most = limits_of_variant(variant, limits_of(&tools.problem.rules, &program));
        let start_up = self.times.iter().min().copied().unwrap_or_default();
        let mut tester = Tester::new(tools.judge, &tools.task, &program, Reuse::Allowed)?;
        let mut outcome = Ok(Fate::NoDifference);
        for at in self.order(line) {
            if self.clock.is_over() {
                return Ok(Ok(Fate::NotTried));
            }
            let (test, time) = (&tools.problem.tests[at], self.times[at]);
            let patience = time * 3 + LEAST_PATIENCE.max((time - start_up) * MOST_SLOWDOWN);
            tester = tester.timed_under(Limits {
                time: patience.min(most.time),
                ..most
            });
            let result = tester.judge(&test.into())?;
            match result.detail.map(|detail| detail.cause) {
                Some(Cause::Judge(fault)) => outcome = Err(format!("on {}, {fault}", test.name)),
                _ if result.verdict == Verdict::Accepted => {}
                _ => {
                    return Ok(Ok(Fate::Killed {
                        test: test.name.clone(),
                        verdict: result.verdict,
                    }));
                }
            }
        }
        Ok(outcome)
    }

    /// The killer of a mutant on the same line, then the tests by their kills for their cost.
    fn order(&self, line: usize) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.kills.len());
        order.sort_by_key(|at| {
            let (kills, cost) = self.kills[*at];
            let is_other = self.killer_of_line.get(&line) != Some(at);
            (is_other, cost * 1000 / u64::from(kills + 1))
        });
        order
    }

    fn learn(&mut self, index: usize, fate: &Fate) {
        if let Fate::Killed { test, .. } = fate
            && let Some(at) = (self.tools.problem.tests.iter()).position(|it| it.name == *test)
        {
            self.kills[at].0 += 1;
            self.killer_of_line.insert(self.line_of(index), at);
        }
    }
}
