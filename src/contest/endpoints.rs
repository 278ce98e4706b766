//! The final state of a contest's endpoints: the event feed is replayed, and the files laid over it.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde_json::Value;

use super::object::{Object, scalar};
use super::times::parse_reltime;
use crate::compare::decoded;
use crate::files::{MIB, Size, ending, read_clean};
use crate::package::parse_yaml;

const LONGEST_FEED: u64 = 16_384 * MIB;
/// Of an endpoint's file, and so of a line, which may hold a whole endpoint.
const LONGEST_TEXT: u64 = 256 * MIB;
const MOST_OBJECTS: usize = 1_000_000;
/// With more lines than this broken, the file is something else.
const MOST_BROKEN_LINES: usize = 10_000;

pub(super) const SINGLETONS: [&str; 4] = ["api", "contest", "state", "scoreboard"];
pub(super) const COLLECTIONS: [&str; 9] = [
    "judgement-types",
    "languages",
    "problems",
    "groups",
    "teams",
    "submissions",
    "judgements",
    "runs",
    "awards",
];

/// The fields that change a verdict or a rank, and on which two files had better agree.
const DECISIVE: [&str; 12] = [
    "duration",
    "penalty_time",
    "scoreboard_type",
    "time_limit",
    "memory_limit",
    "hidden",
    "contest_time",
    "team_id",
    "problem_id",
    "judgement_type_id",
    "score",
    "penalty",
];

#[derive(Default)]
pub(super) struct Endpoints {
    /// By endpoint and id, each with the number of its last change. A singleton's id is empty.
    objects: HashMap<&'static str, HashMap<String, (usize, Object)>>,
    changes: usize,
    /// A file from before the contest must not bring these back.
    deleted: HashSet<(&'static str, String)>,
    /// Seconds, by the judgement's id. Runs are most of a feed, and this is all that they are for.
    pub slowest_runs: HashMap<String, f64>,
    pub event_id: Option<String>,
    pub warnings: Vec<String>,
}

impl Endpoints {
    pub fn one(&self, endpoint: &str) -> Option<&Object> {
        Some(&self.objects.get(endpoint)?.get("")?.1)
    }

    /// With their ids, in the order of their last changes.
    pub fn all(&self, endpoint: &str) -> Vec<(&str, &Object)> {
        let mut all = Vec::from_iter(self.objects.get(endpoint).into_iter().flatten());
        all.sort_by_key(|(_, (change, _))| change);
        (all.into_iter().map(|(id, (_, object))| (&id[..], object))).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.objects.values().all(HashMap::is_empty)
    }

    pub fn read_feed(&mut self, path: &Path, shown: &str) -> Result<(), String> {
        let unreadable = |error: io::Error| format!("{shown} cannot be read: {error}");
        let file = File::open(path).map_err(unreadable)?;
        if file.metadata().map_err(unreadable)?.len() > LONGEST_FEED {
            let most = Size(LONGEST_FEED);
            return Err(format!("{shown} is larger than the limit of {most}"));
        }
        let mut feed = BufReader::new(decoded(file));
        let (mut line, mut broken) = (Vec::new(), 0);
        for number in 1_u64.. {
            line.clear();
            let length = feed
                .by_ref()
                .take(LONGEST_TEXT)
                .read_until(b'\n', &mut line);
            let place = format!("{shown}:{number}");
            match length.map_err(unreadable)? as u64 {
                0 => break,
                LONGEST_TEXT => {
                    let most = Size(LONGEST_TEXT);
                    return Err(format!("{place}: the line is past the limit of {most}"));
                }
                _ if line.trim_ascii().is_empty() => continue,
                _ => {}
            }
            // A name in another encoding must not cost a team its place.
            if let Err(reason) = self.apply(&String::from_utf8_lossy(&line), place) {
                self.warnings
                    .push(format!("{reason}; the line is left out"));
                broken += 1;
            }
            if broken > MOST_BROKEN_LINES {
                let first = &self.warnings[0];
                return Err(format!(
                    "over {MOST_BROKEN_LINES} lines of {shown} are no events, such as {first}"
                ));
            }
            self.check_size(shown)?;
        }
        Ok(())
    }

    /// 2020-03 has `op`, and its `id` is the event's. 2021-11 has `endpoint` for `type`.
    fn apply(&mut self, line: &str, place: String) -> Result<(), String> {
        let event = serde_json::from_str::<Value>(line)
            .map_err(|error| format!("{place}: this is not JSON, at column {}", error.column()))?;
        let has_data = event.get("data").is_some();
        let mut event = Object::new(event, place)?;
        let name = event
            .required("type")
            .or_else(|it| event.text("endpoint").ok_or(it))?;
        let name = if name == "contests" { "contest" } else { &name };
        let operation = event.text("op");
        if operation.is_some() {
            self.event_id = event.text("id");
        }
        let Some(endpoint) = SINGLETONS
            .into_iter()
            .chain(COLLECTIONS)
            .find(|it| *it == name)
        else {
            return Ok(());
        };
        let id = event.text("id").filter(|_| operation.is_none());
        match (event.take("data"), id) {
            (Some(data), _) if operation.as_deref() == Some("delete") => {
                self.delete(endpoint, Object::new(data, event.place)?.required("id")?);
            }
            (None, Some(id)) if has_data => self.delete(endpoint, id),
            (None, None) if has_data && operation.is_none() => drop(self.objects.remove(endpoint)),
            (None, _) => return Err(event.error("it has no `data`")),
            (Some(Value::Array(items)), _) => {
                self.objects.remove(endpoint);
                for (index, item) in items.into_iter().enumerate() {
                    let place = format!("{}, item {}", event.place, index + 1);
                    let put = Object::new(item, place).and_then(|it| self.put(endpoint, it, None));
                    self.warnings.extend(put.err().map(left_out));
                }
            }
            (Some(data), id) => self.put(endpoint, Object::new(data, event.place)?, id)?,
        }
        Ok(())
    }

