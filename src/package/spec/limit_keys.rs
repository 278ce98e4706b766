//! `[limits]`, whose keys are limits and whose tables are languages.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::files::{Size, Time, nearest};
use crate::problem::LimitChanges;

const KEYS: [&str; 4] = ["time", "wall", "memory", "output"];

/// What a solution may use on one test. A table such as `[limits.java]` holds one language's.
#[derive(Debug, Default, JsonSchema)]
pub(super) struct LimitsSpec {
    #[schemars(flatten)]
    pub all: LimitKeys,
    #[schemars(flatten, with = "BTreeMap<String, LimitKeys>")]
    pub languages: Vec<(Spanned<String>, LimitKeys)>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq)]
#[serde(
    deny_unknown_fields,
    expecting = "`time`, `wall`, `memory`, `output` or a table of them"
)]
#[schemars(!deny_unknown_fields)]
pub(crate) struct LimitKeys {
    /// CPU time; a bare number is seconds. 2 s by default.
    time: Option<Time>,
    /// Time on the clock. By default, twice the CPU time and one second.
    wall: Option<Time>,
    /// A bare number is MiB. 256 MiB by default.
    memory: Option<Size>,
    /// A bare number is MiB. 64 MiB by default.
    output: Option<Size>,
}

impl From<LimitKeys> for LimitChanges {
    fn from(keys: LimitKeys) -> Self {
        Self {
            time: keys.time.map(|time| time.0),
            wall: keys.wall.map(|time| time.0),
            memory: keys.memory.map(|size| size.0),
            output: keys.output.map(|size| size.0),
        }
    }
}

/// A key that is no slip for a limit. Failing here makes the error point at the key.
struct Key(String);

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let key = String::deserialize(deserializer)?;
        if nearest(&key, KEYS).is_some_and(|meant| meant != key) {
            return Err(D::Error::unknown_field(&key, &KEYS));
        }
        Ok(Self(key))
    }
}

impl<'de> Deserialize<'de> for LimitsSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for LimitsSpec {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a table of limits")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<Spanned<Key>>()? {
            match key.get_ref().0.as_str() {
                "time" => self.all.time = map.next_value()?,
                "wall" => self.all.wall = map.next_value()?,
                "memory" => self.all.memory = map.next_value()?,
                "output" => self.all.output = map.next_value()?,
                name => self
                    .languages
                    .push((Spanned::new(key.span(), name.to_owned()), map.next_value()?)),
            }
        }
        Ok(self)
    }
}
