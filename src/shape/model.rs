//! A parsed description.

use std::ops::Range;

pub(super) use super::expr::Slot;
use super::expr::{Condition, Expr};
use super::number::Places;

/// The description of an input, or of one case's answer.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub(super) source: String,
    pub(super) body: Vec<Statement>,
    /// In order of declaration. An answer's description starts with those of its input.
    pub(super) variables: Vec<Variable>,
    /// The variables known at the end of a case, which its answer may use.
    pub(super) case_scope: Vec<Slot>,
    /// The blocks that have ended by then: the id and the variables of each.
    pub(super) case_blocks: Vec<(usize, Range<Slot>)>,
    /// For an answer, how many of the variables are its input's.
    pub(super) inherited: usize,
    pub(super) constants: Vec<Constant>,
    /// Each total over a block, after the `Block::id` of that block.
    pub(super) block_totals: Vec<(usize, Slot)>,
}

#[derive(Clone, Debug)]
pub(super) struct Constant {
    pub name: String,
    /// In units of the last of `places` decimal places.
    pub value: i128,
    pub places: u32,
}

impl Shape {
    /// The text that this was parsed from.
    pub(crate) fn source(&self) -> &str {
        &self.source
    }

    pub(crate) fn has_cases(&self) -> bool {
        self.cases().is_some()
    }

    /// The `cases` block, if there is one.
    pub(super) fn cases(&self) -> Option<&Loop> {
        self.body.iter().find_map(|statement| match statement {
            Statement::Loop(block) if block.is_cases => Some(block),
            _ => None,
        })
    }
}

#[derive(Clone, Debug)]
pub(super) enum Statement {
    Line(Line),
    /// One of several lines. `tag` reads the first word, which picks the rest from `tails`.
    Either {
        tag: Slot,
        tails: Vec<Line>,
    },
    /// A line for each edge: two vertices, then `tail`.
    Edges {
        slot: Slot,
        graph: Graph,
        tail: Line,
        block: Block,
    },
    Blank {
        optional: bool,
    },
    Loop(Loop),
    If {
        condition: Condition,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// Adds `term` to the running total in `slot`.
    Sum {
        slot: Slot,
        term: Expr,
    },
}

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    pub fields: Vec<Slot>,
    pub condition: Option<Condition>,
}

#[derive(Clone, Debug)]
pub(super) struct Loop {
    pub is_cases: bool,
    pub rounds: Rounds,
    pub distinct: bool,
    pub body: Vec<Statement>,
    pub index: Option<Index>,
    pub block: Block,
    /// Holds once all rounds are read.
    pub condition: Option<Condition>,
}

/// What the rounds of a loop, or the lines of a graph, have in common.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub id: usize,
    /// The single values that are sorted or distinct from round to round.
    pub columns: Vec<Slot>,
}

/// A variable that numbers rounds or elements.
#[derive(Clone, Debug)]
pub(super) struct Index {
    pub slot: Slot,
    pub first: Expr,
}

