//! Sends submissions to the workers, and brings back one reply for each.
//!
//! Only a few jobs for each slot are on the server at a time. So two runs share the workers, and a
//! run that is stopped leaves little work behind.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use async_nats::Subscriber;
use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};
use tokio::time::sleep;

use super::address::Address;
use super::blobs::FetchError;
use super::connection::{Connection, block_on, unless_interrupted, until};
use super::request::{Log, MOST_FAILURES, PAUSE, RequestError};
use super::roster::{CALL_EVERY, Demand, Roster};
use super::uploader::{Content, Uploader, ensure, parts};
use super::wire::{Answer, Job, JobId, JobResult, Lane, RESULTS, ROLL_CALL, WAKE, decode, encode};
use crate::class::manifest::encode_source;
use crate::class::{Batch, OnReply, Pending, Reply};
use crate::judge::Error;
use crate::run::Digest;

const JOBS_FOR_EACH_SLOT: usize = 4;
const FEWEST_JOBS: usize = 32;
const SENDS_AT_ONCE: usize = 32;

/// Answers are heard as they are stored. One that was missed is looked up after this long.
const LOOK_AGAIN: Duration = Duration::from_secs(15);

/// How often a job is sent again because a worker could not get its files.
const MOST_ROUNDS: u32 = 4;

/// The submissions of one lane that have no reply yet.
struct Backlog {
    languages: BTreeSet<String>,
    unsent: VecDeque<usize>,
    sent: usize,
}

/// A job that is, or should be, on the server.
struct SentJob {
    id: usize,
    lane: Lane,
    job: Job,
    round: u32,
    started: Instant,
    /// When the server last had it.
    seen: Option<Instant>,
}

struct Dispatcher<'a> {
    batch: &'a Batch<'a>,
    connection: &'a Connection,
    log: &'a Log,
    /// A run of an earlier one's name gets the answers to its jobs.
    run: &'a str,
    /// One for each problem.
    manifests: Vec<Digest>,
    backlogs: BTreeMap<Lane, Backlog>,
    sent: HashMap<JobId, SentJob>,
    heard: VecDeque<(JobId, Vec<u8>)>,
    uploader: Uploader,
    roster: Roster,
    called: Option<Instant>,
    /// What was seen on the server before this may be gone.
    doubted: Instant,
    streams_checked: Option<Instant>,
}

struct Subscriptions {
    answers: Subscriber,
    workers: Subscriber,
    inbox: String,
}

fn source_of(pending: &Pending) -> Vec<u8> {
    encode_source(&pending.bundle, &pending.known)
}

/// Calls `on_reply` once for each pending submission, unless it breaks off. Waits for a server that
/// has gone away and for workers that have not come.
pub(crate) fn dispatch(
    batch: &Batch<'_>,
    address: &Address,
    log: &Log,
    on_reply: &mut OnReply<'_>,
) -> Result<(), Error> {
    let run = batch.store.run_name(batch.rejudge)?;
    block_on(unless_interrupted(async {
        let connection = Connection::open(address, "grader grade", log).await?;
        let listen = async |subject: String| {
            let subscriber = connection.client.subscribe(subject).await;
            subscriber.map_err(|error| connection.failure(error.into()))
        };
        let inbox = connection.client.new_inbox();
        let mut subscriptions = Subscriptions {
            answers: listen(format!("{RESULTS}.{run}.*")).await?,
            workers: listen(inbox.clone()).await?,
            inbox,
        };
        let backlogs = backlogs(batch);
        let used = backlogs.values().flat_map(|backlog| &backlog.languages);
        let dispatcher = Dispatcher {
            roster: Roster::new(
                batch.judge.builder.languages(),
                &used.collect(),
                Instant::now(),
            ),
            manifests: (batch
                .packed
                .iter()
                .map(|one| Digest::of_bytes(&one.manifest)))
            .collect(),
            run: &run,
            connection: &connection,
            sent: HashMap::new(),
            heard: VecDeque::new(),
            uploader: Uploader::default(),
            called: None,
            doubted: Instant::now(),
            streams_checked: None,
            batch,
            log,
            backlogs,
        };
        dispatcher.run(&mut subscriptions, on_reply).await
    }))
}

fn backlogs(batch: &Batch<'_>) -> BTreeMap<Lane, Backlog> {
    let mut backlogs = BTreeMap::new();
    for (id, pending) in batch.pending.iter().enumerate() {
        let mut languages = batch.packed[pending.problem].languages.clone();
        // Any worker can refuse a language that the problem does not take.
        let allowed = batch.problems[pending.problem].rules.languages.as_ref();
        if allowed.is_none_or(|allowed| allowed.contains(&pending.bundle.language)) {
            languages.insert(pending.bundle.language.clone());
        }
        let backlog = backlogs
            .entry(Lane::needing(&languages))
            .or_insert(Backlog {
                languages,
                unsent: VecDeque::new(),
                sent: 0,
            });
        backlog.unsent.push_back(id);
    }
    backlogs
}

