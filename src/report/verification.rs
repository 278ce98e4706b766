//! All that `verify` says of a problem, as remarks and as records.

use std::time::Duration;

use super::findings::Remark;
use super::inputs::{invalid, stale};
use super::probes;
use super::records::record;
use super::test_remarks::{self, listed, unreached};
use super::text::count;
use crate::author::{Audit, Pace, TimeAdvice, Verification};
use crate::files::Time;
use crate::judge::{Error, Severity, TestResult, Tried};
use crate::package::Prepared;
use crate::problem::{Problem, Test, Verdict};
use crate::results::{Document, ProblemRecord};

/// `again` gives the command that runs a solution on one test.
pub(crate) fn remarks(
    prepared: &Prepared,
    found: &Verification<'_>,
    hides_secrets: bool,
    width: usize,
    again: impl Fn(&Tried<'_>, &TestResult) -> String,
) -> Vec<Remark> {
    let warning = |text: &String| Remark::new(Severity::Warning, text);
    // What a validator or a generator printed may quote a secret test.
    let failure = |what: &str, error: &Error| {
        let hidden = format!("{what}; run without --hide-secrets to see why");
        let text = if hides_secrets {
            hidden
        } else {
            error.to_string()
        };
        Remark::new(Severity::JudgeError, text)
    };
    let Prepared {
        problem,
        diagnostics,
        ..
    } = prepared;
    let warnings = [prepared.warnings(), diagnostics.skipped_validators.clone()].concat();
    let mut remarks = Vec::from_iter(warnings.iter().map(warning));
    remarks.extend((diagnostics.notes.iter()).map(|note| Remark::new(Severity::Note, note)));
    remarks.extend((found.findings.iter()).map(|it| Remark::of(it, &found.tried, width, &again)));
    // The inspections of the tests come first, in their order.
    let is_shown = |index| {
        !hides_secrets
            || matches!(
                problem.tests.get(index),
                Some(Test {
                    is_public: true,
                    ..
                })
            )
    };
    match &found.audit {
        Ok(audit) => remarks.extend(of_tests(audit, found.has_all_tests, is_shown, width)),
        Err(error) => remarks.push(failure("the inputs could not be validated", error)),
    }
    if let Ok(audit) = &found.audit {
        remarks.extend(test_remarks::of_groups(&audit.groups, audit.is_own_layout));
    }
    match &found.answers {
        Ok((dominance, tolerance)) => {
            let of_dominance = test_remarks::of_dominance(dominance, hides_secrets);
            remarks.extend(of_dominance.into_iter().filter(|_| found.has_all_tests));
            remarks.extend(test_remarks::of_tolerance(tolerance, hides_secrets));
        }
        Err(error) => remarks.push(failure("the answers could not be reviewed", error)),
    }
    match &found.validation_tests {
        Ok(results) => remarks.extend(test_remarks::of_validation_tests(
            results,
            hides_secrets,
            width,
        )),
        Err(error) => remarks.push(failure("the validators could not be tested", error)),
    }
    match &found.probed {
        Ok(probed) => remarks.extend(probes::remarks(&problem.rules, probed)),
        Err(error) => remarks.push(failure("the checker could not be probed", error)),
    }
    match &found.stale {
        Ok(tests) => {
            remarks.extend(tests.warnings.iter().map(warning));
            remarks.extend(stale(tests).map(|text| Remark::new(Severity::Fault, text)));
        }
        Err(error) => remarks.push(failure("the recipes could not be run", error)),
    }
    if found.has_all_tests {
        remarks.extend(catches(&found.tried));
    }
    let current = problem.rules.limits.time;
    remarks.extend(found.time_advice.iter().map(|it| time_limit(it, current)));
    remarks
}

pub(crate) fn add_records(
    document: &mut Document,
    problem: &Problem,
    found: &Verification<'_>,
    remarks: &[Remark],
    reused_runs: u64,
) {
    let limit = found.time_advice.as_ref().and_then(|advice| advice.limit);
    document.problems.push(ProblemRecord {
        suggested_time_limit_ms: limit.map(|limit| limit.as_millis() as u64),
        reused_runs,
        ..ProblemRecord::new(&problem.id, remarks)
    });
    for (index, one) in found.tried.iter().enumerate() {
        let mut record = record(&one.judgement);
        let faults = remarks.iter().filter(|it| it.culprit == Some(index));
        record.faults = faults.map(|remark| remark.text.clone()).collect();
        if one.is_skipped() {
            record.verdict = Verdict::Skipped;
        }
        document.submissions.push(record);
    }
}

/// With only some of the tests, it is no news that a bound is not reached. `is_shown` takes the
/// index of an inspection, and says whether that input may be quoted.
fn of_tests(
    audit: &Audit,
    has_all_tests: bool,
    is_shown: impl Fn(usize) -> bool,
    width: usize,
) -> Vec<Remark> {
    let warning = |text: String| Remark::new(Severity::Warning, text);
    let faults = audit
        .inspections
        .iter()
        .enumerate()
        .filter_map(|(index, one)| {
            let (file, objection) = (one.file.to_string_lossy(), one.objection.as_ref()?);
            Some(if is_shown(index) {
                invalid(&file, objection, width)
            } else {
                Remark::new(
                    Severity::Fault,
                    format!("{file} is not valid; the details of this secret test are hidden"),
                )
            })
        });
    let missing = (audit.missing.iter()).map(|error| warning(format!("skipped: {error}")));
    let duplicates = audit.duplicates.iter().map(|names| {
        warning(format!(
            "{} are duplicates: they have the same input",
            listed(names)
        ))
    });
    let unreached = unreached("no test", &audit.unreached).filter(|_| has_all_tests);
    faults
        .chain(missing)
        .chain(duplicates)
        .chain(unreached)
        .collect()
}

/// The tests that catch each solution that is meant to fail.
fn catches(tried: &[Tried<'_>]) -> Vec<Remark> {
    let note = |one: &Tried<'_>| {
        let tests = &one.judgement.tests;
        let names: Vec<&str> = one.judgement.failures().map(TestResult::name).collect();
        let ran_all = tests.iter().all(|test| test.verdict != Verdict::Skipped);
        let how_many = match (names.len(), ran_all) {
            (0, _) => return None,
            (1, true) if tests.len() > 1 => "only ".into(),
            (2.., true) => format!("{}: ", count(names.len() as u64, "test")),
            _ => String::new(),
        };
        let text = format!(
            "{} is caught by {how_many}{}",
            one.solution.name,
            listed(&names)
        );
        Some(Remark::new(Severity::Note, text))
    };
    (tried.iter())
        .filter(|one| !one.solution.is_accepted() && !one.judgement.has_judge_error())
        .filter_map(note)
        .collect()
}

fn time_limit(advice: &TimeAdvice, current: Duration) -> Remark {
    let takes = |pace: &Pace| {
        let over = if pace.was_stopped { "over " } else { "" };
        let text = format!("{}, takes {over}{}", pace.solution, Time(pace.measured));
        if pace.own_limit == current {
            return text;
        }
        let (time, limit) = (Time(pace.time), Time(pace.own_limit));
        format!("{text}, which counts as {time} since its language has {limit}")
    };
    let mut times = format!(
        "the slowest accepted solution, {}",
        takes(&advice.slowest_accepted)
    );
    if let Some(slow) = &advice.fastest_slow {
        times += &format!(", and the fastest too-slow one, {}", takes(slow));
    }
    let Some(limit) = advice.limit else {
        let text = format!("no time limit can be suggested that leaves room: {times}");
        return Remark::new(Severity::Warning, text);
    };
    let now = if limit == current {
        "as it is".into()
    } else {
        format!("it is {}", Time(current))
    };
    let text = format!("suggested time limit: {} ({now}); {times}", Time(limit));
    Remark::new(Severity::Note, text)
}
