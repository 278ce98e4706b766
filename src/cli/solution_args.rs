//! The arguments that name the one solution to judge, and its problem.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::Args;

use super::again;
use super::exit::Failure;
use super::rule_args::RuleArgs;
use crate::judge::{Error, Judge};
use crate::package::{Options, Purpose, is_problem, problem_around};
use crate::problem::Problem;
use crate::program::{BuildError, Source, SourcePath};

#[derive(Args, Clone, Debug, Default)]
pub(super) struct SolutionArgs {
    /// The problem: a folder of tests, or a package [default: this folder, or else the solution's]
    #[arg(short, long)]
    problem: Option<PathBuf>,

    /// A source file, a source folder or an executable
    #[arg(required_unless_present = "command")]
    pub solution: Option<PathBuf>,

    /// Run this command instead. In the sandbox it sees only the files that it names
    #[arg(short, long, conflicts_with_all = ["solution", "language", "debug", "flags"])]
    command: Option<String>,

    /// Let the command read this file or folder too
    #[arg(
        long,
        value_name = "PATH",
        requires = "command",
        conflicts_with = "solution"
    )]
    allow_read: Vec<PathBuf>,

    /// The language, where the file's ending does not tell; `grader doctor` lists them
    #[arg(short, long)]
    language: Option<String>,

    /// Build C, C++ and Rust with sanitizers or overflow checks, define LOCAL, and show the line of a crash
    #[arg(long)]
    pub debug: bool,

    /// More flags for the solution's compiler or interpreter, such as '-std=c++17 -DSMALL'
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    flags: Vec<String>,

    #[arg(skip)]
    found_problem: OnceLock<PathBuf>,
}

impl SolutionArgs {
    pub fn problem(&self) -> &Path {
        self.found_problem.get_or_init(|| self.find_problem())
    }

    fn find_problem(&self) -> PathBuf {
        let here = Path::new(".");
        let around = || {
            let around = problem_around(self.solution.as_deref()?).filter(|_| !is_problem(here))?;
            tracing::info!("the problem is {}, around the solution", around.display());
            Some(around)
        };
        self.problem.clone().or_else(around).unwrap_or(here.into())
    }

    pub fn names_problem(&self) -> bool {
        self.problem.is_some()
    }

    pub fn options(&self, rules: &RuleArgs, purpose: Purpose) -> Result<Options, Failure> {
        Ok(Options {
            submissions: self.solution.clone(),
            ..rules.options(purpose)?
        })
    }

    pub fn name(&self) -> String {
        let path = self
            .solution
            .as_ref()
            .map(|path| path.display().to_string());
        path.or_else(|| self.command.clone()).unwrap_or_default()
    }

    pub fn source(&self, judge: &Judge, problem: &Problem) -> Result<Source, Failure> {
        let Some(path) = &self.solution else {
            if let Some(lost) = self.allow_read.iter().find(|path| !path.exists()) {
                return Err(Failure::usage(format!(
                    "--allow-read: there is no {}",
                    lost.display()
                )));
            }
            let line = self.name();
            let file = Path::new(&line);
            let is_known = judge.builder.languages().by_ending(file).is_some() || line == "a.out";
            if is_known && !line.contains('/') && file.is_file() {
                return Err(Failure::usage(format!(
                    "{line} is a file here, not a command; give it without -c"
                )));
            }
            return Ok(Source::Command {
                line,
                readable: self.allow_read.clone(),
            });
        };
        if let Some(meant) = with_lost_ending(path, judge) {
            return Err(Failure::usage(format!(
                "there is no {}; did you mean `{}`?",
                path.display(),
                meant.display()
            )));
        }
        let language = self
            .language
            .as_deref()
            .map(|name| judge.builder.languages().named(name))
            .transpose()
            .map_err(Failure::usage)?;
        // One of the problem's own solutions is built as `verify` builds it.
        let real = path.canonicalize().ok();
        let mut sources = problem.solution_sources.iter();
        let own = sources.find(|own| real.is_some() && own.path.canonicalize().ok() == real);
        let mut source = own.cloned().unwrap_or_else(|| SourcePath::new(path));
        source.language = language
            .map(|language| language.id.clone())
            .or(source.language);
        self.with_flags(problem.as_submission(&source), judge)
    }

    /// They come after the problem's own, and are for the solution alone.
    fn with_flags(&self, mut source: Source, judge: &Judge) -> Result<Source, Failure> {
        let Source::Path(path) = &mut source else {
            return Ok(source);
        };
        for line in &self.flags {
            let words = shlex::split(line)
                .ok_or_else(|| Failure::usage("--flags: a quote is not closed"))?;
            let bundle = judge.builder.gather(path).map_err(Error::from)?;
            let language = judge.builder.languages().named(&bundle.language);
            let language = language.map_err(Failure::usage)?;
            if !language.takes_flags() {
                let name = &language.name;
                return Err(Failure::usage(format!("--flags: {name} takes no flags")));
            }
            let flags = [bundle.flags, words.clone()].concat();
            (judge.builder.probe_flags(language, &flags)).map_err(|error| match error {
                BuildError::BrokenFlags { said, .. } => {
                    Failure::usage(format!("--flags {line}: {said}"))
                }
                other => Error::from(other).into(),
            })?;
            if let Some(context) = &mut path.problem {
                context
                    .flags
                    .entry(bundle.language)
                    .or_default()
                    .extend(words);
            }
        }
        Ok(source)
    }

    /// The arguments as they would be typed.
    pub fn words(&self) -> Vec<String> {
        let mut words = match &self.command {
            Some(line) => vec!["-c".into(), line.clone()],
            None if self.name().starts_with('-') => vec![format!("./{}", self.name())],
            None => vec![self.name()],
        };
        words.extend(
            self.allow_read
                .iter()
                .flat_map(|path| ["--allow-read".into(), path.display().to_string()]),
        );
        words.extend(
            self.language
                .iter()
                .flat_map(|language| ["--language".into(), language.clone()]),
        );
        words.extend(
            self.flags
                .iter()
                .flat_map(|it| again::option("--flags", it)),
        );
        words.extend(self.debug.then(|| "--debug".into()));
        words
    }
}

/// The source that is called `path` but for its ending, where `path` itself is not there.
fn with_lost_ending(path: &Path, judge: &Judge) -> Option<PathBuf> {
    if path.exists() {
        return None;
    }
    let languages = judge.builder.languages().iter();
    (languages.flat_map(|language| &language.endings))
        .map(|ending| path.with_extension(ending))
        .find(|meant| meant.is_file())
}
