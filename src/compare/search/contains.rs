//! The `contains` mode: the answer's tokens, in order, among other text.

use std::io;

use super::miss::{Miss, Sought};
use super::scanner::{Scanner, number_length};
use crate::compare::Comparison;
use crate::compare::files::Files;
use crate::compare::number::Numbers;
use crate::compare::source::{PIECE_BYTES, Source, is_space};

/// A longer token must have whitespace around it, which keeps the search linear.
const LONGEST_WORD: usize = 64;

pub(in crate::compare) fn missing_token(files: &mut Files) -> io::Result<Option<Miss>> {
    let comparison = files.comparison;
    let (mut expected, actual) = files.open_both()?;
    let mut actual = Scanner::new(actual);
    let mut found = 0;
    while next_token(&mut expected)? {
        let (start, searched_from) = (expected.offset(), actual.source.offset());
        let is_there = find(&mut expected, &mut actual, comparison)?;
        expected.skip_token()?;
        if !is_there {
            let (span, mut left) = (start..expected.offset(), 0);
            while next_token(&mut expected)? {
                expected.skip_token()?;
                left += 1;
            }
            let miss = Miss::not_found(Sought::Tokens, span, searched_from, found, left);
            return Ok(Some(miss));
        }
        found += 1;
    }
    Ok(None)
}

pub(super) fn next_token(source: &mut Source) -> io::Result<bool> {
    source.skip_while(is_space)?;
    source.at_token()
}

/// Moves the output past the token that the answer is at.
fn find(expected: &mut Source, actual: &mut Scanner, comparison: &Comparison) -> io::Result<bool> {
    let token = expected.piece()?;
    if token.len() < PIECE_BYTES && number_length(b' ', token) == token.len() {
        return find_number(token, actual, comparison);
    }
    if token.len() <= LONGEST_WORD {
        return actual.skip_past(token, comparison.ignore_case);
    }
    let first_piece = token.len();
    let wanted = digest(expected, comparison)?;
    actual.forget();
    while next_token(&mut actual.source)? {
        if actual.source.piece()?.len() != first_piece {
            actual.source.skip_token()?;
        } else if digest(&mut actual.source, comparison)? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

fn find_number(token: &[u8], actual: &mut Scanner, comparison: &Comparison) -> io::Result<bool> {
    let is_alike = |text: &[u8]| {
        token == text
            || comparison.ignore_case && token.eq_ignore_ascii_case(text)
            || comparison.has_tolerance()
                && Numbers::parse(token, text).is_some_and(|it| it.are_within(comparison))
    };
    while let Some(number) = actual.next_number()? {
        if number.is_whole && !number.is_in_word && is_alike(&actual.number) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Consumes a token. A cryptographic hash stands for it, since it may not fit in memory.
fn digest(source: &mut Source, comparison: &Comparison) -> io::Result<blake3::Hash> {
    let mut hasher = blake3::Hasher::new();
    loop {
        let piece = source.piece()?;
        if comparison.ignore_case {
            hasher.update(&piece.to_ascii_lowercase());
        } else {
            hasher.update(piece);
        }
        let length = piece.len();
        source.consume(length);
        if length < PIECE_BYTES {
            return Ok(hasher.finalize());
        }
    }
}
