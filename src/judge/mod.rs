//! The one judging path: schedules runs, turns facts into verdicts and scores, emits events.
//!
//! A [`Judge`] holds the sandbox level and the caches. A [`BuiltTask`] is a problem with its
//! checkers built. A [`Submission`] goes through the pool, where each thread has a [`Tester`] that
//! judges one test at a time.

mod attempt;
mod built_task;
mod case;
mod cause;
mod checker;
mod crash_site;
mod detail;
mod dialogue;
mod error;
mod exit_code;
mod expectations;
mod facts;
mod gate;
mod generator;
mod handle;
mod inline;
mod interactive;
mod judgement;
mod live;
mod mishap;
mod open;
pub(crate) mod parallel;
mod protocol;
mod review;
mod schedule;
mod score;
mod stored_result;
mod submission;
mod test_case;
mod tester;
mod thread_crash;
mod time_limit;
mod turns;
mod unmade;

pub(crate) use built_task::BuiltTask;
pub(crate) use case::FailedCase;
pub(crate) use cause::{Cause, Detail, Speaker, verdict_of};
pub(crate) use crash_site::CrashSite;
pub use error::Error;
pub(crate) use error::Fault;
pub(crate) use expectations::{Unmet, unmet};
pub(crate) use facts::cause_of;
pub(crate) use gate::Extent;
pub(crate) use generator::run_generator;
pub(crate) use handle::Advance;
pub use handle::Judge;
pub use inline::ProblemBuilder;
pub(crate) use inline::SourceFolder;
pub(crate) use judgement::{Credit, GroupScore, NotRun};
pub use judgement::{Judgement, TestResult};
pub(crate) use live::{LiveRun, Streams};
pub(crate) use mishap::{last_words, mishap, unbuilt};
pub(crate) use review::{Finding, Severity, Tried, review};
pub(crate) use score::best_score;
pub(crate) use submission::Judging;
pub(crate) use submission::{Event, Submission};
pub(crate) use test_case::TestCase;
pub(crate) use tester::{Tester, limits_of};
