//! Chooses the main file among an author's sources, for `test` and `grade` alike.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::extras::{driver, extra_files, submission_stem};
use super::names::entry_class;
use super::reader::{Reader, SourceFile, is_named_main, is_tooling, stem};
use crate::files::{Likeness, ending};
use crate::program::syntax::{Grammar, Outline, Start};
use crate::program::{BuildError, Language};

pub(crate) struct Candidate<'a> {
    pub path: &'a Path,
    pub language: &'a Language,
    /// The file or folder that marks it as this problem's, or an empty path where all sources are.
    /// `None` for a source that counts only if it calls one of those.
    pub scope: Option<PathBuf>,
    /// How closely its own name is the problem's.
    pub likeness: Option<Likeness>,
}

#[derive(Clone)]
struct Source<'a> {
    index: usize,
    candidate: &'a Candidate<'a>,
    file: Rc<SourceFile>,
}

/// The places of the candidates that are left. More than one is a doubt.
pub(super) fn choose(
    reader: &Reader<'_>,
    candidates: &[Candidate<'_>],
    has_other_problems: bool,
) -> Result<Vec<usize>, BuildError> {
    if candidates.len() == 1 {
        return Ok(vec![0]);
    }
    let mut all = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        let file = match reader.code(candidate.path, candidate.language) {
            // If it is chosen all the same, gathering it gives the reason.
            Err(BuildError::Unusable(_)) => Rc::default(),
            file => file?,
        };
        all.push(Source {
            index,
            candidate,
            file,
        });
    }
    if let Some(entry) = &reader.source.entry {
        let named = Vec::from_iter(
            all.iter()
                .filter(|one| is_entry(one.candidate.path, &one.file.outline, entry))
                .map(|it| it.index),
        );
        if !named.is_empty() {
            return Ok(named);
        }
    }
    let (mut left, others): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|it| it.candidate.scope.is_some());
    // A script beside sources builds or tests them, and a template was left empty.
    narrow(&mut left, |one| ending(one.candidate.path) != "sh");
    narrow(&mut left, |one| {
        one.candidate.likeness == Some(Likeness::Same) || !is_tooling(one.candidate.path)
    });
    narrow(&mut left, |one| !one.file.text.trim_ascii().is_empty());
    // `a.cpp` and `a/main.cpp` are two submissions, whatever else their names say.
    let scopes = BTreeSet::from_iter(left.iter().map(|one| &one.candidate.scope));
    if scopes.len() == 1 && !narrow_to_driven(reader, &mut left)? {
        add_callers(&mut left, others, has_other_problems);
        narrow_to_start(&mut left);
    }
    Ok(left.iter().map(|one| one.index).collect())
}

/// Where the problem brings the main program, keeps the file that it calls. Returns whether it does.
fn narrow_to_driven(reader: &Reader<'_>, left: &mut Vec<Source<'_>>) -> Result<bool, BuildError> {
    let mut driven = Vec::new();
    for one in left.iter() {
        if let Some((extra, file)) = driver(reader, one.candidate.language)? {
            let is_called = calls(extra.name.as_ref(), &file, one);
            let mut extras = extra_files(reader, one.candidate.language).into_iter();
            let is_replaced = extras.any(|extra| one.candidate.path.ends_with(&extra.name));
            let is_expected = submission_stem(reader) == Some(stem(one.candidate.path));
            let is_library = one.file.outline.start != Start::Yes;
            driven.push((
                (is_expected, is_called, !is_replaced, is_library),
                one.clone(),
            ));
        }
    }
    let Some(best) = driven.iter().map(|(rank, _)| *rank).max() else {
        return Ok(false);
    };
    driven.retain(|(rank, _)| *rank == best);
    *left = driven.into_iter().map(|(_, one)| one).collect();
    narrow_by_name(left);
    narrow_to_uncalled(left);
    // A driver that calls several files gets them all, unless they define the same.
    let mut signatures = BTreeSet::new();
    let mut definitions = left.iter().flat_map(|one| &one.file.outline.definitions);
    let (_, is_called, ..) = best;
    if is_called && definitions.all(|it| signatures.insert(it.signature.clone())) {
        left.truncate(1);
    }
    Ok(true)
}

