//! What a worker does with one job: fetch, judge, answer, and only then acknowledge.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use async_nats::jetstream::AckKind;
use tokio::time::{sleep, timeout};

use super::Worker;
use super::address::secret_files;
use super::blobs::Lack;
use super::intake::Delivery;
use super::link::{Link, MOST_FAILURES, PAUSE, Trouble, until};
use super::manifest::Known;
use super::stock::{Fetched, Stock};
use super::wire::{Answer, Digest, Job, Outcome, Ticket, seal, unseal};
use crate::files::Time;
use crate::judge::{BuiltTask, Error, Event, Submission, TestResult};
use crate::program::{Bundle, Source};
use crate::results::SubmissionRecord;
use crate::sandbox::interrupt;

/// A job that this many workers have taken and not answered is given up.
const MOST_TRIES: i64 = 4;

/// From this try on, a job has its worker to itself.
pub(super) const ALONE_FROM: i64 = 3;

/// Signs of life for each time that the server waits for one.
const BEATS: u32 = 5;

/// A worker that could not do a job takes none for a while, twice as long each time. Otherwise one
/// full disk would use up the tries of every job.
const SHORTEST_REST: Duration = Duration::from_secs(10);
const LONGEST_REST: Duration = Duration::from_secs(300);

pub(super) struct Duty {
    pub worker: Worker,
    pub link: Link,
    stock: Stock,
    secret_files: Vec<PathBuf>,
    in_hand: Mutex<HashSet<Ticket>>,
    /// The start and the length of the last rest, until a job has gone well.
    rest: Mutex<Option<(Instant, Duration)>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Duty {
    pub fn new(worker: Worker, link: Link) -> Self {
        Self {
            stock: Stock::new(Arc::clone(&worker.judge)),
            secret_files: secret_files(),
            in_hand: Mutex::default(),
            rest: Mutex::default(),
            worker,
            link,
        }
    }

    /// Starts when `turn` has come, and holds the slots that it gives while it judges.
    pub async fn perform(&self, delivery: Delivery, turn: impl Future) {
        let reply = async |kind: AckKind| {
            // If it is lost, the job comes again and is found answered.
            let _ = timeout(PAUSE, delivery.message.ack_with(kind)).await;
        };
        let Some(ticket) = Ticket::in_subject(&delivery.message.subject) else {
            (self.worker).warn("dropped a job whose subject has no place for an answer".into());
            return reply(AckKind::Ack).await;
        };
        // After a break in the connection, the server may hand over a job that is still here.
        if !lock(&self.in_hand).insert(ticket.clone()) {
            return;
        }
        let beat = async {
            loop {
                sleep(delivery.ack_wait / BEATS).await;
                if self.link.is_up() {
                    reply(AckKind::Progress).await;
                }
            }
        };
        let answer = async {
            let slots = turn.await;
            let outcome: Option<Outcome> = self.attempt(&ticket, &delivery).await?;
            // The next job need not wait while this one's answer travels.
            drop(slots);
            match outcome {
                Some(outcome) => self.answer(&ticket, outcome).await,
                None => Ok(()),
            }
        };
        let answered: Result<(), Trouble> = tokio::select! {
            answered = answer => answered,
            () = until(interrupt::requested) => Err(Trouble("interrupted".into())),
            never = beat => never,
        };
        lock(&self.in_hand).remove(&ticket);
        match answered {
            Ok(()) => {
                lock(&self.rest).take_if(|(start, length)| start.elapsed() >= *length);
                reply(AckKind::Ack).await;
            }
            Err(Trouble(reason)) => {
                self.begin_rest();
                reply(AckKind::Nak(None)).await;
                self.worker.warn(format!("handed a job back: {reason}"));
            }
        }
    }

    fn begin_rest(&self) {
        if !self.is_resting() {
            let mut rest = lock(&self.rest);
            let length: Duration = rest.map_or(SHORTEST_REST, |(_, last)| last * 2);
            *rest = Some((Instant::now(), length.min(LONGEST_REST)));
        }
    }

    pub fn is_resting(&self) -> bool {
        lock(&self.rest).is_some_and(|(start, length)| start.elapsed() < length)
    }

    /// `None` if the job has been answered before.
    async fn attempt(
        &self,
        ticket: &Ticket,
        delivery: &Delivery,
    ) -> Result<Option<Outcome>, Trouble> {
        let stored = self.patiently(|| self.link.stored_answer(ticket)).await?;
        if stored.is_some() {
            self.worker.say("skipped a job that has its answer".into());
            return Ok(None);
        }
        let started = Instant::now();
        let outcome: Outcome = match unseal::<Job>(&delivery.message.payload) {
            Ok(job) => self.outcome(job, delivery.number).await?,
            Err(reason) => Outcome::Failed(format!("the job {reason}")),
        };
        match &outcome {
            Outcome::Judged(record) => self.worker.say(format!(
                "{:<4}{} {} ({})",
                record.verdict,
                record.problem,
                record.name,
                Time(started.elapsed())
            )),
            Outcome::Failed(reason) => self.worker.warn(reason.clone()),
            Outcome::Lacks(blob) => self.worker.warn(format!(
                "asked for the blob {blob} again, as it has expired or is damaged"
            )),
            Outcome::Stored(_) => {}
        }
        Ok(Some(outcome))
    }

    async fn answer(&self, ticket: &Ticket, outcome: Outcome) -> Result<(), Trouble> {
        let sealed = |outcome: Outcome| {
            let worker: String = self.worker.name.clone();
            seal(&Answer { worker, outcome })
        };
        let mut answer: Vec<u8> = sealed(outcome);
        if answer.len() > self.link.blobs.room() {
            let digest = Digest::of(&answer);
            let put = || self.link.blobs.put(digest, answer.as_slice());
            self.patiently(put).await?;
            answer = sealed(Outcome::Stored(digest));
        }
        let store = || {
            self.link
                .store_once(ticket.answer_subject(), answer.clone())
        };
        self.patiently(store).await
    }

    async fn outcome(&self, job: Job, number: i64) -> Result<Outcome, Trouble> {
        let name: String = job.name.clone();
        if number > MOST_TRIES {
            return Ok(Outcome::Failed(format!(
                "gave up on {name} after {MOST_TRIES} tries, as each worker that took it died, fell silent or handed it back"
            )));
        }
        let fetch = || async {
            let blobs = &self.link.blobs;
            match tokio::try_join!(
                self.stock.problem(blobs, job.problem),
                self.stock.source(blobs, job.source)
            ) {
                Err(Lack::Queue(trouble)) => Err(trouble),
                other => Ok(other),
            }
        };
        let mut fetched = self.patiently(fetch).await;
        for _ in 0..MOST_TRIES {
            let Ok(Ok((problem, source))) = fetched else {
                break;
            };
            if let Some(outcome) = self.judge(job.clone(), problem, source).await? {
                return Ok(outcome);
            }
            self.worker.warn(format!(
                "a cached test was damaged, so {name} is judged again"
            ));
            self.stock.forget(job.problem);
            fetched = self.patiently(fetch).await;
        }
        let reason: String = match fetched {
            Ok(Ok(_)) => {
                format!("the cached tests for {name} keep changing; check this worker's disk")
            }
            Ok(Err(Lack::Blob(digest))) => return Ok(Outcome::Lacks(digest)),
            Ok(Err(Lack::Malformed(reason))) => {
                return Ok(Outcome::Failed(format!("the job for {name} {reason}")));
            }
            Ok(Err(Lack::Disk(error))) => format!(
                "cannot store the files for {name}: {error}; free some space, or set XDG_CACHE_HOME to a writable folder"
            ),
            Ok(Err(Lack::Queue(Trouble(reason)))) | Err(Trouble(reason)) => {
                format!("cannot fetch the files for {name}: {reason}")
            }
        };
        match number < MOST_TRIES {
            true => Err(Trouble(reason)),
            false => Ok(Outcome::Failed(reason)),
        }
    }

    /// `None` if the tests turn out to be damaged.
    async fn judge(
        &self,
        job: Job,
        fetched: Arc<Fetched>,
        (bundle, earlier): (Bundle, Known),
    ) -> Result<Option<Outcome>, Trouble> {
        let (judge, record) = (Arc::clone(&self.worker.judge), self.worker.record);
        let secret_files: Vec<PathBuf> = self.secret_files.clone();
        let judging = tokio::task::spawn_blocking(move || {
            let problem = &fetched.problem;
            let mut task = BuiltTask::new(problem);
            task.secrets.folders.extend(secret_files);
            let known = |(&index, &(verdict, credit)): (&usize, &_)| {
                let test: &crate::problem::Test = problem.tests.get(index)?;
                let skipped = TestResult::skipped(&test.name, test.is_public);
                Some((
                    index,
                    TestResult {
                        verdict,
                        credit,
                        ..skipped
                    },
                ))
            };
            let submission = Submission {
                author: job.author,
                extent: job.extent,
                known: earlier.iter().filter_map(known).collect(),
                ..Submission::new(0, &Arc::new(task), job.name, Source::Bundle(bundle))
            };
            let (sender, receiver) = crate::run::pool::channel();
            sender.send(crate::judge::Judging::from(submission));
            drop(sender);
            let mut judged: Option<SubmissionRecord> = None;
            judge.serve(&receiver, 1, |event| {
                if let Event::Finished { judgement, .. } = event {
                    judged = Some(record(&judgement));
                }
                ControlFlow::Continue(())
            })?;
            judged
                .map(|record| fetched.is_intact().then_some(record))
                .ok_or_else(Error::interrupted)
        });
        Ok(match judging.await {
            Ok(judged) => judged?.map(|record| Outcome::Judged(Box::new(record))),
            Err(panic) => Some(Outcome::Failed(format!("the judge failed: {panic}"))),
        })
    }

    /// Tries again, and for as long as the server is away unless the worker is stopping.
    async fn patiently<T, F>(&self, request: impl Fn() -> F) -> Result<T, Trouble>
    where
        F: Future<Output = Result<T, Trouble>>,
    {
        let mut failures: u32 = 0;
        loop {
            until(|| self.link.is_up() || self.worker.is_stopping()).await;
            match request().await {
                Err(_) if failures < MOST_FAILURES => failures += 1,
                result => return result,
            }
            sleep(PAUSE).await;
            if self.link.is_up() {
                let _ = self.link.refurnish().await;
            }
        }
    }
}