impl Dispatcher<'_> {
    async fn run(
        mut self,
        subscriptions: &mut Subscriptions,
        on_reply: &mut OnReply<'_>,
    ) -> Result<(), Error> {
        let connection = self.connection;
        let mut failures: u32 = 0;
        let mut connections = connection.connections();
        while (self.backlogs.values()).any(|backlog| backlog.count() > 0) {
            until(|| connection.is_up()).await;
            if connection.connections() != connections {
                (connections, failures) = (connection.connections(), 0);
                self.doubted = Instant::now();
                self.roster.start_afresh(self.doubted);
            }
            let stepped = tokio::select! {
                stepped = self.step(subscriptions, on_reply) => stepped,
                () = until(|| !connection.is_up() || connection.connections() != connections) => continue,
            };
            match stepped {
                Ok(ControlFlow::Break(())) => break,
                Ok(ControlFlow::Continue(())) => failures = 0,
                Err(error) if failures == MOST_FAILURES => return Err(connection.failure(error)),
                Err(_) => {
                    failures += 1;
                    sleep(PAUSE).await;
                    self.doubted = Instant::now();
                }
            }
        }
        Ok(())
    }

    /// It may fail or be dropped at any `await`, and nothing is lost.
    async fn step(
        &mut self,
        subscriptions: &mut Subscriptions,
        on_reply: &mut OnReply<'_>,
    ) -> Result<ControlFlow<()>, RequestError> {
        self.call_roll(subscriptions).await?;
        self.fill();
        // Answers come first: a server that is full may refuse new jobs until they are in.
        let sent = self.send_due().await;
        self.listen(subscriptions).await;
        while let Some((job_id, payload)) = self.heard.front().cloned() {
            let reply = self.settle(&job_id, &payload).await?;
            self.heard.pop_front();
            if reply.is_some_and(|reply| on_reply(reply).is_break()) {
                return Ok(ControlFlow::Break(()));
            }
        }
        sent.map(ControlFlow::Continue)
    }

    async fn call_roll(&mut self, subscriptions: &mut Subscriptions) -> Result<(), RequestError> {
        let now = Instant::now();
        match self.called.map(|called| now - called) {
            Some(since) if since < CALL_EVERY => return Ok(()),
            Some(since) if since < CALL_EVERY * 3 => {}
            _ => self.roster.start_afresh(now),
        }
        self.called = Some(now);
        let demands: Vec<Demand<'_>> = (self.backlogs.iter())
            .filter(|(_, backlog)| backlog.count() > 0)
            .map(|(lane, backlog)| Demand {
                lane,
                languages: &backlog.languages,
                count: backlog.count(),
            })
            .collect();
        (self.roster.review(&demands, now).into_iter()).for_each(&**self.log);
        let client = &self.connection.client;
        Ok((client.publish_with_reply(ROLL_CALL, subscriptions.inbox.clone(), "".into())).await?)
    }

    /// Makes jobs of as many submissions as there is room for.
    fn fill(&mut self) {
        let mut new = Vec::new();
        for (lane, backlog) in &mut self.backlogs {
            let slots = self.roster.slots_for(lane);
            let most = slots.saturating_mul(JOBS_FOR_EACH_SLOT).max(FEWEST_JOBS);
            let count = (most.saturating_sub(backlog.sent)).min(backlog.unsent.len());
            backlog.sent += count;
            new.extend((backlog.unsent.drain(..count)).map(|id| (id, lane.clone())));
        }
        for (index, lane) in new {
            let pending = &self.batch.pending[index];
            let job = Job {
                problem: self.manifests[pending.problem],
                source: Digest::of_bytes(&source_of(pending)),
                name: pending.name.clone(),
                author: pending.author.clone(),
                extent: self.batch.extent,
            };
            self.add_job(index, lane, job, 0);
        }
    }

    fn add_job(&mut self, id: usize, lane: Lane, job: Job, round: u32) {
        let job_id = (0..)
            .map(|twin: usize| JobId::new(self.run, &job, (twin, round)))
            .find(|job_id| !self.sent.contains_key(job_id))
            .expect("the ids do not run out");
        let sent_job = SentJob {
            started: Instant::now(),
            seen: None,
            id,
            lane,
            job,
            round,
        };
        self.sent.insert(job_id, sent_job);
    }

    /// Sees to it that each job not seen lately is on the server, or has its answer there.
    async fn send_due(&mut self) -> Result<(), RequestError> {
        let (connection, now) = (self.connection, Instant::now());
        let is_due = |seen: Option<Instant>| {
            seen.is_none_or(|seen| seen < self.doubted || now - seen > LOOK_AGAIN)
        };
        if is_due(self.streams_checked) {
            connection.reopen_streams().await?;
            for lane in self.backlogs.keys() {
                connection.open_lane(lane).await?;
            }
            self.streams_checked = Some(now);
        }
        let mut due: Vec<(&JobId, &mut SentJob)> = (self.sent.iter_mut())
            .filter(|(_, sent_job)| is_due(sent_job.seen))
            .collect();
        if due.is_empty() {
            return Ok(());
        }
        let pending = &self.batch.pending;
        due.sort_by_key(|(_, sent_job)| sent_job.id);
        for (_, sent_job) in &due {
            let packed = &self.batch.packed[pending[sent_job.id].problem];
            let problem = (sent_job.job.problem, packed);
            (self
                .uploader
                .problem(&connection.blobs, problem, self.doubted))
            .await?;
        }
        let mut sends = stream::iter(due)
            .map(async |(job_id, sent_job)| {
                let answer = connection.stored_answer(job_id).await?;
                if answer.is_none() {
                    let source = source_of(&pending[sent_job.id]);
                    ensure(
                        &connection.blobs,
                        sent_job.job.source,
                        Content::Bytes(&source),
                    )
                    .await?;
                    (connection
                        .store_once(job_id.job_subject(&sent_job.lane), encode(&sent_job.job)))
                    .await?;
                }
                sent_job.seen = Some(Instant::now());
                Ok::<_, RequestError>(answer.map(|answer| (job_id.clone(), answer)))
            })
            .buffer_unordered(SENDS_AT_ONCE);
        while let Some(answer) = sends.try_next().await? {
            self.heard.extend(answer);
        }
        Ok(connection.client.publish(WAKE, "".into()).await?)
    }

    /// Waits a little for news, and takes in all that there is.
    async fn listen(&mut self, subscriptions: &mut Subscriptions) {
        let mut answer = None;
        if self.heard.is_empty() {
            tokio::select! {
                next = subscriptions.answers.next() => answer = next,
                () = sleep(CALL_EVERY / 4) => {}
            }
        }
        let waiting = |subscriber: &mut Subscriber| subscriber.next().now_or_never().flatten();
        while let Some(message) = answer
            .take()
            .or_else(|| waiting(&mut subscriptions.answers))
        {
            let job_id = JobId::in_subject(&message.subject);
            (self.heard).extend(job_id.map(|job_id| (job_id, message.payload.into())));
        }
        while let Some(message) = waiting(&mut subscriptions.workers) {
            if let Ok(worker) = serde_json::from_slice(&message.payload) {
                (self.roster.hear(worker, Instant::now()).into_iter()).for_each(&**self.log);
            }
        }
    }

    /// Only the first answer to a job finds it in `sent`, and so only that one counts.
    async fn settle(
        &mut self,
        job_id: &JobId,
        payload: &[u8],
    ) -> Result<Option<Reply>, RequestError> {
        let Some(round) = self.sent.get(job_id).map(|sent_job| sent_job.round) else {
            return Ok(None);
        };
        let mut answer: Result<Answer, String> = decode(payload);
        if let Ok(Answer { outcome, .. }) = &mut answer
            && let JobResult::Stored(digest) = *outcome
        {
            match self.connection.blobs.read(digest).await {
                Ok(whole) => answer = decode(&whole),
                Err(FetchError::Queue(error)) => return Err(error),
                Err(_) => *outcome = JobResult::Lacks(digest),
            }
        }
        let worker = answer.as_ref().ok().map(|answer| answer.worker.clone());
        let judgement = match answer.map(|answer| answer.outcome) {
            Ok(JobResult::Judged(packed)) => {
                (packed.unpack()).ok_or_else(|| "the worker's answer is damaged".into())
            }
            Ok(JobResult::Failed(reason)) => Err(reason),
            Ok(JobResult::Lacks(digest)) if round < MOST_ROUNDS => {
                self.send_again(job_id, digest).await?;
                return Ok(None);
            }
            Ok(JobResult::Lacks(_) | JobResult::Stored(_)) => Err(format!(
                "its files did not arrive whole in {} tries; has a test changed during the run?",
                MOST_ROUNDS + 1
            )),
            Err(reason) => Err(format!("the worker's answer {reason}")),
        };
        Ok(self.sent.remove(job_id).map(|sent_job| {
            (self.backlogs.entry(sent_job.lane)).and_modify(|backlog| backlog.sent -= 1);
            Reply {
                id: sent_job.id,
                worker,
                judgement,
            }
        }))
    }

    /// The job has its answer for good, so it goes again as another.
    async fn send_again(&mut self, job_id: &JobId, lacking: Digest) -> Result<(), RequestError> {
        let (sent_job, blobs) = (&self.sent[job_id], &self.connection.blobs);
        let pending = &self.batch.pending[sent_job.id];
        let (packed, source) = (&self.batch.packed[pending.problem], source_of(pending));
        let part = parts(sent_job.job.problem, packed)
            .chain([(sent_job.job.source, Content::Bytes(&source))])
            .find(|(digest, _)| *digest == lacking);
        if let Some(part) = part {
            self.uploader.replace(blobs, part, sent_job.started).await?;
        }
        // Blobs of one age expire together.
        let problem = (sent_job.job.problem, packed);
        self.uploader
            .problem(blobs, problem, sent_job.started)
            .await?;
        if let Some(sent_job) = self.sent.remove(job_id) {
            self.add_job(sent_job.id, sent_job.lane, sent_job.job, sent_job.round + 1);
        }
        Ok(())
    }
}

impl Backlog {
    fn count(&self) -> usize {
        self.unsent.len() + self.sent
    }
}
