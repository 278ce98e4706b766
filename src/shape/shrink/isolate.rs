//! Takes cases out of a file, as a whole file of their own.

use std::ops::Range;

use super::rewrite::{Edit, Mend, rewrite};
use crate::shape::model::Shape;
use crate::shape::read::{Entry, Role};

impl Shape {
    /// A valid input with only the case of this number, from 1. `None` if there is no such input,
    /// or if `input` has no other case.
    pub(crate) fn case_alone(&self, input: &[u8], number: u64) -> Option<Vec<u8>> {
        self.with_cases(input, number.into(), number.into())
    }

    /// The same with the first `count` cases.
    pub(crate) fn first_cases(&self, input: &[u8], count: u64) -> Option<Vec<u8>> {
        self.with_cases(input, 1, count.into())
    }

    fn with_cases(&self, input: &[u8], first: i128, last: i128) -> Option<Vec<u8>> {
        let entries = self.record(input)?;
        let total = i128::from(entries.iter().map(|entry| entry.case).max()?);
        if total < 2 || !(1..=total).contains(&last) {
            return None;
        }
        let cut = |entries: &[Entry], index: usize, piece: Range<i128>| {
            let edit = Edit {
                changes: vec![(index, entries.get(index)?.value - (piece.end - piece.start))],
                cut: Some((piece, Mend::Keep)),
            };
            let text = rewrite(self, entries, &edit)?;
            Some((self.record(&text)?, text))
        };
        // Another count before the cases may have the same value by chance.
        let before_cases = entries.iter().take_while(|entry| entry.case == 0);
        before_cases
            .enumerate()
            .filter(|(_, entry)| entry.role == Role::Count && entry.value == total)
            .find_map(|(index, _)| {
                let (start, _) = cut(&entries, index, last..total)?;
                let (kept, text) = cut(&start, index, 0..first - 1)?;
                let is_kept = |entry: &Entry| i128::from(entry.case) <= last - first + 1;
                kept.iter().all(is_kept).then_some(text)
            })
    }
}
