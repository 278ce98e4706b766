use super::fixtures::{files, fixture, shape};
use crate::shape::{Coverage, End};

#[test]
fn faults_name_their_place_and_bound() {
    let faults = [
        ("array", ""),
        ("array", "0\n\n"),
        ("array", "200001\n"),
        ("array", "2\n1 1000000001\n"),
        ("array", "2\n1\n"),
        ("array", "2\n1 2 3\n"),
        ("array", "2\n\n1 2\n"),
        ("array", "2\n1 2\n\n3\n"),
        ("array", "2\n1  2\n"),
        ("array", " 2\n1 2\n"),
        ("array", "1\n01\n"),
        ("array", "1\n+5\n"),
        ("array", "1\n-0\n"),
        ("array", "1\n1e3\n"),
        ("array", "1\n\x1b[2J\n"),
        ("array", "1\n99999999999999999999999999999999999999999999\n"),
        ("permutation", "3\n1 3 1\n"),
        ("permutation", "2\n2 1\n1 2\n"),
        ("sorted-distinct", "2 1\n10 9\n"),
        ("string", "abC\n"),
        ("string", "ab\nabc\n"),
        ("string", "ab\nab\n"),
        ("grid", "2 2\n.#\n.\n"),
        ("tree", "4\n1 2\n2 3\n3 1\n1\n"),
        ("tree", "2\n1 3\n1\n"),
        ("graph", "3 2\n1 2 5\n2 1 5\n"),
        ("graph", "3 2\n1 1 5\n"),
        ("graph", "3 4\n"),
        ("graph", "4 3\n1 2 5\n2 3 5\n3 1 5\n"),
        ("queries", "2 1\n0 0\nsum 2 1\n"),
        ("queries", "2 1\n0 0\nget 1\n"),
        ("cases-until-eof", "\n"),
        ("cases-until-eof", "1 2 3\n"),
        ("cases-until-sentinel", "0 1\nEND\n\n"),
        ("cases-until-sentinel", "2 0\n1 1\n1 1 \n"),
        ("cases-until-sentinel", "0 1\nLEFT\nLEFT\nEND\n"),
        ("cases-until-sentinel", "0 1\nEND\n0 0\n"),
        ("decimals", "1 0.5\n"),
        ("decimals", "1 -0.00\n"),
        ("decimals", "1 0.25\n0.000001\n0.249\n"),
        ("indexes", "3\n1 3\n"),
        ("indexes", "1\n\n1 0\n"),
        ("indexes", "1\n\n2 0\n1 2\n"),
        ("indexes", "2\n1\n2 0\n1 0\n2 3 1\n1 3\n"),
        ("indexes", "1\n\n2 0\n2 1\n4\n"),
        ("columns", "2\n5 1\nAl 1.0\n4 2\n"),
        ("columns", "2\n5 1\nAl 1.0\n6 2\nAl 0.5\n"),
        ("columns", "1\n5 1\nal 1.0\n"),
        ("totals", "1\n2 2 5\nST\nS.\n"),
        ("totals", "1\n2 1 5\nS\nT\n2 2\n"),
        ("edge-rules", "4 4 0 0\n3 4 1\n1 2 2\n2 3 3\n3 1 4\n"),
        ("edge-rules", "3 2 0 0\n1 2 7\n2 3 7\n"),
        ("edge-rules", "2 0 1 0\n1 1 0\n"),
        ("edge-rules", "4 0 0 3\n0 1\n1 2\n2 0\n"),
        ("edge-rules", "3 0 0 0\n1 3\n2 3\n"),
        ("text", "1\n\n"),
        ("text", "1\nA b\n0.1234 1.0\n"),
        ("text", "1\nA b\n1 1.0\n"),
        ("text", "1\nA b\n1 2.0 so Long\n"),
        ("text", "1\nA b\n1 2.0\n0.5 1 0.50\n"),
        ("extremes", "0 0 9223372036854775808\n"),
        ("extremes", "0 0 0\n0 1 18446744073709551616\n"),
    ];
    let report = faults.map(|(name, input)| {
        let invalid = fixture(name).validate(input.as_bytes()).unwrap_err();
        format!(
            "{name} {input:?}\n    {:?} {invalid}\n",
            invalid.variable.as_deref().unwrap_or("")
        )
    });
    insta::assert_snapshot!(report.concat());
}

#[test]
fn a_sum_is_bounded_over_all_cases() {
    let shape = shape("cases until eof {\nn = int(1, 9)\nsum(n) <= 10\n}");
    assert!(shape.validate(b"9\n1\n").is_ok());
    let invalid = shape.validate(b"9\n1\n1\n").unwrap_err();
    assert_eq!(
        invalid.to_string(),
        "line 3, column 1: sum(n) is 11, above its upper bound 10"
    );
}

#[test]
fn whitespace_at_the_ends_is_forgiven_and_tidied() {
    for input in ["2\n1 2", "2 \n1 2\t\n", "2\n1 2\n\n \n", "2\n1 2\n"] {
        assert_eq!(
            fixture("array").canonical(input.as_bytes()).unwrap(),
            b"2\n1 2\n"
        );
    }
    let empty_array = shape("n = int(0, 1)\na = int(1, 1)[n]");
    assert_eq!(empty_array.canonical(b"0").unwrap(), b"0\n\n");
    assert_eq!(empty_array.canonical(b"2"), None);
}

#[test]
fn huge_claims_cost_nothing() {
    for body in [
        "a = int(1, 2)[n]",
        "e = tree(n)",
        "repeat n { blank }",
        "repeat n { blank? }",
    ] {
        let shape = shape(&format!("n = int(1, 1e18)\n{body}"));
        assert!(shape.validate(b"1000000000000000000\n").is_err(), "{body}");
    }
}

#[test]
fn coverage_merges_over_tests() {
    let shape = shape("n = int(1, 3)\na = int(-1e9, n)[n]\ns = word(\"a\", 1, 2)\nsum(n) <= 5");
    let mut coverage = Coverage::default();
    assert_eq!(shape.unreached(&coverage).len(), 7);
    for input in ["1\n0\na\n", "3\n0 3 0\na\n"] {
        coverage.merge(&shape.validate(input.as_bytes()).unwrap());
    }
    let unreached = shape.unreached(&coverage);
    let unreached: Vec<_> = unreached
        .iter()
        .map(|gap| (&*gap.variable, gap.end, &*gap.bound))
        .collect();
    let expected = [
        ("a", End::Lower, "-1e9"),
        ("len(s)", End::Upper, "2"),
        ("sum(n)", End::Upper, "5"),
    ];
    assert_eq!(unreached, expected);
}

#[test]
fn the_stored_hdu_tests_are_valid() {
    for (problem, name) in [
        ("hdu1195", "cases-by-count"),
        ("hdu3830", "cases-until-eof"),
    ] {
        for path in files(&format!("problems/{problem}/tests"), "in") {
            let outcome = fixture(name).validate(&std::fs::read(&path).unwrap());
            assert!(outcome.is_ok(), "{path:?}: {outcome:?}");
        }
    }
}
