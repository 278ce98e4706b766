//! Chooses, among one author's files, the program for a problem. Where it would have to guess, it
//! says so instead.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::Path;

use regex::bytes::Regex;

use super::holdings::{Held, Holdings, MOST_SOURCE_BYTES, is_zip, too_large};
use super::notices::listed;
use crate::files::{Likeness, Naming, ending, read_clean};
use crate::problem::Problem;
use crate::program::{Applies, Builder, Bundle, ExtraFile, Language, Reach, Source, SourcePath};
use crate::results::Obstacle;

/// More sources than this for one problem are a copied library or a build folder.
const MOST_SOURCES: usize = 500;

/// What an author handed in for one problem.
pub(super) struct Handin {
    /// The main file's path from the top of the class. Empty where there is none.
    pub name: String,
    pub program: Result<Bundle, (Obstacle, String)>,
    /// Other files that might have been meant as the program.
    pub passed_over: Vec<String>,
}

pub(super) struct Picker<'a> {
    naming: &'a Naming,
    builder: &'a Builder,
    held: &'a [Held],
    ignored: &'a [String],
    sources: Vec<Candidate<'a>>,
}

struct Candidate<'a> {
    held: &'a Held,
    language: &'a Language,
    claim: Option<Claim>,
    text: OnceCell<Vec<u8>>,
}

/// That a file is for a problem.
#[derive(Clone, Copy)]
struct Claim {
    problem: usize,
    likeness: Likeness,
    /// How many of the file's names lead to the one that tells.
    depth: usize,
}

