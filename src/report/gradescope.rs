//! One submission as the `results.json` of a Gradescope autograder.
//!
//! Students see the top-level `output` and the visible tests, so these tell nothing of a secret
//! test, not even its verdict.

use serde::Serialize;

use super::outcome::{in_words, line, report};
use super::text::{count, escape_lines};
use crate::problem::Verdict;
use crate::program::public_part;
use crate::results::{CreditRecord, Obstacle, SubmissionRecord, TestRecord};

/// The scores that the tests are given must add up to the total this closely.
const ROUNDING: f64 = 1e-4;

#[derive(Serialize)]
struct Results {
    /// It comes first, because the file is known as ours by its start.
    extra_data: Signature,
    /// It overrides the sum of the tests.
    score: f64,
    output: String,
    /// The default for `output` is HTML.
    output_format: &'static str,
    /// The log of `grader test` quotes secret tests.
    stdout_visibility: &'static str,
    tests: Vec<Entry>,
}

#[derive(Serialize)]
struct Signature {
    written_by: &'static str,
}

#[derive(Serialize)]
struct Entry {
    name: String,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    output: String,
    visibility: &'static str,
}

/// `None` after a failure of the judge, since the format cannot leave a score open.
pub(crate) fn render(record: &SubmissionRecord) -> Option<String> {
    if record.has_judge_error() {
        return None;
    }
    let worth = worth_of_a_test(record);
    let tests = record.tests.iter().map(|test| Entry {
        score: worth.map(|worth| earned(test, worth)),
        max_score: worth,
        ..entry(&test.name, test.verdict, test.public, test_output(test))
    });
    let is_all_public = record.tests.iter().all(|test| test.public);
    let groups = record.groups.iter().map(|group| Entry {
        score: Some(group.score),
        max_score: group.max_score,
        ..entry(
            &format!("group {}", group.name),
            group.verdict,
            is_all_public,
            group.verdict.in_words().into(),
        )
    });
    let results = Results {
        extra_data: Signature {
            written_by: "grader",
        },
        score: record.score,
        output: summary(record),
        output_format: "text",
        stdout_visibility: "hidden",
        tests: tests
            .chain(groups.filter(|_| record.not_run.is_none()))
            .collect(),
    };
    Some(serde_json::to_string_pretty(&results).expect("plain data is JSON") + "\n")
}

fn entry(name: &str, verdict: Verdict, is_public: bool, output: String) -> Entry {
    Entry {
        name: line(name).into(),
        status: if verdict == Verdict::Accepted {
            "passed"
        } else {
            "failed"
        },
        score: None,
        max_score: None,
        output,
        visibility: if is_public { "visible" } else { "hidden" },
    }
}

fn test_output(test: &TestRecord) -> String {
    let words = test.verdict.in_words();
    if test.public && test.verdict.is_failure() {
        format!("{words}\n\n{}", report(test))
    } else {
        words.into()
    }
}

/// Only where the tests share the points equally.
fn worth_of_a_test(record: &SubmissionRecord) -> Option<f64> {
    let worth = record.max_score? / record.tests.len() as f64;
    let total = record
        .tests
        .iter()
        .map(|test| earned(test, worth))
        .sum::<f64>();
    (record.groups.is_empty() && (total - record.score).abs() < ROUNDING).then_some(worth)
}

fn earned(test: &TestRecord, worth: f64) -> f64 {
    match (test.verdict, test.credit) {
        (Verdict::Accepted, None) => worth,
        (Verdict::Accepted, Some(CreditRecord::Fraction(fraction))) => worth * fraction,
        (Verdict::Accepted, Some(CreditRecord::Points(points))) => points.min(worth).max(0.0),
        _ => 0.0,
    }
}

fn summary(record: &SubmissionRecord) -> String {
    match (record.not_run, &record.message) {
        (Some(Obstacle::CompileError), Some(said)) => {
            return format!(
                "It does not compile:\n\n{}",
                escape_lines(public_part(said))
            );
        }
        (Some(_), _) => return in_words(record),
        (None, _) => {}
    }
    let (public, secret): (Vec<_>, Vec<_>) = record.tests.iter().partition(|test| test.public);
    let passed = public
        .iter()
        .filter(|it| it.verdict == Verdict::Accepted)
        .count();
    let parts = [
        (!public.is_empty()).then(|| {
            format!(
                "Passed {passed} of {}.",
                count(public.len() as u64, "public test")
            )
        }),
        (!secret.is_empty())
            .then(|| format!("Not shown: {}.", count(secret.len() as u64, "secret test"))),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" ")
}
