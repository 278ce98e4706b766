//! The options and the messages that `stress` and `test --shrink` share.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::exit::Failure;
use super::progress::Progress;
use super::solution_args::SolutionArgs;
use super::{again, console};
use crate::author::{BuiltCandidate, Candidate, Counterexample, ProblemTools, Reduced, Slot};
use crate::files::Time;
use crate::problem::test_name;

const USUAL_SHRINK_TIME: Duration = Duration::from_secs(60);

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Counterexample")]
pub(super) struct ShrinkArgs {
    /// Take the answers of new and unanswered inputs from this solution, in place of the reference
    #[arg(long, value_name = "BRUTE")]
    pub against: Option<PathBuf>,

    /// Store the counterexample as a test of this name, such as secret/overflow
    #[arg(long, value_name = "NAME", value_parser = test_name)]
    pub save: Option<String>,

    /// Stop shrinking after this long [default: 60s]
    #[arg(long, value_name = "TIME")]
    shrink_time: Option<Time>,
}

impl ShrinkArgs {
    /// Whether an option is given that means something only where a test is shrunk.
    pub fn needs_shrinking(&self) -> bool {
        self.save.is_some() || self.shrink_time.is_some()
    }

    /// Commands ask first, so that no search is wasted on a name that is taken.
    pub fn slot(&self, tools: &ProblemTools<'_>) -> Result<Option<Slot>, Failure> {
        let slot = self.save.as_ref().map(|it| tools.free_slot(it, None));
        Ok(slot.transpose()?)
    }

    pub fn candidate(
        &self,
        tools: &ProblemTools<'_>,
        solution: &SolutionArgs,
    ) -> Result<Candidate<'_>, Failure> {
        (tools.diagnostics.skipped_validators.iter()).for_each(|notice| console::warn(notice));
        Ok(Candidate {
            source: solution.source(tools.judge, tools.problem)?,
            debug: solution.debug,
            against: self.against.as_deref(),
        })
    }

    pub fn reduce(
        &self,
        built: &BuiltCandidate<'_>,
        found: Counterexample,
        examples: &[Vec<u8>],
        slot: Option<Slot>,
    ) -> Reduced {
        let budget = self
            .shrink_time
            .map_or(USUAL_SHRINK_TIME, |Time(time)| time);
        let progress = Progress::endless("shrinking", "runs");
        let reduced = built.reduce(found, (budget, examples), slot, &|| progress.advance(1));
        drop(progress);
        built
            .vetter
            .warnings()
            .iter()
            .for_each(|it| console::warn(it));
        reduced
    }

    /// The option that can change what is found, as it would be typed.
    pub fn words(&self) -> Vec<String> {
        (self.against.iter())
            .flat_map(|path| again::option("--against", &path.to_string_lossy()))
            .collect()
    }
}
