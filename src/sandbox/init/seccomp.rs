//! Installs the seccomp filter once, on the thread that starts the runs. Every run inherits it.

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use libc::{c_ulong, sock_filter};

use super::bpf::{self, Policy};
use super::step::{Step, checked};

pub(super) fn check_kernel() -> io::Result<()> {
    let (request, action) = (libc::SECCOMP_GET_ACTION_AVAIL, libc::SECCOMP_RET_USER_NOTIF);
    // SAFETY: the call only reads the number that it is pointed at.
    checked(unsafe { libc::syscall(libc::SYS_seccomp, request, 0, &action) })
        .map(drop)
        .step("seccomp is not enabled in this kernel")
}

/// Returns the descriptor on which calls wait for the init. There is none where the process
/// already has a supervisor, since the kernel allows only one.
pub(super) fn install(policy: &Policy) -> io::Result<Option<OwnedFd>> {
    let asking = bpf::compile(policy, libc::SECCOMP_RET_USER_NOTIF);
    let listening = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    // From Linux 5.19, a signal does not interrupt a call that the init has begun to carry out.
    let steady = libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
    match load(&asking, listening | steady).or_else(|_| load(&asking, listening)) {
        Ok(listener) => {
            // SAFETY: the kernel has just made this descriptor.
            let listener = unsafe { OwnedFd::from_raw_fd(listener as i32) };
            // From Linux 6.6, the caller and the init take turns on one core, with no wake-up.
            const SAME_CORE: c_ulong = 1;
            let request = libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS;
            // SAFETY: the request reads no memory.
            unsafe { libc::ioctl(listener.as_raw_fd(), request, SAME_CORE) };
            Ok(Some(listener))
        }
        Err(error) if error.raw_os_error() == Some(libc::EBUSY) => {
            load(&bpf::compile(policy, libc::SECCOMP_RET_ALLOW), 0).map(|_| None)
        }
        Err(error) => Err(error),
    }
    .step("installing the seccomp filter")
}

fn load(code: &[sock_filter], flags: c_ulong) -> io::Result<i64> {
    let program = libc::sock_fprog {
        len: code.len() as u16,
        filter: code.as_ptr().cast_mut(),
    };
    // Older kernels otherwise slow filtered programs down with speculation barriers.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    let request = libc::SECCOMP_SET_MODE_FILTER;
    // SAFETY: the call only reads `program` and the code that it points at.
    checked(unsafe { libc::syscall(libc::SYS_seccomp, request, flags, &program) })
}
