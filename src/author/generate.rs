//! Writes the tests that a problem's recipes list, or compares them with the stored ones.
//!
//! New files wait in a hidden folder until every test is made, so a fault changes nothing. A file
//! that is not as `gen` left it is renamed, never replaced.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::answer::Answerer;
use super::lock::{Digests, LOCK_FILE, Lock, digest, has_digest};
use super::recipes::{Change, Generated};
use super::tools::{cannot, read_input};
use super::{ProblemTools, Refusal, Slot, parallel};
use crate::files::write_atomically;
use crate::judge::{Error, Fault};
use crate::package::is_searched;
use crate::problem::{Recipe, Selection};
use crate::run::Reuse;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Write,
    Check,
}

/// What `gen` does to one test.
struct Update {
    name: String,
    change: Change,
    /// The test's new entry in the lock, unless it is removed.
    digests: Option<Digests>,
    edits: Vec<FileEdit>,
}

struct FileEdit {
    path: PathBuf,
    /// The digest of what `gen` last wrote there, if that is known.
    written: Option<String>,
    /// The file that takes its place, unless it is only removed.
    staged: Option<PathBuf>,
}

impl ProblemTools<'_> {
    /// Makes the tests that the patterns in `only` choose, or all. `on_test` is called as
    /// each is made, from any thread.
    pub fn generate(
        &self,
        mode: Mode,
        only: &[String],
        on_test: impl Fn() + Sync,
    ) -> Result<Generated, Refusal> {
        let problem = self.problem;
        let lock = Lock::read(problem)?;
        self.check_recipes(&lock)?;
        let names = (self.authoring.recipes.iter().map(|recipe| &recipe.name)).chain(lock.0.keys());
        let chosen =
            Selection::new("--only", only, "generated test", names).map_err(Error::from)?;
        let recipes = Vec::from_iter(
            self.authoring
                .recipes
                .iter()
                .filter(|it| chosen.has(&it.name)),
        );

        let stage = (mode == Mode::Write).then(|| self.stage()).transpose()?;
        let stage = stage.as_ref().map(TempDir::path);
        let vetter = self.strict_vetter(mode == Mode::Write)?;
        let generators = self.generators(recipes.iter().copied().filter_map(Recipe::generator))?;
        let sources = self.source_digests();
        // A check is there to show that the generators still print the same.
        let reuse = if mode == Mode::Write {
            Reuse::Allowed
        } else {
            Reuse::Never
        };
        let equip = || Ok((generators.runner(reuse), vetter.answerer()?));
        let mut updates =
            parallel::map(&recipes, self.jobs, equip, |(runner, answerer), recipe| {
                let input = self.input_of(recipe, runner)?;
                let call = sources.of_call(recipe);
                (self.update(recipe, call, &input, answerer, &lock, stage)).inspect(|_| on_test())
            })?;
        let obsolete = Vec::from_iter(self.obsolete(&lock).filter(|name| chosen.has(name)));
        let equip = || vetter.answerer();
        updates.extend(parallel::map(
            &obsolete,
            self.jobs,
            equip,
            |answerer, name| Ok::<_, Error>(self.removal(name, answerer, &lock)),
        )?);

        let mut warnings = vetter.warnings();
        warnings.extend(unrepeatable(&updates, &lock));
        if mode == Mode::Write {
            let mut after = lock.clone();
            after.0.retain(|name, _| !chosen.has(name));
            let entry = |update: &Update| Some((update.name.clone(), update.digests.clone()?));
            after.0.extend(updates.iter().filter_map(entry));
            warnings.extend(self.commit(&updates, &lock, &after)?);
        }
        let tests = updates.into_iter().map(|it| (it.name, it.change)).collect();
        Ok(Generated { tests, warnings })
    }

    fn check_recipes(&self, lock: &Lock) -> Result<(), Error> {
        let problem = self.problem;
        if self.authoring.recipes.is_empty() && lock.0.is_empty() {
            let example = r#""secret/large" = { overrides = "n = max" }"#;
            let message = format!(
                "{} has no tests to generate; list them under [generate] in problem.toml, such as {example}",
                problem.id
            );
            return Err(Error::new(Fault::Input, message));
        }
        self.check_takes_tests()?;
        let is_at_top = problem.tests_folder == problem.root && !problem.tests.is_empty();
        if let Some(lost) =
            (self.authoring.recipes.iter()).find(|it| !is_searched(&it.name, is_at_top))
        {
            let message = format!(
                "`{}` would not be found with the other tests; name it below another folder, such as secret/",
                lost.name
            );
            return Err(Error::new(Fault::Input, message));
        }
        Ok(())
    }

    /// The stage is on the file system of the tests, so that a file moves into place in one step.
    fn stage(&self) -> Result<TempDir, Error> {
        let problem = self.problem;
        let folder = Some(&problem.tests_folder).filter(|folder| folder.is_dir());
        let folder = folder.unwrap_or(&problem.root);
        TempDir::with_prefix_in(".grader-", folder)
            .map_err(|error| cannot("write in", &problem.shown(folder), &error))
    }

    fn update(
        &self,
        recipe: &Recipe,
        call: Option<String>,
        input: &[u8],
        answerer: &mut Answerer<'_>,
        lock: &Lock,
        stage: Option<&Path>,
    ) -> Result<Update, Refusal> {
        let name = &recipe.name;
        let (slot, locked) = (self.slot(name), lock.0.get(name));
        let has_input = self.holds(&slot.input, input);
        // An input that is the recipe's own, byte for byte, is generated whoever put it there.
        if !has_input && locked.is_none() {
            self.check_not_hand_written(&slot, lock)?;
        }
        let subject = match recipe.generator() {
            Some(generator) => format!("{name} (from `{}`)", generator.call(recipe.seed)),
            None => name.clone(),
        };
        let answer = answerer.answer(name, &subject, input, self.settings_for(name))?;
        let digests = Digests {
            input: digest(input),
            answer: slot.answer.as_ref().map(|_| digest(&answer)),
            recipe: call,
        };
        // What an author wrote for the interactor holds only for the input that it was beside.
        let is_restored =
            !slot.input.exists() && locked.is_some_and(|it| it.input == digests.input);
        let keeps_answer = self.problem.rules.interactor.is_some() && (has_input || is_restored);
        let stale_answer = (slot.answer.as_ref())
            .filter(|path| !(keeps_answer && path.exists() || self.holds(path, &answer)));

        let mut edits = Vec::new();
        if let Some(stage) = stage {
            let edit = |path: &PathBuf, bytes: &[u8], written| {
                let staged = stage.join(digest(path.as_os_str().as_encoded_bytes()));
                write_atomically(&staged, bytes)
                    .map_err(|error| cannot("write", &self.problem.shown(path), &error))?;
                let (path, staged) = (path.clone(), Some(staged));
                Ok::<_, Error>(FileEdit {
                    path,
                    written,
                    staged,
                })
            };
            if let Some(path) = stale_answer {
                let written = self.written_answer(&slot, answerer, lock);
                edits.push(edit(path, &answer, written)?);
            }
            if !has_input {
                edits.push(edit(&slot.input, input, locked.map(|it| it.input.clone()))?);
            }
        }
        let change = match (slot.input.exists(), has_input, stale_answer) {
            (false, ..) => Change::Missing,
            (_, false, _) => Change::Input,
            (.., Some(_)) => Change::Answer,
            _ => Change::None,
        };
        Ok(Update {
            name: slot.name,
            change,
            digests: Some(digests),
            edits,
        })
    }

    fn removal(&self, name: &str, answerer: &mut Answerer<'_>, lock: &Lock) -> Update {
        let slot = self.slot(name);
        let input = lock.0.get(name).map(|locked| locked.input.clone());
        let written = [input, self.written_answer(&slot, answerer, lock)];
        let edit = |(path, written): (&PathBuf, _)| FileEdit {
            path: path.clone(),
            written,
            staged: None,
        };
        Update {
            name: name.to_owned(),
            change: Change::Obsolete,
            digests: None,
            edits: slot.files().zip(written).map(edit).collect(),
        }
    }

    /// The digest of the answer that `gen` wrote. Where the lock lacks it, the reference's answer
    /// to the stored input stands in.
    fn written_answer(
        &self,
        slot: &Slot,
        answerer: &mut Answerer<'_>,
        lock: &Lock,
    ) -> Option<String> {
        let name = &slot.name;
        lock.0.get(name)?.answer.clone().or_else(|| {
            let input = read_input(self.problem, &slot.input).ok()?;
            let answer = answerer.answer(name, name, &input, self.settings_for(name));
            Some(digest(&answer.ok()?))
        })
    }

    fn check_not_hand_written(&self, slot: &Slot, lock: &Lock) -> Result<(), Error> {
        let namesake = (self.problem.tests.iter())
            .filter(|test| test.name.eq_ignore_ascii_case(&slot.name))
            .find(|test| !lock.0.contains_key(&test.name))
            .map(|test| &test.input);
        let Some(file) = namesake.or(slot.files().find(|file| file.exists())) else {
            return Ok(());
        };
        let message = format!(
            "{} is not in {LOCK_FILE}, so it is taken for hand-written; \
             rename the recipe `{}`, or remove that test",
            self.problem.shown(file).display(),
            slot.name
        );
        Err(Error::new(Fault::Input, message))
    }

    /// Returns a warning for each edited file that was kept.
    fn commit(
        &self,
        updates: &[Update],
        before: &Lock,
        after: &Lock,
    ) -> Result<Vec<String>, Error> {
        let problem = self.problem;
        let failed = |path: &Path, error| cannot("write", &problem.shown(path), &error);
        let edits = || updates.iter().flat_map(|update| &update.edits);
        let _turn = self.take_turn();
        let mut warnings = Vec::new();
        for update in updates {
            for edit in &update.edits {
                let path = &edit.path;
                if let Some(backup) = self.clear(edit).map_err(|error| failed(path, error))? {
                    let (file, backup) = (path.file_name(), problem.shown(&backup));
                    warnings.push(format!(
                        "{} had been edited; {} is kept as {}",
                        update.name,
                        file.unwrap_or_default().display(),
                        backup.display()
                    ));
                }
            }
        }
        // The lock goes first, so that a run cut short leaves no file that looks hand-written.
        // While every test is current, a lock of inputs alone is left as it is.
        if after != before && (edits().next().is_some() || !before.is_inputs_of(after)) {
            after.write(problem)?;
        }
        for (staged, path) in edits().filter_map(|it| Some((it.staged.as_ref()?, &it.path))) {
            (path.parent().map_or(Ok(()), fs::create_dir_all))
                .and_then(|()| fs::rename(staged, path))
                .map_err(|error| failed(path, error))?;
        }
        Ok(warnings)
    }

    /// Makes way for an edit. Returns the file's new name if someone else had written it.
    fn clear(&self, edit: &FileEdit) -> io::Result<Option<PathBuf>> {
        let FileEdit {
            path,
            written,
            staged,
        } = edit;
        if !path.exists() {
            return Ok(None);
        }
        if (written.as_ref()).is_some_and(|written| has_digest(self.problem, path, written)) {
            if staged.is_none() {
                fs::remove_file(path)?;
            }
            return Ok(None);
        }
        // The name follows from the content, so that one edit never replaces another.
        let mut backup = path.clone().into_os_string();
        backup.push(format!(".{}.bak", digest(&fs::read(path)?)));
        fs::rename(path, &backup)?;
        Ok(Some(backup.into()))
    }
}

/// A warning if the call and the source of a generator are as before, and its input is not.
fn unrepeatable(updates: &[Update], lock: &Lock) -> Option<String> {
    let differs = |update: &&Update| {
        let pair = update.digests.as_ref().zip(lock.0.get(&update.name));
        pair.is_some_and(|(new, old)| {
            new.recipe.is_some() && new.recipe == old.recipe && new.input != old.input
        })
    };
    let name = &updates.iter().find(differs)?.name;
    Some(format!(
        "the generator of {name} prints another input for the same arguments; seed its random numbers from {{seed}}"
    ))
}
