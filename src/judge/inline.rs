//! Sources, tests and limits from memory.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use super::built_task::BuiltTask;
use super::error::{Error, Fault};
use super::handle::Judge;
use super::judgement::{Judgement, NotRun};
use super::submission::Submission;
use crate::compare::{ComparisonChanges, check_tolerance};
use crate::files::{Size, Time};
use crate::package::{self, InlineTest, MOST_INLINE_TESTS, Options};
use crate::problem::{LimitChanges, Problem};
use crate::program::{BuildError, CacheEntry, Reach, Source, SourcePath};

/// Makes a [`Problem`] of tests that are in memory. The defaults are 2 s, 256 MiB, and a
/// comparison that ignores all layout.
///
/// ```
/// use std::time::Duration;
/// use grader::{Judge, ProblemBuilder, Verdict};
///
/// let judge = Judge::new()?;
/// let problem = ProblemBuilder::new()
///     .test("1 2\n", "3\n")
///     .time_limit(Duration::from_secs(5))
///     .build(&judge)?;
///
/// let judgement = judge.judge_source(&problem, "shell", "read a b; echo $((a - b))")?;
/// assert_eq!(judgement.verdict(), Verdict::WrongAnswer);
/// let mismatch = judgement.tests()[0].mismatch().unwrap();
/// assert_eq!((mismatch.expected(), mismatch.actual()), (Some("3"), Some("-1")));
///
/// let judgement = judge.judge_source(&problem, "c", "int main() { return x; }")?;
/// assert!(judgement.compiler_message().unwrap().contains("undeclared"));
/// # Ok::<(), grader::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ProblemBuilder {
    tests: Vec<InlineTest>,
    limits: LimitChanges,
    tolerance: Option<f64>,
}

impl ProblemBuilder {
    /// A problem with no tests yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a test. It is named by its number, from 1.
    pub fn test(mut self, input: impl Into<Vec<u8>>, answer: impl Into<Vec<u8>>) -> Self {
        self.tests.push(InlineTest {
            name: None,
            input: input.into(),
            answer: answer.into(),
        });
        self
    }

    /// CPU time for each test. The clock allows twice that, and a second.
    pub fn time_limit(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Memory for each test.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// Output for each test.
    pub fn output_limit(mut self, bytes: u64) -> Self {
        self.limits.output = Some(bytes);
        self
    }

    /// Accepts a number within this absolute or relative error.
    pub fn tolerance(mut self, error: f64) -> Self {
        self.tolerance = Some(error);
        self
    }

    /// Fails if there is no test, or a limit or the tolerance is out of range.
    pub fn build(&self, judge: &Judge) -> Result<Problem, Error> {
        let invalid = |reason: String| Error::new(Fault::Input, reason);
        let LimitChanges {
            time,
            memory,
            output,
            ..
        } = self.limits;
        time.map(Time::checked).transpose().map_err(invalid)?;
        for bytes in memory.into_iter().chain(output) {
            Size::checked(bytes).map_err(invalid)?;
        }
        let tolerance = (self.tolerance.map(check_tolerance).transpose()).map_err(invalid)?;
        let options = Options {
            limits: self.limits,
            comparison: Some(ComparisonChanges {
                tolerance,
                ..ComparisonChanges::default()
            }),
            ..Options::default()
        };
        judge.open_tests(&self.tests, &options)
    }
}

/// A submission whose source was given as text.
pub(crate) struct InlineSource {
    pub name: String,
    pub source: Source,
    pub folder: SourceFolder,
}

/// Holds the source's file until it has been judged.
pub(crate) struct SourceFolder(CacheEntry);

impl SourceFolder {
    /// Removes the folder, and takes its name out of the judgement's message.
    pub fn release(self, judgement: &mut Judgement) {
        if let Some(NotRun::Unusable(message)) = &mut judgement.not_run {
            *message = message.replace(&format!("{}/", self.0.path().display()), "");
        }
    }
}

impl Judge {
    /// Judges source code on every test. `language` is a key such as `cpp` or `python`.
    ///
    /// Fails if the language is unknown, or its toolchain is not installed.
    pub fn judge_source(
        &self,
        problem: &Problem,
        language: &str,
        source: impl AsRef<[u8]>,
    ) -> Result<Judgement, Error> {
        let inline = self.inline_source(problem, language, source.as_ref())?;
        let task = Arc::new(BuiltTask::new(problem));
        let submission = Submission::new(0, &task, inline.name, inline.source);
        let mut judgement = self.judge_one(submission, |_| {})?;
        inline.folder.release(&mut judgement);
        // An empty source is a submission that does not compile, and no fault of the caller's.
        match judgement.compiler_message() {
            Some(_) => Ok(judgement),
            None => judgement.or_error(),
        }
    }

    pub(crate) fn open_tests(
        &self,
        tests: &[InlineTest],
        options: &Options,
    ) -> Result<Problem, Error> {
        if !(1..=MOST_INLINE_TESTS).contains(&tests.len()) {
            let reason = format!("give from 1 to {MOST_INLINE_TESTS} tests");
            return Err(Error::new(Fault::Input, reason));
        }
        let package = package::of_tests(tests, &self.builder).map_err(BuildError::Cache)?;
        Ok(package.prepare(options)?.problem)
    }

    pub(crate) fn inline_source(
        &self,
        problem: &Problem,
        language: &str,
        text: &[u8],
    ) -> Result<InlineSource, Error> {
        let invalid = |reason: String| Error::new(Fault::Input, reason);
        let language = self.builder.languages().named(language).map_err(invalid)?;
        let ending = (language.endings.first())
            .ok_or_else(|| invalid(format!("{} is no language of source code", language.id)))?;
        let name = format!("main.{ending}");
        let folder = self.builder.cache.temporary().map_err(BuildError::Cache)?;
        let path = folder.path().join(&name);
        fs::write(&path, text).map_err(BuildError::Cache)?;
        let mut source = problem.as_submission(&SourcePath {
            language: Some(language.id.clone()),
            reach: Reach::Alone,
            ..SourcePath::new(path)
        });
        // Where gathering fails, the build fails in the same way and gives the verdict.
        if let Source::Path(path) = &source
            && let Ok(mut bundle) = self.builder.gather(path)
        {
            if !problem.rules.ignores_exit_code && problem.rules.interactor.is_none() {
                bundle.defer_check(language);
            }
            source = Source::Bundle(bundle);
        }
        Ok(InlineSource {
            name,
            source,
            folder: SourceFolder(folder),
        })
    }
}
