//! What the grader knows about a language, and how it tells a file's language.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::BuildError;
use super::shebang::Shebang;
use super::syntax::Grammar;
use crate::files::{Time, ending, nearest};

pub(super) const EXECUTABLE: &str = "executable";
pub(super) const SCRIPTS: &str = "scripts";

/// One table of `languages.toml`, which docs/languages.md explains.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Language {
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub endings: Vec<String>,
    pub(super) headers: Vec<String>,
    pub(super) interpreters: Vec<String>,
    pub yields: bool,
    pub(super) save_as: Option<String>,
    pub(super) flags: String,
    pub debug_flags: String,
    pub(super) warning_flags: String,
    pub(super) compile: Option<String>,
    pub(super) compile_time: Option<Time>,
    pub(super) harmless_errors: Option<String>,
    pub(super) precompile: Option<String>,
    pub(super) precompile_sample: Option<String>,
    pub(super) run: String,
    pub(super) fork: Option<String>,
    pub(super) run_checks_syntax: bool,
    pub(super) env: BTreeMap<String, String>,
    pub(super) debug_env: BTreeMap<String, String>,
    pub libraries: Vec<PathBuf>,
    pub(super) library_files: BTreeMap<String, String>,
    pub(super) reads: Vec<PathBuf>,
    pub(super) needs: Vec<String>,
    pub(super) locate: Option<String>,
    pub(super) main_pattern: Option<String>,
    pub(super) references: Vec<ReferenceRule>,
    pub(super) out_of_memory: Vec<String>,
    pub(super) out_of_memory_pattern: Option<String>,
    pub uncaught: Vec<String>,
    pub(super) probe: Option<String>,
    pub(super) install: Option<String>,
}

/// How a source names another file.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReferenceRule {
    pub pattern: String,
    pub files: Vec<String>,
}

impl Language {
    /// Whether the file is compiled or run, rather than included.
    pub fn is_source(&self, path: &Path) -> bool {
        has_ending(&self.endings, path)
    }

    pub fn is_source_or_header(&self, path: &Path) -> bool {
        self.is_source(path) || has_ending(&self.headers, path)
    }

    /// The grammar that its endings stand for, so that a user's dialect has one too.
    pub fn grammar(&self) -> Option<Grammar> {
        (self.endings.iter()).find_map(|ending| Grammar::of_ending(ending))
    }

    /// Whether `path` is a source, here or in another dialect, as `a.py` is for PyPy.
    pub(super) fn is_code(&self, path: &Path) -> bool {
        let grammar = Grammar::of_ending(ending(path));
        self.is_source(path)
            || self.is_source_or_header(path) && grammar.is_some() && grammar == self.grammar()
    }

    /// Whether the main file itself is run, so that `compile` only checks a file's syntax.
    pub(super) fn is_interpreted(&self) -> bool {
        let mut words = self.run.split([' ', '"', '\'']);
        words.any(|word| word.ends_with("{main}"))
    }

    /// Whether a program may look for this file in its working folder. That holds for data, and for
    /// code where it is loaded as by `source ./lib.sh`, which no parser of ours rules out.
    pub(super) fn may_open(&self, path: &Path) -> bool {
        !self.is_source_or_header(path) || self.is_interpreted() && self.grammar().is_none()
    }

    /// Whether the toolchain must be told every source, because it does not find them itself.
    pub(super) fn links_sources(&self) -> bool {
        !self.is_interpreted() && self.has_placeholder("{sources}")
    }

    pub(super) fn has_placeholder(&self, placeholder: &str) -> bool {
        let mut templates = self.compile.iter().chain(&self.save_as).chain([&self.run]);
        templates.any(|template| template.contains(placeholder))
    }

    /// Whether its toolchain takes this source as UTF-8. In C, other bytes are a string's own.
    pub(super) fn expects_utf8(&self, text: &[u8]) -> bool {
        match self.grammar() {
            None | Some(Grammar::C | Grammar::Cpp) => false,
            Some(Grammar::Python) => !names_python_encoding(text),
            Some(_) => {
                let named = (self.compile.as_ref()).and_then(|it| it.split_once("-encoding "));
                named.is_none_or(|(_, rest)| rest.to_uppercase().starts_with("UTF"))
            }
        }
    }

    /// Whether a crashed program's standard error says that it was refused memory.
    pub fn ran_out_of_memory(&self, stderr: &str) -> bool {
        let pattern = self.out_of_memory_pattern.as_deref().map(regex::Regex::new);
        pattern.is_some_and(|pattern| pattern.is_ok_and(|pattern| pattern.is_match(stderr)))
            || self.out_of_memory.iter().any(|mark| stderr.contains(mark))
    }

