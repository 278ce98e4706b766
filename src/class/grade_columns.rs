//! Chooses the columns of an exported gradebook that get the marks.

use std::sync::LazyLock;

use regex::Regex;

use super::notices::listed;
use super::roster::{Export, Roster, points_possible};
use super::sheet::{decimal, heading};
use crate::files::Naming;
use crate::results::{GradeColumn, Gradebook, GradebookRow};

/// `Homework 1 (4711)`.
static CANVAS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?<title>.*) \(\d+\)"));
/// `Homework 1 [Total Pts: 10 Score] |4711`. A sum of other columns has `up to` before its points.
static BLACKBOARD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?<title>.*?) *(?:\[[^\[:]*: *(?<max>\d[\d.,]*) *(?<kind>[^\]]*)\] *(?:\|\d+)?| \|\d+)",
    )
});
/// `Assignment: Homework 1 (Real)`.
static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:[^:]+: (?<title>.*?)(?: \((?<kind>real|percentage|letter)\))?|(?<manual>.*) \(real\))",
    )
});

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i)^{text}$")).expect("the pattern is valid")
}

struct Assignment {
    index: usize,
    title: String,
    max: Option<f64>,
}

/// Why a gradebook cannot be filled in.
pub(super) enum Unfilled {
    /// The column that was asked for is not there.
    Unknown(String),
    Unclear(String),
}

/// `authors` has the name in the results of each member. `None` for a plain list.
pub(super) fn gradebook(
    roster: &Roster,
    authors: &[String],
    naming: &Naming,
    wanted: Option<&str>,
) -> Result<Option<Gradebook>, Unfilled> {
    let (Some(export), Some(header)) = (roster.export, &roster.sheet.header) else {
        let reason = "--grade-column needs a roster that Moodle, Canvas or Blackboard exported";
        return wanted.map_or(Ok(None), |_| Err(Unfilled::Unknown(reason.into())));
    };
    let width = header.cells.len();
    let rows = std::iter::once(header).chain(&roster.sheet.rows);
    let mut rows = Vec::from_iter(rows.map(|row| {
        GradebookRow {
            author: None,
            cells: (row
                .cells
                .iter()
                .cloned()
                .chain(std::iter::repeat(String::new())))
            .take(width)
            .collect(),
        }
    }));
    for (member, author) in roster.members.iter().zip(authors) {
        member
            .rows
            .iter()
            .for_each(|place| rows[place + 1].author = Some(author.clone()));
    }
    let assignments = assignments(roster, export, &header.cells);
    let column = |one: &Assignment, problem: Option<&String>| GradeColumn {
        index: one.index,
        problem: problem.cloned(),
        max: one.max,
    };
    let titles = || listed(&Vec::from_iter(assignments.iter().map(|one| &one.title)));
    let columns = match (&assignments[..], wanted) {
        ([], _) if matches!(export, Export::MoodleWorksheet { .. }) => {
            return Err(Unfilled::Unclear(
                "the assignment is graded on a scale, and not in points".into(),
            ));
        }
        // Each system offers to make an assignment of a column that it does not know.
        ([], _) => {
            rows.iter_mut()
                .for_each(|row| row.cells.push(String::new()));
            rows[0].cells[width] = wanted.map_or_else(|| naming.ids().join(" + "), str::to_owned);
            let (index, problem, max) = (width, None, None);
            vec![GradeColumn {
                index,
                problem,
                max,
            }]
        }
        (_, Some(wanted)) => {
            let is_whole = |one: &&Assignment| heading(&header.cells[one.index]) == heading(wanted);
            let mut titled = assignments
                .iter()
                .filter(|one| heading(&one.title) == heading(wanted));
            let only = titled.next().filter(|_| titled.next().is_none());
            let found = assignments.iter().find(is_whole).or(only).ok_or_else(|| {
                let headings =
                    Vec::from_iter(assignments.iter().map(|one| &header.cells[one.index]));
                Unfilled::Unknown(format!(
                    "--grade-column {wanted} names no single column of the roster, which has {}",
                    listed(&headings)
                ))
            })?;
            vec![column(found, None)]
        }
        ([only], None) => vec![column(only, None)],
        (_, None) => {
            let of_problem = |(problem, id): (usize, &String)| {
                let is_named = |one: &&Assignment| {
                    naming
                        .problem_of(&one.title)
                        .is_some_and(|(it, _)| it == problem)
                };
                let mut named = assignments.iter().filter(is_named);
                Some(column(
                    named.next().filter(|_| named.next().is_none())?,
                    Some(id),
                ))
            };
            let columns: Option<Vec<_>> = naming.ids().iter().enumerate().map(of_problem).collect();
            columns.ok_or_else(|| {
                Unfilled::Unclear(format!(
                    "the marks could go to {}; choose with --grade-column",
                    titles()
                ))
            })?
        }
    };
    let numbers = rows
        .iter()
        .flat_map(|row| &row.cells)
        .filter(|cell| decimal(cell).is_some());
    let has_decimal_comma = numbers.clone().any(|cell| cell.contains(','))
        && !numbers.clone().any(|cell| cell.contains('.'));
    Ok(Some(Gradebook {
        system: match export {
            Export::MoodleWorksheet { .. } | Export::MoodleGradebook => "Moodle",
            Export::Canvas => "Canvas",
            Export::Blackboard => "Blackboard",
        }
        .into(),
        has_semicolons: roster.sheet.separator == b';',
        has_byte_order_mark: roster.sheet.has_byte_order_mark,
        has_decimal_comma,
        columns,
        rows,
    }))
}

