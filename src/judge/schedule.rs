//! Spreads submissions and their tests over worker threads.
//!
//! A worker builds the next submission and runs its tests. When none is left to build, it helps
//! with the tests of another. Results reach the calling thread in test order.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::gate::Gate;
use super::score::{Scores, score};
use super::station::limits_of;
use super::{Arena, Error, Extent, Judge, Judgement, NotRun, Station, TestResult};
use crate::files::Size;
use crate::problem::{Problem, Test, Verdict};
use crate::program::{BuildError, Program, Source};
use crate::sandbox::interrupt;

/// How far the workers may run ahead of a slow reporter.
const MOST_WAITING_EVENTS: usize = 1024;

/// Waking the reporter for each tiny test would cost a twentieth of the test.
const REPORTING_PAUSE: Duration = Duration::from_millis(5);

/// A helper has to start a sandbox of its own, and a few tiny tests are over before it has one.
const HEAD_START: Duration = Duration::from_millis(15);

/// A submission to a problem.
pub(crate) struct Entry<'a> {
    pub arena: &'a Arena<'a>,
    pub name: String,
    pub author: Option<String>,
    pub source: Source,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub jobs: usize,
    pub extent: Extent,
    /// Build with sanitizers or overflow checks.
    pub debug: bool,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            jobs: Judge::default_jobs(),
            extent: Extent::default(),
            debug: false,
        }
    }
}

/// `entry` is an index into the entries. They may finish in any order.
pub(crate) enum Event {
    Tested {
        result: TestResult,
    },
    Finished {
        entry: usize,
        judgement: Box<Judgement>,
    },
}

/// The result of an entry on a test, where an earlier run has found it.
type Known<'a> = dyn Fn(usize, usize) -> Option<TestResult> + Sync + 'a;

/// A built submission.
struct Job {
    entry: usize,
    program: Program,
    built_at: Instant,
    ledger: Mutex<Ledger>,
}

struct Ledger {
    /// The first test that no worker has taken.
    next: usize,
    /// Results that wait for an earlier test.
    early: BTreeMap<usize, TestResult>,
    settled: Vec<TestResult>,
    gate: Gate,
    is_known_slow: bool,
}

#[derive(Default)]
struct Board {
    next_entry: usize,
    building: usize,
    /// Jobs with tests that no worker has taken.
    open: Vec<Arc<Job>>,
}

