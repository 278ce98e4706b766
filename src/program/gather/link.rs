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
use crate::program::syntax::{Grammar, Start};

/// Each pass over the sources follows at least one more link of the longest chain of calls.
const MOST_PASSES: usize = 100;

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

/// `own` is the folder whose sources are all for this problem.
pub(super) fn add_sources(draft: &mut Draft<'_>, own: &Path) -> Result<(), BuildError> {
    let mut waiting = candidates(draft)?;
    let mut symbols = Symbols {
        is_incomplete: draft.language.grammar().is_none(),
        ..Symbols::default()
    };
    for _ in 0..MOST_PASSES {
        if waiting.is_empty() {
            return Ok(());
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
            return Ok(());
        }
    }
    let reason = format!("has sources that call each other past the limit of {MOST_PASSES} deep");
    Err(unusable(&draft.reader.source.path, reason))
}

/// Where two define the same, the earlier one is taken.
fn candidates(draft: &Draft<'_>) -> Result<Vec<(PathBuf, Rc<SourceFile>)>, BuildError> {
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

    fn needs(&self, path: &Path, file: &SourceFile, draft: &Draft<'_>, own: &Path) -> bool {
        let outline = &file.outline;
        let (known, new): (Vec<_>, Vec<_>) =
            (outline.definitions.iter()).partition(|it| self.signatures.contains(&it.signature));
        let is_known = |owner: &String| owner.is_empty() || self.uses.contains(owner);
        if new
            .iter()
            .any(|it| self.uses.contains(&it.name) && is_known(&it.owner))
        {
            return true;
        }
        if !known.is_empty() || is_tooling(path) {
            return false;
        }
        // What follows is for definitions that the parser missed, or that have no name.
        let is_near = path.starts_with(own) || path.parent() == Some(&draft.folder);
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
