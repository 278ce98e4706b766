//! Opens a zip or a tar archive, whichever a file is.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

use flate2::read::MultiGzDecoder;
use jiff::tz::TimeZone;
use tar::EntryType;

use super::unpack::{Content, Room, Unpacking, Unzipped};
use super::unzip::Zip;
use super::zip_encoding::ZipEncoding;

const ENDINGS: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];
/// What a tar archive may spend on an entry's header, long name and padding.
const TAR_BYTES_PER_ENTRY: u64 = 2048;

pub(crate) enum Archive {
    Zip(Zip),
    Tar(Box<dyn Read>),
}

/// The name without its ending, if that is an archive's.
pub(crate) fn archive_stem(name: &str) -> Option<&str> {
    ENDINGS.iter().find_map(|known| {
        let (stem, ending) = name.split_at_checked(name.len().checked_sub(known.len())?)?;
        ending.eq_ignore_ascii_case(known).then_some(stem)
    })
}

pub(crate) fn is_archive(path: &Path) -> bool {
    archive_stem(&path.to_string_lossy()).is_some()
}

/// No error names the archive.
impl Archive {
    /// The content tells which kind it is, since people rename one to the other.
    pub fn open(path: &Path, encoding: ZipEncoding) -> io::Result<Self> {
        let mut start = Vec::new();
        File::open(path)?.take(262).read_to_end(&mut start)?;
        let file = || File::open(path).map(BufReader::new);
        Ok(if start.starts_with(b"\x1f\x8b") {
            Self::Tar(Box::new(MultiGzDecoder::new(file()?)))
        } else if start.get(257..) == Some(b"ustar") && !start.starts_with(b"PK\x03\x04") {
            Self::Tar(Box::new(file()?))
        } else {
            Self::Zip(Zip::open(path, encoding)?)
        })
    }

    /// Fails where unpacking would lose a file, or the name that it was given.
    pub fn check_names(&self) -> io::Result<()> {
        match self {
            Self::Zip(zip) => zip.check_names(),
            Self::Tar(_) => Ok(()),
        }
    }

    /// Unpacks it into an empty folder. With a `zone`, in which a zip's clock is read, the files
    /// keep their times.
    pub fn unpack(
        self,
        into: &Path,
        room: &mut Room,
        zone: Option<&TimeZone>,
    ) -> io::Result<Unzipped> {
        match self {
            Self::Zip(zip) => zip.unpack_within(into, room, zone),
            Self::Tar(stream) => untar(stream, into, room, zone.is_some()),
        }
    }
}

fn untar(
    stream: impl Read,
    into: &Path,
    room: &mut Room,
    keeps_times: bool,
) -> io::Result<Unzipped> {
    let damaged = |_| io::Error::other("it is damaged, or is not a tar archive");
    // The library reads a long name into memory, however long it claims to be.
    let left = room.left();
    let most = left.bytes + (left.entries as u64 + 1) * TAR_BYTES_PER_ENTRY;
    let mut archive = tar::Archive::new(stream.take(most));
    let mut unpacking = Unpacking::new(into, room);
    let text = |bytes: &[u8]| {
        str::from_utf8(bytes).map_or_else(|_| bytes.escape_ascii().to_string(), str::to_owned)
    };
    for entry in archive.entries()? {
        let entry = entry.map_err(damaged)?;
        let name = text(&entry.path_bytes());
        let target = text(&entry.link_name_bytes().unwrap_or_default());
        let header = entry.header();
        let content = match header.entry_type() {
            EntryType::Directory => Content::Folder,
            EntryType::Symlink => Content::SymbolicLink(target),
            EntryType::Link => Content::HardLink(target),
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => Content::File {
                is_executable: header.mode().is_ok_and(|mode| mode & 0o100 != 0),
                modified: (header.mtime().ok().filter(|_| keeps_times))
                    .and_then(|time| SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(time))),
                bytes: entry,
            },
            _ => continue,
        };
        unpacking.add(&name, content)?;
    }
    unpacking.finish()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::files::ZipLimits;

    /// The names of the plain files, after those of the links that were left out.
    fn untarred(entries: &[(EntryType, &str, &str)]) -> Result<Vec<String>, String> {
        let mut bytes = tar::Builder::new(Vec::new());
        for (kind, name, text) in entries {
            let mut header = tar::Header::new_ustar();
            let content = if kind.is_file() { *text } else { "" };
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header
                .set_link_name_literal(&text[content.len()..])
                .unwrap();
            header.set_entry_type(*kind);
            header.set_size(content.len() as u64);
            header.set_cksum();
            bytes.append(&header, content.as_bytes()).unwrap();
        }
        let folder = tempfile::tempdir().unwrap();
        let (path, into) = (folder.path().join("a"), folder.path().join("into"));
        fs::write(&path, bytes.into_inner().unwrap()).unwrap();
        fs::create_dir(&into).unwrap();
        let mut room = Room::new(ZipLimits {
            bytes: 100,
            entries: 10,
        });
        let archive = Archive::open(&path, ZipEncoding::default()).unwrap();
        let unpacked = archive.unpack(&into, &mut room, None);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        let mut names = unpacked.map_err(|error| error.to_string())?.lost_links;
        for entry in walkdir::WalkDir::new(&into).sort_by_file_name() {
            let entry = entry.unwrap();
            let name = entry.path().strip_prefix(&into).unwrap();
            names.extend((!entry.file_type().is_dir()).then(|| name.to_owned()));
        }
        Ok(names.iter().map(|it| it.display().to_string()).collect())
    }

    #[test]
    fn a_tar_archive_gives_plain_files_inside_its_folder_and_its_limits() {
        let names = untarred(&[
            (EntryType::Regular, "./a/b", "1"),
            (EntryType::Link, "a/hard", "a/b"),
            (EntryType::Symlink, "a/soft", "b"),
            (EntryType::Symlink, "out", "../a"),
            (EntryType::Fifo, "pipe", ""),
        ]);
        assert_eq!(names.unwrap(), ["out", "a/b", "a/hard", "a/soft"]);
        let error = |name, text| untarred(&[(EntryType::Regular, name, text)]).unwrap_err();
        let large = "x".repeat(101);
        assert!(error("../x", "1").contains("outside"));
        assert!(error("x", &large).contains("limit of 100 B"));
    }
}
