//! Gathers what helps a person to understand a failed attempt.

use super::attempt::Attempt;
use super::cause::{Cause, Detail};
use super::test_case::TestCase;
use super::{case, crash_site};
use crate::problem::Rules;
use crate::program::Program;
use crate::run::{Data, start_of};
use crate::sandbox::Captured;

const SHORT_INPUT: usize = 600;
const SHOWN_OUTPUT: u64 = 600;
const SHOWN_STDERR: usize = 2000;

/// A file in UTF-16 with CRLF is up to this many times the size of its text.
const MOST_SAVED_GROWTH: u64 = 4;

pub(super) fn detail_of(
    cause: Cause,
    attempt: &Attempt,
    test: &TestCase<'_>,
    rules: &Rules,
    program: &Program,
) -> Detail {
    let tidy = |bytes: &[u8]| tidy(&String::from_utf8_lossy(bytes), program);
    let captured = &attempt.measured.facts.stderr;
    let stderr = tidy(&captured.end());
    let site_in = |text: &str| crash_site::find(text, &program.bundle);
    let input = attempt
        .later_input
        .as_deref()
        .map_or(test.input, Data::Bytes);
    let may_be_short =
        (input.size()).is_ok_and(|size| size <= SHORT_INPUT as u64 * MOST_SAVED_GROWTH);
    let output = attempt
        .output
        .as_ref()
        .filter(|_| rules.interactor.is_none());
    Detail {
        case: match (&cause, &rules.format, output) {
            (Cause::Mismatch(mismatch), Some(format), Some(output)) => {
                case::find(format, input, test.answer, output, mismatch)
            }
            _ => None,
        },
        stderr: stderr.as_bytes()[stderr.len().saturating_sub(SHOWN_STDERR)..].to_vec(),
        input: (may_be_short.then(|| input.to_vec().ok()).flatten())
            .filter(|input| input.len() <= SHORT_INPUT),
        output: (output.filter(|_| matches!(cause, Cause::Rejected { .. })))
            .and_then(|output| start_of(output, SHOWN_OUTPUT).ok()),
        dialogue: attempt.dialogue.clone(),
        crash_site: matches!(cause, Cause::Crash(_) | Cause::Allocation(_))
            .then(|| site_in(&stderr).or_else(|| site_in(&tidy(captured.start()))))
            .flatten(),
        pass: (rules.further_passes > 0).then_some(attempt.earlier_passes.len() as u32 + 1),
        limit_shares: test.settings.limits,
        cause,
    }
}

/// Standard error as it is shown whole.
pub(super) fn tidy_stderr(stderr: &Captured, program: &Program) -> String {
    tidy(&stderr.marked_text(), program)
}

/// Leaves out the grader's own folders, and what a sanitizer says about code that is not the program's.
fn tidy(stderr: &str, program: &Program) -> String {
    let text = program.plain_text(stderr);
    if program.is_debug {
        crash_site::own_part(&text, &program.bundle)
    } else {
        text
    }
}
