//! One submission in a terminal: a line a test, a few failures in full, and a conclusion.

use std::collections::BTreeMap;

use anstyle::Style;

use super::excerpt::{Keep, excerpt, indented};
use super::failure::{self, Scene};
use super::streams::{compiler_warnings, of_unfailed};
use super::style::{BAD, CAUTION, FAINT, GOOD, paint};
use super::text::{clip, clip_start, count, escape, number, pad, points, width as width_of, wrap};
use crate::files::{Size, Time};
use crate::judge::{GroupScore, Judgement, NotRun, TestResult};
use crate::problem::{Problem, Verdict};
use crate::program::Warning;

const FULL_REPORTS: usize = 3;
const LIMIT_VERDICTS: [Verdict; 3] = [
    Verdict::TimeLimitExceeded,
    Verdict::MemoryLimitExceeded,
    Verdict::OutputLimitExceeded,
];
const COMPILER_LINES: usize = 30;
/// With more tests than this, only failures get a line.
const MOST_LISTED: usize = 60;
const MOST_LISTED_FAILURES: usize = 20;
/// The verdict, the time and the memory.
const FIXED_COLUMNS: usize = 24;

pub(crate) fn style_of(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GOOD,
        Verdict::Skipped => FAINT,
        Verdict::JudgeError => CAUTION,
        _ => BAD,
    }
}

pub(crate) fn badge(verdict: Verdict) -> String {
    paint(style_of(verdict), verdict)
}

/// Gives the tests their lines as they finish.
pub(crate) struct TestList {
    width: usize,
    name_width: usize,
    lists_all: bool,
    failures: usize,
}

impl TestList {
    pub fn new(problem: &Problem, width: usize) -> Self {
        let lists_all = problem.tests.len() <= MOST_LISTED;
        let longest = problem
            .tests
            .iter()
            .take(MOST_LISTED * 10)
            .map(|test| width_of(&escape(test.name.as_bytes())))
            .max();
        let name_width = longest
            .unwrap_or(0)
            .min(width.saturating_sub(FIXED_COLUMNS).max(8));
        Self {
            width,
            name_width,
            lists_all,
            failures: 0,
        }
    }

    /// Empty for a test that is not listed.
    pub fn line(&mut self, test: &TestResult) -> String {
        self.failures += usize::from(test.verdict.is_failure());
        let is_listed =
            self.lists_all || test.verdict.is_failure() && self.failures <= MOST_LISTED_FAILURES;
        if !is_listed {
            return String::new();
        }
        let name = pad(
            &clip_start(&escape(test.name.as_bytes()), self.name_width),
            self.name_width,
        );
        let mut line = format!("{} {name}", pad(&badge(test.verdict), 4));
        if test.verdict != Verdict::Skipped || test.is_unchecked {
            line += &format!(
                " {:>8} {:>9}",
                Time(test.usage.cpu),
                Size(test.usage.memory)
            );
        }
        let unchecked = test.is_unchecked.then(|| "there is no answer".into());
        if let Some(summary) =
            (failure::summary(test).or(unchecked)).filter(|_| width_of(&line) + 16 <= self.width)
        {
            line += &format!("  {summary}");
        }
        clip(line.trim_end(), self.width.max(8)) + "\n"
    }
}

/// A failed test under its heading. `again` is the command that runs it once more.
pub(crate) fn failed_test(test: &TestResult, scene: Scene, again: Option<&str>) -> String {
    let name = clip_start(
        &escape(test.name.as_bytes()),
        scene.width.saturating_sub(FIXED_COLUMNS + 2).max(8),
    );
    let heading = format!(
        "{}  {name}    {}   {}",
        badge(test.verdict),
        Time(test.usage.cpu),
        Size(test.usage.memory)
    );
    // A command is never wrapped, so that it can be copied.
    let again = again.map_or(String::new(), |command| {
        format!(
            "  {} {}\n",
            paint(FAINT, "again:"),
            escape(command.as_bytes())
        )
    });
    let gap = if again.is_empty() { "" } else { "\n" };
    format!(
        "{}\n\n{}{gap}{again}",
        clip(&heading, scene.width.max(8)),
        if test.verdict.is_failure() {
            failure::render(test, scene)
        } else {
            of_unfailed(test)
        }
    )
}

/// Why a submission was not run.
pub(crate) fn obstacle(not_run: &NotRun, width: usize) -> String {
    match not_run {
        NotRun::Refused(words) => {
            let words = words.replace('\t', "  ");
            // The terminal wraps a compiler's long lines, whose ends hold the error.
            indented([excerpt(
                "it does not compile",
                words.as_bytes(),
                Keep::First(COMPILER_LINES),
                width.max(300),
            )])
        }
        other => wrap(&super::text::escape_lines(other.message()), 2, width),
    }
}

/// The same under the submission's verdict and name.
pub(crate) fn not_run(name: &str, reason: &NotRun, width: usize) -> String {
    let verdict = match reason {
        NotRun::Refused(_) | NotRun::Unusable(_) => Verdict::CompileError,
        _ => Verdict::JudgeError,
    };
    format!(
        "{}  {}\n\n{}",
        badge(verdict),
        escape(name.as_bytes()),
        obstacle(reason, width)
    )
}

