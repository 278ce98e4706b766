//! The first pass, over the start of each test: which values are numbers, and which are words.

use super::instance::Width;
use super::plan::Plan;
use super::sample::count_in;
use super::size::Var;
use super::walk::Observer;
use super::words::LetterSet;
use crate::shape::number::{MAX_PLACES, Places};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Type {
    Number(Places),
    /// With all the letters that the tests show.
    Word(LetterSet),
}

impl Type {
    pub const INTEGER: Self = Self::Number(Places::exactly(0));

    pub fn is_word(self) -> bool {
        matches!(self, Self::Word(_))
    }

    pub fn places(self) -> Places {
        match self {
            Self::Number(places) => places,
            Self::Word(_) => Places::exactly(0),
        }
    }
}

#[derive(Clone)]
struct Spelling {
    /// `None` once a word was no number. The first is the most digits before the point.
    digits: Option<(usize, Places)>,
    letters: LetterSet,
    lengths: (usize, usize),
    seen: usize,
    /// The earlier values that have always equalled the length.
    measures: Vec<Var>,
}

pub(super) struct Typing<'a> {
    plan: &'a Plan,
    spellings: Vec<Spelling>,
}

/// The digits before and after the point, if this is a number, and whether it is `-0.0`.
fn digits(word: &[u8]) -> Option<(usize, u32, bool)> {
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let whole = unsigned
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    let places = match &unsigned[whole..] {
        [] => 0,
        [b'.', fraction @ ..]
            if !fraction.is_empty() && fraction.iter().all(u8::is_ascii_digit) =>
        {
            fraction.len()
        }
        _ => return None,
    };
    let is_minus_zero =
        unsigned.len() < word.len() && unsigned.iter().all(|byte| b"0.".contains(byte));
    let is_plain = whole == 1 || whole > 1 && unsigned[0] != b'0';
    (is_plain && places <= MAX_PLACES as usize).then_some((whole, places as u32, is_minus_zero))
}

impl<'a> Typing<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let spelling = |field: &super::plan::Field| Spelling {
            digits: (field.width != Some(Width::Text)).then_some((
                0,
                Places {
                    fewest: u32::MAX,
                    most: 0,
                    is_range: false,
                },
            )),
            letters: LetterSet::default(),
            lengths: (usize::MAX, 0),
            seen: 0,
            measures: field
                .scope
                .iter()
                .copied()
                .filter(|&var| plan.fields[var].width.is_some())
                .collect(),
        };
        Self {
            plan,
            spellings: plan.fields.iter().map(spelling).collect(),
        }
    }

    pub fn types(&self) -> Vec<Type> {
        let of = |(own, field): (&Spelling, &super::plan::Field)| {
            let Some((whole, places)) = own.digits.filter(|(whole, places)| {
                whole + (places.most as usize) < 36 && (places.most > 0 || !places.is_range)
            }) else {
                return Type::Word(own.letters);
            };
            let (shortest, longest) = own.lengths;
            // Numbers often have as many digits as some small count, so a short word must stand alone.
            let is_alone = field.is_single()
                && self
                    .plan
                    .fields
                    .iter()
                    .filter(|other| other.line == field.line)
                    .count()
                    == 1;
            let is_measured = !own.measures.is_empty()
                && (is_alone && longest >= 3 && own.seen >= 2
                    || field.is_single() && shortest < longest && own.seen >= 4
                    || is_alone && longest >= 5);
            let is_binary =
                own.letters.letters().eq(*b"01") && whole >= 4 && (own.seen >= 2 || whole >= 6);
            match own.seen {
                0 => Type::INTEGER,
                _ if (is_measured || is_binary)
                    && !field.is_count
                    && own.letters.letters().all(|letter| letter.is_ascii_digit()) =>
                {
                    Type::Word(own.letters)
                }
                _ => Type::Number(places),
            }
        };
        self.spellings
            .iter()
            .zip(&self.plan.fields)
            .map(of)
            .collect()
    }
}

impl Observer<'_> for Typing<'_> {
    fn field(&mut self, var: Var, words: &[&[u8]], numbers: &mut [i128], _: bool) -> Option<()> {
        let own = &mut self.spellings[var];
        let field = &self.plan.fields[var];
        for word in words {
            word.iter().for_each(|&letter| own.letters.insert(letter));
            own.digits = own.digits.and_then(|(longest, so_far)| {
                let (whole, places, is_minus_zero) = digits(word)?;
                let (fewest, most) = (so_far.fewest.min(places), so_far.most.max(places));
                let is_range = so_far.is_range || is_minus_zero || fewest < most;
                Some((
                    longest.max(whole),
                    Places {
                        fewest,
                        most,
                        is_range,
                    },
                ))
            });
            own.lengths = (own.lengths.0.min(word.len()), own.lengths.1.max(word.len()));
            own.measures
                .retain(|&other| numbers[other] == word.len() as i128);
        }
        own.seen += words.len();
        if let ([word], true) = (words, field.is_single()) {
            let (Ok(value) | Err(value)) = count_in(word);
            numbers[var] = value;
        }
        Some(())
    }
}