impl<'a> Picker<'a> {
    pub fn new(holdings: &'a Holdings<'_>, naming: &'a Naming, builder: &'a Builder) -> Self {
        let held: &[Held] = &holdings.files;
        let candidate = |held: &'a Held| {
            Some(Candidate {
                language: builder.languages().by_ending(&held.path)?,
                claim: claim(held, naming),
                text: OnceCell::new(),
                held,
            })
        };
        let sources: Vec<Candidate<'a>> = held.iter().filter_map(candidate).collect();
        Self {
            naming,
            builder,
            held,
            ignored: &holdings.ignored,
            sources,
        }
    }

    pub fn pick(&self, index: usize, problem: &Problem) -> Handin {
        let scope: Vec<&Candidate<'_>> = self.scope(index);
        let chosen = match scope.len() {
            0 => Err(self.absence(index)),
            1..=MOST_SOURCES => self.main_among(&scope, index),
            count => Err((
                Obstacle::Unusable,
                format!("there are {count} source files, and the limit is {MOST_SOURCES}"),
            )),
        };
        match chosen {
            Ok(main) => {
                let program = (self.bundle(main, &scope, problem)).map_err(|(obstacle, reason)| {
                    (obstacle, format!("{} {reason}", main.held.shown))
                });
                Handin {
                    name: main.held.shown.clone(),
                    passed_over: self.passed_over(
                        main,
                        program.as_ref().unwrap_or(&Bundle::default()),
                        index,
                    ),
                    program,
                }
            }
            Err(obstacle) => Handin {
                name: String::new(),
                program: Err(obstacle),
                passed_over: Vec::new(),
            },
        }
    }

    /// A name is only a hint: `sum_final.py` may be the work, and `sum.py` the template.
    fn passed_over(&self, main: &Candidate<'a>, bundle: &Bundle, problem: usize) -> Vec<String> {
        let is_open = |claim: Option<Claim>| claim.is_none_or(|claim| claim.problem == problem);
        let is_rival = |one: &&Candidate<'a>| {
            !std::ptr::eq(*one, main)
                && is_open(one.claim)
                && !is_tooling(one.held)
                && (ending(&one.held.path) != "sh" || one.language.id == main.language.id)
                && !one.text().trim_ascii().is_empty()
                && !bundle.files.values().any(|text| text == one.text())
                && (one
                    .language
                    .main_finder()
                    .filter(|_| one.language.links_sources()))
                .is_none_or(|finder| finder.is_match(one.text()))
        };
        let sources = self.sources.iter().take(MOST_SOURCES).filter(is_rival);
        let zips = (self.held.iter())
            .filter(|held| is_zip(&held.path) && is_open(claim(held, self.naming)));
        (sources.map(|one| one.held).chain(zips))
            .map(|held| held.shown.clone())
            .collect()
    }

    /// The sources that are named after the problem, or lie in a folder that is.
    fn scope(&self, problem: usize) -> Vec<&Candidate<'a>> {
        let named = |likeness: Likeness| -> Vec<&Candidate<'a>> {
            let fits = |claim: Claim| (claim.problem, claim.likeness) == (problem, likeness);
            self.sources
                .iter()
                .filter(|one| one.claim.is_some_and(fits))
                .collect()
        };
        let is_written =
            |one: &&Candidate<'a>| one.held.flaw.is_some() || !one.text().trim_ascii().is_empty();
        let exact: Vec<&Candidate<'a>> = named(Likeness::Same);
        if exact.iter().take(MOST_SOURCES).any(is_written) {
            return exact;
        }
        // Any that bear the name are templates, and the work may be under another.
        let mut wider: Vec<&Candidate<'a>> = match self.naming.ids().len() {
            1 => self.sources.iter().collect(),
            _ => named(Likeness::Within),
        };
        if !exact.is_empty() {
            wider.retain(|one| !one.is_claimed_in_full() && !is_tooling(one.held));
        }
        if wider.is_empty() { exact } else { wider }
    }

    fn absence(&self, problem: usize) -> (Obstacle, String) {
        let is_open =
            |held: &&Held| claim(held, self.naming).is_none_or(|claim| claim.problem == problem);
        let others: Vec<&Held> = self.held.iter().filter(is_open).collect();
        if let Some((held, flaw)) = others
            .iter()
            .find_map(|held| Some((held, held.flaw.as_ref()?)))
        {
            return (Obstacle::Unusable, format!("{} {flaw}", held.shown));
        }
        let id: &str = &self.naming.ids()[problem];
        let strays: Vec<&str> = (self.sources.iter().filter(|one| one.claim.is_none()))
            .map(|one| one.held.shown.as_str())
            .collect();
        let others: Vec<&str> = others.iter().map(|held| held.shown.as_str()).collect();
        let reason: String = if !strays.is_empty() {
            format!(
                "no source file or folder is named {id}; not named after any problem: {}",
                listed(&strays)
            )
        } else if let Some(zip) = others.iter().find(|name| is_zip(name.as_ref())) {
            format!("no source file is for {id}, and {zip} was not opened; unpack it")
        } else if !others.is_empty() {
            format!(
                "no source file for {id} in a known language, only {}",
                listed(&others)
            )
        } else if self.held.is_empty() && self.ignored.is_empty() {
            "nothing was handed in".into()
        } else {
            format!("no file is for {id}")
        };
        match self.ignored {
            [] => (Obstacle::Missing, reason),
            ignored => (
                Obstacle::Missing,
                format!("{reason}; ignored folders: {}", listed(ignored)),
            ),
        }
    }

    fn main_among<'s>(
        &'s self,
        scope: &[&'s Candidate<'a>],
        problem: usize,
    ) -> Result<&'s Candidate<'a>, (Obstacle, String)> {
        let mut left: Vec<&Candidate<'a>> = scope.to_vec();
        // A script beside sources builds or tests them, and a template was left empty.
        narrow(&mut left, |one| ending(&one.held.path) != "sh");
        let is_problem = |one: &Candidate<'_>| self.naming.with_id(one.held.stem()).is_some();
        narrow(&mut left, |one| is_problem(one) || !is_tooling(one.held));
        narrow(&mut left, |one| {
            scope.len() == 1 || !one.text().trim_ascii().is_empty()
        });
        let places: BTreeSet<&[String]> = left.iter().map(|one| one.place()).collect();
        let languages: BTreeSet<&str> = left.iter().map(|one| one.language.id.as_str()).collect();
        // `a.cpp` and `a/main.cpp` are two submissions, whatever else their names say.
        if left.len() > 1
            && (places.len() == 1
                || self.naming.ids().len() == 1 && left.iter().all(|one| !one.is_claimed_in_full()))
        {
            let finder: Option<Regex> = left[0]
                .language
                .main_finder()
                .filter(|_| languages.len() == 1);
            let has_main = |one: &Candidate<'_>| {
                finder
                    .as_ref()
                    .is_some_and(|finder| finder.is_match(one.text()))
            };
            let is_named = |one: &Candidate<'_>, likeness| {
                self.naming.problem_of(one.held.stem()) == Some((problem, likeness))
            };
            if left[0].language.links_sources() {
                narrow(&mut left, has_main);
            }
            narrow(&mut left, |one| is_named(one, Likeness::Same));
            narrow(&mut left, |one| one.is_called(&["main", "__main__"]));
            narrow(&mut left, |one| one.is_called(&["solution", "sol"]));
            narrow(&mut left, |one| is_named(one, Likeness::Within));
            if left.len() > 1 && languages.len() == 1 {
                let imported: BTreeSet<&[u8]> = left.iter().flat_map(|one| one.imports()).collect();
                narrow(&mut left, |one| {
                    !imported.contains(one.held.stem().as_bytes())
                });
            }
        }
        match left[..] {
            [only] => Ok(self.driver_of(only).unwrap_or(only)),
            _ => {
                let names: Vec<&str> = left.iter().map(|one| one.held.shown.as_str()).collect();
                let id: &str = &self.naming.ids()[problem];
                Err((
                    Obstacle::Ambiguous,
                    format!(
                        "any of these could be the program for {id}: {}; keep one",
                        listed(&names)
                    ),
                ))
            }
        }
    }

    /// `main.c`, where the file that is named after the problem holds only functions for it.
    fn driver_of(&self, chosen: &Candidate<'a>) -> Option<&Candidate<'a>> {
        let driver: &Candidate<'a> = self.sources.iter().find(|one| {
            one.is_called(&["main"])
                && one.is_neighbour_of(chosen)
                && one.held.path != chosen.held.path
        })?;
        let finder: Regex = chosen
            .language
            .main_finder()
            .filter(|_| chosen.language.links_sources())?;
        (!finder.is_match(chosen.text())
            && words(driver.text()).any(|word| word == chosen.held.stem().as_bytes()))
        .then_some(driver)
    }

    /// The other sources that the compiler must be given: those of the problem's own folder, and
    /// neighbours that the program mentions. Another program is never one.
    fn companions<'s>(
        &'s self,
        main: &'s Candidate<'a>,
        scope: &[&'s Candidate<'a>],
    ) -> Vec<&'s Candidate<'a>> {
        let in_scope = |one: &Candidate<'_>| scope.iter().any(|other| std::ptr::eq(*other, one));
        let mut waiting: Vec<&Candidate<'a>> = (self.sources.iter())
            .filter(|one| !std::ptr::eq(*one, main) && one.language.id == main.language.id)
            .filter(|one| in_scope(one) || one.claim.is_none() && one.is_neighbour_of(main))
            .filter(|one| !is_tooling(one.held))
            .take(MOST_SOURCES)
            .collect();
        if waiting.is_empty() || !main.language.links_sources() {
            return Vec::new();
        }
        let finder: Option<Regex> = main.language.main_finder();
        let included: BTreeSet<&[u8]> = (waiting.iter().chain([&main]))
            .flat_map(|one| one.included())
            .collect();
        waiting.retain(|one| {
            one.held.flaw.is_none()
                && !finder
                    .as_ref()
                    .is_some_and(|finder| finder.is_match(one.text()))
                && !included.contains(one.file_name().as_bytes())
        });
        let mut taken: Vec<&Candidate<'a>> = vec![main];
        taken.extend(waiting.extract_if(.., |one| in_scope(one)));
        let mut next: usize = 0;
        while let Some(reader) = taken.get(next).filter(|_| !waiting.is_empty()) {
            let mentioned: BTreeSet<&[u8]> = words(reader.text()).collect();
            taken.extend(
                waiting.extract_if(.., |one| mentioned.contains(one.held.stem().as_bytes())),
            );
            next += 1;
        }
        taken.split_off(1)
    }

    /// A reason follows the main file's name.
    fn bundle(
        &self,
        main: &Candidate<'a>,
        scope: &[&Candidate<'a>],
        problem: &Problem,
    ) -> Result<Bundle, (Obstacle, String)> {
        let unusable = |reason: String| (Obstacle::Unusable, reason);
        if let Some(flaw) = &main.held.flaw {
            return Err(unusable(flaw.clone()));
        }
        if main.text().starts_with(b"\x7fELF") {
            return Err(unusable("is a compiled program; hand in its source".into()));
        }
        let source = SourcePath {
            extra: self.extra_files(main, &self.companions(main, scope)),
            reach: Reach::Within(main.held.home.clone()),
            ..SourcePath::new(&main.held.path)
        };
        let Source::Path(source) = problem.as_submission(&source) else {
            unreachable!("a path stays a path");
        };
        let bundle: Bundle = self.builder.gather(&source).map_err(|error| {
            let reason: String = error.to_string();
            match reason.strip_prefix(&format!("{} ", main.held.path.display())) {
                Some("is empty") => (Obstacle::Empty, "is empty".into()),
                Some(reason) => unusable(reason.into()),
                None => unusable(format!("cannot be used: {reason}")),
            }
        })?;
        match bundle.files.values().map(Vec::len).sum::<usize>() as u64 {
            ..=MOST_SOURCE_BYTES => Ok(bundle),
            _ => Err(unusable(format!("with what it includes {}", too_large()))),
        }
    }

    /// The companions, with the headers that they include.
    fn extra_files(&self, main: &Candidate<'a>, companions: &[&Candidate<'a>]) -> Vec<ExtraFile> {
        let folder: &Path = main.held.path.parent().unwrap_or(&main.held.home);
        let is_header = |held: &&Held| {
            !companions.is_empty()
                && held.flaw.is_none()
                && main.language.is_source_or_header(&held.path)
                && !main.language.is_source(&held.path)
                && (held.path.starts_with(folder)
                    || companions
                        .iter()
                        .any(|one| one.held.path.parent() == held.path.parent()))
        };
        let extra = |held: &Held| {
            let name = (held.path.strip_prefix(folder).ok().map(Path::as_os_str))
                .or(held.path.file_name());
            ExtraFile {
                name: name.unwrap_or_default().to_string_lossy().into_owned(),
                path: held.path.clone(),
                applies: Applies::Always,
            }
        };
        let headers = self.held.iter().filter(is_header);
        companions
            .iter()
            .map(|one| one.held)
            .chain(headers)
            .map(extra)
            .collect()
    }
}

