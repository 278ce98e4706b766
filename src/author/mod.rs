//! Makes and checks a problem's tests: validates, generates, stresses and shrinks.
//!
//! A [`Workshop`] builds a problem's programs once. Each thread then keeps sandboxes of its own
//! for them, so that one more input costs little more than the runs themselves.

mod answer;
mod audit;
mod counterexample;
#[allow(dead_code, reason = "`stress` and `test` will use the rest")]
mod description;
mod duel;
#[allow(dead_code, reason = "`stress` and `test` will use the rest")]
mod excerpts;
mod generate;
mod inputs;
mod lock;
mod maker;
mod probe;
mod probe_outputs;
mod recipes;
mod seeding;
mod shrink;
mod store;
mod stress;
mod template;
mod timing;
mod validate;
mod verify;
mod workshop;

use crate::judge::parallel;
pub(crate) use answer::Refusal;
pub(crate) use audit::{Audit, Inspection};
pub(crate) use counterexample::{Candidate, Reduced, Reproduction};
#[allow(unused_imports, reason = "`stress` and `test` will use the rest")]
pub(crate) use description::{Basis, Description, Undescribed, description_from_tests};
pub(crate) use duel::{Counterexample, Match};
pub(crate) use excerpts::Fit;
pub(crate) use generate::Mode;
pub(crate) use inputs::{Origin, Supply};
pub(crate) use probe::{ProbeResult, Probed};
pub(crate) use probe_outputs::Probe;
pub(crate) use recipes::{Change, Generated};
pub(crate) use shrink::{Ending, Shrunk};
pub(crate) use store::Slot;
pub(crate) use stress::{Search, Stress};
pub(crate) use template::write_template;
pub(crate) use timing::{Pace, TimeAdvice};
pub(crate) use validate::Objection;
pub(crate) use verify::{Scope, Verification};
pub(crate) use workshop::{Workshop, read_input};
