//! Finds the cases of a problem that lists none, by the names of its files.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::data::Data;
use super::subtasks::{ListedCase, Stated, Subtask};
use crate::package::reading::{Reading, WAY_OUT, file_name};
use crate::problem::{Combine, LoadError};

/// The names of inputs, such as `a2-1.in`, `a.in1` and `1-big.in`. The answer's name has another
/// `ending`. The first pattern that finds an answer counts.
static INPUTS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"^[0-9A-Za-z_.-]*?(?:(?<subtask>[0-9]*)[-_])?(?<case>[0-9]+)\.(?<ending>(?i)in|txt|in\.txt)$",
        r"^[^0-9]*\.(?<ending>(?i)in)(?<case>[0-9]+)$",
        r"^[^0-9]*(?<subtask>[0-9]+)[-_](?<case>[0-9]+)\.(?<ending>(?i)in)$",
        r"^(?<case>[0-9]+)[-_].*\.(?<ending>(?i)in)$",
    ]
    .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
});

const ANSWER_ENDINGS: [&str; 6] = ["out", "out.txt", "ans", "ans.txt", "ou", "txt"];

/// The number of the case's subtask, where its name has one, and the case.
fn case_of(
    input: &str,
    by_lower_name: &BTreeMap<String, &String>,
) -> Option<(Option<u32>, ListedCase)> {
    INPUTS.iter().find_map(|pattern| {
        let parts = pattern.captures(input)?;
        let number = |name| parts.name(name)?.as_str().parse().ok();
        let own = parts.name("ending")?.range();
        let names = ANSWER_ENDINGS.iter().flat_map(|ending| {
            let name =
                format!("{}{ending}{}", &input[..own.start], &input[own.end..]).to_lowercase();
            let swapped = name.replace("input", "output");
            // A `.txt` is an answer only where its name says `output`.
            let same = (*ending != "txt").then(|| name.clone());
            let other = (swapped != name).then_some(swapped);
            same.into_iter().chain(other)
        });
        let mut answers = names.filter_map(|name| by_lower_name.get(&name));
        let case = ListedCase {
            stated: Stated {
                id: number("case"),
                ..Stated::default()
            },
            input: Some(input.into()),
            answer: Some((*answers.next()?).clone()),
        };
        Some((number("subtask"), case))
    })
}

/// A subtask that is listed without cases gets those whose names have its id.
pub(super) fn add_cases(
    reading: &mut Reading<'_>,
    data: &Data,
    subtasks: &mut Vec<Subtask>,
) -> Result<(), LoadError> {
    let mut names = BTreeSet::new();
    for folder in &data.folders {
        let files = reading
            .children(folder)?
            .into_iter()
            .filter(|it| it.is_file());
        names.extend(files.map(|file| file_name(&file)));
    }
    let by_lower_name = BTreeMap::from_iter(names.iter().map(|it| (it.to_lowercase(), it)));
    let is_interactive = reading.problem.rules.interactor.is_some();
    let mut places = BTreeMap::from_iter(subtasks.iter().map(|it| it.stated.id).zip(0..));
    for name in &names {
        let is_input =
            || name.to_lowercase().ends_with(".in") && INPUTS.iter().any(|it| it.is_match(name));
        let (number, case) = match case_of(name, &by_lower_name) {
            Some(found) => found,
            None if !is_input() => continue,
            None if is_interactive => {
                let answer = format!("{}.out", &name[..name.len() - ".in".len()]);
                let assumed = [(answer.to_lowercase(), &answer)].into();
                let Some((number, case)) = case_of(name, &assumed) else {
                    continue;
                };
                (
                    number,
                    ListedCase {
                        answer: None,
                        ..case
                    },
                )
            }
            None => {
                reading
                    .diagnostics
                    .unanswered
                    .push(data.file(reading, name)?);
                continue;
            }
        };
        let id = Some(number.unwrap_or(1));
        let place = *places.entry(id).or_insert_with(|| {
            subtasks.push(Subtask {
                stated: Stated {
                    id,
                    ..Stated::default()
                },
                combine: number.is_none().then_some(Combine::Sum),
                ..Subtask::default()
            });
            subtasks.len() - 1
        });
        subtasks[place].cases.push(case);
    }
    if subtasks.iter().all(|it| it.cases.is_empty()) {
        let reason = format_args!(
            "it lists no cases, and no files are named as Hydro's are, such as 1.in and 1.out. If \
             these are not settings for Hydro, {WAY_OUT}"
        );
        return Err(reading.error(data.config.as_ref().unwrap_or(&reading.mark), reason));
    }
    Ok(())
}
