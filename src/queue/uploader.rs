//! Uploads what the jobs name to the object store.

use std::collections::HashMap;
use std::path::Path;
use std::time::Instant;

use futures_util::{StreamExt, TryStreamExt, stream};

use super::blobs::Blobs;
use super::request::RequestError;
use crate::class::manifest::PackedProblem;
use crate::run::Digest;

const UPLOADS_AT_ONCE: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    Bytes(&'a [u8]),
    File(&'a Path),
}

/// When each blob was last seen on the server, or put there.
#[derive(Default)]
pub(super) struct Uploader {
    checked: HashMap<Digest, Instant>,
    replaced: HashMap<Digest, Instant>,
}

impl Uploader {
    /// Uploads the parts of a problem that are missing, unless it has been checked `since` then.
    pub async fn problem(
        &mut self,
        blobs: &Blobs,
        (digest, packed): (Digest, &PackedProblem),
        since: Instant,
    ) -> Result<(), RequestError> {
        if self.checked.get(&digest).is_some_and(|at| *at >= since) {
            return Ok(());
        }
        stream::iter(parts(digest, packed))
            .map(|(digest, content)| ensure(blobs, digest, content))
            .buffer_unordered(UPLOADS_AT_ONCE)
            .try_collect::<()>()
            .await?;
        self.checked.insert(digest, Instant::now());
        Ok(())
    }

    /// Uploads a blob that a worker could not use, unless that has been done `since` then. Each
    /// upload removes the one before it, from under any worker that is reading it.
    pub async fn replace(
        &mut self,
        blobs: &Blobs,
        (digest, content): (Digest, Content<'_>),
        since: Instant,
    ) -> Result<(), RequestError> {
        if self.replaced.get(&digest).is_none_or(|at| *at < since) {
            upload(blobs, digest, content).await?;
            self.replaced.insert(digest, Instant::now());
        }
        Ok(())
    }
}

/// The manifest and the files of a problem.
pub(super) fn parts(
    digest: Digest,
    packed: &PackedProblem,
) -> impl Iterator<Item = (Digest, Content<'_>)> {
    let files = (packed.files.iter()).map(|(digest, path)| (*digest, Content::File(path)));
    files.chain([(digest, Content::Bytes(&packed.manifest))])
}

pub(super) async fn ensure(
    blobs: &Blobs,
    digest: Digest,
    content: Content<'_>,
) -> Result<(), RequestError> {
    if !blobs.has(digest).await? {
        upload(blobs, digest, content).await?;
    }
    Ok(())
}

async fn upload(blobs: &Blobs, digest: Digest, content: Content<'_>) -> Result<(), RequestError> {
    match content {
        Content::Bytes(bytes) => blobs.put(digest, bytes).await,
        Content::File(path) => {
            let file = (tokio::fs::File::open(path).await).map_err(|error| {
                RequestError(format!("cannot read {}: {error}", path.display()))
            })?;
            blobs.put(digest, file).await
        }
    }
}
