//! `grader mutate`.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{Ran, Workspace};

/// Each case asks for the sum of its numbers that are at least 5.
const SPEC: &str = "[limits]
time = 2
[input]
format = '''
t = int(1, 20)
cases t {
    n = int(1, 50)
    a = int(0, 1e9)[n]
}
'''
";

const IN_C: &str = r#"#include <stdio.h>
int a[50];
int main(void) {
    int t, n;
    long long sum = 0;
    scanf("%d", &t);
    while (t--) {
        sum = 0;
        scanf("%d", &n);
        for (int i = 0; i < n; i++) scanf("%d", &a[i]);
        for (int i = 0; i < n; i++)
            if (a[i] >= 5) sum += a[i];
        if (sum < 0) sum = -sum;
        printf("%lld\n", sum);
    }
}
"#;

/// The clock must not end any step, however busy the machine is.
const AMPLE: [&str; 2] = ["--time=1h", "--patience=1"];

fn problem(solution: &str, source: &str) -> Workspace {
    let space = Workspace::new();
    space
        .write("problem.toml", SPEC)
        .write("tests/sample/1.in", "1\n3\n7 1 9\n")
        .write("tests/sample/1.ans", "16\n")
        .write(&format!("solutions/accepted/{solution}"), source);
    space
}

fn mutate(space: &Workspace, more: &[&str]) -> Ran {
    space.run(&[&["mutate"], &AMPLE[..], more].concat())
}

/// The mutant that has this in its changed line.
#[track_caller]
fn mutant<'a>(report: &'a Value, after: &str) -> &'a Value {
    let mut all = report["mutants"].as_array().unwrap().iter();
    let found = all.find(|it| it["after"].as_str().unwrap().contains(after));
    found.unwrap_or_else(|| panic!("no {after:?} in {report:#}"))
}

fn written(report: &Value) -> Vec<&str> {
    let tests = report["written"].as_array().unwrap().iter();
    let names = tests.flat_map(|test| test["names"].as_array().unwrap());
    names.map(|name| name.as_str().unwrap()).collect()
}

/// Holds a report on a solution that compares with `>= 5` and has a loop from 0.
fn has_each_fate(report: &Value, late_start: &str) {
    let missed = mutant(report, "> 5");
    assert_eq!(
        (&missed["status"], &missed["input"]),
        (&"missed".into(), &"1\n1\n5\n".into())
    );
    assert_eq!(
        (&missed["expected"], &missed["actual"]),
        (&"5\n".into(), &"0\n".into())
    );
    let killed = mutant(report, late_start);
    assert_eq!(
        (&killed["status"], &killed["test"]),
        (&"killed".into(), &"sample/1".into())
    );
    assert_eq!(report["not_tried"], 0);
}

#[test]
fn mutants_are_killed_missed_or_alike_and_a_second_run_repeats_nothing() {
    let space = problem("sum.c", IN_C);
    let first = mutate(&space, &["--json", "-vv"]).exits(0);
    let report = first.json();
    has_each_fate(&report, "i = 1;");
    assert_eq!(mutant(&report, "> 5")["line"], 12);
    assert_eq!(mutant(&report, "int sum")["status"], "missed");
    assert_eq!(mutant(&report, "sum <= 0")["status"], "no_difference");
    let mut all = report["mutants"].as_array().unwrap().iter();
    let unreset = all.find(|it| it["operator"] == "no_reset").unwrap();
    assert!(
        unreset["input"].as_str().unwrap().starts_with("2\n"),
        "{unreset}"
    );
    let [killed, missed] = ["killed", "missed"].map(|it| report[it].as_f64().unwrap());
    assert!((report["score"].as_f64().unwrap() - 100.0 * killed / (killed + missed)).abs() < 0.01);
    assert!(!space.path("tests/secret").exists());

    let second = mutate(&space, &["--json", "-vv", "-j1", "--min-score", "99%"]).exits(1);
    assert_eq!(second.json()["score"], report["score"]);
    // A run that a busy machine held up is not kept.
    let runs = |ran: &Ran| ran.err.matches("ran sum.c for").count();
    assert!(
        runs(&second) * 20 < runs(&first),
        "{} of {}",
        runs(&second),
        runs(&first)
    );
    assert!(!second.err.contains("built sum.c"));

    mutate(&space, &["--min-score", "0.1"])
        .exits(0)
        .says("missed  accepted/sum.c:12  a comparison off by one - if (a[i] >= 5) sum += a[i]; + if (a[i] > 5) sum += a[i]; wrong answer on this input: 1 1 5 the answer: 5 its output: 0")
        .says("no difference found:");
}

