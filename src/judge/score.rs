//! Adds up the results of tests by a problem's groups.

use std::collections::BTreeSet;

use super::judgement::Credit;
use super::{GroupScore, TestResult};
use crate::problem::{Accepts, Combine, Group, MaxScore, Member, Reports, Verdict};

pub(super) struct Scores {
    pub total: f64,
    pub max: Option<f64>,
    pub groups: Vec<GroupScore>,
    pub graded: Option<Verdict>,
}

#[derive(Clone, Copy)]
struct Earned {
    verdict: Verdict,
    score: f64,
    max: f64,
}

struct Tally<'a> {
    results: &'a [TestResult],
    groups: Vec<GroupScore>,
    failed: BTreeSet<&'a str>,
}

/// With no results, nothing is earned.
pub(super) fn score(scoring: &Group, results: &[TestResult]) -> Scores {
    let mut tally = Tally {
        results,
        groups: Vec::new(),
        failed: BTreeSet::new(),
    };
    let earned: Earned = tally.group(scoring);
    Scores {
        total: rounded(earned.score),
        max: bounded(earned.max),
        groups: tally.groups,
        graded: scoring.reports.map(|_| earned.verdict),
    }
}

pub(crate) fn best_score(problem: &crate::problem::Problem) -> Option<f64> {
    score(&problem.scoring, &[]).max
}

/// Three thirds of 100 must be 100.
fn rounded(score: f64) -> f64 {
    (score * 1e6).round() / 1e6 + 0.0
}

fn bounded(max: f64) -> Option<f64> {
    max.is_finite().then(|| rounded(max))
}

impl<'a> Tally<'a> {
    fn member(&mut self, member: &'a Member) -> Earned {
        let (index, points, points_if_failed, is_open_ended) = match *member {
            Member::Group(ref group) => return self.group(group),
            Member::Test {
                index,
                points,
                points_if_failed,
                is_open_ended,
            } => (index, points, points_if_failed, is_open_ended),
        };
        let result: Option<&TestResult> = self.results.get(index);
        let (verdict, credit) = result.map_or((Verdict::Skipped, Credit::Full), |result| {
            (result.verdict, result.credit)
        });
        let score: f64 = match (verdict, credit) {
            (Verdict::Accepted, Credit::Full) => points,
            (Verdict::Accepted, Credit::Fraction(fraction)) => points * fraction,
            (Verdict::Accepted, Credit::Points(given)) if is_open_ended => given,
            (Verdict::Accepted, Credit::Points(given)) => given.min(points).max(0.0),
            (Verdict::Skipped, _) => 0.0,
            _ => points_if_failed,
        };
        Earned {
            verdict,
            score,
            max: points,
        }
    }

    fn group(&mut self, group: &'a Group) -> Earned {
        let place: usize = self.groups.len();
        let is_barred: bool = group
            .requires
            .iter()
            .any(|name| self.failed.contains(name.as_str()));
        let all: Vec<Earned> = group
            .members
            .iter()
            .map(|member| self.member(member))
            .collect();
        let is_accepted = |earned: &Earned| earned.verdict == Verdict::Accepted;
        let first_loss: Option<usize> = all.iter().position(|earned| !is_accepted(earned));
        let counted: &[Earned] = match first_loss.filter(|_| group.stops_at_failure) {
            Some(last) => &all[..=last],
            None => &all,
        };
        let verdict: Verdict = match (group.accepts, first_loss) {
            _ if is_barred || self.results.is_empty() => Verdict::Skipped,
            (Accepts::Always, _) | (_, None) => Verdict::Accepted,
            (Accepts::Any, _) if counted.iter().any(is_accepted) => Verdict::Accepted,
            (_, Some(first)) => (group.reports == Some(Reports::Worst))
                .then(|| worst_of(counted))
                .flatten()
                .or_else(|| all.iter().map(|it| it.verdict).find(|it| it.is_failure()))
                .unwrap_or(all[first].verdict),
        };
        let is_whole: bool = all
            .iter()
            .all(|earned| is_accepted(earned) && earned.score >= earned.max);
        let earned = Earned {
            score: match group.combine {
                _ if is_barred || self.results.is_empty() => 0.0,
                Combine::AllOrNothing(_) if !is_whole => 0.0,
                combine => combined(combine, counted.iter().map(|earned| earned.score)),
            },
            max: match group.max_score {
                MaxScore::Derived => combined(group.combine, all.iter().map(|earned| earned.max)),
                MaxScore::Stated(max) => max,
                MaxScore::Unbounded => f64::INFINITY,
            },
            verdict,
        };
        if !is_accepted(&earned) || group.accepts == Accepts::AllInFull && !is_whole {
            self.failed.insert(&group.name);
        }
        if !group.name.is_empty() {
            let (name, score, max_score) = (
                group.name.clone(),
                rounded(earned.score),
                bounded(earned.max),
            );
            self.groups.insert(
                place,
                GroupScore {
                    name,
                    verdict,
                    score,
                    max_score,
                },
            );
        }
        earned
    }
}

/// In the order of the legacy Kattis grader.
fn worst_of(members: &[Earned]) -> Option<Verdict> {
    use Verdict::*;
    let order = [
        JudgeError,
        RuntimeError,
        MemoryLimitExceeded,
        TimeLimitExceeded,
        OutputLimitExceeded,
    ];
    (order.into_iter()).find(|verdict| members.iter().any(|it| it.verdict == *verdict))
}

fn combined(combine: Combine, scores: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count: usize = scores.len().max(1);
    match combine {
        Combine::AllOrNothing(points) => points,
        Combine::Sum => scores.sum(),
        Combine::Mean => scores.sum::<f64>() / count as f64,
        Combine::Min => scores.reduce(f64::min).unwrap_or(0.0),
        Combine::Max => scores.reduce(f64::max).unwrap_or(0.0),
    }
}
