//! Turns the tree of tests into groups, by the legacy rules or those of 2025-09.

use std::collections::BTreeSet;

use super::config::{Config, Version};
use super::data::{Folder, Item, SAMPLE, SECRET};
use super::settings::{Aggregation, Scoring};
use crate::package::reading::Reading;
use crate::problem::{Award, Combine, Group, LoadError, MaxScore, Member, Reports};

const USUAL_MAX_SCORE: f64 = 100.0;

/// Shares such as 100/3 are written with a few digits.
const SLACK: f64 = 0.01;

/// `needs_every_test` says that a submission's expected results speak of each test.
pub(super) fn apply(
    reading: &mut Reading<'_>,
    config: &Config,
    top: &Folder,
    needs_every_test: bool,
) -> Result<(), LoadError> {
    let has_new_keys = top.any(&has_scoring_keys);
    let has_old_keys = top.any(&|folder| folder.has_legacy_grading);
    let has_old_points = top.any(&|folder| folder.settings.accept_score != 1.0);
    let mut scorer = Scorer {
        reading,
        config,
        needs_every_test,
        earlier: [SAMPLE.into()].into(),
    };
    let mut notices = Vec::new();
    let mut scoring = if !config.is_scoring {
        if has_new_keys || has_old_points {
            notices.push("the scores under data/ are not used, since `type` is not `scoring`");
        }
        scorer.pass_or_fail(top, has_old_keys)?
    } else if has_new_keys || !has_old_keys && config.version != Version::Legacy {
        if has_old_points {
            notices.push("`accept_score` is not used, since data/ has the newer keys for scores");
        }
        scorer.modern(top)?
    } else {
        scorer.legacy(top)?
    };
    if config.lower_is_better {
        scoring.max_score = MaxScore::Unbounded;
        notices.push("in this problem a lower score is better");
    }
    (reading.diagnostics.warnings).extend(notices.into_iter().map(String::from));
    reading.problem.scoring = scoring;
    Ok(())
}

struct Scorer<'a, 'b> {
    reading: &'a mut Reading<'b>,
    config: &'a Config,
    needs_every_test: bool,
    /// The groups that a later one may require.
    earlier: BTreeSet<String>,
}

fn has_scoring_keys(folder: &Folder) -> bool {
    folder.scoring != Scoring::default()
}

/// Reports list the subtasks, and `secret` itself only where it has none.
fn shown_name(folder: &Folder, has_groups: bool) -> String {
    if folder.name == SECRET && has_groups {
        return String::new();
    }
    folder.name.clone()
}

/// What a group gives where each test earns all its points.
fn attainable(group: &Group) -> f64 {
    let scores = group.members.iter().map(|member| match member {
        Member::Test { points, .. } => *points,
        Member::Group(inner) => attainable(inner),
    });
    match group.combine {
        Combine::AllOrNothing(points) => points,
        Combine::Sum => scores.sum(),
        Combine::Mean => scores.sum::<f64>() / group.members.len().max(1) as f64,
        Combine::Min => scores.reduce(f64::min).unwrap_or(0.0),
        Combine::Max => scores.reduce(f64::max).unwrap_or(0.0),
    }
}

impl Scorer<'_, '_> {
    fn test(&mut self, index: usize, points: f64, points_if_failed: f64, award: Award) -> Member {
        if award != Award::Any {
            let settings = &mut self.reading.problem.tests[index].settings;
            settings.get_or_insert_default().award = award;
        }
        Member::Test {
            index,
            points,
            points_if_failed,
            // With the old keys under a new version, a validator's points stand as they are.
            is_open_ended: matches!(award, Award::AtLeast(_))
                || award == Award::Any && self.config.version != Version::Legacy,
        }
    }

    /// Fails if the group's members add up to more than the `key` that bounds it.
    fn bounded(&self, group: Group, folder: &Folder, key: &str) -> Result<Group, LoadError> {
        match (group.max_score, attainable(&group)) {
            (MaxScore::Stated(max), total) if total > max + SLACK => {
                let reason =
                    format!("it can score {total}, which is more than its `{key}` of {max}");
                Err(self.reading.error(&folder.path, reason))
            }
            _ => Ok(group),
        }
    }

    fn pass_or_fail(&mut self, top: &Folder, has_old_keys: bool) -> Result<Group, LoadError> {
        let mut whole =
            Group::pass_or_fail(self.reading.problem.tests.len(), !self.needs_every_test);
        if has_old_keys && !self.needs_every_test {
            whole.members = vec![Member::Group(self.legacy(top)?)];
            whole.reports = Some(Reports::First);
        }
        Ok(whole)
    }

    /// In a pass-fail problem, the groups have neither points nor names.
    fn legacy(&mut self, folder: &Folder) -> Result<Group, LoadError> {
        let (settings, config) = (&folder.settings, self.config);
        let award = if config.validator_gives_scores {
            Award::AtLeast(f64::MIN)
        } else {
            Award::Any
        };
        let mut members = Vec::new();
        for item in &folder.items {
            members.push(match item {
                Item::Folder(inner) if inner.name == SAMPLE && settings.grader.ignores_sample => {
                    continue;
                }
                Item::Folder(inner) => Member::Group(self.legacy(inner)?),
                Item::Test(index) if !config.is_scoring => Member::test(*index, 0.0),
                Item::Test(index) => {
                    self.test(*index, settings.accept_score, settings.reject_score, award)
                }
            });
        }
        let mut group = Group {
            members,
            combine: settings.grader.combine,
            accepts: settings.grader.accepts,
            reports: Some(settings.grader.reports),
            stops_at_failure: settings.stops_at_failure,
            ..Group::default()
        };
        if !config.is_scoring {
            return Ok(group);
        }
        group.name = shown_name(folder, folder.folders().next().is_some());
        // A `range` that was only inherited says little about this group.
        let is_stated = folder.name.is_empty() || config.validator_gives_scores;
        group.max_score = match *settings.range.end() {
            best if best.is_finite() && is_stated => MaxScore::Stated(best),
            _ if config.validator_gives_scores => MaxScore::Unbounded,
            _ => MaxScore::Derived,
        };
        if config.validator_gives_scores || config.version != Version::Legacy {
            return Ok(group);
        }
        self.bounded(group, folder, "range")
    }

