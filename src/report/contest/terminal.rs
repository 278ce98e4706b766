//! A contest's report in a terminal. It is for the jury, and shows the data of secret tests.

use std::collections::BTreeMap;

use super::lists::{MOST_REPORTS, Names, indented, item, section};
use super::stress;
use super::table::table;
use crate::contest::times::{MINUTE, reltime};
use crate::contest::{Attempt, Review};
use crate::report::outcome::{in_words, line, report, time};
use crate::report::style::{BAD, GOOD, STRONG, paint};
use crate::report::text::{count, escape_lines, number, points, wrap};
use crate::report::verdicts::style_of;
use crate::results::{ContestRecord, ShardRecord};

const MOST_COMPILER_LINES: usize = 12;
const MOST_IDS: usize = 50;
/// A factor closer than this to the one in use is noise.
const NOTABLE_RATIO: f64 = 1.2;

/// The contest and the rules that rank it.
pub(crate) fn heading(contest: &ContestRecord, width: usize) -> String {
    let mut facts = vec![
        count(contest.teams.len() as u64, "team"),
        count(contest.problems.len() as u64, "problem"),
        count(contest.attempts.len() as u64, "submission"),
    ];
    facts.extend(
        contest
            .duration_ms
            .map(|it| format!("{} long", reltime(it))),
    );
    facts.push(if contest.is_scored {
        "ranked by score".into()
    } else {
        format!(
            "penalty {} min",
            points(contest.penalty_ms as f64 / MINUTE as f64)
        )
    });
    let name = paint(STRONG, line(&contest.name));
    wrap(&format!("{name}: {}", facts.join(", ")), 0, width)
}

/// Starts with a blank line.
pub(crate) fn render(review: &Review<'_>, shard: Option<&ShardRecord>, width: usize) -> String {
    let names = Names::of(review.contest);
    let mut text = format!("\n{}", table(review, width));
    let (near, sure) = review
        .differences()
        .partition::<Vec<_>, _>(|it| it.near_limit);
    for (heading, attempts) in [
        ("verdicts that differ", sure),
        ("verdicts that differ by timing near the limit", near),
    ] {
        let item = |(at, attempt)| difference(attempt, &names, at < MOST_REPORTS, width);
        text += &section(heading, attempts.into_iter().enumerate().map(item));
    }
    text += &section(
        "ranks that would move",
        moves(review).map(|it| item(&it, width)),
    );
    let unjudged = unjudged(review).map(|it| item(&it, width));
    text += &section("not judged, so the official verdict stands", unjudged);
    text += &stress::render(review, &names, width);
    let conclusion = conclusion(review, shard).join("\n");
    text + "\n" + &wrap(&conclusion, 0, width)
}

fn difference(attempt: &Attempt<'_>, names: &Names<'_>, has_report: bool, width: usize) -> String {
    let Some((record, verdict)) = attempt.record.zip(attempt.verdict) else {
        return String::new();
    };
    let score = |score: Option<f64>| score.map_or(String::new(), |it| format!(" {}", points(it)));
    let mut words = in_words(record);
    let test = attempt.deciding_test();
    if let Some(test) = test.filter(|it| attempt.near_limit || !it.verdict.is_failure()) {
        let (used, limit) = (time(test.cpu_ms), time(record.limits.cpu_ms as f64));
        words += &format!(", {used} of {limit}");
        if !test.verdict.is_failure() {
            words += &format!(" on {}", line(&test.name));
        }
        if let Some(then) = attempt.official_time_ms {
            words += &format!(", officially {}", time(then));
        }
    }
    let mut text = item(
        &format!(
            "{}: {}{} -> {}{}, {words}",
            names.attempt(attempt),
            line(attempt.official.unwrap_or_default()),
            score(attempt.official_score),
            paint(style_of(verdict), verdict),
            score(attempt.score),
        ),
        width,
    );
    let details = match (record.first_failure(), &record.message) {
        (Some(test), _) => report(test),
        (None, Some(said)) => {
            let said = Vec::from_iter(said.lines().take(MOST_COMPILER_LINES));
            escape_lines(&said.join("\n"))
        }
        (None, None) => String::new(),
    };
    if has_report {
        text += &indented(&details);
    }
    text
}

