//! Takes a source out of what a student wrapped it in: a `.txt`, a notebook or a web page.

use std::io;
use std::path::Path;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value;

use super::Languages;
use crate::files::{MIB, ending, is_archive, read_clean};

/// A notebook holds its pictures too.
const LARGEST: u64 = 64 * MIB;

const NO_PROGRAMS: [&str; 5] = ["readme", "license", "makefile", "cmakelists", "dockerfile"];

/// What tells the language of text that has no ending. The first that fits counts.
static SIGNS: LazyLock<Vec<(&str, Regex)>> = LazyLock::new(|| {
    let signs = [
        (
            "cpp",
            r"#\s*include\s*<(\w+|bits/stdc\+\+\.h)>|using\s+namespace\s+std",
        ),
        ("c", r#"#\s*include\s*[<"]\w+\.h"#),
        ("cs", r"static\s+\w+\s+Main\s*\(|using\s+System\s*;"),
        (
            "java",
            r"\bvoid\s+main\s*\(\s*(final\s+)?String|System\.out\.print",
        ),
        ("go", r"^\s*package\s+main\b"),
        ("rs", r"\bfn\s+main\s*\("),
        ("kt", r"\bfun\s+main\s*\("),
        ("js", r"\bconsole\.log\s*\("),
        ("sh", r"\A\s*#!.*sh\b|(^|;)\s*echo\s.*\$"),
        (
            "py",
            r"\b(print|input)\s*\(|\bsys\.std(in|out)\b|^\s*def\s+\w+\s*\(.*:",
        ),
    ];
    let compile = |(ending, signs)| (ending, pattern(&format!("(?m){signs}")));
    signs.map(compile).into()
});

/// What was typed into Blackboard's page, as its receipt has it.
static RECEIPT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)\AName: .*?\nSubmission Field:(.*?)\nComments:"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// How a file may hold a program, from the surest to the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wrapping {
    Archive,
    /// `sum.py.txt`, as an editor or a mail program saves it.
    Renamed,
    Notebook,
    /// What was typed into a course's page, a `.txt`, or a file with no ending.
    /// Its language is told by its look.
    Text,
}

impl Wrapping {
    pub fn of(path: &Path, languages: &Languages) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let inner = path.with_extension("");
        match ending(name.as_ref()) {
            _ if is_archive(path) => Some(Self::Archive),
            "ipynb" => Some(Self::Notebook),
            "txt" if languages.iter().any(|it| it.is_source_or_header(&inner)) => {
                Some(Self::Renamed)
            }
            "txt" | "" if !NO_PROGRAMS.iter().any(|it| name.starts_with(it)) => Some(Self::Text),
            "html" if name.ends_with("text.html") => Some(Self::Text),
            _ => None,
        }
    }

    /// The name and the text of the source in a file. `None` where there is none to be seen.
    pub fn source(self, path: &Path) -> io::Result<Option<(String, Vec<u8>)>> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let named = |(ending, code): (&str, String)| (format!("{stem}.{ending}"), code.into());
        Ok(match self {
            Self::Archive => None,
            Self::Renamed => Some((stem.to_string(), read_clean(path, LARGEST)?)),
            Self::Notebook => {
                let notebook = serde_json::from_slice(&read_clean(path, LARGEST)?)
                    .map_err(|error| io::Error::other(format!("it is no notebook: {error}")))?;
                Some(named(code_cells(&notebook)))
            }
            Self::Text => {
                let mut text = String::from_utf8_lossy(&read_clean(path, LARGEST)?).into_owned();
                if ending(path).eq_ignore_ascii_case("html") {
                    text = typed_text(&text);
                } else if let Some(typed) = RECEIPT.captures(&text) {
                    text = typed_text(&typed[1]);
                } else if text.contains('\0') {
                    return Ok(None);
                }
                let found = SIGNS.iter().find(|(_, signs)| signs.is_match(&text));
                found.map(|(ending, _)| named((ending, text)))
            }
        })
    }
}

