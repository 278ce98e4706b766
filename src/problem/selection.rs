//! Chooses among named things by the patterns of an option.

use super::{LoadError, Pattern};
use crate::files::nearest;

/// With no patterns, it has every name.
pub(crate) struct Selection(Vec<Pattern>);

impl Selection {
    /// A pattern that matches none of `names` is an error, so that a slip is never a pass.
    pub fn new<'a>(
        option: &str,
        patterns: &[String],
        noun: &str,
        names: impl Iterator<Item = &'a String> + Clone,
    ) -> Result<Self, LoadError> {
        let names = || names.clone().map(String::as_str);
        let refuse = |reason: String| LoadError(format!("{option} {reason}"));
        let parse = |text: &String| {
            // A name may hold signs that make it no glob.
            if names().any(|name| name == text) {
                return Ok(Pattern::Name(text.clone()));
            }
            let pattern = Pattern::new(text).map_err(|why| refuse(format!("is refused: {why}")))?;
            if names().any(|name| pattern.matches(name)) {
                return Ok(pattern);
            }
            let stem = text.strip_suffix(".in").unwrap_or(text);
            let related = (names().find(|name| name.ends_with(stem) || stem.ends_with(name)))
                .or_else(|| names().find(|name| text.contains(name)));
            let advice = match (related.or_else(|| nearest(text, names())), names().next()) {
                (Some(name), _) => format!("did you mean `{name}`?"),
                (None, Some(name)) => format!("they have names such as `{name}`"),
                (None, None) => "there are none".into(),
            };
            Err(refuse(format!("`{text}` matches no {noun}; {advice}")))
        };
        patterns
            .iter()
            .map(parse)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|pattern| pattern.matches(name))
    }
}
