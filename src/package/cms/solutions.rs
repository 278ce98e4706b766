//! The solutions in `sol/`, and what their `@check-` comments ask of them.

use std::collections::BTreeSet;
use std::path::Path;

use super::plan::Subtask;
use super::programs::{files_in, has_stem, is_pascal_library};
use crate::files::ending;
use crate::package::reading::{Reading, file_name, is_header};
use crate::problem::{Expectation, LoadError, Pattern, Solution, Verdict};
use crate::program::SourcePath;

const MARK: &str = "@check-";
const COMMENT_ENDS: [&str; 4] = ["*/", "*)", "-}", "}"];
const MOST_PATTERNS: usize = 1000;

/// The least by which a partial score differs from nothing, and from everything.
const LEAST_PART: f64 = 0.01;

fn is_official(file: &Path) -> bool {
    has_stem(file, "solution") || has_stem(file, "soluzione")
}

pub(super) fn add(
    reading: &mut Reading<'_>,
    top: &Path,
    subtasks: &[Subtask],
) -> Result<(), LoadError> {
    let mut files = files_in(top, "sol");
    files.retain(|it| !has_stem(it, "grader") && !is_header(it) && !is_pascal_library(it));
    // The official solution is often a link to another, which then need not run again.
    files.sort_by_key(|file| !is_official(file));
    let mut seen = BTreeSet::new();
    for file in files {
        let name = file_name(&file);
        let source = SourcePath::new(&file);
        let language = reading.builder.languages().by_ending(&file);
        let served = reading.problem.rules.languages.as_ref().zip(language);
        if name.starts_with("template") || has_stem(&file, "stub") {
            reading.skip(&file, "it is for contestants to start from");
        } else if served.is_some_and(|(ids, language)| !ids.contains(&language.id)) {
            reading.skip(&file, "the task has no grader in its language");
        } else if reading.contained(file.clone()).is_err() || !file.exists() {
            reading.skip(&file, "it is a link that leads out of the task");
        } else if reading.takes_solution(&source)
            && seen.insert((file.canonicalize().ok(), ending(&file).to_owned()))
        {
            let expectations = expectations(reading, &file, subtasks)?;
            reading.authoring.solutions.push(Solution {
                name,
                source,
                expectations,
            });
        }
    }
    reading.choose_reference(|solution| is_official(&solution.source.path));
    Ok(())
}

fn expectations(
    reading: &mut Reading<'_>,
    file: &Path,
    subtasks: &[Subtask],
) -> Result<Vec<Expectation>, LoadError> {
    let text = reading.text(file)?;
    let lines = text.lines().filter_map(|line| line.split_once(MARK));
    let (mut all, mut accepted, mut room) = (Vec::new(), BTreeSet::new(), MOST_PATTERNS);
    let mut seen = BTreeSet::new();
    for (_, check) in lines {
        let (label, patterns) = check.split_once(':').unwrap_or((check, ""));
        let Some(verdicts) = verdicts(label).filter(|_| check.contains(':')) else {
            warn(
                reading,
                file,
                format!("`{MARK}{label:.50}` is not a known check"),
            );
            continue;
        };
        let words = patterns.split_whitespace();
        for word in words.take_while(|it| !COMMENT_ENDS.contains(it)) {
            room = (room.checked_sub(1)).ok_or_else(|| {
                reading.error(file, format_args!("it may check {MOST_PATTERNS} patterns"))
            })?;
            let pattern = Pattern::new(word).ok();
            let is_meant =
                |it: &&Subtask| pattern.as_ref().is_some_and(|own| own.matches(&it.name));
            let meant = Vec::from_iter(subtasks.iter().filter(is_meant));
            if meant.is_empty() {
                warn(
                    reading,
                    file,
                    format!("its check of `{word:.50}` names no subtask"),
                );
            }
            for subtask in meant
                .into_iter()
                .filter(|it| seen.insert((label, &it.name)))
            {
                accepted.extend((label == "accepted").then_some(&subtask.name));
                all.extend(of_subtask(subtask, label, verdicts));
            }
        }
    }
    if is_official(file) && all.is_empty()
        || !subtasks.is_empty() && accepted.len() == subtasks.len()
    {
        all.insert(0, Expectation::Verdict(vec![Verdict::Accepted]));
    }
    Ok(all)
}

fn warn(reading: &mut Reading<'_>, file: &Path, reason: String) {
    let warning = format!("{}: {reason}, so it is skipped", reading.name_of(file));
    reading.diagnostics.warnings.push(warning);
}

/// Some test of the subtask must get one of these. With none, each test must be accepted.
fn verdicts(label: &str) -> Option<&'static [Verdict]> {
    use Verdict::*;
    Some(match label {
        "accepted" | "partial-score" => &[],
        "wrong-answer" => &[WrongAnswer, PresentationError],
        "time-limit-exceeded" | "wall-time-limit-exceeded" => &[TimeLimitExceeded],
        "memory-limit-exceeded" => &[MemoryLimitExceeded],
        "runtime-error" => &[RuntimeError, OutputLimitExceeded],
        "zero" => &Verdict::REJECTIONS,
        _ => return None,
    })
}

fn of_subtask(subtask: &Subtask, label: &str, required: &[Verdict]) -> Vec<Expectation> {
    let rejections = Verdict::REJECTIONS
        .into_iter()
        .filter(|_| !required.is_empty());
    let on_tests = Expectation::Tests {
        tests: Some(subtask.tests.iter().copied().collect()),
        permitted: [Verdict::Accepted].into_iter().chain(rejections).collect(),
        required: required.into(),
    };
    // A checker accepts an output that earns only a part, so the score tells these two apart.
    let range = match label {
        "accepted" => Some(subtask.points..=subtask.points),
        "partial-score" => Some(LEAST_PART..=subtask.points - LEAST_PART),
        _ => None,
    };
    let on_score = range
        .filter(|_| subtask.points > 0.0)
        .map(|range| Expectation::Score {
            group: Some(subtask.name.clone()),
            range,
        });
    [on_tests].into_iter().chain(on_score).collect()
}
