//! Tests of a problem's validators and checker, on which no submission is run.

use std::path::PathBuf;

use super::Test;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Validation {
    InvalidInput,
    InvalidOutput,
    ValidOutput,
}

#[derive(Debug)]
pub(crate) struct ValidationTest {
    pub kind: Validation,
    /// Its name starts with its kind's folder.
    pub test: Test,
    pub output: Option<PathBuf>,
}

impl Validation {
    /// Drafts of the Kattis format had these names in the plural.
    pub fn of_folder(name: &str) -> Option<Self> {
        let name = name.to_lowercase().replace('-', "_");
        match name.strip_suffix('s').unwrap_or(&name) {
            "invalid_input" => Some(Self::InvalidInput),
            "invalid_output" => Some(Self::InvalidOutput),
            "valid_output" => Some(Self::ValidOutput),
            _ => None,
        }
    }
}
