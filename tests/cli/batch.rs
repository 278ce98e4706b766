//! `grader batch`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Ran, SUM_IN_C, SUM_IN_SHELL, Workspace};

fn job(id: impl Into<Value>, language: &str, source: &str) -> Value {
    json!({"id": id.into(), "language": language, "source": source, "limits": {"time": 10},
           "tests": [{"input": "1 2\n", "answer": "3\n"}, {"input": "5 5", "answer": "10"}]})
}

fn with(mut job: Value, key: &str, value: Value) -> Value {
    if key == "problem" {
        job.as_object_mut().unwrap().remove("tests");
    }
    job[key] = value;
    job
}

fn batch(work: &Workspace, args: &[&str], lines: &[String]) -> (Ran, Vec<Value>) {
    let mut command = work.command(&[&["batch"], args].concat());
    let ran = Ran::of(command.write_stdin(lines.join("\n")));
    let results = ran.out.lines().map(|it| serde_json::from_str(it).unwrap());
    let results = results.collect();
    (ran, results)
}

fn judged(work: &Workspace, args: &[&str], jobs: &[Value]) -> Vec<Value> {
    let (ran, results) = batch(
        work,
        args,
        &Vec::from_iter(jobs.iter().map(Value::to_string)),
    );
    ran.exits(0);
    assert_eq!(results.len(), jobs.len());
    let of = |job: &Value| {
        results
            .iter()
            .find(|it| it["id"] == job["id"])
            .unwrap()
            .clone()
    };
    jobs.iter().map(of).collect()
}

fn verdicts(results: &[Value]) -> Vec<&str> {
    (results.iter().map(|it| it["verdict"].as_str().unwrap())).collect()
}

