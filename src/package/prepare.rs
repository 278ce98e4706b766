//! The step from a package as it was read to the problem that is judged.

use std::path::{Path, PathBuf};

use super::diagnostics::{Diagnostics, Doubt};
use super::options::{Options, Purpose};
use crate::compare::Comparison;
use crate::files::{Size, Time, ending};
use crate::problem::{
    Authoring, Check, Group, LimitChanges, LoadError, Pending, Problem, Selection, Test,
    TestSettings,
};

/// From here on, a limit in seconds was more likely meant in milliseconds.
const SUSPECT_SECONDS: u64 = 250;

/// A problem as its files state it.
#[derive(Debug)]
pub(crate) struct Package {
    pub problem: Problem,
    pub authoring: Authoring,
    pub pending: Pending,
    pub diagnostics: Diagnostics,
}

/// A package with its pending work done and a command's options applied.
#[derive(Debug)]
pub(crate) struct Prepared {
    pub problem: Problem,
    pub authoring: Authoring,
    pub diagnostics: Diagnostics,
}

impl Package {
    /// Drops the doubts that the options settle, and fails if what is left does not suit their purpose.
    pub fn check(&mut self, options: &Options) -> Result<(), LoadError> {
        let (compares, has_checker) = (options.comparison.is_some(), options.checker.is_some());
        let is_interactive = self.problem.rules.interactor.is_some();
        let has_interactor = options.interactor.is_some();
        if is_interactive && !has_interactor && (compares || has_checker) {
            return Err(LoadError(format!(
                "{} is interactive, so its interactor judges the output; leave out --checker and \
                 the options that compare",
                self.problem.id
            )));
        }
        if let Some(Ok(real)) = options.submissions.as_deref().map(Path::canonicalize)
            && !self.problem.root.starts_with(&real)
        {
            self.leave_out(&real)?;
        }
        if has_interactor || options.purpose == Purpose::Trying {
            self.adopt_unanswered(!has_interactor);
        }
        let (problem, diagnostics) = (&self.problem, &mut self.diagnostics);
        diagnostics.doubts.retain(|doubt| match doubt {
            Doubt::UnnamedChecker(_) => !compares && !has_checker,
            Doubt::UnnamedInteractor(_) => !compares && !has_interactor,
            _ => true,
        });
        let can_wait = options.purpose == Purpose::Trying && !is_interactive;
        let is_later = |it: &mut Doubt| can_wait && matches!(it, Doubt::UnnamedChecker(_));
        let later = Vec::from_iter(diagnostics.doubts.extract_if(.., is_later));
        match options.purpose {
            Purpose::Judging | Purpose::Trying => diagnostics.check_complete(problem)?,
            Purpose::Authoring => diagnostics.check_settled(problem)?,
            Purpose::Inspecting => {}
        }
        diagnostics.doubts.extend(later);
        Ok(())
    }

    /// Makes tests of the inputs that have no answer. An interactor needs none.
    fn adopt_unanswered(&mut self, needs_answers: bool) {
        let Problem {
            tests,
            tests_folder,
            root,
            scoring,
            ..
        } = &mut self.problem;
        let answered = tests.len();
        for input in std::mem::take(&mut self.diagnostics.unanswered) {
            let inside = input
                .strip_prefix(&tests_folder)
                .or(input.strip_prefix(&root));
            let inside = inside.unwrap_or(&input);
            let name = if ending(inside) == "in" {
                inside.with_extension("")
            } else {
                inside.to_owned()
            };
            let name = name.display().to_string();
            let settings = TestSettings {
                lacks_answer: true,
                ..TestSettings::default()
            };
            tests.push(Test {
                is_public: name.starts_with("sample"),
                settings: needs_answers.then(|| settings.into()),
                name,
                input,
                ..Test::default()
            });
        }
        if tests.len() > answered {
            *scoring = Group::of_equal_tests(tests.len());
        }
    }

    /// Submissions may be called `checker.py`, and may come with tests of their own.
    fn leave_out(&mut self, submissions: &Path) -> Result<(), LoadError> {
        let problem = &self.problem;
        if let Some(test) = (problem.tests.iter()).find(|it| it.input.starts_with(submissions)) {
            let reason = "this test lies among what is to be judged; name the problem with -p";
            return Err(LoadError::at(&problem.shown(&test.input), reason));
        }
        self.diagnostics.doubts.retain_mut(|doubt| match doubt {
            Doubt::UnnamedChecker(file) | Doubt::UnnamedInteractor(file) => {
                !submissions.starts_with(&file) && *file != submissions.with_extension("")
            }
            Doubt::Strays(inputs) => {
                inputs.retain(|input| !input.starts_with(submissions));
                !inputs.is_empty()
            }
            _ => true,
        });
        Ok(())
    }

