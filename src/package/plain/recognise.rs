//! Tells a problem's folder from others, without reading it whole.

use std::path::{Path, PathBuf};

use super::listing::{DEEPEST, File, SHALLOW, list, subfolders, usual_folders};
use super::naming::{
    self, FOR_PEOPLE, MARKS, NOT_TESTS, TEST_FOLDERS, is_among, is_sample, is_test_folder, top_of,
};
use super::pairing::{Paired, without_ending};
use crate::files::child_named;

/// Whether `folder` is a problem itself, rather than a folder of problems.
pub(crate) fn holds_tests(folder: &Path) -> bool {
    let has_tests = |part: &Path, depth| {
        let paired = list(folder, part, depth, |_| true).and_then(Paired::of);
        // A fault among the tests is for the loading to report.
        paired.map_or(true, |paired| paired.has_inputs())
    };
    let is_part = |name: &str| TEST_FOLDERS.contains(&name) || is_sample(name) || name == "secret";
    has_tests(folder, 1)
        || (subfolders(folder).iter())
            .filter(|(name, _)| is_test_folder(name))
            .any(|(name, part)| {
                has_tests(part, if is_part(name) { DEEPEST } else { 1 })
                    && usual_folders(part).is_empty()
            })
}

/// Whether the files of an archive are tests, rather than people's work that may include some.
pub(crate) fn are_plain_tests(names: impl Iterator<Item = String>) -> bool {
    let files = Vec::from_iter(names.map(|name| File {
        name,
        path: PathBuf::new(),
    }));
    let sources = files
        .iter()
        .filter(|it| naming::is_source(&it.name))
        .count();
    Paired::of(files).is_ok_and(|paired| paired.pairs.len() > sources)
}

/// Whether a folder with no tests that we can read was probably meant to have some. Among
/// plain problems, any two files of data are enough.
pub(crate) fn resembles_tests(folder: &Path, is_among_plain_problems: bool) -> bool {
    if MARKS.iter().any(|it| child_named(folder, it).is_some()) {
        return false;
    }
    let files = list(folder, folder, SHALLOW, |_| true).unwrap_or_default();
    let is_packed = |name: &str| is_test_folder(without_ending(name)) && name.ends_with(".zip");
    let mut data = files.iter().filter(|file| file.is_data());
    files.iter().any(|file| is_packed(&file.name))
        || is_among_plain_problems && data.clone().count() >= 2
        || data.any(|file| {
            let is_at_top = !file.name.contains('/');
            is_test_folder(top_of(&file.name)) || is_at_top && naming::is_numbered(&file.name)
        })
}

/// Whether a new test of this name is found, under that name. `is_at_top` says that the tests lie
/// in the problem's own folder.
pub(crate) fn is_searched(name: &str, is_at_top: bool) -> bool {
    let top = top_of(name);
    !(is_among(&NOT_TESTS, top)
        || is_at_top && (is_among(&TEST_FOLDERS, top) || is_among(&FOR_PEOPLE, top)))
}
