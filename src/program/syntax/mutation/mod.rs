//! Small mistakes in a source, and many of them in one program.
//!
//! `operators` and `integers` list the mistakes that a tree allows. `site` finds for each the
//! smallest piece of code that can be switched at run time, and `combine` writes a source with all
//! those switches, which the literature calls a mutant schema.

mod combine;
mod find;
mod integers;
mod loop_macros;
mod model;
mod operators;
mod site;
#[cfg(test)]
mod tests;

pub(crate) use combine::SELECTOR;
pub(crate) use find::{Mutations, mutations_of};
pub(crate) use model::{Mutation, Operator};
