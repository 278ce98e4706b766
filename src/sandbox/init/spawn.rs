//! Starts a run's first process, as `vfork` would: without copying the init.

use std::ffi::{CString, OsString};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;

use libc::{c_char, c_int, c_void};
use rustix::process::{Resource, Rlimit};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::step::checked;
use crate::sandbox::facts::RunLimits;
use crate::sandbox::wire::Command;

const CHILD_STACK: usize = 64 * 1024;

/// Each thread reserves as much as the stack limit, and the kernel refuses giant reservations.
pub(super) const LARGEST_STACK: u64 = 2 << 30;

const OPEN_FILES: u64 = 1024;

/// A command in the form that `execve` takes.
pub(super) struct Executable {
    argv: CStrings,
    env: CStrings,
    folder: CString,
}

struct CStrings {
    _owned: Vec<CString>,
    pointers: Vec<*const c_char>,
}

impl CStrings {
    fn new(words: Vec<OsString>) -> io::Result<Self> {
        let owned: Vec<CString> = words
            .into_iter()
            .map(|word| CString::new(word.into_vec()))
            .collect::<Result<_, _>>()?;
        let pointers = owned
            .iter()
            .map(|word| word.as_ptr())
            .chain([std::ptr::null()])
            .collect();
        Ok(Self {
            _owned: owned,
            pointers,
        })
    }
}

impl Executable {
    pub fn new(command: Command) -> io::Result<Self> {
        Ok(Self {
            argv: CStrings::new(command.argv)?,
            env: CStrings::new(command.env)?,
            folder: CString::new(command.folder.into_vec())?,
        })
    }
}

/// What the child does to itself before it executes.
pub(super) struct Preparation<'a> {
    pub executable: &'a Executable,
    pub streams: [BorrowedFd<'a>; 3],
    pub limits: RunLimits,
    pub stack: Rlimit,
    /// The kernel's limit on the tasks of the run's user.
    pub user_tasks: Option<u64>,
    pub new_session: bool,
    /// For a root that could not become another user.
    pub drop_capabilities: bool,
    pub landlock: Option<BorrowedFd<'a>>,
}

pub(super) struct Child {
    pub id: i32,
    /// Readable once the process has ended.
    pub pidfd: OwnedFd,
    /// Why it never became the program.
    pub failure: Option<io::Error>,
}

struct Shared<'a> {
    preparation: &'a Preparation<'a>,
    failure: Option<io::Error>,
}

pub(super) fn spawn(preparation: &Preparation<'_>) -> io::Result<Child> {
    let mut stack = MaybeUninit::<[u128; CHILD_STACK / 16]>::uninit();
    let mut shared = Shared {
        preparation,
        failure: None,
    };
    let mut pidfd: c_int = -1;
    let flags: c_int = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
    // SAFETY: the child has its own stack, and this thread sleeps until the child has executed or
    // ended, so `shared` has one user at a time. On success the kernel has made `pidfd` for us.
    unsafe {
        let top: *mut c_void = stack.as_mut_ptr().add(1).cast();
        let id: i64 = checked(libc::clone(
            child_main,
            top,
            flags,
            (&raw mut shared).cast(),
            &raw mut pidfd,
        ))?;
        Ok(Child {
            id: id as i32,
            pidfd: OwnedFd::from_raw_fd(pidfd),
            failure: shared.failure,
        })
    }
}

extern "C" fn child_main(shared: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Shared`, and does not touch it meanwhile.
    let shared: &mut Shared<'_> = unsafe { &mut *shared.cast() };
    shared.failure = become_program(shared.preparation).err();
    127
}

/// Runs in the init's memory, so it must not allocate.
fn become_program(preparation: &Preparation<'_>) -> io::Result<()> {
    let Preparation {
        executable,
        streams: [stdin, stdout, stderr],
        limits,
        ..
    } = preparation;
    rustix::stdio::dup2_stdin(stdin)?;
    rustix::stdio::dup2_stdout(stdout)?;
    rustix::stdio::dup2_stderr(stderr)?;
    rustix::process::chdir(executable.folder.as_c_str())?;
    if preparation.new_session {
        rustix::process::setsid()?;
    }
    rustix::process::prlimit(None, Resource::Stack, preparation.stack)?;
    // One byte more tells an output that is too long from one that just fits.
    limit(Resource::Fsize, limits.output.saturating_add(1));
    // Only a backstop: it counts whole seconds, and one process at a time.
    limit(Resource::Cpu, limits.cpu.as_secs() + 2);
    limit(Resource::Nofile, OPEN_FILES);
    // Unlike 0, a limit of 1 also keeps a crash handler from being started.
    limit(Resource::Core, 1);
    if let Some(tasks) = preparation.user_tasks {
        limit(Resource::Nproc, tasks);
    }
    if preparation.drop_capabilities {
        let none = CapabilitySet::empty();
        rustix::thread::set_capabilities(
            None,
            CapabilitySets {
                effective: none,
                permitted: none,
                inheritable: none,
            },
        )?;
    }
    // SAFETY: the first call reads no memory, and the second gets null-ended arrays of C strings.
    unsafe {
        if let Some(ruleset) = preparation.landlock {
            checked(libc::syscall(
                libc::SYS_landlock_restrict_self,
                ruleset.as_raw_fd(),
                0,
            ))?;
        }
        let argv: &[*const c_char] = &executable.argv.pointers;
        checked(libc::execve(
            argv[0],
            argv.as_ptr(),
            executable.env.pointers.as_ptr(),
        ))
        .map(drop)
    }
}

/// Sets a limit, or as much of it as the user's own hard limit allows.
fn limit(resource: Resource, value: u64) {
    let both = |value: Option<u64>| Rlimit {
        current: value,
        maximum: value,
    };
    if rustix::process::setrlimit(resource, both(Some(value))).is_err() {
        let _ = rustix::process::setrlimit(
            resource,
            both(rustix::process::getrlimit(resource).maximum),
        );
    }
}
