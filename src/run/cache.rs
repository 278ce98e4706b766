//! Keeps runs, and what was concluded from them, by the digest of all that they depend on.
//!
//! A record is one file that ends in a checksum. So whatever a kill, a full disk, damage or a second
//! writer leaves behind is either whole or a miss. Outputs are stored once, by their own digest.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::data::{Data, contents};
use super::digest::Digest;
use super::folder::Folder;
use super::machine::machine_key;
use super::quiet::Quiet;
use super::spec::{Measured, RunResult, RunSpec};
use crate::files::{KIB, MIB};
use crate::program::Cache;
use crate::sandbox::{Facts, Sandbox, memory_file};

const RECORDS: &str = "runs";
const OUTPUTS: &str = "outputs";

/// A run with a larger output is not kept, though the verdict on it is.
const LARGEST_OUTPUT: u64 = 32 * MIB;
/// Up to this size, an output lies in its record.
const LARGEST_INLINE_OUTPUT: usize = 2 * KIB as usize;

/// From this size on, a file's digest is kept between commands.
const LARGE_FILE: u64 = 256 * KIB;
/// A file that changed more recently could change again without its times showing it.
const SETTLED_AGE: Duration = Duration::from_secs(2);

/// What runtimes say when something is not installed. Installing it changes no key, so such a run
/// is never kept.
const MISSING_LIBRARY: [&str; 5] = [
    "ModuleNotFoundError",
    "ImportError",
    "Cannot find module",
    "command not found",
    "error while loading shared libraries",
];

/// Whether a piece of work may use the run cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Reuse {
    /// Everything runs, and nothing is kept.
    #[default]
    Never,
    Allowed,
}

/// Which file this is, and when it last changed. The kernel alone sets the last field.
type FileStatus = (u64, u64, u64, (i64, i64), (i64, i64));

pub(crate) struct RunCache {
    store: Cache,
    sandbox: Sandbox,
    /// With this, only what this process has stored is read.
    pub rejudges: bool,
    pub quiet: Quiet,
    machine: OnceLock<Option<Digest>>,
    /// The keys that this process has stored, or has counted as reused.
    seen: Mutex<HashSet<Digest>>,
    file_digests: Mutex<HashMap<(FileStatus, bool), Digest>>,
    reused: AtomicU64,
}

#[derive(Serialize, Deserialize)]
struct StoredRun {
    measured: Measured,
    stdout: StoredOutput,
    files: BTreeMap<PathBuf, StoredOutput>,
    folder: Folder,
}

