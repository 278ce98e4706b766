//! What is said about a problem's inputs: by `validate`, `add`, `gen` and `verify`.

use std::path::PathBuf;

use serde::Serialize;

use super::failure::Scene;
use super::findings::Remark;
use super::style::{BAD, CAUTION, FAINT, GOOD, STRONG, paint};
use super::text::{clip, clip_start, count, escape, escape_lines, number, pad, width as width_of};
use super::verdicts::failed_test;
use crate::author::{Change, Generated, Inspection, Mode, Objection, Refusal};
use crate::judge::Severity;
use crate::results::FORMAT;

const MOST_SHOWN: usize = 20;

/// `FILE:LINE:COLUMN: why`, which editors can follow, and the line with its fault marked.
pub(super) fn invalid(file: &str, objection: &Objection, width: usize) -> Remark {
    let text = match objection {
        Objection::Format { invalid, .. } => {
            let (line, column) = (invalid.line, invalid.column);
            format!("{file}:{line}:{column}: {}", invalid.message)
        }
        Objection::Program { .. } => format!("{file}: {objection}"),
    };
    Remark {
        evidence: marked_line(objection, width),
        ..Remark::new(Severity::Fault, text)
    }
}

fn marked_line(objection: &Objection, width: usize) -> String {
    let Objection::Format {
        invalid,
        before,
        after,
    } = objection
    else {
        return String::new();
    };
    if before.is_empty() && after.is_empty() {
        return String::new();
    }
    let gutter = format!("  {} | ", invalid.line);
    let room = width.saturating_sub(gutter.len()).max(20);
    let before = clip_start(&escape(before), room / 2);
    let word = after.split(|&byte| byte == b' ').next().unwrap_or_default();
    let left = room - width_of(&before).min(room);
    let marks = "^".repeat(width_of(&escape(word)).clamp(1, left.max(1)));
    format!(
        "{}{before}{}\n{}{}\n",
        paint(FAINT, &gutter),
        clip(&escape(after), left),
        " ".repeat(gutter.len() + width_of(&before)),
        paint(BAD, marks)
    )
}

/// A line, unless no run was reused.
pub(crate) fn reused(runs: u64) -> String {
    let text = match runs {
        0 => return String::new(),
        1 => "1 run was reused; --rejudge runs it again".into(),
        _ => format!(
            "{} runs were reused; --rejudge runs them again",
            number(runs)
        ),
    };
    paint(FAINT, text) + "\n"
}

/// A line with the groups that a valid input fits.
fn fit(inspection: &Inspection) -> Option<String> {
    let groups = (inspection.groups.as_ref()).filter(|_| inspection.objection.is_none())?;
    let groups = match &groups[..] {
        [] => "no group".into(),
        [only] => format!("the group {only}"),
        all => format!("the groups {}", all.join(", ")),
    };
    let line = format!("{} fits {groups}", inspection.file.display());
    Some(escape(line.as_bytes()) + "\n")
}

/// The report of `validate`.
pub(crate) fn validated(inspections: &[Inspection], reused_runs: u64, width: usize) -> String {
    let faults: Vec<(&PathBuf, &Objection)> = (inspections.iter())
        .filter_map(|one| Some((&one.file, one.objection.as_ref()?)))
        .collect();
    let total = count(inspections.len() as u64, "input");
    let mut text = String::from_iter(inspections.iter().filter_map(fit).take(MOST_SHOWN));
    if faults.is_empty() {
        return text + &reused(reused_runs) + &format!("{}  {total}\n", paint(GOOD, "valid"));
    }
    for (file, objection) in faults.iter().take(MOST_SHOWN) {
        let remark = invalid(&file.to_string_lossy(), objection, width);
        text += &format!("{}\n{}\n", escape_lines(&remark.text), remark.evidence);
    }
    let rest = if faults.len() > MOST_SHOWN {
        format!("; the first {MOST_SHOWN} are shown, and --json lists all")
    } else {
        String::new()
    };
    let (word, faulty) = (paint(BAD, "INVALID"), number(faults.len() as u64));
    text + &reused(reused_runs) + &format!("{word}  {faulty} of {total}{rest}\n")
}

#[derive(Serialize)]
pub(crate) struct ValidationDocument<'a> {
    format: u32,
    inputs: Vec<InputRecord<'a>>,
    reused_runs: u64,
}

#[derive(Default, Serialize)]
struct InputRecord<'a> {
    file: String,
    valid: bool,
    message: Option<&'a str>,
    line: Option<u64>,
    column: Option<u64>,
    variable: Option<&'a str>,
    /// The program that refused it, if the format did not.
    validator: Option<&'a str>,
    /// The groups that it fits, if it is no test of the problem.
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<&'a [String]>,
}

