//! The modes that look for the answer among other text: `numbers`, `contains` and `regex`.

mod contains;
mod miss;
mod numbers;
mod patterns;
mod prompts;
mod scanner;
#[cfg(test)]
mod tests;

pub(super) use contains::missing_token;
pub(super) use miss::{Miss, Sought};
pub(super) use numbers::differing_number;
pub(super) use patterns::unmatched_pattern;
pub(super) use prompts::mode_that_accepts;
