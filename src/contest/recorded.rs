//! Holds the awards and the scoreboard that a package records against its own verdicts.
//!
//! Where they agree, the package has been read as the contest's own system read it.

use std::collections::{BTreeSet, HashMap};

use super::endpoints::Endpoints;
use super::object::Object;
use super::read::groups_of;
use super::review::Review;
use super::standings::Standing;
use super::times::{MINUTE, parse_reltime};
use crate::results::ContestRecord;

/// Returns how many agree, and a warning for each that does not.
pub(super) fn check(endpoints: &Endpoints, contest: &ContestRecord) -> (usize, Vec<String>) {
    let standings = Review::new(contest, std::iter::empty()).standings;
    let mut members = HashMap::<_, BTreeSet<_>>::new();
    for (id, team) in endpoints.all("teams") {
        for group in groups_of(team) {
            members.entry(group).or_default().insert(id);
        }
    }
    let mut results = Vec::new();
    for (id, award) in endpoints.all("awards") {
        let recorded = BTreeSet::from_iter(award.texts("team_ids"));
        // An award that names nobody may just not have been given yet.
        if !recorded.is_empty()
            && let Some(found) = winners(id, contest, &standings, &members)
        {
            let [recorded_ids, found_ids] = [&recorded, &found].map(|teams| match teams.len() {
                0 => "nobody".into(),
                _ => format!("team {}", Vec::from_iter(teams.iter().cloned()).join(", ")),
            });
            results.push((recorded != found).then(|| {
                award.error(format_args!(
                    "{id} went to {recorded_ids}, and the recorded verdicts give it to {found_ids}"
                ))
            }));
        }
    }
    let by_team = HashMap::<_, _>::from_iter(standings.iter().map(|row| (row.team, row)));
    for row in (endpoints.one("scoreboard").into_iter()).flat_map(|it| it.inner("rows")) {
        let team = row.text("team_id").unwrap_or_default();
        let difference = match by_team.get(&team[..]) {
            Some(standing) => row_difference(&row, standing),
            None => Some("is on it, and not on the scoreboard by the rest of the package".into()),
        };
        results.push(difference.map(|it| row.error(format_args!("team {team} {it}"))));
    }
    let agreeing = results.iter().filter(|it| it.is_none()).count();
    (agreeing, results.into_iter().flatten().collect())
}

/// `None` for an award that the standings alone do not decide, as medals are not.
fn winners(
    award: &str,
    contest: &ContestRecord,
    standings: &[Standing<'_>],
    members: &HashMap<String, BTreeSet<&str>>,
) -> Option<BTreeSet<String>> {
    let mut rows = Vec::from_iter(standings);
    if let Some(problem) = award.strip_prefix("first-to-solve-") {
        let column = contest.problems.iter().position(|it| it.id == problem)?;
        rows.retain(|row| row.problems[column].first);
    } else {
        if award != "winner" {
            let group = members.get(award.strip_prefix("group-winner-")?)?;
            rows.retain(|row| group.contains(row.team));
        }
        let best = rows.first()?.rank;
        rows.retain(|row| row.rank == best);
    }
    Some(rows.iter().map(|row| row.team.to_owned()).collect())
}

fn row_difference(row: &Object, standing: &Standing<'_>) -> Option<String> {
    let score = row.inner("score").next().unwrap_or_default();
    let number = |object: &Object, key: &str| {
        let text = object.text(key)?;
        let minutes = || Some(parse_reltime(&text)? as f64 / MINUTE as f64);
        text.parse::<f64>().ok().or_else(minutes)
    };
    let figures = match standing.score {
        Some(own) => vec![(&score, "score", own)],
        None => vec![
            (&score, "num_solved", standing.solved as f64),
            (&score, "total_time", standing.penalty),
        ],
    };
    let mut figures = figures
        .into_iter()
        .chain([(row, "rank", standing.rank as f64)]);
    figures.find_map(|(object, key, own)| {
        let recorded = number(object, key).filter(|it| (it - own).abs() > 0.01)?;
        Some(format!(
            "has `{key}` {recorded}, and the recorded verdicts give {own}"
        ))
    })
}
