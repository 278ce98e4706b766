//! Finds problems, reads every layout that we know into the one `Problem`, and writes it for others.

mod archive;
pub(crate) mod export;
mod formats;
mod kattis;
mod open;
mod polygon;
mod reading;
mod search;

pub(crate) use open::open;
pub(crate) use search::{is_problem, problem_around, problems_below};
