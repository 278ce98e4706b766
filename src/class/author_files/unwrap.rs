//! Opens those of an author's archives, notebooks and texts that may hold the work.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::{AuthorFile, AuthorFiles, MOST_SOURCE_BYTES, NOT_PLAIN, too_large, unreadable};
use crate::class::scratch::is_disk_full;
use crate::files::{Archive, Room, is_archive, read_clean};
use crate::program::{ARCHIVE_LIMITS, MOST_NESTED, Wrapping};

const MOST_ARCHIVES: usize = 32;

impl AuthorFiles<'_> {
    /// Goes on with what each archive held, until nothing more is wanted.
    pub(super) fn open_wrapped(&mut self) -> io::Result<()> {
        let (mut room, mut archives) = (Room::new(ARCHIVE_LIMITS), 0);
        loop {
            let wanted = self.wanted();
            if wanted.iter().all(Option::is_none) {
                return Ok(());
            }
            let converted = (self.files.iter().zip(&wanted))
                .filter(|(_, kind)| kind.is_some_and(|kind| kind != Wrapping::Archive));
            for home in BTreeSet::from_iter(converted.map(|(file, _)| file.home.clone())) {
                self.copy_to_scratch(&home, &mut room)?;
            }
            let mut kinds = wanted.iter();
            let files = Vec::from_iter(
                self.files
                    .extract_if(.., |_| kinds.next().is_some_and(Option::is_some)),
            );
            for (file, kind) in files.into_iter().zip(wanted.into_iter().flatten()) {
                archives += usize::from(kind == Wrapping::Archive);
                let flaw = match kind {
                    _ if file.flaw.is_some() => file.flaw.clone(),
                    Wrapping::Archive if archives > MOST_ARCHIVES => {
                        Some(format!("is past the limit of {MOST_ARCHIVES} archives"))
                    }
                    Wrapping::Archive if file.depth == MOST_NESTED => Some(format!(
                        "is past the limit of {MOST_NESTED} archives one within another"
                    )),
                    Wrapping::Archive => self.unpack(&file, &mut room)?,
                    _ => self.convert(&file, kind)?,
                };
                self.files.extend(flaw.map(|flaw| file.flawed(flaw)));
            }
        }
    }

    /// For each file, how it is to be opened now. What lies beside sources is clutter, unless it is
    /// named after a problem.
    fn wanted(&self) -> Vec<Option<Wrapping>> {
        let (naming, languages) = (self.context.naming, self.context.builder.languages());
        let kind = |file: &AuthorFile| {
            Wrapping::of(&file.path, languages).filter(|_| file.flaw.is_none() && !file.is_opened)
        };
        let mut kinds = Vec::from_iter(self.files.iter().map(kind));
        if kinds.iter().all(Option::is_none) {
            return kinds;
        }
        let problem = |file: &AuthorFile| Some(file.problem_match(naming)?.problem);
        let is_work = |file: &&AuthorFile| {
            languages.by_ending(&file.path).is_some() && !self.is_starter(&file.path)
        };
        let solved = HashSet::<_>::from_iter(self.files.iter().filter(is_work).map(problem));
        let are_several = naming.ids().len() > 1;
        for (file, kind) in self
            .files
            .iter()
            .zip(&mut kinds)
            .filter(|_| !solved.is_empty())
        {
            let is_named = problem(file).is_some();
            let is_needed = is_named && !solved.contains(&problem(file));
            kind.take_if(|kind| match kind {
                Wrapping::Archive if file.depth == 0 => {
                    !(file.problem.is_some() || are_several && is_named)
                }
                Wrapping::Archive | Wrapping::Text => !(are_several && is_needed),
                Wrapping::Renamed | Wrapping::Notebook => !is_needed,
            });
        }
        if kinds.iter().flatten().any(|kind| *kind != Wrapping::Text) {
            for kind in &mut kinds {
                kind.take_if(|kind| *kind == Wrapping::Text);
            }
        }
        kinds
    }

    fn is_starter(&self, file: &Path) -> bool {
        let starter = self.context.starter;
        starter.is_given()
            && file.is_file()
            && read_clean(file, MOST_SOURCE_BYTES).is_ok_and(|text| starter.holds(file, &text))
    }

    fn new_folder(&mut self) -> io::Result<PathBuf> {
        let scratch = self.scratch()?;
        Ok(tempfile::tempdir_in(scratch)?.keep())
    }

    /// A source that is taken out of a file must lie among its neighbours, and the class is not
    /// ours to write in.
    fn copy_to_scratch(&mut self, home: &Path, room: &mut Room) -> io::Result<()> {
        if home.starts_with(self.scratch()?) {
            return Ok(());
        }
        let copy = self.new_folder()?;
        let above = home.parent().filter(|_| home.is_file()).unwrap_or(home);
        for file in &mut self.files {
            if file.home != home || file.flaw.is_some() || is_archive(&file.path) {
                continue;
            }
            let path = copy.join(file.path.strip_prefix(above).map_err(io::Error::other)?);
            let copied = file.path.metadata().and_then(|status| {
                room.take(status.len(), 1)?;
                fs::create_dir_all(path.parent().unwrap_or(&copy))?;
                fs::copy(&file.path, &path)
            });
            match copied {
                Ok(_) => (file.path, file.home) = (path, copy.clone()),
                Err(error) if is_disk_full(&error) => return Err(error),
                Err(error) => file.flaw = Some(unreadable(error)),
            }
        }
        Ok(())
    }

    /// Adds the source that is in the file, or returns the file's flaw.
    fn convert(&mut self, file: &AuthorFile, kind: Wrapping) -> io::Result<Option<String>> {
        let mut source = AuthorFile {
            is_opened: true,
            ..file.clone()
        };
        match kind.source(&file.path) {
            Err(error) => return Ok(Some(unreadable(error))),
            Ok(Some((_, text))) if text.len() as u64 > MOST_SOURCE_BYTES => {
                return Ok(Some(too_large()));
            }
            Ok(None) => {}
            Ok(Some((name, text))) => {
                let name = crate::files::fitting_name(&name).into_owned();
                source.path.set_file_name(&name);
                if self.is_starter(&source.path) {
                    self.files.retain(|other| other.path != source.path);
                    fs::remove_file(&source.path)?;
                } else if source.path.exists() {
                    source.home = self.new_folder()?;
                    source.path = source.home.join(&name);
                }
                fs::write(&source.path, text)?;
                let language = self.context.builder.languages().by_ending(&source.path);
                if let Some(language) = language.filter(|_| kind == Wrapping::Text) {
                    (self.notices).push(format!(
                        "{} is taken for {}, by its look",
                        file.shown, language.name
                    ));
                }
                source.names.pop();
                source.names.push(name);
            }
        }
        self.files.push(source);
        Ok(None)
    }

    /// Adds the files of an archive, or returns its flaw.
    fn unpack(&mut self, archive: &AuthorFile, room: &mut Room) -> io::Result<Option<String>> {
        let into = self.new_folder()?;
        // These names tell nobody's identity, so the program is judged whatever they are.
        let unpacked =
            Archive::open(&archive.path, self.context.builder.zip_encoding).and_then(|opened| {
                let doubt = opened.check_names().err();
                (self.notices).extend(doubt.map(|doubt| format!("{}: {doubt}", archive.shown)));
                opened.unpack(&into, room, None)
            });
        let lost = match unpacked {
            Ok(unpacked) => unpacked.lost_links,
            Err(error) if is_disk_full(&error) => return Err(error),
            Err(error) => return Ok(Some(format!("cannot be unpacked: {error}"))),
        };
        let mut folder = AuthorFile {
            path: into,
            depth: archive.depth + 1,
            ..archive.clone()
        };
        folder.names.pop();
        folder.names.push(archive.stem().to_owned());
        let lost = lost
            .iter()
            .map(|link| folder.below(&folder.path.join(link)));
        self.files.extend(lost.map(|link| link.flawed(NOT_PLAIN)));
        self.add_folder(folder);
        Ok(None)
    }
}
