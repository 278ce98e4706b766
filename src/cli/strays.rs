//! Guesses what was meant by words that `grader test` does not take.

use std::path::{Path, PathBuf};

use super::again;
use super::solution_args::SolutionArgs;
use crate::files::ending;

/// Says what was meant by more words than one solution, or by a command without `-c`.
pub(super) fn misplaced(solution: &SolutionArgs, strays: &[PathBuf]) -> Option<String> {
    let first = solution.solution.as_deref()?;
    let text = |path: &Path| path.display().to_string();
    let is_problem = |path: &Path| path.is_dir() || ending(path) == "zip";
    let names_a_file = || (text(first).split(' ').skip(1)).any(|word| Path::new(word).is_file());
    let (problem, words): (&Path, _) = match strays {
        [] if first.exists() || !names_a_file() => return None,
        [] => (solution.problem(), again::option("-c", &text(first))),
        [second] if is_problem(second) && !first.is_dir() => (second, vec![text(first)]),
        [second] if is_problem(first) && second.is_file() => (first, vec![text(second)]),
        [second, ..] if ending(second) == "in" => (
            solution.problem(),
            vec![text(first), "--only".into(), text(second)],
        ),
        rest if !first.exists() && first.extension().is_none() => {
            let line = Vec::from_iter(rest.iter().map(|word| text(word)));
            let line = format!("{} {}", text(first), line.join(" "));
            (solution.problem(), again::option("-c", &line))
        }
        _ => {
            let advice = "`test` judges one solution at a time, on the problem that -p names; \
                          give a folder for a program of several files";
            return Some(advice.into());
        }
    };
    Some(format!(
        "`test` takes one source, and the rest as options; did you mean this?\n  {}",
        again::line("test", problem, &words)
    ))
}
