//! Sets the verdicts found here against the official ones, and ranks the teams by both.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::judgement_types::{JudgementTypes, is_too_slow};
use super::standings::{Outcome, Standing, standings};
use super::times::reltime;
use super::timing::{Suggestion, is_near_limit, slowest, suggestion};
use crate::problem::Verdict;
use crate::results::{
    AttemptRecord, ContestProblem, ContestRecord, Document, JudgementType, Obstacle,
    OfficialResult, SubmissionRecord, TestRecord, optional_points,
};

/// Judges record scores to two places or more.
const SCORE_TOLERANCE: f64 = 0.00501;
const USUAL_MAX_SCORE: f64 = 100.0;

#[derive(Serialize)]
pub(crate) struct Review<'a> {
    pub contest: &'a ContestRecord,
    /// In rank order. An attempt that was not judged here counts by its official verdict.
    pub standings: Vec<Standing<'a>>,
    /// In the order of their arrival.
    pub attempts: Vec<Attempt<'a>>,
    pub suggestion: Option<Suggestion>,
}

#[derive(Serialize)]
pub(crate) struct Attempt<'a> {
    /// Its id.
    pub submission: &'a str,
    pub team: Option<&'a str>,
    pub problem: &'a str,
    pub language: Option<&'a str>,
    /// Contest time, as `h:mm:ss`.
    pub time: String,
    /// Whether it came during the contest, from a team and for a problem on the scoreboard.
    pub counts: bool,
    /// The id of a judgement type. `None` while it is pending.
    pub official: Option<&'a str>,
    #[serde(serialize_with = "optional_points")]
    pub official_score: Option<f64>,
    pub official_time_ms: Option<f64>,
    /// `None` if it was not judged here.
    pub verdict: Option<Verdict>,
    /// On the contest's scale, and only in a scored contest.
    #[serde(serialize_with = "optional_points")]
    pub score: Option<f64>,
    pub differs: bool,
    /// Whether the difference rests on a run close to the time limit.
    pub near_limit: bool,
    /// Why it could not be judged.
    pub unjudged: Option<&'a str>,
    #[serde(skip)]
    pub record: Option<&'a SubmissionRecord>,
    #[serde(skip)]
    then: Option<Outcome>,
    #[serde(skip)]
    now: Option<Outcome>,
}

/// A contest, arranged for looking things up.
struct Reviewer<'a> {
    contest: &'a ContestRecord,
    types: JudgementTypes<'a>,
    teams: HashSet<&'a String>,
    problems: HashMap<&'a String, &'a ContestProblem>,
}

impl<'a> Review<'a> {
    /// `None` if the results are not of a contest.
    pub fn of(document: &'a Document) -> Option<Self> {
        let contest = document.contest.as_ref()?;
        let records = document.submissions.iter().filter(|_| !contest.is_official);
        Some(Self::new(contest, records))
    }

    pub(super) fn new(
        contest: &'a ContestRecord,
        records: impl Iterator<Item = &'a SubmissionRecord>,
    ) -> Self {
        let records =
            HashMap::<_, _>::from_iter(records.flat_map(|it| Some((it.origin.id.as_ref()?, it))));
        let reviewer = Reviewer {
            contest,
            types: JudgementTypes::new(&contest.judgement_types),
            teams: contest.teams.iter().map(|team| &team.id).collect(),
            problems: contest.problems.iter().map(|it| (&it.id, it)).collect(),
        };
        let attempts = contest.attempts.iter();
        let attempts = attempts.map(|it| reviewer.attempt(it, records.get(&it.id).copied()));
        let attempts = Vec::from_iter(attempts);
        let ranks = |outcome: fn(&Attempt<'_>) -> Option<Outcome>| {
            let rows = standings(contest, attempts.iter().map(outcome));
            HashMap::<_, _>::from_iter(rows.iter().map(|row| (row.team, row.rank)))
        };
        let mut rows = standings(contest, attempts.iter().map(|it| it.now));
        if attempts.iter().any(|it| it.now != it.then) {
            let official = ranks(|it| it.then);
            let sure = ranks(|it| if it.near_limit { it.then } else { it.now });
            for row in &mut rows {
                row.official_rank = official[row.team];
                row.near_limit = row.has_moved() && sure[row.team] == row.official_rank;
            }
        }
        let accepted = (contest.attempts.iter().zip(&attempts))
            .filter(|(_, it)| it.is_accepted() && it.then.is_some_and(|then| then.solves))
            .filter_map(|(recorded, it)| recorded.official.as_ref().zip(it.record));
        Self {
            suggestion: suggestion(accepted),
            standings: rows,
            contest,
            attempts,
        }
    }

    pub fn differences(&self) -> impl Iterator<Item = &Attempt<'a>> {
        self.attempts.iter().filter(|attempt| attempt.differs)
    }
}