/// Starts with a blank line, unless there is no hint.
pub(super) fn hint_lines(hint: Option<&str>, width: usize) -> String {
    hint.map_or(String::new(), |hint| {
        let text = format!("{} {}", paint(CAUTION, "hint:"), escape(hint.as_bytes()));
        format!("\n{}", wrap(&text, 0, width))
    })
}

/// What follows the list of tests. It starts with a blank line.
pub(crate) fn conclusion(
    judgement: &Judgement,
    width: usize,
    (warnings, hint): (&[Warning], Option<&str>),
    again: impl Fn(&TestResult) -> Option<String>,
) -> String {
    let hint = hint_lines(hint, width);
    if let Some(reason) = &judgement.not_run {
        return format!("\n{}{hint}", not_run(&judgement.name, reason, width));
    }
    let scene = Scene::of(judgement, width);
    let shown = worth_reporting(judgement);
    let unfailed = judgement.tests.iter().filter(|it| !it.verdict.is_failure());
    let unfailed = unfailed.filter(|test| !of_unfailed(test).is_empty());
    let reports = (unfailed.map(|test| failed_test(test, scene, None))).chain(
        shown
            .iter()
            .map(|test| failed_test(test, scene, again(test).as_deref())),
    );
    let mut text = String::from_iter(reports.flat_map(|report| ["\n".to_owned(), report]));
    let rest = judgement
        .failures()
        .filter(|test| test.detail.is_some())
        .count()
        - shown.len();
    if rest > 0 {
        text += "\n";
        text += &wrap(
            &format!(
                "{} not shown in full; --only NAME shows one.",
                count(rest as u64, "more failure")
            ),
            0,
            width,
        );
    }
    if !judgement.groups.is_empty() {
        text += "\n";
        text += &groups(&judgement.groups, width);
    }
    text + &compiler_warnings(warnings, width)
        + &hint
        + "\n"
        + &wrap(&last_lines(judgement), 0, width)
}

/// The first failure, then the first of each other verdict, then the earliest; in test order.
fn worth_reporting(judgement: &Judgement) -> Vec<&TestResult> {
    let mut seen: BTreeMap<Verdict, usize> = BTreeMap::new();
    let mut ranked = Vec::new();
    for (index, test) in judgement
        .tests
        .iter()
        .enumerate()
        .filter(|(_, test)| test.detail.is_some())
    {
        let earlier = seen.entry(test.verdict).or_default();
        // A second report of a broken limit would say what the first did.
        if *earlier == 0 || !LIMIT_VERDICTS.contains(&test.verdict) {
            ranked.push((*earlier, index));
        }
        *earlier += 1;
    }
    ranked.sort_unstable();
    ranked.truncate(FULL_REPORTS);
    ranked.sort_unstable_by_key(|(_, index)| *index);
    ranked
        .iter()
        .map(|(_, index)| &judgement.tests[*index])
        .collect()
}

pub(crate) fn score_of(score: f64, max: Option<f64>) -> String {
    max.map_or(points(score), |max| {
        format!("{}/{}", points(score), points(max))
    })
}

fn groups(groups: &[GroupScore], width: usize) -> String {
    let name = |group: &GroupScore| {
        clip_start(
            &escape(group.name.as_bytes()),
            width.saturating_sub(FIXED_COLUMNS).max(8),
        )
    };
    let name_width = groups
        .iter()
        .map(|group| width_of(&name(group)))
        .max()
        .unwrap_or(0);
    let line = |group: &GroupScore| {
        format!(
            "{} group {}  {}\n",
            pad(&badge(group.verdict), 4),
            pad(&name(group), name_width),
            score_of(group.score, group.max_score)
        )
    };
    groups.iter().map(line).collect()
}

fn last_lines(judgement: &Judgement) -> String {
    let mut tally: BTreeMap<Verdict, u64> = BTreeMap::new();
    judgement
        .tests
        .iter()
        .for_each(|test| *tally.entry(test.verdict).or_default() += 1);
    let passed = tally.remove(&Verdict::Accepted).unwrap_or(0);
    let total = count(judgement.tests.len() as u64, "test");
    let others: Vec<String> = tally
        .iter()
        .map(|(verdict, tests)| format!("{} {verdict}", number(*tests)))
        .collect();
    let outcome = match judgement.first_failure() {
        Some(test) => format!(
            "{} on {}",
            judgement.verdict().in_words(),
            escape(test.name.as_bytes())
        ),
        None if judgement.first_unchecked().is_some() => "not all is checked".to_owned(),
        None => judgement.verdict().in_words().to_owned(),
    };
    let others = if others.is_empty() {
        String::new()
    } else {
        format!(" ({})", others.join(", "))
    };
    format!(
        "{}  {outcome}: passed {} of {total}{others}, score {}\nslowest {} of {}, most memory {} of {}",
        badge(judgement.verdict()),
        number(passed),
        score_of(judgement.score, judgement.max_score),
        Time(
            judgement
                .slowest()
                .map(|test| test.usage.cpu)
                .unwrap_or_default()
        ),
        Time(judgement.limits.time),
        Size(judgement.peak_memory()),
        Size(judgement.limits.memory),
    )
}

impl Judgement {
    /// The first few failures and the verdict, as `grader test` shows them: plain text that is safe
    /// to print, wrapped to `width` columns. Its wording may change between releases.
    pub fn report(&self, width: usize) -> String {
        anstream::adapter::strip_str(conclusion(self, width, (&[], None), |_| None).trim_start())
            .to_string()
    }
}
