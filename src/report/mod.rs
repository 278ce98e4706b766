//! Turns results into text for people and for other programs. Nothing here prints.

mod case;
pub(crate) mod contest;
pub(crate) mod crash;
pub(crate) mod csv;
pub(crate) mod doctor;
pub(crate) mod excerpt;
pub(crate) mod failure;
pub(crate) mod feedback;
pub(crate) mod findings;
pub(crate) mod github;
pub(crate) mod gradebook;
pub(crate) mod gradescope;
pub(crate) mod grid;
pub(crate) mod group_grid;
pub(crate) mod html;
pub(crate) mod inputs;
mod json_mismatch;
pub(crate) mod junit;
mod library;
mod marks;
pub(crate) mod mismatch;
mod outcome;
mod probes;
pub(crate) mod records;
pub(crate) mod run;
pub(crate) mod scoreboard;
pub(crate) mod signature;
pub(crate) mod sources;
pub(crate) mod streams;
pub(crate) mod stress;
pub(crate) mod style;
mod test_remarks;
pub(crate) mod text;
pub(crate) mod verdicts;
pub(crate) mod verification;

pub use library::Mismatch;
