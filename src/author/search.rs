//! Hands one valid, answered input after another to a caller that looks for something.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::corpus::{Corpus, digits_of, words_of};
use super::generators::GeneratorRunner;
use super::inputs::{Feedback, Made, Relearned};
use super::patience::SMALL_INPUT;
use super::{InputSource, NewTest, Origin, Refusal, Unusable, VetterSession, parallel};
use crate::judge::{Error, Fault};

/// Once a brute force takes this long on an input, later ones stay smaller.
const SLOW_ANSWER: Duration = Duration::from_millis(700);
/// A brute force must cope with draws up to this size, which hold a handful of values.
const TINY: u64 = 20;
/// A generator is dropped after this many inputs in a row that the brute force failed on.
const MOST_STRIKES: u32 = 3;
/// If this many rounds are skipped before any is judged, the rest would be too.
const MOST_SKIPPED_AT_FIRST: u64 = 200;

/// A search ends with whichever of `rounds` and `time` runs out first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// The seed of the first round. Each later round has the next.
    pub seed: u64,
    pub rounds: u64,
    pub time: Option<Duration>,
}

/// What the caller makes of one test.
pub(crate) enum Step<T> {
    Next,
    Skip(Unusable),
    Stop(T),
}

pub(crate) struct Search<T> {
    /// If it was stopped, the number of that round. Otherwise how many were judged.
    pub rounds: u64,
    pub found: Option<(NewTest, T)>,
    /// Rounds that gave no input, no answer or a disputed one, and the reason for the earliest.
    pub skipped: Option<(u64, String)>,
    /// Edits and inferred draws that proved or seemed invalid, as many are bound to.
    pub invalid: u64,
    /// Judged rounds that the validators did not see, since nothing came of them.
    pub unvalidated: u64,
    pub was_interrupted: bool,
}

enum Stop<T> {
    Found(Box<NewTest>, T),
    Refused(Refusal),
    /// The time is up, or no input can be judged.
    Ended,
}

impl<T> From<Error> for Stop<T> {
    fn from(error: Error) -> Self {
        Self::Refused(error.into())
    }
}

/// What the threads learn, and share.
#[derive(Default)]
struct Tally {
    judged: AtomicU64,
    /// Those of the judged that are valid and no stored test.
    fresh: AtomicU64,
    unvalidated: AtomicU64,
    skipped: Reasons,
    invalid: Reasons,
    ceiling: AtomicU64,
    strikes: Vec<AtomicU32>,
    /// The extents of guessed inputs that the reference was too slow for.
    too_slow: Mutex<Vec<Extent>>,
    corpus: Corpus,
    relearned: Relearned,
}

/// A count of rounds, with the earliest one's reason.
#[derive(Default)]
struct Reasons(AtomicU64, Mutex<Option<(u64, String)>>);

/// What makes an input slow: its length, and the digits of its largest number.
#[derive(Clone, Copy)]
struct Extent(usize, usize);

impl Extent {
    fn of(input: &[u8]) -> Self {
        let digits = words_of(input).filter_map(digits_of).max();
        Self(input.len(), digits.unwrap_or(0))
    }

    fn reaches(self, other: Self) -> bool {
        self.0 >= other.0 - other.0 / 4 && self.1 >= other.1
    }
}

impl Reasons {
    fn add(&self, round: u64, reason: String) {
        let mut first = self.1.lock().unwrap_or_else(PoisonError::into_inner);
        if first.as_ref().is_none_or(|(earlier, _)| round < *earlier) {
            *first = Some((round, reason));
        }
        self.0.fetch_add(1, Relaxed);
    }

    fn into_inner(self) -> Option<(u64, String)> {
        let first = self.1.into_inner().unwrap_or_else(PoisonError::into_inner);
        first.map(|(_, reason)| (self.0.into_inner(), reason))
    }
}

impl Tally {
    fn is_barren(&self) -> bool {
        let lost = self.skipped.0.load(Relaxed) + self.invalid.0.load(Relaxed);
        lost >= MOST_SKIPPED_AT_FIRST && self.fresh.load(Relaxed) == 0
    }

