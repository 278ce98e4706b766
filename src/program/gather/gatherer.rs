//! Takes a source through the steps of gathering.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::access::Access;
use super::draft::Draft;
use super::main_file::{self, Candidate};
use super::reader::{Reader, is_executable, is_tooling, stem, unusable};
use super::{data, extras, layout, link, names, references};
use crate::files::{Likeness, Naming};
use crate::program::language::{EXECUTABLE, SCRIPTS};
use crate::program::syntax::Grammar;
use crate::program::{BuildError, Bundle, Cache, Language, Languages, SourcePath};

pub(crate) struct Gathered {
    pub bundle: Bundle,
    /// The real paths of the author's files that are in the bundle.
    pub used: BTreeSet<PathBuf>,
    /// The sources of its folder that are not, by their paths in it.
    pub unused: Vec<PathBuf>,
    /// A data file that a single source names, and that lies beside it.
    pub unseen_data: Option<String>,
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
                let mut draft = Draft::new(
                    &self.reader,
                    &access,
                    language,
                    &listed,
                    access.path.join("run"),
                );
                draft.units.clear();
                draft
            }
            _ => self.start(&access, &listed, language)?,
        };
        let scope = self
            .scope(&access, &draft.submitted)
            .or(access.home.clone());
        extras::add(&mut draft)?;
        references::follow(&mut draft)?;
        let language = draft.language;
        if language.links_sources() || language.grammar().is_none() && !language.is_interpreted() {
            link::add_sources(&mut draft, &scope.unwrap_or_default())?;
        }
        settle_units(&mut draft);
        if access.trusted.is_some() {
            add_rest(&mut draft)?;
        } else {
            data::add_named_files(&mut draft)?;
        }
        names::rename_sources(&mut draft)?;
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
            unseen_data: data::unseen(&draft),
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
            let main = self.main_of_folder(access, listed, language)?;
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

    fn likeness(&self, name: &str) -> Option<Likeness> {
        let problem = self.source.problem.as_ref()?;
        let naming = Naming::new([(problem.id.as_str(), problem.title.as_deref())].into_iter());
        Some(naming.problem_of(name)?.1)
    }

    /// The outermost file or folder of the program that holds `file` and is named after the problem.
    fn scope(&self, access: &Access<'_>, file: &Path) -> Option<PathBuf> {
        let home = access.home.as_ref()?;
        let is_named = |path: &&Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            self.likeness(if *path == file { stem(file) } else { &name }) == Some(Likeness::Same)
        };
        let inside = file.ancestors().take_while(|path| path != home);
        inside.filter(is_named).last().map(Path::to_owned)
    }

    fn main_of_folder<'l>(
        &self,
        access: &Access<'_>,
        listed: &'l [PathBuf],
        language: Option<&'a Language>,
    ) -> Result<&'l Path, BuildError> {
        let candidate = |path: &'l PathBuf| {
            let by_ending = || self.reader.languages.by_ending(path).map(|it| &**it);
            let language = language.map_or_else(by_ending, |it| it.is_code(path).then_some(it))?;
            Some(Candidate {
                path,
                language,
                scope: self.scope(access, path),
                likeness: self.likeness(stem(path)),
            })
        };
        let mut candidates = Vec::from_iter(listed.iter().filter_map(candidate));
        let is_written = |one: &Candidate<'_>| {
            let file = self.reader.code(one.path, one.language);
            !file.is_ok_and(|file| file.text.trim_ascii().is_empty())
        };
        if !(candidates.iter()).any(|one| one.scope.is_some() && is_written(one)) {
            (candidates.iter_mut()).for_each(|one| one.scope = Some(PathBuf::new()));
        }
        let refuse = |reason: String| Err(unusable(&self.source.path, reason));
        let left = self.main_files(&candidates, false)?;
        let left = Vec::from_iter(left.into_iter().map(|index| &candidates[index]));
        let names = BTreeSet::from_iter(left.iter().map(|one| one.language.name.as_str()));
        let main = match left[..] {
            [] => {
                let language = language.map_or("a known language", |it| &it.name);
                return refuse(format!("holds no source file in {language}"));
            }
            [only] => only,
            _ if names.len() > 1 => {
                let names = Vec::from_iter(names).join(" and ");
                return refuse(format!("mixes {names}; name one file, or call it main"));
            }
            // Other judges take the first, for the programs of their packages.
            [first, ..] if access.trusted.is_some() => first,
            _ => {
                let paths = left
                    .iter()
                    .filter_map(|one| one.path.strip_prefix(&access.path).ok());
                let paths = Vec::from_iter(paths.take(5).map(Path::to_string_lossy)).join(", ");
                return refuse(format!(
                    "has no clear main file among {paths}; name one file, or call it main"
                ));
            }
        };
        if let Some(entry) = self
            .source
            .entry
            .as_ref()
            .filter(|_| self.source.problem.is_some())
            && !main_file::is_entry(
                main.path,
                &self.reader.code(main.path, main.language)?.outline,
                entry,
            )
            && extras::driver(&self.reader, main.language)?.is_none()
        {
            return refuse(format!(
                "has no file or class `{entry}` to start in; mend its entrypoint"
            ));
        }
        let found = listed.iter().find(|path| *path == main.path);
        Ok(found.expect("each candidate is listed"))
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