impl Standing<'_> {
    pub fn has_moved(&self) -> bool {
        self.rank != self.official_rank
    }
}

impl<'a> Attempt<'a> {
    /// The test that it failed here. For one that is no longer too slow, its slowest.
    pub fn deciding_test(&self) -> Option<&'a TestRecord> {
        let record = self.record?;
        let was_slow = self.official.is_some_and(is_too_slow);
        (record.first_failure()).or_else(|| slowest(record).filter(|_| was_slow))
    }

    /// Whether it passed every test here.
    pub(super) fn is_accepted(&self) -> bool {
        self.verdict == Some(Verdict::Accepted)
    }
}

impl<'a> Reviewer<'a> {
    fn attempt(
        &self,
        recorded: &'a AttemptRecord,
        record: Option<&'a SubmissionRecord>,
    ) -> Attempt<'a> {
        let (contest, official) = (self.contest, recorded.official.as_ref());
        let problem = self.problems.get(&recorded.problem);
        let max_score = problem.and_then(|it| it.max_score);
        let outcome = |kind: JudgementType, score: Option<f64>| {
            let usual = if kind.solved {
                max_score.or(Some(USUAL_MAX_SCORE))
            } else {
                None
            };
            let score = score.or(usual).unwrap_or(0.0);
            let is_full = max_score.map(|max| score >= max - SCORE_TOLERANCE);
            Outcome {
                solves: is_full.filter(|_| contest.is_scored).unwrap_or(kind.solved),
                has_penalty: kind.penalty,
                score: if contest.is_scored { score } else { 0.0 },
            }
        };
        let unjudged = match (record, problem) {
            (Some(record), _) => why_unjudged(record),
            _ if contest.is_official => None,
            (None, Some(problem)) => problem.unjudged.as_deref(),
            (None, None) => Some("its problem is not in the contest"),
        };
        let judged = record.filter(|_| unjudged.is_none());
        let then = official.map(|it| outcome(self.types.named(&it.verdict), it.score));
        let own = judged.map(|it| outcome(self.types.of(it.verdict), Some(scaled(it, max_score))));
        let both = official.zip(judged);
        let gain = then
            .zip(own)
            .map_or(0.0, |(then, own)| own.score - then.score);
        let differs = both.is_some_and(|(official, record)| {
            gain.abs() > SCORE_TOLERANCE || !self.agree(official, record)
        });
        let is_near = |(official, record)| is_near_limit(official, record, contest.time_factor);
        let score = |outcome: Option<Outcome>| Some(outcome?.score).filter(|_| contest.is_scored);
        Attempt {
            submission: &recorded.id,
            team: recorded.team.as_deref(),
            problem: &recorded.problem,
            language: recorded.language.as_deref(),
            time: reltime(recorded.time_ms / 1000 * 1000),
            counts: contest.is_during(recorded.time_ms)
                && recorded
                    .team
                    .as_ref()
                    .is_some_and(|it| self.teams.contains(it))
                && problem.is_some(),
            official: official.map(|it| &it.verdict[..]),
            official_score: score(then),
            official_time_ms: official.and_then(|it| it.run_time_ms),
            verdict: judged.map(|it| it.verdict),
            score: score(own),
            near_limit: differs && both.is_some_and(is_near),
            now: if differs { own } else { then.or(own) },
            differs,
            unjudged,
            record,
            then,
        }
    }

    /// Many judges call any program accepted that earns points, where this one names its failure.
    fn agree(&self, official: &OfficialResult, record: &SubmissionRecord) -> bool {
        self.types.agree(&official.verdict, record.verdict)
            || self.contest.is_scored
                && record.not_run.is_none()
                && self.types.named(&official.verdict).solved
    }
}

/// Only a compiler's refusal is a verdict. Any other obstacle is no fault of the team's.
fn why_unjudged(record: &SubmissionRecord) -> Option<&str> {
    let mut tests = record.tests.iter();
    let reason = match (
        record.not_run,
        tests.find(|it| it.verdict == Verdict::JudgeError),
    ) {
        (Some(Obstacle::CompileError), _) | (None, None) => return None,
        (Some(_), _) => record.message.as_deref(),
        (None, Some(test)) => test.summary.as_deref(),
    };
    Some(reason.unwrap_or("the judge failed"))
}

/// A problem without groups is worth 100 here, whatever the contest makes it worth.
fn scaled(record: &SubmissionRecord, max_score: Option<f64>) -> f64 {
    match record.max_score.zip(max_score) {
        Some((own, wanted)) if own > 0.0 && own != wanted => {
            (record.score / own * wanted * 1e6).round() / 1e6
        }
        _ => record.score,
    }
}
