//! Judges one program on one test after another, in sandboxes that it keeps.

use std::fs::File;
use std::io::{self, Cursor, Seek, Write};
use std::time::Duration;

use super::arena::Officials;
use super::checker::{Official, Papers};
use super::feedback::Feedback;
use super::interactive::{Conversation, converse};
use super::protocol::{Ruling, breach_of};
use super::thread_crash::thread_crash;
use super::trial::{self, start_of};
use super::{
    Arena, Cause, Credit, Data, Detail, Error, Fault, Judge, Speaker, TestResult, Trial, Usage,
    case, cause_of, crash_site,
};
use crate::compare::{Comparison, Mode, compare};
use crate::problem::{Check, Limits, Rules, Verdict};
use crate::program::{Program, Session, create_inside, input_file};
use crate::sandbox::{Facts, SandboxError, ScratchFolder, Stop, plain_paths};

const SHORT_INPUT: u64 = 600;
const SHOWN_OUTPUT: u64 = 600;
const SHOWN_STDERR: usize = 2000;

/// Sanitizers take this many times the time and memory.
const DEBUG_ALLOWANCE: u32 = 4;

/// A starved run is tried again with its wall limit stretched by each of these in turn.
const STRETCHES: [u32; 2] = [4, 16];

pub(crate) struct Station<'a> {
    judge: &'a Judge,
    rules: &'a Rules,
    officials: &'a Officials,
    program: &'a Program,
    pub limits: Limits,
    sandboxes: Option<Sandboxes<'a>>,
    /// Whether the program has been seen to be too slow. After that, a run that is stopped at the
    /// limit is run again only if it was starved.
    pub is_known_slow: bool,
    /// What the program wrote on the latest test, if it ran to its end and was rejected.
    pub rejected_output: Option<File>,
}

struct Sandboxes<'a> {
    solution: Session,
    checkers: Vec<Official<'a>>,
    interactor: Option<Official<'a>>,
}

/// One try at a test, over all its passes.
struct Attempt {
    /// Of the last pass.
    facts: Facts,
    input: File,
    output: Option<File>,
    ruling: Ruling,
    dialogue: Vec<(Speaker, Vec<u8>)>,
    usage: Usage,
    pass: u32,
}

pub(super) fn limits_of(rules: &Rules, program: &Program) -> Limits {
    let mut limits: Limits = rules.limits_for(
        program
            .language
            .as_ref()
            .map(|language| language.id.as_str()),
    );
    if program.is_debug {
        limits.time *= DEBUG_ALLOWANCE;
        limits.wall = limits.wall.map(|wall| wall * DEBUG_ALLOWANCE);
        limits.memory *= u64::from(DEBUG_ALLOWANCE);
    }
    limits
}

impl<'a> Station<'a> {
    pub fn new(
        judge: &'a Judge,
        arena: &'a Arena<'a>,
        program: &'a Program,
    ) -> Result<Self, Error> {
        Ok(Self {
            officials: arena
                .officials(&judge.builder)
                .map_err(|message| Error::new(Fault::Judge, message))?,
            rules: &arena.problem.rules,
            limits: limits_of(&arena.problem.rules, program),
            sandboxes: None,
            is_known_slow: false,
            rejected_output: None,
            judge,
            program,
        })
    }

    /// Fails only when interrupted. Any other trouble is the test's judge error.
    pub fn judge(&mut self, trial: &Trial<'_>) -> Result<TestResult, Error> {
        let mut result = TestResult::skipped(trial.name, trial.is_public);
        self.rejected_output = None;
        let attempt = self.settled_attempt(trial, &mut result.was_rerun);
        let detail: Option<Detail> = match attempt {
            Ok(mut attempt) => {
                (result.usage, result.credit, result.message) = (
                    attempt.usage,
                    attempt.ruling.credit,
                    attempt.ruling.message.take(),
                );
                attempt
                    .ruling
                    .cause
                    .take()
                    .map(|cause| self.detail(cause, attempt, trial))
            }
            Err(SandboxError::Interrupted) => return Err(Error::interrupted()),
            Err(error) => {
                self.sandboxes = None;
                Some(Cause::Judge(error.to_string()).into())
            }
        };
        result.verdict = detail
            .as_ref()
            .map_or(Verdict::Accepted, |detail| detail.cause.verdict());
        result.detail = detail.map(Box::new);
        Ok(result)
    }

