//! Unpacks a zipped problem into the cache, once.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::files::{MIB, Zip, ZipLimits, ending};
use crate::program::{Builder, CacheEntry};

const LIMITS: ZipLimits = ZipLimits {
    bytes: 8192 * MIB,
    entries: 500_000,
};

/// Beside the unpacked folder: the links that could not be followed, one to a line.
const LOST_LINKS: &str = ".lost-links";

pub(super) struct Unpacked {
    pub entry: CacheEntry,
    pub folder: PathBuf,
    pub lost_links: Vec<String>,
}

pub(super) fn is_archive(path: &Path) -> bool {
    let is = |known: &str| ending(path).eq_ignore_ascii_case(known);
    (is("zip") || is("kpp")) && path.is_file()
}

/// Whether a file with one of these names lies at its top, or one folder down.
pub(super) fn holds_any(archive: &Path, names: &[&str]) -> bool {
    let zip = File::open(archive).map(|file| zip::ZipArchive::new(BufReader::new(file)));
    let Ok(Ok(zip)) = zip else { return false };
    zip.file_names().flatten().any(|entry| {
        let below: &str = entry.split_once('/').map_or(&entry, |(_, below)| below);
        names.iter().any(|name| below.eq_ignore_ascii_case(name))
    })
}

/// Polygon calls its archives such as `name-7$linux.zip`.
pub(super) fn id_of(archive: &Path) -> String {
    let stem = archive.file_stem().unwrap_or_default().to_string_lossy();
    let short = ["$linux", "$windows"].map(|system| stem.strip_suffix(system));
    short
        .into_iter()
        .flatten()
        .next()
        .unwrap_or(&stem)
        .to_owned()
}

pub(super) fn unpack(archive: &Path, builder: &Builder) -> io::Result<Unpacked> {
    let status = archive.metadata()?;
    let changed = (status.ctime(), status.ctime_nsec());
    let stamp = (
        archive,
        status.ino(),
        status.len(),
        status.modified()?,
        changed,
        builder.zip_encoding,
    );
    let key = blake3::hash(format!("{stamp:?}").as_bytes());
    let entry = builder.cache.entry("packages", key, |draft| {
        fs::create_dir(draft.join("package"))?;
        let zip = Zip::open(archive, builder.zip_encoding)?;
        zip.check_names()?;
        let lost = zip.unpack(&draft.join("package"), LIMITS)?.lost_links;
        let lines = lost.iter().map(|name| format!("{}\n", name.display()));
        fs::write(draft.join(LOST_LINKS), lines.collect::<String>())
    })?;
    let lost = fs::read_to_string(entry.path().join(LOST_LINKS))?;
    Ok(Unpacked {
        folder: entry.path().join("package").canonicalize()?,
        lost_links: lost.lines().map(str::to_owned).collect(),
        entry,
    })
}
