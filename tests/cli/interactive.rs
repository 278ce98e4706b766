//! Solutions that talk with an interactor.

use crate::support::Workspace;

/// Accepts the line `yes`, and nothing else.
const WANTS_YES: &str = "echo ready; read word; [ \"$word\" = yes ] && exit 42; exit 43";

/// Several tests, so that a race would show.
fn with_interactor(script: &str, keys: &str) -> Workspace {
    let work = Workspace::new();
    for number in 1..=6 {
        work.write(&format!("tests/{number}.in"), format!("{number}\n"));
    }
    let spec = format!("[interactor]\nprogram = 'talk.sh'\nprotocol = 'kattis'\n{keys}");
    work.write("problem.toml", spec).write("talk.sh", script);
    work
}

#[test]
fn a_failure_shows_the_end_of_the_dialogue() {
    let work = Workspace::with_example("guess-kattis");
    work.write(
        "seven.sh",
        "for guess in $(seq 7); do echo $guess; read; done",
    );
    let ran = work.run(&["test", "seven.sh", "--only", "secret/top"]);
    insta::assert_snapshot!(ran.exits(1).steady());
}

#[test]
fn a_checker_judges_the_log_of_a_testlib_interactor() {
    let work = Workspace::with_example("guess-testlib");
    let ran = work.run(&["test", "solutions/wrong_answer/counting.c", "--json"]);
    let messages = [
        "found in 3 guesses",
        "found in 12 guesses",
        "too many guesses",
    ];
    assert_eq!(ran.each_test("message"), messages);
    assert_eq!(ran.verdict_row(), "AC WA WA");
}

#[test]
fn the_verdict_does_not_depend_on_who_exits_first() {
    let slow = format!("sleep 0.2; {WANTS_YES}");
    for (solution, verdict) in [
        ("echo yes", "AC"),
        ("read; echo yes; read; exit 0", "AC"),
        // Rejected, and then it fails on the end of its input, or at once, or runs on.
        ("read; echo no; read || exit 1", "WA"),
        ("echo no; exit 1", "WA"),
        ("echo no; sleep 20", "WA"),
        ("exit 0", "WA"),
        // The interactor rejects only the silence that the failure left.
        ("exit 1", "RE"),
        ("exec >&-; sleep 0.4; exit 1", "RE"),
        ("echo yes; exit 1", "RE"),
        ("echo yes; sleep 0.2; exit 1", "RE"),
    ] {
        for interactor in [WANTS_YES, &slow] {
            let ran = with_interactor(interactor, "").judge_script(solution, &["-j6"]);
            assert_eq!(
                ran.verdict_row(),
                [verdict; 6].join(" "),
                "{solution} / {interactor}"
            );
        }
    }
}

#[test]
fn an_interactor_outlives_a_solution_that_stops_listening() {
    let work = with_interactor("seq 100000; read word || exit 43; exit 42", "");
    assert_eq!(
        work.judge_script("exit 0", &["--only", "1"]).verdict_row(),
        "WA"
    );
}

#[test]
fn a_deadlock_is_reported_with_a_hint_about_flushing() {
    let work = with_interactor(WANTS_YES, "");
    let unflushed =
        "#include <stdio.h>\nint main(void) { puts(\"yes\"); while (getchar() != EOF); }";
    work.write("unflushed.c", unflushed);
    let ran = work.run(&["test", "unflushed.c", "--only", "1", "--time-limit", "1"]);
    ran.exits(1)
        .says("TLE")
        .says("deadlock")
        .says("Flush after each line");
}

#[test]
fn a_solution_is_not_charged_for_the_interactors_time() {
    let work = with_interactor(&format!("sleep 0.7; {WANTS_YES}"), "");
    let options = [
        "--only",
        "1",
        "--time-limit",
        "200ms",
        "--wall-limit",
        "300ms",
    ];
    work.judge_script("read; echo yes", &options).exits(0);
}

#[test]
fn a_solution_is_charged_for_its_own_sleep() {
    let work = with_interactor("while read word; do echo ok; done; exit 42", "");
    for solution in [
        "for i in $(seq 20); do sleep 0.4; echo next; read; done",
        "for i in $(seq 200); do sleep 0.04; echo next; read; done",
        "exec >&-; sleep 9",
    ] {
        let ran = work.judge_script(solution, &["--only", "1", "--wall-limit", "400ms"]);
        assert_eq!(ran.each_test("cause"), ["wall_time"], "{solution}");
    }
}

#[test]
fn endless_questions_end_as_too_slow() {
    let ponders = "while read; do for ((i = 0; i < 3000; i++)); do :; done; echo no; done; exit 43";
    let work = with_interactor(ponders, "time = '500ms'");
    let asks = "while ((SECONDS < 60)); do echo is it; read; done";
    let ran = work.judge_script(asks, &["--only", "1"]);
    assert_eq!(ran.exits(1).each_test("cause"), ["endless_dialogue"]);
}

#[test]
fn an_interactor_that_fails_is_the_judges_error() {
    for script in ["exit 0", "kill -SEGV $$", "read; exit 7"] {
        let ran =
            with_interactor(script, "").judge_script("echo yes; read; exit 1", &["--only", "1"]);
        assert_eq!(ran.exits(3).verdict_row(), "JE", "{script}");
    }
    let deaf = with_interactor("sleep 30", "");
    let ran = deaf.judge_script("echo yes; read", &["--only", "1", "--time-limit", "1"]);
    ran.exits(3).says("hung without reading or answering");
}

#[test]
fn passes_may_be_interactive() {
    let script = "cat \"$1\"; read word; echo $word >>$3/judgemessage.txt
                  [ $word = 2 ] && echo 10 >$3/nextpass.in; exit 42";
    let work = with_interactor(script, "passes = 2");
    let ran = work.judge_script("read n; echo $((n * 2))", &["--only", "1"]);
    assert_eq!(ran.exits(0).each_test("message"), ["2\n20"]);
}

#[test]
fn a_solution_that_never_reads_is_to_blame_for_the_interactor_that_it_blocks() {
    let work = with_interactor("read word; seq 1000000; exit 43", "");
    let ran = work.judge_script("seq 1000000", &["--only", "1", "--time-limit", "2"]);
    assert_eq!(ran.verdict_row(), "TLE");
}

#[test]
fn a_solution_that_asks_without_reading_is_not_told_to_flush() {
    for pause in ["sleep 0.001", ":"] {
        let work = with_interactor(
            &format!("while read; do {pause}; echo no; done; exit 43"),
            "",
        );
        work.write("asks.sh", "yes ask | head -c 1G");
        let options = ["--time-limit", "2", "--wall-limit", "2"];
        let ran = work.run(&[&["test", "asks.sh", "--only", "1"], &options[..]].concat());
        let ran = ran.exits(1).says("does not read the interactor's replies");
        assert!(!ran.out.contains("Flush"), "{}", ran.out);
    }
}

#[test]
fn the_output_limit_holds_for_what_the_interactor_does_not_read() {
    let options = ["--only", "1", "--output-limit", "1"];
    let floods = "echo yes; head -c 160M /dev/zero";
    let ran = with_interactor(WANTS_YES, "").judge_script(floods, &options);
    assert_eq!(ran.verdict_row(), "OLE");
    let reads_all = with_interactor("cat >/dev/null; exit 42", "");
    let ran = reads_all.judge_script("head -c 3M /dev/zero", &options);
    assert_eq!(ran.verdict_row(), "AC");
}
