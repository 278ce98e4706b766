use super::fixtures::{fixture, shape};
use crate::shape::Shape;
use crate::shape::locate::Case;

const CHECKERS: &[u8] = b"1 2 3\n0 3 5\n1 2 3\n2 3 4\n3 1 2\n2 3 1\n";
const ANSWER: &[u8] = b"YES\n2\nNO\nYES\n0\n";

fn yes_or_no() -> Shape {
    let text =
        "reachable = one_of(\"YES\", \"NO\")\nif reachable == \"YES\" { jumps = int(0, 4e9) }";
    Shape::parse_output(text, Some(fixture("cases-until-eof"))).unwrap()
}

#[test]
fn answers_of_equal_height_need_no_description() {
    let input = b"2\n1234\n2144\n\n1111\n9999\n\n";
    let locate =
        |answer: &str, line| fixture("cases-by-count").locate(input, None, answer.as_bytes(), line);
    let second = Case {
        number: 2,
        total: 2,
        input_lines: 5..=6,
        input: 13..23,
        answer_lines: 2..=2,
        answer: 2..4,
    };
    assert_eq!(locate("2\n4\n", 2), Some(second));
    assert_eq!(locate("2\n4", 1).unwrap().input_lines, 2..=3);
    assert_eq!(
        locate("Case 1:\n2\nCase 2:\n4\n", 3).unwrap().answer_lines,
        3..=4
    );
    assert_eq!(locate("2\n\n4\n", 3).unwrap().number, 2);
    assert_eq!(locate("2\n4\n", 3), None);
    assert_eq!(locate("2\n4\n5\n", 1), None);
    assert_eq!(locate("NO\nYES\n1\n2\n", 2), None);
    assert_eq!(locate("", 1), None);
}

#[test]
fn answers_of_one_line_or_two_follow_their_description() {
    let (shape, output) = (fixture("cases-until-eof"), yes_or_no());
    let number = |line| {
        shape
            .locate(CHECKERS, Some(&output), ANSWER, line)
            .map(|case| case.number)
    };
    assert_eq!(
        [1, 2, 3, 4, 5, 6].map(number),
        [Some(1), Some(1), Some(2), Some(3), Some(3), None]
    );
    assert_eq!(shape.locate(CHECKERS, None, ANSWER, 1), None);
    assert_eq!(
        shape.locate(CHECKERS, Some(&output), b"YES\n2\nNO\n", 1),
        None
    );
    assert_eq!(shape.locate(b"1 2\n", Some(&output), b"NO\n", 1), None);
}

#[test]
fn a_wrong_output_is_cut_by_its_own_lines() {
    let (shape, output) = (fixture("cases-until-eof"), yes_or_no());
    let case = shape.locate(CHECKERS, Some(&output), ANSWER, 3).unwrap();
    for (actual, own) in [
        ("YES\n2\nYES\n-7\nYES\n0\n", Some("YES\n-7\n")),
        ("YES\r\n2\r\nno\r\nYES\r\n0\r\n", Some("no\r\n")),
        ("YES\n2\n", Some("")),
        ("what\n", None),
    ] {
        let found = shape.case_output(CHECKERS, Some(&output), actual.as_bytes(), &case);
        assert_eq!(found, own.map(str::as_bytes));
    }
}

#[test]
fn an_answer_may_use_the_values_of_its_case() {
    let shape = shape("cases until eof {\nq = int(1, 9)\nrepeat q { x = int(1, 9) }\n}");
    let output = Shape::parse_output("repeat q { y = int(0, 99) }", Some(&shape)).unwrap();
    let (input, answer) = (b"1\n5\n3\n1\n2\n3\n", b"25\n1\n4\n9\n");
    assert_eq!(
        shape
            .locate(input, Some(&output), answer, 2)
            .unwrap()
            .answer_lines,
        2..=4
    );
    assert_eq!(shape.locate(input, None, answer, 2), None);
}

#[test]
fn lines_that_a_value_counts_are_not_dealt_evenly() {
    let counted = shape("t = int(1, 9)\ncases t { n = int(1, 9) }");
    assert_eq!(counted.locate(b"2\n1\n3\n", None, b"1\n1\n2\n3\n", 2), None);
    let case = counted.locate(b"2\n2\n2\n", None, b"1\n2\n1\n2\n", 3);
    assert_eq!(case.unwrap().number, 2);
}

#[test]
fn an_answer_may_count_the_queries_of_one_kind() {
    let shape = shape(
        "t = int(1, 9)\ncases t {\nq = int(1, 9)\nrepeat q {\neither {\n\"1\"\n\"2\"\n}\n}\n}",
    );
    let output = Shape::parse_output(
        "repeat count(either, \"2\") { x = int(0, 9) }",
        Some(&shape),
    )
    .unwrap();
    let case = shape
        .locate(b"2\n3\n2\n1\n2\n1\n2\n", Some(&output), b"5\n6\n7\n", 2)
        .unwrap();
    assert_eq!((case.number, case.answer_lines), (1, 1..=2));
}
