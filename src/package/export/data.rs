//! The tests, in folders whose `testdata.yaml` scores them as the problem's groups do.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::draft::{Draft, legal, quoted};
use super::input_validators;
use super::plan::Plan;
use crate::files::{MIB, read_clean, read_limited};
use crate::problem::{Authoring, Combine, Group, GroupRules, LoadError, Member, Problem, Test};

const LARGEST_FILE: u64 = 1024 * MIB;

/// A test's index, and its points if the problem has any.
type Worth = (usize, Option<Points>);

#[derive(Clone, Copy, Default, PartialEq)]
struct Points {
    /// The most that a checker can give.
    own: f64,
    /// The points of the all-or-nothing group that it is in.
    whole: Option<f64>,
    /// The place of the group whose rules it is held to, among those that are told.
    group: Option<usize>,
}

fn is_sample(test: &Test) -> bool {
    test.is_public && !test.name.starts_with("secret/")
}

fn tests_of(group: &Group) -> impl Iterator<Item = (usize, f64)> {
    group.members.iter().filter_map(|member| match member {
        Member::Test { index, points, .. } => Some((*index, *points)),
        Member::Group(_) => None,
    })
}

struct Writer<'a> {
    draft: &'a Draft<'a>,
    problem: &'a Problem,
    authoring: &'a Authoring,
    has_script: bool,
    /// The groups that the input validators are told.
    told_groups: &'a [GroupRules],
    /// For the output validator, on every test.
    flags: &'a [String],
    /// Where each test was first written. Later it is linked.
    written: BTreeMap<usize, String>,
}

pub(super) fn write(draft: &Draft<'_>, plan: &Plan<'_>, flags: &[String]) -> Result<(), LoadError> {
    let problem = plan.problem;
    let mut writer = Writer {
        draft,
        problem,
        authoring: plan.authoring,
        has_script: plan.has_script,
        told_groups: input_validators::told_groups(plan),
        flags,
        written: BTreeMap::new(),
    };
    let points = plan.is_scored.then(Points::default);
    let (samples, secrets): (Vec<Worth>, Vec<Worth>) = (0..problem.tests.len())
        .map(|index| (index, points))
        .partition(|(index, _)| is_sample(&problem.tests[*index]));
    if !samples.is_empty() {
        let settings: &str = points.map_or("", |_| "on_reject: continue\ngrader_flags: sum\n");
        writer.alike("data/sample", settings, &samples)?;
    }
    match points {
        Some(_) => writer.groups(&secrets),
        None if secrets.is_empty() => writer.folder("data/secret", "", &samples),
        None => writer.folder("data/secret", "", &secrets),
    }
}

