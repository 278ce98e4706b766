//! A contest's results: for a terminal, as JSON, and as a CLICS scoreboard.

mod json;
mod lists;
mod scoreboard;
mod stress;
mod table;
mod terminal;

pub(crate) use json::Summary;
pub(crate) use scoreboard::scoreboard;
pub(crate) use stress::counterexample_record;
pub(crate) use terminal::{heading, render};
