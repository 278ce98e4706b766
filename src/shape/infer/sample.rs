//! The part of the tests that the search for a layout looks at, line by line.

use std::collections::HashMap;

use crate::shape::number::{self, Places};
use crate::shape::read::lines;

/// How many values at the start of a line can be told apart, and can count something.
pub(super) const HEAD: usize = 8;

const MOST_TESTS: usize = 24;
/// The smallest tests are taken whole until they have this many lines or bytes together.
const USUAL_LINES: usize = 20_000;
const USUAL_BYTES: usize = 2 << 20;
/// A test that the search cannot do without is cut at this many lines, and any other at `FEW_LINES`.
const MOST_LINES: usize = 500_000;
const FEW_LINES: usize = 60;

/// One test, or its start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Example<'a> {
    pub input: &'a [u8],
    /// False if `input` stops short of the end of the test.
    pub is_whole: bool,
    /// The whole answer. It tells cases from other repeated lines.
    pub answer: Option<&'a [u8]>,
}

impl<'a> Example<'a> {
    pub fn whole(input: &'a [u8]) -> Self {
        Self {
            input,
            is_whole: true,
            answer: None,
        }
    }

    /// Whether it lacks some of this line, from 1.
    pub(super) fn is_cut_by(&self, line: u64) -> bool {
        !self.is_whole && line > memchr::memchr_iter(b'\n', self.input).count() as u64
    }

    /// At most this many bytes of it.
    pub(super) fn start(self, bytes: usize) -> Self {
        match self.input.get(..bytes) {
            Some(input) if bytes < self.input.len() => Self {
                input,
                is_whole: false,
                ..self
            },
            _ => self,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a [u8],
    /// The number of words.
    pub width: usize,
    /// Each word's value if it is an integer, or else its length.
    pub head: [i64; HEAD],
    /// A bit for each of `head`: whether it is an integer, and whether it is no number at all.
    pub integers: u8,
    pub words: u8,
    pub ends_in_word: bool,
    /// Only free text can hold its spaces or its characters.
    pub is_free: bool,
    /// It is among the first of its kind, so no sampling of lines may skip it.
    pub is_notable: bool,
}

pub(super) struct Sample<'a> {
    /// The position of its example.
    pub example: usize,
    pub lines: Vec<Line<'a>>,
    /// The number of lines up to the last that is not blank.
    pub filled: usize,
    pub is_whole: bool,
}

/// The value by which a word can count something.
pub(super) fn count_in(word: &[u8]) -> Result<i128, i128> {
    number::parse(word, Places::exactly(0)).map_err(|_| word.len() as i128)
}

fn is_numeric(word: &[u8]) -> bool {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    digits.first().is_some_and(u8::is_ascii_digit)
        && digits.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.'))
}

impl<'a> Line<'a> {
    pub const BLANK: Self = Self {
        text: b"",
        width: 0,
        head: [0; HEAD],
        integers: 0,
        words: 0,
        ends_in_word: false,
        is_free: false,
        is_notable: false,
    };

    fn new(text: &'a [u8]) -> Self {
        let mut line = Self {
            text,
            ..Self::BLANK
        };
        if text.is_empty() {
            return line;
        }
        line.width = memchr::memchr_iter(b' ', text).count() + 1;
        line.is_free =
            text[0] == b' ' || !text.is_ascii() || memchr::memmem::find(text, b"  ").is_some();
        line.ends_in_word = !text
            .rsplit(|&byte| byte == b' ')
            .next()
            .is_some_and(is_numeric);
        for (position, word) in text.split(|&byte| byte == b' ').take(HEAD).enumerate() {
            let value = count_in(word);
            line.integers |= u8::from(value.is_ok()) << position;
            line.words |= u8::from(!is_numeric(word)) << position;
            let (Ok(value) | Err(value)) = value;
            line.head[position] = value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        }
        line
    }

    pub fn first_word(&self) -> &'a [u8] {
        &self.text[..memchr::memchr(b' ', self.text).unwrap_or(self.text.len())]
    }

    pub fn is_word(&self, position: usize) -> bool {
        if position < HEAD {
            self.words >> position & 1 == 1
        } else {
            self.ends_in_word
        }
    }
}

impl<'a> Sample<'a> {
    fn new(position: usize, example: &Example<'a>, most_lines: usize) -> Self {
        let mut all = lines(example.input);
        let mut lines: Vec<_> = all.by_ref().take(most_lines).map(Line::new).collect();
        let is_whole = example.is_whole && all.next().is_none();
        if !is_whole {
            lines.pop();
        }
        let mut kinds = HashMap::new();
        for line in &mut lines {
            let has_tag = line.is_word(0) || (0..=20).contains(&line.head[0]);
            let tag = if has_tag && kinds.len() < 200 {
                line.first_word()
            } else {
                b""
            };
            let seen = kinds
                .entry((line.width.min(HEAD + 1), line.words, tag))
                .or_insert(0);
            *seen += 1;
            line.is_notable = *seen <= 2;
        }
        let filled = lines
            .iter()
            .rposition(|line| line.width > 0)
            .map_or(0, |last| last + 1);
        Self {
            example: position,
            lines,
            filled,
            is_whole,
        }
    }

    /// The smallest tests, others of all sizes, and those in `misfits`: each a test and a line from 1.
    pub fn choose(examples: &[Example<'a>], misfits: &[(usize, u64)]) -> Vec<Self> {
        let mut order: Vec<_> = (0..examples.len()).collect();
        order.retain(|&position| !examples[position].is_cut_by(1));
        order.sort_by_key(|&position| {
            (!examples[position].is_whole, examples[position].input.len())
        });
        order.dedup_by_key(|position| examples[*position].input);
        let step = order.len().div_ceil(MOST_TESTS / 2).max(1);
        let (mut lines_left, mut bytes_left) = (USUAL_LINES, USUAL_BYTES);
        let mut samples = Vec::new();
        for (rank, &position) in order.iter().enumerate() {
            let example = &examples[position];
            let is_needed = rank < 2 || misfits.iter().any(|misfit| misfit.0 == position);
            let is_wanted = rank < MOST_TESTS / 2 || rank % step == 0;
            if !is_needed && (!is_wanted || example.input.len() > USUAL_BYTES && bytes_left == 0) {
                continue;
            }
            let fits = || {
                example.input.len() <= bytes_left
                    && memchr::memchr_iter(b'\n', example.input).count() < lines_left
            };
            let mut sample = Self::new(
                position,
                example,
                if is_needed || fits() {
                    MOST_LINES
                } else {
                    FEW_LINES
                },
            );
            lines_left = lines_left.saturating_sub(sample.lines.len());
            bytes_left =
                bytes_left.saturating_sub(sample.lines.iter().map(|line| line.text.len()).sum());
            for (_, line) in misfits.iter().filter(|misfit| misfit.0 == position) {
                if let Some(line) = sample.lines.get_mut(*line as usize - 1) {
                    line.is_notable = true;
                }
            }
            samples.push(sample);
        }
        samples
    }
}