#[test]
fn written_tests_kill_the_missed_and_reach_the_bounds_and_nothing_is_overwritten() {
    let space = problem("sum.c", IN_C);
    space
        .write(
            "solutions/wrong_answer/short.c",
            IN_C.replace("a[i] >= 5", "a[i] >= 5 && i < 49"),
        )
        .write("tests/secret/largest-max-values.in", "1\n1\n6\n")
        .write("tests/secret/largest-max-values.ans", "6\n");
    let report = mutate(
        &space,
        &["--write", "--max-tests=6", "--json", "--min-score=100"],
    )
    .exits(0)
    .json();
    assert!((1..=6).contains(&written(&report).len()), "{report:#}");
    assert!(written(&report).contains(&"secret/largest"), "{report:#}");
    assert!(
        report["wrong_solutions"][0]["test"].is_string(),
        "{report:#}"
    );
    assert_eq!(
        fs::read(space.path("tests/secret/largest-max-values.in")).unwrap(),
        b"1\n1\n6\n"
    );
    let verified = space.run(&["verify"]).exits(0);
    assert!(
        !verified.out.contains("no test reaches"),
        "{}",
        verified.out
    );
    let after = mutate(&space, &["--json"]).exits(0).json();
    assert_eq!(
        (&after["missed"], &after["score"]),
        (&0.into(), &100.0.into())
    );
}

#[test]
fn no_test_is_one_that_an_accepted_solution_disputes_or_that_makes_verify_fail() {
    let space = problem("a.c", IN_C);
    let crashing = IN_C
        .replace("while (t--)", "if (t == 20) return 1; while (t--)")
        .replace("a[i] >= 5", "a[i] >= 5 && a[i] != 123456");
    space
        .write(
            "solutions/accepted/b.c",
            IN_C.replace("sum += a[i]", "sum += a[i] + (n == 50)"),
        )
        .write("solutions/wrong_answer/crashing.c", crashing)
        .write(
            "problem.toml",
            format!("reference = 'accepted/a.c'\n{SPEC}"),
        );
    // The wrong solution's one failure so far comes after the new tests.
    fs::remove_dir_all(space.path("tests")).unwrap();
    space
        .write("tests/zz.in", "1\n1\n123456\n")
        .write("tests/zz.ans", "123456\n");
    let ran = mutate(&space, &["--write", "--json", "--max-mutants=4"])
        .exits(0)
        .says("the accepted solution accepted/b.c gets WA on this valid input")
        .says("since `verify` would fail: wrong_answer/crashing.c gets RE on it");
    assert!(!written(&ran.json()).is_empty());
    space.run(&["verify"]).exits(0);
}

#[test]
fn a_written_test_lands_in_each_group_that_it_fits() {
    let space = problem("sum.c", IN_C);
    let groups = "[[groups]]\nname = 'small'\npoints = 30\nbounds = 'n = 1..5'\n[[groups]]\nname = 'full'\npoints = 70\n";
    space.write("problem.toml", format!("{SPEC}{groups}"));
    let report = mutate(&space, &["--write", "--json", "--max-mutants=4"])
        .exits(0)
        .json();
    let names = BTreeSet::from_iter(written(&report));
    let has = |name: &str| names.iter().any(|it| it.ends_with(name));
    assert!(has("full/largest") && !has("small/largest"), "{names:?}");
    assert!(
        has("small/largest-of-small") && has("full/largest-of-small"),
        "{names:?}"
    );
    space.run(&["verify"]).exits(0);
}

