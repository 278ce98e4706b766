//! `grader cache`: shows, clears and warms the build cache.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use clap::{Args, Subcommand};

use super::console;
use super::exit::{Exit, Failure, Outcome};
use super::judge_args::JudgeArgs;
use crate::files::Size;
use crate::judge::{Error, Judge};
use crate::program::{Cache, Config};
use crate::report::doctor::{CacheState, cache_line};

const LOWEST_PRIORITY: i32 = 19;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  grader cache           where it is, and how large\n  grader cache clear"
)]
pub(super) struct CacheArgs {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Remove everything that no running grader is using
    #[command(after_help = "Example:\n  grader cache clear")]
    Clear,
    /// Precompile bits/stdc++.h now, which otherwise happens after its first use
    #[command(after_help = "Example:\n  grader cache warm")]
    Warm,
}

pub(super) fn run(args: &CacheArgs) -> Outcome {
    let config = Config::load().map_err(Error::from)?;
    let cache = Cache::new(config.cache_limit).map_err(Failure::judge)?;
    match args.action {
        Some(Action::Clear) => console::print(&format!("freed {}\n", Size(cache.shrink_to(0)))),
        Some(Action::Warm) => {
            let _ = rustix::process::nice(LOWEST_PRIORITY);
            JudgeArgs::default()
                .judge()?
                .builder
                .precompile()
                .map_err(Error::from)?;
        }
        None => {}
    }
    console::print(&(cache_line(&state(&cache)) + "\n"));
    Ok(Exit::Passed)
}

pub(super) fn state(cache: &Cache) -> CacheState {
    CacheState {
        path: cache.root().display().to_string(),
        bytes: cache.size(),
        limit_bytes: cache.limit(),
    }
}

/// Has the header that a build went without made in the background, so that no run waits for it.
pub(super) fn precompile_later(judge: &Judge) {
    let Some(own) = judge
        .builder
        .missed_precompiled_header()
        .then(std::env::current_exe)
        .and_then(Result::ok)
    else {
        return;
    };
    let mut command = Command::new(own);
    command
        .args(["cache", "warm"])
        .current_dir("/")
        .process_group(0);
    if let Ok(mut child) = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
    {
        std::thread::spawn(move || child.wait());
    }
}
