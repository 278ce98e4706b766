//! What building a program needs to know about one source.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// A longer name or string is no file's name.
const LONGEST_NAME: usize = 255;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outline {
    pub start: Start,
    /// Java's, Kotlin's or Go's. Empty where there is none.
    pub package: String,
    /// The class that a Java file must be named after.
    pub public_class: Option<String>,
    /// The classes that can be run, without their package. The likeliest comes first.
    pub main_classes: Vec<String>,
    /// What other files can use.
    pub definitions: Vec<Definition>,
    /// The names that it mentions.
    pub uses: BTreeSet<String>,
    /// Whether it can matter to a program that names nothing of it, as an operator does.
    pub acts_unnamed: bool,
    pub references: Vec<Reference>,
    /// The strings that could name a file, but for those that replace a standard stream.
    pub strings: BTreeSet<String>,
    /// The files that it opens in place of a standard stream.
    pub redirected: BTreeSet<String>,
    /// The first line that always opens a file in place of a standard stream.
    pub redirecting_line: Option<usize>,
    /// Whether only the start of the text could be parsed.
    pub is_partial: bool,
}

/// Whether a program can start in the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Start {
    #[default]
    No,
    /// Its `main` is inside a macro or under a condition such as `#ifdef TEST`, or it is a script
    /// that does more than define things.
    Perhaps,
    Yes,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Definition {
    /// As it appears among another file's uses.
    pub name: String,
    /// The class or package that a user of it must mention too. It may be empty.
    pub owner: String,
    /// Two definitions with one signature cannot be in one program.
    pub signature: String,
}

/// A path that an include or an import may mean. Most do not exist.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Reference {
    /// `{stem}` is the name of the source, and a final `*` is each source in a folder.
    pub path: String,
    pub search: Search,
    /// Whether it is under a condition such as `#ifdef LOCAL`, or in a script under `if` or `try`.
    pub is_unlikely: bool,
}

/// Where to look beyond the folders of the source and of the main file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Search {
    Nowhere,
    /// `#include <name>`.
    IncludeFolders,
    /// `#include "name"`.
    Everywhere,
}

impl Outline {
    /// A class's name with its package.
    pub fn qualified(&self, class: &str) -> String {
        match self.package.as_str() {
            "" => class.to_owned(),
            package => format!("{package}.{class}"),
        }
    }

    pub fn refer_to(&mut self, path: impl Into<String>) {
        self.references.push(Reference {
            path: path.into(),
            search: Search::Nowhere,
            is_unlikely: false,
        });
    }

    /// Marks the references from the `first` on as ones that a run may never follow.
    pub(super) fn doubt_references(&mut self, first: usize) {
        for reference in &mut self.references[first..] {
            reference.is_unlikely = true;
        }
    }

    pub(super) fn define(&mut self, name: &str) {
        self.definitions.push(Definition {
            name: name.to_owned(),
            owner: self
                .package
                .rsplit('.')
                .next()
                .unwrap_or_default()
                .to_owned(),
            signature: self.qualified(name),
        });
    }

    pub(super) fn add_use(&mut self, name: &str) {
        if name.len() <= LONGEST_NAME && !self.uses.contains(name) {
            self.uses.insert(name.to_owned());
        }
    }

    pub(super) fn add_string(&mut self, text: &str) {
        if text.len() <= LONGEST_NAME && !text.contains('\n') {
            self.strings.insert(text.to_owned());
        }
    }

    /// `code` opens a file in place of a standard stream.
    pub(super) fn add_redirection(&mut self, code: &str, line: usize, is_conditional: bool) {
        let quoted = code.split(['"', '\'']).skip(1).step_by(2);
        self.redirected.extend(quoted.map(str::to_owned));
        if !is_conditional {
            self.redirecting_line.get_or_insert(line);
        }
    }
}