/// The file that is named after the problem may hold only functions for another.
fn add_callers<'a>(left: &mut Vec<Source<'a>>, others: Vec<Source<'a>>, has_other_problems: bool) {
    let is_caller = |other: &Source<'_>| {
        // Beside several problems, `main` may be a menu that calls them all.
        let is_main = is_named_main(other.candidate.path) && !has_other_problems;
        let serves = |one: &Source<'_>| (is_main || one.lacks_main()) && other.calls(one);
        !is_tooling(other.candidate.path) && !other.lacks_main() && left.iter().any(serves)
    };
    let callers = Vec::from_iter(others.into_iter().filter(is_caller));
    left.extend(callers);
}

fn narrow_to_start(left: &mut Vec<Source<'_>>) {
    let all = left.clone();
    narrow(left, |one| {
        let is_surer = |other: &Source<'_>| {
            other.candidate.language.id == one.candidate.language.id
                && other.file.outline.start > one.file.outline.start
        };
        !one.needs_main() || !all.iter().any(is_surer)
    });
    let mains = Vec::from_iter(
        left.iter()
            .filter(|one| is_named_main(one.candidate.path))
            .cloned(),
    );
    narrow(left, |one| !mains.iter().any(|main| main.calls(one)));
    narrow_by_name(left);
    narrow_to_uncalled(left);
    if left
        .iter()
        .all(|one| one.candidate.language.id == left[0].candidate.language.id)
    {
        narrow(left, |one| one.file.outline.start == Start::Yes);
    }
}

fn narrow_by_name(left: &mut Vec<Source<'_>>) {
    narrow(left, |one| one.candidate.likeness == Some(Likeness::Same));
    narrow(left, |one| is_named_main(one.candidate.path));
    narrow(left, |one| {
        ["solution", "sol"].contains(&stem(one.candidate.path).to_lowercase().as_str())
    });
    narrow(left, |one| one.candidate.likeness == Some(Likeness::Within));
}

fn narrow_to_uncalled(left: &mut Vec<Source<'_>>) {
    let all = left.clone();
    narrow(left, |one| !all.iter().any(|other| other.calls(one)));
}

/// Keeps those that pass, unless none does.
fn narrow(left: &mut Vec<Source<'_>>, test: impl Fn(&Source<'_>) -> bool) {
    let kept = Vec::from_iter(left.iter().filter(|one| test(one)).cloned());
    if !kept.is_empty() {
        *left = kept;
    }
}

impl Source<'_> {
    fn needs_main(&self) -> bool {
        let language = self.candidate.language;
        (language.grammar()).map_or(language.links_sources(), Grammar::needs_main)
    }

    fn lacks_main(&self) -> bool {
        self.needs_main() && self.file.outline.start == Start::No
    }

    fn calls(&self, other: &Self) -> bool {
        self.index != other.index
            && self.candidate.language.id == other.candidate.language.id
            && calls(self.candidate.path, &self.file, other)
    }
}

/// `entry` is a file with or without its ending, a module or a class.
pub(super) fn is_entry(path: &Path, outline: &Outline, entry: &str) -> bool {
    path.ends_with(entry)
        || path.with_extension("").ends_with(entry.replace('.', "/"))
        || entry_class(path, outline, entry).is_some()
}

/// Whether the source `file` imports or includes `other`, or uses what only that defines.
fn calls(path: &Path, file: &SourceFile, other: &Source<'_>) -> bool {
    let outline = &file.outline;
    let means_other = |name: &str| {
        let parts = Path::new(name).components();
        let tail = PathBuf::from_iter(parts.filter(|part| matches!(part, Component::Normal(_))));
        tail.file_name().is_some() && other.candidate.path.ends_with(tail)
    };
    let mut references = outline.references.iter().filter(|it| !it.is_unlikely);
    if references.any(|it| means_other(&it.path.replace("{stem}", stem(path)))) {
        return true;
    }
    if other.candidate.language.grammar().is_none() {
        let (name, stem) = (other.candidate.path.file_name(), stem(other.candidate.path));
        let mut strings = outline.strings.iter().map(Path::new);
        return strings.any(|it| it.file_name() == name || it.ends_with(stem))
            || other.lacks_main() && outline.uses.contains(stem);
    }
    let mut definitions = other.file.outline.definitions.iter();
    definitions.any(|it| {
        outline.uses.contains(&it.name)
            && !outline.definitions.iter().any(|own| own.name == it.name)
    })
}
