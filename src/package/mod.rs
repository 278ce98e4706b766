//! Finds problems, reads every format that we know into a `Package`, prepares that for judging, and
//! writes it for other judges.

mod archive;
mod cases;
mod cms;
mod companion;
mod diagnostics;
mod dmoj;
pub(crate) mod export;
mod formats;
mod hydro;
mod inline;
mod kattis;
mod open;
mod options;
mod plain;
mod polygon;
mod prepare;
mod reading;
mod search;
mod spec;
mod subtasks;
mod validation_tests;
mod write_format;
mod yaml;
mod yaml_text;

pub(crate) use companion::{CompanionProblem, LARGEST_MESSAGE};
pub(crate) use diagnostics::Diagnostics;
pub(crate) use diagnostics::check_answered;
pub(crate) use inline::{InlineTest, MOST_INLINE_TESTS, of_tests};
pub(crate) use open::open;
pub(crate) use options::{Options, Purpose};
pub(crate) use plain::{is_searched, is_test_folder};
pub(crate) use prepare::{Package, Prepared};
pub(crate) use search::{is_problem, problem_around, problems_apart_from, problems_below};
pub(crate) use spec::{LimitKeys, SPEC_FILE, schema};
pub(crate) use write_format::{format_file, write_format};
pub(crate) use yaml_text::parse as parse_yaml;
