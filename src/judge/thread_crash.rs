//! Notices a thread that died of an exception in a program that still exited with 0.
//!
//! Contestants run `main` in a thread to get a large stack. Java, Python and Ruby then exit with
//! 0 whatever the thread throws, and the crash would read as a wrong answer.

use super::facts::short_of_disk;
use super::{Cause, cause_of};
use crate::program::Program;
use crate::sandbox::{Ending, Facts, RunLimits};

/// A program that only prints the trace of an exception that it caught says none of these.
const THREAD_MARKS: [&str; 2] = [" in thread ", "> terminated with exception"];
/// Rust names the thread and the panic in one line.
const PANIC_MARK: &str = " panicked at ";

/// Returns the cause that explains an output that was not accepted, if a thread died or the disk
/// was too small for the files that the program wrote.
pub(super) fn thread_crash(facts: &Facts, limits: RunLimits, program: &Program) -> Option<Cause> {
    if let Some(free) = facts.shortage.disk {
        return Some(short_of_disk(free));
    }
    let stderr = facts.stderr.text();
    let marks = &program.language.as_ref()?.uncaught;
    let has_thrown = THREAD_MARKS.iter().any(|it| stderr.contains(it))
        && marks.iter().any(|it| stderr.contains(it));
    let has_panicked =
        (stderr.lines()).any(|it| it.starts_with("thread '") && it.contains(PANIC_MARK));
    if !facts.succeeded() || !(has_thrown || has_panicked) {
        return None;
    }
    // The same exception in the main thread may count as running out of memory.
    let in_main_thread = Facts {
        ending: Ending::Exited(1),
        ..facts.clone()
    };
    match cause_of(&in_main_thread, limits, program)? {
        Cause::Crash(_) => Some(Cause::Crash(facts.ending)),
        other => Some(other),
    }
}
