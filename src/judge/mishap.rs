//! Says what went wrong with a program that makes or checks tests.

use super::{Cause, Error, Fault};
use crate::files::{Size, Time};
use crate::program::{BuildError, Program};
use crate::sandbox::{Ending, RunLimits};

/// The most of a program's own words that a message repeats.
const MOST_LINES_SAID: usize = 6;
const LONGEST_LINE_SAID: usize = 300;

pub(crate) fn unbuilt(title: &str, error: BuildError) -> Error {
    let error = Error::from(error);
    match error.fault {
        Fault::Interrupted => error,
        fault => Error::new(fault, why_unbuilt(title, &error)),
    }
}

pub(super) fn why_unbuilt(title: &str, error: &dyn std::fmt::Display) -> String {
    let said = error.to_string();
    let wordings = ["testlib.h: No such file", "'testlib.h' file not found"];
    let lacks_testlib = wordings.iter().any(|it| said.contains(it));
    let advice = if lacks_testlib {
        " (put testlib.h beside it)"
    } else {
        ""
    };
    format!("{title} cannot be built{advice}: {said}")
}

/// How a run went wrong, as the end of a sentence that starts with the program's title.
pub(crate) fn mishap(cause: &Cause, limits: RunLimits) -> String {
    match cause {
        Cause::CpuTime => format!("ran past {} of CPU time", Time(limits.cpu)),
        Cause::WallTime | Cause::Deadlock | Cause::EndlessDialogue => "hung".into(),
        Cause::Memory | Cause::Allocation(_) | Cause::ScratchFiles => {
            format!("needed more than {} of memory", Size(limits.memory))
        }
        Cause::Output => format!("printed more than {}", Size(limits.output)),
        Cause::Crash(Ending::Exited(code)) => format!("exited with code {code}"),
        Cause::Crash(Ending::Signalled(signal)) => format!("crashed with signal {signal}"),
        Cause::NoOutputFile { name, .. } => format!("did not write {name}"),
        Cause::Judge(reason) => format!("could not be judged: {reason}"),
        other => format!("got {}", other.verdict()),
    }
}

/// The end of what a program wrote, where the reason for its failure usually is.
pub(crate) fn last_words(program: &Program, said: &[u8]) -> String {
    let said = program.plain_text(&String::from_utf8_lossy(said));
    let lines: Vec<String> = (said.trim().lines())
        .map(|line| line.chars().take(LONGEST_LINE_SAID).collect())
        .collect();
    lines[lines.len().saturating_sub(MOST_LINES_SAID)..].join("\n")
}
