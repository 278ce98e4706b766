//! What reading a problem found that its user should know or settle.

use std::path::PathBuf;

use crate::files::ending;
use crate::problem::{LoadError, Problem};

const MOST_LISTED: usize = 4;

const IGNORE: &str = "list it in `ignore` under [tests] in problem.toml";
const PATTERNS: &str = "`input` and `answer` under [tests] in problem.toml";

#[derive(Debug, Default)]
pub(crate) struct Diagnostics {
    pub doubts: Vec<Doubt>,
    /// Inputs that have no answer, which are not among the tests.
    pub unanswered: Vec<PathBuf>,
    /// Answers that have no input.
    pub orphans: Vec<PathBuf>,
    pub empty_groups: Vec<String>,
    /// Data among the tests that is in no test.
    pub unused: Vec<PathBuf>,
    /// Where there are no tests, the files that look most like them.
    pub closest: Vec<PathBuf>,
    /// What was skipped or looks mistaken, and changes no verdict.
    pub warnings: Vec<String>,
    /// The same, of what matters only to someone who checks the problem itself.
    pub notes: Vec<String>,
    /// A sentence about each validator that cannot run here.
    pub skipped_validators: Vec<String>,
}

/// What could change a verdict, so that nothing is judged until it is settled.
#[derive(Debug)]
pub(crate) enum Doubt {
    /// Inputs with answers, in a folder that may not be meant for tests.
    Strays(Vec<PathBuf>),
    /// Folders that each look like a problem.
    Problems(Vec<PathBuf>),
    /// An input and an output that may be left from a run by hand.
    Scratch(PathBuf, PathBuf),
    /// Two files that look like a test, in a naming that we do not know.
    UnknownPair(PathBuf, PathBuf),
    TwoAnswers(PathBuf, PathBuf),
    NoMatchingInput,
    UnnamedChecker(PathBuf),
    UnnamedInteractor(PathBuf),
    /// A file that looks like `problem.toml`, and is not read.
    MisnamedSettings(PathBuf),
    /// The problem that the folder is a part of.
    PartOf(PathBuf),
}

impl Doubt {
    fn message(&self, problem: &Problem) -> String {
        let name = |path: &PathBuf| problem.shown(path).display().to_string();
        match self {
            Self::Strays(inputs) => format!(
                "there are more tests, apart from the others: {}; say which count with `folders` \
                 or `ignore` under [tests] in problem.toml, or name one folder with -p",
                list(inputs, problem)
            ),
            Self::Problems(folders) => format!(
                "this is a folder of problems: {}; name one with -p, or, if they are one problem's \
                 tests, list them in `folders` under [tests] in problem.toml",
                list(folders, problem)
            ),
            Self::Scratch(input, output) => format!(
                "{} and {} may be a test, or left from a run by hand; for a test, rename them to \
                 NAME.in and NAME.ans, and otherwise remove one or {IGNORE}",
                name(input),
                name(output)
            ),
            Self::UnknownPair(first, second) => format!(
                "{} and {} look like a test, but their names do not say which is the input; \
                 describe them with {PATTERNS}, or list them in `ignore` there",
                name(first),
                name(second)
            ),
            Self::TwoAnswers(first, second) => format!(
                "{} and {} are different answers to one input; remove one, or {IGNORE}",
                name(first),
                name(second)
            ),
            Self::NoMatchingInput => "`input` under [tests] in problem.toml matches no file; \
                 write its path from the problem's folder"
                .into(),
            Self::UnnamedChecker(file) => format!(
                "{0} is not used, though it looks like a checker; judge with it by --checker {0}, or \
                 without it by --compare tokens. In problem.toml, that is `program` or `mode` under \
                 [checker], or `ignore` under [tests]",
                name(file)
            ),
            Self::UnnamedInteractor(file) => format!(
                "{} is not used, though it looks like an interactor; name it as `program` under \
                 [interactor] in problem.toml, or list it in `ignore` under [tests]. With --compare \
                 tokens, outputs are compared with the answers",
                name(file)
            ),
            Self::MisnamedSettings(file) => format!(
                "{} is not read; rename it to problem.toml, at the top of the problem's folder, or \
                 remove it",
                name(file)
            ),
            Self::PartOf(problem) => format!(
                "these tests belong to {0}, whose limits and checker would be left out; use -p {0}, \
                 and choose tests with --only",
                name(problem)
            ),
        }
    }
}

