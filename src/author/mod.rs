//! Makes and checks a problem's tests: validates, generates, stresses and shrinks.
//!
//! [`ProblemTools`] builds a problem's programs once. Each thread then keeps sandboxes of its own
//! for them, so that one more input costs little more than the runs themselves.
//!
//! A search for new tests has three parts. An [`InputSource`] makes inputs, a [`TestVetter`] says
//! which are valid and what their answers are, and [`TestVetter::shrink`] makes a find smaller.

mod answer;
mod audit;
mod cases;
mod corpus;
mod counterexample;
mod description;
mod dominance;
mod excerpts;
mod generate;
mod generators;
mod group_audit;
mod inputs;
mod judging;
mod lock;
mod memo;
mod mutate;
mod new_test;
mod objection;
mod patience;
mod probe;
mod probe_outputs;
mod recipes;
mod search;
mod seeding;
mod session;
mod shrink;
mod store;
mod stress;
mod template;
mod timing;
mod tolerance;
mod tools;
mod unanswered;
mod validate;
mod validation_tests;
mod verify;
mod vetter;

use crate::judge::parallel;
pub(crate) use answer::{AnswerFrom, Refusal};
pub(crate) use audit::{Audit, Bound, Inspection};
pub(crate) use cases::{may_name, name_cases};
pub(crate) use counterexample::{BuiltCandidate, Candidate, Reduced, Reproduction};
pub(crate) use description::{Basis, Description, Undescribed, description_from_tests};
pub(crate) use dominance::Dominance;
pub(crate) use excerpts::Fit;
pub(crate) use generate::Mode;
pub(crate) use group_audit::GroupAudit;
pub(crate) use inputs::InputSource;
pub(crate) use judging::{Failure, ProgramTester};
pub(crate) use mutate::{Fate, Mutant, MutationPlan, MutationReport, Proof, Tally, WrittenTest};
pub(crate) use new_test::{NewTest, Origin, Unusable};
pub(crate) use objection::Objection;
pub(crate) use probe::{ProbeResult, Probed};
pub(crate) use probe_outputs::Probe;
pub(crate) use recipes::{Change, Generated};
pub(crate) use search::{Budget, Search, Step};
pub(crate) use session::VetterSession;
pub(crate) use shrink::{Ending, ShrinkOptions, Shrunk};
pub(crate) use store::Slot;
pub(crate) use stress::Counterexample;
pub(crate) use template::write_template;
pub(crate) use timing::{Pace, TimeAdvice};
pub(crate) use tolerance::{Example, ToleranceAudit};
pub(crate) use tools::{ProblemTools, read_input};
pub(crate) use validation_tests::{Flaw, ValidationResult};
pub(crate) use verify::{Scope, Verification};
pub(crate) use vetter::{TestVetter, VetOptions};
