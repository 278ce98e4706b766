//! Turns subtasks and cases into tests and groups, with their points and limits.

use std::collections::BTreeSet;
use std::time::Duration;

use super::data::Data;
use super::subtasks::{Stated, Subtask};
use crate::files::{MIB, ending};
use crate::package::cases::{Case, Cases, Content};
use crate::package::reading::Reading;
use crate::package::subtasks::{subtask, sum_of};
use crate::problem::{Accepts, Award, Combine, Group, LimitShares, LoadError, Protocol};

const USUAL_TIME: Duration = Duration::from_secs(1);
const USUAL_MEMORY: u64 = 256 * MIB;

/// Those with no score share what is left of `total` in whole points, and the last get one more.
fn scores(total: f64, stated: &[Option<f64>]) -> Vec<f64> {
    let left = (total - stated.iter().flatten().sum::<f64>()).max(0.0);
    let count = stated.iter().filter(|score| score.is_none()).count() as f64;
    let mut to_come = count;
    let mut share = || {
        to_come -= 1.0;
        (left / count).floor()
            + if to_come + 1.0 <= left % count {
                1.0
            } else {
                0.0
            }
    };
    stated
        .iter()
        .map(|it| it.unwrap_or_else(&mut share))
        .collect()
}

/// A list in which some have no id keeps its order.
fn sort_by_id<T>(items: &mut [T], stated: impl Fn(&T) -> Stated) {
    if items.iter().all(|it| stated(it).id.is_some()) {
        items.sort_by_key(|it| stated(it).id);
    }
}

/// `usual` has the limits at the top of the settings.
pub(super) fn add(
    reading: &mut Reading<'_>,
    data: &Data,
    usual: Stated,
    mut subtasks: Vec<Subtask>,
) -> Result<(), LoadError> {
    sort_by_id(&mut subtasks, |it| it.stated);
    for subtask in &mut subtasks {
        sort_by_id(&mut subtask.cases, |it| it.stated);
    }
    let limits_of = |subtask: &Subtask, case: Stated| {
        let time = case.time.or(subtask.stated.time).or(usual.time);
        let memory = case.memory.or(subtask.stated.memory).or(usual.memory);
        (time.unwrap_or(USUAL_TIME), memory.unwrap_or(USUAL_MEMORY))
    };
    let each =
        (subtasks.iter()).flat_map(|own| own.cases.iter().map(|it| limits_of(own, it.stated)));
    let (most_time, most_memory) = each.fold((Duration::ZERO, 0), |most, own| {
        (most.0.max(own.0), most.1.max(own.1))
    });
    reading.set_limits(Some(most_time), Some(most_memory));

    let rules = &reading.problem.rules;
    let has_programs = !rules.checkers().is_empty() || rules.interactor.is_some();
    let is_told_worth = rules
        .checkers()
        .iter()
        .any(|it| it.protocol == Protocol::Lemon);
    let error =
        |reason: String| reading.error(data.config.as_ref().unwrap_or(&reading.mark), reason);
    let ids = (subtasks.iter().zip(1..)).map(|(it, place)| it.stated.id.unwrap_or(place));
    let names = Vec::from_iter(ids.map(|id| format!("subtask{id}")));
    let known = BTreeSet::from_iter(&names);
    if known.len() < names.len() {
        return Err(error("two subtasks have the same `id`".into()));
    }
    let stated = Vec::from_iter(subtasks.iter().map(|it| it.stated.score));
    let (mut cases, mut groups) = (Cases::default(), Vec::new());
    for ((own, name), score) in subtasks
        .iter()
        .zip(&names)
        .zip(scores(Group::USUAL_POINTS, &stated))
    {
        let combine = own.combine.unwrap_or(Combine::Min);
        let stated = Vec::from_iter(own.cases.iter().map(|it| it.stated.score));
        let worths = match combine {
            Combine::Sum => scores(score, &stated),
            _ => stated.iter().map(|it| it.unwrap_or(score)).collect(),
        };
        let mut members = Vec::new();
        for (listed, worth) in own.cases.iter().zip(worths) {
            let content = |name: &Option<String>| match name {
                Some(name) => data.file(reading, name).map(Content::File),
                None => Ok(Content::Empty),
            };
            let (input, answer) = (content(&listed.input)?, content(&listed.answer)?);
            let mut case = Case::new(listed.input.as_deref(), cases.list.len() + 1, input, answer);
            let (time, memory) = limits_of(own, listed.stated);
            case.settings.limits = LimitShares {
                time: (time < most_time).then(|| time.div_duration_f64(most_time)),
                memory: (memory < most_memory).then(|| memory as f64 / most_memory as f64),
            };
            if is_told_worth {
                case.settings.award = Award::UpTo(worth);
            }
            let most = if combine == Combine::Min {
                score
            } else {
                worth
            };
            members.push((cases.share(case), worth.min(most)));
        }
        if members.is_empty() {
            return Err(error(format!("{name} has no cases")));
        }
        let mut group = subtask(name.clone(), combine, members);
        group.requires = own.needs.iter().map(|id| format!("subtask{id}")).collect();
        if let Some(unknown) = group.requires.iter().find(|it| !known.contains(it)) {
            return Err(error(format!(
                "the `if` of {name} names {unknown:.50}, which is not there"
            )));
        }
        if has_programs {
            group.accepts = Accepts::AllInFull;
        }
        groups.push(group);
    }
    // The one sum of a problem without subtasks is no part to report.
    if let [
        only @ Group {
            combine: Combine::Sum,
            ..
        },
    ] = &mut groups[..]
    {
        only.name.clear();
    }
    let scoring = sum_of(groups).map_err(error)?;
    reading.problem.scoring = scoring;
    report_spare_inputs(reading, data, &cases)?;
    cases.add_to(reading)
}

fn report_spare_inputs(
    reading: &mut Reading<'_>,
    data: &Data,
    cases: &Cases,
) -> Result<(), LoadError> {
    let inputs = cases.list.iter().filter_map(|case| match &case.input {
        Content::File(path) => Some(path),
        _ => None,
    });
    let used = BTreeSet::from_iter(inputs.chain(&reading.diagnostics.unanswered));
    let mut spare = Vec::new();
    for folder in &data.folders {
        if used.iter().any(|file| file.parent() == Some(folder)) {
            let files = reading.children(folder)?.into_iter();
            spare.extend(
                files.filter(|it| ending(it).eq_ignore_ascii_case("in") && !used.contains(it)),
            );
        }
    }
    reading.warn_of_unused(&spare);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_left_is_shared_in_whole_points() {
        assert_eq!(scores(100.0, &[None; 3]), [33.0, 33.0, 34.0]);
        assert_eq!(
            scores(100.0, &[None, Some(89.0), None, None]),
            [3.0, 89.0, 4.0, 4.0]
        );
        assert_eq!(scores(100.0, &[Some(120.0), None]), [120.0, 0.0]);
        for count in 1..300 {
            assert_eq!(scores(100.0, &vec![None; count]).iter().sum::<f64>(), 100.0);
        }
    }
}
