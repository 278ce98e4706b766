//! Ranks teams by the ICPC rules, or by score.

use std::cmp::Ordering;
use std::collections::HashMap;

use serde::Serialize;

use super::times::MINUTE;
use crate::files::alphabetical;
use crate::results::{ContestRecord, Team, optional_points, points};

/// What a judged attempt does for its team.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Outcome {
    pub solves: bool,
    pub has_penalty: bool,
    pub score: f64,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Standing<'a> {
    pub rank: usize,
    /// Its id.
    pub team: &'a str,
    pub name: &'a str,
    pub solved: usize,
    /// In minutes.
    #[serde(serialize_with = "points")]
    pub penalty: f64,
    /// Only in a scored contest.
    #[serde(serialize_with = "optional_points")]
    pub score: Option<f64>,
    /// The minute of its last solve, or of its last gain in score.
    pub last_minute: Option<i64>,
    /// Its rank by the recorded verdicts.
    pub official_rank: usize,
    /// Whether it has moved only because of differences near a time limit.
    pub near_limit: bool,
    /// In the order of the contest's problems.
    pub problems: Vec<Cell<'a>>,
}

/// How a team did on a problem. Attempts after the one that solves it are left out.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Cell<'a> {
    pub problem: &'a str,
    pub judged: usize,
    pub pending: usize,
    pub solved: bool,
    /// When it was solved, or reached its score.
    pub minute: Option<i64>,
    #[serde(serialize_with = "optional_points")]
    pub score: Option<f64>,
    /// Whether no team solved it sooner, and no sooner attempt is pending.
    pub first: bool,
    #[serde(skip)]
    penalties: i64,
}

/// In rank order. `outcomes` has one for each attempt, and `None` for one that is pending.
pub(super) fn standings<'a>(
    contest: &'a ContestRecord,
    outcomes: impl Iterator<Item = Option<Outcome>>,
) -> Vec<Standing<'a>> {
    let cells = cells(contest, outcomes);
    let mut rows = Vec::from_iter(contest.teams.iter().zip(cells));
    rows.sort_by_cached_key(|(team, _)| (alphabetical(&team.name), &team.id));
    let mut rows = Vec::from_iter(rows.into_iter().map(|(team, it)| total(contest, team, it)));
    rows.sort_by(better_first);
    for at in 0..rows.len() {
        let is_tied = at > 0 && better_first(&rows[at - 1], &rows[at]).is_eq();
        rows[at].rank = if is_tied { rows[at - 1].rank } else { at + 1 };
        rows[at].official_rank = rows[at].rank;
    }
    rows
}

/// By team and problem.
fn cells<'a>(
    contest: &'a ContestRecord,
    outcomes: impl Iterator<Item = Option<Outcome>>,
) -> Vec<Vec<Cell<'a>>> {
    let rows = HashMap::<_, _>::from_iter(contest.teams.iter().map(|it| &it.id).zip(0..));
    let columns = HashMap::<_, _>::from_iter(contest.problems.iter().map(|it| &it.id).zip(0..));
    let empty = contest.problems.iter().map(|problem| Cell {
        problem: &problem.id,
        score: contest.is_scored.then_some(0.0),
        ..Cell::default()
    });
    let mut cells = vec![Vec::from_iter(empty); contest.teams.len()];
    // For each problem, the time of the first attempt that solves it or may yet.
    let mut earliest = vec![None; contest.problems.len()];
    for (attempt, outcome) in contest.attempts.iter().zip(outcomes) {
        let row = attempt.team.as_ref().and_then(|team| rows.get(team));
        let Some((&row, &column)): Option<(&usize, &usize)> =
            row.zip(columns.get(&attempt.problem))
        else {
            continue;
        };
        let cell = &mut cells[row][column];
        let is_gain = outcome.is_some_and(|it| cell.score.is_some_and(|best| it.score > best));
        // Where a problem has no best score, an accepted attempt can still be bettered.
        if !contest.is_during(attempt.time_ms) || cell.solved && !is_gain {
            continue;
        }
        let Some(outcome) = outcome else {
            cell.pending += 1;
            earliest[column].get_or_insert(attempt.time_ms);
            continue;
        };
        cell.judged += 1;
        if is_gain || outcome.solves && !contest.is_scored {
            cell.minute = Some(attempt.time_ms / MINUTE);
            cell.score = cell.score.and(Some(outcome.score));
        }
        if outcome.solves {
            cell.solved = true;
            cell.first |= *earliest[column].get_or_insert(attempt.time_ms) == attempt.time_ms;
        } else {
            cell.penalties += i64::from(outcome.has_penalty);
        }
    }
    cells
}

