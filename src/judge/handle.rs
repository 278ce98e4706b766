//! What all judging on this machine shares.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::Path;

use super::quiet::Quiet;
use super::{Arena, Entry, Error, Event, Extent, Fault, Judgement, NotRun, Plan};
use crate::package;
use crate::problem::{Problem, Solution};
use crate::program::{Builder, Config, SourcePath};
use crate::sandbox::{Launcher, Sandbox, SandboxError};

/// Loads problems and judges solutions, with the user's languages and build cache.
///
/// One judge can be shared by many threads.
pub struct Judge {
    pub(crate) builder: Builder,
    /// How many programs it runs at once when it opens a problem.
    pub(crate) jobs: usize,
    pub(super) quiet: Quiet,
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
        Ok(Self {
            builder: Builder::new(Config::load()?, launcher)?,
            jobs: Self::default_jobs(),
            quiet: Quiet::default(),
        })
    }

    /// How strongly this judge confines programs.
    pub fn sandbox(&self) -> Sandbox {
        self.builder.launcher.level()
    }

    /// Loads a problem in any layout that the `grader` command opens.
    ///
    /// The first time, this runs the programs of a package that leaves its tests to be generated,
    /// or its time limit to be inferred.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Problem, Error> {
        let problem: Problem = self.open(path.as_ref())?;
        problem.check_complete()?;
        Ok(problem)
    }

    /// As [`Self::load`], for a problem that may still lack tests or answers.
    pub(crate) fn open(&self, path: &Path) -> Result<Problem, Error> {
        let mut problem: Problem = self.open_untimed(path)?;
        self.infer_time_limit(&mut problem)?;
        Ok(problem)
    }

    /// As [`Self::open`], for a caller that sets the time limit itself or needs none.
    pub(crate) fn open_untimed(&self, path: &Path) -> Result<Problem, Error> {
        let mut problem: Problem = package::open(path, &self.builder)?;
        self.make_tests(&mut problem)?;
        Ok(problem)
    }

    /// Judges a source file, a source folder or an executable on every test.
    ///
    /// Fails if the solution cannot be read, or its toolchain is not installed.
    pub fn judge(&self, problem: &Problem, solution: impl AsRef<Path>) -> Result<Judgement, Error> {
        let path: &Path = solution.as_ref();
        let entry = Entry {
            arena: &Arena::new(problem),
            name: path.display().to_string(),
            author: None,
            source: problem.as_submission(&SourcePath::new(path)),
        };
        self.judge_one(entry, Plan::default(), |_| {})?.or_error()
    }

    pub(crate) fn judge_one(
        &self,
        entry: Entry<'_>,
        plan: Plan,
        mut on_test: impl FnMut(super::TestResult),
    ) -> Result<Judgement, Error> {
        let mut finished: Option<Judgement> = None;
        self.run(&[entry], plan, |event| {
            match event {
                Event::Tested { result } => on_test(result),
                Event::Finished { judgement, .. } => finished = Some(*judgement),
            }
            ControlFlow::Continue(())
        })?;
        finished.ok_or_else(Error::interrupted)
    }

    /// Judges some of a problem's own solutions, and returns the results in no set order.
    /// `advance` is told how many more tests are done with.
    pub(crate) fn judge_own(
        &self,
        problem: &Problem,
        solutions: &[&Solution],
        extent: Extent,
        advance: impl Fn(usize),
    ) -> Result<Vec<Judgement>, Error> {
        let arena: Arena<'_> = Arena::new(problem);
        let entry = |solution: &&Solution| Entry {
            arena: &arena,
            name: solution.name.clone(),
            author: None,
            source: problem.as_submission(&solution.source),
        };
        let entries: Vec<Entry<'_>> = solutions.iter().map(entry).collect();
        let plan = Plan {
            jobs: self.jobs,
            extent,
            debug: false,
        };
        let mut judgements: Vec<Judgement> = Vec::new();
        self.run(&entries, plan, |event| {
            match event {
                Event::Tested { .. } => advance(1),
                Event::Finished { judgement, .. } => {
                    advance(problem.tests.len() - judgement.tests.len());
                    judgements.push(*judgement);
                }
            }
            ControlFlow::Continue(())
        })?;
        Ok(judgements)
    }

    /// One job a core: more would make the runs slow each other down.
    pub(crate) fn default_jobs() -> usize {
        std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
    }
}

impl Judgement {
    /// For one solution, what kept it from being judged is an error, unless it is a compile error.
    pub(crate) fn or_error(self) -> Result<Self, Error> {
        match &self.not_run {
            Some(NotRun::Unusable(message)) => Err(Error::new(Fault::Input, message)),
            Some(NotRun::MissingTool(message) | NotRun::Judge(message)) => {
                Err(Error::new(Fault::Judge, message))
            }
            Some(NotRun::Refused(_)) | None => Ok(self),
        }
    }
}
