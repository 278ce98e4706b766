//! DOMjudge's additions: its files of limits, and the verdicts that a source may name.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::config::{Config, SPEC_FILE, is_telling};
use crate::files::{MIB, Time, read_limited};
use crate::package::reading::{Reading, file_name};
use crate::problem::{Expectation, LoadError, Solution, Verdict};
use crate::program::{Reach, SourcePath};

pub(in crate::package) const DOMJUDGE_FILE: &str = "domjudge-problem.ini";
pub(in crate::package) const TIME_FILE: &str = ".timelimit";

const TAGS: [&str; 2] = ["@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"];

pub(super) fn apply(reading: &mut Reading<'_>, config: &mut Config) -> Result<(), LoadError> {
    let mut times = Vec::new();
    if let Some(file) = reading.top(&[TIME_FILE])? {
        times.push((file.clone(), reading.text(&file)?));
    }
    if let Some(file) = reading.top(&[DOMJUDGE_FILE])? {
        let mut keys = ini(&reading.text(&file)?);
        times.extend(keys.remove("timelimit").map(|time| (file.clone(), time)));
        reading.problem.title = reading.problem.title.take().or(keys.remove("name"));
        if let Some(flags) = keys.remove("special_compare_args") {
            config.validator_flags = flags.split_whitespace().map(Into::into).collect();
        }
        let has_validator = reading
            .top(&["output_validator", "output_validators"])?
            .is_some();
        for (key, usual, is_here) in [
            ("special_compare", "compare", has_validator),
            ("special_run", "run", config.is_interactive),
        ] {
            if let Some(name) = keys.remove(key).filter(|name| name != usual && !is_here) {
                let reason = format!(
                    "`{key}` is not supported: {name} is a program on a DOMjudge server; \
                     put its source in output_validators/, and state `validation` in {SPEC_FILE}"
                );
                return Err(reading.error(&file, reason));
            }
        }
        if let Some(key) = keys.keys().find(|key| is_telling(key)) {
            let reason = format!("`{key}` is not known here; state it in {SPEC_FILE}");
            return Err(reading.error(&file, reason));
        }
    }
    let mut winner: String = SPEC_FILE.into();
    for (file, text) in times {
        let time: Time = text
            .parse()
            .map_err(|reason| reading.error(&file, reason))?;
        let name = reading.name_of(&file);
        match config.time_limit {
            None => (config.time_limit, winner) = (Some(time.0), name),
            Some(used) if used != time.0 => reading.diagnostics.warnings.push(format!(
                "{name} gives the time limit as {time}; the {} in {winner} is used",
                Time(used)
            )),
            Some(_) => {}
        }
    }
    Ok(())
}

/// The keys that have a value.
fn ini(text: &str) -> BTreeMap<String, String> {
    let entry = |line: &str| {
        let (key, rest) = line.split_once('=')?;
        let rest = rest.trim();
        let value = match rest.chars().next()? {
            quote @ ('"' | '\'') => rest[1..].split(quote).next()?,
            _ => rest.split(';').next()?.trim(),
        };
        (!value.is_empty()).then(|| (key.trim().to_lowercase(), value.to_owned()))
    };
    text.lines().filter_map(entry).collect()
}

/// Takes the sources directly in `folder` that say what they must get.
pub(in crate::package) fn add_tagged_sources(reading: &mut Reading<'_>, folder: &Path) {
    let entries = WalkDir::new(folder).max_depth(1).sort_by_file_name();
    let files = entries
        .into_iter()
        .flatten()
        .filter(|it| it.file_type().is_file());
    for path in files.map(DirEntry::into_path) {
        let language = reading.builder.languages().by_ending(&path);
        if let Some(expectation) = language.and_then(|_| expected_results(&path)) {
            reading.authoring.solutions.push(Solution {
                name: file_name(&path),
                source: SourcePath {
                    reach: Reach::Alone,
                    ..SourcePath::new(path)
                },
                expectations: vec![expectation],
            });
        }
    }
}

/// The verdicts that a comment in a submission allows it, or its score.
pub(super) fn expected_results(submission: &Path) -> Option<Expectation> {
    let tagged = |entry: DirEntry| {
        let bytes =
            (entry.file_type().is_file()).then(|| read_limited(entry.path(), MIB).ok())??;
        let text = String::from_utf8_lossy(&bytes).to_uppercase();
        let (_, rest) = TAGS.iter().find_map(|tag| text.split_once(tag))?;
        let is_gap = |sign: char| !sign.is_alphanumeric() && !"-_.".contains(sign);
        let words = Vec::from_iter(
            rest.lines()
                .next()?
                .split(is_gap)
                .filter(|it| !it.is_empty()),
        );
        if let Ok(score) = words.first()?.parse() {
            let range = score..=score;
            return Some(Expectation::Score { group: None, range });
        }
        let named = Vec::from_iter(words.into_iter().flat_map(verdicts).copied());
        (!named.is_empty()).then_some(Expectation::Verdict(named))
    };
    let files = WalkDir::new(submission).sort_by_file_name();
    files.into_iter().flatten().find_map(tagged)
}

fn verdicts(name: &str) -> &'static [Verdict] {
    use Verdict::*;
    match name.replace('_', "-").as_str() {
        "CORRECT" | "ACCEPTED" => &[Accepted],
        "WRONG-ANSWER" | "NO-OUTPUT" | "PRESENTATION-ERROR" => &[WrongAnswer, PresentationError],
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => &[TimeLimitExceeded],
        "RUN-ERROR" | "RUN-TIME-ERROR" => &[RuntimeError, MemoryLimitExceeded],
        "MEMORY-LIMIT" => &[MemoryLimitExceeded],
        "OUTPUT-LIMIT" => &[OutputLimitExceeded],
        "COMPILER-ERROR" => &[CompileError],
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_may_be_quoted_and_commented() {
        let keys =
            ini("TimeLimit = '2.5'\nname=\"A; B\" ; x\ncolor = red ; y\nspecial_run=''\n[x]");
        let pairs: Vec<(&str, &str)> = keys.iter().map(|(k, v)| (&**k, &**v)).collect();
        assert_eq!(
            pairs,
            [("color", "red"), ("name", "A; B"), ("timelimit", "2.5")]
        );
    }
}
