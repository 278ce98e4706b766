//! Runs a problem's recipes, and finds the stored tests that no longer follow from them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::generators::GeneratorRunner;
use super::lock::{Lock, digest, has_digest};
use super::tools::read_input;
use super::{ProblemTools, parallel};
use crate::files::copy_clean;
use crate::judge::{Error, Fault};
use crate::problem::{Method, Recipe};
use crate::program::BuildError;
use crate::run::Reuse;
use crate::shape::{Settings, Size};

/// How a stored test differs from its recipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    None,
    Missing,
    Input,
    Answer,
    /// Its recipe is gone.
    Obsolete,
}

/// Generated tests by name, each with its state.
#[derive(Default)]
pub(crate) struct Generated {
    pub tests: Vec<(String, Change)>,
    pub warnings: Vec<String>,
}

/// The digest of each generator's files, by its path.
pub(super) struct SourceDigests(BTreeMap<PathBuf, Option<blake3::Hash>>);

impl SourceDigests {
    /// The digest of all that decides what a recipe's generator prints, if it has one.
    pub fn of_call(&self, recipe: &Recipe) -> Option<String> {
        let generator = recipe.generator()?;
        let source = self.0.get(&generator.source.path)?.as_ref()?;
        let call = generator.call(recipe.seed);
        Some(digest(format!("{source} {call}").as_bytes()))
    }
}

impl ProblemTools<'_> {
    /// The tests whose input `gen` would write or remove. It runs no solution, and a generator
    /// only if its call or its source is not the one in the lock.
    pub fn stale_tests(&self) -> Result<Generated, Error> {
        let problem = self.problem;
        let (lock, sources) = (Lock::read(problem)?, self.source_digests());
        let is_as_locked = |recipe: &Recipe| {
            lock.0.get(&recipe.name).is_some_and(|locked| {
                locked.recipe.is_some()
                    && locked.recipe == sources.of_call(recipe)
                    && has_digest(problem, &self.slot(&recipe.name).input, &locked.input)
            })
        };
        let (mut doubtful, missing) = (self.authoring.recipes.iter())
            .filter(|recipe| !is_as_locked(recipe))
            .partition::<Vec<_>, _>(|recipe| self.slot(&recipe.name).input.exists());

        let mut stale = Generated::default();
        let calls = doubtful.iter().copied().filter_map(Recipe::generator);
        for (path, generator) in BTreeMap::from_iter(calls.map(|it| (&it.source.path, it))) {
            let built = self.try_build(&generator.source.clone().into());
            if let Err(error @ BuildError::MissingTool { .. }) = built {
                let name = &generator.name;
                let warning = format!("cannot tell whether the tests from {name} are current");
                stale.warnings.push(format!("{warning}: {error}"));
                doubtful.retain(|it| it.generator().is_none_or(|it| it.source.path != *path));
            }
        }
        let generators = self.generators(doubtful.iter().copied().filter_map(Recipe::generator))?;
        let equip = || Ok(generators.runner(Reuse::Allowed));
        let changed = parallel::map(&doubtful, self.jobs, equip, |runner, recipe| {
            let input = self.input_of(recipe, runner)?;
            let is_current = self.holds(&self.slot(&recipe.name).input, &input);
            Ok::<_, Error>((!is_current).then(|| (recipe.name.clone(), Change::Input)))
        })?;
        let missing = missing.iter().map(|it| (it.name.clone(), Change::Missing));
        let obsolete = (self.obsolete(&lock)).map(|name| (name.clone(), Change::Obsolete));
        stale.tests.extend(changed.into_iter().flatten());
        stale.tests.extend(missing.chain(obsolete));
        Ok(stale)
    }

    pub(super) fn source_digests(&self) -> SourceDigests {
        let mut digests = BTreeMap::new();
        for generator in self.authoring.recipes.iter().filter_map(Recipe::generator) {
            let source = &generator.source;
            (digests.entry(source.path.clone()))
                .or_insert_with(|| Some(self.judge.builder.gather(source).ok()?.digest()));
        }
        SourceDigests(digests)
    }

    pub(super) fn input_of(
        &self,
        recipe: &Recipe,
        runner: &mut GeneratorRunner<'_>,
    ) -> Result<Vec<u8>, Error> {
        let Recipe { name, seed, method } = recipe;
        let overrides = match method {
            Method::Program(generator) => return runner.make(generator, *seed),
            Method::Described(overrides) => overrides.clone(),
        };
        let settings = Settings {
            seed: *seed,
            size: Size::Full,
            overrides,
        };
        let shape = (self.authoring.shape_of(self.problem.shape(), name))
            .expect("such a recipe loads only with a format");
        (shape.generate(&settings))
            .map_err(|error| Error::new(Fault::Input, format_args!("{name}: {error}")))
    }

    /// Whether a file has these bytes, whatever a checkout did to its line endings.
    pub(super) fn holds(&self, path: &Path, bytes: &[u8]) -> bool {
        read_input(self.problem, path).is_ok_and(|stored| {
            let mut clean = Vec::new();
            stored == bytes || copy_clean(bytes, &mut clean).is_ok() && stored == clean
        })
    }

    /// The tests whose recipe is gone. One whose input has been edited is the author's own.
    pub(super) fn obsolete<'l>(&self, lock: &'l Lock) -> impl Iterator<Item = &'l String> {
        let listed = BTreeSet::from_iter(self.authoring.recipes.iter().map(|recipe| &recipe.name));
        (lock.0.iter())
            .filter(move |(name, _)| !listed.contains(name))
            .filter(|(name, locked)| {
                has_digest(self.problem, &self.slot(name).input, &locked.input)
            })
            .map(|(name, _)| name)
    }
}
