//! Gives a run at the `landlock` level the files that mounts give it at `full`.
//!
//! Landlock guards neither `stat` nor `readlink`, cannot move `/tmp`, and cannot tell a run's own
//! processes in `/proc` from others. So the init carries those calls out for the run. It is not
//! bound by Landlock, so it opens a file first and then asks where that file really is.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Component, Path, PathBuf};

use libc::c_int;
use rustix::fs::{AtFlags, CWD, FileType, Mode, OFlags, RenameFlags, ResolveFlags};
use rustix::io::Errno;

use super::caller::{Caller, Decision, errno};
use super::path_calls::{PathArgument, PathCall};
use super::step::checked;
use super::{identity, tree};
use crate::sandbox::memory_file::{memory_file, seal};
use crate::sandbox::wire::Mounts;

/// Shared folders, and the folders in the scratch folder that stand for them.
const PRIVATE: [(&str, &str); 2] = [("/tmp", ".tmp"), ("/dev/shm", ".shm")];

/// Names whose meaning depends on who asks, and what they mean in the caller's folder in `/proc`.
const OWN: [(&str, &str); 7] = [
    ("/proc/self", ""),
    ("/proc/thread-self", ""),
    ("/proc/mounts", "mounts"),
    ("/dev/fd", "fd"),
    ("/dev/stdin", "fd/0"),
    ("/dev/stdout", "fd/1"),
    ("/dev/stderr", "fd/2"),
];

type Outcome<T = Decision> = Result<T, Errno>;

