//! How a class was marked, and what its course's system needs back.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::marking::Adjustment;

/// Its fields stand among those of `grading`. Every shard has them for the whole class.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Course {
    #[serde(flatten)]
    pub options: CourseOptions,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub adjustments: Vec<Adjustment>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmatched: Vec<Unmatched>,
    /// By author, the numbers by which Moodle takes feedback: one for each assignment.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub moodle_ids: BTreeMap<String, Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gradebook: Option<Gradebook>,
}

/// The options of `grade` of these names, as they were typed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct CourseOptions {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grade_column: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjust: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deadline: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late_penalty: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<Counted>,
}

/// Which of several attempts counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Counted {
    Last,
    Best,
}

/// Work that is not known to be that of anyone on the roster.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Unmatched {
    pub author: String,
    /// Those whose work it could be.
    pub candidates: Vec<String>,
}

/// A course system's export, and where the marks go in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gradebook {
    pub system: String,
    pub has_semicolons: bool,
    pub has_decimal_comma: bool,
    pub has_byte_order_mark: bool,
    pub columns: Vec<GradeColumn>,
    /// The header first.
    pub rows: Vec<GradebookRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GradeColumn {
    pub index: usize,
    /// `None` for the total.
    pub problem: Option<String>,
    /// What full marks are in this column, if the export says.
    pub max: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GradebookRow {
    pub author: Option<String>,
    pub cells: Vec<String>,
}

impl CourseOptions {
    /// Takes from `earlier` what is not given.
    pub fn or(self, earlier: &Self) -> Self {
        let earlier = earlier.clone();
        Self {
            roster: self.roster.or(earlier.roster),
            grade_column: self.grade_column.or(earlier.grade_column),
            starter: self.starter.or(earlier.starter),
            adjust: self.adjust,
            deadline: self.deadline.or(earlier.deadline),
            late_penalty: self.late_penalty.or(earlier.late_penalty),
            attempt: self.attempt.or(earlier.attempt),
        }
    }
}

impl Course {
    /// Whether two parts of a class got their marks by the same rules.
    pub(super) fn marks_as(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.options, &other.options);
        (&own.deadline, &own.late_penalty, own.attempt)
            == (&theirs.deadline, &theirs.late_penalty, theirs.attempt)
            && own.starter.is_some() == theirs.starter.is_some()
            && (&self.adjustments, &self.gradebook) == (&other.adjustments, &other.gradebook)
    }

    /// Takes what `earlier` knows of these authors, where this knows nothing.
    pub fn keep_authors(&mut self, earlier: &Self, authors: &BTreeSet<&str>) {
        let listed = BTreeSet::from_iter(self.unmatched.iter().map(|it| it.author.clone()));
        let is_kept =
            |it: &&Unmatched| authors.contains(&*it.author) && !listed.contains(&it.author);
        self.unmatched
            .extend(earlier.unmatched.iter().filter(is_kept).cloned());
        for (author, ids) in
            (earlier.moodle_ids.iter()).filter(|(it, _)| authors.contains(it.as_str()))
        {
            self.moodle_ids
                .entry(author.clone())
                .or_insert_with(|| ids.clone());
        }
    }

    /// Joins those of several runs. A gradebook stays only where all have the same.
    pub(super) fn join(&mut self, other: &Self) {
        if self == other {
            return;
        }
        let is_new = |it: &&Adjustment| !self.adjustments.contains(it);
        let adjustments = Vec::from_iter(other.adjustments.iter().filter(is_new).cloned());
        self.adjustments.extend(adjustments);
        self.unmatched.extend(other.unmatched.iter().cloned());
        self.unmatched
            .sort_by(|left, right| left.author.cmp(&right.author));
        self.unmatched.dedup();
        for (author, ids) in &other.moodle_ids {
            let own = self.moodle_ids.entry(author.clone()).or_default();
            own.extend(ids.iter().cloned());
            own.sort();
            own.dedup();
        }
        self.gradebook
            .take_if(|own| other.gradebook.as_ref() != Some(own));
    }
}
