//! What a problem says about where its tests are, and what they are called.

use std::path::PathBuf;

use regex::{Regex, RegexBuilder};

use super::naming::{Label, Role};
use crate::problem::{Pattern, check_length};

#[derive(Debug, Default)]
pub(crate) struct Layout {
    /// If there are any, nothing else is searched.
    pub folders: Vec<PathBuf>,
    pub input: Option<NamePattern>,
    pub answer: Option<NamePattern>,
    /// Of paths from the problem's folder.
    pub ignore: Vec<Pattern>,
    /// Files and folders that the problem uses for something else.
    pub used: Vec<PathBuf>,
    pub is_interactive: bool,
    /// The file that a solution reads, and so needs beside it when it is run by hand.
    pub scratch_name: Option<String>,
}

/// A path from the problem's folder in which each `*` stands for a part of the test's name.
#[derive(Debug)]
pub(crate) struct NamePattern(Regex);

impl NamePattern {
    pub fn new(text: &str) -> Result<Self, String> {
        check_length(text)?;
        let text = text.replace('\\', "/");
        let parts = text.trim_start_matches("./").split('*').map(regex::escape);
        let parts = Vec::from_iter(parts);
        if !(2..=9).contains(&parts.len()) {
            return Err("write a path with a `*` where the name is, such as cases/q*.txt".into());
        }
        (RegexBuilder::new(&format!("^{}$", parts.join("(.+?)"))))
            .case_insensitive(true)
            .build()
            .map(Self)
            .map_err(|error| error.to_string())
    }

    pub fn stars(&self) -> usize {
        self.0.captures_len() - 1
    }

    fn label(&self, role: Role, path: &str) -> Option<Label> {
        let found = self.0.captures(path)?;
        let parts = found.iter().skip(1).flatten().map(|part| part.as_str());
        let name = Vec::from_iter(parts).join("/");
        Some(Label {
            role,
            key: name.clone(),
            name,
        })
    }
}

impl Layout {
    /// Where both patterns match, as `*.txt` and `*.key.txt` do, the one that says more wins.
    pub(super) fn label(&self, path: &str) -> Option<Label> {
        [(&self.answer, Role::Answer), (&self.input, Role::Input)]
            .into_iter()
            .filter_map(|(pattern, role)| pattern.as_ref()?.label(role, path))
            .min_by_key(|label| label.key.len())
    }
}