/// The ending of the notebook's language, and its code in order.
fn code_cells(notebook: &Value) -> (&str, String) {
    static MAGIC: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^([ \t]*)(%%?[a-z]{2,}( .*)?|![a-z./].*)$"));
    static FOREIGN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\A\s*%%(bash|sh|script|html|javascript|js|latex|markdown|sql)\b")
    });
    let stated = notebook["metadata"]["language_info"]["file_extension"].as_str();
    let ending = stated.map(|ending| ending.trim_start_matches('.'));
    let is_plain =
        |ending: &&str| (1..9).contains(&ending.len()) && ending.chars().all(char::is_alphanumeric);
    let ending = ending.filter(is_plain).unwrap_or("py");
    let cells = notebook["cells"].as_array().into_iter().flatten();
    let mut code = String::new();
    for cell in cells.filter(|cell| cell["cell_type"] == "code") {
        let source: String = match &cell["source"] {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            whole => whole.as_str().unwrap_or_default().into(),
        };
        if ending != "py" {
            code += &source;
        } else if !FOREIGN.is_match(&source) {
            // Only IPython runs lines such as `%matplotlib inline` and `!pip install`.
            code += &MAGIC.replace_all(&source, "${1}pass  # $2");
        }
        code += "\n";
    }
    (ending, code)
}

/// What was typed into an editor that saves HTML. Where it has blocks of code, those alone.
fn typed_text(html: &str) -> String {
    static FRAME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?is)<head\b.*?</head>|<h1\b.*?</h1>|<!.*?>"));
    static BLOCK: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?is)<pre\b.*?</pre>"));
    static BREAK: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)<br\b[^>]*>\n?|\s*</?(p|div|pre|li|body)\b[^>]*>\n?"));
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"</?[a-zA-Z][^>]*>"));
    static ENTITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"&#?\w+;"));
    let html = FRAME.replace_all(html, "");
    let blocks: String = BLOCK.find_iter(&html).map(|block| block.as_str()).collect();
    let html = if blocks.is_empty() { &*html } else { &blocks };
    let sign = |entity: &Captures<'_>| match &entity[0] {
        "&nbsp;" => " ".to_owned(),
        other => quick_xml::escape::unescape(other).map_or(other.into(), String::from),
    };
    let lines = BREAK.replace_all(html, "\n");
    let text = ENTITY
        .replace_all(&TAG.replace_all(&lines, ""), sign)
        .replace('\u{a0}', " ");
    let written = text.lines().filter(|line| !line.trim().is_empty());
    written.flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn typed_code_keeps_its_lines_and_indents() {
        for html in [
            "<!DOCTYPE html><html><head><meta charset=\"UTF-8\"></head><body><p dir=\"ltr\">if a &lt; 2:</p>\n<p>&nbsp; <span>print(&#039;&amp;lt;&#039;)</span><br></p></body></html>",
            "<head><title>A: B</title></head>\n<body>\n<h1>A: B</h1>\n<div style=\"width: 600px\">\n  <p>if a &lt; 2:<br />\n\u{a0} print('&amp;lt;')</p>\n</div>",
            "<p>Here it is:</p><pre class=\"x\"><code>if a &lt; 2:\n  print('&amp;lt;')</code></pre><p>Thanks",
        ] {
            assert_eq!(typed_text(html), "if a < 2:\n  print('&lt;')\n", "{html}");
        }
    }

    #[test]
    fn a_notebook_gives_its_code_without_what_only_ipython_runs() {
        let notebook = json!({"cells": [
            {"cell_type": "markdown", "source": ["# Sum"]},
            {"cell_type": "code", "source": ["%matplotlib inline\n", "a = (7\n", "  % b\n", "  != 1)"]},
            {"cell_type": "code", "source": "%%bash\nls"},
            {"cell_type": "code", "source": "if a:\n  !pip list"},
        ]});
        let code =
            "pass  # %matplotlib inline\na = (7\n  % b\n  != 1)\n\nif a:\n  pass  # !pip list\n";
        assert_eq!(code_cells(&notebook), ("py", code.into()));
    }
}
