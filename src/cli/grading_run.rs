//! Judges what `grade` or `contest` has planned, here or on a queue.

use super::console;
use super::progress::Progress;
use super::queued::{self, Address};
use crate::class::{GradingRun, Store};
use crate::judge::{Error, Fault};
use crate::report::records::record;
use crate::report::{grid, scoreboard};
use crate::results::Document;

pub(super) struct Finished {
    pub document: Document,
    pub store: Store,
    /// How many submissions were judged.
    pub judged: usize,
    /// How many kept their stored result.
    pub unchanged: usize,
}

/// `say` first gets the problems' titles and the workload.
pub(super) fn finish(
    run: GradingRun<'_>,
    queue: Option<&Address>,
    say: impl Fn(&str),
) -> Result<Finished, Error> {
    let sandbox = match queue {
        Some(_) => "of each worker".into(),
        None => run.batch.judge.sandbox().to_string(),
    };
    for problem in run.batch.problems {
        say(&grid::title(problem, &sandbox, console::width()));
    }
    let (judged, unchanged) = (run.batch.pending.len(), run.unchanged);
    say(&scoreboard::workload(judged, unchanged));

    let progress = Progress::new(judged, "submissions");
    let finished = run.finish(
        |batch, on_reply| match queue {
            Some(address) => queued::judge(address, batch, &progress, on_reply),
            None => batch.judge_here(on_reply),
        },
        record,
        || progress.advance(1),
    );
    let (document, store) = finished.map_err(resumable)?;
    Ok(Finished {
        document,
        store,
        judged,
        unchanged,
    })
}

/// Adds to an interruption that nothing was lost.
pub(super) fn resumable(error: Error) -> Error {
    match error.fault {
        Fault::Interrupted => Error::new(
            error.fault,
            "interrupted; what was judged is stored, and the same command goes on from there",
        ),
        _ => error,
    }
}
