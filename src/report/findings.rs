//! What `verify` has to say about a problem, in words.

use super::failure::Scene;
use super::style::{BAD, CAUTION, FAINT, paint};
use super::text::{count, escape, escape_lines, points, wrap};
use super::verdicts::{failed_test, obstacle};
use crate::files::{Size, Time};
use crate::judge::{Finding, Judgement, Severity, TestResult, Tried, Unmet};
use crate::problem::Verdict;
use crate::results::ProblemRecord;

/// More remarks of one severity than this are counted, and listed only in JSON.
const MOST_SHOWN: usize = 20;
const FULL_REPORTS: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Remark {
    pub severity: Severity,
    /// Not yet escaped.
    pub text: String,
    /// A report to show under it.
    pub evidence: String,
    /// The index of the solution that is at fault, if one is.
    pub culprit: Option<usize>,
}

impl Remark {
    pub fn new(severity: Severity, text: impl Into<String>) -> Self {
        Self {
            severity,
            text: text.into(),
            evidence: String::new(),
            culprit: None,
        }
    }

    /// `again` gives the command that runs a solution on one test.
    pub fn of(
        finding: &Finding,
        tried: &[Tried<'_>],
        width: usize,
        again: impl Fn(&Tried<'_>, &TestResult) -> String,
    ) -> Self {
        let evidence =
            |index: usize, test: Option<&TestResult>| match (&tried[index].judgement.not_run, test)
            {
                (Some(not_run), _) => obstacle(not_run, width),
                (None, Some(test)) => failed_test(
                    test,
                    Scene::of(&tried[index].judgement, width),
                    Some(&again(&tried[index], test)),
                ),
                (None, None) => String::new(),
            };
        let judgement = |index: &usize| &tried[*index].judgement;
        Self {
            severity: finding.severity(),
            culprit: finding.culprit(),
            text: in_words(finding, tried),
            evidence: match finding {
                Finding::Unmet(index, Unmet::Forbidden { test, .. }) => evidence(
                    *index,
                    judgement(index)
                        .tests
                        .get(*test)
                        .filter(|test| test.verdict.is_failure()),
                ),
                Finding::Unmet(index, Unmet::Verdict { .. }) | Finding::StaleAnswer(index) => {
                    evidence(*index, judgement(index).first_failure())
                }
                Finding::JudgeError(index) => evidence(
                    *index,
                    judgement(index)
                        .failures()
                        .find(|test| test.verdict == Verdict::JudgeError),
                ),
                _ => String::new(),
            },
        }
    }
}

fn in_words(finding: &Finding, tried: &[Tried<'_>]) -> String {
    let of = |index: &usize| (&tried[*index].judgement.name, &tried[*index].judgement);
    match finding {
        Finding::Unanswered(input) => format!("{} has no answer; add one beside it, or remove it", input.display()),
        Finding::Orphan(answer) => format!("{} has no input; add one beside it, or remove it", answer.display()),
        Finding::NoTests => "there are no tests; a test is a pair such as tests/1.in and tests/1.ans".into(),
        Finding::EmptyGroup(name) => format!("the group `{name}` has no tests"),
        Finding::Unmet(index, unmet) => format!("{} {}", of(index).0, unmet_in_words(unmet, of(index).1)),
        Finding::StaleAnswer(index) => {
            let (name, judgement) = of(index);
            let test = judgement.first_failure().map_or("", TestResult::name);
            format!("the answer of {test} disagrees with the reference, {name}; one of the two is wrong")
        }
        Finding::JudgeError(index) => format!("{} could not be judged", of(index).0),
        Finding::Skipped(index) => {
            let (name, judgement) = of(index);
            format!("{name} was skipped: {}", judgement.not_run.as_ref().map_or("", |not_run| not_run.message()))
        }
        Finding::NearTimeLimit(index) => {
            let (name, judgement) = of(index);
            let (test, time) = judgement.slowest().map(|test| (test.name(), test.usage.cpu)).unwrap_or_default();
            format!("{name} comes near the time limit, with {} of {} on {test}; a slower machine may reject it", Time(time), Time(judgement.limits.time))
        }
        Finding::NearMemoryLimit(index) => {
            let (name, judgement) = of(index);
            format!("{name} comes near the memory limit, with {} of {}", Size(judgement.peak_memory()), Size(judgement.limits.memory))
        }
        Finding::Unverified => "nothing was verified, since no accepted solution can run here; install the language of one, as `grader doctor` advises".into(),
        Finding::Unchecked => "no accepted solution was run, so nothing has checked the answers; put one in solutions/accepted/".into(),
    }
}

fn unmet_in_words(unmet: &Unmet, judgement: &Judgement) -> String {
    let either = |verdicts: &[Verdict]| {
        verdicts
            .iter()
            .map(Verdict::to_string)
            .collect::<Vec<String>>()
            .join(" or ")
    };
    let advice = if judgement.verdict() == Verdict::Accepted {
        "; add a test that catches it"
    } else {
        ""
    };
    match unmet {
        Unmet::Verdict { wanted } if wanted.is_empty() => format!("gets {}", judgement.verdict()),
        Unmet::Verdict { wanted } => format!(
            "should get {}, but gets {}{advice}",
            either(wanted),
            judgement.verdict()
        ),
        Unmet::Forbidden { test, permitted } => {
            let test = &judgement.tests[*test];
            format!(
                "should get {} on {}, but gets {}",
                either(permitted),
                test.name,
                test.verdict
            )
        }
        Unmet::Missing { required } => format!(
            "should get {} on some test, but does not{advice}",
            either(required)
        ),
        Unmet::Score {
            group,
            score,
            wanted,
        } => {
            let range = if wanted.start() == wanted.end() {
                points(*wanted.start())
            } else {
                format!(
                    "from {} to {}",
                    points(*wanted.start()),
                    points(*wanted.end())
                )
            };
            let place = group
                .as_ref()
                .map_or(String::new(), |name| format!(" in the group `{name}`"));
            format!("should score {range}{place}, but scores {}", points(*score))
        }
        Unmet::Group {
            name,
            verdict,
            wanted,
        } => {
            let got = match verdict {
                Verdict::Accepted => "gets AC; add a test to the group that catches it".into(),
                Verdict::Skipped => "fails a group that it requires; for that, write SKIP".into(),
                other => format!("gets {other}"),
            };
            format!(
                "should get {} in the group {name}, but {got}",
                either(wanted)
            )
        }
        Unmet::NotPartial => format!(
            "should earn some of the points, but scores {}",
            points(judgement.score)
        ),
        Unmet::FullScore => format!("should lose some points, but earns them all{advice}"),
        Unmet::Message(text) => format!("should make the checker say `{text}`, but does not"),
    }
}

/// The gravest last, where the eye rests. Empty, or starting with a blank line.
pub(crate) fn render(remarks: &[Remark], width: usize) -> String {
    let mut text = String::new();
    let labels = [
        (Severity::Note, paint(FAINT, "note:")),
        (Severity::Warning, paint(CAUTION, "warning:")),
        (Severity::Fault, paint(BAD, "fault:")),
        (Severity::JudgeError, paint(BAD, "error:")),
    ];
    for (severity, label) in labels {
        let chosen: Vec<&Remark> = remarks
            .iter()
            .filter(|remark| remark.severity == severity)
            .collect();
        let mut reports = 0;
        let mut needs_gap = true;
        for remark in chosen.iter().take(MOST_SHOWN) {
            if std::mem::take(&mut needs_gap) {
                text += "\n";
            }
            text += wrap(&format!("{label} {}", escape_lines(&remark.text)), 2, width).trim_start();
            if !remark.evidence.is_empty() && reports < FULL_REPORTS {
                text += &format!("\n{}", remark.evidence);
                (reports, needs_gap) = (reports + 1, true);
            }
        }
        if chosen.len() > MOST_SHOWN {
            text += &format!(
                "{label} and {} more, which --json lists\n",
                chosen.len() - MOST_SHOWN
            );
        }
    }
    text
}

/// One problem's last line.
pub(crate) fn outcome(record: &ProblemRecord) -> String {
    let counted =
        |texts: &[String], noun: &str| (!texts.is_empty()).then(|| count(texts.len() as u64, noun));
    let counts: Vec<String> = [
        counted(&record.faults, "fault"),
        counted(&record.warnings, "warning"),
    ]
    .into_iter()
    .flatten()
    .collect();
    let word = if record.passed {
        paint(super::style::GOOD, "passed")
    } else {
        paint(BAD, "FAILED")
    };
    let counts = if counts.is_empty() {
        String::new()
    } else {
        format!(": {}", counts.join(", "))
    };
    format!("{word}  {}{counts}\n", escape(record.problem.as_bytes()))
}

impl ProblemRecord {
    pub fn new(problem: &str, remarks: &[Remark]) -> Self {
        let texts = |wanted: &[Severity]| -> Vec<String> {
            remarks
                .iter()
                .filter(|remark| wanted.contains(&remark.severity))
                .map(|remark| remark.text.clone())
                .collect()
        };
        let faults = texts(&[Severity::Fault, Severity::JudgeError]);
        Self {
            problem: problem.to_owned(),
            passed: faults.is_empty(),
            faults,
            warnings: texts(&[Severity::Warning]),
            notes: texts(&[Severity::Note]),
            suggested_time_limit_ms: None,
            reused_runs: 0,
        }
    }
}