fn total<'a>(contest: &ContestRecord, team: &'a Team, problems: Vec<Cell<'a>>) -> Standing<'a> {
    let solved = || problems.iter().filter(|cell| cell.solved);
    let cost = |cell: &Cell<'_>| {
        let solve = cell.minute.unwrap_or(0) as f64 * MINUTE as f64;
        solve + cell.penalties as f64 * contest.penalty_ms as f64
    };
    let costs = solved().filter(|_| !contest.is_scored).map(cost);
    let score = problems.iter().flat_map(|cell| cell.score).sum::<f64>();
    Standing {
        rank: 0,
        official_rank: 0,
        near_limit: false,
        team: &team.id,
        name: team.shown(),
        solved: solved().count(),
        penalty: costs.sum::<f64>() / MINUTE as f64 + 0.0,
        // A third and two thirds of 100 must tie with 100.
        score: contest.is_scored.then(|| (score * 1e4).round() / 1e4 + 0.0),
        last_minute: problems.iter().flat_map(|cell| cell.minute).max(),
        problems,
    }
}

fn better_first(left: &Standing<'_>, right: &Standing<'_>) -> Ordering {
    let result = |row: &Standing<'_>| row.score.unwrap_or(row.solved as f64);
    (result(right).total_cmp(&result(left)))
        .then(left.penalty.total_cmp(&right.penalty))
        .then(left.last_minute.cmp(&right.last_minute))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::results::{AttemptRecord, ContestProblem};

    /// Seconds, team, problem, and 0 for accepted, 1 for wrong, 2 for uncompiled or 3 for pending.
    type Try = (i64, usize, usize, u8);

    /// The rules as the specification words them, for one team.
    fn by_the_book(tries: &[Try], team: usize) -> (i64, i64, Option<i64>) {
        let (mut solved, mut penalty, mut last) = (0, 0, None);
        for problem in 0..3 {
            let is_own = |it: &&Try| (it.1, it.2) == (team, problem) && (0..600).contains(&it.0);
            let own = Vec::from_iter(tries.iter().filter(is_own));
            if let Some(at) = own.iter().position(|it| it.3 == 0) {
                let wrong = own[..at].iter().filter(|it| it.3 == 1).count() as i64;
                solved += 1;
                penalty += own[at].0 / 60 + 2 * wrong;
                last = last.max(Some(own[at].0 / 60));
            }
        }
        (-solved, penalty, last)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_rank_is_one_more_than_the_number_of_better_teams(
            mut tries in prop::collection::vec((-60..700i64, 0..6usize, 0..3usize, 0..4u8), 0..60),
        ) {
            tries.sort_by_key(|it| it.0);
            let contest = ContestRecord {
                duration_ms: Some(600_000),
                penalty_ms: 2 * MINUTE,
                teams: (0..6).map(|id| Team { id: id.to_string(), name: String::new(), display_name: None }).collect(),
                problems: (0..3).map(|id| ContestProblem { id: id.to_string(), ..Default::default() }).collect(),
                attempts: tries.iter().map(|it| AttemptRecord {
                    team: Some(it.1.to_string()),
                    problem: it.2.to_string(),
                    time_ms: it.0 * 1000,
                    ..Default::default()
                }).collect(),
                ..Default::default()
            };
            let outcome = |it: &Try| (it.3 < 3).then_some(Outcome { solves: it.3 == 0, has_penalty: it.3 == 1, score: 0.0 });
            let rows = standings(&contest, tries.iter().map(outcome));
            prop_assert!(rows.is_sorted_by_key(|row| row.rank));
            for row in rows {
                let own = by_the_book(&tries, row.team.parse().unwrap());
                let better = (0..6).filter(|team| by_the_book(&tries, *team) < own).count();
                prop_assert_eq!((row.rank, -(row.solved as i64), row.penalty), (better + 1, own.0, own.1 as f64));
            }
        }
    }
}
