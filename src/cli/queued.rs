//! `grader grade --queue`: has workers judge the batch.

use std::sync::Arc;

use super::console;
use super::progress::Progress;
use crate::class::{Batch, OnReply};
use crate::judge::Error;
pub(super) use crate::queue::Address;
use crate::queue::{Log, Notice, dispatch};
use crate::report::text::escape;

pub(super) fn judge(
    address: &Address,
    batch: &Batch<'_>,
    progress: &Progress,
    on_reply: &mut OnReply<'_>,
) -> Result<(), Error> {
    let above_bar = progress.above();
    let log: Log = Arc::new(move |notice| above_bar(&|| tell(&notice)));
    dispatch(batch, address, &log, on_reply)
}

pub(super) fn tell(notice: &Notice) {
    match notice {
        Notice::Plain(text) => console::eprint(&(escape(text.as_bytes()) + "\n")),
        Notice::Warning(text) => console::warn(text),
    }
}
