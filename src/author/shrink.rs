//! Makes a counterexample smaller, while it stays valid and gets the same verdict.

use std::time::{Duration, Instant};

use super::duel::{Duel, Outcome};
use super::{Counterexample, Match};
use crate::judge::{Cause, Error, Fault};
use crate::sandbox::interrupt;
use crate::shape::{Probe, Shape, shrink_text};

/// A smaller input must take this many time limits, or the last would fail only now and then.
const CLEARLY_SLOW: f64 = 1.25;
/// Each step of a timeout costs a whole time limit. After this many steps that only made numbers
/// smaller, the search ends.
const MOST_IDLE_TIMEOUTS: u32 = 6;
/// Several cases may time out together, so this many are first tried alone.
const MOST_TRIED_ALONE: u64 = 30;

pub(crate) struct Shrunk {
    pub best: Counterexample,
    /// The lines and bytes of the input that it started from.
    pub original: (usize, usize),
    pub is_smaller: bool,
    pub runs: u64,
    pub ending: Ending,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// No smaller input was found that fails alike.
    Finished,
    OutOfTime,
    Interrupted,
    /// The problem has nothing that could tell whether a smaller input is valid.
    Unvouched,
    /// It could not go on, for this reason.
    Failed(String),
}

struct Shrinker<'a> {
    of: &'a Match<'a>,
    duel: Duel<'a>,
    shrunk: Shrunk,
    deadline: Instant,
    is_timeout: bool,
    idle_steps: u32,
    on_run: &'a dyn Fn(),
}

impl Match<'_> {
    /// Whatever goes wrong on the way, the result holds the best so far.
    pub fn shrink(&self, found: Counterexample, budget: Duration, on_run: &dyn Fn()) -> Shrunk {
        let lines = found.input.trim_ascii_end().split(|&byte| byte == b'\n');
        let mut shrunk = Shrunk {
            original: (lines.count(), found.input.len()),
            best: found,
            is_smaller: false,
            runs: 0,
            ending: Ending::Finished,
        };
        let problem = self.workshop.problem;
        if problem.shape().is_none() && self.workshop.authoring.validators.is_empty() {
            shrunk.ending = Ending::Unvouched;
            return shrunk;
        }
        let mut limits = self.limits;
        if (shrunk.best.result.detail.as_ref()).is_some_and(|it| it.cause == Cause::CpuTime) {
            limits.time = limits.time.mul_f64(CLEARLY_SLOW);
        }
        let duel = match self.duel(Some(limits)) {
            Ok(duel) => duel,
            Err(error) => {
                shrunk.ending = error.into();
                return shrunk;
            }
        };
        let mut shrinker = Shrinker {
            of: self,
            is_timeout: shrunk.best.result.verdict == crate::Verdict::TimeLimitExceeded,
            deadline: Instant::now() + budget,
            idle_steps: 0,
            duel,
            shrunk,
            on_run,
        };
        shrinker.run();
        shrinker.shrunk
    }
}

impl From<Error> for Ending {
    fn from(error: Error) -> Self {
        match error.fault {
            Fault::Interrupted => Self::Interrupted,
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl Shrinker<'_> {
    fn run(&mut self) {
        let input: Vec<u8> = self.shrunk.best.input.clone();
        match self.duel.inspector.check(&input, self.of.settings) {
            Ok(Ok(_)) => {}
            Ok(Err(objection)) => {
                let reason = format!("the input itself is not valid: {objection}");
                return self.shrunk.ending = Ending::Failed(reason);
            }
            Err(error) => return self.shrunk.ending = error.into(),
        }
        let Some(shape) = self.of.workshop.problem.shape() else {
            shrink_text(&input, &mut |candidate| self.probe(candidate));
            return;
        };
        self.isolate(shape, &input);
        let input: Vec<u8> = self.shrunk.best.input.clone();
        shape.shrink(&input, &mut |candidate| self.probe(candidate));
    }

    /// Goes straight to one case, where halving would take many runs or stop at several.
    fn isolate(&mut self, shape: &Shape, input: &[u8]) {
        let detail = self.shrunk.best.result.detail.as_ref();
        let suspects = match detail.and_then(|detail| detail.case.as_ref()) {
            Some(case) => case.number..case.number + 1,
            None if self.is_timeout && shape.has_cases() => 1..MOST_TRIED_ALONE + 1,
            None => return,
        };
        for alone in suspects.map_while(|number| shape.case_alone(input, number)) {
            if self.probe(&alone) != Probe::Passes {
                return;
            }
        }
    }

    fn probe(&mut self, candidate: &[u8]) -> Probe {
        if interrupt::requested() {
            self.shrunk.ending = Ending::Interrupted;
        } else if Instant::now() > self.deadline {
            self.shrunk.ending = Ending::OutOfTime;
        }
        if self.shrunk.ending != Ending::Finished || self.idle_steps >= MOST_IDLE_TIMEOUTS {
            return Probe::Stop;
        }
        self.try_candidate(candidate).unwrap_or_else(|error| {
            self.shrunk.ending = error.into();
            Probe::Stop
        })
    }

    fn try_candidate(&mut self, candidate: &[u8]) -> Result<Probe, Error> {
        if (self
            .duel
            .inspector
            .ask_programs(candidate, self.of.settings)?)
        .is_some()
        {
            return Ok(Probe::Passes);
        }
        self.shrunk.runs += 1;
        (self.on_run)();
        let best: &mut Counterexample = &mut self.shrunk.best;
        match self.duel.play(candidate.to_vec())? {
            Outcome::Failed(found) if found.result.verdict == best.result.verdict => {
                let is_idle: bool = self.is_timeout && words(candidate) >= words(&best.input);
                self.idle_steps = if is_idle { self.idle_steps + 1 } else { 0 };
                *best = *found;
                self.shrunk.is_smaller = true;
                Ok(Probe::Fails)
            }
            _ => Ok(Probe::Passes),
        }
    }
}

/// The words of an input, with a long one counted as several.
fn words(input: &[u8]) -> usize {
    const LONGEST_NUMBER: usize = 20;
    let words = input.split(u8::is_ascii_whitespace);
    words.map(|word| word.len().div_ceil(LONGEST_NUMBER)).sum()
}
