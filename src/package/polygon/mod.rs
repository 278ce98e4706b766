//! Packages from Codeforces Polygon, which `problem.xml` describes.

mod programs;
mod read;
mod scoring;
mod solutions;
mod tests_list;
mod xml;

pub(super) use read::{SPEC_FILES, read};
