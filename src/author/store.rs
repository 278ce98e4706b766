//! Puts a new test among a problem's files, where the problem will find it.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::tools::{cannot, read_input};
use super::{AnswerFrom, ProblemTools, Refusal};
use crate::files::{ending, write_new};
use crate::judge::{Error, Fault};
use crate::package::{Options, Purpose};
use crate::problem::{Problem, Test};
use crate::run::Reuse;

/// The files of a test, which need not exist.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub name: String,
    pub input: PathBuf,
    /// `None` where the problem is interactive and its tests have no answers.
    pub answer: Option<PathBuf>,
    /// Whether the input lies there already, and only the answer is to be stored.
    pub has_input: bool,
}

impl Slot {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.input].into_iter().chain(&self.answer)
    }
}

fn refuse<T>(reason: String) -> Result<T, Error> {
    Err(Error::new(Fault::Input, reason))
}

impl ProblemTools<'_> {
    /// Fails where a pair of `NAME.in` and `NAME.ans` would not become a test.
    pub(super) fn check_takes_tests(&self) -> Result<(), Error> {
        let problem: &Problem = self.problem;
        let path = problem.path.display();
        if problem.path.is_file()
            && !problem
                .path
                .canonicalize()
                .is_ok_and(|real| real.starts_with(&problem.root))
        {
            return refuse(format!("{path} is an archive; unpack it to add tests"));
        }
        let ends_in_in = |test: &Test| {
            let name = test.input.file_name().unwrap_or_default();
            // Inputs that were generated into the cache say nothing of the problem's own files.
            test.input.starts_with(&problem.tests_folder)
                && name.to_string_lossy().to_lowercase().contains(".in")
        };
        match problem.tests.first() {
            Some(test) if !problem.tests.iter().any(ends_in_in) => refuse(format!(
                "the tests of {} have names such as {}, so one that ends in .in would not be found; \
                 convert the problem with `grader export`, or rename its tests",
                problem.id,
                problem.shown(&test.input).display()
            )),
            _ => Ok(()),
        }
    }

    /// A new answer ends as the problem's others do.
    pub(super) fn slot(&self, name: &str) -> Slot {
        let Problem { tests, rules, .. } = self.problem;
        let file = |ending: &str| self.problem.tests_folder.join(format!("{name}.{ending}"));
        let model: Option<&Path> = tests.iter().find_map(|test| test.answer.as_deref());
        let answer: PathBuf = match (file("ans"), model.map(ending)) {
            (usual, Some("out")) if !usual.exists() => file("out"),
            (usual, _) => usual,
        };
        Slot {
            name: name.to_owned(),
            input: file("in"),
            answer: (rules.interactor.is_none() || model.is_some()).then_some(answer),
            has_input: false,
        }
    }

    /// The place for a new test. An `input` that lies there already may be given its answer.
    pub fn free_slot(&self, name: &str, input: Option<&[u8]>) -> Result<Slot, Error> {
        self.check_takes_tests()?;
        let problem: &Problem = self.problem;
        if (self.authoring.recipes.iter()).any(|recipe| recipe.name.eq_ignore_ascii_case(name)) {
            return refuse(format!(
                "`{name}` is a test that `grader gen` writes; choose another name"
            ));
        }
        let is_kattis: bool =
            problem.tests_folder.ends_with("data") && problem.tests_folder.join("secret").is_dir();
        if is_kattis && !name.starts_with("secret/") && !name.starts_with("sample/") {
            return refuse(format!(
                "other judges look only in data/sample and data/secret; name it secret/{name}"
            ));
        }
        let mut slot = self.slot(name);
        slot.has_input =
            input.is_some() && read_input(problem, &slot.input).ok().as_deref() == input;
        let is_given = |file: &Path| slot.has_input && file == slot.input;
        let namesake = (problem.tests.iter())
            .find(|test| test.name.eq_ignore_ascii_case(name))
            .map(|test| &test.input);
        let in_the_way =
            (slot.files()).find(|file| file.symlink_metadata().is_ok() && !is_given(file));
        match namesake.or(in_the_way) {
            Some(file) => Err(self.taken(file)),
            None => Ok(slot),
        }
    }

    fn taken(&self, file: &Path) -> Error {
        let advice = "choose another name, or remove that test first";
        let file = self.problem.shown(file);
        Error::new(
            Fault::Input,
            format_args!("{} exists already; {advice}", file.display()),
        )
    }

    /// Validates an input, gets its answer and stores both. Returns their place, and warnings.
    pub fn add(
        &self,
        name: &str,
        subject: &str,
        mut input: Vec<u8>,
        from: AnswerFrom<'_>,
    ) -> Result<(Slot, Vec<String>), Refusal> {
        let slot = self.free_slot(name, Some(&input))?;
        // Strict validators, and solutions that read whole lines, rely on it.
        if !input.is_empty() && !input.ends_with(b"\n") && !slot.has_input {
            input.push(b'\n');
        }
        let input = input.as_slice();
        let settings = self.settings_for(&slot.name);
        // Before the solutions are built, so that a slip is refused at once.
        if let Err(objection) = self
            .validators()?
            .inspector(Reuse::Allowed)
            .check_test(&slot.name, input, settings)?
        {
            return Err(Refusal::Invalid {
                subject: subject.to_owned(),
                objection: Box::new(objection),
            });
        }
        let vetter = self.strict_vetter_for(&from, true)?;
        let answer = match from {
            AnswerFrom::Given(_, source) if slot.answer.is_none() => {
                let reason = format!(
                    "the tests of this interactive problem have no answers, so {source} has no use"
                );
                return Err(Error::new(Fault::Input, reason).into());
            }
            AnswerFrom::Given(answer, source) => {
                (vetter.answerer()?).confirm_given(subject, (input, &answer), &source, settings)?;
                answer
            }
            _ => (vetter.answerer()?).answer(&slot.name, subject, input, settings)?,
        };
        self.store(&slot, input, &answer)?;
        let is_twin = |test: &&Test| {
            let size: u64 = test.input.metadata().map_or(0, |status| status.len());
            size.abs_diff(input.len() as u64) <= size / 2 + 4
                && read_input(self.problem, &test.input).is_ok_and(|other| other == input)
        };
        let twin = self.problem.tests.iter().find(is_twin);
        let twin = twin.map(|test| format!("{} has the same input", test.name));
        Ok((slot, vetter.warnings().into_iter().chain(twin).collect()))
    }

    /// Waits for other graders that change the tests, and keeps them out while the result lives.
    /// Some network file systems lock no folders, and then it is `None`.
    pub(super) fn take_turn(&self) -> Option<File> {
        File::open(&self.problem.root)
            .ok()
            .filter(|it| it.lock().is_ok())
    }

    /// Writes a test into a free slot, and takes it back unless the problem then has it.
    pub(super) fn store(&self, slot: &Slot, input: &[u8], answer: &[u8]) -> Result<(), Error> {
        let _turn = self.take_turn();
        // The answer goes first: cut short here, the problem can still be judged.
        let files = (slot.answer.iter().map(|path| (path, answer)))
            .chain((!slot.has_input).then_some((&slot.input, input)));
        let mut written = Vec::new();
        let write = |(path, bytes): (&PathBuf, &[u8])| {
            write_new(path, bytes).map_err(|error| match error.kind() {
                ErrorKind::AlreadyExists => self.taken(path),
                _ => cannot("write", &self.problem.shown(path), &error),
            })?;
            written.push(path.clone());
            Ok(())
        };
        let stored = (files.into_iter().try_for_each(write)).and_then(|()| self.check_found(slot));
        if stored.is_err() {
            for path in written {
                let _ = fs::remove_file(path);
            }
        }
        stored
    }

    fn check_found(&self, slot: &Slot) -> Result<(), Error> {
        let options = Options::of(Purpose::Inspecting);
        let tests = self.judge.open(&self.problem.path, &options)?.problem.tests;
        let is_namesake =
            |test: &&Test| test.name.eq_ignore_ascii_case(&slot.name) && test.input != slot.input;
        if let Some(test) = tests.iter().find(is_namesake) {
            return Err(self.taken(&test.input));
        }
        let has = |input: &Path| tests.iter().any(|test| test.input == input);
        let old: Option<&Test> = self.problem.tests.last();
        if has(&slot.input) && old.is_none_or(|old| has(&old.input)) {
            return Ok(());
        }
        let folder: Option<&str> = old.and_then(|old| Some(old.name.rsplit_once('/')?.0));
        refuse(format!(
            "{} would not be one of the tests of {}; give it a name such as {}/{}",
            self.problem.shown(&slot.input).display(),
            self.problem.id,
            folder.unwrap_or("secret"),
            slot.name.rsplit('/').next().unwrap_or_default()
        ))
    }
}
