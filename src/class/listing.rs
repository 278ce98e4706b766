//! Tells the students' entries of a class from the teacher's and from clutter.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::lms::Download;
use super::store::is_store;
use super::upload::{Upload, readable};
use crate::files::{Naming, ending, is_clutter};
use crate::package::problems_below;
use crate::program::Languages;

/// A file with one of these names or endings is the teacher's, unless it is a source.
const TEACHERS_NAMES: &str =
    "readme license makefile cmakelists notes index instructions requirements roster";
const TEACHERS_ENDINGS: &str = "md csv xlsx ods json toml yml yaml xml log lock";
/// A folder with one of these names that holds a problem is no student's copy of it.
const PROBLEM_FOLDERS: &str = "problem problems task tasks";
const TOOLS_FOLDERS: &str = "__macosx __pycache__ node_modules";

/// The endpoints of a CLICS contest package, and the folders that the 2020 version has them in.
const CONTEST_FILES: &str = "api contest problems teams submissions judgements scoreboard";
const CONTEST_FOLDERS: [&str; 5] = ["", "config", "registration", "events", "results"];

pub(super) struct Lister<'a> {
    pub naming: &'a Naming,
    pub languages: &'a Languages,
    /// The real folders of the problems.
    pub problems: Vec<&'a Path>,
    /// The real folder of the results.
    pub out: &'a Path,
    /// The real paths of the roster, the adjustments and the starter code.
    pub teachers: &'a [PathBuf],
    /// The names that unpacking has cut, by what they were cut to.
    pub long_names: HashMap<String, String>,
    /// What might have been taken for a submission, and was not.
    pub left_out: Vec<String>,
}

fn is_among(words: &str, word: &str) -> bool {
    words
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(word))
}

