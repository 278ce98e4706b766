//! The places where a run may write, emptied between runs.

use std::collections::HashMap;
use std::ffi::CString;
use std::fs::{self, Permissions};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Mode, OFlags, Timespec, Timestamps};
use rustix::mount::{MountFlags, UnmountFlags};
use walkdir::os::unix::MetadataExt as _;
use walkdir::{Metadata, WalkDir};

use super::step::Step;
use super::tree::{self, Process};

/// Each is a tmpfs at the `full` level. A run starts in the first.
pub(super) const MOUNTED: [&str; 3] = ["/.scratch", "/tmp", "/dev/shm"];

/// Where shown paths that lie below one of those are really mounted.
pub(super) const HELD: &str = "/.held";

const MOST_FILES: u64 = 10_000;

/// A time long past shows any change to a folder, however coarse the clock.
const PAST: Timespec = Timespec {
    tv_sec: 1,
    tv_nsec: 0,
};

/// A program's words without the sandbox's own folders, which mean nothing to a reader.
pub(crate) fn plain_paths(text: &str) -> String {
    text.replace(&format!("{HELD}/"), "/")
        .replace(&format!("{}/", MOUNTED[0]), "")
}

pub(super) struct Scratch {
    folders: Vec<Folder>,
    /// The size of each tmpfs. `None` is one folder on disk.
    tmpfs_size: Option<u64>,
}

impl Scratch {
    pub fn in_memory(size: u64) -> io::Result<Self> {
        let mounts = MOUNTED.iter().map(|at| mount(Path::new(at), size));
        Ok(Self {
            folders: mounts.collect::<io::Result<_>>()?,
            tmpfs_size: Some(size),
        })
    }

    pub fn on_disk(parent: &Path) -> io::Result<Self> {
        let folder = (tempfile::Builder::new()
            .prefix("grader-")
            .tempdir_in(parent))
        .step("making a scratch folder (set TMPDIR to a writable folder)")?
        .keep();
        open_up(&folder);
        Ok(Self {
            folders: vec![Folder::fresh(&folder)?],
            tmpfs_size: None,
        })
    }

    pub fn path(&self) -> &Path {
        &self.folders[0].path
    }

    /// Most runs write nothing, and this look costs far less than measuring or emptying.
    pub fn is_untouched(&self) -> bool {
        self.folders.iter().all(Folder::is_untouched)
    }

    pub fn reset(&mut self) -> io::Result<()> {
        for folder in self.folders.iter_mut().filter(|it| !it.is_untouched()) {
            let path = &folder.path;
            *folder = match self.tmpfs_size {
                Some(size) => rustix::mount::unmount(path, UnmountFlags::DETACH)
                    .map_err(io::Error::from)
                    .and_then(|()| mount(path, size)),
                None => empty(path).and_then(|()| Folder::fresh(path)),
            }
            .step("emptying the scratch folder")?;
        }
        Ok(())
    }

    /// Bytes of files, those that `processes` hold open without a name included. Too many files,
    /// or a folder that cannot be looked into, count as more than any limit.
    pub fn bytes_used(&self, processes: &[Process]) -> u64 {
        let (bytes, files) = match self.tmpfs_size {
            Some(_) => self.used_in_memory(),
            None => self.used_on_disk(processes).unwrap_or((u64::MAX, 0)),
        };
        if files > MOST_FILES { u64::MAX } else { bytes }
    }

    pub fn has_file_of_size(&self, bytes: u64) -> bool {
        self.files().flatten().any(|file| file.len() == bytes)
    }

    /// The bytes that the disk has left. `None` in memory.
    pub fn free_disk(&self) -> Option<u64> {
        let folder = self.tmpfs_size.is_none().then(|| &self.folders[0])?;
        let disk = rustix::fs::fstatvfs(&folder.handle).ok()?;
        let has_inodes = disk.f_files == 0 || disk.f_favail > 0;
        // A file system that keeps no count says that it has no blocks at all.
        (disk.f_blocks > 0).then(|| u64::from(has_inodes) * disk.f_bavail * disk.f_frsize)
    }

    /// Whether a name was made or removed in the folder where a run starts.
    pub fn was_written(&self) -> bool {
        rustix::fs::fstat(&self.folders[0].handle).is_ok_and(|it| it.st_mtime != PAST.tv_sec)
    }

    fn files(&self) -> impl Iterator<Item = Result<Metadata, walkdir::Error>> {
        (self.folders.iter())
            .flat_map(|folder| WalkDir::new(&folder.path).min_depth(1))
            .map(|entry| entry?.metadata())
            .take(MOST_FILES as usize + 1)
    }

