//! `invalid_input`, `invalid_output` and `valid_output`.

use crate::groups::{graphs, path};
use crate::sums::example;
use crate::support::Workspace;

fn output_test(work: &Workspace, stem: &str, [input, answer, output]: [&str; 3]) {
    work.pair(stem, input, answer)
        .write(&format!("{stem}.out"), output);
}

#[test]
fn an_invalid_input_must_be_refused_under_the_group_of_its_folder() {
    let work = graphs();
    work.write("tests/invalid_input/apart.in", "4 1\n1 2\n")
        .write("tests/invalid_input/tree/seven.in", path(7))
        .write("invalid_input/small/six.in", path(6));
    work.run(&["verify"])
        .exits(0)
        .says(": 3 tests,")
        .says("pass 3 tests of their own");
    work.run(&["test", "solutions/accepted/edges.sh"]).exits(0);
    work.write("tests/invalid_input/seven.in", path(7));
    let ran = work.run(&["verify"]).exits(1);
    ran.says("tests/invalid_input/seven.in should be invalid");
}

#[test]
fn bad_inputs_with_answers_stay_tests_of_the_submission() {
    let work = Workspace::with_sums();
    work.pair("tests/invalid_input/word", "one two", "error");
    work.run(&["test", "sum.sh"])
        .exits(1)
        .says("invalid_input/word");
}

#[test]
fn the_checker_must_reject_the_invalid_outputs_and_accept_the_valid_ones() {
    let work = example("divisor");
    output_test(&work, "tests/valid_output/other", ["12", "6", "3\n"]);
    output_test(&work, "tests/invalid_output/five", ["12", "6", "5\n"]);
    work.run(&["verify"])
        .exits(0)
        .says("pass 2 tests of their own");
    work.write("tests/valid_output/other.out", "7\n")
        .write("tests/invalid_output/five.out", "4\n")
        .pair("tests/invalid_output/half", "12", "6");
    work.run(&["verify"])
        .exits(1)
        .says("other.out should be accepted, but gets WA")
        .says("five.out should be rejected, but is accepted")
        .says("half.in has no .out file");
}

#[test]
fn a_checker_that_fails_has_not_rejected() {
    let work = graphs();
    work.write("fragile.sh", "grep -q x $2 && exit 3; cmp -s $2 $3");
    output_test(&work, "tests/invalid_output/word", ["2 1\n1 2", "1", "x\n"]);
    output_test(&work, "tests/valid_output/bad", ["2 1\n1 3", "1", "1\n"]);
    work.run(&["verify", "--checker", "fragile.sh"])
        .exits(1)
        .says("word.out makes the checker fail")
        .says("valid_output/bad.in:2:3");
}

#[test]
fn those_of_a_kattis_package_get_their_own_arguments() {
    let work = example("kattis-2025");
    work.write(
        "data/invalid_input/test_group.yaml",
        "input_validator_args: ['5']",
    )
    .write("data/invalid_input/six.in", "6 1\n")
    .write("data/invalid_input/two.in", "2 1\n")
    .write(
        "data/invalid_input/two.yaml",
        "description: tight\ninput_validator_args: ['1']",
    )
    .write(
        "data/valid_output/test_group.yaml",
        "input_validator_args: ['5']\noutput_validator_args: [float_tolerance, '0.1']",
    );
    output_test(&work, "data/valid_output/near", ["1 2", "3", "3.05\n"]);
    let ran = work
        .run(&["verify"])
        .exits(0)
        .says("pass 3 tests of their own");
    assert!(!ran.out.contains("tolerance"), "{}", ran.out);
    work.write("data/invalid_input/two.yaml", "");
    work.run(&["verify"])
        .exits(1)
        .says("two.in should be invalid");
}
