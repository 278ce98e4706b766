//! The tree of tests under `data/`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::config::Config;
use super::names::parts;
use super::programs::files_below;
use super::settings::{Inherited, Scoring};
use crate::files::ending;
use crate::package::plain::{Layout, add_tests};
use crate::package::reading::{Reading, file_name};
use crate::package::yaml::Table;
use crate::problem::{LoadError, Test, TestSettings, Validation};
use crate::program::Applies;

pub(super) const SAMPLE: &str = "sample";
pub(super) const SECRET: &str = "secret";

const DEEPEST: usize = 32;
const MOST_ENTRIES: usize = 2_000_000;
pub(super) const SETTINGS_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

#[derive(Debug, Default)]
pub(super) struct Folder {
    /// Its path below `data/`.
    pub name: String,
    pub path: PathBuf,
    pub settings: Inherited,
    pub scoring: Scoring,
    pub has_settings_file: bool,
    pub has_legacy_grading: bool,
    pub items: Vec<Item>,
}

#[derive(Debug)]
pub(super) enum Item {
    /// An index into the problem's tests.
    Test(usize),
    Folder(Box<Folder>),
}

pub(super) struct Data {
    pub top: Folder,
    /// Of each of the problem's tests.
    pub settings: Vec<Inherited>,
}

impl Folder {
    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.items.iter().filter_map(|item| match item {
            Item::Folder(folder) => Some(&**folder),
            Item::Test(_) => None,
        })
    }

    pub fn has_own_tests(&self) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Test(_)))
    }

    /// At any depth.
    pub fn tests(&self) -> Vec<usize> {
        let of = |item: &Item| match item {
            Item::Test(index) => vec![*index],
            Item::Folder(folder) => folder.tests(),
        };
        self.items.iter().flat_map(of).collect()
    }

    /// Whether this folder, or one below it, passes the test.
    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.folders().any(|folder| folder.any(test))
    }
}

struct Walk<'a, 'b> {
    reading: &'a mut Reading<'b>,
    config: &'a Config,
    settings: Vec<Inherited>,
    entries: usize,
}

/// Adds the tests to the problem.
pub(super) fn read(reading: &mut Reading<'_>, config: &Config) -> Result<Data, LoadError> {
    let mut settings = Inherited::default();
    let mut grading = config.grading.clone();
    let has_legacy_grading = settings.take_grading(&mut grading)?;
    grading.finish()?;
    let Some(path) = reading.top(&["data"])? else {
        return loose_tests(reading, settings);
    };
    reading.problem.tests_folder.clone_from(&path);
    let mut walk = Walk {
        reading,
        config,
        settings: Vec::new(),
        entries: 0,
    };
    let mut top = walk.folder(path, String::new(), settings)?;
    top.has_legacy_grading |= has_legacy_grading;
    Ok(Data {
        top,
        settings: walk.settings,
    })
}

/// DOMjudge's first format has its tests at the top.
fn loose_tests(reading: &mut Reading<'_>, settings: Inherited) -> Result<Data, LoadError> {
    add_tests(
        &Layout::default(),
        &mut reading.problem,
        &mut reading.diagnostics,
    )?;
    let tests = &reading.problem.tests;
    for file in (tests.iter()).flat_map(|test| test.answer.iter().chain([&test.input])) {
        reading.find(reading.root(), &reading.name_of(file))?;
    }
    let count = tests.len();
    Ok(Data {
        top: Folder {
            path: reading.root().to_owned(),
            settings: settings.clone(),
            items: (0..count).map(Item::Test).collect(),
            ..Folder::default()
        },
        settings: vec![settings; count],
    })
}

impl Walk<'_, '_> {
    fn table(&self, file: &Path) -> Result<Table, LoadError> {
        Table::read(self.reading, file, &self.config.constants)
    }

