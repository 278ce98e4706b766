//! Runs a process under limits and returns facts. Knows nothing of problems or verdicts.
//!
//! # Theory of operation
//!
//! A [`Runner`] re-executes the current program, which turns into a small *init*
//! before `main`. The init confines itself once, then serves one run after another over a socket:
//! it spawns the program, samples its process tree every few milliseconds, ends whatever is left
//! and answers with [`Facts`]. Confinement is paid for once, so a run costs little more than a
//! spawn, and the program does not inherit the grader's size in its peak memory.
//!
//! | level | files | processes | the rest |
//! | --- | --- | --- | --- |
//! | `full` | a read-only root of bind mounts, tmpfs for scratch | a pid namespace | seccomp |
//! | `landlock` | Landlock rules, the init's own calls, a temporary folder | a subreaper | seccomp |
//! | `none` | a temporary folder | a subreaper | |
//!
//! When the socket closes, however the grader ended, the init ends the run and removes its folder.

#![allow(unsafe_code)]

mod error;
mod facts;
mod init;
pub(crate) mod interrupt;
mod launcher;
mod level;
mod memory_file;
mod runner;
mod statics;
mod view;
mod wire;

pub(crate) use error::SandboxError;
pub(crate) use facts::{Captured, Ending, Facts, RunLimits, Shortage, Stop, machine_memory};
pub(crate) use init::plain_paths;
pub(crate) use launcher::Launcher;
pub(crate) use level::Confinement;
pub use level::Sandbox;
pub(crate) use memory_file::{memory_file, seal};
pub(crate) use runner::{Launch, News, Runner, ScratchFolder, probe};
pub(crate) use statics::static_size;
pub(crate) use view::View;
