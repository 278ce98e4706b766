//! Reads a source file or folder, with what it includes, into a bundle.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::language::{EXECUTABLE, SCRIPTS};
use super::references::{Scanner, expand};
use super::{Applies, BuildError, Bundle, Language, Languages, Reach, SourcePath, java};
use crate::files::{MIB, Size, copy_clean, ending, is_clutter, read_limited};

const MOST_FILES: usize = 10_000;
const MOST_SOURCE_BYTES: u64 = 64 * MIB;
const MOST_EXECUTABLE_BYTES: u64 = 512 * MIB;
const DEEPEST: usize = 32;

/// Folders of a project that hold no part of the program.
const NOT_SOURCES: [&str; 7] = [
    "target",
    "build",
    "out",
    "venv",
    "test",
    "tests",
    "cmake-build-debug",
];

/// Files by their real paths.
type Texts = BTreeMap<PathBuf, Vec<u8>>;

struct Gathering<'a> {
    source: &'a SourcePath,
    languages: &'a Languages,
    /// The real folder that the program lies in.
    folder: PathBuf,
    /// The real folder in which it may use any file.
    trusted: Option<PathBuf>,
    is_confined: bool,
    texts: Texts,
    bytes: u64,
}

pub(super) fn gather(
    source: &SourcePath,
    languages: &Languages,
    is_confined: bool,
) -> Result<Bundle, BuildError> {
    let cannot = |error| unusable(&source.path, format_args!("cannot be read: {error}"));
    let real: PathBuf = source.path.canonicalize().map_err(cannot)?;
    let is_folder: bool = real.is_dir();
    let mut gathering = Gathering {
        source,
        languages,
        folder: if is_folder {
            real.clone()
        } else {
            real.with_file_name("")
        },
        trusted: match &source.reach {
            Reach::Within(root) => root.canonicalize().ok(),
            _ => None,
        },
        is_confined,
        texts: Texts::new(),
        bytes: 0,
    };
    let (language, units): (&Language, Vec<PathBuf>) = if is_folder {
        gathering.read_folder()?
    } else {
        (gathering.read_file(&real)?, vec![real])
    };
    gathering.follow_references(language)?;
    gathering.into_bundle(language, &units)
}

fn unusable(path: &Path, reason: impl Display) -> BuildError {
    BuildError::Unusable(format!("{} {reason}", path.display()))
}