    fn set_aside(&self, round: u64, origin: &Origin, unusable: &Unusable) {
        let reason = match unusable {
            Unusable::Invalid(objection) => format!("of an input from {origin}, {objection}"),
            _ => format!("{unusable} on an input from {origin}"),
        };
        match unusable {
            Unusable::Invalid(_) | Unusable::Suspect(_) if !origin.is_authored() => {
                self.invalid.add(round, reason)
            }
            _ => self.skipped.add(round, reason),
        }
    }

    /// Keeps later inputs from the same source below this one.
    fn stay_below(&self, origin: &Origin, size: Option<u64>, extent: Extent) {
        if let Some(size) = size {
            self.ceiling.fetch_min((size / 2).max(TINY), Relaxed);
        }
        if matches!(origin, Origin::Edit(_) | Origin::Inferred) {
            (self.too_slow.lock().unwrap_or_else(PoisonError::into_inner)).push(extent);
        }
    }
}

impl InputSource<'_> {
    /// Ends at the earliest round whose `step` stops it, whatever the number of threads. Each thread
    /// has a state from `init`, and calls `on_round`.
    pub fn search<State, T: Send>(
        &self,
        budget: Budget,
        init: impl Fn() -> Result<State, Error> + Sync,
        step: impl Fn(&mut State, &mut VetterSession<'_>, &mut NewTest) -> Result<Step<T>, Error> + Sync,
        on_round: impl Fn() + Sync,
    ) -> Result<Search<T>, Refusal> {
        let vetter = self.vetter;
        let tally = Tally {
            ceiling: AtomicU64::new(u64::MAX),
            strikes: self.generators.iter().map(|_| AtomicU32::new(0)).collect(),
            ..Tally::default()
        };
        let started = Instant::now();
        let equip = || {
            let runner = self.programs.runner(vetter.options.reuse);
            Ok((runner, vetter.session()?, init()?))
        };
        let stop = parallel::for_each(budget.rounds, vetter.tools.jobs, equip, |own, round| {
            let (runner, session, state) = own;
            let is_late = budget.time.is_some_and(|time| started.elapsed() >= time);
            let played = if is_late || tally.is_barren() {
                Err(Stop::Ended)
            } else {
                let place = (round, budget.seed.wrapping_add(round));
                self.round(place, runner, session, &tally, |session, test| {
                    step(state, session, test)
                })
            };
            (played.inspect(|()| on_round())).inspect_err(|_| tally.corpus.close_at(round))
        });

        let is_hollow = tally.judged.load(Relaxed) == 0 || tally.is_barren();
        let invalid = tally.invalid.into_inner();
        let mut search = Search {
            rounds: tally.judged.into_inner(),
            found: None,
            skipped: tally.skipped.into_inner(),
            invalid: invalid.as_ref().map_or(0, |it| it.0),
            unvalidated: tally.unvalidated.into_inner(),
            was_interrupted: false,
        };
        match stop {
            Err(Stop::Found(test, found)) => {
                (search.rounds, search.found) = (test.round + 1, Some((*test, found)));
            }
            Err(Stop::Refused(Refusal::Failed(error))) if error.fault == Fault::Interrupted => {
                search.was_interrupted = true;
            }
            Err(Stop::Refused(refusal)) => return Err(refusal),
            Ok(()) | Err(Stop::Ended) => {
                let lost = search.skipped.as_ref().or(invalid.as_ref());
                if let Some((_, reason)) = lost.filter(|_| is_hollow) {
                    let message = format!("no round could be judged: {reason}");
                    return Err(Error::new(Fault::Judge, message).into());
                }
            }
        }
        Ok(search)
    }

    fn round<T>(
        &self,
        (round, seed): (u64, u64),
        runner: &mut GeneratorRunner<'_>,
        session: &mut VetterSession<'_>,
        tally: &Tally,
        step: impl FnOnce(&mut VetterSession<'_>, &mut NewTest) -> Result<Step<T>, Error>,
    ) -> Result<(), Stop<T>> {
        let mut corpus = tally.corpus.view(round);
        let feedback = Feedback {
            corpus: &corpus,
            relearned: &tally.relearned,
            ceiling: tally.ceiling.load(Relaxed),
            is_dropped: &|index| tally.strikes[index].load(Relaxed) >= MOST_STRIKES,
        };
        let answered = match self.make(runner, (round, seed), &feedback)? {
            Ok(made) => self.answer(round, made, session, tally)?,
            Err(reason) => {
                tally.skipped.add(round, reason);
                None
            }
        };
        let Some(mut test) = answered else {
            return Ok(());
        };
        match step(session, &mut test)? {
            Step::Stop(found) => return Err(Stop::Found(Box::new(test), found)),
            Step::Skip(unusable) => {
                tally.set_aside(round, &test.origin, &unusable);
                return Ok(());
            }
            Step::Next => {}
        }
        if self.edits_tests() && corpus.wants(&test) && session.validate(&mut test)?.is_ok() {
            corpus.keep(&test);
        }
        let counter = match (test.validity, &test.origin) {
            (Some(Err(objection)), origin) => {
                tally.set_aside(round, origin, &Unusable::Invalid(objection));
                return Ok(());
            }
            (_, Origin::Test(_)) => None,
            (Some(Ok(())), _) => Some(&tally.fresh),
            (None, _) => Some(&tally.unvalidated),
        };
        for counter in counter.into_iter().chain([&tally.judged]) {
            counter.fetch_add(1, Relaxed);
        }
        Ok(())
    }

    /// `None` where the input is set aside. A fault of what a person wrote ends the search.
    fn answer(
        &self,
        round: u64,
        made: Made,
        session: &mut VetterSession<'_>,
        tally: &Tally,
    ) -> Result<Option<NewTest>, Refusal> {
        let Made {
            input,
            origin,
            size,
            generator,
        } = made;
        let is_brute = self.vetter.options.against.is_some();
        let (extent, start) = (Extent::of(&input), NewTest::start_of(&input));
        let too_slow = tally
            .too_slow
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if !origin.is_authored() && too_slow.iter().any(|&slow| extent.reaches(slow)) {
            return Ok(None);
        }
        drop(too_slow);
        // An accepted solution is not too slow for a small input: that breaks some promise.
        let may_be_too_large = is_brute || input.len() > SMALL_INPUT;
        let strikes = generator.map(|index| &tally.strikes[index]);
        let started = Instant::now();
        let unusable = match session.answer(input, origin.clone())? {
            Ok(test) => {
                strikes.inspect(|strikes| strikes.store(0, Relaxed));
                if is_brute && test.answer_time > SLOW_ANSWER {
                    tally.stay_below(&origin, size, extent);
                }
                return Ok(Some(NewTest { round, ..test }));
            }
            Err(unusable) => unusable,
        };
        match (&unusable, strikes) {
            (Unusable::Invalid(objection), Some(_)) => {
                return Err(Refusal::Invalid {
                    subject: format!("the input from {origin}"),
                    objection: Box::new(objection.clone()),
                });
            }
            (Unusable::Unanswered(_), Some(strikes)) if is_brute => {
                strikes.fetch_add(1, Relaxed);
            }
            (Unusable::Unanswered(mishap), _) if origin.is_authored() => {
                if !is_brute || size.is_some_and(|size| size <= TINY) {
                    let message = format!("{mishap} on an input from {origin}:\n{start}");
                    return Err(Error::new(Fault::Judge, message).into());
                }
                tally.stay_below(&origin, size, extent);
            }
            (Unusable::Unanswered(_), _) if may_be_too_large && started.elapsed() > SLOW_ANSWER => {
                tally.stay_below(&origin, size, extent);
            }
            _ => {}
        }
        tally.set_aside(round, &origin, &unusable);
        Ok(None)
    }
}

impl<T> From<Refusal> for Stop<T> {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}