    /// The pending work must be done by now, under the package's own rules.
    pub fn prepare(mut self, options: &Options) -> Result<Prepared, LoadError> {
        if let Some(id) = &options.id {
            self.problem.id.clone_from(id);
        }
        self.change_limits(options.limits);
        self.change_check(options);

        let (rules, warnings) = (&self.problem.rules, &mut self.diagnostics.warnings);
        let seconds = rules.limits.time.as_secs();
        if seconds >= SUSPECT_SECONDS {
            warnings.push(format!(
                "the time limit is {seconds} seconds; for milliseconds, write \"{seconds}ms\""
            ));
        }
        if let Check::Compare(comparison) = &rules.check {
            warnings.extend(comparison.warnings());
        }

        let (chosen, count) = (self.selection(&options.only)?, self.problem.tests.len());
        let problem = self.problem.with_tests(|test| chosen.has(&test.name));
        if problem.tests.len() < count {
            self.authoring.drop_expected_failures();
        }
        Ok(Prepared {
            problem,
            authoring: self.authoring,
            diagnostics: self.diagnostics,
        })
    }

    /// A limit that is given holds on every test.
    fn change_limits(&mut self, changes: LimitChanges) {
        let Problem {
            rules, tests, id, ..
        } = &mut self.problem;
        rules.change_limits(changes);
        for settings in tests.iter_mut().filter_map(|test| test.settings.as_mut()) {
            let shares = &mut settings.limits;
            shares.time = shares.time.filter(|_| changes.time.is_none());
            shares.memory = shares.memory.filter(|_| changes.memory.is_none());
        }
        let mut warn = |kind: &str, used: String| {
            self.diagnostics.warnings.push(format!(
                "{id} states no {kind} limit; {used} is used, and --{kind}-limit sets another"
            ));
        };
        if self.pending.lacks_time_limit && changes.time.is_none() {
            warn("time", Time(rules.limits.time).to_string());
        }
        if self.pending.lacks_memory_limit && changes.memory.is_none() {
            warn("memory", Size(rules.limits.memory).to_string());
        }
    }

    fn change_check(&mut self, options: &Options) {
        let Problem { rules, tests, .. } = &mut self.problem;
        let settings = tests.iter_mut().filter_map(|test| test.settings.as_mut());
        if let Some(interactor) = &options.interactor {
            rules.interactor = Some(interactor.clone());
            rules.check = Check::Programs(Vec::from_iter(options.checker.clone()));
            rules.further_passes = 0;
            settings.for_each(|settings| settings.checker_args.clear());
        } else if let Some(checker) = &options.checker {
            rules.check = Check::Programs(vec![checker.clone()]);
            rules.further_passes = 0;
            settings.for_each(|settings| settings.checker_args.clear());
        } else if let Some(changes) = &options.comparison {
            let mut comparison = match &rules.check {
                Check::Compare(own) => own.clone(),
                Check::Programs(_) => {
                    let text =
                        "the problem's checker is not used, since an option says how to compare";
                    self.diagnostics.warnings.push(text.into());
                    Comparison::default()
                }
            };
            let own = settings.filter_map(|settings| settings.comparison.as_mut());
            own.chain([&mut comparison])
                .for_each(|it| changes.apply(it));
            rules.check = Check::Compare(comparison);
        }
    }

    fn selection(&self, only: &[String]) -> Result<Selection, LoadError> {
        let names = self.problem.tests.iter().map(|test| &test.name);
        let pattern = |text: &String| {
            let is_name = names.clone().any(|name| name == text);
            let stored = self.test_stored_at(text.as_ref()).filter(|_| !is_name);
            stored.unwrap_or(text).clone()
        };
        let patterns = Vec::from_iter(only.iter().map(pattern));
        let noun = format!("test of {}", self.problem.id);
        Selection::new("--only", &patterns, &noun, names.clone())
    }

    /// The name of the test whose input or answer is this file.
    fn test_stored_at(&self, path: &Path) -> Option<&String> {
        let real = path.canonicalize().ok().filter(|real| real.is_file())?;
        let is_it = |file: &PathBuf| {
            file.file_name() == path.file_name() && file.canonicalize().is_ok_and(|it| it == real)
        };
        let mut tests = self.problem.tests.iter();
        Some(
            &tests
                .find(|test| is_it(&test.input) || test.answer.iter().any(is_it))?
                .name,
        )
    }
}

impl Prepared {
    pub fn warnings(&self) -> Vec<String> {
        self.diagnostics.messages(&self.problem)
    }
}
