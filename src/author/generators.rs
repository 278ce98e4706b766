//! Runs generator programs.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use super::tools::ProblemTools;
use crate::judge::{Error, Fault, run_generator};
use crate::problem::{Generator, Limits};
use crate::program::Program;
use crate::run::{Executor, Reuse, RunCache, contents};
use crate::sandbox::SandboxError;

/// Generators, built. Calls that differ only in their arguments share a program.
pub(super) struct Generators<'a>(&'a RunCache, BTreeMap<PathBuf, Program>);

/// Makes one input after another, in sandboxes that it keeps.
pub(super) struct GeneratorRunner<'a>(BTreeMap<&'a Path, Executor<'a>>);

impl<'a> ProblemTools<'a> {
    pub(super) fn generators<'g>(
        &self,
        calls: impl IntoIterator<Item = &'g Generator>,
    ) -> Result<Generators<'a>, Error> {
        let mut programs = BTreeMap::new();
        for Generator { name, source, .. } in calls {
            if let Entry::Vacant(place) = programs.entry(source.path.clone()) {
                let title = format!("the generator {name}");
                place.insert(self.build(&title, &source.clone().into())?);
            }
        }
        Ok(Generators(&self.judge.runs, programs))
    }
}

impl Generators<'_> {
    pub fn runner(&self, reuse: Reuse) -> GeneratorRunner<'_> {
        let programs = self.1.iter();
        GeneratorRunner(
            programs
                .map(|(path, it)| (path.as_path(), Executor::new(self.0, it, reuse)))
                .collect(),
        )
    }
}

impl GeneratorRunner<'_> {
    /// `generator` is one of those that were built.
    pub fn make(&mut self, generator: &Generator, seed: u64) -> Result<Vec<u8>, Error> {
        let executor = (self.0.get_mut(generator.source.path.as_path()))
            .expect("every generator is built before its first call");
        let (args, limits) = (generator.args_for(seed), Limits::OF_JUDGE_PROGRAMS);
        let result = run_generator(executor, args, Vec::new(), limits)?.map_err(|deed| {
            Error::new(
                Fault::Judge,
                format!("the generator `{}` {deed}", generator.call(seed)),
            )
        })?;
        Ok(contents(&result.stdout).map_err(SandboxError::from)?)
    }
}
