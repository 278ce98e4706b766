//! What the page's script reads.

use std::collections::HashMap;

use serde::Serialize;

use super::cell::{Cell, Cells};
use crate::report::marks;
use crate::report::outcome::line;
use crate::results::{Document, Row, SubmissionRecord, Table};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    is_class: bool,
    is_verified: bool,
    problems: Vec<Column>,
    rows: Vec<Line<'a>>,
    /// A problem and rows, by their indexes.
    same_sources: Vec<(usize, Vec<usize>)>,
    texts: Vec<String>,
}

#[derive(Serialize)]
struct Column {
    id: String,
    title: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    name: String,
    id: Option<String>,
    uploaded_as: Option<&'a str>,
    /// Why it has no row of the roster.
    unmatched: Option<String>,
    rank: usize,
    /// `None` while the judge owes a score.
    total: Option<f64>,
    max: Option<f64>,
    cells: Vec<Option<Cell<'a>>>,
}

/// Safe inside a `script` element.
pub(super) fn embedded(data: &impl Serialize) -> String {
    (serde_json::to_string(data).expect("plain data is JSON")).replace('<', r"\u003c")
}

pub(super) fn json(document: &Document, table: &Table<'_>) -> String {
    let graded = || document.grading.iter().flat_map(|it| &it.problems);
    let column = |id: &&str| Column {
        id: line(id).into(),
        title: (graded().find(|one| one.problem == *id))
            .and_then(|one| Some(line(one.title.as_ref()?).into())),
    };
    let mut cells = Cells::default();
    embedded(&Data {
        is_class: document.grading.is_some(),
        is_verified: !document.problems.is_empty(),
        problems: table.problems.iter().map(column).collect(),
        rows: lines(document, table, &mut cells),
        same_sources: same_sources(document, table),
        texts: cells.texts.into_list(),
    })
}

fn lines<'a>(document: &'a Document, table: &Table<'a>, cells: &mut Cells) -> Vec<Line<'a>> {
    let ranks = HashMap::<_, _>::from_iter(
        table
            .ranked()
            .into_iter()
            .map(|(rank, row)| (row.name, rank)),
    );
    let unmatched = document.course().into_iter().flat_map(|it| &it.unmatched);
    let unmatched = HashMap::<_, _>::from_iter(unmatched.map(|it| (it.author.as_str(), it)));
    let mut attempts = HashMap::<_, Vec<_>>::new();
    for record in &document.attempts {
        attempts
            .entry((record.owner(), &record.problem))
            .or_default()
            .push(record);
    }
    let mut cell = |record: &'a SubmissionRecord| {
        let others = attempts.get(&(record.owner(), &record.problem));
        let mut cell = cells.of(record);
        cell.others = others
            .into_iter()
            .flatten()
            .map(|it| cells.of(it))
            .collect();
        cell
    };
    let of_row = |row: &Row<'a>| Line {
        name: line(row.name).into(),
        id: (row.records().find_map(|it| it.origin.author_id.as_deref())).map(|id| line(id).into()),
        uploaded_as: row
            .records()
            .find_map(|it| it.origin.uploaded_as.as_deref()),
        unmatched: unmatched.get(row.name).map(|it| marks::unmatched(it)),
        rank: ranks[row.name],
        total: row.known_total(),
        max: row.max_total(),
        cells: row.cells.iter().map(|it| it.map(&mut cell)).collect(),
    };
    table.rows.iter().map(of_row).collect()
}

fn same_sources(document: &Document, table: &Table<'_>) -> Vec<(usize, Vec<usize>)> {
    let rows = HashMap::<_, _>::from_iter(table.rows.iter().map(|row| row.name).zip(0..));
    let problems = HashMap::<_, _>::from_iter(table.problems.iter().copied().zip(0..));
    let groups = document.same_sources().into_iter().map(|group| {
        let authors = group.authors.iter().map(|author| rows[author.as_str()]);
        (problems[group.problem.as_str()], authors.collect())
    });
    groups.collect()
}
