//! Gives each job its problem, and keeps open those that jobs have named lately.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use super::job::{Job, JobComparison};
use crate::judge::{BuiltTask, Error, Fault, Judge};
use crate::package::{InlineTest, LimitKeys, Options};
use crate::problem::LimitChanges;

const MOST_KEPT_OPEN: usize = 64;

type Key = (PathBuf, Option<LimitKeys>, Option<JobComparison>);

pub(super) struct Problems<'a> {
    judge: &'a Judge,
    /// What the command line says for every job.
    usual: &'a Options,
    warn: &'a (dyn Fn(&str) + Sync),
    /// The latest first.
    open: VecDeque<(Key, Arc<BuiltTask<'static>>)>,
}

impl<'a> Problems<'a> {
    pub fn new(judge: &'a Judge, usual: &'a Options, warn: &'a (dyn Fn(&str) + Sync)) -> Self {
        Self {
            judge,
            usual,
            warn,
            open: VecDeque::new(),
        }
    }

    /// Takes the tests or the problem's path out of the job.
    pub fn of(&mut self, job: &mut Job) -> Result<Arc<BuiltTask<'static>>, Error> {
        let invalid = |reason: &str| Error::new(Fault::Input, reason);
        let limits = LimitChanges::from(job.limits.unwrap_or_default());
        let comparison = job.comparison.as_ref().map(JobComparison::changes);
        let comparison = comparison.transpose().map_err(|it| invalid(&it))?;
        let options = Options {
            limits: limits.over(self.usual.limits),
            checker: self.usual.checker.clone().filter(|_| comparison.is_none()),
            comparison: comparison.or(self.usual.comparison),
            ..self.usual.clone()
        };
        let task = |problem| Arc::new(BuiltTask::of(Cow::Owned(problem)));
        let path = match (job.tests.take(), job.problem.take()) {
            (None, Some(path)) => path,
            (Some(tests), None) => {
                let tests = Vec::from_iter(tests.into_iter().map(InlineTest::from));
                return self.judge.open_tests(&tests, &options).map(task);
            }
            _ => return Err(invalid("give either `tests` or the path of a `problem`")),
        };
        let key = (path, job.limits, job.comparison.take());
        let place = self.open.iter().position(|(known, _)| *known == key);
        let task = match place.and_then(|place| self.open.remove(place)) {
            Some((_, task)) => task,
            None => {
                let prepared = self.judge.open(&key.0, &options)?;
                prepared.warnings().iter().for_each(|it| (self.warn)(it));
                task(prepared.problem)
            }
        };
        self.open.push_front((key, Arc::clone(&task)));
        self.open.truncate(MOST_KEPT_OPEN);
        Ok(task)
    }
}
