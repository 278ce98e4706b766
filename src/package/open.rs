//! Tells a problem's layout, and hands it to that layout's reader.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{self, Unpacked};
use super::reading::Reading;
use super::{kattis, polygon};
use crate::files::{child_named, is_clutter};
use crate::problem::{self, LoadError, Problem, SPEC_FILE};
use crate::program::Builder;

/// The files that make a folder a problem.
pub(super) const MARKS: [&str; 4] = [
    SPEC_FILE,
    kattis::SPEC_FILE,
    kattis::DOMJUDGE_FILE,
    polygon::SPEC_FILE,
];

/// Folders of a package that hold nothing for a judge.
const FOR_PEOPLE: [&str; 4] = [
    "statement",
    "statements",
    "problem_statement",
    "attachments",
];

#[derive(Clone, Copy)]
enum Layout {
    Own,
    Kattis,
    Polygon,
}

fn layout_of(folder: &Path) -> Option<Layout> {
    let has = |name: &str| child_named(folder, name).is_some();
    // The oldest Kattis packages have no problem.yaml.
    let is_bare_kattis = || {
        let parts = [".timelimit", "submissions", "output_validators"];
        folder.join("data/secret").is_dir() && parts.into_iter().any(has)
    };
    match () {
        () if has(SPEC_FILE) => Some(Layout::Own),
        () if has(kattis::SPEC_FILE) => Some(Layout::Kattis),
        () if has(polygon::SPEC_FILE) => Some(Layout::Polygon),
        () if has(kattis::DOMJUDGE_FILE) || is_bare_kattis() => Some(Layout::Kattis),
        () => None,
    }
}

pub(super) fn is_marked(folder: &Path) -> bool {
    layout_of(folder).is_some()
}

pub(super) fn is_kattis(folder: &Path) -> bool {
    matches!(layout_of(folder), Some(Layout::Kattis))
}

/// `path` is a problem's folder, the file that marks it, or a zip of it.
pub(crate) fn open(path: &Path, builder: &Builder) -> Result<Problem, LoadError> {
    let real: PathBuf = path
        .canonicalize()
        .map_err(|error| LoadError::at(path, format_args!("cannot open the problem: {error}")))?;
    if archive::is_archive(path) {
        return open_archive(path, &real, builder);
    }
    if !real.is_dir() {
        let name = path.file_name().unwrap_or_default();
        if !MARKS.iter().any(|mark| name.eq_ignore_ascii_case(mark)) {
            return Err(LoadError::at(
                path,
                "this is not a problem; name the problem's folder, or a zip of it",
            ));
        }
        let folder: Option<&Path> = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty());
        return open(folder.unwrap_or(Path::new(".")), builder);
    }
    match wrapped_problem(&real) {
        Some(inner) => open(&path.join(inner), builder),
        None => read(path, &real, builder),
    }
}

fn read(path: &Path, root: &Path, builder: &Builder) -> Result<Problem, LoadError> {
    match layout_of(root) {
        Some(Layout::Own) => problem::load(path, root, builder.languages()),
        Some(Layout::Kattis) => kattis::read(Reading::new(path, root, builder)),
        Some(Layout::Polygon) => polygon::read(Reading::new(path, root, builder)),
        None => problem::load(path, root, builder.languages()),
    }
}

fn open_archive(path: &Path, real: &Path, builder: &Builder) -> Result<Problem, LoadError> {
    let Unpacked {
        entry,
        mut folder,
        lost_links,
    } = archive::unpack(real, builder)
        .map_err(|error| LoadError::at(path, format_args!("cannot unpack it: {error}")))?;
    let is_needed = |link: &&String| !link.split('/').any(|part| FOR_PEOPLE.contains(&part));
    if let Some(link) = lost_links.iter().find(is_needed) {
        let reason = format!("the link {link} leads to nothing in the archive; zip its target");
        return Err(LoadError::at(path, reason));
    }
    while let Some(inner) = wrapped_problem(&folder)
        .or_else(|| only_folder_in(&folder).filter(|_| !problem::holds_tests(&folder)))
    {
        folder.push(inner);
    }
    if super::problems_below(&folder) != [folder.clone()] {
        let reason =
            "it holds a folder of problems; unpack it, and name that folder or one problem";
        return Err(LoadError::at(path, reason));
    }
    let mut problem: Problem = read(path, &folder, builder)?;
    problem.id = archive::id_of(path);
    problem.cached.push(Arc::new(entry));
    Ok(problem)
}

fn only_folder_in(folder: &Path) -> Option<PathBuf> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    let mut entries = entries.filter(|entry| !is_clutter(&entry.file_name()));
    let only: fs::DirEntry = entries.next().filter(|_| entries.next().is_none())?;
    (only.file_type().ok()?.is_dir()).then(|| only.file_name().into())
}

/// Unpacking an archive often leaves the problem as the only thing in another folder.
fn wrapped_problem(folder: &Path) -> Option<PathBuf> {
    only_folder_in(folder).filter(|name| {
        let inner: PathBuf = folder.join(name);
        is_marked(&inner) || !problem::holds_tests(folder) && problem::holds_tests(&inner)
    })
}
