//! What works on this machine, and how to get the rest.

use std::path::PathBuf;

use serde::Serialize;

use super::style::{CAUTION, GOOD, STRONG, paint};
use super::text::{escape, escape_lines, pad, wrap};
use crate::files::Size;
use crate::sandbox::{Confinement, Sandbox};

/// Also the JSON of `doctor`.
#[derive(Serialize)]
pub(crate) struct Checkup {
    pub format: u32,
    /// The level in force.
    pub sandbox: Sandbox,
    pub levels: Vec<Check>,
    pub protections: Vec<Check>,
    pub languages: Vec<Check>,
    pub config: Option<PathBuf>,
    pub cache: CacheState,
}

#[derive(Serialize)]
pub(crate) struct Check {
    pub name: String,
    pub ok: bool,
    pub detail: String,
}

#[derive(Serialize)]
pub(crate) struct CacheState {
    pub path: String,
    pub bytes: u64,
    pub limit_bytes: u64,
}

impl Check {
    pub fn new(name: impl ToString, outcome: Result<String, String>) -> Self {
        Self {
            name: name.to_string(),
            ok: outcome.is_ok(),
            detail: outcome.unwrap_or_else(|advice| advice),
        }
    }
}

/// What a submission is kept from, at the level in force.
pub(crate) fn protections(confinement: Confinement) -> Vec<Check> {
    let Confinement {
        level,
        supervised,
        scopes_signals,
        stays_root,
        has_own_view,
        stack_limit,
    } = confinement;
    let (is_full, confines) = (level == Sandbox::Full, level.confines());
    let unvetted: &str = "a container here already vets system calls, so the grader cannot";
    let check = |name: &str, promise: &str, holds: bool, gap: &str| {
        let gap: &str = if confines {
            gap
        } else {
            "not without a sandbox"
        };
        Check::new(
            name,
            if holds {
                Ok(promise.to_owned())
            } else {
                Err(gap.to_owned())
            },
        )
    };
    vec![
        check(
            "limits",
            "CPU time, wall time, memory and output are limited",
            true,
            "",
        ),
        check(
            "reading",
            "answers, other submissions and your home cannot be read",
            confines,
            "",
        ),
        check(
            "writing",
            "no file outside the scratch folder can be changed",
            confines,
            "",
        ),
        check("network", "no connection can be opened", confines, ""),
        check(
            "environment",
            "your variables are not passed on",
            confines,
            "",
        ),
        check(
            "signals",
            "nothing outside the run can be signalled or traced",
            is_full || confines && (scopes_signals || supervised),
            &format!(
                "your other processes can be signalled: {unvetted}; Linux 6.12 or `full` closes this"
            ),
        ),
        check(
            "processes",
            "a run's processes are limited, and none outlives it",
            confines && !stays_root,
            "root cannot become another user here, so a fork bomb is stopped by sampling alone; run as an ordinary user",
        ),
        check(
            "accounting",
            "shared memory, and the CPU time of ignored children, count towards the limits",
            confines && supervised,
            &format!(
                "shared memory, and the CPU time of ignored children, can go uncounted: {unvetted}"
            ),
        ),
        check(
            "disk",
            "scratch files are held in memory, where none escapes their limit",
            is_full,
            "scratch files are sampled, and a deleted one can escape that until the run ends; `full` keeps them off the disk",
        ),
        check(
            "privacy",
            "your files and processes cannot be looked at, and /tmp is the run's own",
            has_own_view,
            "a submission can learn the size of an answer file and read other processes' command lines, and has no /tmp: this machine does not let the grader carry out a run's system calls; `full` needs no such thing",
        ),
        Check::new(
            "stack",
            stack_limit.map_or(Ok("a recursion may use all of the memory limit".into()), |limit| {
                Err(format!(
                    "a recursion gets only {}, the hard limit of this shell; a deeper one is the judge's error. Start the grader where `ulimit -Hs` says unlimited",
                    Size(limit)
                ))
            }),
        ),
    ]
}

pub(crate) fn cache_line(cache: &CacheState) -> String {
    format!(
        "{}: {} of {}",
        escape(cache.path.as_bytes()),
        Size(cache.bytes),
        Size(cache.limit_bytes)
    )
}

pub(crate) fn render(checkup: &Checkup, width: usize) -> String {
    let checks = [&checkup.languages, &checkup.levels, &checkup.protections];
    let names = checks.into_iter().flatten().map(|check| check.name.len());
    let column = names.max().unwrap_or(0);
    let indent = column + "  yes   ".len();
    let line = |check: &Check| {
        let mark: String = if check.ok {
            paint(GOOD, "yes")
        } else {
            paint(CAUTION, "no ")
        };
        let detail: String = wrap(&escape_lines(&check.detail), indent, width.max(2 * indent));
        format!(
            "  {mark}  {} {}\n",
            pad(&escape(check.name.as_bytes()), column),
            detail.trim()
        )
    };
    let section = |heading: &str, checks: &[Check]| {
        format!(
            "{}\n{}\n",
            paint(STRONG, heading),
            checks.iter().map(line).collect::<String>()
        )
    };
    let config: String = match &checkup.config {
        Some(path) if path.exists() => escape(path.as_os_str().as_encoded_bytes()),
        Some(path) => format!(
            "none; it would be {}",
            escape(path.as_os_str().as_encoded_bytes())
        ),
        None => "none".into(),
    };
    [
        section("Languages", &checkup.languages),
        section("Sandbox levels", &checkup.levels),
        section(
            &format!("Protections at `{}`", checkup.sandbox),
            &checkup.protections,
        ),
        format!(
            "{} {config}\n{}  {}\n",
            paint(STRONG, "Config"),
            paint(STRONG, "Cache"),
            cache_line(&checkup.cache)
        ),
    ]
    .concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_details_line_up_after_the_longest_name() {
        let check = |name: &str| Check::new(name, Ok("DETAIL".into()));
        let checkup = Checkup {
            format: 1,
            sandbox: Sandbox::None,
            levels: vec![check("none")],
            protections: Vec::new(),
            languages: vec![check("c"), check("checktestdata")],
            config: None,
            cache: CacheState {
                path: String::new(),
                bytes: 0,
                limit_bytes: 0,
            },
        };
        let text = anstream::adapter::strip_str(&render(&checkup, 100)).to_string();
        let columns = Vec::from_iter(text.lines().filter_map(|line| line.find("DETAIL")));
        assert_eq!(columns, [21; 3]);
    }
}
