//! Which bounds the tests reach.

use super::model::{Kind, Shape, Slot};
use super::number::LARGEST;

/// For each variable, whether it has met its lower and its upper bound. The default has met none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Coverage {
    reached: Vec<[bool; 2]>,
}

/// A bound that no test reaches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unreached {
    /// Such as `n`, `len(s)`, `sum(n)` or `cases`.
    pub variable: String,
    pub end: End,
    /// As the description spells it.
    pub bound: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Lower,
    Upper,
}

impl Coverage {
    /// Adds what another test of the same description reaches.
    pub(crate) fn merge(&mut self, other: &Self) {
        for (slot, &[lower, upper]) in other.reached.iter().enumerate() {
            self.note(slot, lower, upper);
        }
    }

    pub(super) fn note(&mut self, slot: Slot, lower: bool, upper: bool) {
        if self.reached.len() <= slot {
            self.reached.resize(slot + 1, [false; 2]);
        }
        self.reached[slot][0] |= lower;
        self.reached[slot][1] |= upper;
    }
}

impl Shape {
    /// The written bounds that no value met, in the order of the description.
    pub(crate) fn unreached(&self, coverage: &Coverage) -> Vec<Unreached> {
        let mut unreached: Vec<Unreached> = Vec::new();
        for (slot, variable) in self.variables.iter().enumerate() {
            let (name, ends): (String, &[End]) = match variable.kind {
                Kind::Choice(_)
                | Kind::Permutation
                | Kind::Vertex
                | Kind::Index
                | Kind::Total { .. } => continue,
                Kind::Rounds if variable.high.text == LARGEST.to_string() => continue,
                Kind::Sum(_) => (variable.name.clone(), &[End::Upper]),
                Kind::Word { .. } => (format!("len({})", variable.name), &[End::Lower, End::Upper]),
                _ => (variable.name.clone(), &[End::Lower, End::Upper]),
            };
            let reached: [bool; 2] = coverage.reached.get(slot).copied().unwrap_or_default();
            for &end in ends.iter().filter(|&&end| !reached[end as usize]) {
                unreached.push(Unreached {
                    variable: name.clone(),
                    end,
                    bound: [&variable.low, &variable.high][end as usize].text.clone(),
                });
            }
        }
        unreached
    }
}
