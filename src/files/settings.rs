//! TOML files that people write, with errors that point at the line.

use std::fmt::{self, Display};
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde::de::DeserializeOwned;

use super::names::nearest;
use super::text::read_clean;
use super::units::MIB;

const LARGEST: u64 = 4 * MIB;

pub(crate) struct SettingsFile {
    path: PathBuf,
    text: String,
}

/// What is wrong, with the line that it is on.
#[derive(Clone, Debug)]
pub(crate) struct SettingsError(String);

impl Display for SettingsError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for SettingsError {}

impl SettingsFile {
    /// Messages call the file `shown`.
    pub fn read(path: &Path, shown: &Path) -> Result<Self, SettingsError> {
        let bytes = read_clean(path, LARGEST)
            .map_err(|error| SettingsError(format!("cannot read {}: {error}", shown.display())))?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Self {
            path: shown.to_owned(),
            text,
        })
    }

    /// `elsewhere` pairs a part of a misplaced key with the place where such a key belongs.
    pub fn parse<T: DeserializeOwned>(
        &self,
        elsewhere: &[(&str, &str)],
    ) -> Result<T, SettingsError> {
        toml::from_str(&self.text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let message = reworded(error.message().trim_end(), elsewhere);
            match self.slip_at(span.start, &message) {
                Some(slip) => self.error_at(span, slip),
                None => self.error_at(span, message),
            }
        })
    }

    /// Names what a word processor, a web page or a spreadsheet has left in the text.
    fn slip_at(&self, place: usize, message: &str) -> Option<&'static str> {
        let (before, after) = self.text.split_at_checked(place)?;
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        let line = self.text[start..].lines().next()?;
        if after.starts_with('\u{a0}') || before.ends_with('\u{a0}') {
            Some("this is a non-breaking space; type a plain one")
        } else if line.starts_with("```") {
            Some("this line is Markdown's; remove it")
        } else if message.starts_with("invalid type: string")
            && (line.split(['"', '\'']).nth(1)).is_some_and(|it| it.parse::<f64>().is_ok())
            && ["f64", "u16", "u32"].iter().any(|it| message.ends_with(it))
        {
            Some("write this number without quotes")
        } else {
            None
        }
    }

    /// Where `part` of a string's value is written, given the span of the string with its quotes.
    pub fn span_within(&self, string: Range<usize>, part: Range<usize>) -> Range<usize> {
        let written = &self.text[string.clone()];
        let is_long = written.starts_with("'''") || written.starts_with("\"\"\"");
        let opening = if is_long {
            3 + usize::from(written[3..].starts_with('\n'))
        } else {
            1
        };
        let place = |offset: usize| {
            let (mut at, mut read) = (opening, 0);
            while let Some(rest) = written.as_bytes().get(at..).filter(|_| read <= offset) {
                // Bytes as written, and bytes of the value.
                let (length, stands_for) = match rest {
                    _ if written.starts_with('\'') => (1, 1),
                    [b'\\', gap, ..] if gap.is_ascii_whitespace() => {
                        (rest.len() - rest[1..].trim_ascii_start().len(), 0)
                    }
                    [b'\\', b'x', ..] => (4, 1),
                    [b'\\', b'u', ..] => (6, 1),
                    [b'\\', b'U', ..] => (10, 1),
                    [b'\\', ..] => (2, 1),
                    _ => (1, 1),
                };
                read += stands_for;
                at += if read <= offset { length } else { 0 };
            }
            string.end.min(string.start + at)
        };
        place(part.start)..place(part.end)
    }

    pub fn error_at(&self, span: Range<usize>, message: impl Display) -> SettingsError {
        let whole = |at: usize| (0..=at).rev().find(|at| self.text.is_char_boundary(*at));
        let span = whole(span.start).unwrap_or(0)..whole(span.end).unwrap_or(0);
        let snippet = Snippet::source(self.text.as_str())
            .path(self.path.to_string_lossy())
            .annotation(AnnotationKind::Primary.span(span));
        let report = [Level::ERROR
            .no_name()
            .primary_title(message.to_string())
            .element(snippet)];
        SettingsError(Renderer::plain().render(&report))
    }
}

/// Turns serde's "unknown field `x`, expected one of `a`, `b`" into a suggestion.
fn reworded(message: &str, elsewhere: &[(&str, &str)]) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let kind = match message.split(" `").next() {
        Some("unknown field") => "key",
        Some("unknown variant") => "value",
        _ => return message.to_owned(),
    };
    let typed = quoted.next().unwrap_or_default();
    let choices: Vec<&str> = quoted.collect();
    let misplaced = elsewhere
        .iter()
        .find(|(part, _)| kind == "key" && typed.to_lowercase().contains(part));
    let advice = match (nearest(typed, choices.iter().copied()), misplaced) {
        (Some(meant), _) => format!("did you mean `{meant}`?"),
        (None, Some((_, place))) => format!("did you mean {place}?"),
        (None, None) => format!("the choices here are `{}`", choices.join("`, `")),
    };
    format!("unknown {kind} `{typed}`; {advice}")
}
