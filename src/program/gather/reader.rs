//! Reads a program's files, within limits, and outlines each source once.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::LazyLock;

use crate::files::{MIB, Size, copy_clean, read_limited};
use crate::program::syntax::{Grammar, MOST_PARSED_BYTES, Outline, Start, outline_of};
use crate::program::{BuildError, Cache, Language, Languages, SourcePath, fill_constants, stamp};

pub(super) const MOST_FILES: usize = 10_000;
const MOST_SOURCE_BYTES: u64 = 64 * MIB;
const MOST_BYTES: u64 = 512 * MIB;
const MOST_PARSED_IN_ALL: u64 = 16 * MIB;

/// Another build of the grader may outline a source differently.
static GRADER_STAMP: LazyLock<String> = LazyLock::new(|| stamp("/proc/self/exe".as_ref()));

#[derive(Clone, Default)]
pub(super) struct SourceFile {
    pub text: Vec<u8>,
    pub outline: Outline,
    /// Whether it is a source that was saved in another encoding than its toolchain reads.
    pub is_not_utf8: bool,
}

pub(super) struct Reader<'a> {
    pub source: &'a SourcePath,
    pub languages: &'a Languages,
    cache: &'a Cache,
    /// By path and language.
    sources: RefCell<HashMap<(PathBuf, String), Rc<SourceFile>>>,
    files_read: Cell<usize>,
    bytes_read: Cell<u64>,
    bytes_parsed: Cell<u64>,
}

pub(super) fn unusable(path: &Path, reason: impl Display) -> BuildError {
    BuildError::Unusable(format!("{} {reason}", path.display()))
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a SourcePath, languages: &'a Languages, cache: &'a Cache) -> Self {
        Self {
            source,
            languages,
            cache,
            sources: RefCell::default(),
            files_read: Cell::default(),
            bytes_read: Cell::default(),
            bytes_parsed: Cell::default(),
        }
    }

    /// Code loses its editor's marks and gets the constants. Any other file stays as it is.
    pub fn text(&self, path: &Path) -> Result<Vec<u8>, BuildError> {
        let cannot = |error| unusable(path, format_args!("cannot be read: {error}"));
        if !path.metadata().map_err(cannot)?.is_file() {
            return Err(unusable(path, "is not a regular file"));
        }
        let is_source = self.languages.by_ending(path).is_some();
        let most = if is_source {
            MOST_SOURCE_BYTES
        } else {
            MOST_BYTES
        };
        let saved = read_limited(path, most).map_err(cannot)?;
        self.files_read.update(|count| count + 1);
        self.bytes_read.update(|count| count + saved.len() as u64);
        if self.bytes_read.get() > MOST_BYTES || self.files_read.get() > 2 * MOST_FILES {
            let limit = Size(MOST_BYTES);
            let reason = format!("is past the limit of {MOST_FILES} files or {limit}");
            return Err(unusable(&self.source.path, reason));
        }
        let is_code = (self.languages.iter()).any(|language| language.is_source_or_header(path));
        if !is_code && !saved.starts_with(b"#!") {
            return Ok(saved);
        }
        let mut text = Vec::with_capacity(saved.len());
        copy_clean(saved.as_slice(), &mut text).map_err(cannot)?;
        fill_constants(&text, &self.source.constants).map_err(cannot)
    }

    /// A source or header with its outline, or any other file without one.
    pub fn file(&self, path: &Path, language: &Language) -> Result<Rc<SourceFile>, BuildError> {
        if language.is_source_or_header(path) {
            return self.code(path, language);
        }
        let text = self.text(path)?;
        Ok(Rc::new(SourceFile {
            text,
            ..SourceFile::default()
        }))
    }

    /// A file as code in this language, whatever its ending.
    pub fn code(&self, path: &Path, language: &Language) -> Result<Rc<SourceFile>, BuildError> {
        let key = (path.to_owned(), language.id.clone());
        if let Some(known) = self.sources.borrow().get(&key) {
            return Ok(Rc::clone(known));
        }
        let file = Rc::new(self.outlined(self.text(path)?, language)?);
        self.sources.borrow_mut().insert(key, Rc::clone(&file));
        Ok(file)
    }

    pub fn outlined(
        &self,
        mut text: Vec<u8>,
        language: &Language,
    ) -> Result<SourceFile, BuildError> {
        if language.endings.is_empty() || is_executable(&text) {
            return Ok(SourceFile {
                text,
                ..SourceFile::default()
            });
        }
        let mut is_not_utf8 = str::from_utf8(&text).is_err();
        if is_not_utf8 && language.expects_utf8(&text) {
            text = String::from_utf8_lossy(&text).into_owned().into_bytes();
        } else if language.grammar() == Some(Grammar::Python) {
            is_not_utf8 = false;
        }
        let mut outline = match language.grammar() {
            Some(grammar) => self.parse(grammar, &text)?,
            None => words_of(&text),
        };
        apply_patterns(language, &text, &mut outline)?;
        Ok(SourceFile {
            text,
            outline,
            is_not_utf8,
        })
    }

    /// Parsing costs more than starting a cached build, so outlines are cached too.
    pub fn parse(&self, grammar: Grammar, text: &[u8]) -> Result<Outline, BuildError> {
        let size = text.len().min(MOST_PARSED_BYTES) as u64;
        self.bytes_parsed.update(|count| count + size);
        if self.bytes_parsed.get() > MOST_PARSED_IN_ALL {
            let limit = Size(MOST_PARSED_IN_ALL);
            let reason = format!("has more than the limit of {limit} of code to parse");
            return Err(unusable(&self.source.path, reason));
        }
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{grammar:?} {}\n", *GRADER_STAMP).as_bytes());
        let key = hasher.update(text).finalize();
        let stored = (self.cache.find("outlines", key))
            .and_then(|entry| fs::read(entry.path().join("outline")).ok())
            .and_then(|bytes| postcard::from_bytes(&bytes).ok());
        Ok(stored.unwrap_or_else(|| {
            let outline = outline_of(grammar, text);
            let bytes = postcard::to_stdvec(&outline).unwrap_or_default();
            // A cache that cannot be written is reported by the build.
            let _ = (self.cache).entry("outlines", key, |to| fs::write(to.join("outline"), bytes));
            outline
        }))
    }
}

