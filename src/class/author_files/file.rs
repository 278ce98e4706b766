//! One file of an author, wherever it has been copied or unpacked to.

use std::path::{Path, PathBuf};

use crate::class::upload::{Upload, readable};
use crate::files::{Likeness, Naming, archive_stem};

#[derive(Clone)]
pub(in crate::class) struct AuthorFile {
    pub path: PathBuf,
    /// The author's own folder that it lies in, from which it may include other files.
    pub home: PathBuf,
    /// The file of the class that it is, or that it came out of.
    pub origin: PathBuf,
    /// How many archives it came out of.
    pub depth: usize,
    /// The folders and the file name that its author chose.
    pub names: Vec<String>,
    /// Its path from the top of the class.
    pub shown: String,
    pub problem: Option<usize>,
    /// Why it cannot be used, to follow its name.
    pub flaw: Option<String>,
    /// Whether it has been searched for a source, or is one that was found so.
    pub is_opened: bool,
}

/// The problem that a file's path names, and how closely.
#[derive(Clone, Copy)]
pub(in crate::class) struct ProblemMatch {
    pub problem: usize,
    pub likeness: Likeness,
    /// How many of the file's names lead to the one that tells.
    pub depth: usize,
}

impl AuthorFile {
    pub(super) fn of(upload: &Upload) -> Self {
        Self {
            path: upload.path.clone(),
            home: upload.path.clone(),
            origin: upload.path.clone(),
            depth: 0,
            names: Vec::from_iter((!upload.kind.is_dir()).then(|| upload.name.clone())),
            shown: upload.shown.clone(),
            problem: upload.problem,
            flaw: None,
            is_opened: false,
        }
    }

    /// A file in this folder.
    pub(super) fn below(&self, path: &Path) -> Self {
        let inner = path.strip_prefix(&self.path).unwrap_or(path);
        let inner = Vec::from_iter(inner.iter().map(readable));
        Self {
            path: path.to_owned(),
            home: self.path.clone(),
            origin: if self.depth == 0 { path } else { &self.origin }.to_owned(),
            depth: self.depth,
            shown: [std::slice::from_ref(&self.shown), &inner]
                .concat()
                .join("/"),
            names: [self.names.clone(), inner].concat(),
            problem: self.problem,
            flaw: None,
            is_opened: false,
        }
    }

    pub(super) fn flawed(self, flaw: impl ToString) -> Self {
        Self {
            flaw: Some(flaw.to_string()),
            ..self
        }
    }

    pub fn stem(&self) -> &str {
        let name = self.names.last().map_or("", String::as_str);
        let plain = || name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        archive_stem(name).unwrap_or_else(plain)
    }

    /// The surest of the file's names tells, and of equally sure ones the outermost.
    pub fn problem_match(&self, naming: &Naming) -> Option<ProblemMatch> {
        let named = |(problem, likeness), depth| ProblemMatch {
            problem,
            likeness,
            depth,
        };
        if let Some(problem) = self.problem {
            return Some(named((problem, Likeness::Same), 0));
        }
        let folders = self.names.split_last()?.1.iter().map(String::as_str);
        (folders.chain([self.stem()]).zip(1..))
            .filter_map(|(name, depth)| Some(named(naming.problem_of(name)?, depth)))
            .min_by_key(|named| named.likeness)
    }
}
