//! Finds the tests of the validators and the checker, which all layouts keep in the same way.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::plain::TEST_FOLDERS;
use super::reading::{Reading, file_name};
use crate::files::{child_named, ending};
use crate::problem::{LoadError, Test, Validation, ValidationTest};

/// The folders in `above` that are named for a kind of test.
pub(super) fn folders_in(above: &Path) -> Vec<(Validation, PathBuf)> {
    let entries = std::fs::read_dir(above).into_iter().flatten().flatten();
    let kind_of = |path: PathBuf| Some((Validation::of_folder(&file_name(&path))?, path));
    let mut folders = Vec::from_iter(entries.filter_map(|entry| kind_of(entry.path())));
    folders.retain(|(_, path)| path.is_dir());
    folders.sort_by(|left, right| left.1.cmp(&right.1));
    folders
}

/// A test that lacks a file is listed too, for `verify` to name.
pub(super) fn list(
    reading: &Reading<'_>,
    kind: Validation,
    folder: &Path,
) -> Result<Vec<ValidationTest>, LoadError> {
    let above = folder.parent().unwrap_or(folder);
    let mut by_stem = BTreeMap::<_, [Option<PathBuf>; 3]>::new();
    let mut waiting = reading.children(folder)?;
    while let Some(path) = waiting.pop() {
        let is_its = |known: &&str| ending(&path).eq_ignore_ascii_case(known);
        if path.is_dir() {
            waiting.extend(reading.children(&path)?);
        } else if let Some(role) = ["in", "ans", "out"].iter().position(is_its) {
            let files = by_stem.entry(path.with_extension("")).or_default();
            files[role] = Some(path);
        }
    }
    let test = |(stem, [input, answer, output]): (PathBuf, [Option<PathBuf>; 3])| ValidationTest {
        kind,
        test: Test {
            name: stem
                .strip_prefix(above)
                .unwrap_or(&stem)
                .display()
                .to_string(),
            input: input.unwrap_or_else(|| format!("{}.in", stem.display()).into()),
            answer,
            ..Test::default()
        },
        output,
    };
    Ok(by_stem.into_iter().map(test).collect())
}

/// Adds those at the top of a problem in our layout or among its tests, and returns their folders.
pub(super) fn add_own(reading: &mut Reading<'_>) -> Result<Vec<PathBuf>, LoadError> {
    let root = reading.root().to_owned();
    let homes = (TEST_FOLDERS.iter()).filter_map(|name| child_named(&root, name));
    let mut taken = Vec::new();
    for (kind, folder) in homes
        .chain([root.clone()])
        .flat_map(|home| folders_in(&home))
    {
        let tests = list(reading, kind, &folder)?;
        // An exercise may ask what a program says to bad input, and then those inputs have answers.
        let has_answers = (tests.iter()).any(|it| it.test.answer.is_some() || it.output.is_some());
        if !tests.is_empty() && (kind != Validation::InvalidInput || !has_answers) {
            reading.authoring.validation_tests.extend(tests);
            taken.push(folder);
        }
    }
    Ok(taken)
}
