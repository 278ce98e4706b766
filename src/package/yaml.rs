//! A YAML map whose keys are taken out one by one, so that none is ignored unnoticed.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde_json::Value;

use super::reading::{Reading, is_file_name, unsupported};
use super::yaml_text;
use crate::files::nearest;
use crate::problem::LoadError;
use crate::program::fill_constants;

/// Every test below a folder gets its own copy of the folder's arguments.
const LONGEST_VALUE: usize = 32_768;

#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    file: PathBuf,
    /// The keys above it, each with a dot.
    place: String,
    entries: BTreeMap<String, Value>,
    asked: Vec<&'static str>,
}

pub(super) fn scalar(value: &Value) -> Option<String> {
    value.as_str().map(Into::into)
}

/// A list, or one text that is split at its spaces.
pub(super) fn words(value: &Value) -> Option<Vec<String>> {
    match value {
        Value::Null => Some(Vec::new()),
        Value::Array(items) => items.iter().map(scalar).collect(),
        other => Some(scalar(other)?.split_whitespace().map(Into::into).collect()),
    }
}

impl Table {
    pub fn read(
        reading: &Reading<'_>,
        file: &Path,
        constants: &BTreeMap<String, String>,
    ) -> Result<Self, LoadError> {
        let text = fill_constants(reading.text(file)?.as_bytes(), constants)
            .map_err(|error| reading.error(file, error))?;
        let value = yaml_text::parse(&String::from_utf8_lossy(&text))
            .map_err(|error| reading.error(file, format_args!("this is not YAML: {error}")))?;
        Self::of(value, reading.problem.shown(file), String::new())
            .ok_or_else(|| reading.error(file, "write it as lines of `key: value`"))
    }

    /// For a file in which no constants are filled in.
    pub fn plain(reading: &Reading<'_>, file: &Path) -> Result<Self, LoadError> {
        Self::read(reading, file, &BTreeMap::new())
    }

    fn of(value: Value, file: PathBuf, place: String) -> Option<Self> {
        let entries = match value {
            Value::Null => BTreeMap::new(),
            Value::Object(entries) => entries.into_iter().collect(),
            _ => return None,
        };
        Some(Self {
            file,
            place,
            entries,
            asked: Vec::new(),
        })
    }

    pub fn error(&self, key: &str, reason: impl Display) -> LoadError {
        let key = format!("{}{key}", self.place);
        LoadError::at(&self.file, format_args!("`{key:.200}`: {reason}"))
    }

    /// For a key, or a value of it, that bears on a verdict.
    pub fn unsupported(&self, key: &str, what: impl Display) -> LoadError {
        self.error(key, unsupported(what))
    }

    /// Fails if the key is there. `what` is the subject of "are not supported".
    pub fn refuse(&mut self, key: &'static str, what: &str) -> Result<(), LoadError> {
        let is_set = self.peek(key).is_some();
        self.ignore(&[key]);
        if is_set {
            return Err(self.unsupported(key, what));
        }
        Ok(())
    }

    /// The value of a key that may be written in several forms. An empty one counts as none.
    pub fn peek(&self, key: &str) -> Option<&Value> {
        let is_empty = |value: &Value| value.is_null() || value.as_str() == Some("");
        self.entries.get(key).filter(|value| !is_empty(value))
    }

