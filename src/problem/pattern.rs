//! Patterns that choose tests or solutions by name.

use std::collections::HashMap;

use globset::{Glob, GlobSet, GlobSetBuilder};

const LONGEST: usize = 1000;

/// Matching one name costs 1, and each byte of a glob costs `COST_OF_A_BYTE` to compile.
const MOST_WORK: usize = 20_000_000;
const COST_OF_A_BYTE: usize = 50;

const SPECIAL: [char; 5] = ['*', '?', '[', '{', '\\'];

#[derive(Clone, Debug)]
pub(crate) enum Pattern {
    Name(String),
    Glob(String, GlobSet),
    /// Everything in a folder of this name, at any depth.
    Folder(String),
}

pub(crate) fn check_length(text: &str) -> Result<(), String> {
    if text.len() > LONGEST {
        return Err(format!("a pattern may be {LONGEST} bytes at most"));
    }
    Ok(())
}

impl Pattern {
    pub fn new(text: &str) -> Result<Self, String> {
        check_length(text)?;
        // A backslash that escapes nothing is a Windows path's.
        let mut parts = text.split('\\');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let is_path = part.starts_with(char::is_alphanumeric);
            text.extend([if is_path { "/" } else { "\\" }, part]);
        }
        let text = text.trim_start_matches("./").trim_end_matches('/');
        if !text.contains(SPECIAL) {
            return Ok(Self::Name(text.to_owned()));
        }
        // Only a set reports a glob that is too involved to compile; a single matcher panics.
        (Glob::new(text).and_then(|glob| GlobSetBuilder::new().add(glob).build()))
            .map(|glob| Self::Glob(text.to_owned(), glob))
            .map_err(|error| error.kind().to_string())
    }

    /// A pattern that matches a folder matches everything in it. A name always matches itself,
    /// whatever signs it holds.
    pub fn matches(&self, name: &str) -> bool {
        let folders = name.match_indices('/').map(|(at, _)| &name[..at]);
        let mut parts = folders.chain([name]);
        match self {
            Self::Name(text) => parts.any(|part| part == text),
            Self::Glob(text, glob) => parts.any(|part| part == text || glob.is_match(part)),
            Self::Folder(folder) => format!("/{name}").contains(&format!("/{folder}/")),
        }
    }
}

/// Matches many patterns against many names, without trying each on each.
pub(crate) struct NameIndex<'a> {
    sorted: Vec<(&'a str, usize)>,
    by_folder: HashMap<&'a str, Vec<(&'a str, usize)>>,
    work: usize,
}

impl<'a> NameIndex<'a> {
    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let mut sorted = Vec::from_iter(names.zip(0..));
        sorted.sort_unstable();
        let mut by_folder: HashMap<_, Vec<_>> = HashMap::new();
        for entry in &sorted {
            for folder in entry.0.rsplit('/').skip(1) {
                let inside = by_folder.entry(folder).or_default();
                if inside.last() != Some(entry) {
                    inside.push(*entry);
                }
            }
        }
        Self {
            sorted,
            by_folder,
            work: 0,
        }
    }

    /// The places of the matching names, in no set order.
    pub fn matching(&mut self, pattern: &Pattern) -> Result<Vec<usize>, String> {
        let candidates = match pattern {
            Pattern::Name(text) | Pattern::Glob(text, _) => {
                let start = text.split(SPECIAL).next().unwrap_or_default();
                let rest = &self.sorted[self.sorted.partition_point(|(it, _)| *it < start)..];
                &rest[..rest.partition_point(|(name, _)| name.starts_with(start))]
            }
            Pattern::Folder(folder) => {
                let last = folder.rsplit('/').next().unwrap_or_default();
                self.by_folder.get(last).map_or(&[][..], Vec::as_slice)
            }
        };
        self.work += candidates.len();
        if let Pattern::Glob(text, _) = pattern {
            self.work += (text.len() + 10) * COST_OF_A_BYTE;
        }
        if self.work > MOST_WORK {
            return Err("there are too many patterns for this many names; use folders".into());
        }
        let matching = candidates.iter().filter(|(name, _)| pattern.matches(name));
        Ok(matching.map(|(_, place)| *place).collect())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_index_finds_what_trying_every_name_finds(
            names in prop::collection::vec("[ab]{1,2}(/[ab]{1,2}){0,3}", 0..20),
            text in "[ab*?]{1,2}(/[ab*]){0,2}",
        ) {
            let mut index = NameIndex::new(names.iter().map(String::as_str));
            for pattern in Pattern::new(&text).into_iter().chain([Pattern::Folder(text.clone())]) {
                let mut found = index.matching(&pattern).unwrap();
                found.sort_unstable();
                let wanted = (0..names.len()).filter(|at| pattern.matches(&names[*at]));
                prop_assert_eq!(found, Vec::from_iter(wanted));
            }
        }
    }
}