impl Candidate<'_> {
    /// Empty if it cannot be read, which gathering it will report.
    fn text(&self) -> &[u8] {
        self.text.get_or_init(|| match self.held.flaw {
            None => read_clean(&self.held.path, MOST_SOURCE_BYTES).unwrap_or_default(),
            Some(_) => Vec::new(),
        })
    }

    fn file_name(&self) -> &str {
        self.held.names.last().map_or("", String::as_str)
    }

    fn is_called(&self, stems: &[&str]) -> bool {
        stems
            .iter()
            .any(|stem| self.held.stem().eq_ignore_ascii_case(stem))
    }

    fn is_claimed_in_full(&self) -> bool {
        self.claim
            .is_some_and(|claim| claim.likeness == Likeness::Same)
    }

    /// The file or folder that is named after the problem.
    fn place(&self) -> &[String] {
        &self.held.names[..self.claim.map_or(0, |claim| claim.depth)]
    }

    fn is_neighbour_of(&self, other: &Self) -> bool {
        self.language.id == other.language.id && self.held.path.parent() == other.held.path.parent()
    }

    fn lines_with(&self, keywords: &'static [&str]) -> impl Iterator<Item = &[u8]> {
        let is_keyword = |word: &[u8]| keywords.iter().any(|keyword| keyword.as_bytes() == word);
        (self.text().split(|byte| *byte == b'\n')).filter(move |line| words(line).any(is_keyword))
    }

    /// The words among which are the modules that it uses.
    fn imports(&self) -> impl Iterator<Item = &[u8]> {
        let lines = self.lines_with(&["import", "include", "require", "mod"]);
        lines
            .flat_map(words)
            .filter(|word| *word != self.held.stem().as_bytes())
    }

    /// The file names in its `#include` lines. Such a file must not be compiled a second time.
    fn included(&self) -> impl Iterator<Item = &[u8]> {
        (self.lines_with(&["include"])).flat_map(|line| line.split(|byte| b"\"<>/".contains(byte)))
    }
}

