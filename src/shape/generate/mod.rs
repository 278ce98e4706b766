//! Writes random inputs that fit a description.
//!
//! The bytes for a description, its overrides and a seed never change: users keep them as tests.
//! Any edit that draws in another order breaks that, and the golden hashes say so. Only
//! `Size::Round`, whose inputs are thrown away, is free to improve.

mod arrays;
mod draw;
mod generator;
mod graphs;
mod narrow;
mod overrides;
mod profiles;
mod quota;
mod random;
mod seen;
mod settings;
mod spread;
mod style;

pub(crate) use overrides::Overrides;
pub(crate) use profiles::Profile;
pub(super) use random::Random;
#[cfg(test)]
pub(super) use settings::GenerateError;
pub(crate) use settings::{Settings, Size};
