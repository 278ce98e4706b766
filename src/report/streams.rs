//! What a program and its compiler wrote, where that is shown whole.

use super::excerpt::{Keep, excerpt, indented};
use super::style::{CAUTION, FAINT, paint};
use super::text::{escape, wrap};
use crate::judge::TestResult;
use crate::program::Warning;

/// Lines are left for the terminal to wrap, up to this many columns.
const UNCLIPPED: usize = 1 << 16;
const OUTPUT_LINES: usize = 200;

/// Empty unless the test has kept its standard error and the program wrote any.
pub(super) fn whole_stderr(test: &TestResult) -> Vec<String> {
    let text = test.stderr.as_ref().map(|it| it.replace('\t', "  "));
    let text = text.filter(|text| !text.trim().is_empty());
    let show = |text: String| {
        excerpt(
            "standard error",
            text.as_bytes(),
            Keep::First(usize::MAX),
            UNCLIPPED,
        )
    };
    text.map(show).unwrap_or_default()
}

/// The report of a test that did not fail: empty unless it has kept something to show.
pub(super) fn of_unfailed(test: &TestResult) -> String {
    let show = |output| excerpt("output", output, Keep::First(OUTPUT_LINES), UNCLIPPED);
    let output = test.unchecked_output.as_deref().map(show);
    indented([output.unwrap_or_default(), whole_stderr(test)])
}

/// Starts with a blank line, unless there are none.
pub(crate) fn compiler_warnings(warnings: &[Warning], width: usize) -> String {
    let show = |Warning {
                    file,
                    line,
                    message,
                    text,
                }: &Warning| {
        let words = escape(format!("{file} line {line}: {message}").as_bytes());
        let lead = wrap(
            &format!("{} {words}", paint(CAUTION, "the compiler warns:")),
            0,
            width,
        );
        format!("\n{lead}    {}\n", paint(FAINT, escape(text.as_bytes())))
    };
    warnings.iter().map(show).collect()
}
