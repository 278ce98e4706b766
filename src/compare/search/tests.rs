//! What beginners print, and agreement with naive searches.

use std::io::{Cursor, ErrorKind};

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::compare::source::PIECE_BYTES;
use crate::compare::{Comparison, Mismatch, Mode, compare};

fn by(mode: Mode) -> Comparison {
    Comparison {
        mode,
        ..Comparison::default()
    }
}

fn mismatch(expected: &str, actual: &str, comparison: &Comparison) -> Option<Mismatch> {
    let (mut expected, mut actual) = (Cursor::new(expected), Cursor::new(actual));
    compare(&mut expected, &mut actual, comparison).unwrap()
}

#[track_caller]
fn check(comparison: &Comparison, expected: &str, accepted: &[&str], rejected: &[&str]) {
    for (outputs, is_accepted) in [(accepted, true), (rejected, false)] {
        for actual in outputs {
            let found = mismatch(expected, actual, comparison);
            assert_eq!(
                found.is_none(),
                is_accepted,
                "{expected:.80} | {actual:.80}"
            );
        }
    }
}

#[test]
fn only_the_numbers_count() {
    let numbers = by(Mode::Numbers);
    let accepted = [
        "The sum is 3.",
        "Enter a: Enter b: sum=3\r\n",
        "3.000",
        "+3",
        "The sum is3",
        "Enter num1: Enter the 2nd: 3cm",
        "wait...3",
        "和是3。",
    ];
    let rejected = [
        "", "three", "13", "-3", "is-3", "3.5", ".3", "3e5", "3 3", "1+2=3",
    ];
    check(&numbers, "3\n", &accepted, &rejected);
    check(&numbers, "5 3 -2", &["5-3 = -2", "[5,3,-2]"], &["3 5 -2"]);
    check(&numbers, "Total: 0.5", &["half is .50", "5e-1"], &["5"]);
    check(&numbers, "A5", &["a5"], &["B7"]);
    check(&numbers, "9007199254740993", &[], &["is 9007199254740992"]);
    check(&numbers, "NO", &["Prime? NO."], &["YES", "", "NO 5"]);
    check(&numbers, "", &["Enter n:"], &["5"]);
    let close = Comparison {
        absolute_tolerance: Some(0.01),
        ..numbers
    };
    check(&close, "3.14159", &["pi is 3.14."], &["pi is 3.1."]);
}

#[test]
fn a_token_is_found_whole_and_in_order() {
    let contains = by(Mode::Contains);
    let accepted = ["Enter 2 numbers:1 + 2 = 3.", "(3)"];
    let rejected = ["", "13", "-3", "3.5", "0.3", "num3", "3rd"];
    check(&contains, "3", &accepted, &rejected);
    let rejected = ["EYES", "YES_", "yes", "YESé"];
    check(&contains, "YES", &["n:YES!", "答案：YES。"], &rejected);
    check(&contains, "a b b", &["b a x b\nb"], &["b b a", "a b"]);
    check(&contains, "**", &["*\n**\n"], &["***"]);
    check(&contains, "3/4", &["x=3/4."], &["-3/4", "3/4.5", "1.3/4"]);
    let loose = Comparison {
        ignore_case: true,
        relative_tolerance: Some(1e-3),
        ..contains
    };
    check(&loose, "Area 2", &["1 AREA: 2.0001"], &["area 2.1"]);
}

#[test]
fn long_tokens_and_lines_are_searched() {
    for length in [65, PIECE_BYTES - 1, PIECE_BYTES, 5 * PIECE_BYTES + 1] {
        for (mode, sign) in [
            (Mode::Contains, "x"),
            (Mode::Contains, "7"),
            (Mode::Numbers, "7"),
        ] {
            let token = sign.repeat(length);
            let (right, longer) = (format!("it is {token} ok"), format!("it is {token}7"));
            check(&by(mode), &token, &[&right], &[&longer, &token[1..]]);
        }
    }
    let list = Vec::from_iter((0..50_000).map(|it| format!("-{it}.5")));
    for mode in [Mode::Numbers, Mode::Contains] {
        let (right, short) = (list.join(","), list[1..].join(","));
        check(&by(mode), &list.join("\n"), &[&right], &[&short]);
    }
}

