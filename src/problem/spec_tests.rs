//! Finds a problem's tests, as `[tests]` says, and what else lies beside them.

use toml::Spanned;

use super::discover::{Layout, NamePattern, discover_in};
use super::load::Reader;
use super::spec::Spec;
use super::unnamed::unnamed_files;
use super::{Diagnostic, LoadError, Problem};
use crate::program::Source;

const MOST_LISTED: usize = 200;

impl Reader<'_> {
    pub(super) fn add_tests(&self, spec: &Spec, problem: &mut Problem) -> Result<(), LoadError> {
        let layout = self.layout(spec, problem)?;
        let (mut found, mut diagnostics) = discover_in(self.root, &layout)?;
        if !layout.is_interactive {
            let unanswered = found.tests.extract_if(.., |test| test.answer.is_none());
            problem.unanswered = unanswered.map(|test| test.input).collect();
        }
        let has_spec = self.file.is_some();
        let unnamed = unnamed_files(self.root, &found.folder, has_spec, &layout, self.languages);
        diagnostics.extend(unnamed.into_iter().filter(|doubt| match doubt {
            Diagnostic::UnnamedChecker(_) => !spec.checker.says_how(),
            Diagnostic::UnnamedInteractor(_) => !layout.is_interactive && !spec.checker.compares(),
            _ => true,
        }));
        problem.diagnostics.extend(diagnostics);
        (problem.tests_folder, problem.tests) = (found.folder, found.tests);
        problem.orphans = found.orphans;
        Ok(())
    }

    fn layout(&self, spec: &Spec, problem: &Problem) -> Result<Layout, LoadError> {
        let (tests, rules) = (&spec.tests, &problem.rules);
        if let Some(excess) = tests
            .ignore
            .get(MOST_LISTED)
            .or(tests.folders.get(MOST_LISTED))
        {
            let reason = format_args!("this list may have {MOST_LISTED} entries at most");
            return Err(self.error(excess, reason));
        }
        let pattern = |text: &Spanned<String>| {
            NamePattern::new(text.get_ref()).map_err(|reason| self.error(text, reason))
        };
        let input = tests.input.as_ref().map(pattern).transpose()?;
        let answer = tests.answer.as_ref().map(pattern).transpose()?;
        let [of_input, of_answer] = [&input, &answer].map(|it| it.as_ref().map(NamePattern::stars));
        if let Some(text) = tests.answer.as_ref().or(tests.input.as_ref())
            && of_input != of_answer
            && (answer.is_some() || rules.interactor.is_none())
        {
            let reason = "write both `input` and `answer`, each with as many `*` as the other";
            return Err(self.error(text, reason));
        }
        let folder = |name: &Spanned<String>| match name.get_ref().as_str() {
            "." => Ok(self.root.to_owned()),
            _ => match self.existing(name)? {
                path if path.is_dir() => Ok(path),
                _ => Err(self.error(name, "this is not a folder")),
            },
        };

        let programs = rules.checkers().iter().chain(&rules.interactor);
        let programs = programs.filter_map(|program| match &program.source {
            Source::Path(source) => Some(source),
            _ => None,
        });
        let generators = problem.recipes.iter().filter_map(|it| it.generator());
        let sources = (generators.chain(&problem.generators).map(|it| &it.source))
            .chain(problem.validators.iter().map(|it| &it.source))
            .chain(problem.solutions.iter().map(|it| &it.source))
            .chain(programs);
        let used = (sources.map(|it| &it.path)).chain(rules.extra.iter().map(|it| &it.path));
        let ignore = tests.ignore.iter().map(|text| self.pattern(text));
        Ok(Layout {
            folders: tests.folders.iter().map(folder).collect::<Result<_, _>>()?,
            input,
            answer,
            ignore: ignore.collect::<Result<_, _>>()?,
            used: used.cloned().collect(),
            is_interactive: rules.interactor.is_some(),
            scratch_name: rules.input_file.clone(),
        })
    }
}
