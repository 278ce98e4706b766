//! A file as lines of words, and the lists that it holds.

use std::ops::Range;

use super::words::{Number, Word};

/// One item of a list: a line, a word of a line, or a letter of a word.
pub(super) type Row = Vec<Word>;

/// Counts and bounds are looked for among this many words at the start of a line.
pub(super) const HEADER_WORDS: usize = 6;

#[derive(Clone)]
pub(super) struct Document {
    pub lines: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum List {
    Lines(Range<usize>),
    /// The words of a line from the one at `first`.
    Words {
        line: usize,
        first: usize,
    },
    Letters {
        line: usize,
        word: usize,
    },
}

impl Document {
    /// Spaces inside a line are kept, since they may be cells of a grid.
    pub fn parse(text: &[u8]) -> Self {
        let words = |line: &[u8]| match line.trim_ascii_end() {
            [] => Vec::new(),
            line => line.split(|&byte| byte == b' ').map(Word::from).collect(),
        };
        let lines = text.split_inclusive(|&byte| byte == b'\n');
        Self {
            lines: lines.map(words).collect(),
        }
    }

    pub fn text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for words in &self.lines {
            text.extend(words.join(&b' '));
            text.push(b'\n');
        }
        text
    }

    pub fn integer(&self, line: usize, word: usize) -> Option<i128> {
        Number::integer(self.lines.get(line)?.get(word)?)
    }

    /// The integers at the start of a line.
    pub fn header(&self, line: usize) -> impl Iterator<Item = i128> {
        (0..HEADER_WORDS).filter_map(move |word| self.integer(line, word))
    }

    /// Whether two lines have as many words, and numbers in the same places.
    pub fn are_alike(&self, first: usize, second: usize) -> bool {
        let (first, second) = (&self.lines[first], &self.lines[second]);
        let is_number = |word: &Word| Number::parse(word).is_some();
        let mut pairs = first.iter().zip(second).take(HEADER_WORDS);
        first.len() == second.len() && pairs.all(|(one, other)| is_number(one) == is_number(other))
    }

    /// The runs of lines that are alike. The first line is a run of its own, as a header usually is.
    pub fn blocks(&self) -> Vec<Range<usize>> {
        let mut blocks = Vec::<Range<usize>>::new();
        for line in 0..self.lines.len() {
            match blocks.last_mut() {
                Some(last) if line > 1 && self.are_alike(line - 1, line) => last.end += 1,
                _ => blocks.push(line..line + 1),
            }
        }
        blocks
    }

    pub fn rows(&self, list: &List) -> Vec<Row> {
        match *list {
            List::Lines(ref range) => self.lines[range.clone()].to_vec(),
            List::Words { line, first } => {
                let words = self.lines[line][first..].iter();
                words.map(|word| vec![word.clone()]).collect()
            }
            List::Letters { line, word } => {
                let letters = self.lines[line][word].iter();
                letters.map(|&letter| vec![vec![letter]]).collect()
            }
        }
    }

    pub fn replace(&mut self, list: &List, rows: Vec<Row>) {
        match *list {
            List::Lines(ref range) => drop(self.lines.splice(range.clone(), rows)),
            List::Words { line, first } => {
                self.lines[line].truncate(first);
                self.lines[line].extend(rows.into_iter().flatten());
            }
            List::Letters { line, word } => {
                self.lines[line][word] = rows.into_iter().flatten().flatten().collect();
            }
        }
    }
}
