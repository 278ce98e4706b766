//! The connection to the server, and the streams on it.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use async_nats::connection::State;
use async_nats::jetstream;
use async_nats::jetstream::consumer::{AckPolicy, pull};
use async_nats::jetstream::context::{CreateStreamErrorKind, PublishErrorKind};
use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::stream::{self, DirectGetErrorKind, DiscardPolicy, RetentionPolicy};
use async_nats::{Client, ConnectErrorKind, Event};
use serde_json::Value;

use super::address::Address;
use super::blobs::Blobs;
use super::request::{KEPT, Log, Notice, RequestError, TIMEOUT};
use super::wire::{JOBS, JobId, Lane, RESULTS};
use crate::judge::{Error, Fault};
use crate::sandbox::interrupt;

/// A job whose worker is silent for this long goes to another.
const ACK_WAIT: Duration = Duration::from_secs(20);

/// What an account is taken to have if it requires sizes and has no limit of its own.
const UNSTATED_STORAGE: i64 = 2 << 30;

pub(super) struct Connection {
    pub client: Client,
    pub jobs: stream::Stream,
    pub blobs: Blobs,
    results: stream::Stream,
    context: jetstream::Context,
    shown: String,
}

impl Connection {
    /// Fails if the server is not there now. From then on, it reconnects for ever.
    pub async fn open(address: &Address, name: &str, log: &Log) -> Result<Self, Error> {
        let (log, shown) = (Arc::clone(log), address.to_string());
        let was_lost = std::sync::atomic::AtomicBool::new(false);
        let tell = move |event: Event| {
            match event {
                Event::Disconnected if !was_lost.swap(true, Ordering::Relaxed) => log(
                    Notice::Warning(format!("lost the queue at {shown}; waiting for it")),
                ),
                Event::Connected if was_lost.swap(false, Ordering::Relaxed) => {
                    log(Notice::Plain("the queue is back".into()));
                }
                Event::ServerError(error) => {
                    log(Notice::Warning(format!("the queue says: {error}")));
                }
                _ => {}
            }
            std::future::ready(())
        };
        let options = (address.options()?.name(name))
            .ping_interval(TIMEOUT)
            .connection_timeout(TIMEOUT)
            .event_callback(tell);
        let client = (options.connect(address.server.clone()).await).map_err(|error| {
            let (fault, advice) = match error.kind() {
                ConnectErrorKind::AuthorizationViolation | ConnectErrorKind::Authentication => (
                    Fault::Input,
                    "check the login: NATS_USER and NATS_PASSWORD, NATS_TOKEN, NATS_NKEY or NATS_CREDS",
                ),
                _ if error.kind() == ConnectErrorKind::Tls || error.to_string().contains("ertificate") => {
                    (Fault::Input, "check NATS_CA, NATS_CERT and NATS_KEY")
                }
                _ => (Fault::Judge, "is `nats-server -js` running there?"),
            };
            Error::new(fault, format!("cannot connect to {address}: {error}; {advice}"))
        })?;
        let mut context = jetstream::new(client.clone());
        context.set_timeout(TIMEOUT);
        let (jobs, results, blobs) =
            (open_streams(&context, &client).await).map_err(|error| failure(address, error))?;
        Ok(Self {
            blobs,
            shown: address.to_string(),
            client,
            context,
            jobs,
            results,
        })
    }

    /// Makes the streams again, for a server that has come back without its store.
    pub async fn reopen_streams(&self) -> Result<(), RequestError> {
        open_streams(&self.context, &self.client).await.map(drop)
    }

    pub async fn open_lane(&self, lane: &Lane) -> Result<(), RequestError> {
        let config = pull::Config {
            durable_name: Some(lane.0.clone()),
            filter_subject: format!("{JOBS}.{}.*.*", lane.0),
            ack_policy: AckPolicy::Explicit,
            ack_wait: ACK_WAIT,
            // Workers count the tries. Past a limit of its own, the server would keep the job
            // and hand it to nobody, and so nobody would answer it.
            max_deliver: -1,
            // The default of 1000 would be the most jobs that all workers together can hold.
            max_ack_pending: -1,
            inactive_threshold: KEPT,
            ..pull::Config::default()
        };
        self.jobs.get_or_create_consumer(&lane.0, config).await?;
        Ok(())
    }

