//! The ways to ask for a comparison. Each reads both files from offset 0.

use std::io::{self, Read, Seek};

use super::explain::{explain, explain_miss};
use super::files::Files;
use super::number::real;
use super::search::{
    Miss, Sought, differing_number, missing_token, mode_that_accepts, unmatched_pattern,
};
use super::{Comparison, Excerpt, Mismatch, Mode, Totals};

/// What is wrong with a program's output, if anything. An error of the kind `InvalidData` says what
/// is wrong with the answer.
pub(crate) fn compare(
    expected: &mut (impl Read + Seek),
    actual: &mut (impl Read + Seek),
    comparison: &Comparison,
) -> io::Result<Option<Mismatch>> {
    mismatch(&mut Files {
        expected,
        actual,
        comparison,
        actual_is_saved: false,
    })
}

/// As [`compare`], for an output whose encoding was chosen by whatever saved it.
pub(crate) fn compare_saved(
    expected: &mut (impl Read + Seek),
    actual: &mut (impl Read + Seek),
    comparison: &Comparison,
) -> io::Result<Option<Mismatch>> {
    mismatch(&mut Files {
        expected,
        actual,
        comparison,
        actual_is_saved: true,
    })
}

fn mismatch(files: &mut Files) -> io::Result<Option<Mismatch>> {
    let mode = files.comparison.mode;
    let found = if mode.searches() {
        searched(files)?
    } else if files.walk(mode)?.agrees()? {
        None
    } else {
        Some(explain(files)?)
    };
    let Some(mut mismatch) = found else {
        return Ok(None);
    };
    if may_have_extra_words(&mismatch) {
        mismatch.accepted_by = mode_that_accepts(files)?;
    }
    Ok(Some(mismatch))
}

/// Spares the usual wrong number any further pass over the files.
fn may_have_extra_words(mismatch: &Mismatch) -> bool {
    let is_word = |token: &Excerpt| real(&token.text).is_none();
    let Totals { expected, actual } = mismatch.tokens;
    !mismatch.layout_only
        && (actual > expected || actual == expected && mismatch.actual.iter().any(is_word))
}

fn searched(files: &mut Files) -> io::Result<Option<Mismatch>> {
    let Some(miss) = search(files)? else {
        return Ok(None);
    };
    let in_any_case = Comparison {
        ignore_case: true,
        ..files.comparison.clone()
    };
    let but_for_case = miss.sought != Sought::Numbers
        && !files.comparison.ignore_case
        && search(&mut Files {
            expected: files.expected,
            actual: files.actual,
            comparison: &in_any_case,
            actual_is_saved: files.actual_is_saved,
        })
        .is_ok_and(|miss| miss.is_none());
    explain_miss(files, &miss, but_for_case).map(Some)
}

fn search(files: &mut Files) -> io::Result<Option<Miss>> {
    let mode = files.comparison.mode;
    if mode != Mode::Regex && files.walk(Mode::Tokens)?.agrees()? {
        return Ok(None);
    }
    match mode {
        Mode::Regex => unmatched_pattern(files),
        Mode::Numbers => differing_number(files),
        _ => missing_token(files),
    }
}
