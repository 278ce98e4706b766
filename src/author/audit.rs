//! Checks inputs one by one, and a problem's tests as a whole.

use std::collections::HashMap;
use std::path::PathBuf;

use super::validate::Validators;
use super::workshop::{read_input, settings_of};
use super::{Objection, Workshop, parallel};
use crate::judge::Error;
use crate::problem::{Problem, Test, TestSettings};
use crate::run::Reuse;
use crate::shape::{Coverage, Unreached};

/// What is known of one input.
pub(crate) struct Inspection {
    /// As the user would write it.
    pub file: PathBuf,
    pub objection: Option<Objection>,
    coverage: Coverage,
    /// Of its lines, without the spaces at their ends.
    digest: blake3::Hash,
}

pub(crate) struct Audit {
    pub inspections: Vec<Inspection>,
    /// The names of tests that have the same input.
    pub duplicates: Vec<Vec<String>>,
    pub unreached: Vec<Unreached>,
    /// Why some validators were not run.
    pub missing: Vec<Error>,
}

impl Workshop<'_> {
    /// Validates files with every validator. A file that is a test is given that test's settings.
    pub fn inspect(&self, files: &[PathBuf]) -> Result<Vec<Inspection>, Error> {
        let stored: HashMap<PathBuf, &Test> = (self.problem.tests.iter())
            .filter_map(|test| Some((test.input.canonicalize().ok()?, test)))
            .collect();
        let test = |file: &PathBuf| stored.get(&file.canonicalize().ok()?).copied();
        let inputs: Vec<_> = files.iter().map(|file| (file, test(file))).collect();
        self.inspect_with(&self.validators()?, &inputs)
    }

    /// Validates the tests, and the inputs that lack an answer, with every validator.
    pub fn inspect_stored(&self) -> Result<Vec<Inspection>, Error> {
        self.inspect_with(&self.validators()?, &self.stored_inputs())
    }

    pub fn audit(&self) -> Result<Audit, Error> {
        let validators: Validators<'_> = self.validators_at_hand()?;
        let inspections: Vec<Inspection> = self.inspect_with(&validators, &self.stored_inputs())?;
        let mut coverage = Coverage::default();
        (inspections.iter()).for_each(|inspection| coverage.merge(&inspection.coverage));
        let all_valid: bool = inspections.iter().all(|one| one.objection.is_none());
        let shape = self
            .problem
            .shape()
            .filter(|_| all_valid && !inspections.is_empty());
        Ok(Audit {
            duplicates: duplicates(self.problem, &inspections),
            unreached: shape.map_or(Vec::new(), |shape| shape.unreached(&coverage)),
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
    ) -> Result<Vec<Inspection>, Error> {
        let of_others: &TestSettings = self.settings_for("secret/");
        let equip = || Ok(validators.inspector(Reuse::Allowed));
        parallel::map(inputs, self.jobs, equip, |inspector, (file, test)| {
            let input: Vec<u8> = read_input(self.problem, file)?;
            let checked: Result<Coverage, Objection> = match test {
                Some(test) => inspector.check_test(&test.name, &input, settings_of(test))?,
                None => inspector.check(&input, of_others)?,
            };
            Ok(Inspection {
                file: self.problem.shown(file),
                objection: checked.as_ref().err().cloned(),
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
    // A link is how a package puts one test in several groups on purpose.
    let tests =
        (problem.tests.iter().zip(inspections)).filter(|(test, _)| !test.input.is_symlink());
    for (test, inspection) in tests {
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
        let key = (inspection.digest, secret, args, checker_args, files);
        let set: usize = *seen.entry(key).or_insert(sets.len());
        sets.resize_with(sets.len().max(set + 1), Vec::new);
        sets[set].push(test.name.clone());
    }
    sets.retain(|names| names.len() > 1);
    sets
}
