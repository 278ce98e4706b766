//! One submission, as the page's script reads it.

use std::ops::Not;

use serde::Serialize;

use super::sites::{Site, sites};
use super::texts::Texts;
use crate::compare::Mode;
use crate::problem::Verdict;
use crate::report::marks::{clock, remark};
use crate::report::outcome::{doubt, in_words, label, line, report, standing};
use crate::report::text::escape_lines;
use crate::results::{GroupRecord, LimitsRecord, SubmissionRecord, TestRecord};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Cell<'a> {
    file: String,
    language: Option<&'a str>,
    verdict: Verdict,
    label: String,
    words: String,
    /// What counts. `None` while the judge owes a score.
    mark: Option<f64>,
    max: Option<f64>,
    limits: LimitsRecord,
    tests: Vec<Run>,
    /// The compiler's words, or the judge's.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    faults: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<String>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    groups: &'a [GroupRecord],
    /// Each file's name and text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sources: Vec<(&'a str, usize)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sites: Vec<Site<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attempt: Option<u32>,
    /// On lateness and adjustments, with the judged score.
    #[serde(skip_serializing_if = "Option::is_none")]
    remark: Option<String>,
    #[serde(skip_serializing_if = "Not::not")]
    is_late: bool,
    #[serde(skip_serializing_if = "Not::not")]
    is_adjusted: bool,
    /// Whether every test that it failed was failed for prompts or extra words alone.
    #[serde(skip_serializing_if = "Not::not")]
    has_only_prompts: bool,
    /// The author's attempts that do not count.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<Cell<'a>>,
}

/// Name, verdict, CPU milliseconds, KiB, summary, report, and a number that is equal for failures
/// that are alike. A text is its index in the page's texts.
#[derive(Serialize)]
struct Run(usize, Verdict, f64, u64, usize, usize, usize);

/// Makes cells that share their texts.
#[derive(Default)]
pub(super) struct Cells {
    pub texts: Texts,
    failures: Texts,
}

impl Cells {
    pub fn of<'a>(&mut self, record: &'a SubmissionRecord) -> Cell<'a> {
        let (origin, marking) = (&record.origin, &record.marking);
        let is_a_verdict = label(record) == standing(record).to_string();
        let mut failed = record
            .tests
            .iter()
            .filter(|it| it.verdict.is_failure())
            .peekable();
        let is_prompts =
            |test: &TestRecord| test.mismatch.iter().any(|it| it.accepted_by.is_some());
        Cell {
            file: line(&record.name).into(),
            language: record.language.as_deref(),
            verdict: standing(record),
            label: label(record),
            words: in_words(record),
            mark: record.known_mark(),
            max: record.max_score,
            limits: record.limits,
            tests: record.tests.iter().map(|test| self.run(test)).collect(),
            message: (record.message.as_deref().filter(|_| is_a_verdict)).map(escape_lines),
            faults: record.faults.iter().map(|it| escape_lines(it)).collect(),
            doubt: doubt(record),
            groups: &record.groups,
            sources: (origin.sources.iter())
                .map(|it| (it.name.as_str(), self.texts.index(&it.text)))
                .collect(),
            sites: sites(record),
            time: origin.time.as_deref().map(clock),
            attempt: origin.attempt,
            remark: remark(record),
            is_late: marking.late.is_some(),
            is_adjusted: marking.adjustment.is_some(),
            has_only_prompts: failed.peek().is_some() && failed.all(is_prompts),
            others: Vec::new(),
        }
    }

    fn run(&mut self, test: &TestRecord) -> Run {
        let said = test.summary.as_ref().or(test.message.as_ref());
        let summary = line(said.and_then(|it| it.lines().next()).unwrap_or_default());
        let (report, failure) = if test.verdict.is_failure() {
            let report = report(test);
            let failure = self.failures.index(&likeness(test, &summary, &report));
            (report, failure)
        } else {
            (String::new(), 0)
        };
        Run(
            self.texts.index(&line(&test.name)),
            test.verdict,
            test.cpu_ms,
            test.memory_kib,
            self.texts.index(&summary),
            self.texts.index(&report),
            failure,
        )
    }
}

/// What two failures of one test must share to be listed together.
fn likeness(test: &TestRecord, summary: &str, report: &str) -> String {
    let shared = match (&test.mismatch, test.verdict) {
        // Where only the numbers count, the words around a wrong one make no difference.
        (Some(it), _) if it.mode == Some(Mode::Numbers.to_string()) => {
            &format!("{:?}", (it.expected_line, &it.expected, &it.actual))
        }
        (_, Verdict::WrongAnswer | Verdict::PresentationError) => {
            let blocks = report.split("\n\n");
            &String::from_iter(blocks.filter(|block| !block.starts_with("standard error")))
        }
        _ => summary,
    };
    format!("{} {shared}", test.verdict)
}
