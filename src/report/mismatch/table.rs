//! Lays out the answer's lines against the output's: side by side, or stacked if they are long.

use anstyle::Style;

use super::cell::Cell;
use crate::compare::{Line, Mismatch, Row, Side};
use crate::report::style::{BAD, FAINT, GOOD, paint};
use crate::report::text::{clip, width};

const SIDES: [Side; 2] = [Side::Expected, Side::Actual];
const LABELS: [&str; 2] = ["expected", "got"];
const COLUMN_GAP: usize = 3;

/// A column narrower than this cannot show a difference with its surroundings.
const NARROWEST_COLUMN: usize = 16;

/// A token up to this long, alone on its line, needs nothing to point at it.
const PLAIN_TO_SEE: usize = 24;

/// Lines of at most `width` columns. With `is_brief`, only the row that the report is about.
pub(super) fn table(mismatch: &Mismatch, width: usize, is_brief: bool) -> Vec<String> {
    let Some(focus) = mismatch.rows.iter().position(|row| row.differs) else {
        return Vec::new();
    };
    let table = Table {
        mismatch,
        rows: &mismatch.rows,
        focus,
        width,
    };
    let table = if is_brief { table.around(0) } else { table };
    // Every line that was searched may be the one that was meant to match.
    let context = if mismatch.mode.searches() {
        table.rows.len()
    } else {
        1
    };
    let lines = (table
        .side_by_side()
        .or_else(|| table.around(context).stacked()))
    .unwrap_or_else(|| table.narrow());
    lines
        .iter()
        .map(|line| line.trim_end().to_owned())
        .collect()
}

#[derive(Clone, Copy)]
struct Table<'a> {
    mismatch: &'a Mismatch,
    rows: &'a [Row],
    focus: usize,
    width: usize,
}

/// What one side of one row shows.
struct Shown {
    text: String,
    /// Carets under the part that differs, or nothing.
    pointer: String,
    is_cut: bool,
}

