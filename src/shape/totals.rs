//! Keeps the sums and counts that expressions use up to date, for every walk over a description.

use super::expr::Values;
use super::model::{Block, Kind, Shape, Slot, Term};

impl Term {
    /// What one value adds. `word` is its text.
    pub fn of(&self, value: i128, word: &[u8]) -> i128 {
        match self {
            Self::Value => value,
            Self::Equal(wanted) => (value == *wanted).into(),
            Self::Among(letters) => word.iter().filter(|own| letters.contains(own)).count() as i128,
        }
    }
}

impl Shape {
    pub(super) fn totals_over(&self, block: &Block) -> impl Iterator<Item = Slot> {
        let own = self.block_totals.iter().filter(|(id, _)| *id == block.id);
        own.map(|&(_, total)| total)
    }

    /// The totals over one array or word.
    pub(super) fn totals_within(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        self.variables[slot]
            .totals
            .iter()
            .copied()
            .filter(|&total| {
                matches!(
                    self.variables[total].kind,
                    Kind::Total {
                        over_block: false,
                        ..
                    }
                )
            })
    }

    pub(super) fn term(&self, total: Slot) -> &Term {
        match &self.variables[total].kind {
            Kind::Total { term, .. } => term,
            _ => &Term::Value,
        }
    }
}

impl Values {
    pub fn reset(&mut self, totals: impl Iterator<Item = Slot>) {
        totals.for_each(|total| self.numbers[total] = 0);
    }

    pub fn add_to_totals(&mut self, shape: &Shape, slot: Slot, value: i128, word: &[u8]) {
        for &total in &shape.variables[slot].totals {
            let sum = self.numbers[total] + shape.term(total).of(value, word);
            // Expressions rely on values that can be added without overflow.
            self.numbers[total] = sum.clamp(i128::MIN / 4, i128::MAX / 4);
        }
    }
}
