//! Opens a problem, and works out what its package leaves to running programs.

use std::path::Path;

use super::error::Error;
use super::handle::Judge;
use crate::package;
use crate::problem::Problem;

impl Judge {
    /// Loads a problem in any layout that the `grader` command opens.
    ///
    /// The first time, this runs the programs of a package that leaves its tests to be generated,
    /// or its time limit to be inferred.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Problem, Error> {
        let problem: Problem = self.open(path.as_ref())?;
        problem.check_complete()?;
        Ok(problem)
    }

    /// As [`Self::load`], for a problem that may still lack tests or answers.
    pub(crate) fn open(&self, path: &Path) -> Result<Problem, Error> {
        let mut problem: Problem = self.open_untimed(path)?;
        self.infer_time_limit(&mut problem)?;
        Ok(problem)
    }

    /// As [`Self::open`], for a caller that sets the time limit itself or needs none.
    pub(crate) fn open_untimed(&self, path: &Path) -> Result<Problem, Error> {
        let mut problem: Problem = package::open(path, &self.builder)?;
        self.make_tests(&mut problem)?;
        Ok(problem)
    }
}
