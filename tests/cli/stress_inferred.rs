//! `stress`, shrinking and the failing case, on problems with no description.

use serde_json::{Value, json};

use crate::sums::{FORMAT, VALIDATOR, example, problem, solution};
use crate::support::{Ran, Workspace};

/// Three samples of the sums, a brute force, and a solution with a bug.
fn samples(bug: &str) -> Workspace {
    let space = Workspace::new();
    for (name, input, answer) in [
        ("1", "1\n2\n3 4\n", "7\n"),
        ("2", "3\n1\n5\n4\n9 -8 7 3\n2\n6 1\n", "5\n11\n7\n"),
        ("3", "2\n3\n2 9 4\n5\n1 -2 8 0 6\n", "15\n13\n"),
    ] {
        space
            .write(&format!("tests/{name}.in"), input)
            .write(&format!("tests/{name}.ans"), answer);
    }
    space
        .write("brute.c", solution(""))
        .write("mine.c", solution(bug));
    space
}

fn stress(space: &Workspace, options: &[&str]) -> Ran {
    space.run(&[&["stress", "mine.c", "--seed", "1"], options].concat())
}

fn found(ran: Ran) -> Value {
    ran.exits(1).json()["counterexample"].take()
}

const AGAINST: [&str; 3] = ["--against", "brute.c", "--json"];
const LOW_SUMS: &str = "if (sum < -9) sum++";

#[test]
fn samples_and_a_brute_force_are_enough_and_the_guess_is_shown() {
    let space = samples(LOW_SUMS);
    let small = found(stress(&space, &AGAINST));
    let input = small["input"].as_str().unwrap();
    assert!(
        input.starts_with("1\n2\n-") && small["vouched"] == false,
        "{small}"
    );
    let ran = stress(&space, &AGAINST[..2]).exits(1);
    ran.says("inferred format:")
        .says("int(-8, 9)")
        .says("no validator vouches");
}

#[test]
fn without_a_validator_values_stay_within_what_the_tests_show() {
    let space = samples("sum += a[i] > 9 || a[i] < -8 || n > 5 || n < 1");
    let ran = stress(&space, &[&AGAINST[..], &["--rounds", "300"]].concat()).exits(0);
    assert!(ran.json()["rounds"].as_u64().unwrap() > 250);
}

#[test]
fn with_a_validator_edits_go_beyond_the_tests_on_any_number_of_threads() {
    let space = samples("sum += a[i] > 1000 && n > 6");
    space
        .write("valid.c", VALIDATOR)
        .write("problem.toml", "[input]\nvalidators = ['valid.c']");
    let run = |jobs| {
        stress(
            &space,
            &[&AGAINST[..], &["-j", jobs, "--rounds", "9000"]].concat(),
        )
    };
    let (alone, shared) = (run("1"), run("3"));
    assert_eq!(alone.json()["rounds"], shared.json()["rounds"]);
    let small = found(alone);
    assert!(
        small["input"].as_str().unwrap().starts_with("1\n7\n"),
        "{small}"
    );
    assert_eq!(small["vouched"], true);
}

#[test]
fn a_slow_validator_still_vouches_for_what_is_reported() {
    let space = samples("sum += a[i] > 9");
    let refuses_two_digits = "sleep 0.02; ! grep -q '[0-9][0-9]'\n";
    space
        .write("valid.sh", refuses_two_digits)
        .write("problem.toml", "[input]\nvalidators = ['valid.sh']");
    let ran = stress(&space, &[&AGAINST[..], &["--rounds", "100"]].concat()).exits(0);
    assert!(ran.json()["invalid"].as_u64().unwrap() > 0);
}

#[test]
fn an_input_that_accepted_solutions_dispute_or_crash_on_is_no_counterexample() {
    for other in [LOW_SUMS, "if (sum < -9) abort()"] {
        let space = samples(LOW_SUMS);
        space
            .write("solutions/accepted/a.c", solution(""))
            .write("solutions/accepted/b.c", solution(other));
        let ran = stress(&space, &["--rounds", "120"]).exits(0);
        ran.says("skipped; the first: the accepted solution accepted/b.c gets");
    }
}

#[test]
fn an_accepted_solution_that_fails_the_tests_has_no_say() {
    let space = samples(LOW_SUMS);
    space
        .write("solutions/accepted/a.c", solution(""))
        .write("solutions/accepted/b.sh", "exit 1\n");
    stress(&space, &[])
        .exits(1)
        .says("accepted/b.sh was not asked: it gets RE");
}

