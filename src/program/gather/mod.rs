//! Reads a source file or folder, with all that it needs, into a bundle.
//!
//! A folder's main file is chosen first. The problem's extra files are laid beside it. Then come
//! the files that those include, the sources that define what they use, and the data that they name.

mod access;
mod data;
mod draft;
mod extras;
mod folder;
mod gatherer;
mod layout;
mod link;
mod main_file;
mod names;
mod reader;
mod references;

pub(crate) use access::is_set_aside;
pub(crate) use gatherer::Gathered;
pub(super) use gatherer::Gatherer;
pub(crate) use main_file::Candidate;
pub(crate) use reader::is_tooling;
