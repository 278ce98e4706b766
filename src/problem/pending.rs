//! What a package leaves to be worked out, mostly by running its programs.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::Generator;

#[derive(Debug, Default)]
pub(crate) struct Pending {
    /// Present where the package states no time limit, and has a rule for finding one.
    pub timing: Option<Timing>,
    pub unmade: Vec<UnmadeTest>,
    /// Whether the package leaves its time limit or its memory limit to its judge.
    pub lacks_time_limit: bool,
    pub lacks_memory_limit: bool,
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

/// A test whose input or answer is not in its package.
#[derive(Clone, Debug)]
pub(crate) struct UnmadeTest {
    pub index: usize,
    /// `None` if the input is there.
    pub input: Option<Generated>,
    pub answer: Option<UnmadeAnswer>,
}

#[derive(Clone, Debug)]
pub(crate) enum UnmadeAnswer {
    OfReference,
    Generated(Box<Generated>),
}

/// What one call of a generator leaves.
#[derive(Clone, Debug)]
pub(crate) struct Generated {
    pub generator: Generator,
    /// The file that it reads on standard input.
    pub stdin: Option<PathBuf>,
    pub stream: Stream,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Stream {
    Stdout,
    Stderr,
    /// In its working folder.
    File(PathBuf),
}

impl UnmadeTest {
    pub fn needs_reference(&self) -> bool {
        matches!(self.answer, Some(UnmadeAnswer::OfReference))
    }

    /// Each file that a generator makes, with its ending.
    pub fn generated(&self) -> impl Iterator<Item = (&Generated, &'static str)> {
        let answer = match &self.answer {
            Some(UnmadeAnswer::Generated(answer)) => Some((&**answer, "ans")),
            _ => None,
        };
        self.input.iter().map(|input| (input, "in")).chain(answer)
    }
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
