//! Decides which folders hold a problem's tests, and accounts for every file in them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::layout::Layout;
use super::listing::{DEEPEST, File, is_same_text, list};
use super::naming::{self, Role, TEST_FOLDERS, is_sample, is_test_folder};
use super::pairing::{Leftover, Pair, Paired, without_ending};
use crate::files::child_named;
use crate::problem::diagnostic::Diagnostic;
use crate::problem::error::LoadError;
use crate::problem::model::Test;

/// A folder that may be anyone's home is searched further only where it shows tests.
const SHALLOW: usize = 3;

/// What lies in these is there for another purpose, though it may be named like a test.
const NOT_TESTS: [&str; 5] = ["solutions", "submissions", "generators", "target", "venv"];
const FOR_PEOPLE: [&str; 3] = ["attachments", "statement", "statements"];

/// A folder with one of these is a problem or a report of its own.
const MARKS: [&str; 5] = [
    "problem.toml",
    "problem.yaml",
    "problem.xml",
    "results.json",
    "journal.jsonl",
];

#[derive(Debug, Default)]
pub(crate) struct Discovered {
    /// Where a new test belongs.
    pub folder: PathBuf,
    /// Those with no answer too.
    pub tests: Vec<Test>,
    pub orphans: Vec<PathBuf>,
}

struct Search<'a> {
    root: &'a Path,
    layout: &'a Layout,
    found: Discovered,
    diagnostics: Vec<Diagnostic>,
    /// Files and folders that have been dealt with.
    done: HashSet<PathBuf>,
    names: HashSet<String>,
    strays: Vec<PathBuf>,
    unused: Vec<PathBuf>,
    /// Data that is not worth a word, unless no test is found.
    others: Vec<PathBuf>,
}

/// For a format that has no way to settle a doubt.
pub(crate) fn discover(root: &Path) -> Result<Discovered, LoadError> {
    let (found, diagnostics) = discover_in(root, &Layout::default())?;
    match diagnostics.iter().find(|it| it.is_doubt()) {
        Some(doubt) => Err(LoadError(doubt.message(Path::to_owned))),
        None => Ok(found),
    }
}

pub(crate) fn discover_in(
    root: &Path,
    layout: &Layout,
) -> Result<(Discovered, Vec<Diagnostic>), LoadError> {
    let mut search = Search {
        root,
        layout,
        found: Discovered::default(),
        diagnostics: Vec::new(),
        done: layout.used.iter().cloned().collect(),
        names: HashSet::new(),
        strays: Vec::new(),
        unused: Vec::new(),
        others: Vec::new(),
    };
    search.by_patterns()?;
    let folders = match &layout.folders[..] {
        [] => usual_folders(root),
        named => named.to_vec(),
    };
    let (mut home, mut seen) = (None, Vec::new());
    for folder in &folders {
        let before = search.found.tests.len();
        let is_usual = (TEST_FOLDERS.iter()).any(|it| folder.ends_with(it));
        let base = if is_usual || layout.folders.len() < 2 {
            folder
        } else {
            root
        };
        // One may be a link to another, or lie in it.
        let real = folder.canonicalize().unwrap_or_default();
        if !seen.iter().any(|earlier| real.starts_with(earlier)) {
            search.test_folder(base, folder)?;
        }
        seen.push(real);
        search.done.insert(folder.clone());
        home = home.or((search.found.tests.len() > before).then_some(base));
    }
    if layout.folders.is_empty() {
        search.top()?;
    }
    let at_top = (!search.found.tests.is_empty() && layout.input.is_none()).then_some(root);
    search.found.folder = (home.or(at_top).map(Path::to_owned))
        .or(folders.into_iter().next())
        .unwrap_or_else(|| root.join(TEST_FOLDERS[0]));
    Ok(search.finish())
}

fn subfolders(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let is_folder = |it: &std::fs::DirEntry| {
        it.file_type()
            .is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && it.path().is_dir())
    };
    let mut folders: Vec<_> = (entries.filter(is_folder))
        .map(|it| (it.file_name().to_string_lossy().to_lowercase(), it.path()))
        .collect();
    folders.sort();
    folders
}

fn usual_folders(root: &Path) -> Vec<PathBuf> {
    let all = subfolders(root);
    let named = |usual| all.iter().filter(move |(name, _)| name == usual);
    (TEST_FOLDERS.iter().flat_map(named))
        .map(|(_, path)| path.clone())
        .collect()
}

