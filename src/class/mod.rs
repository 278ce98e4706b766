//! Grades a class: finds its submissions, judges what has changed, and loses no result.
//!
//! The entries of the download are given to authors, and those to the roster. Each author's files
//! are searched for one program a problem and attempt. A `GradingRun` holds these against the
//! [`Store`], and what is left is the [`Batch`] to judge, here or on a queue. Last, lateness and
//! adjustments turn scores into marks.

mod adjustments;
mod attempts;
mod author_files;
mod authors;
mod batch;
mod course;
mod earlier;
mod entries;
mod file_times;
mod grade_columns;
mod grading;
mod listing;
mod lms;
#[cfg_attr(not(feature = "queue"), allow(dead_code))]
pub(crate) mod manifest;
mod marks;
mod matching;
mod names;
mod notices;
mod open;
mod pick;
mod roster;
mod scratch;
mod shard;
mod sheet;
mod starter;
mod store;
mod times;
mod upload;

pub(crate) use batch::{Batch, OnReply};
#[cfg(feature = "queue")]
pub(crate) use batch::{Known, Pending, Reply};
pub(crate) use course::plan;
pub(crate) use grading::{Entry, GradingRun, Options, own_sources};
pub(crate) use scratch::{is_disk_full, scratch};
pub(crate) use shard::Shard;
pub(crate) use store::{
    CSV, FEEDBACK, FEEDBACK_ZIP, GRADEBOOK, HTML, JOURNAL, JUNIT, REPLACED, RESULTS, SOURCES, Store,
};
