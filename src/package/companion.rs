//! A problem as the Competitive Companion extension sends it, and as cph saves it in a `.prob` file.

use std::fmt::Write;
use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::spec::SPEC_FILE;
use crate::files::{MIB, Size, Time, ending, read_clean};
use crate::problem::LoadError;
use crate::program::{Builder, CacheEntry};

pub(crate) const LARGEST_MESSAGE: u64 = 64 * MIB;
const MOST_SAMPLES: usize = 10_000;

/// The fields that are left out, such as Java's class names, bear on no verdict.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CompanionProblem {
    pub name: String,
    #[serde(default)]
    url: String,
    #[serde(default)]
    interactive: bool,
    /// In MB, and null where the page's limit was not understood.
    memory_limit: Option<f64>,
    /// In milliseconds.
    time_limit: Option<f64>,
    pub tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
    /// Only from cph.
    src_path: Option<String>,
    custom_checker_path: Option<String>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Sample {
    input: String,
    output: String,
}

/// A problem alone, or all those of a contest.
#[derive(Debug, Deserialize)]
pub(crate) struct Batch {
    pub id: String,
    pub size: usize,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Stream {
    #[serde(alias = "stdin", alias = "stdout")]
    Standard,
    File {
        #[serde(rename = "fileName")]
        name: String,
    },
    /// The newest file whose name fits a pattern.
    Regex,
}

impl CompanionProblem {
    pub fn parse(json: &[u8]) -> Result<Self, String> {
        let mut problem: Self = serde_json::from_slice(json).map_err(|it| it.to_string())?;
        // cph starts a problem with a blank test.
        (problem.tests).retain(|it| !it.input.trim().is_empty() || !it.output.trim().is_empty());
        if problem.tests.len() > MOST_SAMPLES {
            return Err(format!("it has more than {MOST_SAMPLES} tests"));
        }
        Ok(problem)
    }

    pub fn time_limit(&self) -> Option<Time> {
        format!("{}ms", self.time_limit?.round()).parse().ok()
    }

    pub fn memory_limit(&self) -> Option<Size> {
        self.memory_limit?.to_string().parse().ok()
    }

    /// What its folder cannot express.
    pub fn remarks(&self) -> Vec<&'static str> {
        let remarks = [
            (
                self.interactive,
                "it is interactive, so its samples are in attachments/ and are no tests; \
                 write an interactor and inputs for it",
            ),
            (
                matches!(self.input, Some(Stream::Regex)),
                "its judge hands the input over in a downloaded file; here it is standard input",
            ),
            (
                self.time_limit().is_none() || self.memory_limit().is_none(),
                "the page gave no usable limit of time or of memory, so the default stands for it",
            ),
        ];
        (remarks
            .into_iter()
            .filter_map(|(is_so, it)| is_so.then_some(it)))
        .collect()
    }

    /// The samples' files, by their paths in the problem's folder.
    pub fn sample_files(&self) -> impl Iterator<Item = (String, &str)> {
        let folder = if self.interactive {
            "attachments"
        } else {
            "tests/sample"
        };
        (1..).zip(&self.tests).flat_map(move |(number, sample)| {
            [("in", &sample.input), ("ans", &sample.output)]
                .map(|(ending, text)| (format!("{folder}/{number}.{ending}"), text.as_str()))
        })
    }

    /// Fills an empty folder.
    pub fn write_into(&self, folder: &Path) -> io::Result<()> {
        for (name, text) in self.sample_files() {
            let path = folder.join(name);
            std::fs::create_dir_all(path.with_file_name(""))?;
            std::fs::write(path, text)?;
        }
        std::fs::write(folder.join(SPEC_FILE), self.spec())
    }

    /// The first lines of its `problem.toml`, which tell it from other problems.
    pub fn heading(&self) -> String {
        let name = format!("name = {}\n", toml::Value::from(self.name.trim()));
        match self.url.replace(char::is_control, "") {
            url if url.is_empty() => name,
            url => format!("# {url}\n{name}"),
        }
    }

