//! What is still to be judged, here or by workers.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use super::manifest::PackedProblem;
use super::store::Store;
use crate::judge::{BuiltTask, Error, Event, Extent, Judge, Judgement, Submission, TestResult};
use crate::problem::Problem;
use crate::program::{Bundle, Source};
use crate::run::Reuse;

/// By the test's index, results of an earlier run that still hold.
pub(crate) type Known = BTreeMap<usize, TestResult>;

/// A submission that has no result yet.
pub(crate) struct Pending {
    /// An index into the problems.
    pub problem: usize,
    pub author: String,
    pub name: String,
    pub bundle: Bundle,
    pub known: Known,
    pub expects_timeout: bool,
}

pub(crate) struct Batch<'a> {
    pub judge: &'a Judge,
    pub problems: &'a [Problem],
    /// One for each problem.
    pub packed: Vec<PackedProblem>,
    pub pending: Vec<Pending>,
    pub extent: Extent,
    pub rejudge: bool,
    pub(super) reuse: Reuse,
    pub store: Store,
    /// The real folders of the class and of its results.
    pub(super) private: Vec<PathBuf>,
}

pub(crate) struct Reply {
    /// An index into the pending submissions.
    pub id: usize,
    pub worker: Option<String>,
    /// The error is why no worker judged it.
    pub judgement: Result<Judgement, String>,
}

/// Takes one reply for each submission, in any order, and breaks where judging must stop.
pub(crate) type OnReply<'a> = dyn FnMut(Reply) -> ControlFlow<()> + 'a;

impl Batch<'_> {
    pub fn judge_here(&self, on_reply: &mut OnReply<'_>) -> Result<(), Error> {
        // A program must not see the other problems, its classmates or the results either.
        let of_problems = self.problems.iter().flat_map(|one| one.secrets().folders);
        let hidden = BTreeSet::from_iter(of_problems.chain(self.private.clone()));
        let tasks = Vec::from_iter(self.problems.iter().map(|problem| {
            let mut task = BuiltTask::new(problem);
            task.secrets.folders.clone_from(&hidden);
            Arc::new(task)
        }));
        let submissions = self.pending.iter().enumerate().map(|(id, one)| {
            let source = Source::Bundle(one.bundle.clone());
            Submission {
                author: Some(one.author.clone()),
                extent: self.extent,
                known: one.known.clone(),
                reuse: self.reuse,
                expects_timeout: one.expects_timeout,
                ..Submission::new(id, &tasks[one.problem], one.name.clone(), source)
            }
        });
        self.judge.judge_all(submissions, |event| match event {
            Event::Tested { .. } => ControlFlow::Continue(()),
            Event::Finished { id, judgement } => on_reply(Reply {
                id,
                worker: None,
                judgement: Ok(*judgement),
            }),
        })
    }
}