impl Table<'_> {
    fn around(self, context: usize) -> Self {
        let start = self.focus.saturating_sub(context);
        Self {
            rows: &self.rows[start..self.rows.len().min(self.focus + context + 1)],
            focus: self.focus - start,
            ..self
        }
    }

    fn side_by_side(&self) -> Option<Vec<String>> {
        let digits = self.digits();
        let is_shifted = self.rows.iter().any(|row| {
            matches!((&row.expected, &row.actual), (Some(one), Some(other)) if one.number != other.number)
        });
        let second_gutter = if is_shifted { digits + 2 } else { 0 };
        let room = self
            .width
            .checked_sub(4 + digits + COLUMN_GAP + second_gutter)?;
        let column = |side, limit| -> Vec<Shown> {
            (0..self.rows.len())
                .map(|index| self.show(index, side, limit))
                .collect()
        };
        let widest = |cells: &[Shown]| {
            let widths = cells
                .iter()
                .map(|cell| width(&cell.text).max(width(&cell.pointer)));
            widths.fold(LABELS[0].len(), usize::max)
        };
        let natural = SIDES.map(|side| widest(&column(side, room)));
        let left_width = natural[0].min((room / 2).max(room.saturating_sub(natural[1])));
        let (left, right) = (
            column(SIDES[0], left_width),
            column(SIDES[1], room - left_width),
        );
        let focus = &self.rows[self.focus];
        let hides_focus = focus.expected.is_some()
            && focus.actual.is_some()
            && (left[self.focus].is_cut || right[self.focus].is_cut);
        if hides_focus || (natural[0] + natural[1] > room && room < 2 * NARROWEST_COLUMN) {
            return None;
        }

        let join = |gutter: &str, left: &str, second: &str, right: &str| {
            let padding = " ".repeat(left_width.saturating_sub(width(left)) + COLUMN_GAP);
            format!("{gutter}{left}{padding}{second}{right}")
        };
        let blanks = (" ".repeat(4 + digits), " ".repeat(second_gutter));
        let labels = LABELS.map(|label| paint(FAINT, label));
        let mut lines = vec![join(&blanks.0, &labels[0], &blanks.1, &labels[1])];
        for (index, row) in self.rows.iter().enumerate() {
            let (expected, actual) = (row.expected.as_ref(), row.actual.as_ref());
            let (first, second) = if is_shifted {
                (expected, number(actual, digits))
            } else {
                (expected.or(actual), String::new())
            };
            let gutter = format!("{}{}", marker(row), number(first, digits));
            let (left, right) = (&left[index], &right[index]);
            lines.push(join(&gutter, &left.text, &second, &right.text));
            if !left.pointer.is_empty() || !right.pointer.is_empty() {
                lines.push(join(&blanks.0, &left.pointer, &blanks.1, &right.pointer));
            }
        }
        Some(lines)
    }

    fn stacked(&self) -> Option<Vec<String>> {
        let digits = self.digits();
        let label_width = LABELS[0].len() + 2;
        let gutter = 4 + digits + label_width;
        let room = self
            .width
            .checked_sub(gutter)
            .filter(|&room| room >= NARROWEST_COLUMN)?;
        let mut lines = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            let sides = if row.differs { &SIDES[..] } else { &SIDES[1..] };
            for &side in sides {
                let label = if row.differs {
                    side.pick(LABELS[0], LABELS[1])
                } else {
                    ""
                };
                let shown = self.show(index, side, room);
                lines.push(format!(
                    "{}{}{}{}",
                    marker(row),
                    number(row.line(side), digits),
                    paint(FAINT, format!("{label:label_width$}")),
                    shown.text
                ));
                if !shown.pointer.is_empty() && !self.shares_pointer(side, room) {
                    lines.push(format!("{:gutter$}{}", "", shown.pointer));
                }
            }
        }
        Some(lines)
    }

    fn narrow(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (side, label) in SIDES.into_iter().zip(LABELS) {
            let shown = self.show(self.focus, side, self.width - 2);
            lines.push(paint(FAINT, label));
            lines.push(format!("> {}", shown.text));
            if !shown.pointer.is_empty() && !self.shares_pointer(side, self.width - 2) {
                lines.push(format!("  {}", shown.pointer));
            }
        }
        lines
    }

    /// Whether the pointer under the output's line will do for the answer's line above it too.
    fn shares_pointer(&self, side: Side, room: usize) -> bool {
        let column = |side| {
            let pointer = self.show(self.focus, side, room).pointer;
            (!pointer.is_empty()).then(|| pointer.len() - pointer.trim_start().len())
        };
        side == Side::Expected && column(Side::Expected) == column(Side::Actual)
    }

    fn digits(&self) -> usize {
        let lines = self
            .rows
            .iter()
            .flat_map(|row| [&row.expected, &row.actual]);
        lines
            .flatten()
            .map(|line| line.number.to_string().len())
            .max()
            .unwrap_or(1)
    }

    fn show(&self, index: usize, side: Side, room: usize) -> Shown {
        let row = &self.rows[index];
        let note = |text| Shown {
            text: paint(FAINT, clip(text, room)),
            pointer: String::new(),
            is_cut: false,
        };
        let Some(line) = row.line(side) else {
            let has_ended = side
                .pick(&self.mismatch.expected, &self.mismatch.actual)
                .is_none();
            return note(if !row.differs {
                ""
            } else if !has_ended {
                "(no line)"
            } else if index > self.focus {
                ""
            } else {
                side.pick("(end of answer)", "(end of output)")
            });
        };
        let cell = Cell::fit(&line.excerpt, room, self.mismatch.layout_only);
        if cell.width == 0 {
            return note(if row.differs { "(blank line)" } else { "" });
        }
        let style = side.pick(GOOD, BAD);
        let is_paired = row.expected.is_some() && row.actual.is_some();
        let was_searched = self.mismatch.mode.searches() && self.mismatch.actual.is_none();
        let needs_pointer =
            index == self.focus && !is_plain_to_see(row) && !(was_searched && side == Side::Actual);
        Shown {
            text: if row.differs && !is_paired && line.excerpt.mark.is_empty() {
                paint(style, cell.plain())
            } else {
                cell.painted(style.underline())
            },
            pointer: if needs_pointer {
                pointer(&cell, style, room)
            } else {
                String::new()
            },
            is_cut: cell.is_cut,
        }
    }
}

/// Whether the row differs as a whole, so that pointing at a part would add nothing.
fn is_plain_to_see(row: &Row) -> bool {
    let is_paired = row.expected.is_some() && row.actual.is_some();
    [&row.expected, &row.actual]
        .into_iter()
        .flatten()
        .all(|line| {
            let (text, mark) = (&line.excerpt.text, &line.excerpt.mark);
            (!is_paired && mark.is_empty())
                || (mark.len() == text.len() && text.len() <= PLAIN_TO_SEE)
        })
}

fn pointer(cell: &Cell, style: Style, room: usize) -> String {
    let start = cell.mark.start.min(room.saturating_sub(1));
    format!(
        "{:start$}{}",
        "",
        paint(style, "^".repeat(cell.mark.len().max(1)))
    )
}

fn marker(row: &Row) -> String {
    if row.differs {
        format!("{} ", paint(BAD, ">"))
    } else {
        "  ".into()
    }
}

fn number(line: Option<&Line>, digits: usize) -> String {
    match line {
        Some(line) => format!("{}  ", paint(FAINT, format!("{:>digits$}", line.number))),
        None => " ".repeat(digits + 2),
    }
}
