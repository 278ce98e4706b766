//! File names and words, in whatever letter case they were typed.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// What archivers, editors and build tools leave in a folder.
pub(crate) fn is_clutter(name: &OsStr) -> bool {
    let name: String = name.to_string_lossy().to_lowercase();
    name.starts_with(['.', '~'])
        || name.starts_with('#') && name.ends_with('#')
        || [".bak", ".orig", ".swp", "~", "zone.identifier"]
            .iter()
            .any(|ending| name.ends_with(ending))
        || matches!(
            name.as_str(),
            "__macosx" | "__pycache__" | "node_modules" | "thumbs.db" | "desktop.ini"
        )
}

/// The entry of `folder` with this name, in any letter case.
pub(crate) fn child_named(folder: &Path, name: &str) -> Option<PathBuf> {
    let exact: PathBuf = folder.join(name);
    if exact.exists() {
        return Some(exact);
    }
    let entries = fs::read_dir(folder).ok()?.flatten();
    entries
        .filter(|entry| entry.file_name().eq_ignore_ascii_case(name))
        .map(|entry| entry.path())
        .min()
}

/// The part of the file's name after the last dot, as written.
pub(crate) fn ending(path: &Path) -> &str {
    path.extension().and_then(OsStr::to_str).unwrap_or_default()
}

/// The choice that `typed` is most likely a slip for.
pub(crate) fn nearest<'a>(
    typed: &str,
    choices: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(200).collect();
    choices
        .into_iter()
        .map(|choice| (strsim::jaro_winkler(&typed, &choice.to_lowercase()), choice))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|left, right| left.0.total_cmp(&right.0))
        .map(|(_, choice)| choice)
}

pub(crate) fn without_accents(name: &str) -> String {
    name.nfkd()
        .filter(|sign| !is_combining_mark(*sign))
        .collect()
}

/// A key that sorts people's names as a register does: Émile among the Es, team2 before team10.
pub(crate) fn alphabetical(name: &str) -> (String, String) {
    let plain: Vec<char> = without_accents(name).to_lowercase().chars().collect();
    let padded = |run: &[char]| match String::from_iter(run) {
        digits if run[0].is_ascii_digit() => format!("{digits:0>20}"),
        letters => letters,
    };
    let runs = plain.chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit());
    (runs.map(padded).collect(), name.to_owned())
}
