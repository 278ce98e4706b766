//! Turns the text of a description into a `Shape`.

mod edges;
mod error;
mod expressions;
mod fields;
mod lexer;
mod parser;
mod statements;
mod totals;
mod words;

pub(super) use error::Parsed;
pub(crate) use error::ShapeError;
pub(super) use parser::{Parser, unknown};
pub(super) use words::alphabet;
