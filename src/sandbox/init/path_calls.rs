//! The system calls that name a path, each brought to the form of its newest spelling.

// The calls keep the kernel's names.
#![allow(non_upper_case_globals)]

use libc::*;

/// A path as a call gives it: the folder that it starts from, and its address.
#[derive(Clone, Copy)]
pub(super) struct PathArgument {
    pub folder: c_int,
    pub address: u64,
}

#[derive(Clone, Copy)]
pub(super) enum PathCall {
    Open {
        flags: c_int,
        mode: u32,
    },
    /// With a `mask`, the buffer is that of `statx`.
    Stat {
        flags: c_int,
        mask: Option<u32>,
        buffer: u64,
    },
    ReadLink {
        buffer: u64,
        size: c_int,
    },
    Access,
    MakeFolder {
        mode: u32,
    },
    Remove {
        flags: c_int,
    },
    Rename {
        to: PathArgument,
        flags: u32,
    },
    Link {
        to: PathArgument,
    },
}

impl PathCall {
    /// Whether the call may need room on the disk.
    pub fn creates(self) -> bool {
        match self {
            Self::Open { flags, .. } => flags & O_CREAT != 0 || flags & O_TMPFILE == O_TMPFILE,
            Self::MakeFolder { .. } => true,
            _ => false,
        }
    }
}

pub(super) fn is_path_call(call: c_long) -> bool {
    decode(call, [0; 6]).is_some()
}

#[rustfmt::skip]
pub(super) fn decode(call: c_long, arguments: [u64; 6]) -> Option<(PathArgument, PathCall)> {
    #[cfg(target_arch = "x86_64")]
    let (call, arguments) = modernised(call, arguments);
    let [folder, address, third, fourth, fifth, _] = arguments;
    let to = PathArgument { folder: third as c_int, address: fourth };
    let call = match call {
        SYS_openat => PathCall::Open { flags: third as c_int, mode: fourth as u32 },
        SYS_newfstatat => PathCall::Stat { flags: fourth as c_int, mask: None, buffer: third },
        SYS_statx => PathCall::Stat { flags: third as c_int, mask: Some(fourth as u32), buffer: fifth },
        SYS_readlinkat => PathCall::ReadLink { buffer: third, size: fourth as c_int },
        SYS_faccessat | SYS_faccessat2 => PathCall::Access,
        SYS_mkdirat => PathCall::MakeFolder { mode: third as u32 },
        SYS_unlinkat => PathCall::Remove { flags: third as c_int },
        SYS_renameat => PathCall::Rename { to, flags: 0 },
        SYS_renameat2 => PathCall::Rename { to, flags: fifth as u32 },
        SYS_linkat => PathCall::Link { to },
        _ => return None,
    };
    Some((PathArgument { folder: folder as c_int, address }, call))
}

#[cfg(target_arch = "x86_64")]
fn modernised(call: c_long, arguments: [u64; 6]) -> (c_long, [u64; 6]) {
    const HERE: u64 = AT_FDCWD as u64;
    let [path, second, third, ..] = arguments;
    let (call, [one, two]) = match call {
        SYS_open => (SYS_openat, [second, third]),
        SYS_creat => (SYS_openat, [(O_CREAT | O_WRONLY | O_TRUNC) as u64, second]),
        SYS_stat => (SYS_newfstatat, [second, 0]),
        SYS_lstat => (SYS_newfstatat, [second, AT_SYMLINK_NOFOLLOW as u64]),
        SYS_readlink => (SYS_readlinkat, [second, third]),
        SYS_access => (SYS_faccessat, [second, 0]),
        SYS_mkdir => (SYS_mkdirat, [second, 0]),
        SYS_unlink => (SYS_unlinkat, [0, 0]),
        SYS_rmdir => (SYS_unlinkat, [AT_REMOVEDIR as u64, 0]),
        SYS_rename => (SYS_renameat, [HERE, second]),
        SYS_link => (SYS_linkat, [HERE, second]),
        _ => return (call, arguments),
    };
    (call, [HERE, path, one, two, 0, 0])
}
