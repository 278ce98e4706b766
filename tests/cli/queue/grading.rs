//! When nothing goes wrong.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rustix::process::Signal;
use serde_json::{Value, json};

use super::admin::{BLOBS, JOBS, RESULTS};
use super::farm::{Farm, RIGHT, accepted_by, slow};

const CHECKER: &str = r#"#include <stdio.h>
#include "slack.h"
int main(int count, char **names) {
    int got = 0, wanted = 0;
    fscanf(fopen(names[2], "r"), "%d", &got);
    fscanf(fopen(names[3], "r"), "%d", &wanted);
    fprintf(stderr, "off by %d\n", got - wanted);
    return got < wanted || got > wanted + SLACK;
}
"#;

/// Without what differs from one run to the next.
fn steady(mut results: BTreeMap<String, Value>) -> BTreeMap<String, Value> {
    let steady = |value: &mut Value| {
        for key in [
            "worker",
            "fingerprint",
            "cpu_ms",
            "wall_ms",
            "memory_kib",
            "report",
        ] {
            value.as_object_mut().unwrap().remove(key);
        }
    };
    for record in results.values_mut() {
        steady(record);
        (record["tests"].as_array_mut().unwrap().iter_mut()).for_each(steady);
    }
    results
}

#[test]
#[ignore = "needs nats-server"]
fn the_results_are_those_of_a_local_run() {
    let farm = Farm::new();
    farm.files
        .write("sum/check.c", CHECKER)
        .write("sum/slack.h", "#define SLACK 1\n")
        .write("sum/problem.toml", "[checker]\nprogram = \"check.c\"\n")
        .write("class/right.c", RIGHT)
        .write("class/Zoë Copy.c", RIGHT)
        .write("class/near.c", RIGHT.replace("a + b", "a + b + 1"))
        .write("class/half.c", RIGHT.replace("a + b", "a * b"))
        .write("class/script.sh", "read a b; echo $((a + b))\n")
        .write("class/crash.c", "int main() { return 7; }\n")
        .write("class/broken.c", "int main( {\n")
        .write("class/empty.c", "");
    let limits = ["--time-limit", "21s", "--memory-limit", "123"];
    (farm.start(farm.local_command("local").args(limits))).ends_with(0);
    let _worker = farm.worker("w", 2);
    (farm.start(farm.grade_command("out").args(limits))).ends_with(0);

    let results: BTreeMap<String, Value> = farm.results("out");
    let verdicts: Vec<&Value> = (["right", "near", "half", "script", "crash", "broken"].iter())
        .map(|author| &results[*author]["verdict"])
        .collect();
    assert_eq!(verdicts, ["AC", "AC", "WA", "AC", "RE", "CE"]);
    assert_eq!(results["right"]["worker"], "w");
    assert_eq!(results["right"]["limits"]["cpu_ms"], 21_000);
    assert_eq!(steady(results), steady(farm.results("local")));
    assert_eq!(farm.read("out/grades.csv"), farm.read("local/grades.csv"));
    assert!(farm.read("out/junit.xml").contains("off by -1"));
    assert!(farm.files.path("out/report.html").exists());
}

