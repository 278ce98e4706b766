//! The grades as a spreadsheet.

use super::marks::{flags, remark};
use super::outcome::{PARTS_OF_NAMES, doubt, in_words, line};
use super::text::points;
use crate::results::{Document, Origin, Row, SubmissionRecord, Table};

/// Without it, Excel reads the file in the machine's old encoding.
pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A cell that starts with one of these is a formula.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

type Field = fn(&Origin) -> &Option<String>;

const IDENTITIES: [(&str, Field); 2] = [
    ("id", |origin| &origin.author_id),
    ("email", |origin| &origin.author_email),
];

/// The columns of ids and emails come last, and only where someone has one.
pub(crate) fn render(document: &Document, table: &Table<'_>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    let is_known = |(_, field): &(_, Field)| {
        document
            .submissions
            .iter()
            .any(|it| field(&it.origin).is_some())
    };
    let identities = Vec::from_iter(IDENTITIES.into_iter().filter(is_known));
    let problems = table.problems.iter().map(|problem| text(problem));
    let header: Vec<String> = ["author".into()]
        .into_iter()
        .chain(problems)
        .chain(["total", "notes"].map(String::from))
        .chain(identities.iter().map(|(heading, _)| (*heading).into()))
        .collect();
    let flags = flags(document);
    let rows = table.rows.iter().map(|row| {
        let mut cells = cells(
            row,
            table.only,
            flags.get(row.name).map_or(&[], Vec::as_slice),
        );
        for (_, field) in &identities {
            let known = row
                .records()
                .find_map(|record| field(&record.origin).as_deref());
            cells.push(text(known.unwrap_or_default()));
        }
        cells
    });
    for cells in [header].into_iter().chain(rows) {
        writer
            .write_record(cells)
            .expect("the rows are of one length");
    }
    writer.into_inner().expect("memory can be written")
}

/// A score that the judge failed to find is left blank, so that it is not taken for a low one.
fn cells(row: &Row<'_>, only: &[String], flags: &[String]) -> Vec<String> {
    let score = |cell: &Option<&SubmissionRecord>| {
        cell.and_then(SubmissionRecord::known_mark)
            .map_or(String::new(), points)
    };
    let mut notes = Vec::new();
    if !only.is_empty() {
        notes.push(format!("graded only on {}", only.join(", ")));
    }
    for record in row.records() {
        let has_no_run = record.not_run.is_some() || record.has_judge_error();
        let remarks = has_no_run
            .then(|| in_words(record))
            .into_iter()
            .chain(doubt(record))
            .chain(remark(record));
        notes.extend(remarks.map(|remark| format!("{}: {remark}", record.problem)));
    }
    notes.extend(
        row.gaps
            .iter()
            .map(|gap| format!("{}: no result", gap.problem)),
    );
    notes.extend_from_slice(flags);
    let mut cells = vec![text(row.name)];
    cells.extend(row.cells.iter().map(score));
    cells.push(row.known_total().map_or(String::new(), points));
    cells.push(text(&notes.join(" | ")));
    cells
}

/// Where decimals have a comma, a spreadsheet starts a new cell after a semicolon too.
fn text(cell: &str) -> String {
    let guarded = |part: &str| {
        if part
            .trim_start_matches(|sign| [' ', '"'].contains(&sign) || PARTS_OF_NAMES.contains(&sign))
            .starts_with(FORMULA_SIGNS)
        {
            format!("'{part}")
        } else {
            part.to_owned()
        }
    };
    line(cell)
        .split(';')
        .map(guarded)
        .collect::<Vec<String>>()
        .join(";")
}
