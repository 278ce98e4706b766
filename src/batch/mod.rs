//! Judges a stream of jobs, one to a line of JSON, and answers each as soon as it is judged.

mod job;
mod lines;
mod problems;
mod stream;

pub(crate) use stream::{Reply, Settings, judge_stream};
