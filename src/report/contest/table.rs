//! The standings as a table in a terminal.

use crate::contest::{Cell, Review, Standing};
use crate::report::outcome::line;
use crate::report::style::{BAD, CAUTION, FAINT, GOOD, STRONG, paint};
use crate::report::text::{clip, count, pad, points, width as width_of};

const MOST_ROWS: usize = 60;
const WIDEST_NAME: usize = 28;
const WIDEST_LABEL: usize = 8;
const NAME_COLUMN: usize = 1;

pub(super) fn table(review: &Review<'_>, width: usize) -> String {
    let contest = review.contest;
    let totals: &[&str] = if contest.is_scored {
        &["score"]
    } else {
        &["solved", "penalty"]
    };
    let labels = (contest.problems.iter()).map(|it| clip(&line(&it.label), WIDEST_LABEL));
    let heading = ["rank", "team"]
        .iter()
        .chain(totals)
        .map(|it| (*it).to_owned());
    let mut lines = vec![Vec::from_iter(
        heading.chain(labels).map(|it| paint(FAINT, it)),
    )];
    lines.extend(review.standings.iter().take(MOST_ROWS).map(row));
    let widest = |column: usize| lines.iter().map(|cells| width_of(&cells[column])).max();
    let widths = Vec::from_iter((0..lines[0].len()).flat_map(widest));
    let joined = |cells: &Vec<String>| {
        let aligned = cells
            .iter()
            .zip(&widths)
            .enumerate()
            .map(|(at, (cell, room))| match at {
                NAME_COLUMN => pad(cell, *room),
                _ => " ".repeat(room - width_of(cell)) + cell,
            });
        clip(Vec::from_iter(aligned).join("  ").trim_end(), width) + "\n"
    };
    let mut text = String::from_iter(lines.iter().map(joined));
    if let more @ 1.. = review.standings.len().saturating_sub(MOST_ROWS) {
        text += &format!("… and {}\n", count(more as u64, "more team"));
    }
    text
}

fn row(standing: &Standing<'_>) -> Vec<String> {
    let name = clip(&line(standing.name), WIDEST_NAME);
    let mut cells = vec![standing.rank.to_string(), name];
    match standing.score {
        Some(score) => cells.push(paint(STRONG, points(score))),
        None => cells.extend([paint(STRONG, standing.solved), points(standing.penalty)]),
    }
    cells.extend(standing.problems.iter().map(cell));
    cells
}

/// `+2` is solved after two rejections, and `-2` is two rejections.
fn cell(cell: &Cell<'_>) -> String {
    match (cell.score, cell.solved, cell.judged) {
        (_, false, _) if cell.pending > 0 && cell.minute.is_none() => paint(CAUTION, "?"),
        (_, _, 0) => paint(FAINT, "."),
        (Some(score), true, _) => paint(GOOD, points(score)),
        (Some(score), false, _) => points(score),
        (None, true, 1) => paint(GOOD, "+"),
        (None, true, tries) => paint(GOOD, format_args!("+{}", tries - 1)),
        (None, false, tries) => paint(BAD, format_args!("-{tries}")),
    }
}
