//! Finds the tests of a contest's problems, in the package or where the user says, and opens them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::endpoints::Endpoints;
use super::object::Object;
use super::package::{Package, children};
use crate::files::{Likeness, Naming, Size, Time, ending};
use crate::judge::{Error, Fault, Judge, best_score};
use crate::package::{Options, Prepared, is_problem, problems_below};
use crate::problem::{LimitChanges, Rules};
use crate::results::{ContestProblem, ContestRecord};

const ARCHIVES: [&str; 2] = ["zip", "kpp"];

pub(crate) struct ProblemOptions<'a> {
    /// Problems, folders of problems, or `ID=PATH`. They take the place of the package's own.
    pub given: &'a [PathBuf],
    /// Its limits take the place of the contest's.
    pub opening: Options,
    pub time_factor: f64,
}

/// How surely a path is meant as a problem, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Stated,
    /// It was given by itself.
    Alone(Likeness),
    InFolder(Likeness),
}

fn refusal(message: String) -> Error {
    Error::new(Fault::Input, message)
}

/// Opens those that have submissions, and notes in `contest` which have no tests.
pub(super) fn open(
    judge: &Judge,
    (package, endpoints): (&Package, &Endpoints),
    contest: &mut ContestRecord,
    mut options: ProblemOptions<'_>,
    warn: impl Fn(&str),
) -> Result<Vec<Prepared>, Error> {
    let mut given = match_given(options.given, &contest.problems, &warn)?;
    let objects = HashMap::<_, _>::from_iter(endpoints.all("problems"));
    let tried = HashSet::<_>::from_iter(contest.attempts.iter().map(|it| &it.problem));
    let (asked, absent) = (options.opening.limits, Object::default());
    let mut opened = Vec::new();
    for (index, problem) in contest.problems.iter_mut().enumerate() {
        if !tried.contains(&problem.id) {
            continue;
        }
        let object = objects.get(&problem.id[..]).copied().unwrap_or(&absent);
        let Some(path) = (given.remove(&index)).or_else(|| packed(package, problem, object)) else {
            let label = &problem.label;
            problem.unjudged = Some(format!(
                "the package has no tests of problem {label}; give them with -p {label}=PATH"
            ));
            continue;
        };
        tracing::info!("problem {} is {}", problem.id, path.display());
        options.opening.id = Some(problem.id.clone());
        options.opening.limits = asked.over(limits(object).map_err(refusal)?);
        let mut prepared = judge.open(&path, &options.opening)?;
        let rules = &mut prepared.problem.rules;
        let code_limit = object.limit("code_limit", "KiB").map_err(refusal)?;
        rules.source_limit = code_limit.map(|Size(bytes)| bytes).or(rules.source_limit);
        scale_times(rules, options.time_factor);
        prepared.warnings().iter().for_each(|it| warn(it));
        if let Some((own, wanted)) = best_score(&prepared.problem).zip(problem.max_score)
            && contest.is_scored
            && (own - wanted).abs() > 1e-6
        {
            let label = &problem.label;
            warn(&format!(
                "the tests of problem {label} are worth {own}, and are scaled to its `max_score` of {wanted}"
            ));
        }
        opened.push(prepared);
    }
    Ok(opened)
}

fn limits(problem: &Object) -> Result<LimitChanges, String> {
    let size = |key| Ok::<_, String>(problem.limit(key, "MiB")?.map(|Size(bytes)| bytes));
    Ok(LimitChanges {
        time: (problem.limit("time_limit", "seconds")?).map(|Time(time)| time),
        wall: None,
        memory: size("memory_limit")?,
        output: size("output_limit")?,
    })
}

fn scale_times(rules: &mut Rules, factor: f64) {
    let of_languages = rules.language_limits.values_mut();
    let times = of_languages.flat_map(|own| own.time.iter_mut().chain(&mut own.wall));
    for time in times
        .chain([&mut rules.limits.time])
        .chain(&mut rules.limits.wall)
    {
        let milliseconds = (time.as_secs_f64() * 1000.0 * factor).round() as u64;
        *time = Duration::from_millis(milliseconds.max(1));
    }
}

