//! Describes a failed search for the answer among other text.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;

use super::census::{Census, LineStart};
use super::numeric;
use super::rows::cut_line;
use crate::compare::files::Files;
use crate::compare::search::{Miss, Sought};
use crate::compare::source::is_blank;
use crate::compare::{Diagnosis, Excerpt, Line, Mismatch, Mode, Row, Side, Totals};

/// Results come last, after any menu.
const LAST_LINES: usize = 5;

/// `but_for_case` says that the search succeeds if letter case is ignored.
pub(in crate::compare) fn explain_miss(
    files: &mut Files,
    miss: &Miss,
    but_for_case: bool,
) -> io::Result<Mismatch> {
    let mut whole = |side| Census::of_whole(&mut files.open(side)?, Mode::Tokens);
    let (answer, output) = (whole(Side::Expected)?, whole(Side::Actual)?);
    let mut mark = |side, span: &Option<Range<u64>>| {
        (span.clone().map(|span| marked(files, side, span))).transpose()
    };
    let expected = mark(Side::Expected, &miss.expected)?.map(|(line, _)| line);
    let (printed, column) = match mark(Side::Actual, &miss.actual)? {
        Some((line, column)) => (vec![line], column),
        None => (searched_lines(files, miss.searched_from)?, 1),
    };
    let wanted = expected.as_ref().map(marked_part);
    let given = (miss.actual.as_ref().and(printed.first())).map(marked_part);
    let diagnosis = match (&wanted, &given) {
        _ if output.tokens == 0 => Diagnosis::Empty(Side::Actual),
        (None, _) => Diagnosis::RunsOn,
        (Some(wanted), Some(given)) => numeric::fault(&wanted.text, &given.text, files.comparison)
            .filter(|_| miss.totals.surplus().is_none() && !wanted.cut_after && !given.cut_after)
            .map_or(Diagnosis::Different, Diagnosis::Number),
        _ if miss.sought == Sought::Numbers => Diagnosis::EndsEarly,
        _ => Diagnosis::NotFound { but_for_case },
    };
    let line = printed.first().map_or(output.line.number, |it| it.number);
    let expected_line = expected.as_ref().map_or(answer.line.number, |it| it.number);
    let mut printed = printed.into_iter();
    let first = Row {
        expected,
        actual: printed.next(),
        differs: true,
    };
    let later = printed.map(|line| Row {
        expected: None,
        actual: Some(line),
        differs: false,
    });
    Ok(Mismatch {
        mode: match miss.sought {
            Sought::Numbers => Mode::Numbers,
            Sought::Tokens => Mode::Contains,
            Sought::Patterns => Mode::Regex,
        },
        layout_only: false,
        line,
        column,
        expected_line,
        expected: wanted,
        actual: given,
        rows: [first].into_iter().chain(later).collect(),
        differing_lines: None,
        differing_tokens: None,
        lines: Totals {
            expected: answer.lines(),
            actual: output.lines(),
        },
        tokens: miss.totals,
        diagnosis,
        accepted_by: None,
    })
}

/// The line that holds `span`, and the column at which that starts.
fn marked(files: &mut Files, side: Side, span: Range<u64>) -> io::Result<(Line, u64)> {
    let place = Census::until(&mut files.open(side)?, span.start, Mode::Tokens)?;
    let anchor = span.start - place.line.offset;
    let mut excerpt = cut_line(&mut files.open(side)?, place.line, anchor, false)?;
    let end = excerpt.mark.start as u64 + (span.end - span.start);
    excerpt.mark.end = end.min(excerpt.text.len() as u64) as usize;
    let number = place.line.number;
    Ok((Line { number, excerpt }, place.column))
}

fn marked_part(line: &Line) -> Excerpt {
    let excerpt = &line.excerpt;
    Excerpt {
        text: excerpt.text[excerpt.mark.clone()].to_vec(),
        cut_after: excerpt.cut_after && excerpt.mark.end == excerpt.text.len(),
        ..Excerpt::default()
    }
}

/// The first line of the output that has text after `from`, and the last ones.
fn searched_lines(files: &mut Files, from: u64) -> io::Result<Vec<Line>> {
    let mut source = files.open(Side::Actual)?;
    let mut start = Census::until(&mut source, from, Mode::Tokens)?.line;
    let (first, mut starts) = (start, VecDeque::new());
    while source.peek()?.is_some() {
        source.skip_while(is_blank)?;
        if source.at_token()? {
            if starts.len() > LAST_LINES {
                starts.remove(1);
            }
            starts.push_back(start);
        }
        source.skip_line()?;
        start = LineStart {
            offset: source.offset(),
            number: start.number + 1,
        };
    }
    drop(source);
    // With nothing after it, the last match is what shows that the order is wrong.
    if starts.is_empty() && from > first.offset {
        starts.push_back(first);
    }
    let mut source = files.open(Side::Actual)?;
    let cut = |start: LineStart| {
        let anchor = from.saturating_sub(start.offset);
        Ok(Line {
            number: start.number,
            excerpt: cut_line(&mut source, start, anchor, false)?,
        })
    };
    starts.into_iter().map(cut).collect()
}
