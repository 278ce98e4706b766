//! Infers a description from tests. docs/describe.md says what it finds.
//!
//! 1. `search` finds the cheapest layouts: which lines repeat, and what counts them. It sees only
//!    a `sample` of the tests, and asks `row` how each line divides into values.
//! 2. `plan` numbers the values of a layout, and `walk` leads two passes over all tests with it:
//!    `types` tells numbers from words, and `facts` notes what has held so far.
//! 3. `claims` picks the facts worth stating, and `render` writes them in the input language.
//! 4. `settle` shows a validator inputs that break a claim. One that it accepts is another test.
//!
//! `choose` runs these steps, and `answer` describes one case's answer.

mod answer;
mod bounds;
mod choose;
mod claims;
mod facts;
mod names;
mod plan;
mod render;
mod row;
mod sample;
mod search;
mod settle;
mod size;
mod tally;
mod types;
mod walk;
mod words;

pub(crate) use choose::{GaveUp, Inferred, infer};
pub(crate) use sample::Example;
pub(crate) use settle::Oracle;
