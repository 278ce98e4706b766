//! Lists the files that may be tests.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::naming::{TEST_FOLDERS, by_ending, is_data, is_numbered, split_folder};
use crate::files::{MIB, is_clutter, read_clean};
use crate::problem::LoadError;

const MOST_FILES: usize = 2_000_000;
pub(super) const DEEPEST: usize = 32;

/// A folder that may be anyone's home is searched further only where it shows tests.
pub(super) const SHALLOW: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct File {
    /// Its path from the folder that tests are named from.
    pub name: String,
    pub path: PathBuf,
}

impl File {
    /// A compiler's output is often called `sum.out`, `ans` or `correct`.
    pub fn is_executable(&self) -> bool {
        let mut start = [0; 4];
        !is_numbered(split_folder(&self.name).1)
            && (std::fs::File::open(&self.path).and_then(|mut it| it.read_exact(&mut start)))
                .is_ok()
            && [b"\x7fELF", b"!<ar"].contains(&&start)
    }

    pub fn is_data(&self) -> bool {
        is_data(&self.name) && !self.is_executable()
    }
}

/// The files of `folder`, named from `base`, in the order of their names.
pub(super) fn list(
    base: &Path,
    folder: &Path,
    depth: usize,
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<File>, LoadError> {
    let walk = walkdir::WalkDir::new(folder).follow_links(true);
    let entries = (walk.max_depth(depth).into_iter())
        .filter_entry(|it| it.depth() == 0 || !is_clutter(it.file_name()) && is_wanted(it.path()));
    let mut files = Vec::new();
    for entry in entries {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let name = entry.path().strip_prefix(base).unwrap_or(entry.path());
                files.push(File {
                    name: name.to_string_lossy().into_owned(),
                    path: entry.into_path(),
                });
            }
            Ok(entry) if entry.depth() == DEEPEST => {
                let reason = format_args!("tests may lie at most {DEEPEST} folders deep");
                return Err(LoadError::at(entry.path(), reason));
            }
            Ok(_) => {}
            Err(error) => {
                // A loose link matters only if it is named like a test.
                let path = error.path().unwrap_or(folder);
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let is_test = by_ending(&name).is_some() || is_numbered(&name) && depth == DEEPEST;
                if (depth == DEEPEST && path.is_dir() || is_test && is_data(&name))
                    && !is_clutter(name.as_ref().as_ref())
                    && is_wanted(path)
                {
                    return Err(LoadError(format!("cannot read the tests: {error}")));
                }
            }
        }
        if files.len() > MOST_FILES {
            let reason = format_args!("it holds more than the limit of {MOST_FILES} files");
            return Err(LoadError::at(folder, reason));
        }
    }
    files.sort_unstable();
    Ok(files)
}

pub(super) fn subfolders(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let is_folder = |it: &std::fs::DirEntry| {
        it.file_type()
            .is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && it.path().is_dir())
    };
    let mut folders: Vec<_> = (entries.filter(is_folder))
        .map(|it| (it.file_name().to_string_lossy().to_lowercase(), it.path()))
        .collect();
    folders.sort();
    folders
}

pub(super) fn usual_folders(root: &Path) -> Vec<PathBuf> {
    let all = subfolders(root);
    let named = |usual| all.iter().filter(move |(name, _)| name == usual);
    (TEST_FOLDERS.iter().flat_map(named))
        .map(|(_, path)| path.clone())
        .collect()
}

/// Whether two files hold the same bytes, but for whitespace at the ends and line endings.
pub(super) fn is_same_text(left: &Path, right: &Path) -> bool {
    let text = |path| read_clean(path, 256 * MIB);
    matches!((text(left), text(right)), (Ok(left), Ok(right)) if left.trim_ascii() == right.trim_ascii())
}
