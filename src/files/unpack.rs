//! Writes the entries of a stranger's archive: only plain files, only inside one folder, only up to
//! a size.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::units::Size;

const DEEPEST: usize = 64;
/// In bytes, on Linux. Windows counts characters, and a web server has no limit.
const LONGEST_NAME: usize = 255;
/// How many links may lead to one another.
const LONGEST_CHAIN: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ZipLimits {
    /// Of all files, unpacked.
    pub bytes: u64,
    /// Files, folders and links.
    pub entries: usize,
}

#[derive(Default)]
pub(crate) struct Unzipped {
    /// The links that lead to nothing in the archive, which are left out.
    pub lost_links: Vec<PathBuf>,
    /// The names that were too long for a file, by what they were cut to.
    pub long_names: HashMap<String, String>,
}

pub(super) enum Content<R> {
    Folder,
    File {
        bytes: R,
        is_executable: bool,
        modified: Option<SystemTime>,
    },
    /// Its target, from the link's own folder.
    SymbolicLink(String),
    /// Its target, from the top of the archive.
    HardLink(String),
}

/// What may still be unpacked. Archives within an archive share one.
pub(crate) struct Room {
    limits: ZipLimits,
    left: ZipLimits,
}

struct Link {
    name: PathBuf,
    /// From the top of the archive. `None` lies outside it.
    target: Option<PathBuf>,
}

/// No symbolic link is made. One that points into the archive becomes a copy of its target.
pub(super) struct Unpacking<'a> {
    into: &'a Path,
    room: &'a mut Room,
    links: Vec<Link>,
    long_names: HashMap<String, String>,
}

impl<'a> Unpacking<'a> {
    /// `into` is an empty folder, which may hold part of the archive after an error.
    pub fn new(into: &'a Path, room: &'a mut Room) -> Self {
        Self {
            into,
            room,
            links: Vec::new(),
            long_names: HashMap::new(),
        }
    }

    /// `written` is the entry's path as the archive has it.
    pub fn add(&mut self, written: &str, content: Content<impl Read>) -> io::Result<()> {
        let at = |reason: &dyn fmt::Display| io::Error::other(format!("{written:?}: {reason}"));
        let failed = |error: io::Error| io::Error::new(error.kind(), at(&error));
        let name = inside(Path::new(""), written.trim_start_matches('/'))
            .ok_or_else(|| at(&"this entry would lie outside the archive's folder"))?;
        if name.iter().count() > DEEPEST {
            return Err(at(&format!("it lies more than {DEEPEST} folders deep")));
        }
        for part in written.split('/').filter(|part| part.len() > LONGEST_NAME) {
            (self.long_names).insert(fitting_name(part).into_owned(), part.to_owned());
        }
        let path = self.into.join(&name);
        let is_folder = matches!(content, Content::Folder) || path == self.into;
        let folder = path.parent().filter(|_| !is_folder).unwrap_or(&path);
        // Folders that have no entry of their own take room too.
        let implied = path.ancestors().skip(1).take_while(|above| !above.exists());
        self.room.take(0, 1 + implied.count())?;
        fs::create_dir_all(folder).map_err(failed)?;
        match content {
            Content::SymbolicLink(target) => {
                let target = name.parent().and_then(|above| inside(above, &target));
                self.links.push(Link { name, target });
            }
            Content::HardLink(target) => {
                let target = inside(Path::new(""), &target);
                self.links.push(Link { name, target });
            }
            Content::File {
                bytes,
                is_executable,
                modified,
            } if !is_folder => {
                let mut file = OpenOptions::new()
                    .write(true)
                    .create_new(true)
                    .mode(if is_executable { 0o755 } else { 0o644 })
                    .open(&path)
                    .map_err(failed)?;
                // The sizes that an archive states may be false.
                let mut limited = bytes.take(self.room.left.bytes.saturating_add(1));
                let size = io::copy(&mut limited, &mut file).map_err(failed)?;
                self.room.take(size, 0)?;
                modified.map_or(Ok(()), |time| file.set_modified(time))?;
            }
            Content::File { .. } | Content::Folder => {}
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<Unzipped> {
        Ok(Unzipped {
            lost_links: copy_links(self.links, self.into, self.room)?,
            long_names: self.long_names,
        })
    }
}

impl Room {
    pub fn new(limits: ZipLimits) -> Self {
        Self {
            limits,
            left: limits,
        }
    }

    pub(super) fn left(&self) -> ZipLimits {
        self.left
    }

    /// Refuses what would not fit, and takes nothing.
    pub(super) fn check(&self, bytes: u64, entries: usize) -> io::Result<()> {
        let (size, files) = (Size(self.limits.bytes), self.limits.entries);
        Err(io::Error::other(if bytes > self.left.bytes {
            format!("it unpacks to more than the limit of {size}")
        } else if entries > self.left.entries {
            format!("it holds more than the limit of {files} files")
        } else {
            return Ok(());
        }))
    }

    /// What has been written counts even where it is too much, so that no other archive adds to it.
    pub fn take(&mut self, bytes: u64, entries: usize) -> io::Result<()> {
        let fits = self.check(bytes, entries);
        self.left.bytes = self.left.bytes.saturating_sub(bytes);
        self.left.entries = self.left.entries.saturating_sub(entries);
        fits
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
