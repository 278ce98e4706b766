//! Annotations and the job summary of GitHub Actions.

use std::borrow::Cow;

use super::outcome::{doubt, in_words, label, line, memory, passed, report, standing, time};
use super::scoreboard::statistics;
use super::text::{count, escape_lines, points};
use super::verdicts::score_of;
use crate::problem::Verdict;
use crate::results::{Document, Grading, SubmissionRecord, Table};

/// GitHub shows no more errors, or warnings, of one step.
const MOST_ANNOTATIONS: usize = 10;
const ANNOTATION_LINES: usize = 40;
const FULL_REPORTS: usize = 5;
/// GitHub drops a step's whole summary past 1 MiB, and the step may run more than one command.
const MOST_SUMMARY_BYTES: usize = 400_000;

pub(crate) fn is_active() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// The runner takes `##[` for the start of a command wherever in a line it stands.
pub(crate) fn without_commands(text: &str) -> Cow<'_, str> {
    let plain = anstream::adapter::strip_str(text).to_string();
    if plain.contains("##[") {
        plain.replace("##[", r"#\x23[").into()
    } else {
        text.into()
    }
}

/// The same for JSON, whose values stay as they were.
pub(crate) fn json_without_commands(json: &str) -> String {
    json.replace("##[", r"#\u0023[")
}

/// `file_of` gives the path in the repository of a solution of this name, if it has one.
pub(crate) fn annotations(document: &Document, file_of: fn(&str) -> Option<String>) -> String {
    let (mut errors, mut warnings): (Vec<String>, Vec<String>) = Default::default();
    for problem in &document.problems {
        let note =
            |kind: &str, text: &String| command(kind, None, &problem.problem, &escape_lines(text));
        errors.extend(problem.faults.iter().map(|fault| note("error", fault)));
        warnings.extend(
            problem
                .warnings
                .iter()
                .map(|warning| note("warning", warning)),
        );
    }
    for record in document
        .submissions
        .iter()
        .filter(|_| document.problems.is_empty())
    {
        let title = format!("{}: {}", record.problem, in_words(record));
        if record.author.is_none() && record.verdict.is_failure() {
            errors.push(command(
                "error",
                file_of(&record.name).as_deref(),
                &title,
                &evidence(record),
            ));
        } else if record.has_judge_error() {
            errors.push(command("error", None, record.owner(), &line(&title)));
        } else if record.not_run.is_some() {
            warnings.push(command("warning", None, record.owner(), &line(&title)));
        } else if let Some(doubt) = doubt(record) {
            let text = format!("{}: {doubt}", line(&record.problem));
            warnings.push(command("warning", None, record.owner(), &text));
        }
    }
    errors.truncate(MOST_ANNOTATIONS);
    warnings.truncate(MOST_ANNOTATIONS);
    errors.concat() + &warnings.concat()
}

fn command(kind: &str, file: Option<&str>, title: &str, text: &str) -> String {
    let data = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    let property = |text: &str| data(&line(text)).replace(':', "%3A").replace(',', "%2C");
    let file = file.map_or(String::new(), |file| format!("file={},", property(file)));
    let lines: Vec<&str> = text.lines().take(ANNOTATION_LINES).collect();
    format!(
        "::{kind} {file}title={}::{}\n",
        property(title),
        data(&lines.join("\n"))
    )
}

fn evidence(record: &SubmissionRecord) -> String {
    match record.first_failure() {
        Some(test) => report(test),
        None => escape_lines(record.message.as_deref().unwrap_or_default()),
    }
}

/// Markdown. That of a class holds scores and verdicts only.
pub(crate) fn summary(document: &Document) -> String {
    let blocks = if let Some(grading) = &document.grading {
        class(&Table::of(document), grading)
    } else if document.problems.is_empty() {
        document.submissions.iter().flat_map(solution).collect()
    } else {
        verified(document)
    };
    let mut text = String::new();
    for block in blocks {
        if text.len() + block.len() > MOST_SUMMARY_BYTES {
            return text + "\nThe rest is too long for a job summary.\n\n";
        }
        text += &block;
    }
    text + "\n"
}

fn class(table: &Table<'_>, grading: &Grading) -> Vec<String> {
    let part = grading.shard.as_ref().map_or(String::new(), |shard| {
        format!(", part {}/{}", shard.index, shard.count)
    });
    let problems = table.problems.iter().map(|problem| plain(problem));
    let heading: Vec<String> = ["rank", "author"]
        .map(String::from)
        .into_iter()
        .chain(problems)
        .chain(["total".into()])
        .collect();
    let mut blocks = vec![
        format!("### Grades{part}\n\n{}\n\n", statistics(table)),
        header(&heading),
    ];
    let cell = |cell: &Option<&SubmissionRecord>| match cell {
        // A teacher's note is for the student, and a job summary for all who see the repository.
        Some(record) if record.marking.mark.is_some() || record.marking.late.is_some() => {
            let late = if record.marking.late.is_some() {
                "late; "
            } else {
                ""
            };
            let (mark, judged) = (points(record.mark()), points(record.score));
            format!("{} {mark} ({late}judged {judged})", marked(record))
        }
        Some(record) if record.not_run.is_none() && !record.has_judge_error() => {
            format!("{} {}", marked(record), points(record.score))
        }
        _ => cell.map(marked).unwrap_or_default(),
    };
    for (rank, one) in table.ranked() {
        let total = if one.has_judge_error() {
            "?".into()
        } else {
            format!("**{}**", points(one.total()))
        };
        let cells = [rank.to_string(), plain(one.name)]
            .into_iter()
            .chain(one.cells.iter().map(cell));
        blocks.push(row(&cells.chain([total]).collect::<Vec<String>>()));
    }
    blocks
}

