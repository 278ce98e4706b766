//! Turns the objects of the endpoints into a contest: its rules, problems, teams and attempts.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::endpoints::{Endpoints, left_out};
use super::judgement_types::{JUDGING_ERROR, is_standard, standard};
use super::object::Object;
use super::times::{MINUTE, parse_reltime};
use crate::results::{
    AttemptRecord, ContestProblem, ContestRecord, JudgementType, OfficialResult, Team,
};

const USUAL_PENALTY: i64 = 20 * MINUTE;
const MOST_PENALTY: i64 = 1_000_000 * MINUTE;
const MOST_PROBLEMS: usize = 1000;
/// Teams times problems.
const MOST_CELLS: usize = 5_000_000;
const STATE_TIMES: [&str; 6] = [
    "started",
    "frozen",
    "ended",
    "thawed",
    "finalized",
    "end_of_updates",
];

/// An object that cannot be read is named and left out. A rule that cannot be read is an error,
/// since every rank depends on it.
pub(super) fn read(endpoints: &Endpoints) -> Result<ContestRecord, String> {
    let mut contest = rules(endpoints)?;
    for (id, object) in endpoints.all("judgement-types") {
        let usual = standard(id);
        let solved = object.flag("solved")?.unwrap_or(usual.solved);
        let penalty = object.flag("penalty")?.unwrap_or(usual.penalty && !solved);
        contest.judgement_types.push(JudgementType {
            solved,
            penalty,
            ..usual
        });
    }
    read_attempts(endpoints, &mut contest);
    read_problems(endpoints, &mut contest)?;
    read_teams(endpoints, &mut contest)?;
    let (teams, problems) = (contest.teams.len(), contest.problems.len());
    if problems > MOST_PROBLEMS || teams * problems > MOST_CELLS {
        return Err(format!(
            "it has {teams} teams and {problems} problems, and the limits are {MOST_PROBLEMS} \
             problems and a scoreboard of {MOST_CELLS} cells"
        ));
    }
    Ok(contest)
}

fn rules(endpoints: &Endpoints) -> Result<ContestRecord, String> {
    let absent = Object::default();
    let [api, contest, state] =
        ["api", "contest", "state"].map(|name| endpoints.one(name).unwrap_or(&absent));
    let penalty = contest.read("penalty_time", "minutes, such as 20, or h:mm:ss", |text| {
        let minutes = || text.parse::<f64>().ok().filter(|it| it.is_finite());
        let time = parse_reltime(text).or_else(|| Some((minutes()? * MINUTE as f64) as i64));
        time.filter(|time| (0..=MOST_PENALTY).contains(time))
    })?;
    let is_scored = contest.read("scoreboard_type", "pass-fail or score", |text| {
        let is = |name: &str| text.replace(['_', ' '], "-").eq_ignore_ascii_case(name);
        (is("score") || is("pass-fail")).then(|| is("score"))
    })?;
    let start_ms = state.time("started").or(contest.time("start_time"));
    let end = state.time("ended").or(contest.time("end_time"));
    let duration_ms = (contest.reltime("duration")?).or_else(|| Some(end? - start_ms?));
    let mut warnings = endpoints.warnings.clone();
    match duration_ms {
        None => warnings.push("the contest has no `duration`, so no submission is late".into()),
        Some(..=0) => return Err(contest.error("`duration` must be above 0:00:00")),
        Some(_) => {}
    }
    let year = (api.text("version")).and_then(|it| it.get(..4)?.parse::<u32>().ok());
    let has_minutes = contest
        .text("penalty_time")
        .is_some_and(|it| !it.contains(':'));
    let is_old = year.map_or(has_minutes || endpoints.event_id.is_some(), |it| it < 2026);
    let mut names = ["formal_name", "name", "id"].iter();
    let time = |name: &&str| Some(((*name).to_owned(), state.time(name)?));
    Ok(ContestRecord {
        name: (names.find_map(|key| contest.text(key))).unwrap_or("Contest".into()),
        penalty_ms: penalty.unwrap_or(USUAL_PENALTY),
        is_scored: is_scored.unwrap_or(false),
        is_official: true,
        time_factor: 1.0,
        state: STATE_TIMES.iter().filter_map(time).collect(),
        has_reltime_scores: !is_old,
        event_id: endpoints.event_id.clone(),
        start_ms,
        duration_ms,
        warnings,
        ..ContestRecord::default()
    })
}

