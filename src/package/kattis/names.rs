//! The format's rules for the names of files, and its codes for languages.

use std::path::{Path, PathBuf};

use crate::files::ending;
use crate::package::reading::{Reading, file_name};
use crate::problem::LoadError;
use crate::program::Languages;

/// The format has judges act as if other names were not there. `+` is for the ending `.c++`.
fn is_legal(name: &str) -> bool {
    let is_plain = |sign: char| sign.is_ascii_alphanumeric() || sign == '_';
    let mut signs = name.strip_suffix("++").unwrap_or(name).chars();
    signs.next().is_some_and(is_plain) && signs.all(|sign| is_plain(sign) || ".-".contains(sign))
}

/// The entries of a folder that are part of the package.
pub(super) fn parts(reading: &mut Reading<'_>, folder: &Path) -> Result<Vec<PathBuf>, LoadError> {
    let mut children = reading.children(folder)?;
    for child in children.extract_if(.., |child| !is_legal(&file_name(child))) {
        if ending(&child) == "in" || child.is_dir() {
            let name = reading.name_of(&child);
            reading.diagnostics.warnings.push(format!(
                "{name} is skipped: the format allows only a-z, A-Z, 0-9, `_`, `.` and `-` in a name"
            ));
        } else if ending(&child) != "ans" {
            reading.skip(&child, "the format does not allow such a name");
        }
    }
    Ok(children)
}

/// The keys of our languages that a code stands for, the usual one first.
pub(super) fn languages_of(code: &str, languages: &Languages) -> Vec<String> {
    let names: &[&str] = match code {
        "python3" | "python3numpy" => &["python", "pypy"],
        "cgmp" => &["c"],
        "cppgmp" => &["cpp"],
        other => &[other],
    };
    let key = |name: &&str| languages.named(name).map_or(code, |language| &language.id);
    names.iter().map(key).map(str::to_owned).collect()
}
