//! Cuts the excerpts that a report shows, and marks the part of each that differs.

use std::io;
use std::ops::Range;

use super::align::{Alignment, ROWS_SHOWN};
use super::census::LineStart;
use super::focus::{Focus, Pair};
use crate::compare::files::Files;
use crate::compare::source::{Source, is_continuation, is_space};
use crate::compare::walk::{Difference, Walk, common_prefix};
use crate::compare::{Excerpt, Line, Mode, Row, Side};

/// Bytes kept on each side of a difference.
const RADIUS: u64 = 240;

pub(super) fn rows(
    files: &mut Files,
    focus: &Focus,
    alignment: &Alignment,
) -> io::Result<Vec<Row>> {
    let above = focus.expected.above.iter().zip(&focus.actual.above).rev();
    let mut plan: Vec<(Pair, Option<Difference>)> = above
        .filter(|(expected, actual)| !focus.reflowed && expected.is_some() && actual.is_some())
        .map(|(&expected, &actual)| (Pair { expected, actual }, None))
        .collect();
    let mut walk = files.walk(focus.mode)?;
    for pair in alignment.pairs.iter().take(ROWS_SHOWN) {
        let difference = if focus.reflowed {
            Some(focus.difference)
        } else {
            pair.difference(&mut walk)?
        };
        plan.push((*pair, difference));
    }
    drop(walk);

    let mut walk = files.walk(focus.mode)?;
    let cut = |(pair, difference)| cut_row(&mut walk, focus, pair, difference);
    plan.into_iter().map(cut).collect()
}

/// The two lines that hold the difference, whether or not they are shown side by side.
pub(super) fn focus_row(files: &mut Files, focus: &Focus) -> io::Result<Row> {
    let mut walk = files.walk(focus.mode)?;
    cut_row(&mut walk, focus, focus.pair(), Some(focus.difference))
}

fn cut_row(
    walk: &mut Walk,
    focus: &Focus,
    pair: Pair,
    difference: Option<Difference>,
) -> io::Result<Row> {
    let differs = difference.is_some() || pair.only_in().is_some();
    let mut cut = |side, start: LineStart| -> io::Result<Line> {
        let anchor = match difference {
            Some(difference) => anchor(&difference, side).saturating_sub(start.offset),
            None if differs => 0,
            // The same columns as the differing line, so that a grid stays a grid.
            None => anchor(&focus.difference, side).saturating_sub(focus.place(side).line.offset),
        };
        let keeps_ending = differs && focus.mode == Mode::Exact;
        Ok(Line {
            number: start.number,
            excerpt: cut_line(walk.source(side), start, anchor, keeps_ending)?,
        })
    };
    let mut line = |side| pair.line(side).map(|start| cut(side, start)).transpose();
    let mut row = Row {
        expected: line(Side::Expected)?,
        actual: line(Side::Actual)?,
        differs,
    };
    if let Some(difference) = difference {
        mark(&mut row, &difference, focus.mode);
    }
    Ok(row)
}

/// The offset of the first byte that differs.
fn anchor(difference: &Difference, side: Side) -> u64 {
    difference.spot(side).offset + difference.shared
}

/// The part of a line around its byte `anchor`, or its start if it is shorter than that.
pub(super) fn cut_line(
    source: &mut Source,
    start: LineStart,
    anchor: u64,
    keeps_ending: bool,
) -> io::Result<Excerpt> {
    source.skip_to(start.offset)?;
    let wanted = anchor.saturating_sub(RADIUS)..anchor + RADIUS;
    let (mut head, mut text, mut length) = (Vec::new(), Vec::new(), 0);
    let mut ended = false;
    while !ended && length < wanted.end {
        let chunk = source.chunk()?;
        let chunk = &chunk[..(chunk.len() as u64).min(wanted.end - length) as usize];
        let feed = memchr::memchr(b'\n', chunk);
        let chunk = &chunk[..feed.map_or(chunk.len(), |index| index + 1)];
        ended = feed.is_some() || chunk.is_empty();
        let index = |offset: u64| offset.saturating_sub(length).min(chunk.len() as u64) as usize;
        head.extend_from_slice(&chunk[..index(RADIUS)]);
        text.extend_from_slice(&chunk[index(wanted.start)..]);
        let count = chunk.len();
        length += count as u64;
        source.consume(count);
    }
    let mut excerpt = if anchor <= length {
        let at = (anchor - wanted.start) as usize;
        Excerpt {
            text,
            mark: at..at,
            cut_before: wanted.start > 0,
            cut_after: !ended && source.peek()?.is_some(),
        }
    } else {
        Excerpt {
            text: head,
            cut_after: length > RADIUS,
            ..Excerpt::default()
        }
    };
    tidy(&mut excerpt, keeps_ending);
    Ok(excerpt)
}

