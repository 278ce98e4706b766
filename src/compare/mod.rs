//! Compares an output with its answer. Pure code over bytes.
//!
//! Both files are read as tokens with gaps of whitespace between them. The mode says which gaps
//! are alike, and the other settings say which tokens are. One streaming pass gives the verdict;
//! `explain` reads the files again, and only after a failure. The modes of `search` look for the
//! answer among other text instead, and those of `rewrite` change both texts first.

mod check;
mod clean;
mod comparison;
mod explain;
mod files;
mod mismatch;
mod number;
mod rewrite;
mod search;
mod source;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use check::{compare, compare_saved};
pub(crate) use clean::decoded;
pub(crate) use comparison::{Comparison, ComparisonChanges, Mode, check_tolerance};
pub(crate) use mismatch::{
    Count, Diagnosis, Excerpt, Layout, Line, Mismatch, NumberFault, Row, Side, Totals,
};
pub(crate) use rewrite::Rewrite;
