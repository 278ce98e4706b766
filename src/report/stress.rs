//! A stress test and its counterexample, for people and for programs.

use std::borrow::Cow;

use serde::Serialize;

use super::excerpt::{Keep, excerpt, indented};
use super::failure::{self, Scene};
use super::records::{WIDTH, test_record};
use super::style::{FAINT, STRONG, paint};
use super::text::{count, escape, escape_lines, number, wrap};
use super::verdicts::badge;
use crate::author::{Counterexample, Ending, Origin, Reduced, Search, Shrunk, Stress};
use crate::files::Size;
use crate::judge::Cause;
use crate::problem::Verdict;
use crate::results::{FORMAT, MismatchRecord};

const INPUT_LINES: usize = 30;
const ANSWER_LINES: usize = 6;

/// What is about to be tried, in a line or two.
pub(crate) fn title(
    problem: &str,
    solution: &str,
    opponent: Option<&str>,
    stress: &Stress<'_>,
    width: usize,
) -> String {
    let mut sources: Vec<&str> = (stress.supply.generators.iter())
        .map(|generator| generator.name.as_str())
        .collect();
    sources.dedup();
    if stress.supply.uses_format() {
        sources.insert(0, "the input format");
    }
    let text = format!(
        "{solution} against {}, on inputs from {}, seed {}",
        opponent.unwrap_or("the interactor"),
        sources.join(" and "),
        stress.seed
    );
    let problem = paint(STRONG, escape(problem.as_bytes()));
    wrap(&format!("{problem}: {}", escape(text.as_bytes())), 0, width)
}

/// The last line of a search that found nothing.
pub(crate) fn nothing_found(search: &Search) -> String {
    let rounds = count(search.rounds, "round");
    if search.was_interrupted {
        format!("\nstopped: no failure in {rounds}\n")
    } else {
        format!("\n{}  no failure in {rounds}\n", badge(Verdict::Accepted))
    }
}

/// Said before shrinking starts, which may take a while.
pub(crate) fn found(verdict: Verdict, round: u64, origin: &Origin, width: usize) -> String {
    let origin = escape(origin.to_string().as_bytes());
    let text = format!(
        "{}  in round {}, from {origin}",
        badge(verdict),
        number(round)
    );
    format!("\n{}", wrap(&text, 4, width).trim_start())
}

/// The same for a stored test.
pub(crate) fn found_in_test(verdict: Verdict, origin: &Origin) -> String {
    format!(
        "\n{}  shrinking {}\n",
        badge(verdict),
        escape(origin.to_string().as_bytes())
    )
}

fn scene(reduced: &Reduced, width: usize) -> Scene {
    Scene {
        limits: reduced.limits,
        uses_i64d: reduced.uses_i64d,
        width,
    }
}

/// How far it shrank, the input, what is wrong with the output, and where it is stored. `again` is
/// the command that finds it once more.
pub(crate) fn counterexample(reduced: &Reduced, again: Option<&str>, width: usize) -> String {
    let (shrunk, scene) = (&reduced.shrunk, scene(reduced, width));
    let Counterexample {
        input,
        expected,
        result,
        ..
    } = &shrunk.best;
    let width = scene.width.max(20);
    let mut result = result.clone();
    if let Some(detail) = &mut result.detail {
        detail.input = None;
        detail
            .case
            .take_if(|case| case.total == 1 && lines(input) <= INPUT_LINES);
    }
    let shown = excerpt("input", input, Keep::First(INPUT_LINES), width - 2);
    // A mismatch shows the answer itself.
    let is_checked = (result.detail.as_ref())
        .is_some_and(|detail| matches!(detail.cause, Cause::Rejected { .. }));
    let answer = if is_checked && !expected.is_empty() {
        excerpt(
            "one right answer",
            expected,
            Keep::First(ANSWER_LINES),
            width - 2,
        )
    } else {
        Vec::new()
    };
    let mut footnotes = String::from_iter(again.map(|line| footnote("again", line)));
    let file = reduced.file.as_ref().map(|file| file.display().to_string());
    footnotes.extend(file.map(|file| match reduced.saved {
        Some(_) => footnote("saved", &format!("{file}, with its answer")),
        None => footnote("input", &file),
    }));
    if reduced.saved.is_none() && reduced.save_error.is_none() {
        let how = if again.is_some() {
            "--save NAME"
        } else {
            "give that file to `grader add`"
        };
        footnotes += &footnote("to keep it as a test", how);
    }
    format!(
        "{}\n{}\n{}\n{footnotes}",
        wrap(&progress(shrunk), 4, width),
        indented([shown, answer]),
        failure::render(&result, scene)
    )
}