pub(super) struct Paths {
    scratch: PathBuf,
    /// Real paths that the run may look into.
    shown: HashSet<PathBuf>,
    /// Those, the links to them, and the folders above both.
    leading: HashSet<PathBuf>,
    accounts: [(&'static str, String); 2],
}

/// Where a path leads.
enum Place {
    /// Below `/tmp` or `/dev/shm`: this path from the scratch folder.
    Private(PathBuf),
    /// One of the caller's own descriptors.
    Descriptor(PathBuf),
    /// A path that means to the init what the given one means to the caller.
    Other(PathBuf),
}

impl Paths {
    pub fn new(mounts: &Mounts, scratch: &Path) -> io::Result<Self> {
        let accounts = identity::account_files(rustix::process::geteuid().as_raw(), scratch);
        let mut shown: HashSet<_> = (mounts.readable.iter().chain(&mounts.writable))
            .map(PathBuf::from)
            .collect();
        shown.extend([scratch.canonicalize()?, "/proc".into()]);
        shown.extend(accounts.iter().map(|(name, _)| PathBuf::from(name)));
        let links = mounts.links.iter().map(|(at, _)| at);
        let leading = (links.chain(&mounts.folders).map(Path::new))
            .chain(shown.iter().map(PathBuf::as_path))
            .chain([scratch])
            .chain(PRIVATE.map(|(shared, _)| Path::new(shared)))
            .flat_map(Path::ancestors)
            .map(Path::to_owned)
            .collect();
        Ok(Self {
            scratch: scratch.to_owned(),
            shown,
            leading,
            accounts,
        })
    }

    pub fn carry_out(&self, caller: &Caller<'_>, path: PathArgument, call: PathCall) -> Outcome {
        let place = self.place(caller, path, call)?;
        match (call, place) {
            (
                PathCall::Stat {
                    flags,
                    mask,
                    buffer,
                },
                place,
            ) => {
                let file = self.look_up(place, flags & libc::AT_SYMLINK_NOFOLLOW == 0)?;
                caller.write(buffer, &status_bytes(&file, mask)?)?;
                Ok(Decision::Return(0))
            }
            (PathCall::ReadLink { buffer, size }, place) => {
                let target = link_target(caller, &self.look_up(place, false)?)?;
                let room = usize::try_from(size).map_err(|_| Errno::INVAL)?;
                let kept = &target[..target.len().min(room)];
                caller.write(buffer, kept)?;
                Ok(Decision::Return(kept.len() as i64))
            }
            (PathCall::Open { flags, mode }, place) => {
                match self.open(caller, place, flags, mode)? {
                    Some(file) => caller.give(&file, flags & libc::O_CLOEXEC != 0),
                    None => Ok(Decision::Proceed),
                }
            }
            (PathCall::Rename { to, .. } | PathCall::Link { to }, from) => {
                match (from, self.place(caller, to, call)?) {
                    (Place::Private(from), Place::Private(to)) => self.rename(call, &from, &to),
                    // They are different file systems at `full` too.
                    (Place::Private(_), _) | (_, Place::Private(_)) => Err(Errno::XDEV),
                    _ => Ok(Decision::Proceed),
                }
            }
            (_, Place::Private(path)) => {
                let (folder, name) = self.split(&path)?;
                match call {
                    PathCall::MakeFolder { mode } => {
                        rustix::fs::mkdirat(folder, name, Mode::from_bits_truncate(mode))
                    }
                    PathCall::Remove { flags } => {
                        rustix::fs::unlinkat(folder, name, AtFlags::from_bits_retain(flags as u32))
                    }
                    _ => rustix::fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW).map(drop),
                }
                .map(|()| Decision::Return(0))
            }
            _ => Ok(Decision::Proceed),
        }
    }

    fn place(&self, caller: &Caller<'_>, given: PathArgument, call: PathCall) -> Outcome<Place> {
        let own = |name: &str| PathBuf::from(format!("/proc/{}/{name}", caller.thread));
        let start = || match given.folder {
            libc::AT_FDCWD => own("cwd"),
            descriptor => own(&format!("fd/{descriptor}")),
        };
        let (may_be_empty, follows) = match call {
            PathCall::Stat { flags, .. } => (
                flags & libc::AT_EMPTY_PATH != 0,
                flags & libc::AT_SYMLINK_NOFOLLOW == 0,
            ),
            _ => (false, !matches!(call, PathCall::ReadLink { .. })),
        };
        let path = match given.address {
            0 if may_be_empty => PathBuf::new(),
            address => caller.read_path(address)?,
        };
        if path.as_os_str().is_empty() {
            return (may_be_empty.then(|| Place::Descriptor(start()))).ok_or(Errno::NOENT);
        }
        let whole = if path.is_absolute() {
            path.clone()
        } else {
            fs::read_link(start()).unwrap_or_default().join(&path)
        };
        if let Some(private) = self.private(&whole, call) {
            return Ok(Place::Private(private));
        }
        for (name, meaning) in OWN {
            let Ok(rest) = whole.strip_prefix(name) else {
                continue;
            };
            if follows || !rest.as_os_str().is_empty() {
                let meant = PathBuf::from_iter(own(meaning).join(rest).components());
                let is_descriptor = follows && meant.parent() == Some(&own("fd"));
                let is_named = meant.file_name().is_some();
                let place =
                    [Place::Other, Place::Descriptor][usize::from(is_descriptor && is_named)];
                return Ok(place(meant));
            }
        }
        Ok(Place::Other(
            if path.is_absolute() || whole.starts_with("/proc") {
                whole
            } else {
                start().join(path)
            },
        ))
    }

    /// What is shown below `/tmp` stays where it is. Every other name there is the run's own.
    fn private(&self, path: &Path, call: PathCall) -> Option<PathBuf> {
        let (shared, stand_in) = PRIVATE.into_iter().find(|(at, _)| path.starts_with(at))?;
        let (shared, rest) = (Path::new(shared), path.strip_prefix(shared).ok()?);
        let is_opening = matches!(call, PathCall::Open { .. });
        let is_private = match rest.components().next() {
            Some(Component::Normal(first)) => {
                let top = shared.join(first);
                !(self.leading.contains(&top) || self.is_shown(shared) && top.exists())
            }
            Some(_) => false,
            None => is_opening,
        };
        if is_private && (is_opening || call.creates()) {
            let _ = fs::create_dir(self.scratch.join(stand_in));
        }
        is_private.then(|| Path::new(stand_in).join(rest))
    }

    fn is_shown(&self, real: &Path) -> bool {
        real.ancestors().any(|above| self.shown.contains(above))
    }

    /// Opens what the run may know of, without reading it.
    fn look_up(&self, place: Place, follows: bool) -> Outcome<OwnedFd> {
        let mut flags = OFlags::PATH | OFlags::CLOEXEC;
        let path = match place {
            Place::Descriptor(path) => {
                return rustix::fs::open(path, flags, Mode::empty()).map_err(|_| Errno::BADF);
            }
            Place::Private(path) => self.scratch.join(path),
            Place::Other(path) => path,
        };
        flags.set(OFlags::NOFOLLOW, !follows);
        let file = rustix::fs::open(path, flags, Mode::empty())?;
        let is_known = |real: &Path| {
            self.is_shown(real)
                || self.leading.contains(real)
                || real.parent() == Some("/dev".as_ref())
        };
        let real = real_path(&file)?;
        // A link outside the view may be one step on the way into it.
        let is_visible =
            is_known(&real) || real.canonicalize().is_ok_and(|target| is_known(&target));
        is_visible.then_some(file).ok_or(Errno::NOENT)
    }

    /// `None` leaves the call to the kernel and to Landlock.
    fn open(
        &self,
        caller: &Caller<'_>,
        place: Place,
        flags: c_int,
        mode: u32,
    ) -> Outcome<Option<OwnedFd>> {
        let flags = OFlags::from_bits_truncate(flags as u32);
        match place {
            Place::Private(path) => self.open_private(&path, flags, mode).map(Some),
            Place::Other(path) if !flags.intersects(OFlags::RWMODE | OFlags::PATH) => {
                match self
                    .accounts
                    .iter()
                    .find(|(name, _)| path == Path::new(name))
                {
                    Some((_, text)) => file_with(text).map(Some).map_err(errno),
                    None => Ok(open_in_proc(caller, &path, flags)),
                }
            }
            _ => Ok(None),
        }
    }

    fn open_private(&self, path: &Path, flags: OFlags, mode: u32) -> Outcome<OwnedFd> {
        let creates = flags.contains(OFlags::CREATE) || flags.contains(OFlags::TMPFILE);
        let mode = Mode::from_bits_truncate(if creates { mode & 0o777 } else { 0 });
        let known = OFlags::RWMODE | OFlags::CREATE | OFlags::EXCL | OFlags::TRUNC | OFlags::APPEND;
        let known = known | OFlags::TMPFILE | OFlags::DIRECTORY | OFlags::NOFOLLOW;
        // A named pipe must not hold the init up.
        let file = self.beneath_scratch(path, flags & known | OFlags::NONBLOCK, mode)?;
        rustix::fs::fcntl_setfl(&file, flags & (OFlags::APPEND | OFlags::NONBLOCK))?;
        Ok(file)
    }

    fn rename(&self, call: PathCall, from: &Path, to: &Path) -> Outcome {
        let ((old, old_name), (new, new_name)) = (self.split(from)?, self.split(to)?);
        match call {
            PathCall::Rename { flags, .. } => {
                let flags = RenameFlags::from_bits_truncate(flags) - RenameFlags::WHITEOUT;
                rustix::fs::renameat_with(old, old_name, new, new_name, flags)
            }
            _ => rustix::fs::linkat(old, old_name, new, new_name, AtFlags::empty()),
        }
        .map(|()| Decision::Return(0))
    }

    /// The folder that holds a private path, and its name there.
    fn split<'p>(&self, path: &'p Path) -> Outcome<(OwnedFd, &'p Path)> {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(Errno::INVAL)?;
        let folder =
            self.beneath_scratch(folder, OFlags::PATH | OFlags::DIRECTORY, Mode::empty())?;
        Ok((folder, Path::new(name)))
    }

