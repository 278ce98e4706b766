//! What a contest package recorded. Standings and differences are derived from it, never stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::test_record::TestRecord;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ContestRecord {
    pub name: String,
    /// Milliseconds since 1970.
    pub start_ms: Option<i64>,
    pub duration_ms: Option<i64>,
    /// What a rejected attempt costs.
    pub penalty_ms: i64,
    pub is_scored: bool,
    /// Whether only the recorded verdicts are ranked. The document's submissions are then those of
    /// an earlier run, kept for the next.
    pub is_official: bool,
    pub time_factor: f64,
    /// The times of the `state` endpoint, in milliseconds since 1970.
    pub state: BTreeMap<String, i64>,
    /// Whether its version of CLICS writes a scoreboard's times as `h:mm:ss`, or else as minutes.
    pub has_reltime_scores: bool,
    /// The last event of a 2020-03 feed, which a scoreboard of that version names.
    pub event_id: Option<String>,
    pub judgement_types: Vec<JudgementType>,
    /// In the scoreboard's order.
    pub problems: Vec<ContestProblem>,
    /// Those on the scoreboard.
    pub teams: Vec<Team>,
    /// In the order of their arrival.
    pub attempts: Vec<AttemptRecord>,
    /// How many recorded awards and scoreboard rows the recorded verdicts bear out.
    pub confirmed: usize,
    /// What could not be read, or contradicts the rest.
    pub warnings: Vec<String>,
    /// Only from `--stress`.
    pub stress: Vec<StressRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct JudgementType {
    pub id: String,
    pub solved: bool,
    pub penalty: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ContestProblem {
    pub id: String,
    pub label: String,
    pub name: Option<String>,
    pub max_score: Option<f64>,
    /// Why none of its submissions can be judged.
    pub unjudged: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Team {
    pub id: String,
    pub name: String,
    pub display_name: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct AttemptRecord {
    pub id: String,
    pub team: Option<String>,
    pub problem: String,
    pub language: Option<String>,
    /// Contest time.
    pub time_ms: i64,
    /// `None` while it is pending.
    pub official: Option<OfficialResult>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct OfficialResult {
    /// The id of a judgement type.
    pub verdict: String,
    pub score: Option<f64>,
    /// Of its slowest test.
    pub run_time_ms: Option<f64>,
}

/// How one problem's accepted submissions did on new inputs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StressRecord {
    pub problem: String,
    pub submissions: usize,
    pub inputs: usize,
    /// Whether a validator or a written description vouches for the inputs.
    pub validated: bool,
    /// Why they could not be tried.
    pub obstacle: Option<String>,
    pub counterexamples: Vec<CounterexampleRecord>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CounterexampleRecord {
    pub submission: String,
    /// The paths of its files.
    pub input: String,
    pub answer: String,
    #[serde(flatten)]
    pub test: TestRecord,
}

impl ContestRecord {
    /// Whether two shards were judged from one package, and alike.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        let facts = |record: &Self| Self {
            warnings: Vec::new(),
            stress: Vec::new(),
            ..record.clone()
        };
        facts(self) == facts(other)
    }

    /// Adds what another shard found.
    pub(super) fn add_stress(&mut self, other: &Self) {
        for theirs in other.stress.iter().cloned() {
            match self
                .stress
                .iter_mut()
                .find(|it| it.problem == theirs.problem)
            {
                None => self.stress.push(theirs),
                Some(own) => {
                    own.submissions += theirs.submissions;
                    own.obstacle = own.obstacle.take().or(theirs.obstacle);
                    own.counterexamples.extend(theirs.counterexamples);
                }
            }
        }
    }

    pub fn is_during(&self, time_ms: i64) -> bool {
        time_ms >= 0 && self.duration_ms.is_none_or(|end| time_ms < end)
    }
}

impl Team {
    pub fn shown(&self) -> &str {
        self.display_name.as_deref().unwrap_or(&self.name)
    }
}
