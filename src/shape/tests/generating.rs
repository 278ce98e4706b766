use super::fixtures::{FIXTURES, fixture, generated, numbers, shape};
use crate::shape::generate::GenerateError;
use crate::shape::{Settings, Size};

fn full(name: &str, overrides: &str) -> Vec<Vec<i128>> {
    numbers(generated(fixture(name), 1, Size::Full, overrides))
}

/// Users store these bytes as tests. If this fails, undo the change: never accept new hashes.
#[test]
fn the_bytes_never_change() {
    let plain = FIXTURES.iter().map(|(name, _)| (name.as_str(), ""));
    let overridden = [
        ("array", "n = 50, a = 1..3, a = descending"),
        ("graph", "n = 20, m = max"),
        ("graph", "n = 20, m = 30, roads = caterpillar"),
        ("tree", "n = 30, edges = path"),
        ("string", "s = \"ab\", s = 40"),
        ("sum-over-cases", "t = 300, n = max"),
    ];
    let report = plain.chain(overridden).map(|(name, overrides)| {
        let input = generated(fixture(name), 2024, Size::Full, overrides);
        format!(
            "{:.16} {name} ({overrides})\n",
            blake3::hash(input.as_bytes()).to_hex()
        )
    });
    insta::assert_snapshot!(report.collect::<String>());
}

#[test]
fn overrides_pin_values() {
    assert_eq!(
        full("array", "n = 2\na = max"),
        [vec![2], vec![1_000_000_000; 2]]
    );
    assert_eq!(full("array", "n = min, a = n + 1"), [[1], [2]]);
    assert!(
        full("array", "n = 99, a = 1..3")[1]
            .iter()
            .all(|value| (1..=3).contains(value))
    );
    assert!(
        full("array", "n = 9, a = equal")[1]
            .windows(2)
            .all(|pair| pair[0] == pair[1])
    );
    assert_eq!(full("permutation", "n = 3, p = descending")[1], [3, 2, 1]);
    assert_eq!(full("cases-until-eof", "cases = max").len(), 2000);
    assert_eq!(full("cases-by-count", "cases = 7")[0], [7]);
    let text = |name, overrides| generated(fixture(name), 1, Size::Full, overrides);
    assert!(text("string", "s = \"z\", s = 3").starts_with("zzz\n"));
    assert!(text("queries", "n = 1, q = 2, either = \"sum\"").ends_with("sum 1 1\nsum 1 1\n"));
    assert!(text("decimals", "n = 1, least = -0.25").starts_with("1 -0.25\n"));
}

#[test]
fn trees_take_the_form_asked_for() {
    for (form, at_root, most) in [
        ("path", 1, 2),
        ("star", 30, 30),
        ("binary", 2, 3),
        ("caterpillar", 2, 3),
    ] {
        let ends = full("tree", &format!("n = 31, edges = {form}"))[1..31].concat();
        let degree = |vertex| ends.iter().filter(|&&end| end == vertex).count();
        assert_eq!(
            (degree(1), (1..=31).map(degree).max()),
            (at_root, Some(most)),
            "{form}"
        );
    }
}

#[test]
fn cases_share_a_bounded_sum() {
    let shape =
        shape("t = int(1, 50)\ncases t {\nn = int(1, 100)\na = int(0, 0)[n]\nsum(n) <= 100\n}");
    let counts = |overrides| {
        let lines = numbers(generated(&shape, 1, Size::Full, overrides));
        lines[1..]
            .iter()
            .step_by(2)
            .map(|line| line[0])
            .collect::<Vec<_>>()
    };
    assert_eq!(counts("n = max"), [100]);
    assert_eq!(counts("t = 3, n = max"), [33, 33, 34]);
    assert_eq!(counts("t = max, n = 50"), [50, 50]);
    assert_eq!(full("sum-over-cases", "n = 200000")[0], [1]);
}

#[test]
fn stress_inputs_start_tiny_and_reach_bounds_and_repeats() {
    let array =
        |round| numbers(generated(fixture("array"), round, Size::Round(round), "")).remove(1);
    assert!(
        (0..4)
            .map(array)
            .all(|a| a.len() <= 3 && a.iter().all(|value| value.abs() <= 2))
    );
    let later: Vec<_> = (4..300).map(array).collect();
    assert!(later.iter().any(|a| a.len() > 20));
    assert!(
        later
            .iter()
            .any(|a| a.contains(&1_000_000_000) && a.contains(&-1_000_000_000))
    );
    assert!(
        later
            .iter()
            .any(|a| a.windows(2).any(|pair| pair[0] == pair[1] && pair[0] > 99))
    );
}

