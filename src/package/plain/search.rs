//! Decides which folders hold a problem's tests, and accounts for every file in them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::layout::Layout;
use super::listing::{DEEPEST, File, SHALLOW, is_same_text, list, subfolders, usual_folders};
use super::naming::{
    self, FOR_PEOPLE, MARKS, NOT_TESTS, Role, TEST_FOLDERS, is_among, is_sample, is_test_folder,
    top_of,
};
use super::pairing::{Leftover, Pair, Paired, without_ending};
use crate::package::diagnostics::{Diagnostics, Doubt};
use crate::problem::{LoadError, Problem, Test};

struct Search<'a> {
    root: &'a Path,
    layout: &'a Layout,
    /// Those with no answer too.
    tests: Vec<Test>,
    diagnostics: &'a mut Diagnostics,
    /// Files and folders that have been dealt with.
    done: HashSet<PathBuf>,
    names: HashSet<String>,
    strays: Vec<PathBuf>,
    /// Data that is not worth a word, unless no test is found.
    others: Vec<PathBuf>,
}

pub(crate) fn add_tests(
    layout: &Layout,
    problem: &mut Problem,
    diagnostics: &mut Diagnostics,
) -> Result<(), LoadError> {
    let root = problem.root.as_path();
    let mut search = Search {
        root,
        layout,
        tests: Vec::new(),
        diagnostics,
        done: layout.used.iter().cloned().collect(),
        names: HashSet::new(),
        strays: Vec::new(),
        others: Vec::new(),
    };
    search.by_patterns()?;
    let folders = match &layout.folders[..] {
        [] => usual_folders(root),
        named => named.to_vec(),
    };
    let (mut home, mut seen) = (None, Vec::new());
    for folder in &folders {
        let before = search.tests.len();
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
        home = home.or((search.tests.len() > before).then_some(base));
    }
    if layout.folders.is_empty() {
        search.top()?;
    }
    let at_top = (!search.tests.is_empty() && layout.input.is_none()).then_some(root);
    problem.tests_folder = (home.or(at_top).map(Path::to_owned))
        .or(folders.into_iter().next())
        .unwrap_or_else(|| root.join(TEST_FOLDERS[0]));
    problem.tests = search.finish();
    Ok(())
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
                _ => self.diagnostics.orphans.push(file.path),
            }
        }
        if self.tests.is_empty() {
            self.diagnostics.doubts.push(Doubt::NoMatchingInput);
        }
        Ok(())
    }

    fn test_folder(&mut self, base: &Path, folder: &Path) -> Result<(), LoadError> {
        let mut files = self.list(base, folder, DEEPEST)?;
        let apart = files.extract_if(.., |file| is_among(&NOT_TESTS, top_of(&file.name)));
        let apart = Paired::of(apart.collect())?;
        (self.strays).extend(apart.pairs.into_iter().map(|pair| pair.input.path));
        self.note_archives(&files, true);
        self.account(Paired::of(files)?, true);
        Ok(())
    }

    /// The problem's own folder, and those in it that are not the usual ones.
    fn top(&mut self) -> Result<(), LoadError> {
        let has_test_folder = !self.tests.is_empty();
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
            self.diagnostics
                .doubts
                .push(Doubt::Problems(folders.collect()));
        }
        for (folder, ..) in shown {
            own.extend(self.list(self.root, &folder, DEEPEST)?);
        }
        self.note_archives(&own, false);
        let mut paired = Paired::of(own)?;
        self.set_scratch_aside(&mut paired);
        self.account(paired, false);
        Ok(())
    }

    /// An archive may hold further tests. It raises no doubt, since it often holds the same ones.
    fn note_archives(&mut self, files: &[File], is_test_folder: bool) {
        let may_hold_tests = |name: &str| {
            is_test_folder
                || name.contains('/')
                || is_among(&TEST_FOLDERS, name.split('.').next().unwrap_or_default())
                || naming::by_ending(without_ending(name)).is_some()
        };
        let archives =
            (files.iter()).filter(|it| naming::is_archive(&it.name) && may_hold_tests(&it.name));
        (self.diagnostics.unused).extend(archives.map(|file| file.path.clone()));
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
        if self.tests.is_empty() && sure.clone().next().is_none() || sure.any(is_worded) {
            return;
        }
        let doubtful = Vec::from_iter(paired.pairs.extract_if(.., |pair| is_doubtful(pair)));
        for Pair { input, answers, .. } in doubtful {
            let size = |path: &Path| path.metadata().map_or(0, |status| status.len());
            let own_size = size(&input.path);
            let mut others = (self.tests.iter().map(|test| &test.input))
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
                self.diagnostics
                    .doubts
                    .push(Doubt::Scratch(input.path, output));
            }
        }
    }

    fn account(&mut self, paired: Paired, is_test_folder: bool) {
        let has_pairs = !paired.pairs.is_empty();
        let is_expected =
            self.tests.is_empty() || self.layout.is_interactive || is_test_folder && has_pairs;
        let leftovers = paired.leftovers(is_expected, is_test_folder);
        paired.pairs.into_iter().for_each(|pair| self.add(pair));
        let mut likenesses: HashMap<String, PathBuf> = HashMap::new();
        for (file, leftover) in paired.rest.into_iter().zip(leftovers) {
            let is_among_tests = is_test_folder || file.name.contains('/');
            match leftover {
                Leftover::Input(name) => self.add_input(name, file),
                Leftover::Answer => self.diagnostics.orphans.push(file.path),
                Leftover::Companion => self.diagnostics.unused.push(file.path),
                Leftover::Scratch => self.others.push(file.path),
                Leftover::Unknown => {
                    // Two files with the same number or stem may be a pair that we cannot read.
                    let likeness = match naming::numbers(&file.name).join(" ") {
                        none if none.is_empty() => without_ending(&file.name).to_owned(),
                        numbers => numbers,
                    };
                    if let Some(other) = likenesses.insert(likeness, file.path.clone()) {
                        self.diagnostics
                            .doubts
                            .push(Doubt::UnknownPair(other, file.path.clone()));
                    }
                    let has_role = naming::by_word(&file.name).is_some();
                    if has_role || is_among_tests && has_pairs {
                        self.diagnostics.unused.push(file.path);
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
            self.diagnostics.doubts.extend(
                rivals.map(|other| Doubt::TwoAnswers(first.path.clone(), other.path.clone())),
            );
        }
        let is_public = is_sample(&pair.name);
        // `test/1.in` and `1.in` are two tests.
        if self.names.contains(&pair.name) {
            let path = pair.input.path.strip_prefix(self.root);
            pair.name = path.map_or(pair.input.name, |it| it.to_string_lossy().into_owned());
        }
        self.names.insert(pair.name.clone());
        self.tests.push(Test {
            is_public,
            name: pair.name,
            input: pair.input.path,
            answer: pair.answers.into_iter().next().map(|file| file.path),
            settings: None,
        });
    }

    fn finish(mut self) -> Vec<Test> {
        // Samples come first: they are the tests that a person can read.
        self.tests.sort_by(|left, right| {
            (right.is_public.cmp(&left.is_public))
                .then_with(|| alphanumeric_sort::compare_str(&left.name, &right.name))
        });
        tracing::info!(
            "found {} tests in {}",
            self.tests.len(),
            self.root.display()
        );
        for path in &self.others {
            tracing::info!("{} is not taken for a test", path.display());
        }
        if self.tests.is_empty() {
            self.diagnostics
                .doubts
                .retain(|it| !matches!(it, Doubt::UnknownPair(..)));
            let mut closest = [std::mem::take(&mut self.diagnostics.unused), self.others].concat();
            closest.sort_by_cached_key(|path| {
                let name = path
                    .strip_prefix(self.root)
                    .unwrap_or(path)
                    .to_string_lossy();
                let numbers = naming::numbers(&name).join(" ");
                (!is_test_folder(top_of(&name)), numbers.is_empty(), numbers)
            });
            self.diagnostics.closest = closest;
        }
        if !self.strays.is_empty() {
            self.diagnostics.doubts.push(Doubt::Strays(self.strays));
        }
        if !self.layout.is_interactive {
            let unanswered = self.tests.extract_if(.., |test| test.answer.is_none());
            self.diagnostics
                .unanswered
                .extend(unanswered.map(|test| test.input));
        }
        self.tests
    }
}
