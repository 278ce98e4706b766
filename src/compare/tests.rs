//! Known faults of other judges.

mod properties;

use std::io::{Cursor, Read};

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
