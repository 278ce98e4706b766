//! Suggests a time limit that the accepted solutions meet with room, and the slow ones miss.

use std::time::Duration;

use super::{ProblemTools, parallel};
use crate::judge::{Cause, Error, TestResult, Tester, Tried};
use crate::problem::Limits;
use crate::problem::Verdict;
use crate::run::Reuse;

/// A limit is at least this many times the slowest accepted run, and `AMPLE` times if it can be.
const ENOUGH: u32 = 2;
const AMPLE: u32 = 3;
/// A solution that is meant to be too slow takes at least this many limits.
const CLEARLY_SLOW: f64 = 1.5;
/// Below this, a limit is suggested only to keep a slow solution out.
const USUAL_LEAST: Duration = Duration::from_secs(1);

/// A run that was stopped at the limit is timed again, for up to this many limits.
const RETIMING_SLOW: u32 = 2;
const RETIMING_ACCEPTED: u32 = 5;
const MOST_RETIMED_TESTS: usize = 3;

const ROUND_LIMITS_MS: [u64; 20] = [
    100, 200, 250, 500, 750, 1000, 1500, 2000, 2500, 3000, 4000, 5000, 6000, 8000, 10_000, 15_000,
    20_000, 30_000, 60_000, 120_000,
];

/// The run of a solution that decides which limits it meets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pace {
    pub solution: String,
    pub measured: Duration,
    /// The time limit of its language.
    pub own_limit: Duration,
    /// What the measured time counts as, in proportion to the problem's limit.
    pub time: Duration,
    /// Whether it was stopped, so that it takes longer than was measured.
    pub was_stopped: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TimeAdvice {
    pub slowest_accepted: Pace,
    pub fastest_slow: Option<Pace>,
    /// `None` where no limit is known to keep the two well apart.
    pub limit: Option<Duration>,
}

