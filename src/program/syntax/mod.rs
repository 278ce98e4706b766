//! Parses sources with tree-sitter, and sums each up as an [`Outline`].

mod c;
mod go;
mod grammar;
mod java;
mod javascript;
mod kotlin;
mod mutation;
mod outline;
mod python;
mod read;
mod rust;
#[cfg(test)]
mod tests;
mod tokens;
mod walk;

pub(crate) use grammar::Grammar;
pub(super) use grammar::MOST_PARSED_BYTES;
pub(super) use mutation::SELECTOR;
pub(crate) use mutation::{Mutation, Mutations, Operator, mutations_of};
pub(super) use outline::{Definition, Outline, Reference, Search, Start};
pub(super) use read::outline_of;
pub(crate) use tokens::Tokens;