#[derive(Serialize, Deserialize)]
enum StoredOutput {
    Inline(Vec<u8>),
    Apart(Digest),
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl RunCache {
    pub fn new(store: Cache, sandbox: Sandbox) -> Self {
        Self {
            store,
            sandbox,
            rejudges: false,
            quiet: Quiet::default(),
            machine: OnceLock::new(),
            seen: Mutex::default(),
            file_digests: Mutex::default(),
            reused: AtomicU64::new(0),
        }
    }

    /// How many runs of earlier commands were reused since the last call.
    pub fn take_reused(&self) -> u64 {
        self.reused.swap(0, Relaxed)
    }

    /// Counts the record under `key`, unless this process made or counted it.
    pub fn count_reuse(&self, key: Digest) {
        if lock(&self.seen).insert(key) {
            self.reused.fetch_add(1, Relaxed);
        }
    }

    /// The digest of the bytes that a program would get.
    pub fn digest(&self, data: Data<'_>) -> io::Result<Digest> {
        let read = || Digest::of_stream(|hasher| data.copy_to(hasher));
        let (Data::File(path) | Data::Text(path)) = data else {
            return read();
        };
        let Ok(status) = path.metadata() else {
            return read();
        };
        let changed = (status.ctime(), status.ctime_nsec());
        let modified = (status.mtime(), status.mtime_nsec());
        let file = (status.dev(), status.ino(), status.len(), modified, changed);
        let name = (file, matches!(data, Data::Text(_)));
        let age = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        if age.saturating_sub(Duration::from_secs(changed.0 as u64 + 1)) < SETTLED_AGE {
            return read();
        }
        if let Some(digest) = lock(&self.file_digests).get(&name) {
            return Ok(*digest);
        }
        let key = Digest::of(&(env!("CARGO_PKG_VERSION"), name))?;
        let is_large = status.len() >= LARGE_FILE;
        let digest = match is_large.then(|| self.recall(key)).flatten() {
            Some(digest) => digest,
            None => {
                let digest = read()?;
                if is_large {
                    self.store(key, &digest);
                }
                digest
            }
        };
        lock(&self.file_digests).insert(name, digest);
        Ok(digest)
    }

    /// Names a run by all that it depends on but its limits. `None` for a run that cannot be
    /// named: that of a command, which may read any file, or one whose data cannot be read.
    pub fn key(&self, spec: &RunSpec<'_>) -> Option<Digest> {
        let RunSpec {
            program,
            path_args,
            args,
            stdin,
            files,
            has_data_files,
            folder,
            collect,
            limits,
            is_timed: _,
        } = spec;
        let machine = self.machine.get_or_init(|| {
            let grader = self.digest(Data::File(Path::new("/proc/self/exe")));
            machine_key(grader.ok()?, self.sandbox).ok()
        });
        let files = (files.iter())
            .map(|(name, data)| Some((name.as_os_str(), self.digest(*data).ok()?)))
            .collect::<Option<Vec<_>>>()?;
        let program = program.identity(limits.memory)?;
        let stdin = self.digest(*stdin).ok()?;
        let given = (
            path_args,
            args,
            stdin,
            files,
            has_data_files,
            folder,
            collect,
        );
        Digest::of(&(machine.as_ref()?, program, given)).ok()
    }

    pub fn recall<T: DeserializeOwned>(&self, key: Digest) -> Option<T> {
        if self.rejudges && !lock(&self.seen).contains(&key) {
            return None;
        }
        let record = self.store.read(RECORDS, key.into())?;
        let (body, sum) = record.split_last_chunk::<32>()?;
        (checksum(key, body) == *sum).then(|| postcard::from_bytes(body).ok())?
    }

    /// A record that cannot be written is only made again, so no error is returned.
    pub fn store(&self, key: Digest, value: &impl Serialize) {
        if let Ok(mut record) = postcard::to_stdvec(value) {
            record.extend(checksum(key, &record).as_bytes());
            self.store.write(RECORDS, key.into(), &record);
            lock(&self.seen).insert(key);
        }
    }

    /// Whether a run may be stored at all.
    pub fn may_keep(run: &Measured) -> bool {
        run.stands_for(run.limits) && !Self::lacks_library(&run.facts)
    }

    pub fn lacks_library(facts: &Facts) -> bool {
        let stderr = facts.stderr.end();
        (MISSING_LIBRARY.iter())
            .any(|mark| memchr::memmem::find(&stderr, mark.as_bytes()).is_some())
    }

    /// Keeps a result in which the caller has found no fault of the judge's.
    pub fn keep(&self, spec: &RunSpec<'_>, result: &RunResult) {
        // The key is made again because a file may have been edited during the run.
        let Some(key) = result.key.filter(|key| self.key(spec) == Some(*key)) else {
            return;
        };
        let largest = LARGEST_OUTPUT.min(self.store.limit() / 16);
        let Ok(folder) = &result.folder else {
            return;
        };
        if result.measured.written + folder.size() > largest || !Self::may_keep(&result.measured) {
            return;
        }
        let stored = || -> io::Result<StoredRun> {
            let files = (result.files.iter())
                .map(|(name, file)| Ok((name.clone(), self.store_output(file)?)));
            Ok(StoredRun {
                measured: result.measured.clone(),
                stdout: self.store_output(&result.stdout)?,
                files: files.collect::<io::Result<_>>()?,
                folder: folder.clone(),
            })
        };
        if let Ok(run) = stored() {
            self.store(key, &run);
        }
    }

    pub(super) fn find(&self, key: Digest, spec: &RunSpec<'_>) -> Option<RunResult> {
        let run: StoredRun = self.recall(key)?;
        if !run.measured.stands_for(spec.limits) {
            return None;
        }
        let files =
            (run.files.into_iter()).map(|(name, output)| Some((name, self.open_output(output)?)));
        let result = RunResult {
            measured: run.measured,
            stdout: self.open_output(run.stdout)?,
            files: files.collect::<Option<_>>()?,
            folder: Ok(run.folder),
            key: None,
        };
        self.count_reuse(key);
        Some(result)
    }

    fn store_output(&self, mut file: &File) -> io::Result<StoredOutput> {
        let bytes = contents(file)?;
        file.rewind()?;
        if bytes.len() <= LARGEST_INLINE_OUTPUT {
            return Ok(StoredOutput::Inline(bytes));
        }
        let digest = Digest::of_bytes(&bytes);
        if lock(&self.seen).insert(digest) {
            self.store.write(OUTPUTS, digest.into(), &bytes);
        }
        Ok(StoredOutput::Apart(digest))
    }

    fn open_output(&self, output: StoredOutput) -> Option<File> {
        let bytes = match output {
            StoredOutput::Inline(bytes) => bytes,
            StoredOutput::Apart(digest) => (self.store.read(OUTPUTS, digest.into()))
                .filter(|bytes| Digest::of_bytes(bytes) == digest)?,
        };
        let mut file = memory_file().ok()?;
        file.write_all(&bytes).and_then(|()| file.rewind()).ok()?;
        Some(file)
    }
}

/// Covers the key too, so that a record under another's name is a miss.
fn checksum(key: Digest, body: &[u8]) -> blake3::Hash {
    blake3::keyed_hash(blake3::Hash::from(key).as_bytes(), body)
}
