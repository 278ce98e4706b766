//! The folder of results, which one process uses at a time.
//!
//! `results.json` is the last complete run. Each result of the run under way is added to the
//! journal as it arrives, and the journal goes only once a new `results.json` is in place. So at
//! every moment each finished result is in one of the two.

use std::cell::OnceCell;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::manifest::fingerprint;
use super::scratch::is_disk_full;
use crate::files::{write_atomically, write_derived};
use crate::judge::{Error, Fault};
use crate::results::{Document, FORMAT, PackedJudgement, ReadError, SubmissionRecord};
use crate::sandbox::interrupt;

pub(crate) const RESULTS: &str = "results.json";
pub(crate) const CSV: &str = "grades.csv";
pub(crate) const JUNIT: &str = "junit.xml";
pub(crate) const HTML: &str = "report.html";
pub(crate) const FEEDBACK: &str = "feedback";
pub(crate) const SOURCES: &str = "sources";
pub(crate) const GRADEBOOK: &str = "gradebook.csv";
pub(crate) const FEEDBACK_ZIP: &str = "feedback.zip";
pub(crate) const JOURNAL: &str = "journal.jsonl";
/// Holds a numbered folder for each run that would otherwise have destroyed something.
pub(crate) const REPLACED: &str = "replaced";
/// Stays for good, and so also marks the folder as one of results.
const LOCK: &str = ".grader.lock";
/// Holds the name of a run on a queue, until all its results are here.
const RUN: &str = ".grader.run";

const LOCK_RETRY: Duration = Duration::from_millis(100);

pub(crate) struct Store {
    folder: PathBuf,
    /// The last complete run.
    pub previous: Option<Document>,
    journal: OnceCell<File>,
    _lock: File,
}

#[derive(Serialize, Deserialize)]
struct Line<R, J> {
    format: u32,
    /// Whether its run was told to judge everything again.
    rejudge: bool,
    submission: R,
    /// What the record was derived from.
    judgement: Option<J>,
}

impl Store {
    /// Waits until no other process uses the folder.
    pub fn open(folder: &Path, warn: impl Fn(&str)) -> Result<Self, Error> {
        let results = folder.join(RESULTS);
        let refusal = |message: String| Error::new(Fault::Input, message);
        let taken = [
            RESULTS,
            CSV,
            JUNIT,
            HTML,
            FEEDBACK,
            JOURNAL,
            SOURCES,
            GRADEBOOK,
            FEEDBACK_ZIP,
        ]
        .into_iter()
        .find(|name| folder.join(name).exists());
        if let Some(name) = taken.filter(|_| !holds_results(folder)) {
            return Err(refusal(format!(
                "{} would be overwritten, and grader did not write it; move it, or choose another --out",
                folder.join(name).display()
            )));
        }
        let lock = lock(folder, &warn).map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => Error::interrupted(),
            _ if is_disk_full(&error) => cannot_write(folder, &error),
            _ => refusal(format!(
                "cannot keep results in {}: {error}",
                folder.display()
            )),
        })?;
        remove_drafts(folder);
        remove_drafts(&folder.join(FEEDBACK));
        let mut store = Self {
            folder: folder.to_owned(),
            previous: None,
            journal: OnceCell::new(),
            _lock: lock,
        };
        store.previous = match Document::read(&results) {
            Ok(document) => Some(document),
            Err(ReadError::Unreadable(error)) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error @ ReadError::Damaged(_)) => {
                let content: Vec<u8> = store.read(RESULTS.as_ref()).unwrap_or_default();
                let kept: PathBuf = store.set_aside(&[(RESULTS.into(), content)])?;
                let (results, kept) = (results.display(), kept.display());
                warn(&format!(
                    "{results} {error}; it is not used, and a copy is in {kept}"
                ));
                None
            }
            Err(error) => return Err(refusal(format!("{} {error}", results.display()))),
        };
        Ok(store)
    }

    /// The last complete run and then the journal. A `rejudge` goes on only from its own results.
    pub(super) fn reusable(&self, rejudge: bool) -> Document {
        let complete = self.previous.as_ref().filter(|_| !rejudge).cloned();
        let mut all = complete.unwrap_or_else(|| Document::new(Vec::new()));
        let lines = self.journal_lines().into_iter();
        for line in lines.filter(|line| line.format <= FORMAT && (line.rejudge || !rejudge)) {
            (all.judgements).extend(line.submission.fingerprint.clone().zip(line.judgement));
            all.submissions.push(line.submission);
        }
        all
    }

    /// The authors who have results in the journal.
    pub(super) fn unfinished(&self) -> Vec<String> {
        let lines = self.journal_lines().into_iter();
        lines
            .map(|line| line.submission.owner().to_owned())
            .collect()
    }

    /// A line that a kill or a full disk cut short is no JSON, and is judged again.
    fn journal_lines(&self) -> Vec<Line<SubmissionRecord, PackedJudgement>> {
        let text = self.read(JOURNAL.as_ref()).unwrap_or_default();
        let lines = text.split(|byte| *byte == b'\n');
        lines
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect()
    }

    pub(super) fn add(
        &self,
        submission: &SubmissionRecord,
        judgement: Option<&PackedJudgement>,
        rejudge: bool,
    ) -> Result<(), Error> {
        let path = self.folder.join(JOURNAL);
        let append = || {
            let mut journal = match self.journal.get() {
                Some(journal) => journal,
                None => open_journal(&path).map(|file| self.journal.get_or_init(|| file))?,
            };
            let mut line = serde_json::to_vec(&Line {
                format: FORMAT,
                rejudge,
                submission,
                judgement,
            })?;
            line.push(b'\n');
            journal.write_all(&line)?;
            journal.sync_data()
        };
        append().map_err(|error| cannot_write(&path, &error))
    }

    /// The same until [`Self::end_run`], so that the same command finds its jobs on a queue again.
    #[cfg_attr(not(feature = "queue"), allow(dead_code))]
    pub fn run_name(&self, rejudge: bool) -> Result<String, Error> {
        let path = self.folder.join(RUN);
        let seed: Vec<u8> = match fs::read(&path) {
            Ok(seed) => seed,
            Err(_) => {
                let random = RandomState::new().hash_one(&path);
                let seed = format!("{random:016x}\n").into_bytes();
                self.write(RUN, &seed)?;
                seed
            }
        };
        Ok(fingerprint(&(seed, rejudge)))
    }

    pub(super) fn end_run(&self) -> Result<(), Error> {
        self.remove(RUN)
    }

    pub fn write(&self, name: &str, content: &[u8]) -> Result<(), Error> {
        let path = self.folder.join(name);
        write_atomically(&path, content).map_err(|error| cannot_write(&path, &error))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// `None` if there is no such file.
    pub fn read(&self, name: &Path) -> Option<Vec<u8>> {
        fs::read(self.folder.join(name)).ok()
    }

    /// Saves these files in a new folder, and returns it.
    pub fn set_aside(&self, files: &[(PathBuf, Vec<u8>)]) -> Result<PathBuf, Error> {
        let mut folders =
            (1_u64..).map(|number| self.folder.join(REPLACED).join(number.to_string()));
        let folder: PathBuf = folders.find(|folder| !folder.exists()).unwrap_or_default();
        for (name, content) in files {
            let path = folder.join(name);
            write_atomically(&path, content).map_err(|error| cannot_write(&path, &error))?;
        }
        Ok(folder)
    }

    /// Leaves a report alone that would not change.
    pub fn write_report(&self, name: impl AsRef<Path>, content: &[u8]) -> Result<(), Error> {
        let path = self.folder.join(name);
        let has_size = |status: fs::Metadata| status.len() == content.len() as u64;
        if path.metadata().is_ok_and(has_size) && fs::read(&path).is_ok_and(|old| old == content) {
            return Ok(());
        }
        write_derived(&path, content).map_err(|error| cannot_write(&path, &error))
    }

    /// Removes the folders above a removed report, as far as they are empty.
    pub fn remove_empty_folders(&self, name: &Path) {
        let above = name
            .ancestors()
            .skip(1)
            .filter(|it| !it.as_os_str().is_empty());
        let _ = above
            .map(|folder| self.folder.join(folder))
            .try_for_each(fs::remove_dir);
    }

    pub fn remove(&self, name: impl AsRef<Path>) -> Result<(), Error> {
        let path = self.folder.join(name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(cannot_write(&path, &error))
            }
            _ => Ok(()),
        }
    }
}

