//! Kattis and DOMjudge packages.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::{SUM_IN_SHELL, Workspace};

const NEW: &str = "problem_format_version: 2025-09\n";

fn package(yaml: &str) -> Workspace {
    let work = Workspace::new();
    work.write("problem.yaml", yaml)
        .write(".timelimit", "10\n")
        .pair("data/sample/1", "1 2", "3")
        .pair("data/secret/1", "2 2", "4");
    work
}

#[test]
fn tests_run_in_the_order_of_their_names() {
    let work = package("");
    for name in ["10", "2", "1-b", "a/1", "B", "my test", ".hidden"] {
        work.pair(&format!("data/secret/{name}"), "1 1", "2");
    }
    work.write("data/invalid_input/1.in", "x");
    let ran = work.judge_script(SUM_IN_SHELL, &[]).exits(0);
    let names = ["1", "1-b", "10", "2", "B", "a/1"].map(|name| format!("secret/{name}"));
    assert_eq!(ran.each_test("name")[1..], names);
    assert_eq!(ran.each_test("public")[..2], [true, false]);
    ran.says("data/secret/my test.in is skipped");
}

#[test]
fn flags_are_inherited_and_replaced_key_by_key() {
    let work = package("validator_flags: float_tolerance 0.1\n");
    work.pair("data/sample/1", "1.05 yes", "1 YES")
        .pair("data/secret/1", "1.05 yes", "1 YES")
        .pair("data/secret/deep/1", "1.05 yes", "1 YES")
        .pair("data/secret/own", "1.05 yes", "1 YES")
        .write(
            "data/secret/testdata.yaml",
            "output_validator_flags: case_sensitive\n",
        )
        .write("data/secret/deep/testdata.yaml", "on_reject: continue\n")
        .write("data/secret/own.yaml", "output_validator_args: []\n");
    assert_eq!(work.judge_script("cat", &[]).verdict_row(), "AC WA WA AC");
}

#[test]
fn an_output_validator_is_found_wherever_a_version_keeps_it() {
    let script = "echo $4 $5 >$3/judgemessage.txt; exit 42";
    for (yaml, file) in [
        ("validation: custom\n", "output_validators/v.sh"),
        ("validation: custom\n", "output_validators/v/v.sh"),
        (NEW, "output_validator/v.sh"),
        (NEW, "output_validator/v/v.sh"),
        (NEW, "output_validators/v/v.sh"),
    ] {
        let work = package(yaml);
        work.write(file, script).write(
            "data/secret/test_group.yaml",
            "output_validator_args: [no, 007]\n",
        );
        let ran = work.judge_script("echo wrong", &[]).exits(0);
        assert_eq!(
            ran.each_test("message"),
            [json!(null), json!("no 007")],
            "{file}"
        );
    }
}

#[test]
fn every_legacy_validator_must_accept_and_one_may_build_itself() {
    let work = package("validation: custom\n");
    let build =
        "#!/bin/sh\nprintf '#!/bin/sh\\ngrep -q 3 && exit 42; exit 43' >run; chmod +x run\n";
    work.write("output_validators/a.sh", "exit 42")
        .write("output_validators/b/build", build);
    assert_eq!(work.judge_script(SUM_IN_SHELL, &[]).verdict_row(), "AC WA");
}

#[test]
fn the_type_makes_the_validator_an_interactor() {
    for yaml in [
        "validation: custom interactive\n",
        &format!("{NEW}type: [interactive]\n"),
    ] {
        let work = package(yaml);
        work.write(
            "output_validator/v.sh",
            "cat $1; read n; [ $n = $(cat $2) ] && exit 42; exit 43",
        );
        work.judge_script(SUM_IN_SHELL, &[]).exits(0);
        work.judge_script("echo 3", &[]).exits(1);
    }
}

