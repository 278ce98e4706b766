//! Reads a folder of tests, with or without a `problem.toml`.

mod group_rules;
mod groups;
mod input_keys;
mod inputs;
mod keys;
mod languages;
mod limit_keys;
mod read;
mod reader;
mod rules;
mod solutions;
mod tests_table;

pub(crate) use keys::{SPEC_FILE, schema};
pub(crate) use limit_keys::LimitKeys;
pub(super) use read::read;
pub(super) use solutions::of_folder;
