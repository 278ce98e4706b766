//! A progress bar for long work. A log gets a line now and then instead.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::console;
use crate::judge::Advance;
use crate::report::text::count;

const TEMPLATE: &str = "{spinner} {msg} {wide_bar} {human_pos}/{human_len} {prefix}, {eta} left";

const BETWEEN_LINES: Duration = Duration::from_secs(30);

/// Work that the user did not ask for is announced after this long, so that it is not taken for a hang.
const BEFORE_ANNOUNCING: Duration = Duration::from_secs(1);

/// Clears itself when dropped. The number is of the last period in which a line was logged.
pub(super) struct Progress(ProgressBar, AtomicU64);

/// Shows the work that opening a problem takes.
pub(super) fn of_opening(work: &'static str, runs: usize) -> Advance {
    let progress = Progress::new(runs, "runs");
    progress.doing(work);
    let (running, ended) = mpsc::channel::<()>();
    if progress.0.is_hidden() {
        std::thread::spawn(move || {
            if ended.recv_timeout(BEFORE_ANNOUNCING) == Err(RecvTimeoutError::Timeout) {
                console::eprint(&format!("{work}: {}\n", count(runs as u64, "run")));
            }
        });
    }
    Box::new(move |steps| {
        // The closure owns the sender, so the wait above ends with the work.
        let _ = &running;
        progress.advance(steps);
    })
}

impl Progress {
    /// `noun` is what is counted, in the plural.
    pub fn new(total: usize, noun: &'static str) -> Self {
        if !std::io::stderr().is_terminal() {
            let bar =
                ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::hidden());
            return Self(bar.with_prefix(noun), AtomicU64::new(0));
        }
        let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
        let bar = ProgressBar::new(total as u64)
            .with_style(style)
            .with_prefix(noun)
            .with_message("judging")
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(150));
        Self(bar, AtomicU64::new(0))
    }

    /// For work whose amount is not known.
    pub fn endless(work: &'static str, noun: &'static str) -> Self {
        let progress = Self::new(0, noun);
        let style = ProgressStyle::with_template("{spinner} {msg}: {human_pos} {prefix}");
        progress.0.set_style(style.expect("the template is valid"));
        progress.doing(work);
        progress
    }

    /// For work that has no steps to count.
    pub fn spinner(work: &'static str) -> Self {
        let progress = Self::new(0, "");
        progress.0.set_style(ProgressStyle::default_spinner());
        progress.doing(work);
        progress
    }

    pub fn advance(&self, steps: usize) {
        let Self(bar, logged) = self;
        bar.inc(steps as u64);
        let period = bar.elapsed().as_secs() / BETWEEN_LINES.as_secs();
        let (done, total) = (bar.position(), bar.length().unwrap_or(0));
        if bar.is_hidden() && done < total && logged.fetch_max(period, Ordering::Relaxed) < period {
            let (noun, left) = (bar.prefix(), HumanDuration(bar.eta()));
            console::eprint(&format!("{done}/{total} {noun}, about {left} left\n"));
        }
    }

    /// What is going on, in a word or two.
    pub fn doing(&self, work: &'static str) {
        self.0.set_message(work);
    }

    /// Lets another thread write above the bar.
    #[cfg(feature = "queue")]
    pub fn above(&self) -> impl Fn(&dyn Fn()) + Send + Sync + use<> {
        let bar = self.0.clone();
        move |write| bar.suspend(write)
    }

    /// Writes to standard output, above the bar.
    pub fn print(&self, text: &str) {
        if !text.is_empty() {
            self.0.suspend(|| console::print(text));
        }
    }
}
