//! What lies between a judged score and the mark that a student gets.

use serde::{Deserialize, Serialize};

/// Its fields stand among those of the submission's record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Marking {
    /// What counts in place of the judged score, after a penalty or an adjustment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late: Option<Lateness>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<Adjustment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lateness {
    /// `None` where the course's system says only that it is late.
    pub seconds: Option<u64>,
    /// The points that it cost.
    pub penalty: f64,
}

/// A teacher's decision on one author and problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Adjustment {
    pub author: String,
    pub problem: String,
    /// The mark, whatever was judged and however late.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Points to add, or to take off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<f64>,
    pub note: String,
    /// The file to judge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The author's own, as in RFC 3339.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<String>,
}
