//! Finds a problem's solutions. The folder that one lies in names its verdict.

use std::fs;
use std::path::{Path, PathBuf};

use toml::Spanned;

use super::keys::{ScoreSpec, Spec, VerdictsSpec};
use super::reader::Reader;
use crate::files::{child_named, ending, is_clutter, nearest};
use crate::package::reading::Reading;
use crate::problem::{Expectation, LoadError, NameIndex, Solution, Verdict};
use crate::program::SourcePath;

const FOLDERS: [&str; 8] = [
    "accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "memory_limit_exceeded",
    "output_limit_exceeded",
    "run_time_error",
    "partially_accepted",
    "rejected",
];

/// Files that explain solutions, or that they use.
const NOT_PROGRAMS: [&str; 6] = ["md", "txt", "pdf", "h", "hpp", "toml"];

/// What a solution in a folder of this name is meant to get.
pub(crate) fn of_folder(name: &str) -> Option<Expectation> {
    Some(
        match name.to_lowercase().replace(['-', ' '], "_").as_str() {
            "partially_accepted" | "partial" => Expectation::PartialScore,
            "rejected" => Expectation::Verdict(Verdict::REJECTIONS.into()),
            other => Expectation::Verdict(match Verdict::named(other)? {
                Verdict::WrongAnswer => vec![Verdict::WrongAnswer, Verdict::PresentationError],
                verdict => vec![verdict],
            }),
        },
    )
}

fn children(folder: &Path) -> Result<Vec<PathBuf>, LoadError> {
    let entries = fs::read_dir(folder).map_err(|error| LoadError::at(folder, error))?;
    let mut paths: Vec<PathBuf> = (entries.flatten())
        .filter(|entry| !is_clutter(&entry.file_name()))
        .map(|entry| entry.path())
        .filter(|path| !NOT_PROGRAMS.contains(&ending(path).to_lowercase().as_str()))
        .collect();
    alphanumeric_sort::sort_path_slice(&mut paths);
    Ok(paths)
}

fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

