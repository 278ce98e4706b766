//! What a worker does with one job: fetch, judge, answer, and only then acknowledge.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use async_nats::jetstream::AckKind;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use super::blobs::FetchError;
use super::connection::{Connection, until};
use super::consumer::Delivery;
use super::pool::{Pool, lock};
use super::problem_cache::ProblemCache;
use super::request::{Log, MOST_FAILURES, Notice, PAUSE, RequestError};
use super::wire::{Answer, Job, JobId, JobResult, decode, encode};
use crate::files::Time;
use crate::judge::{Judge, Judgement, Submission};
use crate::program::Source;
use crate::results::PackedJudgement;
use crate::run::Digest;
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

pub(crate) struct Worker {
    pub name: String,
    pub slots: usize,
    pub judge: Arc<Judge>,
    /// Once this is set, the worker finishes the jobs that it has and takes no more.
    pub is_draining: Arc<AtomicBool>,
    pub log: Log,
}

pub(super) struct JobRunner {
    pub worker: Worker,
    pub connection: Connection,
    pool: Pool,
    problems: ProblemCache,
    in_hand: Mutex<HashSet<JobId>>,
    /// The start and the length of the last rest, until a job has gone well.
    rest: Mutex<Option<(Instant, Duration)>>,
}

impl Worker {
    pub(super) fn is_stopping(&self) -> bool {
        self.is_draining.load(Ordering::Relaxed) || interrupt::requested()
    }

    pub(super) fn say(&self, message: String) {
        (self.log)(Notice::Plain(message));
    }

    pub(super) fn warn(&self, message: String) {
        (self.log)(Notice::Warning(message));
    }
}

impl JobRunner {
    pub fn new(worker: Worker, connection: Connection, pool: Pool) -> Self {
        Self {
            problems: ProblemCache::new(Arc::clone(&worker.judge)),
            in_hand: Mutex::default(),
            rest: Mutex::default(),
            worker,
            connection,
            pool,
        }
    }

    /// Starts when `turn` has come, and holds the slots that it gives while it judges.
    pub async fn run(&self, delivery: Delivery, turn: impl Future) {
        let reply = async |kind: AckKind| {
            // If it is lost, the job comes again and is found answered.
            let _ = timeout(PAUSE, delivery.message.ack_with(kind)).await;
        };
        let Some(job_id) = JobId::in_subject(&delivery.message.subject) else {
            (self.worker).warn("dropped a job whose subject has no place for an answer".into());
            return reply(AckKind::Ack).await;
        };
        // After a break in the connection, the server may hand over a job that is still here.
        if !lock(&self.in_hand).insert(job_id.clone()) {
            return;
        }
        let beat = async {
            loop {
                sleep(delivery.ack_wait / BEATS).await;
                if self.connection.is_up() {
                    reply(AckKind::Progress).await;
                }
            }
        };
        let answer = async {
            let slots = turn.await;
            let outcome = self.attempt(&job_id, &delivery).await?;
            // The next job need not wait while this one's answer travels.
            drop(slots);
            match outcome {
                Some(outcome) => self.answer(&job_id, outcome).await,
                None => Ok(()),
            }
        };
        let answered: Result<(), RequestError> = tokio::select! {
            answered = answer => answered,
            () = until(interrupt::requested) => Err(RequestError("interrupted".into())),
            never = beat => never,
        };
        lock(&self.in_hand).remove(&job_id);
        match answered {
            Ok(()) => {
                lock(&self.rest).take_if(|(start, length)| start.elapsed() >= *length);
                reply(AckKind::Ack).await;
            }
            Err(RequestError(reason)) => {
                self.begin_rest();
                reply(AckKind::Nak(None)).await;
                self.worker.warn(format!("handed a job back: {reason}"));
            }
        }
    }

    fn begin_rest(&self) {
        if !self.is_resting() {
            let mut rest = lock(&self.rest);
            let length = rest.map_or(SHORTEST_REST, |(_, last)| last * 2);
            *rest = Some((Instant::now(), length.min(LONGEST_REST)));
        }
    }

    pub fn is_resting(&self) -> bool {
        lock(&self.rest).is_some_and(|(start, length)| start.elapsed() < length)
    }