    /// Runs the program on an input and returns what it wrote, as a reference writes an answer.
    /// In an interactive problem, that is the log of the interactor.
    pub fn output_for(&mut self, trial: &Trial<'_>) -> Result<Result<File, Cause>, Error> {
        let input: File = self.input_of(trial).map_err(SandboxError::from)?;
        let (rules, program) = (self.rules, self.program);
        let as_saved: bool = self.takes_files_as_saved(trial);
        let sandboxes: &mut Sandboxes<'a> = self.sandboxes(1)?;
        let Some(interactor) = &mut sandboxes.interactor else {
            let (facts, output) =
                run_batch(&mut sandboxes.solution, program, rules, trial, &input)?;
            return Ok(thread_crash(&facts, sandboxes.solution.limits, program).map_or(output, Err));
        };
        let mut papers = Papers {
            trial,
            input: &input,
            as_saved,
            submission: &program.bundle,
            feedback: &mut Feedback::default(),
        };
        place_files(&mut sandboxes.solution, program, rules, trial, &input)?;
        let talk: Conversation =
            converse(&mut sandboxes.solution, program, interactor, &mut papers)?;
        Ok(match (talk.ruling.cause, talk.log) {
            (Some(cause), _) => Err(cause),
            (None, Some(log)) => Ok(log),
            (None, None) => Ok(input_file(|_| Ok(())).map_err(SandboxError::from)?),
        })
    }

    fn settled_attempt(
        &mut self,
        trial: &Trial<'_>,
        was_rerun: &mut bool,
    ) -> Result<Attempt, SandboxError> {
        let quiet = &self.judge.quiet;
        let (attempt, had_company) = quiet.among_others(|| self.attempt(trial, 1));
        let mut attempt: Attempt = attempt?;
        let is_in_doubt: bool = match attempt.ruling.cause {
            Some(Cause::CpuTime) => {
                let has_finished: bool = attempt.facts.stop.is_none();
                has_finished || attempt.is_starved() || had_company && !self.is_known_slow
            }
            _ => attempt.lost_to_a_busy_machine(),
        };
        if is_in_doubt {
            *was_rerun = true;
            for stretch in STRETCHES {
                attempt = quiet.alone(|| self.attempt(trial, stretch))?;
                if !attempt.lost_to_a_busy_machine() {
                    return Ok(attempt);
                }
            }
            attempt.ruling = Cause::Judge("the machine is too busy to time this run".into()).into();
        }
        Ok(attempt)
    }

