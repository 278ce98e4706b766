//! Opens a stored document, written by this release or any earlier one.

use std::io;
use std::path::Path;

use serde::Deserialize;

use super::{Document, FORMAT};
use crate::files::{MIB, read_clean};

const MOST_BYTES: u64 = 4096 * MIB;

/// Each message follows the file's name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("is in format {0}, and this grader reads up to format {FORMAT}; use a newer grader")]
    Newer(u32),
    #[error("is damaged, or holds no results of grader: {0}")]
    Damaged(#[from] serde_json::Error),
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self, ReadError> {
        let json = read_clean(path, MOST_BYTES)?;
        let parsed: serde_json::Result<Self> = serde_json::from_slice(&json);
        let format = match &parsed {
            Ok(document) => document.format,
            Err(_) => serde_json::from_slice::<Version>(&json)?.format,
        };
        if format > FORMAT {
            return Err(ReadError::Newer(format));
        }
        Ok(parsed?)
    }
}
