//! One run of a program that was not checked, for people and for programs.

use std::borrow::Cow;

use serde::Serialize;

use super::failure::{self, Scene};
use super::records::milliseconds;
use super::streams::compiler_warnings;
use super::style::{GOOD, paint};
use super::verdicts::{badge, hint_lines};
use crate::files::{KIB, Size, Time};
use crate::judge::{Cause, LiveRun};
use crate::problem::Verdict;
use crate::program::Warning;
use crate::results::{FORMAT, LimitsRecord};
use crate::sandbox::{Ending, Sandbox};

/// Why it failed, if it did, and then a line with the time and the memory.
pub(crate) fn footer(
    ran: &LiveRun,
    warnings: &[Warning],
    hint: Option<&str>,
    width: usize,
) -> String {
    let (mut result, limits) = (ran.result.clone(), ran.limits);
    let usage = format!(
        "{} of {}, {} of {}",
        Time(result.usage.cpu),
        Time(limits.time),
        Size(result.usage.memory),
        Size(limits.memory)
    );
    let Some(detail) = &mut result.detail else {
        return format!("\n{}  {usage}\n", paint(GOOD, "OK"));
    };
    // Standard error has been shown as it came.
    (detail.input, detail.stderr, result.stderr) = (None, Vec::new(), None);
    let scene = Scene {
        limits,
        uses_i64d: false,
        width,
    };
    let is_explained =
        matches!(detail.cause, Cause::Crash(Ending::Exited(1..))) && detail.crash_site.is_none();
    let reason = if is_explained {
        format!("  {}\n", failure::cause_in_words(&detail.cause))
    } else {
        failure::render(&result, scene)
    };
    let (warnings, badge) = (compiler_warnings(warnings, width), badge(result.verdict));
    let hint = hint_lines(hint, width);
    format!("\n{reason}{warnings}{hint}\n{badge}  {usage}\n")
}

#[derive(Serialize)]
pub(crate) struct RunDocument<'a> {
    format: u32,
    sandbox: Sandbox,
    /// `None` if it ended well.
    verdict: Option<Verdict>,
    compile_error: Option<&'a str>,
    #[serde(flatten)]
    run: RunRecord<'a>,
}

#[derive(Default, Serialize)]
struct RunRecord<'a> {
    cause: Option<&'static str>,
    summary: Option<String>,
    output: Cow<'a, str>,
    stderr: &'a str,
    exit_code: Option<i32>,
    signal: Option<i32>,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    limits: Option<LimitsRecord>,
    warnings: &'a [Warning],
}

impl<'a> RunDocument<'a> {
    pub fn new(sandbox: Sandbox, ran: &'a LiveRun, warnings: &'a [Warning]) -> Self {
        let result = &ran.result;
        let (exit_code, signal) = match ran.ending {
            Ending::Exited(code) => (Some(code), None),
            Ending::Signalled(signal) => (None, Some(signal)),
        };
        let summary = failure::summary(result);
        Self {
            format: FORMAT,
            sandbox,
            verdict: Some(result.verdict).filter(|it| it.is_failure()),
            compile_error: None,
            run: RunRecord {
                cause: (result.detail.as_ref()).map(|it| failure::cause_name(&it.cause)),
                summary: summary.map(|it| anstream::adapter::strip_str(&it).to_string()),
                output: String::from_utf8_lossy(&ran.output),
                stderr: result.stderr.as_deref().unwrap_or_default(),
                exit_code,
                signal,
                cpu_ms: milliseconds(result.usage.cpu),
                wall_ms: milliseconds(result.usage.wall),
                memory_kib: result.usage.memory / KIB,
                limits: Some(ran.limits.into()),
                warnings,
            },
        }
    }

    pub fn uncompiled(sandbox: Sandbox, words: &'a str) -> Self {
        Self {
            format: FORMAT,
            sandbox,
            verdict: Some(Verdict::CompileError),
            compile_error: Some(words),
            run: RunRecord::default(),
        }
    }
}
