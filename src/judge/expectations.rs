//! Holds a solution's results against what it is meant to get.

use std::ops::RangeInclusive;

use super::{Judgement, TestResult};
use crate::problem::{Expectation, Solution, Verdict};

/// Scores are sums of fractions, and people write them with a few digits.
const SCORE_SLACK: f64 = 0.005;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Unmet {
    Verdict {
        wanted: Vec<Verdict>,
    },
    /// The test at this index got a verdict that is not permitted.
    Forbidden {
        test: usize,
        permitted: Vec<Verdict>,
    },
    /// No test got one of these.
    Missing {
        required: Vec<Verdict>,
    },
    Score {
        group: Option<String>,
        score: f64,
        wanted: RangeInclusive<f64>,
    },
    NotPartial,
    FullScore,
    Message(String),
}

pub(crate) fn unmet(solution: &Solution, judgement: &Judgement) -> Vec<Unmet> {
    if judgement.not_run.is_some() {
        let wanted = solution
            .expectations
            .iter()
            .find_map(|expectation| match expectation {
                Expectation::Verdict(wanted) => Some(wanted.clone()),
                _ => None,
            });
        return match wanted.unwrap_or_default() {
            wanted if wanted.contains(&judgement.verdict()) => Vec::new(),
            wanted => vec![Unmet::Verdict { wanted }],
        };
    }
    solution
        .expectations
        .iter()
        .filter_map(|expectation| check(expectation, judgement))
        .collect()
}

fn check(expectation: &Expectation, judgement: &Judgement) -> Option<Unmet> {
    let chosen = |tests: &Option<Vec<usize>>| -> Vec<(usize, &TestResult)> {
        let indices: Vec<usize> = tests
            .clone()
            .unwrap_or_else(|| (0..judgement.tests.len()).collect());
        indices
            .into_iter()
            .filter_map(|index| Some((index, judgement.tests.get(index)?)))
            .collect()
    };
    match expectation {
        Expectation::Verdict(wanted) => {
            (!wanted.contains(&judgement.verdict())).then(|| Unmet::Verdict {
                wanted: wanted.clone(),
            })
        }
        Expectation::Tests {
            tests,
            permitted,
            required,
        } => {
            let results: Vec<(usize, &TestResult)> = chosen(tests);
            let is_forbidden =
                |verdict: Verdict| verdict != Verdict::Skipped && !permitted.contains(&verdict);
            if let Some((test, _)) = results
                .iter()
                .find(|(_, result)| is_forbidden(result.verdict))
            {
                return Some(Unmet::Forbidden {
                    test: *test,
                    permitted: permitted.clone(),
                });
            }
            // A test that was skipped might have been the one.
            let may_be_required =
                |verdict: Verdict| verdict == Verdict::Skipped || required.contains(&verdict);
            let is_missing: bool = !required.is_empty()
                && !results
                    .iter()
                    .any(|(_, result)| may_be_required(result.verdict));
            is_missing.then(|| Unmet::Missing {
                required: required.clone(),
            })
        }
        Expectation::Score { group, range } => {
            let of_group = |name: &String| {
                judgement
                    .groups
                    .iter()
                    .find(|group| group.name == *name)
                    .map_or(0.0, |group| group.score)
            };
            let score: f64 = group.as_ref().map_or(judgement.score, of_group);
            (!(range.start() - SCORE_SLACK..=range.end() + SCORE_SLACK).contains(&score)).then(
                || Unmet::Score {
                    group: group.clone(),
                    score,
                    wanted: range.clone(),
                },
            )
        }
        Expectation::PartialScore => {
            // A legacy Kattis grader may accept a submission that earns nothing.
            let is_partial = (judgement.score > 0.0 || judgement.graded == Some(Verdict::Accepted))
                && judgement.max_score.is_none_or(|max| judgement.score < max);
            (!is_partial).then_some(Unmet::NotPartial)
        }
        Expectation::NotFullScore => {
            let is_full: bool = judgement.verdict() == Verdict::Accepted
                && judgement
                    .max_score
                    .is_some_and(|max| judgement.score >= max);
            is_full.then_some(Unmet::FullScore)
        }
        Expectation::Message { tests, text } => {
            let says_it = |(_, result): &(usize, &TestResult)| {
                result
                    .message
                    .as_ref()
                    .is_some_and(|said| said.contains(text))
            };
            (!chosen(tests).iter().any(says_it)).then(|| Unmet::Message(text.clone()))
        }
    }
}
