//! What a problem can allow or ask of beginners' programs.

use crate::support::{Ran, SUM_IN_C, Workspace};

const CHATTY: &str =
    "printf 'Enter a: Enter b: '; read a b; echo \"The sum is $((a + b)).\"; exit ${CODE:-0}\n";

fn problem(settings: &str) -> Workspace {
    let work = Workspace::with_sums();
    work.write("chatty.sh", CHATTY);
    set(&work, settings);
    work
}

fn set(work: &Workspace, settings: &str) {
    work.write("problem.toml", format!("{settings}\n[limits]\ntime = 10\n"));
}

fn verdict(work: &Workspace, name: &str, source: &str) -> String {
    let ran = work.write(name, source).run(&["test", name, "--json"]);
    let verdict = &ran.json()["submissions"][0]["verdict"];
    verdict.as_str().unwrap().to_owned()
}

fn diff(expected: &str, actual: &str, mode: &str) -> Ran {
    let work = Workspace::new();
    work.write("answer", expected).write("output", actual);
    work.run(&["diff", "answer", "output", "--compare", mode])
}

#[test]
fn the_report_names_the_mode_that_then_accepts_the_prompts() {
    let work = problem("");
    let ran = work.run(&["test", "chatty.sh"]).exits(1);
    ran.says("Only prompts or extra words")
        .says("mode = \"numbers\"");
    work.run(&["test", "chatty.sh", "--compare", "contains"])
        .exits(0);
    set(&work, "[checker]\nmode = \"numbers\"");
    work.run(&["test", "chatty.sh"]).exits(0);
    assert_eq!(verdict(&work, "minus.sh", &CHATTY.replace('+', "-")), "WA");
}

#[test]
fn each_mode_keeps_a_readable_report() {
    let menu = "Menu\n1) add\n2) take\n3) halve\n4) quit\nChoice?\nValue?\nThe result is 41\n";
    let cases = [
        ("12\n7\n", "Area: 12\nThe sum is 8.\n", "numbers"),
        ("4000000000\n", "sum = -294967296\n", "numbers"),
        ("3\n", "Enter 2 numbers: 3\n", "numbers"),
        ("3 4\n", "first: 3\nsecond: none\n", "numbers"),
        ("3\n", "three\n", "numbers"),
        ("3\n", "3\nagain? 0\n", "numbers"),
        ("NO\n", "YES\n", "numbers"),
        ("42\n", menu, "contains"),
        ("even 4\n", "4 is even\n", "contains"),
        ("Even\n", "It is even\n", "contains"),
        ("3\n", "", "contains"),
        ("^Menu$\n[Rr]esult\\D+42\n", menu, "regex"),
        ("3\n", "Enter a: Enter b: The sum is 3.\n", "tokens"),
    ];
    let reports = cases.map(|(expected, actual, mode)| {
        format!("-- {mode}\n{}", diff(expected, actual, mode).exits(1).out)
    });
    insta::assert_snapshot!(reports.join("\n"));
}

#[test]
fn a_broken_pattern_is_the_problems_fault() {
    diff("(3\n", "3\n", "regex")
        .exits(2)
        .says("line 1 of the answer");
    let work = problem("[checker]\nmode = \"regex\"");
    work.run(&["test", "chatty.sh"]).exits(0);
    work.write("tests/sample/1.ans", "(3\n");
    let ran = work.run(&["test", "chatty.sh"]).exits(3);
    assert!(!ran.says("unclosed group").out.contains("sandbox failed"));
}

#[test]
fn an_exit_code_can_be_ignored_and_a_crash_cannot() {
    let work = problem("");
    let returns = SUM_IN_C.replace("; }", "; return 1; }");
    assert_eq!(verdict(&work, "one.c", &returns), "RE");
    work.run(&["test", "one.c"]).says("ignore_exit_code");
    set(&work, "ignore_exit_code = true");
    assert_eq!(verdict(&work, "one.c", &returns), "AC");
    assert_eq!(verdict(&work, "wrong.sh", "echo 0; exit 1"), "WA");
    let aborts = SUM_IN_C.replace("; }", "; fflush(stdout); __builtin_abort(); }");
    assert_eq!(verdict(&work, "abort.c", &aborts), "RE");
    assert_eq!(
        verdict(&work, "child.sh", "sh -c 'kill -SEGV $$'\nexit $?"),
        "RE"
    );
    assert_eq!(verdict(&work, "panic.rs", "fn main() { panic!() }"), "RE");
    set(&work, "");
    assert_eq!(verdict(&work, "one.c", &returns), "RE");
}

#[test]
#[ignore = "needs python3"]
fn an_uncaught_exception_is_no_exit_code() {
    let work = problem("ignore_exit_code = true");
    let sum = "print(sum(map(int, input().split())))\n";
    assert_eq!(verdict(&work, "exits.py", &format!("{sum}exit(1)")), "AC");
    assert_eq!(verdict(&work, "reads.py", &format!("{sum}input()")), "RE");
}

#[test]
fn a_problem_chooses_its_languages() {
    let work = problem("languages = [\"C\", \"c++\"]");
    work.run(&["test", "sum.sh"])
        .exits(1)
        .says("takes only c, cpp");
    assert_eq!(verdict(&work, "sum.c", SUM_IN_C), "AC");
    set(&work, "languages = [\"pyton\"]");
    work.run(&["test", "sum.c"])
        .exits(2)
        .says("did you mean `python`");
    set(&work, "languages = []");
    work.run(&["test", "sum.c"])
        .exits(2)
        .says("name a language");
}

