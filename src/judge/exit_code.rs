//! Tells `return 1` from a crash, for problems that ignore the exit code.

use crate::program::Program;
use crate::sandbox::{Ending, Facts};

/// What a shell exits with when it cannot run a command, or a signal has ended one.
const SHELL_FAILURES: std::ops::RangeInclusive<i32> = 126..=159;

/// What Rust and the sanitizers print before they exit with a code.
const NATIVE_MARKS: [&str; 3] = [" panicked at ", "Sanitizer:", ": runtime error: "];

/// For a command or an executable, which may start any runtime.
const RUNTIME_MARKS: [&str; 4] = [
    "Traceback (most recent call last)",
    "Exception in thread",
    "\ngoroutine ",
    "\nNode.js v",
];

/// How the run ended, with 0 in place of an exit code that the program chose and that is ignored.
pub(super) fn counted_ending(facts: &Facts, program: &Program) -> Ending {
    let Ending::Exited(code @ 1..) = facts.ending else {
        return facts.ending;
    };
    if !program.ignores_exit_code {
        return facts.ending;
    }
    let language = (program.language.as_ref()).filter(|it| !it.endings.is_empty());
    let is_shell = language.map_or(program.uses_shell, |it| it.id == "shell");
    let mut marks = NATIVE_MARKS.to_vec();
    match language.filter(|_| !is_shell) {
        Some(language) => marks.extend(language.uncaught.iter().map(String::as_str)),
        None => marks.extend(RUNTIME_MARKS),
    }
    let stderr = facts.stderr.text();
    let has_crashed = is_shell && SHELL_FAILURES.contains(&code)
        || marks.iter().any(|mark| stderr.contains(mark))
        || language.is_some_and(|it| it.ran_out_of_memory(&stderr));
    Ending::Exited(if has_crashed { code } else { 0 })
}