#[test]
fn tight_descriptions_are_still_met() {
    for text in [
        "n = int(1, 1e5)\na = int(1, 5)[n] distinct",
        "n = int(1, 100) where n > 90",
        "n = int(1, 1e9), m = int(1, 1e9) where 1000 < n * m <= 1e5",
        "n = int(1, 9)\nl = int(1, n), r = int(l + 1, n)",
        "repeat 100 distinct { x = int(1, 10), y = int(1, 10) }",
        "a = word(\"a-z\", 1)[26] distinct",
        "e = graph(40, 780) simple connected",
        "cases 50..50 until \"0\" { n = int(0, 1) }",
    ] {
        for size in [Size::Full, Size::Round(0), Size::Round(500)] {
            generated(&shape(text), 3, size, "");
        }
    }
}

#[test]
fn impossible_descriptions_give_the_reason() {
    let error = |text| shape(text).generate(&Settings::default()).unwrap_err();
    for (text, reason) in [
        (
            "a = int(1, 2)[3] distinct",
            "a needs 3 distinct values from 1 to 2",
        ),
        ("n = int(1, 5) where n > 5", "`n > 5`"),
        ("n = int(1, 5), m = int(6, n)", "m would have to be from 6"),
        ("e = graph(3, 4) simple", "3 vertices and 4 edges"),
        (
            "cases 3 {\nn = int(2, 5)\nsum(n) <= 5\n}",
            "sum(n) passes 5",
        ),
        ("cases until \"0\" { n = int(0, 0) }", "closing line"),
    ] {
        assert!(error(text).to_string().contains(reason), "{}", error(text));
    }
    for text in [
        "a = int(1, 2)[1e12]",
        "s = word(\"a\", 1e9)",
        "e = tree(1e18)",
        "repeat 1e30 { blank? }",
    ] {
        assert_eq!(error(text), GenerateError::TooLarge);
    }
}

#[test]
fn a_million_numbers_generate_and_validate() {
    let text = "p = permutation(250000)\na = int(1, 1e18)[250000] distinct\ne = graph(1e5, 250000) simple connected";
    let input = generated(&shape(text), 1, Size::Full, "");
    assert_eq!(input.split_whitespace().count(), 1_000_000);
}

#[test]
fn what_is_drawn_within_bounds_fits_them_and_the_description() {
    let wide = shape(
        "n = int(1, 99), k = int(0, n), x = decimal(0, 9, 1), s = word(\"a-z\", 1, 9)\n\
         repeat n {\neither {\n\"1\", a = int(1, k + 1)\n\"2\"\n}\n}",
    );
    let bounds = "n = 2..5, k = 1..3, x = 0.5..1, s = \"ab\", either = \"1\", a = max";
    let narrow = wide.clone().within(&wide.bounds(bounds).unwrap());
    for seed in 0..50 {
        let settings = crate::shape::Settings {
            seed,
            size: crate::shape::Size::Full,
            overrides: Default::default(),
        };
        wide.validate(&narrow.generate(&settings).unwrap()).unwrap();
    }
    for (input, said) in [
        ("2 3 0.5 a\n", "k is 3, above its upper bound min(n, 3) = 2"),
        ("2 1 0.4 a\n", "x is 0.4, below its lower bound 0.5"),
        ("2 1 0.5 c\n", "not in `ab`"),
        ("2 1 0.5 a\n2\n", "`2`, which is not allowed"),
        (
            "2 1 0.5 a\n1 1\n",
            "a is 1, below its lower bound k + 1 = 2",
        ),
    ] {
        let message = narrow.validate(input.as_bytes()).unwrap_err().message;
        assert!(message.contains(said), "{message}");
    }
}

#[test]
fn totals_are_met_in_large_inputs() {
    let lines = full("totals", "t = 1, n = max, m = max, budget = 777");
    assert_eq!(lines[42].iter().sum::<i128>(), 777);
    let grid = shape("repeat 500 { row = word(\".#S\", 500) } where count(row, \"S\") == 1");
    assert_eq!(generated(&grid, 1, Size::Full, "").matches('S').count(), 1);
    let split = shape("a = int(-5, 1e9)[1e5] where sum(a) == 1e7 and 3 <= count(a, 0)");
    let parts = &numbers(generated(&split, 1, Size::Full, ""))[0];
    assert!(parts.iter().all(|&part| part < 10_000), "the sum is spread");
}