fn start(work: &Workspace) -> std::process::Child {
    std::process::Command::new(env!("CARGO_BIN_EXE_grader"))
        .args(["batch", "-j", "1"])
        .env("XDG_CACHE_HOME", work.cache())
        .env("XDG_CONFIG_HOME", work.path(".config"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

#[test]
fn each_job_gets_a_submission_with_its_id() {
    let work = Workspace::new();
    let jobs = [
        job("right", "c", SUM_IN_C),
        job(7, "shell", "echo 3"),
        job(json!({"user": 1}), "c", "int main() { return x; }"),
        job("empty", "c", ""),
    ];
    let results = judged(&work, &[], &jobs);
    assert_eq!(verdicts(&results), ["AC", "WA", "CE", "CE"]);
    assert_eq!(results[1]["score"], 50);
    assert_eq!(results[1]["tests"][1]["mismatch"]["expected"], "10");
    assert!(
        results[2]["message"]
            .as_str()
            .unwrap()
            .contains("undeclared")
    );
    assert_eq!(results[3]["message"], "main.c is empty");
    let left = std::fs::read_dir(work.cache().join("grader/temporary")).unwrap();
    assert_eq!(left.count(), 0);
}

#[test]
fn a_job_sets_its_limits_and_comparison_over_those_of_the_command() {
    let work = Workspace::new();
    let near = |id| job(id, "shell", "read a b; echo $((a + b)).0001");
    let jobs = [
        near(1),
        with(near(2), "comparison", json!({"tolerance": 1e-9})),
        with(near(3), "limits", json!({"time": "5s", "memory": 64})),
    ];
    let results = judged(
        &work,
        &["--tolerance", "0.01", "--memory-limit", "99"],
        &jobs,
    );
    assert_eq!(verdicts(&results), ["AC", "WA", "AC"]);
    assert_eq!(results[0]["limits"]["memory_kib"], 99 * 1024);
    assert_eq!(results[2]["limits"]["memory_kib"], 64 * 1024);
    assert_eq!(results[2]["limits"]["cpu_ms"], 5000);
}

#[test]
fn a_job_may_name_a_problem_whose_secrets_stay_hidden() {
    let work = Workspace::with_sums();
    let on_sums = |id, source| with(job(id, "shell", source), "problem", json!("."));
    let jobs = [on_sums(1, SUM_IN_SHELL), on_sums(2, "echo 3")];
    let results = judged(&work, &["--hide-secrets", "--fail-fast"], &jobs);
    assert_eq!(verdicts(&results), ["AC", "WA"]);
    assert_eq!(
        verdicts(results[1]["tests"].as_array().unwrap()),
        ["AC", "WA", "SKIP"]
    );
    assert!(!results[1].to_string().contains("4000000000"));
}

#[test]
fn a_bad_line_is_named_and_the_rest_go_on() {
    let work = Workspace::new();
    let right = || job("it", "shell", SUM_IN_SHELL);
    let lines = [
        format!("\u{feff}{}\r", right()),
        "  \r".into(),
        "{\"id\": ".into(),
        job("it", "pyhton", "").to_string(),
        with(right(), "time_limit", json!(1)).to_string(),
        with(right(), "tests", json!([])).to_string(),
        with(right(), "problem", json!("nowhere")).to_string(),
        with(right(), "limits", json!({"time": -1})).to_string(),
        with(right(), "comparison", json!({"tolerance": -1})).to_string(),
        "[".repeat(100_000),
        right().to_string(),
    ];
    let (ran, results) = batch(&work, &[], &lines);
    ran.exits(2);
    let (errors, judged): (Vec<_>, Vec<_>) =
        results.into_iter().partition(|it| it["error"].is_string());
    assert_eq!(verdicts(&judged), ["AC", "AC"]);
    insta::assert_snapshot!(String::from_iter(errors.iter().map(|it| format!("{it}\n"))));
}

#[test]
fn a_job_cannot_read_its_answers() {
    let work = Workspace::new();
    let answers = work.cache().join("grader/temporary/*/1.ans");
    let jobs = [
        job(1, "shell", &format!("cat {}", answers.display())),
        job(2, "c", "int main() {\n#include \"../1.ans\"\n}"),
    ];
    let results = judged(&work, &[], &jobs);
    assert_eq!(verdicts(&results), ["RE", "CE"]);
}

#[test]
fn a_result_comes_while_the_input_is_open_and_a_signal_ends_the_wait() {
    let work = Workspace::new();
    let mut child = start(&work);
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    for id in 0..3 {
        writeln!(input, "{}", job(id, "shell", SUM_IN_SHELL)).unwrap();
        let result: Value = serde_json::from_str(&output.next().unwrap().unwrap()).unwrap();
        assert_eq!(
            (&result["id"], &result["verdict"]),
            (&json!(id), &json!("AC"))
        );
    }
    let process = rustix::process::Pid::from_child(&child);
    rustix::process::kill_process(process, rustix::process::Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn it_reads_only_a_few_jobs_ahead_and_stops_when_nobody_listens() {
    let work = Workspace::new();
    let mut child = start(&work);
    drop(child.stdout.take());
    let padded = format!("sleep 0.2\n#{}", "x".repeat(200_000));
    let line = job(1, "shell", &padded).to_string();
    let mut input = child.stdin.take().unwrap();
    let written = (0..100)
        .take_while(|_| writeln!(input, "{line}").is_ok())
        .count();
    drop(input);
    child.wait().unwrap();
    assert!(written < 10, "{written}");
}

#[test]
#[ignore = "needs Python"]
fn python_that_does_not_parse_is_a_compile_error_and_a_crash_is_not() {
    let work = Workspace::new();
    let jobs = [
        job(1, "python", "print(sum(map(int, input().split())))"),
        job(2, "python", "print(3)\ndef f(:\n"),
        job(3, "python", "eval('(')"),
        job(4, "python", "print(3)\nreturn\n"),
    ];
    for args in [&[][..], &["--fail-fast"]] {
        let results = judged(&work, args, &jobs);
        assert_eq!(verdicts(&results), ["AC", "CE", "RE", "CE"]);
        assert_eq!(results[1]["tests"], json!([]));
        assert!(
            results[1]["message"]
                .as_str()
                .unwrap()
                .contains("SyntaxError")
        );
    }
}

#[test]
fn a_language_says_whether_its_runs_stand_in_for_its_check() {
    let work = Workspace::new();
    let picky = "compile = '''bash -c '! grep -q read \"$0\"' {main}'''\nrun = 'bash {folder}/{main}'\nprobe = ':'\nlocate = '-c \"command -v bash\"'";
    for (keys, verdict) in [("", "CE"), ("run_checks_syntax = true", "AC")] {
        let config = format!("[languages.python]\n{picky}\n{keys}\n");
        work.write(".config/grader/config.toml", config);
        let results = judged(&work, &[], &[job(1, "python", SUM_IN_SHELL)]);
        assert_eq!(verdicts(&results), [verdict]);
    }
}
