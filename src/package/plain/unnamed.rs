//! Finds checkers, interactors and settings that lie in a problem's folder and that nothing names.

use std::fs;
use std::path::{Path, PathBuf};

use super::layout::Layout;
use super::naming::is_test_folder;
use crate::files::{child_named, ending, is_clutter};
use crate::package::diagnostics::Doubt;
use crate::program::Languages;

const CHECKERS: [&str; 12] = [
    "check",
    "chk",
    "spj",
    "judge",
    "specialjudge",
    "compare",
    "comparator",
    "corrector",
    "correttore",
    "scorer",
    "outputvalidator",
    "outputvalidators",
];

/// The checkers that come with testlib.
const STANDARD_CHECKERS: [&str; 8] = [
    "fcmp", "hcmp", "lcmp", "ncmp", "rcmp", "wcmp", "yesno", "nyesno",
];

const INTERACTORS: [&str; 6] = [
    "interact",
    "interactiverunner",
    "communicator",
    "manager",
    "testingtool",
    "localtestingtool",
];

/// Programs for a judge come in these too, whether or not we can build them.
const OTHER_ENDINGS: [&str; 5] = ["", "exe", "jar", "pas", "dpr"];

fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let entries = entries.filter(|entry| !is_clutter(&entry.file_name()));
    entries.map(|entry| entry.path()).collect()
}

/// Its name in lower case, without its ending, digits and signs.
fn letters(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let letters = stem.chars().filter(|sign| sign.is_alphabetic());
    letters.flat_map(char::to_lowercase).collect()
}

fn program_doubt(path: &Path, languages: &Languages) -> Option<Doubt> {
    let name = letters(path);
    let is_one_of = |names: &[&str]| names.contains(&name.as_str());
    let doubt = if name.ends_with("interactor") || is_one_of(&INTERACTORS) {
        Doubt::UnnamedInteractor
    } else if ["checker", "chk", "spj"]
        .iter()
        .any(|it| name.ends_with(it))
        || is_one_of(&CHECKERS)
        || is_one_of(&STANDARD_CHECKERS)
    {
        Doubt::UnnamedChecker
    } else {
        return None;
    };
    let is_program = |path: &Path| {
        path.is_file()
            && (languages.by_ending(path).is_some() || OTHER_ENDINGS.contains(&ending(path)))
    };
    (is_program(path)
        || children(path)
            .iter()
            .any(|it| is_program(it) || it.is_dir()))
    .then(|| doubt(path.to_owned()))
}

/// Such as `problem.toml.txt`, `problem (1).toml`, `problems.toml` and `problem.tml`.
fn resembles_settings(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.to_lowercase();
    name.starts_with("problem") && name.contains(".toml")
        || ["problem.tml", "problem.tom", "grader.toml"].contains(&name.as_str())
        || name.ends_with(".toml") && strsim::damerau_levenshtein(&name, "problem.toml") <= 2
}

pub(crate) fn unnamed_files(
    root: &Path,
    tests_folder: &Path,
    has_spec: bool,
    layout: &Layout,
    languages: &Languages,
) -> Vec<Doubt> {
    let mut folders = vec![root.to_owned()];
    folders.extend((tests_folder != root).then(|| tests_folder.to_owned()));
    folders.extend(child_named(root, "files"));
    let is_unnamed = |path: &PathBuf| {
        let name = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
        !layout.used.iter().any(|used| used.starts_with(path))
            && !layout.ignore.iter().any(|it| it.matches(&name))
    };
    let mut found = Vec::new();
    for path in folders.iter().flat_map(|folder| children(folder)) {
        let doubt = if !has_spec && resembles_settings(&path) {
            Some(Doubt::MisnamedSettings(path.clone()))
        } else {
            program_doubt(&path, languages)
        };
        found.extend(doubt.filter(|_| is_unnamed(&path)).map(|it| (path, it)));
    }
    // A source comes before the executable that was built from it.
    found.sort_by_key(|(path, _)| (ending(path).is_empty(), path.clone()));
    let mut doubts = Vec::from_iter(found.into_iter().map(|(_, doubt)| doubt));
    if !has_spec {
        doubts.extend(enclosing_problem(root).map(Doubt::PartOf));
    }
    doubts
}

/// The problem whose `tests` or `data/secret` this folder is.
fn enclosing_problem(folder: &Path) -> Option<PathBuf> {
    let is_part =
        |it: &&Path| is_test_folder(&it.file_name().unwrap_or_default().to_string_lossy());
    let marks = ["problem.toml", "problem.yaml", "problem.xml"];
    (folder.ancestors().take_while(is_part))
        .filter_map(Path::parent)
        .find(|above| marks.iter().any(|mark| child_named(above, mark).is_some()))
        .map(Path::to_owned)
}
