//! The styles of value that the rounds of a stress test take turns in.

use super::random::Random;

/// How the values of one file lie between their bounds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Uniform,
    /// Near zero, and so often equal.
    Small,
    /// Near the upper bound, where sums overflow.
    Large,
    /// Bounds, repeats and a bit of everything else.
    Mixed,
}

impl Style {
    pub fn of_round(round: i128, random: &mut Random) -> Self {
        use Style::{Large, Mixed, Small, Uniform};
        match round {
            ..4 => Small,
            _ => random.pick(&[Small, Small, Small, Mixed, Mixed, Mixed, Large, Uniform]),
        }
    }
}
