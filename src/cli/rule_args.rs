//! The options that override a problem's own rules.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::compare_args::CompareArgs;
use super::console;
use super::exit::Failure;
use crate::files::{KIB, MIB, Size, Time};
use crate::package::{Options, Prepared, Purpose};
use crate::problem::{JudgeProgram, LimitChanges, Limits, Protocol};
use crate::program::SourcePath;

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "In place of the problem's rules")]
pub(super) struct RuleArgs {
    /// CPU time for each test, such as 500ms; a bare number is seconds
    #[arg(long, value_name = "TIME")]
    time_limit: Option<Time>,

    /// Time on the clock for each test [default: twice the CPU time, plus 1s]
    #[arg(long, value_name = "TIME")]
    wall_limit: Option<Time>,

    /// Memory for each test, such as 1GiB; a bare number is MiB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Size>,

    /// Output for each test; a bare number is MiB
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<Size>,

    #[command(flatten)]
    comparing: CompareArgs,

    /// Judge the output with this source file or executable
    #[arg(long, value_name = "PROGRAM", conflicts_with = "CompareArgs")]
    checker: Option<PathBuf>,

    /// How the checker is called [default: testlib]
    #[arg(long, requires = "checker", value_parser = protocol_parser(), ignore_case = true)]
    protocol: Option<Protocol>,
}

/// Chooses among a problem's tests.
#[derive(Args, Clone, Debug, Default)]
pub(super) struct OnlyArgs {
    /// Run only these tests: a name or its file, a folder such as sample, or a glob such as 'secret/big-*'
    #[arg(long, value_name = "GLOB")]
    pub only: Vec<String>,
}

fn protocol_parser() -> impl TypedValueParser<Value = Protocol> {
    let names = Protocol::ALL.map(|protocol| protocol.convention().name);
    PossibleValuesParser::new(names).map(|name| {
        let is_named = |it: &Protocol| name.eq_ignore_ascii_case(it.convention().name);
        Protocol::ALL.into_iter().find(is_named).unwrap_or_default()
    })
}

impl RuleArgs {
    pub fn options(&self, purpose: Purpose) -> Result<Options, Failure> {
        let checker = self.checker.as_deref().map(|path| self.checker_at(path));
        Ok(Options {
            limits: LimitChanges {
                time: self.time_limit.map(|Time(time)| time),
                wall: self.wall_limit.map(|Time(time)| time),
                memory: self.memory_limit.map(|Size(bytes)| bytes),
                output: self.output_limit.map(|Size(bytes)| bytes),
            },
            checker: checker.transpose()?,
            comparison: self.comparing.changes(),
            ..Options::of(purpose)
        })
    }

    fn checker_at(&self, path: &Path) -> Result<JudgeProgram, Failure> {
        let real: PathBuf = path.canonicalize().map_err(|error| {
            Failure::usage(format!(
                "cannot open the checker {}: {error}",
                path.display()
            ))
        })?;
        Ok(JudgeProgram {
            name: path.display().to_string(),
            source: SourcePath::new(real).into(),
            protocol: self.protocol.unwrap_or_default(),
            args: Vec::new(),
            limits: Limits::OF_JUDGE_PROGRAMS,
            full_points: None,
        })
    }

    /// The options as they would be typed.
    pub fn words(&self) -> Vec<String> {
        let time = |Time(time): Time| format!("{}ms", time.as_secs_f64() * 1000.0);
        let size = |Size(bytes): Size| {
            if bytes % MIB == 0 {
                (bytes / MIB).to_string()
            } else {
                format!("{}KiB", bytes as f64 / KIB as f64)
            }
        };
        let options = [
            ("--time-limit", self.time_limit.map(time)),
            ("--wall-limit", self.wall_limit.map(time)),
            ("--memory-limit", self.memory_limit.map(size)),
            ("--output-limit", self.output_limit.map(size)),
            (
                "--checker",
                self.checker.as_ref().map(|path| path.display().to_string()),
            ),
            (
                "--protocol",
                self.protocol.map(|protocol| protocol.to_string()),
            ),
        ];
        let given = options
            .into_iter()
            .filter_map(|(name, value)| Some([name.to_owned(), value?]));
        given.flatten().chain(self.comparing.words()).collect()
    }
}

pub(super) fn warn_of(prepared: &Prepared) {
    prepared.warnings().iter().for_each(|it| console::warn(it));
}

impl OnlyArgs {
    pub fn is_empty(&self) -> bool {
        self.only.is_empty()
    }
}
