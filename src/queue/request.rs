//! What all requests to the server share.

use std::sync::Arc;
use std::time::Duration;

/// How long the server keeps an answer, a blob, or a job that nobody takes.
pub(super) const KEPT: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// How long the server may take over one request.
pub(super) const TIMEOUT: Duration = Duration::from_secs(10);

/// A server that is there and fails this many times in a row will not mend by itself.
pub(super) const MOST_FAILURES: u32 = 5;
pub(super) const PAUSE: Duration = Duration::from_secs(1);

/// What the person at the terminal should know.
pub(crate) enum Notice {
    Plain(String),
    Warning(String),
}

pub(crate) type Log = Arc<dyn Fn(Notice) + Send + Sync>;

/// A request that failed, and may work when it is made again.
#[derive(Debug)]
pub(super) struct RequestError(pub String);

impl<E: std::error::Error> From<E> for RequestError {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}
