//! Draws words like those of a column.

use crate::shape::generate::Random;
use crate::shape::number::{self, LARGEST, MAX_PLACES, Places};

pub(super) type Word = Vec<u8>;

/// A word that is spelt as a plain number. A decimal is held as a whole number of its last place.
#[derive(Clone, Copy)]
pub(super) struct Number {
    pub value: i128,
    pub places: u32,
}

impl Number {
    pub fn parse(word: &[u8]) -> Option<Self> {
        let point = word.iter().take(40).position(|&byte| byte == b'.');
        let places = point.map_or(0, |point| word.len() - point - 1);
        let places = u32::try_from(places).ok().filter(|&it| it <= MAX_PLACES)?;
        let value = number::parse(word, Places::exactly(places)).ok()?;
        Some(Self { value, places })
    }

    pub fn integer(word: &[u8]) -> Option<i128> {
        number::parse(word, Places::exactly(0)).ok()
    }

    /// The value in units of a place that is at least as fine as its own.
    pub fn scaled_to(self, places: u32) -> i128 {
        let factor = 10_i128.pow(places - self.places);
        self.value.saturating_mul(factor).clamp(-LARGEST, LARGEST)
    }

    pub fn spell(self) -> Word {
        let value = self.value.clamp(-LARGEST, LARGEST);
        number::spell(value, Places::exactly(self.places)).into_bytes()
    }
}

pub(super) fn spell(value: i128) -> Word {
    Number { value, places: 0 }.spell()
}

/// A number of the kind that statements use as a bound.
pub(super) fn usual_bound(random: &mut Random) -> i128 {
    let power = 10_i128.pow(random.pick(&[1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6, 7, 9, 9, 9, 12, 18]));
    match random.below(10) {
        0 => power * 2,
        1 => power * 5,
        2 => power - 1,
        3 => (1 << random.pick(&[4, 8, 16, 20, 30, 31, 32, 60, 63])) - random.between(0, 1),
        _ => power,
    }
}

/// A number up to `most` whose count of digits is uniform.
pub(super) fn of_any_magnitude(random: &mut Random, most: i128) -> i128 {
    let bits = random.between(0, most.max(1).ilog2().into());
    random.between(1 << bits, ((2 << bits) - 1).min(most))
}

/// A number near `value` that is zero, negative, odd or prime if `model` is, as statements ask.
pub(super) fn of_same_kind(value: i128, model: i128) -> i128 {
    let is_prime = |number: i128| {
        u32::try_from(number).is_ok_and(|it| it > 1 && (2..=it.isqrt()).all(|by| it % by != 0))
    };
    let size = value.abs().max(2);
    let prime = is_prime(model).then(|| (2..=size).rev().take(400).find(|&it| is_prime(it)));
    prime
        .flatten()
        .unwrap_or(size - (size - model).rem_euclid(2))
        * model.signum()
}

/// How the words of one column are drawn.
pub(super) enum Sampler {
    Numbers {
        low: i128,
        high: i128,
        places: Places,
        /// Whether most values lie at the two ends.
        favours_ends: bool,
        /// Whether each value is zero, negative, odd or prime as the one that it replaces.
        keeps_kind: bool,
    },
    /// One of these, which repeat to make some likelier.
    Choice(Vec<Word>),
    /// Each letter comes from the same position of one of these words.
    ByPosition(Vec<Word>),
    /// Each letter is one of these, which repeat to make some likelier.
    Letters(Vec<u8>),
    /// Each digit or letter is replaced by any of its class.
    ByClass,
}

impl Sampler {
    /// `column` is not empty. `bounds` are numbers elsewhere in the file that may limit its values.
    pub fn like(column: &[&Word], bounds: &[i128], random: &mut Random) -> Self {
        let numbers = column.iter().map(|word| Number::parse(word));
        match numbers.collect::<Option<Vec<_>>>() {
            Some(numbers) if random.below(8) > 0 => Self::of_numbers(&numbers, bounds, random),
            Some(_) => Self::of_choices(column, random),
            None => Self::of_text(column, random),
        }
    }

    /// Favours one or two of the words now and then, as rare cases often need.
    pub fn of_choices(column: &[&Word], random: &mut Random) -> Self {
        let mut words = Vec::from_iter(column.iter().take(256).map(|&word| word.clone()));
        skew(&mut words, random);
        Self::Choice(words)
    }

