//! A worker's copies of problems and sources, in its cache. Each is checked against its digest.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::sync::OnceCell;

use super::address::secret_files;
use super::blobs::{Blobs, FetchError};
use super::pool::lock;
use crate::class::Known;
use crate::class::manifest::{Manifest, decode_source};
use crate::judge::{BuiltTask, Judge};
use crate::program::{Bundle, Cache, CacheEntry};
use crate::run::{Data, Digest};

/// The kinds of cache entry: one blob, and all the files of one problem.
const BLOBS: &str = "blobs";
const TESTS: &str = "queued-tests";

/// Problems that stay loaded, and so safe from the trimming of the cache.
const MOST_LOADED: usize = 32;
const DOWNLOADS_AT_ONCE: usize = 8;

type Loading = Arc<OnceCell<Arc<Fetched>>>;

/// A problem whose files were whole when it was loaded.
pub(super) struct Fetched {
    pub task: Arc<BuiltTask<'static>>,
    folder: CacheEntry,
    /// Each file's digest and inode.
    files: Vec<(Digest, u64)>,
}

pub(super) struct ProblemCache {
    judge: Arc<Judge>,
    /// The last to be used comes last.
    loaded: Mutex<VecDeque<(Digest, Loading)>>,
}

impl Fetched {
    /// Reads every file. One with a new inode was damaged, and another job has mended it.
    pub fn is_intact(&self) -> bool {
        let folder = self.folder.path();
        (self.files.iter()).all(|(digest, inode)| {
            holds(folder, *digest) && inode_of(folder, *digest).ok() == Some(*inode)
        })
    }
}

impl ProblemCache {
    pub fn new(judge: Arc<Judge>) -> Self {
        Self {
            judge,
            loaded: Mutex::default(),
        }
    }

    pub async fn source(
        &self,
        blobs: &Blobs,
        digest: Digest,
    ) -> Result<(Bundle, Known), FetchError> {
        decode_source(&self.blob(blobs, digest).await?)
            .map_err(|reason| FetchError::Malformed(format!("has a malformed source: {reason}")))
    }

    /// Jobs that need the same problem at once wait for one download.
    pub async fn problem(&self, blobs: &Blobs, digest: Digest) -> Result<Arc<Fetched>, FetchError> {
        let loading = self.loading(digest);
        let problem = loading.get_or_try_init(|| self.load(blobs, digest)).await;
        problem.cloned()
    }

    /// Has the next job that needs the problem fetch its damaged files, and build its checkers anew.
    pub fn forget(&self, digest: Digest) {
        lock(&self.loaded).retain(|(known, _)| *known != digest);
    }

    fn loading(&self, digest: Digest) -> Loading {
        let mut loaded = lock(&self.loaded);
        let place = loaded.iter().position(|(known, _)| *known == digest);
        let (_, loading) =
            (place.and_then(|at| loaded.remove(at))).unwrap_or((digest, Arc::default()));
        if loaded.len() == MOST_LOADED {
            loaded.pop_front();
        }
        loaded.push_back((digest, Arc::clone(&loading)));
        loading
    }

    async fn load(&self, blobs: &Blobs, digest: Digest) -> Result<Arc<Fetched>, FetchError> {
        let (manifest, files) =
            Manifest::decode(&self.blob(blobs, digest).await?).map_err(|reason| {
                FetchError::Malformed(format!("has a malformed problem: {reason}"))
            })?;
        let wanted = files.clone();
        let (folder, absent) = self
            .on_disk(move |cache| folder_for(cache, &wanted))
            .await?;
        if !absent.is_empty() {
            stream::iter(absent)
                .map(|file| download(blobs, file, folder.path()))
                .buffer_unordered(DOWNLOADS_AT_ONCE)
                .try_collect::<()>()
                .await?;
            self.on_disk(|cache| Ok(cache.shrink_to(cache.limit())))
                .await?;
        }
        let mut task = BuiltTask::of(Cow::Owned(manifest.into_problem(folder.path())));
        task.secrets.folders.extend(secret_files());
        let with_inode = |file| Ok((file, inode_of(folder.path(), file)?));
        Ok(Arc::new(Fetched {
            task: Arc::new(task),
            files: files
                .into_iter()
                .map(with_inode)
                .collect::<io::Result<_>>()?,
            folder,
        }))
    }

    async fn blob(&self, blobs: &Blobs, digest: Digest) -> Result<Vec<u8>, FetchError> {
        let cached = (self.judge.builder.cache.find(BLOBS, digest.into()))
            .and_then(|entry| fs::read(entry.path().join("blob")).ok());
        if let Some(bytes) = cached.filter(|bytes| Digest::of_bytes(bytes) == digest) {
            return Ok(bytes);
        }
        let bytes = blobs.read(digest).await?;
        let keep = move |cache: &Cache| {
            cache.entry(BLOBS, digest.into(), |folder| {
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
        let judge = Arc::clone(&self.judge);
        tokio::task::spawn_blocking(move || work(&judge.builder.cache)).await?
    }
}

fn path_in(folder: &Path, file: Digest) -> PathBuf {
    folder.join(file.to_string())
}

/// Reads the file each time, since a failing disk changes none of its times.
fn holds(folder: &Path, file: Digest) -> bool {
    let found = Digest::of_stream(|hasher| Data::File(&path_in(folder, file)).copy_to(hasher));
    found.is_ok_and(|found| found == file)
}

fn inode_of(folder: &Path, file: Digest) -> io::Result<u64> {
    Ok(path_in(folder, file).metadata()?.ino())
}

/// Finds the folder for these files, and those that it lacks or holds damaged.
fn folder_for(cache: &Cache, files: &BTreeSet<Digest>) -> io::Result<(CacheEntry, Vec<Digest>)> {
    let link_known = |folder: &Path| {
        // A rejudge after a fix to one test downloads that test alone.
        let cached = walkdir::WalkDir::new(cache.root().join(TESTS))
            .into_iter()
            .flatten();
        let known = cached.map(|file| (file.file_name().to_owned(), file.into_path()));
        let known = known.collect::<HashMap<_, _>>();
        for name in files.iter().map(|file| OsString::from(file.to_string())) {
            if let Some(twin) = known.get(&name) {
                let _ = fs::hard_link(twin, folder.join(name));
            }
        }
        io::Result::Ok(())
    };
    let entry = cache.entry(TESTS, Digest::of(files)?.into(), link_known)?;
    let absent = files
        .iter()
        .copied()
        .filter(|file| !holds(entry.path(), *file));
    let absent = absent.collect();
    Ok((entry, absent))
}

async fn download(blobs: &Blobs, digest: Digest, folder: &Path) -> Result<(), FetchError> {
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    blobs.copy(digest, &mut draft, u64::MAX).await?;
    (draft.persist(path_in(folder, digest))).map_err(io::Error::from)?;
    Ok(())
}
