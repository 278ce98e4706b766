//! Keeps an interpreter running and has it fork for each run, since starting it is most of a small one.
//!
//! The runs share a scratch folder and are not timed as a submission is, so this is only for
//! searches. Whatever the server cannot settle is left to an ordinary run.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::folder::Folder;
use super::spec::{Measured, RunResult, RunSpec};
use crate::program::{Program, Session};
use crate::sandbox::{Captured, Ending, Facts, RunLimits, Stop, interrupt, memory_file};

/// The server's own limit on time. Each fork has that of its run.
const LIFETIME: Duration = Duration::from_secs(24 * 3600);
const START_TIME: Duration = Duration::from_secs(10);
/// The program can write to the socket too, so no reply is trusted to be short.
const LONGEST_REPLY: u64 = 64 * 1024;

pub(super) struct ForkServer {
    session: Session,
    socket: BufReader<UnixStream>,
    /// Every fork inherits these two, and with them their positions.
    stdin: File,
    stdout: File,
}

impl ForkServer {
    /// Whether the run needs nothing but its streams and arguments.
    pub fn suits(spec: &RunSpec<'_>) -> bool {
        !spec.is_timed && !spec.needs_scratch() && !spec.args.iter().any(|it| it.contains('\0'))
    }

    /// `None` where the language has no server, or it does not start.
    pub fn start(program: &Program, limits: RunLimits) -> Option<Self> {
        let limits = RunLimits {
            cpu: LIFETIME,
            wall: LIFETIME,
            tasks: limits.tasks + 1,
            ..limits
        };
        let mut session = program.start_fork_server(limits)?.ok()?;
        let (ours, theirs) = UnixStream::pair().ok()?;
        ours.set_read_timeout(Some(START_TIME)).ok()?;
        let (stdin, stdout) = (memory_file().ok()?, memory_file().ok()?);
        session.runner.next_stderr = Some(theirs.into());
        (session.begin(&[], stdin.as_fd(), Some(stdout.as_fd()))).ok()?;
        let mut server = Self {
            socket: BufReader::new(ours),
            session,
            stdin,
            stdout,
        };
        (server.line(START_TIME).ok()? == "\n").then_some(server)
    }

    pub fn has_limits(&self, limits: RunLimits) -> bool {
        let own = self.session.limits;
        (own.memory, own.output) == (limits.memory, limits.output)
    }

    /// After an error the server is of no more use.
    pub fn run(&mut self, spec: &RunSpec<'_>) -> io::Result<RunResult> {
        for mut file in [&self.stdin, &self.stdout] {
            file.set_len(0)?;
            file.rewind()?;
        }
        spec.stdin.copy_to(&mut self.stdin)?;
        self.stdin.rewind()?;
        let args = String::from_iter(spec.args.iter().flat_map(|arg| [arg.as_str(), "\0"]));
        let request = format!("{} {}\n{args}", spec.limits.cpu.as_secs_f64(), args.len());
        let started = Instant::now();
        self.socket.get_mut().write_all(request.as_bytes())?;
        let facts = self.facts(spec.limits, started)?;

        let mut stdout = memory_file()?;
        self.stdout.rewind()?;
        let written = io::copy(&mut self.stdout, &mut stdout)?;
        if written > spec.limits.output {
            return Err(io::Error::other("a fork wrote too much"));
        }
        stdout.rewind()?;
        Ok(RunResult {
            measured: Measured {
                facts,
                limits: spec.limits,
                written,
                had_company: false,
            },
            stdout,
            files: Default::default(),
            folder: Ok(Folder::default()),
            key: None,
        })
    }

    fn facts(&mut self, limits: RunLimits, started: Instant) -> io::Result<Facts> {
        let reply = self.line(limits.wall)?;
        let numbers = Vec::from_iter(reply.split_whitespace().map_while(|it| it.parse().ok()));
        let [status, micros, length]: [u64; 3] =
            (numbers.try_into()).map_err(|_| io::Error::other("the fork server has ended"))?;
        let mut said = vec![0; length.min(LONGEST_REPLY) as usize];
        self.socket.read_exact(&mut said)?;
        let mut stderr = Captured::default();
        stderr.push(&said);
        let ending = Ending::of_status(status as i32);
        let is_stopped = ending == Ending::Signalled(libc::SIGPROF);
        let cpu = Duration::from_micros(micros);
        Ok(Facts {
            stop: is_stopped.then_some(Stop::Cpu),
            cpu: if is_stopped { cpu.max(limits.cpu) } else { cpu },
            wall: started.elapsed(),
            starved: Duration::ZERO,
            // The sandbox holds the server and its fork to the limit together.
            memory: 0,
            scratch: 0,
            refused_allocation: None,
            shortage: Default::default(),
            ending,
            stderr,
        })
    }

    /// Fails after `patience`, or on Ctrl-C.
    fn line(&mut self, patience: Duration) -> io::Result<String> {
        let bell = interrupt::bell();
        let sources = [self.socket.get_ref().as_fd()].into_iter();
        let sources = sources.chain(bell.as_ref().map(AsFd::as_fd));
        let mut watched =
            Vec::from_iter(sources.map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN)));
        let patience = Timespec::try_from(patience).map_err(io::Error::other)?;
        rustix::io::retry_on_intr(|| poll(&mut watched, Some(&patience)))?;
        if watched[0].revents().is_empty() || interrupt::requested() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        let mut line = String::new();
        (&mut self.socket)
            .take(LONGEST_REPLY)
            .read_line(&mut line)?;
        Ok(line)
    }
}
