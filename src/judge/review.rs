//! What `verify` concludes from a problem's files and the results of its own solutions.

use std::path::PathBuf;

use super::{Judgement, NotRun, Unmet, unmet};
use crate::package::Diagnostics;
use crate::problem::{Authoring, Problem, Solution, Verdict};

/// An accepted solution that uses more than this share of a limit may fail on another machine.
const NEAR_TIME: f64 = 0.5;
const NEAR_MEMORY: f64 = 0.9;

/// A solution of the problem, with its results.
pub(crate) struct Tried<'a> {
    pub solution: &'a Solution,
    pub judgement: Judgement,
}

/// A number is an index into the solutions that were tried.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Finding {
    Unanswered(PathBuf),
    Orphan(PathBuf),
    NoTests,
    EmptyGroup(String),
    Unmet(usize, Unmet),
    /// The reference's output is not the stored answer.
    StaleAnswer(usize),
    JudgeError(usize),
    Skipped(usize),
    NearTimeLimit(usize),
    NearMemoryLimit(usize),
    /// The problem has no accepted solution.
    Unchecked,
    /// The solutions that could have checked the answers cannot run here.
    Unverified,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Severity {
    Note,
    Warning,
    Fault,
    JudgeError,
}

impl Finding {
    /// The solution that is not as it should be.
    pub fn culprit(&self) -> Option<usize> {
        match self {
            Self::Unmet(index, _) | Self::StaleAnswer(index) | Self::JudgeError(index) => {
                Some(*index)
            }
            _ => None,
        }
    }

    pub fn severity(&self) -> Severity {
        match self {
            Self::JudgeError(_) | Self::Unverified => Severity::JudgeError,
            Self::Skipped(_)
            | Self::NearTimeLimit(_)
            | Self::NearMemoryLimit(_)
            | Self::Unchecked => Severity::Warning,
            _ => Severity::Fault,
        }
    }
}

impl Tried<'_> {
    /// Its language is not installed.
    pub fn is_skipped(&self) -> bool {
        matches!(self.judgement.not_run, Some(NotRun::MissingTool(_)))
    }
}

pub(crate) fn review(
    problem: &Problem,
    authoring: &Authoring,
    diagnostics: &Diagnostics,
    tried: &[Tried<'_>],
) -> Vec<Finding> {
    let mut findings = Vec::new();
    findings.extend(
        diagnostics
            .unanswered
            .iter()
            .map(|file| Finding::Unanswered(problem.shown(file))),
    );
    findings.extend(
        diagnostics
            .orphans
            .iter()
            .map(|file| Finding::Orphan(problem.shown(file))),
    );
    if problem.tests.is_empty() {
        findings.push(Finding::NoTests);
        return findings;
    }
    findings.extend(
        diagnostics
            .empty_groups
            .iter()
            .cloned()
            .map(Finding::EmptyGroup),
    );
    for (index, one) in tried.iter().enumerate() {
        findings.extend(review_solution(authoring, one, index));
    }
    let accepted = || tried.iter().filter(|one| one.solution.is_accepted());
    if (accepted().next().is_some() && accepted().all(Tried::is_skipped))
        || (!tried.is_empty() && tried.iter().all(Tried::is_skipped))
    {
        findings.push(Finding::Unverified);
    } else if !authoring.solutions.iter().any(|it| it.is_accepted()) {
        findings.push(Finding::Unchecked);
    }
    findings
}

fn review_solution(authoring: &Authoring, tried: &Tried<'_>, index: usize) -> Vec<Finding> {
    let Tried {
        solution,
        judgement,
    } = tried;
    if tried.is_skipped() {
        return vec![Finding::Skipped(index)];
    }
    if judgement.has_judge_error() {
        return vec![Finding::JudgeError(index)];
    }
    let is_reference = authoring
        .reference
        .as_ref()
        .is_some_and(|reference| reference.source.path == solution.source.path);
    if is_reference
        && matches!(
            judgement.verdict(),
            Verdict::WrongAnswer | Verdict::PresentationError
        )
    {
        return vec![Finding::StaleAnswer(index)];
    }
    let mut findings: Vec<Finding> = unmet(solution, judgement)
        .into_iter()
        .map(|unmet| Finding::Unmet(index, unmet))
        .collect();
    if findings.is_empty() && solution.is_accepted() {
        if judgement
            .slowest()
            .is_some_and(|test| test.usage.cpu > judgement.limits.time.mul_f64(NEAR_TIME))
        {
            findings.push(Finding::NearTimeLimit(index));
        }
        if judgement.peak_memory() as f64 > judgement.limits.memory as f64 * NEAR_MEMORY {
            findings.push(Finding::NearMemoryLimit(index));
        }
    }
    findings
}
