//! `grader report`: renders stored results again, and merges them.

use std::path::{Path, PathBuf};

use clap::Args;

use super::exit::{Failure, Outcome};
use super::min_score::MinScoreArgs;
use super::{console, contest_results, gradebook};
use crate::class::{FEEDBACK_ZIP, GRADEBOOK, JOURNAL, REPLACED, RESULTS, SOURCES, Store};
use crate::report::scoreboard;
use crate::results::{Document, merge, moves};

const EXAMPLES: &str = "\
Examples:
  grader report results                           write its reports again, from results.json
  grader report part-* --out results              merge the parts that --shard made
  grader report results --out public --hide-secrets

Exits as the command that wrote them does.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ReportArgs {
    /// Folders that `grader grade` or `grader contest` wrote, or files with what --json printed
    #[arg(value_name = "DIR", required = true)]
    results: Vec<PathBuf>,

    /// The folder to write to [default: the DIR, if there is one; otherwise nothing is written]
    #[arg(short, long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Leave out the sources, the data of secret tests, and what programs printed on them
    #[arg(long, requires = "out")]
    hide_secrets: bool,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    min_score: MinScoreArgs,
}

pub(super) fn run(args: &ReportArgs) -> Outcome {
    let only = args
        .results
        .first()
        .filter(|path| args.results.len() == 1 && path.is_dir());
    let out = args.out.as_ref().or(only);
    let is_out = |path: &Path| {
        let real = |path: &Path| file_of(path).canonicalize().ok();
        out.is_some_and(|out| real(path).is_some() && real(out) == real(path))
    };
    let reads_out = args.results.iter().any(|path| is_out(path));
    if args.hide_secrets && reads_out {
        return Err(Failure::usage(
            "--hide-secrets would remove the details from the stored results; choose another --out",
        ));
    }
    // Results that are to be replaced are read under the lock. Others may be refused before it.
    let open = || out.map(|out| Store::open(out, console::warn)).transpose();
    let early = if reads_out { open()? } else { None };
    let mut parts = args
        .results
        .iter()
        .map(|path| read(path))
        .collect::<Result<Vec<_>, _>>()?;
    let is_in_place = reads_out && parts.len() == 1;
    let mut document = if is_in_place {
        parts.remove(0).1
    } else {
        merge(parts).map_err(Failure::usage)?
    };
    if args.hide_secrets && !document.problems.is_empty() {
        return Err(Failure::usage(
            "the findings of `verify` may quote secret tests; run `grader verify --hide-secrets` instead",
        ));
    }
    if args.hide_secrets {
        document.hide_secrets();
    }
    let mut store = match (reads_out, &document.contest, out) {
        (true, ..) => early,
        (false, Some(_), Some(out)) => Some(contest_results::open_store(out)?),
        _ => open()?,
    };
    if let Some(store) = &mut store {
        if args.hide_secrets {
            gradebook::remove_exports(store)?;
            let leftovers =
                [REPLACED, JOURNAL, SOURCES, GRADEBOOK, FEEDBACK_ZIP].map(|it| store.path(it));
            for path in leftovers.iter().filter(|path| path.exists()) {
                let path = path.display();
                console::warn(&format!(
                    "{path} is from an earlier run, and may hold secret data"
                ));
            }
        }
        // The results that these replace may be set aside in the same public folder.
        if let Some(previous) = store.previous.as_mut().filter(|_| args.hide_secrets) {
            previous.hide_secrets();
        }
    }
    if document.contest.is_some() {
        if let Some(store) = &store {
            contest_results::write(store, &document, !is_in_place)?;
        }
        return contest_results::conclude(&document, out.map(AsRef::as_ref), args.json, (0, 0));
    }
    let mut moved = Vec::new();
    if let Some(store) = store {
        moved.extend((store.previous.iter()).flat_map(|previous| moves(previous, &document)));
        gradebook::write_reports(&store, &document)?;
        // In place, the file may hold fields of a later release, which this one would drop.
        if !is_in_place {
            gradebook::write_results(&store, &document)?;
        }
    }
    if args.json {
        console::print_json(&document)?;
    } else {
        console::print(scoreboard::render(&document, console::width()).trim_start_matches('\n'));
        console::print(&scoreboard::moved(&moved, console::width()));
        console::print(&out.map_or(
            "\nno file was written; --out DIR writes the reports\n".into(),
            |out| scoreboard::written(out) + &scoreboard::also_written(&document),
        ));
    }
    gradebook::conclude(&document, &args.min_score, args.json)
}

fn file_of(path: &Path) -> PathBuf {
    if path.is_dir() {
        path.join(RESULTS)
    } else {
        path.to_owned()
    }
}

fn read(path: &Path) -> Result<(String, Document), Failure> {
    let (file, name) = (file_of(path), path.display().to_string());
    if path.join(JOURNAL).exists() {
        let advice = "run its command again to finish it";
        if !file.exists() {
            return Err(Failure::usage(format!(
                "the run in {name} has not finished; {advice}"
            )));
        }
        console::warn(&format!(
            "the last run in {name} has not finished, so these results are of the one before; {advice}"
        ));
    }
    let document = Document::read(&file)
        .map_err(|error| Failure::usage(format!("{} {error}", file.display())))?;
    Ok((name, document))
}