    fn used_in_memory(&self) -> (u64, u64) {
        (self.folders.iter())
            .filter_map(|folder| rustix::fs::fstatvfs(&folder.handle).ok())
            .fold((0, 0), |(bytes, files), tmpfs| {
                let blocks = tmpfs.f_blocks - tmpfs.f_bfree;
                (
                    bytes + blocks * tmpfs.f_frsize,
                    files + tmpfs.f_files - tmpfs.f_ffree - 1,
                )
            })
    }

    fn used_on_disk(&self, processes: &[Process]) -> Option<(u64, u64)> {
        let (mut blocks, mut names) = (HashMap::new(), 0);
        for file in self.files() {
            names += 1;
            match file {
                Ok(file) => drop(blocks.insert(file.ino(), file.blocks())),
                Err(error) if error.io_error()?.kind() == io::ErrorKind::NotFound => {}
                Err(_) => return None,
            }
        }
        let device = rustix::fs::fstat(&self.folders[0].handle).ok()?.st_dev;
        for id in processes.iter().filter_map(|it| it.threads.last()) {
            let open = tree::numbered_entries(&format!("/proc/{id}/fd")).into_iter();
            let nameless = open
                .filter_map(|descriptor| fs::metadata(format!("/proc/{id}/fd/{descriptor}")).ok())
                .filter(|file| file.nlink() == 0 && file.dev() == device);
            blocks.extend(nameless.map(|file| (file.ino(), file.blocks())));
        }
        Some((blocks.values().sum::<u64>() * 512, names))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.tmpfs_size.is_none() {
            let _ = empty(self.path()).and_then(|()| fs::remove_dir(self.path()));
        }
    }
}

struct Folder {
    path: PathBuf,
    handle: OwnedFd,
    fresh: [i64; 6],
}

impl Folder {
    fn fresh(path: &Path) -> io::Result<Self> {
        let times = Timestamps {
            last_access: PAST,
            last_modification: PAST,
        };
        rustix::fs::utimensat(CWD, path, &times, AtFlags::empty())?;
        let handle = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        Ok(Self {
            path: path.to_owned(),
            fresh: state(&handle)?,
            handle,
        })
    }

    fn is_untouched(&self) -> bool {
        state(&self.handle).is_ok_and(|state| state == self.fresh)
    }
}

/// The size of a tmpfs folder counts its entries.
fn state(folder: &OwnedFd) -> io::Result<[i64; 6]> {
    let status = rustix::fs::fstat(folder)?;
    Ok([
        status.st_size,
        status.st_mode.into(),
        status.st_mtime,
        status.st_atime,
        status.st_ctime,
        status.st_ctime_nsec as i64,
    ])
}

fn mount(at: &Path, size: u64) -> io::Result<Folder> {
    // Sampling stops a run at the limit on files, with a reason. This bounds it between samples.
    let options = CString::new(format!("size={size},nr_inodes={},mode=755", MOST_FILES * 2))?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOATIME;
    rustix::mount::mount("scratch", at, "tmpfs", flags, options.as_c_str())
        .step("mounting the scratch folder")?;
    let held = fs::read_dir(format!("{HELD}{}", at.display()));
    for held in held.into_iter().flatten().flatten() {
        symlink(held.path(), at.join(held.file_name()))?;
    }
    Folder::fresh(at)
}

/// Empties `root` without recursion, whatever depth and modes a run left: the folders inside a
/// folder move up to `root` and wait for the next pass.
fn empty(root: &Path) -> io::Result<()> {
    let mut lifted = 0u64;
    loop {
        open_up(root);
        let entries: Vec<fs::DirEntry> = fs::read_dir(root)?.collect::<io::Result<_>>()?;
        if entries.is_empty() {
            return Ok(());
        }
        for entry in entries {
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
                continue;
            }
            open_up(&entry.path());
            for inner in fs::read_dir(entry.path())? {
                let inner = inner?;
                if inner.file_type()?.is_dir() {
                    open_up(&inner.path());
                    while root.join(lifted.to_string()).symlink_metadata().is_ok() {
                        lifted += 1;
                    }
                    fs::rename(inner.path(), root.join(lifted.to_string()))?;
                } else {
                    fs::remove_file(inner.path())?;
                }
            }
            fs::remove_dir(entry.path())?;
        }
    }
}

/// Gives a folder to its owner, wholly and alone.
fn open_up(folder: &Path) {
    let _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
}
