//! A valid, answered input that may become a test.

use std::time::Duration;

use crate::author::NewTest;
use crate::author::corpus::{digits_of, words_of};

const LONGEST_KEYWORD: usize = 16;

/// Below this, a time says more about the machine than about the input.
pub(super) const NOTABLE_TIME: Duration = Duration::from_millis(20);

pub(super) struct Candidate {
    pub test: NewTest,
    /// The name of its profile, or of how it was made. Empty for a random one.
    pub label: String,
    pub is_large: bool,
    /// The CPU time of the quickest accepted solution, beyond its start.
    pub time: Duration,
    /// The nominal cost of a run, as a multiple of that on a tiny input.
    pub cost: i64,
    pub biggest_number: f64,
    /// How many survivors it has killed.
    pub kills: usize,
    pub standing: Standing,
}

pub(super) enum Standing {
    Unasked,
    /// All accepted solutions agree on it. It fits the groups of these names.
    Confirmed(Vec<String>),
    Disputed,
}

impl Candidate {
    pub fn is_disputed(&self) -> bool {
        matches!(self.standing, Standing::Disputed)
    }
}

fn number(word: &[u8]) -> Option<f64> {
    digits_of(word).and_then(|_| str::from_utf8(word).ok()?.parse().ok())
}

/// How an answer starts: a word such as `impossible`, or `zero`, `negative` or `positive`.
pub(super) fn kind_of_answer(answer: &[u8]) -> String {
    let first = words_of(answer).next().unwrap_or_default();
    match number(first) {
        Some(0.0) => "zero".into(),
        Some(..0.0) => "negative".into(),
        Some(_) => "positive".into(),
        None if first.is_empty() => "empty".into(),
        None if first.len() <= LONGEST_KEYWORD && first.iter().all(u8::is_ascii_alphabetic) => {
            String::from_utf8_lossy(first).to_lowercase()
        }
        None => "text".into(),
    }
}

/// The largest absolute value in an answer.
pub(super) fn biggest_number(answer: &[u8]) -> f64 {
    (words_of(answer).filter_map(number)).fold(0.0, |most, value| most.max(value.abs()))
}

/// Whether an answer has what a division by zero prints.
pub(super) fn has_non_number(answer: &[u8]) -> bool {
    let words = ["inf", "-inf", "nan", "-nan", "NaN", "Infinity", "-Infinity"];
    words_of(answer).any(|word| words.iter().any(|it| it.as_bytes() == word))
}
