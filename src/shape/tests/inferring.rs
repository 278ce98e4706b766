use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::fixtures::{FIXTURES, generated, mutated, shape};
use crate::shape::{Example, GaveUp, Inferred, Oracle, Settings, Shape, Size};

fn infer(examples: &[Example], oracle: Option<Oracle>) -> Result<Inferred, GaveUp> {
    crate::shape::infer(examples, &mut |_| None, oracle)
}

fn examples<'a>(inputs: &'a [impl AsRef<[u8]>], answers: &[&'a str]) -> Vec<Example<'a>> {
    let example = |(position, input): (usize, &'a _)| Example {
        input: AsRef::as_ref(input),
        is_whole: true,
        answer: answers.get(position).map(|answer| answer.as_bytes()),
    };
    inputs.iter().enumerate().map(example).collect()
}

fn inferred(inputs: &[impl AsRef<[u8]>]) -> Result<Inferred, GaveUp> {
    infer(&examples(inputs, &[]), None)
}

fn drawn(shape: &Shape, seed: u64, count: u64) -> Vec<Vec<u8>> {
    let draw = |nth| {
        shape.generate(&Settings {
            seed: seed.wrapping_add(nth),
            size: Size::Round(20 + 15 * nth),
            ..Settings::default()
        })
    };
    (0..count).filter_map(|nth| draw(nth).ok()).collect()
}

#[test]
fn a_few_samples_show_their_shape() {
    let problems: [&[&str]; 25] = [
        &["3\n5 -2 9\n", "5\n7 7 1 30 4\n"],
        &["4\n2 4 1 3\n", "3\n3 1 2\n", "1\n1\n"],
        &["4 10\n1 5 8 20\n", "3 2\n4 6 90\n"],
        &["2\n3\n1 9 1\n2\n8 5\n", "1\n4\n7 3 3 12\n"],
        &["3 4\n10 7\n0 0\n", "8 1\n2 2\n6 5\n0 0\n"],
        &["10 20\n30 5\n7 7\n", "100 3\n", "41 8\n9 12\n"],
        &["2 3\nS.#\n..T\n", "3 4\n.#T.\n....\n.#.S\n"],
        &["2 3\n011\n100\n", "3 4\n1101\n1000\n1111\n"],
        &["2 3\n5 1 9\n4 4 8\n", "3 2\n7 2\n1 7\n3 30\n"],
        &["5\n1 2\n3 1\n3 4\n5 3\n", "3\n2 3\n2 1\n"],
        &["5\n1 1 3 2\n", "6\n1 2 1 4 4\n"],
        &[
            "4 4\n1 2 10\n3 2 7\n3 4 7\n1 3 25\n",
            "5 3\n2 1 9\n4 5 1\n5 2 9\n",
        ],
        &[
            "5 3\n10 40 20 10 7\n1 5\n2 2\n3 4\n",
            "3 2\n8 9 8\n2 3\n1 1\n",
        ],
        &[
            "5 4\nadd 3 100\nsum 1 5\nadd 1 -7\nsum 2 2\n",
            "3 3\nundo\nsum 1 3\nadd 3 50\n",
        ],
        &["3\n1 40\n2\n1 17\n", "4\n2\n1 5\n1 40\n2\n"],
        &["2\n0.5 12.25\n-3.75 1\n", "1\n7.125 0.5\n"],
        &["6\nbanana\n", "3\nabb\n"],
        &["3\nAnn 31\nBob 7\nCarla 31\n", "2\nDave 50\nEve 2\n"],
        &["2\nto be or not\nthat is it\n", "1\nwhat a day\n"],
        &["3\n2 10 20\n0\n3 7 7 1\n", "1\n1 5\n"],
        &["1\n5\n20 3 10 3 4\n"],
        &[
            "2\n2\n101 150\n2\n199 120\n",
            "3\n2\n140 111\n1\n100\n2\n177 177\n",
        ],
        &["ONE TWO\nTHREE\nA B C\n#\n", "FOUR\nFIVE SIX\n#\n"],
        &["4 8 15 16\n", "23 4\n", "9 9 1\n"],
        &["2\n\n2\n1 7\n\n1\n9\n", "1\n\n3\n40 4 4\n"],
    ];
    let report =
        problems.map(|tests| format!("{tests:?}\n{}\n", inferred(tests).unwrap().input.source()));
    insta::assert_snapshot!(report.concat());
}

#[test]
fn it_says_where_it_gave_up() {
    let tests = [
        "2\n1 2\n",
        "3\n4 5 6\n",
        "1\n7\n",
        "4\n1 2 3 4\n",
        "3\n1 2\n3\t4\n",
    ];
    assert_eq!(
        inferred(&tests).unwrap_err(),
        GaveUp {
            example: 4,
            line: 3
        }
    );
    assert_eq!(inferred(&["5\n\x01\x02\n"]).unwrap_err().line, 2);
    assert!(inferred(&[""]).is_err());
    assert!(infer(&[], None).is_err());
}

#[test]
fn answers_tell_cases_from_rows_and_get_a_shape() {
    let pairs = ["3\n1 2\n5 5\n7 1\n", "2\n4 4\n1 2\n"];
    let has_cases = |answers| {
        infer(&examples(&pairs, answers), None)
            .unwrap()
            .input
            .has_cases()
    };
    assert!(has_cases(&["3\n10\n8\n", "8\n3\n"]));
    assert!(!has_cases(&["21\n", "11\n"]));
    assert!(
        !has_cases(&["3\n13\n21\n", "8\n11\n"]),
        "the line `1 2` has two answers"
    );

    let arrays = ["3\n2\n7 9\n1\n4\n3\n6 6 8\n"];
    let queries = ["2\n3\nget 7\nput 5 5\nget 9\n4\nput 1 8\nput 3 3\nput 9 2\nget 1\n"];
    for (tests, answer, line, number) in [
        (arrays, "YES\n1 2\nNO\nYES\n3 1 2\n", 3, 2),
        (arrays, "7\n9\n4\n6\n6\n8\n", 4, 3),
        (arrays, "1\n5 5\n0\n2\n1 1\n2 2\n", 3, 2),
        (queries, "0\n0\n8\n", 2, 1),
    ] {
        let Inferred { input, output, .. } = infer(&examples(&tests, &[answer]), None).unwrap();
        let case = input.locate(
            tests[0].as_bytes(),
            output.as_ref(),
            answer.as_bytes(),
            line,
        );
        assert_eq!(case.map(|case| case.number), Some(number), "{answer:?}");
    }
}

#[test]
fn a_validator_settles_bounds_and_doubts() {
    let problems = [
        (
            "n = int(2, 137)\na = int(-1e6, 1e9)[n]",
            &["3\n1 2 3\n", "4\n2 5 6 9\n"][..],
        ),
        (
            "n = int(1, 300)\na = int(0, 999)[n] sorted",
            &["3\n1 2 3\n", "4\n2 5 6 9\n"],
        ),
        (
            "n = int(1, 200)\np = permutation(n)",
            &["3\n2 3 1\n", "4\n4 1 3 2\n"],
        ),
        (
            "n = int(1, 50), q = int(1, 60)\nrepeat q { l = int(1, n), r = int(l, n) }",
            &["5 2\n1 3\n2 5\n", "4 3\n1 2\n2 4\n3 4\n"],
        ),
        (
            "n = int(2, 100)\nedges = tree(n)",
            &["4\n1 2\n1 3\n3 4\n", "3\n1 2\n2 3\n"],
        ),
        (
            "n = int(2, 30), m = int(0, 80)\nedges = graph(n, m) simple, w = int(1, 1e5)",
            &["3 3\n1 2 5\n2 3 6\n1 3 70\n", "4 3\n1 2 9\n2 3 8\n2 4 10\n"],
        ),
        (
            "n = int(1, 20), m = int(1, 30)\nrepeat n { row = word(\".#S\", m) } where count(row, \"S\") == 1",
            &["2 3\nS.#\n...\n", "3 4\n....\n.#S.\n....\n"],
        ),
        (
            "s = word(\"a-z\", 1, 100)\nx = decimal(0.5, 20, 2)",
            &["abba\n1.25\n", "hello\n3.00\n"],
        ),
        (
            "n = int(1, 400), k = int(1, n)\na = int(1, n)[n]",
            &["5 2\n1 3 3 2 1\n", "6 3\n4 1 1 5 2 2\n"],
        ),
        (
            "t = int(1, 100)\ncases t {\nn = int(1, 500)\na = int(0, 99)[n]\nsum(n) <= 2000\n}",
            &["1\n4\n17 5 5 30\n"],
        ),
        (
            "n = int(2, 900)\np = int(1, i - 1)[i = 2..n]",
            &["5\n1 1 3 2\n", "6\n1 2 1 4 4\n"],
        ),
        (
            "n = int(2, 500), m = int(n - 1, 800)\nedges = graph(n, m) simple connected",
            &["4 4\n1 2\n3 2\n3 4\n1 3\n", "5 4\n2 1\n4 5\n5 2\n3 1\n"],
        ),
        (
            "n = int(1, 300), q = int(1, 200)\nrepeat q {\neither {\n\"1\", at = int(1, n), v = int(0, 1e9)\n\"2\", l = int(1, n), r = int(l, n), w = int(1, 9)\n}\n}",
            &[
                "5 4\n1 3 100\n2 1 5 7\n1 5 40\n2 2 2 1\n",
                "3 2\n2 1 3 4\n1 1 50\n",
            ],
        ),
    ];
    let report = problems.map(|(truth, tests)| {
        let truth = shape(truth);
        let found = infer(
            &examples(tests, &[]),
            Some(&mut |input| Some(truth.validate(input).is_ok())),
        )
        .unwrap();
        assert!(found.questions <= 1500);
        for input in drawn(&found.input, 0, 20) {
            assert!(truth.validate(&input).is_ok(), "{}", found.input.source());
        }
        format!("{}\n--\n{}\n", truth.source(), found.input.source())
    });
    insta::assert_snapshot!(report.concat());
}

#[test]
fn a_validator_that_stops_answering_leaves_what_the_tests_show() {
    let tests = ["3\n10 20 30\n", "4\n20 50 60 90\n"];
    let found = infer(&examples(&tests, &[]), Some(&mut |_| None)).unwrap();
    assert_eq!(
        found.input.source(),
        "n = int(3, 4)\na = int(10, 90)[n] sorted distinct\n"
    );
}

#[test]
fn the_start_of_a_large_test_still_shows_its_counts_and_values() {
    let large = generated(
        &shape("n = int(5e4, 5e4)\na = int(100, 999)[n]"),
        1,
        Size::Full,
        "",
    );
    let mut all = examples(&["2\n500 400\n"], &[]);
    all.push(Example {
        input: &large.as_bytes()[..100_002],
        is_whole: false,
        answer: None,
    });
    assert_eq!(
        infer(&all, None).unwrap().input.source(),
        "n = int(1, 5e4)\na = int(100, 999)[n]\n"
    );
}

/// Parts of descriptions. `#` stands for a number that keeps the names of two parts apart.
const PARTS: [&str; 14] = [
    "x# = int(-50, 1e9), y# = int(0, n)",
    "a# = int(-9, 1e6)[n]",
    "a# = int(1, 1e9)[m] sorted distinct",
    "p# = permutation(n)",
    "p# = int(1, i - 1)[i = 2..n]",
    "s# = word(\"a-z\", 1, 20)",
    "d# = decimal(-5, 5, 0..4)[m]",
    "repeat n { row = word(\".#\", m) }",
    "repeat n { row = int(0, 99)[m] }",
    "repeat m { l = int(1, n), r = int(l, n) }",
    "repeat m { k = int(0, 5), b = int(1, 99)[k] }",
    "e# = tree(n), w = int(1, 1e4)",
    "e# = graph(n, m) directed",
    "repeat m {\neither {\n\"put\", at = int(1, n), v = int(0, 999)\n\"get\", at = int(1, n)\n}\n}",
];

fn any_description() -> impl Strategy<Value = Shape> {
    let frames = [
        "@",
        "t = int(1, 5)\ncases t {\n@\n}",
        "cases 1..5 until \"0 0\" {\n@\n}",
        "cases 1..5 until eof {\n@\n}",
    ];
    let parts = prop::collection::vec(prop::sample::select(&PARTS[..]), 1..4);
    (parts, prop::sample::select(frames.to_vec())).prop_map(|(parts, frame)| {
        let numbered: Vec<_> = parts
            .iter()
            .enumerate()
            .map(|(nth, part)| part.replace("# =", &format!("{nth} =")))
            .collect();
        shape(&frame.replace(
            '@',
            &format!("n = int(2, 30), m = int(1, 30)\n{}", numbered.join("\n")),
        ))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn inputs_of_any_description_fit_the_inferred_one(truth in any_description(), seed: u64, count in 2..9_u64) {
        let inputs = drawn(&truth, seed, count);
        let found = inferred(&inputs);
        prop_assert!(found.is_ok(), "{found:?} for {}", truth.source());
        let found = found.unwrap().input;
        for input in &inputs {
            prop_assert!(found.validate(input).is_ok(), "{}", found.source());
        }
        prop_assert!(!drawn(&found, seed, 8).is_empty(), "{}", found.source());
    }

    #[test]
    fn any_bytes_are_described_or_given_up_on(index in 0..FIXTURES.len(), seed: u64, choice: usize, junk in "[-0-3 .a\n\n\t\u{e9}]{0,40}", is_whole: bool) {
        let mut inputs = drawn(&FIXTURES[index].1, seed, 2);
        inputs[0] = mutated(&inputs[0], choice);
        for inputs in [inputs, vec![junk.into_bytes()]] {
            let mut all = examples(&inputs, &["1\n2\n"]);
            all[0].is_whole = is_whole;
            match infer(&all, None) {
                Ok(found) => prop_assert!(all.iter().all(|own| !own.is_whole || found.input.validate(own.input).is_ok())),
                Err(GaveUp { example, line }) => prop_assert!(example < all.len() && line >= 1),
            }
        }
    }
}