impl ProblemTools<'_> {
    /// `None` if no accepted solution was run.
    pub fn time_advice(&self, tried: &[Tried<'_>]) -> Result<Option<TimeAdvice>, Error> {
        let limit: Duration = self.problem.rules.limits.time;
        let accepted = self.paces(tried, is_in_time, limit * RETIMING_ACCEPTED)?;
        let Some(slowest_accepted) = accepted.into_iter().max_by_key(|pace| pace.time) else {
            return Ok(None);
        };
        // Once a solution is clearly too slow for the limit that is wanted, waiting tells no more.
        let telling: Duration = suggest(&slowest_accepted, None)
            .map_or(Duration::ZERO, |wanted| wanted.mul_f64(CLEARLY_SLOW));
        let slow = self.paces(tried, is_too_slow, telling.min(limit * RETIMING_SLOW))?;
        let fastest_slow: Option<Pace> = slow.into_iter().min_by_key(|pace| pace.time);
        Ok(Some(TimeAdvice {
            limit: suggest(&slowest_accepted, fastest_slow.as_ref()),
            slowest_accepted,
            fastest_slow,
        }))
    }

    fn paces(
        &self,
        tried: &[Tried<'_>],
        is_wanted: fn(&Tried<'_>) -> bool,
        patience: Duration,
    ) -> Result<Vec<Pace>, Error> {
        let chosen = Vec::from_iter(tried.iter().filter(|one| is_wanted(one)));
        let paces = parallel::map(
            &chosen,
            self.jobs,
            || Ok(()),
            |(), one| self.pace(one, patience),
        )?;
        Ok(paces.into_iter().flatten().collect())
    }

    /// `None` for a solution that sleeps or hangs, which no limit on CPU time concerns.
    fn pace(&self, tried: &Tried<'_>, patience: Duration) -> Result<Option<Pace>, Error> {
        let cause_is = |result: &TestResult, cause: Cause| {
            (result.detail.as_ref()).is_some_and(|detail| detail.cause == cause)
        };
        let judgement = &tried.judgement;
        let mut stopped: Vec<_> = (self.problem.tests.iter().zip(&judgement.tests))
            .filter(|(_, result)| cause_is(result, Cause::CpuTime))
            .map(|(test, _)| test)
            .collect();
        if stopped.is_empty() && judgement.verdict() != Verdict::Accepted {
            return Ok(None);
        }
        let own_limit = judgement.limits.time;
        let scale = self.problem.rules.limits.time.div_duration_f64(own_limit);
        let pace = |(measured, was_stopped): (Duration, bool)| Pace {
            solution: tried.solution.name.clone(),
            time: measured.mul_f64(scale),
            measured,
            own_limit,
            was_stopped,
        };
        let slowest = judgement
            .slowest()
            .map_or(Duration::ZERO, TestResult::cpu_time);
        let patience = patience.div_f64(scale);
        if stopped.is_empty() {
            return Ok(Some(pace((slowest, false))));
        }
        if patience <= own_limit {
            return Ok(Some(pace((own_limit, true))));
        }
        let source = self.problem.as_submission(&tried.solution.source);
        let program = self.build(&tried.solution.name, &source)?;
        let limits = Limits {
            time: patience,
            wall: None,
            ..judgement.limits
        };
        let tester = Tester::new(self.judge, &self.task, &program, Reuse::Allowed)?;
        let mut tester = tester.timed_under(limits);
        // One slow run keeps a verdict, and later tests are usually the larger. A score needs
        // every slow run to stay so.
        let is_scored = tried.solution.is_partial();
        if !is_scored {
            let results = self.problem.tests.iter().zip(&judgement.tests).rev();
            let skipped = results.filter(|(_, result)| result.verdict == Verdict::Skipped);
            stopped.reverse();
            stopped.splice(1..1, skipped.map(|(test, _)| test));
        }
        let mut times = Vec::new();
        for test in stopped.into_iter().take(MOST_RETIMED_TESTS) {
            let result = tester.judge(&test.into())?;
            let was_stopped = cause_is(&result, Cause::CpuTime);
            times.push((result.usage.cpu.min(patience), was_stopped));
            if was_stopped && !is_scored {
                break;
            }
        }
        times.sort();
        let deciding = if is_scored {
            times.first()
        } else {
            times.last()
        };
        Ok(deciding.copied().map(pace))
    }
}

fn is_timed(tried: &Tried<'_>) -> bool {
    [Verdict::Accepted, Verdict::TimeLimitExceeded].contains(&tried.judgement.verdict())
}

fn is_in_time(tried: &Tried<'_>) -> bool {
    tried.solution.is_accepted() && is_timed(tried)
}

/// Whether a longer limit would give it a verdict or a score that it is not meant to have.
fn is_too_slow(tried: &Tried<'_>) -> bool {
    let Tried {
        solution,
        judgement,
    } = tried;
    let timed_out = |test: &TestResult| test.verdict == Verdict::TimeLimitExceeded;
    !solution.is_accepted()
        && (solution.is_too_slow() && is_timed(tried)
            || judgement.verdict() == Verdict::TimeLimitExceeded
            || solution.is_partial() && judgement.failures().any(timed_out))
}

fn suggest(accepted: &Pace, slow: Option<&Pace>) -> Option<Duration> {
    if accepted.was_stopped {
        return None;
    }
    let fitting: Vec<Duration> = (ROUND_LIMITS_MS.map(Duration::from_millis).into_iter())
        .filter(|limit| *limit >= accepted.time * ENOUGH)
        .collect();
    let keeps_out =
        |limit: &&Duration| slow.is_none_or(|slow| limit.mul_f64(CLEARLY_SLOW) <= slow.time);
    let wanted: Duration = (accepted.time * AMPLE).max(USUAL_LEAST);
    let mut apart = fitting.iter().filter(keeps_out);
    let roomy = apart.clone().find(|limit| **limit >= wanted);
    // A solution that was stopped may be slow enough for any limit: the next run will tell.
    let untested = || {
        fitting
            .first()
            .filter(|_| slow.is_some_and(|slow| slow.was_stopped))
    };
    roomy.or(apart.next_back()).or_else(untested).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_leaves_room_on_both_sides() {
        let pace = |(milliseconds, was_stopped): (u64, bool)| Pace {
            time: Duration::from_millis(milliseconds),
            was_stopped,
            ..Pace::default()
        };
        for (accepted, slow, limit) in [
            ((3, false), None, Some(1000)),
            ((700, false), None, Some(2500)),
            ((3, false), Some((2000, true)), Some(1000)),
            ((3, false), Some((400, false)), Some(250)),
            ((450, false), Some((1600, false)), Some(1000)),
            ((900, false), Some((2000, true)), Some(2000)),
            ((900, false), Some((2000, false)), None),
            ((5000, true), None, None),
        ] {
            assert_eq!(
                suggest(&pace(accepted), slow.map(pace).as_ref()),
                limit.map(Duration::from_millis),
                "{accepted:?} {slow:?}"
            );
        }
    }
}
