//! Reads a file against a description.

mod cursor;
mod edges;
mod fields;
mod reader;
mod record;
mod sequence;

pub(crate) use cursor::Invalid;
pub(super) use cursor::{Place, lines};
pub(super) use reader::Reader;
pub(super) use record::{Entry, Role};
