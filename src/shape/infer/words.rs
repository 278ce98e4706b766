//! What the tests show of a word: its letters, by position, and its choices.

use std::collections::BTreeSet;

/// The letters of this many first positions are kept apart.
const POSITIONS: usize = 12;
const MOST_CHOICES: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct LetterSet([u64; 4]);

impl LetterSet {
    pub fn insert(&mut self, letter: u8) {
        self.0[usize::from(letter / 64)] |= 1 << (letter % 64);
    }

    pub fn contains(&self, letter: u8) -> bool {
        self.0[usize::from(letter / 64)] >> (letter % 64) & 1 == 1
    }

    pub fn letters(self) -> impl Iterator<Item = u8> + Clone {
        (0..=u8::MAX).filter(move |&letter| self.contains(letter))
    }

    /// In quotes, with ranges, and with a plain `-` first.
    pub fn spell(self) -> String {
        let letters: Vec<_> = self.letters().filter(|&letter| letter != b'-').collect();
        let mut text = if self.contains(b'-') { "-" } else { "" }.to_owned();
        for run in letters.chunk_by(|left, right| {
            left + 1 == *right && left.is_ascii_alphanumeric() && right.is_ascii_alphanumeric()
        }) {
            match run {
                [first, _, .., last] => text.extend([*first, b'-', *last].map(char::from)),
                _ => text.extend(run.iter().copied().map(char::from)),
            }
        }
        quoted(&text)
    }
}

impl FromIterator<u8> for LetterSet {
    fn from_iter<T: IntoIterator<Item = u8>>(letters: T) -> Self {
        let mut set = Self::default();
        letters.into_iter().for_each(|letter| set.insert(letter));
        set
    }
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Digits, capitals and small letters are a class each, and any other character is its own.
fn class(letter: u8) -> u8 {
    match letter {
        b'0'..=b'9' => b'0',
        b'A'..=b'Z' => b'A',
        b'a'..=b'z' => b'a',
        other => other,
    }
}

#[derive(Clone, Default)]
pub(super) struct WordFacts {
    /// The last is for all later positions.
    pub positions: [LetterSet; POSITIONS + 1],
    /// The different words, until they are too many or too long to be choices.
    choices: BTreeSet<Vec<u8>>,
    is_open: bool,
    pub greatest: Vec<u8>,
    /// A word of several letters began with `0`.
    pub has_leading_zero: bool,
}

impl WordFacts {
    /// Returns whether the language can hold the word.
    pub fn observe(&mut self, word: &[u8], is_text: bool) -> bool {
        let mut is_plain = is_text || !word.is_empty();
        for (position, &letter) in word.iter().enumerate() {
            self.positions[position.min(POSITIONS)].insert(letter);
            is_plain &= letter >= b' ' && letter != 0x7f && (is_text || letter.is_ascii());
        }
        self.has_leading_zero |= matches!(word, [b'0', _, ..]);
        if !self.is_open && !self.choices.contains(word) {
            self.is_open = self.choices.len() == MOST_CHOICES || word.len() > 20;
            self.choices.insert(word[..word.len().min(20)].to_vec());
        }
        if word.len() <= POSITIONS && word > &self.greatest[..] {
            word.clone_into(&mut self.greatest);
        }
        is_plain
    }

    /// The words, if they come back often enough among `seen` to be a fixed set.
    pub fn choices(&self, seen: u64) -> Option<Vec<String>> {
        let count = self.choices.len() as u64;
        let is_fixed = !self.is_open
            && (2 * seen >= 3 * count || self.choices.iter().all(|word| word.len() == 1));
        is_fixed.then(|| {
            self.choices
                .iter()
                .map(|word| String::from_utf8_lossy(word).into_owned())
                .collect()
        })
    }

    pub fn letters_from(&self, position: usize) -> LetterSet {
        self.positions[position..]
            .iter()
            .flat_map(|set| set.letters())
            .collect()
    }

    /// The alphabets of the leading letters that are unlike the others, then that of the rest.
    pub fn alphabets(&self, lengths: (i128, i128), seen: u64, is_grid: bool) -> Vec<LetterSet> {
        let (first, rest, all) = (
            self.positions[0],
            self.letters_from(1),
            self.letters_from(0),
        );
        let classes = |set: LetterSet| set.letters().map(class).collect::<LetterSet>();
        if is_grid || rest == LetterSet::default() {
            return vec![all];
        }
        // A time or a date: each position keeps to one class.
        if let Some(fixed) = self
            .positions
            .get(..lengths.1 as usize)
            .filter(|fixed| lengths.0 == lengths.1 && fixed.len() <= POSITIONS)
            && seen >= 2
            && all.letters().any(|letter| letter.is_ascii_digit())
            && classes(all).letters().count() > 1
            && fixed.iter().all(|&set| classes(set).letters().count() == 1)
        {
            return fixed.to_vec();
        }
        if seen >= 3
            && !classes(first)
                .letters()
                .any(|class| classes(rest).contains(class))
        {
            return vec![first, rest];
        }
        // A long number has no leading zero.
        if classes(all).letters().eq([b'0'])
            && all.contains(b'0')
            && !first.contains(b'0')
            && (seen >= 6 || all.letters().count() > 2)
        {
            return vec![all.letters().skip(1).collect(), all];
        }
        vec![all]
    }
}
