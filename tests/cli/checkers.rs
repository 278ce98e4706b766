//! Checker programs, several passes, named files and extra sources.

use crate::support::{Ran, SUM_IN_SHELL, Workspace};

fn with_checker(script: &str, keys: &str) -> Workspace {
    let work = Workspace::new();
    let spec = format!("[limits]\ntime = 10\n[checker]\nprogram = \"check.sh\"\n{keys}");
    work.pair("my tests/a b", "1 2", "3")
        .write("problem.toml", spec)
        .write("check.sh", script);
    work
}

#[test]
fn the_report_has_the_checkers_message() {
    let work = Workspace::with_example("divisor");
    let ran = work.run(&["test", "solutions/wrong_answer/always_two.c"]);
    insta::assert_snapshot!(ran.exits(1).steady());
    assert_eq!(work.judge_script("echo 2 2", &[]).verdict_row(), "PE PE PE");
}

#[test]
fn each_protocol_gets_its_files_in_its_order() {
    let testlib = with_checker("cat \"$1\" \"$2\" \"$3\" >&2; echo $4 >&2", "args = ['x']");
    let ran = testlib.judge_script("echo out", &[]).exits(0);
    assert_eq!(ran.each_test("message"), ["1 2\nout\n3\nx"]);

    let script = "cat \"$1\" \"$2\" - >\"$3\"judgemessage.txt; exit 42";
    let ran = with_checker(script, "protocol = 'kattis'").judge_script("echo out", &[]);
    assert_eq!(ran.exits(0).each_test("message"), ["1 2\n3\nout"]);
}

#[test]
fn a_checkers_answer_gives_the_verdict_and_the_score() {
    let (kattis, cms) = ("protocol = 'kattis'", "protocol = 'cms'");
    for (keys, script, verdict, score) in [
        ("", "exit 0", "AC", 100),
        ("", "exit 1", "WA", 0),
        ("", "exit 2", "PE", 0),
        ("", "exit 3", "JE", 0),
        ("", "exit 42", "JE", 0),
        ("", "kill -SEGV $$", "JE", 0),
        ("", "echo points 30 fine >&2; exit 7", "AC", 30),
        ("", "echo points 0 >&2; exit 7", "WA", 0),
        ("", "echo points nan >&2; exit 7", "JE", 0),
        ("full_points = 4", "echo points 1 >&2; exit 7", "AC", 25),
        ("", "echo 'partially correct (1) x' >&2; exit 1", "AC", 1),
        ("", "echo 'partially correct (100)' >&2; exit 1", "WA", 0),
        ("", "seq 20000 >&2; echo points 30 >&2; exit 7", "AC", 30),
        ("", "echo n; echo 'partially correct (0) ' >&2", "WA", 0),
        ("", "echo points points_info=30 >&2; exit 7", "AC", 30),
        (cms, "echo 1.0", "AC", 100),
        (cms, "echo 1 >&2; echo 0.0", "WA", 0),
        (cms, "echo 0.25", "AC", 25),
        (cms, "echo 1; exit 1", "JE", 0),
        (kattis, "exit 42", "AC", 100),
        (
            kattis,
            "cd $3; touch {1..300}; echo 60 >score.txt; exit 42",
            "AC",
            60,
        ),
        (kattis, "exit 43", "WA", 0),
        (kattis, "exit 0", "JE", 0),
        (kattis, "echo 60 >$3/score.txt; exit 42", "AC", 60),
        (
            kattis,
            "echo .5 >$3/score_multiplier.txt; exit 42",
            "AC",
            50,
        ),
        (kattis, "echo 2 >$3/score_multiplier.txt; exit 42", "JE", 0),
        (
            kattis,
            "echo 1 | tee $3/score.txt >$3/score_multiplier.txt; exit 42",
            "JE",
            0,
        ),
        (kattis, "echo 1 >$3/nextpass.in; exit 42", "JE", 0),
    ] {
        let ran = with_checker(script, keys).judge_script(SUM_IN_SHELL, &[]);
        let result = ran.first_submission();
        assert_eq!(result["verdict"], verdict, "{script}");
        assert_eq!(result["score"], score, "{script}");
        assert_eq!(ran.code == 3, verdict == "JE", "{script}");
    }
}

