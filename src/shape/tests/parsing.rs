use super::fixtures::{FIXTURES, fixture, shape};
use crate::shape::{Shape, ShapeError};

fn shown(text: &str, error: ShapeError) -> String {
    format!(
        "{text:?}\n    at {:?}: {}\n",
        &text[error.span], error.message
    )
}

#[test]
fn mistakes_are_pointed_at() {
    let mistakes = [
        "",
        "n = itn(1, 5)",
        "n = integer(1, 5)",
        "n = int(1, 5",
        "n = int(5, 1)",
        "n = int(1, 1/0)",
        "n = int(1, 1e40)",
        "n = int(1, 2.5)",
        "n = int(1, 5) m = int(1, 5)",
        "n = int(1, 5), n = int(1, 5)",
        "n m",
        "size = int(1, 5)\na = int(1, 5)[szie]",
        "a = int(1, 5)[3] distnct",
        "a = int(1, 5) sorted",
        "a = int(1, 5)[3], b = int(1, a)",
        "s = word('a-z', 3)",
        "s = word(\"z-a\", 3)",
        "s = word(\"a-z\", 0, 3)",
        "s = word(\"a-z, 3)",
        "s = word(\"a-z\", 3), n = int(1, s)",
        "x = decimal(0, 1)",
        "x = decimal(0, 0.125, 2)",
        "n = int(1, mni(2, 3))",
        "reapeat 3 { blank }",
        "repeat 3 {\n blank",
        "repeat 3 { }",
        "blank }",
        "repeat 3 { cases 2 { blank } }",
        "cases 5 until eof { blank }",
        "cases until EOF { blank }",
        "cases until eof { n = int(1, 5) }\nblank",
        "cases 3 { n = int(1, 5) }\nsum(n) <= 9",
        "a = one_of(\"YES\", \"NO\")\nif a == \"yes\" { blank }",
        "n = int(1, 5) where n = 3",
        "either {\n\"a\"\n\"a\"\n}",
        "w = int(1, 5), e = tree(3)",
        "n = int(1, 5)\nlet M = n",
        "let N = 5\nN = int(1, 5)",
        "a = int(1, i)[i = 1..3], b = int(1, i)",
        "repeat i = 1..3 { a = int(1, i) distinct }",
        "a = int(1, 5) each a > 1",
        "s = text(1, 5), n = int(1, 5)",
        "s = word(\" a\", 5)",
        "n = int(1, 5) where sum(n) < 3",
        "s = word(\"a\", 5) where sum(s) < 3",
        "x = decimal(0, 1, 3..2)",
    ];
    let report = mistakes.map(|text| shown(text, Shape::parse(text).unwrap_err()));
    insta::assert_snapshot!(report.concat());
}

#[test]
fn mistakes_in_overrides_are_pointed_at() {
    let mistakes = [
        ("array", "m = 5"),
        ("array", "n = 0"),
        ("array", "n = maxx"),
        ("array", "a = 3..1"),
        ("array", "n = 5 a = 1"),
        ("array", "n"),
        ("tree", "edges = pth"),
        ("tree", "edges = 5"),
        ("permutation", "p = equal"),
        ("sorted-distinct", "ids = equal"),
        ("string", "s = \"AB\""),
        ("queries", "either = \"sun\""),
    ];
    let report =
        mistakes.map(|(name, text)| shown(text, fixture(name).overrides(text).unwrap_err()));
    insta::assert_snapshot!(report.concat());
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    for (_, plain) in FIXTURES.iter() {
        let saved = shape(&format!("\u{feff}{}", plain.source().replace('\n', "\r\n")));
        assert_eq!(saved.to_validator_source(), plain.to_validator_source());
    }
}

#[test]
fn arithmetic_follows_the_usual_rules() {
    let values = [
        ("2 + 3 * 4", 14),
        ("10 - 3 - 2", 5),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("-7 / 2", -4),
        ("7 / -2", -4),
        ("-7 % 3", 2),
        ("2.5e5 + 1_000", 251_000),
        ("max(1, min(9, 4), 3)", 4),
    ];
    for (text, value) in values {
        let shape = shape(&format!("x = int({text}, {text})"));
        assert!(
            shape.validate(value.to_string().as_bytes()).is_ok(),
            "{text}"
        );
    }
}

#[test]
fn no_word_is_reserved() {
    let text = "if = int(1, 3), max = int(1, 3)\ncases = int(1, max(if, max))\nsum = int(1, cases)";
    assert!(shape(text).validate(b"1 2\n2\n2\n").is_ok());
    let text = "let = int(1, 3), count = int(1, let), each = int(1, count)[let], text = int(1, 3)\n\
                repeat count { where = int(1, text) }\nwhere = int(1, 3)\nends = tree(let), forest = int(1, 3)";
    assert!(shape(text).validate(b"2 1 1 1 3\n3\n1\n1 2 3\n").is_ok());
}

#[test]
fn size_and_nesting_are_limited() {
    let nested = |depth| format!("{}blank{}", "repeat 1 {".repeat(depth), "}".repeat(depth));
    assert!(Shape::parse(&nested(16)).is_ok());
    for (text, limit) in [
        (nested(17), "16 deep"),
        (format!("n = int(1, {}", "(".repeat(9999)), "50 parts"),
        (format!("n = int(1, {}", "-".repeat(9999)), "50 parts"),
        ("if 1 == 1 { blank } else ".repeat(999), "16 deep"),
        ("\"a\"\n".repeat(999), "500 values"),
        ("#".repeat(70_000), "64 KiB"),
    ] {
        assert!(
            Shape::parse(&text).unwrap_err().message.contains(limit),
            "{limit}"
        );
    }
}

#[test]
fn the_examples_in_the_manual_parse() {
    let manual = include_str!("../../../docs/input-language.md");
    let examples: Vec<_> = manual.split("```text\n").skip(1).collect();
    assert!(examples.len() >= 4);
    for example in examples {
        shape(example.split("```").next().unwrap());
    }
}
