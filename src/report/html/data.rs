//! What the page's script reads. A class fails in few ways, so each text is stored once.

use std::collections::HashMap;

use serde::Serialize;

use crate::problem::Verdict;
use crate::report::outcome::{doubt, in_words, label, line, report, standing};
use crate::report::text::escape_lines;
use crate::results::{Document, GroupRecord, LimitsRecord, SubmissionRecord, Table, TestRecord};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    is_class: bool,
    is_verified: bool,
    problems: Vec<Column>,
    rows: Vec<Line<'a>>,
    texts: Vec<String>,
}

#[derive(Serialize)]
struct Column {
    id: String,
    title: Option<String>,
}

#[derive(Serialize)]
struct Line<'a> {
    name: String,
    rank: usize,
    /// `None` while the judge owes a score.
    total: Option<f64>,
    max: Option<f64>,
    cells: Vec<Option<Cell<'a>>>,
}

#[derive(Serialize)]
struct Cell<'a> {
    file: String,
    language: Option<&'a str>,
    verdict: Verdict,
    label: String,
    words: String,
    score: Option<f64>,
    max: Option<f64>,
    limits: LimitsRecord,
    /// The compiler's words, or the judge's.
    message: Option<String>,
    faults: Vec<String>,
    doubt: Option<String>,
    groups: &'a [GroupRecord],
    tests: Vec<Run>,
}

/// Name, verdict, CPU milliseconds, KiB, summary and report. A text is its index in `texts`.
#[derive(Serialize)]
struct Run(usize, Verdict, f64, u64, usize, usize);

#[derive(Default)]
struct Texts(HashMap<String, usize>);

impl Texts {
    fn index(&mut self, text: &str) -> usize {
        let next = self.0.len();
        (self.0.get(text).copied())
            .unwrap_or_else(|| *self.0.entry(text.to_owned()).or_insert(next))
    }

    fn into_list(self) -> Vec<String> {
        let mut texts: Vec<(String, usize)> = self.0.into_iter().collect();
        texts.sort_unstable_by_key(|(_, index)| *index);
        texts.into_iter().map(|(text, _)| text).collect()
    }
}

/// Safe inside a `script` element.
pub(super) fn json(document: &Document, table: &Table<'_>) -> String {
    let graded = || {
        document
            .grading
            .iter()
            .flat_map(|grading| &grading.problems)
    };
    let column = |id: &&str| Column {
        id: line(id).into(),
        title: graded()
            .find(|one| one.problem == *id)
            .and_then(|one| Some(line(one.title.as_ref()?).into())),
    };
    let mut texts = Texts::default();
    let ranks: HashMap<&str, usize> = table
        .ranked()
        .into_iter()
        .map(|(rank, row)| (row.name, rank))
        .collect();
    let rows = table.rows.iter().map(|row| Line {
        name: line(row.name).into(),
        rank: ranks[row.name],
        total: row.known_total(),
        max: row.max_total(),
        cells: (row.cells.iter())
            .map(|record| record.map(|record| cell(record, &mut texts)))
            .collect(),
    });
    let data = Data {
        is_class: document.grading.is_some(),
        is_verified: !document.problems.is_empty(),
        problems: table.problems.iter().map(column).collect(),
        rows: rows.collect(),
        texts: texts.into_list(),
    };
    (serde_json::to_string(&data).expect("plain data is JSON")).replace('<', r"\u003c")
}

fn cell<'a>(record: &'a SubmissionRecord, texts: &mut Texts) -> Cell<'a> {
    let run = |test: &TestRecord| {
        let said = test.summary.as_ref().or(test.message.as_ref());
        let report = if test.verdict.is_failure() {
            report(test)
        } else {
            String::new()
        };
        Run(
            texts.index(&line(&test.name)),
            test.verdict,
            test.cpu_ms,
            test.memory_kib,
            texts.index(&line(
                said.and_then(|said| said.lines().next())
                    .unwrap_or_default(),
            )),
            texts.index(&report),
        )
    };
    Cell {
        file: line(&record.name).into(),
        language: record.language.as_deref(),
        verdict: standing(record),
        label: label(record),
        words: in_words(record),
        score: (!record.has_judge_error()).then_some(record.score),
        max: record.max_score,
        limits: record.limits,
        message: (record
            .message
            .as_deref()
            .filter(|_| label(record) == standing(record).to_string()))
        .map(escape_lines),
        faults: record
            .faults
            .iter()
            .map(|fault| escape_lines(fault))
            .collect(),
        doubt: doubt(record),
        groups: &record.groups,
        tests: record.tests.iter().map(run).collect(),
    }
}