#[derive(Clone, Debug)]
pub(super) enum Rounds {
    Exactly(Bound),
    /// Up to the sentinel line, or else the end of the file. `slot` bounds the number of rounds.
    Until {
        slot: Slot,
        sentinel: Option<String>,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Graph {
    pub vertices: Bound,
    pub edges: Bound,
    /// It has no cycle, even ignoring directions.
    pub is_forest: bool,
    pub simple: bool,
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    /// In a tree rooted at the first vertex, which end of each edge is the child.
    pub child: Option<usize>,
    /// The variables that name the two ends.
    pub ends: Option<[Slot; 2]>,
}

impl Graph {
    /// Equal for two edges that a simple graph may not both have.
    pub fn key<T: Ord>(&self, from: T, to: T) -> (T, T) {
        if self.directed || from <= to {
            (from, to)
        } else {
            (to, from)
        }
    }

    /// The fewest and the most edges that this kind of graph can have.
    pub fn edge_range(&self, vertices: i128) -> (i128, i128) {
        let others: i128 = (vertices - 1).max(0);
        let most = if self.is_forest {
            others
        } else if self.simple || vertices <= i128::from(self.acyclic) {
            vertices.saturating_mul(others) / if self.directed && !self.acyclic { 1 } else { 2 }
        } else {
            i128::MAX
        };
        (if self.connected { others } else { 0 }, most)
    }
}

/// An expression, with its text for messages.
#[derive(Clone, Debug)]
pub(super) struct Bound {
    pub expr: Expr,
    pub text: String,
}

impl Bound {
    pub fn constant(value: i128) -> Self {
        Self {
            expr: Expr::Constant(value),
            text: value.to_string(),
        }
    }
}

/// Anything with bounds: a field of a line, but also a running total or a number of rounds.
#[derive(Clone, Debug)]
pub(super) struct Variable {
    /// Empty for a fixed word.
    pub name: String,
    pub kind: Kind,
    pub low: Bound,
    pub high: Bound,
    /// Present for an array.
    pub length: Option<Bound>,
    /// For an array that takes the rest of its line, the variable that bounds its length.
    pub free_length: Option<Slot>,
    pub index: Option<Index>,
    /// Holds for each element of an array.
    pub each: Option<Condition>,
    /// These three apply to the elements of an array, or else to a value over its block's rounds.
    pub distinct: bool,
    pub sorted: bool,
    pub descending: bool,
    /// The sums and counts that each value adds to.
    pub totals: Vec<Slot>,
    /// The size of the file grows with this value.
    pub is_count: bool,
    /// The graph whose number of edges this is.
    pub edges_of: Option<Graph>,
}

impl Variable {
    pub fn new(name: &str, kind: Kind, low: Bound, high: Bound) -> Self {
        Self {
            name: name.to_owned(),
            is_count: matches!(kind, Kind::Word(_) | Kind::Rounds),
            kind,
            low,
            high,
            length: None,
            free_length: None,
            index: None,
            each: None,
            distinct: false,
            sorted: false,
            descending: false,
            totals: Vec::new(),
            edges_of: None,
        }
    }

    pub fn choice(name: &str, words: Vec<String>) -> Self {
        let last = Bound::constant(words.len() as i128 - 1);
        Self::new(name, Kind::Choice(words), Bound::constant(0), last)
    }

    /// A value that is computed, not read.
    pub fn derived(name: &str, kind: Kind) -> Self {
        Self::new(name, kind, Bound::constant(0), Bound::constant(0))
    }

    /// The most digits after the decimal point.
    pub fn places(&self) -> u32 {
        self.precision().most
    }

    pub fn precision(&self) -> Places {
        match self.kind {
            Kind::Number { places } => places,
            _ => Places::exactly(0),
        }
    }

    /// Whether values compare by their bytes.
    pub fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word(_) | Kind::Choice(_))
    }

    pub fn is_column(&self) -> bool {
        self.length.is_none() && (self.sorted || self.distinct)
    }
}

/// The characters that a word may hold. Each alphabet is sorted.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Letters {
    /// The alphabets of the first characters, one for each.
    pub leading: Vec<Vec<u8>>,
    pub alphabet: Vec<u8>,
    /// Free text runs to the end of its line, and may be empty.
    pub is_text: bool,
}

impl Letters {
    pub fn at(&self, position: usize) -> &[u8] {
        self.leading.get(position).unwrap_or(&self.alphabet)
    }
}

/// What a total adds up.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Term {
    Value,
    /// One for each value equal to this.
    Equal(i128),
    /// One for each character among these.
    Among(Vec<u8>),
}

/// Says what the bounds of a variable apply to.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    /// The value, times ten to the power of the most places.
    Number { places: Places },
    /// Each element.
    Permutation,
    /// The length.
    Word(Letters),
    /// The index of the word.
    Choice(Vec<String>),
    /// Each end of an edge.
    Vertex,
    /// The number of rounds of an `until` block, or of elements that take the rest of a line.
    Rounds,
    /// The total of this term.
    Sum(Expr),
    /// Nothing: this names the number of a round or an element, or an end of an edge.
    Index,
    /// Nothing: this is a sum or a count over one array or word, or over all rounds of a block.
    Total { term: Term, over_block: bool },
}
