//! A row is one line of a layout. Its instances are the lines of the tests that it stands for.

use super::sample::{HEAD, Line, Sample};
use super::size::{Size, Var};

/// The most lines that a layout may have.
pub(super) const MOST_ROWS: usize = 32;
/// The variables of a row are its first words, then the number of its round.
pub(super) const STRIDE: usize = HEAD + 1;

pub(super) fn var(row: usize, position: usize) -> Var {
    row * STRIDE + position
}

pub(super) fn round_var(row: usize) -> Var {
    var(row, HEAD)
}

/// For each row of a layout, the line that it last stood for.
pub(super) type Latest = [u32; MOST_ROWS];

/// One line of one test, and what came before it.
#[derive(Clone, Copy)]
pub(super) struct Instance<'a> {
    pub sample: &'a Sample<'a>,
    pub line: &'a Line<'a>,
    pub latest: Latest,
    /// From 1.
    pub round: i128,
    pub is_past_end: bool,
}

pub(super) fn value_of(sample: &Sample, latest: &Latest, var: Var) -> Option<i128> {
    let line = sample.lines.get(latest[var / STRIDE] as usize)?;
    (var % STRIDE < line.width).then(|| line.head[var % STRIDE].into())
}

impl Instance<'_> {
    pub fn value(&self, var: Var) -> Option<i128> {
        if var % STRIDE == HEAD {
            Some(self.round)
        } else {
            value_of(self.sample, &self.latest, var)
        }
    }
}

/// How many words a value takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Width {
    One,
    Array(Size),
    /// An array of all the words that are left.
    Rest,
    Text,
}

/// One kind of line. The values come after the tag.
#[derive(Clone, Debug)]
pub(super) struct Variant {
    pub tag: Option<String>,
    pub widths: Vec<Width>,
}

/// Where a row stands in its layout.
pub(super) struct Setting<'a> {
    pub row: usize,
    pub scope: &'a [Var],
    /// The count of the loop around it, which is `Some(None)` for a loop that has none.
    pub rounds: Option<Option<Size>>,
    /// The first row of that loop.
    pub loop_start: usize,
    /// It is the whole layout, but for a loop around it.
    pub is_alone: bool,
}