/// Drops trailing whitespace, and characters that the cut has split.
fn tidy(excerpt: &mut Excerpt, keeps_ending: bool) {
    let text = &mut excerpt.text;
    if excerpt.cut_after {
        let split = text
            .utf8_chunks()
            .last()
            .map_or(0, |last| last.invalid().len());
        text.truncate(text.len() - split);
    } else if !keeps_ending {
        text.truncate(text.len() - run_length(text.iter().rev(), is_space));
    }
    let mut at = excerpt.mark.start.min(text.len());
    if excerpt.cut_before {
        let split = run_length(text.iter().take(at.min(3)), is_continuation);
        text.drain(..split);
        at -= split;
    }
    excerpt.mark = at..at;
}

fn mark(row: &mut Row, difference: &Difference, mode: Mode) {
    for side in [Side::Expected, Side::Actual] {
        if let Some(line) = side.pick(&mut row.expected, &mut row.actual) {
            let excerpt = &mut line.excerpt;
            if mode != Mode::Tokens {
                excerpt.mark = run_around(excerpt, is_space);
            } else if difference.spot(side).at_token {
                excerpt.mark = token_around(excerpt);
            }
        }
    }
    if mode == Mode::Tokens
        && let (Some(expected), Some(actual)) = (&mut row.expected, &mut row.actual)
    {
        narrow(&mut expected.excerpt, &mut actual.excerpt);
    }
}

/// The token that holds or ends at the start of the mark.
pub(super) fn token_around(excerpt: &Excerpt) -> Range<usize> {
    run_around(excerpt, |byte| !is_space(byte))
}

fn run_around(excerpt: &Excerpt, belongs: fn(u8) -> bool) -> Range<usize> {
    let (before, after) = excerpt.text.split_at(excerpt.mark.start);
    before.len() - run_length(before.iter().rev(), belongs)
        ..before.len() + run_length(after.iter(), belongs)
}

fn run_length<'a>(bytes: impl Iterator<Item = &'a u8>, belongs: fn(u8) -> bool) -> usize {
    bytes.take_while(|&&byte| belongs(byte)).count()
}

/// Shrinks the marks on two similar tokens to what they do not share.
fn narrow(expected: &mut Excerpt, actual: &mut Excerpt) {
    let left = &expected.text[expected.mark.clone()];
    let right = &actual.text[actual.mark.clone()];
    let splits = |bytes: &[u8], at: usize| bytes.get(at).is_some_and(|&byte| is_continuation(byte));
    let mut prefix = common_prefix(left, right);
    while prefix > 0 && (splits(left, prefix) || splits(right, prefix)) {
        prefix -= 1;
    }
    let ends = left[prefix..]
        .iter()
        .rev()
        .zip(right[prefix..].iter().rev());
    let mut suffix = ends.take_while(|(one, other)| one == other).count();
    while suffix > 0 && splits(left, left.len() - suffix) {
        suffix -= 1;
    }
    // Fewer shared bytes than this are chance.
    if prefix + suffix >= 3 {
        for excerpt in [expected, actual] {
            excerpt.mark = excerpt.mark.start + prefix..excerpt.mark.end - suffix;
        }
    }
}

/// Marks `count` tokens of one side, and the place on the other where they would be.
pub(super) fn mark_tokens(row: &mut Row, only_in: Side, count: u64) {
    for side in [Side::Expected, Side::Actual] {
        let Some(line) = side.pick(&mut row.expected, &mut row.actual) else {
            continue;
        };
        let excerpt = &mut line.excerpt;
        if excerpt.mark == (excerpt.text.len()..excerpt.text.len()) && side != only_in {
            continue;
        }
        let start = token_around(excerpt).start;
        let mut end = start;
        for _ in 0..if side == only_in {
            count.min(RADIUS)
        } else {
            0
        } {
            end += run_length(excerpt.text[end..].iter(), is_space);
            end += run_length(excerpt.text[end..].iter(), |byte| !is_space(byte));
        }
        excerpt.mark = start..end;
    }
}
