//! What `contest` and `report` both do with a contest's finished results.

use std::path::Path;

use super::exit::{Exit, Failure, Outcome};
use super::{console, gradebook};
use crate::class::{HTML, RESULTS, Store};
use crate::contest::Review;
use crate::report::contest::{Summary, render, scoreboard};
use crate::report::html;
use crate::report::signature::is_replaceable;
use crate::report::text::{count, escape};
use crate::results::{Document, dropped};

const SCOREBOARD: &str = "scoreboard.json";

pub(super) fn open_store(out: &Path) -> Result<Store, Failure> {
    // A contest package has a file of this name too.
    let path = out.join(SCOREBOARD);
    if path.exists() && !out.join(RESULTS).exists() {
        return Err(Failure::usage(format!(
            "{} would be overwritten, and grader did not write it; move it, or choose another --out",
            path.display()
        )));
    }
    let store = Store::open(out, console::warn)?;
    if (store.previous.as_ref()).is_some_and(|it| it.contest.is_none()) {
        let out = out.display();
        return Err(Failure::usage(format!(
            "{out} holds the results of a class; choose another --out"
        )));
    }
    Ok(store)
}

/// Writes the reports, and the results too if they are new.
pub(super) fn write(store: &Store, document: &Document, is_new: bool) -> Result<(), Failure> {
    let board = |document| Review::of(document).map(|review| scoreboard(&review));
    let (previous, own) = (store.previous.as_ref(), board(document));
    let found = store.read(SCOREBOARD.as_ref());
    let is_edited = found != own && found != previous.and_then(board);
    let is_foreign = !is_replaceable(&store.path(HTML)).unwrap_or(false);
    let leaves_out = previous.is_some_and(|it| !dropped(it, document).is_empty());
    for (name, would_be_lost, reason) in [
        (SCOREBOARD, is_edited, "had changed since grader wrote it"),
        (HTML, is_foreign, "had changed since grader wrote it"),
        (RESULTS, leaves_out, "has results that this run leaves out"),
    ] {
        if would_be_lost && let Some(content) = store.read(name.as_ref()) {
            let folder = store.set_aside(&[(name.into(), content)])?;
            console::warn(&format!(
                "{name} {reason}; a copy is in {}",
                folder.display()
            ));
        }
    }
    if is_new {
        gradebook::write_results(store, document)?;
    }
    store.write_report(SCOREBOARD, &own.unwrap_or_default())?;
    Ok(store.write_report(HTML, html::render(document).as_bytes())?)
}

/// Prints the results, and decides the exit code. `workload` is how many were judged and unchanged.
pub(super) fn conclude(
    document: &Document,
    out: Option<&Path>,
    prints_json: bool,
    workload: (usize, usize),
) -> Outcome {
    let review = Review::of(document).expect("these are a contest's results");
    if prints_json {
        let mut summary = Summary::of(&review);
        (summary.judged, summary.unchanged) = workload;
        console::print_json(&summary)?;
        if let unjudged @ 1.. = review.attempts.iter().flat_map(|it| it.unjudged).count() {
            let unjudged = count(unjudged as u64, "submission");
            console::warn(&format!(
                "{unjudged} could not be judged; `unjudged` says why"
            ));
        }
    } else {
        let grading = document.grading.as_ref();
        let shard = grading.and_then(|it| it.shard.as_ref());
        console::print(&render(&review, shard, console::width()));
        if let Some(out) = out {
            let folder = escape(out.join("").as_os_str().as_encoded_bytes());
            console::print(&format!("\nin {folder}: {HTML}, {SCOREBOARD}, {RESULTS}\n"));
        }
    }
    let records = review.attempts.iter().flat_map(|attempt| attempt.record);
    if let failed @ 1.. = records.filter(|record| record.has_judge_error()).count() {
        return Err(Failure::judge(format!(
            "the judge failed on {}, and the same command tries again",
            count(failed as u64, "submission")
        )));
    }
    let mut stress = review.contest.stress.iter();
    if review.differences().next().is_some() || stress.any(|it| !it.counterexamples.is_empty()) {
        return Ok(Exit::Rejected);
    }
    Ok(Exit::Passed)
}
