//! Finds every problem below a folder.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::archive;
use super::companion::saved_problem_of;
use super::formats::{is_marked, marks};
use super::plain::{are_plain_tests, holds_tests, is_test_folder, resembles_tests};
use crate::files::is_clutter;

const DEEPEST: usize = 6;

/// What lies in these belongs to a project or a problem, and is no problem itself.
const PARTS: [&str; 6] = [
    "target",
    "tests",
    "test",
    "solutions",
    "submissions",
    "venv",
];

/// `path` itself, unless it is a folder of problems.
pub(crate) fn problems_below(path: &Path) -> Vec<PathBuf> {
    if !path.is_dir() || is_marked(path) {
        return vec![path.to_owned()];
    }
    let found = search(path, 1);
    // A project's own `tests` folder does not make the project a problem.
    if found.is_empty() || !found.iter().any(|folder| is_marked(folder)) && holds_tests(path) {
        return vec![path.to_owned()];
    }
    let plain = |folder: PathBuf| {
        folder
            .strip_prefix(".")
            .map_or(folder.clone(), Path::to_owned)
    };
    found.into_iter().map(plain).collect()
}

/// As [`problems_below`], where a class may lie among the problems, with tests of its own.
pub(crate) fn problems_apart_from(path: &Path, class: &Path) -> Vec<PathBuf> {
    let is_in_class = |path: &Path| match (path.canonicalize(), class.canonicalize()) {
        (Ok(real), Ok(class)) => real.starts_with(class),
        _ => false,
    };
    let mut found = problems_below(path);
    if !is_in_class(path) {
        found.retain(|problem| !is_in_class(problem));
    }
    if found.is_empty() {
        found.push(path.to_owned());
    }
    found
}

/// A zip beside its own folder is only a copy of it.
fn is_zipped_problem(path: &Path) -> bool {
    archive::is_archive(path)
        && !path.with_extension("").is_dir()
        && (archive::holds_any(path, &marks()) || holds_plain_tests(path))
}

fn holds_plain_tests(archive: &Path) -> bool {
    let zip = File::open(archive).map(|file| zip::ZipArchive::new(BufReader::new(file)));
    let Ok(Ok(zip)) = zip else { return false };
    are_plain_tests(zip.file_names().flatten().map(String::from))
}

fn search(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut children: Vec<PathBuf> = entries
        .filter(|entry| {
            !is_clutter(&entry.file_name()) && !PARTS.iter().any(|part| entry.file_name() == *part)
        })
        .map(|entry| entry.path())
        .filter(|child| child.is_dir() || is_zipped_problem(child))
        .collect();
    alphanumeric_sort::sort_path_slice(&mut children);
    let below = |child: &PathBuf| match child {
        _ if child.is_file() || is_problem(child) => vec![child.clone()],
        _ if depth < DEEPEST && !child.is_symlink() => search(child, depth + 1),
        _ => Vec::new(),
    };
    let mut found = Vec::from_iter(children.iter().map(below));
    // Beside problems, a folder whose tests we cannot read is one too, which then fails to open.
    let beside = (children.iter().zip(&found)).filter(|(child, own)| own.first() == Some(child));
    let beside = Vec::from_iter(beside.map(|(child, _)| child));
    let are_plain = beside.iter().any(|it| it.is_dir() && !is_marked(it));
    for (child, own) in children.iter().zip(&mut found) {
        if !beside.is_empty() && own.is_empty() && resembles_tests(child, are_plain) {
            own.push(child.clone());
        }
    }
    found.concat()
}

/// The nearest folder around a solution that is a problem, short of the current one, or else the
/// tests that cph has saved for it.
pub(crate) fn problem_around(solution: &Path) -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let is_apart = |it: &&Path| it.canonicalize().is_ok_and(|real| !here.starts_with(real));
    let is_part = |it: &Path| {
        it.file_name()
            .is_some_and(|name| is_test_folder(&name.to_string_lossy()))
    };
    let folders = solution.ancestors().skip(usize::from(!solution.is_dir()));
    // Further up than a problem's own solutions lie, a folder may be anything.
    (folders.take_while(is_apart).take(4))
        .find(|it| is_marked(it) || !is_part(it) && holds_tests(it))
        .map(Path::to_owned)
        .or_else(|| saved_problem_of(solution))
}

/// Whether it is a problem itself, rather than a folder of problems or of something else.
pub(crate) fn is_problem(folder: &Path) -> bool {
    is_marked(folder) || holds_tests(folder)
}
