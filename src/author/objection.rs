//! Why an input is not valid.

use std::fmt;

use crate::shape::Invalid;

/// Bytes kept on each side of a fault's column.
const CONTEXT: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Objection {
    Format {
        invalid: Invalid,
        /// The faulty line, cut short on both sides of the fault.
        before: Vec<u8>,
        after: Vec<u8>,
    },
    Program {
        validator: String,
        /// The group that it checked the input for, if that made a difference.
        group: Option<String>,
        message: String,
    },
}

impl Objection {
    pub(super) fn at(invalid: Invalid, input: &[u8]) -> Self {
        let mut lines = input.split(|&byte| byte == b'\n');
        let line: &[u8] = lines.nth(invalid.line as usize - 1).unwrap_or_default();
        let (before, after) = line.split_at(line.len().min(invalid.column as usize - 1));
        let cut = |is_cut: bool| if is_cut { "…".as_bytes() } else { &[] };
        let start: usize = before.len().saturating_sub(CONTEXT);
        let end: usize = after.len().min(CONTEXT);
        Self::Format {
            before: [cut(start > 0), &before[start..]].concat(),
            after: [&after[..end], cut(end < after.len())].concat(),
            invalid,
        }
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format { invalid, .. } => invalid.fmt(formatter),
            Self::Program {
                validator,
                group,
                message,
            } => {
                let place = group.as_ref().map(|name| format!(" in the group {name}"));
                let place = place.unwrap_or_default();
                write!(
                    formatter,
                    "the validator {validator} refuses it{place}: {message}"
                )
            }
        }
    }
}
