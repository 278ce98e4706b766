//! The standings as a CLICS `scoreboard.json`, in the version of the package that they came from.

use serde_json::{Map, Value, json};

use crate::contest::times::{MINUTE, reltime, time};
use crate::contest::{Cell, Review, Standing};
use crate::results::ContestRecord;

const REQUIRED_STATE: [&str; 4] = ["started", "ended", "finalized", "end_of_updates"];

pub(crate) fn scoreboard(review: &Review<'_>) -> Vec<u8> {
    let contest = review.contest;
    let last = contest.attempts.last().map_or(0, |it| it.time_ms.max(0));
    let end = contest.duration_ms.unwrap_or(last);
    let mut state = Map::from_iter(REQUIRED_STATE.map(|name| (name.into(), Value::Null)));
    state.extend((contest.state.iter()).map(|(name, at)| (name.clone(), time(*at).into())));
    let by_start = || contest.start_ms.unwrap_or(0).saturating_add(end);
    let mut board = json!({
        "time": time(contest.state.get("ended").copied().unwrap_or_else(by_start)),
        "contest_time": reltime(end),
        "state": state,
        "rows": Value::from_iter(review.standings.iter().map(|it| row(contest, it))),
    });
    if let Some(id) = &contest.event_id {
        board["event_id"] = json!(id);
    }
    format!("{board}\n").into_bytes()
}

fn minutes(contest: &ContestRecord, minutes: f64) -> Value {
    if contest.has_reltime_scores {
        reltime((minutes * MINUTE as f64).round() as i64).into()
    } else {
        (minutes as i64).into()
    }
}

fn row(contest: &ContestRecord, standing: &Standing<'_>) -> Value {
    let mut score = match standing.score {
        Some(score) => json!({"score": score}),
        None => json!({
            "num_solved": standing.solved,
            "total_time": minutes(contest, standing.penalty),
        }),
    };
    // The later versions want a null where the earlier ones want nothing.
    if standing.last_minute.is_some() || contest.has_reltime_scores {
        score["time"] = json!(standing.last_minute.map(|it| minutes(contest, it as f64)));
    }
    json!({
        "rank": standing.rank,
        "team_id": standing.team,
        "score": score,
        "problems": Value::from_iter(standing.problems.iter().map(|it| cell(contest, it))),
    })
}

fn cell(contest: &ContestRecord, cell: &Cell<'_>) -> Value {
    let mut fields = json!({
        "problem_id": cell.problem,
        "num_judged": cell.judged,
        "num_pending": cell.pending,
    });
    match cell.score {
        Some(score) => fields["score"] = score.into(),
        None => fields["solved"] = cell.solved.into(),
    }
    if let Some(minute) = cell.minute {
        fields["time"] = minutes(contest, minute as f64);
    }
    fields
}
