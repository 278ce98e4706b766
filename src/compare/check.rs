//! The ways to ask for a comparison. Each reads both files from offset 0.

use std::io::{self, Cursor, Read, Seek};

use super::explain::{explain, explain_miss};
use super::files::Files;
use super::number::real;
use super::search::{
    Miss, Sought, differing_number, missing_token, mode_that_accepts, unmatched_pattern,
};
use super::{Comparison, Excerpt, Mismatch, Mode, Rewrite, Side, Totals};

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
    if let Mode::Rewritten(rewrite) = mode {
        return rewritten(files, rewrite);
    }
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

/// The usual right output and the usual wrong one are both judged as they stream by.
fn rewritten(files: &mut Files, rewrite: Rewrite) -> io::Result<Option<Mismatch>> {
    let in_mode = |mode| Comparison {
        mode,
        ..files.comparison.clone()
    };
    let (by_tokens, of_results) = (in_mode(Mode::Tokens), in_mode(rewrite.mode()));
    if rewrite.mode() == Mode::Lines && files.walk(Mode::Lines)?.agrees()? {
        return Ok(None);
    }
    if rewrite.keeps_order() {
        let wrong_token = mismatch(&mut Files {
            expected: files.expected,
            actual: files.actual,
            comparison: &by_tokens,
            actual_is_saved: files.actual_is_saved,
        })?;
        if wrong_token.is_some() {
            return Ok(wrong_token);
        }
    }
    let texts = rewrite.apply(files.whole(Side::Expected)?, files.whole(Side::Actual)?);
    let [mut expected, mut actual] = texts.map(Cursor::new);
    let mut found = compare(&mut expected, &mut actual, &of_results)?;
    if let Some(mismatch) = found.as_mut().filter(|_| !rewrite.keeps_order()) {
        (mismatch.mode, mismatch.accepted_by) = (Mode::Rewritten(rewrite), None);
    }
    Ok(found)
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
