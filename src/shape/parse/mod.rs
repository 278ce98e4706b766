//! Turns the text of a description into a `Shape`.

mod edges;
mod expressions;
mod fields;
mod lexer;
mod parser;
mod statements;
mod totals;
mod words;

pub(crate) use parser::ShapeError;
pub(super) use parser::{Parsed, Parser, unknown};
pub(super) use words::alphabet;
