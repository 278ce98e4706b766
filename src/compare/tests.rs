//! Known faults of other judges, and agreement with a naive comparison.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::source::PIECE_BYTES;
use super::*;

const MODES: [Mode; 3] = [Mode::Tokens, Mode::Lines, Mode::Exact];

fn by(mode: Mode) -> Comparison {
    Comparison {
        mode,
        ..Comparison::default()
    }
}

fn within(absolute: Option<f64>, relative: Option<f64>) -> Comparison {
    Comparison {
        absolute_tolerance: absolute,
        relative_tolerance: relative,
        ..Comparison::default()
    }
}

fn mismatch(
    expected: impl AsRef<[u8]>,
    actual: impl AsRef<[u8]>,
    comparison: &Comparison,
) -> Option<Mismatch> {
    let (mut expected, mut actual) = (Cursor::new(expected), Cursor::new(actual));
    compare(&mut expected, &mut actual, comparison).unwrap()
}

fn verdict(
    expected: impl AsRef<[u8]>,
    actual: impl AsRef<[u8]>,
    comparison: &Comparison,
) -> &'static str {
    match mismatch(expected, actual, comparison) {
        None => "AC",
        Some(found) if found.layout_only => "PE",
        Some(_) => "WA",
    }
}

fn numbered(lines: impl Iterator<Item = u32>) -> String {
    lines.map(|line| format!("{line}\n")).collect()
}

#[test]
fn each_mode_forgives_its_own_layout() {
    for (one, other, verdicts) in [
        ("2\r\n", "2\n", ["AC", "AC", "PE"]),
        ("1 2\n", "1\n2\n", ["AC", "PE", "PE"]),
        ("1 \t\n2", "1\n2\n\n \n", ["AC", "AC", "PE"]),
        ("1\n\n2\n", "1\n2\n", ["AC", "PE", "PE"]),
        (" 1\n", "1\n", ["AC", "PE", "PE"]),
        ("1\x0b\x0c2", "1 2", ["AC", "PE", "PE"]),
        ("", "", ["AC", "AC", "AC"]),
        ("", "\n", ["AC", "AC", "PE"]),
        ("", "1", ["WA", "WA", "WA"]),
        ("1 2", "12", ["WA", "WA", "WA"]),
        ("1\n", "1\n\0\0", ["WA", "WA", "WA"]),
        ("1.0", "1", ["WA", "WA", "WA"]),
        ("YES", "yes", ["WA", "WA", "WA"]),
    ] {
        assert_eq!(
            MODES.map(|mode| verdict(one, other, &by(mode))),
            verdicts,
            "{one:?} {other:?}"
        );
        assert_eq!(
            MODES.map(|mode| verdict(other, one, &by(mode))),
            verdicts,
            "{other:?} {one:?}"
        );
    }
}

#[test]
fn the_answer_is_decoded_and_a_programs_output_is_not() {
    for saved in [
        &b"\xEF\xBB\xBF2\r\n"[..],
        b"\xFF\xFE2\0\r\0\n\0",
        b"\xFE\xFF\x002\0\n",
    ] {
        assert_eq!(
            MODES.map(|mode| verdict(saved, "2\n", &by(mode))),
            ["AC", "AC", "WA"]
        );
        assert_eq!(
            MODES.map(|mode| verdict("2\n", saved, &by(mode))),
            ["WA"; 3]
        );
        assert_eq!(verdict(saved, saved, &by(Mode::Exact)), "AC");
    }
    assert_eq!(verdict(b"\xFF\xFE", "", &by(Mode::Tokens)), "AC");
    let mut bytes = Vec::new();
    decoded(&b"\xEF\xBB\xBFa\xFF\r\n"[..])
        .read_to_end(&mut bytes)
        .unwrap();
    assert_eq!(bytes, b"a\xFF\r\n");
}

