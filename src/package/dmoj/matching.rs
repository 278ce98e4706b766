//! Finds the cases of a problem that lists none, by the names in its archive.

use std::collections::BTreeMap;

use regex::{Regex, RegexBuilder};

use super::data::Data;
use super::entries::{Entry, Inherited};
use crate::package::reading::Reading;
use crate::package::yaml::{Table, words};
use crate::problem::LoadError;

/// The last number of a name is its case, and one before that, set off by a sign, is its batch.
const NUMBERS: &str = r"(?s:.*?)(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

/// Words come before numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    Word(String),
    Number(u64),
}

struct Matcher {
    regex: Regex,
    /// Without a pattern of the problem's, a name must start with this, or hold it after a dot.
    word: Option<&'static str>,
}

/// Whether it is a batch, and the input and the answer of each of its cases.
type Found = (bool, BTreeMap<Label, [Option<String>; 2]>);

impl Matcher {
    fn new(table: &mut Table, key: &'static str, word: &'static str) -> Result<Self, LoadError> {
        let own = table.text(key)?;
        let pattern = format!("^(?:{})", own.as_deref().unwrap_or(NUMBERS));
        let regex = RegexBuilder::new(&pattern).case_insensitive(true).build();
        let regex = (regex.ok())
            .filter(|it| it.capture_names().flatten().any(|name| name == "case"))
            .ok_or_else(|| {
                let reason = "write a regular expression with a group `(?P<case>…)`; looking \
                              ahead or behind is not supported";
                table.error(key, reason)
            })?;
        let word = own.is_none().then_some(word);
        Ok(Self { regex, word })
    }

    /// The batch, if any, and the case.
    fn place_of(&self, name: &str) -> Option<(Option<Label>, Label)> {
        let lower = name.to_lowercase();
        let has = |word| lower.starts_with(word) || lower.contains(&format!(".{word}"));
        let groups = (self.regex.captures(name)).filter(|_| self.word.is_none_or(has))?;
        let label = |group: &str| {
            let text = groups.name(group)?.as_str();
            Some((text.parse()).map_or_else(|_| Label::Word(text.into()), Label::Number))
        };
        Some((label("batch"), label("case")?))
    }
}

/// `table` is `test_cases`, which may be empty.
pub(super) fn entries(
    reading: &Reading<'_>,
    mut table: Table,
    top: &Inherited,
    data: &Data,
) -> Result<Vec<Entry>, LoadError> {
    let error = |reason: String| reading.error(&reading.mark, reason);
    let names = (data.archived_names())
        .ok_or_else(|| error("it needs a list of `test_cases`, or an `archive`".into()))?;
    let matchers = [
        Matcher::new(&mut table, "input_format", "in")?,
        Matcher::new(&mut table, "output_format", "out")?,
    ];
    let points: Option<Vec<f64>> = table.take("case_points", "a list of numbers", |value| {
        let number = |it: &String| it.parse().ok().filter(|it| (0.0..f64::MAX).contains(it));
        words(value)?.iter().map(number).collect()
    })?;

    let mut found = BTreeMap::<_, Found>::new();
    for (side, matcher) in matchers.iter().enumerate() {
        for name in &names {
            let Some((batch, case)) = matcher.place_of(name) else {
                continue;
            };
            let (is_batch, cases) =
                (found.entry(batch.clone().unwrap_or(case.clone()))).or_default();
            *is_batch |= batch.is_some();
            if let Some(other) = cases.entry(case).or_default()[side].replace(name.clone()) {
                return Err(error(format!(
                    "{other} and {name} have the same number; list the `test_cases`"
                )));
            }
        }
    }
    if points.as_ref().is_some_and(|it| it.len() < found.len()) {
        let reason = format_args!("the archive has {} cases or batches", found.len());
        return Err(table.error("case_points", reason));
    }
    table.finish()?;

    let entry = |(at, (is_batch, cases)): (usize, Found)| {
        let case = |[input, answer]: [Option<String>; 2]| {
            let mut own = top.clone();
            own.points = points.as_ref().map(|points| points[at]).or(top.points);
            (own.input, own.answer) = (input, answer);
            match (&own.input, &own.answer) {
                (Some(input), None) if top.checker.needs_answer(reading) => {
                    Err(error(format!("{input} has no answer in the archive")))
                }
                _ => Ok(own),
            }
        };
        Ok(Entry {
            cases: cases.into_values().map(case).collect::<Result<_, _>>()?,
            dependencies: Vec::new(),
            is_batch,
        })
    };
    found.into_values().enumerate().map(entry).collect()
}
