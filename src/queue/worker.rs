//! A worker: fills its slots with jobs until it is told to stop.

use std::sync::Arc;

use async_nats::Subscriber;
use futures_util::StreamExt;
use tokio::sync::{Notify, Semaphore};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use super::address::Address;
use super::connection::{Connection, block_on, unless_interrupted, until};
use super::consumer::{Consumer, Delivery};
use super::job::{ALONE_FROM, JobRunner, Worker};
use super::pool::Pool;
use super::request::PAUSE;
use super::roster::settings_digest;
use super::wire::{ROLL_CALL, VERSION, WAKE, WorkerInfo};
use crate::judge::Error;
use crate::sandbox::interrupt;

impl Worker {
    /// Returns when it has drained. An interrupt hands its jobs back instead.
    pub fn serve(self, address: &Address) -> Result<(), Error> {
        let judge = Arc::clone(&self.judge);
        Pool::serving(&judge, self.slots, |pool| self.serve_on(pool, address))
    }

    fn serve_on(self, pool: Pool, address: &Address) -> Result<(), Error> {
        let me = self.info();
        block_on(async {
            let title = format!("grader worker {}", self.name);
            let connection =
                unless_interrupted(Connection::open(address, &title, &self.log)).await?;
            let subscribe = async |subject: &'static str| {
                let subscriber = connection.client.subscribe(subject).await;
                subscriber.map_err(|error| connection.failure(error.into()))
            };
            let (calls, wakes) = (subscribe(ROLL_CALL).await?, subscribe(WAKE).await?);
            let languages = self.judge.builder.languages().iter();
            let names: Vec<&str> = languages
                .filter(|language| me.languages.contains_key(&language.id))
                .map(|language| language.id.as_str())
                .collect();
            self.say(format!(
                "worker {} takes jobs from {address}, {} at a time; sandbox: {}; languages: {}",
                self.name,
                self.slots,
                self.judge.sandbox(),
                names.join(", ")
            ));
            let runner = Arc::new(JobRunner::new(self, connection, pool));
            let alarm = Notify::new();
            tokio::select! {
                () = work(&runner, &me, &alarm) => {}
                () = listen(&runner, &me, &alarm, calls, wakes) => {}
            }
            // The last acknowledgements may still be on their way out.
            let _ = timeout(PAUSE, runner.connection.client.flush()).await;
            (!interrupt::requested())
                .then_some(())
                .ok_or_else(Error::interrupted)
        })
    }

    fn info(&self) -> WorkerInfo {
        let builder = &self.judge.builder;
        let languages = (builder.languages().all())
            .filter(|language| builder.tool_paths(language).is_ok())
            .map(|language| (language.id.clone(), settings_digest(language)))
            .collect();
        WorkerInfo {
            version: VERSION.into(),
            name: self.name.clone(),
            slots: self.slots,
            is_unconfined: !self.judge.sandbox().confines(),
            languages,
        }
    }
}

async fn work(runner: &Arc<JobRunner>, me: &WorkerInfo, alarm: &Notify) {
    let worker = &runner.worker;
    let slots = Arc::new(Semaphore::new(worker.slots));
    let take_slots = |count: usize| Arc::clone(&slots).acquire_many_owned(count as u32);
    let mut consumer = Consumer::default();
    let mut failures: u32 = 0;
    let mut jobs = JoinSet::new();
    while !worker.is_stopping() {
        while jobs.try_join_next().is_some() {}
        let slot = tokio::select! {
            slot = take_slots(1) => slot,
            () = until(|| worker.is_stopping()) => break,
        };
        let Some(delivery) = next(runner, me, &mut consumer, &mut failures).await else {
            drop(slot);
            tokio::select! {
                () = alarm.notified() => {}
                () = sleep(PAUSE) => {}
            }
            continue;
        };
        let runner = Arc::clone(runner);
        if delivery.number >= ALONE_FROM {
            // It may be what kills workers, and must not take other jobs with it.
            runner.run(delivery, take_slots(worker.slots - 1)).await;
        } else {
            jobs.spawn(async move { runner.run(delivery, std::future::ready(slot)).await });
        }
    }
    if !interrupt::requested() {
        worker.say("taking no more jobs".into());
    }
    while jobs.join_next().await.is_some() {}
}

async fn next(
    runner: &JobRunner,
    me: &WorkerInfo,
    consumer: &mut Consumer,
    failures: &mut u32,
) -> Option<Delivery> {
    let connection = &runner.connection;
    if !connection.is_up() || runner.is_resting() || runner.worker.is_stopping() {
        return None;
    }
    let take = async {
        if *failures > 0 {
            connection.reopen_streams().await?;
        }
        consumer.take(connection, me).await
    };
    let taken = tokio::select! {
        taken = take => taken,
        () = until(|| !connection.is_up() || interrupt::requested()) => return None,
    };
    *failures = if taken.is_ok() { 0 } else { *failures + 1 };
    taken.unwrap_or_else(|error| {
        if *failures == 2 {
            runner.worker.warn(connection.failure(error).to_string());
        }
        None
    })
}

async fn listen(
    runner: &JobRunner,
    me: &WorkerInfo,
    alarm: &Notify,
    mut calls: Subscriber,
    mut wakes: Subscriber,
) {
    let info = serde_json::to_vec(me).expect("plain data is JSON");
    let takes_jobs = || !runner.worker.is_stopping() && !runner.is_resting();
    loop {
        tokio::select! {
            Some(_) = wakes.next() => alarm.notify_one(),
            Some(call) = calls.next() => {
                if let Some(inbox) = call.reply.filter(|_| takes_jobs()) {
                    let _ = runner.connection.client.publish(inbox, info.clone().into()).await;
                }
            }
            else => std::future::pending().await,
        }
    }
}
