//! The table of a problem's solutions against its tests.

use std::fmt::Display;

use super::style::{BAD, FAINT, GOOD, STRONG, paint};
use super::text::{clip, clip_start, count, escape, pad, points, width as width_of, wrap};
use super::verdicts::{badge, style_of};
use crate::files::{Size, Time};
use crate::judge::{Finding, TestResult, Tried};
use crate::problem::{Problem, Verdict};

/// With more tests than this, the key to the columns would be longer than the table.
const MOST_NAMED_TESTS: usize = 40;
const FEWEST_COLUMNS: usize = 10;

/// The problem, its size and its limits, in one line.
pub(crate) fn title(problem: &Problem, sandbox: impl Display, width: usize) -> String {
    let title = problem.title.as_ref().filter(|title| **title != problem.id);
    let name = title.map_or(String::new(), |title| {
        format!(" ({})", escape(title.as_bytes()))
    });
    let (id, limits) = (
        paint(STRONG, escape(problem.id.as_bytes())),
        problem.rules.limits,
    );
    let tests = count(problem.tests.len() as u64, "test");
    wrap(
        &format!(
            "{id}{name}: {tests}, {}, {}, sandbox {sandbox}",
            Time(limits.time),
            Size(limits.memory)
        ),
        0,
        width,
    )
}

/// How the tests share the columns that are left.
struct Columns {
    tests_in_each: usize,
    width: usize,
    count: usize,
}

impl Columns {
    fn new(tests: usize, room: usize) -> Self {
        let tests_in_each = tests.div_ceil(room).max(1);
        let roomy = tests.to_string().len() + 1;
        Self {
            tests_in_each,
            width: if tests * roomy <= room { roomy } else { 1 },
            count: tests.div_ceil(tests_in_each),
        }
    }

    fn numbers(&self) -> String {
        let step = if self.width == 1 { FEWEST_COLUMNS } else { 1 };
        let label = |column: usize| {
            pad(
                &(column * self.tests_in_each + 1).to_string(),
                step * self.width,
            )
        };
        (0..self.count).step_by(step).map(label).collect()
    }

    fn cells(&self, tests: &[TestResult]) -> String {
        let cell = |tests: &[TestResult]| {
            let verdict = tests
                .iter()
                .find(|test| test.verdict.is_failure())
                .unwrap_or(&tests[0])
                .verdict;
            pad(&paint(style_of(verdict), sign(verdict)), self.width)
        };
        tests.chunks(self.tests_in_each).map(cell).collect()
    }
}

fn sign(verdict: Verdict) -> char {
    match verdict {
        Verdict::Accepted => '.',
        Verdict::Skipped => '-',
        other => other.to_string().remove(0),
    }
}

/// Empty, or starting with a blank line.
pub(crate) fn grid(
    problem: &Problem,
    tried: &[Tried<'_>],
    findings: &[Finding],
    width: usize,
) -> String {
    if tried.is_empty() {
        return String::new();
    }
    let has_scores = tried.iter().any(|one| !one.judgement.groups.is_empty());
    let figures = |time: &str, memory: &str, score: &str| {
        if has_scores {
            format!("{time:>8} {memory:>9} {score:>6}")
        } else {
            format!("{time:>8} {memory:>9}")
        }
    };
    let fixed = figures("", "", "").len() + 14;
    let name = |one: &Tried<'_>| escape(one.judgement.name.as_bytes());
    let longest = tried
        .iter()
        .map(|one| width_of(&name(one)))
        .max()
        .unwrap_or(0);
    let name_width = longest
        .min(width.saturating_sub(fixed + problem.tests.len().min(2 * FEWEST_COLUMNS)))
        .max(12);
    let columns = Columns::new(
        problem.tests.len(),
        width.saturating_sub(fixed + name_width).max(FEWEST_COLUMNS),
    );
    let row = |status: &str, name: &str, verdict: &str, figures: &str, cells: &str| {
        let line = format!(
            "{} {}  {} {figures}  {cells}",
            pad(status, 4),
            pad(&clip_start(name, name_width), name_width),
            pad(verdict, 4)
        );
        clip(
            line.trim_end(),
            width.max(fixed + name_width + FEWEST_COLUMNS),
        ) + "\n"
    };

    let header = row(
        "",
        "solution",
        "got",
        &figures("time", "memory", "score"),
        &columns.numbers(),
    );
    let mut text = format!("\n{}\n", paint(FAINT, header.trim_end()));
    for (index, one) in tried.iter().enumerate() {
        let is_fault = |finding: &Finding| finding.culprit() == Some(index);
        let (status, verdict) = match () {
            () if one.is_skipped() => (String::new(), Verdict::Skipped),
            () if findings.iter().any(is_fault) => (paint(BAD, "FAIL"), one.judgement.verdict()),
            () => (paint(GOOD, "ok"), one.judgement.verdict()),
        };
        // A solution that was stopped at a timeout might have earned more.
        let was_stopped = one.solution.is_settled_by_timeout(problem)
            && (one.judgement.tests.last()).is_some_and(|last| last.verdict == Verdict::Skipped);
        let score = points(one.judgement.score) + if was_stopped { "+" } else { "" };
        let used = |slowest: &TestResult| {
            figures(
                &Time(slowest.usage.cpu).to_string(),
                &Size(one.judgement.peak_memory()).to_string(),
                &score,
            )
        };
        text += &row(
            &status,
            &name(one),
            &badge(verdict),
            &one.judgement.slowest().map(used).unwrap_or_default(),
            &columns.cells(&one.judgement.tests),
        );
    }
    text + "\n" + &key(problem, &columns, width)
}

fn key(problem: &Problem, columns: &Columns, width: usize) -> String {
    let mut text =
        String::from("A dot is AC, a letter starts another verdict, a dash is a skipped test.");
    if columns.tests_in_each > 1 {
        text += &format!(
            " Each column shows the first failure among {} tests.",
            columns.tests_in_each
        );
    } else if problem.tests.len() <= MOST_NAMED_TESTS {
        let named = problem
            .tests
            .iter()
            .zip(1..)
            .map(|(test, number): (_, usize)| format!("{number}={}", escape(test.name.as_bytes())));
        text += &format!("\n{}", named.collect::<Vec<String>>().join("  "));
    }
    wrap(&text, 5, width)
        .lines()
        .map(|line| paint(FAINT, line) + "\n")
        .collect()
}
