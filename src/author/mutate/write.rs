//! Stores the chosen inputs in their groups, and takes back any that would make `verify` fail.

use std::collections::BTreeSet;
use std::fs;

use super::candidate::{Candidate, Standing};
use super::choose::Choice;
use crate::author::tools::cannot;
use crate::author::{ProblemTools, Slot};
use crate::judge::{Error, Extent, Fault, Judgement, TestResult, Unmet, unmet};
use crate::package::{Options, Prepared};
use crate::problem::{GroupRules, Pattern, Solution, Verdict};

const LONGEST_NAME: usize = 60;

/// A name that is taken gets a number, up to this.
const MOST_NAMESAKES: usize = 1000;

/// A stored input. It has a slot for each group that takes it by another name.
pub(super) struct Placed {
    pub choice: Choice,
    pub slots: Vec<Slot>,
}

/// Lower-case words with dashes, which every judge and file system takes.
fn plain(name: &str) -> String {
    let words = name.split(|sign: char| !sign.is_ascii_alphanumeric());
    let mut name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    name.truncate(LONGEST_NAME);
    name.to_lowercase()
}

impl ProblemTools<'_> {
    /// Adds to `placed` as it goes, so that a failure leaves it true.
    pub(super) fn store_choices(
        &self,
        choices: Vec<Choice>,
        candidates: &[Candidate],
        placed: &mut Vec<Placed>,
        warnings: &mut Vec<String>,
    ) -> Result<(), Error> {
        for choice in choices {
            let Candidate { test, standing, .. } = &candidates[choice.candidate];
            let Standing::Confirmed(groups) = standing else {
                continue;
            };
            let stem = plain(&choice.name);
            let slots_for = |number: usize| {
                let stem = if number == 1 {
                    stem.clone()
                } else {
                    format!("{stem}-{number}")
                };
                let names = self.names_in(groups, &stem).into_iter();
                names
                    .map(|name| self.free_slot(&name, None))
                    .collect::<Result<Vec<_>, _>>()
            };
            let free = (1..MOST_NAMESAKES).find_map(|number| slots_for(number).ok());
            let slots = free.map_or_else(|| slots_for(1), Ok)?;
            if slots.is_empty() {
                warnings.push(format!(
                    "{stem} is not written: it fits {}, but no new name would put it there and in no other group",
                    groups.join(" and ")
                ));
                continue;
            }
            for slot in &slots {
                self.store(slot, &test.input, &test.answer)?;
            }
            placed.push(Placed { choice, slots });
        }
        Ok(())
    }

    /// As few names as put a test in all these groups and in no other.
    fn names_in(&self, groups: &[String], stem: &str) -> Vec<String> {
        let authoring = self.authoring;
        if authoring.groups.is_empty() {
            return vec![format!("{}{stem}", self.secret_folder())];
        }
        let (mut names, mut covered) = (Vec::new(), BTreeSet::new());
        for group in authoring
            .groups
            .iter()
            .filter(|it| groups.contains(&it.name))
        {
            if covered.contains(&group.name) {
                continue;
            }
            let homes = |name: &String| {
                Vec::from_iter(authoring.groups_of(name).into_iter().map(|it| &it.name))
            };
            let is_right = |name: &String| {
                homes(name).contains(&&group.name)
                    && homes(name).iter().all(|it| groups.contains(it))
            };
            if let Some(name) = self.names_for(group, stem).into_iter().find(is_right) {
                covered.extend(homes(&name));
                names.push(name);
            }
        }
        names
    }

    /// Names that the group's patterns may match: beside its own tests first.
    fn names_for(&self, group: &GroupRules, stem: &str) -> Vec<String> {
        let secret = self
            .problem
            .tests
            .iter()
            .rev()
            .filter(|test| !test.is_public);
        let own = secret.filter(|test| group.tests.iter().any(|it| it.matches(&test.name)));
        let folders = own.filter_map(|test| Some(test.name.rsplit_once('/')?.0));
        let by_pattern = group.tests.iter().map(|pattern| match pattern {
            Pattern::Name(folder) => format!("{folder}/{stem}"),
            Pattern::Folder(folder) => format!("{}{folder}/{stem}", self.secret_folder()),
            Pattern::Glob(text, _) => text
                .replace("**/", "")
                .replacen('*', stem, 1)
                .replace('*', ""),
        });
        let names = folders
            .map(|folder| format!("{folder}/{stem}"))
            .chain(by_pattern);
        let is_public = |name: &String| name.starts_with("sample");
        names
            .filter(|name| !is_public(name) && !name.contains(['?', '[', '{', '\\']))
            .collect()
    }

    /// With its slash, or empty where the tests lie in no folder.
    fn secret_folder(&self) -> &str {
        let tests = &self.problem.tests;
        let last = tests.iter().rfind(|test| !test.is_public);
        match last.map(|test| &test.name[..test.name.rfind('/').map_or(0, |at| at + 1)]) {
            Some(folder) if !folder.starts_with("secret/") => folder,
            None if tests.iter().all(|test| !test.name.contains('/')) => "",
            _ => "secret/",
        }
    }

    /// Judges the problem's solutions as `verify` does, and removes the new tests on which one is
    /// not as it is meant to be.
    pub(super) fn settle(
        &self,
        placed: &mut Vec<Placed>,
        options: &Options,
        warnings: &mut Vec<String>,
    ) -> Result<(), Error> {
        while !placed.is_empty() {
            let Prepared {
                problem, authoring, ..
            } = self.judge.open(&self.problem.path, options)?;
            let solutions = Vec::from_iter(&authoring.solutions);
            let extent = |solution: &Solution| {
                if solution.is_settled_by_failure(&problem) {
                    Extent::FirstFailure
                } else {
                    Extent::UntilScored
                }
            };
            let judgements = self.judge.judge_own(&problem, &solutions, extent, |_| {})?;
            let is_new = |test: &&TestResult| {
                placed
                    .iter()
                    .flat_map(|it| &it.slots)
                    .any(|it| it.name == test.name)
            };
            let has_limit_risen = problem.rules.limits.time > self.problem.rules.limits.time;
            let accepted = (solutions.iter().zip(&judgements)).filter(|it| it.0.is_accepted());
            let slowest = accepted
                .flat_map(|it| &it.1.tests)
                .filter(is_new)
                .max_by_key(|it| it.usage.cpu);
            let culprits = Vec::from_iter(solutions.iter().zip(&judgements).filter_map(
                |(solution, judgement)| {
                    let name = &solution.name;
                    match culprit(solution, judgement, is_new) {
                        Some(test) => Some((
                            test.name.clone(),
                            format!("{name} gets {} on it", test.verdict),
                        )),
                        None if has_limit_risen && self.was_too_slow(solution, judgement) => {
                            Some((
                                slowest?.name.clone(),
                                format!(
                                    "it raises the inferred time limit so far that {name} passes"
                                ),
                            ))
                        }
                        None => None,
                    }
                },
            ));
            if culprits.is_empty() {
                break;
            }
            for (name, reason) in culprits {
                for slot in placed.iter_mut().flat_map(|it| {
                    it.slots
                        .extract_if(.., |slot| slot.name == name)
                        .collect::<Vec<_>>()
                }) {
                    for file in slot.files() {
                        fs::remove_file(file).map_err(|error| cannot("remove", file, &error))?;
                    }
                    warnings.push(format!(
                        "{name} is not added, since `verify` would fail: {reason}"
                    ));
                }
            }
            placed.retain(|it| !it.slots.is_empty());
        }
        Ok(())
    }

    /// Whether a solution that now fails no test was too slow under the earlier limit.
    fn was_too_slow(&self, solution: &Solution, judgement: &Judgement) -> bool {
        let is_old =
            |test: &&TestResult| self.problem.tests.iter().any(|old| old.name == test.name);
        let mut old = judgement.tests.iter().filter(is_old);
        solution.is_too_slow()
            && !unmet(solution, judgement).is_empty()
            && old.any(|test| test.usage.cpu > self.problem.rules.limits.time)
    }

    pub(super) fn check_may_write(&self) -> Result<(), Error> {
        self.check_takes_tests()?;
        if self.problem.shape().is_some() || !self.authoring.validators.is_empty() {
            return Ok(());
        }
        let message = format!(
            "{} has no description or validator to say that a new input is valid; \
             `grader describe --write` gives it a description for you to check",
            self.problem.id
        );
        Err(Error::new(Fault::Input, message))
    }
}