    /// `None` if the job has been answered before.
    async fn attempt(
        &self,
        job_id: &JobId,
        delivery: &Delivery,
    ) -> Result<Option<JobResult>, RequestError> {
        let stored = self
            .with_retries(|| self.connection.stored_answer(job_id))
            .await?;
        if stored.is_some() {
            self.worker.say("skipped a job that has its answer".into());
            return Ok(None);
        }
        let outcome = match decode::<Job>(&delivery.message.payload) {
            Ok(job) => self.outcome(&job, delivery.number).await?,
            Err(reason) => JobResult::Failed(format!("the job {reason}")),
        };
        match &outcome {
            JobResult::Failed(reason) => self.worker.warn(reason.clone()),
            JobResult::Lacks(blob) => self.worker.warn(format!(
                "asked for the blob {blob} again, as it has expired or is damaged"
            )),
            JobResult::Judged(_) | JobResult::Stored(_) => {}
        }
        Ok(Some(outcome))
    }

    async fn answer(&self, job_id: &JobId, outcome: JobResult) -> Result<(), RequestError> {
        let encoded = |outcome: JobResult| {
            let worker = self.worker.name.clone();
            encode(&Answer { worker, outcome })
        };
        let mut answer = encoded(outcome);
        if answer.len() > self.connection.blobs.room() {
            let digest = Digest::of_bytes(&answer);
            let put = || self.connection.blobs.put(digest, answer.as_slice());
            self.with_retries(put).await?;
            answer = encoded(JobResult::Stored(digest));
        }
        let store = || {
            self.connection
                .store_once(job_id.answer_subject(), answer.clone())
        };
        self.with_retries(store).await
    }

    async fn outcome(&self, job: &Job, number: i64) -> Result<JobResult, RequestError> {
        let (name, started) = (&job.name, Instant::now());
        if number > MOST_TRIES {
            return Ok(JobResult::Failed(format!(
                "gave up on {name} after {MOST_TRIES} tries, as each worker that took it died, fell silent or handed it back"
            )));
        }
        let reason = match self.judge(job).await {
            Ok(judgement) => {
                let (verdict, time) = (judgement.verdict(), Time(started.elapsed()));
                (self.worker).say(format!("{verdict:<4}{} {name} ({time})", judgement.problem));
                return Ok(JobResult::Judged(PackedJudgement::of(&judgement)));
            }
            Err(FetchError::Blob(digest)) => return Ok(JobResult::Lacks(digest)),
            Err(FetchError::Malformed(reason)) => {
                return Ok(JobResult::Failed(format!("the job for {name} {reason}")));
            }
            Err(FetchError::Disk(error)) => format!(
                "cannot store the files for {name}: {error}; free some space, or set XDG_CACHE_HOME to a writable folder"
            ),
            Err(FetchError::Queue(RequestError(reason))) => {
                format!("cannot fetch the files for {name}: {reason}")
            }
        };
        if number < MOST_TRIES {
            return Err(RequestError(reason));
        }
        Ok(JobResult::Failed(reason))
    }

    /// A judgement counts only if the tests are still whole after it.
    async fn judge(&self, job: &Job) -> Result<Judgement, FetchError> {
        let fetch = || async {
            let blobs = &self.connection.blobs;
            match tokio::try_join!(
                self.problems.problem(blobs, job.problem),
                self.problems.source(blobs, job.source)
            ) {
                Err(FetchError::Queue(error)) => Err(error),
                other => Ok(other),
            }
        };
        for _ in 0..MOST_TRIES {
            let (fetched, (bundle, known)) = self.with_retries(fetch).await??;
            let submission = Submission {
                author: Some(job.author.clone()),
                extent: job.extent,
                known,
                ..Submission::new(0, &fetched.task, job.name.clone(), Source::Bundle(bundle))
            };
            let judgement = self.pool.judge(submission).await;
            let is_intact = spawn_blocking(move || fetched.is_intact())
                .await
                .unwrap_or(false);
            if !is_intact || judgement.has_judge_error() {
                self.problems.forget(job.problem);
            }
            if is_intact {
                return Ok(judgement);
            }
            (self.worker).warn(format!(
                "a cached test was damaged, so {} is judged again",
                job.name
            ));
        }
        Err(std::io::Error::other("they do not stay as they were written").into())
    }

    /// Tries again, and for as long as the server is away unless the worker is stopping.
    async fn with_retries<T, F>(&self, request: impl Fn() -> F) -> Result<T, RequestError>
    where
        F: Future<Output = Result<T, RequestError>>,
    {
        let mut failures: u32 = 0;
        loop {
            until(|| self.connection.is_up() || self.worker.is_stopping()).await;
            match request().await {
                Err(_) if failures < MOST_FAILURES => failures += 1,
                result => return result,
            }
            sleep(PAUSE).await;
            if self.connection.is_up() {
                let _ = self.connection.reopen_streams().await;
            }
        }
    }
}
