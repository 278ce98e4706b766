//! Finds a problem's tests, as `[tests]` says, and what else lies beside them.

use toml::Spanned;

use super::keys::Spec;
use super::reader::Reader;
use crate::package::diagnostics::Doubt;
use crate::package::plain::{Layout, NamePattern, add_tests, unnamed_files};
use crate::package::reading::Reading;
use crate::package::validation_tests;
use crate::problem::LoadError;
use crate::program::Source;

const MOST_LISTED: usize = 200;

impl Reader<'_> {
    pub(super) fn add_tests(
        &self,
        spec: &Spec,
        reading: &mut Reading<'_>,
    ) -> Result<(), LoadError> {
        let mut layout = self.layout(spec, reading)?;
        layout.used.extend(validation_tests::add_own(reading)?);
        add_tests(&layout, &mut reading.problem, &mut reading.diagnostics)?;
        let (folder, has_spec) = (&reading.problem.tests_folder, self.file.is_some());
        let mut unnamed = unnamed_files(self.root, folder, has_spec, &layout, self.languages);
        unnamed.retain(|doubt| match doubt {
            Doubt::UnnamedChecker(_) => !spec.checker.says_how(),
            Doubt::UnnamedInteractor(_) => !layout.is_interactive && !spec.checker.compares(),
            _ => true,
        });
        reading.diagnostics.doubts.extend(unnamed);
        Ok(())
    }

    fn layout(&self, spec: &Spec, reading: &Reading<'_>) -> Result<Layout, LoadError> {
        let (tests, rules) = (&spec.tests, &reading.problem.rules);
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
        let generators = reading
            .authoring
            .recipes
            .iter()
            .filter_map(|it| it.generator());
        let sources = (generators
            .chain(&reading.authoring.generators)
            .map(|it| &it.source))
        .chain(reading.authoring.all_validators().map(|it| &it.source))
        .chain(reading.authoring.solutions.iter().map(|it| &it.source))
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