fn list(paths: &[PathBuf], problem: &Problem) -> String {
    let name = |path: &PathBuf| problem.shown(path).display().to_string();
    let names = Vec::from_iter(paths.iter().take(MOST_LISTED).map(name)).join(", ");
    match paths.len().saturating_sub(MOST_LISTED) {
        0 => names,
        more => format!("{names} and {more} more"),
    }
}

impl Diagnostics {
    /// The doubts that are left open, and all that looks mistaken.
    pub fn messages(&self, problem: &Problem) -> Vec<String> {
        let unused = (!self.unused.is_empty()).then(|| {
            format!(
                "not part of any test: {}; describe tests of other names with {PATTERNS}, or list \
                 these in `ignore` there",
                list(&self.unused, problem)
            )
        });
        let doubts = self.doubts.iter().map(|doubt| doubt.message(problem));
        doubts.chain(unused).chain(self.warnings.clone()).collect()
    }

    /// Fails on the first doubt.
    pub fn check_settled(&self, problem: &Problem) -> Result<(), LoadError> {
        (self.doubts.first()).map_or(Ok(()), |doubt| Err(LoadError(doubt.message(problem))))
    }

    /// Fails where judging would pass a submission that has not been tried on everything.
    pub fn check_complete(&self, problem: &Problem) -> Result<(), LoadError> {
        self.check_settled(problem)?;
        check_answered(&self.unanswered, problem)?;
        if problem.tests.is_empty() {
            let is_here = problem.path.as_os_str() == ".";
            let mut message = format!(
                "there are no tests in {}: a test is a pair such as 1.in and 1.ans, here or in \
                 tests/; -p names another folder",
                if is_here {
                    &problem.root
                } else {
                    &problem.path
                }
                .display()
            );
            if !self.closest.is_empty() {
                message += &format!(
                    ". The files that come closest are {}; describe such names with {PATTERNS}",
                    list(&self.closest, problem)
                );
            }
            return Err(LoadError(message));
        }
        if let Some(answer) = self.orphans.first() {
            let reason = format_args!(
                "this answer has no input{}, so a test may be missing; add the input, or remove it",
                more(&self.orphans)
            );
            return Err(LoadError::at(&problem.shown(answer), reason));
        }
        self.empty_groups.first().map_or(Ok(()), |name| {
            let reason = format_args!(
                "the group `{name}` has no tests; put them in tests/secret/{name}/, or list them \
                 in its `tests`"
            );
            Err(LoadError::at(&problem.path, reason))
        })
    }
}

fn more(files: &[PathBuf]) -> String {
    match files.len() {
        1 => String::new(),
        count => format!(" (nor have {} more)", count - 1),
    }
}

/// Fails if there are any such inputs.
pub(crate) fn check_answered(unanswered: &[PathBuf], problem: &Problem) -> Result<(), LoadError> {
    let Some(input) = unanswered.first() else {
        return Ok(());
    };
    let answers = problem.tests.iter().filter_map(|it| it.answer.as_deref());
    let usual = (answers.map(ending).find(|it| ["ans", "out"].contains(it))).unwrap_or("ans");
    let answer = match (input.file_stem(), ending(input)) {
        (Some(stem), "in") => format!("{}.{usual} beside it", stem.display()),
        _ => "one".into(),
    };
    let reason = format_args!(
        "this input has no answer{}; add {answer}, or remove it. If answers have other names, give \
         {PATTERNS}",
        more(unanswered)
    );
    Err(LoadError::at(&problem.shown(input), reason))
}