#[test]
fn a_run_gets_its_arguments_its_files_and_the_includes_with_their_constants() {
    let work = package(&format!("{NEW}constants:\n  n: {{value: 5, word: five}}\n"));
    work.pair("data/sample/1", "", "5 five {{m}} {{n}}")
        .pair("data/secret/1", "", "own {{n}} arg")
        .write("data/secret/1.yaml", "args: [arg]\n")
        .write("data/secret/1.files/given.txt", "own\n")
        .write("include/default/given.txt", "{{n}} {{n.word}} {{m}}\n")
        .write("include/cpp/given.txt", "for another language\n");
    work.judge_script("cat given.txt; echo '{{n}}' $1", &[])
        .exits(0);
}

#[test]
fn limits_and_languages_hold() {
    let work = package(&format!(
        "{NEW}limits:\n  memory: 100\n  code: 1\nlanguages: [bash]\n"
    ));
    let limits = work
        .judge_script(SUM_IN_SHELL, &[])
        .exits(0)
        .first_submission()["limits"]
        .clone();
    assert_eq!(
        [&limits["memory_kib"], &limits["output_kib"]],
        [102_400, 8192]
    );
    let long = work.judge_script(&"# filler\n".repeat(200), &[]);
    long.exits(1).says("this problem takes 1 KiB at most");
    work.write("a.c", "int main(void) {}");
    work.run(&["test", "a.c"]).exits(1).says("takes only shell");
}

#[test]
fn domjudges_files_give_the_time_limit() {
    let work = Workspace::new();
    work.write(
        "domjudge-problem.ini",
        "\u{feff}name='Sum'\r\ntimelimit = '7.5'\r\n",
    )
    .write("a.in", "1 2\n")
    .write("a.out", "3\n");
    let time = || {
        work.judge_script(SUM_IN_SHELL, &[])
            .exits(0)
            .first_submission()["limits"]["cpu_ms"]
            .clone()
    };
    assert_eq!(time(), 7500);
    work.write(".timelimit", "6");
    assert_eq!(time(), 6000);
    work.write("problem.yaml", "limits:\n  time_limit: 5\n");
    assert_eq!(time(), 5000);
    work.run(&["test", "tried.sh"])
        .says("the 5 s in problem.yaml is used");
}

#[test]
fn a_time_limit_is_inferred_once_from_the_accepted_submissions() {
    let work = Workspace::new();
    work.write(
        "problem.yaml",
        format!("{NEW}limits:\n  time_resolution: 7\n"),
    )
    .pair("data/secret/1", "1 2", "3");
    work.judge_script(SUM_IN_SHELL, &[])
        .exits(0)
        .says("states no time limit");

    work.write("submissions/accepted/sum.sh", SUM_IN_SHELL);
    let ran = work.run(&["verify", "--json"]).exits(0);
    assert_eq!(ran.first_submission()["limits"]["cpu_ms"], 7000);

    // With so large a factor, no two measurements would give the same limit.
    let fine = "limits:\n  time_multiplier: 100000\n  time_resolution: 0.001\n";
    work.write("problem.yaml", fine);
    let limit =
        || work.judge_script(SUM_IN_SHELL, &[]).first_submission()["limits"]["cpu_ms"].as_u64();
    let first = limit();
    assert!(first > Some(7000));
    assert_eq!(limit(), first);
    work.write(
        "submissions/accepted/sum.sh",
        format!("for i in $(seq 50000); do :; done; {SUM_IN_SHELL}"),
    );
    assert!(limit() > first);
}

#[test]
fn legacy_folders_ask_for_a_verdict_and_newer_ones_for_each_test() {
    for (yaml, code) in [("", 0), (NEW, 1)] {
        let work = package(yaml);
        work.write("submissions/accepted/sum.sh", SUM_IN_SHELL)
            .write(
                "submissions/wrong_answer/both.sh",
                "read a b; echo 0; exit $((a - 1))",
            );
        let ran = work.run(&["verify"]).exits(code);
        assert_eq!(
            ran.out.contains("on secret/1, but gets RE"),
            code == 1,
            "{}",
            ran.out
        );
    }
}

