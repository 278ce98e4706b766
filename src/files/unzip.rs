//! Reads a zip, whose names may be in any encoding.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::time::SystemTime;

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use zip::ZipArchive;
use zip::result::ZipError;

use super::unpack::{Content, Room, Unpacking, Unzipped, ZipLimits};
use super::zip_encoding::ZipEncoding;

/// Set on an entry whose name is UTF-8.
const UTF8_FLAG: u16 = 1 << 11;
const LONGEST_LINK: u64 = 4096;

pub(crate) struct Zip {
    archive: ZipArchive<BufReader<File>>,
    /// One for each entry.
    names: Vec<String>,
    /// The first name that is not in the encoding. Such a name is kept with its bytes escaped.
    undecoded: Option<String>,
    encoding: ZipEncoding,
}

/// No error names the archive.
impl Zip {
    pub fn open(path: &Path, encoding: ZipEncoding) -> io::Result<Self> {
        let archive = ZipArchive::new(BufReader::new(File::open(path)?)).map_err(explained)?;
        let entries = (0..archive.len()).map(|index| archive.by_index_data(index));
        let entries = entries.collect::<Result<Vec<_>, _>>().map_err(explained)?;
        // One archiver wrote all the names, and a short GBK name can be valid UTF-8 by chance.
        let is_utf8 = (archive.file_names_raw()).all(|name| str::from_utf8(name).is_ok());
        let (mut names, mut undecoded) = (Vec::new(), None);
        for entry in entries {
            let raw = entry.name_raw();
            let decoded = match encoding {
                _ if is_utf8 || entry.flags().as_u16() & UTF8_FLAG != 0 => {
                    str::from_utf8(raw).ok().map(Cow::from)
                }
                ZipEncoding::Cp437 => entry.name().ok(),
                ZipEncoding::Other(named) => {
                    named.decode_without_bom_handling_and_without_replacement(raw)
                }
            };
            names.push(match decoded {
                Some(name) => name.replace('\\', "/"),
                None => {
                    let escaped = raw.escape_ascii().to_string();
                    undecoded.get_or_insert_with(|| escaped.clone());
                    escaped
                }
            });
        }
        Ok(Self {
            archive,
            names,
            undecoded,
            encoding,
        })
    }

    /// Fails where unpacking would lose a file, or the name that it was given.
    pub fn check_names(&self) -> io::Result<()> {
        Err(io::Error::other(match &self.undecoded {
            Some(name) => format!(
                "the name {name} is not {}, and a zip does not say which encoding it uses; name that of the computer that made it: --zip-encoding gbk for Chinese, or big5, shift_jis, euc-kr, cp866 or cp437",
                self.encoding
            ),
            None if self.archive.has_duplicate_names() => {
                "it holds two files of one name; zip it again with one of them".into()
            }
            None => return Ok(()),
        }))
    }

    /// Unpacks it into the empty folder `into`, which may hold part of it after an error.
    ///
    /// No symbolic link is made. One that points into the archive becomes a copy of its target.
    pub fn unpack(self, into: &Path, limits: ZipLimits) -> io::Result<Unzipped> {
        self.unpack_within(into, &mut Room::new(limits), None)
    }

    pub(super) fn unpack_within(
        mut self,
        into: &Path,
        room: &mut Room,
        zone: Option<&TimeZone>,
    ) -> io::Result<Unzipped> {
        let stated = self.archive.decompressed_size().unwrap_or(0);
        room.check(stated.try_into().unwrap_or(u64::MAX), self.names.len())?;
        let mut unpacking = Unpacking::new(into, room);
        for (index, written) in self.names.iter().enumerate() {
            let entry = self.archive.by_index(index).map_err(explained)?;
            let content = if written.ends_with('/') {
                Content::Folder
            } else if entry.is_symlink() {
                Content::SymbolicLink(io::read_to_string(entry.take(LONGEST_LINK))?)
            } else {
                Content::File {
                    is_executable: entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0),
                    modified: zone.map(|zone| {
                        let time = entry.last_modified().and_then(|time| instant(time, zone));
                        time.unwrap_or(SystemTime::UNIX_EPOCH)
                    }),
                    bytes: entry,
                }
            };
            unpacking.add(written, content)?;
        }
        unpacking.finish()
    }
}

fn instant(time: zip::DateTime, zone: &TimeZone) -> Option<SystemTime> {
    let parts = [
        time.month(),
        time.day(),
        time.hour(),
        time.minute(),
        time.second(),
    ];
    let [month, day, hour, minute, second] = parts.map(|part| part as i8);
    let clock = DateTime::new(time.year() as i16, month, day, hour, minute, second, 0).ok()?;
    zone.to_timestamp(clock).ok()?.try_into().ok()
}

