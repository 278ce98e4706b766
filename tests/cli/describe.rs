//! `grader describe`.

use std::fs;

use crate::support::Workspace;

const ARRAYS: &str = "n = int(1, 5)\na = int(-2, 30)[n]\n";

/// Takes 2 to 40 numbers from -50 to 1000.
const VALIDATOR: &str = r#"#include <stdio.h>
int main(void) {
    long long n, a;
    if (scanf("%lld", &n) != 1 || n < 2 || n > 40) return 43;
    while (n--) if (scanf("%lld", &a) != 1 || a < -50 || a > 1000) return 43;
    return 42;
}"#;

fn arrays_in(folder: &str) -> Workspace {
    let work = Workspace::new();
    for (name, text) in [
        ("1.in", "3\n5 -2 9\n"),
        ("1.ans", "12\n"),
        ("2.in", "5\n7 7 1 30 4\n"),
        ("2.ans", "49\n"),
    ] {
        work.write(&format!("{folder}/{name}"), text);
    }
    work
}

fn settings(work: &Workspace) -> String {
    fs::read_to_string(work.path("problem.toml")).unwrap()
}

#[test]
fn standard_output_is_the_description_however_the_tests_were_saved() {
    let work = arrays_in("tests");
    let ran = work.run(&["describe"]).exits(0).says("from 2 tests alone");
    assert_eq!(ran.out, ARRAYS);
    work.write("tests/1.in", "\u{feff}3 \r\n5 -2 9 \r\n\r\n")
        .write("tests/2.in", "5\n7 7 1 30 4");
    assert_eq!(work.run(&["describe"]).exits(0).out, ARRAYS);
    assert!(!work.path("problem.toml").exists());
}

#[test]
fn writing_keeps_the_rest_of_the_file() {
    let key = format!("format = '''\n{ARRAYS}'''\n");
    for (before, after) in [
        ("", format!("[input]\n{key}")),
        ("# mine", format!("# mine\n\n[input]\n{key}")),
        (
            "[input] # here\n\n[limits]\ntime   = 2 # s\n",
            format!("[input] # here\n{key}\n[limits]\ntime   = 2 # s\n"),
        ),
        (
            "\u{feff}name = 'Sum'\r\n",
            format!("\u{feff}name = 'Sum'\n\n[input]\n{key}").replace('\n', "\r\n"),
        ),
    ] {
        let work = arrays_in("tests");
        work.write("problem.toml", before);
        for _ in 0..2 {
            work.run(&["describe", "--write"]).exits(0);
            assert_eq!(settings(&work), after);
        }
        work.run(&["validate"]).exits(0);
    }
}

#[test]
fn writing_replaces_no_description_and_hides_no_package() {
    let work = arrays_in("tests");
    let own = "[input]\nformat = '''\nk = int(1, 9)\nb = int(-99, 99)[k]\n'''\n";
    work.write("problem.toml", own);
    assert_eq!(work.run(&["describe"]).exits(0).out, ARRAYS);
    work.run(&["describe", "--write"]).exits(2).says("already");
    assert_eq!(settings(&work), own);

    let work = arrays_in("data/secret");
    work.write("problem.yaml", "name: Sum\n");
    work.run(&["describe"]).exits(0);
    (work.run(&["describe", "--write"]).exits(2)).says("this package's own limits");
    assert!(!work.path("problem.toml").exists());
}

#[test]
fn a_validator_settles_the_bounds() {
    let work = arrays_in("tests");
    work.write("problem.toml", "[input]\nvalidators = ['check.c']\n")
        .write("check.c", VALIDATOR);
    let ran = work.run(&["describe"]).exits(0).says("by the validators");
    assert_eq!(ran.out, "n = int(2, 40)\na = int(-50, 1000)[n]\n");
}

#[test]
fn a_validator_may_run_past_its_limits_on_what_another_refuses() {
    let trusting = r#"#include <stdio.h>
#include <unistd.h>
int main(void) {
    long long n = 0;
    if (scanf("%lld", &n) == 1 && n > 40) return ftruncate(1, 3LL << 30);
}"#;
    let work = arrays_in("tests");
    work.write("problem.toml", "[input]\nvalidators = ['a.c', 'b.c']\n")
        .write("a.c", trusting)
        .write("b.c", VALIDATOR);
    let ran = work.run(&["describe"]).exits(0);
    assert_eq!(ran.out, "n = int(2, 40)\na = int(-50, 1000)[n]\n");
    assert!(!ran.err.contains("narrower"), "{}", ran.err);

    work.write("problem.toml", "[input]\nvalidators = ['a.c']\n");
    work.run(&["describe"]).exits(0).says("narrower");
}

#[test]
fn the_end_of_a_large_test_fits_too() {
    for last in ["-77", "0.5"] {
        let work = arrays_in("tests");
        let large = format!("300000\n{}{last}\n", "12345678901234 ".repeat(299_999));
        work.write("tests/3.in", large).write("tests/3.ans", "1\n");
        work.run(&["describe", "--write"]).exits(0);
        work.run(&["validate"]).exits(0).says("3 inputs");
    }
}

#[test]
fn the_shape_of_the_answer_is_written_too() {
    let work = Workspace::new();
    work.write("tests/1.in", "3\n2\n7 9\n1\n4\n3\n6 6 8\n")
        .write("tests/1.ans", "YES\n1 2\nNO\nYES\n3 1 2\n");
    (work.run(&["describe", "--write"]).exits(0)).says("The answer to one case");
    assert!(settings(&work).contains("[output]\nformat = '''\n"));
    work.run(&["validate"]).exits(0);
}

#[test]
fn it_says_where_it_gave_up() {
    let work = arrays_in("tests");
    work.write("tests/2.in", "5\n7 \x1b[2J\n");
    let ran = work.run(&["describe", "--write"]).exits(1);
    assert!(!ran.err.contains('\x1b') && ran.out.is_empty());
    ran.says("gave up at line 2 of tests/2.in");
    assert!(!work.path("problem.toml").exists());

    let work = Workspace::new();
    work.write("problem.toml", "");
    work.run(&["describe"]).exits(2).says("no tests");
}
