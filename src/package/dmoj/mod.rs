//! Problems of DMOJ, which `init.yml` describes.

mod checker;
mod data;
mod entries;
mod graders;
mod matching;
mod programs;
mod read;
mod scoring;

pub(super) use read::{SPEC_FILES, read};
