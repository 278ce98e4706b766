//! An author, and the entries of the class that are theirs.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::FileType;
use std::path::PathBuf;

use unicode_normalization::UnicodeNormalization;

use super::names::Person;
use super::times::WrittenTime;
use crate::files::ending;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lms {
    Moodle,
    Canvas,
    Blackboard,
}

#[derive(Default)]
pub(super) struct Author {
    pub person: Person,
    pub uploads: Vec<Upload>,
    /// What course systems know them by. It is empty in an anonymous download.
    pub numbers: BTreeSet<(Lms, String)>,
    /// Whether their number follows their name, since the download has another of that name.
    pub has_namesake: bool,
    /// Their place on the roster.
    pub member: Option<usize>,
    /// Their name in the download, where the roster has another.
    pub uploaded_as: Option<String>,
    /// The authors of unmatched work that could be theirs.
    pub may_own: Vec<String>,
}

/// A file or folder that an author handed in.
#[derive(Clone)]
pub(super) struct Upload {
    pub path: PathBuf,
    pub kind: FileType,
    /// Its path from the top of the class.
    pub shown: String,
    /// The name that its author gave it.
    pub name: String,
    /// Where its place or its name leaves no doubt.
    pub problem: Option<usize>,
    /// How many later attempts there are.
    pub age: usize,
    /// When it was handed in, where its name tells.
    pub time: Option<WrittenTime>,
    pub is_marked_late: bool,
}

impl Author {
    pub fn name_without_number(&self) -> &str {
        let name = self.person.name.as_str();
        let parts = name.rsplit_once(" (").filter(|_| self.has_namesake);
        parts.map_or(name, |(name, _)| name)
    }

    /// A group's numbers are not those of its members.
    pub fn take_work(&mut self, work: &Self, is_groups: bool) {
        let name = &work.person.name;
        if self.uploads.is_empty() && *name != self.person.name {
            self.uploaded_as = Some(name.clone());
        }
        self.uploads.extend(work.uploads.iter().cloned());
        if !is_groups {
            self.numbers.extend(work.numbers.iter().cloned());
            self.person.ids.extend(work.person.ids.iter().cloned());
        }
    }
}

impl Upload {
    pub fn new(path: PathBuf, kind: FileType, shown: String, name: String) -> Self {
        Self {
            path,
            kind,
            shown,
            name,
            problem: None,
            age: 0,
            time: None,
            is_marked_late: false,
        }
    }

    /// `ann.lee` for `ann.lee.cpp`, `ann.lee.cpp.txt` and `ann.lee.tar.gz`.
    pub fn stem(&self) -> &str {
        let name = self.name.as_str();
        let Some((stem, _)) = name.rsplit_once('.').filter(|_| !self.kind.is_dir()) else {
            return name;
        };
        let is_wrapped =
            ["txt", "gz", "xz", "bz2", "zip"].contains(&&*ending(name.as_ref()).to_lowercase());
        let inner = [
            ".tar", ".c", ".cc", ".cpp", ".cs", ".go", ".h", ".java", ".js", ".kt", ".py", ".rb",
            ".rs", ".sh",
        ]
        .iter()
        .find_map(|inner| stem.strip_suffix(inner));
        inner.filter(|_| is_wrapped).unwrap_or(stem)
    }
}

/// A file's name with each accent on its letter, which macOS stores apart. One that is not UTF-8
/// has its bytes escaped, since replacement characters would make two names one.
pub(super) fn readable(name: &OsStr) -> String {
    match name.to_str() {
        Some(name) => name.nfc().collect(),
        None => name.as_encoded_bytes().escape_ascii().to_string(),
    }
}
