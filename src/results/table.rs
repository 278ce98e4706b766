//! A document's records as a table: a row an author, a column a problem.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::{Document, SubmissionRecord};

pub(crate) struct Table<'a> {
    pub problems: Vec<&'a str>,
    /// In the document's order.
    pub rows: Vec<Row<'a>>,
    /// The patterns of the tests that count, if not all do.
    pub only: &'a [String],
}

pub(crate) struct Row<'a> {
    pub name: &'a str,
    /// One a problem. Results that were merged from different classes leave gaps.
    pub cells: Vec<Option<&'a SubmissionRecord>>,
    /// In a class, the problems of those gaps.
    pub gaps: Vec<Gap<'a>>,
    /// Those that do not count.
    pub attempts: Vec<&'a SubmissionRecord>,
}

/// A problem that an author has no result for. It earns nothing, and counts in the best total.
pub(crate) struct Gap<'a> {
    pub problem: &'a str,
    max_score: Option<f64>,
}

/// A score that differs from the one that the last complete run gave.
#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct Move {
    pub author: String,
    pub problem: String,
    pub from: f64,
    pub to: f64,
}

impl<'a> Table<'a> {
    pub fn of(document: &'a Document) -> Self {
        let graded = document
            .grading
            .iter()
            .flat_map(|grading| &grading.problems);
        let named = (graded.map(|one| &one.problem))
            .chain(document.submissions.iter().map(|record| &record.problem));
        let mut problems = Vec::new();
        let mut columns = HashMap::new();
        for problem in named.map(String::as_str) {
            columns.entry(problem).or_insert_with(|| {
                problems.push(problem);
                problems.len() - 1
            });
        }
        let mut rows: Vec<Row<'a>> = Vec::new();
        let mut places = HashMap::new();
        let mut maxima: Vec<Option<f64>> = vec![None; problems.len()];
        for record in &document.submissions {
            let name = record.owner();
            let place = *places.entry(name).or_insert_with(|| {
                let cells = vec![None; problems.len()];
                rows.push(Row {
                    name,
                    cells,
                    gaps: Vec::new(),
                    attempts: Vec::new(),
                });
                rows.len() - 1
            });
            let column = columns[record.problem.as_str()];
            rows[place].cells[column] = Some(record);
            maxima[column] = record.max_score;
        }
        for record in &document.attempts {
            if let Some(place) = places.get(record.owner()) {
                rows[*place].attempts.push(record);
            }
        }
        for row in rows.iter_mut().filter(|_| document.grading.is_some()) {
            let empty = (0..problems.len()).filter(|column| row.cells[*column].is_none());
            row.gaps.extend(empty.map(|column| Gap {
                problem: problems[column],
                max_score: maxima[column],
            }));
        }
        Self {
            problems,
            rows,
            only: document.only(),
        }
    }

    /// The best total first, each with its rank. Equal totals share one, and unknown ones come last.
    pub fn ranked(&self) -> Vec<(usize, &Row<'a>)> {
        let mut rows: Vec<(f64, &Row<'a>)> = self
            .rows
            .iter()
            .map(|row| (row.known_total().unwrap_or(f64::MIN), row))
            .collect();
        rows.sort_by(|left, right| right.0.total_cmp(&left.0));
        let rank = |total: f64| rows.partition_point(|(other, _)| *other > total) + 1;
        rows.iter()
            .map(|(total, row)| (rank(*total), *row))
            .collect()
    }
}

impl<'a> Row<'a> {
    pub fn records(&self) -> impl Iterator<Item = &'a SubmissionRecord> {
        self.cells.iter().flatten().copied()
    }

    pub fn total(&self) -> f64 {
        rounded(self.records().map(SubmissionRecord::mark).sum())
    }

    /// `None` while the judge owes a score.
    pub fn known_total(&self) -> Option<f64> {
        (!self.has_judge_error()).then(|| self.total())
    }

    /// `None` if a problem has no best score.
    pub fn max_total(&self) -> Option<f64> {
        let maxima = self
            .records()
            .map(|record| record.max_score)
            .chain(self.gaps.iter().map(|gap| gap.max_score));
        maxima.sum::<Option<f64>>().map(rounded)
    }

    /// Whether the judge owes a score that the teacher has not given.
    pub fn has_judge_error(&self) -> bool {
        self.records().any(|record| record.known_mark().is_none())
    }
}

/// Coarser than a score is stored, so that a third and two thirds of 100 tie with 100.
fn rounded(total: f64) -> f64 {
    (total * 1e4).round() / 1e4 + 0.0
}

/// A score that the judge failed to find has not moved.
pub(crate) fn moves(before: &Document, after: &Document) -> Vec<Move> {
    let earlier: HashMap<_, _> = (before.submissions.iter())
        .filter_map(|record| Some((record.key(), record.known_mark()?)))
        .collect();
    let moved = |record: &SubmissionRecord| {
        let (from, to) = (*earlier.get(&record.key())?, record.known_mark()?);
        (rounded(from) != rounded(to)).then(|| Move {
            author: record.owner().to_owned(),
            problem: record.problem.clone(),
            from,
            to,
        })
    };
    after.submissions.iter().filter_map(moved).collect()
}

/// The results of `before` whose author, problem or tests `after` leaves out.
pub(crate) fn dropped<'a>(before: &'a Document, after: &Document) -> Vec<&'a SubmissionRecord> {
    if !after.only().is_empty() && after.only() != before.only() {
        return before.submissions.iter().collect();
    }
    let part = |document: &Document| {
        let shard = document.grading.as_ref()?.shard.as_ref()?;
        Some((shard.index, shard.count))
    };
    // Authors move from part to part whenever the class changes.
    let is_same_part = part(before).is_some() && part(before) == part(after);
    let problems = Table::of(after).problems;
    let kept = HashSet::<_>::from_iter(after.submissions.iter().map(SubmissionRecord::key));
    // A roster gives the same work another author.
    let uploads = HashSet::<_>::from_iter(
        after
            .submissions
            .iter()
            .map(|it| (it.uploader(), &it.problem)),
    );
    (before.submissions.iter())
        .filter(|it| it.origin.id.is_some() || !uploads.contains(&(it.uploader(), &it.problem)))
        .filter(|record| !(is_same_part && problems.contains(&record.problem.as_str())))
        .filter(|record| !kept.contains(&record.key()))
        .collect()
}
