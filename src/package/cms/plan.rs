//! A task's tests and subtasks, as `gen/GEN` or `gen/cases.gen` lists them.

use std::collections::BTreeSet;
use std::path::Path;

use crate::package::cases::MOST_TESTS;
use crate::package::reading::Reading;
use crate::problem::LoadError;

pub(super) const MOST_SUBTASKS: usize = 1000;
/// A test counts once for each subtask that holds it.
pub(super) const MOST_MEMBERS: usize = 1_000_000;

/// The name by which a validator opens its input.
pub(super) const INPUT_PATH: &str = "/dev/stdin";

#[derive(Debug, Default, PartialEq)]
pub(super) struct Plan {
    pub inputs: Vec<Input>,
    pub subtasks: Vec<Subtask>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Input {
    /// A path from the task's top.
    Copy(String),
    Run(Call),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Call {
    /// `None` is the task's one generator or validator.
    pub program: Option<String>,
    pub args: Vec<String>,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Subtask {
    pub name: String,
    pub points: f64,
    pub tests: BTreeSet<usize>,
    /// The names of the subtasks whose tests it has too. `*` is all.
    pub includes: Vec<String>,
    pub validator: Option<Call>,
}

impl Subtask {
    /// `number` counts from 1.
    pub fn new(number: usize, points: f64) -> Self {
        Self {
            name: format!("subtask{number}"),
            points,
            ..Self::default()
        }
    }
}

impl Plan {
    /// Gives each line of the file to `take`.
    pub fn read(
        reading: &Reading<'_>,
        file: &Path,
        mut take: impl FnMut(&mut Self, &str) -> Result<(), String>,
    ) -> Result<Self, LoadError> {
        let mut plan = Self::default();
        for (line, number) in reading.text(file)?.lines().zip(1..) {
            take(&mut plan, line)
                .map_err(|it| reading.error(file, format_args!("line {number}: {it:.300}")))?;
        }
        plan.include_tests()
            .map_err(|reason| reading.error(file, reason))?;
        Ok(plan)
    }

    pub fn open_subtask(&mut self, points: &str) -> Result<&mut Subtask, String> {
        let points = (points.parse::<f64>().ok())
            .filter(|points| points.is_finite() && *points >= 0.0)
            .ok_or("write the subtask's points as a number")?;
        if self.subtasks.is_empty() && !self.inputs.is_empty() {
            return Err("the tests before the first subtask are in none; move this line up".into());
        }
        if self.subtasks.len() == MOST_SUBTASKS {
            return Err(format!("there may be {MOST_SUBTASKS} subtasks"));
        }
        (self.subtasks).push(Subtask::new(self.subtasks.len() + 1, points));
        self.subtask()
    }

    pub fn subtask(&mut self) -> Result<&mut Subtask, String> {
        (self.subtasks.last_mut()).ok_or_else(|| "this must follow the start of a subtask".into())
    }

    pub fn add(&mut self, input: Input) -> Result<(), String> {
        if self.inputs.len() == MOST_TESTS {
            return Err(format!("there may be {MOST_TESTS} tests"));
        }
        if let Some(subtask) = self.subtasks.last_mut() {
            subtask.tests.insert(self.inputs.len());
        }
        self.inputs.push(input);
        Ok(())
    }

    /// Gives each subtask the tests of those that it includes, directly or not.
    fn include_tests(&mut self) -> Result<(), String> {
        let all = &self.subtasks;
        let mut names = BTreeSet::new();
        if let Some(twice) = all.iter().find(|it| !names.insert(&it.name)) {
            return Err(format!("two subtasks are called `{}`", twice.name));
        }
        let mut direct = Vec::new();
        for subtask in all {
            let wanted = BTreeSet::from_iter(&subtask.includes);
            if let Some(name) = wanted.difference(&names).find(|it| **it != "*") {
                return Err(format!("STDEP names `{name:.100}`, which is no subtask"));
            }
            let has_all = wanted.iter().any(|it| *it == "*");
            let is_wanted = |at: &usize| has_all || wanted.contains(&all[*at].name);
            direct.push(Vec::from_iter((0..all.len()).filter(is_wanted)));
        }
        let (mut whole, mut count) = (Vec::new(), 0);
        for start in 0..all.len() {
            let (mut seen, mut open) = (vec![false; all.len()], vec![start]);
            let mut tests = BTreeSet::new();
            while let Some(at) = open.pop() {
                if !std::mem::replace(&mut seen[at], true) {
                    tests.extend(&all[at].tests);
                    open.extend(direct[at].iter().filter(|next| !seen[**next]));
                }
            }
            count += tests.len();
            if count > MOST_MEMBERS {
                return Err(format!("the subtasks may hold {MOST_MEMBERS} tests in all"));
            }
            whole.push(tests);
        }
        for (subtask, tests) in self.subtasks.iter_mut().zip(whole) {
            subtask.tests = tests;
        }
        Ok(())
    }
}
