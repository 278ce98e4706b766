//! The `numbers` mode: the two files have the same numbers in the same order.

use std::io;

use super::contains::missing_token;
use super::miss::{Miss, Sought};
use super::scanner::{Number, Scanner};
use crate::compare::Totals;
use crate::compare::files::Files;
use crate::compare::number::Numbers;

/// What to make of the output's digits that are part of a word. They are a prompt's in
/// `Enter num1:`, and the result in `The sum is3`, so both readings are tried.
#[derive(Clone, Copy, PartialEq, Eq)]
enum InWords {
    Skip,
    Count,
}

pub(in crate::compare) fn differing_number(files: &mut Files) -> io::Result<Option<Miss>> {
    let has_numbers = Scanner::new(files.open_both()?.0).next_number()?.is_some();
    // Otherwise the answer `NO` would accept `YES`, and no output at all.
    if !has_numbers && let Some(miss) = missing_token(files)? {
        return Ok(Some(miss));
    }
    let Some(skipping) = first_difference(files, InWords::Skip)? else {
        return Ok(None);
    };
    let progress = |miss: &Miss| (miss.found, miss.actual.is_some());
    Ok(first_difference(files, InWords::Count)?.map(|counting| {
        if progress(&counting) > progress(&skipping) {
            counting
        } else {
            skipping
        }
    }))
}

fn first_difference(files: &mut Files, in_words: InWords) -> io::Result<Option<Miss>> {
    let comparison = files.comparison;
    let (expected, actual) = files.open_both()?;
    let (mut expected, mut actual) = (Scanner::new(expected), Scanner::new(actual));
    let mut found = 0;
    loop {
        let searched_from = actual.source.offset();
        let (wanted, given) = (expected.next_number()?, next(&mut actual, in_words)?);
        let are_alike = |one: &Number, other: &Number| {
            expected.number == actual.number
                || one.is_whole
                    && other.is_whole
                    && Numbers::parse(&expected.number, &actual.number)
                        .is_some_and(|numbers| numbers.are_within(comparison))
        };
        match (&wanted, &given) {
            (None, None) => return Ok(None),
            (Some(one), Some(other)) if are_alike(one, other) => found += 1,
            _ => {
                let seen = |last: &Option<Number>| found + u64::from(last.is_some());
                return Ok(Some(Miss {
                    sought: Sought::Numbers,
                    totals: Totals {
                        expected: seen(&wanted) + count(&mut expected, InWords::Count)?,
                        actual: seen(&given) + count(&mut actual, in_words)?,
                    },
                    expected: wanted.map(|number| number.span),
                    actual: given.map(|number| number.span),
                    searched_from,
                    found,
                }));
            }
        }
    }
}

fn next(scanner: &mut Scanner, in_words: InWords) -> io::Result<Option<Number>> {
    loop {
        match scanner.next_number()? {
            Some(number) if number.is_in_word && in_words == InWords::Skip => {}
            other => return Ok(other),
        }
    }
}

fn count(scanner: &mut Scanner, in_words: InWords) -> io::Result<u64> {
    let mut count = 0;
    while next(scanner, in_words)?.is_some() {
        count += 1;
    }
    Ok(count)
}
