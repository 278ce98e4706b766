//! One object of an endpoint, which knows where it was written.
//!
//! A number or a boolean may be text, as all YAML is here, and an id may be a number.

use std::fmt::Display;
use std::str::FromStr;

use serde_json::{Map, Value};

use super::times::{parse_reltime, parse_time};

#[derive(Clone, Debug, Default)]
pub(super) struct Object {
    /// Such as `event-feed.ndjson:12`.
    pub place: String,
    fields: Map<String, Value>,
}

pub(super) fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

impl Object {
    /// The old contest.yaml has `penalty-time` for `penalty_time`. A null field is an absent one.
    pub fn new(value: Value, place: String) -> Result<Self, String> {
        let Value::Object(fields) = value else {
            return Err(format!("{place}: this is not an object with named fields"));
        };
        let given = fields.into_iter().filter(|(_, value)| !value.is_null());
        let fields = given.map(|(key, value)| (key.to_lowercase().replace(['-', ' '], "_"), value));
        Ok(Self {
            fields: fields.collect(),
            place,
        })
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.fields.get(key)
    }

    pub fn take(&mut self, key: &str) -> Option<Value> {
        self.fields.remove(key)
    }

    /// Takes the fields of `later`, and keeps those that it lacks.
    pub fn overlay(&mut self, later: Self) {
        self.fields.extend(later.fields);
        self.place = later.place;
    }

    pub fn error(&self, reason: impl Display) -> String {
        format!("{}: {reason}", self.place)
    }

    pub fn text(&self, key: &str) -> Option<String> {
        scalar(self.get(key)?).filter(|text| !text.is_empty())
    }

    pub fn required(&self, key: &str) -> Result<String, String> {
        (self.text(key)).ok_or_else(|| self.error(format_args!("it has no `{key}`")))
    }

    /// `convert` gives `None` for a value that is not what `wanted` describes.
    pub fn read<T>(
        &self,
        key: &str,
        wanted: &str,
        convert: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, String> {
        let Some(value) = self.get(key) else {
            return Ok(None);
        };
        let converted = scalar(value).and_then(|text| convert(&text));
        converted.map(Some).ok_or_else(|| {
            let value = value.to_string();
            self.error(format_args!("`{key}` is {value:.60}; write {wanted}"))
        })
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>, String> {
        self.read(key, "true or false", |it| it.to_lowercase().parse().ok())
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, String> {
        self.read(key, "a number, such as 1.5", |text| {
            text.parse().ok().filter(|it: &f64| it.abs() <= 1e15)
        })
    }

    /// Zero is how some systems say that they set no limit.
    pub fn limit<T: FromStr>(&self, key: &str, unit: &str) -> Result<Option<T>, String> {
        if self.number(key) == Ok(Some(0.0)) {
            return Ok(None);
        }
        self.read(key, &format!("a number of {unit}, such as 2"), |text| {
            let is_bare = text.parse::<f64>().is_ok();
            let unit = if is_bare { unit } else { "" };
            format!("{text}{unit}").parse().ok()
        })
    }

    pub fn reltime(&self, key: &str) -> Result<Option<i64>, String> {
        self.read(key, "h:mm:ss, such as 5:00:00", parse_reltime)
    }

    /// `None` too for one that cannot be read, since contest times make do without.
    pub fn time(&self, key: &str) -> Option<i64> {
        parse_time(self.get(key)?.as_str()?)
    }

    /// One value stands for a list of one.
    pub fn list(&self, key: &str) -> &[Value] {
        match self.get(key) {
            Some(Value::Array(items)) => items,
            Some(one) => std::slice::from_ref(one),
            None => &[],
        }
    }

    pub fn texts(&self, key: &str) -> Vec<String> {
        self.list(key).iter().filter_map(scalar).collect()
    }

    /// The objects in a field.
    pub fn inner(&self, key: &str) -> impl Iterator<Item = Self> {
        (self.list(key).iter()).flat_map(|it| Self::new(it.clone(), self.place.clone()))
    }
}
