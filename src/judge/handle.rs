//! What all judging on this machine shares.

use std::num::NonZeroUsize;

use super::error::{Error, Fault};
use super::judgement::{Judgement, NotRun};
use crate::program::{BuildError, Builder, Cache, Config};
use crate::run::RunCache;
use crate::sandbox::{Launcher, Sandbox, SandboxError, interrupt};

pub(crate) type Advance = Box<dyn Fn(usize) + Sync>;

/// Loads problems and judges solutions, with the user's languages and build cache.
///
/// One judge can be shared by many threads.
pub struct Judge {
    pub(crate) builder: Builder,
    pub(crate) runs: RunCache,
    /// How many programs it runs at once.
    pub(crate) jobs: usize,
    /// Shows the progress of the work that opening a problem may take.
    pub(crate) progress: Option<fn(&'static str, usize) -> Advance>,
}

impl Judge {
    /// A judge with the strongest sandbox that works here, which may be [`Sandbox::None`].
    pub fn new() -> Result<Self, Error> {
        for level in Sandbox::STRONGEST_FIRST
            .into_iter()
            .filter(|level| level.confines())
        {
            match Launcher::tried(level) {
                Ok(launcher) => return Self::with_launcher(launcher),
                Err(SandboxError::Interrupted) => return Err(Error::interrupted()),
                Err(_) => {}
            }
        }
        Self::with_sandbox(Sandbox::None)
    }

    /// A judge with this sandbox. Fails if it does not work here.
    pub fn with_sandbox(sandbox: Sandbox) -> Result<Self, Error> {
        Self::with_launcher(Launcher::tried(sandbox)?)
    }

    fn with_launcher(launcher: Launcher) -> Result<Self, Error> {
        let config = Config::load()?;
        let store = Cache::new(config.cache_limit).map_err(BuildError::Cache)?;
        Ok(Self {
            runs: RunCache::new(store, launcher.level()),
            builder: Builder::new(config, launcher)?,
            jobs: Self::default_jobs(),
            progress: None,
        })
    }

    /// How strongly this judge confines programs.
    pub fn sandbox(&self) -> Sandbox {
        self.builder.launcher.level()
    }

    /// Announces long work of so many steps. The result is told how many more are done.
    pub(crate) fn start_work(&self, work: &'static str, steps: usize) -> Advance {
        match self.progress {
            Some(start) => start(work, steps),
            None => Box::new(|_| {}),
        }
    }

    /// One job a core: more would make the runs slow each other down.
    pub(crate) fn default_jobs() -> usize {
        std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
    }
}

impl NotRun {
    /// For one solution, what kept it from being judged is an error, unless it is a compile error.
    pub(crate) fn or_error(self) -> Result<Self, Error> {
        match self {
            _ if interrupt::requested() => Err(Error::interrupted()),
            Self::Unusable(message) => Err(Error::new(Fault::Input, message)),
            Self::MissingTool(message) | Self::Judge(message) => {
                Err(Error::new(Fault::Judge, message))
            }
            Self::Refused(_) => Ok(self),
        }
    }
}

impl Judgement {
    pub(crate) fn or_error(mut self) -> Result<Self, Error> {
        self.not_run = self.not_run.map(NotRun::or_error).transpose()?;
        Ok(self)
    }
}
