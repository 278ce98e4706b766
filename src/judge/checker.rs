//! Runs a checker or an interactor: hands it its files and reads its answer.

use std::cell::LazyCell;
use std::path::Path;

use super::cause::Cause;
use super::facts::cause_of;
use super::mishap::mishap;
use super::protocol::Ruling;
use super::test_case::TestCase;
use super::thread_crash::thread_crash;
use crate::problem::{Argument, Award, JudgeProgram, Reply};
use crate::program::{Bundle, Program};
use crate::run::{Data, Executor, Folder, RunCache, RunSpec, start_of};
use crate::sandbox::{Captured, Ending, Facts, SandboxError};

const LONGEST_MESSAGE: usize = 2000;
/// What a checker that must be told a test's worth is told, where the problem does not say.
const USUAL_WORTH: f64 = 100.0;

/// Where a test's file lies in the scratch folder. No submitted file can take its place, since
/// those with hidden names are left out.
pub(super) fn path_of(argument: Argument) -> &'static Path {
    Path::new(match argument {
        Argument::Input => ".test/input",
        Argument::Output => ".test/output",
        Argument::Answer => ".test/answer",
        Argument::Feedback => ".test/feedback/",
        Argument::Source => ".test/source",
    })
}

/// A built checker or interactor, with the protocol that it speaks.
#[derive(Clone, Copy)]
pub(super) struct Checker<'a> {
    /// "checker" or "interactor".
    pub role: &'static str,
    pub spec: &'a JudgeProgram,
    pub program: &'a Program,
}

impl<'a> Checker<'a> {
    /// The run that judges `output`, or an interactor's run where there is none. `feedback` is what
    /// the programs before it left.
    pub fn run_spec(
        self,
        case: &TestCase<'a>,
        output: Option<Data<'a>>,
        submission: &'a Bundle,
        feedback: &'a Folder,
    ) -> RunSpec<'a> {
        let convention = self.spec.protocol.convention();
        let mut run = RunSpec::new(self.program, self.spec.limits.for_run());
        let arguments = match output {
            Some(_) => convention.arguments,
            None => convention.interactor_arguments.unwrap_or_default(),
        };
        run.path_args = arguments.iter().copied().map(path_of).collect();
        if !convention.reply_files.is_empty() {
            let worth = match case.settings.award {
                Award::UpTo(worth) if worth > 0.0 => worth,
                _ => self.spec.full_points.unwrap_or(USUAL_WORTH),
            };
            let path = |name: &&str| format!("{}{name}", path_of(Argument::Feedback).display());
            run.args.push(worth.to_string());
            run.args.extend(convention.reply_files.iter().map(path));
        }
        run.args.extend_from_slice(&self.spec.args);
        run.has_data_files = convention.has_data_files;
        for (name, argument) in convention.named_files {
            let data = match argument {
                Argument::Input => case.input,
                Argument::Answer => case.answer,
                Argument::Source => Data::Bytes(submission.submitted_text()),
                Argument::Output | Argument::Feedback => output.unwrap_or(Data::EMPTY),
            };
            run.files.push((name.as_ref(), data));
        }
        run.folder = Some((path_of(Argument::Feedback), feedback));
        run.files.push((path_of(Argument::Input), case.input));
        run.files.push((path_of(Argument::Answer), case.answer));
        if convention.sees_submission {
            // The folder is also the program's home, where a runtime reads hidden settings.
            let shown = submission
                .files
                .iter()
                .filter(|(name, _)| !name.starts_with('.'));
            (run.files).extend(shown.map(|(name, bytes)| (name.as_ref(), Data::Bytes(bytes))));
        }
        match (output, arguments.contains(&Argument::Output)) {
            (Some(output), true) => run.files.push((path_of(Argument::Output), output)),
            (Some(output), false) => run.stdin = output,
            // A test's arguments are for the program that gives the verdict, not one that logs.
            (None, true) => return run,
            (None, false) => {}
        }
        run.args.extend_from_slice(&case.settings.checker_args);
        run
    }

    /// Returns the ruling, the feedback folder, and whether the run may be kept.
    pub fn check(
        self,
        executor: &mut Executor<'_>,
        run: &RunSpec<'_>,
        output: Data<'_>,
    ) -> Result<(Ruling, Folder, bool), SandboxError> {
        let result = executor.run(run)?;
        let mut printed = Captured::default();
        printed.push(&start_of(&result.stdout, run.limits.output)?);
        let ruling = self.ruling(run, result.facts(), &printed.text(), output, &result.folder);
        if !matches!(ruling.cause, Some(Cause::Judge(_))) {
            executor.cache.keep(run, &result);
        }
        let may_keep = RunCache::may_keep(&result.measured);
        Ok((ruling, result.folder.unwrap_or_default(), may_keep))
    }

    pub fn ruling(
        self,
        run: &RunSpec<'_>,
        facts: &Facts,
        stdout: &str,
        output: Data<'_>,
        feedback: &Result<Folder, String>,
    ) -> Ruling {
        let feedback = match feedback {
            Ok(feedback) => feedback,
            Err(reason) => {
                let deed = format!("left a feedback folder that cannot be kept: {reason}");
                return self.fault(&deed).into();
            }
        };
        // Only a reply that may quote the output makes it worth reading.
        let output = LazyCell::new(|| output.to_vec().unwrap_or_default());
        let output_mentions = |text: &str| memchr::memmem::find(&output, text.as_bytes()).is_some();
        let reply = Reply {
            code: match facts.ending {
                Ending::Exited(code) => code,
                Ending::Signalled(_) => -1,
            },
            args: &run.args,
            stdout,
            stderr: &facts.stderr.text(),
            feedback: &|name| feedback.text(name),
            source_mentions: &|text| self.program.bundle.mentions(text),
            output_mentions: &output_mentions,
            full_points: self.spec.full_points,
        };
        // An uncaught exception exits with 1, which testlib reads as a wrong answer.
        let mut marks = self.program.language.iter().flat_map(|it| &it.uncaught);
        let threw = ![0, 42, 43].contains(&reply.code)
            && marks.any(|mark| reply.stderr.contains(mark) && !output_mentions(mark));
        let (convention, limits) = (self.spec.protocol.convention(), self.spec.limits.for_run());
        let decision = match cause_of(facts, limits, self.program) {
            Some(Cause::Crash(Ending::Exited(_))) if threw => Err("crashed".into()),
            None if thread_crash(facts, limits, self.program).is_some() => Err("crashed".into()),
            Some(Cause::Crash(Ending::Exited(_))) | None => (convention.read)(&reply),
            Some(cause) => Err(mishap(&cause, limits)),
        };
        let message = self.program.plain_text(&(convention.message)(&reply));
        let message = String::from_iter(message.trim().chars().take(LONGEST_MESSAGE));
        Ruling {
            message: Some(message).filter(|text| !text.is_empty()),
            ..decision.map_or_else(|deed| self.fault(&deed).into(), Ruling::from)
        }
    }

    pub fn fault(self, deed: &str) -> Cause {
        Cause::Judge(format!("the {} {} {deed}", self.role, self.spec.name))
    }
}
