//! Starts the inits of one level.

use std::io;
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use super::error::SandboxError;
use super::level::Sandbox;
use super::wire::{self, INIT_MARKER, Reply};
use super::{init, interrupt};

#[derive(Debug)]
pub(crate) struct Launcher {
    level: Sandbox,
    /// The init that showed the level to work. The first runner takes it, and saves a start.
    standby: Mutex<Option<Init>>,
}

impl Launcher {
    pub fn untried(level: Sandbox) -> Self {
        Self {
            level,
            standby: Mutex::new(None),
        }
    }

    /// Fails if this level cannot be had here.
    pub fn tried(level: Sandbox) -> Result<Self, SandboxError> {
        Ok(Self {
            level,
            standby: Mutex::new(Some(Init::start(level)?)),
        })
    }

    pub fn level(&self) -> Sandbox {
        self.level
    }

    pub(super) fn next_init(&self) -> Result<Init, SandboxError> {
        let standby = self
            .standby
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        standby.map_or_else(|| Init::start(self.level), Ok)
    }
}

#[derive(Debug)]
pub(super) struct Init {
    level: Sandbox,
    process: Child,
    pub socket: UnixStream,
}

impl Init {
    /// It has entered its level, and waits to be told what its runs may see.
    fn start(level: Sandbox) -> Result<Self, SandboxError> {
        let init = Self::spawn(level).map_err(|error| SandboxError::Start {
            level,
            reason: format!("running this program again failed: {error}"),
        })?;
        init.set_up(&level)?;
        Ok(init)
    }

    fn spawn(level: Sandbox) -> io::Result<Self> {
        init::check_hook()?;
        let (socket, theirs) = UnixStream::pair()?;
        let process = Command::new("/proc/self/exe")
            .arg0("grader-init")
            .env_clear()
            .env(INIT_MARKER, "1")
            .envs(std::env::var_os("LD_LIBRARY_PATH").map(|folders| ("LD_LIBRARY_PATH", folders)))
            // Out of reach of the terminal's Ctrl-C, so that it lives to clean up.
            .process_group(0)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self {
            level,
            process,
            socket,
        })
    }

    /// Has it take one step of its set-up.
    pub fn set_up(&self, step: &impl Serialize) -> Result<Reply, SandboxError> {
        let answer = wire::send(&self.socket, step, &[]).and_then(|()| wire::receive(&self.socket));
        let reason: String = match answer {
            Ok((Reply::Failed(reason), _)) => reason,
            Ok((reply, _)) => return Ok(reply),
            Err(_) if interrupt::requested() => return Err(SandboxError::Interrupted),
            Err(_) => "its init process ended without a word".into(),
        };
        Err(SandboxError::Start {
            level: self.level,
            reason,
        })
    }
}

impl Drop for Init {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}
