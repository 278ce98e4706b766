//! Stored results: resuming, judging only what changed, and merging parts.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::classroom::{GRADE, GRADE_BOTH, PRODUCT, SUM, TELLTALE};
use crate::support::{Ran, Workspace};

const SLOW_AUTHORS: u64 = 8;

fn slow_class() -> Workspace {
    let work = Workspace::with_course();
    for number in 0..SLOW_AUTHORS {
        let program = if number % 2 == 0 { SUM } else { TELLTALE };
        work.write(
            &format!("class/s{number}.sh"),
            format!("sleep 0.1; {program}"),
        );
    }
    work
}

/// `words` are a whole command line, which is run as the workspace runs `grader`.
fn process(work: &Workspace, words: &[&str]) -> Command {
    let model = work.command(&[]);
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).current_dir(work.path(""));
    for (name, value) in model.get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command
}

/// Returns once the run has stored its first result.
fn start(work: &Workspace, more: &[&str]) -> Child {
    let words = [
        &[env!("CARGO_BIN_EXE_grader")],
        &GRADE[..],
        &["-j", "1"],
        more,
    ]
    .concat();
    let child = process(work, &words)
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let start = Instant::now();
    while stored(work) == 0 {
        assert!(start.elapsed() < Duration::from_secs(120));
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

fn stored(work: &Workspace) -> u64 {
    let journal = fs::read_to_string(work.path("out/journal.jsonl"));
    journal.unwrap_or_default().matches('\n').count() as u64
}

fn assert_slow_grades(ran: &Ran) {
    let grade = |number| {
        format!(
            "s{number} sum {}",
            if number % 2 == 0 { "AC 100" } else { "WA 25" }
        )
    };
    assert_eq!(
        ran.grades(),
        (0..SLOW_AUTHORS).map(grade).collect::<Vec<_>>()
    );
}

#[test]
fn a_run_resumes_after_ctrl_c() {
    let work = slow_class();
    let child = start(&work, &[]);
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stderr).contains("the same command goes on"));
    work.run(&["report", "out"])
        .exits(2)
        .says("has not finished");

    let kept = stored(&work);
    let ran = work.graded(&GRADE, &[]);
    assert_eq!(ran.judged(), SLOW_AUTHORS - kept);
    assert_slow_grades(&ran);
    assert!(!work.path("out/journal.jsonl").exists());
}

#[test]
fn a_rejudge_resumes_after_a_kill_in_the_middle_of_a_line() {
    let work = slow_class();
    work.graded(&GRADE, &["-j", "4"]);
    let mut child = start(&work, &["--rejudge"]);
    child.kill().unwrap();
    child.wait().unwrap();
    let (kept, journal) = (stored(&work), work.text_of("out/journal.jsonl"));
    work.write("out/journal.jsonl", format!("{journal}{}", &journal[..100]));
    work.run(&["report", "out"])
        .exits(0)
        .says("these results are of the one before");

    let ran = work.graded(&GRADE, &["--rejudge"]);
    assert_eq!(ran.judged(), SLOW_AUTHORS - kept);
    assert_slow_grades(&ran);
}

#[test]
fn a_second_run_waits_for_the_first() {
    let work = slow_class();
    let first = start(&work, &[]);
    let second = work.graded(&GRADE, &[]);
    assert!(first.wait_with_output().unwrap().status.success());
    assert_eq!(second.judged(), 0);
    assert_slow_grades(&second);
}

#[test]
#[ignore = "needs unshare and user namespaces, to mount a small disk"]
fn a_run_resumes_after_a_full_disk() {
    let work = slow_class();
    let script = r#"set -e
        mkdir out && mount -t tmpfs -o size=8k tmpfs out
        code=0; "$@" >/dev/null || code=$?
        test "$code" = 3
        mount -o remount,size=8m out
        "$@" --json"#;
    let words = [
        "unshare",
        "-Urm",
        "sh",
        "-c",
        script,
        "sh",
        env!("CARGO_BIN_EXE_grader"),
    ];
    let command = process(
        &work,
        &[&words[..], &GRADE, &["--sandbox", "none"]].concat(),
    );
    let ran = Ran::of(&mut command.into()).exits(0).says("No space left");
    assert!(
        (1..SLOW_AUTHORS).contains(&ran.judged()),
        "{}",
        ran.judged()
    );
    assert_slow_grades(&ran);
}

