//! Chooses the sources of a folder that are compiled with its main file.
//!
//! A source is taken when it defines something that the program uses and still lacks. So drafts,
//! unit tests and other programs stay out, whether or not they compile.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::draft::{Draft, distance};
use super::reader::{SourceFile, is_tooling, stem, unusable};
use super::references;
use crate::program::BuildError;
use crate::program::syntax::{Definition, Grammar, Start};

/// Each pass over the sources follows at least one more link of the longest chain of calls.
const MOST_PASSES: usize = 100;
const MOST_SPARE_BYTES: usize = 1 << 20;

/// What the files that were taken so far use and define.
#[derive(Default)]
struct Symbols {
    counted: HashSet<PathBuf>,
    uses: HashSet<String>,
    signatures: HashSet<String>,
    headers: HashSet<OsString>,
    header_stems: HashSet<String>,
    /// Whether a file may use names that are not known.
    is_incomplete: bool,
}

/// Sources with their paths.
pub(super) type Sources = Vec<(PathBuf, Rc<SourceFile>)>;

/// `own` is the folder whose sources are all for this problem. Returns those that seem unneeded,
/// and would not clash with the rest.
pub(super) fn add_sources(draft: &mut Draft<'_>, own: &Path) -> Result<Sources, BuildError> {
    let mut waiting = candidates(draft)?;
    let mut symbols = Symbols {
        is_incomplete: draft.language.grammar().is_none(),
        ..Symbols::default()
    };
    for _ in 0..MOST_PASSES {
        if waiting.is_empty() {
            return Ok(waiting);
        }
        let before = draft.units.len();
        symbols.count_new_files(draft);
        for (path, file) in std::mem::take(&mut waiting) {
            if draft.included.contains(&path) {
                continue;
            }
            if !symbols.needs(&path, &file, draft, own) {
                waiting.push((path, file));
                continue;
            }
            draft.add(&path, file);
            draft.units.push(path);
            references::follow(draft)?;
            symbols.count_new_files(draft);
        }
        if draft.units.len() == before {
            waiting.retain(|(path, file)| {
                is_near(path, draft, own) && !is_tooling(path) && !symbols.clashes_with(file)
            });
            return Ok(waiting);
        }
    }
    let reason = format!("has sources that call each other past the limit of {MOST_PASSES} deep");
    Err(unusable(&draft.reader.source.path, reason))
}

/// A macro can hide a definition from the parser, so a build that fails is tried with these too.
pub(super) fn add_spare_sources(draft: &mut Draft<'_>, spare: Sources) -> Result<(), BuildError> {
    // Java has no macros, and its compiler would find the files unasked.
    if draft.language.grammar() == Some(Grammar::Java) {
        return Ok(());
    }
    let (used, not_utf8) = (draft.used.clone(), draft.not_utf8.clone());
    let mut size = 0;
    for (path, file) in spare {
        size += file.text.len();
        // Another source may have been given this name.
        let is_free = draft.files.get(&path).is_none_or(|it| it.text == file.text);
        if size <= MOST_SPARE_BYTES && is_free && !draft.units.contains(&path) {
            draft.add(&path, file);
            draft.spare_units.push(path);
        }
    }
    references::follow(draft)?;
    (draft.spare_units).retain(|unit| !draft.included.contains(unit));
    (draft.used, draft.not_utf8) = (used, not_utf8);
    Ok(())
}

fn is_near(path: &Path, draft: &Draft<'_>, own: &Path) -> bool {
    path.starts_with(own) || path.parent() == Some(&draft.folder)
}

