//! What reading a problem found that its user should know or settle.

use std::path::{Path, PathBuf};

const MOST_LISTED: usize = 4;

const IGNORE: &str = "list it in `ignore` under [tests] in problem.toml";
const PATTERNS: &str = "`input` and `answer` under [tests] in problem.toml";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Diagnostic {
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
    /// Data among the tests that is in no test.
    Unused(Vec<PathBuf>),
    /// Where there are no tests, the files that look most like them.
    Closest(Vec<PathBuf>),
}

impl Diagnostic {
    /// Whether it could change a verdict, so that nothing may be judged until it is settled.
    pub fn is_doubt(&self) -> bool {
        !matches!(self, Self::Unused(_) | Self::Closest(_))
    }

    /// `shown` gives a path as the user would write it.
    pub fn message(&self, shown: impl Fn(&Path) -> PathBuf) -> String {
        let name = |path: &PathBuf| shown(path).display().to_string();
        let list = |paths: &[PathBuf]| {
            let names = Vec::from_iter(paths.iter().take(MOST_LISTED).map(name)).join(", ");
            match paths.len().saturating_sub(MOST_LISTED) {
                0 => names,
                more => format!("{names} and {more} more"),
            }
        };
        match self {
            Self::Strays(inputs) => format!(
                "there are more tests, apart from the others: {}; say which count with `folders` \
                 or `ignore` under [tests] in problem.toml, or name one folder with -p",
                list(inputs)
            ),
            Self::Problems(folders) => format!(
                "this is a folder of problems: {}; name one with -p, or, if they are one problem's \
                 tests, list them in `folders` under [tests] in problem.toml",
                list(folders)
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
            Self::Unused(files) => format!(
                "not part of any test: {}; describe tests of other names with {PATTERNS}, or list \
                 these in `ignore` there",
                list(files)
            ),
            Self::Closest(files) if files.is_empty() => String::new(),
            Self::Closest(files) => format!(
                "The files that come closest are {}; describe such names with {PATTERNS}",
                list(files)
            ),
        }
    }
}
