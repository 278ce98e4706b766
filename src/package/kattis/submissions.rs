//! The example submissions: what each must get, and which of them set the time limit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::config::{Config, Version};
use super::data::{Folder, SECRET};
use super::domjudge::{add_tagged_sources, expected_results};
use super::names::{languages_of, parts};
use super::requirements::{self, ANY, Class, Demand, FOLDERS, Glob, Requirement, verdicts};
use crate::files::{ending, nearest};
use crate::package::reading::{Reading, file_name};
use crate::package::spec::of_folder;
use crate::package::yaml::Table;
use crate::problem::{Expectation, Group, LoadError, Solution, Timing};
use crate::program::{Reach, SourcePath};

const REQUIREMENTS_FILE: &str = "submissions.yaml";

/// DOMjudge reads a source's `@EXPECTED_RESULTS@` only outside the first of the usual folders.
const FOLDERS_WITHOUT_TAGS: usize = 4;

pub(super) struct Submissions<'a> {
    config: &'a Config,
    folder: Option<PathBuf>,
    requirements: Vec<Requirement>,
}

/// What one submission must get, and the tests on which it must finish in time.
#[derive(Default)]
struct Wanted {
    expectations: Vec<Expectation>,
    timed: Vec<Option<Vec<usize>>>,
}

impl<'a> Submissions<'a> {
    pub fn find(reading: &Reading<'_>, config: &'a Config) -> Result<Self, LoadError> {
        let file = reading.top(&[&format!("submissions/{REQUIREMENTS_FILE}")])?;
        let table = file.map(|file| Table::read(reading, &file, &BTreeMap::new()));
        Ok(Self {
            requirements: requirements::read(&table.transpose()?.unwrap_or_default())?,
            folder: reading.top(&["submissions"])?,
            config,
        })
    }

    /// Before 2025-09, tools hold only a submission's overall verdict against its folder.
    pub fn speak_of_every_test(&self) -> bool {
        self.config.version == Version::Final || !self.requirements.is_empty()
    }

    /// Returns how they set a time limit. The problem has its tests and groups by now.
    pub fn add_to(&self, reading: &mut Reading<'_>, top: &Folder) -> Result<Timing, LoadError> {
        let mut timing = Timing {
            factor: self.config.time_factor,
            step: self.config.time_step,
            measured: Vec::new(),
        };
        let root = reading.root().to_owned();
        for folder in self.folder.iter().chain([&root]) {
            add_tagged_sources(reading, folder);
        }
        let accepted = reading
            .authoring
            .solutions
            .iter()
            .filter(|it| it.is_accepted());
        (timing.measured).extend(accepted.map(|solution| (solution.name.clone(), None)));
        let mut names = Vec::new();
        for (name, path) in self.list(reading)? {
            names.push(name.clone());
            let source = self.source(reading, &name, &path);
            if !reading.takes_solution(&source) {
                continue;
            }
            let mut wanted = self.wanted(reading, &name, &path);
            if wanted.expectations.is_empty() {
                reading.skip(&path, no_verdict(&name));
                continue;
            }
            // Only a run can show that the validator's points leave the range.
            let range = top.settings.range.clone();
            if self.config.validator_gives_scores
                && range.end().is_finite()
                && path.parent().is_some_and(|it| it.ends_with("accepted"))
            {
                (wanted.expectations).push(Expectation::Score { group: None, range });
            }
            let timed = wanted.timed.into_iter().map(|tests| (name.clone(), tests));
            timing.measured.extend(timed);
            reading.authoring.solutions.push(Solution {
                name,
                source,
                expectations: wanted.expectations,
            });
        }
        for Requirement { submissions, .. } in &self.requirements {
            if !names.iter().any(|name| submissions.matches(name)) {
                let text = &submissions.text;
                let note = format!("`{text}` in {REQUIREMENTS_FILE} matches no submission");
                reading.diagnostics.notes.push(note);
            }
        }
        reading.choose_reference(|solution| self.matching(&solution.name).any(|it| it.is_model));
        Ok(timing)
    }

    fn list(&self, reading: &mut Reading<'_>) -> Result<Vec<(String, PathBuf)>, LoadError> {
        let mut all = Vec::new();
        let Some(top) = &self.folder else {
            return Ok(all);
        };
        let is_text = |path: &Path| ["md", "txt", "yaml"].contains(&ending(path));
        for folder in parts(reading, top)? {
            if folder.is_dir() {
                let named =
                    |path: PathBuf| (format!("{}/{}", file_name(&folder), file_name(&path)), path);
                let programs = parts(reading, &folder)?.into_iter();
                all.extend(programs.filter(|path| !is_text(path)).map(named));
            } else if !is_text(&folder) && expected_results(&folder).is_none() {
                reading.skip(&folder, "it is in no folder that names a verdict");
            }
        }
        Ok(all)
    }

    fn matching(&self, name: &str) -> impl Iterator<Item = &Requirement> {
        (self.requirements.iter()).filter(move |it| it.submissions.matches(name))
    }

    fn source(&self, reading: &Reading<'_>, name: &str, path: &Path) -> SourcePath {
        let code = self.matching(name).find_map(|it| it.language.as_ref());
        // Left to its ending, it gets PyPy like any other Python.
        let code = code.filter(|code| *code != "python3" || ending(path) != "py");
        SourcePath {
            language: code.map(|code| languages_of(code, reading.builder.languages()).remove(0)),
            entry: self.matching(name).find_map(|it| it.entry.clone()),
            constants: self.config.constants.clone(),
            reach: match self.folder.as_ref().filter(|_| path.is_dir()) {
                Some(folder) => Reach::Within(folder.clone()),
                None => Reach::Alone,
            },
            ..SourcePath::new(path)
        }
    }