fn is_among(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn top_of(name: &str) -> &str {
    name.split_once('/').map_or("", |(top, _)| top)
}

impl Search<'_> {
    fn list(&self, base: &Path, folder: &Path, depth: usize) -> Result<Vec<File>, LoadError> {
        list(base, folder, depth, |path| {
            let name = path.strip_prefix(self.root).unwrap_or(path);
            let is_skipped = || {
                let name = name.to_string_lossy();
                is_among(&NOT_TESTS, &name) && !self.layout.folders.iter().any(|it| it == path)
                    || self.layout.ignore.iter().any(|it| it.matches(&name))
            };
            !self.done.contains(path) && !is_skipped()
        })
    }

    fn by_patterns(&mut self) -> Result<(), LoadError> {
        if self.layout.input.is_none() {
            return Ok(());
        }
        let mut files = self.list(self.root, self.root, DEEPEST)?;
        files.retain(|file| self.layout.label(&file.name).is_some());
        self.done.extend(files.iter().map(|file| file.path.clone()));
        let mut paired = Paired {
            pairs: Vec::new(),
            rest: files,
        };
        paired.take(|name| self.layout.label(name))?;
        paired.pairs.into_iter().for_each(|pair| self.add(pair));
        for file in paired.rest {
            match self.layout.label(&file.name) {
                Some(label) if label.role == Role::Input => self.add_input(label.name, file),
                _ => self.found.orphans.push(file.path),
            }
        }
        if self.found.tests.is_empty() {
            self.diagnostics.push(Diagnostic::NoMatchingInput);
        }
        Ok(())
    }

    fn test_folder(&mut self, base: &Path, folder: &Path) -> Result<(), LoadError> {
        let mut files = self.list(base, folder, DEEPEST)?;
        let apart = files.extract_if(.., |file| is_among(&NOT_TESTS, top_of(&file.name)));
        let apart = Paired::of(apart.collect())?;
        (self.strays).extend(apart.pairs.into_iter().map(|pair| pair.input.path));
        self.account(Paired::of(files)?, true);
        Ok(())
    }

    /// The problem's own folder, and those in it that are not the usual ones.
    fn top(&mut self) -> Result<(), LoadError> {
        let has_test_folder = !self.found.tests.is_empty();
        let mut tops: BTreeMap<String, Vec<File>> = BTreeMap::new();
        for file in self.list(self.root, self.root, SHALLOW)? {
            let top = top_of(&file.name).to_owned();
            tops.entry(top).or_default().push(file);
        }
        let mut own = tops.remove("").unwrap_or_default();
        for (_, path) in subfolders(self.root) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if is_test_folder(&name) && !self.done.contains(&path) {
                tops.remove(name.as_ref());
                own.extend(self.list(self.root, &path, DEEPEST)?);
            }
        }
        let has_own = has_test_folder || !Paired::of(own.clone())?.pairs.is_empty();
        let mut shown = Vec::new();
        for (top, files) in tops {
            let is_marked = (files.iter()).any(|it| is_among(&MARKS, &it.name[top.len() + 1..]));
            // It is another problem, or somebody's work with tests of their own.
            let is_apart = files.iter().any(|file| {
                let inside = &file.name[top.len() + 1..];
                naming::is_source(inside) || is_among(&TEST_FOLDERS, top_of(inside))
            });
            let has_endings = (files.iter().filter_map(|it| naming::by_ending(&it.name)))
                .any(|label| label.role == Role::Input);
            if has_own && (is_marked || is_among(&FOR_PEOPLE, &top)) {
                tracing::info!("{top} is not searched for tests");
                continue;
            }
            let paired = Paired::of(files)?;
            let inputs = paired.pairs.iter().map(|pair| pair.input.path.clone());
            if has_own && (has_test_folder || is_apart || !has_endings) {
                self.strays.extend(inputs);
            } else if has_endings || inputs.len() > 0 {
                shown.push((self.root.join(top), is_marked, is_apart));
            } else if !is_marked {
                (self.others).extend(paired.rest.into_iter().map(|file| file.path));
            }
        }
        let is_several = shown.len() > 1;
        if (shown.iter()).any(|(_, is_marked, is_apart)| *is_marked || *is_apart && is_several) {
            let folders = shown.drain(..).map(|(folder, ..)| folder);
            (self.diagnostics).push(Diagnostic::Problems(folders.collect()));
        }
        for (folder, ..) in shown {
            own.extend(self.list(self.root, &folder, DEEPEST)?);
        }
        let mut paired = Paired::of(own)?;
        self.set_scratch_aside(&mut paired);
        self.account(paired, false);
        Ok(())
    }

    /// Beside other tests, `input.txt` and `output.txt` are often what a run by hand has left.
    fn set_scratch_aside(&mut self, paired: &mut Paired) {
        let is_worded = |pair: &Pair| {
            !pair.input.name.contains('/') && naming::by_ending(&pair.input.name).is_none()
        };
        let is_doubtful = |pair: &Pair| {
            is_worded(pair)
                && !naming::is_numbered(&pair.name)
                && !is_sample(&pair.name)
                && (pair.answers.iter()).all(|it| naming::answer_rank(&it.name) == 0)
        };
        let mut sure = paired.pairs.iter().filter(|pair| !is_doubtful(pair));
        if self.found.tests.is_empty() && sure.clone().next().is_none() || sure.any(is_worded) {
            return;
        }
        let doubtful = Vec::from_iter(paired.pairs.extract_if(.., |pair| is_doubtful(pair)));
        for Pair { input, answers, .. } in doubtful {
            let size = |path: &Path| path.metadata().map_or(0, |status| status.len());
            let own_size = size(&input.path);
            let mut others = (self.found.tests.iter().map(|test| &test.input))
                .chain(paired.pairs.iter().map(|pair| &pair.input.path));
            let is_scratch = self.layout.scratch_name.as_ref() == Some(&input.name)
                || size(&answers[0].path) == 0
                || others.any(|other| {
                    size(other).abs_diff(own_size) <= own_size / 2 + 4
                        && is_same_text(other, &input.path)
                });
            if is_scratch {
                tracing::info!("{} is taken for a scratch file", input.name);
            } else {
                let output = answers[0].path.clone();
                (self.diagnostics).push(Diagnostic::Scratch(input.path, output));
            }
        }
    }

    fn account(&mut self, paired: Paired, is_test_folder: bool) {
        let has_pairs = !paired.pairs.is_empty();
        let is_expected = self.found.tests.is_empty()
            || self.layout.is_interactive
            || is_test_folder && has_pairs;
        let leftovers = paired.leftovers(is_expected, is_test_folder);
        paired.pairs.into_iter().for_each(|pair| self.add(pair));
        let mut likenesses: HashMap<String, PathBuf> = HashMap::new();
        for (file, leftover) in paired.rest.into_iter().zip(leftovers) {
            let is_among_tests = is_test_folder || file.name.contains('/');
            match leftover {
                Leftover::Input(name) => self.add_input(name, file),
                Leftover::Answer => self.found.orphans.push(file.path),
                Leftover::Companion => self.unused.push(file.path),
                Leftover::Scratch => self.others.push(file.path),
                Leftover::Unknown => {
                    // Two files with the same number or stem may be a pair that we cannot read.
                    let likeness = match naming::numbers(&file.name).join(" ") {
                        none if none.is_empty() => without_ending(&file.name).to_owned(),
                        numbers => numbers,
                    };
                    if let Some(other) = likenesses.insert(likeness, file.path.clone()) {
                        (self.diagnostics).push(Diagnostic::UnknownPair(other, file.path.clone()));
                    }
                    let has_role = naming::by_word(&file.name).is_some();
                    if has_role || is_among_tests && has_pairs {
                        self.unused.push(file.path);
                    } else {
                        self.others.push(file.path);
                    }
                }
            }
        }
    }

    fn add_input(&mut self, name: String, input: File) {
        self.add(Pair {
            name,
            input,
            answers: Vec::new(),
        });
    }

    fn add(&mut self, mut pair: Pair) {
        if let [_, _, ..] = pair.answers[..] {
            let rank = |file: &File| naming::answer_rank(&file.name);
            pair.answers.sort_by_key(|it| std::cmp::Reverse(rank(it)));
            let (first, others) = (&pair.answers[0], &pair.answers[1..]);
            let is_rival =
                |it: &&File| rank(it) == rank(first) && !is_same_text(&it.path, &first.path);
            let rivals = others.iter().find(is_rival);
            (self.diagnostics).extend(
                rivals.map(|other| Diagnostic::TwoAnswers(first.path.clone(), other.path.clone())),
            );
        }
        let is_public = is_sample(&pair.name);
        // `test/1.in` and `1.in` are two tests.
        if self.names.contains(&pair.name) {
            let path = pair.input.path.strip_prefix(self.root);
            pair.name = path.map_or(pair.input.name, |it| it.to_string_lossy().into_owned());
        }
        self.names.insert(pair.name.clone());
        self.found.tests.push(Test {
            is_public,
            name: pair.name,
            input: pair.input.path,
            answer: pair.answers.into_iter().next().map(|file| file.path),
            settings: None,
        });
    }

    fn finish(mut self) -> (Discovered, Vec<Diagnostic>) {
        // Samples come first: they are the tests that a person can read.
        self.found.tests.sort_by(|left, right| {
            (right.is_public.cmp(&left.is_public))
                .then_with(|| alphanumeric_sort::compare_str(&left.name, &right.name))
        });
        let (count, folder) = (self.found.tests.len(), self.found.folder.display());
        tracing::info!("found {count} tests, starting in {folder}");
        for path in &self.others {
            tracing::info!("{} is not taken for a test", path.display());
        }
        if count == 0 {
            (self.diagnostics).retain(|it| !matches!(it, Diagnostic::UnknownPair(..)));
            let mut closest = [self.unused, self.others].concat();
            closest.sort_by_cached_key(|path| {
                let name = path
                    .strip_prefix(self.root)
                    .unwrap_or(path)
                    .to_string_lossy();
                let numbers = naming::numbers(&name).join(" ");
                (!is_test_folder(top_of(&name)), numbers.is_empty(), numbers)
            });
            self.diagnostics.push(Diagnostic::Closest(closest));
        } else if !self.unused.is_empty() {
            self.diagnostics.push(Diagnostic::Unused(self.unused));
        }
        if !self.strays.is_empty() {
            self.diagnostics.push(Diagnostic::Strays(self.strays));
        }
        (self.found, self.diagnostics)
    }
}

