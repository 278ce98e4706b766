//! A testset's points and groups.

use std::collections::BTreeMap;

use super::xml::Element;
use crate::package::subtasks::sum_of;
use crate::problem::{Combine, Group, LoadError, Member, Problem};

/// `tests` has each test's element. Returns whether the problem has points.
pub(super) fn add(
    problem: &mut Problem,
    testset: Element<'_>,
    tests: &[Option<Element<'_>>],
) -> Result<bool, LoadError> {
    let declared = testset.all("groups/group");
    let has_points = |element: &Element<'_>| element.get("points").is_some();
    if !tests.iter().flatten().chain(&declared).any(has_points) {
        problem.scoring = Group::pass_or_fail(tests.len(), true);
        return Ok(false);
    }
    // Tests of no group are under the empty name.
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for (index, test) in tests.iter().enumerate() {
        let Some(test) = test else { continue };
        let members = by_name.entry(test.get("group").unwrap_or_default());
        members
            .or_default()
            .push((index, test.points()?.unwrap_or(0.0)));
    }
    let mut in_order: Vec<(&str, Vec<(usize, f64)>)> = by_name.into_iter().collect();
    in_order.sort_by_key(|(_, members)| members[0].0);

    let declared = BTreeMap::from_iter(declared.iter().map(|it| (it.get("name"), *it)));
    let of_name = |(name, members): &(&str, Vec<_>)| {
        group(name, members, declared.get(&Some(*name)).copied())
    };
    let groups = in_order.iter().map(of_name).collect::<Result<_, _>>()?;
    problem.scoring = sum_of(groups).map_err(|reason| testset.error(reason))?;
    Ok(true)
}

fn group(
    name: &str,
    members: &[(usize, f64)],
    element: Option<Element<'_>>,
) -> Result<Group, LoadError> {
    let mut group = Group {
        name: name.to_owned(),
        members: (members.iter())
            .map(|(index, points)| Member::test(*index, *points))
            .collect(),
        ..Group::default()
    };
    let Some(element) = element else {
        return Ok(group);
    };
    let dependencies = element.all("dependencies/dependency").into_iter();
    group.requires = dependencies
        .filter_map(|it| Some(it.get("group")?.into()))
        .collect();
    match element.get("points-policy") {
        None | Some("each-test") => {}
        Some("complete-group") => {
            let of_tests: f64 = members.iter().map(|(_, points)| points).sum();
            let stated = element.points()?.filter(|points| *points > 0.0);
            group.combine = Combine::AllOrNothing(stated.unwrap_or(of_tests));
            group.stops_at_failure = true;
        }
        Some(other) => {
            return Err(element.error(format_args!("the points policy `{other}` is not supported")));
        }
    }
    Ok(group)
}
