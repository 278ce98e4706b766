//! Finds the lines of a source that a compiler's message or a crash's report names.
//!
//! They are read from the stored text, so that results need nothing more to be marked.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use crate::report::outcome::line;
use crate::results::{Obstacle, SubmissionRecord};

const MOST_SITES: usize = 20;

/// As in `a.c:3:5: error`, `--> a.rs:3:5`, `File "a.py", line 3`, `a.sh: line 3:` and `a.cs(3,5):`.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^\s*(?:--> |File ")?(.+?)(?::|", line |: line |\()([0-9]+)(?:[:,][0-9]+)?\)?:?(?:\s+(.*))?$"#)
        .expect("the pattern is valid")
});

/// Python gives a wrong indent a form of its own.
static INDENTATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^Sorry: (.*?) \((.+), line ([0-9]+)\)$").expect("the pattern is valid")
});

#[derive(Debug, PartialEq, Serialize)]
pub(super) struct Site<'a> {
    file: &'a str,
    line: usize,
    note: String,
}

pub(super) fn sites(record: &SubmissionRecord) -> Vec<Site<'_>> {
    let files = Vec::from_iter(record.origin.sources.iter().map(|it| it.name.as_str()));
    if let (Some(Obstacle::CompileError), Some(said)) = (record.not_run, &record.message) {
        return compile_errors(said, &files);
    }
    let mut sites = Vec::new();
    for test in &record.tests {
        let mut lines = test.report.iter().flat_map(|report| report.lines());
        // The report's own headings have this indent, and what it quotes has more.
        let place = lines.find_map(|it| {
            it.strip_prefix("  at ")?
                .strip_suffix(':')?
                .rsplit_once(" line ")
        });
        if let Some((path, number)) = place {
            add(
                &mut sites,
                &files,
                path,
                number,
                test.summary.as_deref().unwrap_or_default(),
            );
        }
    }
    sites
}

fn compile_errors<'a>(said: &str, files: &[&'a str]) -> Vec<Site<'a>> {
    let lines = Vec::from_iter(said.lines());
    let is_error = |text: &&str| text.starts_with("error") || text.contains("Error:");
    let mut sites = Vec::new();
    for (at, text) in lines.iter().enumerate() {
        if let Some(found) = INDENTATION.captures(text) {
            add(&mut sites, files, &found[2], &found[3], &found[1]);
        }
        let Some(found) = PLACE.captures(text) else {
            continue;
        };
        // Rust says what is wrong above the place, and Python and Node below it.
        let above = at
            .checked_sub(1)
            .map(|before| lines[before])
            .filter(|_| text.contains("--> "));
        let below = || lines[at..].iter().copied().take(6).find(is_error);
        let note = (found.get(3).map(|it| it.as_str()))
            .or(above)
            .or_else(below)
            .unwrap_or("error");
        let start = note.to_lowercase();
        if !["warning", "note", "help", "hint", "required from"]
            .iter()
            .any(|it| start.starts_with(it))
        {
            add(&mut sites, files, &found[1], &found[2], note);
        }
    }
    sites
}

/// Keeps the first note for each line.
fn add<'a>(sites: &mut Vec<Site<'a>>, files: &[&'a str], path: &str, number: &str, note: &str) {
    let is_named = |file: &&str| {
        path.strip_suffix(*file)
            .is_some_and(|above| above.is_empty() || above.ends_with('/'))
    };
    let file = files
        .iter()
        .copied()
        .filter(is_named)
        .max_by_key(|file| file.len());
    if let (Some(file), Ok(number)) = (file, number.parse())
        && sites.len() < MOST_SITES
        && !sites
            .iter()
            .any(|site| (site.file, site.line) == (file, number))
    {
        sites.push(Site {
            file,
            line: number,
            note: line(note).into(),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compiler_names_the_line_of_an_error() {
        for (file, said, note) in [
            (
                "a (1).c",
                "a (1).c: In function 'main':\na (1).c:2:1: warning: unused\na (1).c:3:5: error: no\nba (1).c:4:1: error: other\n    3 | f(9)",
                "error: no",
            ),
            (
                "Main.java",
                "Main.java:3: error: ';' expected\n  x\n  ^",
                "error: ';' expected",
            ),
            (
                "a.rs",
                "error[E0425]: no `x`\n --> a.rs:3:5\nnote: here\n --> a.rs:1:1",
                "error[E0425]: no `x`",
            ),
            (
                "a.py",
                "  File \"a.py\", line 3\n    x(\n     ^\nSyntaxError: open",
                "SyntaxError: open",
            ),
            (
                "a.py",
                "Sorry: IndentationError: unexpected indent (a.py, line 3)",
                "IndentationError: unexpected indent",
            ),
            (
                "a.js",
                "/box/a.js:3\nx(\n ^\n\nSyntaxError: end",
                "SyntaxError: end",
            ),
            (
                "main.go",
                "# pkg\n./main.go:3:2: undefined: x",
                "undefined: x",
            ),
            ("a.sh", "a.sh: line 3: syntax error", "syntax error"),
            (
                "a.cs",
                "a.cs(3,5): error CS1002: ; expected",
                "error CS1002: ; expected",
            ),
        ] {
            let site = Site {
                file,
                line: 3,
                note: note.into(),
            };
            assert_eq!(compile_errors(said, &[file]), [site], "{said}");
        }
    }
}
