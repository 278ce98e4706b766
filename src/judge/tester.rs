//! Judges one program on one test after another.

use std::fs::File;
use std::io::Write;
use std::time::Duration;

use super::attempt::{Attempt, Conditions, Executors};
use super::built_task::{BuiltTask, JudgePrograms};
use super::cause::{Cause, Detail};
use super::detail::{detail_of, tidy_stderr};
use super::error::{Error, Fault};
use super::handle::Judge;
use super::judgement::{TestResult, Usage};
use super::protocol::Ruling;
use super::stored_result::StoredResult;
use super::test_case::TestCase;
use super::thread_crash::thread_crash;
use crate::problem::{Limits, Rules, TestSettings, Verdict};
use crate::program::{Program, input_file};
use crate::run::{Digest, Folder, Reuse, RunCache, start_of, widened};
use crate::sandbox::{SandboxError, Stop};

/// Sanitizers take this many times the time and memory.
const DEBUG_ALLOWANCE: u32 = 4;

/// Bytes kept of an output that has no answer.
const SHOWN_OUTPUT: u64 = 64 * 1024;

/// A starved run is tried again with its wall limit stretched by each of these in turn.
const STRETCHES: [u32; 2] = [4, 16];

pub(crate) struct Tester<'a> {
    cache: &'a RunCache,
    executors: Executors<'a>,
    limits: Limits,
    is_timed: bool,
    /// The digest of all that checks an output. `None` where no result is reused.
    checking: Option<Digest>,
    /// With this, a run that is stopped at the limit is run again only if it was starved.
    pub(super) expects_timeout: bool,
    /// Whether a result that is not reused keeps both ends of standard error.
    pub(super) keeps_stderr: bool,
}

pub(crate) fn limits_of(rules: &Rules, program: &Program) -> Limits {
    let language = program.language.as_ref();
    let mut limits = rules.limits_for(language.map(|language| language.id.as_str()));
    if program.is_debug {
        limits.time *= DEBUG_ALLOWANCE;
        limits.wall = limits.wall.map(|wall| wall * DEBUG_ALLOWANCE);
        limits.memory *= u64::from(DEBUG_ALLOWANCE);
    }
    limits
}

fn checking_digest(rules: &Rules, built: &JudgePrograms) -> Option<Digest> {
    let specs = rules.checkers().iter().chain(&rules.interactor);
    let programs = (built.checkers.iter().chain(&built.interactor).zip(specs))
        .map(|(program, spec)| program.identity(spec.limits.memory))
        .collect::<Option<Vec<_>>>()?;
    let without_limits = Rules {
        limits: Limits::default(),
        language_limits: Default::default(),
        ..rules.clone()
    };
    Digest::of(&(without_limits, programs)).ok()
}

impl<'a> Tester<'a> {
    /// Starts no sandbox until a test has to run.
    pub fn new(
        judge: &'a Judge,
        task: &'a BuiltTask<'_>,
        program: &'a Program,
        reuse: Reuse,
    ) -> Result<Self, Error> {
        let built = (task.programs(&judge.builder)).map_err(|it| Error::new(Fault::Judge, it))?;
        let rules = &task.problem.rules;
        Ok(Self {
            cache: &judge.runs,
            executors: Executors::new(&judge.runs, rules, built, program, reuse),
            limits: limits_of(rules, program),
            is_timed: true,
            checking: (reuse == Reuse::Allowed)
                .then(|| checking_digest(rules, built))
                .flatten(),
            expects_timeout: false,
            keeps_stderr: false,
        })
    }

    /// Uses other limits than the problem's. They only bound the wait, so a timeout is not doubted.
    pub fn bounded_by(self, limits: Limits) -> Self {
        Self {
            limits,
            is_timed: false,
            expects_timeout: true,
            ..self
        }
    }

    /// For a search: an interpreter is started once, and forks for each run that is not timed.
    pub fn forking(mut self) -> Self {
        self.executors.allow_forks();
        // A result is kept under the key of a whole run.
        self.checking = self
            .checking
            .filter(|_| !self.executors.program.has_fork_server());
        self
    }

    /// Times a program that is known to be slow, under other limits than the problem's.
    pub fn timed_under(self, limits: Limits) -> Self {
        Self {
            limits,
            expects_timeout: true,
            ..self
        }
    }

