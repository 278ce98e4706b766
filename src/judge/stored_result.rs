//! A test's result in the run cache, and the limits that it holds for.
//!
//! Beside the runs, the cache keeps what was concluded from them. So an unchanged test costs one
//! small read, even where its output was too large to keep or it was a dialogue.

use serde::{Deserialize, Serialize};

use super::attempt::Attempt;
use super::interactive::patience;
use super::judgement::TestResult;
use crate::problem::Verdict;
use crate::run::{Measured, RunCache};
use crate::sandbox::RunLimits;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredResult {
    pub result: TestResult,
    /// The solution's run in each pass.
    runs: Vec<Measured>,
    is_dialogue: bool,
}

impl StoredResult {
    /// `None` for a result that another try might not repeat.
    pub fn of(
        result: &TestResult,
        attempt: &Attempt,
        limits: RunLimits,
        is_dialogue: bool,
    ) -> Option<Self> {
        let runs = attempt.earlier_passes.iter().chain([&attempt.measured]);
        let mut stored = Self {
            result: result.clone(),
            runs: runs.cloned().collect(),
            is_dialogue,
        };
        let is_sound = result.verdict != Verdict::JudgeError
            && attempt.are_checks_reliable
            && !stored
                .runs
                .iter()
                .any(|run| RunCache::lacks_library(&run.facts))
            && stored.holds_for(limits, true);
        for run in &mut stored.runs {
            run.facts.stderr = Default::default();
        }
        is_sound.then_some(stored)
    }

    /// Without `expects_timeout`, a timeout counts only if the run had the machine to itself.
    pub fn holds_for(&self, limits: RunLimits, expects_timeout: bool) -> bool {
        let is_timeout = self.result.verdict == Verdict::TimeLimitExceeded;
        let stands = |run: &Measured| {
            let is_same_verdict = is_timeout || run.facts.cpu <= limits.cpu;
            if !self.is_dialogue {
                run.stands_for(limits) && is_same_verdict
            } else if is_timeout {
                run.has_limits(limits) && !run.was_held_up()
            } else {
                // Under a lower limit, one of its pauses might count as a deadlock.
                let is_never_stuck =
                    limits.cpu >= run.limits.cpu || run.facts.wall < patience(limits);
                run.stands_for(limits) && is_same_verdict && is_never_stuck
            }
        };
        let Some(last) = self.runs.last() else {
            return false;
        };
        let is_still_timeout =
            self.is_dialogue || last.facts.stop.is_some() || last.facts.cpu > limits.cpu;
        let is_doubtful = last.had_company && last.facts.cpu > limits.cpu && !expects_timeout;
        self.runs.iter().all(stands) && (!is_timeout || is_still_timeout && !is_doubtful)
    }
}