#[test]
#[ignore = "needs nats-server"]
fn every_kind_of_problem_travels() {
    let farm = Farm::new();
    let _worker = farm.worker("w", 2);
    let examples: PathBuf = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/examples");
    for example in fs::read_dir(examples).unwrap().flatten() {
        let (problem, id) = (example.path(), example.file_name().into_string().unwrap());
        let solutions = ["solutions", "submissions", "sol"]
            .into_iter()
            .flat_map(|folder| walkdir::WalkDir::new(problem.join(folder)))
            .flatten()
            .filter(|file| file.file_name() != "grader.c")
            .filter(|file| file.path().extension().is_some_and(|ending| ending == "c"));
        for (index, solution) in solutions.enumerate() {
            let source: Vec<u8> = fs::read(solution.path()).unwrap();
            farm.files.write(&format!("class-{id}/s{index}.c"), source);
        }
        let grade = |out: &str, more: &[&str]| {
            let (class, out) = (format!("class-{id}"), format!("{out}-{id}"));
            // One cache for both halves the compiling.
            let mut command = farm.command("w", &["grade", &class, "--out", &out, "-p"]);
            farm.start(command.arg(&problem).args(more)).ends_with(0);
            steady(farm.results(&out))
        };
        let queued: BTreeMap<String, Value> = grade("queued", &["--queue", &farm.url]);
        assert!(
            queued.values().any(|record| record["verdict"] == "AC"),
            "{id}"
        );
        assert_eq!(queued, grade("local", &[]), "{id}");
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_second_run_sends_only_what_changed() {
    let farm = Farm::new();
    farm.enrol(3, RIGHT);
    let worker = farm.worker("w", 1);
    farm.grade("out").ends_with(0);
    farm.grade("out").ends_with(0);
    assert_eq!(accepted_by(&[&worker]), 3);
    assert_eq!(farm.results("out")["s0"]["worker"], "w");

    farm.files.write("class/s1.c", RIGHT);
    farm.grade("out").ends_with(0);
    assert_eq!(accepted_by(&[&worker]), 4);
    (farm.start(farm.grade_command("out").arg("--rejudge"))).ends_with(0);
    assert_eq!(accepted_by(&[&worker]), 7);
    farm.assert_all_accepted("out", 3);
}

#[test]
#[ignore = "needs nats-server"]
fn after_a_change_to_one_test_a_worker_runs_only_that_one() {
    let farm = Farm::new();
    // It fails the first test once this file is there.
    let mark: String = format!(
        "if (a == 1 && fopen({:?}, \"r\")) return 1; printf",
        farm.files.path("mark")
    );
    farm.enrol(1, &RIGHT.replace("printf", &mark));
    let _worker = farm.start(farm.worker_command("w", 1).args(["--sandbox", "none"]));
    farm.grade("out").ends_with(0);
    let before: Value = farm.results("out")["s0"]["tests"][0].clone();
    (farm.files.write("mark", "")).write("sum/tests/secret/2.ans", "5\n");
    farm.grade("out").ends_with(0);
    let after: &Value = &farm.results("out")["s0"];
    assert_eq!((&after["tests"][0], &after["score"]), (&before, &json!(50)));
    farm.grade("afresh").ends_with(0);
    assert_eq!(farm.results("afresh")["s0"]["score"], 0);
}

#[test]
#[ignore = "needs nats-server"]
fn two_runs_at_once_each_get_their_own_results() {
    let farm = Farm::new();
    farm.enrol(5, RIGHT);
    let mut first = farm.grade("first");
    let mut twin = farm.grade("twin");
    let mut other = farm.start(farm.grade_command("other").args(["--time-limit", "29s"]));
    farm.admin().wait_for_count(JOBS, 15);
    let workers = [farm.worker("a", 1), farm.worker("b", 1)];
    for (grade, out, limit) in [
        (&mut first, "first", 30_000),
        (&mut twin, "twin", 30_000),
        (&mut other, "other", 29_000),
    ] {
        grade.ends_with(0);
        farm.assert_all_accepted(out, 5);
        let results: BTreeMap<String, Value> = farm.results(out);
        assert!((results.values()).all(|record| record["limits"]["cpu_ms"] == limit));
    }
    assert_eq!(accepted_by(&[&workers[0], &workers[1]]), 15);
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_waits_for_a_worker_that_has_its_language() {
    let farm = Farm::new();
    farm.enrol(1, RIGHT);
    farm.files
        .write("class/script.sh", "read a b; echo $((a + b))\n")
        .write(
            "bare/config/grader/config.toml",
            "[languages.c]\ncompile = \"no-such-compiler {sources}\"\n",
        );
    let mut grade = farm.grade("out");
    grade.wait_to_say("no worker with shell is there to take 1 submission");
    grade.wait_to_say("no worker with c is there");
    let bare = farm.worker("bare", 2);
    bare.wait_to_say("script.sh");
    assert!(grade.is_running());
    let _full = farm.worker("full", 1);
    grade.ends_with(0);
    farm.assert_all_accepted("out", 2);
    assert_eq!(farm.results("out")["script"]["worker"], "bare");
    assert_eq!(farm.results("out")["s0"]["worker"], "full");
}

#[test]
#[ignore = "needs nats-server"]
fn the_machine_that_sends_needs_no_compiler() {
    let farm = Farm::new();
    farm.enrol(1, RIGHT);
    let _worker = farm.worker("w", 1);
    (farm.start(farm.grade_command("out").env("PATH", ""))).ends_with(0);
    farm.assert_all_accepted("out", 1);
}

#[test]
#[ignore = "needs nats-server"]
fn a_long_job_stays_with_its_worker_which_drains_on_sigterm() {
    let farm = Farm::new();
    farm.enrol(2, &slow(8));
    let (mut grade, admin) = (farm.grade("out"), farm.admin());
    admin.hurry(2);
    let mut leaving = farm.worker("leaving", 1);
    admin.wait_for_deliveries(1);
    leaving.signal(Signal::TERM);
    let staying = farm.worker("staying", 2);
    leaving.ends_with(0);
    grade.ends_with(0);
    farm.assert_all_accepted("out", 2);
    assert_eq!((accepted_by(&[&leaving]), accepted_by(&[&staying])), (1, 1));
    assert_eq!(admin.deliveries(), 2);
}

#[test]
#[ignore = "needs nats-server"]
fn tests_sources_and_results_may_be_larger_than_a_message() {
    let farm = Farm::with_settings("max_payload: 8KB");
    let padding: String = " ".repeat(3_000_000);
    farm.files
        .write("sum/tests/secret/large.in", format!("{padding}5 6\n"))
        .write("sum/tests/secret/large.ans", "11\n")
        .write("class/s0.c", format!("{}{RIGHT}", &padding[..100_000]));
    for test in 0..80 {
        let name: String = format!("sum/tests/secret/{}{test}", "long-name-".repeat(5));
        (farm.files.write(&format!("{name}.in"), "0 0\n")).write(&format!("{name}.ans"), "0\n");
    }
    let _worker = farm.worker("w", 1);
    farm.grade("out").ends_with(0);
    farm.assert_all_accepted("out", 1);
    assert!(farm.results("out")["s0"].to_string().len() > 8 * 1024);
}

#[test]
#[ignore = "needs nats-server"]
fn finished_jobs_go_and_the_rest_expires() {
    let farm = Farm::new();
    farm.enrol(2, RIGHT);
    let _worker = farm.worker("w", 1);
    farm.grade("out").ends_with(0);
    let admin = farm.admin();
    admin.wait_for_count(JOBS, 0);
    for stream in [JOBS, RESULTS, BLOBS] {
        let week: u64 = 7 * 24 * 3600 * 1_000_000_000;
        assert_eq!(admin.stream(stream)["config"]["max_age"], json!(week));
    }
    for stream in [RESULTS, BLOBS] {
        assert!(admin.count(stream) > 0);
        admin.keep_for(stream, 1);
        admin.wait_for_count(stream, 0);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_uses_its_cache_but_only_what_is_sound_in_it() {
    let farm = Farm::new();
    farm.enrol(1, RIGHT);
    let (mut worker, admin) = (farm.worker("w", 1), farm.admin());
    farm.grade("first").ends_with(0);
    worker.kill();
    let name = |content: &str| blake3::hash(content.as_bytes()).to_string();
    let cached = walkdir::WalkDir::new(farm.files.path("w/cache")).into_iter();
    let answer = (cached.flatten()).find(|file| file.file_name() == name("3\n").as_str());
    fs::write(answer.unwrap().path(), "9\n").unwrap();
    // A worker that fetched this again would find it damaged, and say so.
    admin.put_blob(&name("4\n"), b"9\n");

    farm.files.write("sum/tests/secret/2.in", "3 1\n");
    let worker = farm.worker("w", 1);
    farm.grade("second").ends_with(0);
    farm.assert_all_accepted("second", 1);
    let log: String = worker.log();
    assert!(!log.contains("damaged"), "{log}");
}
