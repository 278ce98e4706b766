//! Subtasks and cases as the settings list them.

use std::path::Path;
use std::time::Duration;

use crate::files::{Size, Time};
use crate::package::reading::Reading;
use crate::package::yaml::{Table, scalar};
use crate::problem::{Combine, LoadError};

const TYPES: [(&str, Combine); 3] = [
    ("min", Combine::Min),
    ("max", Combine::Max),
    ("sum", Combine::Sum),
];

/// What a subtask and a case may both state. The problem may state the limits.
#[derive(Clone, Copy, Default)]
pub(super) struct Stated {
    pub id: Option<u32>,
    /// A score of 0 counts as none.
    pub score: Option<f64>,
    pub time: Option<Duration>,
    pub memory: Option<u64>,
}

#[derive(Default)]
pub(super) struct Subtask {
    pub stated: Stated,
    pub combine: Option<Combine>,
    /// The ids of the subtasks that must be passed.
    pub needs: Vec<String>,
    pub cases: Vec<ListedCase>,
}

#[derive(Default)]
pub(super) struct ListedCase {
    pub stated: Stated,
    pub input: Option<String>,
    pub answer: Option<String>,
}

impl Stated {
    pub fn limits(table: &mut Table) -> Result<Self, LoadError> {
        let time = table.take("time", "a time such as 1s or 500ms", |value| {
            let text = scalar(value)?.to_lowercase();
            // A whole number is milliseconds, and so is one with `m`.
            let unit = match text.parse::<u64>() {
                Ok(_) => "ms",
                Err(_) if text.ends_with(['m', 'u']) => "s",
                Err(_) => "",
            };
            format!("{text}{unit}").parse::<Time>().ok()
        })?;
        Ok(Self {
            time: time.map(|it| it.0),
            memory: table.parsed::<Size>("memory")?.map(|it| it.0),
            ..Self::default()
        })
    }

    fn read(table: &mut Table) -> Result<Self, LoadError> {
        Ok(Self {
            id: table.take("id", "a whole number", |it| scalar(it)?.parse().ok())?,
            score: table.number("score", 0.0)?.filter(|score| *score > 0.0),
            ..Self::limits(table)?
        })
    }
}

fn cases(table: &mut Table) -> Result<Vec<ListedCase>, LoadError> {
    let case = |mut table: Table| {
        let mut file = |key| {
            let name = table.text(key);
            name.map(|it| it.filter(|name| !name.is_empty() && name != "/dev/null"))
        };
        let case = ListedCase {
            input: file("input")?,
            answer: file("output")?,
            stated: Stated::read(&mut table)?,
        };
        table.finish().map(|()| case)
    };
    table.tables("cases")?.into_iter().map(case).collect()
}

/// Cases at the top are one subtask that adds up, and take the place of any others.
pub(super) fn listed(table: &mut Table) -> Result<Vec<Subtask>, LoadError> {
    let subtask = |mut table: Table| {
        let subtask = Subtask {
            stated: Stated::read(&mut table)?,
            combine: table.choice("type", &TYPES)?,
            needs: table.words("if")?.unwrap_or_default(),
            cases: cases(&mut table)?,
        };
        table.finish().map(|()| subtask)
    };
    let (loose, subtasks) = (cases(table)?, table.tables("subtasks")?);
    if loose.is_empty() {
        return subtasks.into_iter().map(subtask).collect();
    }
    if !subtasks.is_empty() {
        let reason = "Hydro passes over these where there are `cases` too; remove one of the two";
        return Err(table.error("subtasks", reason));
    }
    Ok(vec![Subtask {
        combine: Some(Combine::Sum),
        cases: loose,
        ..Subtask::default()
    }])
}

/// `config.ini` of Vijos has the number of cases, and then a line for each.
pub(super) fn of_ini(reading: &Reading<'_>, file: &Path) -> Result<Vec<Subtask>, LoadError> {
    let text = reading.text(file)?;
    let mut lines = (text.lines().zip(1..)).filter(|(line, _)| !line.trim().is_empty());
    let count = lines
        .next()
        .and_then(|it| it.0.trim().parse::<usize>().ok());
    let subtask = |line: &str| {
        let fields = Vec::from_iter(line.split('|').map(str::trim));
        let [input, answer, seconds, score, rest @ ..] = &fields[..] else {
            return None;
        };
        let kib = rest.first().filter(|it| !it.is_empty());
        let memory = kib.map(|kib| format!("{kib}k").parse::<Size>());
        let score: u32 = score.parse().ok()?;
        Some(Subtask {
            stated: Stated {
                id: None,
                score: (score > 0).then_some(score.into()),
                time: Some(seconds.parse::<Time>().ok()?.0),
                memory: memory.transpose().ok()?.map(|it| it.0),
            },
            cases: vec![ListedCase {
                input: Some((*input).into()),
                answer: Some((*answer).into()),
                ..ListedCase::default()
            }],
            ..Subtask::default()
        })
    };
    let wrong = |number: usize| {
        let reason =
            format_args!("line {number}: write INPUT|ANSWER|SECONDS|POINTS, and perhaps |KIB");
        reading.error(file, reason)
    };
    let all = lines.map(|(line, number)| subtask(line).ok_or_else(|| wrong(number)));
    let all = all.collect::<Result<Vec<_>, _>>()?;
    if count != Some(all.len()) {
        let reason = format_args!("its first line must be the number of cases, {}", all.len());
        return Err(reading.error(file, reason));
    }
    Ok(all)
}