fn solution(record: &SubmissionRecord) -> Vec<String> {
    let title = format!(
        "### {} {}: {}\n\n",
        marked(record),
        plain(&record.problem),
        plain(&record.name)
    );
    if record.not_run.is_some() {
        return vec![title, fenced(&evidence(record))];
    }
    let score = score_of(record.score, record.max_score);
    let mut blocks = vec![
        title,
        format!(
            "{}: {}, score {score}\n\n",
            plain(&in_words(record)),
            passed(record)
        ),
    ];
    for test in record
        .tests
        .iter()
        .filter(|test| test.report.is_some())
        .take(FULL_REPORTS)
    {
        blocks.push(format!(
            "**{}** on {}\n\n{}",
            test.verdict,
            plain(&test.name),
            fenced(&report(test))
        ));
    }
    blocks.push(header(&["test", "verdict", "time", "memory"]));
    blocks.extend(record.tests.iter().map(|test| {
        let verdict = format!("{} {}", sign(test.verdict), test.verdict);
        row(&[
            plain(&test.name),
            verdict,
            time(test.cpu_ms).to_string(),
            memory(test.memory_kib).to_string(),
        ])
    }));
    blocks
}

fn verified(document: &Document) -> Vec<String> {
    let mut blocks = Vec::new();
    for problem in &document.problems {
        let (sign, outcome) = if problem.passed {
            ("✅", "passed".into())
        } else {
            ("❌", count(problem.faults.len() as u64, "fault"))
        };
        blocks.push(format!(
            "\n### {sign} {}: {outcome}\n\n",
            plain(&problem.problem)
        ));
        for (kind, texts) in [("Fault", &problem.faults), ("Warning", &problem.warnings)] {
            blocks.extend(
                texts
                    .iter()
                    .map(|text| format!("- **{kind}:** {}\n", plain(&text.replace('\n', " ")))),
            );
        }
        let records =
            || (document.submissions.iter()).filter(|record| record.problem == problem.problem);
        blocks.extend(records().next().map(|_| {
            format!(
                "\n{}",
                header(&["solution", "as meant", "verdict", "score", "time", "memory"])
            )
        }));
        blocks.extend(records().map(|record| {
            let slowest = record
                .tests
                .iter()
                .map(|test| test.cpu_ms)
                .fold(0.0, f64::max);
            let peak = record
                .tests
                .iter()
                .map(|test| test.memory_kib)
                .max()
                .unwrap_or(0);
            let meant = match record.verdict {
                Verdict::Skipped => "not run",
                _ if record.faults.is_empty() => "✅ yes",
                _ => "❌ no",
            };
            row(&[
                plain(&record.name),
                meant.into(),
                label(record),
                points(record.score),
                time(slowest).to_string(),
                memory(peak).to_string(),
            ])
        }));
        for record in records()
            .filter(|record| !record.faults.is_empty() && record.verdict.is_failure())
            .take(FULL_REPORTS)
        {
            blocks.push(format!(
                "\n{}: {}\n\n{}",
                plain(&record.name),
                plain(&in_words(record)),
                fenced(&evidence(record))
            ));
        }
    }
    blocks
}

fn sign(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "✅",
        Verdict::Skipped => "➖",
        Verdict::JudgeError => "⚠️",
        _ => "❌",
    }
}

fn marked(record: &SubmissionRecord) -> String {
    format!("{} {}", sign(standing(record)), label(record))
}

fn row(cells: &[impl std::borrow::Borrow<str>]) -> String {
    format!("| {} |\n", cells.join(" | "))
}

fn header(cells: &[impl std::borrow::Borrow<str>]) -> String {
    row(cells) + &row(&vec!["---"; cells.len()])
}

/// Text that Markdown takes as nothing else.
fn plain(text: &str) -> String {
    let mut plain = String::new();
    for sign in line(text).chars() {
        match sign {
            '<' => plain += "&lt;",
            '>' => plain += "&gt;",
            '&' => plain += "&amp;",
            _ if r"\`*_[]|~$#!@:".contains(sign) => plain.extend(['\\', sign]),
            _ => plain.push(sign),
        }
    }
    plain
}

/// In a fence that is longer than any in the text.
fn fenced(text: &str) -> String {
    let longest = text
        .split(|sign| sign != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}\n\n")
}
