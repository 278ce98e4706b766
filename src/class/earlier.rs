//! The results of earlier runs, by their fingerprints.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::batch::Known;
use crate::problem::Verdict;
use crate::results::{Document, PackedJudgement, SubmissionRecord};

pub(super) struct Earlier {
    stored: Document,
    /// The place of the newest record that the judge did not fail on.
    records: HashMap<String, usize>,
    /// The places of a record and of its test. A run with nothing to judge never needs them.
    tests: OnceCell<HashMap<String, (usize, usize)>>,
}

impl Earlier {
    pub fn new(mut stored: Document) -> Self {
        stored.attempts.append(&mut stored.submissions);
        stored.submissions = std::mem::take(&mut stored.attempts);
        let records = (stored.submissions.iter().enumerate())
            .filter(|(_, record)| !record.has_judge_error())
            .filter_map(|(place, record)| Some((record.fingerprint.clone()?, place)));
        Self {
            records: records.collect(),
            tests: OnceCell::new(),
            stored,
        }
    }

    pub fn record(&self, fingerprint: &str) -> Option<&SubmissionRecord> {
        Some(&self.stored.submissions[*self.records.get(fingerprint)?])
    }

    pub fn judgement(&self, fingerprint: &str) -> Option<&PackedJudgement> {
        self.stored.judgements.get(fingerprint)
    }

    /// The results of the tests with these fingerprints.
    pub fn known(&self, tests: &[String]) -> Known {
        let places = self.tests.get_or_init(|| self.places_of_tests());
        let mut unpacked = HashMap::new();
        let result = |(index, fingerprint): (usize, &String)| {
            let (place, test) = *places.get(fingerprint)?;
            let judgement = unpacked.entry(place).or_insert_with(|| {
                let record = &self.stored.submissions[place];
                self.judgement(record.fingerprint.as_ref()?)?.unpack()
            });
            Some((index, judgement.as_ref()?.tests.get(test)?.clone()))
        };
        tests.iter().enumerate().filter_map(result).collect()
    }

    fn places_of_tests(&self) -> HashMap<String, (usize, usize)> {
        let mut places = HashMap::new();
        for (place, record) in self.stored.submissions.iter().enumerate() {
            for (index, test) in record.tests.iter().enumerate() {
                if !matches!(test.verdict, Verdict::Skipped | Verdict::JudgeError) {
                    places.extend(test.fingerprint.clone().map(|key| (key, (place, index))));
                }
            }
        }
        places
    }
}
