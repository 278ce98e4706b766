//! Builds the scoring of a problem whose subtasks add up.

use std::collections::{BTreeMap, BTreeSet};

use crate::problem::{Combine, Group, Member};

/// A subtask of these tests, each with its points. Under `Min`, a failure ends it.
pub(super) fn subtask(
    name: String,
    combine: Combine,
    tests: impl IntoIterator<Item = (usize, f64)>,
) -> Group {
    let members = tests.into_iter();
    Group {
        name,
        members: Vec::from_iter(members.map(|(index, points)| Member::test(index, points))),
        combine,
        stops_at_failure: combine == Combine::Min,
        ..Group::default()
    }
}

/// Each group comes after those that it requires, and otherwise keeps its place. A requirement
/// that names none of them is dropped.
pub(super) fn sum_of(groups: Vec<Group>) -> Result<Group, String> {
    let names = groups.iter().map(|group| group.name.clone());
    let places: BTreeMap<_, _> = names.zip(0usize..).collect();
    let mut waiting = Vec::new();
    let mut dependents = vec![Vec::new(); groups.len()];
    let mut ready = BTreeSet::new();
    for (place, mut group) in groups.into_iter().enumerate() {
        group.requires.retain(|name| places.contains_key(name));
        for name in &group.requires {
            dependents[places[name]].push(place);
        }
        ready.extend(group.requires.is_empty().then_some(place));
        waiting.push((group.requires.len(), group));
    }
    let mut members = Vec::new();
    while let Some(place) = ready.pop_first() {
        members.push(Member::Group(std::mem::take(&mut waiting[place].1)));
        for &dependent in &dependents[place] {
            waiting[dependent].0 -= 1;
            ready.extend((waiting[dependent].0 == 0).then_some(dependent));
        }
    }
    match waiting.iter().find(|(lacking, _)| *lacking > 0) {
        Some((_, Group { name, .. })) => Err(format!(
            "the dependencies of the group `{name}` form a circle"
        )),
        None => Ok(Group {
            members,
            ..Group::default()
        }),
    }
}
