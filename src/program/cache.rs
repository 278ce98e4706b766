//! Folders and records that are costly to make, kept by the hash of what they were made from.
//!
//! A folder appears by one rename, so it is whole or absent. Its users hold a shared lock on it,
//! and only an entry that nobody holds is removed.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;

use super::config::user_folder;

/// Trimming walks the whole cache, which a command that added little need not wait for each time.
const TRIM_INTERVAL: Duration = Duration::from_secs(600);

/// What a file takes on disk at the least.
const BLOCK: u64 = 4096;

pub(crate) struct Cache {
    root: PathBuf,
    limit: u64,
    /// Bytes added since the last trim.
    grown: AtomicU64,
}

/// A folder of the cache, which stays while this is held.
#[derive(Debug)]
pub(crate) struct CacheEntry {
    path: PathBuf,
    /// Present where the folder is removed as soon as it is let go.
    _temporary: Option<TempDir>,
    _lock: File,
}

impl CacheEntry {
    fn kept(path: PathBuf, lock: File) -> Self {
        Self {
            path,
            _temporary: None,
            _lock: lock,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Cache {
    pub fn new(limit: u64) -> io::Result<Self> {
        let root: PathBuf = user_folder("XDG_CACHE_HOME", ".cache")
            .ok_or_else(|| io::Error::other("there is no home folder"))?;
        Ok(Self {
            root,
            limit,
            grown: AtomicU64::new(0),
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    fn path(&self, kind: &str, key: blake3::Hash) -> PathBuf {
        self.root.join(kind).join(&key.to_hex()[..32])
    }

    pub fn find(&self, kind: &str, key: blake3::Hash) -> Option<CacheEntry> {
        let path: PathBuf = self.path(kind, key);
        let lock: File = File::open(&path).ok()?;
        lock.lock_shared().ok()?;
        // It may have been removed while this waited for the lock.
        if lock.metadata().ok()?.ino() != path.metadata().ok()?.ino() {
            return None;
        }
        let _ = lock.set_modified(SystemTime::now());
        Some(CacheEntry::kept(path, lock))
    }

    /// Finds the entry, or has `fill` make it in an empty folder.
    pub fn entry<E: From<io::Error>>(
        &self,
        kind: &str,
        key: blake3::Hash,
        fill: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<CacheEntry, E> {
        if let Some(entry) = self.find(kind, key) {
            return Ok(entry);
        }
        let (draft, lock) = self.draft(kind)?;
        fill(draft.path())?;
        let size: u64 = size_of(draft.path());
        let path: PathBuf = self.path(kind, key);
        let entry: CacheEntry = match fs::rename(draft.path(), &path) {
            Ok(()) => {
                let _ = draft.keep();
                CacheEntry::kept(path, lock)
            }
            // Another process was faster.
            Err(error) => self.find(kind, key).ok_or(error)?,
        };
        self.grow(size);
        Ok(entry)
    }

    /// An empty folder that lasts while it is held. A later trim removes what a kill leaves of it.
    pub fn temporary(&self) -> io::Result<CacheEntry> {
        let (draft, lock) = self.draft("temporary")?;
        Ok(CacheEntry {
            path: draft.path().canonicalize()?,
            _temporary: Some(draft),
            _lock: lock,
        })
    }

    fn draft(&self, kind: &str) -> io::Result<(TempDir, File)> {
        let folder = self.folder_of(kind)?;
        loop {
            let draft = tempfile::Builder::new()
                .prefix("draft-")
                .tempdir_in(&folder)?;
            let held = File::open(draft.path()).and_then(|lock| lock.lock_shared().map(|()| lock));
            // Another process may clear the cache between the two steps.
            if draft.path().exists() {
                return Ok((draft, held?));
            }
        }
    }

    /// Reads an entry that is one small file.
    pub fn read(&self, kind: &str, key: blake3::Hash) -> Option<Vec<u8>> {
        let mut file = File::open(self.path(kind, key)).ok()?;
        let status = file.metadata().ok().filter(|it| it.len() <= self.limit)?;
        if (status.modified().ok()?.elapsed()).is_ok_and(|age| age > TRIM_INTERVAL) {
            let _ = file.set_modified(SystemTime::now());
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok().map(|_| bytes)
    }

    /// Writes such an entry in place, so its reader must be able to tell that it is whole.
    pub fn write(&self, kind: &str, key: blake3::Hash, bytes: &[u8]) {
        let path = self.path(kind, key);
        let write = || fs::write(&path, bytes);
        if write().is_err() && self.folder_of(kind).and_then(|_| write()).is_err() {
            let _ = fs::remove_file(&path);
        }
        self.grow((bytes.len() as u64).next_multiple_of(BLOCK));
    }

    fn folder_of(&self, kind: &str) -> io::Result<PathBuf> {
        let folder = self.root.join(kind);
        fs::create_dir_all(&folder)?;
        // The cache holds other people's submissions and secret tests.
        let _ = fs::set_permissions(&self.root, Permissions::from_mode(0o700));
        Ok(folder)
    }

    fn grow(&self, size: u64) {
        if self.grown.fetch_add(size.max(1), Ordering::Relaxed) > self.limit / 8 {
            self.trim();
        }
    }

    /// Each entry with its last use and size, oldest first.
    fn entries(&self) -> Vec<(Option<SystemTime>, u64, PathBuf)> {
        let children = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
        let mut entries: Vec<_> = children(&self.root)
            .flat_map(|kind| children(&kind.path()).collect::<Vec<fs::DirEntry>>())
            .map(|entry| {
                let used = entry.metadata().and_then(|status| status.modified());
                (used.ok(), size_of(&entry.path()), entry.path())
            })
            .collect();
        entries.sort();
        entries
    }

    pub fn size(&self) -> u64 {
        self.entries().iter().map(|(_, size, _)| size).sum()
    }

    /// Removes the entries that were used longest ago, and returns the bytes freed.
    pub fn shrink_to(&self, limit: u64) -> u64 {
        let entries = self.entries();
        let total: u64 = entries.iter().map(|(_, size, _)| size).sum();
        let mut freed: u64 = 0;
        for (_, size, path) in entries {
            // A draft that nobody holds was left by a killed process.
            let is_draft = (path.file_name())
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"draft-"));
            if (is_draft || limit == 0 || total - freed > limit) && remove(&path).is_ok() {
                freed += size;
            }
        }
        freed
    }

    fn trim(&self) {
        if self.grown.swap(0, Ordering::Relaxed) > 0 {
            self.shrink_to(self.limit);
            let _ = File::open(&self.root).and_then(|root| root.set_modified(SystemTime::now()));
        }
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        let trimmed = self.root.metadata().and_then(|root| root.modified());
        let age: Option<Duration> = trimmed.ok().and_then(|time| time.elapsed().ok());
        if *self.grown.get_mut() > self.limit / 64 || age.is_none_or(|age| age > TRIM_INTERVAL) {
            self.trim();
        }
    }
}

/// Takes the entry's name away first, so that a kill leaves no half entry under it.
fn remove(entry: &Path) -> io::Result<()> {
    if entry.is_file() {
        return fs::remove_file(entry);
    }
    let lock = File::open(entry)?;
    lock.try_lock()?;
    let doomed: PathBuf = entry.with_file_name(format!("draft-{}", lock.metadata()?.ino()));
    fs::rename(entry, &doomed)?;
    fs::remove_dir_all(doomed)
}

fn size_of(folder: &Path) -> u64 {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .filter_map(|entry| Some(entry.metadata().ok()?.len().next_multiple_of(BLOCK)))
        .sum()
}
