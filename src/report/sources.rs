//! The judged sources as files, laid out for a plagiarism detector.

use std::path::PathBuf;

use super::feedback::{file_stems, portable};
use crate::results::Table;

/// Each source's path, as `PROBLEM/AUTHOR/NAME`, and its text.
pub(crate) fn files<'a>(table: &Table<'a>) -> Vec<(PathBuf, &'a str)> {
    let mut files = Vec::new();
    for (row, author) in table.rows.iter().zip(file_stems(table)) {
        for record in row.records() {
            for source in &record.origin.sources {
                // A stored name may come from any file, and must not lead out of the folder.
                let inner = source.name.split('/').filter(|part| !part.is_empty());
                let parts = [record.problem.as_str(), &author].into_iter().chain(inner);
                files.push((parts.map(portable).collect(), source.text.as_str()));
            }
        }
    }
    files
}
