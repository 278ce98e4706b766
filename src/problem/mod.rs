//! The one model of a problem, whatever format it came in.

mod authoring;
mod error;
mod expectation;
mod format;
mod group_rules;
mod groups;
mod limits;
mod model;
mod pattern;
mod pending;
mod protocol;
mod recipe;
mod rules;
mod selection;
mod submission;
mod validation_test;
mod verdict;

pub(crate) use authoring::{Authoring, GROUP, GROUP_OPTION, Validator};
pub(crate) use error::LoadError;
pub(crate) use expectation::{Expectation, Solution};
pub(crate) use format::Format;
pub(crate) use group_rules::GroupRules;
pub(crate) use groups::{Accepts, Combine, Group, MaxScore, Member, Reports};
pub(crate) use limits::{LimitChanges, LimitShares, Limits};
pub use model::Problem;
pub(crate) use model::{Award, Test, TestSettings};
pub(crate) use pattern::{NameIndex, Pattern, check_length};
pub(crate) use pending::{Generated, Pending, Stream, Timing, UnmadeAnswer, UnmadeTest};
pub(crate) use protocol::{Argument, Decision, NEXT_PASS, Protocol, Reply};
pub(crate) use recipe::{Generator, Method, Recipe, SEED, test_name};
pub(crate) use rules::{Check, JudgeProgram, Rules};
pub(crate) use selection::Selection;
pub(crate) use validation_test::{Validation, ValidationTest};
pub use verdict::Verdict;
