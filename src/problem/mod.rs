//! The one model of a problem, and how `problem.toml` and a folder of tests become it.

mod bounds;
mod complete;
mod diagnostic;
mod discover;
mod error;
mod expectation;
mod format;
mod groups;
mod limits;
mod load;
mod model;
mod pattern;
mod pending;
mod protocol;
mod recipe;
mod rules;
mod solutions;
mod spec;
mod spec_groups;
mod spec_inputs;
mod spec_limits;
mod spec_rules;
mod spec_tests;
mod submission;
mod unnamed;
mod verdict;

pub(crate) use diagnostic::Diagnostic;
pub(crate) use discover::{
    Discovered, are_plain_tests, discover, holds_tests, is_searched, is_test_folder,
    resembles_tests,
};
pub(crate) use error::LoadError;
pub(crate) use expectation::{Expectation, Solution};
pub(crate) use format::Format;
pub(crate) use groups::{Accepts, Combine, Group, MaxScore, Member, Reports};
pub(crate) use limits::{LimitChanges, Limits};
pub(crate) use load::{SPEC_FILE, load};
pub use model::Problem;
pub(crate) use model::{Award, Test, TestSettings, Validator};
pub(crate) use pattern::Pattern;
pub(crate) use pending::{InputSource, Timing, UnmadeTest};
pub(crate) use protocol::{Argument, Decision, NEXT_PASS, Protocol, Reply};
pub(crate) use recipe::{Generator, Method, Recipe, test_name};
pub(crate) use rules::{Check, JudgeProgram, Rules};
pub(crate) use solutions::of_folder;
pub(crate) use spec::schema;
pub use verdict::Verdict;