    fn wanted(&self, reading: &mut Reading<'_>, name: &str, path: &Path) -> Wanted {
        let folder = name.split('/').next().unwrap_or_default();
        let place = FOLDERS.iter().position(|(usual, _, _)| *usual == folder);
        let may_have_tag = place.is_none_or(|place| place >= FOLDERS_WITHOUT_TAGS);
        let tagged = may_have_tag.then(|| expected_results(path)).flatten();
        let mut usual = place.filter(|_| tagged.is_none()).map(|place| Demand {
            permitted: Some(FOLDERS[place].1.into()),
            required: Some(FOLDERS[place].2.into()),
            ..Demand::default()
        });
        let mut demands = Vec::new();
        for requirement in self.matching(name) {
            let mut own = requirement.demands.clone();
            // A usual folder's bare name changes its rule, key by key.
            if let Some(usual) = usual.take_if(|_| requirement.submissions.text == folder) {
                own[0].permitted = own[0].permitted.take().or(usual.permitted);
                own[0].required = own[0].required.take().or(usual.required);
            }
            demands.extend(own);
        }

        let mut wanted = Wanted::default();
        if tagged == Some(Expectation::Verdict(verdicts(&[Class::Ac]))) {
            wanted.timed.push(None);
        }
        wanted.expectations.extend(tagged);
        match usual {
            Some(usual) if self.speak_of_every_test() => demands.insert(0, usual),
            Some(usual) => {
                self.by_overall_verdict(&usual.required.unwrap_or_default(), &mut wanted)
            }
            None if place.is_none() && wanted.expectations.is_empty() => {
                let is_stated =
                    |demand: &Demand| demand.permitted.is_some() || demand.score.is_some();
                let by_name = of_folder(folder).filter(|_| !demands.iter().any(is_stated));
                wanted.expectations.extend(by_name);
            }
            None => {}
        }
        for demand in &demands {
            add_demand(reading, demand, &mut wanted);
        }
        wanted
    }

    fn by_overall_verdict(&self, required: &[Class], wanted: &mut Wanted) {
        if required.is_empty() {
            wanted.timed.push(None);
        }
        wanted.expectations.push(match required {
            [] => Expectation::Verdict(verdicts(&[Class::Ac])),
            // A group's verdict need not be that of its first failing test.
            _ if self.config.is_scoring => Expectation::Tests {
                tests: None,
                permitted: verdicts(&ANY),
                required: verdicts(required),
            },
            _ => Expectation::Verdict(verdicts(required)),
        });
    }
}

fn no_verdict(name: &str) -> String {
    let folder = name.split('/').next().unwrap_or_default();
    match nearest(folder, FOLDERS.map(|(name, _, _)| name)) {
        Some(meant) => format!("the folder {folder} names no verdict (is it {meant}?)"),
        None => format!("the folder {folder} names no verdict"),
    }
}

fn add_demand(reading: &mut Reading<'_>, demand: &Demand, wanted: &mut Wanted) {
    let problem = &mut reading.problem;
    let chosen = |glob: &Glob| -> Vec<usize> {
        let indices = 0..problem.tests.len();
        indices
            .filter(|index| glob.matches(&problem.tests[*index].name))
            .collect()
    };
    let tests = demand.tests.as_ref().map(chosen);
    let mut warn = |glob: &Glob, what: &str| {
        let notice = format!("`{}` in {REQUIREMENTS_FILE} matches no {what}", glob.text);
        if !reading.diagnostics.warnings.contains(&notice) {
            reading.diagnostics.warnings.push(notice);
        }
    };
    if let Some(glob) = demand.tests.as_ref().filter(|_| tests == Some(Vec::new())) {
        return warn(glob, "test");
    }
    if let Some(range) = &demand.score {
        let groups = match &demand.tests {
            Some(glob) if glob.text != SECRET => {
                let names = groups_matching(&problem.scoring, glob);
                if names.is_empty() {
                    warn(glob, "group that has a score");
                }
                names.into_iter().map(Some).collect()
            }
            _ => vec![None],
        };
        wanted
            .expectations
            .extend(groups.into_iter().map(|group| Expectation::Score {
                group,
                range: range.clone(),
            }));
    }
    if demand.permitted.is_some() || demand.required.is_some() {
        let permitted = demand.permitted.as_deref().unwrap_or(&ANY);
        if !permitted.contains(&Class::Tle) && !demand.is_untimed {
            wanted.timed.push(tests.clone());
        }
        wanted.expectations.push(Expectation::Tests {
            tests: tests.clone(),
            permitted: verdicts(permitted),
            required: verdicts(demand.required.as_deref().unwrap_or_default()),
        });
    }
    let message = demand.message.clone();
    (wanted.expectations).extend(message.map(|text| Expectation::Message { tests, text }));
}

fn groups_matching(group: &Group, glob: &Glob) -> Vec<String> {
    let is_match = !group.name.is_empty() && glob.matches_itself(&group.name);
    let below = group
        .subgroups()
        .flat_map(|inner| groups_matching(inner, glob));
    is_match
        .then(|| group.name.clone())
        .into_iter()
        .chain(below)
        .collect()
}
