//! Times and sizes as people write them.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

pub(crate) const KIB: u64 = 1 << 10;
pub(crate) const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

const LONGEST: Duration = Duration::from_secs(24 * 60 * 60);
const LARGEST: u64 = 1024 * GIB;

/// A bare number is seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Time(pub Duration);

/// Bytes. A bare number is MiB, and MB means MiB, as on every judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size(pub u64);

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text: String = text.trim().to_lowercase();
        let time: Option<Duration> = match text.parse::<f64>() {
            Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
            Err(_) => humantime::parse_duration(&text).ok(),
        };
        time.filter(|time| (Duration::from_millis(1)..=LONGEST).contains(time))
            .map(Self)
            .ok_or_else(|| "write a time from 1ms to 24h, such as 2, 1.5s or 500ms".into())
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text: String = text.trim().to_lowercase();
        let number: &str = text.trim_end_matches(char::is_alphabetic);
        let unit: Option<u64> = match &text[number.len()..] {
            "b" | "bytes" => Some(1),
            "k" | "kb" | "kib" | "kilobytes" => Some(KIB),
            "" | "m" | "mb" | "mib" | "megabytes" => Some(MIB),
            "g" | "gb" | "gib" | "gigabytes" => Some(GIB),
            _ => None,
        };
        let bytes = |(number, unit): (f64, u64)| (number * unit as f64) as u64;
        (number.trim().parse().ok().zip(unit).map(bytes))
            .filter(|bytes| (1..=LARGEST).contains(bytes))
            .map(Self)
            .ok_or_else(|| {
                "write a size up to 1024GiB, such as 256 (a bare number is MiB), 64KiB or 1.5GiB"
                    .into()
            })
    }
}

impl Time {
    pub fn checked(time: Duration) -> Result<Self, String> {
        time.as_secs_f64().to_string().parse()
    }
}

impl Size {
    pub fn checked(bytes: u64) -> Result<Self, String> {
        format!("{bytes}b").parse()
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let milliseconds: f64 = self.0.as_secs_f64() * 1000.0;
        formatter.pad(&match milliseconds {
            ..9.95 => format!("{} ms", rounded(milliseconds, 10.0)),
            ..999.5 => format!("{milliseconds:.0} ms"),
            _ => format!("{} s", rounded(milliseconds / 1000.0, 100.0)),
        })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, name): (u64, &str) = match self.0 {
            ..KIB => (1, "B"),
            KIB..MIB => (KIB, "KiB"),
            MIB..GIB => (MIB, "MiB"),
            _ => (GIB, "GiB"),
        };
        let number: f64 = rounded(self.0 as f64 / unit as f64, 10.0);
        formatter.pad(&format!("{number} {name}"))
    }
}

fn rounded(number: f64, steps: f64) -> f64 {
    (number * steps).round() / steps
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "write a number, or text such as \"2s\" or \"256MiB\""
)]
enum Written {
    Number(f64),
    Text(String),
}

macro_rules! written_as_number_or_text {
    ($unit:ident) => {
        impl<'de> Deserialize<'de> for $unit {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                match Written::deserialize(deserializer)? {
                    Written::Number(number) => number.to_string().parse(),
                    Written::Text(text) => text.parse(),
                }
                .map_err(D::Error::custom)
            }
        }

        impl JsonSchema for $unit {
            fn schema_name() -> Cow<'static, str> {
                stringify!($unit).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": ["number", "string"]})
            }
        }
    };
}

written_as_number_or_text!(Time);
written_as_number_or_text!(Size);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_people_write_them() {
        for text in [
            "1.5",
            "1.5s",
            "1500ms",
            " 1500 MS ",
            "1s 500ms",
            "1.5 seconds",
        ] {
            assert_eq!(
                text.parse(),
                Ok(Time(Duration::from_millis(1500))),
                "{text}"
            );
        }
        for text in ["", "0", "-1", "nan", "inf", "1,5s", "1e30", "fast"] {
            assert!(text.parse::<Time>().is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_are_read_as_judges_write_them() {
        for text in ["256", "256MB", "256 MiB", "256m", "0.25GB", "262144 KB"] {
            assert_eq!(text.parse(), Ok(Size(256 * MIB)), "{text}");
        }
        for text in ["", "0", "-1", "nan", "268435456", "256 Mbit", "é"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }
}