fn explained(error: ZipError) -> io::Error {
    io::Error::other(match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
            "it needs a password; zip it again without one".into()
        }
        ZipError::CompressionMethodNotSupported(_) => {
            "it is compressed by an unusual method; zip it again with Deflate".into()
        }
        ZipError::InvalidArchive(_) => format!("it is damaged, or is not a zip ({error})"),
        other => other.to_string(),
    })
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::{Cursor, Write};

    use zip::write::{SimpleFileOptions, ZipWriter};

    use super::*;

    const LIMITS: ZipLimits = ZipLimits {
        bytes: 1000,
        entries: 20,
    };

    /// Content that starts with `->` makes a link.
    fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default();
        for (name, content) in entries {
            if let Some(target) = content.strip_prefix("->") {
                zip.add_symlink(*name, target, options).unwrap();
            } else {
                zip.start_file(*name, options).unwrap();
                zip.write_all(content.as_bytes()).unwrap();
            }
        }
        zip.finish().unwrap().into_inner()
    }

    fn replaced(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
        while let Some(at) = memchr::memmem::find(&bytes, old) {
            bytes[at..at + new.len()].copy_from_slice(new);
        }
        bytes
    }

    /// Each file as `name=content`, then each link that was left out.
    fn unpacked(bytes: &[u8]) -> Result<Vec<String>, String> {
        unpacked_as(bytes, "utf-8")
    }

    fn unpacked_as(bytes: &[u8], encoding: &str) -> Result<Vec<String>, String> {
        let folder = tempfile::tempdir().unwrap();
        let (archive, into) = (folder.path().join("a.zip"), folder.path().join("into"));
        fs::write(&archive, bytes).unwrap();
        fs::create_dir(&into).unwrap();
        let result = Zip::open(&archive, encoding.parse()?)
            .and_then(|zip| zip.check_names().and_then(|()| zip.unpack(&into, LIMITS)));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        let lost = result.map_err(|error| error.to_string())?.lost_links;
        let entries = walkdir::WalkDir::new(&into).sort_by_file_name();
        let files = entries.into_iter().flatten().filter_map(|entry| {
            assert!(!entry.path_is_symlink());
            let content = fs::read_to_string(entry.path()).ok()?;
            let name = entry.path().strip_prefix(&into).unwrap();
            Some(format!("{}={content}", name.display()))
        });
        let lost = lost.iter().map(|name| name.display().to_string());
        Ok(files.chain(lost).collect())
    }

    #[test]
    fn names_survive_any_archiver() {
        let bytes = zipped(&[("a\\b.c", "1"), ("/d/é", "2"), ("./RenX", "3"), ("e\\", "")]);
        let bytes = replaced(bytes, b"RenX", b"Ren\x82");
        let names = unpacked_as(&bytes, "cp437").unwrap();
        assert_eq!(names, ["René=3", "a/b.c=1", "d/é=2"]);
    }

    #[test]
    fn an_encoding_is_named_and_never_guessed() {
        let named = |name: &[u8]| replaced(zipped(&[("XXXX", "1"), ("YYYY", "2")]), b"XXXX", name);
        // The second name is valid UTF-8 too.
        let gbk = replaced(named(b"\xbc\xd7\xd2\xd2"), b"YYYY", b"\xd0\xbb\xce\xb0");
        assert!(unpacked(&gbk).unwrap_err().contains("--zip-encoding gbk"));
        assert_eq!(unpacked_as(&gbk, "GBK").unwrap(), ["甲乙=1", "谢伟=2"]);
        // The second byte of this letter is that of a backslash.
        let names = unpacked_as(&named(b"\x95\x5c.c"), "shift_jis").unwrap();
        assert_eq!(names, ["YYYY=2", "表.c=1"]);
        let from_macos = named("é.c".as_bytes());
        assert_eq!(
            unpacked_as(&from_macos, "gbk").unwrap(),
            ["YYYY=2", "é.c=1"]
        );
        assert!(unpacked_as(&gbk, "utf-16").is_err());
        assert!(unpacked(&named(b"YYYY")).unwrap_err().contains("two files"));
    }

    #[test]
    fn long_names_are_cut_and_stay_apart() {
        let name = |middle: char| format!("{0}{middle}{0}.c", "я".repeat(100));
        let names = unpacked(&zipped(&[(&name('a'), "1"), (&name('b'), "1")])).unwrap();
        assert_eq!(names.len(), 2);
        assert!(names.iter().all(|name| name.ends_with("я.c=1")));
    }

    #[test]
    fn nothing_is_written_outside() {
        for name in ["../x", "a/../../x", "..\\x"] {
            let error = unpacked(&zipped(&[(name, "1")])).unwrap_err();
            assert!(error.contains("outside"), "{error}");
        }
        let through_link = zipped(&[("up", "->.."), ("up/x", "1")]);
        assert_eq!(unpacked(&through_link).unwrap(), ["up/x=1", "up"]);
    }

    #[test]
    fn links_become_copies_or_are_left_out() {
        let bytes = zipped(&[
            ("all", "->two"),
            ("two/b", "->../one/a"),
            ("one/a", "1"),
            ("out", "->../a.zip"),
            ("root", "->/one/a"),
            ("x/loop", "->."),
        ]);
        assert_eq!(
            unpacked(&bytes).unwrap(),
            ["all/b=1", "one/a=1", "two/b=1", "out", "root", "x/loop"]
        );
    }

    #[test]
    fn limits_hold_whatever_the_archive_states() {
        let large = zipped(&[("a", &"x".repeat(5000))]);
        assert!(unpacked(&large).unwrap_err().contains("limit of 1000 B"));
        let understated = replaced(large, &5000u32.to_le_bytes(), &5u32.to_le_bytes());
        assert!(unpacked(&understated).is_err());
        let linked = zipped(&[("a", &"x".repeat(600)), ("b", "->a")]);
        assert!(unpacked(&linked).unwrap_err().contains("limit of 1000 B"));
        let deep = zipped(&[(&"d/".repeat(30), "")]);
        assert!(unpacked(&deep).unwrap_err().contains("limit of 20 files"));
    }

    #[test]
    fn another_kind_of_file_is_named_as_such() {
        assert!(unpacked(b"Rar!").unwrap_err().contains("not a zip"));
    }
}
