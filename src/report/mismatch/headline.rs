//! The one line that says where the output is wrong.

use super::cell::quote;
use crate::compare::{Diagnosis, Excerpt, Layout, Mismatch, Mode, Side};
use crate::report::text::count;

/// Wide enough for any 64-bit number and most doubles.
const QUOTE_WIDTH: usize = 26;

/// "line 17: expected 4, got 32", without colour.
pub(crate) fn headline(mismatch: &Mismatch) -> String {
    let Mismatch { line, column, .. } = mismatch;
    let is_about_lines = matches!(mismatch.diagnosis, Diagnosis::Lines { .. });
    if *column == 1 || is_about_lines {
        format!("line {line}: {}", difference(mismatch))
    } else {
        format!("line {line}, column {column}: {}", difference(mismatch))
    }
}

fn difference(mismatch: &Mismatch) -> String {
    let differing_line = |side| {
        let row = mismatch.rows.iter().find(|row| row.differs)?;
        Some(&row.line(side)?.excerpt)
    };
    match mismatch.diagnosis {
        Diagnosis::Layout(layout) => return whitespace(layout, mismatch),
        Diagnosis::Lines { only_in, .. } => {
            if let Some(line) = differing_line(only_in) {
                let text = quote(line, 2 * QUOTE_WIDTH);
                let what = only_in.pick("missing", "extra");
                return format!("{what} line \"{}\"", text.trim_start());
            }
        }
        Diagnosis::Tokens { only_in, .. } => {
            if let Some(line) = differing_line(only_in) {
                let tokens = Excerpt {
                    text: line.text[line.mark.clone()].to_vec(),
                    cut_after: line.cut_after && line.mark.end == line.text.len(),
                    ..Excerpt::default()
                };
                let what = only_in.pick("missing", "extra");
                return format!("{what} \"{}\"", quote(&tokens, 2 * QUOTE_WIDTH));
            }
        }
        _ => {}
    }
    let has_output = mismatch.lines.actual > 0;
    let token = |excerpt: &Option<Excerpt>| match excerpt {
        None if mismatch.mode == Mode::Numbers && has_output => {
            let is_first = mismatch.tokens.actual == 0 || mismatch.tokens.expected == 0;
            if is_first {
                "no number"
            } else {
                "no more numbers"
            }
            .into()
        }
        Some(pattern) if mismatch.mode == Mode::Regex => {
            format!("a match for /{}/", quote(pattern, 2 * QUOTE_WIDTH))
        }
        None if mismatch.tokens.actual == 0 || mismatch.tokens.expected == 0 => "no output".into(),
        None => "the end of the output".into(),
        Some(excerpt) if excerpt.text.is_empty() => "the end of the line".into(),
        Some(excerpt) => {
            let text = quote(excerpt, QUOTE_WIDTH);
            // These would blend into the sentence.
            if text.contains(',') || text.ends_with(['.', ':', ';']) {
                format!("\"{text}\"")
            } else {
                text
            }
        }
    };
    if let Diagnosis::NotFound { .. } = mismatch.diagnosis {
        return format!("expected {} here or later", token(&mismatch.expected));
    }
    format!(
        "expected {}, got {}",
        token(&mismatch.expected),
        token(&mismatch.actual)
    )
}

fn whitespace(layout: Layout, mismatch: &Mismatch) -> String {
    let odd = |side: Side, thing: &str| format!("{} {thing}", side.pick("missing", "extra"));
    let gaps = || {
        format!(
            "expected {}, got {}",
            gap(&mismatch.expected),
            gap(&mismatch.actual)
        )
    };
    match layout {
        Layout::CrLf(side) => side.pick(
            r"expected the line ending CRLF (\r\n), got LF (\n)".into(),
            r"expected the line ending LF (\n), got CRLF (\r\n)".into(),
        ),
        Layout::LoneReturn(side) => format!(
            r"the {} has a carriage return (\r) with no line feed",
            side.pick("answer", "output")
        ),
        Layout::FinalNewline(side) => odd(side, "newline at the end of the output"),
        Layout::TrailingSpace(side) => odd(side, "whitespace at the end of the line"),
        Layout::BlankLine(side) => odd(side, "blank line"),
        Layout::LineBreak(side) => odd(side, "line break"),
        Layout::Indentation => format!("{} at the start of the line", gaps()),
        Layout::Gap => gaps(),
    }
}

/// Names the marked whitespace of a line.
fn gap(line: &Option<Excerpt>) -> String {
    let Some(line) = line else {
        return "nothing".into();
    };
    let marked = &line.text[line.mark.clone()];
    let is_cut = (line.cut_before && line.mark.start == 0)
        || (line.cut_after && line.mark.end == line.text.len());
    let amount = |noun| {
        let prefix = if is_cut { "at least " } else { "" };
        format!("{prefix}{}", count(marked.len() as u64, noun))
    };
    if marked.is_empty() {
        "no space".into()
    } else if marked.iter().all(|&byte| byte == b' ') {
        amount("space")
    } else if marked.iter().all(|&byte| byte == b'\t') {
        amount("tab")
    } else {
        let text = marked.to_vec();
        format!(
            "\"{}\"",
            quote(
                &Excerpt {
                    text,
                    ..Excerpt::default()
                },
                QUOTE_WIDTH
            )
        )
    }
}
