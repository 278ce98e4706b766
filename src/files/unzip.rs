//! Unpacks a stranger's zip: only plain files, only inside one folder, only up to a size.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use super::units::Size;
use super::zip_encoding::ZipEncoding;

const DEEPEST: usize = 64;
/// In bytes, on Linux. Windows counts characters, and a web server has no limit.
const LONGEST_NAME: usize = 255;
/// Set on an entry whose name is UTF-8.
const UTF8_FLAG: u16 = 1 << 11;
const LONGEST_LINK: u64 = 4096;
/// How many links may lead to one another.
const LONGEST_CHAIN: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ZipLimits {
    /// Of all files, unpacked.
    pub bytes: u64,
    /// Files, folders and links.
    pub entries: usize,
}

struct Link {
    name: PathBuf,
    /// From the top of the archive. `None` lies outside it.
    target: Option<PathBuf>,
}

pub(crate) struct Zip {
    archive: ZipArchive<BufReader<File>>,
    /// One for each entry.
    names: Vec<String>,
    /// The first name that is not in the encoding. Such a name is kept with its bytes escaped.
    undecoded: Option<String>,
    encoding: ZipEncoding,
}

#[derive(Default)]
pub(crate) struct Unzipped {
    /// The links that lead to nothing in the archive, which are left out.
    pub lost_links: Vec<PathBuf>,
    /// The names that were too long for a file, by what they were cut to.
    pub long_names: HashMap<String, String>,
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
    pub fn unpack(mut self, into: &Path, limits: ZipLimits) -> io::Result<Unzipped> {
        if self.archive.decompressed_size() > Some(limits.bytes.into()) {
            return Err(too_large(limits));
        }
        let mut room = Room {
            limits,
            left: limits,
        };
        room.take(0, self.names.len())?;
        let (mut links, mut long_names) = (Vec::new(), HashMap::new());
        for (index, written) in self.names.iter().enumerate() {
            let mut entry = self.archive.by_index(index).map_err(explained)?;
            let at = |reason: &dyn fmt::Display| io::Error::other(format!("{written:?}: {reason}"));
            let failed = |error: io::Error| io::Error::new(error.kind(), at(&error));
            let name = inside(Path::new(""), written.trim_start_matches('/'))
                .ok_or_else(|| at(&"this entry would lie outside the archive's folder"))?;
            if name.iter().count() > DEEPEST {
                return Err(at(&format!("it lies more than {DEEPEST} folders deep")));
            }
            for part in written.split('/').filter(|part| part.len() > LONGEST_NAME) {
                long_names.insert(fitting_name(part).into_owned(), part.to_owned());
            }
            let path = into.join(&name);
            let is_folder = written.ends_with('/') || path == into;
            let folder = path.parent().filter(|_| !is_folder).unwrap_or(&path);
            // Folders that have no entry of their own take room too.
            let implied = path.ancestors().skip(1).take_while(|above| !above.exists());
            room.take(0, implied.count())?;
            fs::create_dir_all(folder).map_err(failed)?;
            if entry.is_symlink() {
                let target = io::read_to_string(entry.take(LONGEST_LINK))?;
                let target = name.parent().and_then(|above| inside(above, &target));
                links.push(Link { name, target });
            } else if !is_folder {
                let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
                let mut file = OpenOptions::new()
                    .write(true)
                    .create_new(true)
                    .mode(if is_executable { 0o755 } else { 0o644 })
                    .open(&path)
                    .map_err(failed)?;
                // The sizes that an archive states may be false.
                let mut limited = (&mut entry).take(room.left.bytes.saturating_add(1));
                room.take(io::copy(&mut limited, &mut file).map_err(failed)?, 0)?;
            }
        }
        Ok(Unzipped {
            lost_links: copy_links(links, into, &mut room)?,
            long_names,
        })
    }
}

/// A name that is too long for a file keeps its start and its end, around a hash of the whole.
pub(crate) fn fitting_name(name: &str) -> Cow<'_, str> {
    if name.len() <= LONGEST_NAME {
        return name.into();
    }
    let cut = |from: usize| {
        (from..)
            .find(|at| name.is_char_boundary(*at))
            .unwrap_or(from)
    };
    let hash = blake3::hash(name.as_bytes()).to_hex();
    let (start, end) = (&name[..cut(150)], &name[cut(name.len() - 40)..]);
    format!("{start}_{}_{end}", &hash[..16]).into()
}

struct Room {
    limits: ZipLimits,
    left: ZipLimits,
}

impl Room {
    fn take(&mut self, bytes: u64, entries: usize) -> io::Result<()> {
        let too_many = || {
            let most = self.limits.entries;
            io::Error::other(format!("it holds more than the limit of {most} files"))
        };
        self.left = ZipLimits {
            bytes: (self.left.bytes.checked_sub(bytes)).ok_or_else(|| too_large(self.limits))?,
            entries: (self.left.entries.checked_sub(entries)).ok_or_else(too_many)?,
        };
        Ok(())
    }
}

fn too_large(limits: ZipLimits) -> io::Error {
    let most = Size(limits.bytes);
    io::Error::other(format!("it unpacks to more than the limit of {most}"))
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

/// Where the relative path `name` leads from `folder`, unless that is above the top.
fn inside(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut path = (!name.starts_with('/')).then(|| folder.to_owned())?;
    for part in name.split('/') {
        match part {
            "" | "." => {}
            ".." => path.pop().then_some(())?,
            _ => path.push(&*fitting_name(part)),
        }
    }
    Some(path)
}

/// Returns the links that lead nowhere in the archive.
fn copy_links(mut links: Vec<Link>, into: &Path, room: &mut Room) -> io::Result<Vec<PathBuf>> {
    for _ in 0..LONGEST_CHAIN {
        links.sort_by(|left, right| left.name.cmp(&right.name));
        let waiting: Vec<PathBuf> = links.iter().map(|link| link.name.clone()).collect();
        // A folder is copied only when no link in it is still waiting.
        let is_whole = |target: &PathBuf| {
            let next = waiting.get(waiting.partition_point(|name| name < target));
            into.join(target).exists() && !next.is_some_and(|name| name.starts_with(target))
        };
        let is_ready = |link: &mut Link| link.target.as_ref().is_some_and(is_whole);
        for link in links.extract_if(.., is_ready).collect::<Vec<Link>>() {
            let target = into.join(link.target.unwrap_or_default());
            for entry in walkdir::WalkDir::new(&target) {
                let entry = entry?;
                let below = entry.path().iter().skip(target.iter().count());
                let copy: PathBuf = into.join(&link.name).iter().chain(below).collect();
                room.take(0, usize::from(entry.depth() > 0))?;
                if entry.file_type().is_dir() {
                    fs::create_dir(copy)?;
                } else {
                    room.take(entry.metadata()?.len(), 0)?;
                    fs::hard_link(entry.path(), &copy).or_else(|_| {
                        io::copy(
                            &mut File::open(entry.path())?,
                            &mut File::create_new(&copy)?,
                        )
                        .map(drop)
                    })?;
                }
            }
        }
    }
    Ok(links.into_iter().map(|link| link.name).collect())
}

#[cfg(test)]
mod tests {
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
