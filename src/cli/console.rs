//! The only code that writes to standard output and standard error.

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::OnceLock;

use serde::Serialize;

use super::exit::Failure;
use crate::report::github;
use crate::report::style::{BAD, CAUTION, paint};
use crate::report::text::escape_lines;

/// The width of reports that go to a file or a pipe.
const DEFAULT_WIDTH: usize = 100;

static LOST_OUTPUT: OnceLock<io::Error> = OnceLock::new();

/// Columns available for a report.
pub(super) fn width() -> usize {
    let asked: Option<usize> = std::env::var("COLUMNS")
        .ok()
        .and_then(|text| text.parse().ok());
    let measured = || {
        terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0))
    };
    asked.or_else(measured).unwrap_or(DEFAULT_WIDTH)
}

pub(super) fn print(text: &str) {
    write(anstream::stdout().lock(), &guarded(text));
}

fn write(mut out: impl Write, text: &str) {
    if let Err(error) = out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        let _ = LOST_OUTPUT.set(error);
    }
}

pub(super) fn has_lost_output() -> bool {
    LOST_OUTPUT.get().is_some()
}

/// Fails if some output was lost. A reader that has gone away wanted no more.
pub(super) fn check_output() -> Result<(), Failure> {
    match LOST_OUTPUT.get() {
        Some(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::judge(format!(
            "cannot write to standard output: {error}"
        ))),
        _ => Ok(()),
    }
}

pub(super) fn eprint(text: &str) {
    let _ = anstream::stderr().write_all(guarded(text).as_bytes());
}

fn guarded(text: &str) -> Cow<'_, str> {
    match github::is_active() {
        true => github::without_commands(text),
        false => text.into(),
    }
}

pub(super) fn print_json(document: &impl Serialize) -> Result<(), Failure> {
    let json = serde_json::to_string(document).map_err(Failure::judge)?;
    let json = github::json_without_commands(&json);
    // As bytes, since taking colour codes out would take other characters with them.
    write(io::stdout().lock(), &(json + "\n"));
    Ok(())
}

pub(super) fn warn(message: &str) {
    eprint(&format!(
        "{} {}\n",
        paint(CAUTION, "warning:"),
        escape_lines(message)
    ));
}

pub(super) fn error(message: &str) {
    eprint(&format!(
        "{} {}\n",
        paint(BAD, "error:"),
        escape_lines(message)
    ));
}
