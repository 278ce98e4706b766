//! Chooses the main file among an author's sources, for `test` and `grade` alike.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::extras::{driver, extra_files, submission_stem};
use super::names::entry_class;
use super::reader::{Reader, SourceFile, is_named_main, is_tooling, stem};
use crate::files::{Likeness, ending};
use crate::program::syntax::{Outline, Start};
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

struct Source<'a> {
    index: usize,
    candidate: &'a Candidate<'a>,
    file: Rc<SourceFile>,
    /// The names and paths by which other files can call it.
    offers: Names,
    /// The names and paths that it calls in other files.
    wants: Names,
}

/// Each is qualified by its language's key.
type Names = HashSet<String>;

/// The places of the candidates that are left. More than one is a doubt.
pub(super) fn choose(
    reader: &Reader<'_>,
    candidates: &[Candidate<'_>],
    has_other_problems: bool,
) -> Result<Vec<usize>, BuildError> {
    if candidates.len() == 1 {
        return Ok(vec![0]);
    }
    let all = candidates.iter().enumerate();
    let all = all.map(|(index, candidate)| Source::read(reader, index, candidate));
    let all = all.collect::<Result<Vec<_>, _>>()?;
    let entry = reader.source.entry.as_deref();
    let is_entry = |one: &&Source<'_>| {
        entry.is_some_and(|entry| is_entry(one.candidate.path, &one.file.outline, entry))
    };
    let mut left = Vec::from_iter(all.iter().filter(is_entry));
    if left.is_empty() {
        left.extend(all.iter().filter(|one| one.candidate.scope.is_some()));
        // A script beside sources builds or tests them, and a template was left empty.
        let is_script = |one: &Source<'_>| ending(one.candidate.path) == "sh";
        if left.iter().any(|one| !is_script(one) && !one.yields()) {
            narrow(&mut left, |one| !is_script(one));
        }
        narrow(&mut left, |one| {
            one.is_named(Likeness::Same) || !is_tooling(one.candidate.path)
        });
        narrow(&mut left, |one| !one.file.text.trim_ascii().is_empty());
        // `a.cpp` and `a/main.cpp` are two submissions, whatever else their names say.
        if !share_a_scope(&left) {
            narrow(&mut left, |one| !one.yields());
        }
        if share_a_scope(&left) && !narrow_to_driven(reader, &mut left)? {
            add_callers(&mut left, &all, has_other_problems);
            narrow_to_start(&mut left);
        }
        narrow(&mut left, |one| !one.yields());
    }
    Ok(left.iter().map(|one| one.index).collect())
}

fn share_a_scope(sources: &[&Source<'_>]) -> bool {
    BTreeSet::from_iter(sources.iter().map(|one| &one.candidate.scope)).len() == 1
}

/// `entry` is a file with or without its ending, a module or a class.
pub(super) fn is_entry(path: &Path, outline: &Outline, entry: &str) -> bool {
    path.ends_with(entry)
        || path.with_extension("").ends_with(entry.replace('.', "/"))
        || entry_class(path, outline, entry).is_some()
}

/// Keeps the file that the problem's driver calls. Returns whether there is a driver.
fn narrow_to_driven(reader: &Reader<'_>, left: &mut Vec<&Source<'_>>) -> Result<bool, BuildError> {
    let languages = left.iter().map(|one| one.candidate.language);
    let languages = BTreeMap::from_iter(languages.map(|language| (&language.id, language)));
    let (mut driven, mut called, mut replaced) = (Vec::new(), Names::new(), Vec::new());
    for (id, language) in languages {
        if let Some((extra, file)) = driver(reader, language)? {
            driven.push(id);
            called.extend(wants(extra.name.as_ref(), &file.outline, language));
            replaced.extend(extra_files(reader, language));
        }
    }
    if driven.is_empty() {
        return Ok(false);
    }
    narrow(left, |one| driven.contains(&&one.candidate.language.id));
    narrow(left, |one| submission_stem(reader) == Some(one.stem()));
    narrow(left, |one| one.is_among(&called));
    narrow(left, |one| {
        !replaced
            .iter()
            .any(|extra| one.candidate.path.ends_with(&extra.name))
    });
    narrow(left, |one| one.file.outline.start != Start::Yes);
    narrow_by_name(left);
    narrow_by_calls(left, |_| true);
    // A driver that calls several files gets them all, unless they define the same.
    let mut signatures = HashSet::new();
    let mut definitions = left.iter().flat_map(|one| &one.file.outline.definitions);
    if left[0].is_among(&called) && definitions.all(|it| signatures.insert(&it.signature)) {
        left.truncate(1);
    }
    Ok(true)
}

/// The file that is named after the problem may hold only functions for another.
fn add_callers<'s, 'a>(
    left: &mut Vec<&'s Source<'a>>,
    all: &'s [Source<'a>],
    has_other_problems: bool,
) {
    let offers = |only_libraries: bool| {
        let offering = left
            .iter()
            .filter(|one| !only_libraries || one.lacks_start());
        Names::from_iter(offering.flat_map(|one| one.offers.iter().cloned()))
    };
    // Beside several problems, `main` may be a menu that calls them all.
    let (to_main, to_others) = (offers(has_other_problems), offers(true));
    left.extend(all.iter().filter(|one| {
        let offers = if one.is_main() { &to_main } else { &to_others };
        one.candidate.scope.is_none()
            && !is_tooling(one.candidate.path)
            && !one.lacks_start()
            && !one.wants.is_disjoint(offers)
    }));
}

