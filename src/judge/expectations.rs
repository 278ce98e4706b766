//! Holds a solution's results against what it is meant to get.

use std::ops::RangeInclusive;

use super::{Judgement, TestResult};
use crate::problem::{Accepts, Expectation, Group, Problem, Reports, Solution, Verdict};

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
    Group {
        name: String,
        verdict: Verdict,
        wanted: Vec<Verdict>,
    },
    NotPartial,
    FullScore,
    Message(String),
}

impl Solution {
    /// Whether its score or a group of it is held against something, so that every test may matter.
    pub(crate) fn is_partial(&self) -> bool {
        let is_of_score = |it: &Expectation| {
            matches!(
                it,
                Expectation::PartialScore | Expectation::Score { .. } | Expectation::Group { .. }
            )
        };
        self.expectations.iter().any(is_of_score)
    }

    /// Whether some test of a group must give it a certain verdict, which any of them might.
    pub(crate) fn needs_every_test(&self) -> bool {
        self.expectations.iter().any(|expectation| {
            matches!(expectation, Expectation::Tests { tests: Some(_), required, .. }
                if !required.is_empty() && !Verdict::REJECTIONS.iter().all(|it| required.contains(it)))
        })
    }

    /// Whether no test after its first failure can change whether it is as it is meant to be.
    pub(crate) fn is_settled_by_failure(&self, problem: &Problem) -> bool {
        let is_settled =
            |it: &Expectation| matches!(it, Expectation::Verdict(_) | Expectation::NotFullScore);
        ends_with_first_failure(problem)
            && (self.is_accepted() || self.expectations.iter().all(is_settled))
    }

    /// Whether it is meant to be too slow, and no test after a timeout can show that it is not as meant.
    pub(crate) fn is_settled_by_timeout(&self, problem: &Problem) -> bool {
        let is_settled = |expectation: &Expectation| match expectation {
            Expectation::Verdict(_) | Expectation::NotFullScore => ends_with_first_failure(problem),
            Expectation::Tests {
                tests: None,
                permitted,
                required,
            } => {
                required.contains(&Verdict::TimeLimitExceeded)
                    && permitted.contains(&Verdict::Accepted)
                    && Verdict::REJECTIONS.iter().all(|it| permitted.contains(it))
            }
            _ => false,
        };
        self.is_too_slow() && self.expectations.iter().all(is_settled)
    }
}

/// Whether a submission's verdict is that of its first failure. A legacy Kattis grader may
/// overlook a failure, or report a later and worse one.
fn ends_with_first_failure(problem: &Problem) -> bool {
    fn passes_it_on(group: &Group) -> bool {
        group.accepts == Accepts::All
            && (group.stops_at_failure || group.reports != Some(Reports::Worst))
            && group.subgroups().all(passes_it_on)
    }
    problem.scoring.reports.is_none() || passes_it_on(&problem.scoring)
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
            let results = chosen(tests);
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
            let is_missing = !required.is_empty()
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
            let score = group.as_ref().map_or(judgement.score, of_group);
            (!(range.start() - SCORE_SLACK..=range.end() + SCORE_SLACK).contains(&score)).then(
                || Unmet::Score {
                    group: group.clone(),
                    score,
                    wanted: range.clone(),
                },
            )
        }
        Expectation::Group { name, verdicts } => {
            let verdict = judgement.groups.iter().find(|it| it.name == *name)?.verdict;
            (!verdicts.contains(&verdict)).then(|| Unmet::Group {
                name: name.clone(),
                verdict,
                wanted: verdicts.clone(),
            })
        }
        Expectation::PartialScore => {
            // A legacy Kattis grader may accept a submission that earns nothing.
            let is_partial = (judgement.score > 0.0 || judgement.graded == Some(Verdict::Accepted))
                && judgement.max_score.is_none_or(|max| judgement.score < max);
            (!is_partial).then_some(Unmet::NotPartial)
        }
        Expectation::NotFullScore => {
            let is_full = judgement.verdict() == Verdict::Accepted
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
