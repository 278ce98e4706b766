//! Tasks in the Italian format of CMS, which task-maker extends.

mod cases_file;
mod gen_file;
mod plan;
mod programs;
mod read;
mod scoring;
mod solutions;
mod tests_list;

pub(super) use read::{SPEC_FILES, read};
