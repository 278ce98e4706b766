//! Tries a solution on one generated input after another, until it fails.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::duel::{Duel, Outcome, start_of};
use super::inputs::Order;
use super::maker::Maker;
use super::{Counterexample, Match, Origin, Refusal, Supply, parallel};
use crate::judge::{Error, Fault};
use crate::run::Reuse;

/// Once a brute force takes this long on a draw, later draws stay smaller.
const SLOW_ANSWER: Duration = Duration::from_millis(700);
/// A brute force must cope with draws up to this size, which hold a handful of values.
const TINY: u64 = 20;
/// A generator is dropped after this many inputs in a row that the brute force failed on.
const MOST_STRIKES: u32 = 3;
/// If this many rounds are skipped before any is judged, the rest would be too.
const MOST_SKIPPED_AT_FIRST: u64 = 200;

pub(crate) struct Stress<'a> {
    pub supply: Supply<'a>,
    /// The seed of the first round. Each later round has the next.
    pub seed: u64,
    pub rounds: u64,
}

pub(crate) struct Search {
    /// With a counterexample, the number of its round. Otherwise how many were judged.
    pub rounds: u64,
    pub found: Option<(Origin, Counterexample)>,
    /// Rounds that gave no valid input or no answer, and the reason for the earliest.
    pub skipped: Option<(u64, String)>,
    pub was_interrupted: bool,
}

enum Stop {
    Found(u64, Origin, Box<Counterexample>),
    Refused(Refusal),
    /// No input can be judged.
    Barren,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Refused(error.into())
    }
}

/// What the threads learn, and share.
struct Tally {
    judged: AtomicU64,
    skipped: AtomicU64,
    first_skip: Mutex<Option<(u64, String)>>,
    ceiling: AtomicU64,
    strikes: Vec<AtomicU32>,
}

impl Tally {
    fn skip(&self, round: u64, reason: String) -> Result<(), Stop> {
        let mut first = self
            .first_skip
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if first.as_ref().is_none_or(|(earlier, _)| round < *earlier) {
            *first = Some((round, reason));
        }
        let skipped: u64 = self.skipped.fetch_add(1, Relaxed);
        match skipped >= MOST_SKIPPED_AT_FIRST && self.judged.load(Relaxed) == 0 {
            true => Err(Stop::Barren),
            false => Ok(()),
        }
    }
}

impl Match<'_> {
    /// Finds the earliest failing round, whatever the number of threads. `on_round` is called
    /// from any of them.
    pub fn stress(
        &self,
        stress: &Stress<'_>,
        on_round: impl Fn() + Sync,
    ) -> Result<Search, Refusal> {
        let calls = &stress.supply.generators;
        let generators = self.workshop.generators(calls)?;
        let tally = Tally {
            judged: AtomicU64::new(0),
            skipped: AtomicU64::new(0),
            first_skip: Mutex::default(),
            ceiling: AtomicU64::new(u64::MAX),
            strikes: calls.iter().map(|_| AtomicU32::new(0)).collect(),
        };
        let equip = || Ok((generators.maker(Reuse::Never), self.duel(None)?));
        let stop = parallel::for_each(stress.rounds, self.workshop.jobs, equip, |tools, round| {
            self.round(stress, round, tools, &tally)
                .inspect(|()| on_round())
        });
        let first_skip = (tally.first_skip.into_inner()).unwrap_or_else(PoisonError::into_inner);
        let mut search = Search {
            rounds: tally.judged.into_inner(),
            found: None,
            skipped: first_skip.map(|(_, reason)| (tally.skipped.into_inner(), reason)),
            was_interrupted: false,
        };
        match stop {
            Err(Stop::Found(round, origin, found)) => {
                (search.rounds, search.found) = (round + 1, Some((origin, *found)));
            }
            Err(Stop::Refused(Refusal::Failed(error))) if error.fault == Fault::Interrupted => {
                search.was_interrupted = true;
            }
            Err(Stop::Refused(refusal)) => return Err(refusal),
            Ok(()) | Err(Stop::Barren) => {
                if let (0, Some((_, reason))) = (search.rounds, &search.skipped) {
                    let message = format!("no round could be judged: {reason}");
                    return Err(Error::new(Fault::Judge, message).into());
                }
            }
        }
        Ok(search)
    }

    fn round(
        &self,
        stress: &Stress<'_>,
        round: u64,
        (maker, duel): &mut (Maker<'_>, Duel<'_>),
        tally: &Tally,
    ) -> Result<(), Stop> {
        let seed: u64 = stress.seed.wrapping_add(round);
        let order: Order<'_> = stress
            .supply
            .order(round, seed, tally.ceiling.load(Relaxed));
        let (input, origin): (Vec<u8>, Origin) = match &order {
            Order::Draw {
                shape, settings, ..
            } => {
                let input: Vec<u8> = match shape.generate(settings) {
                    Ok(input) => input,
                    Err(error) => return tally.skip(round, error.to_string()),
                };
                // A format may allow more than the validator programs do.
                if let Some(objection) = duel.inspector.ask_programs(&input, self.settings)? {
                    return tally.skip(round, format!("of an input from the format, {objection}"));
                }
                (input, Origin::Format)
            }
            Order::Call(index, _) if tally.strikes[*index].load(Relaxed) >= MOST_STRIKES => {
                return tally.skip(round, "its generator was dropped".into());
            }
            Order::Call(_, generator) => {
                let input: Vec<u8> = maker.make(generator, seed)?;
                let origin = Origin::Generator(generator.call(seed));
                if let Err(objection) = duel.inspector.check(&input, self.settings)? {
                    return Err(Stop::Refused(Refusal::Invalid {
                        subject: format!("the input from {origin}"),
                        objection: Box::new(objection),
                    }));
                }
                (input, origin)
            }
        };
        let start: String = start_of(&input);
        match (duel.play(input)?, order) {
            (Outcome::Failed(found), _) => return Err(Stop::Found(round, origin, found)),
            (Outcome::Passed, Order::Call(index, _)) => tally.strikes[index].store(0, Relaxed),
            (Outcome::Passed, Order::Draw { size, .. }) => {
                if self.is_brute && duel.answer_time > SLOW_ANSWER {
                    tally.ceiling.fetch_min(smaller(size), Relaxed);
                }
            }
            (Outcome::Unanswered(mishap), order) => {
                let reason = format!("{mishap} on an input from {origin}");
                match order {
                    Order::Draw { size, .. } if self.is_brute && size > TINY => {
                        tally.ceiling.fetch_min(smaller(size), Relaxed);
                    }
                    Order::Call(index, _) if self.is_brute => {
                        tally.strikes[index].fetch_add(1, Relaxed);
                    }
                    _ => return Err(Error::new(Fault::Judge, format!("{reason}:\n{start}")).into()),
                }
                return tally.skip(round, reason);
            }
        }
        tally.judged.fetch_add(1, Relaxed);
        Ok(())
    }
}

fn smaller(size: u64) -> u64 {
    (size / 2).max(TINY)
}
