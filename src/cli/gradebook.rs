//! What `grade` and `report` both do with finished results.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::exit::{Exit, Failure, Outcome};
use super::min_score::MinScoreArgs;
use super::{actions, console};
use crate::class::{CSV, FEEDBACK, FEEDBACK_ZIP, GRADEBOOK, HTML, JUNIT, RESULTS, SOURCES, Store};
use crate::report::signature::is_replaceable;
use crate::report::text::count;
use crate::report::{csv, feedback, gradebook, html, junit, scoreboard, sources};
use crate::results::{Document, SubmissionRecord, Table, dropped};

/// Files by their path in the folder of results.
type Files = BTreeMap<PathBuf, Vec<u8>>;

pub(super) fn write_reports(store: &Store, document: &Document) -> Result<(), Failure> {
    let files = editable(document);
    let earlier: Files = store.previous.as_ref().map(editable).unwrap_or_default();
    save_what_would_be_lost(store, document, &files, &earlier)?;
    store.write_report(JUNIT, &junit::render(document))?;
    store.write_report(HTML, html::render(document).as_bytes())?;
    for (name, content) in &files {
        store.write_report(name, content)?;
    }
    // Feedback for someone who has left the class must not be handed out with the rest.
    for name in earlier.keys().filter(|name| !files.contains_key(*name)) {
        store.remove(name)?;
        store.remove_empty_folders(name);
    }
    Ok(())
}

/// The reports in which a teacher may add marks and comments.
fn editable(document: &Document) -> Files {
    let table = Table::of(document);
    let mut files = exports(document, &table);
    for (stem, row) in feedback::file_stems(&table).into_iter().zip(&table.rows) {
        files.insert(
            Path::new(FEEDBACK).join(stem + ".txt"),
            feedback::render(row).into(),
        );
    }
    files.insert(CSV.into(), csv::render(document, &table));
    files
}

/// The files for other programs, which a public copy is without.
fn exports(document: &Document, table: &Table<'_>) -> Files {
    let sources = sources::files(table).into_iter();
    let mut files =
        Files::from_iter(sources.map(|(name, text)| (Path::new(SOURCES).join(name), text.into())));
    if let Some(course) = document.course() {
        files.extend(gradebook::render(table, course).map(|it| (GRADEBOOK.into(), it)));
        files.extend(gradebook::feedback_zip(table, course).map(|it| (FEEDBACK_ZIP.into(), it)));
    }
    files
}

/// Removes what the last run exported, unless it has been edited.
pub(super) fn remove_exports(store: &Store) -> Result<(), Failure> {
    let earlier = store
        .previous
        .iter()
        .flat_map(|it| exports(it, &Table::of(it)));
    for (name, _) in earlier.filter(|(name, content)| store.read(name).as_ref() == Some(content)) {
        store.remove(&name)?;
        store.remove_empty_folders(&name);
    }
    Ok(())
}

fn save_what_would_be_lost(
    store: &Store,
    document: &Document,
    files: &Files,
    earlier: &Files,
) -> Result<(), Failure> {
    let edited = |name: &PathBuf| {
        let found = store.read(name)?;
        let is_ours = [files, earlier]
            .iter()
            .any(|own| own.get(name) == Some(&found));
        (!is_ours).then(|| (name.clone(), found))
    };
    let names: BTreeSet<&PathBuf> = files.keys().chain(earlier.keys()).collect();
    let mut saved: Vec<(PathBuf, Vec<u8>)> = names.into_iter().filter_map(edited).collect();
    let foreign = |name: &str| {
        let is_ours = is_replaceable(&store.path(name)).unwrap_or(false);
        (!is_ours).then(|| Some((name.into(), store.read(name.as_ref())?)))?
    };
    saved.extend([JUNIT, HTML].into_iter().filter_map(foreign));
    let mut losses = Vec::new();
    if let Some((first, _)) = saved.first() {
        let others = match saved.len() {
            1 => String::new(),
            all => format!(" and {} more", all - 1),
        };
        losses.push(format!(
            "{}{others} had changed since grader wrote here",
            first.display()
        ));
    }
    if let Some(previous) = &store.previous
        && let left_out @ [first, ..] = &dropped(previous, document)[..]
    {
        losses.push(format!(
            "this run leaves out all or part of {}, such as that of {} on {}",
            count(left_out.len() as u64, "stored result"),
            first.owner(),
            first.problem
        ));
        saved.push((RESULTS.into(), json(previous)?));
    }
    if !saved.is_empty() {
        let folder = store.set_aside(&saved)?;
        for loss in losses {
            console::warn(&format!("{loss}; a copy is in {}", folder.display()));
        }
    }
    Ok(())
}

pub(super) fn write_results(store: &Store, document: &Document) -> Result<(), Failure> {
    Ok(store.write(RESULTS, &json(document)?)?)
}

fn json(document: &Document) -> Result<Vec<u8>, Failure> {
    let mut json = serde_json::to_vec(document).map_err(Failure::judge)?;
    json.push(b'\n');
    Ok(json)
}

/// Tells the CI system, and decides the exit code.
pub(super) fn conclude(
    document: &Document,
    min_score: &MinScoreArgs,
    prints_json: bool,
) -> Outcome {
    actions::tell(document, prints_json);
    if document
        .submissions
        .iter()
        .any(SubmissionRecord::has_judge_error)
    {
        console::error(&scoreboard::judge_errors(document));
        return Ok(Exit::JudgeFailed);
    }
    Ok(min_score.check(document)?.unwrap_or(Exit::Passed))
}
