//! A test's part of the JSON document.

use serde::{Deserialize, Serialize};

use crate::problem::Verdict;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TestRecord {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// Whether its data may be shown to the submission's author.
    pub public: bool,
    pub mismatch: Option<MismatchRecord>,
    /// The case that a checker rejects, or that it crashes on. A mismatch holds its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<CaseRecord>,
    /// From `test`, both ends of standard error. Otherwise its end, and only for a failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// The start of the output, for an input that has no answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// The kind of failure, such as `cpu_time`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// The failure in one line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// The failure as the terminal shows it, without colour.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub report: Option<String>,
    /// What a checker or an interactor said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What a checker gave, where that is not simply the test's whole worth.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub credit: Option<CreditRecord>,
    /// Only from `grade`: changes with anything that could change this record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CreditRecord {
    Fraction(f64),
    Points(f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MismatchRecord {
    pub line: u64,
    pub column: u64,
    /// Escaped as in the terminal. Empty at the end of a line, and null at the end of the file.
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub expected_line: u64,
    /// Null where the number is not known exactly.
    pub differing_lines: Option<u64>,
    pub kind: String,
    pub message: String,
    pub hint: Option<String>,
    pub case: Option<CaseRecord>,
    /// How the output was compared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// The mode that would accept it, where only prompts or extra words are wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted_by: Option<String>,
}

/// The case of a multi-case input that a wrong line answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CaseRecord {
    pub number: u64,
    /// How many cases the test has.
    pub total: u64,
    /// The line of the test's input on which the case starts.
    pub input_line: u64,
    pub input: String,
    pub expected: String,
    pub actual: String,
    /// Whether any of the three texts is only the start of its whole.
    pub truncated: bool,
}
