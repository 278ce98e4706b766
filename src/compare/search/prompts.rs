//! Notices an output that is wrong only for its prompts or extra words.

use std::collections::HashSet;
use std::io;

use super::contains::{missing_token, next_token};
use super::numbers::differing_number;
use crate::compare::files::Files;
use crate::compare::number::real;
use crate::compare::source::Source;
use crate::compare::{Mode, Side};

/// Extra words that change what an output says.
const TELLING: [&str; 8] = ["not", "no", "yes", "true", "false", "nan", "inf", "none"];
const MOST_WORDS: usize = 1000;
const LONGEST_WORD: usize = 32;

/// The strictest mode that would accept a rejected output, if words are what it has too many of.
pub(in crate::compare) fn mode_that_accepts(files: &mut Files) -> io::Result<Option<Mode>> {
    let own = words(&mut files.open(Side::Expected)?)?;
    let printed = words(&mut files.open(Side::Actual)?)?;
    let is_telling = |word: &Vec<u8>| TELLING.iter().any(|it| it.as_bytes() == word);
    let extra = || printed.difference(&own);
    if extra().next().is_none() || extra().any(is_telling) {
        return Ok(None);
    }
    let mut expected = files.open(Side::Expected)?;
    if !next_token(&mut expected)? {
        return Ok(None);
    }
    while next_token(&mut expected)? && real(expected.piece()?).is_some() {
        expected.skip_token()?;
    }
    let has_only_numbers = !expected.at_token()?;
    drop(expected);
    if has_only_numbers && differing_number(files)?.is_none() {
        return Ok(Some(Mode::Numbers));
    }
    Ok(missing_token(files)?.is_none().then_some(Mode::Contains))
}

/// The first different words, in lower case. Letters after a digit, as in `1e5`, are none.
fn words(source: &mut Source) -> io::Result<HashSet<Vec<u8>>> {
    let is_letter = |byte: u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let (mut words, mut follows_digit) = (HashSet::new(), false);
    while words.len() < MOST_WORDS && source.peek()?.is_some() {
        let chunk = source.chunk()?;
        let start = chunk.iter().position(|&byte| is_letter(byte));
        let count = start.unwrap_or(chunk.len());
        follows_digit = chunk[..count]
            .last()
            .map_or(follows_digit, u8::is_ascii_digit);
        source.consume(count);
        if start.is_none() {
            continue;
        }
        let ahead = source.ahead(LONGEST_WORD)?.iter().copied();
        let word = Vec::from_iter(ahead.take_while(|&byte| is_letter(byte)));
        // Invisible marks and bytes of another encoding are no words.
        let is_text = str::from_utf8(&word).is_ok_and(|it| it.chars().any(char::is_alphabetic));
        if !follows_digit && (is_text || word.len() == LONGEST_WORD) {
            words.insert(word.to_ascii_lowercase());
        }
        source.skip_while(is_letter)?;
    }
    Ok(words)
}
