//! What `contest --json` prints.

use serde::Serialize;

use crate::contest::{Attempt, Review, Standing};
use crate::results::{FORMAT, StressRecord};

#[derive(Serialize)]
pub(crate) struct Summary<'a> {
    format: u32,
    name: &'a str,
    scored: bool,
    differences: Vec<Difference<'a>>,
    standings: &'a [Standing<'a>],
    unjudged: Vec<Unjudged<'a>>,
    attempts: &'a [Attempt<'a>],
    stress: &'a [StressRecord],
    time_factor: f64,
    suggested_time_factor: Option<f64>,
    confirmed: usize,
    warnings: &'a [String],
    /// How many programs this run judged, and how many submissions kept their stored result.
    pub judged: usize,
    pub unchanged: usize,
}

#[derive(Serialize)]
struct Difference<'a> {
    #[serde(flatten)]
    attempt: &'a Attempt<'a>,
    test: Option<&'a str>,
    /// The deciding test's, or the compiler's words.
    report: Option<&'a str>,
}

#[derive(Serialize)]
struct Unjudged<'a> {
    submission: &'a str,
    reason: &'a str,
}

impl<'a> Summary<'a> {
    pub fn of(review: &'a Review<'a>) -> Self {
        let difference = |attempt: &'a Attempt<'a>| {
            let test = attempt.deciding_test();
            let message = || attempt.record?.message.as_deref();
            Difference {
                test: test.map(|test| &test.name[..]),
                report: test.and_then(|it| it.report.as_deref()).or_else(message),
                attempt,
            }
        };
        let unjudged = |attempt: &Attempt<'a>| {
            Some(Unjudged {
                submission: attempt.submission,
                reason: attempt.unjudged?,
            })
        };
        let contest = review.contest;
        Self {
            format: FORMAT,
            name: &contest.name,
            scored: contest.is_scored,
            differences: review.differences().map(difference).collect(),
            standings: &review.standings,
            unjudged: review.attempts.iter().filter_map(unjudged).collect(),
            attempts: &review.attempts,
            stress: &contest.stress,
            time_factor: contest.time_factor,
            suggested_time_factor: review.suggestion.map(|it| it.factor),
            confirmed: contest.confirmed,
            warnings: &contest.warnings,
            judged: 0,
            unchanged: 0,
        }
    }
}
