//! Sets the judgement types of CLICS against this judge's verdicts.
//!
//! In CLICS a crash is `RTE`, and `RE` is any rejection.

use std::collections::HashMap;

use crate::problem::Verdict::{
    self, Accepted, CompileError, MemoryLimitExceeded, OutputLimitExceeded, PresentationError,
    RuntimeError, TimeLimitExceeded, WrongAnswer,
};
use crate::results::JudgementType;

/// It leaves a submission pending.
pub(super) const JUDGING_ERROR: &str = "JE";
const REJECTED: &str = "RE";

/// The specification's types, each with the verdicts that say the same. A verdict also agrees with
/// the coarser type that it translates to, and with finer ones that this judge does not give.
const KNOWN: [(&str, &[Verdict]); 10] = [
    ("AC APE", &[Accepted]),
    ("WA", &[WrongAnswer, PresentationError, OutputLimitExceeded]),
    ("EO IO NO", &[WrongAnswer, PresentationError]),
    ("PE", &[PresentationError]),
    ("OLE", &[OutputLimitExceeded]),
    ("TLE WTL ILE TCO TWA TPE TEO TIO TNO", &[TimeLimitExceeded]),
    ("MLE", &[MemoryLimitExceeded]),
    (
        "RTE SV IF RCO RWA RPE REO RIO RNO",
        &[RuntimeError, MemoryLimitExceeded],
    ),
    ("CE CTL", &[CompileError]),
    ("SE CS", &[]),
];

fn verdicts_of(id: &str) -> Option<&'static [Verdict]> {
    let row = KNOWN
        .iter()
        .find(|(ids, _)| ids.split(' ').any(|it| it == id));
    row.map(|(_, verdicts)| *verdicts)
}

pub(super) fn is_standard(id: &str) -> bool {
    id == REJECTED || verdicts_of(id).is_some()
}

pub(super) fn is_too_slow(id: &str) -> bool {
    verdicts_of(id) == Some(&[TimeLimitExceeded])
}

/// What a type means where the contest does not say. What never ran costs no penalty.
pub(super) fn standard(id: &str) -> JudgementType {
    let verdicts = verdicts_of(id);
    JudgementType {
        id: id.to_owned(),
        solved: verdicts == Some(&[Accepted]),
        penalty: !matches!(verdicts, Some([] | [Accepted | CompileError])),
    }
}

/// A contest's own types.
pub(super) struct JudgementTypes<'a>(HashMap<&'a str, &'a JudgementType>);

impl<'a> JudgementTypes<'a> {
    pub fn new(listed: &'a [JudgementType]) -> Self {
        Self(listed.iter().map(|it| (&it.id[..], it)).collect())
    }

    pub fn named(&self, id: &str) -> JudgementType {
        self.0
            .get(id)
            .map_or_else(|| standard(id), |&it| it.clone())
    }

    /// The type that this contest would have given.
    pub fn of(&self, verdict: Verdict) -> JudgementType {
        let nearest: &[&str] = match verdict {
            Accepted => &["AC"],
            PresentationError => &["PE", "APE", "WA", REJECTED],
            OutputLimitExceeded => &["OLE", "WA", REJECTED],
            TimeLimitExceeded => &["TLE", REJECTED],
            MemoryLimitExceeded => &["MLE", "RTE", REJECTED],
            RuntimeError => &["RTE", REJECTED],
            CompileError => &["CE", REJECTED],
            _ => &["WA", REJECTED],
        };
        let listed = nearest.iter().find(|id| self.0.contains_key(**id));
        self.named(listed.unwrap_or(&nearest[0]))
    }

    pub fn agree(&self, official: &str, verdict: Verdict) -> bool {
        let says_the_same = verdicts_of(official).is_none_or(|it| it.contains(&verdict));
        let own = self.of(verdict);
        own.id == official || says_the_same && own.solved == self.named(official).solved
    }
}