    fn folder(
        &mut self,
        path: PathBuf,
        name: String,
        settings: Inherited,
    ) -> Result<Folder, LoadError> {
        let children: BTreeSet<PathBuf> = parts(self.reading, &path)?.into_iter().collect();
        self.entries += children.len() + 1;
        if self.entries > MOST_ENTRIES || name.matches('/').count() >= DEEPEST {
            let reason = format!("data/ may hold {MOST_ENTRIES} files, {DEEPEST} folders deep");
            return Err(self.reading.error(&path, reason));
        }
        let mut folder = Folder {
            name,
            path,
            settings,
            ..Folder::default()
        };
        for file in SETTINGS_FILES.map(|name| folder.path.join(name)) {
            if children.contains(&file) {
                let mut table = self.table(&file)?;
                folder.settings.take_arguments(&mut table)?;
                folder.has_legacy_grading |= folder.settings.take_grading(&mut table)?;
                folder.scoring.take(&mut table)?;
                folder.has_settings_file = true;
                table.finish()?;
            }
        }

        // By the name without its ending, so that `a` comes before `a-1`.
        let mut named = Vec::new();
        for child in &children {
            let has_input = || children.contains(&child.with_extension("in"));
            match ending(child) {
                "files" if has_input() => {}
                _ if child.is_dir() => named.push((file_name(child), child)),
                "in" => named.push((file_name(&child.with_extension("")), child)),
                "ans" if !has_input() => self.reading.diagnostics.orphans.push(child.clone()),
                other if other.eq_ignore_ascii_case("in") => {
                    return Err(self.reading.error(child, "write the ending in lower case"));
                }
                _ => {}
            }
        }
        named.sort();
        for (own, child) in named {
            let name = Path::new(&folder.name).join(&own).display().to_string();
            if folder.name.is_empty() && !self.is_judged(child) {
                continue;
            }
            let settings = folder.settings.clone();
            if child.is_dir() {
                let inner = self.folder(child.clone(), name, settings)?;
                folder.items.push(Item::Folder(inner.into()));
            } else {
                folder
                    .items
                    .extend(self.test(child, name, settings, &children)?);
            }
        }
        Ok(folder)
    }

    /// For what lies in `data/` itself.
    fn is_judged(&mut self, child: &Path) -> bool {
        let name = file_name(child);
        if [SAMPLE, SECRET].contains(&name.as_str()) || !child.is_dir() {
            return true;
        }
        if Validation::of_folder(&name).is_some() {
            return false;
        }
        if name.contains("valid") || name == "bad" || name == "testing_tool_test" {
            self.reading
                .skip(child, "the format has no such folder of tests");
        } else {
            self.reading.diagnostics.warnings.push(format!(
                "data/{name} is skipped: the format has tests only in data/sample and data/secret"
            ));
        }
        false
    }

    fn test(
        &mut self,
        input: &Path,
        name: String,
        mut settings: Inherited,
        neighbours: &BTreeSet<PathBuf>,
    ) -> Result<Option<Item>, LoadError> {
        let beside = |ending: &str| neighbours.get(&input.with_extension(ending));
        if beside("ans").is_none() && !self.config.is_interactive {
            self.reading.diagnostics.unanswered.push(input.to_owned());
            return Ok(None);
        }
        let is_its_own = |file: &&PathBuf| !SETTINGS_FILES.iter().any(|name| file.ends_with(name));
        if let Some(file) = beside("yaml").filter(is_its_own) {
            let mut table = self.table(file)?;
            settings.take_arguments(&mut table)?;
            table.finish()?;
        }
        let files = beside("files").map(|top| files_below(self.reading, top, &Applies::Always));
        let own = TestSettings {
            files: files.transpose()?.unwrap_or_default(),
            args: settings.args.clone(),
            ..TestSettings::default()
        };
        self.reading.problem.tests.push(Test {
            is_public: (settings.full_feedback).unwrap_or(Path::new(&name).starts_with(SAMPLE)),
            name,
            input: input.to_owned(),
            answer: beside("ans").cloned(),
            settings: (own != TestSettings::default()).then(|| own.into()),
        });
        self.settings.push(settings);
        Ok(Some(Item::Test(self.settings.len() - 1)))
    }
}
