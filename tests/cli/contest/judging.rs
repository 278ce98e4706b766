//! Judging a contest again.

use serde_json::json;

use super::{Finals, JUDGE};
use crate::classroom::{PRODUCT, SUM};
use crate::support::{Ran, SUM_IN_C};

/// Wrong where the second number is negative.
const UNSIGNED: &str = "read a b; echo $((a + ${b#-}))\n";

/// Ann leads, by a program that the tests no longer accept.
fn finals() -> Finals {
    let mut finals = Finals::new();
    finals.submit("ann sum 0:05:00 AC", UNSIGNED);
    finals.submit("bob sum 0:06:00 RTE", "exit 3\n");
    finals.submit("bob sum 0:07:00 CE", "if then\n");
    finals.submit("bob sum 0:10:00 AC", SUM);
    finals.submit("cat product 0:40:00 AC", PRODUCT);
    finals
}

/// The tests on which a program really ran, by the log of `-v`.
fn runs(ran: &Ran) -> Vec<&str> {
    let judged = ran.err.lines().filter(|line| line.contains("judged "));
    let tests = judged.filter_map(|line| line.split_once(" on ")?.1.split(':').next());
    tests.collect()
}

#[test]
fn a_differing_verdict_is_listed_with_its_test_and_the_ranks_that_move() {
    let finals = finals();
    let ran = finals.judge(&[]).exits(1);
    assert_eq!(ran.differences(), ["1 AC WA"]);
    assert_eq!(
        ran.listed("differences", &["test", "near_limit"]),
        ["secret/2 false"]
    );
    assert_eq!(ran.ranks(), ["1 bob 1 30", "2 cat 1 40", "3 ann 0 0"]);
    assert_eq!(ran.listed("standings", &["official_rank"]), ["2", "3", "1"]);
    insta::assert_snapshot!(finals.work.run(&JUDGE).exits(1).steady());
}

#[test]
fn a_mended_test_runs_only_that_test_again() {
    let finals = finals();
    finals.judge(&[]).exits(1);
    assert_eq!(finals.official().ranks()[0], "1 ann 1 5");
    assert_eq!(finals.judge(&[]).exits(1).judged(), 0);

    (finals.work).pair("finals/problems/sum/tests/secret/2", "8 1", "9");
    let ran = finals.judge(&["-v"]).exits(0);
    // Ann's program had not got as far as the last test before.
    let mut tests = runs(&ran);
    tests.retain(|test| *test != "secret/3");
    assert_eq!(tests, ["secret/2", "secret/2"]);
    assert!(runs(&ran).len() <= 3, "{}", ran.err);
    assert_eq!(ran.ranks()[0], "1 ann 1 5");

    let ran = finals.judge(&["-v", "--rejudge"]).exits(0);
    assert!(runs(&ran).len() >= 13, "{}", ran.err);
}

#[test]
fn a_mended_answer_runs_no_program_again() {
    let mut finals = Finals::new();
    finals.submit("bob sum 0:10:00 AC", SUM);
    finals.judge(&[]).exits(0);
    finals
        .work
        .write("finals/problems/sum/tests/secret/3.ans", "0\n");
    let ran = finals.judge(&["-vv"]).exits(1);
    assert_eq!(runs(&ran), ["secret/3"]);
    assert!(ran.err.contains("reused a run of main.sh"), "{}", ran.err);
    assert!(!ran.err.contains("ran main.sh"), "{}", ran.err);
}

#[test]
fn what_cannot_be_judged_is_named_and_keeps_its_official_verdict() {
    let mut finals = Finals::new();
    finals.record("ann sum 0:01:00 AC");
    finals.submit("bob sum 0:02:00", SUM)["language_id"] = json!("cobol");
    finals.submit("bob sum 0:03:00", "");
    finals.submit("bob sum 0:04:00", SUM);
    finals
        .work
        .write("finals/submissions/4/files.zip", "PK and no more");
    finals.submit("bob sum 0:05:00", SUM)["language_id"] = json!("executable");
    finals.submit("bob sum 0:06:00", SUM)["id"] = json!("../submissions/6");
    finals.submit("bob sum 0:09:00 AC", SUM);
    finals.submit("cat product 0:30:00 AC", PRODUCT);
    std::fs::remove_dir_all(finals.work.path("finals/problems/product/tests")).unwrap();
    std::fs::remove_file(finals.work.path("finals/problems/product/problem.toml")).unwrap();
    let ran = finals.judge(&[]).exits(0);
    assert_eq!(ran.ranks(), ["1 ann 1 1", "2 bob 1 9", "3 cat 1 30"]);
    let unjudged = ran.listed("unjudged", &["submission"]);
    assert_eq!(unjudged, ["1", "2", "3", "4", "5", "../submissions/6", "8"]);
    (finals.work.run(&JUDGE).exits(0))
        .says("submissions 1, ../submissions/6: its source is missing")
        .says("submission 2: the language cobol is not known")
        .says("submission 3: main.sh is empty")
        .says("submission 4: its zip cannot be unpacked")
        .says("submission 8: the package has no tests of problem B; give them with -p B=PATH");
}

