//! Opens a problem, and works out what its package leaves to running programs.

use std::path::Path;

use super::error::Error;
use super::handle::Judge;
use crate::package::{self, Options, Prepared};
use crate::problem::Problem;

impl Judge {
    /// Loads a problem in any layout that the `grader` command opens.
    ///
    /// The first time, this runs the programs of a package that leaves its tests to be generated,
    /// or its time limit to be inferred.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Problem, Error> {
        Ok(self.open(path.as_ref(), &Options::default())?.problem)
    }

    pub(crate) fn open(&self, path: &Path, options: &Options) -> Result<Prepared, Error> {
        let mut package = package::open(path, &self.builder)?;
        package.check(options)?;
        self.make_tests(&mut package)?;
        if options.needs_time_limit() {
            self.infer_time_limit(&mut package, options.purpose)?;
        }
        Ok(package.prepare(options)?)
    }
}
