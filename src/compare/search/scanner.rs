//! Finds numbers and words in running text.

use std::io;
use std::ops::Range;

use crate::compare::source::{PIECE_BYTES, Source};

/// The bytes after a number that may still decide where it ends, as in `e+5`.
const LOOKAHEAD: usize = 3;
const USUAL_NUMBER: usize = 48;
const ORDINALS: [&[u8]; 4] = [b"st", b"nd", b"rd", b"th"];

/// A source that remembers the bytes before its position.
pub(super) struct Scanner<'a> {
    pub source: Source<'a>,
    before: [u8; 4],
    /// The text of the number that was read last.
    pub number: Vec<u8>,
}

pub(super) struct Number {
    pub span: Range<u64>,
    /// As in `num1` and `2nd`.
    pub is_in_word: bool,
    /// False for each piece of a number that is too long to be read at once.
    pub is_whole: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(source: Source<'a>) -> Self {
        Self {
            source,
            before: [b' '; 4],
            number: Vec::new(),
        }
    }

    /// The bytes must have been looked at.
    fn consume(&mut self, count: usize) -> io::Result<()> {
        for &byte in &self.source.chunk()?[count.saturating_sub(4)..count] {
            self.before = [self.before[1], self.before[2], self.before[3], byte];
        }
        self.source.consume(count);
        Ok(())
    }

    /// Stops before the next byte that is wanted. False at the end of the file.
    fn skip_to(&mut self, is_wanted: impl Fn(u8) -> bool) -> io::Result<bool> {
        loop {
            let chunk = self.source.chunk()?;
            let found = chunk.iter().position(|&byte| is_wanted(byte));
            let count = found.unwrap_or(chunk.len());
            self.consume(count)?;
            if found.is_some() || count == 0 {
                return Ok(found.is_some());
            }
        }
    }

    pub fn next_number(&mut self) -> io::Result<Option<Number>> {
        while self.skip_to(|byte| matches!(byte, b'0'..=b'9' | b'-' | b'.'))? {
            let before = self.before[3];
            let mut length = number_length(before, self.source.ahead(USUAL_NUMBER)?);
            if length + LOOKAHEAD > USUAL_NUMBER {
                length = number_length(before, self.source.ahead(PIECE_BYTES)?);
            }
            if length == 0 {
                self.consume(1)?;
                continue;
            }
            let start = self.source.offset();
            let (text, after) = self.source.ahead(length + 2)?.split_at(length);
            let follows_letter = before.is_ascii_alphabetic() || before == b'_';
            let number = Number {
                span: start..start + length as u64,
                is_in_word: follows_letter && text[0].is_ascii_digit() || ORDINALS.contains(&after),
                is_whole: length < PIECE_BYTES && !before.is_ascii_digit(),
            };
            text.clone_into(&mut self.number);
            self.consume(length)?;
            return Ok(Some(number));
        }
        Ok(None)
    }

    /// Moves past the next place where `text` stands apart from its neighbours. False if there is
    /// none. Each byte of the file is compared at most `text.len()` times.
    pub fn skip_past(&mut self, text: &[u8], ignore_case: bool) -> io::Result<bool> {
        while self.skip_to(|byte| byte.eq_ignore_ascii_case(&text[0]))? {
            let ahead = self.source.ahead(text.len() + 4)?;
            if let Some((here, after)) = ahead.split_at_checked(text.len())
                && (here == text || ignore_case && here.eq_ignore_ascii_case(text))
                && !are_joined(&self.before, here)
                && !are_joined(here, after)
            {
                self.consume(text.len())?;
                return Ok(true);
            }
            self.consume(1)?;
        }
        Ok(false)
    }

    /// Forgets what lies before, once the source has been moved to the end of a token.
    pub fn forget(&mut self) {
        self.before = [b' '; 4];
    }
}

/// The length of the decimal number that starts `text`, or 0. `before` is the byte before it.
pub(super) fn number_length(before: u8, text: &[u8]) -> usize {
    let digits = |from: usize| {
        let rest = text.get(from..).unwrap_or_default().iter();
        rest.take_while(|byte| byte.is_ascii_digit()).count()
    };
    // The dash in `5-3` is no sign.
    let sign = usize::from(text.first() == Some(&b'-') && !before.is_ascii_digit());
    let mut length = sign + digits(sign);
    // Nor does the point in `No.5` or `wait...5` start a fraction.
    let may_have_point = length > 0 || !(before.is_ascii_alphanumeric() || before == b'.');
    if may_have_point && text.get(length) == Some(&b'.') && digits(length + 1) > 0 {
        length += 1 + digits(length + 1);
    }
    if length == sign {
        return 0;
    }
    if let Some(b'e' | b'E') = text.get(length) {
        let start = length + 1 + usize::from(matches!(text.get(length + 1), Some(b'+' | b'-')));
        if digits(start) > 0 {
            length = start + digits(start);
        }
    }
    length
}

/// Whether a cut between the two would split a word, a number or a run such as `***`.
fn are_joined(left: &[u8], right: &[u8]) -> bool {
    let last = (String::from_utf8_lossy(&left[left.len().saturating_sub(4)..]).chars()).next_back();
    let first = (String::from_utf8_lossy(&right[..right.len().min(4)]).chars()).next();
    let is_letter = |it: Option<char>| it.is_some_and(|it| it.is_alphanumeric() || it == '_');
    let splits_number = matches!(
        (left, right),
        ([.., b'-'] | [.., b'0'..=b'9', b'.'], [b'0'..=b'9', ..])
            | ([.., b'0'..=b'9'], [b'.', b'0'..=b'9', ..])
    );
    last == first || is_letter(last) && is_letter(first) || splits_number
}
