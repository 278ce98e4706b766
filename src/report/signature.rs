//! Tells the reports that grader wrote, which it may replace, from every other file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// How each kind of report starts, in this release and in every earlier one. White space between
/// the tags does not count.
const STARTS: [&str; 3] = [
    r#"{ "extra_data": { "written_by": "grader" },"#,
    r#"<?xml version="1.0" encoding="UTF-8"?> <testsuites name="grader""#,
    r#"<!doctype html> <html lang="en"> <head> <meta charset="utf-8">
       <meta name="viewport" content="width=device-width, initial-scale=1">
       <meta name="color-scheme" content="light dark">
       <meta http-equiv="Content-Security-Policy" content="default-src 'none';"#,
];
const LONGEST_START: u64 = 1024;

/// Whether nothing is lost by writing here: the file is absent, empty or a report.
pub(crate) fn is_replaceable(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(true),
        file => file?.take(LONGEST_START).read_to_end(&mut start)?,
    };
    let squeezed = |text: &str| String::from_iter(text.split_whitespace());
    let found = squeezed(&String::from_utf8_lossy(&start));
    Ok(start.is_empty() || STARTS.iter().any(|it| found.starts_with(&squeezed(it))))
}
