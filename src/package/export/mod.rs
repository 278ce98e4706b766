//! Writes a problem as a Kattis package, in the dialect that problemtools reads.

mod data;
mod draft;
mod input_validators;
mod kattis;
mod plan;
mod programs;
mod statement;
mod submissions;

pub(crate) use draft::Destination;
pub(crate) use kattis::{Exported, to_kattis};
pub(crate) use plan::Plan;
pub(crate) use submissions::{Standing, needs_judging};