/// Without a grammar, each word may be a name, and one with a dot, slash or quote may be a path.
fn words_of(text: &[u8]) -> Outline {
    let text = String::from_utf8_lossy(&text[..text.len().min(MOST_PARSED_BYTES)]);
    let names = text.split(|sign: char| !sign.is_alphanumeric() && sign != '_');
    let paths = text
        .split(|sign: char| sign.is_whitespace() || ";|&<>()=,".contains(sign))
        .filter(|word| word.contains(['.', '/', '"', '\'']));
    Outline {
        uses: names.map(str::to_owned).collect(),
        strings: paths.map(|word| word.replace(['"', '\''], "")).collect(),
        ..Outline::default()
    }
}

/// The `main_pattern` and `references` of a user's language.
fn apply_patterns(
    language: &Language,
    text: &[u8],
    outline: &mut Outline,
) -> Result<(), BuildError> {
    if let Some(pattern) = &language.main_pattern {
        let starts = language.regex(pattern)?.is_match(text);
        outline.start = if starts { Start::Yes } else { Start::No };
    }
    for rule in &language.references {
        let pattern = language.regex(&rule.pattern)?;
        for name in pattern.captures_iter(text).filter_map(|all| all.get(1)) {
            let name = String::from_utf8_lossy(name.as_bytes());
            for file in &rule.files {
                outline
                    .refer_to((file.replace("{/}", &name.replace('.', "/"))).replace("{}", &name));
            }
        }
    }
    Ok(())
}

pub(super) fn is_executable(text: &[u8]) -> bool {
    text.starts_with(b"\x7fELF")
}

pub(super) fn stem(path: &Path) -> &str {
    (path.file_stem().and_then(|stem| stem.to_str())).unwrap_or_default()
}

pub(super) fn is_named_main(path: &Path) -> bool {
    stem(path).eq_ignore_ascii_case("main") || stem(path) == "__main__"
}

/// Whether a source is named as unit tests and build scripts are.
pub(crate) fn is_tooling(path: &Path) -> bool {
    let lower = stem(path).to_lowercase();
    ["test", "tests", "setup", "conftest", "build", "__init__"].contains(&lower.as_str())
        || lower.starts_with("test_")
        || lower.ends_with("_test")
        || [".test", ".config", ".d"]
            .iter()
            .any(|it| lower.ends_with(it))
        || stem(path).ends_with("Test")
}
