//! A class's results in a terminal. Nothing here tells of a test's data.

use std::collections::BTreeMap;
use std::path::Path;

use super::marks::{remark, some_of, unmatched};
use super::outcome::{doubt, in_words, label, line, standing};
use super::style::{BAD, FAINT, GOOD, STRONG, paint};
use super::text::{clip, count, number, pad, points, width as width_of, wrap};
use super::verdicts::{score_of, style_of};
use crate::problem::Verdict;
use crate::results::{Document, Move, Obstacle, Row, SubmissionRecord, Table};

const MOST_ROWS: usize = 60;
const MOST_REMARKS: usize = 20;
const WIDEST_NAME: usize = 32;

pub(crate) fn workload(to_judge: usize, unchanged: usize) -> String {
    match (to_judge, unchanged) {
        (_, 0) => format!("{} to judge\n", count(to_judge as u64, "submission")),
        _ => format!(
            "{} to judge, {} unchanged\n",
            count(to_judge as u64, "submission"),
            number(unchanged as u64)
        ),
    }
}

/// Starts with a blank line.
pub(crate) fn render(document: &Document, width: usize) -> String {
    let table = Table::of(document);
    let mut text = format!("\n{}", rows(&table, width));
    let mut not_run: Vec<&SubmissionRecord> = (document.submissions.iter())
        .filter(|record| record.not_run.is_some() && record.verdict != Verdict::JudgeError)
        .collect();
    // What is missing is the least news, so it is the first to be left out.
    not_run.sort_by_key(|record| record.not_run == Some(Obstacle::Missing));
    let not_run: Vec<String> = (not_run.iter())
        .map(|record| {
            format!(
                "{}, {}: {}",
                line(record.owner()),
                line(&record.problem),
                in_words(record)
            )
        })
        .collect();
    text += &section("not run:", &not_run, MOST_REMARKS, width);
    let doubtful = |record: &SubmissionRecord| {
        let doubt = doubt(record)?;
        Some(format!(
            "{}, {}: {doubt}",
            line(record.owner()),
            line(&record.problem)
        ))
    };
    let doubts: Vec<String> = document.submissions.iter().filter_map(doubtful).collect();
    text += &section(
        "check that the right file was judged:",
        &doubts,
        MOST_REMARKS,
        width,
    );
    text += &for_the_teacher(document, width);
    let part = (document
        .grading
        .as_ref()
        .and_then(|grading| grading.shard.as_ref()))
    .map_or(String::new(), |shard| {
        format!("part {}/{}: ", shard.index, shard.count)
    });
    text + "\n" + &wrap(&format!("{part}{}", statistics(&table)), 0, width)
}

/// Lateness, adjustments, the roster and equal sources.
fn for_the_teacher(document: &Document, width: usize) -> String {
    let remarks = Vec::from_iter(document.submissions.iter().filter_map(|record| {
        let remark = remark(record)?;
        Some(format!(
            "{}, {}: {remark}",
            line(record.owner()),
            line(&record.problem)
        ))
    }));
    let strangers = document
        .course()
        .into_iter()
        .flat_map(|course| &course.unmatched);
    let strangers = Vec::from_iter(
        strangers.map(|work| format!("{}: {}", line(&work.author), unmatched(work))),
    );
    let same = Vec::from_iter(document.same_sources().iter().map(|group| {
        format!(
            "{}: {}",
            line(&group.problem),
            some_of(&group.authors, group.authors.len())
        )
    }));
    section(
        "late or adjusted (a * marks what is not the judged score):",
        &remarks,
        MOST_REMARKS,
        width,
    ) + &section(
        "work that is matched to nobody:",
        &strangers,
        usize::MAX,
        width,
    ) + &section(
        "the same source, but for comments, spacing and names:",
        &same,
        MOST_REMARKS,
        width,
    )
}

fn rows(table: &Table<'_>, width: usize) -> String {
    let cell = |cell: &Option<&SubmissionRecord>| match cell {
        None => String::new(),
        Some(record) if record.marking.mark.is_some() => format!(
            "{} {:>6}*",
            pad(&paint(style_of(standing(record)), label(record)), 3),
            points(record.mark())
        ),
        Some(record) if record.not_run.is_some() || record.has_judge_error() => {
            paint(style_of(standing(record)), label(record))
        }
        Some(record) => format!(
            "{} {:>6}",
            pad(&paint(style_of(record.verdict), record.verdict), 3),
            points(record.score)
        ),
    };
    let name = |text: &str| clip(&line(text), WIDEST_NAME);
    let heading = ["author"].iter().chain(&table.problems).chain(&["total"]);
    let mut lines: Vec<Vec<String>> = vec![heading.map(|text| paint(FAINT, name(text))).collect()];
    for row in table.rows.iter().take(MOST_ROWS) {
        let total: String = paint(STRONG, row.known_total().map_or("?".into(), points));
        lines.push(
            [name(row.name)]
                .into_iter()
                .chain(row.cells.iter().map(cell))
                .chain([total])
                .collect(),
        );
    }
    let widest = |column: usize| {
        lines
            .iter()
            .map(|cells| width_of(&cells[column]))
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..table.problems.len() + 2).map(widest).collect();
    // The total matters more than the problems that do not fit before it.
    let last = widths.len() - 1;
    let room = width.saturating_sub(widths[last] + 2).max(widths[0] + 4);
    let joined = |cells: &Vec<String>| {
        let padded: Vec<String> = cells[..last]
            .iter()
            .zip(&widths)
            .map(|(cell, width)| pad(cell, *width))
            .collect();
        let gap = " ".repeat(2 + widths[last] - width_of(&cells[last]));
        format!("{}{gap}{}\n", clip(&padded.join("   "), room), cells[last])
    };
    let mut text: String = lines.iter().map(joined).collect();
    if table.rows.len() > MOST_ROWS {
        text += &format!(
            "… and {}\n",
            count((table.rows.len() - MOST_ROWS) as u64, "more author")
        );
    }
    text
}