    /// A compiler's message without its harmless errors, or `None` if it has no others. An error
    /// may go on in indented lines.
    pub(super) fn harmful_part(&self, said: &str) -> Result<Option<String>, BuildError> {
        let Some(pattern) = self.harmless_errors.as_ref().filter(|_| !said.is_empty()) else {
            return Ok(Some(said.into()));
        };
        let (harmless, mut is_harmless) = (self.regex(pattern)?, false);
        let is_harmful = |line: &&str| {
            if !line.starts_with(' ') {
                is_harmless = harmless.is_match(line.as_bytes());
            }
            !is_harmless
        };
        let rest = String::from_iter(said.split_inclusive('\n').filter(is_harmful));
        Ok((!rest.is_empty()).then_some(rest))
    }

    pub(super) fn regex(&self, pattern: &str) -> Result<Regex, BuildError> {
        let built = RegexBuilder::new(pattern).unicode(false).build();
        built.map_err(|error| self.misconfigured(error))
    }

    pub(super) fn misconfigured(&self, reason: impl std::fmt::Display) -> BuildError {
        BuildError::Misconfigured(format!("[languages.{}]: {reason}", self.id))
    }
}

/// Whether a comment in the first two lines names an encoding other than UTF-8, as PEP 263 allows.
fn names_python_encoding(text: &[u8]) -> bool {
    let lines = text.split(|byte| *byte == b'\n').take(2);
    let comments = lines.filter(|line| line.trim_ascii_start().starts_with(b"#"));
    comments.map(String::from_utf8_lossy).any(|line| {
        let named = line.split_once("coding:").or(line.split_once("coding="));
        named.is_some_and(|(_, name)| !name.trim_start().to_lowercase().starts_with("utf"))
    })
}

fn has_ending(endings: &[String], path: &Path) -> bool {
    let found = ending(path);
    (endings.iter()).any(|known| known == found || *known == found.to_lowercase())
}

/// Those that the user configured come first, and so win an ending.
#[derive(Clone, Debug)]
pub(crate) struct Languages(pub(super) Vec<Arc<Language>>);

impl Languages {
    /// The languages that people write in.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Language>> {
        (self.0.iter()).filter(|language| ![EXECUTABLE, SCRIPTS].contains(&language.id.as_str()))
    }

    /// Those too that only stand for executables and folders of scripts.
    #[cfg(feature = "queue")]
    pub fn all(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.0.iter()
    }

    /// By its key, its name or one of its endings.
    pub fn named(&self, name: &str) -> Result<&Arc<Language>, String> {
        let is = |known: &String| known.eq_ignore_ascii_case(name);
        let by = |test: &dyn Fn(&Language) -> bool| self.0.iter().find(|language| test(language));
        by(&|language| is(&language.id))
            .or_else(|| by(&|language| is(&language.name)))
            .or_else(|| {
                by(&|language| {
                    language
                        .endings
                        .iter()
                        .chain(&language.interpreters)
                        .any(is)
                })
            })
            .ok_or_else(|| {
                let ids: Vec<&str> = self.iter().map(|language| language.id.as_str()).collect();
                match nearest(name, ids.iter().copied()) {
                    Some(meant) => {
                        format!("no language is called `{name}`; did you mean `{meant}`?")
                    }
                    None => format!(
                        "no language is called `{name}`; there are {}",
                        ids.join(", ")
                    ),
                }
            })
    }

    /// The exact ending counts first, because `.C` is C++ and `.c` is C.
    pub fn by_ending(&self, path: &Path) -> Option<&Arc<Language>> {
        let found = ending(path);
        let exact = |language: &&Arc<Language>| language.endings.iter().any(|known| known == found);
        (self.0.iter().find(exact))
            .or_else(|| self.0.iter().find(|language| language.is_source(path)))
    }

    /// Whether another source is preferred to this one, where nothing else decides.
    pub fn yields(&self, path: &Path) -> bool {
        self.by_ending(path).is_some_and(|language| language.yields)
    }

    /// A `#!` line decides for a file with no known ending, and between Python's dialects.
    pub(super) fn of_file(&self, path: &Path, text: &[u8]) -> Option<&Arc<Language>> {
        let by_ending = self.by_ending(path);
        let Some(shebang) = Shebang::of(text) else {
            return by_ending;
        };
        let is_named = |language: &&Arc<Language>| {
            (language.interpreters.iter()).any(|known| shebang.names(known))
        };
        let fits =
            |language: &&Arc<Language>| by_ending.is_none() || language.is_source_or_header(path);
        self.0.iter().filter(fits).find(is_named).or(by_ending)
    }
}
