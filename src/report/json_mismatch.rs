//! A mismatch as other programs see it.

use super::mismatch::{explanation, headline, quote};
use crate::compare::{Count, Diagnosis, Excerpt, Mismatch, NumberFault, Side};
use crate::results::MismatchRecord;

/// Columns of a token or line that are given before it is cut.
const EXCERPT_WIDTH: usize = 100;

impl From<&Mismatch> for MismatchRecord {
    fn from(mismatch: &Mismatch) -> Self {
        let text = |excerpt: &Excerpt| quote(excerpt, EXCERPT_WIDTH);
        Self {
            line: mismatch.line,
            column: mismatch.column,
            expected: mismatch.expected.as_ref().map(text),
            actual: mismatch.actual.as_ref().map(text),
            expected_line: mismatch.expected_line,
            differing_lines: match mismatch.differing_lines {
                Some(Count::Exactly(count)) => Some(count),
                _ => None,
            },
            kind: kind(mismatch.diagnosis).to_owned(),
            message: headline(mismatch),
            hint: explanation(mismatch),
            case: None,
            mode: Some(mismatch.mode.to_string()),
            accepted_by: mismatch.accepted_by.map(|mode| mode.to_string()),
        }
    }
}

fn kind(diagnosis: Diagnosis) -> &'static str {
    match diagnosis {
        Diagnosis::Different => "different",
        Diagnosis::Empty(Side::Actual) => "no_output",
        Diagnosis::EndsEarly => "ends_early",
        Diagnosis::Empty(Side::Expected) | Diagnosis::RunsOn => "runs_on",
        Diagnosis::Lines { only_in, .. } => only_in.pick("missing_lines", "extra_lines"),
        Diagnosis::Tokens { only_in, .. } => only_in.pick("missing_tokens", "extra_tokens"),
        Diagnosis::Case { .. } => "case",
        Diagnosis::Spacing { .. } => "spacing",
        Diagnosis::Punctuation => "punctuation",
        Diagnosis::LinesReordered | Diagnosis::TokensReordered => "order",
        Diagnosis::Number(NumberFault::OutsideTolerance { .. }) => "tolerance",
        Diagnosis::Number(
            NumberFault::Wrapped { .. } | NumberFault::TooBigFor32Bits | NumberFault::HugeNegative,
        ) => "overflow",
        Diagnosis::Number(_) | Diagnosis::ConstantOffset(_) => "number",
        Diagnosis::ByteOrderMark(_)
        | Diagnosis::Utf16(_)
        | Diagnosis::StrayByte { .. }
        | Diagnosis::Character { .. } => "encoding",
        Diagnosis::Layout(_) => "layout",
        Diagnosis::NotFound { .. } => "not_found",
    }
}