#[test]
fn submissions_yaml_adds_and_replaces_rules() {
    let work = package(NEW);
    let check = "read n; echo got $n >$3/judgemessage.txt; [ $n = $(cat $2) ] && exit 42; exit 43";
    work.write("output_validator/v.sh", check)
        .write("submissions/accepted/two/a.sh", "exit 1")
        .write("submissions/accepted/two/b.sh", SUM_IN_SHELL)
        .write(
            "submissions/wrong_answer/both.sh",
            "read a b; echo 0; exit $((a - 1))",
        )
        .write("submissions/own/three.sh", "echo 3");
    let rules = "accepted/two: {entrypoint: b.sh}\nwrong_answer: {permitted: [WA, RTE]}\n\
                 own/{three,four}.*:\n  message: got 3\n  sample: {permitted: [AC]}\n  \
                 secret/*: {required: [WA]}\n";
    for (old, new, code, words) in [
        ("", "", 0, "passed"),
        (
            "wrong_answer:",
            "wrong_answer/*:",
            1,
            "on secret/1, but gets RE",
        ),
        ("got 3", "Got 3", 1, "should make the checker say `Got 3`"),
        (
            "required: [WA]",
            "required: [TLE]",
            1,
            "should get TLE on some test",
        ),
        (
            "secret/*",
            "secrets",
            0,
            "`secrets` in submissions.yaml matches no test",
        ),
        ("message", "mesage", 2, "did you mean `message`?"),
        ("[AC]", "[OK]", 2, "write a list from AC, WA, TLE and RTE"),
    ] {
        work.write("submissions/submissions.yaml", rules.replace(old, new));
        work.run(&["verify"]).exits(code).says(words);
    }
}

#[test]
fn a_comment_may_name_a_submissions_verdicts() {
    let work = package("");
    work.write(
        "submissions/mixed/a.sh",
        "# @EXPECTED_RESULTS@: CORRECT, RUN-ERROR\nexit 1",
    )
    .write(
        "submissions/mixed/b.c",
        "// @EXPECTED_RESULTS@: CORRECT,COMPILER-ERROR\nnot C",
    );
    assert_eq!(
        work.run(&["verify", "--json"]).exits(0).standings(),
        ["a.sh RE 0", "b.c CE 0"]
    );
    work.edit("submissions/mixed/a.sh", "RUN-ERROR", "TIMELIMIT");
    work.run(&["verify"])
        .exits(1)
        .says("should get AC or TLE, but gets RE");
}

#[test]
fn what_changes_no_verdict_is_skipped_with_a_notice() {
    let work = package("colour: red\n");
    work.write("submissions/accepted/sum.sh", SUM_IN_SHELL)
        .write("submissions/accepted/a.out", b"\x7fELF")
        .write("submissions/accepted/sum.ml", "let () = ()")
        .write("submissions/acepted/sum.sh", SUM_IN_SHELL)
        .write("input_validators/v.viva", "<x>;")
        .write("problem_statement/problem.tex", "");
    let ran = work.run(&["verify"]).exits(0);
    ran.says("submissions/accepted/a.out, submissions/accepted/sum.ml")
        .says("the folder acepted names no verdict (is it accepted?)")
        .says("the validator input_validators/v.viva is skipped")
        .says("problem_statement")
        .says("the key `colour`");
    work.run(&["validate"]).exits(3).says("no validator");
    assert_eq!(
        work.run(&["test", "submissions/accepted/sum.sh"])
            .exits(0)
            .err,
        ""
    );
}

