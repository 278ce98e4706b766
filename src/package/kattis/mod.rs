//! The Kattis/ICPC package format: legacy, 2025-09, the drafts between them, and DOMjudge's files.
//!
//! Real packages mix the versions' names and keys, so each is taken wherever it is found. The
//! declared version decides only what the versions mean differently.

mod config;
mod data;
mod domjudge;
mod flags;
mod names;
mod programs;
mod read;
mod requirements;
mod scoring;
mod settings;
mod submissions;
mod validation_tests;

pub(super) use config::SPEC_FILE;
pub(super) use domjudge::{DOMJUDGE_FILE, TIME_FILE, add_tagged_sources};
pub(super) use read::read;