    fn sandboxes(&mut self, stretch: u32) -> Result<&mut Sandboxes<'a>, SandboxError> {
        let sandboxes: Sandboxes<'a> = match self.sandboxes.take() {
            Some(sandboxes) => sandboxes,
            None => Sandboxes {
                solution: self.program.start(self.limits.for_run())?,
                checkers: (self.rules.checkers().iter().zip(&self.officials.checkers))
                    .map(|(spec, program)| Official::start("checker", spec, program))
                    .collect::<Result<_, _>>()?,
                interactor: (self
                    .rules
                    .interactor
                    .as_ref()
                    .zip(self.officials.interactor.as_ref()))
                .map(|(spec, program)| Official::start("interactor", spec, program))
                .transpose()?,
            },
        };
        let sandboxes: &mut Sandboxes<'a> = self.sandboxes.insert(sandboxes);
        sandboxes.solution.limits = self.limits.for_run();
        sandboxes.solution.limits.wall *= stretch;
        Ok(sandboxes)
    }

    fn comparison<'t>(&self, trial: &Trial<'t>) -> Option<&'t Comparison>
    where
        'a: 't,
    {
        match &self.rules.check {
            Check::Compare(usual) => Some(trial.settings.comparison.as_ref().unwrap_or(usual)),
            Check::Programs(_) => None,
        }
    }

    fn takes_files_as_saved(&self, trial: &Trial<'_>) -> bool {
        self.comparison(trial)
            .is_some_and(|comparison| comparison.mode == Mode::Exact)
    }

    fn input_of(&self, trial: &Trial<'_>) -> io::Result<File> {
        input_file(|file| trial.input.copy_to(file, self.takes_files_as_saved(trial)))
    }

    fn attempt(&mut self, trial: &Trial<'_>, stretch: u32) -> Result<Attempt, SandboxError> {
        let mut feedback = Feedback::default();
        let mut attempt: Attempt =
            self.pass(trial, self.input_of(trial)?, &mut feedback, stretch)?;
        while let Some(next) = feedback
            .take_next_input()
            .filter(|_| attempt.ruling.cause.is_none())
        {
            let (pass, usage): (u32, Usage) = (attempt.pass, attempt.usage);
            if pass > self.rules.further_passes {
                attempt.ruling = Cause::Judge(format!(
                    "the checker asked for pass {}, and the problem allows {pass}",
                    pass + 1
                ))
                .into();
                break;
            }
            let earlier = attempt.ruling.credit;
            attempt = self.pass(
                trial,
                input_file(|file| file.write_all(&next))?,
                &mut feedback,
                stretch,
            )?;
            attempt.pass = pass + 1;
            // A validator may write its score anew in each pass, but silence does not undo one.
            if attempt.ruling.cause.is_none() && attempt.ruling.credit == Credit::Full {
                attempt.ruling.credit = earlier;
            }
            attempt.usage = Usage {
                cpu: attempt.usage.cpu.max(usage.cpu),
                wall: attempt.usage.wall.max(usage.wall),
                memory: attempt.usage.memory.max(usage.memory),
            };
        }
        if attempt.ruling.cause.is_none() {
            let fault = breach_of(trial.settings.award, attempt.ruling.credit);
            attempt.ruling.cause = fault.map(|deed| Cause::Judge(format!("the checker {deed}")));
        }
        Ok(attempt)
    }

    fn pass(
        &mut self,
        trial: &Trial<'_>,
        input: File,
        feedback: &mut Feedback,
        stretch: u32,
    ) -> Result<Attempt, SandboxError> {
        let (rules, program, comparison) = (self.rules, self.program, self.comparison(trial));
        let mut papers = Papers {
            trial,
            input: &input,
            as_saved: self.takes_files_as_saved(trial),
            submission: &program.bundle,
            feedback,
        };
        let sandboxes: &mut Sandboxes<'a> = self.sandboxes(stretch)?;
        let Conversation {
            facts,
            mut ruling,
            lines,
            log: output,
        } = match &mut sandboxes.interactor {
            Some(interactor) => {
                place_files(&mut sandboxes.solution, program, rules, trial, &input)?;
                converse(&mut sandboxes.solution, program, interactor, &mut papers)?
            }
            None => {
                let (facts, output) =
                    run_batch(&mut sandboxes.solution, program, rules, trial, &input)?;
                let ruling: Ruling = output
                    .as_ref()
                    .err()
                    .cloned()
                    .map(Ruling::from)
                    .unwrap_or_default();
                Conversation {
                    facts,
                    ruling,
                    lines: Vec::new(),
                    log: output.ok(),
                }
            }
        };
        let has_interactor_decided = rules.interactor.is_some() && ruling.cause.is_some();
        if let (Some(comparison), Some(mut output)) = (comparison, output.as_ref()) {
            let mismatch = match trial.answer {
                Data::File(path) => compare(&mut trial::open(path)?, &mut output, comparison)?,
                Data::Bytes(bytes) => compare(&mut Cursor::new(bytes), &mut output, comparison)?,
            };
            ruling.cause = mismatch.map(|mismatch| Cause::Mismatch(Box::new(mismatch)));
        }
        for checker in &mut sandboxes.checkers {
            if ruling.cause.is_none() {
                let output: File = output
                    .as_ref()
                    .map_or_else(|| input_file(|_| Ok(())), File::try_clone)?;
                ruling = ruling.followed_by(checker.check(&mut papers, &output)?);
            }
        }
        if let Some(Cause::Mismatch(_) | Cause::Rejected { .. } | Cause::NoOutputFile { .. }) =
            ruling.cause
            && !has_interactor_decided
            && let Some(crash) = thread_crash(&facts, sandboxes.solution.limits, program)
        {
            ruling = crash.into();
        }
        Ok(Attempt {
            usage: Usage {
                cpu: facts.cpu,
                wall: facts.wall,
                memory: facts.memory,
            },
            output: output.filter(|_| rules.interactor.is_none()),
            dialogue: lines,
            pass: 1,
            facts,
            input,
            ruling,
        })
    }

    fn detail(&mut self, cause: Cause, attempt: Attempt, trial: &Trial<'_>) -> Detail {
        self.rejected_output = (attempt.output.as_ref()).and_then(|file| file.try_clone().ok());
        let built: String = self
            .program
            .folder()
            .map(|folder| format!("{}/", folder.display()))
            .unwrap_or_default();
        let tidy = |bytes: &[u8]| plain_paths(&String::from_utf8_lossy(bytes)).replace(&built, "");
        let stderr: String = tidy(&attempt.facts.stderr.end());
        let site_in = |text: &str| crash_site::find(text, &self.program.bundle);
        let is_crash: bool = matches!(cause, Cause::Crash(_) | Cause::Allocation(_));
        let is_rejected: bool = matches!(cause, Cause::Rejected { .. });
        Detail {
            case: match (&cause, &self.rules.format, &attempt.output) {
                (Cause::Mismatch(mismatch), Some(format), Some(output)) => {
                    case::find(format, &attempt.input, trial.answer, output, mismatch)
                }
                _ => None,
            },
            stderr: stderr.as_bytes()[stderr.len().saturating_sub(SHOWN_STDERR)..].to_vec(),
            input: start_of(&attempt.input, SHORT_INPUT + 1)
                .ok()
                .filter(|input| input.len() as u64 <= SHORT_INPUT),
            output: attempt
                .output
                .filter(|_| is_rejected)
                .and_then(|output| start_of(&output, SHOWN_OUTPUT).ok()),
            dialogue: attempt.dialogue,
            crash_site: is_crash
                .then(|| site_in(&stderr).or_else(|| site_in(&tidy(attempt.facts.stderr.start()))))
                .flatten(),
            pass: (self.rules.further_passes > 0).then_some(attempt.pass),
            cause,
        }
    }
}