#[test]
fn what_would_change_a_verdict_is_refused_by_name() {
    let (spec, group) = ("problem.yaml", "data/secret/testdata.yaml");
    for (file, text, words) in [
        (
            spec,
            "type: submit-answer",
            "submit-answer problems are not supported",
        ),
        (
            spec,
            "problem_format_version: 2031-01",
            "2031-01 is not supported",
        ),
        (spec, "validaton: custom", "did you mean `validation`?"),
        (spec, "timelimit: 1", "`timelimit`: this key is not known"),
        (spec, "limits: {memroy: 1}", "did you mean `memory`?"),
        (
            spec,
            "limits: {memory: lots}",
            "`limits.memory`: write a size",
        ),
        (spec, "validation: custom", "needs its own output validator"),
        (spec, "validator_flags: sorted", "no flag `sorted`"),
        (
            spec,
            &format!("constants: {{{}: 1}}", "n".repeat(201)),
            "a name may have 200 bytes",
        ),
        (spec, "name: [", "this is not YAML"),
        (spec, &"[".repeat(100_000), "this is not YAML"),
        (spec, "just words", "`key: value`"),
        (group, "grading: custom", "custom graders are not supported"),
        (group, "grader_flags: median", "no flag `median`"),
        (
            group,
            "static_validation_score: 5",
            "static validators are not supported",
        ),
        (
            "domjudge-problem.ini",
            "special_compare = float",
            "`special_compare` is not supported",
        ),
        (
            spec,
            "checker: check.cpp",
            "`checker`: this key is not known",
        ),
        (
            "domjudge-problem.ini",
            "memlimit = 1000",
            "`memlimit` is not known",
        ),
        (
            "domjudge-problem.ini",
            "special_run = talk",
            "`special_run` is not supported",
        ),
        (".timelimit", "soon", ".timelimit: write a time"),
        ("data/secret/2.in", "1 1", "has no answer"),
    ] {
        package("")
            .write(file, text)
            .judge_script(SUM_IN_SHELL, &[])
            .exits(2)
            .says(words);
    }
}

#[test]
fn a_link_works_inside_the_package_and_is_refused_out_of_it() {
    let (work, other) = (package(""), Workspace::new());
    other.write("private", "1 2\n");
    symlink("../sample", work.path("data/secret/again")).unwrap();
    assert_eq!(
        work.judge_script(SUM_IN_SHELL, &[]).verdict_row(),
        "AC AC AC"
    );
    for (target, words) in [
        (other.path("private"), "leads out of the package"),
        ("..".into(), "leads to a folder that holds it"),
        ("gone".into(), "leads nowhere"),
    ] {
        symlink(target, work.path("data/secret/2.in")).unwrap();
        work.run(&["test", "tried.sh"]).exits(2).says(words);
        std::fs::remove_file(work.path("data/secret/2.in")).unwrap();
    }
}

#[test]
fn a_validator_may_link_to_a_header_that_a_contest_shares() {
    let (work, contest) = (package(NEW), Workspace::new());
    contest.write("shared.h", "#define ACCEPTED 42\n");
    let source = "#include \"shared.h\"\nint main(void) { return ACCEPTED; }";
    work.write("output_validator/v.c", source);
    symlink(
        contest.path("shared.h"),
        work.path("output_validator/shared.h"),
    )
    .unwrap();
    work.judge_script("true", &[]).exits(0);
}

#[test]
fn a_submission_is_timed_only_on_the_tests_that_it_must_finish() {
    let work = Workspace::new();
    let slow = "read a b; while ((a == 2 && SECONDS < 25)); do :; done; echo $((a + b))";
    let rules =
        "slow:\n  sample: {use_for_time_limit: lower}\n  secret: {use_for_time_limit: upper}\n";
    work.write("problem.yaml", NEW)
        .pair("data/sample/1", "1 2", "3")
        .pair("data/secret/1", "2 2", "4")
        .write("submissions/slow/a.sh", slow)
        .write("submissions/submissions.yaml", rules);
    work.run(&["verify"])
        .exits(0)
        .says("the time limit of 1 s is inferred");
}

#[test]
fn tests_that_another_tool_has_yet_to_generate_are_missed_aloud() {
    let work = Workspace::new();
    work.write("problem.yaml", NEW)
        .write("generators/generators.yaml", "")
        .pair("data/sample/1", "1 2", "3");
    work.judge_script(SUM_IN_SHELL, &[])
        .says("data/secret has no tests");
}

#[test]
fn each_validator_gets_its_groups_arguments() {
    for name in ["kattis-legacy", "kattis-2025"] {
        let work = Workspace::with_example(name);
        work.run(&["validate"]).exits(0);
        work.write("data/secret/1-small/ones.in", "11 1\n");
        work.run(&["validate"])
            .exits(1)
            .says("data/secret/1-small/ones.in");
    }
}

