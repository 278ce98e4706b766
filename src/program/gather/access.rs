//! Which files a program may use, and which its folder holds.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::reader::{MOST_FILES, unusable};
use crate::files::is_clutter;
use crate::program::{BuildError, Language, ProblemContext, Reach, SourcePath};

const DEEPEST: usize = 32;

/// What tools make, and what people put aside.
const SET_ASIDE: [&str; 13] = [
    "target",
    "build",
    "out",
    "obj",
    "venv",
    "site-packages",
    "cmakefiles",
    "cmake-build-debug",
    "cmake-build-release",
    "test",
    "tests",
    "old",
    "backup",
];

/// All paths are real.
pub(super) struct Access<'a> {
    /// The source file or folder.
    pub path: PathBuf,
    /// The folder that is the program, where it is more than one file.
    pub home: Option<PathBuf>,
    /// The folder in which one of a problem's own programs may use any file.
    pub trusted: Option<PathBuf>,
    /// The folders in which it may use sources and headers.
    near: Vec<PathBuf>,
    /// The problem's folder, for one of its own solutions.
    shared: Option<&'a Path>,
    problem: Option<&'a ProblemContext>,
    is_confined: bool,
}

/// Whether a folder of this name holds no part of a program.
pub(crate) fn is_set_aside(name: &OsStr) -> bool {
    SET_ASIDE
        .iter()
        .any(|known| name.eq_ignore_ascii_case(known))
}

impl<'a> Access<'a> {
    pub fn new(source: &'a SourcePath, is_confined: bool) -> Result<Self, BuildError> {
        let cannot = |error| unusable(&source.path, format_args!("cannot be read: {error}"));
        let path = source.path.canonicalize().map_err(cannot)?;
        let home = match &source.reach {
            Reach::Folder(home) => Some(home.canonicalize().map_err(cannot)?),
            _ => path.is_dir().then(|| path.clone()),
        };
        let is_beside = source.reach == Reach::Beside;
        let problem = source.problem.as_deref();
        let shared = problem.and_then(|problem| problem.shared.as_deref().filter(|_| is_beside));
        let folder = (is_beside && home.is_none()).then(|| path.with_file_name(""));
        Ok(Self {
            trusted: match &source.reach {
                Reach::Within(root) => root.canonicalize().ok(),
                _ => None,
            },
            near: folder
                .into_iter()
                .chain(shared.map(Path::to_owned))
                .collect(),
            problem,
            path,
            home,
            shared,
            is_confined,
        })
    }

    pub fn may_use(&self, real: &Path, language: &Language) -> bool {
        let is_near = self.near.iter().any(|folder| real.starts_with(folder));
        let mut libraries = (language.libraries.iter()).filter_map(|path| path.canonicalize().ok());
        !self.is_off_limits(real)
            && (self.may_use_any(real)
                || is_near && language.is_source_or_header(real)
                || libraries.any(|library| real.starts_with(library)))
    }

    /// Whether `place` is a problem's link to code that it shares with others, in a folder above it.
    pub fn is_shared_link(&self, place: &Path, real: &Path, language: &Language) -> bool {
        let is_shared = |root: &PathBuf| {
            place.starts_with(root) && real.parent().is_some_and(|above| root.starts_with(above))
        };
        self.trusted.as_ref().is_some_and(is_shared) && language.is_source_or_header(real)
    }

    fn may_use_any(&self, real: &Path) -> bool {
        let mut folders = self.home.iter().chain(&self.trusted);
        !self.is_confined || folders.any(|folder| real.starts_with(folder))
    }

    fn is_off_limits(&self, real: &Path) -> bool {
        let own = self.home.as_ref().unwrap_or(&self.path);
        (self.problem).is_some_and(|problem| problem.is_off_limits(own, real))
    }

    /// The folders above `folder` from which a problem's own program takes headers, nearest first.
    pub fn shared_folders<'p>(&self, folder: &'p Path) -> Vec<&'p Path> {
        let top = self.trusted.as_deref().or(self.shared);
        let is_inside = |above: &&Path| top.is_some_and(|top| above.starts_with(top));
        folder.ancestors().skip(1).take_while(is_inside).collect()
    }

    /// The files of the program's folder, in order. None for a program of one file.
    pub fn list(&self, source: &SourcePath) -> Result<Vec<PathBuf>, BuildError> {
        let Some(home) = &self.home else {
            return Ok(Vec::new());
        };
        let is_wanted = |entry: &walkdir::DirEntry| {
            self.path.starts_with(entry.path())
                || !(is_clutter(entry.file_name())
                    || entry.file_type().is_dir() && is_set_aside(entry.file_name())
                    || self.is_off_limits(entry.path()))
        };
        let past = |limit: String| Err(unusable(&source.path, format_args!("is past {limit}")));
        let walk = walkdir::WalkDir::new(home).max_depth(DEEPEST);
        let mut files = Vec::new();
        for (count, entry) in walk.into_iter().filter_entry(is_wanted).enumerate() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if error.depth() == 0 => return Err(unusable(&source.path, error)),
                Err(error) => {
                    tracing::info!("passed over: {error}");
                    continue;
                }
            };
            if count > MOST_FILES {
                return past(format!("the limit of {MOST_FILES} files"));
            }
            if entry.depth() == DEEPEST && entry.file_type().is_dir() && *home == self.path {
                return past(format!("the limit of {DEEPEST} folders deep"));
            }
            let stays_inside = || {
                let target = entry.path().canonicalize().unwrap_or_default();
                target.is_file() && self.may_use_any(&target) && !self.is_off_limits(&target)
            };
            if entry.file_type().is_file() || entry.file_type().is_symlink() && stays_inside() {
                files.push(entry.into_path());
            }
        }
        files.sort();
        Ok(files)
    }
}