#[test]
fn a_checker_that_hangs_or_does_not_build_is_the_judges_error() {
    let busy = with_checker("while ((SECONDS < 30)); do :; done", "time = '100ms'");
    let ran = busy.judge_script(SUM_IN_SHELL, &[]);
    ran.exits(3)
        .says("the checker check.sh ran past 100 ms of CPU time");

    let broken = with_checker("", "");
    broken
        .edit("problem.toml", "check.sh", "check.c")
        .write("check.c", "#include \"testlib.h\"\n");
    let ran = broken.judge_script(SUM_IN_SHELL, &[]);
    ran.exits(3)
        .says("the checker check.c cannot be built (put testlib.h beside it)");
}

#[test]
fn a_checker_cannot_write_into_the_problem() {
    let work = with_checker("", "");
    work.write(
        "check.sh",
        format!("echo x >'{}'; exit 0", work.path("planted").display()),
    );
    let result = work
        .judge_script(SUM_IN_SHELL, &[])
        .exits(0)
        .first_submission();
    assert_eq!(work.path("planted").exists(), result["sandbox"] == "none");
}

#[test]
fn a_checker_can_be_named_on_the_command_line() {
    let work = Workspace::with_sums();
    work.write("no.sh", "echo never >&2; exit 1")
        .write("yes.sh", "exit 42");
    let ran = work.run(&["test", "sum.sh", "--checker", "no.sh"]).exits(1);
    ran.says("the checker says: never").says("--checker no.sh");
    let options = ["--checker", "yes.sh", "--protocol", "kattis"];
    work.judge_script("echo 0", &options).exits(0);
}

#[test]
fn a_failure_in_a_later_pass_names_the_pass() {
    let work = Workspace::with_example("whisper");
    let ran = work.run(&["test", "solutions/wrong_answer/keeps_a_file.c"]);
    ran.exits(1)
        .says("pass 2: the checker says: 5 came back as 0");
    work.edit("problem.toml", "passes = 2", "passes = 1");
    let ran = work.run(&["test", "solutions/accepted/binary.c"]);
    ran.exits(3).says("asked for pass 2");
}

#[test]
fn named_files_take_the_place_of_the_streams() {
    let work = Workspace::with_example("named-files");
    work.judge_script("read a b <sum.in; echo $((a + b)) >sum.out", &[])
        .exits(0);
    let from_stdin = work.judge_script("read a b; echo $((a + b)) >sum.out", &[]);
    assert_eq!(from_stdin.verdict_row(), "WA WA");
    let ran = work
        .run(&["test", "solutions/wrong_answer/prints.c"])
        .exits(1);
    ran.says("it did not write sum.out")
        .says("It wrote to standard output");
    let large = work.judge_script(
        "exec head -c 2000000 /dev/zero >sum.out",
        &["--output-limit", "1"],
    );
    assert_eq!(large.verdict_row(), "OLE OLE");
}

#[test]
fn a_solution_runs_beside_the_extra_data_files() {
    let work = Workspace::new();
    work.pair("1", "", "hello")
        .write("words.txt", "hello\n")
        .write("problem.toml", "[files]\nextra = ['words.txt']\n");
    work.judge_script("cat words.txt", &[]).exits(0);
}

#[test]
fn a_driver_may_know_the_submission_by_a_name() {
    let work = Workspace::with_sums();
    let spec = "[files]\nextra = ['main.sh']\nsubmission = 'adder'\n";
    work.write("problem.toml", spec)
        .write("main.sh", ". \"${0%/*}/adder.sh\"; read a b; add $a $b\n");
    work.judge_script("add() { echo $(($1 + $2)); }", &[])
        .exits(0);
}

#[test]
fn a_checker_with_a_syntax_error_is_the_judges_failure() {
    let work = Workspace::with_sums();
    work.write("check.sh", "if then\n");
    work.run(&["test", "sum.sh", "--checker", "check.sh"])
        .exits(3);
}

#[test]
fn a_command_finds_its_script_where_the_problem_names_files() {
    let work = Workspace::with_sums();
    work.write("problem.toml", "[files]\ninput = 'input.txt'")
        .write("input.txt", "0 0\n")
        .write("named.sh", "read a b < $1; echo $((a + b))\n");
    work.run(&["test", "-c", "bash named.sh input.txt"])
        .exits(0);
}