impl<'a> Gathering<'a> {
    fn named(&self, name: &str) -> Result<&'a Language, BuildError> {
        let language = self.languages.named(name).map_err(BuildError::Unusable)?;
        Ok(language)
    }

    fn read(&mut self, path: &Path) -> Result<Vec<u8>, BuildError> {
        let cannot = |error| unusable(path, format_args!("cannot be read: {error}"));
        if !path.metadata().map_err(cannot)?.is_file() {
            return Err(unusable(path, "is not a regular file"));
        }
        let is_source: bool = self.languages.by_ending(path).is_some();
        let most: u64 = if is_source {
            MOST_SOURCE_BYTES
        } else {
            MOST_EXECUTABLE_BYTES
        };
        let saved: Vec<u8> = read_limited(path, most).map_err(cannot)?;
        self.bytes += saved.len() as u64;
        if self.bytes > MOST_EXECUTABLE_BYTES || self.texts.len() >= MOST_FILES {
            let limit = Size(MOST_EXECUTABLE_BYTES);
            let reason = format!("is past the limit of {MOST_FILES} files or {limit}");
            return Err(unusable(&self.source.path, reason));
        }
        let is_text = |language: &std::sync::Arc<Language>| language.is_source_or_header(path);
        if !saved.starts_with(b"#!") && !self.languages.iter().any(is_text) {
            return Ok(saved);
        }
        let mut text: Vec<u8> = Vec::with_capacity(saved.len());
        copy_clean(saved.as_slice(), &mut text).map_err(cannot)?;
        super::fill_constants(&text, &self.source.constants).map_err(cannot)
    }

    fn read_file(&mut self, real: &Path) -> Result<&'a Language, BuildError> {
        let path: &Path = &self.source.path;
        let text: Vec<u8> = self.read(real)?;
        if text.trim_ascii().is_empty() {
            return Err(unusable(path, "is empty"));
        }
        let language: &Language = match (&self.source.language, self.languages.of_file(path, &text))
        {
            (Some(name), _) => self.named(name)?,
            _ if text.starts_with(b"\x7fELF") => self.named(EXECUTABLE)?,
            (None, Some(language)) => language,
            _ if text.starts_with(b"#!") => self.named(EXECUTABLE)?,
            _ if text.starts_with(b"MZ") => {
                return Err(unusable(
                    path,
                    "is a Windows program; give its source instead",
                ));
            }
            _ => {
                let advice = "give it a known ending or --language; `grader doctor` lists them";
                return Err(unusable(
                    path,
                    format_args!("is in no known language; {advice}"),
                ));
            }
        };
        self.texts.insert(real.to_owned(), text);
        Ok(language)
    }

    fn list_folder(&self) -> Result<Vec<PathBuf>, BuildError> {
        let is_wanted = |entry: &walkdir::DirEntry| {
            let is_output = || NOT_SOURCES.iter().any(|name| entry.file_name() == *name);
            entry.depth() == 0
                || !(is_clutter(entry.file_name()) || entry.file_type().is_dir() && is_output())
        };
        let walk = walkdir::WalkDir::new(&self.folder).max_depth(DEEPEST);
        let mut files: Vec<PathBuf> = Vec::new();
        for (count, entry) in walk.into_iter().filter_entry(is_wanted).enumerate() {
            let entry = entry.map_err(|error| unusable(&self.source.path, error))?;
            if count > MOST_FILES {
                let reason = format!("holds more than the limit of {MOST_FILES} files");
                return Err(unusable(&self.source.path, reason));
            }
            if entry.depth() == DEEPEST && entry.file_type().is_dir() {
                let reason = format!("is more than the limit of {DEEPEST} folders deep");
                return Err(unusable(&self.source.path, reason));
            }
            let stays_inside = || {
                let target: PathBuf = entry.path().canonicalize().unwrap_or_default();
                target.is_file() && (target.starts_with(&self.folder) || self.trusts(&target))
            };
            if entry.file_type().is_file() || entry.file_type().is_symlink() && stays_inside() {
                files.push(entry.path().to_owned());
            }
        }
        files.sort();
        Ok(files)
    }

    fn read_folder(&mut self) -> Result<(&'a Language, Vec<PathBuf>), BuildError> {
        let files: Vec<PathBuf> = self.list_folder()?;
        let has = |name: &str| files.contains(&self.folder.join(name));
        let language: &Language = match &self.source.language {
            Some(name) => self.named(name)?,
            None if self.trusted.is_some() && (has("build") || has("run")) => {
                self.named(SCRIPTS)?
            }
            None => self.language_of(&files)?,
        };
        for file in &files {
            if self.trusted.is_some() || language.is_source_or_header(file) {
                let text: Vec<u8> = self.read(file)?;
                self.texts.insert(file.clone(), text);
            }
        }
        let of_kind = |test: fn(&Language, &Path) -> bool| -> Vec<PathBuf> {
            files
                .iter()
                .filter(|file| test(language, file))
                .cloned()
                .collect()
        };
        let mut units: Vec<PathBuf> = of_kind(Language::is_source);
        if units.is_empty() {
            units = of_kind(Language::is_source_or_header);
        }
        Ok((language, units))
    }

    fn language_of(&self, files: &[PathBuf]) -> Result<&'a Language, BuildError> {
        let among = |test: &dyn Fn(&Path) -> bool| -> BTreeMap<&str, &'a Language> {
            (files.iter().filter(|file| test(file)))
                .filter_map(|file| self.languages.by_ending(file))
                .map(|language| (language.name.as_str(), &**language))
                .collect()
        };
        // A script beside sources usually builds or tests them.
        let choices = [
            among(&is_named_main),
            among(&|file| ending(file) != "sh"),
            among(&|_| true),
        ];
        let found = choices.into_iter().find(|found| !found.is_empty());
        let found: Vec<&Language> = found.unwrap_or_default().into_values().collect();
        match found[..] {
            [only] => Ok(only),
            [] => Err(unusable(
                &self.source.path,
                "holds no source file in a known language",
            )),
            _ => {
                let names: Vec<&str> = found.iter().map(|each| each.name.as_str()).collect();
                let reason = format!(
                    "mixes {}; name one file, or call it main",
                    names.join(" and ")
                );
                Err(unusable(&self.source.path, reason))
            }
        }
    }

    fn trusts(&self, real: &Path) -> bool {
        !self.is_confined
            || self
                .trusted
                .as_ref()
                .is_some_and(|root| real.starts_with(root))
    }

    fn may_use(&self, real: &Path, language: &Language) -> bool {
        let is_near: bool = self.source.reach != Reach::Alone && real.starts_with(&self.folder);
        let mut libraries = language
            .libraries
            .iter()
            .filter_map(|path| path.canonicalize().ok());
        self.trusts(real)
            || is_near && language.is_source_or_header(real)
            || libraries.any(|library| real.starts_with(library))
    }

    fn follow_references(&mut self, language: &Language) -> Result<(), BuildError> {
        let scanner = Scanner::new(language)?;
        let mut waiting: Vec<PathBuf> = self.texts.keys().cloned().collect();
        while let Some(file) = waiting.pop() {
            for name in scanner.candidates(&file, &self.texts[&file]) {
                for base in BTreeSet::from([file.with_file_name(""), self.folder.clone()]) {
                    for path in expand(base.join(&name), language) {
                        waiting.extend(self.include(&path, language)?);
                    }
                }
            }
        }
        Ok(())
    }

    /// Reads a file that a source may mean, and returns its place if it is new.
    fn include(&mut self, path: &Path, language: &Language) -> Result<Option<PathBuf>, BuildError> {
        let Ok(real) = path.canonicalize() else {
            return Ok(None);
        };
        // A link keeps the name by which the source knows it.
        let above: PathBuf = path.with_file_name("").canonicalize().unwrap_or_default();
        let place: PathBuf = above.join(path.file_name().unwrap_or_default());
        if !real.is_file() || self.texts.contains_key(&place) || !self.may_use(&real, language) {
            return Ok(None);
        }
        let text: Vec<u8> = self.read(&real)?;
        // `#include <stack>` does not mean the program that was built from stack.cpp.
        if text.starts_with(b"\x7fELF") {
            return Ok(None);
        }
        self.texts.insert(place.clone(), text);
        Ok(Some(place))
    }

    fn into_bundle(mut self, language: &Language, units: &[PathBuf]) -> Result<Bundle, BuildError> {
        let holds_all = |above: &&Path| self.texts.keys().all(|file| file.starts_with(above));
        let root: PathBuf = self
            .folder
            .ancestors()
            .find(holds_all)
            .unwrap_or(&self.folder)
            .into();
        let name = |path: &Path| {
            path.strip_prefix(&root)
                .unwrap_or(path)
                .to_string_lossy()
                .into_owned()
        };
        let texts: Texts = std::mem::take(&mut self.texts);
        let mut bundle = Bundle {
            language: language.id.clone(),
            standard: self.source.standard,
            main: String::new(),
            units: units.iter().map(|unit| name(unit)).collect(),
            files: texts
                .into_iter()
                .map(|(path, text)| (name(&path), text))
                .collect(),
        };
        if language.id == SCRIPTS {
            bundle.main = "run".into();
        } else {
            bundle.main = self.main_among(&bundle.units, &bundle, language)?;
            rename_main(&mut bundle, language, self.source.save_as.as_deref());
        }
        self.add_extra_files(&mut bundle, language, &name(&self.folder))?;
        Ok(bundle)
    }

    fn main_among(
        &self,
        units: &[String],
        bundle: &Bundle,
        language: &Language,
    ) -> Result<String, BuildError> {
        if let [only] = units {
            return Ok(only.clone());
        }
        let pattern = (language.main_pattern.as_ref())
            .map(|pattern| language.regex(pattern))
            .transpose()?;
        let is_entry = |unit: &str| {
            let entry: Option<&String> = self.source.entry.as_ref();
            entry.is_some_and(|entry| {
                Path::new(unit).ends_with(entry)
                    || Path::new(unit).with_extension("").ends_with(entry)
            })
        };
        let tests: [&dyn Fn(&str) -> bool; 4] = [
            &is_entry,
            &|unit| is_named_main(Path::new(unit)),
            &|unit| {
                pattern
                    .as_ref()
                    .is_some_and(|pattern| pattern.is_match(&bundle.files[unit]))
            },
            // As other judges do, for the programs of their packages.
            &|unit| self.trusted.is_some() && unit == units[0],
        ];
        for test in tests {
            if let [only] = units
                .iter()
                .filter(|unit| test(unit))
                .collect::<Vec<&String>>()[..]
            {
                return Ok(only.clone());
            }
        }
        let reason: String = match units {
            [] => format!("holds no {} source", language.name),
            _ => format!(
                "has no clear main file among {}; name one file, or call it main",
                units[..units.len().min(5)].join(", ")
            ),
        };
        Err(unusable(&self.source.path, reason))
    }

    fn add_extra_files(
        &mut self,
        bundle: &mut Bundle,
        language: &Language,
        folder: &str,
    ) -> Result<(), BuildError> {
        let source: &SourcePath = self.source;
        let own = Applies::Language(language.id.clone());
        let has_own: bool = source.extra.iter().any(|extra| extra.applies == own);
        let applies = if has_own { own } else { Applies::Otherwise };
        for extra in &source.extra {
            if extra.applies != Applies::Always && extra.applies != applies {
                continue;
            }
            let text: Vec<u8> = self.read(&extra.path)?;
            let name: String = Path::new(folder)
                .join(&extra.name)
                .to_string_lossy()
                .into_owned();
            if extra.applies == Applies::Always && bundle.units == [name.as_str()] {
                // Replacing the only source would leave nothing to judge.
                rename_main(bundle, language, Some("submission"));
            }
            if language.is_source(Path::new(&name)) {
                let pattern = language
                    .main_pattern
                    .as_ref()
                    .map(|pattern| language.regex(pattern));
                let has_main: bool = pattern
                    .transpose()?
                    .is_some_and(|pattern| pattern.is_match(&text));
                if has_main || is_named_main(Path::new(&name)) {
                    bundle.main.clone_from(&name);
                }
                if !bundle.units.contains(&name) {
                    bundle.units.push(name.clone());
                }
            }
            bundle.files.insert(name, text);
        }
        Ok(())
    }
}

fn is_named_main(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default();
    stem.eq_ignore_ascii_case("main") || stem == "__main__"
}

/// Gives the main file the name that its compiler or the problem's extra files need.
fn rename_main(bundle: &mut Bundle, language: &Language, stem: Option<&str>) {
    let name: String = match (stem, &language.save_as, language.endings.first()) {
        (_, Some(name), _) if name.contains("{public_class}") => {
            name.replace("{public_class}", &java::classes(bundle.main_text()).public)
        }
        (Some(stem), _, Some(ending)) => format!("{stem}.{ending}"),
        (_, Some(name), _) => name.clone(),
        _ => return,
    };
    let renamed: String = Path::new(&bundle.main)
        .with_file_name(name)
        .to_string_lossy()
        .into_owned();
    if !bundle.files.contains_key(&renamed)
        && let Some(text) = bundle.files.remove(&bundle.main)
    {
        bundle.units.retain(|unit| *unit != bundle.main);
        bundle.units.push(renamed.clone());
        bundle.files.insert(renamed.clone(), text);
        bundle.main = renamed;
    }
}
