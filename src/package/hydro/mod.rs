//! Problems of Hydro: an export, or only its test data, which `config.yaml` describes.

mod checker;
mod data;
mod languages;
mod matching;
mod read;
mod scoring;
mod subtasks;

pub(super) use data::CONFIG_FILES;
pub(super) use read::read;