fn narrow_to_start(left: &mut Vec<&Source<'_>>) {
    let mut surest = BTreeMap::new();
    for one in left.iter() {
        let known = surest
            .entry(&one.candidate.language.id)
            .or_insert(Start::No);
        *known = one.start().max(*known);
    }
    narrow(left, |one| {
        one.start() == surest[&one.candidate.language.id]
    });
    narrow_by_calls(left, |one| one.is_main());
    narrow_by_name(left);
    narrow_by_calls(left, |_| true);
    narrow(left, |one| !one.yields());
    if (left.iter()).all(|one| one.candidate.language.id == left[0].candidate.language.id) {
        narrow(left, |one| one.file.outline.start == Start::Yes);
    }
}

fn narrow_by_name(left: &mut Vec<&Source<'_>>) {
    narrow(left, |one| one.is_named(Likeness::Same));
    narrow(left, |one| one.is_main());
    narrow(left, |one| {
        ["solution", "sol"].contains(&one.stem().to_lowercase().as_str())
    });
    narrow(left, |one| one.is_named(Likeness::Within));
}

/// Drops the files that a caller among them calls.
fn narrow_by_calls(left: &mut Vec<&Source<'_>>, is_caller: impl Fn(&Source<'_>) -> bool) {
    let callers = left.iter().filter(|one| is_caller(one));
    let called = Names::from_iter(callers.flat_map(|one| one.wants.iter().cloned()));
    narrow(left, |one| !one.is_among(&called));
}

/// Keeps those that pass, unless none does.
fn narrow(left: &mut Vec<&Source<'_>>, test: impl Fn(&Source<'_>) -> bool) {
    if left.iter().any(|one| test(one)) {
        left.retain(|one| test(one));
    }
}

impl<'a> Source<'a> {
    fn read(
        reader: &Reader<'_>,
        index: usize,
        candidate: &'a Candidate<'a>,
    ) -> Result<Self, BuildError> {
        let Candidate { path, language, .. } = *candidate;
        let file = match reader.code(path, language) {
            // If it is chosen all the same, gathering it gives the reason.
            Err(BuildError::Unusable(_)) => Rc::default(),
            file => file?,
        };
        let tails = path
            .ancestors()
            .skip(1)
            .flat_map(|above| path.strip_prefix(above));
        let tails = tails.map(|tail| format!("/{}", tail.display()));
        let defined = file.outline.definitions.iter().map(|it| it.name.clone());
        let mut offers = Vec::from_iter(tails.chain(defined));
        if language.grammar().is_none() {
            offers.push(format!("/{}", stem(path)));
            offers.extend(language.links_sources().then(|| stem(path).to_owned()));
        }
        let offers = qualified(offers, language);
        Ok(Self {
            wants: &wants(path, &file.outline, language) - &offers,
            index,
            candidate,
            file,
            offers,
        })
    }

    fn stem(&self) -> &str {
        stem(self.candidate.path)
    }

    fn yields(&self) -> bool {
        self.candidate.language.yields
    }

    fn is_main(&self) -> bool {
        is_named_main(self.candidate.path)
    }

    fn is_named(&self, likeness: Likeness) -> bool {
        self.candidate.likeness == Some(likeness)
    }

    fn is_among(&self, called: &Names) -> bool {
        !self.offers.is_disjoint(called)
    }

    /// A script can start without a mark, so its mark counts only after its name.
    fn start(&self) -> Start {
        let (language, start) = (self.candidate.language, self.file.outline.start);
        match language.grammar() {
            // A script called `main` may do nothing but import the rest.
            Some(grammar) if !grammar.needs_main() && self.is_main() => Start::Perhaps,
            Some(grammar) if !grammar.needs_main() => start.min(Start::Perhaps),
            None if language.is_interpreted() || language.main_pattern.is_none() => Start::Perhaps,
            _ => start,
        }
    }

    fn lacks_start(&self) -> bool {
        self.start() == Start::No
    }
}

/// The names that a source uses, and with a slash before them, the paths that it imports.
fn wants(path: &Path, outline: &Outline, language: &Language) -> Names {
    let references = (outline.references.iter()).map(|it| it.path.replace("{stem}", stem(path)));
    let strings = outline
        .strings
        .iter()
        .filter(|_| language.grammar().is_none());
    let names = strings.filter_map(|text| text.rsplit('/').next().map(str::to_owned));
    let paths = references.chain(names).map(|path| {
        let parts = path
            .split('/')
            .filter(|part| !["", ".", ".."].contains(part));
        String::from_iter(parts.flat_map(|part| ["/", part]))
    });
    qualified(paths.chain(outline.uses.iter().cloned()), language)
}

fn qualified(names: impl IntoIterator<Item = String>, language: &Language) -> Names {
    (names
        .into_iter()
        .map(|name| format!("{} {name}", language.id)))
    .collect()
}