/// "3 authors: mean 50, median 40, 1 with full marks".
pub(super) fn statistics(table: &Table<'_>) -> String {
    let authors = count(table.rows.len() as u64, "author");
    let graded = || table.rows.iter().filter(|row| !row.has_judge_error());
    let mut totals: Vec<f64> = graded().map(Row::total).collect();
    totals.sort_by(f64::total_cmp);
    if totals.len() < 2 {
        return authors;
    }
    let mean = totals.iter().sum::<f64>() / totals.len() as f64;
    let median = totals[(totals.len() - 1) / 2].midpoint(totals[totals.len() / 2]);
    let full = graded().filter(|row| row.max_total().is_some_and(|max| row.total() >= max));
    format!(
        "{authors}: mean {}, median {}, {} with full marks",
        points(mean),
        points(median),
        number(full.count() as u64)
    )
}

/// Empty, or starting with a blank line.
fn section(heading: &str, items: &[String], most: usize, width: usize) -> String {
    if items.is_empty() {
        return String::new();
    }
    let item = |item: &String| format!("  {}", wrap(item, 4, width).trim_start());
    let mut text =
        format!("\n{heading}\n") + &items.iter().take(most).map(item).collect::<String>();
    if items.len() > most {
        text += &format!("  … and {} more\n", number((items.len() - most) as u64));
    }
    text
}

/// Every one is listed, since the next run will know nothing of them.
pub(crate) fn moved(moves: &[Move], width: usize) -> String {
    let item = |one: &Move| {
        let style = if one.to > one.from { GOOD } else { BAD };
        format!(
            "{}, {}: {} -> {}",
            line(&one.author),
            line(&one.problem),
            points(one.from),
            paint(style, points(one.to))
        )
    };
    let items: Vec<String> = moves.iter().map(item).collect();
    section(
        &format!("{} moved:", count(moves.len() as u64, "score")),
        &items,
        usize::MAX,
        width,
    )
}

pub(crate) fn below(rows: &[&Row<'_>], threshold: &str, width: usize) -> String {
    let item = |row: &&Row<'_>| {
        format!(
            "{}: {}",
            line(row.name),
            score_of(row.total(), row.max_total())
        )
    };
    let items: Vec<String> = rows.iter().map(item).collect();
    section(
        &format!("below the minimum score of {threshold}:"),
        &items,
        MOST_REMARKS,
        width,
    )
}

pub(crate) fn written(out: &Path) -> String {
    let folder = line(&out.join("").to_string_lossy()).into_owned();
    format!("\nin {folder}: report.html, grades.csv, feedback/, junit.xml, results.json\n")
}

/// The other files that [`written`] leaves out. Empty where there are none.
pub(crate) fn also_written(document: &Document) -> String {
    let has_sources = document
        .submissions
        .iter()
        .any(|it| !it.origin.sources.is_empty());
    let mut files = Vec::from_iter(has_sources.then(|| "sources/".to_owned()));
    if let Some(course) = document.course() {
        let gradebook = course.gradebook.as_ref();
        files.extend(
            gradebook.map(|it| format!("gradebook.csv to import into {}", line(&it.system))),
        );
        files.extend((!course.moodle_ids.is_empty()).then(|| "feedback.zip for Moodle".into()));
    }
    match files.join(", ") {
        files if files.is_empty() => files,
        files => format!("and {files}\n"),
    }
}

/// One line a cause, since a broken checker or a lacking compiler fails many alike. Not escaped.
pub(crate) fn judge_errors(document: &Document) -> String {
    let mut causes: BTreeMap<(&str, String), Vec<&str>> = BTreeMap::new();
    for record in document
        .submissions
        .iter()
        .filter(|record| record.has_judge_error())
    {
        let failed = record
            .tests
            .iter()
            .find(|test| test.verdict == Verdict::JudgeError);
        let cause = match failed {
            Some(test) if test.public => format!(
                "{}: {}",
                in_words(record),
                test.summary.as_deref().unwrap_or_default()
            ),
            Some(_) => format!("{}, which report.html explains", in_words(record)),
            None => record
                .message
                .iter()
                .flat_map(|message| message.lines().take(8))
                .collect::<Vec<&str>>()
                .join("\n    "),
        };
        causes
            .entry((&record.problem, cause))
            .or_default()
            .push(record.owner());
    }
    let total = causes.values().map(Vec::len).sum::<usize>();
    let mut text = format!(
        "{} could not be judged, and the same command tries again",
        count(total as u64, "submission")
    );
    for ((problem, cause), owners) in causes.iter().take(MOST_REMARKS) {
        let others = match owners.len() {
            1 => String::new(),
            all => format!(" and {} more", all - 1),
        };
        text += &format!("\n  {}{others}, {problem}: {cause}", owners[0]);
    }
    text
}
