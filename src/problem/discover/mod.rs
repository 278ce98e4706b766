//! Finds the tests in a plain folder. Every file that looks like one is used, reported or refused.

mod layout;
mod listing;
mod naming;
mod pairing;
mod search;

pub(super) use layout::{Layout, NamePattern};
pub(super) use naming::is_sample;
pub(crate) use naming::is_test_folder;
pub(super) use search::discover_in;
pub(crate) use search::{
    Discovered, are_plain_tests, discover, holds_tests, is_searched, resembles_tests,
};
