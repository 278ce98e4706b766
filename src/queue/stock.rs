//! A worker's copies of problems and sources, in its cache. Each is checked against its hash.

use std::collections::{HashMap, VecDeque};
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::sync::OnceCell;

use super::blobs::{Blobs, Lack};
use super::manifest::{Known, Manifest, decode_source, hash_of};
use super::wire::Digest;
use crate::judge::Judge;
use crate::problem::Problem;
use crate::program::{Bundle, Cache, CacheEntry};

/// The kinds of cache entry: one blob, and all the files of one problem.
const BLOBS: &str = "blobs";
const TESTS: &str = "queued-tests";

/// Problems that stay loaded, and so safe from the trimming of the cache.
const MOST_LOADED: usize = 32;
const DOWNLOADS_AT_ONCE: usize = 8;

type Loading = Arc<OnceCell<Arc<Fetched>>>;

/// A problem whose files were whole when it was loaded.
pub(super) struct Fetched {
    pub problem: Problem,
    /// Each file's hash and inode.
    files: Vec<(blake3::Hash, u64)>,
}

impl Fetched {
    /// Reads every file. One with a new inode was damaged, and another job has mended it.
    pub fn is_intact(&self) -> bool {
        self.files.iter().all(|(hash, inode)| {
            let path = self.problem.root.join(hash.to_string());
            hash_of(&path).ok() == Some(*hash)
                && path.metadata().is_ok_and(|now| now.ino() == *inode)
        })
    }
}

pub(super) struct Stock {
    judge: Arc<Judge>,
    /// The last to be used comes last.
    loaded: Mutex<VecDeque<(Digest, Loading)>>,
}

impl Stock {
    pub fn new(judge: Arc<Judge>) -> Self {
        Self {
            judge,
            loaded: Mutex::default(),
        }
    }

    pub async fn source(&self, blobs: &Blobs, digest: Digest) -> Result<(Bundle, Known), Lack> {
        decode_source(&self.blob(blobs, digest).await?)
            .map_err(|reason| Lack::Malformed(format!("has a malformed source: {reason}")))
    }

    /// Jobs that need the same problem at once wait for one download.
    pub async fn problem(&self, blobs: &Blobs, digest: Digest) -> Result<Arc<Fetched>, Lack> {
        let loading: Loading = self.loading(digest);
        let problem = loading.get_or_try_init(|| self.load(blobs, digest)).await;
        problem.cloned()
    }

    /// Has the next job that needs the problem check its files, and fetch the damaged ones.
    pub fn forget(&self, digest: Digest) {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        loaded.retain(|(known, _)| *known != digest);
    }

    fn loading(&self, digest: Digest) -> Loading {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let place: Option<usize> = loaded.iter().position(|(known, _)| *known == digest);
        let (_, loading) =
            (place.and_then(|at| loaded.remove(at))).unwrap_or((digest, Arc::default()));
        if loaded.len() == MOST_LOADED {
            loaded.pop_front();
        }
        loaded.push_back((digest, Arc::clone(&loading)));
        loading
    }

    async fn load(&self, blobs: &Blobs, digest: Digest) -> Result<Arc<Fetched>, Lack> {
        let (manifest, files) = Manifest::decode(&self.blob(blobs, digest).await?)
            .map_err(|reason| Lack::Malformed(format!("has a malformed problem: {reason}")))?;
        let wanted = files.clone();
        let (entry, absent) = self
            .on_disk(move |cache| take_stock(cache, &wanted))
            .await?;
        if !absent.is_empty() {
            let folder: &Path = entry.path();
            stream::iter(absent)
                .map(|file| download(blobs, file, folder))
                .buffer_unordered(DOWNLOADS_AT_ONCE)
                .try_collect::<()>()
                .await?;
            self.on_disk(|cache| Ok(cache.shrink_to(cache.limit())))
                .await?;
        }
        let mut problem: Problem = manifest.into_problem(entry.path());
        let inode =
            |hash: blake3::Hash| Ok((hash, entry.path().join(hash.to_string()).metadata()?.ino()));
        let files = files.into_iter().map(inode).collect::<io::Result<_>>()?;
        problem.cached.push(Arc::new(entry));
        Ok(Arc::new(Fetched { problem, files }))
    }

    async fn blob(&self, blobs: &Blobs, digest: Digest) -> Result<Vec<u8>, Lack> {
        let cached = (self.judge.builder.cache.find(BLOBS, digest.0))
            .and_then(|entry| fs::read(entry.path().join("blob")).ok());
        if let Some(bytes) = cached.filter(|bytes| Digest::of(bytes) == digest) {
            return Ok(bytes);
        }
        let bytes: Vec<u8> = blobs.read(digest).await?;
        let keep = move |cache: &Cache| {
            cache.entry(BLOBS, digest.0, |folder| {
                fs::write(folder.join("blob"), &bytes)
            })?;
            Ok(bytes)
        };
        Ok(self.on_disk(keep).await?)
    }

    /// Slow work on the cache must not hold up the signs of life.
    async fn on_disk<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Cache) -> io::Result<T> + Send + 'static,
    ) -> io::Result<T> {
        let judge: Arc<Judge> = Arc::clone(&self.judge);
        tokio::task::spawn_blocking(move || work(&judge.builder.cache)).await?
    }
}

/// Finds the folder for these files, and those that it lacks or holds damaged.
fn take_stock(cache: &Cache, files: &[blake3::Hash]) -> io::Result<(CacheEntry, Vec<Digest>)> {
    let names: Vec<u8> = files.iter().flat_map(|hash| *hash.as_bytes()).collect();
    let link_known = |folder: &Path| -> io::Result<()> {
        // A rejudge after a fix to one test downloads that test alone.
        let known: HashMap<OsString, PathBuf> = walkdir::WalkDir::new(cache.root().join(TESTS))
            .into_iter()
            .flatten()
            .map(|file| (file.file_name().to_owned(), file.into_path()))
            .collect();
        for name in files.iter().map(|hash| OsString::from(hash.to_string())) {
            if let Some(twin) = known.get(&name) {
                let _ = fs::hard_link(twin, folder.join(name));
            }
        }
        Ok(())
    };
    let entry: CacheEntry = cache.entry(TESTS, blake3::hash(&names), link_known)?;
    let absent: Vec<Digest> = (files.iter())
        .filter(|hash| hash_of(&entry.path().join(hash.to_string())).ok() != Some(**hash))
        .map(|hash| Digest(*hash))
        .collect();
    Ok((entry, absent))
}

async fn download(blobs: &Blobs, digest: Digest, folder: &Path) -> Result<(), Lack> {
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    blobs.copy(digest, &mut draft, u64::MAX).await?;
    (draft.persist(folder.join(digest.to_string()))).map_err(io::Error::from)?;
    Ok(())
}
