//! Confines the init, then answers the runner's requests until the socket closes.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::OFlags;
use rustix::pipe::PipeFlags;
use rustix::process::{DumpableBehavior, Resource, Rlimit};

use super::landlock::{self, Rules};
use super::paths::Paths;
use super::scratch::Scratch;
use super::spawn::{Child, Executable, LARGEST_STACK, Preparation};
use super::spawner::Spawner;
use super::step::Step;
use super::supervisor::Supervisor;
use super::tree::{self, Reaper};
use super::watch::Watch;
use super::{caller, identity, namespaces, policy, seccomp};
use crate::sandbox::facts::RunLimits;
use crate::sandbox::level::{Confinement, Sandbox};
use crate::sandbox::wire::{self, Reply, Request, Setup};

/// A new executable is busy while another thread's child, about to execute, still holds it open.
const BUSY_RETRIES: u32 = 200;
const BUSY_PAUSE: Duration = Duration::from_millis(5);

pub(super) struct Server {
    confinement: Confinement,
    cores: u32,
    /// Whether the kernel counts a run's processes apart from its user's.
    counts_own_tasks: bool,
    scratch: Scratch,
    landlock: Option<Rules>,
    supervisor: Option<Supervisor>,
    spawner: Spawner,
    executable: Option<Executable>,
    /// Whether the scratch folder holds the grader's files for the next run.
    prepared: bool,
    /// Whether the last run is known to have left the scratch folder as it found it.
    is_clean: bool,
}

impl Server {
    pub fn set_up(level: Sandbox, setup: &Setup, spare_id: u32) -> io::Result<Self> {
        if level == Sandbox::Full {
            namespaces::finish_root(&setup.mounts, spare_id)?;
        }
        let left_root: bool = level.confines() && identity::leave_root(spare_id)?;
        let is_root: bool = rustix::process::geteuid().is_root();
        let scratch = match level {
            Sandbox::Full => Scratch::in_memory(setup.scratch_bytes)?,
            _ => Scratch::on_disk(Path::new(&setup.temporary_folder))?,
        };
        if level.confines() {
            // Runs share the init's user, and must not reach its memory or descriptors.
            rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
            rustix::thread::set_no_new_privs(true)?;
        }
        let stack_limit = rustix::process::getrlimit(Resource::Stack).maximum;
        let asks_about_paths = level == Sandbox::Landlock && caller::can_read_memory();
        let policy = policy::policy(level, asks_about_paths, stack_limit.is_some());
        let (spawner, listener) = match level {
            Sandbox::Full => (Spawner::ThisThread, seccomp::install(&policy)?),
            Sandbox::Landlock => {
                identity::drop_unshared_capabilities()?;
                Spawner::on_new_thread(policy)?
            }
            Sandbox::None => (Spawner::ThisThread, None),
        };
        let paths = (asks_about_paths && listener.is_some())
            .then(|| Paths::new(&setup.mounts, scratch.path()))
            .transpose()?;
        let has_own_view = level == Sandbox::Full || paths.is_some();
        let landlock = (level == Sandbox::Landlock)
            .then(|| landlock::rules(&setup.mounts, scratch.path(), has_own_view))
            .transpose()?;
        let supervisor = listener.map(|listener| Supervisor::new(listener, paths));
        let confinement = Confinement {
            level,
            supervised: supervisor.is_some(),
            scopes_signals: level == Sandbox::Full
                || landlock.as_ref().is_some_and(|rules| rules.scopes_signals),
            stays_root: is_root,
            has_own_view,
            stack_limit,
        };
        Ok(Self {
            confinement,
            cores: setup.cores,
            counts_own_tasks: left_root || (level == Sandbox::Full && !is_root),
            scratch,
            landlock,
            supervisor,
            spawner,
            executable: None,
            prepared: false,
            is_clean: true,
        })
    }

