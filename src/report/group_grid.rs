//! The table of a problem's solutions against its groups.

use super::style::{FAINT, paint};
use super::text::{clip_start, escape, pad, points, width as width_of};
use super::verdicts::style_of;
use crate::files::Time;
use crate::judge::{GroupScore, Judgement, Tried};
use crate::problem::{Group, Problem, Verdict};

/// With more, the groups are hardly subtasks, and the table of tests says as much.
const MOST_GROUPS: usize = 30;
const WIDEST_HEADING: usize = 20;
/// Where the table of tests has a solution's status.
const INDENT: usize = 5;
const GAP: usize = 2;

/// Empty, or starting with a blank line. Columns that do not fit go on in a further table.
pub(crate) fn grid(problem: &Problem, tried: &[Tried<'_>], width: usize) -> String {
    let groups = problem.subtasks();
    let judged = tried.iter().map(|one| &one.judgement);
    let judged = Vec::from_iter(judged.filter(|judgement| judgement.not_run.is_none()));
    if judged.is_empty() || !(2..=MOST_GROUPS).contains(&groups.len()) {
        return String::new();
    }
    let name = |it: &&Judgement| clip_start(&escape(it.name.as_bytes()), width / 2);
    let headings = ["group", "points"].map(|text| paint(FAINT, text));
    let names = padded(
        headings
            .into_iter()
            .chain(judged.iter().map(name))
            .collect(),
    );
    let mut tables: Vec<Vec<String>> = Vec::new();
    for column in groups.iter().map(|group| column(group, &judged)) {
        let has_room =
            |rows: &Vec<String>| INDENT + width_of(&rows[0]) + width_of(&column[0]) <= width + GAP;
        if !tables.last().is_some_and(has_room) {
            tables.push(names.clone());
        }
        let rows = tables.last_mut().into_iter().flatten();
        rows.zip(column).for_each(|(row, cell)| *row += &cell);
    }
    let line = |row: &String| format!("{:INDENT$}{}\n", "", row.trim_end());
    let table = |rows: &Vec<String>| format!("\n{}", String::from_iter(rows.iter().map(line)));
    tables.iter().map(table).collect()
}

fn padded(cells: Vec<String>) -> Vec<String> {
    let widest = cells.iter().map(|cell| width_of(cell)).max().unwrap_or(0);
    cells.iter().map(|cell| pad(cell, widest + GAP)).collect()
}

fn score_in<'a>(group: &Group, judgement: &'a Judgement) -> Option<&'a GroupScore> {
    judgement.groups.iter().find(|it| it.name == group.name)
}

fn column(group: &Group, judged: &[&Judgement]) -> Vec<String> {
    let tests = group.tests();
    let cell = |judgement: &&Judgement| {
        let earned = score_in(group, judgement)?;
        let mut text = paint(style_of(earned.verdict), format!("{:3}", earned.verdict));
        if earned.verdict == Verdict::Skipped {
            return Some(text);
        }
        let results = tests.iter().filter_map(|at| judgement.tests.get(*at));
        text += &format!(" {}", Time(results.map(|it| it.usage.cpu).max()?));
        let is_plain = if earned.verdict == Verdict::Accepted {
            Some(earned.score) == earned.max_score
        } else {
            earned.score == 0.0
        };
        if !is_plain {
            text += &format!(" ({})", points(earned.score));
        }
        Some(text)
    };
    let name = group.name.strip_prefix("secret/").unwrap_or(&group.name);
    let most = score_in(group, judged[0]).and_then(|it| it.max_score);
    let headings = [
        clip_start(&escape(name.as_bytes()), WIDEST_HEADING),
        most.map(points).unwrap_or_default(),
    ];
    let cells = judged.iter().map(|it| cell(it).unwrap_or_default());
    padded(
        headings
            .map(|it| paint(FAINT, it))
            .into_iter()
            .chain(cells)
            .collect(),
    )
}
