//! Runs a checker or an interactor: hands it its files and collects its answer.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};

use super::feedback::Feedback;
use super::protocol::Ruling;
use super::thread_crash::thread_crash;
use super::trial::start_of;
use super::{Cause, Trial, cause_of, mishap};
use crate::problem::{Argument, JudgeProgram, Reply};
use crate::program::{Bundle, Program, Session, create_inside, input_file};
use crate::sandbox::{Captured, Ending, Facts, SandboxError, ScratchFolder, memory_file};

const LONGEST_MESSAGE: usize = 2000;

/// Where a test's file lies in the scratch folder. No submitted file can take its place, since
/// those with hidden names are left out.
pub(super) fn path_of(argument: Argument) -> PathBuf {
    Path::new(".test").join(argument.name())
}

/// What a judging program is given.
pub(super) struct Papers<'a> {
    pub trial: &'a Trial<'a>,
    pub input: &'a File,
    pub as_saved: bool,
    pub submission: &'a Bundle,
    /// Kept from one pass to the next.
    pub feedback: &'a mut Feedback,
}

pub(super) struct Official<'a> {
    role: &'static str,
    spec: &'a JudgeProgram,
    program: &'a Program,
    pub session: Session,
}

impl<'a> Official<'a> {
    pub fn start(
        role: &'static str,
        spec: &'a JudgeProgram,
        program: &'a Program,
    ) -> Result<Self, SandboxError> {
        Ok(Self {
            session: program.start(spec.limits.for_run())?,
            role,
            spec,
            program,
        })
    }

    pub fn check(
        &mut self,
        papers: &mut Papers<'_>,
        mut output: &File,
    ) -> Result<Ruling, SandboxError> {
        let scratch: ScratchFolder = self.lay_out(papers)?;
        output.rewind()?;
        let stdin = if self.spec.protocol.takes(Argument::Output) {
            let mut copy = create_inside(&scratch.path(), &path_of(Argument::Output))?;
            io::copy(&mut output, &mut copy)?;
            input_file(|_| Ok(()))?
        } else {
            output.try_clone()?
        };
        let stdout = memory_file()?;
        let args = &papers.trial.settings.checker_args;
        self.begin(args, stdin.as_fd(), stdout.as_fd())?;
        let facts = self.session.runner.finish()?;
        let mut printed = Captured::default();
        printed.push(&start_of(&stdout, self.session.limits.output)?);
        Ok(self.ruling(&facts, &printed.text(), &scratch, papers.feedback))
    }

    pub fn lay_out(&mut self, papers: &Papers<'_>) -> Result<ScratchFolder, SandboxError> {
        let scratch = self.session.runner.scratch()?;
        let create = |name: &Path| create_inside(&scratch.path(), name);
        let mut input = papers.input;
        input.rewind()?;
        io::copy(&mut input, &mut create(&path_of(Argument::Input))?)?;
        let mut answer = create(&path_of(Argument::Answer))?;
        papers.trial.answer.copy_to(&mut answer, papers.as_saved)?;
        let feedback = scratch.path().join(path_of(Argument::Feedback));
        papers.feedback.write_into(&feedback)?;
        if self.spec.protocol.convention().sees_submission {
            // The folder is also the program's home, where a runtime reads hidden settings.
            let files = papers.submission.files.iter();
            for (name, bytes) in files.filter(|(name, _)| !name.starts_with('.')) {
                create(name.as_ref())?.write_all(bytes)?;
            }
        }
        Ok(scratch)
    }

    /// Starts an interactor.
    pub fn begin_dialogue(
        &mut self,
        trial: &Trial<'_>,
        stdin: BorrowedFd<'_>,
        stdout: BorrowedFd<'_>,
    ) -> Result<(), SandboxError> {
        // A test's arguments are for the program that gives the verdict, not one that writes a log.
        let writes_log = self.spec.protocol.takes(Argument::Output);
        let args: &[String] = if writes_log {
            &[]
        } else {
            &trial.settings.checker_args
        };
        self.begin(args, stdin, stdout)
    }

    fn begin(
        &mut self,
        test_args: &[String],
        stdin: BorrowedFd<'_>,
        stdout: BorrowedFd<'_>,
    ) -> Result<(), SandboxError> {
        let folder = self.session.runner.scratch_path();
        let paths = self.spec.protocol.convention().arguments.map(|argument| {
            let slash = if argument == Argument::Feedback {
                "/"
            } else {
                ""
            };
            format!("{}{slash}", folder.join(path_of(argument)).display())
        });
        let args = [&paths, self.spec.args.as_slice(), test_args].concat();
        self.session.begin(&args, stdin, Some(stdout))
    }

    pub fn ruling(
        &self,
        facts: &Facts,
        stdout: &str,
        scratch: &ScratchFolder,
        feedback: &mut Feedback,
    ) -> Ruling {
        *feedback = match Feedback::read(scratch, &path_of(Argument::Feedback)) {
            Ok(feedback) => feedback,
            Err(error) => {
                let deed = format!("left a feedback folder that cannot be kept: {error}");
                return self.fault(&deed).into();
            }
        };
        let reply = Reply {
            code: match facts.ending {
                Ending::Exited(code) => code,
                Ending::Signalled(_) => -1,
            },
            stdout,
            stderr: &facts.stderr.text(),
            feedback: &|name| feedback.text(name),
            source_mentions: &|text| self.program.bundle.mentions(text),
            full_points: self.spec.full_points,
        };
        // An uncaught exception exits with 1, which testlib reads as a wrong answer.
        let mut marks = self.program.language.iter().flat_map(|it| &it.uncaught);
        let threw =
            ![0, 42, 43].contains(&reply.code) && marks.any(|mark| reply.stderr.contains(mark));
        let (convention, limits) = (self.spec.protocol.convention(), self.session.limits);
        let decision = match cause_of(facts, limits, self.program) {
            Some(Cause::Crash(Ending::Exited(_))) if threw => Err("crashed".into()),
            None if thread_crash(facts, limits, self.program).is_some() => Err("crashed".into()),
            Some(Cause::Crash(Ending::Exited(_))) | None => (convention.read)(&reply),
            Some(cause) => Err(mishap(&cause, limits)),
        };
        let message = (convention.message)(&reply);
        let message = String::from_iter(message.trim().chars().take(LONGEST_MESSAGE));
        Ruling {
            message: Some(message).filter(|text| !text.is_empty()),
            ..decision.map_or_else(|deed| self.fault(&deed).into(), Ruling::from)
        }
    }

    pub fn fault(&self, deed: &str) -> Cause {
        Cause::Judge(format!("the {} {} {deed}", self.role, self.spec.name))
    }
}
