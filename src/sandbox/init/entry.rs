//! Turns a marked process into an init before `main`, so that a program that embeds the library
//! needs no call of its own and no second binary.

use std::io;
use std::os::fd::FromRawFd;
use std::os::unix::net::UnixStream;

use rustix::process::{Resource, Rlimit, WaitOptions};

use super::footprint::Footprint;
use super::serve::Server;
use super::step::{Step, checked};
use super::{identity, landlock, namespaces, seccomp};
use crate::sandbox::level::Sandbox;
use crate::sandbox::wire::{self, INIT_MARKER, Reply, Setup};

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = become_init_if_marked;

/// Fails where running this program again would not reach the hook, and would start its `main`.
pub(in crate::sandbox) fn check_hook() -> io::Result<()> {
    let file_of = |address: *const libc::c_void| {
        // SAFETY: the structure is plain pointers, and the call only fills it.
        unsafe {
            let mut found: libc::Dl_info = std::mem::zeroed();
            libc::dladdr(address, &mut found);
            found.dli_fbase
        }
    };
    // A reference from live code also keeps any linker from dropping the hook.
    let hook: *const libc::c_void = (&raw const *std::hint::black_box(&BEFORE_MAIN)).cast();
    // SAFETY: the call reads no memory.
    let program = unsafe { libc::getauxval(libc::AT_PHDR) } as *const libc::c_void;
    if file_of(hook) != file_of(program) {
        return Err(io::Error::other(
            "the library must be linked into the program, not into a shared object",
        ));
    }
    Ok(())
}

extern "C" fn become_init_if_marked() {
    if std::env::var_os(INIT_MARKER).is_none() {
        return;
    }
    // SAFETY: the runner passed the socket as standard input, and nothing else here uses it.
    let socket = unsafe { UnixStream::from_raw_fd(0) };
    if let Err(error) = set_up_and_serve(&socket) {
        let _ = wire::send(&socket, &Reply::Failed(error.to_string()), &[]);
    }
    leave()
}

fn set_up_and_serve(socket: &UnixStream) -> io::Result<()> {
    let (level, _): (Sandbox, _) = wire::receive(socket)?;
    // SAFETY: the call reads no memory.
    if unsafe { libc::getauxval(libc::AT_SECURE) } != 0 {
        // Anyone can set the marker, and would have commands run with the program's privileges.
        return Err(io::Error::other(
            "the program must not be set-user-id or have file capabilities",
        ));
    }
    forget_inheritance();
    // If the machine runs out of memory after all, the kernel picks a run and spares the user.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    if level == Sandbox::Full {
        namespaces::enter()?;
    }
    let spare_id: u32 = identity::spare_id();
    continue_in_child()?;
    let footprint = Footprint::open();
    enter_level(level)?;
    wire::send(socket, &Reply::Entered, &[])?;

    let (setup, _): (Setup, _) = wire::receive(socket)?;
    let server = Server::set_up(level, &setup, spare_id)?;
    footprint.shrink();
    server.serve(socket)
}

/// Does all that a machine may refuse, and that does not depend on the program to be run.
fn enter_level(level: Sandbox) -> io::Result<()> {
    std::fs::metadata("/proc/thread-self/children")
        .step("the kernel does not list children in /proc")?;
    if level.confines() {
        seccomp::check_kernel()?;
    }
    match level {
        Sandbox::Full => return namespaces::start_root(),
        Sandbox::Landlock => drop(landlock::kernel_version()?),
        Sandbox::None => {}
    }
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))
        .step("becoming a subreaper")
}

/// Drops what the grader's own parent left open, ignored or blocked.
fn forget_inheritance() {
    // SAFETY: nothing in this process owns a descriptor above 2 or relies on a signal handler.
    unsafe {
        libc::syscall(libc::SYS_close_range, 3, libc::c_uint::MAX, 0);
        // The C library would refuse the signals that it reserves, which `posix_spawn` leaves ignored.
        let default_action = [0usize; 8];
        for signal in 1..=64 {
            libc::syscall(
                libc::SYS_rt_sigaction,
                signal,
                default_action.as_ptr(),
                0usize,
                8usize,
            );
        }
        let mut none: libc::sigset_t = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    let both = |limit| Rlimit {
        current: limit,
        maximum: limit,
    };
    let files = rustix::process::getrlimit(Resource::Nofile).maximum;
    let _ = rustix::process::setrlimit(Resource::Nofile, both(files));
    // Only root may lift a hard limit.
    let stack = Rlimit {
        maximum: None,
        ..rustix::process::getrlimit(Resource::Stack)
    };
    let _ = rustix::process::setrlimit(Resource::Stack, stack);
}

/// Only a child enters a new pid namespace. It may also start a session, which a group's leader
/// may not.
fn continue_in_child() -> io::Result<()> {
    // SAFETY: this process has one thread.
    if checked(unsafe { libc::fork() }).step("starting the init")? != 0 {
        let _ = rustix::io::retry_on_intr(|| rustix::process::wait(WaitOptions::empty()));
        leave();
    }
    rustix::process::setsid().step("leaving the terminal")?;
    Ok(())
}

fn leave() -> ! {
    // SAFETY: ends the process without the exit handlers of a program whose `main` never ran.
    unsafe { libc::_exit(0) }
}
