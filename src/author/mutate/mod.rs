//! Measures how strong a problem's tests are, and writes the ones that are missing.
//!
//! `subject` lists the mutants of each accepted solution, `builds` makes programs of them, and
//! `trial` runs those on the tests. `search` then keeps the most unusual valid inputs from `drafts`,
//! and runs each `survivor` on them. `choose` picks a few inputs that reach the most goals, and
//! `write` stores those. `workflow` shares the time among these steps.
//!
//! Work is counted in rounds and nominal costs, and the clock only cuts it short. So the same seed
//! asks for the same runs again, and the run cache answers them.

mod builds;
mod candidate;
mod choose;
mod clock;
mod drafts;
mod growth;
mod kills;
mod outcome;
mod proofs;
mod search;
mod spares;
mod subject;
mod survivor;
mod trial;
mod workflow;
mod write;

pub(crate) use outcome::{Fate, Mutant, MutationReport, Proof, Tally, WrittenTest};
pub(crate) use workflow::MutationPlan;
