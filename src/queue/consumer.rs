//! Takes one job at a time, from each of a worker's lanes in turn.
//!
//! No request waits at the server. One on each lane could bring several jobs for one free slot,
//! and they would then wait here while other workers idle.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::time::{Duration, Instant};

use async_nats::jetstream::Message;
use async_nats::jetstream::consumer::PullConsumer;
use futures_util::TryStreamExt;
use tokio::time::timeout;

use super::connection::Connection;
use super::request::{PAUSE, RequestError, TIMEOUT};
use super::wire::{Lane, WorkerInfo};

pub(super) struct Delivery {
    pub message: Message,
    /// 1 the first time that any worker gets it.
    pub number: i64,
    /// How long the server waits for a sign of life.
    pub ack_wait: Duration,
}

#[derive(Default)]
pub(super) struct Consumer {
    consumers: BTreeMap<Lane, PullConsumer>,
    /// The lanes that have not been found empty since they were listed, with their waits.
    open: BTreeMap<Lane, Duration>,
    listed: Option<Instant>,
    last: Option<Lane>,
}

impl Consumer {
    pub async fn take(
        &mut self,
        connection: &Connection,
        me: &WorkerInfo,
    ) -> Result<Option<Delivery>, RequestError> {
        if self.open.is_empty() || self.listed.is_none_or(|listed| listed.elapsed() > PAUSE) {
            self.list(connection, me).await?;
        }
        while let Some((lane, ack_wait)) = self.next_lane() {
            let fetch = async {
                let batch = self.consumers[&lane].fetch().max_messages(1).messages();
                (batch.await?.try_next().await).map_err(|error| RequestError(error.to_string()))
            };
            let fetched = timeout(TIMEOUT, fetch).await;
            self.last = Some(lane.clone());
            if let Ok(Ok(Some(message))) = fetched {
                return Ok(Some(Delivery {
                    number: message.info().map_or(1, |info| info.delivered),
                    message,
                    ack_wait,
                }));
            }
            self.open.remove(&lane);
            fetched??;
        }
        Ok(None)
    }

    fn next_lane(&self) -> Option<(Lane, Duration)> {
        let after = self.last.as_ref().map_or(Bound::Unbounded, Bound::Excluded);
        let mut lanes = self.open.range((after, Bound::Unbounded)).chain(&self.open);
        lanes.next().map(|(lane, wait)| (lane.clone(), *wait))
    }

    async fn list(&mut self, connection: &Connection, me: &WorkerInfo) -> Result<(), RequestError> {
        self.open.clear();
        let mut lanes = connection.jobs.consumers();
        while let Some(info) = lanes.try_next().await? {
            let lane = Lane(info.name);
            if !me.serves(&lane) {
                continue;
            }
            if !self.consumers.contains_key(&lane) {
                let consumer = connection.jobs.get_consumer(&lane.0).await;
                let consumer = consumer.map_err(|error| RequestError(error.to_string()))?;
                self.consumers.insert(lane.clone(), consumer);
            }
            self.open.insert(lane, info.config.ack_wait);
        }
        self.listed = Some(Instant::now());
        Ok(())
    }
}
