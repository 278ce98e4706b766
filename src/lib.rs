//! An online-judge harness: it builds a solution, runs it on a problem's tests in a sandbox and
//! under limits, and says what went wrong. Linux only.
//!
//! ```
//! use grader::{Judge, Verdict};
//!
//! let judge = Judge::new()?;
//! let problem = judge.load("problems/hdu1195")?;
//! let judgement = judge.judge(&problem, "solutions/hdu1195/wrong_answer/no_wrap.rs")?;
//!
//! assert_eq!(judgement.verdict(), Verdict::WrongAnswer);
//! for test in judgement.tests() {
//!     println!("{} {} {:?}", test.verdict(), test.name(), test.cpu_time());
//! }
//! println!("{}", judgement.report(80));
//! # Ok::<(), grader::Error>(())
//! ```
//!
//! The sandbox starts by running the current executable again, and takes that process over before
//! `main`. A program needs no set-up for this, but must link the library rather than load it.

mod author;
mod batch;
mod class;
mod cli;
mod compare;
mod contest;
mod files;
mod judge;
mod package;
mod problem;
mod program;
mod queue;
mod receive;
mod report;
mod results;
mod run;
mod sandbox;
mod shape;

pub use judge::{Error, Judge, Judgement, ProblemBuilder, TestResult};
pub use problem::{Problem, Verdict};
pub use report::Mismatch;
pub use sandbox::Sandbox;

// The commands use internals that are not part of the library's interface.
#[doc(hidden)]
pub use cli::main as command_line;
