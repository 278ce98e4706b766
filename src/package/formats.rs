//! The formats that a problem comes in: how each is told, and how it is read or why it is not.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use regex::bytes::RegexBuilder;

use super::plain::{TEST_FOLDERS, holds_tests};
use super::reading::{Reading, WAY_OUT};
use super::spec::{self, SPEC_FILE};
use super::{cms, dmoj, hydro, kattis, polygon};
use crate::files::{MIB, child_named, read_clean};
use crate::problem::LoadError;

type Reader = fn(&mut Reading<'_>) -> Result<(), LoadError>;

pub(super) struct Format {
    pub name: &'static str,
    /// Any one of these marks a folder.
    files: &'static [&'static str],
    evidence: Evidence,
    /// `None` for a format that is refused.
    read: Option<Reader>,
}

/// What must hold of a mark, beside its name.
enum Evidence {
    None,
    /// It has a line that starts with this pattern.
    Line(&'static str),
    /// The same, for a file whose name many programs use.
    RareLine(&'static str),
    /// The same, and it lies beside the tests, since other programs may have the line too.
    LineBesideTests(&'static str),
    /// The folder holds this one too.
    Folder(&'static str),
}

/// A top-level key, in YAML, JSON, TOML or INI, that only a judge would have.
const JUDGE_KEY: &str = concat!(
    r#"(\{\s*|(.*[{,])?\s*"|\[+)?((time|mem(ory)?)[_-]?limits?|checker(_type)?|subtasks|"#,
    r#"(test_?)?cases|pretest_test_cases|interact(or|ive)|(in|out)(put_?)?file|"#,
    r#"score(s|_type)|n_input|total_value|nome_breve|user_extra_files)"?\s*[:=\]]"#,
);

const POLYGON: &str = "Polygon";
const CMS: &str = "CMS";
pub(super) const KATTIS: &str = "Kattis";

/// The first that fits a folder is its format.
static FORMATS: &[Format] = &[
    Format {
        name: SPEC_FILE,
        files: &[SPEC_FILE],
        evidence: Evidence::None,
        read: Some(spec::read),
    },
    Format {
        name: "Hydro",
        files: &["problem.yaml"],
        evidence: Evidence::Line("(pid|nSubmit|nAccept):"),
        read: Some(hydro::read),
    },
    Format {
        name: KATTIS,
        files: &[kattis::SPEC_FILE],
        evidence: Evidence::Folder("data"),
        read: Some(kattis::read),
    },
    Format {
        name: "Hydro",
        files: &["problem.yaml"],
        evidence: Evidence::Folder("testdata"),
        read: Some(hydro::read),
    },
    Format {
        name: POLYGON,
        files: &polygon::SPEC_FILES,
        evidence: Evidence::None,
        read: Some(polygon::read),
    },
    Format {
        name: KATTIS,
        files: &[kattis::SPEC_FILE, kattis::DOMJUDGE_FILE, kattis::TIME_FILE],
        evidence: Evidence::None,
        read: Some(kattis::read),
    },
    // The oldest Kattis packages have no file of settings.
    Format {
        name: KATTIS,
        files: &[
            "submissions",
            "output_validator",
            "output_validators",
            "input_validators",
            "input_format_validators",
            "data/testdata.yaml",
            "data/secret/testdata.yaml",
            "data/secret/test_group.yaml",
        ],
        evidence: Evidence::Folder("data/secret"),
        read: Some(kattis::read),
    },
    Format {
        name: CMS,
        files: &cms::SPEC_FILES,
        evidence: Evidence::Line(JUDGE_KEY),
        read: Some(cms::read),
    },
    // Here even a task's name alone implies settings: its files are input.txt and output.txt.
    Format {
        name: CMS,
        files: &cms::SPEC_FILES,
        evidence: Evidence::Folder("input"),
        read: Some(cms::read),
    },
    Format {
        name: CMS,
        files: &cms::SPEC_FILES,
        evidence: Evidence::Folder("gen"),
        read: Some(cms::read),
    },
    Format {
        name: "Terry",
        files: &["task.yaml"],
        evidence: Evidence::Folder("managers"),
        read: None,
    },
    Format {
        name: "task-maker in TOML",
        files: &["task.toml"],
        evidence: Evidence::Line(JUDGE_KEY),
        read: None,
    },
    Format {
        name: "CMS without a task.yaml",
        files: &["task.yml", "task.toml", "gen/GEN", "gen/cases.gen"],
        evidence: Evidence::Folder("input"),
        read: None,
    },
    Format {
        name: "DMOJ",
        files: &dmoj::SPEC_FILES,
        evidence: Evidence::Line(concat!(
            r"(archive|(pretest_)?test_cases|checker|generator|interactive|points|",
            r"signature_grader|custom_judge|file_io|output_limit_length|time_limit):"
        )),
        read: Some(dmoj::read),
    },
    Format {
        name: "Library Checker",
        files: &["info.toml"],
        evidence: Evidence::Line(r"timelimit\s*=|\[\[tests\]\]"),
        read: None,
    },
    Format {
        name: "UOJ or ejudge",
        files: &["problem.conf", "problem.cfg"],
        evidence: Evidence::Line(r"(n_tests|time_limit|memory_limit|use_builtin_|test_pat)"),
        read: None,
    },
    Format {
        name: "Luogu",
        files: &["config.yaml", "config.yml"],
        evidence: Evidence::LineBesideTests(r"\S+\.in:\s*$"),
        read: None,
    },
    Format {
        name: "Hydro",
        files: &hydro::CONFIG_FILES,
        evidence: Evidence::LineBesideTests(concat!(
            r#"\{?\s?(time|memory)\s*[:=]\s*['"]?[\d.]+ ?(m?s|[kmg]i?b?)?['"]?\s*([,}#]|$)|"#,
            r"filename:\s*[\w-]+\s*$|type:\s*(interactive|communication|submit_answer)|",
            r"[^|\s]+\.\w+\|[^|\s]+\.\w+\||(cases|interactor|(user|judge)_extra_files):"
        )),
        read: Some(hydro::read),
    },
    Format {
        name: "Hydro",
        files: &hydro::CONFIG_FILES,
        evidence: Evidence::RareLine("(subtasks|checker_type):"),
        read: Some(hydro::read),
    },
    Format {
        name: "another judge",
        files: &[
            "config.yaml",
            "config.yml",
            "config.ini",
            "config.json",
            "data.yml",
            "task.yml",
            "problem.yml",
            "problem.json",
            "problem.rbx.yml",
        ],
        evidence: Evidence::LineBesideTests(JUDGE_KEY),
        read: None,
    },
];

/// The entries of a folder by their names in lower case. It may hold very many, so it is read once.
type Listing = HashMap<OsString, PathBuf>;

impl Format {
    /// The file that marks `folder` as being in this format.
    fn mark_in(&self, folder: &Path, listing: &Listing) -> Option<PathBuf> {
        let find = |name: &str| {
            let mut parts = name.split('/');
            let top = listing.get(OsStr::new(parts.next()?))?.clone();
            parts.try_fold(top, |above, part| child_named(&above, part))
        };
        if let Evidence::Folder(name) = self.evidence {
            find(name).filter(|it| it.is_dir())?;
        }
        let is_always_at_top = matches!(self.name, SPEC_FILE | KATTIS | POLYGON);
        let test_folders = TEST_FOLDERS.into_iter().filter(|_| !is_always_at_top);
        let among_tests = (test_folders.filter_map(find))
            .flat_map(|tests| self.files.iter().map(move |name| tests.join(name)))
            .filter(|file| file.is_file());
        let at_top = self.files.iter().filter_map(|name| find(name));
        at_top.chain(among_tests).find(|mark| match self.evidence {
            Evidence::None | Evidence::Folder(_) => true,
            Evidence::Line(pattern) | Evidence::RareLine(pattern) => has_line(mark, pattern),
            Evidence::LineBesideTests(pattern) => has_line(mark, pattern) && holds_tests(folder),
        })
    }
}

fn has_line(file: &Path, pattern: &str) -> bool {
    let text = file.is_file().then(|| read_clean(file, 16 * MIB).ok());
    text.flatten().is_some_and(|text| {
        let regex = RegexBuilder::new(&format!("(?mi)^(?:{pattern})"))
            .unicode(false)
            .build();
        regex.expect("the pattern is valid").is_match(&text)
    })
}

/// With the file that marks it. `None` for a plain folder.
pub(super) fn format_of(folder: &Path) -> Option<(&'static Format, PathBuf)> {
    let entries = folder.read_dir().ok()?.flatten();
    let listing = entries
        .map(|it| (it.file_name().to_ascii_lowercase(), it.path()))
        .collect();
    (FORMATS.iter()).find_map(|format| Some((format, format.mark_in(folder, &listing)?)))
}

pub(super) fn is_marked(folder: &Path) -> bool {
    format_of(folder).is_some()
}

/// The names of the files that are seldom anything but a problem's settings.
pub(super) fn marks() -> Vec<&'static str> {
    let is_telling = |it: &&Format| matches!(it.evidence, Evidence::None | Evidence::Line(_));
    let telling = FORMATS.iter().filter(is_telling);
    telling.flat_map(|format| format.files).copied().collect()
}

pub(super) fn read(reading: &mut Reading<'_>) -> Result<(), LoadError> {
    let Some((format, mark)) = format_of(reading.root()) else {
        tracing::info!("{} is a plain folder", reading.problem.path.display());
        spec::read(reading)?;
        let root = reading.root().to_owned();
        kattis::add_tagged_sources(reading, &root);
        return Ok(());
    };
    let (shown, name) = (reading.problem.shown(&mark), format.name);
    tracing::info!("{} marks the format {name}", shown.display());
    let read = format.read.ok_or_else(|| {
        let reason = format!(
            "these are settings for {name}, which are not supported and may change limits, \
             points, files or the checker; {WAY_OUT}"
        );
        LoadError::at(&shown, reason)
    })?;
    reading.mark = mark;
    read(reading)
}