#[test]
fn a_kattis_package_gets_only_tests_that_its_validator_takes() {
    let validator = r#"#include <stdio.h>
int main(void) {
    int t, n, a;
    if (scanf("%d", &t) != 1 || t < 1 || t > 20) return 43;
    while (t--) {
        if (scanf("%d", &n) != 1 || n < 1 || n > 50) return 43;
        while (n--) if (scanf("%d", &a) != 1 || a < 0 || a > 1000 || a == 6) return 43;
    }
    return scanf(" %*c") == EOF ? 42 : 43;
}"#;
    let space = Workspace::new();
    space
        .write("problem.yaml", "name: Sum\n")
        .write(".timelimit", "2\n")
        .write("data/sample/1.in", "2\n3\n7 1 9\n2\n0 8\n")
        .write("data/sample/1.ans", "16\n8\n")
        .write("data/sample/2.in", "1\n4\n20 1 1 3\n")
        .write("data/sample/2.ans", "20\n")
        .write("submissions/accepted/sum.c", IN_C);
    mutate(&space, &["--write"])
        .exits(2)
        .says("no description or validator");
    space.write("input_validators/check.c", validator);
    let report = mutate(&space, &["--write", "--json"]).exits(0).json();
    assert!(
        mutant(&report, "> 5")["test"]
            .as_str()
            .unwrap()
            .starts_with("secret/")
    );
    assert!(report["inferred_description"].is_string());
    space.run(&["validate"]).exits(0);
    space.run(&["verify"]).exits(0);
}

#[test]
fn a_mutant_that_does_not_compile_counts_for_nothing_and_spoils_no_other() {
    // There is no `max`, and a label cannot stand twice in a function.
    let source = IN_C
        .replace("int a[50];", "int a[50];\nint min(int x, int y) { return x < y ? x : y; }\nstruct { int (*min)(int, int); } own = {min};")
        .replace("sum += a[i];", "sum += own.min(a[i], a[i]);")
        .replace("scanf(\"%d\", &a[i]);", "{ read: scanf(\"%d\", &a[i]); }");
    let space = problem("sum.c", &source);
    let report = mutate(&space, &["--json"]).exits(0).json();
    assert_eq!(mutant(&report, "own.max")["status"], "not_compiled");
    assert_eq!(report["not_compiled"], 1);
    has_each_fate(&report, "i = 1; i < n; i++) { read");
}

#[test]
fn what_cannot_be_measured_is_refused() {
    let space = problem("sum.c", IN_C);
    mutate(&space, &["--min-score", "101"])
        .exits(2)
        .says("up to 100%");
    space.write("tests/sample/1.ans", "17\n");
    mutate(&space, &[])
        .exits(3)
        .says("accepted/sum.c gets WA on sample/1");
    fs::remove_dir_all(space.path("solutions")).unwrap();
    mutate(&space, &[]).exits(2).says("no accepted solution");
    space.write("solutions/accepted/sum.sh", "echo 17\n");
    mutate(&space, &[])
        .exits(2)
        .says("only C, C++, Rust, Java and Python");
}

#[test]
fn ctrl_c_keeps_what_was_found() {
    let space = problem("sum.c", IN_C);
    let model = space.command(&["mutate", "--write", "--json", "-v", "--time=1h"]);
    let mut child = Command::new(model.get_program())
        .args(model.get_args())
        .envs(
            model
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        )
        .current_dir(space.path(""))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap());
    assert!(
        (&mut log)
            .lines()
            .any(|line| line.unwrap().contains("round 2:"))
    );
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let drain = std::thread::spawn(move || log.read_to_end(&mut Vec::new()));
    let output = child.wait_with_output().unwrap();
    drain.join().unwrap().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["interrupted"], true);
    assert!(
        report["missed"].as_u64() > Some(0) && !written(&report).is_empty(),
        "{report:#}"
    );
    space.run(&["verify"]).exits(0);
}