fn read_attempts(endpoints: &Endpoints, contest: &mut ContestRecord) {
    let mut results = official_results(endpoints, contest);
    let removed = endpoints.one("state").into_iter();
    let removed = Vec::from_iter(
        (removed.flat_map(|state| state.inner("removed_intervals")))
            .filter_map(|it| Some((it.time("start")?, it.time("end").unwrap_or(i64::MAX)))),
    );
    let mut attempts = Vec::new();
    for (id, object) in endpoints.all("submissions") {
        let official = results.remove(id);
        let attempt = || -> Result<_, String> {
            Ok(AttemptRecord {
                id: id.to_owned(),
                team: object.text("team_id"),
                problem: object.required("problem_id")?,
                language: object.text("language_id"),
                time_ms: contest_time(object, contest.start_ms, &removed)?,
                official,
            })
        };
        match attempt() {
            Ok(attempt) => attempts.push((object.time("time"), attempt)),
            Err(reason) => {
                let warning = format!("{reason}; submission {id} is left out");
                contest.warnings.push(warning);
            }
        }
    }
    for id in BTreeSet::from_iter(results.keys()) {
        let warning = format!("there is a judgement of submission {id}, and no such submission");
        contest.warnings.push(warning);
    }
    // A feed may send a submission again, so its place there says less than its id does.
    attempts.sort_by_cached_key(|(at, it)| (it.time_ms, *at, it.id.parse::<u64>().ok()));
    contest.attempts = attempts.into_iter().map(|(_, attempt)| attempt).collect();
}

/// An interval may have been removed after the submission was sent, so then the clock decides.
fn contest_time(
    object: &Object,
    start: Option<i64>,
    removed: &[(i64, i64)],
) -> Result<i64, String> {
    let by_clock = object.time("time").zip(start).map(|(time, start)| {
        let overlap = |(from, to): &(i64, i64)| (time.min(*to) - start.max(*from)).max(0);
        time - start - removed.iter().map(overlap).fold(0, i64::saturating_add)
    });
    let stated = object.reltime("contest_time")?;
    let time = match removed {
        [] => stated.or(by_clock),
        _ => by_clock.or(stated),
    };
    time.ok_or_else(|| object.error("it has no `contest_time`"))
}

/// By the submission's id. Of several judgements, the current one holds, or else the latest.
fn official_results(
    endpoints: &Endpoints,
    contest: &mut ContestRecord,
) -> HashMap<String, OfficialResult> {
    let mut latest = HashMap::new();
    let mut unscored = 0;
    for (id, object) in endpoints.all("judgements") {
        let mut read = || {
            let submission = object.required("submission_id")?;
            // DOMjudge said `valid` before the specification had a word for it.
            let is_current = object.flag("current")?.or(object.flag("valid")?);
            let verdict = object.text("judgement_type_id");
            let verdict = verdict.or(object.text("simplified_judgement_type_id"));
            let Some(verdict) = verdict.filter(|_| is_current != Some(false)) else {
                return Ok(());
            };
            let seconds = object.number("max_run_time").ok().flatten();
            let seconds = seconds.or(endpoints.slowest_runs.get(id).copied());
            let result = OfficialResult {
                score: object.number("score")?,
                run_time_ms: seconds.map(|seconds| seconds * 1000.0),
                verdict,
            };
            let order = (is_current, object.time("start_time"));
            if latest.get(&submission).is_none_or(|(it, _)| *it <= order) {
                latest.insert(submission, (order, result));
            }
            Ok(())
        };
        contest.warnings.extend(read().err().map(left_out));
    }
    latest.retain(|_, (_, result)| result.verdict != JUDGING_ERROR);
    let listed = HashSet::<&str>::from_iter(contest.judgement_types.iter().map(|it| &it.id[..]));
    let mut unknown = BTreeSet::new();
    latest.retain(|_, (_, result)| {
        let is_known = listed.contains(&result.verdict[..]) || is_standard(&result.verdict);
        unknown.extend((!is_known).then(|| result.verdict.clone()));
        unscored += usize::from(result.score.is_none() && standard(&result.verdict).solved);
        is_known
    });
    contest.warnings.extend(unknown.iter().map(|id| {
        format!("no judgement type is called {id}, so the submissions that got it are pending")
    }));
    if contest.is_scored && unscored > 0 {
        contest.warnings.push(format!(
            "accepted judgements with no `score` earn their problem's `max_score`, or 100: \
             there are {unscored}"
        ));
    }
    (latest.into_iter().map(|(id, (_, result))| (id, result))).collect()
}

