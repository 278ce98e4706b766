//! Finds the tests in a plain folder. Every file that looks like one is used, reported or refused.

mod layout;
mod listing;
mod naming;
mod pairing;
mod recognise;
mod search;
mod unnamed;

pub(super) use layout::{Layout, NamePattern};
pub(crate) use naming::is_test_folder;
pub(super) use naming::{TEST_FOLDERS, is_sample};
pub(crate) use recognise::is_searched;
pub(super) use recognise::{are_plain_tests, holds_tests, resembles_tests};
pub(super) use search::add_tests;
pub(super) use unnamed::unnamed_files;
