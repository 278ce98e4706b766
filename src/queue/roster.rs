//! The workers that have answered the roll call, and what `grade` should say about them.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use super::request::Notice;
use super::wire::{Lane, VERSION, WorkerInfo};
use crate::program::{Language, Languages};
use crate::run::Digest;

pub(super) const CALL_EVERY: Duration = Duration::from_secs(1);

/// A worker that has not answered for this long has gone.
const PATIENCE: Duration = Duration::from_secs(4);

pub(super) struct Roster {
    /// Since when workers have had the chance to answer.
    since: Instant,
    workers: BTreeMap<String, (WorkerInfo, Instant)>,
    /// The languages of the submissions and the checkers, with the hashes of their settings here.
    settings: BTreeMap<String, String>,
    unserved: BTreeSet<Lane>,
    told: BTreeSet<String>,
}

/// Submissions that have no answer yet.
pub(super) struct Demand<'a> {
    pub lane: &'a Lane,
    pub languages: &'a BTreeSet<String>,
    pub count: usize,
}

/// Changes with the language's settings.
pub(super) fn settings_digest(language: &Language) -> String {
    Digest::of_bytes(format!("{language:?}").as_bytes()).to_string()[..8].to_owned()
}

impl Roster {
    pub fn new(languages: &Languages, used: &BTreeSet<&String>, now: Instant) -> Self {
        Self {
            since: now,
            workers: BTreeMap::new(),
            settings: (languages.all())
                .filter(|language| used.contains(&language.id))
                .map(|language| (language.id.clone(), settings_digest(language)))
                .collect(),
            unserved: BTreeSet::new(),
            told: BTreeSet::new(),
        }
    }

    /// After a time in which nobody was asked, silence means nothing.
    pub fn start_afresh(&mut self, now: Instant) {
        self.since = now;
    }

    pub fn hear(&mut self, worker: WorkerInfo, now: Instant) -> Option<Notice> {
        let name = worker.name.clone();
        let differs = |(id, here): &(&String, &String)| {
            (worker.languages.get(*id)).is_some_and(|there| there != *here)
        };
        let warning = match self.settings.iter().find(differs) {
            _ if worker.version != VERSION => Some(format!(
                "the worker {name} is grader {}, and takes no jobs from {VERSION}; install one version everywhere",
                worker.version
            )),
            _ if worker.is_unconfined => {
                Some(format!("the worker {name} runs submissions unconfined"))
            }
            Some((id, _)) => Some(format!(
                "the worker {name} has other settings for {id} in its config.toml than this machine, and judges by its own"
            )),
            None => None,
        };
        self.workers.insert(name.clone(), (worker, now));
        warning
            .filter(|_| self.told.insert(name))
            .map(Notice::Warning)
    }

    pub fn slots_for(&self, lane: &Lane) -> usize {
        (self.workers.values())
            .filter(|(worker, _)| worker.serves(lane))
            .fold(0, |sum, (worker, _)| worker.slots.saturating_add(sum))
    }

    /// Speaks once when a lane has lost its last worker, and once when it has one again.
    pub fn review(&mut self, demands: &[Demand<'_>], now: Instant) -> Vec<Notice> {
        if now - self.since < PATIENCE {
            return Vec::new();
        }
        self.workers.retain(|_, (_, seen)| now - *seen < PATIENCE);
        let mut notices = Vec::new();
        for demand in demands {
            let names: Vec<&str> = demand.languages.iter().map(String::as_str).collect();
            let names = names.join(" and ");
            if self.slots_for(demand.lane) > 0 {
                if self.unserved.remove(demand.lane) {
                    notices.push(Notice::Plain(format!("a worker with {names} has come")));
                }
            } else if self.unserved.insert(demand.lane.clone()) {
                let waiting: String = match demand.count {
                    1 => "1 submission".into(),
                    count => format!("{count} submissions"),
                };
                let advice = if self.workers.is_empty() {
                    "start `grader worker` with the same --queue"
                } else {
                    "install what `grader doctor` asks for on a worker, and restart it"
                };
                notices.push(Notice::Warning(format!(
                    "no worker with {names} is there to take {waiting}; waiting for one: {advice}"
                )));
            }
        }
        notices
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Config;

    fn text(notices: impl IntoIterator<Item = Notice>) -> String {
        let text = |(Notice::Plain(text) | Notice::Warning(text))| text;
        notices.into_iter().map(text).collect()
    }

    fn roster_and_worker(start: Instant) -> (Roster, WorkerInfo) {
        let languages = Config::load().unwrap().languages;
        let roster = Roster::new(&languages, &[&"c".to_owned()].into(), start);
        let worker = WorkerInfo {
            version: VERSION.into(),
            name: "w".into(),
            slots: 3,
            is_unconfined: false,
            languages: roster.settings.clone(),
        };
        (roster, worker)
    }

    #[test]
    fn each_coming_and_going_is_told_once() {
        let start = Instant::now();
        let at = |seconds: u64| start + Duration::from_secs(seconds);
        let (mut roster, worker) = roster_and_worker(start);
        let languages: BTreeSet<String> = ["c".to_owned()].into();
        let lane = Lane::needing(&languages);
        let demands = [Demand {
            lane: &lane,
            languages: &languages,
            count: 2,
        }];
        assert_eq!(text(roster.review(&demands, at(1))), "");
        assert!(text(roster.review(&demands, at(5))).starts_with("no worker with c"));
        assert_eq!(text(roster.review(&demands, at(6))), "");
        assert_eq!(text(roster.hear(worker, at(7))), "");
        assert_eq!(roster.slots_for(&lane), 3);
        assert!(text(roster.review(&demands, at(8))).ends_with("has come"));
        assert!(text(roster.review(&demands, at(20))).contains("2 submissions"));
    }

    #[test]
    fn a_worker_that_would_judge_otherwise_is_named_once() {
        let now = Instant::now();
        let (mut roster, mut worker) = roster_and_worker(now);
        worker.languages.insert("c".into(), "other".into());
        assert!(text(roster.hear(worker.clone(), now)).contains("other settings for c"));
        assert_eq!(text(roster.hear(worker.clone(), now)), "");
        (worker.name, worker.version) = ("old".into(), "0.0.1".into());
        assert!(text(roster.hear(worker, now)).contains("old is grader 0.0.1"));
    }
}
