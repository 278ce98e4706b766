//! A program that passes the tests, and its runs on the inputs of the search.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::candidate::{Candidate, NOTABLE_TIME};
use super::clock::Clock;
use super::trial::limits_of_variant;
use crate::author::TestVetter;
use crate::judge::{Error, Fault};
use crate::problem::Verdict;
use crate::program::{Program, Variant};

/// What a mutant may spend in a round, in nominal milliseconds: on small inputs, on large ones, and
/// on large ones if its mistake is one of size.
const SMALL_CREDIT: i64 = 14;
const LARGE_CREDIT: i64 = 8;
const SIZE_CREDIT: i64 = 80;

/// A person's wrong solution is sure to differ, and so is worth this many mutants.
const WORTH_OF_A_SOLUTION: i64 = 40;

/// An input that costs more than this is a large one.
const SMALL_COST: i64 = 5;

pub(super) struct Survivor {
    /// Its index among the mutants of the report, or among the wrong solutions.
    pub index: usize,
    pub is_mutant: bool,
    /// What a test that kills it is named for, such as `main-line-7-comparison`.
    pub label: String,
    pub variant: Variant,
    pub start_cost: u32,
    pub needs_size: bool,
    pub progress: Progress,
}

#[derive(Clone, Default)]
pub(super) struct Progress {
    /// Indices of candidates.
    pub tried: BTreeSet<usize>,
    pub kills: Vec<(usize, Verdict)>,
    /// What it may still spend on small inputs, and on large ones.
    credit: [i64; 2],
}

impl Survivor {
    pub fn program(&self, vetter: &TestVetter<'_>) -> Result<Program, Error> {
        (vetter.tools.build_variant(&self.variant)?).map_err(|said| Error::new(Fault::Judge, said))
    }

    /// Spends `rounds` of credit on the candidates that it has not met, those with the most kills
    /// first, until `enough` have killed it.
    pub fn advance(
        &self,
        vetter: &TestVetter<'_>,
        candidates: &[Candidate],
        (rounds, enough): (i64, usize),
        clock: Clock<'_>,
    ) -> Result<Progress, Error> {
        let mut progress = self.progress.clone();
        let large = if self.needs_size {
            SIZE_CREDIT
        } else {
            LARGE_CREDIT
        };
        // A program that starts slowly gets more time, and still fewer runs.
        let worth = rounds
            * i64::from(self.start_cost.isqrt())
            * if self.is_mutant {
                1
            } else {
                WORTH_OF_A_SOLUTION
            };
        progress.credit = [
            progress.credit[0] + SMALL_CREDIT * worth,
            progress.credit[1] + large * worth,
        ];
        let is_new = |at: &usize| !progress.tried.contains(at) && !candidates[*at].is_disputed();
        let mut order = Vec::from_iter((0..candidates.len()).filter(is_new));
        order.sort_by_key(|at| {
            let candidate = &candidates[*at];
            let turn = if candidate.label.is_empty() {
                usize::MAX - at
            } else {
                *at
            };
            (Reverse(candidate.kills), turn)
        });
        let price = |at: usize| {
            let cost = candidates[at].cost;
            (
                usize::from(cost > SMALL_COST),
                cost * i64::from(self.start_cost),
            )
        };
        let can_pay = |progress: &Progress, at: usize| progress.credit[price(at).0] >= price(at).1;
        if !order.iter().any(|at| can_pay(&progress, *at)) || clock.is_over() {
            return Ok(progress);
        }
        let program = self.program(vetter)?;
        let tester = vetter.tester(&program)?;
        let limits = limits_of_variant(&self.variant, tester.limits());
        let mut tester = tester.timed_under(limits);
        for at in order {
            if progress.kills.len() >= enough || clock.is_over() {
                break;
            }
            if !can_pay(&progress, at) {
                continue;
            }
            let result = tester.judge(&vetter.case(&candidates[at].test))?;
            let ((purse, nominal), taken) = (price(at), result.usage.cpu);
            // Only a time far above the nominal counts, so that noise does not steer the search.
            let is_slow = taken > NOTABLE_TIME * 5 * self.start_cost.isqrt();
            progress.credit[purse] -=
                nominal.max(if is_slow { taken.as_millis() as i64 } else { 0 });
            progress.tried.insert(at);
            if result.verdict.is_failure() && result.verdict != Verdict::JudgeError {
                progress.kills.push((at, result.verdict));
                // One more such run would cost another time limit.
                if result.verdict == Verdict::TimeLimitExceeded {
                    break;
                }
            }
        }
        Ok(progress)
    }

    pub fn is_killed_by(&self, candidate: usize) -> bool {
        self.progress.kills.iter().any(|(at, _)| *at == candidate)
    }

    pub fn has_timed_out(&self) -> bool {
        (self.progress.kills.iter()).any(|(_, verdict)| *verdict == Verdict::TimeLimitExceeded)
    }
}
