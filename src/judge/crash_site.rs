//! Finds the submission's own line in a stack trace.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::program::Bundle;

const LONGEST_LINE: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CrashSite {
    pub file: String,
    pub line: usize,
    pub text: Vec<u8>,
    /// What a sanitizer or a panic says went wrong, which its long trace pushes out of sight.
    pub summary: Option<String>,
}

pub(super) fn find(stderr: &str, bundle: &Bundle) -> Option<CrashSite> {
    let mut mentions: Vec<(usize, bool, &String, usize)> = Vec::new();
    for file in bundle.files.keys().take(100) {
        let name = Path::new(file).file_name()?.to_string_lossy();
        for (at, _) in stderr.match_indices(&*name) {
            let is_whole =
                !stderr[..at].ends_with(|sign: char| sign.is_alphanumeric() || sign == '_');
            let rest = &stderr[at + name.len()..];
            let python = rest.strip_prefix("\", line ");
            let digits = python
                .or(rest.strip_prefix(':'))
                .and_then(|rest| rest.split(|sign: char| !sign.is_ascii_digit()).next());
            if let Some(line) = digits
                .and_then(|digits| digits.parse().ok())
                .filter(|_| is_whole)
            {
                mentions.push((at, python.is_some(), file, line));
            }
        }
    }
    mentions.sort();
    // Python lists the innermost call last, and everyone else first.
    let (_, _, file, line) = *mentions.last().filter(|last| last.1).or(mentions.first())?;
    let text = bundle.files[file]
        .split(|byte| *byte == b'\n')
        .nth(line.checked_sub(1)?)?
        .trim_ascii();
    Some(CrashSite {
        file: file.clone(),
        line,
        text: text[..text.len().min(LONGEST_LINE)].to_vec(),
        summary: summary(stderr),
    })
}

/// A sanitizer's report without the frames of libraries, and without its map of shadow memory.
pub(super) fn own_part(stderr: &str, bundle: &Bundle) -> String {
    static FRAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^ +#\d+ 0x[0-9a-f]+ ").expect("the pattern is valid"));
    let is_own = |line: &str| {
        let place = line.split_whitespace().last().unwrap_or_default();
        let file = place
            .split(':')
            .next()
            .unwrap_or_default()
            .trim_start_matches("./");
        // The compiler's folder may come before a source's name, but no library lies in one like it.
        let is_library = ["/usr/", "../", "(", "/lib"]
            .iter()
            .any(|it| file.starts_with(it));
        !is_library
            && bundle
                .files
                .keys()
                .any(|name| Path::new(file).ends_with(name))
    };
    let report = stderr.split("Shadow bytes around the buggy address").next();
    let lines = report.unwrap_or_default().split_inclusive('\n');
    let is_noise = |line: &str| {
        FRAME.is_match(line) && !is_own(line)
            || line.starts_with("SUMMARY: ") && line.contains("Sanitizer: ")
            || line.starts_with("AddressSanitizer can not provide")
    };
    lines.filter(|line| !is_noise(line)).collect()
}

/// Each finds, in its first group, what one runtime says before its trace.
static MESSAGES: LazyLock<[Regex; 11]> = LazyLock::new(|| {
    [
        r"(?m)^panic: (?:runtime error: )?(.*)",
        r"runtime error: (.*)",
        r"(?m)^Error: ((?:attempt|elements|function|comparison|cannot) .*(?:\n.+)*?)\.\n",
        r"ERROR: AddressSanitizer: (\S*[a-z]\S*|SEGV|FPE)",
        r" panicked at .*\n(.*)",
        r"(Assertion .*)",
        r#"Exception in thread "[^"]*" (.*)"#,
        r"(?m)^Unhandled Exception:\n(.*)",
        r"(?m)^\S+\.rb:\d+:in .*?': (.*)",
        r"(?m)^program: (.*)",
        r"(?m)^(?:fatal error: (.*)|(\w*(?:Error|Exception)\b.*)(?:\n.*){0,20}?\n    at )",
    ]
    .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
});

fn summary(stderr: &str) -> Option<String> {
    let found = MESSAGES.iter().find_map(|it| it.captures(stderr))?;
    let message = found.iter().skip(1).flatten().next()?.as_str();
    Some(
        message
            .replace(" \n", " ")
            .replace('\n', " ")
            .chars()
            .take(LONGEST_LINE)
            .collect(),
    )
}