fn moves(review: &Review<'_>) -> impl Iterator<Item = String> {
    let moved = review.standings.iter().filter(|row| row.has_moved());
    moved.map(|row| {
        let style = if row.rank < row.official_rank {
            GOOD
        } else {
            BAD
        };
        let cause = if row.near_limit {
            ", by timing alone"
        } else {
            ""
        };
        let (name, rank) = (line(row.name), paint(style, row.rank));
        format!("{name}: {} -> {rank}{cause}", row.official_rank)
    })
}

/// One item a cause, since a lacking compiler or problem keeps many from being judged.
fn unjudged(review: &Review<'_>) -> impl Iterator<Item = String> {
    let mut causes = BTreeMap::<_, Vec<_>>::new();
    for attempt in &review.attempts {
        if let Some(reason) = attempt.unjudged {
            let ids = causes.entry(reason.to_owned()).or_default();
            ids.push(line(attempt.submission).into_owned());
        }
    }
    causes.into_iter().map(|(reason, ids)| {
        let noun = if ids.len() == 1 {
            "submission"
        } else {
            "submissions"
        };
        let mut named = ids[..ids.len().min(MOST_IDS)].join(", ");
        if ids.len() > MOST_IDS {
            named += &format!(" and {} more", number((ids.len() - MOST_IDS) as u64));
        }
        let reason = Vec::from_iter(reason.lines().take(MOST_COMPILER_LINES)).join("\n");
        format!("{noun} {named}: {}", escape_lines(&reason))
    })
}

fn conclusion(review: &Review<'_>, shard: Option<&ShardRecord>) -> Vec<String> {
    let contest = review.contest;
    let how_many =
        |test: fn(&Attempt<'_>) -> bool| review.attempts.iter().filter(|it| test(it)).count();
    let mut lines = Vec::new();
    let mut note = |count: usize, words: &str| {
        lines.extend((count > 0).then(|| format!("{words}: {}", number(count as u64))));
    };
    note(
        how_many(|it| !it.counts),
        "submissions that do not count, being outside the contest's time or scoreboard",
    );
    note(
        how_many(|it| it.counts && it.official.is_none() && it.verdict.is_none()),
        "submissions with no verdict, which are pending and earn nothing",
    );
    note(
        how_many(|it| it.official.is_none() && it.verdict.is_some()),
        "submissions with no official verdict, which get the one found here",
    );
    note(
        contest.confirmed,
        "recorded awards and scoreboard rows that agree with the recorded verdicts",
    );
    if contest.is_official {
        lines.push("these are the official verdicts; nothing was judged".into());
        return lines;
    }
    if let Some(suggestion) = review.suggestion {
        let (factor, ratio) = (suggestion.factor, suggestion.factor / contest.time_factor);
        let basis = count(suggestion.submissions as u64, "accepted submission");
        let advice = if ratio.max(1.0 / ratio) < NOTABLE_RATIO {
            "the limits suit this machine".into()
        } else {
            format!("try --time-factor {factor}")
        };
        lines.push(format!(
            "runs take {factor} times as long here as in the contest, by {basis}; {advice}"
        ));
    }
    if let Some(ShardRecord { index, count, .. }) = shard {
        lines.push(format!(
            "this is part {index}/{count}, with official verdicts for the rest; `grader report` merges the parts"
        ));
    }
    let compared = how_many(|it| it.official.is_some() && it.verdict.is_some());
    let compared = count(compared as u64, "verdict");
    lines.push(
        match (how_many(|it| it.differs), how_many(|it| it.near_limit)) {
            (0, _) => paint(GOOD, format_args!("no difference in {compared}")),
            (all, near) => {
                let timing =
                    (near > 0).then(|| format!(", {} of them by timing", number(near as u64)));
                let all = count(all as u64, "difference");
                paint(
                    BAD,
                    format_args!("{all} in {compared}{}", timing.unwrap_or_default()),
                )
            }
        },
    );
    lines.extend(stress::conclusion(contest));
    lines
}