#[test]
fn each_pattern_matches_on_a_later_line() {
    let regex = by(Mode::Regex);
    check(&regex, "[Ss]um\\D*3\\b\r\n", &["é Sum: 3é"], &["sum 31"]);
    check(&regex, "^3$", &["n?\n3 \r\nbye", "3"], &["13", "3 4"]);
    check(&regex, "\\A3\\z", &["3\n\n"], &["1\n3", "3\n1"]);
    check(&regex, "1\n\n2\n", &["1\nx\n2"], &["12", "2\n1"]);
    check(&regex, "a\\s+b\\n\nc", &["a\n b\nc"], &["ab\nc"]);
    check(&regex, "\\d+", &[], &["\\d+"]);
    check(&regex, "(a+)+$", &[], &[&("a".repeat(200_000) + "b")]);
    let loose = Comparison {
        ignore_case: true,
        ..regex
    };
    check(&loose, "^yes$", &["YES"], &["no"]);
}

#[test]
fn a_broken_pattern_is_an_error_whatever_the_output() {
    for answer in ["x\n(secret", "x\n(?=a)", "x\n\\w{999}{999}"] {
        let (mut expected, mut actual) = (Cursor::new(answer), Cursor::new(""));
        let error = compare(&mut expected, &mut actual, &by(Mode::Regex)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidData);
        let text = error.to_string();
        assert!(text.starts_with("line 2 ") && !text.contains("secret"));
    }
}

#[test]
fn a_mode_is_named_only_for_extra_words() {
    for (expected, actual, mode) in [
        ("3", "Enter a: The sum is 3.", Some(Mode::Numbers)),
        ("3", "sum=3", Some(Mode::Numbers)),
        ("3", "Enter 2 numbers:\n3", Some(Mode::Contains)),
        ("YES", "Enter n: YES", Some(Mode::Contains)),
        ("3", "The sum is 4.", None),
        ("3", "3 4", None),
        ("3", "3.0", None),
        ("100000", "1e5", None),
        ("1 2", "[1, 2]", None),
        ("3", "\u{feff}3", None),
        ("prime", "7 is not prime", None),
        ("YES\nYES", "YES\nNO\nYES", None),
        ("left 3", "right 3", None),
        ("", "hello", None),
    ] {
        let found = mismatch(expected, actual, &by(Mode::Tokens)).unwrap();
        assert_eq!(found.accepted_by, mode, "{actual}");
    }
}

fn text(parts: &'static [&'static str], most: usize) -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec(select(parts), 0..most)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn plain_tokens_agree_with_naive_searches(
        answer in text(&["1", "-1", "1.5", "11", "a", "ab"], 4),
        output in text(&["1", "-1", "1.5", "11", "a", "ab"], 9),
    ) {
        let mut rest = output.iter();
        let is_within = answer.iter().all(|token| rest.any(|other| other == token));
        let accepts = |answer: &str, mode| mismatch(answer, &output.join("\n"), &by(mode)).is_none();
        prop_assert_eq!(accepts(&answer.join(" "), Mode::Contains), is_within);
        let patterns = String::from_iter(answer.iter().map(|it| format!("^{}$\n", regex::escape(it))));
        prop_assert_eq!(accepts(&patterns, Mode::Regex), is_within);
        let numbers = |all: &[&str]| Vec::from_iter(all.iter().filter_map(|it| it.parse::<f64>().ok()));
        let is_same = numbers(&answer) == numbers(&output) && (is_within || !numbers(&answer).is_empty());
        prop_assert_eq!(accepts(&answer.join(" "), Mode::Numbers), is_same);
    }

    #[test]
    fn any_text_is_explained_within_its_excerpts(
        answer in text(&["1", "-", ".", "e", "é", " ", "\n", "\r\n"], 12),
        output in text(&["1", "-", ".", "e", "é", " ", "\n", "\r"], 20),
        mode in select(&[Mode::Numbers, Mode::Contains, Mode::Regex][..]),
    ) {
        if let Some(found) = mismatch(&answer.concat(), &output.concat(), &by(mode)) {
            prop_assert!(found.rows[0].differs);
            for line in found.rows.iter().flat_map(|row| row.expected.iter().chain(&row.actual)) {
                prop_assert!(line.excerpt.text.get(line.excerpt.mark.clone()).is_some());
            }
        }
    }
}