impl Lister<'_> {
    /// The students' entries at the top of the class, or in its folder for each problem.
    pub fn folders(&mut self, class: &Path, was_zipped: bool) -> io::Result<Vec<Vec<Upload>>> {
        let top = self.unwrapped(class, was_zipped)?;
        let problem_of =
            |one: &Upload| self.naming.with_id(&one.name).filter(|_| one.kind.is_dir());
        let Some(problems) = top.iter().map(problem_of).collect::<Option<Vec<_>>>() else {
            return Ok(vec![top]);
        };
        (top.iter().zip(problems))
            .map(|(folder, problem)| {
                self.list(&folder.path, &format!("{}/", folder.shown), Some(problem))
            })
            .collect()
    }

    /// Zipping and unzipping leave a class as the only thing in another folder.
    fn unwrapped(&mut self, folder: &Path, was_zipped: bool) -> io::Result<Vec<Upload>> {
        let top = self.list(folder, "", None)?;
        let is_download = |one: &Upload| Download::parse(&one.name, one.kind.is_dir()).is_some();
        let has_source = top
            .iter()
            .any(|one| self.languages.by_ending(&one.path).is_some());
        let package = folder.parent().filter(|_| folder.ends_with("submissions"));
        if !has_source && is_contest_package(package.unwrap_or(folder)) {
            return Err(io::Error::other(
                "this is a CLICS contest package; judge it with `grader contest`",
            ));
        }
        let [only] = &top[..] else { return Ok(top) };
        if !only.kind.is_dir() || self.naming.with_id(&only.name).is_some() || is_download(only) {
            return Ok(top);
        }
        let reported = self.left_out.len();
        let inner = self.list(&only.path, "", None)?;
        self.left_out.truncate(reported);
        let is_own_work = |one: &Upload| {
            is_among("main src solution", one.stem()) || self.naming.with_id(one.stem()).is_some()
        };
        let is_wrapper = inner.iter().any(is_download)
            || only.name.eq_ignore_ascii_case("submissions")
            || only.name.ends_with("-submissions")
            || is_contest_package(&only.path)
            || was_zipped && !inner.is_empty() && !inner.iter().any(is_own_work);
        if !is_wrapper {
            return Ok(top);
        }
        self.unwrapped(
            &only.path,
            was_zipped && inner.len() == 1 && !inner[0].kind.is_file(),
        )
    }

    fn list(
        &mut self,
        folder: &Path,
        above: &str,
        problem: Option<usize>,
    ) -> io::Result<Vec<Upload>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let on_disk = entry.file_name();
            let whole = on_disk.to_str().and_then(|name| self.long_names.get(name));
            let name = readable(whole.map_or(&on_disk, AsRef::as_ref));
            let shown = format!("{above}{name}");
            let upload = Upload::new(entry.path(), entry.file_type()?, shown, name);
            entries.push(Upload { problem, ..upload });
        }
        entries.sort_by(|left, right| left.path.cmp(&right.path));
        entries.retain(|entry| !self.is_expected(entry));
        let is_work = Vec::from_iter(entries.iter().map(|entry| self.is_work(entry, &entries)));
        let mut is_work = is_work.into_iter();
        let others = entries.extract_if(.., |_| is_work.next() == Some(false));
        self.left_out.extend(others.map(|entry| entry.shown));
        Ok(entries)
    }

    /// Whether nobody would take the entry for a submission.
    fn is_expected(&self, entry: &Upload) -> bool {
        let name = entry.name.to_lowercase();
        let is_source = self.languages.by_ending(&entry.path).is_some();
        let holds_problem = self.holds_problem(&entry.path);
        name.starts_with('.') && (!is_source || name.starts_with("._"))
            || is_among(TOOLS_FOLDERS, &name)
            || is_among("thumbs.db desktop.ini", &name)
            || self.teachers.contains(&entry.path)
            || name.ends_with("zone.identifier")
            || is_among("readme", entry.stem()) && !entry.kind.is_dir() && !is_source
            || holds_problem && is_among(PROBLEM_FOLDERS, &name)
            || !holds_problem && self.out.starts_with(&entry.path)
    }

    fn is_work(&self, entry: &Upload, neighbours: &[Upload]) -> bool {
        let name = entry.name.as_str();
        if self.holds_problem(&entry.path) {
            return self.is_students_copy(&entry.path, neighbours);
        }
        if entry.kind.is_dir() {
            return !is_store(&entry.path);
        }
        // Whatever a student uploaded, it shows that there is such a student.
        if !name.starts_with(['.', '~', '#']) && Download::parse(name, false).is_some() {
            return true;
        }
        // An editor's leftover ends in this sign too, and a student's number does not.
        let is_numbered = name.starts_with('#') && !name.ends_with('#');
        let is_teachers = is_among(TEACHERS_NAMES, name.split('.').next().unwrap_or_default())
            || is_among(TEACHERS_ENDINGS, ending(name.as_ref()));
        (is_numbered || !is_clutter(name.as_ref()))
            && (!is_teachers || self.languages.by_ending(&entry.path).is_some())
    }

    fn holds_problem(&self, entry: &Path) -> bool {
        self.problems.iter().any(|root| root.starts_with(entry))
    }

    /// A folder that holds a problem is a student's if it has a source outside the problems, or
    /// is laid out as a classmate's is.
    fn is_students_copy(&self, folder: &Path, neighbours: &[Upload]) -> bool {
        let problems = problems_below(folder);
        let classmates = Vec::from_iter(
            (neighbours.iter()).filter(|one| one.kind.is_dir() && !self.holds_problem(&one.path)),
        );
        files_below(folder).any(|file| {
            let is_source = self.languages.by_ending(&file).is_some();
            let inner = file.strip_prefix(folder).unwrap_or(&file);
            let is_readme = inner
                .file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case("readme"));
            is_source && !problems.iter().any(|root| file.starts_with(root))
                || !is_readme && classmates.iter().any(|one| one.path.join(inner).exists())
        })
    }

    /// The entry of the class that holds the results, if sources would be left out with it.
    pub fn submission_around_out(&self, class: &Path) -> Option<String> {
        let name = self.out.strip_prefix(class).ok()?.iter().next()?;
        let entry = class.join(name);
        let is_teachers = is_clutter(name) || self.holds_problem(&entry) || is_store(&entry);
        let is_source = |file: PathBuf| self.languages.by_ending(&file).is_some();
        (!is_teachers && files_below(&entry).any(is_source)).then(|| readable(name))
    }
}

fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = WalkDir::new(folder).into_iter();
    (walk.filter_entry(|entry| entry.depth() == 0 || !is_clutter(entry.file_name())))
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
}

fn is_contest_package(folder: &Path) -> bool {
    let has = |name: &str| {
        let files = ["json", "yaml", "ndjson"].map(|ending| format!("{name}.{ending}"));
        (CONTEST_FOLDERS.iter()).any(|inner| {
            files
                .iter()
                .any(|file| folder.join(inner).join(file).is_file())
        })
    };
    let mut submissions = fs::read_dir(folder.join("submissions"))
        .into_iter()
        .flatten()
        .flatten();
    let is_filed_by_number = submissions.any(|entry| entry.path().join("files.zip").is_file());
    let endpoints = CONTEST_FILES.split(' ').filter(|name| has(name)).count();
    has("event-feed") || endpoints + usize::from(is_filed_by_number) > 1
}
