//! What users stored with 0.1.0 still opens, and what they ran still runs.

use std::fs;
use std::time::Duration;

use grader::{Error, Judge, Sandbox, Verdict};
use serde_json::Value;

use crate::sums::{bundled, files, read};
use crate::support::{Ran, Workspace};

const RELEASE: &str = "tests/released/0.1.0";
const GRADES: [&str; 3] = [
    "empty largest empty 0",
    "partial largest WA 30",
    "right largest AC 100",
];

fn stored() -> Workspace {
    let (work, folder) = (Workspace::new(), bundled(RELEASE));
    let entries = walkdir::WalkDir::new(&folder).into_iter().flatten();
    for file in entries.filter(|entry| entry.file_type().is_file()) {
        let name = file.path().strip_prefix(&folder).unwrap();
        work.write(name.to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    work
}

/// Whether `new` has all that `old` has, and perhaps more fields.
fn covers(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(_), Value::Object(old)) => old.iter().all(|(key, it)| covers(&new[key], it)),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| covers(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn a_problem_verifies_and_its_recipes_give_the_same_bytes() {
    let work = stored();
    let before = files(&work);
    work.run(&["verify", "largest"]).exits(0);
    work.run(&["gen", "-p", "largest"]).exits(0).says("current");
    assert_eq!(files(&work), before);

    fs::remove_dir_all(work.path("largest/tests/secret")).unwrap();
    work.run(&["gen", "-p", "largest"]).exits(0).says("4 of 4");
    let mut after = files(&work);
    let lock = work.path("largest/generated.lock");
    let lines = read(&work, "largest/generated.lock");
    let is_old = |line: &&str| !line.starts_with("# answer") && !line.starts_with("# recipe");
    after.insert(
        lock,
        String::from_iter(lines.split_inclusive('\n').filter(is_old)).into(),
    );
    assert_eq!(after, before);
}

#[test]
fn a_lock_without_answers_still_tells_an_edit_from_what_was_generated() {
    let work = stored();
    let spec = read(&work, "largest/problem.toml");
    work.write(
        "largest/problem.toml",
        spec.replace("seed = 42", "seed = 43"),
    )
    .write("largest/tests/secret/positive/drawn-1.ans", "by hand\n");
    work.run(&["verify", "largest"])
        .exits(1)
        .says("secret/any/called has another input");
    work.run(&["gen", "-p", "largest"]).exits(0);
    let mut backups = files(&work);
    backups.retain(|path, _| path.extension().is_some_and(|ending| ending == "bak"));
    assert_eq!(Vec::from_iter(backups.values()), [b"by hand\n"]);
}

#[test]
fn a_config_with_every_key_opens_and_its_language_runs() {
    let work = stored();
    work.write("start.part", "int best = START;\n").write(
        "main.dialect",
        r#"#include <stdio.h>
#include <stdlib.h>
#include "start.part"
int main(int argc, char **argv) {
    int n, a;
    if (argc != 4 || atoi(argv[1]) != 128 || !getenv("DIALECT") || scanf("%d", &n) != 1) return 1;
    while (n-- && scanf("%d", &a) == 1) best = a > best ? a : best;
    printf("%d\n", best);
}"#,
    );
    let mut command = work.command(&["test", "-p", "largest", "main.dialect"]);
    Ran::of(command.env("XDG_CONFIG_HOME", work.path("config"))).exits(0);
}

#[test]
fn stored_results_open_whole_and_are_graded_on() {
    let work = stored();
    let old = serde_json::from_str(&read(&work, "results/results.json")).unwrap();
    let new = work.run(&["report", "results", "--json"]).exits(0).json();
    assert!(covers(&new, &old), "{new:#}");

    let work = stored();
    let ran = work.run(&[
        "grade", "-p", "largest", "class", "--out", "results", "--json",
    ]);
    assert_eq!(ran.exits(0).grades(), GRADES);
    assert!(!work.path("results/replaced").exists());
}

#[test]
fn an_unfinished_run_is_finished() {
    let work = stored();
    work.run(&["report", "unfinished"])
        .exits(2)
        .says("has not finished");
    let ran = work.run(&[
        "grade",
        "-p",
        "largest",
        "class",
        "--out",
        "unfinished",
        "--json",
    ]);
    assert_eq!(ran.exits(0).grades(), GRADES);
    assert!(!work.path("unfinished/journal.jsonl").exists());
}

#[test]
fn its_reports_may_be_written_over() {
    let work = stored();
    let reports = ["--junit", "results/junit.xml", "--html", "page-start.html"];
    work.run(&[&["verify", "largest"], &reports[..]].concat())
        .exits(0);
    for name in [reports[1], reports[3]] {
        assert!(read(&work, name).contains("accepted/scan.sh"));
    }
}

#[test]
fn every_option_is_still_taken() {
    let work = stored();
    for line in read(&work, "options.txt").lines() {
        let (command, options) = line.split_once(':').unwrap();
        let help = work
            .run(&Vec::from_iter(command.split(' ').chain(["--help"])))
            .exits(0)
            .out;
        let listed = Vec::from_iter(help.split([' ', ',', '\n']));
        for option in options.split_whitespace() {
            assert!(listed.contains(&option), "{command} {option}");
        }
    }
}

#[test]
fn the_library_keeps_its_calls() -> Result<(), Error> {
    fn is_shared(_: &(impl Send + Sync)) {}

    let path = |name: &str| bundled(&format!("{RELEASE}/{name}"));
    let judge = Judge::new()?;
    is_shared(&judge);
    assert_eq!(Judge::with_sandbox(Sandbox::None)?.sandbox(), Sandbox::None);
    let problem: grader::Problem = judge.load(path("largest"))?;
    let judgement: grader::Judgement = judge.judge(&problem, path("class/partial.sh"))?;
    assert_eq!(problem.id(), "largest");
    assert_eq!(
        (judgement.score(), judgement.max_score()),
        (30.0, Some(100.0))
    );
    assert_eq!(
        (judgement.verdict(), judgement.sandbox()),
        (Verdict::WrongAnswer, judge.sandbox())
    );
    assert!(judgement.report(100).contains("secret/any/negative"));

    let sample: &grader::TestResult = &judgement.tests()[0];
    assert_eq!(
        (sample.name(), sample.verdict()),
        ("sample/1", Verdict::Accepted)
    );
    assert!(sample.cpu_time().max(sample.wall_time()) > Duration::ZERO && sample.memory() > 0);
    let error: Box<dyn std::error::Error> = judge.load(path("absent")).unwrap_err().into();
    assert!(error.to_string().contains("absent"));
    Ok(())
}
