//! Reads a package from a folder, the file that marks it, or a zip.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{self, Unpacked};
use super::companion;
use super::formats::{self, is_marked};
use super::plain::holds_tests;
use super::prepare::Package;
use super::reading::Reading;
use super::search::problems_below;
use crate::files::is_clutter;
use crate::problem::{LoadError, Problem};
use crate::program::Builder;

/// Folders of a package that hold nothing for a judge.
const FOR_PEOPLE: [&str; 6] = [
    "att",
    "testo",
    "statement",
    "statements",
    "problem_statement",
    "attachments",
];

/// `path` is a problem's folder, the file that marks it, a zip of it, or a `.prob` file.
pub(crate) fn open(path: &Path, builder: &Builder) -> Result<Package, LoadError> {
    let real = path
        .canonicalize()
        .map_err(|error| LoadError::at(path, format_args!("cannot open the problem: {error}")))?;
    if archive::is_archive(path) {
        return open_archive(path, &real, builder);
    }
    if companion::is_saved_problem(path) {
        let (entry, name) = companion::unpack(path, builder)?;
        let root = entry.path().canonicalize();
        let mut package = read(path, &root.map_err(|it| LoadError::at(path, it))?, builder)?;
        package.problem.id = name;
        package.problem.cached.push(Arc::new(entry));
        return Ok(package);
    }
    if !real.is_dir() {
        let name = path.file_name().unwrap_or_default();
        if !formats::marks()
            .iter()
            .any(|mark| name.eq_ignore_ascii_case(mark))
        {
            return Err(LoadError::at(
                path,
                "this is not a problem; name the problem's folder, or a zip of it",
            ));
        }
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty());
        return open(folder.unwrap_or(Path::new(".")), builder);
    }
    match wrapped_problem(&real) {
        Some(inner) => open(&path.join(inner), builder),
        None => read(path, &real, builder),
    }
}

fn read(path: &Path, root: &Path, builder: &Builder) -> Result<Package, LoadError> {
    let mut reading = Reading::of(Problem::at(path, root), builder);
    formats::read(&mut reading)?;
    Ok(reading.finish())
}

fn open_archive(path: &Path, real: &Path, builder: &Builder) -> Result<Package, LoadError> {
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
        .or_else(|| only_folder_in(&folder).filter(|_| !holds_tests(&folder)))
    {
        folder.push(inner);
    }
    if problems_below(&folder) != [folder.clone()] {
        let reason =
            "it holds a folder of problems; unpack it, and name that folder or one problem";
        return Err(LoadError::at(path, reason));
    }
    let mut package = read(path, &folder, builder)?;
    package.problem.id = archive::id_of(path);
    package.problem.cached.push(Arc::new(entry));
    Ok(package)
}

fn only_folder_in(folder: &Path) -> Option<PathBuf> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    let mut entries = entries.filter(|entry| !is_clutter(&entry.file_name()));
    let only = entries.next().filter(|_| entries.next().is_none())?;
    (only.file_type().ok()?.is_dir()).then(|| only.file_name().into())
}

/// Unpacking an archive often leaves the problem as the only thing in another folder.
fn wrapped_problem(folder: &Path) -> Option<PathBuf> {
    only_folder_in(folder).filter(|name| {
        let inner = folder.join(name);
        let is_problem = || is_marked(&inner) || !holds_tests(folder) && holds_tests(&inner);
        !is_marked(folder) && is_problem()
    })
}
