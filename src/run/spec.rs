//! What to run, and what came of it.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::data::Data;
use super::digest::Digest;
use super::folder::Folder;
use super::margin::{stands_for, was_held_up};
use crate::program::Program;
use crate::sandbox::{Facts, RunLimits, ScratchFolder};

/// One run of a solution, a checker, a validator or a generator.
#[derive(Clone, Debug)]
pub(crate) struct RunSpec<'a> {
    pub program: &'a Program,
    /// Names in the scratch folder, given as whole paths before `args`.
    pub path_args: Vec<&'a Path>,
    pub args: Vec<String>,
    pub stdin: Data<'a>,
    /// Put in the scratch folder.
    pub files: Vec<(&'a Path, Data<'a>)>,
    /// Whether the program's own data files are put there too.
    pub has_data_files: bool,
    /// A folder that is put there, and read back afterwards.
    pub folder: Option<(&'a Path, &'a Folder)>,
    /// Files of the scratch folder that are wanted afterwards.
    pub collect: Vec<&'a Path>,
    pub limits: RunLimits,
    /// Whether its time decides a verdict, so that a run near a time limit is told from one past it.
    pub is_timed: bool,
}

impl<'a> RunSpec<'a> {
    /// A run with no arguments, input or files.
    pub fn new(program: &'a Program, limits: RunLimits) -> Self {
        Self {
            program,
            path_args: Vec::new(),
            args: Vec::new(),
            stdin: Data::EMPTY,
            files: Vec::new(),
            collect: Vec::new(),
            has_data_files: false,
            folder: None,
            limits,
            is_timed: false,
        }
    }

    /// The files of the program that the run finds in its folder.
    pub(super) fn data_files(&self) -> impl Iterator<Item = (&String, &Vec<u8>)> {
        self.program.data_files().filter(|_| self.has_data_files)
    }

    /// Whether any file goes into the scratch folder, or comes out of it.
    pub(super) fn needs_scratch(&self) -> bool {
        !self.files.is_empty()
            || !self.collect.is_empty()
            || self.folder.is_some()
            || self.data_files().next().is_some()
    }

    /// Reads the spec's folder back, once the run has ended.
    pub fn folder_in(&self, scratch: Option<&ScratchFolder>) -> Result<Folder, String> {
        match scratch.zip(self.folder) {
            Some((scratch, (name, _))) => Folder::read(scratch, name).map_err(|it| it.to_string()),
            None => Ok(Folder::default()),
        }
    }
}

/// What a run used, and the conditions that decide whether another would do the same.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Measured {
    pub facts: Facts,
    pub limits: RunLimits,
    /// The size of its largest output.
    pub written: u64,
    /// Whether other runs of this grader overlapped it, which may have slowed it down.
    pub had_company: bool,
}

impl Measured {
    /// Whether a new run under these limits would end as this one did.
    pub fn stands_for(&self, limits: RunLimits) -> bool {
        stands_for(&self.facts, self.written, self.limits, limits)
    }

    pub fn has_limits(&self, limits: RunLimits) -> bool {
        let of = |it: RunLimits| (it.cpu, it.wall, it.memory, it.output);
        of(self.limits) == of(limits)
    }

    pub fn was_held_up(&self) -> bool {
        was_held_up(&self.facts)
    }
}

#[derive(Debug)]
pub(crate) struct RunResult {
    pub measured: Measured,
    pub stdout: File,
    /// Those of the wanted files that it left, by their paths in the scratch folder.
    pub files: BTreeMap<PathBuf, File>,
    /// The spec's folder as the run left it, or why it cannot be held.
    pub folder: Result<Folder, String>,
    /// The key to keep it under. `None` if it came from the cache, or cannot go there.
    pub(super) key: Option<Digest>,
}

impl RunResult {
    pub fn facts(&self) -> &Facts {
        &self.measured.facts
    }
}
