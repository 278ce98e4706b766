//! Checks that each subtask's tests reach its bounds, and include those of the smaller ones.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::audit::{Bound, Inspection};
use super::tools::read_input;
use super::validate::{Inspector, Validators};
use super::{ProblemTools, parallel};
use crate::judge::Error;
use crate::problem::{Combine, Group, GroupRules, Limits, Member};
use crate::run::Reuse;
use crate::shape::Coverage;

/// Every group is held against every other, so a problem with more is left alone.
const MOST_GROUPS: usize = 100;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct GroupAudit {
    pub group: String,
    /// Of the bounds that are not simply the problem's.
    pub unreached: Vec<Bound>,
    /// Each smaller group, with its tests that this one lacks.
    pub missing: Vec<(String, Vec<String>)>,
}

struct Subtask<'a> {
    place: usize,
    rules: &'a GroupRules,
    own: BTreeSet<usize>,
    /// Its own tests, and those of the groups that it requires.
    needed: BTreeSet<usize>,
    is_checkable: bool,
    /// Whether one failed test costs all its points, so that a further test changes no worth.
    is_indivisible: bool,
    has_points: bool,
}

impl ProblemTools<'_> {
    /// `inspections` start with those of the tests, which are all valid.
    pub(super) fn audit_groups(
        &self,
        validators: &Validators<'_>,
        inspections: &[Inspection],
    ) -> Result<Vec<GroupAudit>, Error> {
        let groups = &self.authoring.groups;
        if groups.is_empty() || groups.len() > MOST_GROUPS {
            return Ok(Vec::new());
        }
        let depends_on = || {
            let memory = Limits::OF_JUDGE_PROGRAMS.memory;
            let programs = (validators.programs.iter())
                .map(|built| built.program.identity(memory))
                .collect::<Option<Vec<_>>>()?;
            let demands = Vec::from_iter(groups.iter().map(|it| validators.demands_of(it)));
            let args = Vec::from_iter(self.authoring.all_validators().map(|it| &it.args));
            let format = &self.problem.rules.format;
            Some((
                "groups",
                self.digest_of_tests()?,
                programs,
                demands,
                args,
                format,
            ))
        };
        self.memoized(depends_on, || {
            let subtasks = self.subtasks(validators);
            let equip = || Ok(validators.inspector(Reuse::Allowed));
            parallel::map(&subtasks, self.jobs, equip, |inspector, subtask| {
                Ok(GroupAudit {
                    group: subtask.rules.name.clone(),
                    unreached: self.unreached_in(subtask)?,
                    missing: self.missing_from(subtask, &subtasks, inspections, inspector)?,
                })
            })
        })
    }

    fn subtasks(&self, validators: &Validators<'_>) -> Vec<Subtask<'_>> {
        let checkable = validators.checkable_groups();
        let mut subtasks: Vec<Subtask<'_>> = Vec::new();
        for (place, group) in self.problem.subtasks().into_iter().enumerate() {
            let Some(rules) = self
                .authoring
                .groups
                .iter()
                .find(|it| it.name == group.name)
            else {
                continue;
            };
            let required = (subtasks.iter()).filter(|it| group.requires.contains(&it.rules.name));
            let own = group.tests();
            let needed = required.flat_map(|it| &it.needed).chain(&own);
            subtasks.push(Subtask {
                place,
                rules,
                needed: needed.copied().collect(),
                own,
                is_checkable: checkable.iter().any(|it| it.name == group.name),
                is_indivisible: is_indivisible(group),
                has_points: has_points(group),
            });
        }
        subtasks.retain(|subtask| !subtask.own.is_empty());
        subtasks
    }

    fn input_at(&self, test: usize) -> Result<Vec<u8>, Error> {
        read_input(self.problem, &self.problem.tests[test].input)
    }

    fn unreached_in(&self, subtask: &Subtask<'_>) -> Result<Vec<Bound>, Error> {
        let Some(shape) = &subtask.rules.shape else {
            return Ok(Vec::new());
        };
        let mut coverage = Coverage::default();
        let usual = (self.problem.shape()).map_or(Vec::new(), |it| it.unreached(&coverage));
        for test in &subtask.needed {
            coverage.merge(&shape.validate(&self.input_at(*test)?).unwrap_or_default());
        }
        let unreached = shape.unreached(&coverage).into_iter();
        let own = unreached.filter(|bound| !usual.contains(bound));
        Ok(own.map(Bound::from).collect())
    }

    /// A group is smaller than `larger` if all its tests fit there, and it comes first or refuses
    /// a test of `larger`.
    fn missing_from(
        &self,
        larger: &Subtask<'_>,
        subtasks: &[Subtask<'_>],
        inspections: &[Inspection],
        inspector: &mut Inspector<'_>,
    ) -> Result<Vec<(String, Vec<String>)>, Error> {
        let mut missing = Vec::new();
        if !larger.is_checkable || !larger.is_indivisible || !larger.has_points {
            return Ok(missing);
        }
        let digest = |test: &usize| inspections[*test].digest;
        let mut known = HashMap::new();
        let mut all_fit = |tests: &BTreeSet<usize>, group: &Subtask<'_>| {
            // Later tests are usually the larger, and so the first to be refused.
            for test in tests.iter().rev() {
                let key = (digest(test), group.place);
                let fits = match known.get(&key) {
                    Some(fits) => *fits,
                    None => (inspector.check_group(group.rules, &self.input_at(*test)?)?).is_ok(),
                };
                known.insert(key, fits);
                if !fits {
                    return Ok::<_, Error>(false);
                }
            }
            Ok(true)
        };
        let mut present: HashSet<_> = larger.needed.iter().map(digest).collect();
        for smaller in subtasks
            .iter()
            .filter(|it| it.is_checkable && it.has_points)
        {
            let mut lacking = smaller.own.clone();
            lacking.retain(|test| !present.contains(&digest(test)));
            if lacking.is_empty()
                || !all_fit(&lacking, larger)?
                || smaller.place > larger.place && all_fit(&larger.own, smaller)?
            {
                continue;
            }
            lacking.retain(|test| present.insert(digest(test)));
            let names = lacking
                .iter()
                .map(|at| self.problem.tests[*at].name.clone());
            missing.push((smaller.rules.name.clone(), names.collect()));
        }
        Ok(missing)
    }
}

fn is_indivisible(group: &Group) -> bool {
    matches!(group.combine, Combine::AllOrNothing(_) | Combine::Min)
}

/// A group without any is there for examples.
fn has_points(group: &Group) -> bool {
    let earns = |member: &Member| match member {
        Member::Test { points, .. } => *points > 0.0,
        Member::Group(inner) => has_points(inner),
    };
    match group.combine {
        Combine::AllOrNothing(points) => points > 0.0,
        _ => group.members.iter().any(earns),
    }
}