    fn modern(&mut self, top: &Folder) -> Result<Group, LoadError> {
        let mut members = Vec::new();
        if has_scoring_keys(top) || top.has_own_tests() {
            let reason = "tests and the keys for scores belong in data/secret, or in its groups";
            return Err(self.reading.error(&top.path, reason));
        }
        for folder in top.folders() {
            let scoring = &folder.scoring;
            members.push(Member::Group(match folder.name.as_str() {
                SAMPLE if scoring.max_score > Some(0.0) || !scoring.requires.is_empty() => {
                    let reason = "samples earn no points and require nothing; remove those keys";
                    return Err(self.reading.error(&folder.path, reason));
                }
                SAMPLE => Group {
                    name: SAMPLE.into(),
                    members: (folder.tests().into_iter())
                        .map(|index| Member::test(index, 0.0))
                        .collect(),
                    ..Group::default()
                },
                _ => self.group(folder)?,
            }));
        }
        Ok(Group {
            members,
            ..Group::default()
        })
    }

    /// `secret`, or one of its groups.
    fn group(&mut self, folder: &Folder) -> Result<Group, LoadError> {
        let has_groups = folder.name == SECRET && folder.folders().any(|it| it.has_settings_file);
        let (max, way) = rule_of(folder);
        if let Some((place, reason)) = self.fault_in(folder, has_groups) {
            return Err(self.reading.error(&place.path, reason));
        }
        let mut members = Vec::new();
        if has_groups {
            for inner in folder.folders() {
                members.push(Member::Group(self.group(inner)?));
            }
        } else {
            let tests = folder.tests();
            if tests.is_empty() {
                self.reading
                    .diagnostics
                    .empty_groups
                    .push(folder.name.clone());
            }
            let share = max / tests.len() as f64;
            let (each, award) = match way {
                Aggregation::PassFail => (0.0, Award::Nothing),
                _ if max.is_infinite() => (0.0, Award::AtLeast(0.0)),
                Aggregation::Min => (max, Award::UpTo(max)),
                Aggregation::Sum => (share, Award::UpTo(share)),
            };
            members.extend(tests.iter().map(|it| self.test(*it, each, 0.0, award)));
        }
        self.earlier.insert(folder.name.clone());
        let group = Group {
            name: shown_name(folder, has_groups),
            members,
            combine: match way {
                Aggregation::PassFail => Combine::AllOrNothing(max),
                Aggregation::Sum => Combine::Sum,
                Aggregation::Min => Combine::Min,
            },
            requires: folder.scoring.requires.clone(),
            stops_at_failure: way != Aggregation::Sum && !has_groups && !self.needs_every_test,
            max_score: if max.is_finite() {
                MaxScore::Stated(max)
            } else {
                MaxScore::Unbounded
            },
            ..Group::default()
        };
        self.bounded(group, folder, "max_score")
    }

    /// What the format forbids, and where it is.
    fn fault_in<'a>(&self, folder: &'a Folder, has_groups: bool) -> Option<(&'a Folder, String)> {
        let (max, way) = rule_of(folder);
        let mut required = folder.scoring.requires.iter();
        if let Some(name) = required.find(|name| !self.earlier.contains(*name)) {
            let earlier = Vec::from_iter(self.earlier.iter().map(String::as_str)).join(", ");
            let reason = format!(
                "`require_pass` names `{name}`; the groups before this one are {earlier:.500}"
            );
            return Some((folder, reason));
        }
        let own = if way == Aggregation::PassFail && max.is_infinite() {
            Some("a pass-fail group needs a `max_score` in its test_group.yaml")
        } else if has_groups && folder.has_own_tests() {
            Some("it holds both groups and tests; move the tests into a group")
        } else {
            None
        };
        let of_inner = |inner: &'a Folder| {
            let (inner_max, inner_way) = rule_of(inner);
            let reason = if !has_groups {
                (inner.any(&has_scoring_keys))
                    .then_some("groups lie directly in data/secret; move this one up")?
            } else if inner_max.is_infinite() && max.is_finite() {
                "a group needs a `max_score` in its test_group.yaml, unless data/secret is `unbounded`"
            } else if way == Aggregation::PassFail && inner_way != way {
                "its `score_aggregation` must be `pass-fail`, since that of data/secret is"
            } else {
                return None;
            };
            Some((inner, reason))
        };
        let fault =
            (own.map(|reason| (folder, reason))).or_else(|| folder.folders().find_map(of_inner));
        fault.map(|(place, reason)| (place, reason.into()))
    }
}

/// The maximum and the aggregation of `secret` or a group, with their defaults.
fn rule_of(folder: &Folder) -> (f64, Aggregation) {
    let (max, way) = match folder.name.as_str() {
        SECRET => (USUAL_MAX_SCORE, Aggregation::Sum),
        _ => (f64::INFINITY, Aggregation::PassFail),
    };
    let scoring = &folder.scoring;
    (
        scoring.max_score.unwrap_or(max),
        scoring.aggregation.unwrap_or(way),
    )
}
