//! Agreement with a naive comparison, on seeded random texts.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

/// Gives a few bytes a read, so that every boundary falls inside a token or gap somewhere.
struct Trickle<'a> {
    bytes: Cursor<&'a [u8]>,
    step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = buffer.len().min(self.step);
        self.bytes.read(&mut buffer[..count])
    }
}

impl Seek for Trickle<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}

fn naive_verdict(expected: &str, actual: &str, comparison: &Comparison) -> &'static str {
    let alike = |one: &str, other: &str| {
        let close = match (
            one.parse::<f64>(),
            other.parse::<f64>(),
            comparison.absolute_tolerance,
        ) {
            (Ok(one), Ok(other), Some(tolerance)) => (one - other).abs() <= tolerance,
            _ => false,
        };
        one == other || close || (comparison.ignore_case && one.eq_ignore_ascii_case(other))
    };
    let [one, other] = [expected, actual].map(|text| text.split_whitespace().collect::<Vec<_>>());
    if one.len() != other.len() || !one.iter().zip(&other).all(|(one, other)| alike(one, other)) {
        return "WA";
    }
    let layout = |text: &str| {
        let mut shape: Vec<char> = text
            .chars()
            .map(|c| if c.is_whitespace() { c } else { 'x' })
            .collect();
        shape.dedup_by(|one, other| (*one, *other) == ('x', 'x'));
        let shape = String::from_iter(shape);
        match comparison.mode {
            Mode::Lines => shape
                .trim_end()
                .lines()
                .map(str::trim_end)
                .collect::<Vec<_>>()
                .join("\n"),
            Mode::Exact => shape,
            _ => String::new(),
        }
    };
    if layout(&as_read(expected, comparison)) == layout(actual) {
        "AC"
    } else {
        "PE"
    }
}

/// An answer with LF for each CR that ends a line by itself.
fn as_read(answer: &str, comparison: &Comparison) -> String {
    let ending = |(at, c): (usize, char)| match c {
        '\r' if comparison.mode != Mode::Exact
            && !answer[at..].trim_start_matches('\r').starts_with('\n') =>
        {
            '\n'
        }
        other => other,
    };
    answer.char_indices().map(ending).collect()
}

/// Two texts that are mostly alike, since two random ones would nearly always differ at once.
fn similar_texts() -> impl Strategy<Value = (String, String)> {
    let token = || {
        select(
            &[
                "1",
                "1.0",
                "1.2",
                "2",
                "12",
                "a",
                "A",
                "é",
                "nan",
                "abcdefghijk",
            ][..],
        )
    };
    let gap = || {
        select(
            &[
                " ", " ", "\n", "\n", "\r\n", " \n", "\n\n", "\t", "\n ", "\r", "",
            ][..],
        )
    };
    let twice = |part: &'static str| (part, part);
    let part = prop_oneof![
        12 => (token().prop_map(twice), gap().prop_map(twice)),
        3 => (token().prop_map(twice), (gap(), gap())),
        1 => ((token(), token()), gap().prop_map(twice)),
        1 => (token(), gap()).prop_map(|(token, gap)| ((token, ""), (gap, ""))),
    ];
    (prop::collection::vec(part, 0..10), any::<bool>()).prop_map(|(parts, swap)| {
        let one: String = parts
            .iter()
            .flat_map(|(token, gap)| [token.0, gap.0])
            .collect();
        let other: String = parts
            .iter()
            .flat_map(|(token, gap)| [token.1, gap.1])
            .collect();
        if swap { (other, one) } else { (one, other) }
    })
}

fn comparisons() -> impl Strategy<Value = Comparison> {
    (
        select(&MODES[..]),
        any::<bool>(),
        select(&[None, Some(0.255)][..]),
    )
        .prop_map(|(mode, ignore_case, absolute)| Comparison {
            mode,
            ignore_case,
            ..within(absolute, None)
        })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn verdicts_agree_with_a_naive_comparison((expected, actual) in similar_texts(), comparison in comparisons()) {
        prop_assert_eq!(verdict(&expected, &actual, &comparison), naive_verdict(&expected, &actual, &comparison));
    }

    #[test]
    fn a_tolerance_agrees_with_whole_numbers(
        answer in -10i128.pow(24)..10i128.pow(24),
        places in 0..30u32,
        allowed in 0..20i128,
        error in -21..21i128,
    ) {
        let token = |units: i128| format!("{units}e-{places}");
        let comparison = within(token(allowed).parse().ok(), None);
        let found = verdict(token(answer), token(answer + error), &comparison);
        prop_assert_eq!(found == "AC", error.abs() <= allowed);
    }

    #[test]
    fn the_size_of_reads_changes_nothing(
        (expected, actual) in similar_texts(),
        comparison in comparisons(),
        steps in (1..5usize, 1..5usize),
    ) {
        let mut one = Trickle { bytes: Cursor::new(expected.as_bytes()), step: steps.0 };
        let mut other = Trickle { bytes: Cursor::new(actual.as_bytes()), step: steps.1 };
        let trickled = compare(&mut one, &mut other, &comparison).unwrap();
        prop_assert_eq!(trickled, mismatch(&expected, &actual, &comparison));
    }

    #[test]
    fn a_mismatch_describes_the_files((expected, actual) in similar_texts(), comparison in comparisons()) {
        let expected = as_read(&expected, &comparison);
        let Some(found) = mismatch(&expected, &actual, &comparison) else {
            return Ok(());
        };
        let line = |text: &str, number: u64| text.split('\n').nth(number as usize - 1).unwrap_or("").to_owned();
        if let Some(token) = found.actual.as_ref().filter(|_| !found.layout_only) {
            let rest: String = line(&actual, found.line).chars().skip(found.column as usize - 1).collect();
            prop_assert!(rest.as_bytes().starts_with(&token.text) || token.text.len() > 40);
        }
        prop_assert!(found.rows.iter().any(|row| row.differs));
        prop_assert_ne!(found.differing_lines, Some(Count::Exactly(0)));
        for row in &found.rows {
            for (shown, text) in [(&row.expected, &expected), (&row.actual, &actual)] {
                if let Some(shown) = shown {
                    let excerpt = String::from_utf8_lossy(&shown.excerpt.text);
                    prop_assert_eq!(excerpt.trim_end(), line(text, shown.number).trim_end().to_owned());
                }
            }
        }
        let stored = serde_json::to_string(&found).unwrap();
        prop_assert_eq!(serde_json::from_str::<Mismatch>(&stored).unwrap().rows, found.rows);
    }
}
