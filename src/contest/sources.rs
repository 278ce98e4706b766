//! Finds a submission's files in the package, and gathers them into a program.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use super::endpoints::Endpoints;
use super::languages::{Dialect, dialect};
use super::object::Object;
use super::package::{Package, children};
use crate::class::{is_disk_full, scratch};
use crate::files::{MIB, Zip, ZipLimits, ending};
use crate::problem::Problem;
use crate::program::{BuildError, Builder, Bundle, Reach, Source, SourcePath};
use crate::results::{AttemptRecord, Obstacle};

const ZIP_LIMITS: ZipLimits = ZipLimits {
    bytes: 64 * MIB,
    entries: 2000,
};

/// `Obstacle::Missing` stands for all that the package is to blame for, and is no verdict.
type Gathered = Result<Bundle, (Obstacle, String)>;

pub(super) struct Sources<'a> {
    package: &'a Package,
    builder: &'a Builder,
    submissions: HashMap<&'a str, &'a Object>,
    languages: HashMap<&'a str, &'a Object>,
    /// What each problem adds to a submission.
    templates: Vec<SourcePath>,
}

fn missing(reason: impl Into<String>) -> (Obstacle, String) {
    (Obstacle::Missing, reason.into())
}

impl<'a> Sources<'a> {
    pub fn new(
        package: &'a Package,
        endpoints: &'a Endpoints,
        builder: &'a Builder,
        problems: impl Iterator<Item = &'a Problem>,
    ) -> Self {
        let template = |problem: &Problem| match problem.as_submission(&SourcePath::default()) {
            Source::Path(template) => template,
            _ => unreachable!("a path stays a path"),
        };
        Self {
            submissions: endpoints.all("submissions").into_iter().collect(),
            languages: endpoints.all("languages").into_iter().collect(),
            templates: problems.map(template).collect(),
            package,
            builder,
        }
    }

    /// `problem` is an index into the problems. Reasons name no submission, so that equal ones can
    /// be told once.
    pub fn gather(&self, attempt: &AttemptRecord, problem: usize) -> Gathered {
        let id = (attempt.language.as_deref()).ok_or_else(|| missing("it has no `language_id`"))?;
        let listed = self.languages.get(id).copied();
        let dialect = dialect(id, listed, self.builder.languages()).ok_or_else(|| {
            missing(format!(
                "the language {id} is not known; add it to the config file under that key"
            ))
        })?;
        let object = self.submissions[&attempt.id[..]];
        let place = self.place(&attempt.id, object).ok_or_else(|| {
            missing("its source is missing, and belongs in submissions/ID/files.zip")
        })?;
        let mut source = SourcePath {
            // CLICS gives C and C++ no entry point.
            entry: (object.text("entry_point"))
                .filter(|_| !["c", "cpp"].contains(&&dialect.language.id[..])),
            ..self.templates[problem].clone()
        };
        let unpacked;
        source.path = if place.is_dir() {
            place
        } else {
            unpacked = self.unpack(&place).map_err(|error| {
                let is_ours = is_disk_full(&error);
                let obstacle = if is_ours {
                    Obstacle::JudgeError
                } else {
                    Obstacle::Missing
                };
                (obstacle, format!("its zip cannot be unpacked: {error}"))
            })?;
            unpacked.path().to_owned()
        };
        let folder = source.path.display().to_string();
        self.bundle(source, &dialect).map_err(|error| match error {
            BuildError::Refused(said) => (Obstacle::CompileError, said),
            BuildError::Unusable(reason) => missing(
                reason
                    .replace(&format!("{folder}/"), "")
                    .replace(&folder, "it"),
            ),
            other => (Obstacle::JudgeError, other.to_string()),
        })
    }

    /// Its zip, or the folder in which its sources lie loose. A URL is never fetched.
    fn place(&self, id: &str, object: &Object) -> Option<PathBuf> {
        let named = object
            .inner("files")
            .filter_map(|file| file.text("filename"));
        let mut zips = (named.chain(["files.zip".into()]))
            .flat_map(|name| self.package.entries(&["submissions", id, &name]))
            .chain(self.package.entries(&["submissions", &format!("{id}.zip")]));
        let is_zip = |path: &PathBuf| ending(path).eq_ignore_ascii_case("zip") && path.is_file();
        zips.find(is_zip).or_else(|| {
            let folder = self.package.entries(&["submissions", id]).pop()?;
            let files = children(&folder);
            match Vec::from_iter(files.iter().filter(|it| is_zip(it)))[..] {
                [only] => Some(only.clone()),
                _ => (!files.is_empty()).then_some(folder),
            }
        })
    }

    fn unpack(&self, path: &Path) -> io::Result<tempfile::TempDir> {
        let zip = Zip::open(path, self.builder.zip_encoding)?;
        zip.check_names()?;
        let folder = scratch()?;
        zip.unpack(&folder.path().canonicalize()?, ZIP_LIMITS)?;
        Ok(folder)
    }

    fn bundle(&self, mut source: SourcePath, dialect: &Dialect<'_>) -> Result<Bundle, BuildError> {
        let language = dialect.language;
        source.flags = dialect
            .standard
            .map(SourcePath::standard_flag)
            .into_iter()
            .collect();
        source.reach = Reach::Folder(source.path.clone());
        // The team chose the language, so a lone file is in it whatever it is called.
        if let [only] = &children(&source.path)[..]
            && only.is_file()
            && !only.is_symlink()
            && !language.is_source_or_header(only)
        {
            source.path.clone_from(only);
        }
        // PyPy takes over only from a language that nobody has named.
        if language.id == "python"
            && let Some(context) = &mut source.problem
        {
            context.prefers_pypy = dialect.uses_pypy.unwrap_or(context.prefers_pypy);
            if context.prefers_pypy
                && let Ok(bundle) = self.builder.gather(&source)
                && bundle.may_need_cpython
            {
                return Ok(bundle);
            }
        }
        source.language = Some(language.id.clone());
        self.builder.gather(&source)
    }
}