impl<'a> ValidationDocument<'a> {
    pub fn new(inspections: &'a [Inspection], reused_runs: u64) -> Self {
        let record = |one: &'a Inspection| {
            let plain = InputRecord {
                file: one.file.display().to_string(),
                valid: one.objection.is_none(),
                groups: one.groups.as_deref(),
                ..InputRecord::default()
            };
            match &one.objection {
                None => plain,
                Some(Objection::Format { invalid, .. }) => InputRecord {
                    message: Some(&invalid.message),
                    line: Some(invalid.line),
                    column: Some(invalid.column),
                    variable: invalid.variable.as_deref(),
                    ..plain
                },
                Some(Objection::Program {
                    validator, message, ..
                }) => InputRecord {
                    message: Some(message),
                    validator: Some(validator),
                    ..plain
                },
            }
        };
        Self {
            format: FORMAT,
            inputs: inspections.iter().map(record).collect(),
            reused_runs,
        }
    }
}

/// A sentence that is not yet escaped, and a report to show with it.
pub(crate) fn refusal(refusal: &Refusal, width: usize) -> (String, String) {
    match refusal {
        Refusal::Invalid { subject, objection } => (
            format!("{subject} is not valid: {objection}"),
            marked_line(objection, width),
        ),
        Refusal::Disputed {
            subject,
            solution,
            reference,
            result,
            limits,
        } => {
            let verdict = result.verdict;
            let scene = Scene {
                limits: **limits,
                uses_i64d: false,
                width,
            };
            let sentence = if solution == reference {
                format!("the reference {reference} gets {verdict} on {subject}")
            } else {
                format!(
                    "{solution} gets {verdict} on {subject}, whose answer is from {reference}; one of the two is wrong"
                )
            };
            (sentence, failed_test(result, scene, None) + "\n")
        }
        Refusal::Failed(error) => (error.to_string(), String::new()),
    }
}

/// The word in the JSON, then what `gen` did, then what `gen --check` found.
fn words(change: Change) -> [&'static str; 3] {
    match change {
        Change::None => ["current", "", ""],
        Change::Missing => ["missing", "new", "is missing"],
        Change::Input => [
            "stale_input",
            "replaced",
            "has another input than its recipe makes",
        ],
        Change::Answer => [
            "stale_answer",
            "answered",
            "has another answer than the reference's",
        ],
        Change::Obsolete => ["obsolete", "removed", "has no recipe any more"],
    }
}

/// A sentence, not yet escaped, if any test is not as `gen` would write it.
pub(crate) fn stale(generated: &Generated) -> Option<String> {
    let (name, change) = generated.tests.first()?;
    let others = match generated.tests.len() as u64 - 1 {
        0 => String::new(),
        more => format!(" (and {} more)", number(more)),
    };
    Some(format!(
        "the generated tests are stale: {name} {}{others}; `grader gen` updates them",
        words(*change)[2]
    ))
}

/// The report of `gen`.
pub(crate) fn generated(
    problem: &str,
    generated: &Generated,
    mode: Mode,
    reused_runs: u64,
) -> String {
    let tests = generated.tests.iter();
    let changed: Vec<_> = tests
        .filter(|(_, change)| *change != Change::None)
        .collect();
    let line = |(name, change): &&(String, Change)| {
        let ([_, done, found], name) = (words(*change), escape(name.as_bytes()));
        match mode {
            Mode::Write => format!("{} {name}\n", pad(&paint(CAUTION, done), 8)),
            Mode::Check => format!("{} {found}\n", paint(STRONG, name)),
        }
    };
    let mut text: String = changed.iter().take(MOST_SHOWN).map(line).collect();
    if changed.len() > MOST_SHOWN {
        let rest = number((changed.len() - MOST_SHOWN) as u64);
        text += &format!("and {rest} more, which --json lists\n");
    }
    text += &reused(reused_runs);
    let problem = escape(problem.as_bytes());
    let total = count(generated.tests.len() as u64, "generated test");
    let some = format!("{} of {total}", number(changed.len() as u64));
    text + &match mode {
        _ if changed.is_empty() => format!("{}  {problem}: {total}\n", paint(GOOD, "current")),
        Mode::Write => format!("{}  {problem}: {some}\n", paint(GOOD, "updated")),
        Mode::Check => format!(
            "{}  {problem}: {some}; `grader gen` updates them\n",
            paint(BAD, "STALE")
        ),
    }
}

#[derive(Serialize)]
pub(crate) struct GenerationDocument<'a> {
    format: u32,
    tests: Vec<GeneratedRecord<'a>>,
    reused_runs: u64,
}

#[derive(Serialize)]
struct GeneratedRecord<'a> {
    name: &'a str,
    /// How it was before the command.
    state: &'static str,
}

impl<'a> GenerationDocument<'a> {
    pub fn new(generated: &'a Generated, reused_runs: u64) -> Self {
        let record = |(name, change): &'a (String, Change)| GeneratedRecord {
            name,
            state: words(*change)[0],
        };
        Self {
            format: FORMAT,
            tests: generated.tests.iter().map(record).collect(),
            reused_runs,
        }
    }
}
