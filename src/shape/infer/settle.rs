//! Asks a validator which layout, claims and bounds are real.
//!
//! Each question is an input that keeps all claims but one. If the validator accepts it, it joins
//! the tests, and the next draft no longer makes that claim.

use super::draft::Claim;
use super::ends::Refusals;
use super::examiner::{Examiner, Exhausted, Inquiry, Reply, Scale};
use super::facts::Facts;
use super::size::Var;
use super::words::LetterSet;
use crate::shape::Shape;

/// A validator sees this many inputs of a layout.
const TRIALS: u32 = 6;
/// Where it refuses some, it sees this many more. What the accepted ones share may be the reason.
const RETRIALS: u32 = 40;

/// What a validator made of a layout.
#[derive(Clone, Copy, Default)]
pub(super) struct Trial {
    accepted: u32,
    /// The values that may not change at all. They mostly count something that the layout misses.
    stuck: u32,
}

impl Trial {
    pub fn is_convincing(self) -> bool {
        self.doubt() == (false, false, 0)
    }

    pub fn doubt(self) -> (bool, bool, u32) {
        (self.accepted == 0, 2 * self.accepted < TRIALS, self.stuck)
    }

    fn patience(self) -> u32 {
        if self.accepted == TRIALS { 1 } else { 3 }
    }
}

pub(super) fn try_layout(examiner: &mut Examiner, facts: Facts, cases: Option<usize>) -> Trial {
    let mut inquiry = Inquiry {
        examiner,
        facts,
        cases,
        patience: 2,
    };
    let accepted = inquiry.accepted(TRIALS).unwrap_or(0);
    let stuck = match accepted {
        0 => 0,
        _ => inquiry.stuck_values().unwrap_or(0),
    };
    Trial { accepted, stuck }
}

/// The facts, with those of all the inputs that the validator accepted.
pub(super) fn settle<'p>(
    examiner: &mut Examiner,
    facts: Facts<'p>,
    cases: Option<usize>,
    trial: Trial,
) -> Facts<'p> {
    let mut inquiry = Inquiry {
        examiner,
        facts,
        cases,
        patience: trial.patience(),
    };
    // What was learnt before the budget ran out still holds.
    let _ = inquiry.settle();
    inquiry.facts
}

