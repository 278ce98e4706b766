//! The `full` level: new namespaces, and a read-only root that holds only the view.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, FileType};
use rustix::mount::{
    MountFlags, MountPropagationFlags, MoveMountFlags, OpenTreeFlags, UnmountFlags,
};
use rustix::thread::UnshareFlags;

use super::identity;
use super::scratch::{HELD, MOUNTED};
use super::step::{Step, checked};
use crate::sandbox::wire::Mounts;

/// `/dev/full` reads as zeros too, but cannot be mapped as shared memory that nobody counts.
const DEVICES: [(&str, &str); 5] = [
    ("/dev/null", "/dev/null"),
    ("/dev/full", "/dev/zero"),
    ("/dev/full", "/dev/full"),
    ("/dev/urandom", "/dev/random"),
    ("/dev/urandom", "/dev/urandom"),
];

const STREAMS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

const OLD_ROOT: &str = "/.old";

const SEALED: u64 = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID;

/// The first kernel that counts processes for each user namespace.
const OLDEST_KERNEL: [u32; 2] = [5, 14];

pub(super) fn enter() -> io::Result<()> {
    let release: String = rustix::system::uname()
        .release()
        .to_string_lossy()
        .into_owned();
    let version: Vec<u32> = release
        .split(['.', '-'])
        .map_while(|part| part.parse().ok())
        .collect();
    if version.as_slice() < OLDEST_KERNEL.as_slice() {
        return Err(io::Error::other(format!(
            "it needs Linux 5.14, and this is {release}"
        )));
    }
    let spaces =
        UnshareFlags::NEWNS | UnshareFlags::NEWPID | UnshareFlags::NEWNET | UnshareFlags::NEWIPC;
    // SAFETY: the descriptor table is not among the things unshared.
    let unshare = |flags: UnshareFlags| unsafe { rustix::thread::unshare_unsafe(flags) };
    let (user, group) = (rustix::process::geteuid(), rustix::process::getegid());
    // Root needs no user namespace, and would lose its way into other users' folders in one.
    if user.is_root() && unshare(spaces).is_ok() {
        return Ok(());
    }
    unshare(spaces | UnshareFlags::NEWUSER).step("user namespaces are blocked")?;
    // Any id but 0 loses the namespace's capabilities on exec.
    fs::write("/proc/self/setgroups", "deny")
        .and_then(|()| fs::write("/proc/self/gid_map", format!("65534 {} 1", group.as_raw())))
        .and_then(|()| fs::write("/proc/self/uid_map", format!("65534 {} 1", user.as_raw())))
        .step("user namespaces are restricted")
}

/// Moves to a new root that holds devices, `/proc` and, for now, the old root.
pub(super) fn start_root() -> io::Result<()> {
    // What the machine mounts or unmounts before the view is known must still arrive.
    let following = MountPropagationFlags::DOWNSTREAM | MountPropagationFlags::REC;
    rustix::mount::mount_change("/", following).step("mounting is not allowed")?;
    // Any folder serves as the place to build in.
    rustix::mount::mount("root", "/dev", "tmpfs", MountFlags::NOSUID, c"mode=755")
        .step("mounting the root")?;
    rustix::process::chdir("/dev")?;
    for folder in MOUNTED.into_iter().chain(["/proc", OLD_ROOT]) {
        fs::create_dir_all(format!(".{folder}"))?;
    }
    let flags = MountFlags::RDONLY | MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    rustix::mount::mount("proc", "proc", "proc", flags, None).step("mounting /proc")?;
    rustix::process::pivot_root(".", format!(".{OLD_ROOT}")).step("changing the root")?;
    rustix::process::chdir("/")?;
    DEVICES
        .into_iter()
        .try_for_each(|(device, at)| show(Path::new(device), Path::new(at), SEALED))
}

