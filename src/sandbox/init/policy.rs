//! Which system calls a confined run may make. Anything not listed here fails with `ENOSYS`:
//! System V IPC, message queues, keyrings, io_uring, memfds, ptrace, `clone3`, and whatever newer
//! kernels add.

use libc::*;

use super::bpf::{Action, Policy, Rule, Test, equals};
use super::path_calls::is_path_call;
use crate::sandbox::facts::machine_memory;
use crate::sandbox::level::Sandbox;

#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Descriptors that the run already holds.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev, SYS_preadv2,
    SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fstat, SYS_fstatfs,
    SYS_ftruncate, SYS_getdents64, SYS_copy_file_range,
    SYS_fgetxattr, SYS_flistxattr,
    // Paths: mounts or Landlock decide.
    SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getcwd, SYS_chdir,
    SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat, SYS_renameat2, SYS_linkat, SYS_symlinkat,
    SYS_execve, SYS_execveat,
    // Its own memory.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_mlock, SYS_munlock,
    SYS_membarrier, SYS_get_mempolicy,
    // Waiting and time.
    SYS_futex, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday,
    SYS_times, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    SYS_sched_yield, SYS_restart_syscall,
    // Its own threads, children and signal handling.
    SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq,
    SYS_setsid, SYS_setpgid, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4,
    // Questions.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getresuid,
    SYS_getresgid, SYS_getgroups, SYS_getpgid, SYS_getsid, SYS_getrusage, SYS_getpriority, SYS_getcpu,
    SYS_getrandom, SYS_uname, SYS_sysinfo, SYS_capget, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_sched_get_priority_max, SYS_sched_get_priority_min,
    // Socket pairs, which runtimes use as pipes. They have no address to reach.
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername,
    SYS_getsockopt,
    // These can only give privileges up. `make` and `posix_spawn` call them.
    SYS_setuid, SYS_setgid, SYS_setreuid, SYS_setregid, SYS_setresuid, SYS_setresgid, SYS_capset,
    SYS_landlock_restrict_self,
];

/// The older spellings of calls above and below, which only x86-64 has.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod older {
    use libc::*;
    pub const HARMLESS: &[c_long] = &[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir, SYS_rmdir,
        SYS_unlink, SYS_rename, SYS_link, SYS_symlink, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create,
        SYS_epoll_wait, SYS_eventfd, SYS_signalfd, SYS_alarm, SYS_pause, SYS_time, SYS_fork, SYS_vfork, SYS_getpgrp,
        SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl, SYS_sendfile, SYS_fadvise64,
    ];
    pub const METADATA: &[c_long] = &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
    pub const OPEN: Option<c_long> = Some(SYS_open);
    pub const CREATING: &[c_long] = &[SYS_creat, SYS_mknod];
    pub const FORKING: &[c_long] = &[SYS_clone, SYS_clone3, SYS_vfork];
}

#[cfg(target_arch = "aarch64")]
mod older {
    use libc::c_long;
    pub const HARMLESS: &[c_long] = &[];
    pub const METADATA: &[c_long] = &[];
    pub const OPEN: Option<c_long> = None;
    pub const CREATING: &[c_long] = &[];
    pub const FORKING: &[c_long] = &[libc::SYS_clone, libc::SYS_clone3];
}

pub(super) use older::FORKING;

const METADATA: [c_long; 5] = [
    SYS_fchmod,
    SYS_fchmodat,
    SYS_fchown,
    SYS_fchownat,
    SYS_utimensat,
];

pub(super) const SIGNALLING: [c_long; 5] = [
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
];

/// The calls that open a file, and the index of their flags. The mode comes next.
fn opening() -> impl Iterator<Item = (c_long, u32)> {
    older::OPEN
        .map(|call| (call, 1))
        .into_iter()
        .chain([(SYS_openat, 2)])
}

const NEW_NAMESPACES: c_int = CLONE_NEWNS
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP;