impl Reader<'_> {
    pub(super) fn add_solutions(
        &self,
        spec: &Spec,
        reading: &mut Reading<'_>,
    ) -> Result<(), LoadError> {
        let beside = || {
            child_named(
                &child_named(self.root.parent()?.parent()?, "solutions")?,
                &reading.problem.id,
            )
        };
        let folder: Option<PathBuf> = child_named(self.root, "solutions")
            .or_else(beside)
            .filter(|folder| folder.is_dir());
        let mut solutions: Vec<Solution> = Vec::new();
        for child in folder
            .as_deref()
            .map(children)
            .transpose()?
            .unwrap_or_default()
        {
            let name: String = name_of(&child);
            if !child.is_dir() {
                solutions.push(self.solution(name, child, None));
                continue;
            }
            for path in children(&child)? {
                solutions.push(self.solution(
                    format!("{name}/{}", name_of(&path)),
                    path,
                    of_folder(&name),
                ));
            }
        }
        self.apply_expectations(spec, &mut solutions)?;
        for solution in solutions.extract_if(.., |solution| solution.expectations.is_empty()) {
            let folder: &str = solution
                .name
                .split_once('/')
                .map_or("", |(folder, _)| folder);
            let meant: &str = nearest(folder, FOLDERS).unwrap_or(FOLDERS[0]);
            reading.diagnostics.warnings.push(format!("the solution {} is skipped: put it in a folder that names its verdict, such as {meant}/", solution.name));
        }
        let yields = |it: &Solution| self.languages.yields(&it.source.path);
        solutions.sort_by_key(|solution| (!solution.is_accepted(), yields(solution)));
        reading.authoring.reference = match &spec.reference {
            Some(name) => Some(self.reference(name, &solutions)?),
            None => solutions
                .first()
                .filter(|first| first.is_accepted())
                .cloned(),
        };
        if let Some(reference) = &reading.authoring.reference {
            solutions.retain(|solution| solution.source.path != reference.source.path);
            solutions.insert(0, reference.clone());
        }
        reading.authoring.solutions = solutions;
        Ok(())
    }

    fn solution(&self, name: String, path: PathBuf, expectation: Option<Expectation>) -> Solution {
        Solution {
            name,
            source: SourcePath::new(path),
            expectations: expectation.into_iter().collect(),
        }
    }

    fn apply_expectations(&self, spec: &Spec, solutions: &mut [Solution]) -> Result<(), LoadError> {
        let mut tables = Vec::from_iter(&spec.solutions);
        tables.sort_by_key(|(name, _)| name.span().start);
        let names = Vec::from_iter(solutions.iter().map(|solution| solution.name.clone()));
        let mut index = NameIndex::new(names.iter().map(String::as_str));
        for (name, wanted) in tables {
            let verdict = |name: &Spanned<String>| {
                Verdict::named(name.get_ref()).ok_or_else(|| {
                    self.error(name, "write one of AC, WA, PE, TLE, MLE, OLE, RE and CE")
                })
            };
            let verdicts: Option<Vec<Verdict>> = (wanted.verdicts.as_ref())
                .map(|names| names.iter().map(verdict).collect())
                .transpose()?;
            let of_groups = (wanted.groups.iter())
                .map(|(group, verdicts)| self.group_expectation(spec, group, verdicts))
                .collect::<Result<Vec<_>, _>>()?;
            let chosen = index.matching(&self.pattern(name)?);
            let chosen = chosen.map_err(|reason| self.error(name, reason))?;
            if !solutions.is_empty() && chosen.is_empty() {
                return Err(self.no_such_solution(name, solutions));
            }
            for place in chosen {
                let solution = &mut solutions[place];
                solution.expectations.retain(|earlier| {
                    !matches!(earlier, Expectation::Group { name, .. } if wanted.groups.contains_key(name.as_str()))
                });
                solution.expectations.extend_from_slice(&of_groups);
                if let Some(verdicts) = &verdicts {
                    solution.expectations.retain(|earlier| {
                        matches!(
                            earlier,
                            Expectation::Score { .. } | Expectation::Group { .. }
                        )
                    });
                    solution
                        .expectations
                        .push(Expectation::Verdict(verdicts.clone()));
                }
                if let Some(score) = wanted.score {
                    let [least, most]: [f64; 2] = match score {
                        ScoreSpec::Exactly(score) => [score; 2],
                        ScoreSpec::Between(ends) => ends,
                    };
                    solution.expectations.retain(|earlier| {
                        matches!(earlier, Expectation::Verdict(_) | Expectation::Group { .. })
                    });
                    solution.expectations.push(Expectation::Score {
                        group: None,
                        range: least..=most,
                    });
                }
            }
        }
        Ok(())
    }

    fn group_expectation(
        &self,
        spec: &Spec,
        group: &Spanned<String>,
        wanted: &Spanned<VerdictsSpec>,
    ) -> Result<Expectation, LoadError> {
        let mut names = spec.groups.iter().map(|it| it.name.get_ref().as_str());
        let meant = nearest(group.get_ref(), names.clone());
        if !names.any(|name| name == group.get_ref()) {
            let advice = meant.map_or("declare it under [[groups]]".into(), |meant| {
                format!("did you mean `{meant}`?")
            });
            return Err(self.error(group, format_args!("there is no such group; {advice}")));
        }
        let words = match wanted.get_ref() {
            VerdictsSpec::One(word) => std::slice::from_ref(word),
            VerdictsSpec::Several(words) => words,
        };
        let meaning = |word: &String| match of_folder(word)? {
            // A group whose requirement has failed is not passed either.
            Expectation::Verdict(any) if any == Verdict::REJECTIONS => {
                Some([any, vec![Verdict::Skipped]].concat())
            }
            Expectation::Verdict(verdicts) => Some(verdicts),
            _ => None,
        };
        let verdicts = words.iter().map(meaning).collect::<Option<Vec<_>>>();
        let verdicts = verdicts.filter(|it| !it.is_empty()).ok_or_else(|| {
            let advice = "write AC, WA, PE, TLE, MLE, OLE, RE, SKIP or rejected, or a list of them";
            self.error(wanted, advice)
        })?;
        Ok(Expectation::Group {
            name: group.get_ref().clone(),
            verdicts: verdicts.concat(),
        })
    }

    fn reference(
        &self,
        name: &Spanned<String>,
        solutions: &[Solution],
    ) -> Result<Solution, LoadError> {
        let wanted: String = name.get_ref().replace('\\', "/");
        let below: &str = wanted
            .trim_start_matches("./")
            .trim_start_matches("solutions/");
        match solutions
            .iter()
            .find(|solution| solution.name.eq_ignore_ascii_case(below))
        {
            Some(solution) if solution.is_accepted() => Ok(solution.clone()),
            Some(_) => Err(self.error(name, "the reference must be an accepted solution")),
            None => match self.existing(name) {
                Ok(path) => Ok(self.solution(wanted, path, of_folder(FOLDERS[0]))),
                // Tests are often handed out without the solutions.
                Err(_) if solutions.is_empty() => Ok(self.solution(
                    wanted.clone(),
                    self.root.join("solutions").join(wanted),
                    of_folder(FOLDERS[0]),
                )),
                Err(_) => Err(self.no_such_solution(name, solutions)),
            },
        }
    }

    fn no_such_solution(&self, name: &Spanned<String>, solutions: &[Solution]) -> LoadError {
        let names = solutions.iter().map(|solution| solution.name.as_str());
        let by_file = names
            .clone()
            .find(|known| known.ends_with(&format!("/{}", name.get_ref())));
        let advice: String = match by_file.or_else(|| nearest(name.get_ref(), names)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "write its path below the solutions folder".into(),
        };
        self.error(name, format_args!("there is no such solution; {advice}"))
    }
}
