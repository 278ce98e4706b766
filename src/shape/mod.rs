//! The description of a problem's input, and all that follows from it. Pure code over bytes.
//!
//! `parse` turns a description into statements over numbered variables. `read` walks them over a
//! file, which validates it, finds its cases and can record its values. `generate` walks them with
//! random values, and `shrink` with recorded ones. Both hand what they write back to `read`, so
//! that it alone decides what is valid. `infer` goes the other way, from files to a description.
//! docs/input-language.md defines the language.

mod connectivity;
mod coverage;
mod edit;
mod expr;
mod generate;
mod infer;
mod locate;
mod mixer;
mod model;
mod number;
mod pack;
mod parse;
mod python;
mod read;
mod shrink;
#[cfg(test)]
mod tests;
mod totals;
mod writer;

pub(crate) use coverage::{Coverage, End, Unreached};
pub(crate) use edit::{Edit, edit};
pub(crate) use generate::{Overrides, Profile, Settings, Size};
pub(crate) use infer::{Example, GaveUp, Inferred, Oracle, infer};
pub(crate) use locate::InputCase;
pub(crate) use model::Shape;
pub(crate) use parse::ShapeError;
pub(crate) use read::Invalid;
pub(crate) use shrink::{Probe, shrink_text};