/// With `asks_about_paths`, the init carries out the calls on paths.
pub(super) fn policy(level: Sandbox, asks_about_paths: bool, has_stack_limit: bool) -> Policy {
    let (on_paths, mut allowed): (Vec<_>, Vec<_>) = (HARMLESS.iter().chain(older::HARMLESS))
        .partition(|call| asks_about_paths && is_path_call(**call));
    let on_path = |call: c_long| {
        if asks_about_paths && is_path_call(call) {
            Action::Ask
        } else {
            Action::Allow
        }
    };
    let mut rules: Vec<Rule> = Vec::new();
    let mut rule = |call: c_long, tests: &[Test], action: Action| {
        rules.push(Rule {
            call,
            tests: tests.to_vec(),
            action,
        })
    };
    let bits = |argument: u32, mask: c_int, value: c_int| {
        Test::Masked(argument, mask as u32, value as u32)
    };

    // Shared anonymous pages can leave a process's resident size and stay in memory.
    rule(
        SYS_mmap,
        &[bits(
            3,
            MAP_SHARED | MAP_ANONYMOUS,
            MAP_SHARED | MAP_ANONYMOUS,
        )],
        Action::Ask,
    );
    // A refused giant allocation would look like any other crash.
    let giant = Test::HighAbove(1, ((machine_memory() >> 32) as u32).saturating_sub(1));
    rule(
        SYS_mmap,
        &[
            giant,
            bits(2, PROT_WRITE, PROT_WRITE),
            bits(3, MAP_NORESERVE, 0),
        ],
        Action::Ask,
    );
    rule(SYS_mmap, &[], Action::Allow);

    // Ignoring SIGCHLD would make the children's CPU time vanish.
    rule(
        SYS_rt_sigaction,
        &[equals(1, 0), Test::High(1, 0)],
        Action::Allow,
    );
    rule(SYS_rt_sigaction, &[equals(0, SIGCHLD as u32)], Action::Ask);
    rule(SYS_rt_sigaction, &[], Action::Allow);

    // It would close the process's memory and open files to the init, which has to look at them.
    rule(
        SYS_prctl,
        &[equals(0, PR_SET_DUMPABLE as u32)],
        Action::Pretend,
    );
    rule(SYS_prctl, &[], Action::Allow);

    // A new user namespace would bring new capabilities.
    rule(SYS_clone, &[bits(0, NEW_NAMESPACES, 0)], Action::Allow);
    rule(SYS_clone, &[], Action::Refuse(EPERM));

    // Contestants raise their stack limit, which must not fail where the machine has set a hard
    // one. The init's own call asks for the old limit, and so gets past this.
    if has_stack_limit {
        let null = |argument: u32| [equals(argument, 0), Test::High(argument, 0)];
        let tests = [&[equals(1, RLIMIT_STACK)][..], &null(3)].concat();
        rule(SYS_prlimit64, &tests, Action::Pretend);
    }
    // Aimed at the init, these would be inherited by later runs.
    for call in [SYS_prlimit64, SYS_sched_setaffinity] {
        rule(call, &[equals(0, 0)], Action::Allow);
        rule(call, &[], Action::Refuse(EPERM));
    }
    // Mono and Free Pascal set the policy of each thread, and cannot start one if that fails.
    for call in [SYS_setpriority, SYS_sched_setscheduler, SYS_sched_setparam] {
        rule(call, &[], Action::Pretend);
    }

    // Locks on a shared file would carry messages between runs. A process's own record locks
    // still work: no run can open a shared file for writing, so only asking would reveal them.
    rule(SYS_flock, &[], Action::Pretend);
    for command in [F_OFD_SETLK, F_OFD_SETLKW] {
        rule(SYS_fcntl, &[equals(1, command as u32)], Action::Pretend);
    }
    // Left out: asking about locks; signals on I/O, which can be aimed at any process; leases;
    // growing a pipe.
    let flags = [F_GETFD, F_SETFD, F_GETFL, F_SETFL];
    let others = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETPIPE_SZ, F_SETLK, F_SETLKW];
    for command in flags.into_iter().chain(others) {
        rule(SYS_fcntl, &[equals(1, command as u32)], Action::Allow);
    }
    rule(SYS_fcntl, &[], Action::Refuse(EINVAL));

    // Others change a file's attributes through a read-only descriptor. A terminal may only be asked about.
    for request in [
        FIONREAD,
        FIONBIO,
        FIOCLEX,
        FIONCLEX,
        libc::TCGETS,
        libc::TIOCGWINSZ,
    ] {
        rule(SYS_ioctl, &[equals(1, request as u32)], Action::Allow);
    }
    // These are for the init: a run has no listener to use them on.
    for request in [
        SECCOMP_IOCTL_NOTIF_RECV,
        SECCOMP_IOCTL_NOTIF_SEND,
        SECCOMP_IOCTL_NOTIF_SET_FLAGS,
    ] {
        rule(SYS_ioctl, &[equals(1, request as u32)], Action::Allow);
    }
    rule(SYS_ioctl, &[], Action::Refuse(ENOTTY));

    // A datagram pair could send to any named socket. The init counts the rest, for their buffers.
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        rule(
            SYS_socketpair,
            &[equals(0, AF_UNIX as u32), bits(1, 0xf, kind)],
            Action::Ask,
        );
    }
    rule(SYS_socketpair, &[], Action::Refuse(EACCES));
    rule(SYS_socket, &[], Action::Refuse(EACCES));
    rule(SYS_setsockopt, &[], Action::Pretend);

    // Scratch files are thrown away, and waiting for the disk would pass for a busy machine.
    for call in [SYS_fsync, SYS_fdatasync] {
        rule(call, &[], Action::Pretend);
    }

    // It takes disk space faster than sampling can see. The C library falls back to writing.
    rule(SYS_fallocate, &[], Action::Refuse(EOPNOTSUPP));
    // Attributes on the scratch folder would reach the next run, and Landlock hides none.
    let writing = [SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr];
    let reading = [SYS_getxattr, SYS_lgetxattr, SYS_listxattr, SYS_llistxattr];
    for call in writing.into_iter().chain(reading) {
        rule(call, &[], Action::Refuse(EOPNOTSUPP));
    }

    let metadata = METADATA.iter().chain(older::METADATA).copied();
    // With the index of their mode.
    let creating = (older::CREATING.iter().map(|call| (*call, 1))).chain([(SYS_mknodat, 2)]);
    if level == Sandbox::Full {
        // The namespaces contain these. Mounting needs a capability that only the init has.
        allowed.extend(metadata.chain(SIGNALLING));
        allowed.extend(opening().chain(creating).map(|(call, _)| call));
        allowed.extend([SYS_umask, SYS_truncate, SYS_mount, SYS_umount2]);
        // The init reads a caller's memory. A run reaches only that of its own processes.
        allowed.push(SYS_process_vm_readv);
        return Policy { allowed, rules };
    }

    // Landlock does not guard modes, owners or times, and linkers fail if these do.
    metadata.for_each(|call| rule(call, &[], Action::Pretend));
    // It guards signals only from Linux 6.12, and truncation only from 6.2.
    for call in SIGNALLING {
        rule(call, &[], Action::Ask);
    }
    rule(SYS_truncate, &[], Action::Refuse(EACCES));
    // A program that runs from a file that it cannot read is closed to the init as well.
    let unreadable_program = |mode: u32| bits(mode, 0o500, 0o100);
    rule(SYS_umask, &[bits(0, 0o400, 0o400)], Action::Pretend);
    rule(SYS_umask, &[], Action::Allow);
    for (call, mode) in creating {
        rule(call, &[unreadable_program(mode)], Action::Refuse(EACCES));
        rule(call, &[], on_path(call));
    }
    on_paths
        .into_iter()
        .for_each(|call| rule(call, &[], Action::Ask));
    for (call, flags) in opening() {
        // Landlock does not guard such a descriptor, and `fstat` on it would tell the file's size.
        let handle_on_file = bits(flags, O_PATH | O_DIRECTORY, O_PATH);
        rule(call, &[handle_on_file], Action::Refuse(EACCES));
        for not_writing in [O_RDONLY, O_ACCMODE] {
            let truncating = bits(flags, O_ACCMODE | O_TRUNC, not_writing | O_TRUNC);
            rule(call, &[truncating], Action::Refuse(EACCES));
        }
        for making in [O_CREAT, O_TMPFILE] {
            let tests = [bits(flags, making, making), unreadable_program(flags + 1)];
            rule(call, &tests, Action::Refuse(EACCES));
        }
        rule(call, &[], on_path(call));
    }
    Policy { allowed, rules }
}
