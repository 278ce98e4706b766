//! Where a submission came from, and what it was.

use serde::{Deserialize, Serialize};

/// Only from `grade` and `contest`. Its fields stand among those of the submission's record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Origin {
    /// A contest's own, which tells one team's submissions to a problem apart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// From 1, where a student has made several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<u32>,
    /// When it was handed in, as in RFC 3339.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// Whether the course's system calls it late.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub marked_late: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author_email: Option<String>,
    /// The author's name in the download, where the roster has another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uploaded_as: Option<String>,
    /// The author's own sources and headers as they were built, the main file first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<SourceRecord>,
    /// Equal for sources that differ only in comments, spacing and names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_hash: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SourceRecord {
    /// The relative path by which the compiler and a crash know it.
    pub name: String,
    pub text: String,
}