    pub fn serve(mut self, socket: &UnixStream) -> io::Result<()> {
        wire::send(
            socket,
            &Reply::Ready {
                confinement: self.confinement,
                scratch: self.scratch.path().into(),
            },
            &[],
        )?;
        loop {
            // A blocked read would also be woken, for nothing, when the runner takes the last reply.
            rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(socket, PollFlags::IN)], None))?;
            match wire::receive(socket)? {
                (Request::Stop | Request::Poll, _) => {}
                (Request::Scratch, _) => {
                    self.scratch.reset()?;
                    self.prepared = true;
                    wire::send(
                        socket,
                        &Reply::Scratch,
                        &[File::open(self.scratch.path())?.as_fd()],
                    )?;
                }
                (Request::Run { command, limits }, streams) => {
                    if let Some(command) = command {
                        self.executable = Some(Executable::new(command)?);
                    }
                    let reply: Reply = self.run(socket, limits, streams)?;
                    wire::send(socket, &reply, &[])?;
                }
            }
        }
    }

    fn run(
        &mut self,
        socket: &UnixStream,
        limits: RunLimits,
        mut streams: Vec<OwnedFd>,
    ) -> io::Result<Reply> {
        let was_clean = std::mem::take(&mut self.is_clean);
        let mut given = 0;
        if std::mem::take(&mut self.prepared) {
            given = self.scratch.bytes_used(&[]);
        } else if !was_clean {
            self.scratch.reset()?;
        }
        let wanted_stack = limits.memory.min(LARGEST_STACK);
        let short_stack = self
            .confinement
            .stack_limit
            .filter(|limit| *limit < wanted_stack);
        let (Some(executable), Some(stdin)) = (&self.executable, streams.first()) else {
            return Err(io::Error::other(
                "a run came without its command or its input: too many open files?",
            ));
        };
        let (stderr, stderr_writer) = rustix::pipe::pipe_with(PipeFlags::CLOEXEC)?;
        rustix::fs::fcntl_setfl(&stderr, OFlags::NONBLOCK)?;
        let stdout = streams.get(1).unwrap_or(&stderr_writer).as_fd();
        let level: Sandbox = self.confinement.level;
        let preparation = Preparation {
            executable,
            streams: [
                stdin.as_fd(),
                stdout,
                streams.get(2).unwrap_or(&stderr_writer).as_fd(),
            ],
            limits,
            // A program may raise this itself. The memory limit bounds its stack in any case.
            stack: Rlimit {
                current: Some(short_stack.unwrap_or(wanted_stack)),
                maximum: self.confinement.stack_limit,
            },
            user_tasks: self.user_tasks(limits),
            new_session: level != Sandbox::Full,
            drop_capabilities: level.confines() && self.confinement.stays_root,
            landlock: self.landlock.as_ref().map(|rules| rules.ruleset.as_fd()),
        };
        let owns_pid_namespace: bool = level == Sandbox::Full;
        let mut retries: u32 = 0;
        let (child, started): (Child, Instant) = loop {
            let started = Instant::now();
            let child = self
                .spawner
                .spawn(&preparation)
                .step("starting a process")?;
            let Some(errno) = child.failure.as_ref().and_then(io::Error::raw_os_error) else {
                break (child, started);
            };
            Reaper::new(child.id).end_all(owns_pid_namespace);
            if errno != libc::ETXTBSY || retries == BUSY_RETRIES {
                return Ok(Reply::NotExecuted { errno });
            }
            retries += 1;
            std::thread::sleep(BUSY_PAUSE);
        };
        // Whoever is at the other end of a pipe must see the run close it.
        let stdout: Option<File> = (streams.drain(..).nth(1).map(File::from))
            .filter(|file| file.metadata().is_ok_and(|status| status.is_file()));
        let watch = Watch {
            limits,
            cores: self.cores,
            owns_pid_namespace,
            scratch: &self.scratch,
            given,
            sees_creation: self.confinement.has_own_view,
            supervisor: self.supervisor.as_ref(),
            socket,
            stdout: stdout.as_ref().map(File::as_fd),
            stderr: stderr.as_fd(),
        };
        let (mut facts, is_clean) = watch.follow(&child, started)?;
        self.is_clean = is_clean;
        facts.shortage.stack = short_stack;
        Ok(Reply::Ran(facts))
    }

    /// Sampling stops a run at its limit, with a reason. The kernel's higher limit bounds what
    /// happens between two samples.
    fn user_tasks(&self, limits: RunLimits) -> Option<u64> {
        let tasks = u64::from(limits.tasks);
        match self.confinement.level {
            Sandbox::None => None,
            _ if self.counts_own_tasks => Some(tasks + 16),
            // The count is shared with the user's other programs, and with neighbouring runs.
            _ => Some(tree::machine_tasks() + tasks * 4),
        }
    }
}
