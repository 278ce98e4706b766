//! Problems of Hydro.

use super::sum_but_for;
use crate::support::{SUM_IN_SHELL, Workspace};

/// An export. The first stem's input is `1 1`, and so on. In the settings, `@a` is the files of `a`.
fn export(stems: &[&str], settings: &str) -> Workspace {
    let (work, mut settings) = (Workspace::new(), settings.to_owned());
    for (stem, n) in stems.iter().zip(1..) {
        work.pair(
            &format!("p/testdata/{stem}"),
            &format!("{n} {n}"),
            &(n + n).to_string(),
        );
        settings = settings.replace(
            &format!("@{stem}"),
            &format!("input: {stem}.in, output: {stem}.ans"),
        );
    }
    work.write("p/problem.yaml", "pid: P1\ntitle: Sum\ntag: [easy]\n")
        .write("p/testdata/config.yaml", format!("time: 9s\n{settings}\n"));
    work
}

#[test]
fn names_alone_give_the_subtasks_and_whole_points() {
    let work = export(&["a1", "a2", "a10"], "");
    assert_eq!(work.judge_on_p(&sum_but_for("1")).outcome(), "WA AC AC: 67");
    let work = export(&["s1-1", "s1-2", "s2_1"], "");
    assert_eq!(work.judge_on_p(&sum_but_for("2")).outcome(), "AC WA AC: 50");
    let work = export(&["s1-1", "s2-1"], "subtasks: [{id: 2, score: 90}]");
    assert_eq!(work.judge_on_p(&sum_but_for("1")).outcome(), "WA AC: 90");

    std::fs::remove_file(work.path("p/testdata/config.yaml")).unwrap();
    let limits = &work.judge_on_p(":").first_submission()["limits"];
    assert_eq!(
        [&limits["cpu_ms"], &limits["memory_kib"]],
        [1000, 256 * 1024]
    );
    work.write("p/testdata/s2-2.in", "1 1\n");
    work.judge_on_p(":")
        .exits(2)
        .says("s2-2.in: this input has no answer");
}

#[test]
fn subtasks_have_types_and_may_need_others() {
    let settings = "subtasks:\n- {id: 1, score: 10, if: [3], cases: [{@a}]}\n\
        - {id: 2, score: 30, type: sum, cases: [{@b, score: 20}, {@c}]}\n\
        - {id: 3, type: max, cases: [{@d, score: 5}, {@e}]}";
    let work = export(&["a", "b", "c", "d", "e"], settings);
    for (bad, score) in [("0", 100), ("1", 90), ("2", 80), ("3", 90), ("5", 35)] {
        let ran = work.judge_on_p(&sum_but_for(bad));
        assert_eq!(ran.first_submission()["score"], score, "{bad}");
    }
}

#[test]
fn a_partial_score_does_not_meet_a_need() {
    let settings = "checker_type: syzoj\nchecker: check.sh\n\
        subtasks: [{cases: [{@a}]}, {if: [1], cases: [{@b}]}]";
    let work = export(&["a", "b"], settings);
    work.write(
        "p/testdata/check.sh",
        "cmp -s user_out answer && echo 100 || echo 50",
    );
    assert_eq!(
        work.judge_on_p(&sum_but_for("1")).first_submission()["score"],
        25
    );
}

#[test]
fn a_case_has_its_own_limits_until_an_option_sets_one_for_all() {
    let settings = "time_limit_rate: {bash: 2}\ncases: [{@a, time: 100}, {@b, memory: 32m}, {@c}]";
    let work = export(&["a", "b", "c"], settings);
    let source = "#include <stdio.h>\n#include <time.h>\nvolatile char big[48 << 20];\n\
        int main(void) { int a; if (!scanf(\"%d\", &a)) return 1;\n\
        for (int at = 0; at < sizeof big; at += 1024) big[at] = 1;\n\
        while (a != 2 && clock() < CLOCKS_PER_SEC / 4);\nprintf(\"%d\", a + a); }\n";
    work.write("a.c", source);
    let test = |options: &[&str]| work.run(&[&["test", "-p", "p", "a.c"], options].concat());
    test(&[])
        .says("The limit is 100 ms")
        .says("The limit is 32 MiB");
    assert_eq!(test(&["--json"]).verdict_row(), "TLE MLE AC");
    assert_eq!(
        test(&["--json", "--time-limit", "9"]).verdict_row(),
        "AC MLE AC"
    );
    let ran = work.judge_on_p(SUM_IN_SHELL);
    assert_eq!(ran.first_submission()["limits"]["cpu_ms"], 18000);
}

#[test]
fn a_checker_is_called_as_its_type_says() {
    let has = |input, output, answer| {
        format!("grep -q '1 1' {input} && grep -q 7 {output} && grep -q 2 {answer}")
    };
    for (kind, checker, outcome) in [
        (
            "testlib",
            has("$1", "$2", "$3") + " && echo ok fine >&2",
            "AC: 40",
        ),
        (
            "testlib",
            "echo wrong answer but code 0 >&2".into(),
            "WA: 0",
        ),
        ("testlib", "echo points 0.25 >&2; exit 7".into(), "AC: 10"),
        (
            "testlib",
            "echo points 50 half >&2; exit 7".into(),
            "AC: 20",
        ),
        (
            "testlib",
            "echo FAIL bad answer >&2; exit 3".into(),
            "JE: 0",
        ),
        (
            "lemon",
            has("$1", "$2", "$3") + " && echo $(($4 - 10)) > $5 && echo hm > $6",
            "AC: 30",
        ),
        ("lemon", "echo 0 > $5".into(), "WA: 0"),
        ("lemon", "true".into(), "JE: 0"),
        ("hustoj", has("$1", "$3", "$2"), "AC: 40"),
        ("hustoj", "exit 9".into(), "WA: 0"),
        ("qduoj", "[ $# = 2 ] && grep -q 7 $2".into(), "AC: 40"),
        (
            "syzoj",
            has("input", "user_out", "answer") + " && grep -q echo code && cat share",
            "AC: 4",
        ),
        ("kattis", "grep -q 7 && exit 42".into(), "AC: 40"),
    ] {
        let settings = format!(
            "checker_type: {kind}\nchecker: {{file: check.sh, lang: auto}}\n\
             judge_extra_files: [share]\nsubtasks: [{{score: 40, cases: [{{@a}}]}}]"
        );
        let work = export(&["a"], &settings);
        work.write("p/testdata/check.sh", &checker)
            .write("p/testdata/share", "10\n");
        assert_eq!(
            work.judge_on_p("echo 7").outcome(),
            outcome,
            "{kind} {checker}"
        );
    }
}

