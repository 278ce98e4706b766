//! Runs a program once on this process's own streams, and checks nothing.

use std::fs::File;
use std::io::{self, IsTerminal, PipeReader, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::Path;
use std::time::Duration;

use super::attempt::Attempt;
use super::cause::Cause;
use super::detail::{detail_of, tidy_stderr};
use super::error::{Error, Fault};
use super::facts::cause_of;
use super::handle::Judge;
use super::judgement::{TestResult, Usage};
use super::test_case::TestCase;
use super::tester::limits_of;
use crate::files::MIB;
use crate::problem::{Limits, Rules, Verdict};
use crate::program::{Program, input_file};
use crate::run::{Data, Executor, Measured, Reuse, RunSpec};
use crate::sandbox::{Captured, Ending, Facts, SandboxError};

const LARGEST_INPUT: u64 = 1024 * MIB;
const TYPING_TIME: Duration = Duration::from_secs(24 * 60 * 60);

pub(crate) struct LiveRun {
    /// It is accepted if it ended well, and always has its standard error.
    pub result: TestResult,
    pub ending: Ending,
    pub limits: Limits,
    /// Empty unless the output was held back.
    pub output: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Streams {
    PassedThrough,
    /// Both outputs go into the result.
    HeldBack,
}

impl Judge {
    /// While a person types the input, only a wall limit that is set holds.
    pub(crate) fn run_live(
        &self,
        (rules, program): (&Rules, &Program),
        args: &[String],
        streams: Streams,
    ) -> Result<LiveRun, Error> {
        let mut limits = limits_of(rules, program);
        if io::stdin().is_terminal() {
            limits.wall.get_or_insert(TYPING_TIME);
        }
        let stdin = own_input(rules.input_file.is_some()).map_err(|error| {
            Error::new(Fault::Input, format!("cannot read standard input: {error}"))
        })?;
        let mut spec = RunSpec::new(program, limits.for_run());
        (spec.args, spec.has_data_files) = (args.to_vec(), true);
        let named_input = rules.input_file.as_ref().map(Path::new);
        spec.files
            .extend(named_input.map(|name| (name, Data::Output(&stdin))));
        spec.collect
            .extend(rules.output_file.as_ref().map(Path::new));

        let mut output = Vec::new();
        let executor = Executor::new(&self.runs, program, Reuse::Never);
        let (facts, written) = match streams {
            Streams::HeldBack => relay(executor, &spec, &stdin, &mut output, streams),
            Streams::PassedThrough => relay(executor, &spec, &stdin, &mut io::stdout(), streams),
        }?;
        let cause = (written > limits.output).then_some(Cause::Output);
        let cause = cause.or_else(|| cause_of(&facts, spec.limits, program));
        let mut result = TestResult {
            verdict: cause.as_ref().map_or(Verdict::Accepted, Cause::verdict),
            usage: Usage {
                cpu: facts.cpu,
                wall: facts.wall,
                memory: facts.memory,
            },
            stderr: Some(tidy_stderr(&facts.stderr, program)),
            ..TestResult::skipped(program.name(), true)
        };
        let ending = facts.ending;
        let measured = Measured {
            facts,
            limits: spec.limits,
            written,
            had_company: false,
        };
        let (attempt, case) = (
            Attempt::new(measured, Default::default(), None),
            TestCase::of_bytes("", &[], &[]),
        );
        result.detail = cause.map(|it| Box::new(detail_of(it, &attempt, &case, rules, program)));
        Ok(LiveRun {
            result,
            ending,
            limits,
            output,
        })
    }
}

/// A terminal or a pipe is handed on. A file is copied, since a program could write through its
/// descriptor.
fn own_input(is_named_file: bool) -> io::Result<File> {
    let stdin = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let kind = stdin.metadata()?.file_type();
    if !is_named_file && (stdin.is_terminal() || kind.is_fifo() || kind.is_socket()) {
        return Ok(stdin);
    }
    input_file(
        |file| match io::copy(&mut stdin.take(LARGEST_INPUT + 1), file)? {
            ..=LARGEST_INPUT => Ok(()),
            _ => Err(io::Error::other("it is larger than the limit of 1 GiB")),
        },
    )
}

/// Runs to the end, and returns the bytes of output too. A terminal is handed to the program, so
/// that it buffers by the line. Any other stream gets a copy of what comes through a pipe.
fn relay(
    executor: Executor<'_>,
    spec: &RunSpec<'_>,
    stdin: &File,
    output: &mut (impl Write + Send),
    streams: Streams,
) -> Result<(Facts, u64), SandboxError> {
    let is_passed = streams == Streams::PassedThrough;
    let own_stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let own_stderr = File::from(io::stderr().as_fd().try_clone_to_owned()?);
    let identity = |file: &File| file.metadata().ok().map(|it| (it.dev(), it.ino()));
    let is_joined = is_passed && identity(&own_stdout) == identity(&own_stderr);
    let (from_stdout, stdout) = outlet(own_stdout, is_passed)?;
    // A sanitizer's report is read for the line of the crash. Otherwise, two streams that go to one
    // place keep their order.
    let (from_stderr, stderr) = if is_joined && !spec.program.is_debug {
        (None, stdout.try_clone()?)
    } else {
        outlet(own_stderr, is_passed && !spec.program.is_debug)?
    };
    let (mut captured, mut written, most) = (Captured::default(), 0, spec.limits.output);
    // It is held back, to be shown without the frames of libraries.
    let mut report = None::<Captured>;
    let (mut facts, file) = std::thread::scope(|scope| {
        scope.spawn(|| {
            drain(from_stdout, |bytes| {
                let room = most.saturating_sub(written).min(bytes.len() as u64);
                written += bytes.len() as u64;
                let sent = output
                    .write_all(&bytes[..room as usize])
                    .and_then(|()| output.flush());
                sent.is_ok() && written <= most
            });
        });
        scope.spawn(|| {
            drain(from_stderr, |bytes| {
                captured.push(bytes);
                if report.is_none() && spec.program.is_debug && starts_report(bytes) {
                    report = Some(Captured::default());
                }
                match &mut report {
                    Some(report) => report.push(bytes),
                    None if is_passed => return io::stderr().write_all(bytes).is_ok(),
                    None => {}
                }
                true
            });
        });
        // The threads end when the last writer does, so these go whatever happens.
        let (mut executor, stdout) = (executor, stdout);
        executor.prepare(spec.limits)?.runner.next_stderr = Some(stderr);
        let (runner, scratch) = executor.begin(spec, spec.limits, stdin.as_fd(), stdout.as_fd())?;
        drop(stdout);
        let facts = runner.finish()?;
        let named = spec.collect.first().zip(scratch.as_ref());
        Ok::<_, SandboxError>((
            facts,
            named.and_then(|(name, folder)| folder.open(name).ok()),
        ))
    })?;
    if let Some(file) = file {
        written = written.max(file.metadata()?.len());
        io::copy(&mut file.take(most), output)?;
    }
    if let Some(report) = report.filter(|_| is_passed) {
        io::stderr().write_all(tidy_stderr(&report, spec.program).as_bytes())?;
    }
    facts.stderr = captured;
    Ok((facts, written))
}

fn starts_report(bytes: &[u8]) -> bool {
    let marks = ["AddressSanitizer", ": runtime error: "];
    marks
        .iter()
        .any(|mark| memchr::memmem::find(bytes, mark.as_bytes()).is_some())
}

/// What the program writes to, and the end to read it from unless that is a terminal.
fn outlet(own: File, may_hand_on: bool) -> io::Result<(Option<PipeReader>, OwnedFd)> {
    if may_hand_on && own.is_terminal() {
        return Ok((None, own.into()));
    }
    io::pipe().map(|(reader, writer)| (Some(reader), writer.into()))
}

/// Reads until the end, or until `take` wants no more.
fn drain(pipe: Option<PipeReader>, mut take: impl FnMut(&[u8]) -> bool) {
    let mut buffer = vec![0; 64 * 1024];
    while let Some(mut pipe) = pipe.as_ref() {
        match pipe.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Ok(length @ 1..) if take(&buffer[..length]) => {}
            _ => return,
        }
    }
}