/// Whether some run has used this folder for its results.
pub(super) fn is_store(folder: &Path) -> bool {
    folder.join(LOCK).exists()
}

/// The artifacts of a CI job come back without their hidden files, so the lock may be gone.
fn holds_results(folder: &Path) -> bool {
    let is_journal = |text: Vec<u8>| {
        text.starts_with(br#"{"format":"#)
            && memchr::memmem::find(&text, br#","rejudge":"#).is_some()
    };
    is_store(folder)
        || matches!(
            Document::read(&folder.join(RESULTS)),
            Ok(_) | Err(ReadError::Newer(_))
        )
        || fs::read(folder.join(JOURNAL)).is_ok_and(is_journal)
}

fn lock(folder: &Path, warn: impl Fn(&str)) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = OpenOptions::new()
        .create(true)
        .append(true)
        .open(folder.join(LOCK))?;
    let mut is_waiting = false;
    // A blocking lock would not notice Ctrl-C.
    while !interrupt::requested() {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if is_waiting => std::thread::sleep(LOCK_RETRY),
            Err(TryLockError::WouldBlock) => {
                is_waiting = true;
                warn(&format!(
                    "another grader is using {}; waiting for it to finish",
                    folder.display()
                ));
            }
        }
    }
    Err(io::ErrorKind::Interrupted.into())
}

/// Drops a last line that was cut short, which would spoil the next.
fn open_journal(path: &Path) -> io::Result<File> {
    let mut file = OpenOptions::new()
        .create(true)
        .read(true)
        .append(true)
        .open(path)?;
    let mut text = Vec::new();
    file.read_to_end(&mut text)?;
    file.set_len(memchr::memrchr(b'\n', &text).map_or(0, |end| end as u64 + 1))?;
    Ok(file)
}

/// What a killed process left of its atomic writes.
fn remove_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry
            .file_name()
            .as_encoded_bytes()
            .starts_with(b".grader-")
            && entry.file_name().len() == ".grader-XXXXXX".len()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    let advice = "when that is mended, the same command goes on from here";
    Error::new(
        Fault::Judge,
        format!("cannot write {}: {error}; {advice}", path.display()),
    )
}
