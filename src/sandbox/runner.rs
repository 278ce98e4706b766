//! The grader's handle on one init.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Mode, OFlags, ResolveFlags};

use super::error::SandboxError;
use super::facts::{Facts, RunLimits};
use super::interrupt;
use super::launcher::{Init, Launcher};
use super::level::{Confinement, Sandbox};
use super::view::View;
use super::wire::{self, Command, Reply, Request, Setup};

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

static CORES: LazyLock<u32> =
    LazyLock::new(|| rustix::thread::sched_getaffinity(None).map_or(1, |set| set.count()));

/// A command line and its surroundings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Launch {
    /// The first word is a path: nothing is searched for.
    pub argv: Vec<OsString>,
    pub env: BTreeMap<OsString, OsString>,
    /// Folders that come first in `PATH`.
    pub search: Vec<PathBuf>,
    /// Where it starts, if not in the scratch folder.
    pub folder: Option<PathBuf>,
}

pub(crate) enum News {
    /// The run has only been waiting for this long.
    Idle(std::time::Duration),
    Ended(Facts),
}

pub(crate) struct Runner {
    init: Init,
    confinement: Confinement,
    scratch: OsString,
    launch: Launch,
    /// Where the next run's standard error goes, in place of its facts. It needs a `stdout` too.
    pub next_stderr: Option<OwnedFd>,
}

impl Runner {
    pub fn start(
        launcher: &Launcher,
        view: &View,
        scratch_bytes: u64,
    ) -> Result<Self, SandboxError> {
        let setup = Setup {
            mounts: view.mounts(),
            scratch_bytes,
            temporary_folder: std::path::absolute(std::env::temp_dir())?.into(),
            cores: *CORES,
        };
        let init: Init = launcher.next_init()?;
        let Reply::Ready {
            confinement,
            scratch,
        } = init.set_up(&setup)?
        else {
            return Err(out_of_turn());
        };
        Ok(Self {
            init,
            confinement,
            scratch,
            launch: Launch::default(),
            next_stderr: None,
        })
    }

    pub fn confinement(&self) -> Confinement {
        self.confinement
    }

    /// Empties the scratch folder and opens it, to put files there for the next run and to
    /// collect files afterwards.
    pub fn scratch(&mut self) -> Result<ScratchFolder, SandboxError> {
        wire::send(&self.init.socket, &Request::Scratch, &[])?;
        match self.reply()? {
            (Reply::Scratch, mut descriptors) if descriptors.len() == 1 => {
                Ok(ScratchFolder(descriptors.remove(0)))
            }
            (other, _) => Err(self.refusal(other)),
        }
    }

    /// Without `stdout`, standard output joins standard error.
    pub fn begin(
        &mut self,
        launch: &Launch,
        limits: RunLimits,
        stdin: BorrowedFd<'_>,
        stdout: Option<BorrowedFd<'_>>,
    ) -> Result<(), SandboxError> {
        let command: Option<Command> = (*launch != self.launch).then(|| {
            self.launch = launch.clone();
            self.command()
        });
        let stderr = self.next_stderr.take();
        let outputs = stdout.into_iter().chain(stderr.as_ref().map(AsFd::as_fd));
        let streams = Vec::from_iter([stdin].into_iter().chain(outputs));
        Ok(wire::send(
            &self.init.socket,
            &Request::Run { command, limits },
            &streams,
        )?)
    }

    pub fn finish(&mut self) -> Result<Facts, SandboxError> {
        loop {
            if let News::Ended(facts) = self.news()? {
                return Ok(facts);
            }
        }
    }

    /// Ends the run early. Its facts still follow.
    pub fn stop(&self) -> io::Result<()> {
        wire::send(&self.init.socket, &Request::Stop, &[])
    }

    /// Asks for a [`News::Idle`], which comes unless the run ends first.
    pub fn ask_idle_time(&self) -> io::Result<()> {
        wire::send(&self.init.socket, &Request::Poll, &[])
    }