#[test]
fn testlib_is_asked_for_and_may_come_from_a_library() {
    let work = export(&["1"], "checker_type: testlib\nchecker: chk.c");
    work.write(
        "p/testdata/chk.c",
        "#include \"testlib.h\"\nint main(void) { ACCEPT; }\n",
    );
    work.judge_on_p(SUM_IN_SHELL)
        .exits(3)
        .says("cannot be built (put testlib.h beside it)");

    let config = format!(
        "[languages.c]\nlibraries = ['{}']\n",
        work.path("headers").display()
    );
    work.write(".config/grader/config.toml", config).write(
        "headers/testlib.h",
        "#include <stdio.h>\n#define ACCEPT fputs(\"ok\\n\", stderr)\n",
    );
    work.judge_on_p(SUM_IN_SHELL).exits(0);
}

#[test]
fn comparisons_and_stock_checkers_need_no_program() {
    for (settings, right, wrong) in [
        ("", r"2 \n\n", " 2"),
        ("checker_type: strict", "2", r"2 \n"),
        ("checker_type: testlib\nchecker: rcmp4", "2.0001", "2.001"),
    ] {
        let work = export(&["1"], settings);
        work.judge_on_p(&format!("printf '{right}'")).exits(0);
        work.judge_on_p(&format!("printf '{wrong}'")).exits(1);
    }
}

#[test]
fn named_files_languages_and_an_interactor() {
    let work = export(
        &["1"],
        "filename: sum\nuser_extra_files: [one]\nlangs: [bash, cc.cc14o2]",
    );
    work.write("p/testdata/one", "1\n")
        .write("a.c", "int main(void) {}");
    work.judge_on_p("read a b < sum.in; echo $((a + $(cat one))) > sum.out")
        .exits(0);
    work.run(&["test", "-p", "p", "a.c"])
        .exits(1)
        .says("takes only cpp, shell");

    let work = export(&[], "type: interactive\ninteractor: talk.sh");
    let interactor = "cat $1; read n; [ $n = 5 ] && echo ok >&2 || echo wrong answer >&2";
    work.write("p/testdata/talk.sh", interactor)
        .write("p/testdata/1.in", "2 3\n");
    work.judge_on_p(SUM_IN_SHELL).exits(0);
    work.judge_on_p(&sum_but_for("2")).exits(1);
}

#[test]
fn test_data_alone_opens_too_with_its_settings_above_it_or_in_config_ini() {
    let work = Workspace::new();
    work.pair("p/data/a", "1 1", "2")
        .pair("p/data/b", "2 2", "4");
    let cases = "time: 9000ms\r\ncases:\r\n- input: A.in\r\n  output: a.ans\r\n";
    work.write("p/config.yml", format!("\u{feff}{cases}"));
    let ran = work.judge_on_p(SUM_IN_SHELL).exits(0);
    assert_eq!(ran.says("data/b.in").outcome(), "AC: 100");

    std::fs::remove_file(work.path("p/config.yml")).unwrap();
    work.write(
        "p/data/Config.ini",
        "2\r\na.in|a.ans|9|30|65536\r\nb.in|b.ans|9|70\r\n",
    );
    assert_eq!(work.judge_on_p(&sum_but_for("1")).outcome(), "WA AC: 70");
}

#[test]
fn what_cannot_be_judged_is_refused_by_name() {
    for (settings, words) in [
        ("type: communication", "problems of type communication"),
        ("type: submit_answer", "submit_answer"),
        ("redirect: system/1", "`redirect`"),
        ("multi_pass: 2", "`multi_pass`"),
        ("checker_type: other", "`checker_type`: write one of"),
        ("checker_type: testlib", "`checker`: name its source"),
        ("checker_type: testlib\nchecker: caseicmp", "caseicmp"),
        (
            "checker_type: testlib\nchecker: compile.sh",
            "the variables that Hydro sets",
        ),
        ("user_extra_files: [compile.sh]", "as compile.sh does"),
        ("memroy: 5m", "did you mean `memory`"),
        ("subtasks: [{if: [7], cases: [{@1}]}]", "names subtask7"),
        ("subtasks: [{if: [1], cases: [{@1}]}]", "form a circle"),
        (
            "subtasks: [{cases: [{@1, weight: 2}]}]",
            "`subtasks[1].cases[1].weight`",
        ),
        ("cases: [{input: none.in}]", "none.in is not among"),
    ] {
        let work = export(&["1"], settings);
        work.write("p/testdata/compile.sh", "printenv \"HYDRO_TESTCASE\"");
        work.judge_on_p(SUM_IN_SHELL).exits(2).says(words);
    }
}
