//! Why one test failed, in one line and in full.

use super::crash::{ending_in_words, exception_advice, likely_reason, uncaught};
use super::excerpt::{Keep, excerpt, indented};
use super::mismatch::{self, Context, headline};
use super::streams::whole_stderr;
use super::style::{STRONG, paint};
use super::text::{escape, escape_lines, wrap};
use crate::files::{Size, Time};
use crate::judge::{Cause, Detail, Judgement, Speaker, TestResult};
use crate::problem::Limits;
use crate::sandbox::Ending;

const NARROWEST: usize = 20;
const INPUT_LINES: usize = 6;
const STDERR_LINES: usize = 4;
const CRASH_STDERR_LINES: usize = 9;
const DIALOGUE_LINES: usize = 10;
const MESSAGE_LINES: usize = 6;

/// What a report needs beyond the test's own result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scene {
    pub limits: Limits,
    pub uses_i64d: bool,
    pub width: usize,
}

impl Scene {
    pub fn of(judgement: &Judgement, width: usize) -> Self {
        Self {
            limits: judgement.limits,
            uses_i64d: judgement.uses_i64d,
            width,
        }
    }
}

/// The failure in one line, which may be long. `None` where it passed, or its details are hidden.
pub(crate) fn summary(test: &TestResult) -> Option<String> {
    let detail = test.detail.as_deref()?;
    let first_line = |text: &str| escape(text.trim().lines().next().unwrap_or_default().as_bytes());
    Some(match &detail.cause {
        Cause::Mismatch(mismatch) => headline(mismatch),
        Cause::Rejected { .. } => match test
            .message
            .as_deref()
            .map(first_line)
            .filter(|line| !line.is_empty())
        {
            Some(line) => line,
            None => format!("the {} rejects it", judging_program(detail)),
        },
        crash @ Cause::Crash(_) => match last_words(detail) {
            Some(words) => format!("{}: {}", cause_in_words(crash), first_line(&words)),
            None => cause_in_words(crash),
        },
        Cause::Judge(reason) => first_line(reason),
        other => cause_in_words(other),
    })
}

/// What a crashed program said went wrong.
fn last_words(detail: &Detail) -> Option<String> {
    (detail.crash_site.as_ref())
        .and_then(|site| site.summary.clone())
        .or_else(|| uncaught(&String::from_utf8_lossy(&detail.stderr)))
}

/// Names the kind of failure. These names are part of the JSON.
pub(super) fn cause_name(cause: &Cause) -> &'static str {
    match cause {
        Cause::Mismatch(_) => "mismatch",
        Cause::Rejected { .. } => "rejected",
        Cause::NoOutputFile { .. } => "no_output_file",
        Cause::Crash(_) => "crash",
        Cause::CpuTime => "cpu_time",
        Cause::WallTime => "wall_time",
        Cause::Deadlock => "deadlock",
        Cause::EndlessDialogue | Cause::UnreadReplies => "endless_dialogue",
        Cause::Memory | Cause::Allocation(_) => "memory",
        Cause::Output => "output",
        Cause::ScratchFiles => "scratch_files",
        Cause::Tasks => "processes",
        Cause::Judge(_) => "judge",
    }
}

/// For any program's run, a generator's or a reference's too.
pub(crate) fn cause_in_words(cause: &Cause) -> String {
    match cause {
        Cause::Mismatch(mismatch) => headline(mismatch),
        Cause::Rejected { .. } => "rejected".into(),
        Cause::NoOutputFile { name, .. } => format!("it did not write {}", escape(name.as_bytes())),
        Cause::Crash(Ending::Exited(0)) => "a thread died of an uncaught exception".into(),
        Cause::Crash(ending) => ending_in_words(*ending),
        Cause::CpuTime => "over the CPU time limit".into(),
        Cause::WallTime => "over the wall time limit".into(),
        Cause::Deadlock => "deadlock: the solution and the interactor wait for each other".into(),
        Cause::EndlessDialogue => "the dialogue does not end".into(),
        Cause::UnreadReplies => "it does not read the interactor's replies".into(),
        Cause::Memory => "over the memory limit".into(),
        Cause::Allocation(Some(size)) => format!("out of memory: it asked for {}", Size(*size)),
        Cause::Allocation(None) => "out of memory".into(),
        Cause::Output => "over the output limit".into(),
        Cause::ScratchFiles => "its scratch files are over the memory limit".into(),
        Cause::Tasks => "too many processes or threads".into(),
        Cause::Judge(reason) => escape_lines(reason),
    }
}

fn judging_program(detail: &Detail) -> &'static str {
    if detail.dialogue.is_empty() {
        "checker"
    } else {
        "interactor"
    }
}

