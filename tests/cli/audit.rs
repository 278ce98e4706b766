//! What `grader verify` says of the tests and of the time limit.

use serde_json::json;

use crate::sums::{FORMAT, expect, problem, solution};
use crate::support::Workspace;

#[test]
fn an_invalid_input_is_a_fault() {
    let space = problem(FORMAT);
    space
        .write("tests/big.in", "1\n1\n2000000000\n")
        .write("tests/big.ans", "2000000000\n");
    expect(
        &space.run(&["verify"]),
        1,
        &["fault: tests/big.in:3:1: a[1] is 2000000000"],
    );
}

#[test]
fn duplicates_unreached_bounds_and_catching_tests_are_told_and_still_pass() {
    let space = problem(FORMAT);
    space
        .write("tests/copy.in", "1\r\n2\r\n3 4 \r\n\r\n")
        .write("tests/copy.ans", "7\n")
        .write("tests/low.in", "1\n1\n-1000000000\n")
        .write("tests/low.ans", "-1000000000\n")
        .write(
            "solutions/wrong_answer/absolute.c",
            solution("sum = llabs(sum)"),
        )
        .write("solutions/wrong_answer/last.c", solution("sum = a[i]"));
    let ran = space.run(&["verify", "--json"]);
    let report = &ran.json()["problems"][0];
    assert_eq!(ran.code, 0);
    assert_eq!(
        report["warnings"],
        json!([
            "sample/1 and copy are duplicates: they have the same input",
            "no test reaches the upper bound t = 20, nor the upper bound n = 1000, nor the upper bound a = 1e9",
        ])
    );
    assert_eq!(
        report["notes"][0],
        "wrong_answer/absolute.c is caught by only low"
    );
    assert_eq!(
        report["notes"][1],
        "wrong_answer/last.c is caught by 2 tests: sample/1 and copy"
    );
    assert_eq!(report["suggested_time_limit_ms"], 1000);

    let part = space.run(&["verify", "--only", "low", "--json"]).json();
    assert_eq!(part["problems"][0]["warnings"], json!([]));
}

#[test]
fn the_suggested_limit_keeps_out_a_solution_that_is_meant_to_be_too_slow() {
    let space = problem("[limits]\ntime = 5");
    space.write(
        "solutions/time_limit_exceeded/slow.c",
        solution("spin(0.25)"),
    );
    let said = [
        "suggested time limit: 250 ms (it is 5 s)",
        "time_limit_exceeded/slow.c, takes",
    ];
    expect(&space.run(&["verify"]), 1, &said);
}

#[test]
fn a_partial_solution_that_times_out_counts_as_too_slow() {
    let space = problem("[limits]\ntime = '400ms'\nwall = 60");
    space
        .write("tests/big.in", "1\n1\n70\n")
        .write("tests/big.ans", "70\n")
        .write(
            "solutions/partially_accepted/slow.c",
            solution("if (a[i] == 70) spin(0.7)"),
        );
    let said = [
        "suggested time limit: 250 ms",
        "too-slow one, partially_accepted/slow.c",
    ];
    expect(&space.run(&["verify"]), 0, &said);
}

#[test]
fn a_language_with_its_own_limit_shows_its_time_and_what_that_counts_as() {
    let space = problem("[limits]\ntime = 1\n[limits.c]\ntime = 4");
    space.write("solutions/accepted/sum.c", solution("spin(0.2)"));
    let note = space.run(&["verify", "--json"]).exits(0).json()["problems"][0]["notes"].to_string();
    let pattern = r"takes (\d+) ms, which counts as (\d+) ms since its language has 4 s";
    let found = regex::Regex::new(pattern)
        .unwrap()
        .captures(&note)
        .expect(&note);
    let [measured, counted] = [1, 2].map(|group| found[group].parse::<u32>().unwrap());
    assert!(
        measured >= 400 && (measured / 4).abs_diff(counted) <= 1,
        "{note}"
    );
}

/// A package that states no time limit. So large a factor shows any new measurement in the limit.
fn untimed_package(yaml: &str, solution: &str) -> Workspace {
    let work = Workspace::new();
    let limits = "limits:\n  time_multiplier: 100000\n  time_resolution: 0.001\n";
    work.write("problem.yaml", format!("{yaml}\n{limits}"))
        .pair("data/secret/1", "1", "1")
        .pair("data/secret/2", "2", "2")
        .write("submissions/accepted/same.sh", solution);
    work
}

#[test]
fn a_limit_is_inferred_again_after_an_edit_to_an_answer_a_checker_or_an_interactor() {
    // Its slow test is reached only once the first one passes.
    let solution = "read n; [ $n = 2 ] && for i in {1..50000}; do :; done; echo $n\n";
    let (program, accepts) = ("output_validators/v/v.sh", "cat $1; read n; exit 42");
    for (yaml, file, before, after) in [
        ("", "data/secret/1.ans", "7\n", "1\n"),
        ("validation: custom", program, "exit 43", "exit 42"),
        (
            "validation: custom interactive",
            program,
            "exit 43",
            accepts,
        ),
    ] {
        let work = untimed_package(yaml, solution);
        let limit = |text: &str| {
            let ran = work.write(file, text).judge_script("read n; echo $n", &[]);
            ran.first_submission()["limits"]["cpu_ms"].as_u64().unwrap()
        };
        let first = limit(before);
        assert_eq!(limit(before), first, "{yaml}");
        assert!(limit(after) > first, "{yaml}");
    }
}

#[test]
fn a_long_wait_for_an_inferred_limit_is_announced() {
    let work = untimed_package("", "read n; [ $n = 2 ] && sleep 2; echo $n\n");
    let ran = work.judge_script("read n; echo $n", &[]).exits(0);
    assert!(
        ran.err
            .contains("timing the solutions to find a time limit"),
        "{ran:#?}"
    );
}

#[test]
fn no_class_is_graded_under_a_limit_that_could_not_be_inferred() {
    let (work, class) = (untimed_package("", ""), Workspace::new());
    std::fs::remove_file(work.path("submissions/accepted/same.sh")).unwrap();
    work.write("submissions/accepted/broken.c", "int main(");
    class.write("class/ann.sh", "read n; echo $n\n");
    let problem = work.path("").display().to_string();
    let grade = |more: &[&str]| {
        class.run(&[&["grade", "-p", &problem, "class", "--out", "out"], more].concat())
    };
    grade(&[]).exits(2).says("none could be timed here");
    grade(&["--time-limit", "10"]).exits(0);
}

#[test]
fn the_page_draws_each_run_against_the_limit() {
    let work = Workspace::with_sums();
    work.write("solutions/accepted/sum.sh", crate::support::SUM_IN_SHELL)
        .write("solutions/wrong_answer/<b>.sh", "echo 3\n");
    work.run(&["verify", "--html", "page.html"]).exits(0);
    let page = crate::sums::read(&work, "page.html");
    let chart = page.split("<section class=\"card times\">").nth(1).unwrap();
    let chart = chart.split("</section>").next().unwrap();
    let marks = |class: &str| chart.matches(&format!("class=\"{class}\"")).count();
    assert_eq!(["passed", "failed", "limit"].map(marks), [4, 2, 1]);
    for words in [
        "limit 10 s",
        "suggested",
        "secret/big: WA",
        "wrong_answer/&lt;b&gt;.sh",
    ] {
        assert!(chart.contains(words), "no {words} in {chart}");
    }
    work.run(&["test", "sum.sh", "--html", "page.html"])
        .exits(0);
    assert!(!crate::sums::read(&work, "page.html").contains("card times"));
}