/// Also checks that the mutants shared a build, where `most_builds` is fewer than they are.
fn mutates(name: &str, source: &str, late_start: &str, most_builds: usize) {
    let ran = mutate(&problem(name, source), &["--json", "-vv"]).exits(0);
    has_each_fate(&ran.json(), late_start);
    assert!(!ran.err.contains("do not compile together"), "{}", ran.err);
    let log = Vec::from_iter(
        ran.err
            .lines()
            .filter(|line| line.contains("compiling a mutant alone")),
    );
    assert!(log.len() <= most_builds, "{log:?}");
}

#[test]
fn rust_is_mutated() {
    let source = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    for line in text.lines().skip(2).step_by(2) {
        let a: Vec<i64> = line.split(' ').map(|word| word.parse().unwrap()).collect();
        let mut sum = 0;
        for i in 0..a.len() {
            if a[i] >= 5 { sum += a[i]; }
        }
        println!("{sum}");
    }
}"#;
    mutates("sum.rs", source, "1..a.len()", 0);
}

#[test]
#[ignore = "needs g++"]
fn cpp_is_mutated_through_its_loop_macros() {
    let source = r#"#include <cstdio>
#define rep(i, a, b) for (int i = a; i < (b); ++i)
typedef long long ll;
int main() {
    int t, n, a;
    scanf("%d", &t);
    while (t--) {
        scanf("%d", &n);
        ll sum = 0;
        rep(i, 0, n) if (scanf("%d", &a), a >= 5) sum += a;
        printf("%lld\n", (long long)sum);
    }
}"#;
    mutates("sum.cpp", source, "rep(i, 1, n)", 1);
}

#[test]
#[ignore = "needs a JDK"]
fn java_is_mutated() {
    let source = "public class Sum {
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        for (int t = in.nextInt(); t != 0; t--) {
            int n = in.nextInt();
            long sum = 0;
            for (int i = 0; i < n; i++) {
                int a = in.nextInt();
                if (a >= 5) sum += a;
            }
            System.out.println(sum);
        }
    }
}";
    mutates("Sum.java", source, "i = 1", 0);
}

#[test]
#[ignore = "needs python3"]
fn python_is_mutated() {
    let source = "for _ in [0] * int(input()):
    n, a = int(input()), list(map(int, input().split()))
    print(sum(a[i] for i in range(n) if a[i] >= 5))
";
    mutates("sum.py", source, "range(1, n)", 3);
}

#[test]
fn an_input_is_grown_where_large_draws_break_a_rule_of_the_validator() {
    let validator = r#"#include <stdio.h>
int main(void) {
    int length = 0, last = 0, letter;
    for (; (letter = getchar()) >= 'a' && letter <= 'c'; last = letter)
        if (letter == last || ++length > 2000) return 1;
    return length == 0 || letter != '\n' || getchar() != EOF;
}"#;
    let solution = "#include <stdio.h>\nint main(void) { int n = 0; while (getchar() > 10) n++; printf(\"%d\\n\", n); }";
    let space = Workspace::new();
    space
        .write("problem.toml", "[input]\nvalidators = ['valid.c']")
        .write("valid.c", validator)
        .write("solutions/accepted/length.c", solution)
        .pair("tests/sample/1", "abcab", "5")
        .pair("tests/sample/2", "cb", "2");
    let report = mutate(&space, &["--write", "--json"]).exits(0).json();
    let sizes = report["written"].as_array().unwrap().iter();
    let longest = sizes.map(|test| test["bytes"].as_u64()).max();
    assert!(longest > Some(Some(1000)), "{report}");
}
