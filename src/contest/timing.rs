//! What run times say about a difference, and about this machine.

use serde::Serialize;

use super::judgement_types::is_too_slow;
use crate::problem::Verdict;
use crate::results::{OfficialResult, SubmissionRecord, TestRecord};
use crate::run::TIME_MARGIN;

/// A run that takes this share of the limit may pass it on another machine.
const NEAR: f64 = 0.5;
/// Where both runs are shorter, their times are mostly the start of the process.
const SHORTEST_TELLING_MS: f64 = 100.0;
pub(crate) const LEAST_FACTOR: f64 = 0.01;
pub(crate) const GREATEST_FACTOR: f64 = 100.0;

/// How many times as long programs take here as they did in the contest.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Suggestion {
    pub factor: f64,
    /// How many submissions it is the median of.
    pub submissions: usize,
}

pub(super) fn slowest(record: &SubmissionRecord) -> Option<&TestRecord> {
    (record.tests.iter()).max_by(|left, right| left.cpu_ms.total_cmp(&right.cpu_ms))
}

/// Whether one of the two judges found it too slow, and either saw it end close to the limit.
pub(super) fn is_near_limit(
    official: &OfficialResult,
    record: &SubmissionRecord,
    time_factor: f64,
) -> bool {
    let limit = record.limits.cpu_ms as f64;
    let is_timeout = |test: &&TestRecord| test.verdict == Verdict::TimeLimitExceeded;
    let timeouts = Vec::from_iter(record.tests.iter().filter(is_timeout));
    // A run here is let go on to the margin, so a time short of that is of one that ended inside
    // it. A worker stops every run at the limit.
    let is_just_over = |test: &&TestRecord| (limit..limit * TIME_MARGIN).contains(&test.cpu_ms);
    let is_just_over =
        record.worker.is_none() && !timeouts.is_empty() && timeouts.iter().all(is_just_over);
    let was_near = (official.run_time_ms).is_some_and(|time| time * time_factor >= limit * NEAR);
    match (is_too_slow(&official.verdict), timeouts.is_empty()) {
        (true, true) => slowest(record).is_some_and(|test| test.cpu_ms >= limit * NEAR),
        (false, false) => is_just_over || was_near,
        (true, false) => is_just_over,
        (false, true) => false,
    }
}

/// Takes the submissions that both judges accepted, since only those ran the same tests.
pub(super) fn suggestion<'a>(
    accepted: impl Iterator<Item = (&'a OfficialResult, &'a SubmissionRecord)>,
) -> Option<Suggestion> {
    let ratio = |(official, record): (&OfficialResult, &SubmissionRecord)| {
        let (then, now) = (official.run_time_ms?, slowest(record)?.cpu_ms);
        (then > 0.0 && then.max(now) >= SHORTEST_TELLING_MS).then(|| now / then)
    };
    let mut ratios = Vec::from_iter(accepted.filter_map(ratio));
    ratios.sort_by(f64::total_cmp);
    let upper = ratios.get(ratios.len() / 2)?;
    let median = upper.midpoint(ratios[(ratios.len() - 1) / 2]);
    let steps = if median < 1.0 { 100.0 } else { 10.0 };
    Some(Suggestion {
        factor: ((median * steps).round() / steps).clamp(LEAST_FACTOR, GREATEST_FACTOR),
        submissions: ratios.len(),
    })
}
