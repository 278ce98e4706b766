//! Times as teachers and course systems write them.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use regex::{Captures, Regex};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

const ADVICE: &str = "write it as 2026-03-01, 2026-03-01 23:59 or 2026-03-01T23:59+01:00";

static FORM: LazyLock<Regex> = LazyLock::new(|| {
    let weekday = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+)?";
    let date = r"(?<first>\d+|[a-z]{3,})(?<sign>[-/.\s])\s*(?<second>\d+|[a-z]{3,}?)[-/.,\s]+(?<third>\d+)";
    let clock =
        r"(?<hour>\d\d?)[:-](?<minute>\d\d)(?:[:-](?<seconds>\d\d)(?:[.,]\d+)?)?\s*(?<half>[ap]m)?";
    let zone = r"(?<utc>z|utc|gmt)?(?:(?<side>[+-])(?<hours>\d\d?):?(?<minutes>\d\d)?)?\s*(?:\[?(?<name>[a-z]+/[\w/+-]+)\]?)?";
    let whole = format!(r"(?i)^{weekday}{date}(?:(?:t|-|,?\s+(?:at\s+)?){clock})?\s*{zone}$");
    Regex::new(&whole).expect("the pattern is valid")
});

/// A time as it was written.
#[derive(Clone, Debug)]
pub(crate) struct WrittenTime {
    /// The first second of the day, minute or second that it names.
    start: DateTime,
    /// The last.
    end: DateTime,
    pub(super) zone: Option<TimeZone>,
}

impl WrittenTime {
    /// The error says what to write instead.
    pub fn parse(text: &str) -> Result<Self, String> {
        let unknown = || format!("this is no time; {ADVICE}");
        let parts = FORM.captures(text.trim()).ok_or_else(unknown)?;
        let number = |name: &str| {
            parts
                .name(name)
                .and_then(|part| part.as_str().parse::<i8>().ok())
        };
        let (year, month, day) = date(&parts)?;
        let half = parts
            .name("half")
            .map(|half| half.as_str().eq_ignore_ascii_case("pm"));
        let hour = number("hour").map(|hour| match half {
            Some(is_pm) if hour <= 12 => hour % 12 + 12 * i8::from(is_pm),
            _ => hour,
        });
        let at = |last_hour, last| {
            let (minute, second) = (number("minute"), number("seconds"));
            let (minute, second) = (minute.unwrap_or(last), second.unwrap_or(last));
            DateTime::new(
                year,
                month,
                day,
                hour.unwrap_or(last_hour),
                minute,
                second,
                0,
            )
            .map_err(|_| unknown())
        };
        Ok(Self {
            start: at(0, 0)?,
            end: at(23, 59)?,
            zone: zone(&parts)?,
        })
    }

    /// For when something happened. `zone` counts where none was written.
    pub(super) fn start(&self, zone: &TimeZone) -> Option<Timestamp> {
        let zone = self.zone.as_ref().unwrap_or(zone);
        zone.to_timestamp(self.start).ok()
    }

    /// For a deadline, which includes its whole day or minute.
    pub(super) fn end(&self, zone: &TimeZone) -> Option<Timestamp> {
        let zone = self.zone.as_ref().unwrap_or(zone);
        zone.to_timestamp(self.end).ok()
    }
}

fn date(parts: &Captures<'_>) -> Result<(i16, i8, i8), String> {
    let unknown = || format!("this is no date; {ADVICE}");
    let [first, second, third] = ["first", "second", "third"].map(|name| &parts[name]);
    let named = |word: &str| {
        let place = MONTHS
            .iter()
            .position(|month| month.starts_with(&word.to_lowercase()));
        place.map(|place| place as i8 + 1)
    };
    let number = |text: &str| text.parse::<i8>().map_err(|_| unknown());
    let year = |text: &str| text.parse().ok().filter(|year| (1000..9000).contains(year));
    if let Some(year) = year(first) {
        return Ok((
            year,
            named(second).map_or_else(|| number(second), Ok)?,
            number(third)?,
        ));
    }
    let year = year(third).ok_or_else(unknown)?;
    let (month, day) = match (named(first), named(second)) {
        (Some(month), _) => (month, number(second)?),
        (_, Some(month)) => (month, number(first)?),
        _ => match (number(first)?, number(second)?) {
            (day, month) if day > 12 || day == month || &parts["sign"] == "." => (month, day),
            (month, day) if day > 12 => (month, day),
            _ => {
                return Err(format!(
                    "its day and month could be either way round; {ADVICE}"
                ));
            }
        },
    };
    Ok((year, month, day))
}

fn zone(parts: &Captures<'_>) -> Result<Option<TimeZone>, String> {
    if let Some(name) = parts.name("name").map(|name| name.as_str()) {
        let unknown = |_| format!("this machine knows no time zone {name}; {ADVICE}");
        return TimeZone::get(name).map(Some).map_err(unknown);
    }
    let Some(side) = parts.name("side") else {
        return Ok(parts.name("utc").map(|_| TimeZone::UTC));
    };
    let number = |name| (parts.name(name)).map_or(0, |it| it.as_str().parse().unwrap_or(0));
    let seconds: i32 = number("hours") * 3600 + number("minutes") * 60;
    let offset = Offset::from_seconds(if side.as_str() == "-" {
        -seconds
    } else {
        seconds
    });
    let offset = offset.map_err(|_| format!("there is no such offset; {ADVICE}"))?;
    Ok(Some(TimeZone::fixed(offset)))
}

/// As results store a time: RFC 3339, on the clock of `zone`.
pub(super) fn stored(time: Timestamp, zone: &TimeZone) -> String {
    format!("{:.0}", time.display_with_offset(zone.to_offset(time)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn end(text: &str) -> Result<String, String> {
        let end = WrittenTime::parse(text)?.end(&TimeZone::UTC).unwrap();
        Ok(stored(end, &TimeZone::UTC))
    }

    #[test]
    fn a_time_is_read_however_it_is_spelt() {
        for text in [
            "2026-03-14",
            "2026-03-14 23:59",
            "2026-03-14T23:59:59.5Z",
            "2026-03-15T00:59+01:00",
            "2026-03-14T18:29:59-0530",
            "2026-03-14 23:59:59 UTC",
            "2026-03-14-23-59-59",
            "2026/3/14",
            "14.3.2026",
            "14/03/2026 23:59",
            "3/14/2026 11:59 PM",
            "14-Mar-2026",
            "Saturday, 14 March 2026, 11:59 PM",
            "Saturday, March 14, 2026, 11:59 pm",
        ] {
            assert_eq!(
                end(text).as_deref(),
                Ok("2026-03-14T23:59:59+00:00"),
                "{text}"
            );
        }
        assert!(end("1 March 2026, 12:05 AM").unwrap().contains("01T00:05"));
        assert!(end("01/02/2026").unwrap_err().contains("either way round"));
        for text in [
            "",
            "-",
            "tomorrow",
            "2026-02-30",
            "2026-03-01 25:00",
            "1/2/26",
            "46082",
        ] {
            assert!(end(text).is_err(), "{text}");
        }
    }
}
