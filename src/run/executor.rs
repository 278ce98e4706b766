//! Carries out runs for one thread, in a sandbox for each program that it keeps.

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;

use super::cache::{Reuse, RunCache};
use super::digest::Digest;
use super::fork_server::ForkServer;
use super::margin::{is_within, widened};
use super::spec::{Measured, RunResult, RunSpec};
use crate::program::{Program, Session, create_inside, input_file};
use crate::sandbox::{RunLimits, Runner, SandboxError, ScratchFolder, Stop, memory_file};

pub(crate) struct Executor<'a> {
    pub cache: &'a RunCache,
    pub reuse: Reuse,
    program: &'a Program,
    /// Started by the first run that is not reused.
    session: Option<Session>,
    may_fork: bool,
    fork_server: Option<ForkServer>,
}

impl<'a> Executor<'a> {
    pub fn new(cache: &'a RunCache, program: &'a Program, reuse: Reuse) -> Self {
        Self {
            cache,
            reuse,
            program,
            session: None,
            may_fork: false,
            fork_server: None,
        }
    }

    /// Lets runs that are not timed come from a [`ForkServer`], if the language has one.
    pub fn allow_forks(&mut self) {
        self.may_fork = self.program.has_fork_server();
    }

    /// A run of this executor's program with no arguments, input or files.
    pub fn spec(&self, limits: RunLimits) -> RunSpec<'a> {
        RunSpec::new(self.program, limits)
    }

    /// Finds the result in the cache, or runs the program. [`RunCache::keep`] stores it.
    pub fn run(&mut self, spec: &RunSpec<'_>) -> Result<RunResult, SandboxError> {
        let forks = self.may_fork && ForkServer::suits(spec);
        let mut key = (self.reuse == Reuse::Allowed)
            .then(|| self.cache.key(spec))
            .flatten();
        if forks {
            // A fork's time and memory must never stand for those of a whole run.
            key = key.and_then(|key| Digest::of(&(key, "fork")).ok());
        }
        if let Some(result) = key.and_then(|key| self.cache.find(key, spec)) {
            tracing::debug!("reused a run of {}", self.program.name());
            return Ok(result);
        }
        let cache = self.cache;
        let (result, had_company) = cache.quiet.among_others(|| {
            let forked = forks.then(|| self.fork(spec)).flatten();
            forked.map_or_else(|| self.measure(spec), Ok)
        });
        let mut result = result?;
        (result.key, result.measured.had_company) = (key, had_company);
        Ok(result)
    }

    /// Runs the program whatever the cache holds, while this grader runs nothing else.
    pub fn run_alone(&mut self, spec: &RunSpec<'_>) -> Result<RunResult, SandboxError> {
        let cache = self.cache;
        let key = (self.reuse == Reuse::Allowed).then(|| cache.key(spec));
        let result = cache.quiet.alone(|| self.measure(spec))?;
        Ok(RunResult {
            key: key.flatten(),
            ..result
        })
    }

    fn fork(&mut self, spec: &RunSpec<'_>) -> Option<RunResult> {
        let kept = (self.fork_server.take()).filter(|it| it.has_limits(spec.limits));
        let server = kept.or_else(|| ForkServer::start(self.program, spec.limits));
        self.may_fork = server.is_some();
        let mut server = server?;
        let result = server.run(spec).ok()?;
        let (name, cpu) = (self.program.name(), result.facts().cpu);
        tracing::debug!("ran a fork of {name} for {cpu:.1?}");
        self.fork_server = Some(server);
        Some(result)
    }

    fn measure(&mut self, spec: &RunSpec<'_>) -> Result<RunResult, SandboxError> {
        if spec.is_timed && self.reuse == Reuse::Allowed {
            let result = self.execute(spec, widened(spec.limits))?;
            let Measured { facts, .. } = &result.measured;
            // Between the two limits it may have done what the real one would have prevented. A run
            // that used up the wider limit is too slow, however busy the machine was.
            if is_within(facts, spec.limits)
                || facts.stop == Some(Stop::Cpu)
                || result.measured.stands_for(spec.limits)
            {
                return Ok(result);
            }
        }
        self.execute(spec, spec.limits)
    }

    fn execute(
        &mut self,
        spec: &RunSpec<'_>,
        limits: RunLimits,
    ) -> Result<RunResult, SandboxError> {
        let mut attempt = || {
            let stdin = input_file(|file| spec.stdin.copy_to(file))?;
            let mut stdout = memory_file()?;
            let (runner, scratch) = self.begin(spec, limits, stdin.as_fd(), stdout.as_fd())?;
            let facts = runner.finish()?;
            let open = |name: &&Path| Some((name.into(), scratch.as_ref()?.open(name).ok()?));
            let files = BTreeMap::from_iter(spec.collect.iter().filter_map(open));
            let mut written = stdout.metadata()?.len();
            stdout.rewind()?;
            for file in files.values() {
                written = written.max(file.metadata()?.len());
            }
            let (name, cpu) = (spec.program.name(), facts.cpu);
            tracing::debug!("ran {name} for {cpu:.1?}");
            let measured = Measured {
                facts,
                limits: spec.limits,
                written,
                had_company: false,
            };
            Ok(RunResult {
                measured,
                stdout,
                files,
                folder: spec.folder_in(scratch.as_ref()),
                key: None,
            })
        };
        attempt().inspect_err(|_| self.reset())
    }

    /// Starts a run whose streams the caller serves, as in a dialogue. The spec's `stdin` is unused.
    pub fn begin(
        &mut self,
        spec: &RunSpec<'_>,
        limits: RunLimits,
        stdin: BorrowedFd<'_>,
        stdout: BorrowedFd<'_>,
    ) -> Result<(&mut Runner, Option<ScratchFolder>), SandboxError> {
        debug_assert!(std::ptr::eq(spec.program, self.program));
        let session = self.prepare(limits)?;
        let scratch = fill_scratch(session, spec)?;
        let folder = session.runner.scratch_path().display();
        let paths = spec
            .path_args
            .iter()
            .map(|name| format!("{folder}/{}", name.display()));
        let args: Vec<_> = paths.chain(spec.args.iter().cloned()).collect();
        session.begin(&args, stdin, Some(stdout))?;
        Ok((&mut session.runner, scratch))
    }

    /// Starts the sandbox, unless there is one for this memory limit.
    pub fn prepare(&mut self, limits: RunLimits) -> Result<&mut Session, SandboxError> {
        let kept = self
            .session
            .take()
            .filter(|it| it.limits.memory == limits.memory);
        let session = self
            .session
            .insert(kept.map_or_else(|| self.program.start(limits), Ok)?);
        session.limits = limits;
        Ok(session)
    }

    /// Drops a sandbox that has failed, so that the next run gets a new one.
    pub fn reset(&mut self) {
        self.session = None;
    }
}

/// Returns `None` where the run needs no scratch folder, which saves a request to the sandbox.
fn fill_scratch(
    session: &mut Session,
    spec: &RunSpec<'_>,
) -> Result<Option<ScratchFolder>, SandboxError> {
    if !spec.needs_scratch() {
        return Ok(None);
    }
    let given = spec.files.iter().map(|(name, _)| *name);
    session.start_in_scratch(&Vec::from_iter(given.chain(spec.collect.iter().copied())));
    let scratch = session.runner.scratch()?;
    for (name, bytes) in spec.data_files() {
        create_inside(&scratch.path(), name.as_ref())?.write_all(bytes)?;
    }
    for (name, data) in &spec.files {
        data.copy_to(&mut create_inside(&scratch.path(), name)?)?;
    }
    if let Some((name, folder)) = spec.folder {
        folder.write_into(&scratch.path().join(name))?;
    }
    Ok(Some(scratch))
}