/// Whether `folder` is a problem itself, rather than a folder of problems.
pub(crate) fn holds_tests(folder: &Path) -> bool {
    let has_tests = |part: &Path, depth| {
        let paired = list(folder, part, depth, |_| true).and_then(Paired::of);
        // A fault among the tests is for the loading to report.
        paired.map_or(true, |paired| paired.has_inputs())
    };
    let is_part = |name: &str| TEST_FOLDERS.contains(&name) || is_sample(name) || name == "secret";
    has_tests(folder, 1)
        || (subfolders(folder).iter())
            .filter(|(name, _)| is_test_folder(name))
            .any(|(name, part)| {
                has_tests(part, if is_part(name) { DEEPEST } else { 1 })
                    && usual_folders(part).is_empty()
            })
}

/// Whether the files of an archive are tests, rather than people's work that may include some.
pub(crate) fn are_plain_tests(names: impl Iterator<Item = String>) -> bool {
    let files = Vec::from_iter(names.map(|name| File {
        name,
        path: PathBuf::new(),
    }));
    let sources = files
        .iter()
        .filter(|it| naming::is_source(&it.name))
        .count();
    Paired::of(files).is_ok_and(|paired| paired.pairs.len() > sources)
}

/// Whether a folder with no tests that we can read was probably meant to have some. Among
/// plain problems, any two files of data are enough.
pub(crate) fn resembles_tests(folder: &Path, is_among_plain_problems: bool) -> bool {
    if MARKS.iter().any(|it| child_named(folder, it).is_some()) {
        return false;
    }
    let files = list(folder, folder, SHALLOW, |_| true).unwrap_or_default();
    let is_packed = |name: &str| is_test_folder(without_ending(name)) && name.ends_with(".zip");
    let mut data = files.iter().filter(|file| file.is_data());
    files.iter().any(|file| is_packed(&file.name))
        || is_among_plain_problems && data.clone().count() >= 2
        || data.any(|file| {
            let is_at_top = !file.name.contains('/');
            is_test_folder(top_of(&file.name)) || is_at_top && naming::is_numbered(&file.name)
        })
}

/// Whether a new test of this name is found, under that name. `is_at_top` says that the tests lie
/// in the problem's own folder.
pub(crate) fn is_searched(name: &str, is_at_top: bool) -> bool {
    let top = top_of(name);
    !(is_among(&NOT_TESTS, top)
        || is_at_top && (is_among(&TEST_FOLDERS, top) || is_among(&FOR_PEOPLE, top)))
}
