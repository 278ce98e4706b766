//! How a program ended, in plain words.

use crate::sandbox::Ending;

#[rustfmt::skip]
const SIGNALS: [(i32, &str, &str, &str); 11] = [
    (libc::SIGSEGV, "SIGSEGV", "segmentation fault", "It touched memory that is not its own. Look for an index out of range, a null pointer or endless recursion."),
    (libc::SIGABRT, "SIGABRT", "aborted", "It gave up by itself: a failed assertion, an uncaught exception or a damaged heap."),
    (libc::SIGFPE, "SIGFPE", "arithmetic error", "An integer was divided by zero, or taken modulo zero."),
    (libc::SIGILL, "SIGILL", "illegal instruction", "Often a function that ends without returning its value, or a `#pragma` for another processor."),
    (libc::SIGTRAP, "SIGTRAP", "trap", "Often a function that ends without returning its value."),
    (libc::SIGBUS, "SIGBUS", "bus error", "It used a bad pointer, or memory mapped past the end of a file."),
    (libc::SIGSYS, "SIGSYS", "forbidden system call", "The sandbox runs 64-bit programs only."),
    (libc::SIGPIPE, "SIGPIPE", "broken pipe", "It wrote after the other side had stopped reading."),
    (libc::SIGKILL, "SIGKILL", "killed", ""),
    (libc::SIGTERM, "SIGTERM", "terminated", ""),
    (libc::SIGALRM, "SIGALRM", "its own alarm rang", ""),
];

const LONGEST_EXCEPTION: usize = 200;

/// Exceptions whose names do not say what to change.
#[rustfmt::skip]
const EXCEPTIONS: [(&str, &str); 5] = [
    ("RecursionError", "Python allows 1,000 nested calls by default. If the recursion does end, raise that with sys.setrecursionlimit."),
    ("EOFError", "It read more lines than the input has."),
    ("ValueError: invalid literal for int()", "int() takes one whole number. For several on a line, use map(int, input().split())."),
    ("java.util.InputMismatchException", "The next token is of another type, or too large for an int."),
    ("java.util.NoSuchElementException", "It took from something that had run out: the input, a tokenizer or a collection."),
];

/// The exception that ended a program. Python and C++ name it last, and Free Pascal on the line
/// after a heading.
pub(super) fn uncaught(stderr: &str) -> Option<String> {
    const THROWN: &str = "terminate called after throwing an instance of '";
    let mut lines = stderr.lines();
    if lines.any(|line| line.starts_with("An unhandled exception occurred")) {
        return Some(lines.next()?.chars().take(LONGEST_EXCEPTION).collect());
    }
    let last = stderr.trim_end().lines().next_back()?;
    let words = if let Some((_, rest)) = stderr.rsplit_once(THROWN) {
        let name = rest.split('\'').next()?;
        match last.trim().strip_prefix("what():") {
            Some(what) => format!("{name}: {}", what.trim()),
            None => name.to_owned(),
        }
    } else {
        let name = last.split(':').next()?;
        let is_python = stderr.contains("  File \"")
            && !name.contains(' ')
            && ["Error", "Exception", "StopIteration"]
                .iter()
                .any(|end| name.ends_with(end));
        is_python.then(|| last.to_owned())?
    };
    Some(words.chars().take(LONGEST_EXCEPTION).collect())
}

pub(super) fn exception_advice(exception: &str) -> &'static str {
    (EXCEPTIONS
        .iter()
        .find(|(name, _)| exception.starts_with(name)))
    .map_or("", |known| known.1)
}

pub(crate) fn ending_in_words(ending: Ending) -> String {
    match ending {
        Ending::Exited(code) => format!("exit code {code}"),
        Ending::Signalled(number) => match SIGNALS.iter().find(|signal| signal.0 == number) {
            Some((_, name, words, _)) => format!("{words} ({name})"),
            None => format!("ended by signal {number}"),
        },
    }
}

/// The usual reasons for this ending.
pub(super) fn likely_reason(ending: Ending, has_stderr: bool) -> &'static str {
    match ending {
        Ending::Exited(_) if has_stderr => "",
        Ending::Exited(_) => {
            "A solution must exit with 0, even when its output is right, unless the problem has `ignore_exit_code = true`."
        }
        Ending::Signalled(number) => {
            (SIGNALS.iter().find(|signal| signal.0 == number)).map_or("", |signal| signal.3)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exception_is_told_from_a_debug_message() {
        let python = "  File \"a.py\", line 1, in f\n    input()\nEOFError: EOF when reading\n";
        let words = uncaught(python).unwrap();
        assert_eq!(words, "EOFError: EOF when reading");
        assert!(exception_advice(&words).contains("more lines"));
        let cpp =
            "terminate called after throwing an instance of 'std::out_of_range'\n  what():  stoi\n";
        assert_eq!(uncaught(cpp).unwrap(), "std::out_of_range: stoi");
        assert_eq!(uncaught("maxError: 3\n"), None);
        assert_eq!(uncaught(""), None);
    }
}
