//! Whether submissions may be judged on a problem.

use super::{Diagnostic, LoadError, Problem};

impl Problem {
    pub(crate) fn describe(&self, diagnostic: &Diagnostic) -> String {
        diagnostic.message(|path| self.shown(path))
    }

    /// Fails on the first doubt that could change a verdict.
    pub(crate) fn check_settled(&self) -> Result<(), LoadError> {
        let doubt = self.diagnostics.iter().find(|it| it.is_doubt());
        doubt.map_or(Ok(()), |doubt| Err(LoadError(self.describe(doubt))))
    }

    /// Fails where judging would pass a submission that has not been tried on everything.
    pub(crate) fn check_complete(&self) -> Result<(), LoadError> {
        self.check_settled()?;
        let more = |count: usize| match count {
            1 => String::new(),
            count => format!(" (nor have {} more)", count - 1),
        };
        let closest = (self.diagnostics.iter())
            .find(|it| matches!(it, Diagnostic::Closest(files) if !files.is_empty()));
        if let Some(input) = self.unanswered.first() {
            let (stem, more) = (
                input.file_stem().unwrap_or_default(),
                more(self.unanswered.len()),
            );
            let answer = match input.extension() {
                Some(ending) if ending == "in" => format!("{}.ans beside it", stem.display()),
                _ => "one".into(),
            };
            let reason = format!(
                "this input has no answer{more}; add {answer}, or remove it. If answers have other \
                 names, give `input` and `answer` under [tests] in problem.toml"
            );
            return Err(LoadError::at(&self.shown(input), reason));
        }
        if self.tests.is_empty() {
            let closest = closest.map_or(String::new(), |it| format!(". {}", self.describe(it)));
            return Err(LoadError(format!(
                "there are no tests in {}: a test is a pair such as 1.in and 1.ans, here or in \
                 tests/; -p names another folder{closest}",
                if self.path.as_os_str() == "." {
                    &self.root
                } else {
                    &self.path
                }
                .display()
            )));
        }
        if let Some(answer) = self.orphans.first() {
            let reason = format!(
                "this answer has no input{}, so a test may be missing; add the input, or remove it",
                more(self.orphans.len())
            );
            return Err(LoadError::at(&self.shown(answer), reason));
        }
        match self.empty_groups.first() {
            Some(name) => Err(LoadError::at(
                &self.path,
                format_args!(
                    "the group `{name}` has no tests; put them in tests/secret/{name}/, or list them in its `tests`"
                ),
            )),
            None => Ok(()),
        }
    }
}