#[test]
fn only_what_changed_is_judged_again() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("alice/sum.sh", SUM),
        ("alice/product.sh", PRODUCT),
        ("bob/sum.sh", TELLTALE),
    ]);
    let judged = |more: &[&str]| work.graded(&GRADE_BOTH, more).judged();
    assert_eq!(judged(&[]), 3);
    let first = work.text_of("out/results.json");

    // Saved again, on Windows.
    work.hand_in(&[
        ("alice/sum.sh", &SUM.replace('\n', "\r\n")),
        ("bob/README", ""),
    ]);
    assert_eq!(judged(&[]), 0);
    fs::remove_file(work.path("class/bob/README")).unwrap();
    assert_eq!(judged(&[]), 0);
    assert_eq!(work.text_of("out/results.json"), first);

    work.hand_in(&[("bob/sum.sh", SUM)]);
    work.run(&GRADE_BOTH)
        .exits(0)
        .says("1 submission to judge, 2 unchanged")
        .says("1 score moved: bob, sum: 25 -> 100");

    work.write("problems/product/tests/secret/1.ans", "0\n");
    let ran = work.graded(&GRADE_BOTH, &[]);
    assert_eq!(ran.judged(), 1);
    assert_eq!(
        ran.json()["moved"],
        json!([{"author": "alice", "problem": "product", "from": 100.0, "to": 75.0}])
    );

    work.write("problems/sum/problem.toml", "[limits]\ntime = 11\n");
    assert_eq!(judged(&[]), 2);
    work.write(
        "problems/sum/problem.toml",
        "[limits]\ntime = 11\n[checker]\nprogram = 'check.sh'\n",
    );
    for checker in ["exit 0", "exit 1"] {
        work.write("problems/sum/check.sh", checker);
        assert_eq!(judged(&[]), 2);
    }
    work.write(
        ".config/grader/config.toml",
        "[languages.shell]\nflags = '-e'\n",
    );
    assert_eq!(judged(&[]), 3);
    assert_eq!(judged(&[]), 0);
    assert_eq!(judged(&["--rejudge"]), 3);
}

#[test]
fn a_new_test_is_the_only_one_that_is_run() {
    let work = Workspace::with_course();
    // What it prints differs on every run, and so shows which tests ran again.
    work.hand_in(&[("alice.sh", "read a b; [ $b = 2 ] && echo 3 || date +%N")]);
    let before = work.graded(&GRADE, &[]);
    work.write("problems/sum/tests/secret/4.in", "1 2\n")
        .write("problems/sum/tests/secret/4.ans", "3\n");
    let after = work.graded(&GRADE, &[]);
    assert_eq!(after.grades(), ["alice sum WA 40"]);
    for field in ["report", "cpu_ms"] {
        assert_eq!(after.each_test(field)[..4], before.each_test(field));
    }
    assert_ne!(
        work.graded(&GRADE, &["--rejudge"]).each_test("report"),
        after.each_test("report")
    );
}

#[test]
fn partial_credit_survives_a_change_to_another_test() {
    let work = Workspace::with_course();
    let rules = "[limits]\ntime = 10\n[checker]\nprogram = 'check.sh'\nprotocol = 'kattis'\n";
    work.hand_in(&[("alice.sh", SUM)])
        .write("problems/sum/problem.toml", rules)
        .write(
            "problems/sum/check.sh",
            "echo 0.5 > $3/score_multiplier.txt; exit 42",
        );
    assert_eq!(work.graded(&GRADE, &[]).grades(), ["alice sum AC 50"]);
    work.write("problems/sum/tests/secret/1.in", "0 0\n");
    let ran = work.graded(&GRADE, &[]);
    assert_eq!(
        (ran.judged(), ran.grades()),
        (1, vec!["alice sum AC 50".into()])
    );
}

#[test]
fn tests_that_were_skipped_are_run_once_they_count() {
    let work = Workspace::with_course();
    work.hand_in(&[("alice.sh", SUM)])
        .write(
            "problems/sum/problem.toml",
            "[limits]\ntime = 10\n[[groups]]\nname = 'all'\npoints = 10\ntests = ['secret/*']\n",
        )
        .write("problems/sum/tests/secret/1.ans", "0\n");
    assert_eq!(
        work.graded(&GRADE, &[]).each_test("verdict"),
        ["AC", "WA", "SKIP", "SKIP"]
    );
    work.write("problems/sum/tests/secret/1.ans", "76543215\n");
    assert_eq!(work.graded(&GRADE, &[]).grades(), ["alice sum AC 10"]);
}