/// Mounts the view, drops the old root and makes the new one read-only.
pub(super) fn finish_root(mounts: &Mounts, spare_id: u32) -> io::Result<()> {
    let listed: [(&[OsString], u64); 2] = [
        (&mounts.readable, SEALED),
        (&mounts.writable, libc::MOUNT_ATTR_NOSUID),
    ];
    for (paths, attributes) in listed {
        for path in paths.iter().map(Path::new) {
            show(
                path,
                &out_of_scratch(path),
                attributes | libc::MOUNT_ATTR_NODEV,
            )?;
        }
    }
    rustix::mount::unmount(OLD_ROOT, UnmountFlags::DETACH).step("dropping the old root")?;
    fs::remove_dir(OLD_ROOT)?;

    let streams = STREAMS
        .iter()
        .map(|(at, target)| (Path::new(at), Path::new(target)));
    for (at, target) in streams.chain(
        mounts
            .links
            .iter()
            .map(|(at, target)| (Path::new(at), Path::new(target))),
    ) {
        // This fails only where a mounted tree already holds the link.
        let at: PathBuf = out_of_scratch(at);
        let _ = fs::create_dir_all(at.parent().unwrap_or(&at)).and_then(|()| symlink(target, &at));
    }
    for folder in &mounts.folders {
        let _ = fs::create_dir_all(out_of_scratch(Path::new(folder)));
    }
    fs::create_dir_all("/etc")?;
    for (name, text) in identity::account_files(spare_id, Path::new(MOUNTED[0])) {
        // This fails only where the machine's own file is shown.
        let _ = fs::File::create_new(name).and_then(|mut file| file.write_all(text.as_bytes()));
    }
    let root = fs::File::open("/")?;
    set_attributes(root.as_fd(), SEALED, 0).step("making the root read-only")
}

/// A scratch mount would cover what is shown below it, so that is held aside and linked to.
fn out_of_scratch(path: &Path) -> PathBuf {
    match path.strip_prefix("/") {
        Ok(relative) if MOUNTED.iter().any(|scratch| path.starts_with(scratch)) => {
            Path::new(HELD).join(relative)
        }
        _ => path.to_owned(),
    }
}

/// Mounts a copy of what the old root has at the real path `path`.
fn show(path: &Path, at: &Path, attributes: u64) -> io::Result<()> {
    let flags = OpenTreeFlags::OPEN_TREE_CLONE
        | OpenTreeFlags::OPEN_TREE_CLOEXEC
        | OpenTreeFlags::AT_RECURSIVE;
    let source: OsString = [OLD_ROOT.as_ref(), path.as_os_str()].join("".as_ref());
    let tree: OwnedFd = rustix::mount::open_tree(CWD, source, flags)
        .step(format_args!("opening {}", path.display()))?;
    set_attributes(tree.as_fd(), attributes, libc::AT_RECURSIVE)
        .step(format_args!("protecting {}", path.display()))?;
    attach(tree.as_fd(), at).step(format_args!("mounting {}", path.display()))
}

fn attach(tree: BorrowedFd<'_>, at: &Path) -> io::Result<()> {
    if FileType::from_raw_mode(rustix::fs::fstat(tree)?.st_mode).is_dir() {
        fs::create_dir_all(at)?;
    } else {
        fs::create_dir_all(at.parent().unwrap_or(at))?;
        fs::File::create_new(at)?;
    }
    Ok(rustix::mount::move_mount(
        tree,
        "",
        CWD,
        at,
        MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH,
    )?)
}

fn set_attributes(mount: BorrowedFd<'_>, attributes: u64, flags: libc::c_int) -> io::Result<()> {
    let change = libc::mount_attr {
        attr_set: attributes,
        attr_clr: 0,
        // A later mount on the machine would arrive without these attributes.
        propagation: libc::MS_PRIVATE,
        userns_fd: 0,
    };
    let flags: libc::c_int = flags | libc::AT_EMPTY_PATH;
    // SAFETY: the pointers are valid for the call, and the size is that of the structure.
    checked(unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            mount.as_raw_fd(),
            c"".as_ptr(),
            flags,
            &change,
            size_of_val(&change),
        )
    })
    .map(drop)
}
