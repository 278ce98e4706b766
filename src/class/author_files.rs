//! Lists one author's files, with zips unpacked and downloads under their own names again.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::scratch::{is_disk_full, scratch};
use super::upload::{Author, Upload, readable};
use crate::files::{
    MIB, Naming, Size, Zip, ZipLimits, ending, fitting_name, is_clutter, read_limited,
};
use crate::problem::Problem;
use crate::program::{Builder, Languages, Source, is_set_aside};

/// Of one program's sources together. Every program of a class is in memory at once.
pub(super) const MOST_SOURCE_BYTES: u64 = 8 * MIB;
const MOST_FILES: usize = 10_000;
const MOST_ZIPS: usize = 32;
const DEEPEST: usize = 32;
const ZIP_LIMITS: ZipLimits = ZipLimits {
    bytes: 256 * MIB,
    entries: 50_000,
};

pub(super) struct AuthorFile {
    pub path: PathBuf,
    /// The author's own folder that it lies in, from which it may include other files.
    pub home: PathBuf,
    /// The folders and the file name that its author chose.
    pub names: Vec<String>,
    /// Its path from the top of the class.
    pub shown: String,
    pub problem: Option<usize>,
    /// Why it cannot be used, to follow its name.
    pub flaw: Option<String>,
}

pub(super) struct AuthorFiles<'a> {
    pub files: Vec<AuthorFile>,
    /// The folders that were not looked into, from the top of the class.
    pub ignored: Vec<String>,
    /// What is doubtful in the author's zips.
    pub notices: Vec<String>,
    naming: &'a Naming,
    problems: &'a [Problem],
    languages: &'a Languages,
    scratch: Option<TempDir>,
}

impl AuthorFile {
    pub fn stem(&self) -> &str {
        let name = self.names.last().map_or("", String::as_str);
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    fn of(upload: &Upload) -> Self {
        Self {
            path: upload.path.clone(),
            home: upload.path.clone(),
            names: Vec::from_iter((!upload.kind.is_dir()).then(|| upload.name.clone())),
            shown: upload.shown.clone(),
            problem: upload.problem,
            flaw: None,
        }
    }

    /// A file in this folder.
    fn below(&self, path: &Path) -> Self {
        let inner = path.strip_prefix(&self.path).unwrap_or(path);
        let inner = Vec::from_iter(inner.iter().map(readable));
        Self {
            path: path.to_owned(),
            home: self.path.clone(),
            shown: [std::slice::from_ref(&self.shown), &inner]
                .concat()
                .join("/"),
            names: [self.names.clone(), inner].concat(),
            problem: self.problem,
            flaw: None,
        }
    }

    fn flawed(self, flaw: impl ToString) -> Self {
        Self {
            flaw: Some(flaw.to_string()),
            ..self
        }
    }
}

impl<'a> AuthorFiles<'a> {
    /// Fails only for a fault of this machine. What is wrong with a file is that file's flaw.
    pub fn of(
        author: &Author,
        naming: &'a Naming,
        problems: &'a [Problem],
        builder: &'a Builder,
    ) -> io::Result<Self> {
        let mut own = Self {
            files: Vec::new(),
            ignored: Vec::new(),
            notices: Vec::new(),
            naming,
            problems,
            languages: builder.languages(),
            scratch: None,
        };
        for upload in &author.uploads {
            let held = AuthorFile::of(upload);
            if upload.kind.is_dir() {
                own.add_folder(held);
            } else if upload.kind.is_file() {
                own.add_loose(held, &upload.name)?;
            } else {
                own.files.push(held.flawed(NOT_PLAIN));
            }
        }
        own.unpack_zips(builder)?;
        Ok(own)
    }

    fn scratch(&mut self) -> io::Result<PathBuf> {
        let folder = self.scratch.take().map_or_else(scratch, Ok)?;
        self.scratch.insert(folder).path().canonicalize()
    }

    /// A file among other people's is copied to where its only neighbours are its author's.
    fn add_loose(&mut self, mut held: AuthorFile, name: &str) -> io::Result<()> {
        let name = &*fitting_name(name);
        match (!is_zip(&held.path)).then(|| read_limited(&held.path, MOST_SOURCE_BYTES)) {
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
            let is_aside = is_set_aside(entry.file_name()) && self.naming.with_id(&name).is_none();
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
            && self.problems.iter().any(|problem| {
                programs_of(problem).any(|own| is_copy_of(problem, own) == Some(true))
            })
    }

    fn flaw_of(&self, file: &Path, home: &Path) -> Option<String> {
        if self.languages.by_ending(file).is_none()
            && !is_zip(file)
            && file.is_file()
            && !file.is_symlink()
        {
            return None;
        }
        // A link could lead to a classmate's program, or to a test's answer.
        if !(file.canonicalize()).is_ok_and(|real| real.starts_with(home) && real.is_file()) {
            return Some(NOT_PLAIN.into());
        }
        let is_large = |status: fs::Metadata| status.len() > MOST_SOURCE_BYTES && !is_zip(file);
        (file.metadata().is_ok_and(is_large)).then(too_large)
    }

    /// A zip beside sources is clutter, unless it is named after a problem.
    fn unpack_zips(&mut self, builder: &Builder) -> io::Result<()> {
        let has_sources =
            (self.files.iter()).any(|file| self.languages.by_ending(&file.path).is_some());
        let naming = self.naming;
        let is_handed_in = |file: &mut AuthorFile| {
            let is_named = |name: &String| {
                naming
                    .problem_of(name.split('.').next().unwrap_or_default())
                    .is_some()
            };
            is_zip(&file.path)
                && file.flaw.is_none()
                && (!has_sources
                    || file.problem.is_some()
                    || naming.ids().len() > 1 && file.names.iter().any(is_named))
        };
        let zips: Vec<AuthorFile> = self.files.extract_if(.., is_handed_in).collect();
        for (number, mut zip) in zips.into_iter().enumerate() {
            if number >= MOST_ZIPS {
                self.files
                    .push(zip.flawed(format!("is past the limit of {MOST_ZIPS} zips")));
                continue;
            }
            let into = self.scratch()?.join(format!("zip-{number}"));
            fs::create_dir(&into)?;
            // These names tell nobody's identity, so the program is judged whatever they are.
            let unpacked = Zip::open(&zip.path, builder.zip_encoding).and_then(|opened| {
                let doubt = opened.check_names().err();
                (self.notices).extend(doubt.map(|doubt| format!("{}: {doubt}", zip.shown)));
                opened.unpack(&into, ZIP_LIMITS)
            });
            match unpacked {
                Ok(unzipped) => {
                    let lost = unzipped.lost_links.iter().map(|link| into.join(link));
                    let lost = Vec::from_iter(lost);
                    let stem = zip.stem().to_owned();
                    zip.names.pop();
                    zip.names.push(stem);
                    let folder = AuthorFile { path: into, ..zip };
                    (self.files)
                        .extend(lost.iter().map(|link| folder.below(link).flawed(NOT_PLAIN)));
                    self.add_folder(folder);
                }
                Err(error) if is_disk_full(&error) => return Err(error),
                Err(error) => self
                    .files
                    .push(zip.flawed(format!("cannot be unpacked: {error}"))),
            }
        }
        Ok(())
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

pub(super) fn is_zip(path: &Path) -> bool {
    ending(path).eq_ignore_ascii_case("zip")
}

fn unreadable(reason: impl std::fmt::Display) -> String {
    format!("cannot be read: {reason}")
}

pub(super) fn too_large() -> String {
    format!("is larger than the limit of {}", Size(MOST_SOURCE_BYTES))
}
