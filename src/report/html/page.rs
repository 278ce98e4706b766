//! The page's markup.

use super::markup::{escaped, plain_table};
use super::{contest, data};
use crate::contest::Review;
use crate::report::marks::remark;
use crate::report::outcome::{in_words, label, standing};
use crate::report::scoreboard::statistics;
use crate::report::text::{count, points};
use crate::results::{Document, Row, SubmissionRecord, Table};

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("script/parts.js"),
    include_str!("script/address.js"),
    include_str!("script/table.js"),
    include_str!("script/detail.js"),
    include_str!("script/authors.js"),
    include_str!("script/tests.js"),
    include_str!("script/class.js"),
    include_str!("script/contest.js"),
    include_str!("script/start.js"),
);

/// Should text ever get in as markup, it still could not fetch or send anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

pub(crate) fn render(document: &Document) -> String {
    let ((title, subtitle), scoreboard, data) = match Review::of(document) {
        Some(review) => (
            contest::headings(&review),
            contest::standings(&review),
            contest::json(&review),
        ),
        None => {
            let table = Table::of(document);
            (
                headings(document, &table),
                scoreboard(&table),
                data::json(document, &table),
            )
        }
    };
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<title>{title}</title>
<style>
{STYLE}</style>
<script>document.documentElement.className = "scripted";</script>
</head>
<body>
<header><h1>{title}</h1><p>{subtitle}</p></header>
{findings}{times}<main><div class="unscripted">
{scoreboard}<p class="faint">Sorting, the tests, the reports of failures and the sources need JavaScript.</p>
</div></main>
<script type="application/json" id="data">{data}</script>
<script>
{SCRIPT}</script>
</body>
</html>
"#,
        title = escaped(&title),
        subtitle = escaped(&subtitle),
        findings = findings(document),
        times = super::times::section(document),
    )
}

fn headings(document: &Document, table: &Table<'_>) -> (String, String) {
    let problems = match table.problems.len() {
        1..=3 => table.problems.join(", "),
        all => count(all as u64, "problem"),
    };
    let solutions = count(document.submissions.len() as u64, "solution");
    match (&document.grading, &document.submissions[..]) {
        (Some(grading), _) => {
            let part = (grading.shard.as_ref())
                .map(|shard| format!(", part {}/{}", shard.index, shard.count));
            (
                format!("Grades for {problems}{}", part.unwrap_or_default()),
                statistics(table),
            )
        }
        _ if !document.problems.is_empty() => {
            let faults: usize = document
                .problems
                .iter()
                .map(|problem| problem.faults.len())
                .sum();
            let checked = count(document.problems.len() as u64, "problem");
            (
                format!("Verification of {checked}"),
                format!("{solutions}, {}", count(faults as u64, "fault")),
            )
        }
        (None, [only]) => (only.name.clone(), format!("on {problems}")),
        (None, _) => (format!("Results for {problems}"), solutions),
    }
}

fn findings(document: &Document) -> String {
    let mut items = String::new();
    for problem in &document.problems {
        for (class, kind, texts) in [
            ("WA", "fault", &problem.faults),
            ("TLE", "warning", &problem.warnings),
        ] {
            for text in texts {
                let text: Vec<String> = text.lines().map(escaped).collect();
                items += &format!(
                    "<li><span class=\"badge {class}\">{kind}</span><span>{}: {}</span></li>\n",
                    escaped(&problem.problem),
                    text.join("\n")
                );
            }
        }
    }
    if items.is_empty() {
        items
    } else {
        format!("<ul class=\"findings\">\n{items}</ul>\n")
    }
}

fn scoreboard(table: &Table<'_>) -> String {
    let known = |score: Option<f64>| score.map_or("?".into(), points);
    let result = |record: &SubmissionRecord| {
        format!(
            "<span class=\"badge {}\" title=\"{}\">{}</span> {}{}",
            standing(record),
            escaped(&in_words(record)),
            label(record),
            known(record.known_mark()),
            remark(record).map_or(String::new(), |it| format!(" ({})", escaped(&it)))
        )
    };
    let row = |row: &Row<'_>| {
        let max = row.max_total().map(|max| format!(" / {}", points(max)));
        let mut cells = vec![
            escaped(row.name),
            known(row.known_total()) + &max.unwrap_or_default(),
        ];
        cells.extend(
            row.cells
                .iter()
                .map(|it| it.map(result).unwrap_or_default()),
        );
        cells
    };
    plain_table(
        &[&["Name", "Total"], &table.problems[..]].concat(),
        table.rows.iter().map(row),
    )
}
