//! The wrong outputs that `verify` tries on a checker.

use crate::support::{Ran, Workspace};

const READ: &str = "out=($(cat $2)); ans=($(cat $3))\n";
const SAME_TOKENS: &str = "[ \"${out[*]}\" = \"${ans[*]}\" ]";

/// The problem asks for the numbers from 1 to n, twice, on two lines.
fn with_checker(script: &str) -> Workspace {
    let work = Workspace::new();
    work.pair("tests/1", "2", "1 2\n1 2")
        .pair("tests/2", "3", "1 2 3\n1 2 3")
        .write(
            "solutions/accepted/twice.sh",
            "read n; seq -s' ' $n; seq -s' ' $n",
        )
        .write("check.sh", format!("{READ}{script}"))
        .write(
            "problem.toml",
            "[limits]\ntime = 10\n[checker]\nprogram = 'check.sh'",
        );
    work
}

fn verify(script: &str) -> Ran {
    with_checker(script).run(&["verify"])
}

#[test]
fn a_checker_that_accepts_anything_is_a_fault() {
    let work = with_checker("exit 0");
    let ran = work.run(&["verify"]).exits(1);
    ran.says("the checker check.sh accepts an empty output (test 1)")
        .says("unrelated text")
        .says("another test's output");
    std::fs::remove_dir_all(work.path("solutions")).unwrap();
    work.run(&["verify"]).says("accepts an empty output");
}

#[test]
fn a_checker_that_stops_at_the_shorter_file_is_a_fault() {
    let zip = "for ((i = 0; i < ${#out[@]} && i < ${#ans[@]}; i++)); do
                 [ ${out[i]} = ${ans[i]} ] || exit 1; done";
    let ran = verify(zip).exits(1).says("cut before its last line");
    let ran = ran.says("cut before its last token").says("padded");
    assert!(!ran.out.contains("unrelated"), "{}", ran.out);
}

#[test]
fn smaller_holes_are_named_and_pass() {
    for (script, words) in [
        (
            "[ ${#out[@]} = ${#ans[@]} ]",
            "unrelated values in the right layout (test 1)",
        ),
        (
            "[[ ${out[*]} = ${ans[*]}* ]]",
            "accepts an output padded with an extra line",
        ),
        (
            "cmp -s $2 $3",
            "rejects a right output without its last newline",
        ),
        (
            &format!("[ -s $2 ] || exit 3; {SAME_TOKENS}"),
            "fails on an empty output",
        ),
    ] {
        verify(script).exits(0).says(words);
    }
}

#[test]
fn a_sound_checker_gets_no_remark() {
    let any_order = "cmp -s <(printf '%s\\n' ${out[@]} | sort) <(printf '%s\\n' ${ans[@]} | sort)";
    let scores = format!("{SAME_TOKENS} && n=50 || n=1; echo points $n >&2; exit 7");
    let any_longer = "grep -q '[^1-3 ]' $2 && exit 1; [ ${#out[@]} -ge ${#ans[@]} ]";
    for script in [SAME_TOKENS, any_order, &scores, any_longer] {
        let ran = verify(script);
        assert!(!ran.out.contains("the checker"), "{script}\n{}", ran.out);
    }
}

#[test]
fn an_accepted_solution_gives_the_right_output_where_the_answer_is_none() {
    let work = with_checker("[ \"${out[0]}\" = 1 ]");
    work.write("tests/1.ans", "")
        .write("tests/2.ans", "a hint\n");
    let ran = work.run(&["verify"]).exits(0);
    ran.says("accepts an output cut before its last line (test 1)");
}

#[test]
fn a_checker_that_cannot_be_built_is_named_with_no_solution_to_try() {
    let work = Workspace::new();
    work.pair("tests/1", "2", "1 2")
        .write("check.c", "#include \"testlib.h\"\n")
        .write("problem.toml", "[checker]\nprogram = 'check.c'");
    let ran = work.run(&["verify"]).exits(3);
    ran.says("check.c cannot be built (put testlib.h beside it)");
}
