//! One author's results, safe to hand to that author.
//!
//! Of a secret test there is only the name and the verdict. Even its time and memory are left out,
//! since a program could spell out the input in them.

use std::collections::HashMap;

use super::marks::{clock, remark};
use super::outcome::{doubt, in_words, line, memory, passed, report, time};
use super::text::{count, escape_lines, pad, width};
use super::verdicts::score_of;
use crate::problem::Verdict;
use crate::program::public_part;
use crate::results::{Obstacle, Row, SubmissionRecord, Table, TestRecord};

const FULL_REPORTS: usize = 10;
/// Leaves room, within the 255 bytes of a file name, for what is added.
const LONGEST_NAME: usize = 200;

/// One for each row. No two are alike, even on a file system that ignores letter case.
pub(crate) fn file_stems(table: &Table<'_>) -> Vec<String> {
    let stems: Vec<String> = table.rows.iter().map(|row| portable(row.name)).collect();
    let mut uses = HashMap::new();
    for stem in &stems {
        *uses.entry(stem.to_lowercase()).or_default() += 1;
    }
    let name = |(row, stem): (&Row<'_>, &String)| match uses[&stem.to_lowercase()] {
        1 => stem.clone(),
        _ => format!(
            "{stem}-{}",
            &blake3::hash(row.name.as_bytes()).to_hex()[..8]
        ),
    };
    table.rows.iter().zip(&stems).map(name).collect()
}

/// Windows, and so the artifacts of a CI job, take fewer signs in a name than Linux does.
pub(super) fn portable(name: &str) -> String {
    let is_barred = |at: usize, sign: char| {
        sign.is_control() || r#"/\:*?"<>|"#.contains(sign) || at == 0 && ".-".contains(sign)
    };
    let signs = name.char_indices().take_while(|(at, _)| *at < LONGEST_NAME);
    signs
        .map(|(at, sign)| if is_barred(at, sign) { '_' } else { sign })
        .collect()
}

pub(crate) fn render(row: &Row<'_>) -> String {
    let total: String = if row.has_judge_error() {
        "not known yet".into()
    } else {
        score_of(row.total(), row.max_total())
    };
    let mut text = format!("Results for {}\nTotal: {total}\n", line(row.name));
    for record in row.records() {
        let title = line(&record.problem);
        text += &format!("\n\n{title}\n{}\n", "=".repeat(width(&title)));
        text += &problem(record);
        text += &other_attempts(row, &record.problem);
    }
    for gap in &row.gaps {
        text += &format!("\n\nThere is no result for {}.\n", line(gap.problem));
    }
    text
}

fn other_attempts(row: &Row<'_>, problem: &str) -> String {
    let attempt = |record: &&SubmissionRecord| {
        let time = (record.origin.time.iter()).map(|time| format!(" of {}", line(&clock(time))));
        let score = record
            .known_mark()
            .map(|mark| score_of(mark, record.max_score));
        let outcome = [Some(in_words(record)), score, remark(record)]
            .into_iter()
            .flatten();
        format!(
            "  attempt {}{}: {}\n",
            record.origin.attempt.unwrap_or_default(),
            String::from_iter(time),
            Vec::from_iter(outcome).join("; ")
        )
    };
    let others = row
        .attempts
        .iter()
        .filter(|record| record.problem == problem);
    match String::from_iter(others.map(attempt)) {
        lines if lines.is_empty() => lines,
        lines => format!("\nAttempts that do not count:\n{lines}"),
    }
}

fn problem(record: &SubmissionRecord) -> String {
    let mut text = String::new();
    if !record.name.is_empty() {
        text += &format!("File:   {}\n", line(&record.name));
    }
    if let Some(time) = &record.origin.time {
        text += &format!("Time:   {}\n", line(&clock(time)));
    }
    if let Some(remark) = remark(record) {
        text += &format!("Note:   {remark}\n");
    }
    if let Some(doubt) = doubt(record) {
        text += &format!("Note:   {doubt}\n");
    }
    if let (None, Some(note)) = (record.not_run, &record.message) {
        text += &format!("Note:   {}\n", line(note));
    }
    // What went wrong in the judge may quote a checker or a secret test.
    if record.has_judge_error() {
        return text
            + "The judge could not finish with this submission. That is no fault of yours.\n";
    }
    text += &format!(
        "Score:  {}\nResult: {}",
        score_of(record.score, record.max_score),
        in_words(record)
    );
    match (record.not_run, &record.message) {
        (Some(Obstacle::CompileError), Some(words)) => {
            text + "\n\n" + &indented(&escape_lines(public_part(words)))
        }
        (Some(_), _) => text + "\n",
        (None, _) => format!("{text}; {}\n{}", passed(record), tests(record)),
    }
}

fn tests(record: &SubmissionRecord) -> String {
    let limits = record.limits;
    let mut text = format!(
        "Limits: {} and {} a test\n\n",
        time(limits.cpu_ms as f64),
        memory(limits.memory_kib)
    );
    for group in &record.groups {
        text += &format!(
            "{:<4} group {}: {}\n",
            group.verdict,
            line(&group.name),
            score_of(group.score, group.max_score)
        );
    }
    if !record.groups.is_empty() {
        text += "\n";
    }
    let public = || record.tests.iter().filter(|test| test.public);
    let name_width = public()
        .map(|test| width(&line(&test.name)))
        .max()
        .unwrap_or(0);
    for test in &record.tests {
        text += &if test.public && test.verdict != Verdict::Skipped {
            format!(
                "{:<4} {} {:>8} {:>9}\n",
                test.verdict,
                pad(&line(&test.name), name_width),
                time(test.cpu_ms),
                memory(test.memory_kib)
            )
        } else {
            format!("{:<4} {}\n", test.verdict, line(&test.name))
        };
    }
    let failed: Vec<&TestRecord> = public().filter(|test| test.verdict.is_failure()).collect();
    for test in failed.iter().take(FULL_REPORTS) {
        text += &format!(
            "\n{} on {}:\n\n{}",
            test.verdict.in_words(),
            line(&test.name),
            indented(&report(test))
        );
    }
    if failed.len() > FULL_REPORTS {
        text += &format!(
            "\n{} not shown in full.\n",
            count((failed.len() - FULL_REPORTS) as u64, "more failure")
        );
    }
    if (record.tests.iter()).any(|test| !test.public && test.verdict.is_failure()) {
        text += "\nOf a secret test, only the verdict is shown.\n";
    }
    text
}

fn indented(text: &str) -> String {
    text.lines()
        .map(|line| format!("  {line}").trim_end().to_owned() + "\n")
        .collect()
}
