//! Turns the tree of tests into groups, by the legacy rules or those of 2025-09.

use super::config::{Config, Version};
use super::data::{Folder, Item, SAMPLE, SECRET};
use super::settings::{Aggregation, Scoring};
use crate::package::reading::Reading;
use crate::problem::{Award, Combine, Group, LoadError, MaxScore, Member};

const USUAL_MAX_SCORE: f64 = 100.0;

/// `needs_every_test` says that a submission's expected results speak of each test.
pub(super) fn apply(
    reading: &mut Reading<'_>,
    config: &Config,
    top: &Folder,
    needs_every_test: bool,
) -> Result<(), LoadError> {
    let has_new_keys: bool = top.any(&|folder| folder.scoring != Scoring::default());
    let has_old_keys: bool = top.any(&|folder| folder.has_legacy_grading);
    let mut scorer = Scorer { reading, config };
    let mut scoring: Group = if !config.is_scoring {
        if has_new_keys || top.any(&|folder| folder.settings.accept_score != 1.0) {
            let notice = "the scores under data/ are not used, since `type` is not `scoring`";
            scorer.reading.problem.notices.push(notice.into());
        }
        let goes_on = needs_every_test || top.any(&|folder| !folder.settings.stops_at_failure);
        Group::pass_or_fail(scorer.reading.problem.tests.len(), !goes_on)
    } else if has_new_keys || !has_old_keys && config.version != Version::Legacy {
        scorer.modern(top, needs_every_test)?
    } else {
        scorer.legacy(top)
    };
    if config.lower_is_better {
        scoring.max_score = MaxScore::Unbounded;
        let notice = "in this problem a lower score is better";
        reading.problem.notices.push(notice.into());
    }
    reading.problem.scoring = scoring;
    Ok(())
}

struct Scorer<'a, 'b> {
    reading: &'a mut Reading<'b>,
    config: &'a Config,
}

/// Reports list the subtasks, and `secret` itself only where it has none.
fn shown_name(folder: &Folder, has_groups: bool) -> String {
    match folder.name == SECRET && has_groups {
        true => String::new(),
        false => folder.name.clone(),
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

    fn legacy(&mut self, folder: &Folder) -> Group {
        let settings = &folder.settings;
        let award: Award = match self.config.validator_gives_scores {
            true => Award::AtLeast(f64::MIN),
            false => Award::Any,
        };
        let mut members: Vec<Member> = Vec::new();
        for item in &folder.items {
            members.push(match item {
                Item::Folder(inner) if inner.name == SAMPLE && settings.grader.ignores_sample => {
                    continue;
                }
                Item::Folder(inner) => Member::Group(self.legacy(inner)),
                Item::Test(index) => {
                    self.test(*index, settings.accept_score, settings.reject_score, award)
                }
            });
        }
        // A `range` that was only inherited says little about this group.
        let is_stated: bool = folder.name.is_empty() || matches!(award, Award::AtLeast(_));
        Group {
            name: shown_name(folder, folder.folders().next().is_some()),
            members,
            combine: settings.grader.combine,
            accepts: settings.grader.accepts,
            reports: Some(crate::problem::Reports::First),
            requires: Vec::new(),
            stops_at_failure: settings.stops_at_failure,
            max_score: match settings.best_score {
                best if best.is_finite() && is_stated => MaxScore::Stated(best),
                _ if matches!(award, Award::AtLeast(_)) => MaxScore::Unbounded,
                _ => MaxScore::Derived,
            },
        }
    }

    fn modern(&mut self, top: &Folder, needs_every_test: bool) -> Result<Group, LoadError> {
        let mut members: Vec<Member> = Vec::new();
        let mut earlier: Vec<String> = vec![SAMPLE.into()];
        for folder in top.folders() {
            members.push(Member::Group(match folder.name.as_str() {
                SAMPLE => Group {
                    name: SAMPLE.into(),
                    members: (folder.tests().into_iter())
                        .map(|index| Member::test(index, 0.0))
                        .collect(),
                    ..Group::default()
                },
                _ => self.group(folder, &mut earlier, needs_every_test)?,
            }));
        }
        Ok(Group {
            members,
            ..Group::default()
        })
    }

    /// `secret`, or one of its groups.
    fn group(
        &mut self,
        folder: &Folder,
        earlier: &mut Vec<String>,
        needs_every_test: bool,
    ) -> Result<Group, LoadError> {
        let is_secret: bool = folder.name == SECRET;
        let has_groups: bool = is_secret && folder.folders().any(|inner| inner.has_settings_file);
        let (usual_max, usual_way) = match is_secret {
            true => (USUAL_MAX_SCORE, Aggregation::Sum),
            false => (f64::INFINITY, Aggregation::PassFail),
        };
        let max: f64 = folder.scoring.max_score.unwrap_or(usual_max);
        let way: Aggregation = folder.scoring.aggregation.unwrap_or(usual_way);
        self.check(folder, has_groups, earlier)?;
        if way == Aggregation::PassFail && max.is_infinite() {
            let reason = "a pass-fail group needs a `max_score` in its test_group.yaml";
            return Err(self.reading.error(&folder.path, reason));
        }

        let mut members: Vec<Member> = Vec::new();
        if has_groups {
            for inner in folder.folders() {
                members.push(Member::Group(self.group(
                    inner,
                    earlier,
                    needs_every_test,
                )?));
            }
        } else {
            let tests: Vec<usize> = folder.tests();
            if tests.is_empty() {
                self.reading.problem.empty_groups.push(folder.name.clone());
            }
            let (each, award): (f64, Award) = match way {
                Aggregation::PassFail => (0.0, Award::Nothing),
                _ if max.is_infinite() => (0.0, Award::AtLeast(0.0)),
                Aggregation::Min => (max, Award::UpTo(max)),
                Aggregation::Sum => {
                    let share: f64 = max / tests.len() as f64;
                    (share, Award::UpTo(share))
                }
            };
            members.extend(
                tests
                    .iter()
                    .map(|index| self.test(*index, each, 0.0, award)),
            );
        }
        earlier.push(folder.name.clone());
        Ok(Group {
            name: shown_name(folder, has_groups),
            members,
            combine: match way {
                Aggregation::PassFail => Combine::AllOrNothing(max),
                Aggregation::Sum => Combine::Sum,
                Aggregation::Min => Combine::Min,
            },
            requires: folder.scoring.requires.clone(),
            stops_at_failure: way != Aggregation::Sum && !needs_every_test,
            max_score: match max.is_finite() {
                true => MaxScore::Stated(max),
                false => MaxScore::Unbounded,
            },
            ..Group::default()
        })
    }

    fn check(
        &self,
        folder: &Folder,
        has_groups: bool,
        earlier: &[String],
    ) -> Result<(), LoadError> {
        let scores = |inner: &Folder| inner.any(&|any| any.scoring != Scoring::default());
        let is_loose = |item: &Item| matches!(item, Item::Test(_));
        let unknown = (folder.scoring.requires.iter()).find(|name| !earlier.contains(name));
        let reason: String = match unknown {
            Some(name) => format!(
                "`require_pass` names `{name}`; the groups before this one are {}",
                earlier.join(", ")
            ),
            None if has_groups && folder.items.iter().any(is_loose) => {
                "it holds both groups and tests; move the tests into a group".into()
            }
            None if !has_groups && folder.folders().any(scores) => {
                "scored groups inside this one are not supported; move them up to data/secret"
                    .into()
            }
            None => return Ok(()),
        };
        Err(self.reading.error(&folder.path, reason))
    }
}
