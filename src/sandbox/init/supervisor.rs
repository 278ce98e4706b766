//! Decides the calls that the seccomp filter cannot decide alone.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::io::Errno;

use super::caller::{Caller, Decision};
use super::paths::Paths;
use super::{path_calls, policy, tree};
use crate::sandbox::facts::machine_memory;

/// Socket pairs that one run may make. Each can hold some hundred kilobytes in the kernel.
const MOST_SOCKET_PAIRS: u32 = 256;

pub(super) struct Supervisor {
    listener: OwnedFd,
    machine_memory: u64,
    paths: Option<Paths>,
}

/// What a run has asked for so far.
#[derive(Default)]
pub(super) struct Requests {
    pub shared_memory: u64,
    pub refused_allocation: Option<u64>,
    /// Whether it has tried to make a file. Known only where the init carries out calls on paths.
    pub has_created: bool,
    socket_pairs: u32,
}

impl Supervisor {
    pub fn new(listener: OwnedFd, paths: Option<Paths>) -> Self {
        Self {
            listener,
            machine_memory: machine_memory(),
            paths,
        }
    }

    /// Readable while a call waits for [`Self::answer`].
    pub fn listener(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }

    pub fn answer(&self, requests: &mut Requests) {
        if let Ok(caller) = Caller::receive(self.listener()) {
            let decision = self.decide(&caller, requests);
            caller.answer(decision);
        }
    }

    fn decide(&self, caller: &Caller<'_>, requests: &mut Requests) -> Decision {
        const SHARED_MEMORY: u64 = (libc::MAP_SHARED | libc::MAP_ANONYMOUS) as u64;
        let arguments = caller.arguments;
        if let Some(paths) = &self.paths
            && let Some((path, call)) = path_calls::decode(caller.call, arguments)
        {
            requests.has_created |= call.creates();
            return (paths.carry_out(caller, path, call)).unwrap_or_else(Decision::Refuse);
        }
        match caller.call {
            libc::SYS_mmap if arguments[3] & SHARED_MEMORY == SHARED_MEMORY => {
                requests.shared_memory = requests.shared_memory.saturating_add(arguments[1])
            }
            libc::SYS_mmap if arguments[1] > self.machine_memory => {
                requests.refused_allocation = Some(arguments[1])
            }
            libc::SYS_rt_sigaction if discards_children(caller) => return Decision::Return(0),
            libc::SYS_socketpair if requests.socket_pairs == MOST_SOCKET_PAIRS => {
                return Decision::Refuse(Errno::NFILE);
            }
            libc::SYS_socketpair => requests.socket_pairs += 1,
            call if policy::SIGNALLING.contains(&call) && !is_inside_run(arguments[0] as i32) => {
                return Decision::Refuse(Errno::SRCH);
            }
            _ => {}
        }
        Decision::Proceed
    }
}

/// Whether the caller's `sigaction` makes the kernel reap children unseen.
fn discards_children(caller: &Caller<'_>) -> bool {
    let mut fields = [[0u8; 8]; 2];
    let read = caller.read(caller.arguments[1], fields.as_flattened_mut());
    let [handler, flags] = fields.map(u64::from_ne_bytes);
    // Where the memory cannot be read, a shell that needs its handler matters more than the count.
    read.is_ok() && (handler == libc::SIG_IGN as u64 || flags & libc::SA_NOCLDWAIT as u64 != 0)
}

/// A run has its own session, so its own group (0) and any group that its members lead are inside.
fn is_inside_run(target: i32) -> bool {
    target == 0 || tree::has_descendant(target.wrapping_abs())
}