impl Writer<'_> {
    fn settings(&self, folder: &str, text: &str) -> Result<(), LoadError> {
        match text {
            "" => Ok(()),
            _ => self.draft.write(&format!("{folder}/testdata.yaml"), text),
        }
    }

    fn groups(&mut self, secrets: &[Worth]) -> Result<(), LoadError> {
        let scoring: &Group = &self.problem.scoring;
        let mut groups: Vec<&Group> = scoring.subgroups().collect();
        if groups.is_empty() {
            groups.push(scoring);
        }
        let is_only_samples = |group: &Group| {
            let is_free = |(index, _): (usize, f64)| is_sample(&self.problem.tests[index]);
            most_of(group) == 0.0 && tests_of(group).all(is_free)
        };
        let shown: Vec<&Group> = groups
            .iter()
            .copied()
            .filter(|it| !is_only_samples(it))
            .collect();
        let total: f64 = shown.iter().copied().map(most_of).sum();
        let total: f64 = (total * 1e6).round() / 1e6;
        let top = format!("on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 {total}\n");
        self.settings("data", &top)?;
        self.settings(
            "data/secret",
            "grader_flags: first_error accept_if_any_accepted\n",
        )?;
        let width: usize = (shown.len() + 1).to_string().len();
        for (number, group) in (1..).zip(&shown) {
            let name: String = legal(if group.name.is_empty() {
                "all"
            } else {
                &group.name
            });
            self.group(
                &format!("data/secret/{number:0width$}-{name}"),
                group,
                &groups,
            )?;
        }
        let mut loose: Vec<Worth> = secrets.to_vec();
        loose.retain(|(index, _)| !self.written.contains_key(index));
        if !loose.is_empty() {
            let folder = format!("data/secret/{}-unscored", shown.len() + 1);
            self.folder(&folder, "grader_flags: sum\n", &loose)?;
        }
        Ok(())
    }

    fn group(&mut self, folder: &str, group: &Group, all: &[&Group]) -> Result<(), LoadError> {
        let whole = match group.combine {
            Combine::AllOrNothing(whole) => Some(whole),
            _ => None,
        };
        let place = self.told_groups.iter().position(|it| it.name == group.name);
        let worth = |(index, own)| {
            (
                index,
                Some(Points {
                    own,
                    whole,
                    group: place,
                }),
            )
        };
        let own: Vec<Worth> = tests_of(group).map(worth).collect();
        let settings: &str = match group.combine {
            Combine::Sum => "on_reject: continue\ngrader_flags: sum accept_if_any_accepted\n",
            _ => "on_reject: break\ngrader_flags: min\n",
        };
        // The format has no dependencies, so the required tests come first, for no points.
        let (mut names, mut required) = (group.requires.clone(), BTreeSet::new());
        for earlier in all.iter().rev() {
            if names.contains(&earlier.name) {
                names.extend_from_slice(&earlier.requires);
                required.extend(tests_of(earlier).map(|(index, _)| index));
            }
        }
        if required.is_empty() {
            return self.folder(folder, settings, &own);
        }
        let required: Vec<Worth> = required
            .iter()
            .map(|index| (*index, Some(Points::default())))
            .collect();
        self.settings(folder, "on_reject: break\ngrader_flags: sum\n")?;
        self.folder(
            &format!("{folder}/1-required"),
            "grader_flags: min\n",
            &required,
        )?;
        self.folder(&format!("{folder}/2-own"), settings, &own)
    }

    /// Settings go by folder, so tests that differ in theirs get a subfolder for each run.
    fn folder(&mut self, folder: &str, settings: &str, tests: &[Worth]) -> Result<(), LoadError> {
        let own = |(index, points): &Worth| (*points, &self.problem.tests[*index].settings);
        let runs: Vec<&[Worth]> = tests
            .chunk_by(|left, right| own(left) == own(right))
            .collect();
        if let [only] = runs[..] {
            return self.alike(folder, settings, only);
        }
        self.settings(folder, settings)?;
        let width: usize = runs.len().to_string().len();
        for (number, run) in (1..).zip(runs) {
            self.alike(&format!("{folder}/part{number:0width$}"), "", run)?;
        }
        Ok(())
    }

    /// All take the settings of the first.
    fn alike(&mut self, folder: &str, settings: &str, tests: &[Worth]) -> Result<(), LoadError> {
        let (first, points): Worth = tests[0];
        let own = self.problem.tests[first]
            .settings
            .clone()
            .unwrap_or_default();
        let group_flag = points.and_then(|it| it.group).map(input_validators::flag);
        let for_inputs = own.validator_args.into_iter().flat_map(|(_, args)| args);
        let for_inputs = group_flag.into_iter().chain(for_inputs);
        let mut old: String = settings.to_owned();
        old.extend(points.map(|it| format!("accept_score: {}\n", it.whole.unwrap_or(it.own))));
        let for_script = |it: Points| {
            [
                it.own.to_string(),
                it.whole.map_or("part", |_| "whole").into(),
            ]
        };
        let worth = points.filter(|_| self.has_script).map(for_script);
        let for_outputs = worth
            .iter()
            .flatten()
            .chain(self.flags)
            .chain(&own.checker_args);
        let mut new = String::new();
        for (kind, args) in [
            ("input", Vec::from_iter(for_inputs)),
            ("output", for_outputs.cloned().collect()),
        ] {
            if !args.is_empty() {
                old += &format!("{kind}_validator_flags: {}\n", quoted(args.join(" ")));
                new += &format!("{kind}_validator_args: {}\n", quoted(args));
            }
        }
        self.settings(folder, &old)?;
        // Tools that follow 2025-09 read only this file.
        if points.is_none() && !new.is_empty() {
            self.draft
                .write(&format!("{folder}/test_group.yaml"), new)?;
        }

        let names: Vec<&str> = tests
            .iter()
            .map(|it| &*self.problem.tests[it.0].name)
            .collect();
        for ((index, _), name) in tests.iter().zip(file_names(&names)) {
            self.test(*index, format!("{folder}/{name}"))?;
        }
        Ok(())
    }

    fn test(&mut self, index: usize, stem: String) -> Result<(), LoadError> {
        let (input_name, answer_name) = (format!("{stem}.in"), format!("{stem}.ans"));
        if let Some(first) = self.written.get(&index) {
            self.draft.link(&input_name, &format!("{first}.in"))?;
            return self.draft.link(&answer_name, &format!("{first}.ans"));
        }
        let (problem, test) = (self.problem, &self.problem.tests[index]);
        let is_exact = problem.rules.takes_files_as_saved(None);
        let read = |file: &Path| {
            let read = if is_exact { read_limited } else { read_clean };
            read(file, LARGEST_FILE).map_err(|error| LoadError::at(&problem.shown(file), error))
        };
        let mut input: Vec<u8> = read(&test.input)?;
        if let Some(shape) = problem
            .shape()
            .or_else(|| self.authoring.format_of(None, &test.name))
        {
            let reason = "this does not fit the input's format; `grader validate` says why";
            let invalid = || LoadError::at(&problem.shown(&test.input), reason);
            input = shape.canonical(&input).ok_or_else(invalid)?;
        }
        self.draft.write(&input_name, input)?;
        let answer: Option<Vec<u8>> = test.answer.as_deref().map(read).transpose()?;
        self.draft.write(&answer_name, answer.unwrap_or_default())?;
        self.written.insert(index, stem);
        Ok(())
    }
}

