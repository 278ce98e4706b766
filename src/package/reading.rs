//! What the readers of all formats share: a package in the making, and its files.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use super::diagnostics::Diagnostics;
use super::prepare::Package;
use crate::files::{MIB, child_named, ending, is_clutter, read_clean};
use crate::problem::{
    Authoring, GroupRules, JudgeProgram, Limits, LoadError, Pattern, Pending, Problem, Protocol,
    Solution, Validator,
};
use crate::program::{BuildError, Builder, SourcePath};

const LARGEST_SETTINGS: u64 = 16 * MIB;
const MOST_NAMES_LISTED: usize = 6;

/// Ends a message about settings that cannot be honoured.
pub(super) const WAY_OUT: &str = "state the rules in a problem.toml in the problem's folder, or \
                                  leave that empty to judge by the defaults";

/// The reference is run often, so a quick one is preferred.
const QUICK_LANGUAGES: [&str; 4] = ["c", "cpp", "rust", "go"];

pub(crate) struct Reading<'a> {
    pub builder: &'a Builder,
    /// The file that shows which format the package is in.
    pub mark: PathBuf,
    pub problem: Problem,
    pub authoring: Authoring,
    pub pending: Pending,
    pub diagnostics: Diagnostics,
    /// Names, by the reason why they are skipped.
    skipped: BTreeMap<String, Vec<String>>,
}

