//! One try of a program at a test: its runs, and the checking of what they wrote.

use std::fs::File;
use std::io::{Cursor, ErrorKind};
use std::path::Path;

use super::built_task::JudgePrograms;
use super::cause::{Cause, Speaker};
use super::checker::Checker;
use super::facts::cause_of;
use super::interactive::converse;
use super::judgement::Credit;
use super::protocol::{Ruling, breach_of};
use super::test_case::TestCase;
use super::thread_crash::thread_crash;
use crate::compare::compare;
use crate::problem::{NEXT_PASS, Rules, Verdict};
use crate::program::Program;
use crate::run::{Data, Executor, Folder, Measured, Reuse, RunCache, RunSpec, is_within, widened};
use crate::sandbox::{RunLimits, SandboxError};

/// How the solution is run.
#[derive(Clone, Copy)]
pub(super) struct Conditions {
    pub limits: RunLimits,
    /// Whether its time decides a verdict.
    pub is_timed: bool,
    /// Whether it runs while this grader runs nothing else.
    pub is_alone: bool,
}

/// The last pass of a try, with what the earlier ones leave behind.
pub(super) struct Attempt {
    pub measured: Measured,
    pub ruling: Ruling,
    /// What the solution wrote, or the log of the interactor.
    pub output: Option<File>,
    pub dialogue: Vec<(Speaker, Vec<u8>)>,
    /// `None` in the first pass, whose input is the test's.
    pub later_input: Option<Vec<u8>>,
    pub earlier_passes: Vec<Measured>,
    /// Whether every run of a checker or an interactor was one that the cache may keep.
    pub are_checks_reliable: bool,
}

/// One thread's executors for a solution and the programs that judge it.
pub(super) struct Executors<'a> {
    pub rules: &'a Rules,
    pub program: &'a Program,
    solution: Executor<'a>,
    checkers: Vec<(Checker<'a>, Executor<'a>)>,
    interactor: Option<(Checker<'a>, Executor<'a>)>,
}

impl<'a> Executors<'a> {
    pub fn new(
        cache: &'a RunCache,
        rules: &'a Rules,
        built: &'a JudgePrograms,
        program: &'a Program,
        reuse: Reuse,
    ) -> Self {
        let with_executor = |role, (spec, program)| {
            let checker = Checker {
                role,
                spec,
                program,
            };
            (checker, Executor::new(cache, program, reuse))
        };
        let checkers = rules.checkers().iter().zip(&built.checkers);
        let interactor = rules.interactor.as_ref().zip(built.interactor.as_ref());
        Self {
            rules,
            program,
            solution: Executor::new(cache, program, reuse),
            checkers: checkers.map(|it| with_executor("checker", it)).collect(),
            interactor: interactor.map(|it| with_executor("interactor", it)),
        }
    }

    pub fn allow_forks(&mut self) {
        self.solution.allow_forks();
    }

