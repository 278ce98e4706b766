//! `grader validate`.

use serde_json::json;

use crate::sums::{FORMAT, VALIDATOR, expect, problem};
use crate::support::Ran;

#[test]
fn a_fault_is_shown_with_its_place_variable_and_bound() {
    let space = problem(FORMAT);
    expect(&space.run(&["validate"]), 0, &["valid 1 input"]);
    space
        .write("tests/secret/big.in", "1\n3\n1 2000000000 3\n")
        .write("tests/secret/escape.in", "1\n1\n\x1b[2J\n")
        .write("tests/secret/short.in", "2\n1\n5\n");
    let ran = space.run(&["validate"]);
    assert_eq!(ran.code, 1);
    insta::assert_snapshot!(ran.out);
    assert_eq!(
        space
            .run(&["validate", "--json", "tests/secret/big.in"])
            .json()["inputs"],
        json!([{
            "file": "tests/secret/big.in", "valid": false, "line": 3, "column": 3, "variable": "a",
            "message": "a[2] is 2000000000, above its upper bound 1e9 = 1000000000", "validator": null,
        }])
    );
}

#[test]
fn files_are_read_as_editors_save_them_and_from_a_pipe() {
    let space = problem(&format!("{FORMAT}validators = ['check.c']"));
    let text = "\u{feff}1\r\n2\r\n3 4\r\n";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    (space.write("check.c", VALIDATOR).write("a b.txt", text)).write("wide.txt", wide);
    let mut command = space.command(&["validate", "a b.txt", "wide.txt", "-"]);
    expect(&Ran::of(command.write_stdin(text)), 0, &["3 inputs"]);
}

#[test]
fn standard_input_is_named_in_words_but_not_in_the_json() {
    let space = problem(FORMAT);
    let validate = |args: &[&str]| Ran::of(space.command(args).write_stdin("x\n")).exits(1);
    validate(&["validate", "-"]).says("standard input:1:1:");
    let document = validate(&["validate", "-", "--json"]).json();
    assert_eq!(document["inputs"][0]["file"], "-");
}

#[test]
fn a_validator_program_works_beside_a_format_or_without_one() {
    for start in [FORMAT, "[input]\n"] {
        let space = problem(&format!("{start}validators = ['check.c']"));
        space
            .write("check.c", VALIDATOR)
            .write("13.txt", "1\n1\n13\n");
        expect(&space.run(&["validate"]), 0, &[]);
        let said = "13.txt: the validator check.c refuses it: 13 is unlucky";
        expect(&space.run(&["validate", "13.txt"]), 1, &[said]);
        space.write("check.c", "no C at all");
        expect(&space.run(&["validate"]), 3, &["check.c cannot be built"]);
    }
}

#[test]
fn nothing_to_check_is_never_a_pass() {
    expect(
        &problem("").run(&["validate"]),
        2,
        &["does not say what a valid input is"],
    );
    let space = problem(FORMAT);
    expect(
        &space.run(&["validate", "lost.in"]),
        2,
        &["cannot read lost.in"],
    );
    expect(
        &space.run(&["validate", "tests"]),
        2,
        &["tests is a folder"],
    );
    std::fs::remove_dir_all(space.path("tests")).unwrap();
    expect(&space.run(&["validate"]), 2, &["has no tests"]);
}

#[test]
fn a_mistake_in_the_format_is_shown_at_its_line() {
    let space = problem(&FORMAT.replace("[n]", "[m]"));
    expect(&space.run(&["validate"]), 2, &["problem.toml:7:", "`m`"]);
}
