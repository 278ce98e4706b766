//! Checks inputs one by one, and a problem's tests as a whole.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::tools::{read_input, settings_of};
use super::validate::Validators;
use super::{GroupAudit, Objection, ProblemTools, parallel};
use crate::files::child_named;
use crate::judge::Error;
use crate::package::SPEC_FILE;
use crate::problem::{GroupRules, Problem, Test, TestSettings};
use crate::run::Reuse;
use crate::shape::{Coverage, End, Unreached};

/// What is known of one input.
pub(crate) struct Inspection {
    /// As the user would write it.
    pub file: PathBuf,
    pub objection: Option<Objection>,
    /// The groups that it fits, where that was asked.
    pub groups: Option<Vec<String>>,
    coverage: Coverage,
    /// Of its lines, without the spaces at their ends.
    pub(super) digest: blake3::Hash,
}

pub(crate) struct Audit {
    pub inspections: Vec<Inspection>,
    /// The names of tests that have the same input.
    pub duplicates: Vec<Vec<String>>,
    pub unreached: Vec<Bound>,
    pub groups: Vec<GroupAudit>,
    /// Whether a `problem.toml` declares the groups.
    pub is_own_layout: bool,
    /// Why some validators were not run.
    pub missing: Vec<Error>,
}

/// A bound of a variable, as the description spells it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Bound {
    pub variable: String,
    pub is_upper: bool,
    pub value: String,
}

impl From<Unreached> for Bound {
    fn from(unreached: Unreached) -> Self {
        Self {
            variable: unreached.variable,
            is_upper: unreached.end == End::Upper,
            value: unreached.bound,
        }
    }
}

impl ProblemTools<'_> {
    /// Validates files with every validator, as inputs of `group` if there is one. Otherwise a
    /// file that is a test is held to that test's groups, and any other is told which it fits.
    pub fn inspect(
        &self,
        files: &[PathBuf],
        group: Option<&GroupRules>,
    ) -> Result<Vec<Inspection>, Error> {
        let stored: HashMap<PathBuf, &Test> = (self.problem.tests.iter())
            .filter_map(|test| Some((test.input.canonicalize().ok()?, test)))
            .collect();
        let test = |file: &PathBuf| stored.get(&file.canonicalize().ok()?).copied();
        let inputs: Vec<_> = files.iter().map(|file| (file, test(file))).collect();
        self.inspect_with(&self.validators()?, &inputs, group)
    }

    /// Validates the tests, and the inputs that lack an answer, with every validator.
    pub fn inspect_stored(&self) -> Result<Vec<Inspection>, Error> {
        self.inspect_with(&self.validators()?, &self.stored_inputs(), None)
    }

    pub fn audit(&self) -> Result<Audit, Error> {
        let validators: Validators<'_> = self.validators_at_hand()?;
        let inspections: Vec<Inspection> =
            self.inspect_with(&validators, &self.stored_inputs(), None)?;
        let mut coverage = Coverage::default();
        (inspections.iter()).for_each(|inspection| coverage.merge(&inspection.coverage));
        let all_valid: bool = inspections.iter().all(|one| one.objection.is_none());
        let shape = self
            .problem
            .shape()
            .filter(|_| all_valid && !inspections.is_empty());
        let unreached = shape.map_or(Vec::new(), |shape| shape.unreached(&coverage));
        let has_all_rules =
            validators.missing.is_empty() && self.diagnostics.skipped_validators.is_empty();
        let groups =
            (all_valid && has_all_rules).then(|| self.audit_groups(&validators, &inspections));
        Ok(Audit {
            groups: groups.transpose()?.unwrap_or_default(),
            is_own_layout: child_named(&self.problem.root, SPEC_FILE).is_some(),
            duplicates: duplicates(self.problem, &inspections),
            unreached: unreached.into_iter().map(Bound::from).collect(),
            missing: validators.missing,
            inspections,
        })
    }

    /// The tests come first, in their order.
    fn stored_inputs(&self) -> Vec<(&PathBuf, Option<&Test>)> {
        let tests = self.problem.tests.iter();
        (tests.map(|test| (&test.input, Some(test))))
            .chain(self.diagnostics.unanswered.iter().map(|file| (file, None)))
            .collect()
    }

    fn inspect_with(
        &self,
        validators: &Validators<'_>,
        inputs: &[(&PathBuf, Option<&Test>)],
        group: Option<&GroupRules>,
    ) -> Result<Vec<Inspection>, Error> {
        let of_others: &TestSettings = self.settings_for("secret/");
        let equip = || Ok(validators.inspector(Reuse::Allowed));
        parallel::map(inputs, self.jobs, equip, |inspector, (file, test)| {
            let input: Vec<u8> = read_input(self.problem, file)?;
            let mut checked = match (group, test) {
                (Some(group), _) => inspector.check_group(group, &input)?,
                (_, Some(test)) => inspector.check_test(&test.name, &input, settings_of(test))?,
                _ => inspector.check(&input, of_others)?,
            };
            let mut groups = None;
            if group.is_none() && test.is_none() && self.authoring.groups.len() > 1 {
                let fitting = inspector.fitting_groups(&input)?;
                // A package's last group need not hold the others.
                if checked.is_err() && !fitting.is_empty() {
                    checked = Ok(Coverage::default());
                }
                groups = Some(fitting.iter().map(|it| it.name.clone()).collect());
            }
            Ok(Inspection {
                file: self.problem.shown(file),
                objection: checked.as_ref().err().cloned(),
                groups,
                coverage: checked.unwrap_or_default(),
                digest: digest(&input),
            })
        })
    }
}

fn digest(input: &[u8]) -> blake3::Hash {
    let mut tidy: Vec<u8> = Vec::with_capacity(input.len() + 1);
    for line in input.trim_ascii_end().split(|&byte| byte == b'\n') {
        tidy.extend_from_slice(line.trim_ascii_end());
        tidy.push(b'\n');
    }
    blake3::hash(&tidy)
}

fn duplicates(problem: &Problem, inspections: &[Inspection]) -> Vec<Vec<String>> {
    let mut sets: Vec<Vec<String>> = Vec::new();
    let mut seen: HashMap<_, usize> = HashMap::new();
    // A link or a copy is how a package puts one test in several groups on purpose.
    let mut homes = vec![None; problem.tests.len()];
    for (place, group) in problem.subtasks().iter().enumerate().rev() {
        (group.tests().into_iter()).for_each(|test| homes[test] = Some(place));
    }
    let tests = problem.tests.iter().zip(inspections).zip(homes);
    for ((test, inspection), home) in tests.filter(|((test, _), _)| !test.input.is_symlink()) {
        let TestSettings {
            args,
            checker_args,
            files,
            ..
        } = settings_of(test);
        let files: Vec<&PathBuf> = files.iter().map(|file| &file.path).collect();
        // An interactor may keep its secret in the answer.
        let secret = (test.answer.as_ref())
            .filter(|_| problem.rules.interactor.is_some())
            .and_then(|answer| Some(digest(&read_input(problem, answer).ok()?)));
        let key = (inspection.digest, home, secret, args, checker_args, files);
        let set: usize = *seen.entry(key).or_insert(sets.len());
        sets.resize_with(sets.len().max(set + 1), Vec::new);
        sets[set].push(test.name.clone());
    }
    sets.retain(|names| names.len() > 1);
    sets
}