/// The new test that keeps a solution from being as it is meant to be, if one does.
fn culprit<'j>(
    solution: &Solution,
    judgement: &'j Judgement,
    is_new: impl Fn(&&'j TestResult) -> bool + Copy,
) -> Option<&'j TestResult> {
    let mut failures = judgement.failures().filter(is_new);
    let of_the_judge = judgement
        .failures()
        .filter(is_new)
        .find(|it| it.verdict == Verdict::JudgeError);
    of_the_judge.or_else(|| {
        unmet(solution, judgement)
            .into_iter()
            .find_map(|unmet| match unmet {
                Unmet::Verdict { .. } => judgement.first_failure().filter(is_new),
                Unmet::Forbidden { test, .. } => judgement.tests.get(test).filter(is_new),
                Unmet::Score {
                    score,
                    wanted,
                    group,
                } if score < *wanted.start() => {
                    let is_inside = |it: &&TestResult| {
                        group
                            .as_ref()
                            .is_none_or(|name| it.name.contains(name.as_str()))
                    };
                    judgement
                        .failures()
                        .filter(is_new)
                        .find(is_inside)
                        .or_else(|| failures.next())
                }
                Unmet::NotPartial if judgement.score <= 0.0 => failures.next(),
                _ => None,
            })
    })
}