struct Crew<'a> {
    judge: &'a Judge,
    entries: &'a [Entry<'a>],
    plan: Plan,
    known: &'a Known<'a>,
    board: Mutex<Board>,
    changed: Condvar,
    is_stopped: AtomicBool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Judge {
    /// Judges every entry, unless `on_event` breaks off. Fails only when interrupted.
    pub(crate) fn run(
        &self,
        entries: &[Entry<'_>],
        plan: Plan,
        on_event: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.run_unknown(entries, plan, &|_, _| None, on_event)
    }

    /// As [`Self::run`], but a result that is `known` counts without its test being run.
    pub(crate) fn run_unknown(
        &self,
        entries: &[Entry<'_>],
        plan: Plan,
        known: &Known<'_>,
        mut on_event: impl FnMut(Event) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let crew = Crew {
            judge: self,
            entries,
            plan,
            known,
            board: Mutex::default(),
            changed: Condvar::new(),
            is_stopped: AtomicBool::new(false),
        };
        let tests: usize = entries
            .iter()
            .map(|entry| entry.arena.problem.tests.len().max(1))
            .sum();
        std::thread::scope(|scope| {
            let (sender, events) = mpsc::sync_channel(MOST_WAITING_EVENTS);
            for _ in 0..plan.jobs.max(1).min(tests) {
                let (crew, sender, reporter) = (&crew, sender.clone(), std::thread::current());
                scope.spawn(move || {
                    crew.work(&sender);
                    drop(sender);
                    reporter.unpark();
                });
            }
            drop(sender);
            while let Ok(first) = events.recv() {
                let mut batch = [first].into_iter().chain(events.try_iter());
                if batch.try_for_each(&mut on_event).is_break() {
                    crew.is_stopped.store(true, Ordering::Relaxed);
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
}

impl Crew<'_> {
    fn should_stop(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed) || interrupt::requested()
    }

    fn work(&self, events: &SyncSender<Event>) {
        while let Some(job) = self.next_job(events) {
            let arena: &Arena<'_> = self.entries[job.entry].arena;
            let tests: &[Test] = &arena.problem.tests;
            let Ok(mut station) = Station::new(self.judge, arena, &job.program) else {
                return;
            };
            while let Some((index, is_skipped, is_known_slow)) = self.next_test(&job, tests.len()) {
                station.is_known_slow = is_known_slow;
                let test: &Test = &tests[index];
                let result = match is_skipped {
                    true => Ok(TestResult::skipped(&test.name, test.is_public)),
                    false => (self.known)(job.entry, index)
                        .map_or_else(|| station.judge(&test.into()), Ok),
                };
                match result {
                    Ok(result) => self.settle(&job, index, result, events),
                    Err(_) => return,
                }
            }
        }
    }

    fn next_job(&self, events: &SyncSender<Event>) -> Option<Arc<Job>> {
        let mut board = lock(&self.board);
        while !self.should_stop() {
            if board.next_entry < self.entries.len() {
                let entry: usize = board.next_entry;
                board.next_entry += 1;
                board.building += 1;
                drop(board);
                let job: Option<Arc<Job>> = self.build(entry, events).map(Arc::new);
                board = lock(&self.board);
                board.building -= 1;
                board.open.extend(job.clone());
                self.changed.notify_all();
                if job.is_some() {
                    return job;
                }
            } else if let Some(job) = board.open.first() {
                let left: Duration = HEAD_START.saturating_sub(job.built_at.elapsed());
                if left.is_zero() {
                    return Some(Arc::clone(job));
                }
                let waited = self.changed.wait_timeout(board, left);
                board = waited.unwrap_or_else(PoisonError::into_inner).0;
            } else if board.building == 0 {
                break;
            } else {
                board = self
                    .changed
                    .wait(board)
                    .unwrap_or_else(PoisonError::into_inner);
            }
        }
        None
    }

    fn next_test(&self, job: &Arc<Job>, count: usize) -> Option<(usize, bool, bool)> {
        let mut ledger = lock(&job.ledger);
        let index: usize = ledger.next;
        if index == count || self.should_stop() {
            drop(ledger);
            lock(&self.board)
                .open
                .retain(|open| !Arc::ptr_eq(open, job));
            self.changed.notify_all();
            return None;
        }
        ledger.next += 1;
        Some((index, ledger.gate.skips(index), ledger.is_known_slow))
    }

    /// Reports a submission that cannot be run, and returns the others.
    fn build(&self, index: usize, events: &SyncSender<Event>) -> Option<Job> {
        let entry: &Entry<'_> = &self.entries[index];
        let mut language: Option<String> = None;
        let (built, _) = self
            .judge
            .quiet
            .among_others(|| self.program(entry, &mut language));
        match built {
            Ok(program) => {
                let gate = Gate::new(entry.arena.problem, self.plan.extent);
                let ledger = Ledger {
                    next: 0,
                    early: BTreeMap::new(),
                    settled: Vec::new(),
                    gate,
                    is_known_slow: false,
                };
                return Some(Job {
                    entry: index,
                    program,
                    built_at: Instant::now(),
                    ledger: Mutex::new(ledger),
                });
            }
            Err(_) if interrupt::requested() => {}
            Err(not_run) => {
                let judgement = Judgement {
                    not_run: Some(not_run),
                    ..self.judgement(entry, language, Vec::new())
                };
                let _ = events.send(Event::Finished {
                    entry: index,
                    judgement: Box::new(judgement),
                });
            }
        }
        None
    }

    fn program(&self, entry: &Entry<'_>, language: &mut Option<String>) -> Result<Program, NotRun> {
        let (builder, problem) = (&self.judge.builder, entry.arena.problem);
        let officials = || {
            entry
                .arena
                .officials(builder)
                .map_err(|message| NotRun::Judge(message.to_owned()))
        };
        if problem.tests.is_empty() {
            return Err(NotRun::Judge("the problem has no tests".into()));
        }
        if entry.arena.claim() {
            officials()?;
        }
        let source: Source = match &entry.source {
            Source::Path(path) => Source::Bundle(builder.gather(path)?),
            other => other.clone(),
        };
        if let Source::Bundle(bundle) = &source {
            *language = Some(bundle.language.clone());
            if let Some(allowed) = problem
                .rules
                .languages
                .as_ref()
                .filter(|allowed| !allowed.contains(&bundle.language))
            {
                return Err(NotRun::Refused(format!(
                    "this problem takes only {}",
                    allowed.join(", ")
                )));
            }
        }
        if let (Source::Bundle(bundle), Some(most)) = (&source, problem.rules.source_limit) {
            let size = bundle.own_size();
            if size > most {
                let (size, most) = (Size(size), Size(most));
                return Err(NotRun::Refused(format!(
                    "the source is {size}, and this problem takes {most} at most"
                )));
            }
        }
        let program: Program = builder.build(&source, &entry.arena.secrets, self.plan.debug)?;
        officials()?;
        Ok(program)
    }

    fn settle(&self, job: &Job, index: usize, result: TestResult, events: &SyncSender<Event>) {
        let entry: &Entry<'_> = &self.entries[job.entry];
        let mut guard = lock(&job.ledger);
        let ledger: &mut Ledger = &mut guard;
        ledger.early.insert(index, result);
        while let Some(mut result) = ledger.early.remove(&ledger.settled.len()) {
            let index: usize = ledger.settled.len();
            // It may have been started before the failure that rules it out was known.
            if ledger.gate.skips(index) {
                result = TestResult::skipped(&result.name, result.is_public);
            }
            result.is_public &= job.program.bundle.private.is_empty();
            ledger.gate.learn(index, result.verdict);
            ledger.is_known_slow |= result.verdict == Verdict::TimeLimitExceeded;
            let _ = events.send(Event::Tested {
                result: result.clone(),
            });
            ledger.settled.push(result);
        }
        if ledger.settled.len() == entry.arena.problem.tests.len() {
            let language: Option<String> = job
                .program
                .language
                .as_ref()
                .map(|language| language.id.clone());
            let judgement = Judgement {
                limits: limits_of(&entry.arena.problem.rules, &job.program),
                uses_i64d: job.program.bundle.mentions("%I64")
                    && language.as_deref() != Some("executable"),
                not_utf8: job.program.bundle.not_utf8.clone(),
                ..self.judgement(entry, language, std::mem::take(&mut ledger.settled))
            };
            let _ = events.send(Event::Finished {
                entry: job.entry,
                judgement: Box::new(judgement),
            });
        }
    }

    fn judgement(
        &self,
        entry: &Entry<'_>,
        language: Option<String>,
        tests: Vec<TestResult>,
    ) -> Judgement {
        let problem: &Problem = entry.arena.problem;
        let Scores {
            total,
            max,
            groups,
            graded,
        } = score(&problem.scoring, &tests);
        Judgement {
            problem: problem.id.clone(),
            name: entry.name.clone(),
            author: entry.author.clone(),
            sandbox: self.judge.sandbox(),
            limits: problem.rules.limits_for(language.as_deref()),
            not_run: None,
            score: total,
            max_score: max,
            uses_i64d: false,
            not_utf8: Vec::new(),
            language,
            tests,
            groups,
            graded,
        }
    }
}

impl From<BuildError> for NotRun {
    fn from(error: BuildError) -> Self {
        match error {
            BuildError::Refused(words) => Self::Refused(words),
            BuildError::Unusable(reason) => Self::Unusable(reason),
            BuildError::MissingTool { .. } => Self::MissingTool(error.to_string()),
            other => Self::Judge(other.to_string()),
        }
    }
}
