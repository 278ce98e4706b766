//! The words for a stored result that all reports share.

use std::borrow::Cow;
use std::time::Duration;

use super::text::{count, escape, number};
use crate::files::{KIB, Size, Time};
use crate::problem::Verdict;
use crate::results::{Obstacle, SubmissionRecord, TestRecord};

pub(super) const HIDDEN: &str = "The details of this secret test are hidden.";

/// Spaces and joiners that cannot be seen, but without which a name differs from the register's.
pub(super) const PARTS_OF_NAMES: [char; 4] = ['\u{A0}', '\u{200C}', '\u{200D}', '\u{3000}'];

/// A verdict, or the word for what was handed in instead of a program.
pub(super) fn label(record: &SubmissionRecord) -> String {
    match record.not_run {
        Some(Obstacle::Missing) => "missing".into(),
        Some(Obstacle::Empty) => "empty".into(),
        Some(Obstacle::Ambiguous) => "ambiguous".into(),
        Some(Obstacle::Unusable) => "unusable".into(),
        _ => standing(record).to_string(),
    }
}

/// An error of the judge on any test outweighs the verdict, because the score is then unknown.
pub(super) fn standing(record: &SubmissionRecord) -> Verdict {
    if record.has_judge_error() {
        return Verdict::JudgeError;
    }
    record.verdict
}

/// One line, which tells nothing of any test's data.
pub(super) fn in_words(record: &SubmissionRecord) -> String {
    let reason: &str = record
        .message
        .as_deref()
        .and_then(|message| message.lines().next())
        .unwrap_or_default();
    let verdict = standing(record);
    match (
        record.not_run,
        record.tests.iter().find(|test| test.verdict == verdict),
    ) {
        (Some(Obstacle::CompileError | Obstacle::JudgeError), _) => verdict.in_words().into(),
        (Some(Obstacle::MissingTool), _) => format!("not judged: {}", line(reason)),
        (Some(_), _) => format!("{}: {}", label(record), line(reason)),
        (None, Some(test)) if verdict.is_failure() => {
            format!("{} on {}", verdict.in_words(), line(&test.name))
        }
        (None, _) => verdict.in_words().into(),
    }
}

/// Names the files that were not judged, where that choice may have cost points.
pub(super) fn doubt(record: &SubmissionRecord) -> Option<String> {
    const MOST: usize = 5;
    let is_full = record.max_score.is_some_and(|max| record.score >= max);
    if is_full || record.passed_over.is_empty() {
        return None;
    }
    let mut others = record.passed_over[..record.passed_over.len().min(MOST)].join(", ");
    if record.passed_over.len() > MOST {
        others += &format!(" and {} more", record.passed_over.len() - MOST);
    }
    Some(line(&format!("judged {}, and not {others}", record.name)).into())
}

/// "passed 3 of 5 tests".
pub(super) fn passed(record: &SubmissionRecord) -> String {
    let passed = record
        .tests
        .iter()
        .filter(|test| test.verdict == Verdict::Accepted);
    format!(
        "passed {} of {}",
        number(passed.count() as u64),
        count(record.tests.len() as u64, "test")
    )
}

/// A failed test's report, without the indent that it has in a terminal.
pub(super) fn report(test: &TestRecord) -> String {
    let report = test.report.as_deref().unwrap_or(HIDDEN);
    let each = report
        .trim_end()
        .lines()
        .map(|text| line(text.strip_prefix("  ").unwrap_or(text)));
    each.collect::<Vec<Cow<'_, str>>>().join("\n")
}

/// Stored text may come from any file or worker, so it is escaped again. Most needs no change.
pub(super) fn line(text: &str) -> Cow<'_, str> {
    let is_plain = |sign: char| matches!(sign, ' '..='~' | '…' | '·');
    if text.chars().all(is_plain) && !text.trim_start().starts_with([':', '#']) {
        text.into()
    } else {
        (text.split_inclusive(PARTS_OF_NAMES))
            .flat_map(|piece| {
                let (before, kept) = piece.split_at(piece.trim_end_matches(PARTS_OF_NAMES).len());
                [escape(before.as_bytes()), kept.to_owned()]
            })
            .collect()
    }
}

pub(super) fn time(milliseconds: f64) -> Time {
    Time(Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default())
}

pub(super) fn memory(kib: u64) -> Size {
    Size(kib.saturating_mul(KIB))
}