    /// The solution's run on a case.
    pub fn run_spec<'t>(&self, case: &TestCase<'t>, conditions: Conditions) -> RunSpec<'t>
    where
        'a: 't,
    {
        let mut run = RunSpec::new(self.program, conditions.limits);
        (run.is_timed, run.has_data_files) = (conditions.is_timed, true);
        run.args.clone_from(&case.settings.args);
        let files = case.settings.files.iter();
        (run.files).extend(files.map(|file| (file.name.as_ref(), Data::File(&file.path))));
        match &self.rules.input_file {
            Some(name) => run.files.push((name.as_ref(), case.input)),
            None => run.stdin = case.input,
        }
        run.collect
            .extend(self.rules.output_file.as_ref().map(Path::new));
        run
    }

    /// Runs and checks every pass.
    pub fn attempt(
        &mut self,
        case: &TestCase<'_>,
        conditions: Conditions,
    ) -> Result<Attempt, SandboxError> {
        let mut feedback = Folder::default();
        let mut attempt = self.pass(case, conditions, &mut feedback)?;
        while attempt.ruling.cause.is_none()
            && let Some(input) = feedback.remove(NEXT_PASS)
        {
            let passes = attempt.earlier_passes.len() as u32 + 1;
            if passes > self.rules.further_passes {
                let next = passes + 1;
                let fault =
                    format!("the checker asked for pass {next}, and the problem allows {passes}");
                attempt.ruling = Cause::Judge(fault).into();
                break;
            }
            let next_case = TestCase {
                input: Data::Bytes(&input),
                ..*case
            };
            let next = self.pass(&next_case, conditions, &mut feedback)?;
            let earlier = std::mem::replace(&mut attempt, next);
            // A validator may write its score anew in each pass, but silence does not undo one.
            if attempt.ruling.cause.is_none() && attempt.ruling.credit == Credit::Full {
                attempt.ruling.credit = earlier.ruling.credit;
            }
            attempt.later_input = Some(input);
            attempt.earlier_passes = earlier.earlier_passes;
            attempt.earlier_passes.push(earlier.measured);
            attempt.are_checks_reliable &= earlier.are_checks_reliable;
        }
        if attempt.ruling.cause.is_none() {
            let fault = breach_of(case.settings.award, attempt.ruling.credit);
            attempt.ruling.cause = fault.map(|deed| Cause::Judge(format!("the checker {deed}")));
        }
        Ok(attempt)
    }

    fn pass(
        &mut self,
        case: &TestCase<'_>,
        conditions: Conditions,
        feedback: &mut Folder,
    ) -> Result<Attempt, SandboxError> {
        let mut attempt = self.run(case, conditions, feedback)?;
        if attempt.ruling.cause.is_none() && !case.settings.lacks_answer {
            let (ruling, is_reliable) = self.check(case, attempt.output.as_ref(), feedback)?;
            attempt.ruling = attempt.ruling.followed_by(ruling);
            attempt.are_checks_reliable &= is_reliable;
        } else if self.interactor.is_some() {
            return Ok(attempt);
        }
        let verdict = attempt.ruling.cause.as_ref().map(Cause::verdict);
        if let Some(Verdict::WrongAnswer | Verdict::PresentationError) = verdict
            && let Some(crash) =
                thread_crash(&attempt.measured.facts, conditions.limits, self.program)
        {
            attempt.ruling = crash.into();
        }
        Ok(attempt)
    }

    /// Compares an output with the answer, or has the checkers rule on it. Also returns whether
    /// their runs are reliable enough to keep.
    pub fn check(
        &mut self,
        case: &TestCase<'_>,
        output: Option<&File>,
        feedback: &mut Folder,
    ) -> Result<(Ruling, bool), SandboxError> {
        let (mut ruling, mut is_reliable) = (Ruling::default(), true);
        if let (Some(comparison), Some(mut output)) = (case.comparison(self.rules), output) {
            let mismatch = match case.answer {
                Data::File(path) | Data::Text(path) => {
                    compare(&mut Data::open(path)?, &mut output, comparison)
                }
                other => compare(&mut Cursor::new(other.to_vec()?), &mut output, comparison),
            };
            ruling.cause = match mismatch {
                Err(fault) if fault.kind() == ErrorKind::InvalidData => {
                    Some(Cause::Judge(fault.to_string()))
                }
                other => other?.map(|mismatch| Cause::Mismatch(Box::new(mismatch))),
            };
        }
        let output = output.map_or(Data::EMPTY, Data::Output);
        for (checker, executor) in &mut self.checkers {
            if ruling.cause.is_none() {
                let run = checker.run_spec(case, Some(output), &self.program.bundle, feedback);
                let (next, left, may_keep) = checker.check(executor, &run, output)?;
                (ruling, *feedback) = (ruling.followed_by(next), left);
                is_reliable &= may_keep;
            }
        }
        Ok((ruling, is_reliable))
    }

    /// Runs the solution once, against the interactor if there is one, and checks nothing.
    pub fn run(
        &mut self,
        case: &TestCase<'_>,
        conditions: Conditions,
        feedback: &mut Folder,
    ) -> Result<Attempt, SandboxError> {
        let run = self.run_spec(case, conditions);
        let Some((interactor, executor)) = &mut self.interactor else {
            return self.run_batch(&run, conditions.is_alone);
        };
        let (cache, reuse) = (self.solution.cache, self.solution.reuse);
        let theirs = interactor.run_spec(case, None, &self.program.bundle, feedback);
        let mut talk = |limits: RunLimits| {
            let talk = || {
                converse(
                    (&mut self.solution, &run),
                    (executor, &theirs),
                    *interactor,
                    limits,
                )
            };
            let (talk, had_company) = if conditions.is_alone {
                (cache.quiet.alone(talk), false)
            } else {
                cache.quiet.among_others(talk)
            };
            let talk = talk.inspect_err(|_| {
                self.solution.reset();
                executor.reset();
            });
            talk.map(|talk| (talk, had_company))
        };
        let is_widened = run.is_timed && reuse == Reuse::Allowed;
        let mut talked = talk(if is_widened {
            widened(run.limits)
        } else {
            run.limits
        })?;
        let verdict = talked.0.ruling.cause.as_ref().map(Cause::verdict);
        let is_clear =
            verdict == Some(Verdict::TimeLimitExceeded) || is_within(&talked.0.facts, run.limits);
        if is_widened && !is_clear {
            talked = talk(run.limits)?;
        }
        let (talk, had_company) = talked;
        *feedback = talk.feedback;
        let measured = Measured {
            facts: talk.facts,
            limits: run.limits,
            // What it wrote is not counted, so the run stands for no other output limit.
            written: run.limits.output,
            had_company,
        };
        Ok(Attempt {
            dialogue: talk.lines,
            are_checks_reliable: talk.is_interactor_reliable,
            ..Attempt::new(measured, talk.ruling, talk.log)
        })
    }

    fn run_batch(&mut self, run: &RunSpec<'_>, is_alone: bool) -> Result<Attempt, SandboxError> {
        let mut result = if is_alone {
            self.solution.run_alone(run)?
        } else {
            self.solution.run(run)?
        };
        let cause = cause_of(result.facts(), run.limits, self.program);
        if !matches!(cause, Some(Cause::Judge(_))) {
            self.solution.cache.keep(run, &result);
        }
        let named = (self.rules.output_file.as_ref())
            .map(|name| (result.files.remove(Path::new(name)), name));
        let output = match (cause, named) {
            // Most runtimes ignore SIGXFSZ, so they crash or run on when the file is full.
            (_, Some((Some(file), _))) if file.metadata()?.len() > run.limits.output => {
                Err(Cause::Output)
            }
            (Some(cause), _) => Err(cause),
            (None, None) => Ok(result.stdout),
            (None, Some((Some(file), _))) => Ok(file),
            (None, Some((None, name))) => Err(Cause::NoOutputFile {
                name: name.clone(),
                used_stdout: result.measured.written > 0,
            }),
        };
        Ok(match output {
            Ok(file) => Attempt::new(result.measured, Ruling::default(), Some(file)),
            Err(cause) => Attempt::new(result.measured, cause.into(), None),
        })
    }
}

impl Attempt {
    pub fn new(measured: Measured, ruling: Ruling, output: Option<File>) -> Self {
        Self {
            measured,
            ruling,
            output,
            dialogue: Vec::new(),
            later_input: None,
            earlier_passes: Vec::new(),
            are_checks_reliable: true,
        }
    }
}
