//! Spreads judging over machines, on NATS JetStream. The only async code.
//!
//! `grade` puts problems and sources in the object store, each under the hash of its content, and
//! a job that names them in a work queue. A worker judges the job, stores its answer, and only
//! then acknowledges it, so a job is judged at least once. It is counted once, because `grade`
//! takes the first answer to each job and no other.
//!
//! Every step can be repeated without harm. That is the whole of recovery: after any failure,
//! either side does its step again.

#![cfg(feature = "queue")]

mod address;
mod blobs;
mod connection;
mod consumer;
mod dispatch;
mod job;
mod pool;
mod problem_cache;
mod request;
mod roster;
mod uploader;
mod wire;
mod worker;

pub(crate) use address::Address;
pub(crate) use dispatch::dispatch;
pub(crate) use job::Worker;
pub(crate) use request::{Log, Notice};
