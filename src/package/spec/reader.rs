//! Checks the values of `problem.toml`, with errors that point at them.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use toml::Spanned;

use crate::files::{SettingsFile, child_named};
use crate::problem::{LoadError, Pattern};
use crate::program::Languages;

/// What the parts of a spec need in order to be checked.
pub(super) struct Reader<'a> {
    pub root: &'a Path,
    pub languages: &'a Languages,
    pub file: Option<SettingsFile>,
}

impl Reader<'_> {
    pub fn error<T>(&self, at: &Spanned<T>, message: impl Display) -> LoadError {
        match &self.file {
            Some(file) => file.error_at(at.span(), message).into(),
            None => LoadError::at(self.root, message),
        }
    }

    /// Points at these bytes of a string's value.
    pub fn error_within(
        &self,
        text: &Spanned<String>,
        part: Range<usize>,
        message: impl Display,
    ) -> LoadError {
        let span: Range<usize> =
            (self.file.as_ref()).map_or(text.span(), |file| file.span_within(text.span(), part));
        self.error(&Spanned::new(span, ()), message)
    }

    pub fn pattern(&self, text: &Spanned<String>) -> Result<Pattern, LoadError> {
        Pattern::new(text.get_ref()).map_err(|reason| self.error(text, reason))
    }

    /// A path from the problem's folder, found as Windows would find it.
    pub fn existing(&self, name: &Spanned<String>) -> Result<PathBuf, LoadError> {
        let mut parts = name
            .get_ref()
            .split(['/', '\\'])
            .filter(|part| !part.is_empty());
        let found: Option<PathBuf> = parts.try_fold(self.root.to_owned(), |above, part| {
            child_named(&above, part)
        });
        let path: PathBuf = found.filter(|path| path != self.root).ok_or_else(|| {
            self.error(
                name,
                "there is no such file; write its path from the problem's folder",
            )
        })?;
        // A stranger's problem must not be able to pull the user's files into its programs.
        if !path
            .canonicalize()
            .is_ok_and(|real| real.starts_with(self.root))
        {
            return Err(self.error(name, "this lies outside the problem's folder; copy it in"));
        }
        Ok(path)
    }
}
