//! Chooses one value.

use super::generator::{Drawn, Generator, Item, Sum, unsatisfiable};
use super::overrides::Pin;
use super::spread::Spread;
use super::style::Style;
use crate::shape::expr::Expr;
use crate::shape::model::{Kind, Letters, Slot, Term, Variable};
use crate::shape::number::{self, LARGEST, Places};

/// The most rounds of an `until` block that has no bound of its own.
const UNBOUNDED_ROUNDS: i128 = 100;

/// The slack at which a draw has failed some forty times.
const STUCK: u32 = 10;

/// How often a value is drawn again to keep it out of a count.
const COUNT_TRIES: u32 = 50;

/// A single value: it is the last of one.
const ALONE: (i128, i128) = (1, 1);

impl Generator<'_> {
    pub fn number(&mut self, slot: Slot) -> Drawn<i128> {
        let (low, high) = self.range(slot)?;
        Ok(self.within(slot, low, high))
    }

    /// What the description and the overrides leave open for a variable.
    pub fn range(&mut self, slot: Slot) -> Drawn<(i128, i128)> {
        let variable: &Variable = &self.shape.variables[slot];
        let (mut low, mut high) = (
            self.value(&variable.low.expr)?,
            self.value(&variable.high.expr)?,
        );
        let pin: Option<&Pin> = self.overrides.of(slot).value.as_ref();
        if let Kind::Word(letters) = &variable.kind {
            low = low.max((!letters.is_text).into());
        }
        if let Some(graph) = &variable.edges_of
            && let Some(vertices) = graph.vertices.expr.value(&self.values)
        {
            let (fewest, most) = graph.edge_range(vertices);
            (low, high) = (low.max(fewest), high.min(most));
        }
        if let Some(Pin::Between(least, most)) = pin {
            (low, high) = (
                low.max(self.value(&least.expr)?),
                high.min(self.value(&most.expr)?),
            );
        } else if variable.kind == Kind::Rounds && high == LARGEST {
            high = UNBOUNDED_ROUNDS.max(low);
        }
        if low > high {
            let name: &str = &variable.name;
            return unsatisfiable(format!(
                "{name} would have to be from {low} to {high}, given the values before it, which `= max` can raise"
            ));
        }
        high = self.share_of_sums(slot, low, high);
        if self.case_count == Some(slot) {
            high = high.min(self.most_cases()).max(low);
        }
        Ok(match pin {
            Some(Pin::Min) => (low, low),
            Some(Pin::Max) => (high, high),
            Some(Pin::Between(..) | Pin::Spread(_)) => (low, high),
            None if !variable.is_count => (low, high),
            None if self.leaves_room_for_max(slot) => (low, low),
            None => {
                let reach: i128 = self.reach().min(self.volume / self.runs.max(1) + 1);
                (low, high.min(low + reach.max(self.slack.into())))
            }
        })
    }

    /// `n = max` under a bound on the sum of n means few cases, unless their number is given too.
    fn leaves_room_for_max(&self, slot: Slot) -> bool {
        let is_max = |&slot: &Slot| matches!(self.overrides.of(slot).value, Some(Pin::Max));
        self.case_count == Some(slot) && self.sums.iter().any(|sum| sum.slots.iter().any(is_max))
    }

    /// Lowers `high` so that each run still to come gets as much of every sum as this one.
    fn share_of_sums(&mut self, slot: Slot, low: i128, mut high: i128) -> i128 {
        for sum in self.sums.iter().filter(|sum| sum.slots.contains(&slot)) {
            let left: i128 = sum.most.saturating_sub(self.values.numbers[sum.slot]);
            let share: i128 = left / self.runs_left.max(1);
            let mut fits: i128 = low;
            let mut guess: i128 = high;
            while fits < high {
                self.values.numbers[slot] = guess;
                match self.least_term(sum, slot) {
                    Some(term) if term <= share => fits = guess,
                    _ => high = guess - 1,
                }
                guess = fits + (high - fits + 1) / 2;
            }
        }
        high
    }

    /// How many cases the sums leave room for, if each is as small as it may be.
    fn most_cases(&mut self) -> i128 {
        let mut most: i128 = LARGEST;
        for sum in self.sums.iter().filter(|sum| sum.is_in_each_case) {
            if let Some(count) = self.case_count
                && sum.slots.iter().all(|&slot| slot > count)
                && let Some(term @ 1..) = self.least_term(sum, count)
            {
                most = most.min(sum.most / term);
            }
        }
        most
    }

    /// The term of a sum if all its variables after `known` are at their least.
    fn least_term(&mut self, sum: &Sum, known: Slot) -> Option<i128> {
        for &later in sum.slots.iter().filter(|&&slot| slot > known) {
            let least: &Expr = match &self.overrides.of(later).value {
                Some(Pin::Between(least, _)) => &least.expr,
                _ => &self.shape.variables[later].low.expr,
            };
            self.values.numbers[later] = least.value(&self.values)?;
        }
        sum.term.value(&self.values)
    }

    pub fn reach(&self) -> i128 {
        self.reach << self.slack.min(64)
    }

    /// A value from a `range`, in the style of the file.
    pub fn within(&mut self, slot: Slot, low: i128, high: i128) -> i128 {
        let Places { fewest, most, .. } = self.shape.variables[slot].precision();
        // Small decimals are round ones, which a reader can follow.
        let fewest = if self.style == Style::Uniform {
            fewest
        } else {
            0
        };
        if fewest < most {
            let unit = 10_i128.pow(most - self.random.between(fewest.into(), most.into()) as u32);
            let (least, most) = (-(-low).div_euclid(unit), high.div_euclid(unit));
            if least <= most {
                return self.styled(slot, least, most) * unit;
            }
        }
        self.styled(slot, low, high)
    }

    fn spread(&mut self, spread: Spread, low: i128, high: i128) -> i128 {
        let high = high.max(low);
        // The width is divided first, because its product with a count could overflow.
        let at = |part: i128, whole: i128| {
            let (width, whole) = (high - low, whole.clamp(1, u32::MAX.into()));
            let part = part.clamp(0, whole);
            low + width / whole * part + width % whole * part / whole
        };
        let (centre, reach) = match spread {
            Spread::Around { thousandths, reach } => (at(thousandths, 1000), reach),
            Spread::NearZero(reach) => (number::simplest(low, high), reach),
            Spread::Ends(reach) => (self.random.pick(&[low, high]), reach),
            Spread::Magnitudes => {
                let digits = (high - low + 1).ilog2();
                (
                    number::simplest(low, high),
                    2 << self.random.between(0, digits.into()),
                )
            }
            Spread::Rising => (at(self.runs - self.runs_left, self.runs - 1), 0),
            Spread::Falling => (at(self.runs_left - 1, self.runs - 1), 0),
        };
        (self.random).between(low.max(centre - reach), high.min(centre + reach))
    }

    fn styled(&mut self, slot: Slot, low: i128, high: i128) -> i128 {
        let variable = &self.shape.variables[slot];
        // A condition that keeps failing, such as `n * m <= 1e5`, may hold only for small values.
        if self.slack >= STUCK && low < high && self.random.below(2) == 0 {
            let reach: i128 = 1 << self.random.between(0, (high - low).ilog2().into());
            let (low, high) = window(Style::Small, low, high, reach);
            return self.random.between(low, high);
        }
        if let Some(Pin::Spread(spread)) = self.overrides.of(slot).value
            && (self.slack < STUCK || variable.is_count)
        {
            return self.spread(spread, low, high);
        }
        if variable.is_count && self.style != Style::Uniform {
            let any: i128 = self.random.between(low, high);
            return self
                .random
                .pick(&[low, high, high, any, any, any, any, any]);
        }
        if !matches!(variable.kind, Kind::Number { .. }) {
            return self.random.between(low, high);
        }
        let style: Style = match self.style {
            Style::Mixed => match self.random.below(8) {
                0 => return low,
                1 => return high,
                2 | 3 => return self.random.pick(&self.recent).clamp(low, high),
                4 | 5 => Style::Small,
                6 => Style::Large,
                _ => Style::Uniform,
            },
            style => style,
        };
        let (low, high) = window(style, low, high, self.reach());
        let value: i128 = self.random.between(low, high);
        if self.style == Style::Mixed {
            self.recent[self.random.below(self.recent.len())] = value;
        }
        value
    }

    /// One value from a `range`, with its text. `place` says how many elements are left, of how many.
    pub fn item(&mut self, slot: Slot, range: (i128, i128), place: (i128, i128)) -> Drawn<Item> {
        let variable = &self.shape.variables[slot];
        let (low, high) = self.towards_sums(slot, range, place);
        let mut value = self.within(slot, low, high);
        if let Kind::Word(letters) = &variable.kind {
            return Ok((value, self.letters(slot, letters, value, place)?));
        }
        let demands = self.towards_counts(slot, place);
        if let Some(&(&Term::Equal(wanted), _)) = demands.iter().find(|(_, must)| *must) {
            value = wanted.clamp(range.0, range.1);
        } else {
            for _ in 0..COUNT_TRIES {
                if demands.iter().all(|(term, _)| term.of(value, &[]) == 0) {
                    break;
                }
                value = self.within(slot, low, high);
            }
        }
        Ok(self.spelt(slot, value))
    }

    /// Adds to the totals, which a word does letter by letter.
    pub fn spelt(&mut self, slot: Slot, value: i128) -> Item {
        let variable = &self.shape.variables[slot];
        self.values.add_to_totals(self.shape, slot, value, &[]);
        match &variable.kind {
            Kind::Choice(words) => (value, words[value as usize].clone().into_bytes()),
            _ => (
                value,
                number::spell(value, variable.precision()).into_bytes(),
            ),
        }
    }

    fn letters(
        &mut self,
        slot: Slot,
        letters: &Letters,
        length: i128,
        (left, words): (i128, i128),
    ) -> Drawn<Vec<u8>> {
        let variable = &self.shape.variables[slot];
        let mut rest = &self
            .overrides
            .of(slot)
            .alphabet
            .as_ref()
            .unwrap_or(&letters.alphabet)[..];
        rest = &rest[..rest.partition_point(u8::is_ascii)];
        let few = self.reach().clamp(1, rest.len() as i128) as usize;
        let usual = match self.style {
            _ if letters.is_text || !variable.totals.is_empty() => rest,
            Style::Small => &rest[..few],
            Style::Large => &rest[rest.len() - few..],
            Style::Uniform | Style::Mixed => rest,
        };
        let mut word = Vec::with_capacity(self.spend(length)?);
        for position in 0..length {
            let choices = letters
                .leading
                .get(position as usize)
                .map_or(usual, Vec::as_slice);
            let mut letter = self.random.pick(choices);
            if letters.is_text && choices[0] == b' ' && choices.len() > 1 {
                let may_part =
                    position + 1 < length && word.last().is_some_and(|&last| last != b' ');
                letter = if may_part && self.random.below(5) == 0 {
                    b' '
                } else {
                    self.random.pick(&choices[1..])
                };
            }
            if !variable.totals.is_empty() {
                let place = (
                    left.saturating_mul(length) - position,
                    words.saturating_mul(length),
                );
                letter = self.counted_letter(slot, letter, choices, place);
                self.values.add_to_totals(self.shape, slot, 0, &[letter]);
            }
            word.push(letter);
        }
        Ok(word)
    }

    /// `letter`, or another of the `choices` if the counts need that.
    fn counted_letter(
        &mut self,
        slot: Slot,
        letter: u8,
        choices: &[u8],
        place: (i128, i128),
    ) -> u8 {
        let mut demands = self.towards_counts(slot, place);
        if let Some(&urgent) = demands.iter().find(|(_, must)| *must) {
            demands = vec![urgent];
        }
        let fits = |letter: &u8| {
            demands
                .iter()
                .all(|(term, must)| (term.of(0, &[*letter]) > 0) == *must)
        };
        if fits(&letter) {
            return letter;
        }
        let others: Vec<_> = choices.iter().copied().filter(fits).collect();
        if others.is_empty() {
            letter
        } else {
            self.random.pick(&others)
        }
    }

    pub fn field(&mut self, slot: Slot) -> Drawn {
        let variable = &self.shape.variables[slot];
        self.values.reset(self.shape.totals_within(slot));
        if let Some(free) = variable.free_length {
            self.values.numbers[free] = self.number(free)?;
        }
        if let Some(length) = &variable.length {
            return self.array(slot, self.count(&length.expr)?);
        }
        self.spend(1)?;
        let (value, text) = if let Some((value, text)) = self.columns[slot].last().cloned() {
            self.values.add_to_totals(self.shape, slot, value, &text);
            (value, text)
        } else {
            let range = self.range(slot)?;
            self.item(slot, range, ALONE)?
        };
        self.writer.word(&text);
        self.values.numbers[slot] = value;
        self.values.words[slot] = text;
        Ok(())
    }
}

/// The part of a range that a style draws from. It holds over `reach` values if the range does.
pub(super) fn window(style: Style, low: i128, high: i128, reach: i128) -> (i128, i128) {
    let centre: i128 = match style {
        Style::Small => number::simplest(low, high),
        Style::Large => high,
        Style::Uniform | Style::Mixed => return (low, high),
    };
    (low.max(centre - reach), high.min(centre + reach))
}
