//! Many submissions at once: finds them, judges what has changed, and loses no result.
//!
//! A [`Class`] lists the authors. Each author's files are searched for one program a problem.
//! [`Work`] holds these against the [`Store`], and what is left are the [`Task`]s to judge.

mod authors;
mod class;
mod fingerprint;
mod holdings;
mod listing;
mod lms;
mod notices;
mod pick;
mod scratch;
mod shard;
mod store;
mod upload;
mod work;

pub(crate) use class::Class;
pub(crate) use fingerprint::Fingerprint;
pub(crate) use shard::Shard;
pub(crate) use store::{CSV, FEEDBACK, HTML, JOURNAL, JUNIT, REPLACED, RESULTS, Store};
pub(crate) use work::{Conditions, Task, Work};