#[test]
fn a_tolerance_applies_to_finite_decimal_numbers_only() {
    let tolerant = within(Some(1e-6), Some(1e-6));
    for (expected, actual) in [
        ("1", "nan"),
        ("inf", "0"),
        ("16", "0x10"),
        ("1", "1e999"),
        ("1e999", "2e999"),
        ("inf", "infinity"),
        ("0", "."),
        ("1", "1.00001"),
    ] {
        assert_eq!(
            verdict(expected, actual, &tolerant),
            "WA",
            "{expected} {actual}"
        );
    }
    for (expected, actual) in [
        ("0.0", "-0.0"),
        ("2.0", "2"),
        ("0.00000001", "1e-08"),
        ("nan", "nan"),
        (".5", "+0.5"),
        ("5.", "5E0"),
        ("1e9", "1000000999"),
        ("0", "0.000001"),
    ] {
        assert_eq!(
            verdict(expected, actual, &tolerant),
            "AC",
            "{expected} {actual}"
        );
    }
}

#[test]
fn a_change_of_one_tolerance_outranks_that_of_both() {
    let changed = |tolerance| {
        let mut comparison = within(Some(1.0), Some(2.0));
        let changes = ComparisonChanges {
            tolerance,
            absolute_tolerance: Some(3.0),
            ..ComparisonChanges::default()
        };
        changes.apply(&mut comparison);
        comparison
    };
    assert_eq!(changed(None), within(Some(3.0), Some(2.0)));
    assert_eq!(changed(Some(4.0)), within(Some(3.0), Some(4.0)));
}

#[test]
fn the_error_is_relative_to_the_answer() {
    assert_eq!(verdict("1", "2", &within(None, Some(0.5))), "WA");
    assert_eq!(verdict("2", "1", &within(None, Some(0.5))), "AC");
}

#[test]
fn binary_rounding_moves_no_verdict() {
    assert_eq!(verdict("1.0", "1.1", &within(Some(0.1), None)), "AC");
    assert_eq!(
        verdict("1.0", "1.100000000001", &within(Some(0.1), None)),
        "WA"
    );
    assert_eq!(
        verdict(
            "9007199254740992",
            "9007199254740993",
            &within(Some(1e-6), None)
        ),
        "WA"
    );
}

#[test]
fn a_tolerance_may_be_finer_than_a_double() {
    let answer = "123456789012.123456789";
    let huge = "9".repeat(60);
    for (expected, actual, tolerance, right) in [
        (answer, "123456789012.123460", 1e-9, "WA"),
        (answer, "123456789012.1234567901", 1e-9, "WA"),
        (answer, "123456789012.12345679", 1e-9, "AC"),
        (answer, "+.123456789012123456788E+12", 1e-9, "AC"),
        // These two round to different doubles.
        (
            "9007199254740993.",
            "9007199254740993.0000000001",
            1e-9,
            "AC",
        ),
        (&huge, "1e60", 0.5, "WA"),
        (&huge, "1e60", 1.0, "AC"),
        ("0.1", "0.10000000000000000001", 0.0, "WA"),
        ("0", "1e-330", 0.0, "WA"),
        ("-0", "0e999999999999", 0.0, "AC"),
        ("1", "1e-999999999999", 1.0, "AC"),
    ] {
        let found = verdict(expected, actual, &within(Some(tolerance), None));
        assert_eq!(found, right, "{expected} {actual}");
    }
    let relative = within(None, Some(1e-18));
    assert_eq!(verdict("-1", "-1.000000000000000001", &relative), "AC");
    assert_eq!(verdict("-1", "-1.000000000000000002", &relative), "WA");
}

#[test]
fn suspicious_tolerances_warn_and_useless_ones_are_refused() {
    let warnings = within(Some(1e6), Some(1e6)).warnings();
    assert!(
        matches!(&warnings[..], [only] if only.ends_with("probably 1e-6")),
        "{warnings:?}"
    );
    assert_eq!(within(None, Some(6.0)).warnings().len(), 1);
    assert!(within(Some(2.0), Some(1e-6)).warnings().is_empty());
    assert_eq!(check_tolerance(0.0), Ok(0.0));
    for tolerance in [-1e-6, f64::NAN, f64::INFINITY] {
        assert!(check_tolerance(tolerance).is_err());
    }
}

