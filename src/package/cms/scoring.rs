//! The score types of CMS, and the subtasks that `task.yaml` may state in place of those of GEN.

use std::collections::BTreeSet;

use regex::RegexBuilder;
use serde_json::Value;

use super::plan::{MOST_MEMBERS, MOST_SUBTASKS, Subtask};
use crate::package::cases::MOST_TESTS;
use crate::package::reading::Reading;
use crate::package::subtasks::{subtask, sum_of};
use crate::package::yaml::{Table, scalar, words};
use crate::problem::{Combine, Group, LoadError};

const TYPE: &str = "score_type";
const PARAMETERS: &str = "score_type_parameters";

pub(super) struct Scoring {
    /// The number of tests, where it is stated.
    pub count: Option<usize>,
    kind: Option<String>,
    parameters: Option<Value>,
    total: f64,
    is_task_makers: bool,
}

impl Scoring {
    pub fn read(table: &mut Table, is_task_makers: bool) -> Result<Self, LoadError> {
        let parameters = table.peek(PARAMETERS).cloned();
        table.ignore(&[PARAMETERS]);
        let count = |value: &Value| scalar(value)?.parse().ok().filter(|it| *it <= MOST_TESTS);
        Ok(Self {
            count: table.take("n_input", &format!("a number up to {MOST_TESTS}"), count)?,
            kind: table.text(TYPE)?,
            total: (table.number("total_value", 0.0)?).unwrap_or(Group::USUAL_POINTS),
            parameters,
            is_task_makers,
        })
    }

    /// `listed` has the subtasks of GEN. Returns those that count.
    pub fn apply(
        &self,
        reading: &mut Reading<'_>,
        table: &Table,
        listed: Vec<Subtask>,
    ) -> Result<Vec<Subtask>, LoadError> {
        let tests = &reading.problem.tests;
        let has_fractions = !reading.problem.rules.checkers().is_empty();
        let combine = match self.kind.as_ref().map(|it| it.to_lowercase()).as_deref() {
            Some("sum") => Combine::Sum,
            Some("min" | "groupmin") => Combine::Min,
            // Of outcomes that are 0 or 1, the product is the least.
            Some("groupmul") if !has_fractions => Combine::Min,
            Some(_) => {
                let kind = self.kind.as_deref().unwrap_or_default();
                return Err(table.unsupported(TYPE, format_args!("scores of type {kind:.50}")));
            }
            None if self.parameters.is_some() => {
                return Err(table.error(PARAMETERS, format_args!("it needs `{TYPE}`")));
            }
            None if listed.is_empty() || listed.len() == 1 && self.is_task_makers => Combine::Sum,
            None => Combine::Min,
        };
        let wrong = |reason: String| table.error(PARAMETERS, reason);
        let (total, subtasks) = match &self.parameters {
            None => (self.total, listed),
            Some(each) if combine == Combine::Sum => {
                let each = points(each).ok_or_else(|| wrong("write a test's points".into()))?;
                (each * tests.len() as f64, Vec::new())
            }
            Some(list) => {
                let names = Vec::from_iter(tests.iter().map(|test| test.name.as_str()));
                (0.0, stated(list, &names, listed).map_err(wrong)?)
            }
        };
        let group = |name: &str, points: f64, tests: &BTreeSet<usize>| {
            let shares = if combine == Combine::Sum {
                tests.len()
            } else {
                1
            };
            let members = tests.iter().map(|test| (*test, points / shares as f64));
            subtask(name.into(), combine, members)
        };
        if let Some(empty) = subtasks.iter().find(|it| it.tests.is_empty()) {
            let reason = format_args!("the subtask `{}` has no tests", empty.name);
            return Err(reading.error(reading.root(), reason));
        }
        reading.problem.scoring = if subtasks.is_empty() {
            group("", total, &(0..tests.len()).collect())
        } else {
            let groups = subtasks
                .iter()
                .map(|it| group(&it.name, it.points, &it.tests));
            sum_of(groups.collect()).map_err(wrong)?
        };
        Ok(subtasks)
    }
}

fn points(value: &Value) -> Option<f64> {
    let number: f64 = scalar(value)?.parse().ok()?;
    (number.is_finite() && number >= 0.0).then_some(number)
}

/// Each entry has points, and then a number of tests, a regular expression or a list of names.
/// Where GEN has as many subtasks, they keep their names and validators.
fn stated(list: &Value, names: &[&str], listed: Vec<Subtask>) -> Result<Vec<Subtask>, String> {
    let advice = || "write a list of subtasks, such as [[30, 2], [70, 8]]".to_owned();
    let entry = |value: &Value| match value {
        Value::Array(pair) => Some((points(pair.first()?)?, pair.get(1)?.clone())),
        _ => Some((
            points(value.get("max_score")?)?,
            value.get("testcases")?.clone(),
        )),
    };
    let entries = list.as_array().filter(|it| !it.is_empty());
    let entries: Option<Vec<_>> = entries.and_then(|it| it.iter().map(entry).collect());
    let entries = entries.ok_or_else(advice)?;
    if entries.len() > MOST_SUBTASKS || entries.len() * names.len() > 10 * MOST_MEMBERS {
        return Err("there are too many subtasks for this many tests".into());
    }
    // A test's name, such as 007, is no count.
    let count = |value: &Value| {
        scalar(value)
            .filter(|it| !it.starts_with('0'))?
            .parse()
            .ok()
    };
    let counts: Option<Vec<usize>> = entries.iter().map(|it| count(&it.1)).collect();
    let mut own = listed;
    if own.len() != entries.len() {
        own = Vec::from_iter((1..=entries.len()).map(|number| Subtask::new(number, 0.0)));
    }
    let mut next = 0usize;
    for (at, (subtask, (points, tests))) in own.iter_mut().zip(&entries).enumerate() {
        let those = |is_in: &dyn Fn(&str) -> bool| {
            (0..names.len()).filter(|it| is_in(names[*it])).collect()
        };
        subtask.points = *points;
        subtask.tests = match (&counts, tests) {
            (Some(counts), _) => {
                let start = next;
                next = start.saturating_add(counts[at]);
                (start..next.min(names.len())).collect()
            }
            (None, Value::String(pattern)) => {
                let regex = RegexBuilder::new(&format!("^(?:{pattern})")).build();
                let regex =
                    regex.map_err(|_| format!("`{pattern:.100}` is no regular expression"))?;
                those(&|name| regex.is_match(name))
            }
            (None, _) => {
                let wanted = BTreeSet::from_iter(words(tests).ok_or_else(advice)?);
                let found: BTreeSet<_> = those(&|name| wanted.contains(name));
                if found.len() < wanted.len() {
                    return Err(format!("subtask {} names a test that is not there", at + 1));
                }
                found
            }
        };
    }
    if counts.is_some() && next != names.len() {
        let count = names.len();
        return Err(format!("it counts {next} tests, and there are {count}"));
    }
    Ok(own)
}
