//! The code that every student was given, and the likeness of what they wrote beyond it.

use std::collections::HashSet;
use std::path::Path;

use walkdir::WalkDir;

use super::scratch::scratch;
use crate::files::{Archive, MIB, Room, is_archive, is_clutter, read_clean};
use crate::judge::{Error, Fault};
use crate::program::{ARCHIVE_LIMITS, Builder, Languages, Tokens, Wrapping};
use crate::results::SourceRecord;

const LARGEST_SOURCE: u64 = 8 * MIB;

pub(super) struct Starter<'a> {
    languages: &'a Languages,
    /// Of each source and header, without comments and spacing.
    hashes: HashSet<blake3::Hash>,
}

impl<'a> Starter<'a> {
    /// `path` is a folder, an archive or one file.
    pub fn read(path: Option<&Path>, builder: &'a Builder) -> Result<Self, Error> {
        let mut starter = Self {
            languages: builder.languages(),
            hashes: HashSet::new(),
        };
        let Some(path) = path else { return Ok(starter) };
        let reason = match starter.add(path, builder) {
            Ok(()) if !starter.hashes.is_empty() => return Ok(starter),
            Ok(()) => "it holds no source in a known language".to_owned(),
            Err(error) => error.to_string(),
        };
        let message = format!(
            "cannot use the starter code in {}: {reason}",
            path.display()
        );
        Err(Error::new(Fault::Input, message))
    }

    fn add(&mut self, path: &Path, builder: &Builder) -> std::io::Result<()> {
        if is_archive(path) && path.is_file() {
            let folder = scratch()?;
            let mut room = Room::new(ARCHIVE_LIMITS);
            Archive::open(path, builder.zip_encoding)?.unpack(folder.path(), &mut room, None)?;
            return self.add(folder.path(), builder);
        }
        let walk = WalkDir::new(path).into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry.file_name()))
        {
            let file = entry?.into_path();
            let source = match Wrapping::of(&file, self.languages) {
                _ if !file.is_file() => None,
                Some(kind @ (Wrapping::Renamed | Wrapping::Notebook)) => {
                    kind.source(&file)?.map(|(name, text)| (name.into(), text))
                }
                _ if self
                    .languages
                    .iter()
                    .any(|it| it.is_source_or_header(&file)) =>
                {
                    Some((file.clone(), read_clean(&file, LARGEST_SOURCE)?))
                }
                _ => None,
            };
            if let Some((name, text)) = source {
                let hash = self.tokens(&name, &String::from_utf8_lossy(&text)).hash();
                self.hashes.insert(hash);
            }
        }
        Ok(())
    }

    fn tokens<'t>(&self, name: &Path, text: &'t str) -> Tokens<'t> {
        let of_header = || {
            self.languages
                .iter()
                .find(|it| it.is_source_or_header(name))
        };
        let language = self.languages.by_ending(name).or_else(of_header);
        Tokens::of(language.and_then(|language| language.grammar()), text)
    }

    pub fn is_given(&self) -> bool {
        !self.hashes.is_empty()
    }

    /// Whether this is a starter file, under any name, with at most its comments and spacing changed.
    pub fn holds(&self, name: &Path, text: &[u8]) -> bool {
        self.is_given()
            && (self.hashes).contains(&self.tokens(name, &String::from_utf8_lossy(text)).hash())
    }

    /// Equal for programs that differ only in comments, spacing, names and starter files.
    pub fn source_hash(&self, sources: &[SourceRecord]) -> Option<String> {
        let tokens = (sources.iter()).map(|source| self.tokens(source.name.as_ref(), &source.text));
        let own =
            tokens.filter(|tokens| !tokens.is_empty() && !self.hashes.contains(&tokens.hash()));
        let mut hashes = Vec::from_iter(own.map(|tokens| *tokens.hash_without_names().as_bytes()));
        hashes.sort_unstable();
        (!hashes.is_empty()).then(|| blake3::hash(&hashes.concat()).to_hex()[..32].to_owned())
    }
}
