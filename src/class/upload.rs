//! An author, and the entries of the class that are theirs.

use std::ffi::OsStr;
use std::fs::FileType;
use std::path::PathBuf;

use unicode_normalization::UnicodeNormalization;

use crate::files::ending;

pub(super) struct Author {
    pub name: String,
    pub uploads: Vec<Upload>,
}

/// A file or folder that an author handed in.
pub(super) struct Upload {
    pub path: PathBuf,
    pub kind: FileType,
    /// Its path from the top of the class.
    pub shown: String,
    /// The name that its author gave it.
    pub name: String,
    /// Where its place or its name leaves no doubt.
    pub problem: Option<usize>,
}

impl Upload {
    /// `ann.lee` for `ann.lee.cpp`, `ann.lee.cpp.txt` and `ann.lee.tar.gz`.
    pub fn stem(&self) -> &str {
        let name = self.name.as_str();
        let Some((stem, _)) = name.rsplit_once('.').filter(|_| !self.kind.is_dir()) else {
            return name;
        };
        let is_wrapped = ["txt", "gz", "xz", "bz2", "zip"].contains(&ending(name.as_ref()));
        let inner = [".tar", ".c", ".cpp", ".py", ".java", ".rs"]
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