#[test]
fn an_error_of_the_judge_is_no_grade_and_is_tried_again() {
    let work = Workspace::with_course();
    work.hand_in(&[("bob.sh", SUM)]).graded(&GRADE, &[]);
    fs::remove_file(work.path("class/bob.sh")).unwrap();
    work.hand_in(&[("alice.sh", SUM), ("bob.kt", "fun main() {}")])
        .write(
            ".config/grader/config.toml",
            "[languages.kotlin]\ncompile = 'no-such-compiler {main}'\n",
        );
    let ran = work.run(&GRADE).exits(3);
    assert!(!ran.out.contains("moved"));
    ran.says("1 submission could not be judged")
        .says("no-such-compiler");
    assert!(
        work.text_of("out/grades.csv")
            .contains("\r\nalice,100,100,\r\nbob,,,")
    );
    work.run(&GRADE)
        .exits(3)
        .says("1 submission to judge, 1 unchanged");
}

#[test]
fn someone_who_left_loses_their_row_and_feedback() {
    let work = Workspace::with_course();
    work.hand_in(&[("alice.sh", SUM), ("bob.sh", SUM)])
        .graded(&GRADE, &[]);
    work.write("out/feedback/mine.txt", "");
    fs::remove_file(work.path("class/bob.sh")).unwrap();
    assert_eq!(work.graded(&GRADE, &[]).grades(), ["alice sum AC 100"]);
    assert!(!work.path("out/feedback/bob.txt").exists());
    assert!(work.path("out/feedback/mine.txt").exists());
}

#[test]
fn damaged_results_are_replaced_and_newer_ones_are_not() {
    let work = Workspace::with_course();
    work.hand_in(&[("alice.sh", SUM)]).graded(&GRADE, &[]);
    work.write("out/results.json", "{\"format\": 1, \"subm");
    work.run(&["report", "out"]).exits(2).says("is damaged");
    assert_eq!(work.graded(&GRADE, &[]).says("is damaged").judged(), 1);
    work.write("out/results.json", "{\"format\": 2}");
    work.run(&GRADE).exits(2).says("use a newer grader");
    assert_eq!(work.text_of("out/results.json"), "{\"format\": 2}");
}

#[test]
fn parts_merge_into_what_one_run_gives() {
    let work = Workspace::with_course();
    for (author, program) in [("Émile", SUM), ("t10", TELLTALE), ("t2", ""), ("Ann", SUM)] {
        work.write(&format!("class/{author}/sum.sh"), program);
    }
    let whole = work.graded(&GRADE_BOTH, &[]).grades();
    let part = |shard: &str, out: &str| work.graded(&GRADE_BOTH[..5], &[out, "--shard", shard]);
    let sizes = [("1/3", "a"), ("2/3", "b"), ("3/3", "c")]
        .map(|(shard, out)| part(shard, out).grades().len());
    assert_eq!(sizes, [4, 2, 2]);
    assert_eq!(
        work.graded(&["report", "c", "a", "b", "--out", "merged"], &[])
            .grades(),
        whole
    );
    assert_eq!(
        work.text_of("merged/grades.csv"),
        work.text_of("out/grades.csv")
    );
    assert_eq!(work.graded(&GRADE_BOTH[..5], &["merged"]).judged(), 0);
    // A part can go on from the merged results, which a CI cache keeps.
    assert_eq!(part("2/3", "merged").judged(), 0);

    work.run(&["report", "a"]).exits(0).says("part 1/3");
    work.run(&["report", "a", "c", "--out", "bad"])
        .exits(2)
        .says("no results of 2/3");
    work.write("problems/sum/tests/secret/1.ans", "0\n");
    part("2/3", "b");
    work.run(&["report", "a", "b", "c", "--out", "bad"])
        .exits(2)
        .says("parts of different runs");
    assert!(!work.path("bad").exists());
}

#[test]
fn separate_problems_merge_and_rival_results_do_not() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("alice/sum.sh", SUM),
        ("alice/product.sh", PRODUCT),
        ("bob/sum.sh", "read a b; echo $((b + a))"),
    ]);
    let grade = |problem: &str, out: &str| {
        work.graded(&["grade", "-p", problem, "class", "--out", out], &[])
    };
    grade("problems/sum", "one");
    grade("problems/product", "two");
    work.run(&["report", "one", "two", "one", "--out", "term"])
        .exits(0);
    assert!(
        work.text_of("term/grades.csv")
            .contains("author,sum,product,total,notes\r\nalice,100,100,200,\r\n")
    );

    work.hand_in(&[("bob/sum.sh", PRODUCT)]);
    grade("problems/sum", "again");
    work.run(&["report", "one", "again"])
        .exits(2)
        .says("different results for bob on sum");
}