impl Inquiry<'_, '_, '_> {
    /// Claims come first, then small sizes, then large ones. One answer can open up earlier questions.
    fn settle(&mut self) -> Result<(), Exhausted> {
        let (mut confirmed, mut refusals) = (Vec::new(), Refusals::new());
        self.widen_alphabets()?;
        self.challenge_claims(&mut confirmed)?;
        for is_exact in [false, true] {
            for (sign, are_counts) in [(-1, true), (-1, false), (1, false), (1, true)] {
                self.push_all(sign, are_counts, is_exact, &mut refusals)?;
                self.challenge_claims(&mut confirmed)?;
            }
            if !is_exact {
                self.push_all(1, true, true, &mut refusals)?;
                self.release_positions()?;
                self.challenge_claims(&mut confirmed)?;
                // Claims and values that have gone since may have kept a count from moving.
                refusals.retain(|end, &mut (goal, reply)| {
                    reply == Reply::Refused && !(end.is_count && goal < 0)
                });
            }
        }
        self.push_together()?;
        if self.accepted(TRIALS)? < TRIALS {
            self.accepted(RETRIALS)?;
        }
        self.challenge_claims(&mut confirmed)
    }

    /// Breaks each claim that is not `confirmed` yet, and keeps the others.
    fn challenge_claims(&mut self, confirmed: &mut Vec<(Var, Claim)>) -> Result<(), Exhausted> {
        let mut tried = confirmed.clone();
        loop {
            let mut draft = self.draft();
            let strict = Shape::parse(&draft.render()).or(Err(Exhausted))?;
            let claims = draft.rules.iter().enumerate().flat_map(|(var, rules)| {
                rules.claims.iter().map(move |claim| (var, claim.clone()))
            });
            // Only large inputs reach the limits on size, which `push_together` moves.
            let mut open = claims.filter(|own| {
                !tried.contains(own) && !matches!(own.1, Claim::FileTotal(_) | Claim::Product(_))
            });
            let Some((var, claim)) = open.next() else {
                return Ok(());
            };
            drop(open);
            draft.rules[var].claims.retain(|own| *own != claim);
            // The range alone may leave no room to break a bound.
            let range = draft.rules[var].range;
            let weaker = match claim {
                Claim::AtMost(size) => {
                    draft.rules[var].range.1 = range
                        .1
                        .max(draft.reach(var, size).map_or(range.1, |reach| reach.0 + 1));
                    (size.offset == -1).then_some(Claim::AtMost(size.form.plus(0)))
                }
                Claim::AtLeast(size) => {
                    draft.rules[var].range.0 = range
                        .0
                        .min(draft.reach(var, size).map_or(range.0, |reach| reach.1 - 1));
                    (size.offset == 1).then_some(Claim::AtLeast(size.form.plus(0)))
                }
                _ => None,
            };
            tried.push((var, claim.clone()));
            let without = draft.render();
            // `<` may really be `<=`, so that is tried before no bound at all.
            let relaxed = weaker.clone().map(|weaker| {
                draft.rules[var].claims.push(weaker);
                draft.render()
            });
            let breaks = |input: &[u8]| strict.validate(input).is_err();
            let kept = weaker.map_or((var, claim.clone()), |weaker| (var, weaker));
            let reply = match relaxed {
                Some(text) => self.ask(&[(text, Scale::Small)], breaks)?,
                None => Reply::Unasked,
            };
            if reply == Reply::Refused {
                confirmed.push((var, claim));
            } else if reply == Reply::Unasked
                && !confirmed.contains(&kept)
                && self.ask(&[(without, Scale::Small)], breaks)? == Reply::Refused
            {
                confirmed.push(kept);
            }
        }
    }

    /// A validator that takes the last letter of a class is held to take them all.
    fn widen_alphabets(&mut self) -> Result<(), Exhausted> {
        for var in 0..self.facts.fields.len() {
            for class in [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9'] {
                let mut draft = self.draft();
                let is_choice = draft.is_choice(var);
                let has_some = |set: &LetterSet| class.clone().any(|letter| set.contains(letter));
                let alphabets = draft.rules[var].alphabets.clone();
                let Some(missing) = class.clone().rev().find(|&letter| {
                    alphabets
                        .iter()
                        .any(|set| has_some(set) && !set.contains(letter))
                }) else {
                    continue;
                };
                if is_choice || alphabets.len() > 2 {
                    continue;
                }
                let strict = Shape::parse(&draft.render()).or(Err(Exhausted))?;
                let widened = |set: &LetterSet| {
                    if has_some(set) {
                        set.letters()
                            .filter(|letter| !class.contains(letter))
                            .chain([missing, *class.start()])
                            .collect()
                    } else {
                        *set
                    }
                };
                draft.rules[var].alphabets = alphabets.iter().map(widened).collect();
                let text = draft.render();
                if self.ask(&[(text, Scale::Small)], |input| {
                    input.contains(&missing) && strict.validate(input).is_err()
                })? == Reply::Accepted
                {
                    let first = if alphabets.len() == 2
                        && class.contains(&b'0')
                        && !alphabets[0].contains(b'0')
                    {
                        b'0'
                    } else {
                        0
                    };
                    for (position, set) in self.facts.fields[var]
                        .words
                        .positions
                        .iter_mut()
                        .enumerate()
                        .filter(|(_, set)| has_some(set))
                    {
                        class
                            .clone()
                            .filter(|&letter| position > 0 || letter != first)
                            .for_each(|letter| set.insert(letter));
                    }
                }
            }
        }
        Ok(())
    }
}
