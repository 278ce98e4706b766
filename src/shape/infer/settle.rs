//! Asks a validator which claims and bounds are real.
//!
//! Each question is an input that keeps all claims but one. If the validator accepts it, it joins
//! the tests, and the next draft no longer makes that claim.

use std::collections::HashMap;

use super::claims::{Claim, Draft};
use super::facts::Facts;
use super::row::Width;
use super::sample::Example;
use super::search::Rounds;
use super::size::{Form, Var};
use super::words::LetterSet;
use crate::shape::number;
use crate::shape::{Settings, Shape, Size};

const MOST_QUESTIONS: u32 = 400;
/// No count is tried above this, and no other value above `LARGEST_VALUE`.
const LARGEST_COUNT: i128 = 1_000_000;
const LARGEST_VALUE: i128 = i64::MAX as i128;

/// Says whether an input is valid. `None` ends the questions.
pub(crate) type Oracle<'a> = &'a mut dyn FnMut(&[u8]) -> Option<bool>;

pub(super) struct Examiner<'a> {
    oracle: Oracle<'a>,
    pub questions: u32,
    /// Questions and failed draws, which both take time.
    spent: u32,
    seed: u64,
}

/// One end of a range: of the values of a field, or of the lengths of its array.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct End {
    var: Var,
    is_length: bool,
    /// 1 for the upper end, and -1 for the lower.
    sign: i128,
}

struct Settling<'e, 'o, 'p> {
    examiner: &'e mut Examiner<'o>,
    facts: Facts<'p>,
    cases: Option<usize>,
    /// How many refusals make a no. One does where the validator likes all that the draft allows.
    patience: u32,
    confirmed: Vec<(Var, Claim)>,
    /// For each end, the nearest refused value times the sign.
    refused: HashMap<End, i128>,
}

impl<'o> Examiner<'o> {
    pub fn new(oracle: Oracle<'o>) -> Self {
        Self {
            oracle,
            questions: 0,
            spent: 0,
            seed: 0,
        }
    }

    fn ask(&mut self, input: &[u8]) -> Option<bool> {
        self.spend()?;
        self.questions += 1;
        let answer = (self.oracle)(input);
        if answer.is_none() {
            self.spent = MOST_QUESTIONS;
        }
        answer
    }

    fn spend(&mut self) -> Option<()> {
        self.spent += 1;
        (self.spent <= MOST_QUESTIONS).then_some(())
    }

    /// A small input that is `wanted`.
    fn draw(&mut self, shape: &Shape, wanted: impl Fn(&[u8]) -> bool) -> Option<Vec<u8>> {
        let mut failures = 0;
        for round in 0..40 {
            self.seed += 1;
            match shape.generate(&Settings {
                seed: self.seed,
                size: Size::Round(10 + 3 * round),
                ..Settings::default()
            }) {
                Ok(input) if wanted(&input) => return Some(input),
                Ok(input) if input.len() < 10_000 => continue,
                _ => failures += 1,
            }
            if failures == 2 {
                self.spend();
                break;
            }
        }
        None
    }

    /// How many of `count` drawn inputs the validator accepts.
    pub fn accepted(&mut self, shape: &Shape, count: u32) -> u32 {
        let mut accepts = || {
            self.draw(shape, |_| true)
                .and_then(|input| self.ask(&input))
        };
        (0..count).filter(|_| accepts() == Some(true)).count() as u32
    }

    /// The facts, with those of all the inputs that the validator accepted.
    pub fn settle<'p>(
        &mut self,
        facts: Facts<'p>,
        cases: Option<usize>,
        is_reliable: bool,
    ) -> Facts<'p> {
        let patience = if is_reliable { 1 } else { 3 };
        let mut settling = Settling {
            examiner: self,
            facts,
            cases,
            patience,
            confirmed: Vec::new(),
            refused: HashMap::new(),
        };
        settling.run();
        settling.facts
    }
}

/// The numbers that bounds usually are, in order.
fn round_numbers() -> Vec<i128> {
    let decimal = (0..=18).flat_map(|zeros| [1, 2, 3, 5].map(|digit| digit * 10_i128.pow(zeros)));
    let mut numbers: Vec<_> = decimal
        .chain([(1 << 31) - 1, LARGEST_VALUE])
        .flat_map(|number| [number, -number])
        .chain([0])
        .collect();
    numbers.sort_unstable();
    numbers
}

