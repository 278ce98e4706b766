//! Has a brute force answer the inputs that have no answer, for one judging.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::tools::{cannot, read_input, settings_of};
use super::{ProblemTools, VetOptions};
use crate::judge::{Error, Fault};
use crate::problem::Problem;

impl ProblemTools<'_> {
    /// The problem with every test answered. The answers last as long as the folder.
    pub fn answered_by(&self, brute: &Path) -> Result<(Problem, TempDir), Error> {
        let vetter = self.vetter(VetOptions {
            against: Some(brute),
            ..VetOptions::default()
        })?;
        let folder = TempDir::new().map_err(|it| cannot("write in", &std::env::temp_dir(), &it))?;
        let brute = vetter.reference.as_ref().expect("`against` is given");
        let mut runner = vetter.reference_runner(brute, vetter.patient_time(brute))?;
        let mut problem = self.problem.clone();
        let tests = problem.tests.iter_mut().enumerate();
        for (index, test) in tests.filter(|(_, test)| test.lacks_answer()) {
            let input = read_input(self.problem, &test.input)?;
            let answer = (runner.answer(&input, settings_of(test))?)
                .map_err(|mishap| Error::new(Fault::Judge, format!("{mishap} on {}", test.name)))?;
            let path = folder.path().join(format!("{index}.ans"));
            fs::write(&path, answer).map_err(|error| cannot("write", &path, &error))?;
            (test.answer, test.settings) = (Some(path), None);
        }
        Ok((problem, folder))
    }
}
