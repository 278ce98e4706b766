//! What a contestant needs of `grader test` and `grader add` between two edits.

use serde_json::json;

use crate::sums::{doubling, read};
use crate::support::{SUM_IN_C, SUM_IN_SHELL, Workspace};

#[test]
fn standard_error_is_whole_for_one_test_and_on_request() {
    let work = Workspace::with_sums();
    work.write("loud.sh", format!("seq 100 130 >&2; {SUM_IN_SHELL}"))
        .write("wrong.sh", "seq 100 130 >&2; echo 0\n");
    let is_whole = |args: &[&str]| {
        let out = work.run(&[&["test"], args].concat()).out;
        out.contains("    100\n    101\n") && out.contains("    130\n")
    };
    assert!(!is_whole(&["loud.sh"]) && !is_whole(&["wrong.sh"]));
    assert!(is_whole(&["loud.sh", "--stderr"]));
    assert!(is_whole(&["loud.sh", "--only", "sample"]));
    assert!(is_whole(&["wrong.sh", "--only", "secret/big"]));
}

#[test]
fn standard_error_in_the_json_is_bounded_and_keeps_secrets() {
    let work = Workspace::with_sums();
    work.write("loud.sh", format!("seq 100000 >&2; {SUM_IN_SHELL}"));
    let all = work
        .run(&["test", "loud.sh", "--json"])
        .exits(0)
        .each_test("stderr");
    let text = all[2].as_str().unwrap();
    assert!(text.starts_with("1\n2\n") && text.ends_with("\n100000\n"));
    assert!(text.len() < 33 * 1024 && text.contains(" bytes left out]"));
    let hidden = work.run(&["test", "loud.sh", "--json", "--hide-secrets"]);
    let hidden = hidden.each_test("stderr");
    assert!(hidden[0].is_string() && hidden[1].is_null() && hidden[2].is_null());
    let shown = work
        .run(&["test", "loud.sh", "--stderr", "--hide-secrets"])
        .out;
    assert_eq!(shown.matches("standard error:").count(), 1);
}

#[test]
fn an_input_with_no_answer_is_run_and_shown_but_never_passes() {
    let work = Workspace::with_sums();
    work.write("tests/mine.in", "40 2\n")
        .write("crash.sh", "read a b; test $a != 40 && echo $((a + b))\n");
    let ran = work.run(&["test", "sum.sh"]).exits(2);
    ran.says("output: 42")
        .says("passed 3 of 4")
        .says("mine.in: this input has no answer");
    let ran = work
        .run(&["test", "sum.sh", "--only", "mine", "--json"])
        .exits(2);
    assert_eq!(ran.json()["submissions"][0]["verdict"], "SKIP");
    assert_eq!(ran.each_test("output"), [json!("42\n")]);
    work.run(&["test", "crash.sh"])
        .exits(1)
        .says("run-time error on mine");
    work.run(&["test", "sum.sh", "--only", "secret"]).exits(0);
}

#[test]
fn a_brute_force_answers_such_an_input_and_nothing_is_written() {
    let work = Workspace::with_sums();
    work.write("tests/mine.in", "40 2\n")
        .write("odd.sh", "read a b; echo $((a + b + (a == 40)))\n")
        .write("broken.sh", "exit 4\n");
    let against = |solution, brute| work.run(&["test", solution, "--against", brute]);
    against("sum.sh", "sum.sh").exits(0).says("passed 4 of 4");
    let ran = against("odd.sh", "sum.sh").exits(1);
    ran.says("expected 42, got 43")
        .says("odd.sh --against sum.sh --only mine");
    against("sum.sh", "broken.sh")
        .exits(3)
        .says("broken.sh exited with code 4 on mine");
    assert!(!work.path("tests/mine.ans").exists());
}

#[test]
fn a_test_is_added_with_a_given_answer_or_that_of_a_brute_force() {
    let work = Workspace::with_sums();
    work.write("typed", "40 2\n")
        .write("right", "42\r\n")
        .write("wrong", "41\n");
    let add = |name, how: [&str; 2]| work.run(&["add", "typed", "--name", name, how[0], how[1]]);
    add("given", ["--answer", "right"]).exits(0);
    add("solved", ["--against", "sum.sh"]).exits(0);
    assert_eq!(read(&work, "tests/given.ans"), "42\n");
    assert_eq!(read(&work, "tests/solved.ans"), "42\n");

    work.write("solutions/accepted/sum.sh", SUM_IN_SHELL);
    add("disputed", ["--answer", "wrong"])
        .exits(1)
        .says("whose answer is from wrong");
    assert!(!work.path("tests/disputed.in").exists());
}

#[test]
fn flags_and_debug_reach_the_compiler_of_the_solution_alone() {
    let work = Workspace::with_sums();
    let guarded = |name| format!("#ifndef {name}\n#error no {name}\n#endif\n{SUM_IN_C}");
    work.write("flag.c", guarded("WIDE"))
        .write("local.c", guarded("LOCAL"));
    work.run(&["test", "flag.c"]).exits(1).says("no WIDE");
    work.run(&["test", "flag.c", "--flags", "-O0 -DWIDE"])
        .exits(0);
    work.run(&["test", "flag.c", "--flags", "-fno-such"])
        .exits(2)
        .says("--flags -fno-such:");
    work.run(&["test", "local.c"]).exits(1).says("no LOCAL");
    work.run(&["test", "local.c", "--debug"]).exits(0);
}

#[test]
fn a_debug_crash_shows_only_the_programs_own_frames() {
    let work = Workspace::with_sums();
    let source = "#include <stdlib.h>\nvoid give_up(void) {\n    abort();\n}\nint main(void) { give_up(); }\n";
    work.write("main.c", source);
    for command in [&["test", "--only", "sample"][..], &["run"]] {
        let ran = work
            .run(&[command, &["main.c", "--debug"]].concat())
            .exits(1);
        let lines = ran.out.lines().chain(ran.err.lines());
        assert_eq!(
            lines.filter(|it| it.trim().starts_with('#')).count(),
            2,
            "{ran:#?}"
        );
        ran.says("in give_up").says("main.c line 3");
    }
}

#[test]
fn a_failed_run_shows_the_warnings_that_mean_a_bug() {
    let work = Workspace::with_sums();
    let source = r#"#include <stdio.h>
int sign(long a) { if (a > 0) return 1; }
int main(void) {
    long a, b, sum, unused;
    scanf("%ld %ld", &a, &b);
    printf("%d\n", sign(a) * 0 + a + b);
    fprintf(stderr, "%ld", sum);
}"#;
    work.write("main.c", source);
    let ran = work.run(&["test", "main.c", "--json"]).exits(1).json();
    let warnings = ran["warnings"].as_array().unwrap().iter();
    let mut lines = Vec::from_iter(warnings.map(|it| it["line"].as_u64().unwrap()));
    lines.sort();
    assert_eq!(lines, [2, 6, 7]);
    work.run(&["test", "main.c"])
        .says("the compiler warns: main.c line 6: format");
    let passed = work.run(&["test", "main.c", "--only", "sample"]).exits(0);
    assert!(!passed.out.contains("warns"));
}

#[test]
fn an_interactor_can_be_named_on_the_command_line() {
    let work = doubling();
    work.write("problem.toml", "")
        .write("tests/1.in", "5\n")
        .write("tests/2.in", "200\n");
    let test = |solution| work.run(&["test", solution, "--interactor", "interactor.c"]);
    test("solutions/accepted/twice.c")
        .exits(0)
        .says("passed 2 of 2");
    test("byte.c")
        .exits(1)
        .says("--interactor interactor.c --only 2");
}
