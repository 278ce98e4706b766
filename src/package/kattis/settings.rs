//! `testdata.yaml`, `test_group.yaml`, and a single test's `.yaml`.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::package::yaml::{Table, scalar, words};
use crate::problem::{Accepts, Combine, LoadError, Reports};

/// For the validator of this name, or for all.
pub(super) type NamedArgs = Vec<(Option<String>, Vec<String>)>;

/// Each of these holds below its folder, until another file sets it.
#[derive(Clone, Debug)]
pub(super) struct Inherited {
    pub args: Vec<String>,
    pub input_args: NamedArgs,
    pub output_args: NamedArgs,
    pub full_feedback: Option<bool>,
    pub stops_at_failure: bool,
    pub grader: Grader,
    pub accept_score: f64,
    pub reject_score: f64,
    pub range: RangeInclusive<f64>,
}

/// The legacy default grader's flags.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Grader {
    pub combine: Combine,
    pub accepts: Accepts,
    pub reports: Reports,
    pub ignores_sample: bool,
}

/// The scoring keys of 2025-09, which hold only where they stand.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Scoring {
    /// May be infinite.
    pub max_score: Option<f64>,
    pub aggregation: Option<Aggregation>,
    pub requires: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aggregation {
    PassFail,
    Sum,
    Min,
}

impl Default for Inherited {
    fn default() -> Self {
        Self {
            args: Vec::new(),
            input_args: Vec::new(),
            output_args: Vec::new(),
            full_feedback: None,
            stops_at_failure: true,
            grader: Grader::default(),
            accept_score: 1.0,
            reject_score: 0.0,
            range: f64::NEG_INFINITY..=f64::INFINITY,
        }
    }
}

fn set<T>(place: &mut T, value: Option<T>) -> bool {
    value.map(|value| *place = value).is_some()
}

impl Inherited {
    /// The keys that a single test may have too.
    pub fn take_arguments(&mut self, table: &mut Table) -> Result<(), LoadError> {
        const WANTED: &str = "a list of arguments, or a map from validators' names to lists";
        set(&mut self.args, table.words("args")?);
        for key in ["input_validator_flags", "input_validator_args"] {
            set(&mut self.input_args, table.take(key, WANTED, named_args)?);
        }
        for key in ["output_validator_flags", "output_validator_args"] {
            set(&mut self.output_args, table.take(key, WANTED, named_args)?);
        }
        self.full_feedback = table.flag("full_feedback")?.or(self.full_feedback);
        table.ignore(&[
            "hint",
            "description",
            "input_visualizer_args",
            "output_visualizer_args",
            "answer_validator_args",
        ]);
        Ok(())
    }

    /// The legacy keys. Returns whether there was any.
    pub fn take_grading(&mut self, table: &mut Table) -> Result<bool, LoadError> {
        if table.choice("grading", &[("default", false), ("custom", true)])? == Some(true) {
            let reason = "custom graders are not supported; \
                          say how scores add up with `grader_flags`";
            return Err(table.error("grading", reason));
        }
        let policies = [
            ("break", true),
            ("continue", false),
            ("first_error", true),
            ("worst_error", false),
            ("grade", false),
        ];
        let flags = table.words("grader_flags")?.map(|flags| grader(&flags));
        let flags = (flags.transpose()).map_err(|reason| table.error("grader_flags", reason))?;
        let range = table.take("range", "two numbers, such as 0 100", |value| {
            let ends = words(value)?.into_iter().map(|word| word.parse().ok());
            let [least, most]: [f64; 2] = ends.collect::<Option<Vec<f64>>>()?.try_into().ok()?;
            (least <= most).then_some(least..=most)
        })?;
        let any = f64::NEG_INFINITY;
        Ok(set(&mut self.grader, flags)
            | set(&mut self.range, range)
            | set(
                &mut self.stops_at_failure,
                table.choice("on_reject", &policies)?,
            )
            | set(&mut self.accept_score, table.number("accept_score", any)?)
            | set(&mut self.reject_score, table.number("reject_score", any)?))
    }
}

impl Scoring {
    pub fn take(&mut self, table: &mut Table) -> Result<(), LoadError> {
        if table.text("static_validation_score")?.is_some() {
            let reason = "static validators are not supported";
            return Err(table.error("static_validation_score", reason));
        }
        table.ignore(&["static_validator_args"]);
        // The drafts have these keys in a map of their own.
        let mut draft = table.table("scoring")?;
        self.take_keys(&mut draft, "score", "aggregation")?;
        draft.finish()?;
        self.take_keys(table, "max_score", "score_aggregation")
    }

    fn take_keys(
        &mut self,
        table: &mut Table,
        score: &'static str,
        aggregation: &'static str,
    ) -> Result<(), LoadError> {
        let points = |value: &Value| match scalar(value)?.as_str() {
            "unbounded" => Some(f64::INFINITY),
            number => number.parse().ok().filter(|points| *points >= 0.0),
        };
        let ways = [
            ("pass-fail", Aggregation::PassFail),
            ("sum", Aggregation::Sum),
            ("min", Aggregation::Min),
        ];
        let max_score = table.take(score, "a number, 0 or more, or `unbounded`", points)?;
        self.max_score = max_score.or(self.max_score);
        self.aggregation = table.choice(aggregation, &ways)?.or(self.aggregation);
        set(&mut self.requires, table.words("require_pass")?);
        Ok(())
    }
}

fn named_args(value: &Value) -> Option<NamedArgs> {
    match value {
        Value::Object(map) if map.get("name").is_some_and(Value::is_string) => {
            let flags = words(map.get("flags").unwrap_or(&Value::Null))?;
            Some(vec![(scalar(&map["name"]), flags)])
        }
        Value::Object(map) => (map.iter())
            .map(|(name, args)| Some((Some(name.clone()), words(args)?)))
            .collect(),
        Value::Array(items) if items.iter().any(Value::is_object) => {
            let all: Option<Vec<NamedArgs>> = items.iter().map(named_args).collect();
            Some(all?.concat())
        }
        other => Some(vec![(None, words(other)?)]),
    }
}

fn grader(flags: &[String]) -> Result<Grader, String> {
    let mut grader = Grader::default();
    let mut accepts_any = false;
    for flag in flags {
        match flag.as_str() {
            "sum" => grader.combine = Combine::Sum,
            "avg" => grader.combine = Combine::Mean,
            "min" => grader.combine = Combine::Min,
            "max" => grader.combine = Combine::Max,
            "worst_error" | "no_errors" => {
                (grader.accepts, grader.reports) = (Accepts::All, Reports::Worst)
            }
            "first_error" => (grader.accepts, grader.reports) = (Accepts::All, Reports::First),
            "always_accept" => grader.accepts = Accepts::Always,
            "accept_if_any_accepted" => accepts_any = true,
            "ignore_sample" => grader.ignores_sample = true,
            _ => return Err(format!("the default grader has no flag `{flag}`")),
        }
    }
    if accepts_any && grader.accepts == Accepts::All {
        grader.accepts = Accepts::Any;
    }
    Ok(grader)
}