    /// No link that the run has planted can lead this out of the scratch folder.
    fn beneath_scratch(&self, path: &Path, flags: OFlags, mode: Mode) -> Outcome<OwnedFd> {
        let scratch =
            rustix::fs::open(&self.scratch, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        rustix::fs::openat2(
            scratch,
            path,
            flags | OFlags::CLOEXEC,
            mode,
            ResolveFlags::BENEATH,
        )
    }
}

/// Opens a file of `/proc` for reading, unless it tells of a process outside the run.
fn open_in_proc(caller: &Caller<'_>, path: &Path, flags: OFlags) -> Option<OwnedFd> {
    let looking = OFlags::PATH | OFlags::CLOEXEC;
    // Such a link leads out of `/proc`, where Landlock decides.
    let plain = ResolveFlags::NO_MAGICLINKS;
    path.starts_with("/proc").then_some(())?;
    let file = rustix::fs::openat2(CWD, path, looking, Mode::empty(), plain).ok()?;
    is_own_in_proc(caller, &real_path(&file).ok()?).then_some(())?;
    let reading = flags & OFlags::DIRECTORY | OFlags::CLOEXEC;
    rustix::fs::open(path_of(&file), reading, Mode::empty()).ok()
}

fn is_own_in_proc(caller: &Caller<'_>, real: &Path) -> bool {
    let Ok(rest) = real.strip_prefix("/proc") else {
        return false;
    };
    let first = rest.iter().next().unwrap_or_default().to_string_lossy();
    match first.parse() {
        Ok(id) => id == caller.thread || tree::has_descendant(id),
        // The locks of other runs would carry messages.
        Err(_) => first != "locks",
    }
}

fn link_target(caller: &Caller<'_>, link: &OwnedFd) -> Outcome<Vec<u8>> {
    if FileType::from_raw_mode(rustix::fs::fstat(link)?.st_mode) != FileType::Symlink {
        return Err(Errno::INVAL);
    }
    let real = real_path(link)?;
    if real == Path::new("/proc/self") || real == Path::new("/proc/thread-self") {
        return Ok(caller.thread.to_string().into_bytes());
    }
    if real.starts_with("/proc") && !is_own_in_proc(caller, &real) {
        return Err(Errno::ACCESS);
    }
    Ok(rustix::fs::readlinkat(link, "", Vec::new())?.into_bytes())
}

/// The kernel's `struct statx` where there is a `mask`, and otherwise its `struct stat`.
fn status_bytes(file: &OwnedFd, mask: Option<u32>) -> Outcome<Vec<u8>> {
    const STATX_BYTES: usize = 256;
    let mut bytes = vec![0; mask.map_or(size_of::<libc::stat>(), |_| STATX_BYTES)];
    let (file, buffer) = (file.as_raw_fd(), bytes.as_mut_ptr());
    let (empty, flags) = (c"".as_ptr(), libc::AT_EMPTY_PATH);
    // SAFETY: the buffer has the size of the structure that the call fills.
    let returned = unsafe {
        match mask {
            Some(mask) => libc::syscall(libc::SYS_statx, file, empty, flags, mask, buffer),
            None => libc::syscall(libc::SYS_fstat, file, buffer),
        }
    };
    checked(returned).map(|_| bytes).map_err(errno)
}

fn file_with(text: &str) -> io::Result<OwnedFd> {
    let mut file = memory_file()?;
    file.write_all(text.as_bytes())?;
    seal(&file)?;
    file.rewind()?;
    Ok(file.into())
}

fn path_of(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

fn real_path(file: &OwnedFd) -> Outcome<PathBuf> {
    fs::read_link(path_of(file)).map_err(errno)
}
