//! Opens one submission that is an archive or a wrapped source, or a folder of nothing else.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use super::gather::{Gathered, is_set_aside};
use super::wrapped::Wrapping;
use super::{BuildError, Languages, Reach, SourcePath, create_inside};
use crate::files::{Archive, MIB, Naming, Room, ZipEncoding, ZipLimits, is_archive, is_clutter};

/// Of all the archives of one author together.
pub(crate) const ARCHIVE_LIMITS: ZipLimits = ZipLimits {
    bytes: 256 * MIB,
    entries: 50_000,
};
/// How many archives may lie one within another.
pub(crate) const MOST_NESTED: usize = 4;

/// Has `gather` gather the source, from a temporary folder if it is a submission to be opened.
pub(super) fn gather(
    source: &SourcePath,
    languages: &Languages,
    encoding: ZipEncoding,
    gather: impl Fn(&SourcePath) -> Result<Gathered, BuildError>,
) -> Result<Gathered, BuildError> {
    let shown = source.path.display();
    let is_plain = source.language.is_some() && source.path.is_file() && !is_archive(&source.path);
    let Some(problem) = source
        .problem
        .as_ref()
        .filter(|_| !is_plain && source.reach == Reach::Beside)
    else {
        return gather(source);
    };
    if languages.by_ending(&source.path).is_some() && source.path.is_file() {
        return gather(source);
    }
    let naming = Naming::new([(problem.id.as_str(), problem.title.as_deref())].into_iter());
    let own = source.path.canonicalize().unwrap_or_default();
    let found = Vec::from_iter(files(&own).filter(|file| !problem.is_off_limits(&own, file)));
    if !is_wrapped(&found, languages, &naming) {
        return gather(source);
    }
    let unpacked =
        unpack(&own, &found, languages, encoding).map_err(|error| match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => error.into(),
            _ => BuildError::Unusable(format!("{shown} cannot be opened: {error}")),
        })?;
    let top = unpacked.path().canonicalize()?;
    let inner = SourcePath {
        path: top.clone(),
        ..source.clone()
    };
    let has_source = files(&top).any(|file| languages.by_ending(&file).is_some());
    if !has_source && !is_archive(&own) {
        return gather(source);
    }
    // Messages name what the user gave, and not where it was unpacked.
    let start = own
        .file_name()
        .filter(|_| own.is_file())
        .map_or(top.clone(), |it| top.join(it));
    let renamed = |text: String| {
        let paths = [&start, &top].map(|path| path.display().to_string());
        paths
            .iter()
            .fold(text, |text, path| text.replace(path, &shown.to_string()))
    };
    match gather(&inner) {
        Ok(gathered) => Ok(Gathered {
            used: found.into_iter().collect(),
            withheld: Default::default(),
            ..gathered
        }),
        Err(BuildError::Unusable(reason)) => Err(BuildError::Unusable(renamed(reason))),
        Err(error) => Err(error),
    }
}

/// Whether there is something to open and no source, or none that is named after the problem as a
/// notebook or a renamed source is.
fn is_wrapped(found: &[PathBuf], languages: &Languages, naming: &Naming) -> bool {
    let is_named = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        naming
            .problem_of(name.split('.').next().unwrap_or_default())
            .is_some()
    };
    // A script or an executable runs as it is.
    let is_program = |file: &Path| {
        let mut start = [0; 2];
        let read = fs::File::open(file).and_then(|mut it| it.read_exact(&mut start));
        read.is_ok() && [b"#!", b"\x7fE"].contains(&&start)
    };
    let is_source = |file: &&PathBuf| {
        languages.by_ending(file).is_some() || file.extension().is_none() && is_program(file)
    };
    let sources = || found.iter().filter(is_source);
    let lacks_named = !sources().any(is_named);
    let lacks_any = sources().next().is_none();
    found
        .iter()
        .any(|file| match Wrapping::of(file, languages) {
            Some(Wrapping::Renamed | Wrapping::Notebook) => {
                lacks_any || lacks_named && is_named(file)
            }
            kind => lacks_any && kind.is_some(),
        })
}

/// Copies the `given` files of `path`, and opens them until there is a source.
fn unpack(
    path: &Path,
    given: &[PathBuf],
    languages: &Languages,
    encoding: ZipEncoding,
) -> io::Result<TempDir> {
    let is_source = |file: &PathBuf| languages.by_ending(file).is_some();
    let folder = TempDir::with_prefix("grader-unpacked-")?;
    let top = folder.path().canonicalize()?;
    let mut room = Room::new(ARCHIVE_LIMITS);
    let mut found = Vec::new();
    for file in given {
        let above = path.parent().filter(|_| file == path).unwrap_or(path);
        let copy = top.join(file.strip_prefix(above).map_err(io::Error::other)?);
        room.take(file.metadata()?.len(), 1)?;
        fs::create_dir_all(copy.parent().unwrap_or(&top))?;
        fs::copy(file, &copy)?;
        found.push(copy);
    }
    for depth in 0..=MOST_NESTED {
        let mut wrapped = Vec::from_iter(
            (found.iter()).filter_map(|file| Some((Wrapping::of(file, languages)?, file.clone()))),
        );
        if found.iter().any(is_source) {
            wrapped.retain(|(kind, _)| *kind != Wrapping::Archive);
        }
        if wrapped.iter().any(|(kind, _)| *kind != Wrapping::Text) {
            wrapped.retain(|(kind, _)| *kind != Wrapping::Text);
        }
        for (kind, file) in wrapped {
            if kind == Wrapping::Archive {
                if depth == MOST_NESTED {
                    let reason =
                        format!("it has more than {MOST_NESTED} archives one within another");
                    return Err(io::Error::other(reason));
                }
                // The open archive is read after a folder has taken its name.
                let archive = Archive::open(&file, encoding)?;
                fs::remove_file(&file)?;
                fs::create_dir(&file)?;
                archive.unpack(&file, &mut room, None)?;
            } else if let Some((name, text)) = kind.source(&file)? {
                tracing::info!("{} holds the source {name}", path.display());
                fs::remove_file(&file)?;
                create_inside(file.parent().unwrap_or(&top), name.as_ref())?.write_all(&text)?;
            }
        }
        found = files(&top).collect();
        if found.iter().any(is_source) {
            break;
        }
    }
    Ok(folder)
}

/// The file itself, or the plain files in a folder that could be part of a program.
fn files(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name();
        entry.depth() == 0
            || !(is_clutter(name) || entry.file_type().is_dir() && is_set_aside(name))
    };
    let walk = WalkDir::new(path).sort_by_file_name().into_iter();
    (walk
        .filter_entry(is_wanted)
        .flatten()
        .take(ARCHIVE_LIMITS.entries))
    .filter(|entry| entry.file_type().is_file() || entry.depth() == 0 && entry.path().is_file())
    .map(walkdir::DirEntry::into_path)
}