impl<'a> Reading<'a> {
    pub fn of(problem: Problem, builder: &'a Builder) -> Self {
        Self {
            builder,
            mark: problem.root.clone(),
            problem,
            authoring: Authoring::default(),
            pending: Pending::default(),
            diagnostics: Diagnostics::default(),
            skipped: BTreeMap::new(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.problem.root
    }

    pub fn error(&self, file: &Path, reason: impl Display) -> LoadError {
        LoadError::at(&self.problem.shown(file), reason)
    }

    /// A file's path from the top of the package.
    pub fn name_of(&self, file: &Path) -> String {
        let inside = file.strip_prefix(self.root()).unwrap_or(file);
        inside.to_string_lossy().into_owned()
    }

    /// A stranger's package must not be able to pull the user's files into its programs. A header
    /// is let through, since contests share one among their problems by such a link.
    pub fn contained(&self, path: PathBuf) -> Result<PathBuf, LoadError> {
        if !path.is_symlink() {
            return Ok(path);
        }
        let reason = match path.canonicalize() {
            Ok(real) if is_header(&real) => return Ok(path),
            Ok(real) if !real.starts_with(self.root()) => {
                "this link leads out of the package; copy its target in"
            }
            Ok(real) if holds(&real, &path) => "this link leads to a folder that holds it",
            Ok(_) => return Ok(path),
            Err(_) => "this link leads nowhere",
        };
        Err(self.error(&path, reason))
    }

    /// The file at a relative path below `folder`, found as Windows would find it.
    pub fn find(&self, folder: &Path, name: &str) -> Result<Option<PathBuf>, LoadError> {
        let mut path = folder.to_owned();
        for part in name.split(['/', '\\']).filter(|part| *part != ".") {
            if part.is_empty() || part == ".." {
                let reason = format_args!("`{name}` is not a path inside the package");
                return Err(self.error(folder, reason));
            }
            match child_named(&path, part) {
                Some(child) => path = self.contained(child)?,
                None => return Ok(None),
            }
        }
        Ok(Some(path))
    }

    /// The file of this name in the first folder that has one.
    pub fn file_among(
        &self,
        folders: &[PathBuf],
        name: &str,
    ) -> Result<Option<PathBuf>, LoadError> {
        // Another letter case is sought only after the exact name, since that reads a folder.
        let exact = folders.iter().filter(|folder| folder.join(name).is_file());
        for folder in exact.chain(folders) {
            if let Some(file) = self.find(folder, name)?.filter(|it| it.is_file()) {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    /// The first of these that is at the top of the package.
    pub fn top(&self, names: &[&str]) -> Result<Option<PathBuf>, LoadError> {
        let found = names.iter().map(|name| self.find(self.root(), name));
        found.filter_map(Result::transpose).next().transpose()
    }

    /// Sorted by their bytes, and without clutter.
    pub fn children(&self, folder: &Path) -> Result<Vec<PathBuf>, LoadError> {
        let entries = fs::read_dir(folder).map_err(|error| self.error(folder, error))?;
        let mut paths: Vec<PathBuf> = (entries.flatten())
            .filter(|entry| !is_clutter(&entry.file_name()))
            .map(|entry| self.contained(entry.path()))
            .collect::<Result<_, _>>()?;
        paths.sort();
        Ok(paths)
    }

    /// Old packages have their authors' names in all sorts of encodings, which harms nothing.
    pub fn text(&self, file: &Path) -> Result<String, LoadError> {
        if !file.is_file() {
            return Err(self.error(file, "this should be a file"));
        }
        let bytes = read_clean(file, LARGEST_SETTINGS).map_err(|error| self.error(file, error))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Whether a program's main file holds this text.
    pub fn mentions(&self, source: &SourcePath, text: &str) -> bool {
        self.text(&source.path).is_ok_and(|own| own.contains(text))
    }

    /// A folder of the cache, for files that the package implies. `key` must tell their content.
    pub fn derived(
        &mut self,
        key: &str,
        fill: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Result<PathBuf, LoadError> {
        let entry = (self.builder.cache).entry("derived", blake3::hash(key.as_bytes()), fill);
        let failure =
            |error| self.error(self.root(), format_args!("cannot use the cache: {error}"));
        let entry = entry.map_err(failure)?;
        let folder = entry.path().to_owned();
        self.problem.cached.push(Arc::new(entry));
        Ok(folder)
    }

    /// A limit that the package does not state keeps its default, with a warning.
    pub fn set_limits(&mut self, time: Option<Duration>, memory: Option<u64>) {
        let limits = &mut self.problem.rules.limits;
        limits.time = time.unwrap_or(limits.time);
        limits.memory = memory.unwrap_or(limits.memory);
        self.pending.lacks_time_limit = time.is_none();
        self.pending.lacks_memory_limit = memory.is_none();
    }

    /// A checker or an interactor with the usual limits.
    pub fn judge_program(&self, source: SourcePath, protocol: Protocol) -> JudgeProgram {
        JudgeProgram {
            name: self.name_of(&source.path),
            source: source.into(),
            protocol,
            args: Vec::new(),
            limits: Limits::OF_JUDGE_PROGRAMS,
            full_points: None,
        }
    }

    /// For files that look like inputs, and that the settings do not name.
    pub fn warn_of_unused(&mut self, files: &[PathBuf]) {
        let names = Vec::from_iter(files.iter().map(|file| self.name_of(file)));
        let warning = format!("not part of any test: {}", listed(&names));
        (self.diagnostics.warnings).extend((!names.is_empty()).then_some(warning));
    }

    pub fn skip(&mut self, file: &Path, reason: impl Into<String>) {
        let name = self.name_of(file);
        self.skipped.entry(reason.into()).or_default().push(name);
    }

    /// Whether the file is in a language that we know. If not, it is skipped.
    pub fn takes_solution(&mut self, source: &SourcePath) -> bool {
        let (path, languages) = (&source.path, self.builder.languages());
        let is_known = |file: &Path| languages.by_ending(file).is_some();
        let mut inside = walkdir::WalkDir::new(path).into_iter().flatten();
        let is_taken = match &source.language {
            Some(name) => languages.named(name).is_ok(),
            None => inside.any(|entry| !entry.file_type().is_dir() && is_known(entry.path())),
        };
        if !is_taken {
            self.skip(path, "not source code in a known language");
        }
        is_taken
    }

    /// Takes it unless it cannot run here. No verdict depends on a validator.
    pub fn add_validator(&mut self, validator: Validator) {
        let validator = self.usable(validator);
        self.authoring.validators.extend(validator);
    }

    /// A subtask of these tests, with the validator that checks only them.
    pub fn add_subtask(
        &mut self,
        name: &str,
        tests: impl Iterator<Item = usize>,
        validator: Option<Validator>,
    ) {
        let names = tests.map(|index| Pattern::Name(self.problem.tests[index].name.clone()));
        let rules = GroupRules {
            name: name.into(),
            tests: names.collect(),
            validators: Vec::from_iter(validator.and_then(|it| self.usable(it))),
            ..GroupRules::default()
        };
        self.authoring.groups.push(rules);
    }

    fn usable(&mut self, validator: Validator) -> Option<Validator> {
        let reason = match self.language_here(&validator.source) {
            Err(error @ BuildError::MissingTool { .. }) => error.to_string(),
            Err(BuildError::Unusable(_)) => "it is not a program in one known language".into(),
            _ => return Some(validator),
        };
        self.skip_validator(&validator.source.path, &reason);
        None
    }

    pub fn skip_validator(&mut self, file: &Path, reason: &str) {
        let notice = format!("the validator {} is skipped: {reason}", self.name_of(file));
        let notices = &mut self.diagnostics.skipped_validators;
        notices.extend((!notices.contains(&notice)).then_some(notice));
    }

    fn language_here(&self, source: &SourcePath) -> Result<String, BuildError> {
        let id = self.builder.gather(source)?.language;
        let language = self.builder.languages().named(&id);
        (self.builder).tool_paths(language.map_err(BuildError::Unusable)?)?;
        Ok(id)
    }

    /// Among the accepted solutions that can run here, the one that `is_model`, or a quick one.
    pub fn choose_reference(&mut self, is_model: impl Fn(&Solution) -> bool) {
        let is_quick = |solution: &Solution| {
            let language = self.builder.languages().by_ending(&solution.source.path);
            language.is_some_and(|language| QUICK_LANGUAGES.contains(&language.id.as_str()))
        };
        let accepted = (self.authoring.solutions.iter()).filter(|solution| solution.is_accepted());
        let mut accepted: Vec<&Solution> = accepted.collect();
        accepted.sort_by_key(|solution| {
            (
                !is_model(solution),
                !is_quick(solution),
                self.builder.languages().yields(&solution.source.path),
            )
        });
        let runs = |solution: &&Solution| self.language_here(&solution.source).is_ok();
        self.authoring.reference = accepted.into_iter().find(runs).cloned();
    }

    pub fn finish(mut self) -> Package {
        for (reason, names) in self.skipped {
            let list = listed(&names);
            self.diagnostics
                .notes
                .push(format!("skipped, as {reason}: {list}"));
        }
        if self.authoring.groups.is_empty() {
            self.authoring.groups = GroupRules::of_package(&self.problem);
        }
        (self.authoring.solutions).sort_by_key(|solution| !solution.is_accepted());
        let sources = self.authoring.solutions.iter().map(|it| it.source.clone());
        self.problem.solution_sources = sources.collect();
        let validators = self.authoring.all_validators().map(|it| &it.source);
        let generators = self.authoring.generators.iter().map(|it| &it.source);
        self.problem.tool_sources = validators.chain(generators).cloned().collect();
        Package {
            problem: self.problem,
            authoring: self.authoring,
            pending: self.pending,
            diagnostics: self.diagnostics,
        }
    }
}

fn listed(names: &[String]) -> String {
    let list = names[..names.len().min(MOST_NAMES_LISTED)].join(", ");
    match names.len().saturating_sub(MOST_NAMES_LISTED) {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}

/// `what` is in the plural.
pub(super) fn unsupported(what: impl Display) -> String {
    format!("{what} are not supported; to judge without them, {WAY_OUT}")
}

/// Whether it names a file with no folder.
pub(super) fn is_file_name(name: &str) -> bool {
    Path::new(name).file_name() == Some(name.as_ref()) && !name.contains('\0')
}

pub(super) fn is_header(path: &Path) -> bool {
    ["h", "hpp"].contains(&ending(path)) && path.is_file()
}

pub(super) fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// Whether `path` is reached through the real folder `folder`, by links or not.
fn holds(folder: &Path, path: &Path) -> bool {
    let mut above = path.ancestors().skip(1);
    folder.is_dir() && above.any(|above| above.canonicalize().is_ok_and(|real| real == folder))
}