    fn spec(&self) -> String {
        let time = (self.time_limit()).map(|Time(time)| format!("{}ms", time.as_millis()));
        let memory = self.memory_limit().and(self.memory_limit);
        let file = |stream: &Option<Stream>| match stream {
            Some(Stream::File { name }) => Some(name.clone()),
            _ => None,
        };
        let is_downloaded = matches!(self.input, Some(Stream::Regex));
        let tables = [
            (
                "limits",
                [
                    ("time", time),
                    ("memory", memory.map(|it| format!("{it}MiB"))),
                ],
            ),
            (
                "files",
                [
                    ("input", file(&self.input)),
                    ("output", file(&self.output).filter(|_| !is_downloaded)),
                ],
            ),
        ];
        let mut spec = self.heading();
        for (table, keys) in tables {
            let given = keys.into_iter().filter_map(|(key, it)| Some((key, it?)));
            for (place, (key, value)) in given.enumerate() {
                if place == 0 {
                    let _ = write!(spec, "\n[{table}]\n");
                }
                let _ = writeln!(spec, "{key} = {}", toml::Value::from(value));
            }
        }
        spec
    }
}

pub(super) fn is_saved_problem(path: &Path) -> bool {
    ending(path).eq_ignore_ascii_case("prob") && path.is_file()
}

fn read_saved(path: &Path) -> Result<(CompanionProblem, blake3::Hash), String> {
    let json = read_clean(path, LARGEST_MESSAGE).map_err(|it| it.to_string())?;
    Ok((CompanionProblem::parse(&json)?, blake3::hash(&json)))
}

/// Lays a `.prob` file out as a problem's folder in the cache. Also returns the problem's name.
pub(super) fn unpack(path: &Path, builder: &Builder) -> Result<(CacheEntry, String), LoadError> {
    let (problem, digest) = read_saved(path)
        .map_err(|it| LoadError::at(path, format_args!("this is no problem of cph's: {it}")))?;
    let has_checker = (problem.custom_checker_path.iter()).any(|it| !it.trim().is_empty());
    let refusals = [
        (
            has_checker,
            "it has a custom checker, whose protocol is not supported",
        ),
        (
            problem.interactive,
            "it is interactive, and holds no interactor",
        ),
        (problem.tests.is_empty(), "it holds no tests yet"),
    ];
    if let Some((_, reason)) = refusals.iter().find(|(is_so, _)| *is_so) {
        return Err(LoadError::at(path, reason));
    }
    let entry = (builder.cache).entry("packages", digest, |draft| problem.write_into(draft));
    let entry = entry.map_err(|it| LoadError::at(path, format_args!("cannot unpack it: {it}")))?;
    Ok((entry, problem.name))
}

/// The file in which cph keeps a source's tests: `.cph/.NAME_HASH.prob` beside it.
///
/// The hash is of the source's whole path, so a folder that has moved may hold several. The one
/// that names this path is taken, or else the only one.
pub(super) fn saved_problem_of(source: &Path) -> Option<PathBuf> {
    const HASH_LENGTH: usize = 32;
    let start = format!(".{}_", source.file_name()?.to_str()?);
    let is_its = |path: &PathBuf| {
        let hash = (path.file_stem()?.to_str()?).strip_prefix(&start)?;
        (hash.len() == HASH_LENGTH && is_saved_problem(path)).then_some(())
    };
    let entries = source.with_file_name(".cph").read_dir().ok()?.flatten();
    let mut found = Vec::from_iter(
        entries
            .map(|it| it.path())
            .filter(|it| is_its(it).is_some()),
    );
    if found.len() > 1 {
        let real = source.canonicalize().ok()?;
        let named = |file: &PathBuf| std::fs::canonicalize(read_saved(file).ok()?.0.src_path?).ok();
        found.retain(|file| named(file).is_some_and(|it| it == real));
    }
    found.pop().filter(|_| found.is_empty())
}
