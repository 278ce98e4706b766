//! A chart of each solution's time on each test, against the limit.
//!
//! It is plain SVG, so it needs no script. A row is a solution, with its tests from top to bottom,
//! and time runs to the right on a logarithmic scale, where a safety factor is a fixed distance.

use std::collections::HashSet;
use std::time::Duration;

use super::markup::escaped;
use crate::files::Time;
use crate::problem::Verdict;
use crate::report::outcome::line;
use crate::report::text::clip_start;
use crate::results::{Document, ProblemRecord, SubmissionRecord, TestRecord};

const STYLE: &str = include_str!("times.css");
const KEY: &str = "Each mark is one test: a dot passed, a ring failed, and an arrow ran out of time, so it may need longer. Point at one for its name.";

const WIDTH: f64 = 990.0;
const LEFT: f64 = 280.0;
const RIGHT: f64 = 900.0;
const TOP: f64 = 40.0;
const ROW: f64 = 32.0;
const LONGEST_NAME: usize = 38;
/// Quicker runs are drawn at this many milliseconds.
const QUICKEST: f64 = 1.0;

/// Empty unless `verify` wrote the document.
pub(super) fn section(document: &Document) -> String {
    let charts = document
        .problems
        .iter()
        .filter_map(|it| chart(document, it));
    match String::from_iter(charts) {
        none if none.is_empty() => none,
        charts => format!("<style>\n{STYLE}</style>\n{charts}"),
    }
}

fn time(milliseconds: f64) -> Time {
    Time(Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default())
}

/// The milliseconds at the right edge.
#[derive(Clone, Copy)]
struct Scale(f64);

impl Scale {
    fn x(self, milliseconds: f64) -> f64 {
        let share = (milliseconds / QUICKEST).max(1.0).ln() / (self.0 / QUICKEST).ln();
        (LEFT + share * (RIGHT - LEFT)).round()
    }

    fn ticks(self) -> impl Iterator<Item = f64> {
        let steps: &[f64] = if self.0 > 20_000.0 {
            &[1.0, 3.0]
        } else {
            &[1.0, 2.0, 5.0]
        };
        let ticks =
            (0..9).flat_map(move |power| steps.iter().map(move |it| it * 10f64.powi(power)));
        ticks.take_while(move |tick| *tick <= self.0)
    }
}

fn slowest(record: &SubmissionRecord) -> f64 {
    record.tests.iter().map(|it| it.cpu_ms).fold(0.0, f64::max)
}

fn chart(document: &Document, problem: &ProblemRecord) -> Option<String> {
    let own = |it: &&SubmissionRecord| it.problem == problem.problem && !it.tests.is_empty();
    let records = Vec::from_iter(document.submissions.iter().filter(own));
    let limits = || records.iter().map(|record| record.limits.cpu_ms);
    let (limit, suggested) = (limits().min()?, problem.suggested_time_limit_ms);
    let marks = limits().chain(suggested).map(|it| it as f64);
    let most = (records.iter().map(|it| slowest(it)).chain(marks)).fold(QUICKEST, f64::max);
    let (scale, bottom) = (Scale(most * 1.5), TOP + ROW * records.len() as f64);

    let rule = |class: &str, milliseconds: f64, top: f64, label: String, label_y: f64| {
        let x = scale.x(milliseconds);
        format!(
            r#"<path class="{class}" d="M{x} {top}V{bottom}"/><text x="{x}" y="{label_y}" text-anchor="middle">{label}</text>"#
        )
    };
    let tick = |at: f64| {
        let label = if at < 1000.0 {
            format!("{at} ms")
        } else {
            format!("{} s", at / 1000.0)
        };
        rule("tick", at, TOP, label, bottom + 18.0)
    };
    let mut svg = String::from_iter(scale.ticks().map(tick));
    if let Some(at) = suggested.filter(|it| *it != limit).map(|it| it as f64) {
        svg += &rule(
            "suggested",
            at,
            TOP - 4.0,
            format!("suggested {}", time(at)),
            TOP - 8.0,
        );
    }
    let label = format!("limit {}", time(limit as f64));
    svg += &rule("limit", limit as f64, TOP, label, 14.0);
    svg += &format!(
        r#"<text x="{WIDTH}" y="{}" dx="-8" text-anchor="end">slowest</text>"#,
        TOP - 8.0
    );
    svg.extend((records.iter().enumerate()).map(|(index, it)| row(it, index, limit, scale)));
    let title = format!("Times in {}", escaped(&problem.problem));
    Some(format!(
        r#"<section class="card times"><h2>{title}</h2><p class="faint">{KEY}</p><div><svg viewBox="0 0 {WIDTH} {}" role="img" aria-label="{title}">{svg}</svg></div></section>
"#,
        bottom + 26.0
    ))
}

fn row(record: &SubmissionRecord, index: usize, usual_limit: u64, scale: Scale) -> String {
    let top = TOP + ROW * index as f64;
    let (baseline, name) = (
        top + ROW / 2.0 + 4.0,
        clip_start(&line(&record.name), LONGEST_NAME),
    );
    let mut svg = format!(
        r#"
<text x="8" y="{baseline}">{}</text><text x="{WIDTH}" y="{baseline}" dx="-8" text-anchor="end">{}</text>"#,
        escaped(&name),
        time(slowest(record))
    );
    if index.is_multiple_of(2) {
        svg += &format!(r#"<rect class="band" y="{top}" width="{WIDTH}" height="{ROW}"/>"#);
    }
    if record.limits.cpu_ms != usual_limit {
        let own = record.limits.cpu_ms as f64;
        svg += &format!(
            r#"<path class="limit" d="M{} {top}v{ROW}"><title>its language's limit: {}</title></path>"#,
            scale.x(own),
            time(own)
        );
    }
    // Marks that would lie on each other are drawn once, which bounds the page for any number of tests.
    let mut taken = HashSet::new();
    let run = record.tests.iter().enumerate();
    let marks = run
        .filter(|(_, test)| test.verdict != Verdict::Skipped)
        .filter_map(|(at, test)| {
            let share = (at as f64 + 0.5) / record.tests.len() as f64;
            let (x, y) = (
                scale.x(test.cpu_ms),
                (top + 5.0 + share * (ROW - 10.0)).round(),
            );
            (taken.insert((x as i32 / 2, y as i32 / 2, test.verdict))).then(|| mark(test, x, y))
        });
    format!(r#"{svg}<g class="runs">{}</g>"#, String::from_iter(marks))
}

fn mark(test: &TestRecord, x: f64, y: f64) -> String {
    let name = escaped(&test.name);
    let title = format!(
        "<title>{name}: {}, {}</title>",
        test.verdict,
        time(test.cpu_ms)
    );
    match test.verdict {
        Verdict::TimeLimitExceeded => {
            format!(r#"<path class="stopped" d="M{x} {y}m0 -5l10 5l-10 5z">{title}</path>"#)
        }
        Verdict::Accepted => {
            format!(r#"<circle class="passed" cx="{x}" cy="{y}" r="3">{title}</circle>"#)
        }
        _ => format!(r#"<circle class="failed" cx="{x}" cy="{y}" r="4">{title}</circle>"#),
    }
}
