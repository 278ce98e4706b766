//! The two kinds of time in CLICS, as milliseconds: RELTIME is `h:mm:ss.uuu`, and TIME is ISO 8601.

use jiff::Timestamp;

pub(crate) const MINUTE: i64 = 60_000;
const HOUR: i64 = 60 * MINUTE;

/// Judges that are always open state a contest of years. This is a century, and no sum overflows.
const MOST_HOURS: i64 = 876_000;

pub(super) fn parse_reltime(text: &str) -> Option<i64> {
    let text = text.trim();
    let (sign, text) = match text.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    };
    let (clock, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
    let below = |part: &str, bound: i64| {
        let number = part.parse::<i64>().ok()?;
        (is_digits(part) && number < bound).then_some(number)
    };
    let [hours, minutes, seconds] = Vec::from_iter(clock.splitn(4, ':'))[..] else {
        return None;
    };
    let thousandths = is_digits(fraction).then(|| format!("{fraction:0<3.3}"))?;
    let whole = below(hours, MOST_HOURS)? * HOUR + below(minutes, 60)? * MINUTE;
    Some(sign * (whole + below(seconds, 60)? * 1000 + below(&thousandths, 1000)?))
}

/// With thousandths only where there are some.
pub(crate) fn reltime(milliseconds: i64) -> String {
    let sign = if milliseconds < 0 { "-" } else { "" };
    let (seconds, rest) = (
        milliseconds.unsigned_abs() / 1000,
        milliseconds.unsigned_abs() % 1000,
    );
    let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
    let clock = format!("{sign}{hours}:{minutes:02}:{:02}", seconds % 60);
    match rest {
        0 => clock,
        _ => format!("{clock}.{rest:03}"),
    }
}

pub(super) fn parse_time(text: &str) -> Option<i64> {
    Some(text.trim().parse::<Timestamp>().ok()?.as_millisecond())
}

pub(crate) fn time(milliseconds: i64) -> String {
    let moment = Timestamp::from_millisecond(milliseconds).unwrap_or_default();
    format!("{moment:.3}")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn times_are_read_as_real_feeds_write_them() {
        assert_eq!(parse_reltime("04:59:56.2"), Some(17_996_200));
        assert_eq!(parse_reltime("-0:00:01.999999"), Some(-1999));
        for wrong in [
            "5:00",
            "300",
            "1:60:00",
            "1:00:00.",
            "1:-1:00",
            "1:00:00:00",
        ] {
            assert_eq!(parse_reltime(wrong), None, "{wrong}");
        }
        let moment = parse_time("2023-02-25T14:00:00.004-05").unwrap();
        assert_eq!(time(moment), "2023-02-25T19:00:00.004Z");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_written_time_is_read_back(milliseconds in -1000 * HOUR..1000 * HOUR) {
            prop_assert_eq!(parse_reltime(&reltime(milliseconds)), Some(milliseconds));
        }
    }
}
