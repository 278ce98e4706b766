//! Finds the case of a multi-case test that a wrong line belongs to.

use std::fs::File;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::compare::Mismatch;
use crate::files::MIB;
use crate::problem::Format;
use crate::run::{Data, start_of};
use crate::shape::InputCase;

/// In larger files no case is looked for, since they would have to be held in memory.
const LARGEST_FILE: u64 = 64 * MIB;
/// Bytes kept of each text.
const LONGEST: usize = 4096;

/// Numbers count from 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FailedCase {
    pub number: u64,
    pub total: u64,
    pub input_lines: RangeInclusive<u64>,
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub actual: Vec<u8>,
    /// Whether any of the three texts is only the start of its whole.
    pub is_cut: bool,
}

/// `None` where the case is not certain.
pub(super) fn find(
    format: &Format,
    input: Data<'_>,
    answer: Data<'_>,
    output: &File,
    mismatch: &Mismatch,
) -> Option<FailedCase> {
    if !format.input.has_cases() || answer.size().ok()?.max(input.size().ok()?) > LARGEST_FILE {
        return None;
    }
    let (input, expected) = (input.to_vec().ok()?, answer.to_vec().ok()?);
    let (shape, of_output) = (&format.input, format.output.as_ref());
    let case = shape.locate(&input, of_output, &expected, mismatch.expected_line)?;
    let output = start_of(output, LARGEST_FILE).ok()?;
    // Comparing by tokens lets an output break its lines elsewhere, and then only the wrong line
    // is known to be this case's.
    let is_in_step = mismatch.line == mismatch.expected_line;
    let whole = is_in_step.then(|| shape.case_output(&input, of_output, &output, &case));
    let line = || (output.split_inclusive(|&byte| byte == b'\n')).nth(mismatch.line as usize - 1);
    let actual = whole.flatten().or_else(line).unwrap_or_default();
    let texts = [
        &input[case.input.clone()],
        &expected[case.answer.clone()],
        actual,
    ];
    Some(FailedCase::new(&case.into(), texts))
}

impl FailedCase {
    /// `texts` are its input, its answer and the output for it.
    pub fn new(case: &InputCase, texts: [&[u8]; 3]) -> Self {
        let [input, expected, actual] = texts.map(|text| text[..text.len().min(LONGEST)].to_vec());
        Self {
            number: case.number,
            total: case.total,
            input_lines: case.input_lines.clone(),
            is_cut: texts.iter().any(|text| text.len() > LONGEST),
            input,
            expected,
            actual,
        }
    }
}
