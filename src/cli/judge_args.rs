//! The options that say how this machine judges.

use std::num::NonZeroU16;

use clap::{Args, ValueEnum};

use super::exit::Failure;
use super::{console, progress};
use crate::files::ZipEncoding;
use crate::judge::Judge;
use crate::sandbox::{Sandbox, interrupt};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Level {
    /// The strongest that works here
    #[default]
    Auto,
    /// Namespaces and seccomp
    Full,
    /// Landlock and seccomp, where user namespaces are blocked
    Landlock,
    /// Limits only
    None,
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Machine")]
pub(super) struct JudgeArgs {
    /// How many programs run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroU16>,

    /// How strongly programs are confined
    #[arg(long, value_name = "LEVEL", default_value = "auto", ignore_case = true)]
    pub sandbox: Level,

    /// The encoding of the file names in a zip, where it is not UTF-8, such as gbk
    #[arg(long, value_name = "NAME")]
    zip_encoding: Option<ZipEncoding>,
}

impl Level {
    pub fn judge(self) -> Result<Judge, Failure> {
        Ok(match self {
            Self::Auto => Judge::new(),
            Self::Full => Judge::with_sandbox(Sandbox::Full),
            Self::Landlock => Judge::with_sandbox(Sandbox::Landlock),
            Self::None => Judge::with_sandbox(Sandbox::None),
        }?)
    }
}

impl JudgeArgs {
    /// For the user's own programs. From here on, Ctrl-C is a request to stop.
    pub fn judge(&self) -> Result<Judge, Failure> {
        let judge = self.start()?;
        if self.fell_back(&judge) {
            console::warn(
                "no sandbox works here, so programs run unconfined; `grader doctor` says why",
            );
        }
        Ok(judge)
    }

    /// For strangers' programs, which run unconfined only if that was asked for.
    pub fn confined_judge(&self) -> Result<Judge, Failure> {
        let judge = self.start()?;
        if self.fell_back(&judge) {
            return Err(Failure::judge(
                "no sandbox works here, and `grader doctor` says why; if you trust every submission, add --sandbox none",
            ));
        }
        Ok(judge)
    }

    fn start(&self) -> Result<Judge, Failure> {
        interrupt::install().map_err(Failure::judge)?;
        let mut judge = self.sandbox.judge()?;
        judge.jobs = self.jobs();
        judge.progress = Some(progress::of_opening);
        tracing::info!("chose the sandbox level {}", judge.sandbox());
        judge.builder.zip_encoding = self.zip_encoding();
        Ok(judge)
    }

    fn fell_back(&self, judge: &Judge) -> bool {
        self.sandbox == Level::Auto && !judge.sandbox().confines()
    }

    pub fn zip_encoding(&self) -> ZipEncoding {
        self.zip_encoding.unwrap_or_default()
    }

    pub fn jobs(&self) -> usize {
        self.jobs
            .map_or_else(Judge::default_jobs, |jobs| jobs.get().into())
    }

    /// The options that can change a verdict, as they would be typed.
    pub fn words(&self) -> Vec<String> {
        let level = self
            .sandbox
            .to_possible_value()
            .filter(|_| self.sandbox != Level::Auto);
        let level = level.map(|level| ["--sandbox".into(), level.get_name().into()]);
        let encoding = (self.zip_encoding).map(|name| ["--zip-encoding".into(), name.to_string()]);
        level.into_iter().chain(encoding).flatten().collect()
    }
}
