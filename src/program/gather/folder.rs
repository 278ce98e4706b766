//! Finds the main file of a program that was given as a folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::access::Access;
use super::extras::driver;
use super::main_file::{Candidate, choose, is_entry};
use super::reader::{Reader, stem, unusable};
use crate::files::{Likeness, Naming};
use crate::program::{BuildError, Language, SourcePath};

const MOST_NAMED: usize = 5;

/// With a `language`, only its sources count.
pub(super) fn main_file<'a>(
    reader: &Reader<'a>,
    access: &Access<'_>,
    listed: &'a [PathBuf],
    language: Option<&'a Language>,
) -> Result<&'a Path, BuildError> {
    let source = reader.source;
    let candidates = candidates(reader, access, listed, language);
    let left = choose(reader, &candidates, false)?;
    let left = Vec::from_iter(left.into_iter().map(|index| &candidates[index]));
    let names = BTreeSet::from_iter(left.iter().map(|one| one.language.name.as_str()));
    let refuse = |reason: String| Err(unusable(&source.path, reason));
    let advice = "name one file, or call it main";
    let main = match left[..] {
        [] => {
            let language = language.map_or("a known language", |it| &it.name);
            return refuse(format!("holds no source file in {language}"));
        }
        [only] => only,
        _ if names.len() > 1 => {
            return refuse(format!(
                "mixes {}; {advice}",
                Vec::from_iter(names).join(" and ")
            ));
        }
        // Other judges take the first, for the programs of their packages.
        [first, ..] if access.trusted.is_some() => first,
        _ => {
            let paths = left
                .iter()
                .flat_map(|one| one.path.strip_prefix(&access.path));
            let paths = Vec::from_iter(paths.take(MOST_NAMED).map(Path::to_string_lossy));
            return refuse(format!(
                "has no clear main file among {}; {advice}",
                paths.join(", ")
            ));
        }
    };
    // Only a submission knows the driver, in which the entry may lie.
    if let (Some(entry), Some(_)) = (&source.entry, &source.problem) {
        let file = reader.code(main.path, main.language)?;
        if !is_entry(main.path, &file.outline, entry) && driver(reader, main.language)?.is_none() {
            let advice = "mend its entrypoint";
            return refuse(format!(
                "has no file or class `{entry}` to start in; {advice}"
            ));
        }
    }
    Ok(main.path)
}

fn candidates<'a>(
    reader: &Reader<'a>,
    access: &Access<'_>,
    listed: &'a [PathBuf],
    language: Option<&'a Language>,
) -> Vec<Candidate<'a>> {
    let candidate = |path: &'a PathBuf| {
        let by_ending = || reader.languages.by_ending(path).map(|it| &**it);
        Some(Candidate {
            path,
            language: language.map_or_else(by_ending, |it| it.is_code(path).then_some(it))?,
            scope: scope(reader.source, access, path, Likeness::Same),
            likeness: likeness(reader.source, stem(path)),
        })
    };
    let mut candidates = Vec::from_iter(listed.iter().filter_map(candidate));
    let is_written = |one: &Candidate<'_>| {
        let file = reader.code(one.path, one.language);
        !file.is_ok_and(|file| file.text.trim_ascii().is_empty())
    };
    if !(candidates.iter()).any(|one| one.scope.is_some() && is_written(one)) {
        for one in &mut candidates {
            one.scope = Some(PathBuf::new());
        }
    }
    candidates
}

/// The outermost part of the path to `file` that is named after the problem, at least this closely.
pub(super) fn scope(
    source: &SourcePath,
    access: &Access<'_>,
    file: &Path,
    least: Likeness,
) -> Option<PathBuf> {
    let home = access.home.as_ref()?;
    let is_named = |path: &&Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = if *path == file { stem(file) } else { &name };
        likeness(source, name).is_some_and(|found| found <= least)
    };
    let inside = file.ancestors().take_while(|path| path != home);
    inside.filter(is_named).last().map(Path::to_owned)
}

fn likeness(source: &SourcePath, name: &str) -> Option<Likeness> {
    let problem = source.problem.as_ref()?;
    let naming = Naming::new([(problem.id.as_str(), problem.title.as_deref())].into_iter());
    Some(naming.problem_of(name)?.1)
}