fn read_problems(endpoints: &Endpoints, contest: &mut ContestRecord) -> Result<(), String> {
    let mut problems = Vec::new();
    for (id, object) in endpoints.all("problems") {
        let label = object.text("label").or(object.text("letter"));
        let problem = ContestProblem {
            id: id.to_owned(),
            label: label.unwrap_or(id.to_owned()),
            name: object.text("name"),
            max_score: object.number("max_score")?,
            unjudged: None,
        };
        problems.push((object.number("ordinal")?.unwrap_or(f64::MAX), problem));
    }
    problems.sort_by(|left, right| left.0.total_cmp(&right.0));
    contest.problems = problems.into_iter().map(|(_, problem)| problem).collect();
    let named = contest.attempts.iter().map(|attempt| &attempt.problem);
    for id in unlisted(endpoints, "problems", named, &mut contest.warnings) {
        contest.problems.push(ContestProblem {
            label: id.clone(),
            id,
            ..ContestProblem::default()
        });
    }
    Ok(())
}

/// 2020-03 hides groups, the next three versions hide teams, and 2026-01 names the one group to show.
fn read_teams(endpoints: &Endpoints, contest: &mut ContestRecord) -> Result<(), String> {
    let main = (endpoints.one("contest")).and_then(|it| it.text("main_scoreboard_group_id"));
    let mut hidden = HashSet::new();
    for (id, group) in endpoints.all("groups") {
        hidden.extend(group.flag("hidden")?.filter(|it| *it).map(|_| id));
    }
    for (id, object) in endpoints.all("teams") {
        let groups = groups_of(object);
        let is_shown = object.flag("hidden")? != Some(true)
            && !groups.iter().any(|group| hidden.contains(&group[..]))
            && main.as_ref().is_none_or(|main| groups.contains(main));
        contest.teams.extend(is_shown.then(|| Team {
            id: id.to_owned(),
            name: object.text("name").unwrap_or(id.to_owned()),
            display_name: object.text("display_name"),
        }));
    }
    if let Some(main) = main.filter(|_| contest.teams.is_empty()) {
        let warning = format!("no team is in {main}, the group of the main scoreboard");
        contest.warnings.push(warning);
    }
    let named = contest.attempts.iter().flat_map(|attempt| &attempt.team);
    for id in unlisted(endpoints, "teams", named, &mut contest.warnings) {
        contest.teams.push(Team {
            name: id.clone(),
            display_name: None,
            id,
        });
    }
    Ok(())
}

pub(super) fn groups_of(team: &Object) -> Vec<String> {
    [team.texts("group_ids"), team.texts("group_id")].concat()
}

/// Warns of the ids that submissions name and the endpoint lacks. Returns those that go on the
/// scoreboard all the same, which they do if the package has no such endpoint.
fn unlisted<'a>(
    endpoints: &Endpoints,
    endpoint: &str,
    named: impl Iterator<Item = &'a String>,
    warnings: &mut Vec<String>,
) -> Vec<String> {
    let listed = HashSet::<&str>::from_iter(endpoints.all(endpoint).into_iter().map(|it| it.0));
    let others = BTreeSet::from_iter(named.filter(|id| !listed.contains(&id[..])));
    if listed.is_empty() && !others.is_empty() {
        warnings.push(format!(
            "the package lists no {endpoint}, so all that submissions name are on the scoreboard"
        ));
        return others.into_iter().cloned().collect();
    }
    warnings.extend(others.iter().map(|id| {
        format!("{id} is not among the {endpoint}, so the submissions that name it do not count")
    }));
    Vec::new()
}
