//! `grader contest`.

mod judging;
mod reading;
mod stress;

use serde_json::{Value, json};

use crate::classroom::zipped;
use crate::support::{Ran, Workspace};

pub const JUDGE: [&str; 4] = ["contest", "finals", "--out", "out"];

/// The endpoints of a contest of two hours, with the teams ann, bob and cat.
pub struct Finals {
    pub work: Workspace,
    pub endpoints: Value,
}

impl Finals {
    /// Its problems are those of [`Workspace::with_course`].
    pub fn new() -> Self {
        let work = Workspace::with_course();
        std::fs::create_dir(work.path("finals")).unwrap();
        std::fs::rename(work.path("problems"), work.path("finals/problems")).unwrap();
        let kind = |id: &str| json!({"id": id, "solved": id == "AC", "penalty": !["AC", "CE"].contains(&id)});
        let team = |id: &str| json!({"id": id, "name": format!("Team {id}")});
        let endpoints = json!({
            "contest": {"id": "finals", "name": "Finals", "start_time": "2025-03-02T10:00:00Z",
                        "duration": "2:00:00", "penalty_time": 20},
            "judgement-types": (["AC", "WA", "TLE", "RTE", "CE"].map(kind)),
            "problems": [{"id": "sum", "label": "A", "ordinal": 1},
                         {"id": "product", "label": "B", "ordinal": 2}],
            "teams": (["ann", "bob", "cat"].map(team)),
            "submissions": [],
            "judgements": [],
        });
        Self { work, endpoints }
    }

    pub fn push(&mut self, endpoint: &str, object: Value) -> &mut Value {
        let list = &mut self.endpoints[endpoint];
        if list.is_null() {
            *list = json!([]);
        }
        let list = list.as_array_mut().unwrap();
        list.push(object);
        list.last_mut().unwrap()
    }

    /// Takes "TEAM PROBLEM TIME", and perhaps the official verdict and score. Ids count from 1.
    pub fn record(&mut self, attempt: &str) -> &mut Value {
        let words = Vec::from_iter(attempt.split(' '));
        let id = (self.endpoints["submissions"].as_array().unwrap().len() + 1).to_string();
        if let Some(verdict) = words.get(3) {
            let score = words.get(4).map(|it| it.parse::<f64>().unwrap());
            let judgement = json!({"id": format!("j{id}"), "submission_id": id,
                                   "judgement_type_id": verdict, "score": score});
            self.push("judgements", judgement);
        }
        let submission = json!({"id": id, "team_id": words[0], "problem_id": words[1],
                                "contest_time": words[2], "language_id": "bash"});
        self.push("submissions", submission)
    }

    pub fn submit_files(&mut self, attempt: &str, files: &[(&str, &str)]) -> &mut Value {
        let id = self.endpoints["submissions"].as_array().unwrap().len() + 1;
        let files = Vec::from_iter(files.iter().map(|(name, text)| (*name, text.as_bytes())));
        (self.work).write(
            &format!("finals/submissions/{id}/files.zip"),
            zipped(&files),
        );
        self.record(attempt)
    }

    pub fn submit(&mut self, attempt: &str, script: &str) -> &mut Value {
        self.submit_files(attempt, &[("main.sh", script)])
    }

    pub fn save(&self) -> &Workspace {
        for (name, content) in self.endpoints.as_object().unwrap() {
            (self.work).write(&format!("finals/{name}.json"), content.to_string());
        }
        &self.work
    }

    /// Saves the package, and judges it with `--json` and more options.
    pub fn judge(&self, more: &[&str]) -> Ran {
        self.save().run(&[&JUDGE[..], more, &["--json"]].concat())
    }

    pub fn official(&self) -> Ran {
        self.judge(&["--official"]).exits(0)
    }
}

impl Ran {
    /// These fields of each item of a list in the JSON, with spaces between them.
    pub fn listed(&self, list: &str, fields: &[&str]) -> Vec<String> {
        let line = |item: &Value| {
            let words = fields
                .iter()
                .map(|it| item[it].to_string().replace('"', ""));
            Vec::from_iter(words).join(" ")
        };
        self.json()[list]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect()
    }

    pub fn ranks(&self) -> Vec<String> {
        self.listed("standings", &["rank", "team", "solved", "penalty"])
    }

    pub fn differences(&self) -> Vec<String> {
        self.listed("differences", &["submission", "official", "verdict"])
    }
}
