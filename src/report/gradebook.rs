//! What goes back to the course's system: its gradebook with the marks, and Moodle's feedback.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use super::csv::BYTE_ORDER_MARK;
use super::feedback;
use crate::results::{Course, GradeColumn, Obstacle, Row, SubmissionRecord, Table};

/// `None` where the roster was no gradebook.
pub(crate) fn render(table: &Table<'_>, course: &Course) -> Option<Vec<u8>> {
    let gradebook = course.gradebook.as_ref()?;
    let rows = HashMap::<_, _>::from_iter(table.rows.iter().map(|row| (row.name, row)));
    let in_doubt = HashSet::<_>::from_iter(course.unmatched.iter().flat_map(|it| &it.candidates));
    let start = if gradebook.has_byte_order_mark {
        BYTE_ORDER_MARK
    } else {
        ""
    };
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .delimiter(if gradebook.has_semicolons { b';' } else { b',' })
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(start));
    for exported in &gradebook.rows {
        let mut cells = exported.cells.clone();
        let author = exported.author.as_ref();
        let row = author.and_then(|author| rows.get(author.as_str()));
        for column in &gradebook.columns {
            let Some((row, cell)) = row.zip(cells.get_mut(column.index)) else {
                continue;
            };
            let is_in_doubt = author.is_some_and(|author| in_doubt.contains(author));
            if let Some(mark) = mark(row, column, cell.trim(), is_in_doubt) {
                let point = if gradebook.has_decimal_comma {
                    ","
                } else {
                    "."
                };
                *cell = ((mark * 100.0).round() / 100.0 + 0.0)
                    .to_string()
                    .replace('.', point);
            }
        }
        writer.write_record(cells).expect("memory can be written");
    }
    Some(writer.into_inner().expect("memory can be written"))
}

/// On the column's scale. `None` leaves the cell as it was `exported`.
fn mark(row: &Row<'_>, column: &GradeColumn, exported: &str, is_in_doubt: bool) -> Option<f64> {
    let counts = |problem: &str| column.problem.as_ref().is_none_or(|own| own == problem);
    let records = || row.records().filter(|record| counts(&record.problem));
    let has_nothing = records().all(|record| {
        record.marking.mark.is_none()
            && (record.not_run == Some(Obstacle::Missing) || is_in_doubt && record.name.is_empty())
    });
    // Canvas has `EX` for a student who is excused, and `N/A` for one who was not set the work.
    let is_excused = ["ex", "n/a"].contains(&&*exported.to_lowercase());
    let has_mark = exported.contains(|sign: char| sign.is_ascii_digit());
    if is_excused
        || has_nothing && (is_in_doubt || has_mark)
        || row.gaps.iter().any(|gap| counts(gap.problem))
    {
        return None;
    }
    records().next()?;
    let total: f64 = records()
        .map(SubmissionRecord::known_mark)
        .sum::<Option<_>>()?;
    let best: Option<f64> = records().map(|record| record.max_score).sum();
    let scale = column.max.zip(best.filter(|best| *best > 0.0));
    Some(scale.map_or(total, |(max, best)| total * max / best))
}

/// For Moodle's "Upload multiple feedback files in a zip". `None` without a student of Moodle's.
pub(crate) fn feedback_zip(table: &Table<'_>, course: &Course) -> Option<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut given = HashSet::new();
    for row in &table.rows {
        let ids = course.moodle_ids.get(row.name).into_iter().flatten();
        for id in ids.filter(|id| id.parse::<u64>().is_ok() && given.insert(*id)) {
            // Moodle finds the number after the first underscore, and skips a hidden file.
            let name = feedback::portable(row.name).replace(['_', '~'], " ");
            let name = format!("{}_{id}_assignsubmission_file_feedback.txt", name.trim());
            (zip.start_file(name, SimpleFileOptions::DEFAULT)).expect("no two names are alike");
            (zip.write_all(feedback::render(row).as_bytes())).expect("memory can be written");
        }
    }
    let bytes = zip.finish().expect("memory can be written").into_inner();
    (!given.is_empty()).then_some(bytes)
}
