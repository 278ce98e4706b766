//! Finds the authors who handed in the same program.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::document::Document;

/// Authors whose sources differ only in comments, spacing and names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SameSources {
    pub problem: String,
    pub authors: Vec<String>,
}

impl Document {
    /// The smallest groups come first, since a large one is more often the obvious solution.
    pub fn same_sources(&self) -> Vec<SameSources> {
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for record in &self.submissions {
            if let Some(hash) = &record.origin.source_hash {
                alike
                    .entry((&record.problem, hash))
                    .or_default()
                    .push(record);
            }
        }
        let mut groups = Vec::new();
        for ((problem, _), records) in alike {
            // The members of a team share one upload.
            let uploaders = BTreeSet::from_iter(records.iter().map(|record| record.uploader()));
            if uploaders.len() > 1 {
                groups.push(SameSources {
                    problem: problem.clone(),
                    authors: records.iter().map(|one| one.owner().to_owned()).collect(),
                });
            }
        }
        groups.sort_by_cached_key(|it| (it.authors.len(), it.problem.clone(), it.authors.clone()));
        groups
    }
}
