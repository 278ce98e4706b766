//! What a program is made from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Bundle;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Source {
    Path(SourcePath),
    /// Files that have been gathered already, perhaps on another machine.
    Bundle(Bundle),
    /// A command line, and paths that it may read beyond those that it names.
    Command {
        line: String,
        readable: Vec<PathBuf>,
    },
}

/// A source file, a source folder or an executable.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SourcePath {
    pub path: PathBuf,
    pub language: Option<String>,
    /// For the compiler, where a package gives them to one of its own programs.
    pub flags: Box<[String]>,
    /// The main file of a folder, where its name and content do not tell.
    pub entry: Option<String>,
    /// Laid over the program's own files.
    pub extra: Vec<ExtraFile>,
    /// Each `{{name}}` in the files becomes its value.
    pub constants: BTreeMap<String, String>,
    pub reach: Reach,
    /// Present where the program is a submission.
    pub problem: Option<Box<ProblemContext>>,
}

/// What a problem has to say about how a submission is gathered.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ProblemContext {
    pub id: String,
    pub title: Option<String>,
    /// The name, without its ending, by which the extra files know the main file.
    pub save_as: Option<String>,
    pub prefers_pypy: bool,
    /// For the compiler, by the language's key.
    pub flags: BTreeMap<String, Vec<String>>,
    /// The names of the extra files that a submission's author may see.
    pub public_files: Vec<String>,
    /// The names of the input and output files, which are never the submission's own.
    pub stream_files: Vec<String>,
    /// Real files and folders that it may not use, unless it lies in one itself.
    pub off_limits: BTreeSet<PathBuf>,
    /// The problem's folder, for one of its own solutions, which share the headers there.
    pub shared: Option<PathBuf>,
}

impl ProblemContext {
    /// Whether `file` is among the problem's tests or solutions, or the solutions in any copy of a
    /// problem. `own` is the submission's file or folder. Both are real.
    pub fn is_off_limits(&self, own: &Path, file: &Path) -> bool {
        let is_listed = |path: &Path| self.off_limits.contains(path);
        let mut apart = file.ancestors().take_while(|above| !own.starts_with(above));
        apart.any(|above| is_listed(above) || holds_solutions(above))
    }
}

fn holds_solutions(folder: &Path) -> bool {
    let settings = ["problem.toml", "problem.yaml", "problem.xml"];
    (folder.ends_with("solutions") || folder.ends_with("submissions"))
        && (settings.iter()).any(|name| folder.with_file_name(name).is_file())
}

/// Which other files a confined program may include.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Reach {
    /// None: its neighbours are other people's submissions.
    Alone,
    /// Sources and headers of its language, in its folder or below.
    #[default]
    Beside,
    /// The source is the main file of this folder, which is built as if it had been given itself.
    Folder(PathBuf),
    /// Any file in this folder, for a problem's own programs.
    Within(PathBuf),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ExtraFile {
    /// A relative path.
    pub name: String,
    pub path: PathBuf,
    pub applies: Applies,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Applies {
    Always,
    Language(String),
    /// To languages that have no extra files of their own.
    Otherwise,
}

impl SourcePath {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }

    /// The flag for the C++ standard of this year, such as 17.
    pub fn standard_flag(year: u8) -> String {
        format!("-std=gnu++{year}")
    }

    /// What its package or its problem adds to the flags of this language.
    pub(super) fn flags(&self, language: &str) -> Vec<String> {
        let added = self.problem.as_ref().and_then(|it| it.flags.get(language));
        let all = self.flags.iter().chain(added.into_iter().flatten());
        all.cloned().collect()
    }

    /// A checker, validator or generator of the problem in `root`.
    pub fn within(path: impl Into<PathBuf>, root: &Path) -> Self {
        Self {
            reach: Reach::Within(root.to_owned()),
            ..Self::new(path)
        }
    }
}

impl From<SourcePath> for Source {
    fn from(path: SourcePath) -> Self {
        Self::Path(path)
    }
}

/// What a program must not read, even where it lies inside something that it may.
#[derive(Clone, Debug, Default)]
pub(crate) struct Secrets {
    /// Real paths. What a command names inside one of these is still shown to it.
    pub folders: BTreeSet<PathBuf>,
    /// Test data, which is hidden even from a command that names it.
    pub files: Vec<PathBuf>,
}
