//! The command line: arguments, one file a command, exit codes.

mod actions;
mod add;
mod again;
mod app;
mod authoring;
mod batch;
mod cache;
mod ci_args;
mod compare_args;
mod console;
mod contest;
mod contest_results;
mod describe;
mod diff;
mod doctor;
mod exit;
mod export;
mod generate;
mod grade;
mod gradebook;
mod help;
mod hints;
mod judge_args;
mod log;
mod manual;
mod min_score;
mod new;
mod piped;
mod progress;
#[cfg_attr(not(feature = "queue"), path = "unqueued.rs")]
mod queued;
mod receive;
mod report;
mod rule_args;
mod run;
mod schema;
mod shrinking;
mod solution_args;
mod strays;
mod stress;
mod test;
mod validate;
mod verify;
mod watch;
mod worker;

pub use app::main;
