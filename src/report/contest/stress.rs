//! What `contest --stress` found.

use std::collections::HashMap;

use super::lists::{MOST_REPORTS, Names, indented, item, section};
use crate::contest::Review;
use crate::judge::TestResult;
use crate::problem::Limits;
use crate::report::failure::Scene;
use crate::report::outcome::{line, report};
use crate::report::records::{WIDTH, test_record};
use crate::report::style::{BAD, GOOD, paint};
use crate::report::text::{count, escape_lines, number};
use crate::report::verdicts::style_of;
use crate::results::{ContestRecord, StressRecord, TestRecord};

pub(crate) fn counterexample_record(result: &TestResult, limits: Limits) -> TestRecord {
    let scene = Scene {
        limits,
        uses_i64d: false,
        width: WIDTH,
    };
    test_record(result, scene)
}

/// Empty, or starting with a blank line.
pub(super) fn render(review: &Review<'_>, names: &Names<'_>, width: usize) -> String {
    let records = &review.contest.stress;
    let attempts = HashMap::<_, _>::from_iter(review.attempts.iter().map(|it| (it.submission, it)));
    let found = records.iter().flat_map(|it| &it.counterexamples);
    let found = found.enumerate().filter_map(|(at, one)| {
        let attempt = names.attempt(attempts.get(&one.submission[..])?);
        let verdict = paint(style_of(one.test.verdict), one.test.verdict);
        let mut text = item(
            &format!("{attempt}: {verdict} on {}", line(&one.input)),
            width,
        );
        if at < MOST_REPORTS {
            text += &indented(&report(&one.test));
        }
        Some(text)
    });
    let tried = |it: &StressRecord| {
        item(
            &format!("{}: {}", names.label(&it.problem), outcome(it)),
            width,
        )
    };
    section("accepted, and wrong on a new input", found)
        + &section("new inputs", records.iter().map(tried))
}

fn outcome(record: &StressRecord) -> String {
    if let Some(reason) = &record.obstacle {
        return format!("not tried: {}", escape_lines(reason));
    }
    let doubt = if record.validated {
        ""
    } else {
        "; the problem has no validator or format, so check that an input is valid"
    };
    format!(
        "{} of {} failed, on {}{doubt}",
        number(record.counterexamples.len() as u64),
        count(record.submissions as u64, "accepted submission"),
        count(record.inputs as u64, "input"),
    )
}

pub(super) fn conclusion(contest: &ContestRecord) -> Option<String> {
    let total =
        |of: fn(&StressRecord) -> usize| contest.stress.iter().map(of).sum::<usize>() as u64;
    let (found, tried) = (
        total(|it| it.counterexamples.len()),
        total(|it| it.submissions),
    );
    let style = if found == 0 { GOOD } else { BAD };
    let (found, all) = (number(found), count(tried, "accepted submission"));
    (tried > 0).then(|| {
        paint(
            style,
            format_args!("{found} of {all} failed on a new input"),
        )
    })
}
