//! Reads the keys that name languages: `languages`, `[flags]` and `[limits.java]`.

use toml::Spanned;

use super::keys::{FlagsSpec, Spec};
use super::reader::Reader;
use crate::files::nearest;
use crate::problem::{LoadError, Rules};
use crate::program::Language;

impl Reader<'_> {
    pub(super) fn add_languages(
        &self,
        spec: &Spec,
        rules: &mut Rules,
        warnings: &mut Vec<String>,
    ) -> Result<(), LoadError> {
        for (name, keys) in &spec.limits.languages {
            let place = format!("[limits.{}]", name.get_ref());
            if let Some(language) = self.language(name, &place, warnings)? {
                (rules.language_limits).insert(language.id.clone(), (*keys).into());
            }
        }
        for (name, flags) in &spec.flags {
            let place = format!("`{}` under [flags]", name.get_ref());
            let Some(language) = self.language(name, &place, warnings)? else {
                continue;
            };
            if !language.takes_flags() {
                return Err(self.error(name, "this language's commands take no flags"));
            }
            let words = match flags.get_ref() {
                FlagsSpec::Line(line) => vec![line.clone()],
                FlagsSpec::Lines(lines) => lines.clone(),
            };
            let words = (shlex::split(&words.join(" ")))
                .ok_or_else(|| self.error(flags, "a quote is not closed"))?;
            if rules.flags.insert(language.id.clone(), words).is_some() {
                return Err(self.error(name, "this language has flags under another name too"));
            }
        }
        let Some(names) = &spec.languages else {
            return Ok(());
        };
        if names.get_ref().is_empty() {
            return Err(self.error(names, "name a language, or remove the key to allow all"));
        }
        // An unknown name is an error, since it would turn away those who wrote in what was meant.
        let id = |name: &Spanned<String>| match self.languages.named(name.get_ref().trim()) {
            Ok(language) => Ok(language.id.clone()),
            Err(unknown) => Err(self.error(name, unknown)),
        };
        rules.languages = Some((names.get_ref().iter().map(id)).collect::<Result<_, _>>()?);
        Ok(())
    }

    /// `None`, with a warning, for a language that another machine may have.
    fn language(
        &self,
        name: &Spanned<String>,
        place: &str,
        warnings: &mut Vec<String>,
    ) -> Result<Option<&Language>, LoadError> {
        match self.languages.named(name.get_ref()) {
            Ok(language) => Ok(Some(language)),
            Err(slip) if self.is_slip(name.get_ref()) => Err(self.error(name, slip)),
            Err(unknown) => {
                warnings.push(format!("{place} is not used: {unknown}"));
                Ok(None)
            }
        }
    }

    /// `jva` is one. `java8` and `cs` may well be languages of their own.
    fn is_slip(&self, name: &str) -> bool {
        let ids = || self.languages.iter().map(|language| language.id.as_str());
        nearest(name, ids()).is_some() && !ids().any(|id| name.starts_with(id))
    }
}
