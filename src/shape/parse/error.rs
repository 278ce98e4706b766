//! What is wrong with a description, and where.

use std::ops::Range;

/// A mistake in a description, or in the overrides of one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct ShapeError {
    /// Bytes of the text that was parsed.
    pub span: Range<usize>,
    pub message: String,
}

impl ShapeError {
    pub(in crate::shape) fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        let message: String = message.into();
        Self { span, message }
    }
}

pub(in crate::shape) type Parsed<T> = Result<T, ShapeError>;
