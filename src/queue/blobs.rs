//! The object store, in which a blob's name is the hash of its content.

use std::io::{self, Write};

use async_nats::Client;
use async_nats::jetstream::Context;
use async_nats::jetstream::object_store::{
    Config, InfoErrorKind, ObjectInfo, ObjectMetadata, ObjectStore,
};
use async_nats::jetstream::stream::{DirectGetErrorKind, Stream};
use tokio::io::AsyncRead;

use super::request::{KEPT, RequestError};
use crate::files::{KIB, MIB, Size};
use crate::run::Digest;

const BUCKET: &str = "grader";
const CHUNK: usize = 128 * KIB as usize;

/// Of a blob that is read into memory: a manifest, a source or an answer.
const LARGEST_IN_MEMORY: u64 = 1024 * MIB;

pub(super) struct Blobs {
    store: ObjectStore,
    /// The stream behind the store.
    chunks: Stream<()>,
    client: Client,
}

/// Why a worker does not have what a job names.
#[derive(Debug)]
pub(super) enum FetchError {
    /// It has expired, or is damaged. The sender can put it there again.
    Blob(Digest),
    /// It will never be of use. This completes "the job ...".
    Malformed(String),
    Disk(io::Error),
    Queue(RequestError),
}

impl From<io::Error> for FetchError {
    fn from(error: io::Error) -> Self {
        Self::Disk(error)
    }
}

impl From<RequestError> for FetchError {
    fn from(error: RequestError) -> Self {
        Self::Queue(error)
    }
}

impl Blobs {
    /// Makes the bucket if it is missing.
    pub async fn open(
        context: &Context,
        client: &Client,
        max_bytes: i64,
    ) -> Result<Self, RequestError> {
        let bucket = Config {
            bucket: BUCKET.into(),
            max_age: KEPT,
            max_bytes,
            ..Config::default()
        };
        Ok(Self {
            store: match context.get_object_store(BUCKET).await {
                Ok(store) => store,
                Err(_) => context.create_object_store(bucket).await?,
            },
            chunks: context.get_stream_no_info(format!("OBJ_{BUCKET}")).await?,
            client: client.clone(),
        })
    }

    /// The most to put in one message. The server's limit covers the headers too.
    pub fn room(&self) -> usize {
        (self.client.max_payload() / 2).min(CHUNK)
    }

    pub async fn has(&self, digest: Digest) -> Result<bool, RequestError> {
        Ok(self.info(digest).await?.is_some())
    }

    async fn info(&self, digest: Digest) -> Result<Option<ObjectInfo>, RequestError> {
        match self.store.info(digest.to_string()).await {
            Ok(info) => Ok(Some(info).filter(|info| !info.deleted)),
            Err(error) if error.kind() == InfoErrorKind::NotFound => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    pub async fn put(
        &self,
        digest: Digest,
        mut content: impl AsyncRead + Unpin,
    ) -> Result<(), RequestError> {
        let metadata = ObjectMetadata {
            name: digest.to_string(),
            chunk_size: Some(self.room()),
            ..ObjectMetadata::default()
        };
        self.store.put(metadata, &mut content).await?;
        Ok(())
    }

    pub async fn read(&self, digest: Digest) -> Result<Vec<u8>, FetchError> {
        let mut bytes = Vec::new();
        self.copy(digest, &mut bytes, LARGEST_IN_MEMORY).await?;
        Ok(bytes)
    }

    /// Succeeds only if what was written has this hash.
    ///
    /// It asks for one chunk after another. The client's own `get` has the server push them, which
    /// costs a consumer for each blob, and drops a connection that falls behind on large ones.
    pub async fn copy(
        &self,
        digest: Digest,
        to: &mut impl Write,
        most: u64,
    ) -> Result<(), FetchError> {
        let info = self.info(digest).await?.ok_or(FetchError::Blob(digest))?;
        if info.size as u64 > most {
            let reason = format!("has a part that is larger than the limit of {}", Size(most));
            return Err(FetchError::Malformed(reason));
        }
        let subject = format!("$O.{BUCKET}.C.{}", info.nuid);
        let mut hasher = blake3::Hasher::new();
        let mut next = None;
        for _ in 0..info.chunks {
            let chunk = match info.chunks {
                // The server has an index for this one.
                1 => self.chunks.direct_get_last_for_subject(&subject).await,
                _ => (self.chunks.direct_get_next_for_subject(&subject, next)).await,
            };
            let chunk = chunk.map_err(|error| match error.kind() {
                DirectGetErrorKind::NotFound => FetchError::Blob(digest),
                _ => FetchError::Queue(error.into()),
            })?;
            if hasher.update(&chunk.payload).count() > info.size as u64 {
                return Err(FetchError::Blob(digest));
            }
            to.write_all(&chunk.payload)?;
            next = Some(chunk.sequence + 1);
        }
        let is_whole = Digest::from(hasher.finalize()) == digest;
        is_whole.then_some(()).ok_or(FetchError::Blob(digest))
    }
}
