//! A submission on its way through the pool: it is built, tested and scored.
//!
//! Threads take its tests as they come free. Results are settled in test order, so the number of
//! threads changes no verdict and no skip.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use super::built_task::{BuiltTask, Unbuilt};
use super::gate::{Extent, Gate};
use super::handle::Judge;
use super::judgement::{Judgement, NotRun, TestResult};
use super::score::score;
use super::tester::{Tester, limits_of};
use crate::problem::Verdict;
use crate::program::{Bundle, Program, Source};
use crate::run::Reuse;
use crate::run::pool::Invite;
use crate::sandbox::interrupt;

/// A second thread has to start a sandbox of its own, and a few tiny tests are over before that.
const HEAD_START: Duration = Duration::from_millis(15);

pub(crate) struct Submission<'a> {
    /// Chosen by the caller, and carried by each event.
    pub id: usize,
    pub task: Arc<BuiltTask<'a>>,
    pub name: String,
    pub author: Option<String>,
    pub source: Source,
    pub extent: Extent,
    /// Build with sanitizers or overflow checks.
    pub debug: bool,
    /// Whether each result keeps both ends of standard error, to be shown whole.
    pub keeps_stderr: bool,
    pub reuse: Reuse,
    /// Whether a run that is too slow is what its author expects, and so needs no second look.
    pub expects_timeout: bool,
    /// Results of an earlier judging that still hold, by the test's index.
    pub known: BTreeMap<usize, TestResult>,
    /// Once this is set, no further test starts and the submission gets no judgement.
    pub is_cancelled: Arc<AtomicBool>,
}

/// A submission's results come in test order. Submissions finish in any order.
pub(crate) enum Event {
    Tested {
        id: usize,
        result: TestResult,
    },
    Finished {
        id: usize,
        judgement: Box<Judgement>,
    },
}

/// The pool's job for a submission.
pub(crate) struct Judging<'a> {
    submission: Submission<'a>,
    built: OnceLock<Option<Program>>,
    progress: Mutex<Progress>,
    public_test_ended: Condvar,
}

#[derive(Default)]
struct Progress {
    /// The tests that no thread has taken, the next one last.
    untaken: Vec<usize>,
    public_running: usize,
    /// Results that wait for an earlier test.
    early: BTreeMap<usize, TestResult>,
    settled: Vec<TestResult>,
    gate: Option<Gate>,
    has_timed_out: bool,
    has_invited: bool,
}

impl<'a> Submission<'a> {
    /// To be judged on every test, with nothing reused.
    pub fn new(id: usize, task: &Arc<BuiltTask<'a>>, name: String, source: Source) -> Self {
        Self {
            id,
            task: Arc::clone(task),
            name,
            author: None,
            source,
            extent: Extent::default(),
            debug: false,
            keeps_stderr: false,
            reuse: Reuse::Never,
            expects_timeout: false,
            known: BTreeMap::new(),
            is_cancelled: Arc::default(),
        }
    }
}

impl<'a> From<Submission<'a>> for Judging<'a> {
    fn from(submission: Submission<'a>) -> Self {
        Self {
            submission,
            built: OnceLock::new(),
            progress: Mutex::default(),
            public_test_ended: Condvar::new(),
        }
    }
}