fn most_of(group: &Group) -> f64 {
    let points = tests_of(group).map(|(_, points)| points);
    match group.combine {
        Combine::AllOrNothing(points) => points,
        Combine::Sum => points.sum(),
        _ => points.fold(0.0, f64::max),
    }
}

/// The format orders tests by name, so they are numbered if that would change their order.
fn file_names(names: &[&str]) -> Vec<String> {
    let first: &str = names.first().copied().unwrap_or_default();
    let starts = first.rmatch_indices('/').map(|(at, _)| &first[..=at]);
    let mut shared = starts.filter(|start| names.iter().all(|name| name.starts_with(start)));
    let shared: usize = shared.next().map_or(0, str::len);
    let names: Vec<String> = names.iter().map(|name| legal(&name[shared..])).collect();
    // Some tools sort the names with their endings.
    let is_before = |a: &String, b: &String| a < b && format!("{a}.in") < format!("{b}.in");
    if names.is_sorted_by(is_before) {
        return names;
    }
    let width: usize = names.len().to_string().len();
    let numbered = (1..)
        .zip(names)
        .map(|(number, name)| format!("{number:0width$}-{name}"));
    numbered.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_become_legal_and_keep_their_order() {
        assert_eq!(file_names(&["secret/a b", "secret/c/d"]), ["a_b", "c-d"]);
        assert_eq!(file_names(&["2", "10"]), ["1-2", "2-10"]);
        assert_eq!(file_names(&["a b", "a_b"]), ["1-a_b", "2-a_b"]);
    }
}
