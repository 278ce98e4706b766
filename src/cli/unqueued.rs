//! Stands in for `queued` in a build without the feature. No value of its address can exist.

use super::progress::Progress;
use crate::class::{Batch, OnReply};
use crate::judge::{Error, Fault};

pub(super) enum Address {}

impl Address {
    pub fn parse(_: &str) -> Result<Self, Error> {
        let reason = "this grader was built without the queue; in its source folder, run `cargo install --path . --features queue`";
        Err(Error::new(Fault::Input, reason))
    }
}

pub(super) fn judge(
    address: &Address,
    _: &Batch<'_>,
    _: &Progress,
    _: &mut OnReply<'_>,
) -> Result<(), Error> {
    match *address {}
}
