//! The case that a wrong line belongs to, for people and for programs.

use super::mismatch::InputExcerpt;
use super::text::{clip, escape, number};
use crate::judge::{Detail, FailedCase};
use crate::results::CaseRecord;

/// Columns that each of a case's two answers may take.
const ANSWER_WIDTH: usize = 32;

/// The failing case where it is known, or else the whole input where that is short.
pub(super) fn input_excerpt(detail: &Detail) -> Option<InputExcerpt> {
    let Some(case) = &detail.case else {
        return detail.input.clone().map(|text| InputExcerpt {
            heading: "input".into(),
            text,
            note: None,
        });
    };
    let (first, last) = (*case.input_lines.start(), *case.input_lines.end());
    let lines = if first == last {
        format!("line {first}")
    } else {
        format!("lines {first}-{last}")
    };
    Some(InputExcerpt {
        heading: format!(
            "case {} of {}, input {lines}",
            number(case.number),
            number(case.total)
        ),
        text: case.input.clone(),
        note: answers(case),
    })
}

/// An answer of one line is in the table already.
fn answers(case: &FailedCase) -> Option<String> {
    let is_tall = |text: &[u8]| text.trim_ascii_end().contains(&b'\n');
    let in_one_line = |text: &[u8]| {
        let lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
        let lines: Vec<String> = lines.map(|line| escape(line.trim_ascii())).collect();
        match lines.join(" / ") {
            line if line.is_empty() => "nothing".to_owned(),
            line => clip(&line, ANSWER_WIDTH),
        }
    };
    (is_tall(&case.expected) || is_tall(&case.actual)).then(|| {
        format!(
            "its answer: expected {}, got {}",
            in_one_line(&case.expected),
            in_one_line(&case.actual)
        )
    })
}

impl From<&FailedCase> for CaseRecord {
    fn from(case: &FailedCase) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            number: case.number,
            total: case.total,
            input_line: *case.input_lines.start(),
            input: text(&case.input),
            expected: text(&case.expected),
            actual: text(&case.actual),
            truncated: case.is_cut,
        }
    }
}
