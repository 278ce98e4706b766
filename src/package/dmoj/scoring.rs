//! Turns cases and batches into tests and groups.

use super::data::Data;
use super::entries::Entry;
use crate::package::cases::Cases;
use crate::package::reading::Reading;
use crate::package::subtasks::{subtask, sum_of};
use crate::problem::{Accepts, Combine, LoadError, Protocol};

pub(super) fn add(
    reading: &mut Reading<'_>,
    entries: &[Entry],
    data: &Data,
    cases: &mut Cases,
) -> Result<(), LoadError> {
    let error = |reason: String| reading.error(&reading.mark, reason);
    let (mut groups, mut batches, mut number) = (Vec::new(), 0, 0);
    // An output that `linecount` gives only a part has failed, there.
    let checkers = reading.problem.rules.checkers();
    let is_by_lines = checkers.iter().any(|it| it.protocol == Protocol::Cms);
    // After a failure in something that is worth no points, DMOJ runs nothing more.
    let mut last_free = None;
    for entry in entries {
        let mut members = Vec::new();
        for case in &entry.cases {
            number += 1;
            let index = cases.share(case.case(reading, data, number)?);
            members.push((index, case.points()));
        }
        let is_free = members.iter().any(|(_, points)| *points == 0.0);
        batches += usize::from(entry.is_batch);
        let name = match (entry.is_batch, is_free) {
            (true, _) => format!("batch{batches}"),
            (false, true) => format!("case{number}"),
            (false, false) => String::new(),
        };
        if let Some(wrong) = (entry.dependencies.iter()).find(|it| !(1..batches).contains(it)) {
            return Err(error(format!(
                "batch {batches} has {wrong} in `dependencies`, which is no earlier batch"
            )));
        }
        let mut group = subtask(name.clone(), Combine::Min, members);
        if is_by_lines {
            group.accepts = Accepts::AllInFull;
        }
        let dependencies = entry.dependencies.iter().map(|it| format!("batch{it}"));
        group.requires = dependencies.chain(last_free.clone()).collect();
        if is_free && !entry.dependencies.is_empty() {
            return Err(error(format!(
                "batch {batches} has `dependencies` and a case of no points, which together are \
                 not supported"
            )));
        }
        last_free = is_free.then_some(name).or(last_free);
        groups.push(group);
    }
    let scoring = sum_of(groups).map_err(error)?;
    reading.problem.scoring = scoring;
    Ok(())
}
