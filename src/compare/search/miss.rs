//! Where a search for the answer fails.

use std::ops::Range;

use crate::compare::Totals;

/// What the answer is taken to be a sequence of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::compare) enum Sought {
    Numbers,
    Tokens,
    Patterns,
}

/// The ranges are offsets in the two files.
#[derive(Clone, Debug)]
pub(in crate::compare) struct Miss {
    pub sought: Sought,
    /// `None` where the output has a number too many.
    pub expected: Option<Range<u64>>,
    /// The number in its place. `None` where the search reached the end of the output.
    pub actual: Option<Range<u64>>,
    /// Where in the output the failed search began.
    pub searched_from: u64,
    /// How many of the answer's items were found before it.
    pub found: u64,
    /// Of the items. Only numbers are counted in the output.
    pub totals: Totals,
}

impl Miss {
    /// `left` counts the answer's items after the missing one.
    pub fn not_found(
        sought: Sought,
        expected: Range<u64>,
        searched_from: u64,
        found: u64,
        left: u64,
    ) -> Self {
        Self {
            sought,
            expected: Some(expected),
            actual: None,
            searched_from,
            found,
            totals: Totals {
                expected: found + 1 + left,
                actual: found,
            },
        }
    }
}