#[test]
fn flags_reach_the_compiler_of_their_language() {
    let work = problem("");
    let careless = SUM_IN_C.replace("long a,", "long unused, a,");
    assert_eq!(verdict(&work, "sum.c", &careless), "AC");
    set(
        &work,
        "[flags]\nc = \"-Wall -Werror\"\nrust = [\"--edition\", \"2015\"]\nshell = \"-u\"",
    );
    assert_eq!(verdict(&work, "sum.c", &careless), "CE");
    assert_eq!(
        verdict(&work, "old.rs", "fn main() { let async = 0; }"),
        "WA"
    );
    assert_eq!(verdict(&work, "unset.sh", "echo $nothing"), "RE");
    work.run(&["test", "sum.sh"]).exits(0);
}

#[test]
fn a_flag_that_the_toolchain_refuses_is_not_the_submissions_fault() {
    let work = problem("[flags]\nc = \"-Wno such\"\nshell = \"--nonsense\"");
    work.write("sum.c", SUM_IN_C);
    work.run(&["test", "sum.c"]).exits(3).says("`-Wno such`");
    work.run(&["test", "sum.sh"])
        .exits(3)
        .says("with the flags `--nonsense`");
}

#[test]
fn points_set_what_a_problem_is_worth() {
    let work = problem("points = 6");
    work.write("small.sh", "read a b; echo $(((a + b) % 100))");
    let scores = |more: &[&str]| {
        let json = work
            .run(&[&["test", "small.sh", "--json"], more].concat())
            .json();
        ["score", "max_score"].map(|key| json["submissions"][0][key].as_f64().unwrap())
    };
    assert_eq!(scores(&[]), [4.0, 6.0]);
    assert_eq!(scores(&["--only", "secret"]), [3.0, 6.0]);
    let groups =
        "[[groups]]\nname = \"sample\"\npoints = 1\n[[groups]]\nname = \"secret\"\npoints = 3";
    set(&work, &format!("points = 10\n{groups}"));
    assert_eq!(scores(&[]), [2.5, 10.0]);
    set(&work, "points = -1");
    work.run(&["test", "sum.sh"])
        .exits(2)
        .says("write points from 0");
}

#[test]
fn stored_grades_follow_each_key() {
    let work = Workspace::new();
    work.write("sums/tests/1.in", "1 2\n")
        .write("sums/tests/1.ans", "3\n");
    work.write("class/ada.sh", format!("CODE=1\n{CHATTY}"));
    let lenient = "ignore_exit_code = true\nchecker.mode = \"numbers\"\n";
    for (settings, verdict, score) in [
        (String::new(), "RE", 0.0),
        ("ignore_exit_code = true\n".into(), "WA", 0.0),
        (lenient.into(), "AC", 100.0),
        (format!("{lenient}points = 5\n"), "AC", 5.0),
        (format!("{lenient}flags.shell = \"-n\"\n"), "WA", 0.0),
        (format!("{lenient}languages = [\"c\"]\n"), "CE", 0.0),
    ] {
        work.write("sums/problem.toml", format!("{settings}limits.time = 10\n"));
        let ran = work.run(&["grade", "class", "-p", "sums", "--out", "out", "--json"]);
        let record = &ran.json()["submissions"][0];
        assert_eq!(record["verdict"], verdict, "{settings}");
        assert_eq!(record["score"].as_f64(), Some(score), "{settings}");
    }
}

#[test]
fn an_export_keeps_each_key_or_refuses_it_by_name() {
    let work = Workspace::new();
    work.write("sums/tests/secret/1.in", "1 2\n")
        .write("sums/tests/secret/1.ans", "3\n");
    let export = |settings: &str| {
        work.write("sums/problem.toml", settings);
        work.run(&["export", "-p", "sums", "--to", "kattis", "out"])
    };
    export("ignore_exit_code = true")
        .exits(2)
        .says("`ignore_exit_code`");
    export("flags.c = \"-Wall\"").exits(2).says("[flags]");
    export("checker.mode = \"contains\"")
        .exits(2)
        .says("`contains`");
    export("points = 7\nlanguages = [\"c\"]").exits(0);
    work.write("sum.c", SUM_IN_C).write("chatty.sh", CHATTY);
    let ran = work.run(&["test", "sum.c", "-p", "out", "--json"]).exits(0);
    assert_eq!(ran.json()["submissions"][0]["score"].as_f64(), Some(7.0));
    work.run(&["test", "chatty.sh", "-p", "out"])
        .says("takes only c");
}

#[test]
fn a_reference_writes_answers_under_the_same_rules() {
    let work = Workspace::new();
    let settings = "ignore_exit_code = true\nchecker.mode = \"regex\"\nlimits.time = 10\n";
    work.write("problem.toml", settings)
        .write("new.txt", "1 2\n")
        .write(
            "solutions/accepted/sum.sh",
            "read a b; echo \"($a+$b=$((a + b))\"; exit 1",
        );
    work.run(&["add", "--name", "1", "new.txt"]).exits(0);
    assert_eq!(work.text_of("tests/1.ans"), "^\\(1\\+2=3$\n");
    work.run(&["test", "solutions/accepted/sum.sh"]).exits(0);
}