/// The surest of the file's names tells, and of equally sure ones the outermost.
fn claim(held: &Held, naming: &Naming) -> Option<Claim> {
    if let Some(problem) = held.problem {
        return Some(Claim {
            problem,
            likeness: Likeness::Same,
            depth: 0,
        });
    }
    let folders = held.names.split_last()?.1.iter().map(String::as_str);
    let claims = folders
        .chain([held.stem()])
        .zip(1..)
        .filter_map(|(name, depth)| {
            let (problem, likeness) = naming.problem_of(name)?;
            Some(Claim {
                problem,
                likeness,
                depth,
            })
        });
    claims.min_by_key(|claim| claim.likeness)
}

/// Unit tests and build scripts.
fn is_tooling(held: &Held) -> bool {
    let (stem, lower) = (held.stem(), held.stem().to_lowercase());
    ["test", "tests", "setup", "conftest", "build", "__init__"].contains(&lower.as_str())
        || lower.starts_with("test_")
        || lower.ends_with("_test")
        || lower.ends_with(".test")
        || stem.ends_with("Test")
}

/// Keeps those that pass, unless none does.
fn narrow<'s, 'a>(left: &mut Vec<&'s Candidate<'a>>, test: impl Fn(&Candidate<'a>) -> bool) {
    let kept: Vec<&'s Candidate<'a>> = left.iter().copied().filter(|one| test(one)).collect();
    if !kept.is_empty() {
        *left = kept;
    }
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let words = text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    words.filter(|word| !word.is_empty())
}