impl Settling<'_, '_, '_> {
    fn draft(&self) -> Draft<'_> {
        Draft::new(&self.facts, self.cases, false)
    }

    /// Claims come first, then small sizes, then large ones. One answer can open up earlier questions.
    fn run(&mut self) -> Option<()> {
        self.widen_alphabets()?;
        for is_exact in [false, true] {
            self.challenge_claims()?;
            for (sign, wants_counts) in [(-1, true), (-1, false), (1, false), (1, true)] {
                for (end, is_count) in self.ends(sign) {
                    if is_count == wants_counts {
                        self.push(end, is_count, is_exact)?;
                    }
                }
                self.challenge_claims()?;
            }
        }
        Some(())
    }

    /// `Some(None)` if no such input could be drawn.
    fn try_out(&mut self, text: &str, wanted: impl Fn(&[u8]) -> bool) -> Option<Option<bool>> {
        let Ok(shape) = Shape::parse(text) else {
            return Some(None);
        };
        let mut answer = None;
        for _ in 0..self.patience {
            let Some(input) = self.examiner.draw(&shape, &wanted) else {
                break;
            };
            if self.examiner.ask(&input)? {
                let mut facts = self.facts.clone();
                let fits = facts.observe(&Example::whole(&input)).is_ok();
                if fits {
                    self.facts = facts;
                }
                return Some(Some(fits));
            }
            answer = Some(false);
        }
        (self.examiner.spent <= MOST_QUESTIONS).then_some(answer)
    }

    /// The answer for the first of these descriptions that gives such an input.
    fn try_first(
        &mut self,
        texts: &[String],
        wanted: impl Fn(&[u8]) -> bool,
    ) -> Option<Option<bool>> {
        for text in texts {
            if let Some(answer) = self.try_out(text, &wanted)? {
                return Some(Some(answer));
            }
        }
        Some(None)
    }

    fn challenge_claims(&mut self) -> Option<()> {
        let mut tried = self.confirmed.clone();
        loop {
            let mut draft = self.draft();
            let strict = Shape::parse(&draft.render()).ok()?;
            let claims = draft.rules.iter().enumerate().flat_map(|(var, rules)| {
                rules.claims.iter().map(move |claim| (var, claim.clone()))
            });
            // Limits on size are met by large inputs only, and follow from the bounds on counts.
            let mut open = claims.filter(|own| {
                !tried.contains(own) && !matches!(own.1, Claim::FileTotal(_) | Claim::Product(_))
            });
            let Some((var, claim)) = open.next() else {
                return Some(());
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
            // `<` may really be `<=`, so that is tried before no bound at all.
            let mut texts = vec![draft.render()];
            if let Some(weaker) = weaker {
                draft.rules[var].claims.push(weaker);
                texts.insert(0, draft.render());
            }
            tried.push((var, claim.clone()));
            if self.try_first(&texts, |input| strict.validate(input).is_err())? == Some(false) {
                self.confirmed.push((var, claim));
            }
        }
    }

    /// A validator that takes the last letter of a class is held to take them all.
    fn widen_alphabets(&mut self) -> Option<()> {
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
                let strict = Shape::parse(&draft.render()).ok()?;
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
                if self.try_out(&text, |input| {
                    input.contains(&missing) && strict.validate(input).is_err()
                })? == Some(true)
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
        Some(())
    }

    /// The ends that can move, each with whether the input grows with it.
    fn ends(&self, sign: i128) -> Vec<(End, bool)> {
        let (draft, plan) = (self.draft(), self.facts.plan);
        let mut ends = Vec::new();
        for (var, field) in plan.fields.iter().enumerate() {
            let rules = &draft.rules[var];
            let is_free = match field.width {
                None => plan
                    .loops
                    .iter()
                    .any(|own| own.index == var && !matches!(own.rounds, Rounds::Counted(_))),
                Some(_) => {
                    rules.equals().is_none()
                        && !draft.is_choice(var)
                        && draft.graph_of(var).is_none()
                        && rules.alphabets.len() <= 2
                }
            };
            let is_count =
                rules.is_count || field.width.is_none() || self.facts.types[var].is_word();
            ends.extend(is_free.then_some((
                End {
                    var,
                    is_length: false,
                    sign,
                },
                is_count,
            )));
            ends.extend((field.width == Some(Width::Rest)).then_some((
                End {
                    var,
                    is_length: true,
                    sign,
                },
                true,
            )));
        }
        ends
    }

    /// What the tests show of an end, times its sign.
    fn shown(&self, end: End) -> i128 {
        let own = &self.facts.fields[end.var];
        let (low, high) = if end.is_length { own.lengths } else { own.span }.ends();
        end.sign * if end.sign > 0 { high } else { low }
    }

    /// Moves an end outwards: one step, then by halving the round numbers, then all numbers if `is_exact`.
    fn push(&mut self, end: End, is_count: bool, is_exact: bool) -> Option<()> {
        let own_type = self.facts.types[end.var];
        let unit = if end.is_length {
            1
        } else {
            10_i128.pow(own_type.places().most)
        };
        let may_be_empty = end.is_length
            || !own_type.is_word()
            || self.facts.plan.fields[end.var].width == Some(Width::Text);
        let furthest = match (is_count, end.sign) {
            (true, 1) => LARGEST_COUNT,
            (true, _) => i128::from(may_be_empty) - 1,
            (false, _) => (LARGEST_VALUE * unit).min(10_i128.pow(35)),
        };
        let step = if self.draft().rules[end.var]
            .claims
            .iter()
            .any(|claim| matches!(claim, Claim::Parity(_)))
        {
            2
        } else {
            1
        };
        let mut wall = self
            .refused
            .get(&end)
            .map_or(furthest + 1, |&refused| refused);
        let (mut has_moved, mut has_tried_edge) = (false, false);
        while self.shown(end) + step < wall {
            let shown = self.shown(end);
            let rounds: Vec<_> = round_numbers()
                .into_iter()
                .map(|number| number * unit)
                .filter(|&number| shown + step < number && number < wall)
                .collect();
            let goal = match rounds.get(rounds.len() / 2) {
                _ if !has_moved => shown + step,
                Some(&round) => round,
                None if !is_exact => break,
                None if !has_tried_edge => {
                    has_tried_edge = true;
                    wall - 1
                }
                None => shown.midpoint(wall),
            };
            let goal = goal - (goal - shown) % step;
            let word = number::spell(end.sign * goal, own_type.places());
            let has_goal = |input: &[u8]| {
                is_count
                    || input
                        .split(u8::is_ascii_whitespace)
                        .any(|own| own == word.as_bytes())
            };
            let answer = self.try_first(&self.pinned(end, end.sign * goal, is_count), has_goal)?;
            if answer == Some(false) {
                self.refused.insert(end, goal);
            }
            if self.shown(end) < goal {
                wall = goal;
            }
            has_moved = true;
        }
        Some(())
    }

    /// Descriptions whose inputs put an end at `goal`: with all other counts least, and with them free.
    fn pinned(&self, end: End, goal: i128, is_count: bool) -> Vec<String> {
        let describe = |is_least: bool| {
            let mut draft = self.draft();
            for (var, rules) in draft.rules.iter_mut().enumerate() {
                rules
                    .claims
                    .retain(|claim| !matches!(claim, Claim::FileTotal(_) | Claim::Product(_)));
                if is_least
                    && var != end.var
                    && (rules.is_count || self.facts.plan.fields[var].width.is_none())
                {
                    let least = rules.range.0.max(1).min(rules.range.1);
                    rules.range = (least, least);
                }
            }
            let rules = &mut draft.rules[end.var];
            // Distinct values need others beside the one at the end.
            let inner = if is_count || is_least && !rules.has(&Claim::Distinct) {
                goal
            } else {
                goal - end.sign * 8
            };
            *if end.is_length {
                &mut rules.lengths
            } else {
                &mut rules.range
            } = (goal.min(inner), goal.max(inner));
            self.make_room(&mut draft, end.var)?;
            Some(draft.render())
        };
        [true, false].into_iter().filter_map(describe).collect()
    }

    /// Moves the ranges of other values so that their claims can hold beside the pinned one.
    fn make_room(&self, draft: &mut Draft, pinned: Var) -> Option<()> {
        for var in (0..=pinned)
            .rev()
            .filter(|&var| !self.draft().is_index(var))
        {
            let rules = draft.rules[var].clone();
            let bounds = rules
                .uppers()
                .map(|size| (size, true))
                .chain(rules.lowers().map(|size| (size, false)));
            for (size, is_upper) in bounds {
                let Form::Of(other) = size.form else { continue };
                let Some(shown) = self
                    .facts
                    .fields
                    .get(other)
                    .filter(|_| !draft.is_index(other) && self.facts.scale(var, other) == 1)
                    .map(|own| own.span)
                else {
                    continue;
                };
                let range = &mut draft.rules[other].range;
                if is_upper {
                    let needed =
                        Some(rules.range.0 - size.offset).filter(|&needed| needed <= shown.most)?;
                    *range = (
                        range.0.max(needed),
                        range.1.max(
                            (rules.range.1 - size.offset)
                                .min(needed + 8)
                                .min(shown.most),
                        ),
                    );
                } else {
                    let needed = Some(rules.range.1 - size.offset)
                        .filter(|&needed| needed >= shown.least)?;
                    *range = (range.0.min(needed), range.1.min(needed));
                }
            }
        }
        for var in pinned + 1..draft.rules.len() {
            let rules = draft.rules[var].clone();
            let (mut low, mut high) = rules.range;
            for (_, most) in rules.lowers().filter_map(|size| draft.reach(var, size)) {
                high = high.max(most);
            }
            for (least, most) in rules.uppers().filter_map(|size| draft.reach(var, size)) {
                let is_sized = rules.is_count || self.facts.types[var].is_word();
                low = if is_sized { low.min(least.max(1)) } else { low };
                high = if rules.has(&Claim::Distinct) {
                    high.max(most)
                } else {
                    high
                };
            }
            draft.rules[var].range = (low, high);
        }
        Some(())
    }
}
