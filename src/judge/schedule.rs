//! Judges submissions on the pool, and tells the calling thread their results.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use super::built_task::BuiltTask;
use super::error::Error;
use super::gate::Extent;
use super::handle::Judge;
use super::judgement::{Judgement, TestResult};
use super::submission::{Event, Judging, Submission};
use crate::problem::{Problem, Solution};
use crate::program::SourcePath;
use crate::run::Reuse;
use crate::run::pool::{self, Receiver};
use crate::sandbox::interrupt;

/// How far the pool may run ahead of a slow reporter.
const MOST_WAITING_EVENTS: usize = 1024;

/// Waking the reporter for each tiny test would cost a twentieth of the test.
const REPORTING_PAUSE: Duration = Duration::from_millis(5);

impl Judge {
    /// Judges a source file, a source folder or an executable on every test.
    ///
    /// Fails if the solution cannot be read, or its toolchain is not installed.
    pub fn judge(&self, problem: &Problem, solution: impl AsRef<Path>) -> Result<Judgement, Error> {
        let path = solution.as_ref();
        let source = problem.as_submission(&SourcePath::new(path));
        let task = Arc::new(BuiltTask::new(problem));
        let submission = Submission::new(0, &task, path.display().to_string(), source);
        self.judge_one(submission, |_| {})?.or_error()
    }

    /// Judges what comes through the channel until it closes, or `on_event` breaks off. Fails only
    /// when interrupted.
    pub(crate) fn serve(
        &self,
        submissions: &Receiver<Judging<'_>>,
        threads: usize,
        mut on_event: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let is_stopped = &AtomicBool::new(false);
        std::thread::scope(|scope| {
            let (sender, events) = mpsc::sync_channel(MOST_WAITING_EVENTS);
            for _ in 0..threads.max(1) {
                let (sender, reporter) = (sender.clone(), std::thread::current());
                scope.spawn(move || {
                    let report = |event: Event| {
                        let is_last = matches!(event, Event::Finished { .. });
                        if sender.send(event).is_ok() && is_last {
                            reporter.unpark();
                        }
                    };
                    submissions.serve(|job, invite| job.work(self, invite, &report, is_stopped));
                    drop(sender);
                    reporter.unpark();
                });
            }
            drop(sender);
            while let Ok(first) = events.recv() {
                let mut batch = [first].into_iter().chain(events.try_iter());
                if batch.try_for_each(&mut on_event).is_break() {
                    is_stopped.store(true, Ordering::Relaxed);
                    submissions.close();
                    break;
                }
                std::thread::park_timeout(REPORTING_PAUSE);
            }
            drop(events);
        });
        if interrupt::requested() {
            return Err(Error::interrupted());
        }
        Ok(())
    }

    /// As [`Self::serve`], for submissions that are all known from the start.
    pub(crate) fn judge_all<'a>(
        &self,
        submissions: impl IntoIterator<Item = Submission<'a>>,
        on_event: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (sender, receiver) = pool::channel();
        let mut tests = 0;
        for submission in submissions {
            tests += submission.task.problem.tests.len();
            sender.send(Judging::from(submission));
        }
        drop(sender);
        self.serve(&receiver, self.jobs.min(tests), on_event)
    }

    pub(crate) fn judge_one(
        &self,
        submission: Submission<'_>,
        mut on_test: impl FnMut(TestResult),
    ) -> Result<Judgement, Error> {
        let mut finished = None;
        self.judge_all([submission], |event| {
            match event {
                Event::Tested { result, .. } => on_test(result),
                Event::Finished { judgement, .. } => finished = Some(*judgement),
            }
            ControlFlow::Continue(())
        })?;
        finished.ok_or_else(Error::interrupted)
    }

    /// Judges some of a problem's own solutions through the run cache, each as far as `extent`
    /// says, and returns the results in their order. `advance` is told how many tests are done with.
    pub(crate) fn judge_own(
        &self,
        problem: &Problem,
        solutions: &[&Solution],
        extent: impl Fn(&Solution) -> Extent,
        advance: impl Fn(usize),
    ) -> Result<Vec<Judgement>, Error> {
        let task = Arc::new(BuiltTask::new(problem));
        let submission = |(id, solution): (usize, &&Solution)| {
            let source = problem.as_submission(&solution.source);
            Submission {
                extent: extent(solution),
                reuse: Reuse::Allowed,
                expects_timeout: solution.is_too_slow(),
                ..Submission::new(id, &task, solution.name.clone(), source)
            }
        };
        let mut submissions: Vec<_> = solutions.iter().enumerate().map(submission).collect();
        // The longest jobs go first, so that no thread is left alone with one at the end.
        submissions.sort_by_key(|submission| !submission.expects_timeout);
        let mut tested = vec![0; solutions.len()];
        let mut judgements = vec![None; solutions.len()];
        self.judge_all(submissions, |event| {
            match event {
                Event::Tested { id, .. } => {
                    tested[id] += 1;
                    advance(1);
                }
                Event::Finished { id, judgement } => {
                    advance(problem.tests.len() - tested[id]);
                    judgements[id] = Some(*judgement);
                }
            }
            ControlFlow::Continue(())
        })?;
        Ok(judgements.into_iter().flatten().collect())
    }
}
