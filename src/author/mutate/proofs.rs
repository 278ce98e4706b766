//! Gives each killed survivor a small input that shows its mistake.

use std::time::Duration;

use super::candidate::Standing;
use super::clock::Clock;
use super::outcome::Proof;
use super::search::Search;
use super::survivor::Survivor;
use super::trial::limits_of_variant;
use crate::author::{Ending, Failure, ShrinkOptions, parallel};
use crate::judge::{Error, limits_of};
use crate::problem::{Limits, Verdict};

/// Most timeouts are endless loops, which this much time shows as well as the whole limit does.
const TIME_OF_A_STEP: Duration = Duration::from_millis(100);

impl Search<'_> {
    /// For each survivor, its smallest confirmed killer, shrunk as far as the time allows.
    pub fn proofs(&self, clock: Clock<'_>) -> Vec<Option<Proof>> {
        let jobs = self.vetter.tools.jobs;
        let killers = Vec::from_iter(self.survivors.iter().map(|it| self.smallest_killer(it)));
        let mut order =
            Vec::from_iter((0..killers.len()).filter_map(|at| Some((at, killers[at]?))));
        // The short ones go first, and leave the time that they do not need to the others.
        order.sort_by_key(|(_, (killer, _))| self.candidates[*killer].test.input.len());
        let mut proofs = Vec::from_iter(killers.iter().map(|killer| {
            let (test, verdict) =
                killer.map(|(at, verdict)| (&self.candidates[at].test, verdict))?;
            Some(Proof {
                input: test.input.clone(),
                expected: test.answer.clone(),
                actual: None,
                verdict,
                is_shrunk: false,
                new_test: None,
            })
        }));
        for (done, wave) in (0..).step_by(jobs).zip(order.chunks(jobs)) {
            let waves_left = (order.len() - done).div_ceil(jobs);
            let options = ShrinkOptions::within(clock.left() / waves_left as u32);
            let shrink = |(): &mut (), &(at, killer): &(usize, (usize, Verdict))| {
                (!clock.is_over())
                    .then(|| self.shrunk(&self.survivors[at], killer.0, options))
                    .transpose()
            };
            // Ctrl-C or a failure here leaves the proofs as they were found.
            let shrunk = parallel::map(wave, jobs, || Ok(()), shrink).unwrap_or_default();
            for ((at, _), proof) in wave.iter().zip(shrunk) {
                proofs[*at] = proof.flatten().or(proofs[*at].take());
            }
        }
        proofs
    }

    fn smallest_killer(&self, survivor: &Survivor) -> Option<(usize, Verdict)> {
        let kills = survivor.progress.kills.iter().copied();
        let confirmed =
            kills.filter(|(at, _)| matches!(self.candidates[*at].standing, Standing::Confirmed(_)));
        confirmed.min_by_key(|(at, verdict)| {
            (
                *verdict == Verdict::TimeLimitExceeded,
                self.candidates[*at].test.input.len(),
            )
        })
    }

    fn shrunk(
        &self,
        survivor: &Survivor,
        killer: usize,
        options: ShrinkOptions<'_>,
    ) -> Result<Option<Proof>, Error> {
        let (vetter, test) = (self.vetter, &self.candidates[killer].test);
        let program = survivor.program(vetter)?;
        let limits = limits_of_variant(
            &survivor.variant,
            limits_of(&vetter.tools.problem.rules, &program),
        );
        let Some(failure) =
            vetter.judge(&mut vetter.tester(&program)?.timed_under(limits), test)?
        else {
            return Ok(None);
        };
        let is_timeout = |failure: &Failure| failure.result.verdict == Verdict::TimeLimitExceeded;
        let shrunk = if is_timeout(&failure) {
            let time = limits
                .time
                .min(TIME_OF_A_STEP * survivor.start_cost.isqrt());
            let mut tester = vetter
                .tester(&program)?
                .timed_under(Limits { time, ..limits });
            let options = ShrinkOptions {
                is_timeout: true,
                ..options
            };
            let shrunk = vetter.shrink(test.clone(), failure, options, |_, smaller| {
                Ok(vetter.judge(&mut tester, smaller)?.filter(is_timeout))
            });
            let again = vetter.judge(&mut tester.timed_under(limits), &shrunk.test)?;
            if !again.as_ref().is_some_and(is_timeout) {
                return Ok(None);
            }
            shrunk
        } else {
            vetter.shrink_failure(&program, (test.clone(), failure), options, &|| {})
        };
        Ok(Some(Proof {
            input: shrunk.test.input,
            expected: shrunk.test.answer,
            actual: Some(shrunk.evidence.output),
            verdict: shrunk.evidence.result.verdict,
            is_shrunk: shrunk.ending == Ending::Finished,
            new_test: None,
        }))
    }
}
