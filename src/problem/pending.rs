//! What a package leaves to be worked out by running its programs.

use std::path::PathBuf;
use std::time::Duration;

use super::Generator;

#[derive(Debug, Default)]
pub(crate) struct Pending {
    /// Present where the package states no time limit, and has a rule for finding one.
    pub timing: Option<Timing>,
    pub unmade: Vec<UnmadeTest>,
}

/// How a time limit follows from the times of a problem's own solutions.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Timing {
    /// The limit is at least the slowest time multiplied by this.
    pub factor: f64,
    /// The limit is a multiple of this.
    pub step: Duration,
    /// A solution's name, and the tests that it must finish in time; `None` is all of them.
    pub measured: Vec<(String, Option<Vec<usize>>)>,
}

impl Timing {
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        let steps: f64 = slowest.div_duration_f64(self.step) * self.factor;
        self.step.saturating_mul(steps.ceil().max(1.0) as u32)
    }
}

/// A test whose input or answer is not in its package. The reference writes a missing answer.
#[derive(Clone, Debug)]
pub(crate) struct UnmadeTest {
    pub index: usize,
    /// `None` if the input is there.
    pub input: Option<InputSource>,
    pub lacks_answer: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct InputSource {
    pub generator: Generator,
    /// The file that the generator writes, where it does not print the input.
    pub file: Option<PathBuf>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_is_the_first_step_past_the_slowest_time_and_its_margin() {
        let limit = |factor: f64, step: u64, slowest: u64| {
            let timing = Timing {
                factor,
                step: Duration::from_millis(step),
                measured: Vec::new(),
            };
            timing.limit_for(Duration::from_millis(slowest)).as_millis()
        };
        assert_eq!(limit(5.0, 1000, 0), 1000);
        assert_eq!(limit(5.0, 1000, 200), 1000);
        assert_eq!(limit(5.0, 1000, 201), 2000);
        assert_eq!(limit(2.0, 250, 300), 750);
    }
}