    pub fn set_time_limit(&mut self, time: Duration) {
        self.limits.time = time;
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Fails only when interrupted. Any other trouble is the test's judge error.
    pub fn judge(&mut self, case: &TestCase<'_>) -> Result<TestResult, Error> {
        self.judge_after(case, || {})
    }

    /// As [`Self::judge`], and calls `before_run` unless the result is in the cache.
    pub(super) fn judge_after(
        &mut self,
        case: &TestCase<'_>,
        before_run: impl FnOnce(),
    ) -> Result<TestResult, Error> {
        let (key, name) = (self.key(case), self.executors.program.name());
        if let Some(key) = key
            && let Some(stored) = self.cache.recall::<StoredResult>(key)
            && stored.holds_for(self.conditions(case).limits, self.expects_timeout)
        {
            self.cache.count_reuse(key);
            tracing::info!(
                "reused {} of {name} on {}",
                stored.result.verdict,
                case.name
            );
            return Ok(TestResult {
                name: case.name.to_owned(),
                is_public: case.is_public,
                ..stored.result
            });
        }
        before_run();
        let (result, attempt) = self.run(case)?;
        tracing::info!("judged {name} on {}: {}", case.name, result.verdict);
        let is_dialogue = self.executors.rules.interactor.is_some();
        // The key is made again because a file may have been edited during the run.
        if let (Some(key), Some(attempt)) = (key, attempt)
            && let Some(stored) =
                StoredResult::of(&result, &attempt, self.conditions(case).limits, is_dialogue)
            && self.key(case) == Some(key)
        {
            self.cache.store(key, &stored);
        }
        Ok(result)
    }

    /// As [`Self::judge`], with what the program wrote if it ran to its end.
    pub fn judge_with_output(
        &mut self,
        case: &TestCase<'_>,
    ) -> Result<(TestResult, Option<File>), Error> {
        let (result, attempt) = self.run(case)?;
        let is_batch = self.executors.rules.interactor.is_none();
        Ok((
            result,
            attempt.and_then(|it| it.output).filter(|_| is_batch),
        ))
    }

    /// Runs the program on an input and returns what it wrote, as a reference writes an answer.
    /// In an interactive problem, that is the log of the interactor.
    pub fn output_for(&mut self, case: &TestCase<'_>) -> Result<Result<File, Cause>, Error> {
        let (case, conditions) = (case.under(self.executors.rules), self.conditions(case));
        let attempt = self
            .executors
            .run(&case, conditions, &mut Folder::default())?;
        let crash = || {
            thread_crash(
                &attempt.measured.facts,
                conditions.limits,
                self.executors.program,
            )
        };
        Ok(
            match (attempt.ruling.cause.clone().or_else(crash), attempt.output) {
                (Some(cause), _) => Err(cause),
                (None, Some(output)) => Ok(output),
                (None, None) => Ok(input_file(|_| Ok(())).map_err(SandboxError::from)?),
            },
        )
    }

    /// Judges an output as if the program had written it. Nothing but the checkers runs.
    pub fn check(&mut self, case: &TestCase<'_>, output: &[u8]) -> Result<TestResult, Error> {
        let output = input_file(|file| file.write_all(output)).map_err(SandboxError::from)?;
        let case = case.under(self.executors.rules);
        let (ruling, _) = self
            .executors
            .check(&case, Some(&output), &mut Folder::default())?;
        Ok(result_of(&case, ruling, Detail::from))
    }

    /// Names a test's result by all that it depends on but the limits.
    pub(super) fn key(&self, case: &TestCase<'_>) -> Option<Digest> {
        let checking = self.checking?;
        let case = case.under(self.executors.rules);
        let run = self
            .cache
            .key(&self.executors.run_spec(&case, self.conditions(&case)))?;
        // The run's key has the content of the files, and their paths do not matter.
        let settings = TestSettings {
            files: Vec::new(),
            ..case.settings.clone()
        };
        Digest::of(&(
            run,
            checking,
            self.cache.digest(case.answer).ok()?,
            settings,
        ))
        .ok()
    }

    fn conditions(&self, case: &TestCase<'_>) -> Conditions {
        let shares = self.is_timed.then_some(case.settings.limits);
        Conditions {
            limits: self.limits.shared(shares.unwrap_or_default()).for_run(),
            is_timed: self.is_timed,
            is_alone: false,
        }
    }

    fn run(&mut self, case: &TestCase<'_>) -> Result<(TestResult, Option<Attempt>), Error> {
        let (rules, program) = (self.executors.rules, self.executors.program);
        let case = case.under(rules);
        let (mut attempt, was_rerun) = match self.settled_attempt(&case) {
            Ok(settled) => settled,
            Err(SandboxError::Interrupted) => return Err(Error::interrupted()),
            Err(error) => {
                let ruling = Cause::Judge(error.to_string()).into();
                return Ok((result_of(&case, ruling, Detail::from), None));
            }
        };
        let ruling = std::mem::take(&mut attempt.ruling);
        let runs = attempt.earlier_passes.iter().chain([&attempt.measured]);
        let usage = runs.fold(Usage::default(), |most, run| Usage {
            cpu: most.cpu.max(run.facts.cpu),
            wall: most.wall.max(run.facts.wall),
            memory: most.memory.max(run.facts.memory),
        });
        let mut result = result_of(&case, ruling, |cause| {
            detail_of(cause, &attempt, &case, rules, program)
        });
        let stderr = &attempt.measured.facts.stderr;
        result.stderr = self.keeps_stderr.then(|| tidy_stderr(stderr, program));
        if case.settings.lacks_answer && result.verdict == Verdict::Accepted {
            let start = |output| start_of(output, SHOWN_OUTPUT).ok();
            (result.verdict, result.is_unchecked) = (Verdict::Skipped, true);
            result.unchecked_output = attempt.output.as_ref().and_then(start);
        }
        Ok((
            TestResult {
                usage,
                was_rerun,
                ..result
            },
            Some(attempt),
        ))
    }

    /// Tries again, alone, where a timeout may be the machine's doing. Also says whether it did.
    fn settled_attempt(&mut self, case: &TestCase<'_>) -> Result<(Attempt, bool), SandboxError> {
        let usual = self.conditions(case);
        let mut attempt = self.executors.attempt(case, usual)?;
        let run = &attempt.measured;
        let is_in_doubt = if attempt.ruling.cause == Some(Cause::CpuTime) {
            let is_just_over =
                run.facts.stop.is_none() && run.facts.cpu < widened(usual.limits).cpu;
            is_just_over || is_starved(&attempt) || run.had_company && !self.expects_timeout
        } else {
            lost_to_a_busy_machine(&attempt)
        };
        if !is_in_doubt {
            return Ok((attempt, false));
        }
        for stretch in STRETCHES {
            let mut alone = Conditions {
                is_alone: true,
                ..usual
            };
            alone.limits.wall *= stretch;
            attempt = self.executors.attempt(case, alone)?;
            if !lost_to_a_busy_machine(&attempt) {
                return Ok((attempt, true));
            }
        }
        attempt.ruling = Cause::Judge("the machine is too busy to time this run".into()).into();
        Ok((attempt, true))
    }
}

fn result_of(
    case: &TestCase<'_>,
    ruling: Ruling,
    detail: impl FnOnce(Cause) -> Detail,
) -> TestResult {
    TestResult {
        verdict: ruling
            .cause
            .as_ref()
            .map_or(Verdict::Accepted, Cause::verdict),
        credit: ruling.credit,
        message: ruling.message,
        detail: ruling.cause.map(|cause| Box::new(detail(cause))),
        ..TestResult::skipped(case.name, case.is_public)
    }
}

fn is_starved(attempt: &Attempt) -> bool {
    let facts = &attempt.measured.facts;
    facts.starved > (facts.wall / 5).max(Duration::from_millis(10))
}

/// Whether the clock ran out while the run waited for a core.
fn lost_to_a_busy_machine(attempt: &Attempt) -> bool {
    is_starved(attempt)
        && match attempt.ruling.cause {
            Some(Cause::WallTime) => true,
            Some(Cause::EndlessDialogue) => attempt.measured.facts.stop == Some(Stop::Wall),
            _ => false,
        }
}
