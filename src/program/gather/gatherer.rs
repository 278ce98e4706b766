//! Takes a source through the steps of gathering.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::access::Access;
use super::draft::Draft;
use super::main_file::{self, Candidate};
use super::reader::{Reader, is_executable, is_tooling, unusable};
use super::{data, extras, folder, layout, link, names, references};
use crate::files::Likeness;
use crate::program::language::{EXECUTABLE, SCRIPTS};
use crate::program::syntax::Grammar;
use crate::program::{BuildError, Bundle, Cache, Language, Languages, SourcePath};

pub(crate) struct Gathered {
    pub bundle: Bundle,
    /// The real paths of the author's files that are in the bundle.
    pub used: BTreeSet<PathBuf>,
    /// The sources of its folder that are not, by their paths in it.
    pub unused: Vec<PathBuf>,
    /// The real paths of data files that it names and does not get: those beside a single source,
    /// and in a folder those that are named as a test's are.
    pub withheld: BTreeSet<PathBuf>,
}

pub(crate) struct Gatherer<'a> {
    reader: Reader<'a>,
    source: &'a SourcePath,
    is_confined: bool,
}

impl<'a> Gatherer<'a> {
    pub fn new(
        source: &'a SourcePath,
        languages: &'a Languages,
        cache: &'a Cache,
        is_confined: bool,
    ) -> Self {
        Self {
            reader: Reader::new(source, languages, cache),
            source,
            is_confined,
        }
    }

    pub fn main_files(
        &self,
        candidates: &[Candidate<'_>],
        has_other_problems: bool,
    ) -> Result<Vec<usize>, BuildError> {
        main_file::choose(&self.reader, candidates, has_other_problems)
    }

    pub fn gather(&self) -> Result<Gathered, BuildError> {
        let access = Access::new(self.source, self.is_confined)?;
        let listed = access.list(self.source)?;
        let has = |name: &str| listed.contains(&access.path.join(name));
        let has_scripts = access.trusted.is_some() && (has("build") || has("run"));
        let language = (self.source.language.as_deref()).or(has_scripts.then_some(SCRIPTS));
        let language = language.map(|name| self.named(name)).transpose()?;
        let mut draft = match language {
            Some(language) if language.id == SCRIPTS => {
                let main = access.path.join("run");
                let mut draft = Draft::new(&self.reader, &access, language, &listed, main);
                draft.units.clear();
                draft
            }
            _ => self.start(&access, &listed, language)?,
        };
        let scope = folder::scope(self.source, &access, &draft.submitted, Likeness::Within);
        let scope = scope.or(access.home.clone());
        extras::add(&mut draft)?;
        references::follow(&mut draft)?;
        let language = draft.language;
        // A compiler whose language has no grammar may look for the other sources itself.
        let is_compiled = language.grammar().is_none() && !language.is_interpreted();
        let mut spare = Vec::new();
        if language.id != SCRIPTS && (language.links_sources() || is_compiled) {
            spare = link::add_sources(&mut draft, &scope.unwrap_or_default())?;
        }
        settle_units(&mut draft);
        if access.trusted.is_some() || language.id == SCRIPTS {
            add_rest(&mut draft)?;
        } else {
            data::add_named_files(&mut draft)?;
        }
        names::rename_sources(&mut draft)?;
        link::add_spare_sources(&mut draft, spare)?;
        let bundle = Bundle {
            not_utf8: draft.not_utf8.clone(),
            main_class: names::main_class(&draft)?,
            ..layout::bundle(&draft)
        };
        let unused = self.unused(&draft);
        if access.home.is_some() {
            let path = self.source.path.display();
            tracing::info!(
                "{path}: main file {}, built from {:?}, not used: {unused:?}",
                bundle.main,
                bundle.units
            );
        }
        Ok(Gathered {
            bundle,
            unused,
            withheld: draft.withheld,
            used: draft.used,
        })
    }

    fn named(&self, name: &str) -> Result<&'a Language, BuildError> {
        Ok((self.reader.languages.named(name)).map_err(BuildError::Unusable)?)
    }

    /// A draft that holds the main file.
    fn start<'d>(
        &'d self,
        access: &'d Access<'d>,
        listed: &'d [PathBuf],
        language: Option<&'a Language>,
    ) -> Result<Draft<'d>, BuildError> {
        let (main, shown) = if access.path.is_dir() {
            let main = folder::main_file(&self.reader, access, listed, language)?;
            let inside = main.strip_prefix(&access.path).unwrap_or(main);
            (main, self.source.path.join(inside))
        } else {
            (access.path.as_path(), self.source.path.clone())
        };
        let text = self.reader.text(main)?;
        if text.trim_ascii().is_empty() {
            return Err(unusable(&shown, "is empty"));
        }
        let language = match (language, self.reader.languages.of_file(&shown, &text)) {
            (Some(language), _) => language,
            _ if is_executable(&text) => self.named(EXECUTABLE)?,
            (None, Some(language)) => language,
            _ if text.starts_with(b"#!") => self.named(EXECUTABLE)?,
            _ if text.starts_with(b"MZ") => {
                return Err(unusable(
                    &shown,
                    "is a Windows program; give its source instead",
                ));
            }
            _ => {
                let advice = "give it a known ending or --language; `grader doctor` lists them";
                return Err(unusable(
                    &shown,
                    format_args!("is in no known language; {advice}"),
                ));
            }
        };
        let mut draft = Draft::new(&self.reader, access, language, listed, main.to_owned());
        draft.add(main, Rc::new(self.reader.outlined(text, language)?));
        Ok(draft)
    }

    fn unused(&self, draft: &Draft<'_>) -> Vec<PathBuf> {
        let home = draft.access.home.as_deref().unwrap_or(Path::new(""));
        let is_unused = |path: &&PathBuf| {
            !draft.used.contains(*path)
                && !draft.extra.contains_key(*path)
                && !is_tooling(path)
                && (self.reader.languages.by_ending(path))
                    .is_some_and(|it| it.id != "shell" || it.id == draft.language.id)
        };
        let unused = draft.listed.iter().filter(is_unused);
        (unused.filter_map(|path| path.strip_prefix(home).ok().map(Path::to_owned))).collect()
    }
}

/// An included source is compiled with the one that includes it, and an imported one is checked.
fn settle_units(draft: &mut Draft<'_>) {
    if draft.language.is_interpreted() {
        let is_module = |it: &&PathBuf| draft.language.is_code(it) && !draft.units.contains(it);
        let modules = Vec::from_iter(draft.included.iter().filter(is_module).cloned());
        draft.units.extend(modules);
    } else if matches!(draft.language.grammar(), Some(Grammar::C | Grammar::Cpp)) {
        (draft.units).retain(|unit| *unit == draft.main || !draft.included.contains(unit));
    }
    (draft.units).sort_by_key(|unit| (draft.extra.contains_key(unit), *unit != draft.submitted));
}

/// A problem's own program may open any file of its folder.
fn add_rest(draft: &mut Draft<'_>) -> Result<(), BuildError> {
    for path in draft.listed {
        if !draft.used.contains(path) && !draft.files.contains_key(path) {
            draft.add(path, draft.reader.file(path, draft.language)?);
        }
    }
    references::follow(draft)
}
