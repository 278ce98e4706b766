//! A stress test and its counterexample, for people and for programs.

use std::borrow::Cow;

use serde::Serialize;

use super::excerpt::{Keep, excerpt, indented};
use super::failure::{self, Scene};
use super::records::{WIDTH, test_record};
use super::style::{FAINT, STRONG, paint};
use super::text::{count, escape, escape_lines, number, wrap};
use super::verdicts::badge;
use crate::author::{
    BuiltCandidate, Counterexample, Ending, Failure, InputSource, Origin, Reduced, Search, Shrunk,
};
use crate::files::Size;
use crate::judge::Cause;
use crate::problem::{Problem, Verdict};
use crate::results::{FORMAT, MismatchRecord};

const INPUT_LINES: usize = 30;
const ANSWER_LINES: usize = 6;
const FORMAT_LINES: usize = 40;

/// What is about to be tried, and the description if it is inferred.
pub(crate) fn title(
    problem: &Problem,
    solution: &str,
    built: &BuiltCandidate<'_>,
    inputs: &InputSource<'_>,
    seed: u64,
    width: usize,
) -> String {
    let inferred = inputs.description.filter(|it| it.is_inferred());
    let mut sources = Vec::from_iter(inputs.description.map(|_| match inferred {
        Some(_) => "the inferred format",
        None => "the input format",
    }));
    sources.extend(inputs.generators.iter().map(|it| it.name.as_str()));
    sources.extend(inputs.edits_tests().then_some("edits of the tests"));
    sources.dedup();
    let opponent = match built.vetter.reference_name() {
        Some(name) => format!(" against {name}"),
        None if built.has_answers() => " against the interactor".into(),
        None => String::new(),
    };
    let sources = sources.join(" and ");
    let text = format!("{solution}{opponent}, on inputs from {sources}, seed {seed}");
    let id = paint(STRONG, escape(problem.id.as_bytes()));
    let line = wrap(&format!("{id}: {}", escape(text.as_bytes())), 0, width);
    match inferred {
        Some(it) => format!(
            "{line}\n{}",
            inferred_format(it.format.input.source(), width)
        ),
        None => line,
    }
}

fn inferred_format(text: &str, width: usize) -> String {
    let keep = Keep::First(FORMAT_LINES);
    indented([excerpt(
        "inferred format",
        text.as_bytes(),
        keep,
        width.max(20) - 2,
    )])
}

/// What a search can find where there is no reference.
pub(crate) fn without_answers(problem: &Problem) -> &'static str {
    if problem.rules.checkers().is_empty() {
        "the solution gives its own answers, so only a crash or a broken limit can show; name another with --against"
    } else {
        "the solution gives its own answers, so the checker finds only the faults that it can tell alone; name another with --against"
    }
}

/// The end of a search that found nothing.
pub(crate) fn nothing_found(search: &Search<()>, width: usize) -> String {
    let rounds = count(search.rounds, "round");
    let line = if search.was_interrupted {
        format!("\nstopped: no failure in {rounds}\n")
    } else {
        format!("\n{}  no failure in {rounds}\n", badge(Verdict::Accepted))
    };
    let notes = [
        (
            search.unvalidated,
            "of them were not validated, since they passed",
        ),
        (search.invalid, "more were not valid"),
    ];
    let notes =
        (notes.iter().filter(|it| it.0 > 0)).map(|(n, what)| format!("{} {what}", number(*n)));
    match Vec::from_iter(notes).join("; ") {
        notes if notes.is_empty() => line,
        notes => line + &wrap(&notes, 4, width),
    }
}

/// Said before shrinking starts, which may take a while.
pub(crate) fn found((test, failure): &Counterexample, width: usize) -> String {
    let origin = escape(test.origin.to_string().as_bytes());
    let (verdict, round) = (badge(failure.result.verdict), number(test.round + 1));
    let text = format!("{verdict}  in round {round}, from {origin}");
    format!("\n{}", wrap(&text, 4, width).trim_start())
}

/// The same for a stored test.
pub(crate) fn found_in_test((test, failure): &Counterexample) -> String {
    let name = escape(test.origin.to_string().as_bytes());
    format!("\n{}  shrinking {name}\n", badge(failure.result.verdict))
}