#[test]
fn a_failure_of_the_judge_is_no_difference() {
    let finals = finals();
    (finals.work)
        .write(
            "finals/problems/sum/problem.toml",
            "[checker]\nprogram = \"check.sh\"\n",
        )
        .write("finals/problems/sum/check.sh", "exit 3\n");
    let ran = finals.judge(&[]).exits(3).says("the judge failed on");
    assert!(ran.differences().is_empty());
    assert_eq!(ran.ranks()[0], "1 ann 1 5");
}

#[test]
fn verdicts_are_compared_in_the_terms_of_clics() {
    let mut finals = Finals::new();
    finals.submit("ann sum 0:01:00 RE", "echo 0\n");
    finals.submit("ann sum 0:02:00 NO", "read a\n");
    finals.submit("ann sum 0:03:00 RE", SUM);
    finals.submit("bob sum 0:04:00 WA", "exit 1\n");
    finals.submit("bob sum 0:05:00 WA", "if then\n");
    finals.submit("bob sum 0:06:00", SUM);
    finals.submit("cat sum 2:06:00 AC", SUM);
    let ran = finals.judge(&[]).exits(1);
    assert_eq!(ran.differences(), ["3 RE AC", "4 WA RE", "5 WA CE"]);
    assert_eq!(ran.ranks(), ["1 bob 1 26", "2 ann 1 43", "3 cat 0 0"]);
}

#[test]
fn the_contests_language_and_entry_point_are_used() {
    let mut finals = Finals::new();
    finals.push(
        "languages",
        json!({"id": "C-3384119818814067296", "name": "GNU C 11"}),
    );
    finals.submit_files("ann sum 0:01:00 AC", &[("a.txt", SUM_IN_C)])["language_id"] =
        json!("C-3384119818814067296");
    let both = [("main.sh", "echo 0\n"), ("other.sh", SUM)];
    finals.submit_files("bob sum 0:02:00 AC", &both)["entry_point"] = json!("other.sh");
    finals.record("cat sum 0:03:00 AC");
    finals.work.write("finals/submissions/3/loose.sh", SUM);
    let ran = finals.judge(&[]).exits(0);
    assert_eq!(ran.listed("attempts", &["verdict"]), ["AC"; 3]);
}

#[test]
#[ignore = "needs python3 and a JDK"]
fn python_and_java_start_at_their_entry_points() {
    let class = |name: &str, sign: &str| {
        format!(
            "package team; public class {name} {{ public static void main(String[] words) {{
               java.util.Scanner in = new java.util.Scanner(System.in);
               System.out.println(in.nextLong() {sign} in.nextLong()); }} }}"
        )
    };
    let (wrong, right) = (class("Main", "-"), class("Sum", "+"));
    let scripts = [
        ("main.py", "def add(a, b): return a + b\n"),
        (
            "go.py",
            "from main import add\nprint(add(*map(int, input().split())))\n",
        ),
    ];
    let mut finals = Finals::new();
    for (files, language, entry) in [
        (
            [("Main.java", &wrong[..]), ("Sum.java", &right[..])],
            "java",
            "team.Sum",
        ),
        (scripts, "python3", "go.py"),
    ] {
        let submission = finals.submit_files("ann sum 0:01:00 AC", &files);
        (submission["language_id"], submission["entry_point"]) = (json!(language), json!(entry));
    }
    let ran = finals.judge(&[]).exits(0);
    assert_eq!(ran.listed("attempts", &["verdict"]), ["AC"; 2]);
}

#[test]
fn the_contests_limits_are_used_and_scaled() {
    let mut finals = finals();
    finals.endpoints["problems"][0] =
        json!({"id": "sum", "time_limit": 4.5, "memory_limit": 300, "code_limit": 1});
    finals.submit(
        "cat sum 0:50:00 AC",
        &format!("#{}\n{SUM}", "x".repeat(1024)),
    );
    (finals
        .save()
        .run(&[&JUDGE[..], &["--time-factor", "2"]].concat()))
    .says("sum: 4 tests, 9 s, 300 MiB")
    .says("product: 4 tests, 20 s, 256 MiB")
    .says("this problem takes 1 KiB at most");
    finals
        .judge(&["--time-factor", "0"])
        .exits(2)
        .says("from 0.01 to 100");
}

/// Uses this much CPU time on each test, however busy the machine is.
fn spinning(milliseconds: u32) -> String {
    let spin = format!("while (clock() < {milliseconds} * 1000L); long a, b;");
    format!(
        "#include <time.h>\n{}",
        SUM_IN_C.replace("long a, b;", &spin)
    )
}

