//! The time budget, and the share of it that a step may use.

use std::time::{Duration, Instant};

use crate::sandbox::interrupt;

/// Told what is going on, and how much of the budget is used.
pub(super) type OnProgress<'a> = &'a (dyn Fn(&'static str, Duration) + Sync);

#[derive(Clone, Copy)]
pub(super) struct Clock<'a> {
    start: Instant,
    budget: Duration,
    end: Instant,
    step: &'static str,
    on_progress: OnProgress<'a>,
}

impl<'a> Clock<'a> {
    pub fn start(budget: Duration, on_progress: OnProgress<'a>) -> Self {
        let start = Instant::now();
        Self {
            start,
            budget,
            end: start + budget,
            step: "building",
            on_progress,
        }
    }

    /// For a step that may use this share of the time that is left.
    pub fn share(self, step: &'static str, share: f64) -> Self {
        let now = Instant::now();
        let left = (self.start + self.budget).saturating_duration_since(now);
        (self.on_progress)(step, self.start.elapsed());
        Self {
            end: now + left.mul_f64(share),
            step,
            ..self
        }
    }

    /// For a part of this step, which may use this share of what the step has left.
    pub fn part(self, share: f64) -> Self {
        let end = Instant::now() + self.left().mul_f64(share);
        Self { end, ..self }
    }

    /// Does work that cannot be cut short, and that would else leave the later steps no time.
    pub fn outside<T>(&mut self, step: &'static str, work: impl FnOnce() -> T) -> T {
        (self.on_progress)(step, self.start.elapsed());
        let began = Instant::now();
        let done = work();
        self.start += began.elapsed();
        done
    }

    /// A build or a run cannot be cut short, so what it takes past the end of a step is not charged.
    pub fn excuse_overrun(&mut self, step: Self) {
        self.start += Instant::now().saturating_duration_since(step.end);
    }

    pub fn left(&self) -> Duration {
        self.end.saturating_duration_since(Instant::now())
    }

    /// Whether the step's time is up, or Ctrl-C was pressed. Each call shows the progress.
    pub fn is_over(&self) -> bool {
        (self.on_progress)(self.step, self.start.elapsed());
        self.left().is_zero() || interrupt::requested()
    }
}