#[test]
fn an_extra_source_does_not_replace_the_only_submitted_one() {
    let work = Workspace::with_sums();
    let driver = crate::support::SUM_IN_C.replace("a + b", "add(a, b)");
    work.write("problem.toml", "[files]\nextra = ['driver/main.c']")
        .write("driver/main.c", format!("long add(long, long);\n{driver}"))
        .write("main.c", "long add(long a, long b) { return a + b; }\n");
    work.run(&["test", "main.c"]).exits(0);
}

#[test]
fn an_output_that_a_checker_quotes_cannot_give_itself_a_score() {
    let work = with_checker("echo \"$(cat $2) is not $(cat $3)\" >&2; exit 1", "");
    for percent in [100, 1, 257] {
        let ran = work.judge_script(&format!("echo 'partially correct ({percent})'"), &[]);
        assert_eq!(ran.exits(1).verdict_row(), "WA", "{percent}");
    }
}

#[test]
fn a_cms_checker_needs_its_protocol() {
    let script = "cat $1 $2 $3 >&2; cmp -s $2 $3 && echo 1.0 || echo 0.0";
    let work = with_checker(script, "");
    let ran = work.judge_script("echo 4", &[]).exits(3);
    assert_eq!(ran.verdict_row(), "JE");
    let ran = work.run(&["test", "tried.sh"]).exits(3);
    ran.says("protocol = \"cms\"");
    let ran = work.judge_script("echo 4", &["--checker", "check.sh", "--protocol", "cms"]);
    assert_eq!(ran.exits(1).each_test("message"), ["1 2\n3\n4"]);
    work.write(
        "problem.toml",
        "[interactor]\nprogram = 'check.sh'\nprotocol = 'cms'",
    );
    let ran = work.run(&["test", "tried.sh"]).exits(2);
    ran.says("for checkers alone");
}

#[test]
fn no_program_raises_the_score_of_the_one_before_it() {
    let interactor = "[interactor]\nprogram = 'talk.sh'";
    for (checker, score) in [
        ("echo ok fine >&2", 30),
        ("echo points 80 >&2; exit 7", 30),
        ("echo points 10 >&2; exit 7", 10),
        ("exit 1", 0),
    ] {
        let work = with_checker(checker, interactor);
        work.write("talk.sh", "echo points 30 >&2; exit 7");
        let result = work.judge_script("true", &[]).first_submission();
        assert_eq!(result["score"], score, "{checker}");
    }
}

#[test]
fn a_polygon_interactor_does_not_get_the_checkers_options() {
    let work = Workspace::with_example("polygon");
    let interactor = "<interactor><source path='files/talk.sh'/></interactor></assets>";
    work.edit("problem.xml", "</assets>", interactor)
        .write("files/talk.sh", "[ $# = 3 ] || exit 3")
        .write(
            "files/check.c",
            "/* checker.group() */ int main(int count, char **words) { return count > 4 ? 0 : 3; }",
        );
    for number in 1..=4 {
        work.write(&format!("tests/{number:02}"), "6\n")
            .write(&format!("tests/{number:02}.a"), "2\n");
    }
    work.judge_script("true", &["--time-limit", "10"]).exits(0);
}

#[test]
fn folders_of_feedback_and_a_score_last_from_pass_to_pass() {
    let script = "cd $3; [ -d empty ] && grep -q 7 state/deep/n && exit 42
                  mkdir -p empty state/deep; echo 7 | tee state/deep/n >nextpass.in
                  echo .5 >score_multiplier.txt; exit 42";
    let work = with_checker(script, "protocol = 'kattis'\npasses = 2");
    let result = work.judge_script("true", &[]).exits(0).first_submission();
    assert_eq!(
        (&result["verdict"], &result["score"]),
        (&"AC".into(), &50.into())
    );
}

#[test]
fn a_kattis_validator_runs_beside_the_submitted_files() {
    let work = with_checker("cat * >&2; exit 42", "protocol = 'kattis'");
    let ran = work.judge_script("echo mine", &[]).exits(0);
    assert_eq!(ran.each_test("message"), ["echo mine"]);
}