#[test]
fn a_difference_near_the_time_limit_is_set_apart_and_a_factor_suggested() {
    let mut finals = Finals::new();
    for test in ["1", "2", "3"] {
        for ending in ["in", "ans"] {
            let path = format!("finals/problems/sum/tests/secret/{test}.{ending}");
            std::fs::remove_file(finals.work.path(&path)).unwrap();
        }
    }
    finals.endpoints["problems"][0]["time_limit"] = json!(0.5);
    for (attempt, milliseconds, recorded) in [
        ("ann sum 0:01:00 TLE", 300, 0.5),
        ("bob sum 0:02:00 AC", 900, 0.45),
        ("cat sum 0:03:00 TLE", 0, 0.5),
        ("cat sum 0:04:00 AC", 901, 0.01),
        ("cat sum 0:05:00 AC", 200, 0.1),
    ] {
        finals.submit_files(attempt, &[("a.c", &spinning(milliseconds))])["language_id"] =
            json!("c");
        let judgements = finals.endpoints["judgements"].as_array_mut().unwrap();
        judgements.last_mut().unwrap()["max_run_time"] = json!(recorded);
    }
    let ran = finals.judge(&[]).exits(1);
    let listed = ran.listed("differences", &["verdict", "near_limit"]);
    assert_eq!(listed, ["AC true", "TLE true", "AC false", "TLE false"]);
    let factor = ran.json()["suggested_time_factor"].as_f64().unwrap();
    assert!((1.9..4.0).contains(&factor), "{factor}");
    (finals.work.run(&JUDGE))
        .says("verdicts that differ by timing near the limit: submission 1")
        .says("try --time-factor");
}

#[test]
fn a_scored_contest_compares_scores_on_its_own_scale() {
    let mut finals = Finals::new();
    finals.endpoints["contest"]["scoreboard_type"] = json!("score");
    finals.endpoints["problems"][0]["max_score"] = json!(40);
    finals.submit("ann sum 0:01:00 AC 30", UNSIGNED);
    finals.submit("bob sum 0:02:00 AC 40", UNSIGNED);
    finals.submit("cat sum 0:03:00 AC 40", SUM);
    let ran = finals
        .judge(&[])
        .exits(1)
        .says("scaled to its `max_score` of 40");
    let fields = ["submission", "official_score", "score"];
    assert_eq!(ran.listed("differences", &fields), ["2 40 30"]);
    let rows = ran.listed("standings", &["team", "score"]);
    assert_eq!(rows, ["cat 40", "ann 30", "bob 30"]);
}

#[test]
fn problems_come_from_zips_in_a_zipped_package_or_from_the_option() {
    let finals = finals();
    let work = finals.save();
    let folder = |name: &str| work.path(name).to_str().unwrap().to_owned();
    std::fs::rename(work.path("finals/problems/sum"), work.path("mended")).unwrap();
    work.write("finals/problems/sum/sum.pdf", "")
        .zip_folder("finals/problems/sum/sum.zip", &folder("mended"), "")
        .zip_folder("finals.zip", &folder("finals"), "")
        .pair("mended/tests/secret/2", "8 1", "9");
    let judge = |more: &[&str]| {
        work.run(&[&["contest", "finals.zip", "-o", "out", "--json"], more].concat())
    };
    assert_eq!(judge(&[]).exits(1).differences(), ["1 AC WA"]);
    assert_eq!(judge(&[]).judged(), 0);
    judge(&["-p", "mended"])
        .exits(2)
        .says("-p LABEL=PATH; there are A (sum), B (product)");
    judge(&["-p", "Z=mended"])
        .exits(2)
        .says("the contest has no problem Z");
    judge(&["-p", "a=mended"]).exits(0);
    std::fs::create_dir(work.path("set")).unwrap();
    std::fs::rename(work.path("mended"), work.path("set/sum")).unwrap();
    assert_eq!(judge(&["-p", "set"]).exits(0).judged(), 0);
}

#[test]
fn shards_merge_into_the_whole() {
    let finals = finals();
    let whole = finals.judge(&[]).exits(1);
    let work = &finals.work;
    let part = |shard, out| work.run(&["contest", "finals", "--shard", shard, "-o", out, "--json"]);
    assert_eq!(part("1/2", "one").exits(1).judged(), 3);
    assert_eq!(part("2/2", "two").exits(0).judged(), 2);
    work.run(&["report", "one", "--out", "merged"])
        .exits(2)
        .says("no results of 2/2");
    let merged = work
        .run(&["report", "one", "two", "--out", "merged", "--json"])
        .exits(1);
    assert_eq!(merged.ranks(), whole.ranks());
    assert_eq!(merged.differences(), whole.differences());
    assert_eq!(
        work.text_of("merged/scoreboard.json"),
        work.text_of("out/scoreboard.json")
    );

    work.edit("finals/judgements.json", "RTE", "WA");
    part("2/2", "two");
    work.run(&["report", "one", "two"])
        .exits(2)
        .says("different contests");
}

#[test]
fn a_submission_cannot_read_the_package() {
    let mut finals = Finals::new();
    let teams = finals.work.path("finals/teams.json");
    let peeking = format!("cat {} >/dev/null || exit 1\n{SUM}", teams.display());
    finals.submit("ann sum 0:01:00 RTE", &peeking);
    assert_eq!(
        finals.judge(&[]).exits(0).listed("attempts", &["verdict"]),
        ["RE"]
    );
}