/// Where two define the same, the earlier one is taken.
fn candidates(draft: &Draft<'_>) -> Result<Sources, BuildError> {
    let grammar = draft.language.grammar();
    let main = &draft.files[&draft.main].outline;
    let mut found = Vec::new();
    for path in draft.listed {
        let is_taken = draft.units.contains(path) || draft.extra.contains_key(path);
        let was_renamed = draft.used.contains(path) && !draft.files.contains_key(path);
        let is_other_package = grammar == Some(Grammar::Go)
            && (path.parent() != Some(&draft.folder) || stem(path).ends_with("_test"));
        if !draft.language.is_source(path) || is_taken || was_renamed || is_other_package {
            continue;
        }
        let file = match draft.reader.code(path, draft.language) {
            Ok(file) => file,
            Err(error @ BuildError::Unusable(_)) => {
                tracing::info!("passed over: {error}");
                continue;
            }
            Err(error) => return Err(error),
        };
        // Any number of classes can have a `main`.
        let is_program = file.outline.start == Start::Yes
            && (grammar.is_some() || main.start == Start::Yes)
            && !matches!(grammar, Some(Grammar::Java | Grammar::Kotlin));
        if !is_program {
            found.push((path.clone(), file));
        }
    }
    let is_header = |path: &&PathBuf| {
        draft.language.is_source_or_header(path) && !draft.language.is_source(path)
    };
    let headers = draft.listed.iter().filter(is_header);
    let headers = HashSet::<&str>::from_iter(headers.map(|path| stem(path)));
    found.sort_by_cached_key(|(path, file)| {
        let mut names = file.outline.definitions.iter();
        let is_named = headers.contains(stem(path)) || names.any(|it| it.name == stem(path));
        (
            is_tooling(path),
            distance(&draft.submitted, path),
            !is_named,
        )
    });
    Ok(found)
}

impl Symbols {
    fn count_new_files(&mut self, draft: &Draft<'_>) {
        for place in draft.units.iter().chain(&draft.included) {
            if self.counted.contains(place) {
                continue;
            }
            self.counted.insert(place.clone());
            let outline = &draft.files[place].outline;
            self.uses.extend(outline.uses.iter().cloned());
            let signatures = outline.definitions.iter().map(|it| it.signature.clone());
            self.signatures.extend(signatures);
            self.is_incomplete |= outline.is_partial;
            if !draft.language.is_source(place) {
                self.headers
                    .extend(place.file_name().map(ToOwned::to_owned));
                self.header_stems.insert(stem(place).to_owned());
            }
        }
    }

    fn clashes_with(&self, file: &SourceFile) -> bool {
        let mut definitions = file.outline.definitions.iter();
        definitions.any(|it| self.signatures.contains(&it.signature))
    }

    fn needs(&self, path: &Path, file: &SourceFile, draft: &Draft<'_>, own: &Path) -> bool {
        let outline = &file.outline;
        let is_mentioned = |name: &String| name.is_empty() || self.uses.contains(name);
        let is_lacking = |it: &Definition| {
            self.uses.contains(&it.name)
                && is_mentioned(&it.owner)
                && !self.signatures.contains(&it.signature)
        };
        if outline.definitions.iter().any(is_lacking) {
            return true;
        }
        if self.clashes_with(file) || is_tooling(path) {
            return false;
        }
        // What follows is for definitions that the parser missed, or that have no name.
        let is_near = is_near(path, draft, own);
        let is_unread =
            self.is_incomplete && path.starts_with(own) || outline.is_partial && is_near;
        let is_mentioned = self.uses.contains(stem(path));
        match draft.language.grammar() {
            _ if is_unread => true,
            Some(Grammar::C | Grammar::Cpp) => {
                let mut headers = outline.references.iter().map(|it| Path::new(&it.path));
                let shares_header =
                    headers.any(|it| it.file_name().is_some_and(|it| self.headers.contains(it)));
                self.header_stems.contains(stem(path)) && (is_near || shares_header)
                    || outline.acts_unnamed && is_near && shares_header
            }
            Some(Grammar::Java) => is_mentioned && outline.definitions.is_empty(),
            Some(_) => outline.acts_unnamed && is_near,
            None => is_mentioned && is_near,
        }
    }
}