#[test]
fn a_full_output_file_is_over_the_limit_however_the_program_ends() {
    let work = Workspace::with_example("named-files");
    let script = "trap '' XFSZ; head -c 3000000 /dev/zero >sum.out";
    let ran = work.judge_script(script, &["--output-limit", "1"]);
    assert_eq!(ran.verdict_row(), "OLE OLE");
}

#[test]
fn lines_may_end_in_a_carriage_return_alone() {
    let work = with_checker("cmp $2 $3", "");
    work.write("my tests/a b.in", "1\r2\r")
        .write("my tests/a b.ans", "2\r1\r");
    work.judge_script("tac", &[]).exits(0);
    work.judge_script("tac", &["--compare", "lines"]).exits(0);
}

#[test]
#[ignore = "needs python3 and a JDK"]
fn a_thread_that_dies_is_a_crash_unless_the_output_is_accepted() {
    let work = Workspace::new();
    work.pair("1", "late", "3")
        .pair("2", "early", "3")
        .pair("3", "caught", "3");
    let java = r#"public class Main { public static void main(String[] args) {
        new Thread(null, () -> {
            String word = new java.util.Scanner(System.in).next();
            if (word.equals("late")) System.out.println(3);
            if (word.equals("caught")) new Exception().printStackTrace();
            else throw new IllegalStateException("no");
        }, "big", 1 << 26).start(); } }"#;
    let python = "import threading, traceback\ndef main():\n word = input()\n \
                  if word == 'late': print(3)\n try: 1 / 0\n except Exception:\n  \
                  if word != 'caught': raise\n  traceback.print_exc()\n\
                  threading.Thread(target=main).start()\n";
    for (name, source) in [("Main.java", java), ("main.py", python)] {
        let ran = work.write(name, source).run(&["test", name, "--json"]);
        assert_eq!(ran.verdict_row(), "AC RE WA", "{name}");
    }
    let ran = work.run(&["test", "main.py"]).exits(1);
    ran.says("a thread died of an uncaught exception: ZeroDivisionError");
}

#[test]
fn binary_tests_keep_every_byte() {
    let work = with_checker(
        "cmp $2 $3 && [ $(wc -c <$1) = 7 ]",
        "[tests]\nbinary = true",
    );
    for name in ["my tests/a b.in", "my tests/a b.ans"] {
        work.write(name, b"\xEF\xBB\xBF\r\0\r\n");
    }
    work.judge_script("cat", &[]).exits(0);
}

#[test]
#[ignore = "needs python3"]
fn an_output_cannot_pass_for_its_checkers_crash() {
    let work = Workspace::with_sums();
    work.write(
        "check.py",
        "import sys\nsys.exit(open(sys.argv[2]).read() + ' is wrong')",
    );
    for output in [
        "Traceback (most recent call last)",
        "partially correct (100)",
    ] {
        let ran = work.judge_script(&format!("echo '{output}'"), &["--checker", "check.py"]);
        assert_eq!(ran.verdict_row(), "WA WA WA", "{output}");
    }
}

#[test]
fn a_panic_in_a_thread_is_a_crash() {
    let work = Workspace::with_sums();
    work.write(
        "main.rs",
        "fn main() { let _ = std::thread::spawn(|| panic!()).join(); }",
    );
    assert_eq!(
        work.run(&["test", "main.rs", "--json"]).verdict_row(),
        "RE RE RE"
    );
}

#[test]
fn a_checker_or_a_generator_names_its_files_without_the_graders_folders() {
    // Only a cache below /tmp is mounted aside, which a resolved path then shows.
    let cache = tempfile::tempdir_in("/tmp").unwrap();
    let work = with_checker("echo \"at $(realpath \"$0\"):1\" >&2; exit 1", "");
    work.write("sum.sh", SUM_IN_SHELL)
        .write("solutions/accepted/sum.sh", SUM_IN_SHELL);
    let run = |args: &[&str]| Ran::of(work.command(args).env("XDG_CACHE_HOME", cache.path()));
    let ran = run(&["test", "sum.sh", "--json"]).exits(1);
    assert_eq!(ran.each_test("message"), ["at check.sh:1"]);

    work.write("check.sh", "exit 0")
        .write("gen.sh", "echo \"at $(realpath \"$0\"):1\" >&2; exit 1");
    run(&["stress", "sum.sh", "--generator", "gen.sh"])
        .exits(3)
        .says("at gen.sh:1");
}
