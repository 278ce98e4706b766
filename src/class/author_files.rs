//! Lists one author's files, with archives unpacked and downloads under their own names again.

mod file;
mod unwrap;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

pub(super) use self::file::{AuthorFile, ProblemMatch};
use super::scratch::scratch;
use super::starter::Starter;
use super::upload::Upload;
use crate::files::{MIB, Naming, Size, fitting_name, is_archive, is_clutter, read_limited};
use crate::problem::Problem;
use crate::program::{Builder, Languages, Source, Wrapping, is_set_aside};

/// Of one program's sources together. Every program of a class is in memory at once.
pub(super) const MOST_SOURCE_BYTES: u64 = 8 * MIB;
const MOST_FILES: usize = 10_000;
const DEEPEST: usize = 32;

/// What is the same for all authors.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub naming: &'a Naming,
    pub problems: &'a [Problem],
    pub builder: &'a Builder,
    pub starter: &'a Starter<'a>,
}

pub(super) struct AuthorFiles<'a> {
    pub files: Vec<AuthorFile>,
    /// The folders that were not looked into, from the top of the class.
    pub ignored: Vec<String>,
    /// What is doubtful in the author's archives and texts.
    pub notices: Vec<String>,
    pub context: Context<'a>,
    languages: &'a Languages,
    scratch: Option<TempDir>,
}

impl<'a> AuthorFiles<'a> {
    /// Fails only for a fault of this machine. What is wrong with a file is that file's flaw.
    pub fn of(uploads: &[&Upload], context: Context<'a>) -> io::Result<Self> {
        let mut own = Self {
            files: Vec::new(),
            ignored: Vec::new(),
            notices: Vec::new(),
            context,
            languages: context.builder.languages(),
            scratch: None,
        };
        for upload in uploads {
            let held = AuthorFile::of(upload);
            if upload.kind.is_dir() {
                own.add_folder(held);
            } else if upload.kind.is_file() {
                own.add_loose(held, &upload.name)?;
            } else {
                own.files.push(held.flawed(NOT_PLAIN));
            }
        }
        own.open_wrapped()?;
        Ok(own)
    }

    fn scratch(&mut self) -> io::Result<PathBuf> {
        let folder = self.scratch.take().map_or_else(scratch, Ok)?;
        self.scratch.insert(folder).path().canonicalize()
    }

    /// A file among other people's is copied to where its only neighbours are its author's.
    fn add_loose(&mut self, mut held: AuthorFile, name: &str) -> io::Result<()> {
        let name = &*fitting_name(name);
        match (!is_archive(&held.path)).then(|| read_limited(&held.path, MOST_SOURCE_BYTES)) {
            Some(Ok(text)) => {
                let scratch = self.scratch()?;
                let mut homes = (0..).map(|number| scratch.join(format!("loose-{number}")));
                held.home = (homes.find(|home| !home.join(name).exists())).unwrap_or_default();
                held.path = held.home.join(name);
                fs::create_dir_all(&held.home)?;
                fs::write(&held.path, text)?;
            }
            Some(Err(error))
                if (self.languages.iter()).any(|one| one.is_source_or_header(name.as_ref())) =>
            {
                held = held.flawed(unreadable(error));
            }
            _ => {}
        }
        self.files.push(held);
        Ok(())
    }

    fn add_folder(&mut self, folder: AuthorFile) {
        let (mut files, mut leftovers) = (Vec::new(), Vec::new());
        let mut walk = WalkDir::new(&folder.path)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter();
        let mut count = 0;
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let held = folder.below(error.path().unwrap_or(&folder.path));
                    files.push(held.flawed(unreadable(io::Error::from(error).kind())));
                    continue;
                }
            };
            let (held, name) = (
                folder.below(entry.path()),
                entry.file_name().to_string_lossy(),
            );
            let is_aside =
                is_set_aside(entry.file_name()) && self.context.naming.with_id(&name).is_none();
            let is_hidden = name.starts_with(['.', '_']) && is_clutter(entry.file_name());
            if entry.file_type().is_dir() {
                if is_aside || is_clutter(entry.file_name()) || entry.depth() == DEEPEST {
                    self.ignored.extend((!is_hidden).then_some(held.shown));
                    walk.skip_current_dir();
                }
            } else if is_clutter(entry.file_name()) || self.is_problems_own(entry.path()) {
                leftovers.extend((!is_hidden).then_some(held));
            } else {
                let flaw = self.flaw_of(entry.path(), &folder.path);
                files.push(AuthorFile { flaw, ..held });
            }
            count += 1;
            if count > MOST_FILES {
                let flaw = format!("holds more than the limit of {MOST_FILES} files");
                files = vec![folder.below(&folder.path).flawed(flaw)];
                break;
            }
        }
        // Someone who has only `main.c.bak` has not handed in nothing.
        leftovers.retain(|one| files.is_empty() && self.languages.by_ending(&one.path).is_none());
        self.files.extend(files.into_iter().chain(leftovers));
    }

    /// Whether it is a solution or a checker that came with the author's copy of a problem.
    fn is_problems_own(&self, file: &Path) -> bool {
        let is_copy_of = |problem: &Problem, own: &Path| {
            let inner = own.strip_prefix(&problem.root).ok()?;
            let test = problem
                .tests
                .first()?
                .input
                .strip_prefix(&problem.root)
                .ok()?;
            let found = file.ancestors().find(|above| above.ends_with(inner))?;
            let copy = found.ancestors().nth(inner.iter().count())?;
            let original = problem.root.join(file.strip_prefix(copy).ok()?);
            let [original, file] =
                [&original, file].map(|path| read_limited(path, MOST_SOURCE_BYTES).ok());
            Some(copy.join(test).exists() && original? == file?)
        };
        self.languages.by_ending(file).is_some()
            && self.context.problems.iter().any(|problem| {
                programs_of(problem).any(|own| is_copy_of(problem, own) == Some(true))
            })
    }

    fn flaw_of(&self, file: &Path, home: &Path) -> Option<String> {
        let is_wrapped = Wrapping::of(file, self.languages).is_some();
        if self.languages.by_ending(file).is_none()
            && !is_wrapped
            && file.is_file()
            && !file.is_symlink()
        {
            return None;
        }
        // A link could lead to a classmate's program, or to a test's answer.
        if !(file.canonicalize()).is_ok_and(|real| real.starts_with(home) && real.is_file()) {
            return Some(NOT_PLAIN.into());
        }
        let is_large = |status: fs::Metadata| status.len() > MOST_SOURCE_BYTES && !is_wrapped;
        (file.metadata().is_ok_and(is_large)).then(too_large)
    }
}

fn programs_of(problem: &Problem) -> impl Iterator<Item = &Path> {
    let judges = problem
        .rules
        .checkers()
        .iter()
        .chain(&problem.rules.interactor);
    let judges = judges.filter_map(|program| match &program.source {
        Source::Path(source) => Some(source),
        _ => None,
    });
    (problem.solution_sources.iter())
        .chain(&problem.tool_sources)
        .chain(judges)
        .map(|source| source.path.as_path())
}

const NOT_PLAIN: &str =
    "is a link out of its author's folder, or no plain file; hand in the file itself";

fn unreadable(reason: impl std::fmt::Display) -> String {
    format!("cannot be read: {reason}")
}

pub(super) fn too_large() -> String {
    format!("is larger than the limit of {}", Size(MOST_SOURCE_BYTES))
}
