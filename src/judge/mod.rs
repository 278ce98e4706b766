//! The one judging path: schedules runs, turns facts into verdicts and scores, emits events.
//!
//! A [`Judge`] holds the sandbox level and the build cache. An [`Arena`] is a problem with its
//! checkers built. Each worker thread has a [`Station`], which judges one test at a time.

mod arena;
mod case;
mod cause;
mod checker;
mod crash_site;
pub(crate) mod crew;
mod dialogue;
mod error;
mod expectations;
mod facts;
mod feedback;
mod gate;
mod handle;
mod interactive;
mod judgement;
mod mishap;
mod protocol;
mod quiet;
mod review;
mod schedule;
mod score;
mod station;
mod thread_crash;
mod time_limit;
mod trial;
mod turns;
mod unmade;

pub(crate) use arena::Arena;
pub(crate) use case::FailedCase;
pub(crate) use cause::{Cause, Detail, Speaker, verdict_of};
pub(crate) use crash_site::CrashSite;
pub use error::Error;
pub(crate) use error::Fault;
pub(crate) use expectations::{Unmet, unmet};
pub(crate) use facts::cause_of;
pub(crate) use gate::Extent;
pub use handle::Judge;
pub(crate) use judgement::{Credit, GroupScore, NotRun, Usage};
pub use judgement::{Judgement, TestResult};
pub(crate) use mishap::{last_words, mishap, unbuilt};
pub(crate) use review::{Finding, Severity, Tried, review};
pub(crate) use schedule::{Entry, Event, Plan};
pub(crate) use score::best_score;
pub(crate) use station::Station;
pub(crate) use trial::{Data, Trial};