fn explanation(test: &TestResult, detail: &Detail, limits: Limits) -> String {
    let (cpu, wall) = (Time(test.usage.cpu), Time(test.usage.wall));
    match &detail.cause {
        Cause::NoOutputFile { used_stdout: true, .. } => "It wrote to standard output, but this problem takes the output from that file.".into(),
        Cause::Crash(ending) => match last_words(detail) {
            Some(words) => exception_advice(&words).into(),
            None => likely_reason(*ending, !detail.stderr.is_empty()).into(),
        },
        Cause::CpuTime => {
            let again = if test.was_rerun { ", also when run again alone" } else { "" };
            format!("The limit is {}, and it had used {cpu} when it ended or was stopped{again}.", Time(limits.time))
        }
        Cause::WallTime => format!("It was stopped after {wall} on the clock, with {cpu} of CPU time used, so it was mostly asleep or waiting."),
        Cause::Deadlock => "Flush after each line: fflush(stdout), std::endl, print(..., flush=True). Or it reads a line that never comes.".into(),
        Cause::EndlessDialogue => "The solution was still asking when the interactor's time ran out.".into(),
        Cause::UnreadReplies => "Read the reply to each question before you ask the next, and stop when the interactor says so.".into(),
        Cause::Memory => format!("The limit is {}, for all its processes and their stacks; it reached {}. Recursion that is endless or too deep ends this way too.", Size(limits.memory), Size(test.usage.memory)),
        Cause::Allocation(_) => format!("The limit is {}.", Size(limits.memory)),
        Cause::ScratchFiles => format!("The limit is {}, in at most 10,000 files, with no folder closed to reading.", Size(limits.memory)),
        Cause::Output => format!("It wrote more than {}. Look for a loop that prints for ever.", Size(limits.output)),
        Cause::Tasks => format!("The limit is {} at one time.", limits.for_run().tasks),
        Cause::Judge(_) => "This is a fault of the problem or of this machine, not of the submission.".into(),
        Cause::Mismatch(_) | Cause::Rejected { .. } | Cause::NoOutputFile { .. } => String::new(),
    }
}

/// The report under a failed test's heading: indented by two, and ending in a newline.
pub(crate) fn render(test: &TestResult, scene: Scene) -> String {
    let Some(detail) = test.detail.as_deref() else {
        return wrap(
            "The details of this secret test are hidden.",
            2,
            scene.width.max(NARROWEST),
        );
    };
    let width = scene.width.max(NARROWEST) - 2;
    if let Cause::Mismatch(mismatch) = &detail.cause {
        let input = super::case::input_excerpt(detail);
        let context = Context {
            width: scene.width,
            input: input.as_ref(),
            source_uses_i64d: scene.uses_i64d,
        };
        let report = mismatch::render(mismatch, &context);
        return match indented([standard_error(test, detail, width)]) {
            nothing if nothing.is_empty() => report,
            stderr => format!("{report}\n{stderr}"),
        };
    }
    let prose = |text: &str| Vec::from_iter(wrap(text, 0, width).lines().map(str::to_owned));
    let is_rejected = matches!(detail.cause, Cause::Rejected { .. });
    let is_long = |message: &&String| {
        !is_rejected || message.trim().contains('\n') || message.len() > width * 2
    };
    let message = test.message.as_ref().filter(is_long);

    let mut title = match (&detail.cause, &test.message) {
        (Cause::Judge(reason), _) => escape_lines(reason),
        (Cause::Rejected { .. }, _) if message.is_some() => {
            format!("the {} rejects it", judging_program(detail))
        }
        (Cause::Rejected { .. }, Some(said)) if !said.trim().is_empty() => format!(
            "the {} says: {}",
            judging_program(detail),
            escape(said.trim().as_bytes())
        ),
        _ => summary(test).unwrap_or_default(),
    };
    if let Some(pass) = detail.pass {
        title = format!("pass {pass}: {title}");
    }
    let title = prose(&title).into_iter().take(MESSAGE_LINES);
    let mut lead = Vec::from_iter(title.map(|line| paint(STRONG, &line)));
    lead.extend(prose(&explanation(
        test,
        detail,
        scene.limits.shared(detail.limit_shares),
    )));

    let part = |heading: &str, text: Option<&[u8]>, keep: Keep| {
        text.map_or(Vec::new(), |text| excerpt(heading, text, keep, width))
    };
    let input = super::case::input_excerpt(detail);
    let (heading, output) = match detail.case.as_ref().filter(|it| !it.actual.is_empty()) {
        Some(case) => ("output for this case", Some(case.actual.as_slice())),
        None => ("output", detail.output.as_deref()),
    };
    let site = (detail.crash_site.as_ref()).map(|site| {
        excerpt(
            &format!("at {} line {}", site.file, site.line),
            &site.text,
            Keep::First(1),
            width,
        )
    });
    indented([
        lead,
        site.unwrap_or_default(),
        part(
            &format!("the {} says", judging_program(detail)),
            message.map(String::as_bytes),
            Keep::First(MESSAGE_LINES),
        ),
        part(
            "the dialogue ends",
            dialogue(detail).as_deref(),
            Keep::Last(DIALOGUE_LINES),
        ),
        standard_error(test, detail, width),
        input.map_or(Vec::new(), |it| {
            part(&it.heading, Some(&it.text), Keep::First(INPUT_LINES))
        }),
        part(
            heading,
            output.filter(|_| detail.dialogue.is_empty()),
            Keep::First(INPUT_LINES),
        ),
    ])
}

fn standard_error(test: &TestResult, detail: &Detail, width: usize) -> Vec<String> {
    if test.stderr.is_some() {
        return whole_stderr(test);
    }
    let pieces = Vec::from_iter(detail.stderr.split(|byte| *byte == b'\t'));
    let lines = match detail.cause {
        Cause::Crash(_) => CRASH_STDERR_LINES,
        _ => STDERR_LINES,
    };
    match pieces.join(&b"  "[..]).trim_ascii_start() {
        [] => Vec::new(),
        text => excerpt("standard error", text, Keep::Last(lines), width),
    }
}

fn dialogue(detail: &Detail) -> Option<Vec<u8>> {
    let line = |(speaker, text): &(Speaker, Vec<u8>)| {
        let label = match speaker {
            Speaker::Solution => "solution   > ",
            Speaker::Interactor => "interactor < ",
        };
        [label.as_bytes(), text.trim_ascii_end(), b"\n"].concat()
    };
    Some(detail.dialogue.iter().flat_map(line).collect()).filter(|_| !detail.dialogue.is_empty())
}
