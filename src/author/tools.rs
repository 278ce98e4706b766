//! Builds the programs that make and check a problem's tests.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::LazyLock;

use crate::files::{MIB, read_clean, read_limited};
use crate::judge::{BuiltTask, Error, Fault, Judge};
pub(super) use crate::judge::{last_words, mishap, unbuilt};
use crate::package::{Diagnostics, Prepared};
use crate::problem::{Authoring, Problem, Test, TestSettings};
use crate::program::{BuildError, Program, Source};
use crate::sandbox::SandboxError;

const LARGEST_INPUT: u64 = 1024 * MIB;

static USUAL_SETTINGS: LazyLock<TestSettings> = LazyLock::new(TestSettings::default);

/// A problem as it was opened, with the judge that builds and runs its programs.
pub(crate) struct ProblemTools<'a> {
    pub judge: &'a Judge,
    pub problem: &'a Problem,
    pub authoring: &'a Authoring,
    pub diagnostics: &'a Diagnostics,
    pub task: BuiltTask<'a>,
    pub jobs: usize,
}

impl<'a> ProblemTools<'a> {
    pub fn new(judge: &'a Judge, prepared: &'a Prepared, jobs: usize) -> Self {
        let Prepared {
            problem,
            authoring,
            diagnostics,
        } = prepared;
        Self {
            task: BuiltTask::new(problem),
            judge,
            problem,
            authoring,
            diagnostics,
            jobs,
        }
    }

    pub(super) fn try_build(&self, source: &Source) -> Result<Program, BuildError> {
        let mut program = self
            .judge
            .builder
            .build(source, &self.task.secrets, false)?;
        let is_solution = matches!(source, Source::Path(path) if path.problem.is_some());
        program.ignores_exit_code = is_solution && self.problem.rules.ignores_exit_code;
        Ok(program)
    }

    /// `title` is such as "the validator check.py".
    pub(super) fn build(&self, title: &str, source: &Source) -> Result<Program, Error> {
        self.try_build(source)
            .map_err(|error| unbuilt(title, error))
    }

    /// The settings for a test that may not exist yet: its own, or else those of the last test in
    /// its folder, or else of the last of all, whose bounds are usually the widest.
    pub fn settings_for(&self, name: &str) -> &'a TestSettings {
        fn folder(name: &str) -> &str {
            name.rsplit_once('/').map_or("", |(folder, _)| folder)
        }
        let tests: &'a [Test] = &self.problem.tests;
        let model: Option<&'a Test> = (tests.iter().find(|test| test.name == name))
            .or_else(|| {
                tests
                    .iter()
                    .rfind(|test| folder(&test.name) == folder(name))
            })
            .or(tests.last());
        model.map_or(&USUAL_SETTINGS, settings_of)
    }
}

pub(super) fn settings_of(test: &Test) -> &TestSettings {
    test.settings.as_deref().unwrap_or(&USUAL_SETTINGS)
}

/// A test's file as programs get it: without the marks of an editor, unless every byte counts.
pub(crate) fn read_input(problem: &Problem, path: &Path) -> Result<Vec<u8>, Error> {
    let read = if problem.rules.takes_files_as_saved(None) {
        read_limited
    } else {
        read_clean
    };
    read(path, LARGEST_INPUT).map_err(|error| cannot("read", &problem.shown(path), &error))
}

pub(super) fn contents(file: &File) -> Result<Vec<u8>, SandboxError> {
    Ok(crate::run::contents(file)?)
}

pub(super) fn cannot(deed: &str, path: &Path, error: &io::Error) -> Error {
    let path = path.display();
    Error::new(Fault::Input, format_args!("cannot {deed} {path}: {error}"))
}
