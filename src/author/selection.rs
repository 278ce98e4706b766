//! Chooses among named things by the patterns of an option.

use crate::files::nearest;
use crate::judge::{Error, Fault};
use crate::problem::Pattern;

/// With no patterns, it has every name.
pub(super) struct Selection(Vec<Pattern>);

impl Selection {
    /// A pattern that matches none of `names` is an error, so that a slip is never a pass.
    pub fn new<'a>(
        option: &str,
        patterns: &[String],
        noun: &str,
        names: impl Iterator<Item = &'a String> + Clone,
    ) -> Result<Self, Error> {
        let names = || names.clone().map(String::as_str);
        let refuse = |reason: String| Error::new(Fault::Input, format_args!("{option} {reason}"));
        let parse = |text: &String| {
            // A name may hold signs that make it no glob.
            let literal = names()
                .any(|name| name == text)
                .then(|| globset::escape(text));
            let pattern = Pattern::new(literal.as_ref().unwrap_or(text))
                .map_err(|reason| refuse(format!("`{text}`: {reason}")))?;
            if names().any(|name| pattern.matches(name)) {
                return Ok(pattern);
            }
            let related = names().find(|name| name.ends_with(text) || text.contains(name));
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