/// The columns that take points.
fn assignments(roster: &Roster, export: Export, header: &[String]) -> Vec<Assignment> {
    let sheet = &roster.sheet;
    let maxima = points_possible(sheet).map(|place| &sheet.rows[place]);
    let assignment = |(index, cell): (usize, &String)| {
        let cell = cell.trim();
        let (title, max) = match export {
            Export::MoodleWorksheet { grade, max } => {
                let is_points = max.is_some() || sheet.column("scale").is_none();
                (index == grade && is_points).then_some(())?;
                (
                    cell,
                    sheet.rows.iter().find_map(|row| maximum(row.cell(max))),
                )
            }
            Export::Canvas => {
                let max = maxima.and_then(|row| maximum(row.cell(index)));
                let title = CANVAS.captures(cell).and_then(|parts| parts.name("title"));
                let is_read_only = maxima.is_some_and(|row| row.cell(index).starts_with('('));
                let title = title.map(|it| it.as_str()).or(max.map(|_| cell));
                (title.filter(|_| !is_read_only)?, max)
            }
            Export::Blackboard => {
                let parts = BLACKBOARD
                    .captures(cell)
                    .filter(|_| !cell.to_lowercase().contains(": up to"))?;
                let part = |name| parts.name(name).map_or("", |part| part.as_str());
                let max = match &*part("kind").to_lowercase() {
                    "text" | "letter" | "complete/incomplete" => return None,
                    "percentage" => Some(100.0),
                    _ => maximum(part("max")),
                };
                (part("title"), max)
            }
            Export::MoodleGradebook => {
                let parts = MOODLE.captures(cell)?;
                let total = |it: &regex::Match<'_>| it.as_str().to_lowercase().ends_with(" total");
                let title = parts
                    .name("title")
                    .or(parts.name("manual").filter(|it| !total(it)))?;
                let is_real = parts
                    .name("kind")
                    .is_none_or(|it| it.as_str().eq_ignore_ascii_case("real"));
                let is_feedback = cell.to_lowercase().contains("feedback");
                (is_real && !is_feedback).then_some((title.as_str(), None))?
            }
        };
        Some(Assignment {
            index,
            title: title.into(),
            max: max.filter(|max| *max > 0.0),
        })
    };
    header.iter().enumerate().filter_map(assignment).collect()
}

/// The systems write at most two decimals here, so a sign before three digits marks thousands.
fn maximum(cell: &str) -> Option<f64> {
    let (whole, decimals) = match cell.rsplit_once(['.', ',']) {
        Some((whole, decimals)) if decimals.len() != 3 || decimals == "000" && whole.len() > 1 => {
            (whole, decimals)
        }
        _ => (cell, "0"),
    };
    decimal(&format!(
        "{}.{decimals}",
        whole.replace(['.', ',', ' ', '\u{a0}'], "")
    ))
    .filter(|_| !cell.is_empty())
}
