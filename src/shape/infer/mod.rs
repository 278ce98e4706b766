//! Infers a description from tests. docs/describe.md says what it finds.
//!
//! 1. `search` finds the cheapest `layout`s: which lines repeat, and what counts them. It sees only
//!    a `sample` of the tests, and asks `row` how each line divides into values.
//! 2. `plan` numbers the values of a layout, and `walk` leads two passes over all tests with it:
//!    `types` tells numbers from words, and `pass` gathers the `facts` that have held so far.
//! 3. `claims` makes a `draft` of the facts worth stating, and `render` writes it in the language.
//! 4. `settle` shows a validator inputs that break a claim. One that it accepts is another test.
//!
//! Before them, `explore` finds more tests where there are few. `choose` runs the steps, and
//! `answer` describes one case's answer.

mod answer;
mod bounds;
mod choose;
mod claims;
mod draft;
mod ends;
mod examiner;
mod explore;
mod facts;
mod graphs;
mod instance;
mod kinds;
mod layout;
mod matcher;
mod names;
mod pass;
mod pinned;
mod plan;
mod ranges;
mod render;
mod rounds;
mod row;
mod sample;
mod search;
mod settle;
mod size;
mod spell;
mod tally;
mod totals;
mod types;
mod walk;
mod widths;
mod words;

pub(crate) use choose::{GaveUp, Inferred, infer};
pub(crate) use examiner::Oracle;
pub(crate) use sample::Example;
