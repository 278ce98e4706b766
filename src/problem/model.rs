//! A problem as judging sees it. Nothing changes it once it is opened.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Group, LimitShares, MaxScore, Rules};
use crate::compare::Comparison;
use crate::program::{CacheEntry, ExtraFile, Secrets, SourcePath};
use crate::shape::Shape;

/// A problem with its tests, limits and checker. [`Judge::load`](crate::Judge::load) makes one.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    /// Its folder's name.
    pub(crate) id: String,
    pub(crate) title: Option<String>,
    /// As the user gave it.
    pub(crate) path: PathBuf,
    /// The real folder that it was read from.
    pub(crate) root: PathBuf,
    /// Where a new test belongs.
    pub(crate) tests_folder: PathBuf,
    pub(crate) rules: Rules,
    pub(crate) tests: Vec<Test>,
    pub(crate) scoring: Group,
    /// Its own solutions, which no submission may read.
    pub(crate) solution_sources: Vec<SourcePath>,
    /// Its validators and generators, which are no submissions.
    pub(crate) tool_sources: Vec<SourcePath>,
    /// Keeps the files that were unpacked or generated for it.
    pub(crate) cached: Vec<Arc<CacheEntry>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Test {
    pub name: String,
    pub input: PathBuf,
    /// An interactive problem may have none.
    pub answer: Option<PathBuf>,
    /// Whether its data may be shown to a submission's author, as a sample's is.
    pub is_public: bool,
    pub settings: Option<Box<TestSettings>>,
}

/// Where one test departs from the problem's rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TestSettings {
    pub comparison: Option<Comparison>,
    /// For the checkers and the interactor, after their own arguments.
    pub checker_args: Vec<String>,
    /// For the validator of this name, or for all, after its own arguments.
    pub validator_args: Vec<(Option<String>, Vec<String>)>,
    /// For the solution.
    pub args: Vec<String>,
    /// Put in the solution's scratch folder.
    pub files: Vec<ExtraFile>,
    pub award: Award,
    /// Whether the test is only run and shown, for want of an answer.
    #[serde(skip)]
    pub lacks_answer: bool,
    pub limits: LimitShares,
}

/// What score a checker may give an output that it accepts. Any other is a judge error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Award {
    #[default]
    Any,
    Nothing,
    /// Points from 0 to this, a fraction, or nothing.
    UpTo(f64),
    /// It must give points, and no fewer than this.
    AtLeast(f64),
}

impl Test {
    pub fn lacks_answer(&self) -> bool {
        self.settings.as_ref().is_some_and(|it| it.lacks_answer)
    }
}

impl Problem {
    /// The name of the problem's folder, by which results know it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// A problem with no tests yet, in the real folder `root`, which the user called `path`.
    pub(crate) fn at(path: &Path, root: &Path) -> Self {
        Self {
            id: root
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            path: path.to_owned(),
            root: root.to_owned(),
            tests_folder: root.join("tests"),
            ..Self::default()
        }
    }

    /// The description of its input.
    pub(crate) fn shape(&self) -> Option<&Shape> {
        self.rules.format.as_ref().map(|format| &format.input)
    }

    /// A path inside the problem, as the user would write it.
    pub(crate) fn shown(&self, file: &Path) -> PathBuf {
        match file.strip_prefix(&self.root) {
            Ok(inside) if self.path == Path::new(".") => inside.to_owned(),
            Ok(inside) => self.path.join(inside),
            Err(_) => file.to_owned(),
        }
    }

    pub(crate) fn secrets(&self) -> Secrets {
        let files: Vec<PathBuf> = (self.tests.iter())
            .flat_map(|test| test.answer.iter().chain([&test.input]))
            .cloned()
            .collect();
        let solutions = self.solution_sources.iter().map(|source| &source.path);
        let folders: BTreeSet<&Path> = (files.iter().chain(solutions))
            .filter_map(|file| file.parent())
            .chain([self.root.as_path()])
            .collect();
        Secrets {
            folders: folders
                .iter()
                .filter_map(|folder| folder.canonicalize().ok())
                .collect(),
            files,
        }
    }

    /// The same problem with only these tests, which share its points equally.
    pub(crate) fn with_tests(mut self, keep: impl Fn(&Test) -> bool) -> Self {
        let before = self.tests.len();
        self.tests.retain(keep);
        if self.tests.len() < before {
            let worth = self.scoring.max_score;
            self.scoring = Group::of_equal_tests(self.tests.len());
            if let MaxScore::Stated(points) = worth {
                self.scoring.rescale(Group::USUAL_POINTS, points);
            }
        }
        self
    }
}
