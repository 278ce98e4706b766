//! All that a description says, before it is written down.

use std::cmp::Ordering;

use super::facts::Facts;
use super::plan::POSITION;
use super::size::{Size, Var};
use super::words::LetterSet;

/// Something that holds for each value of a field, or for its array, column or loop.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Claim {
    AtMost(Size),
    AtLeast(Size),
    Differs(Size),
    Parity(i128),
    OneOf(Vec<String>),
    /// A word sorts no later than this one.
    UpTo(String),
    /// A long number starts with 0 only if it is 0.
    NoLeadingZero,
    Sorted,
    Descending,
    Distinct,
    /// A sum, or the count of a symbol, is at most, exactly or at least the limit.
    Total {
        over_loop: bool,
        symbol: Option<i128>,
        side: Ordering,
        limit: Size,
    },
    FileTotal(i128),
    /// The most that it is, times the value before it.
    Product(i128),
    /// The rest are about the index of a loop.
    DistinctLines,
    Simple,
    /// No edge is the reverse of another.
    OneWay,
    Connected,
    Forest,
    Acyclic,
    Downward,
    Upward,
}

/// The vertices of a loop whose lines could be edges.
#[derive(Clone, Copy)]
pub(super) struct Vertices {
    pub count: Var,
    pub first: i128,
}

#[derive(Clone, Default)]
pub(super) struct Rules {
    /// Of the values, of the lengths of words, or of the number of rounds.
    pub range: (i128, i128),
    /// Of the length of an array.
    pub lengths: (i128, i128),
    pub alphabets: Vec<LetterSet>,
    pub claims: Vec<Claim>,
    pub vertices: Option<Vertices>,
    /// The size of the input grows with it.
    pub is_count: bool,
}

/// All that a description says, for each field.
#[derive(Clone)]
pub(super) struct Draft<'a> {
    pub facts: &'a Facts<'a>,
    pub rules: Vec<Rules>,
    /// The loop that holds the cases.
    pub cases: Option<usize>,
    /// A validator moves the ranges, so counts stay as shown, and bounds are kept that the ranges imply.
    pub has_validator: bool,
}

impl Rules {
    pub fn has(&self, claim: &Claim) -> bool {
        self.claims.contains(claim)
    }

    pub fn uppers(&self) -> impl Iterator<Item = Size> {
        self.claims.iter().filter_map(|claim| {
            if let Claim::AtMost(size) = claim {
                Some(*size)
            } else {
                None
            }
        })
    }

    pub fn lowers(&self) -> impl Iterator<Item = Size> {
        self.claims.iter().filter_map(|claim| {
            if let Claim::AtLeast(size) = claim {
                Some(*size)
            } else {
                None
            }
        })
    }

    pub fn equals(&self) -> Option<Size> {
        self.uppers().find(|&size| self.has(&Claim::AtLeast(size)))
    }

    pub fn is_graph(&self) -> bool {
        [
            Claim::Simple,
            Claim::Connected,
            Claim::Forest,
            Claim::Acyclic,
        ]
        .iter()
        .any(|claim| self.has(claim))
    }
}

impl<'a> Draft<'a> {
    pub fn is_in_cases(&self, var: Var) -> bool {
        self.cases.is_some() && self.facts.plan.fields[var].within == self.cases
    }

    pub fn is_index(&self, var: Var) -> bool {
        var == POSITION || self.facts.plan.fields[var].width.is_none()
    }

    /// It comes once in a file or in a case.
    pub fn is_header(&self, var: Var) -> bool {
        let field = &self.facts.plan.fields[var];
        field.is_single() && (field.within.is_none() || self.is_in_cases(var))
    }

    pub fn is_choice(&self, var: Var) -> bool {
        var != POSITION
            && self.rules[var]
                .claims
                .iter()
                .any(|claim| matches!(claim, Claim::OneOf(_)))
    }

    /// The index of the graph that has this field as an end of its edges.
    pub fn graph_of(&self, var: Var) -> Option<Var> {
        let index = self.facts.plan.loops[self.facts.plan.fields[var].within?].index;
        (var <= index + 2 && self.rules[index].is_graph()).then_some(index)
    }
}
