//! Runs as values: a [`RunSpec`] goes in, a [`RunResult`] comes out, and nothing runs twice.
//!
//! A spec names all that a run depends on, by content. An [`Executor`] answers it from the
//! [`RunCache`] or from a sandbox. The limits are no part of the key: a stored run stands for any
//! limits that could not have changed it. This layer knows nothing of problems or verdicts, so its
//! callers say which results are worth keeping.

mod cache;
mod data;
mod digest;
mod executor;
mod folder;
mod fork_server;
mod machine;
mod margin;
pub(crate) mod pool;
mod quiet;
mod spec;

pub(crate) use cache::{Reuse, RunCache};
pub(crate) use data::{Data, contents, start_of};
pub(crate) use digest::Digest;
pub(crate) use executor::Executor;
pub(crate) use folder::Folder;
pub(crate) use margin::{TIME_MARGIN, is_within, widened};
pub(crate) use spec::{Measured, RunResult, RunSpec};
