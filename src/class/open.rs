//! Opens a folder or an archive of submissions, and lists its authors.

use std::io;
use std::path::{Path, PathBuf};

use jiff::tz::TimeZone;
use tempfile::TempDir;

use super::authors::authors;
use super::grading::Options;
use super::listing::Lister;
use super::notices::notices;
use super::scratch::{is_disk_full, scratch};
use super::store::SOURCES;
use super::upload::{Author, readable};
use crate::files::{Archive, MIB, Naming, Room, Unzipped, ZipLimits};
use crate::judge::{Error, Fault};
use crate::problem::Problem;
use crate::program::Builder;

const MOST_AUTHORS: usize = 100_000;
const ZIP_LIMITS: ZipLimits = ZipLimits {
    bytes: 8192 * MIB,
    entries: 1_000_000,
};

pub(super) struct Class {
    /// In alphabetical order.
    pub authors: Vec<Author>,
    /// The real folder of the submissions, unpacked.
    pub folder: PathBuf,
    pub naming: Naming,
    /// What was left out, or looks mistaken.
    pub notices: Vec<String>,
    _unpacked: Option<TempDir>,
}

impl Class {
    /// The results, the problems and the `teachers` files may lie among the submissions. A zip's
    /// times are read in `zone`.
    pub fn open(
        options: &Options<'_>,
        problems: &[Problem],
        builder: &Builder,
        teachers: &[PathBuf],
        zone: &TimeZone,
    ) -> Result<Self, Error> {
        let path = options.submissions;
        Self::read(options, problems, builder, teachers, zone).map_err(|error| {
            let fault = if is_disk_full(&error) {
                Fault::Judge
            } else {
                Fault::Input
            };
            let message = format!("cannot open the submissions in {}: {error}", path.display());
            Error::new(fault, message)
        })
    }

    fn read(
        options: &Options<'_>,
        problems: &[Problem],
        builder: &Builder,
        teachers: &[PathBuf],
        zone: &TimeZone,
    ) -> io::Result<Self> {
        let Options {
            submissions: path,
            out,
            ..
        } = *options;
        let refusal = |reason: &str| Err(io::Error::other(reason));
        let (out, mut folder) = (real_path(out)?, path.canonicalize()?);
        let (mut unpacked, mut unzipped) = (None, Unzipped::default());
        if out == folder {
            return refusal("--out names the same folder; give the results one of their own");
        }
        if folder.starts_with(out.join(SOURCES)) {
            return refusal("the results keep their own sources/ here; choose another --out");
        }
        if !folder.is_dir() {
            if builder.languages().by_ending(path).is_some() {
                return refusal(
                    "this is one source file; name a folder or a zip of them, or use `grader test`",
                );
            }
            let archive = Archive::open(&folder, builder.zip_encoding)?;
            archive.check_names()?;
            folder = unpacked.insert(scratch()?).path().canonicalize()?;
            unzipped = archive.unpack(&folder, &mut Room::new(ZIP_LIMITS), Some(zone))?;
        }
        let naming = Naming::new(problems.iter().map(|one| (one.id(), one.title.as_deref())));
        let mut lister = Lister {
            naming: &naming,
            languages: builder.languages(),
            problems: problems.iter().map(|one| one.root.as_path()).collect(),
            out: &out,
            teachers,
            long_names: unzipped.long_names,
            left_out: (unzipped
                .lost_links
                .iter()
                .map(|link| readable(link.as_os_str())))
            .collect(),
        };
        if let Some(entry) = lister.submission_around_out(&folder) {
            return refusal(&format!(
                "--out leads into {entry}, which is someone's submission; give the results a folder of their own"
            ));
        }
        let (authors, prefixes) = authors(lister.folders(&folder, unpacked.is_some())?, &naming);
        match authors.len() {
            0 => refusal("there are none; give each author a file such as alice.cpp, or a folder"),
            1..=MOST_AUTHORS => Ok(Self {
                notices: notices(&authors, &lister, &prefixes, unpacked.is_some()),
                authors,
                folder,
                naming,
                _unpacked: unpacked,
            }),
            count => refusal(&format!(
                "there are {count} authors, and the limit is {MOST_AUTHORS}"
            )),
        }
    }
}

/// Follows the links in as much of the path as exists.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let real = |above: &Path| {
        Some(
            above
                .canonicalize()
                .ok()?
                .join(path.strip_prefix(above).ok()?),
        )
    };
    Ok(path.ancestors().find_map(real).unwrap_or(path))
}
