//! The options that override a problem's own rules.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args};

use super::compare_args::CompareArgs;
use super::console;
use super::exit::Failure;
use crate::files::{KIB, MIB, Size, Time};
use crate::package::{Options, Prepared, Purpose};
use crate::problem::{JudgeProgram, LimitChanges, Limits, Protocol};
use crate::program::SourcePath;

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "In place of the problem's rules")]
pub(super) struct LimitArgs {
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
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "In place of the problem's rules")]
#[command(group = ArgGroup::new("judge_program").multiple(true))]
pub(super) struct RuleArgs {
    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    comparing: CompareArgs,

    /// Judge the output with this source file or executable
    #[arg(
        long,
        value_name = "PROGRAM",
        group = "judge_program",
        conflicts_with = "CompareArgs"
    )]
    checker: Option<PathBuf>,

    /// Let this source file or executable talk with the solution, and judge it
    #[arg(
        long,
        value_name = "PROGRAM",
        group = "judge_program",
        conflicts_with = "CompareArgs"
    )]
    interactor: Option<PathBuf>,

    /// How the checker or the interactor is called [default: testlib]
    #[arg(long, requires = "judge_program", value_parser = protocol_parser(), ignore_case = true)]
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

impl LimitArgs {
    pub fn changes(&self) -> LimitChanges {
        LimitChanges {
            time: self.time_limit.map(|Time(time)| time),
            wall: self.wall_limit.map(|Time(time)| time),
            memory: self.memory_limit.map(|Size(bytes)| bytes),
            output: self.output_limit.map(|Size(bytes)| bytes),
        }
    }
}

impl RuleArgs {
    pub fn options(&self, purpose: Purpose) -> Result<Options, Failure> {
        let program =
            |role, path: Option<&Path>| path.map(|it| self.program_at(role, it)).transpose();
        Ok(Options {
            limits: self.limits.changes(),
            checker: program("checker", self.checker.as_deref())?,
            interactor: program("interactor", self.interactor.as_deref())?,
            comparison: self.comparing.changes(),
            ..Options::of(purpose)
        })
    }

    fn program_at(&self, role: &str, path: &Path) -> Result<JudgeProgram, Failure> {
        let real = path.canonicalize().map_err(|error| {
            Failure::usage(format!(
                "cannot open the {role} {}: {error}",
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
        let path = |path: &PathBuf| path.display().to_string();
        let options = [
            ("--time-limit", self.limits.time_limit.map(time)),
            ("--wall-limit", self.limits.wall_limit.map(time)),
            ("--memory-limit", self.limits.memory_limit.map(size)),
            ("--output-limit", self.limits.output_limit.map(size)),
            ("--checker", self.checker.as_ref().map(path)),
            ("--interactor", self.interactor.as_ref().map(path)),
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