impl Judging<'_> {
    /// Takes tests until none is left. The first thread to call this builds the submission.
    pub(super) fn work(
        &self,
        judge: &Judge,
        invite: &Invite<'_>,
        report: &dyn Fn(Event),
        is_stopped: &AtomicBool,
    ) {
        let Submission { task, reuse, .. } = &self.submission;
        let should_stop = || {
            let flags = [is_stopped, &*self.submission.is_cancelled];
            interrupt::requested() || flags.iter().any(|flag| flag.load(Ordering::Relaxed))
        };
        if should_stop() {
            return;
        }
        let Some(program) = self.built.get_or_init(|| self.build(judge, report)) else {
            return;
        };
        let Ok(mut tester) = Tester::new(judge, task, program, *reuse) else {
            return;
        };
        tester.keeps_stderr = self.submission.keeps_stderr;
        while let Some((index, is_skipped, has_timed_out)) = self.take_test(should_stop) {
            let test = &task.problem.tests[index];
            tester.expects_timeout = self.submission.expects_timeout || has_timed_out;
            let result = match self.submission.known.get(&index) {
                _ if is_skipped => Ok(TestResult::skipped(&test.name, test.is_public)),
                Some(known) => Ok(known.clone()),
                // A thread that joined earlier could start a test that the stored results rule out.
                None => tester.judge_after(&test.into(), || {
                    if !std::mem::replace(&mut self.progress().has_invited, true) {
                        invite(HEAD_START);
                    }
                }),
            };
            let mut progress = self.progress();
            if test.is_public {
                progress.public_running -= 1;
                self.public_test_ended.notify_all();
            }
            let Ok(result) = result else {
                return progress.untaken.clear();
            };
            progress.early.insert(index, result);
            self.settle(&mut progress, judge, program, report);
        }
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reports a submission that cannot be run.
    fn build(&self, judge: &Judge, report: &dyn Fn(Event)) -> Option<Program> {
        let Submission {
            id,
            task,
            source,
            debug,
            ..
        } = &self.submission;
        let tests = &task.problem.tests;
        let build = || task.build_submission(&judge.builder, source, *debug);
        let built = if tests.is_empty() {
            let reason = NotRun::Judge("the problem has no tests".into());
            Err(Unbuilt {
                language: None,
                reason,
            })
        } else {
            judge.runs.quiet.among_others(build).0
        };
        match built {
            Ok(program) => {
                let mut progress = self.progress();
                progress.untaken = (0..tests.len()).rev().collect();
                progress
                    .untaken
                    .sort_by_key(|index| tests[*index].is_public);
                progress.gate = Some(Gate::new(&task.problem, self.submission.extent));
                return Some(program);
            }
            Err(_) if interrupt::requested() => {}
            Err(unbuilt) => {
                let judgement = self.not_run(judge, unbuilt);
                report(Event::Finished { id: *id, judgement });
            }
        }
        None
    }

    /// Returns a test's index, whether it is skipped, and whether an earlier one timed out.
    ///
    /// All public tests end before a secret one starts. Otherwise a program could pass a secret
    /// input, by locks or by timing, to a run whose output its author may see.
    fn take_test(&self, should_stop: impl Fn() -> bool) -> Option<(usize, bool, bool)> {
        let tests = &self.submission.task.problem.tests;
        let must_wait = |progress: &mut Progress| {
            let next = progress.untaken.last();
            progress.public_running > 0 && next.is_some_and(|index| !tests[*index].is_public)
        };
        let waited = self
            .public_test_ended
            .wait_while(self.progress(), must_wait);
        let mut progress = waited.unwrap_or_else(PoisonError::into_inner);
        let index = progress.untaken.pop().filter(|_| !should_stop())?;
        progress.public_running += usize::from(tests[index].is_public);
        let is_skipped = progress.gate.as_ref().is_some_and(|gate| gate.skips(index));
        Some((index, is_skipped, progress.has_timed_out))
    }

    fn settle(
        &self,
        progress: &mut Progress,
        judge: &Judge,
        program: &Program,
        report: &dyn Fn(Event),
    ) {
        let (id, problem) = (self.submission.id, &self.submission.task.problem);
        let gate = progress.gate.as_mut().expect("it is set by the build");
        while let Some(mut result) = progress.early.remove(&progress.settled.len()) {
            let index = progress.settled.len();
            // It may have been started before the failure that rules it out was known.
            if gate.skips(index) {
                result = TestResult::skipped(&result.name, result.is_public);
            }
            // A run may print the problem's private files, which makes it as secret as they are.
            result.is_public &= program.bundle.private.is_empty();
            gate.learn(index, result.verdict);
            progress.has_timed_out |= result.verdict == Verdict::TimeLimitExceeded;
            progress.settled.push(result.clone());
            report(Event::Tested { id, result });
        }
        if progress.settled.len() == problem.tests.len() {
            let language = program.language.as_ref().map(|it| it.id.clone());
            let tests = std::mem::take(&mut progress.settled);
            let judgement = match self.deferred_check(judge, program, &tests) {
                Ok(()) => Box::new(Judgement {
                    limits: limits_of(&problem.rules, program),
                    uses_i64d: program.uses_i64d(),
                    not_utf8: program.bundle.not_utf8.clone(),
                    ..self.judgement(judge, language, tests)
                }),
                Err(unbuilt) => self.not_run(judge, unbuilt),
            };
            report(Event::Finished { id, judgement });
        }
    }

    /// Checks the syntax where the build left that to the runs, and none of them ended well.
    fn deferred_check(
        &self,
        judge: &Judge,
        program: &Program,
        tests: &[TestResult],
    ) -> Result<(), Unbuilt> {
        use Verdict::{Accepted, PresentationError, WrongAnswer};
        let ended_well =
            |it: &TestResult| matches!(it.verdict, Accepted | WrongAnswer | PresentationError);
        if !program.bundle.defers_check || tests.iter().any(ended_well) {
            return Ok(());
        }
        let source = Source::Bundle(Bundle {
            defers_check: false,
            ..program.bundle.clone()
        });
        let build = || (self.submission.task).build_submission(&judge.builder, &source, false);
        judge.runs.quiet.among_others(build).0.map(drop)
    }

    fn not_run(&self, judge: &Judge, Unbuilt { language, reason }: Unbuilt) -> Box<Judgement> {
        Box::new(Judgement {
            not_run: Some(reason),
            ..self.judgement(judge, language, Vec::new())
        })
    }

    fn judgement(
        &self,
        judge: &Judge,
        language: Option<String>,
        tests: Vec<TestResult>,
    ) -> Judgement {
        let Submission {
            task, name, author, ..
        } = &self.submission;
        let scores = score(&task.problem.scoring, &tests);
        Judgement {
            problem: task.problem.id.clone(),
            name: name.clone(),
            author: author.clone(),
            sandbox: judge.sandbox(),
            limits: task.problem.rules.limits_for(language.as_deref()),
            not_run: None,
            score: scores.total,
            max_score: scores.max,
            groups: scores.groups,
            graded: scores.graded,
            uses_i64d: false,
            not_utf8: Vec::new(),
            language,
            tests,
        }
    }
}