#[test]
fn a_package_takes_new_tests_and_a_stress_test() {
    let work = Workspace::with_example("kattis-legacy");
    work.write("new.txt", "3 4\n");
    work.run(&["add", "--name", "secret/1-small/seven", "new.txt"])
        .exits(0);
    let answer = std::fs::read_to_string(work.path("data/secret/1-small/seven.ans"));
    assert_eq!(answer.unwrap(), "7\n");
    work.write("gen.sh", "echo 2000000000 $((1000000000 + $1 % 100))");
    let ran = work.run(&[
        "stress",
        "submissions/partially_accepted/int.c",
        "--generator",
        "gen.sh",
    ]);
    ran.exits(1).says("WA");
}

#[test]
fn arguments_and_constants_arrive_as_they_were_written() {
    let constants = "constants: {a: 1e9, b: 100000000000000000000, c: {value: 0.10}}\n";
    let work = package(&format!("{NEW}{constants}"));
    let wanted = "1e9 100000000000000000000 0.10";
    work.pair("data/sample/1", "", wanted)
        .pair("data/secret/1", "", &format!("{wanted} 1.50 1e3 0x10 1e9"))
        .write(
            "data/secret/test_group.yaml",
            "args: [1.50, 1e3, 0x10, {{a}}]\n",
        )
        .write("submissions/accepted/a.sh", "echo {{a}} {{b}} {{c}} $@");
    work.run(&["verify"]).exits(0);
    work.run(&["test", "submissions/accepted/a.sh"]).exits(0);
}

#[test]
fn settings_that_would_grow_without_end_are_refused() {
    let constant = |n: u32| format!("  c{n}: '{}'\n", format!("{{{{c{}}}}}", n + 1).repeat(20));
    let nested = format!("constants:\n{}", String::from_iter((0..9).map(constant)));
    let large = format!("constants: {{a: {}}}", "x".repeat(100_000));
    let group = "data/secret/test_group.yaml";
    for (yaml, file, text, words) in [
        (
            nested.as_str(),
            group,
            "hint: '{{c0}}'".into(),
            "constants are not filled into each other",
        ),
        (
            &large,
            group,
            "# {{a}}\n".repeat(50_000),
            "its constants add more than the limit",
        ),
        (
            &large,
            "include/default/a.txt",
            "{{a}}".repeat(50_000),
            "its constants add more than the limit",
        ),
        (
            &large,
            group,
            "args: ['{{a}}']".into(),
            "`args`: it is longer than the limit",
        ),
        (
            "",
            "submissions/submissions.yaml",
            format!("? '{}'\n: {{}}", "*a".repeat(200_000)),
            "a pattern may have 1000 bytes",
        ),
    ] {
        let work = package(yaml);
        work.write(file, text).run(&["verify"]).exits(2).says(words);
    }
}

#[test]
fn the_validators_flags_may_have_their_groups_name_in_problem_yaml() {
    let work = package("output_validator_flags: float_absolute_tolerance 0.5\n");
    assert_eq!(work.judge_script("echo 3.25", &[]).verdict_row(), "AC WA");
}

#[test]
fn a_package_of_samples_alone_says_so() {
    let work = Workspace::new();
    work.write("problem.yaml", "limits: {time_limit: 10}")
        .pair("data/sample/1", "1 2", "3")
        .write("submissions/accepted/sum.sh", SUM_IN_SHELL);
    work.run(&["verify"]).says("there are no secret tests");
}

#[test]
fn a_source_that_names_its_verdict_is_judged_wherever_it_lies() {
    for (settings, file) in [
        ("domjudge-problem.ini", "bad.sh"),
        ("domjudge-problem.ini", "submissions/bad.sh"),
        ("notes.txt", "bad.sh"),
    ] {
        let work = Workspace::new();
        work.write(settings, "timelimit = 10\n")
            .pair("1", "1 2", "3")
            .write(file, "# @EXPECTED_RESULTS@: CORRECT\necho 4");
        let ran = work.run(&["verify", "--json"]).exits(1);
        assert_eq!(ran.standings(), ["bad.sh WA 0"]);
    }
}
