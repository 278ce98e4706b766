//! Runs the passes and puts their findings together.

use std::io;

use super::align::align;
use super::census::Census;
use super::diagnose::Evidence;
use super::focus::Focus;
use super::layout;
use super::rows::{focus_row, mark_tokens, rows, token_around};
use super::tally::differing_tokens;
use crate::compare::files::Files;
use crate::compare::{Diagnosis, Excerpt, Mismatch, Row, Side};

/// Past this many bytes into a token, its start no longer helps to find the difference.
const LONG_TOKEN: u64 = 40;

/// Describes two files that are known to differ.
pub(in crate::compare) fn explain(files: &mut Files) -> io::Result<Mismatch> {
    let focus = Focus::find(files)?;
    let layout_only = focus.in_tokens.is_none();
    let alignment = align(files, &focus)?;
    let mut rows = rows(files, &focus, &alignment)?;
    let at_difference = focus_row(files, &focus)?;
    let expected = differing_text(&focus, &at_difference, Side::Expected);
    let actual = differing_text(&focus, &at_difference, Side::Actual);

    let tally = if layout_only || focus.tokens.surplus().is_some() {
        None
    } else {
        Some(differing_tokens(&mut focus.walk_from_difference(files)?)?)
    };
    let diagnosis = if layout_only {
        Diagnosis::Layout(layout::classify(files, &focus)?)
    } else {
        let evidence = Evidence {
            focus: &focus,
            alignment: &alignment,
            tally,
            expected: expected.as_ref(),
            actual: actual.as_ref(),
        };
        evidence.diagnose(files)?
    };
    if let Diagnosis::Tokens { only_in, count } = diagnosis
        && let Some(row) = rows.iter_mut().find(|row| row.differs)
    {
        mark_tokens(row, only_in, count);
    }

    let column = if focus.difference.shared > LONG_TOKEN {
        let offset = focus.difference.actual.offset + focus.difference.shared;
        Census::until(&mut files.open(Side::Actual)?, offset, focus.mode)?.column
    } else {
        focus.actual.column
    };
    Ok(Mismatch {
        mode: files.comparison.mode,
        layout_only,
        line: focus.actual.line.number,
        column,
        expected_line: focus.expected.line.number,
        expected,
        actual,
        rows,
        differing_lines: alignment.differing,
        differing_tokens: tally.map(|tally| tally.count),
        lines: focus.lines,
        tokens: focus.tokens,
        diagnosis,
        accepted_by: None,
    })
}

/// The token at the difference, or the line if only layout differs.
fn differing_text(focus: &Focus, row: &Row, side: Side) -> Option<Excerpt> {
    let line = &row.line(side)?.excerpt;
    let Some(in_tokens) = focus.in_tokens else {
        return Some(line.clone());
    };
    if !focus.difference.spot(side).at_token {
        return in_tokens.spot(side).at_token.then(Excerpt::default);
    }
    let token = token_around(line);
    let within = |at: usize| at.clamp(token.start, token.end) - token.start;
    Some(Excerpt {
        text: line.text[token.clone()].to_vec(),
        mark: within(line.mark.start)..within(line.mark.end),
        cut_before: line.cut_before && token.start == 0,
        cut_after: line.cut_after && token.end == line.text.len(),
    })
}