fn lines(input: &[u8]) -> usize {
    input.trim_ascii_end().split(|&byte| byte == b'\n').count()
}

fn progress(shrunk: &Shrunk) -> String {
    let size = |(lines, bytes): (usize, usize)| {
        format!("{} ({})", count(lines as u64, "line"), Size(bytes as u64))
    };
    let now = (lines(&shrunk.best.input), shrunk.best.input.len());
    let (from, to, runs) = (size(shrunk.original), size(now), count(shrunk.runs, "run"));
    let done = if shrunk.is_smaller {
        format!("shrunk from {from} to {to} in {runs}")
    } else {
        format!("{from}, not shrunk")
    };
    match &shrunk.ending {
        Ending::Finished if shrunk.is_smaller => done,
        Ending::Finished => format!("{done}: no smaller input was found that fails alike"),
        Ending::OutOfTime => format!("{done}; the time ran out, and --shrink-time gives more"),
        Ending::Interrupted => format!("{done}; interrupted, so this is the best so far"),
        Ending::Unvouched => format!(
            "{done}: only a `format` or `validators` under [input] can tell which smaller inputs are valid"
        ),
        Ending::Failed(reason) => format!("{done}; {}", escape_lines(reason)),
    }
}

/// A line such as "again: grader ...". It is never wrapped, so that it can be copied.
fn footnote(label: &str, text: &str) -> String {
    let label = paint(FAINT, format_args!("{label}:"));
    format!("  {label} {}\n", escape(text.as_bytes()))
}

#[derive(Default, Serialize)]
pub(crate) struct StressDocument<'a> {
    format: u32,
    rounds: u64,
    seed: u64,
    skipped: u64,
    interrupted: bool,
    compile_error: Option<&'a str>,
    counterexample: Option<CounterexampleRecord<'a>>,
}

#[derive(Serialize)]
pub(crate) struct CounterexampleRecord<'a> {
    input: Cow<'a, str>,
    expected: Cow<'a, str>,
    actual: Cow<'a, str>,
    verdict: Verdict,
    mismatch: Option<MismatchRecord>,
    summary: Option<String>,
    /// `format`, a generator's call, or a test's name.
    origin: &'a str,
    original_bytes: usize,
    shrinking: &'static str,
    /// The name of the test that it became.
    saved: Option<&'a str>,
    /// The file that holds its input.
    file: Option<Cow<'a, str>>,
}

impl<'a> StressDocument<'a> {
    pub fn new(seed: u64, search: &Search, found: Option<&'a Reduced>) -> Self {
        Self {
            format: FORMAT,
            rounds: search.rounds,
            seed,
            skipped: search.skipped.as_ref().map_or(0, |(count, _)| *count),
            interrupted: search.was_interrupted,
            compile_error: None,
            counterexample: found.map(CounterexampleRecord::new),
        }
    }

    pub fn uncompiled(seed: u64, words: &'a str) -> Self {
        Self {
            format: FORMAT,
            seed,
            compile_error: Some(words),
            ..Self::default()
        }
    }
}

impl<'a> CounterexampleRecord<'a> {
    pub fn new(reduced: &'a Reduced) -> Self {
        let Reduced { shrunk, origin, .. } = reduced;
        let best = &shrunk.best;
        let test = test_record(&best.result, scene(reduced, WIDTH));
        Self {
            input: String::from_utf8_lossy(&best.input),
            expected: String::from_utf8_lossy(&best.expected),
            actual: String::from_utf8_lossy(&best.actual),
            verdict: test.verdict,
            mismatch: test.mismatch,
            summary: test.summary,
            origin: match origin {
                Origin::Format => "format",
                Origin::Generator(text) | Origin::Test(text) => text,
            },
            original_bytes: shrunk.original.1,
            shrinking: match shrunk.ending {
                Ending::Finished => "finished",
                Ending::OutOfTime => "out_of_time",
                Ending::Interrupted => "interrupted",
                Ending::Unvouched => "no_validator",
                Ending::Failed(_) => "failed",
            },
            saved: reduced.saved.as_deref(),
            file: reduced.file.as_ref().map(|file| file.to_string_lossy()),
        }
    }
}