    fn delete(&mut self, endpoint: &'static str, id: String) {
        self.objects.entry(endpoint).or_default().remove(&id);
        self.deleted.insert((endpoint, id));
    }

    fn put(
        &mut self,
        endpoint: &'static str,
        object: Object,
        id: Option<String>,
    ) -> Result<(), String> {
        if endpoint == "runs" {
            if let Some((id, time)) = object.text("judgement_id").zip(object.number("run_time")?) {
                let slowest = self.slowest_runs.entry(id).or_default();
                *slowest = slowest.max(time);
            }
            return Ok(());
        }
        let id = id_of(endpoint, &object).or_else(|error| id.ok_or(error))?;
        self.changes += 1;
        (self.objects.entry(endpoint).or_default()).insert(id, (self.changes, object));
        Ok(())
    }

    /// Reads `ENDPOINT.json` or `ENDPOINT.yaml`.
    pub fn read_file(
        &mut self,
        endpoint: &'static str,
        path: &Path,
        shown: &str,
    ) -> Result<(), String> {
        let text = read_clean(path, LONGEST_TEXT)
            .map_err(|error| format!("{shown} cannot be read: {error}"))?;
        let text = String::from_utf8_lossy(&text);
        let value = if ending(path).eq_ignore_ascii_case("json") {
            serde_json::from_str(&text).map_err(|error| format!("{shown} is not JSON: {error}"))?
        } else {
            parse_yaml(&text).map_err(|error| format!("{shown} is not YAML: {error}"))?
        };
        if SINGLETONS.contains(&endpoint) {
            return self.lay_over(endpoint, Object::new(value, shown.into())?);
        }
        // The old problemset.yaml has its list under the key `problems`.
        let items = match value {
            Value::Object(mut fields) => fields.remove(endpoint).unwrap_or_default(),
            other => other,
        };
        let Value::Array(items) = items else {
            return Err(format!("{shown} is not a list of {endpoint}"));
        };
        for (index, item) in items.into_iter().enumerate() {
            let object = Object::new(item, format!("{shown}, item {}", index + 1));
            let laid = object.and_then(|object| self.lay_over(endpoint, object));
            self.warnings.extend(laid.err().map(left_out));
            self.check_size(shown)?;
        }
        Ok(())
    }

    fn lay_over(&mut self, endpoint: &'static str, object: Object) -> Result<(), String> {
        if endpoint == "runs" {
            return self.put(endpoint, object, None);
        }
        let id = id_of(endpoint, &object)?;
        let Some((_, earlier)) = self.objects.entry(endpoint).or_default().get_mut(&id) else {
            if self.deleted.contains(&(endpoint, id)) {
                return Ok(());
            }
            return self.put(endpoint, object, None);
        };
        for key in DECISIVE {
            if let Some((old, new)) = earlier.text(key).zip(object.text(key))
                && !mean_the_same(&old, &new)
            {
                self.warnings.push(object.error(format_args!(
                    "`{key}` is {new:.40}, which is used, and {} has {old:.40}",
                    earlier.place
                )));
            }
        }
        earlier.overlay(object);
        Ok(())
    }

    fn check_size(&self, shown: &str) -> Result<(), String> {
        let sizes = self.objects.values().map(HashMap::len);
        let others = [
            self.slowest_runs.len(),
            self.deleted.len(),
            self.warnings.len(),
        ];
        if sizes.chain(others).any(|size| size > MOST_OBJECTS) {
            return Err(format!(
                "{shown} is past the limit of {MOST_OBJECTS} objects of one kind"
            ));
        }
        Ok(())
    }
}

pub(super) fn left_out(reason: String) -> String {
    format!("{reason}; it is left out")
}

fn id_of(endpoint: &str, object: &Object) -> Result<String, String> {
    if SINGLETONS.contains(&endpoint) {
        return Ok(String::new());
    }
    let old = || object.get("short_name").and_then(scalar);
    object.required("id").or_else(|error| old().ok_or(error))
}

/// `20` and `0:20:00.000` are one penalty.
fn mean_the_same(left: &str, right: &str) -> bool {
    let number = |text: &str| {
        let minutes = || Some(parse_reltime(text)? as f64 / 60_000.0);
        text.parse::<f64>().ok().or_else(minutes)
    };
    left.eq_ignore_ascii_case(right) || number(left).is_some_and(|it| Some(it) == number(right))
}