fn scene(reduced: &Reduced, width: usize) -> Scene {
    Scene {
        limits: reduced.limits,
        uses_i64d: reduced.uses_i64d,
        width,
    }
}

/// How far it shrank, the input, what is wrong with the output, and where it is stored. `again` is
/// the command that finds it once more, and `shown` an inferred description that has been printed.
pub(crate) fn counterexample(
    reduced: &Reduced,
    again: Option<&str>,
    shown: Option<&str>,
    width: usize,
) -> String {
    let (shrunk, scene) = (&reduced.shrunk, scene(reduced, width));
    let (input, expected) = (&shrunk.test.input, &shrunk.test.answer);
    let width = scene.width.max(20);
    let mut result = shrunk.evidence.result.clone();
    if let Some(detail) = &mut result.detail {
        detail.input = None;
        detail
            .case
            .take_if(|case| case.total == 1 && lines(input) <= INPUT_LINES);
    }
    let inferred = shrunk.inferred.as_deref().filter(|_| !reduced.is_vouched);
    let doubt = inferred.map(|text| {
        let note = "no validator vouches for this input, so check it against the statement";
        let format = (shown != Some(text)).then(|| format!("\n{}", inferred_format(text, width)));
        wrap(note, 4, width) + &format.unwrap_or_default()
    });
    let mut story = progress(shrunk);
    if reduced.is_replaced {
        let origin = escape(shrunk.test.origin.to_string().as_bytes());
        story += &format!(
            "; the test stayed large, so this is another input that fails alike, from {origin}"
        );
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
        "{}{}\n{}\n{}\n{footnotes}",
        wrap(&story, 4, width),
        doubt.unwrap_or_default(),
        indented([shown, answer]),
        failure::render(&result, scene)
    )
}

fn lines(input: &[u8]) -> usize {
    input.trim_ascii_end().split(|&byte| byte == b'\n').count()
}

fn progress(shrunk: &Shrunk<Failure>) -> String {
    let size = |(lines, bytes): (usize, usize)| {
        format!("{} ({})", count(lines as u64, "line"), Size(bytes as u64))
    };
    let now = (lines(&shrunk.test.input), shrunk.test.input.len());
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
            "{done}: no description could be inferred, and only a `format` or `validators` under [input] can tell which smaller inputs are valid"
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
    invalid: u64,
    unvalidated: u64,
    inferred_format: Option<&'a str>,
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
    /// `format`, `edit`, a generator's call, or a test's name.
    origin: &'a str,
    inferred_format: Option<&'a str>,
    vouched: bool,
    original_bytes: usize,
    shrinking: &'static str,
    /// The name of the test that it became.
    saved: Option<&'a str>,
    /// The file that holds its input.
    file: Option<Cow<'a, str>>,
}

impl<'a> StressDocument<'a> {
    pub fn new(
        seed: u64,
        search: &Search<()>,
        inferred_format: Option<&'a str>,
        found: Option<&'a Reduced>,
    ) -> Self {
        Self {
            format: FORMAT,
            rounds: search.rounds,
            seed,
            skipped: search.skipped.as_ref().map_or(0, |(count, _)| *count),
            invalid: search.invalid,
            unvalidated: search.unvalidated,
            inferred_format,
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
        let shrunk = &reduced.shrunk;
        let test = test_record(&shrunk.evidence.result, scene(reduced, WIDTH));
        Self {
            input: String::from_utf8_lossy(&shrunk.test.input),
            expected: String::from_utf8_lossy(&shrunk.test.answer),
            actual: String::from_utf8_lossy(&shrunk.evidence.output),
            verdict: test.verdict,
            mismatch: test.mismatch,
            summary: test.summary,
            origin: match &shrunk.test.origin {
                Origin::Format | Origin::Inferred => "format",
                Origin::Edit(_) => "edit",
                Origin::Generator(text) | Origin::Test(text) | Origin::Other(text) => text,
            },
            inferred_format: shrunk.inferred.as_deref(),
            vouched: reduced.is_vouched,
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
