//! Which lines of an input repeat, and what counts them.

use std::rc::Rc;

use super::row::Row;
use super::size::Size;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Rounds {
    Counted(Size),
    UntilEnd,
    Until(String),
}

#[derive(Clone, Debug)]
pub(super) enum Node {
    /// A position in `Layout::rows`.
    Row(usize),
    OptionalBlank,
    Repeat(Rounds, Rc<[Node]>),
}

pub(super) struct Layout {
    pub nodes: Vec<Node>,
    pub rows: Vec<Row>,
    pub cost: u32,
}

impl Node {
    pub fn depth(&self) -> usize {
        match self {
            Self::Repeat(_, body) => 1 + body.iter().map(Self::depth).max().unwrap_or(0),
            _ => 0,
        }
    }

    pub fn height(&self) -> usize {
        match self {
            Self::Row(_) => 1,
            Self::OptionalBlank => 0,
            Self::Repeat(_, body) => body.iter().map(Self::height).sum(),
        }
    }
}