    /// Stores the message, unless its subject has one. A message id would do that only for the
    /// two minutes of the server's window for duplicates.
    pub async fn store_once(&self, subject: String, payload: Vec<u8>) -> Result<(), RequestError> {
        let message = PublishMessage::build()
            .payload(payload.into())
            .expected_last_subject_sequence(0);
        match self.context.send_publish(subject, message).await?.await {
            Err(error) if error.kind() != PublishErrorKind::WrongLastSequence => Err(error.into()),
            _ => Ok(()),
        }
    }

    pub async fn stored_answer(&self, job_id: &JobId) -> Result<Option<Vec<u8>>, RequestError> {
        let subject = job_id.answer_subject();
        match self.results.direct_get_last_for_subject(subject).await {
            Ok(message) => Ok(Some(message.payload.into())),
            Err(error) if error.kind() == DirectGetErrorKind::NotFound => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    pub fn is_up(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// Grows with each reconnection.
    pub fn connections(&self) -> u64 {
        self.client.statistics().connects.load(Ordering::Relaxed)
    }

    pub fn failure(&self, error: RequestError) -> Error {
        failure(&self.shown, error)
    }
}

fn failure(address: impl Display, RequestError(reason): RequestError) -> Error {
    let advice = if ["resource", "maximum", "max bytes"]
        .iter()
        .any(|word| reason.contains(word))
    {
        "; the server needs more room to store it: raise max_file for the account or the server, or the max_bytes of GRADER_JOBS, GRADER_RESULTS and OBJ_grader"
    } else {
        ""
    };
    let message = format!("the queue at {address} failed: {reason}{advice}");
    Error::new(Fault::Judge, message)
}

/// Makes what is missing. What exists keeps its settings, which are the administrator's to edit.
async fn open_streams(
    context: &jetstream::Context,
    client: &Client,
) -> Result<(stream::Stream, stream::Stream, Blobs), RequestError> {
    let max_bytes = required_sizes(context).await;
    let config = |name: &str, subject: String, sixteenths| stream::Config {
        max_bytes: max_bytes(sixteenths),
        name: name.into(),
        subjects: vec![subject],
        max_age: KEPT,
        discard: DiscardPolicy::New,
        ..stream::Config::default()
    };
    let jobs = stream::Config {
        retention: RetentionPolicy::WorkQueue,
        ..config("GRADER_JOBS", format!("{JOBS}.*.*.*"), 1)
    };
    let jobs = (context.get_or_create_stream(jobs).await).map_err(|error| match error.kind() {
        CreateStreamErrorKind::JetStreamUnavailable => {
            RequestError("it has no JetStream; start it as `nats-server -js`".into())
        }
        _ => error.into(),
    })?;
    let results = stream::Config {
        allow_direct: true,
        ..config("GRADER_RESULTS", format!("{RESULTS}.*.*"), 3)
    };
    let results = context.get_or_create_stream(results).await?;
    Ok((
        jobs,
        results,
        Blobs::open(context, client, max_bytes(8)).await?,
    ))
}

/// An account may require each stream to state its size. The function takes a stream's share of
/// the account's storage, and gives 0 where no size is needed.
async fn required_sizes(context: &jetstream::Context) -> impl Fn(i64) -> i64 {
    // The client's own type for this reply needs fields that version 2.9 does not send.
    let account = context.request::<_, _, Value>("INFO", &()).await;
    let account = account.unwrap_or_default();
    let limits = account
        .pointer("/tiers/R1/limits")
        .unwrap_or(&account["limits"]);
    let limit = |key: &str| limits[key].as_i64().filter(|bytes| *bytes > 0);
    let storage = (limits["max_bytes_required"] == true)
        .then(|| limit("max_storage").unwrap_or(UNSTATED_STORAGE));
    let most = limit("storage_max_stream_bytes").unwrap_or(i64::MAX);
    move |sixteenths| storage.map_or(0, |bytes| (bytes / 16 * sixteenths).min(most))
}

/// Ends when `is_so` does. Signals only set flags, so those are polled.
pub(super) async fn until(is_so: impl Fn() -> bool) {
    while !is_so() {
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

/// Runs async work on this thread.
pub(super) fn block_on<T>(work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    let runtime = (tokio::runtime::Builder::new_current_thread().enable_all())
        .max_blocking_threads(usize::from(u16::MAX))
        .build();
    (runtime.map_err(|error| Error::new(Fault::Judge, error))?).block_on(work)
}

pub(super) async fn unless_interrupted<T>(
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    tokio::select! {
        result = work => result,
        () = until(interrupt::requested) => Err(Error::interrupted()),
    }
}
