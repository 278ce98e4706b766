//! What the page of a contest has in place of a class's.

use serde::Serialize;

use super::cell::{Cell, Cells};
use super::data::embedded;
use super::markup::{escaped, plain_table};
use crate::contest::{Attempt, Review, Standing};
use crate::report::outcome::line;
use crate::report::text::{count, points};

#[derive(Serialize)]
struct Data<'a> {
    review: &'a Review<'a>,
    /// One for each attempt.
    records: Vec<Judged<'a>>,
    texts: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Judged<'a> {
    cell: Option<Cell<'a>>,
    deciding_test: Option<String>,
}

pub(super) fn json<'a>(review: &'a Review<'a>) -> String {
    let mut cells = Cells::default();
    let judged = |attempt: &Attempt<'a>| Judged {
        cell: attempt.record.map(|record| cells.of(record)),
        deciding_test: attempt.deciding_test().map(|test| line(&test.name).into()),
    };
    embedded(&Data {
        review,
        records: review.attempts.iter().map(judged).collect(),
        texts: cells.texts.into_list(),
    })
}

pub(super) fn headings(review: &Review<'_>) -> (String, String) {
    let mut facts = vec![
        count(review.standings.len() as u64, "team"),
        count(review.attempts.len() as u64, "submission"),
    ];
    if !review.contest.is_official {
        facts.push(count(review.differences().count() as u64, "difference"));
    }
    (review.contest.name.clone(), facts.join(", "))
}

pub(super) fn standings(review: &Review<'_>) -> String {
    let row = |it: &Standing<'_>| {
        let totals = it.score.map_or_else(
            || vec![it.solved.to_string(), points(it.penalty)],
            |score| vec![points(score)],
        );
        [vec![escaped(it.name), it.rank.to_string()], totals].concat()
    };
    let totals = if review.contest.is_scored {
        &["Score"][..]
    } else {
        &["Solved", "Penalty"]
    };
    plain_table(
        &[&["Team", "Rank"], totals].concat(),
        review.standings.iter().map(row),
    )
}
