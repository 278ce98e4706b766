//! Judges a finished CLICS contest again, and ranks its teams.
//!
//! The feed and the files of a package become endpoints, and those a [`Contest`]. Its submissions go
//! through the same store as a class. A [`Review`] then derives the differences and the standings
//! from the stored document alone, so merged shards need no package.

mod endpoints;
mod judgement_types;
mod languages;
mod object;
mod open;
mod package;
mod problems;
mod read;
mod recorded;
mod review;
mod sources;
mod standings;
mod stress;
pub(crate) mod times;
mod timing;

pub(crate) use open::Contest;
pub(crate) use problems::ProblemOptions;
pub(crate) use review::{Attempt, Review};
pub(crate) use standings::{Cell, Standing};
pub(crate) use stress::Stress;
pub(crate) use timing::{GREATEST_FACTOR, LEAST_FACTOR};