#[test]
fn damaged_results_are_kept_and_a_private_file_stays_private() {
    use std::os::unix::fs::PermissionsExt;
    let work = Workspace::with_sums();
    let grade = || {
        work.run(&["grade", "-p", ".", "class", "--out", "out"])
            .exits(0)
    };
    work.write("class/ann.sh", "echo 3\n");
    grade();
    let csv = work.path("out/grades.csv");
    std::fs::set_permissions(&csv, PermissionsExt::from_mode(0o600)).unwrap();
    work.write("out/results.json", "{ cut short")
        .write("class/ann.sh", "echo 4\n");
    grade().says("a copy is in out/replaced/1");
    let kept = std::fs::read(work.path("out/replaced/1/results.json")).unwrap();
    assert_eq!(kept, b"{ cut short");
    assert_eq!(csv.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn grades_from_some_of_the_tests_say_so_and_do_not_pass_for_whole_ones() {
    let work = Workspace::with_course();
    work.hand_in(&[("ann.sh", SUM), ("bob.sh", SUM)]);
    work.run(&GRADE).exits(0);
    let ran = work.run(&[&GRADE[..], &["--only", "sample"]].concat());
    ran.exits(0).says("a copy is in out/replaced/1");
    assert!(
        work.text_of("out/grades.csv")
            .contains("graded only on sample")
    );

    work.run(&[&GRADE[..5], &["one", "--shard", "1/2", "--fail-fast"]].concat())
        .exits(0);
    work.run(&[&GRADE[..5], &["two", "--shard", "2/2"]].concat())
        .exits(0);
    work.run(&["report", "one", "two"])
        .exits(2)
        .says("different --only or --fail-fast");
}

#[test]
fn a_page_of_the_teachers_own_is_saved_before_it_is_overwritten() {
    let work = Workspace::with_course();
    work.hand_in(&[("ann.sh", SUM)]).graded(&GRADE, &[]);
    work.write("out/report.html", "<p>Mine");
    work.graded(&GRADE, &[]).says("report.html had changed");
    assert_eq!(work.text_of("out/replaced/1/report.html"), "<p>Mine");
}

#[test]
fn merged_results_keep_their_tests_and_a_public_copy_keeps_no_judgement() {
    let work = Workspace::with_course();
    work.hand_in(&[("ann.sh", "date +%N"), ("bob.sh", SUM)]);
    for (shard, name) in [("1/2", "a"), ("2/2", "b")] {
        let ran = work.graded(&GRADE[..5], &[name, "--shard", shard]);
        work.write(&format!("{name}.json"), ran.out);
    }
    let before = work.graded(&["report", "a.json", "b.json", "--out", "out"], &[]);
    work.write("problems/sum/tests/secret/3.ans", "0\n");
    let (old, new) = (
        before.each_test("report"),
        work.graded(&GRADE, &[]).each_test("report"),
    );
    assert_eq!(old[..3], new[..3]);
    assert_ne!(old[3], new[3]);

    let public = work.graded(&["report", "out", "--out", "public", "--hide-secrets"], &[]);
    assert!(public.json().get("judgements").is_none());
    assert!(!work.text_of("public/results.json").contains("judgements"));

    // Damage to the judgements costs only the time of running those tests.
    let mut stored = before.json();
    for packed in stored["judgements"].as_object_mut().unwrap().values_mut() {
        *packed = json!(packed.as_str().unwrap()[..41]);
    }
    work.write("out/results.json", stored.to_string());
    let ran = work.graded(&GRADE, &[]);
    assert_eq!(ran.grades(), ["ann sum WA 0", "bob sum WA 75"]);
    assert_ne!(ran.each_test("report")[0], old[0]);
}

#[test]
fn scores_that_the_first_release_stored_are_compared_with_new_ones() {
    let work = Workspace::with_course();
    work.hand_in(&[("bob.sh", PRODUCT)]);
    let stored = crate::reports::stored("format-1.json");
    work.write("out/results.json", &stored);
    let stored = serde_json::from_str::<serde_json::Value>(&stored).unwrap();
    let mut records = stored["submissions"].as_array().unwrap().iter();
    let old = records.find(|it| it["author"] == "bob" && it["problem"] == "sum");
    let moved = &work.graded(&GRADE, &[]).json()["moved"][0];
    assert_eq!(moved["from"].as_f64(), old.unwrap()["score"].as_f64());
    assert_eq!(moved["to"], 0.0);
}

#[test]
fn a_journal_line_without_its_judgement_still_counts() {
    let work = Workspace::with_course();
    let ran = work.hand_in(&[("ann.sh", TELLTALE)]).graded(&GRADE, &[]);
    let line = format!(
        r#"{{"format":1,"rejudge":false,"submission":{}}}"#,
        ran.json()["submissions"][0]
    );
    work.write("other/journal.jsonl", line + "\n");
    let resumed = work.graded(&GRADE[..5], &["other"]);
    assert_eq!((resumed.judged(), resumed.grades()), (0, ran.grades()));
}