#[test]
fn a_difference_deep_in_a_line_or_token_is_centred_in_a_short_excerpt() {
    for filler in ["ab", "a "] {
        let half = filler.repeat(250_000);
        let found = mismatch(
            format!("{half}X{half}"),
            format!("{half}Y{half}"),
            &by(Mode::Tokens),
        )
        .unwrap();
        assert_eq!((found.line, found.column), (1, 500_001));
        let shown = &found.rows[0].actual.as_ref().unwrap().excerpt;
        assert_eq!(&shown.text[shown.mark.clone()][..1], b"Y");
        assert!(shown.cut_before && shown.cut_after && shown.text.len() < 500);
        assert_eq!(shown.mark.start, shown.text.len() / 2);
    }
}

#[test]
fn tokens_are_compared_across_pieces() {
    let lenient = Comparison {
        ignore_case: true,
        ..within(Some(1e-6), None)
    };
    for length in [
        PIECE_BYTES - 1,
        PIECE_BYTES,
        PIECE_BYTES + 1,
        9 * PIECE_BYTES,
    ] {
        let (lower, upper) = ("a".repeat(length), "A".repeat(length));
        assert_eq!(
            verdict(format!("{lower} 1"), format!("{upper}\n1.0"), &lenient),
            "AC"
        );
        assert_eq!(verdict(&lower, format!("{upper}A"), &lenient), "WA");
        assert_eq!(
            verdict(format!("{lower} b"), format!("{lower}b"), &lenient),
            "WA"
        );
        assert_eq!(
            verdict(format!("{lower}1"), format!("{lower}1.0"), &lenient),
            "WA"
        );
    }
}

#[test]
fn crlf_is_forgiven_across_buffers_and_hides_nothing() {
    let unix = numbered(0..60_000);
    let windows = unix.replace('\n', "\r\n");
    for mode in [Mode::Tokens, Mode::Lines] {
        assert_eq!(verdict(&windows, &unix, &by(mode)), "AC");
        assert_eq!(verdict(&unix, &windows, &by(mode)), "AC");
        let split = windows.replace("54321", "54\r321");
        assert_eq!(mismatch(&unix, split, &by(mode)).unwrap().line, 54_322);
    }
}

#[test]
fn lines_missing_from_a_long_output_are_counted_as_such() {
    let expected = numbered(0..20_000);
    let without = |dropped: fn(&u32) -> bool| {
        let actual = numbered((0..20_000).filter(|line| !dropped(line)));
        mismatch(&expected, actual, &by(Mode::Tokens)).unwrap()
    };
    let missing = |count, rest_matches| Diagnosis::Lines {
        only_in: Side::Expected,
        count,
        rest_matches,
    };
    let block = without(|line| (100..9100).contains(line));
    assert_eq!(
        (block.diagnosis, block.differing_lines),
        (missing(9000, true), Some(Count::Exactly(9000)))
    );
    let scattered = without(|line| line % 5000 == 7);
    assert_eq!(
        (scattered.diagnosis, scattered.differing_lines),
        (missing(1, false), Some(Count::AtLeast(4)))
    );
}

#[test]
fn positions_count_blank_lines_and_characters() {
    for (expected, actual, place) in [
        ("a\n\n\nb c\n", "\na\nb  x\n", (3, 4, 4)),
        ("é 1", "é 2", (1, 3, 1)),
        ("1\n2\n3\n", "1\n2", (3, 1, 3)),
        ("1\n2\n3\n", "1\n2\n\n\n", (3, 1, 3)),
        ("1 2 3\n4\n", "1 2\n4\n", (1, 4, 1)),
        ("1\n2\n3\n", "1 2 4", (1, 5, 3)),
        ("1\n", "1\n2\n", (2, 1, 2)),
        ("1\n", "", (1, 1, 1)),
    ] {
        let found = mismatch(expected, actual, &by(Mode::Tokens)).unwrap();
        assert_eq!(
            (found.line, found.column, found.expected_line),
            place,
            "{expected:?} {actual:?}"
        );
    }
}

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