/// Versions differ on where a problem lies, and `problems/ID` may hold only its statement.
fn packed(package: &Package, problem: &ContestProblem, object: &Object) -> Option<PathBuf> {
    let id = &problem.id[..];
    let is_archive = |path: &PathBuf| path.is_file() && ARCHIVES.contains(&ending(path));
    let archives = ARCHIVES.map(|ending| format!("{id}.{ending}"));
    let named = object
        .inner("package")
        .filter_map(|file| file.text("filename"));
    let mut inside = (named.chain(archives.clone()).chain(["package.zip".into()]))
        .flat_map(|name| package.entries(&["problems", id, &name]))
        .filter(is_archive);
    let beside = |name: &str| {
        [
            package.entries(&["problems", name]),
            package.entries(&[name]),
        ]
    };
    let mut others = ([id, &archives[0], &archives[1], &problem.label].into_iter())
        .flat_map(beside)
        .flatten();
    let as_problem = |path: PathBuf| {
        if is_archive(&path) || path.is_dir() && is_problem(&path) {
            return Some(path);
        }
        children(&path)
            .into_iter()
            .find(|it| it.ends_with(id) && is_problem(it))
    };
    inside.next().or_else(|| others.find_map(as_problem))
}

/// By the index of the contest's problem.
fn match_given(
    given: &[PathBuf],
    problems: &[ContestProblem],
    warn: impl Fn(&str),
) -> Result<HashMap<usize, PathBuf>, Error> {
    let naming = Naming::new(problems.iter().map(|it| (&it.id[..], it.name.as_deref())));
    let problem_of = |name: &str| {
        let labelled = || {
            problems
                .iter()
                .position(|it| it.label.eq_ignore_ascii_case(name))
        };
        let exact = naming.with_id(name).or_else(labelled);
        (exact.map(|index| (index, Likeness::Same))).or_else(|| naming.problem_of(name))
    };
    let advice = || {
        let listed = Vec::from_iter(
            problems
                .iter()
                .map(|it| format!("{} ({})", it.label, it.id)),
        );
        format!(
            "say which it is with -p LABEL=PATH; there are {}",
            listed.join(", ")
        )
    };
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for argument in given {
        let pair = argument.to_str().and_then(|text| text.split_once('='));
        if let Some((name, path)) = pair.filter(|_| !argument.exists()) {
            let Some((index, Likeness::Same)) = problem_of(name) else {
                return Err(refusal(format!(
                    "the contest has no problem {name}; {}",
                    advice()
                )));
            };
            found
                .entry(index)
                .or_default()
                .push((Match::Stated, path.into()));
            continue;
        }
        if let Err(error) = argument.metadata() {
            return Err(refusal(format!(
                "cannot open {}: {error}",
                argument.display()
            )));
        }
        let paths = problems_below(argument);
        let is_alone = paths == [argument.clone()];
        let mut strangers = Vec::new();
        for path in &paths {
            match problem_of(&name_of(path)) {
                Some((index, likeness)) => {
                    let kind = if is_alone {
                        Match::Alone
                    } else {
                        Match::InFolder
                    };
                    found
                        .entry(index)
                        .or_default()
                        .push((kind(likeness), path.clone()));
                }
                None => strangers.push(format!(
                    "{} is named after no problem of the contest",
                    path.display()
                )),
            }
        }
        if strangers.len() == paths.len() {
            return Err(refusal(format!(
                "{}; {}",
                strangers.join(", and "),
                advice()
            )));
        }
        strangers
            .iter()
            .for_each(|it| warn(&format!("{it}, and is not used")));
    }
    let surest = |(index, mut paths): (usize, Vec<(Match, PathBuf)>)| {
        paths.sort();
        paths.dedup();
        let (label, (sureness, path)) = (&problems[index].label, paths.remove(0));
        if let Some((_, other)) = paths.iter().find(|(theirs, _)| *theirs == sureness) {
            let (path, other) = (path.display(), other.display());
            return Err(refusal(format!(
                "both {path} and {other} could be problem {label}; choose with -p {label}=PATH"
            )));
        }
        let is_loose = matches!(
            sureness,
            Match::Alone(Likeness::Within) | Match::InFolder(Likeness::Within)
        );
        if is_loose || !paths.is_empty() {
            warn(&format!("{} is taken for problem {label}", path.display()));
        }
        Ok((index, path))
    };
    found.into_iter().map(surest).collect()
}

fn name_of(problem: &Path) -> String {
    let real = problem.canonicalize().unwrap_or_default();
    let path = if problem.file_name().is_some() {
        problem
    } else {
        &real
    };
    let name = if path.is_dir() {
        path.file_name()
    } else {
        path.file_stem()
    };
    name.unwrap_or_default().to_string_lossy().into_owned()
}