impl Attempt {
    fn is_starved(&self) -> bool {
        self.facts.starved > (self.facts.wall / 5).max(Duration::from_millis(10))
    }

    /// Whether the clock ran out while it waited for a core.
    fn lost_to_a_busy_machine(&self) -> bool {
        self.is_starved()
            && match self.ruling.cause {
                Some(Cause::WallTime) => true,
                Some(Cause::EndlessDialogue) => self.facts.stop == Some(Stop::Wall),
                _ => false,
            }
    }
}

/// Fills the scratch folder, where the problem needs it at all.
fn place_files(
    session: &mut Session,
    program: &Program,
    rules: &Rules,
    trial: &Trial<'_>,
    mut input: &File,
) -> Result<Option<ScratchFolder>, SandboxError> {
    let names_files: bool = rules.input_file.is_some() || rules.output_file.is_some();
    if !names_files && trial.settings.files.is_empty() && program.data_files().next().is_none() {
        return Ok(None);
    }
    let named = rules.input_file.iter().chain(&rules.output_file);
    let of_test = trial.settings.files.iter().map(|file| &file.name);
    session.start_in_scratch(&Vec::from_iter(named.chain(of_test)));
    let scratch: ScratchFolder = session.runner.scratch()?;
    for (name, bytes) in program.data_files() {
        create_inside(&scratch.path(), name.as_ref())?.write_all(bytes)?;
    }
    for file in &trial.settings.files {
        Data::File(&file.path).copy_to(
            &mut create_inside(&scratch.path(), file.name.as_ref())?,
            true,
        )?;
    }
    if let Some(name) = &rules.input_file {
        // This leaves standard input at its end, so the file is the only way to the data.
        io::copy(
            &mut input,
            &mut create_inside(&scratch.path(), name.as_ref())?,
        )?;
    }
    Ok(Some(scratch))
}

fn run_batch(
    session: &mut Session,
    program: &Program,
    rules: &Rules,
    trial: &Trial<'_>,
    input: &File,
) -> Result<(Facts, Result<File, Cause>), SandboxError> {
    let scratch: Option<ScratchFolder> = place_files(session, program, rules, trial, input)?;
    let (facts, mut stdout) = session.run(&trial.settings.args, input)?;
    let named = scratch.zip(rules.output_file.as_ref());
    let named = named.map(|(scratch, name)| (scratch.open(name.as_ref()), name));
    let output = match (cause_of(&facts, session.limits, program), named) {
        // Most runtimes ignore SIGXFSZ, so they crash or run on when the file is full.
        (_, Some((Ok(file), _))) if file.metadata()?.len() > session.limits.output => {
            Err(Cause::Output)
        }
        (Some(cause), _) => Err(cause),
        (None, None) => Ok(stdout),
        (None, Some((Ok(file), _))) => Ok(file),
        (None, Some((Err(_), name))) => Err(Cause::NoOutputFile {
            name: name.clone(),
            used_stdout: stdout.seek(io::SeekFrom::End(0))? > 0,
        }),
    };
    Ok((facts, output))
}