    /// Of a key's two spellings, the one that is there.
    pub fn either(&self, [usual, other]: [&'static str; 2]) -> &'static str {
        if self.entries.contains_key(other) && !self.entries.contains_key(usual) {
            other
        } else {
            usual
        }
    }

    /// `convert` gives `None` for a value that is not what `wanted` describes.
    pub fn take<T>(
        &mut self,
        key: &'static str,
        wanted: &str,
        convert: impl FnOnce(&Value) -> Option<T>,
    ) -> Result<Option<T>, LoadError> {
        self.asked.push(key);
        let value = self.entries.remove(key).filter(|value| !value.is_null());
        if (value.as_ref()).is_some_and(|value| value.to_string().len() > LONGEST_VALUE) {
            let reason = format_args!("it is longer than the limit of {LONGEST_VALUE} bytes");
            return Err(self.error(key, reason));
        }
        let wrong = || self.error(key, format_args!("write {wanted}"));
        value
            .map(|value| convert(&value).ok_or_else(wrong))
            .transpose()
    }

    pub fn text(&mut self, key: &'static str) -> Result<Option<String>, LoadError> {
        self.take(key, "one value", scalar)
    }

    pub fn words(&mut self, key: &'static str) -> Result<Option<Vec<String>>, LoadError> {
        self.take(key, "a list of words", words)
    }

    pub fn parsed<T: FromStr<Err: Display>>(
        &mut self,
        key: &'static str,
    ) -> Result<Option<T>, LoadError> {
        let parsed = self.text(key)?.map(|text| text.parse::<T>());
        parsed.transpose().map_err(|reason| self.error(key, reason))
    }

    pub fn number(&mut self, key: &'static str, least: f64) -> Result<Option<f64>, LoadError> {
        let wanted = if least.is_finite() {
            format!("a number, {least} or more")
        } else {
            "a number".into()
        };
        self.take(key, &wanted, |value| {
            let number: f64 = scalar(value)?.parse().ok()?;
            (number.is_finite() && number >= least).then_some(number)
        })
    }

    pub fn choice<T: Copy>(
        &mut self,
        key: &'static str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>, LoadError> {
        let names: Vec<&str> = choices.iter().map(|(name, _)| *name).collect();
        self.take(key, &format!("one of {}", names.join(", ")), |value| {
            let text = scalar(value)?;
            let found = names
                .iter()
                .position(|name| name.eq_ignore_ascii_case(&text));
            Some(choices[found?].1)
        })
    }

    pub fn flag(&mut self, key: &'static str) -> Result<Option<bool>, LoadError> {
        let choices = [
            ("true", true),
            ("false", false),
            ("yes", true),
            ("no", false),
        ];
        self.choice(key, &choices)
    }

    /// Empty where the key is absent.
    pub fn table(&mut self, key: &'static str) -> Result<Self, LoadError> {
        self.asked.push(key);
        let value = self.entries.remove(key).unwrap_or_default();
        self.inner(key, value)
    }

    /// A list of maps, whose places count from 1 in messages. Empty where the key is absent.
    pub fn tables(&mut self, key: &'static str) -> Result<Vec<Self>, LoadError> {
        self.asked.push(key);
        match self.entries.remove(key).unwrap_or_default() {
            Value::Null => Ok(Vec::new()),
            Value::Array(items) => (items.into_iter().zip(1..))
                .map(|(item, place)| self.inner(&format!("{key}[{place}]"), item))
                .collect(),
            _ => Err(self.error(key, "write a list, with a `-` before each entry")),
        }
    }

    /// One text, or a list of them.
    pub fn texts(&mut self, key: &'static str) -> Result<Option<Vec<String>>, LoadError> {
        self.take(key, "a value or a list of values", |value| match value {
            Value::Array(_) => words(value),
            _ => Some(vec![scalar(value)?]),
        })
    }

    /// A name for a file in the working folder. Empty for a standard stream.
    pub fn file_name(&mut self, key: &'static str) -> Result<Option<String>, LoadError> {
        self.take(key, "a file's name, with no folder", |value| {
            scalar(value).filter(|name| name.is_empty() || is_file_name(name))
        })
    }

    fn inner(&self, key: &str, value: Value) -> Result<Self, LoadError> {
        Self::of(value, self.file.clone(), format!("{}{key}.", self.place))
            .ok_or_else(|| self.error(key, "write indented lines of `key: value` under it"))
    }

    /// Keys that change no verdict.
    pub fn ignore(&mut self, keys: &[&'static str]) {
        self.asked.extend(keys);
        self.entries.retain(|key, _| !keys.contains(&key.as_str()));
    }

    /// What has not been taken.
    pub fn rest(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.entries.iter()
    }

    /// What has not been taken, where each key names a map.
    pub fn rest_as_tables(&self) -> Result<Vec<(String, Self)>, LoadError> {
        let table = |(key, value): (&String, &Value)| match value {
            Value::Object(_) | Value::Null => Ok((key.clone(), self.inner(key, value.clone())?)),
            _ => Err(self.unknown(key)),
        };
        self.rest().map(table).collect()
    }

    pub fn meant_by(&self, key: &str) -> Option<&'static str> {
        nearest(key, self.asked.iter().copied())
    }

    pub fn unknown(&self, key: &str) -> LoadError {
        let advice = match self.meant_by(key) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "remove it if it changes no verdict".into(),
        };
        self.error(key, format_args!("this key is not known; {advice}"))
    }

    /// Fails if a key is left.
    pub fn finish(self) -> Result<(), LoadError> {
        let first = self.entries.keys().next();
        first.map_or(Ok(()), |key| Err(self.unknown(key)))
    }
}