#[test]
fn a_crash_needs_no_reference_and_cannot_be_saved_without_one() {
    let space = samples("if (sum < -9) abort()");
    assert_eq!(found(stress(&space, &["--json"]))["verdict"], "RE");
    stress(&space, &["--save", "x"])
        .exits(2)
        .says("--save needs an answer");
    let ran = stress(&samples("sum++"), &["--rounds", "20"]).exits(0);
    ran.says("only a crash or a broken limit can show");
}

#[test]
fn a_checker_judges_alone_only_what_it_can() {
    let space = samples("");
    let checker = |test: &str| format!("{test} || exit 1\n");
    space
        .write("no-minus.sh", checker("! grep -q -e - \"$2\""))
        .write("same.sh", checker("cmp -s \"$2\" \"$3\""));
    let small = found(stress(&space, &["--checker", "no-minus.sh", "--json"]));
    assert_eq!(small["input"], "1\n1\n-1\n");
    stress(&space, &["--checker", "same.sh", "--rounds", "20"]).exits(0);
}

#[test]
fn a_stored_test_shrinks_and_names_its_case() {
    let space = samples("sum += a[i] == 7");
    let args = [
        "test",
        "mine.c",
        "--only",
        "2",
        "--shrink",
        "--against",
        "brute.c",
        "--json",
    ];
    let ran = space.run(&args);
    let case = &ran.each_test("mismatch")[0]["case"];
    assert_eq!(
        (&case["number"], &case["input"]),
        (&json!(2), &json!("4\n9 -8 7 3\n"))
    );
    assert_eq!(found(ran)["input"], "1\n1\n7\n");
    let ran = space.run(&["test", "mine.c"]).exits(1);
    ran.says("case 2 of 3, input lines 4-5")
        .says("inferred from the tests");
}

#[test]
fn a_small_input_takes_the_place_of_a_test_that_cannot_shrink() {
    let space = samples("sum += n == 60 && i == 0 || n == 5 && a[i] == -8");
    let input = format!("1\n60\n{}\n", ["9"; 60].join(" "));
    space
        .write("tests/4.in", input)
        .write("tests/4.ans", "540\n");
    let ran = space.run(&["test", "mine.c", "--shrink", "--against", "brute.c"]);
    ran.exits(1)
        .says("this is another input that fails alike")
        .says("input: 1 5");
}

#[test]
fn the_case_is_named_for_a_checker_and_for_a_crash() {
    let space = samples("sum += a[i] == 7");
    space
        .write("same.sh", "cmp -s \"$2\" \"$3\" || exit 1\n")
        .write("crash.c", solution("if (a[i] == 6 && n == 2) abort()"));
    let ran = space.run(&["test", "mine.c", "--checker", "same.sh", "--json"]);
    let case = &ran.each_test("case")[1];
    assert_eq!(
        (&case["number"], &case["actual"]),
        (&json!(2), &json!("12\n"))
    );
    let ran = space.run(&["test", "crash.c"]).exits(1);
    ran.says("case 3 of 3, input lines 6-7: 2 6 1");
}

#[test]
fn a_passing_test_infers_nothing() {
    let space = samples("sum += a[i] == 7");
    let infers = |solution| {
        space
            .run(&["test", "-v", solution])
            .err
            .contains("inferred a")
    };
    assert!(!infers("brute.c") && infers("mine.c"));
}

#[test]
fn a_group_holds_the_inputs_and_the_shrinking_to_its_rules() {
    let groups = "[[groups]]\nname = 'small'\npoints = 40\nbounds = 'n = 2..3'\n\
                  [[groups]]\nname = 'rest'\npoints = 60\n";
    let space = problem(&format!("{FORMAT}{groups}"));
    let small = |bug, rounds| {
        space.write("mine.c", solution(bug));
        stress(&space, &["--group", "small", "--rounds", rounds, "--json"])
    };
    small("sum += n > 3 || n < 2", "100").exits(0);
    assert_eq!(found(small("sum++", "100"))["input"], "1\n2\n0 0\n");
    stress(&space, &["--group", "smal"])
        .exits(2)
        .says("did you mean `small`?");

    let package = example("kattis-2025");
    let int = |group| {
        let solution = "submissions/wrong_answer/int.c";
        package.run(&[
            "stress", solution, "--group", group, "--seed", "1", "--rounds", "150",
        ])
    };
    int("1-small").exits(0);
    int("2-large").exits(1);
}
