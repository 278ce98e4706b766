//! Grades a class: finds its submissions, judges what has changed, and loses no result.
//!
//! Each author's files are searched for one program a problem. A [`GradingRun`] holds these against
//! the [`Store`], and what is left is the [`Batch`] to judge, here or on a queue.

mod author_files;
mod authors;
mod batch;
mod course;
mod earlier;
mod grading;
mod listing;
mod lms;
#[cfg_attr(not(feature = "queue"), allow(dead_code))]
pub(crate) mod manifest;
mod notices;
mod open;
mod pick;
mod scratch;
mod shard;
mod store;
mod upload;

pub(crate) use batch::{Batch, OnReply};
#[cfg(feature = "queue")]
pub(crate) use batch::{Known, Pending, Reply};
pub(crate) use course::plan;
pub(crate) use grading::Options;
pub(crate) use shard::Shard;
pub(crate) use store::{CSV, FEEDBACK, HTML, JOURNAL, JUNIT, REPLACED, RESULTS, Store};