    fn of_text(column: &[&Word], random: &mut Random) -> Self {
        let words = column.iter().take(64);
        match random.below(8) {
            0..3 => Self::of_choices(column, random),
            3 => Self::ByPosition(words.map(|&word| word.clone()).collect()),
            4 | 5 => Self::ByClass,
            _ => {
                let mut letters = Vec::from_iter(words.flat_map(|it| it.iter().take(64)).copied());
                skew(&mut letters, random);
                Self::Letters(letters)
            }
        }
    }

    fn of_numbers(numbers: &[Number], bounds: &[i128], random: &mut Random) -> Self {
        let all_places = || numbers.iter().map(|number| number.places);
        let places = Places {
            fewest: all_places().min().unwrap_or(0),
            ..Places::exactly(all_places().max().unwrap_or(0))
        };
        let values = || numbers.iter().map(|number| number.scaled_to(places.most));
        let (least, most) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
        let unit = 10_i128.pow(places.most);
        let floor = least.min(unit);
        let up_to = |high: i128| {
            let high = high.saturating_mul(unit).min(LARGEST);
            (if least < 0 { -high } else { floor }, high)
        };
        let (low, high) = match random.below(16) {
            0..4 => (least, most),
            4 | 5 => (floor, most),
            6 | 7 => up_to(random.between(1, 5)),
            8 => up_to(random.between(6, 30)),
            9 => (most - random.between(0, 3), most),
            10 => (least, least + random.between(0, 3)),
            11 | 12 if !bounds.is_empty() => up_to(random.pick(bounds) - i128::from(least == 0)),
            13 => (0, most),
            _ => up_to(usual_bound(random)),
        };
        Self::Numbers {
            low: low.min(high),
            high: high.max(low),
            places,
            favours_ends: random.below(5) == 0,
            keeps_kind: random.below(4) == 0,
        }
    }

    pub fn integers(low: i128, high: i128) -> Self {
        Self::Numbers {
            low,
            high,
            places: Places::exactly(0),
            favours_ends: false,
            keeps_kind: false,
        }
    }

    /// A word to take the place of `old`. Text that is drawn letter by letter keeps its length.
    pub fn draw(&self, old: &[u8], random: &mut Random) -> Word {
        match self {
            &Self::Numbers {
                low,
                high,
                places,
                favours_ends,
                keeps_kind,
            } => {
                let value = match random.below(if favours_ends { 6 } else { 40 }) {
                    0 | 1 => low,
                    2 | 3 => high,
                    _ => random.between(low, high),
                };
                let old = Number::parse(old).filter(|_| keeps_kind);
                let value = old.map_or(value, |old| of_same_kind(value, old.value));
                number::spell(value, places).into_bytes()
            }
            Self::Choice(words) => words[random.below(words.len())].clone(),
            Self::ByPosition(words) => {
                let letter = |(at, own)| *words[random.below(words.len())].get(at).unwrap_or(own);
                old.iter().enumerate().map(letter).collect()
            }
            Self::Letters(letters) if letters.is_empty() => old.to_vec(),
            Self::Letters(letters) => old.iter().map(|_| random.pick(letters)).collect(),
            Self::ByClass => old.iter().map(|&it| of_same_class(it, random)).collect(),
        }
    }
}

/// Leaves the frequencies as they are, evens them out, or makes one item the commonest by far.
fn skew<T: Clone + Ord>(items: &mut Vec<T>, random: &mut Random) {
    if items.is_empty() || random.below(3) == 0 {
        return;
    }
    items.sort();
    items.dedup();
    random.shuffle(items);
    match random.below(4) {
        0 => items.extend(vec![
            items[0].clone();
            items.len() * random.pick(&[1, 3, 10])
        ]),
        1 => items.truncate(random.pick(&[1, 2, 2, 3])),
        _ => {}
    }
}

pub(super) fn of_same_class(letter: u8, random: &mut Random) -> u8 {
    let (first, last) = match letter {
        b'0'..=b'9' => (b'0', b'9'),
        b'a'..=b'z' => (b'a', b'z'),
        b'A'..=b'Z' => (b'A', b'Z'),
        _ => (letter, letter),
    };
    random.between(first.into(), last.into()) as u8
}
