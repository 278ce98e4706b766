//! A built program, and a sandbox that runs it again and again.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::template::Values;
use super::{Bundle, CacheEntry, Language};
use crate::files::MIB;
use crate::sandbox::{
    Launch, Launcher, RunLimits, Runner, SandboxError, View, memory_file, plain_paths, seal,
    static_size,
};

/// Room in the scratch folder for the files that the grader puts there.
const ROOM_FOR_GIVEN_FILES: u64 = 4096 * MIB;

/// A command whose placeholders wait for the memory limit.
#[derive(Clone, Debug, Default)]
pub(super) struct Invocation {
    pub words: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub values: Values,
    pub search: Vec<PathBuf>,
    pub view: View,
}

impl Invocation {
    fn static_size(&self) -> u64 {
        let executable = self
            .words
            .first()
            .and_then(|word| self.values.fill(word).pop());
        executable
            .and_then(|path| static_size(path.as_ref()))
            .unwrap_or(0)
    }

    pub fn start(&self, launcher: &Launcher, limits: RunLimits) -> Result<Session, SandboxError> {
        let mut values: Values = self.values.clone();
        let is_template: bool = self.view.start.is_none();
        if is_template {
            values.set_memory(limits.memory, self.static_size());
        }
        let env = self.env.iter().filter_map(|(name, template)| {
            let value: String = values
                .fill(template)
                .pop()
                .filter(|value| !value.is_empty())?;
            Some((name.into(), value.into()))
        });
        let launch = Launch {
            argv: self
                .words
                .iter()
                .flat_map(|word| values.fill(word))
                .map(Into::into)
                .collect(),
            env: env.collect(),
            search: self.search.clone(),
            folder: self.view.start.clone(),
        };
        Ok(Session {
            runner: Runner::start(launcher, &self.view, limits.memory + ROOM_FOR_GIVEN_FILES)?,
            own_words: launch.argv.len(),
            launch,
            limits,
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Program {
    /// `None` for a command.
    pub language: Option<Arc<Language>>,
    pub bundle: Bundle,
    /// Whether it was built with sanitizers or overflow checks.
    pub is_debug: bool,
    /// Whether a shell reads the command, and so reports a missing program as exit code 127.
    pub uses_shell: bool,
    /// Whether it is a submission to a problem that accepts any exit code.
    pub ignores_exit_code: bool,
    pub(super) launcher: Arc<Launcher>,
    pub(super) invocation: Invocation,
    pub(super) fork_server: Option<Invocation>,
    pub(super) built: Option<Arc<CacheEntry>>,
}

impl Program {
    pub fn start(&self, limits: RunLimits) -> Result<Session, SandboxError> {
        self.invocation.start(&self.launcher, limits)
    }

    pub fn has_fork_server(&self) -> bool {
        self.fork_server.is_some()
    }

    pub fn start_fork_server(&self, limits: RunLimits) -> Option<Result<Session, SandboxError>> {
        Some(self.fork_server.as_ref()?.start(&self.launcher, limits))
    }

    /// The same program, but all that it prints on standard error goes into this file of its
    /// working folder. The sandbox keeps only the two ends of that stream.
    pub fn with_stderr_in(&self, name: &str) -> Self {
        let mut program = self.clone();
        let shell = ["/bin/sh", "-c", r#"exec "$@" 2>"$0""#, name];
        program.invocation.words.splice(..0, shell.map(Into::into));
        program.fork_server = None;
        program
    }

    /// Where its built files lie.
    pub fn folder(&self) -> Option<&Path> {
        self.built.as_deref().map(CacheEntry::path)
    }

    /// What it printed, without the folders of the sandbox and the cache, which tell a reader nothing.
    pub fn plain_text(&self, printed: &str) -> String {
        // The sandbox's folder goes first, since it may stand before the cache's.
        let text = plain_paths(printed);
        match self.folder() {
            Some(folder) => text.replace(&format!("{}/", folder.display()), ""),
            None => text,
        }
    }

    /// The files that came with its main file, and that a run finds in its working folder.
    pub fn data_files(&self) -> impl Iterator<Item = (&String, &Vec<u8>)> {
        let written = self.language.as_ref().filter(|it| !it.endings.is_empty());
        self.bundle.files.iter().filter(move |(name, _)| {
            **name != self.bundle.main
                && written.is_some_and(|language| language.may_open(name.as_ref()))
        })
    }

    /// The bytes of global arrays in the file that the kernel executes.
    pub fn static_size(&self) -> u64 {
        self.invocation.static_size()
    }
}

/// The [`Program`] must outlive this, or the cache may drop its files.
pub(crate) struct Session {
    pub runner: Runner,
    pub limits: RunLimits,
    launch: Launch,
    own_words: usize,
}

impl Session {
    /// Without `stdout`, standard output joins standard error.
    pub fn begin(
        &mut self,
        args: &[String],
        stdin: BorrowedFd<'_>,
        stdout: Option<BorrowedFd<'_>>,
    ) -> Result<(), SandboxError> {
        self.launch.argv.truncate(self.own_words);
        self.launch.argv.extend(args.iter().map(Into::into));
        self.runner.begin(&self.launch, self.limits, stdin, stdout)
    }

    /// Starts later runs in the scratch folder, where a command would start in the user's.
    /// Its arguments still name the user's files, but for the names in `given`.
    pub fn start_in_scratch(&mut self, given: &[&Path]) {
        let Some(folder) = self.launch.folder.take() else {
            return;
        };
        for word in &mut self.launch.argv[..self.own_words] {
            let path: PathBuf = folder.join(&word);
            if path.is_file() && !given.iter().any(|name| word == name) {
                *word = path.into();
            }
        }
    }
}

/// Standard input for one run: what `fill` writes, in a file that nothing can change.
pub(crate) fn input_file(fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<File> {
    let mut file: File = memory_file()?;
    fill(&mut file)?;
    seal(&file)?;
    file.rewind()?;
    Ok(file)
}
