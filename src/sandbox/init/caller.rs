//! A thread of a run that waits in a system call, and the answers that it can be given.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use libc::c_long;
use rustix::io::Errno;

use super::step::checked;

pub(super) enum Decision {
    /// The kernel carries the call out. It reads the caller's memory again, which another thread
    /// may have changed, so no guard may rest on this answer.
    Proceed,
    Return(i64),
    Refuse(Errno),
}

pub(super) struct Caller<'a> {
    listener: BorrowedFd<'a>,
    notification: u64,
    pub thread: i32,
    pub call: c_long,
    pub arguments: [u64; 6],
}

/// Whether this machine lets the init read the memory of its runs.
pub(super) fn can_read_memory() -> bool {
    let yama = std::fs::read("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
    let own = std::process::id() as i32;
    !matches!(yama.first(), Some(b'2' | b'3')) && read(own, b"?".as_ptr() as u64, &mut [0]).is_ok()
}

impl<'a> Caller<'a> {
    /// Fails if the caller has died or been interrupted meanwhile.
    pub fn receive(listener: BorrowedFd<'a>) -> io::Result<Self> {
        // SAFETY: the structure is plain numbers, and is the one that this request fills.
        let question = unsafe {
            let mut question: libc::seccomp_notif = std::mem::zeroed();
            let request = libc::SECCOMP_IOCTL_NOTIF_RECV;
            checked(libc::ioctl(
                listener.as_raw_fd(),
                request,
                &raw mut question,
            ))?;
            question
        };
        Ok(Self {
            listener,
            notification: question.id,
            thread: question.pid as i32,
            call: question.data.nr.into(),
            arguments: question.data.args,
        })
    }

    pub fn answer(self, decision: Decision) {
        let (val, error, flags) = match decision {
            Decision::Proceed => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Decision::Return(value) => (value, 0, 0),
            Decision::Refuse(errno) => (0, -errno.raw_os_error(), 0),
        };
        let response = libc::seccomp_notif_resp {
            id: self.notification,
            val,
            error,
            flags,
        };
        // SAFETY: the structure is the one that this request reads.
        let _ = unsafe { self.tell(libc::SECCOMP_IOCTL_NOTIF_SEND, &response) };
    }

    /// Gives the caller a copy of `file`, and returns its number there.
    pub fn give(&self, file: &OwnedFd, closes_on_exec: bool) -> Result<Decision, Errno> {
        let gift = libc::seccomp_notif_addfd {
            id: self.notification,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: u32::from(closes_on_exec) * libc::O_CLOEXEC as u32,
        };
        // SAFETY: the structure is the one that this request reads.
        unsafe { self.tell(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &gift) }.map(Decision::Return)
    }

    pub fn read(&self, address: u64, buffer: &mut [u8]) -> Result<(), Errno> {
        read(self.thread, address, buffer)
    }

    pub fn read_path(&self, mut address: u64) -> Result<PathBuf, Errno> {
        // A piece never crosses the end of a page, since the next page may not be mapped.
        const PIECE: usize = 256;
        let mut path = Vec::new();
        while path.len() < libc::PATH_MAX as usize {
            let piece = &mut [0; PIECE][address as usize % PIECE..];
            self.read(address, piece)?;
            let end = memchr::memchr(0, piece);
            path.extend_from_slice(&piece[..end.unwrap_or(piece.len())]);
            if end.is_some() {
                return Ok(OsString::from_vec(path).into());
            }
            address = address.wrapping_add(piece.len() as u64);
        }
        Err(Errno::NAMETOOLONG)
    }

    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<(), Errno> {
        // SAFETY: the request reads one id. It fails if the thread no longer waits, and so may use
        // its buffer for something else.
        unsafe { self.tell(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &self.notification) }?;
        let [ours, theirs] = spans(bytes.as_ptr().cast_mut(), address, bytes.len());
        // SAFETY: the call only reads `bytes` in this process.
        let count = unsafe { libc::process_vm_writev(self.thread, &ours, 1, &theirs, 1, 0) };
        (count == bytes.len() as isize)
            .then_some(())
            .ok_or(Errno::FAULT)
    }

    /// # Safety
    /// `request` must read a `T` and write nothing.
    unsafe fn tell<T>(&self, request: libc::Ioctl, message: &T) -> Result<i64, Errno> {
        let message = std::ptr::from_ref(message);
        // SAFETY: the caller's duty.
        checked(unsafe { libc::ioctl(self.listener.as_raw_fd(), request, message) }).map_err(errno)
    }
}

pub(super) fn errno(error: io::Error) -> Errno {
    Errno::from_io_error(&error).unwrap_or(Errno::IO)
}

fn read(thread: i32, address: u64, buffer: &mut [u8]) -> Result<(), Errno> {
    let [ours, theirs] = spans(buffer.as_mut_ptr(), address, buffer.len());
    // SAFETY: the call writes only to `buffer`.
    let count = unsafe { libc::process_vm_readv(thread, &ours, 1, &theirs, 1, 0) };
    (count == buffer.len() as isize)
        .then_some(())
        .ok_or(Errno::FAULT)
}

fn spans(ours: *mut u8, theirs: u64, length: usize) -> [libc::iovec; 2] {
    [ours, theirs as *mut u8].map(|start| libc::iovec {
        iov_base: start.cast(),
        iov_len: length,
    })
}
