//! The subjects and the messages. Each message is JSON with the version of its sender.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::judge::Extent;
use crate::results::PackedJudgement;
use crate::run::Digest;

/// Both ends must be one release: they share the model, and must agree on every verdict.
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Followed by a lane, a run and a job.
pub(super) const JOBS: &str = "grader.jobs";
/// Followed by a run and a job.
pub(super) const RESULTS: &str = "grader.results";
/// Each worker that takes jobs replies with its [`WorkerInfo`].
pub(super) const ROLL_CALL: &str = "grader.workers";
/// Saves idle workers the wait until they next look for a job.
pub(super) const WAKE: &str = "grader.wake";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Job {
    pub problem: Digest,
    pub source: Digest,
    pub name: String,
    pub author: String,
    pub extent: Extent,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Answer {
    pub worker: String,
    pub outcome: JobResult,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum JobResult {
    Judged(PackedJudgement),
    /// The answer is too large for a message, and is this blob.
    Stored(Digest),
    /// The job needs this blob, which has expired or is damaged.
    Lacks(Digest),
    /// Why the job will not be judged.
    Failed(String),
}

/// Every version must be able to read this, to tell its user of the others.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct WorkerInfo {
    pub version: String,
    pub name: String,
    pub slots: usize,
    pub is_unconfined: bool,
    /// Each installed language, with a hash of its settings.
    pub languages: BTreeMap<String, String>,
}

impl WorkerInfo {
    pub fn serves(&self, lane: &Lane) -> bool {
        let mut words = lane.0.split('-');
        words.next() == Some(&word(&self.version))
            && words.all(|needed| self.languages.keys().any(|had| word(had) == needed))
    }
}

/// The jobs of one version that need the same languages, such as `0_1_0-cpp-python`. A lane is one
/// consumer, so that a worker is never handed a job that it cannot do.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lane(pub String);

impl Lane {
    pub fn needing(languages: &BTreeSet<String>) -> Self {
        let words = std::iter::once(VERSION).chain(languages.iter().map(String::as_str));
        Self(words.map(word).collect::<Vec<String>>().join("-"))
    }
}

fn word(text: &str) -> String {
    text.replace(|sign: char| !sign.is_ascii_alphanumeric(), "_")
}

/// The last two words of a job's subject and of its answer's: the run and the job.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct JobId(String);

impl JobId {
    /// The same job of the same run has the same id, whenever it is sent.
    pub fn new(run: &str, job: &Job, salt: (usize, u32)) -> Self {
        let digest = Digest::of_bytes(&encode(&Salted { job, salt }));
        Self(format!("{run}.{}", &digest.to_string()[..32]))
    }

    pub fn in_subject(subject: &str) -> Option<Self> {
        let mut words = (subject.rsplit('.').take(2))
            .filter(|word| !word.is_empty() && word.chars().all(char::is_alphanumeric));
        let (job, run) = (words.next()?, words.next()?);
        Some(Self(format!("{run}.{job}")))
    }

    pub fn job_subject(&self, lane: &Lane) -> String {
        format!("{JOBS}.{}.{}", lane.0, self.0)
    }

    pub fn answer_subject(&self) -> String {
        format!("{RESULTS}.{}", self.0)
    }
}

#[derive(Serialize)]
struct Salted<'a> {
    job: &'a Job,
    salt: (usize, u32),
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: &'static str,
    #[serde(flatten)]
    message: &'a T,
}

#[derive(Deserialize)]
struct Version {
    version: String,
}

pub(super) fn encode(message: &impl Serialize) -> Vec<u8> {
    let encoded = Versioned {
        version: VERSION,
        message,
    };
    serde_json::to_vec(&encoded).expect("plain data is JSON")
}

/// The error completes a sentence such as "the job ...".
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let malformed = |error: serde_json::Error| format!("is malformed: {error}");
    let Version { version } = serde_json::from_slice(bytes).map_err(malformed)?;
    if version != VERSION {
        return Err(format!(
            "is from grader {version:.40}, and this is {VERSION}; install one version everywhere"
        ));
    }
    serde_json::from_slice(bytes).map_err(malformed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lane(languages: &[&str]) -> Lane {
        Lane::needing(&languages.iter().map(|&id| id.to_owned()).collect())
    }

    #[test]
    fn a_worker_serves_a_lane_only_with_all_its_languages_and_its_version() {
        let mut worker = WorkerInfo {
            version: VERSION.into(),
            languages: ["c", "my-c++ 2.0"].map(|id| (id.into(), "".into())).into(),
            ..WorkerInfo::default()
        };
        assert!(worker.serves(&lane(&["c"])));
        assert!(worker.serves(&lane(&["c", "my-c++ 2.0"])));
        assert!(!worker.serves(&lane(&["c", "cpp"])));
        assert!(!lane(&["a.b *>/"]).0.contains(['.', ' ', '*', '>', '/']));
        worker.version = "0.0.1".into();
        assert!(!worker.serves(&lane(&["c"])));
    }

    #[test]
    fn the_version_is_read_before_the_rest() {
        let reason = decode::<Job>(br#"{"version": "99.0.0", "problem": []}"#).unwrap_err();
        assert!(reason.starts_with("is from grader 99.0.0"), "{reason}");
        let reason = decode::<Job>(b"{}").unwrap_err();
        assert!(reason.contains("missing field `version`"), "{reason}");
    }

    #[test]
    fn a_job_id_is_never_a_wildcard() {
        let job_id = JobId::in_subject("grader.jobs.lane.run.job").unwrap();
        assert_eq!(job_id.answer_subject(), "grader.results.run.job");
        for subject in ["grader.jobs.lane.*.job", "grader.jobs.lane.run.>", "job"] {
            assert_eq!(JobId::in_subject(subject), None);
        }
    }
}