    /// Readable when there is news.
    pub fn news_source(&self) -> BorrowedFd<'_> {
        self.init.socket.as_fd()
    }

    pub fn news(&mut self) -> Result<News, SandboxError> {
        match self.reply()?.0 {
            Reply::Ran(facts) => Ok(News::Ended(facts)),
            Reply::Idle(time) => Ok(News::Idle(time)),
            other => Err(self.refusal(other)),
        }
    }

    /// The scratch folder's path, as a run sees it.
    pub fn scratch_path(&self) -> &Path {
        Path::new(&self.scratch)
    }

    fn reply(&self) -> Result<(Reply, Vec<OwnedFd>), SandboxError> {
        if let Some(bell) = interrupt::bell() {
            let mut watched = [
                PollFd::new(&self.init.socket, PollFlags::IN),
                PollFd::new(&bell, PollFlags::IN),
            ];
            rustix::io::retry_on_intr(|| poll(&mut watched, None)).map_err(io::Error::from)?;
            if interrupt::requested() {
                return Err(SandboxError::Interrupted);
            }
        }
        wire::receive(&self.init.socket)
            .map_err(|_| io::Error::other("its init process was killed").into())
    }

    fn refusal(&self, reply: Reply) -> SandboxError {
        match reply {
            Reply::NotExecuted { errno } => SandboxError::NotExecuted {
                program: self.launch.argv.first().cloned().unwrap_or_default().into(),
                source: io::Error::from_raw_os_error(errno),
            },
            Reply::Failed(reason) => io::Error::other(reason).into(),
            _ => out_of_turn(),
        }
    }

    fn command(&self) -> Command {
        let mut env: BTreeMap<OsString, OsString> = if self.confinement.level.confines() {
            let fixed = [
                ("PATH", SYSTEM_PATH.into()),
                ("LANG", "C.UTF-8".into()),
                ("HOME", self.scratch.clone()),
                ("USER", wire::USER.into()),
                ("LOGNAME", wire::USER.into()),
            ];
            fixed
                .into_iter()
                .map(|(name, value)| (name.into(), value))
                .collect()
        } else {
            std::env::vars_os().collect()
        };
        let folder: OsString = self
            .launch
            .folder
            .clone()
            .map_or_else(|| self.scratch.clone(), Into::into);
        env.insert("ONLINE_JUDGE".into(), "1".into());
        env.insert("TMPDIR".into(), self.scratch.clone());
        env.insert("PWD".into(), folder.clone());
        let path: &mut OsString = env
            .entry("PATH".into())
            .or_insert_with(|| SYSTEM_PATH.into());
        for first in self.launch.search.iter().rev() {
            *path = [first.as_os_str(), path].join(":".as_ref());
        }
        env.extend(self.launch.env.clone());
        let env: Vec<OsString> = env
            .into_iter()
            .map(|(name, value)| [name, value].join("=".as_ref()))
            .collect();
        Command {
            argv: self.launch.argv.clone(),
            env,
            folder,
        }
    }
}

/// Starts a sandbox of this level, to see whether it can be had.
pub(crate) fn probe(level: Sandbox) -> Result<Confinement, SandboxError> {
    Runner::start(&Launcher::untried(level), &View::default(), 1 << 20)
        .map(|runner| runner.confinement())
}

fn out_of_turn() -> SandboxError {
    io::Error::other("its init process answered out of turn").into()
}

/// A run's scratch folder, seen from outside.
pub(crate) struct ScratchFolder(OwnedFd);

impl ScratchFolder {
    /// For writing files before the run. Afterwards the folder may hold links: use `open`.
    pub fn path(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.0.as_raw_fd()).into()
    }

    /// Opens a regular file that the run left, following no link that it may have planted.
    pub fn open(&self, name: &Path) -> io::Result<File> {
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let resolve = ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS;
        let file = File::from(rustix::fs::openat2(
            self.0.as_fd(),
            name,
            flags,
            Mode::empty(),
            resolve,
        )?);
        if file.metadata()?.is_file() {
            Ok(file)
        } else {
            Err(io::Error::other("not a regular file"))
        }
    }
}
