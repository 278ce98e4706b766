//! Nothing runs twice, and what is reused is what a new run would give.

use std::fs;
use std::process::Stdio;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::support::{Ran, SUM_IN_SHELL, Workspace};

const CHECKER: &str = "[ \"$(cat \"$2\")\" = \"$(cat \"$3\")\" ]\n";
const SPINS: &str =
    "#include <time.h>\nint main(void) { while (clock() < 20 * CLOCKS_PER_SEC); }\n";

fn problem() -> Workspace {
    let work = Workspace::with_sums();
    work.write("solutions/accepted/sum.sh", SUM_IN_SHELL)
        .write("solutions/wrong_answer/three.sh", "echo 3\n");
    work
}

/// The main files of the programs that a command really ran, once for each run.
fn runs_of(work: &Workspace, args: &[&str]) -> Vec<String> {
    let ran = work.run(&[args, &["-vv"]].concat());
    assert!(ran.code != 2, "{ran:#?}");
    let names =
        (ran.err.lines()).filter_map(|line| line.split_once(" ran ")?.1.split_once(" for "));
    let mut names: Vec<_> = names.map(|(name, _)| name.to_owned()).collect();
    names.sort();
    names
}

/// Repeats a command until it runs nothing, since a run that a busy machine held up is not kept.
fn warm(work: &Workspace, args: &[&str]) {
    assert!(
        (0..30).any(|_| runs_of(work, args).is_empty()),
        "{args:?} keeps running programs"
    );
}

fn cached_files(work: &Workspace) -> Vec<std::path::PathBuf> {
    let kinds = ["runs", "outputs"].map(|kind| work.cache().join("grader").join(kind));
    let files = kinds.iter().flat_map(fs::read_dir).flatten();
    files.map(|entry| entry.unwrap().path()).collect()
}

/// All that `verify` concludes, but times and sizes.
fn conclusions(ran: &Ran) -> Value {
    let document = ran.json();
    let submissions = document["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| {
            let tests = it["tests"].as_array().unwrap().iter();
            let tests = tests.map(|test| {
                json!([
                    test["name"],
                    test["verdict"],
                    test["message"],
                    test["mismatch"]
                ])
            });
            json!([
                it["name"],
                it["verdict"],
                it["score"],
                it["limits"],
                tests.collect::<Vec<_>>()
            ])
        });
    json!([ran.code, submissions.collect::<Vec<_>>()])
}

#[test]
fn an_unchanged_problem_runs_nothing_and_an_edit_runs_only_its_solution() {
    let work = problem();
    assert_eq!(runs_of(&work, &["verify"]).len(), 6);
    warm(&work, &["verify"]);
    work.run(&["verify"]).exits(0).says("6 runs were reused");
    assert_eq!(runs_of(&work, &["verify", "--rejudge"]).len(), 6);
    warm(&work, &["verify"]);
    work.write("solutions/wrong_answer/three.sh", "echo $((1 + 2))\n");
    assert_eq!(runs_of(&work, &["verify"]), ["three.sh"; 3]);
    assert_eq!(
        runs_of(&work, &["test", "solutions/accepted/sum.sh"]),
        ["sum.sh"; 3]
    );
}

#[test]
fn a_changed_limit_or_check_does_not_run_the_solutions_again() {
    let work = problem();
    warm(&work, &["verify"]);
    for change in [
        ["--time-limit", "30"],
        ["--memory-limit", "1024"],
        ["--compare", "lines"],
    ] {
        assert_eq!(
            runs_of(&work, &["verify", change[0], change[1]]),
            [""; 0],
            "{change:?}"
        );
    }
    work.write("judge.sh", CHECKER);
    let mut ran = runs_of(&work, &["verify", "--checker", "judge.sh"]);
    ran.dedup();
    assert_eq!(ran, ["judge.sh"]);
}

#[test]
fn a_clear_timeout_is_kept_until_the_limit_grows() {
    let work = problem();
    work.write("problem.toml", "[limits]\ntime = \"200ms\"\nwall = 60\n")
        .write("solutions/time_limit_exceeded/spins.c", SPINS);
    let args = ["verify", "-j1", "--solution", "*/spins.c"];
    let verdict = |args: &[&str]| {
        work.run(&[args, &["--json"]].concat()).json()["submissions"][0]["verdict"].clone()
    };
    assert_eq!(verdict(&args), "TLE");
    assert!(!runs_of(&work, &[&args[..], &["--time-limit", "300ms"]].concat()).is_empty());
    assert_eq!(verdict(&args), "TLE");
}

#[test]
fn a_run_near_its_limit_is_made_again() {
    let work = Workspace::new();
    let burns = "#include <stdio.h>\n#include <time.h>\n\
        int main(void) { while (clock() < CLOCKS_PER_SEC / 100 * 42); puts(\"3\"); }\n";
    work.write("1.in", "1 2\n")
        .write("1.ans", "3\n")
        .write("problem.toml", "[limits]\ntime = \"500ms\"\nwall = 60\n")
        .write("solutions/accepted/burns.c", burns);
    for _ in 0..2 {
        assert!(runs_of(&work, &["verify"]).contains(&"burns.c".into()));
    }
}

#[test]
fn a_judge_error_is_never_kept() {
    let work = problem();
    work.write("judge.sh", "exit 9\n");
    let args = ["verify", "--checker", "judge.sh"];
    work.run(&args).exits(3);
    assert!(runs_of(&work, &args).contains(&"judge.sh".into()));
}

#[test]
fn a_damaged_record_or_output_is_a_miss() {
    let work = problem();
    let long = "1\n".repeat(5000);
    work.write("tests/secret/long.in", "0 1\n")
        .write("tests/secret/long.ans", &long)
        .write("solutions/accepted/sum.sh", "read a b; if [ $a = 0 ]; then for i in {1..5000}; do echo 1; done; else echo $((a + b)); fi\n");
    let right = conclusions(&work.run(&["verify", "--json"]).exits(0));
    let damages: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |it| it.truncate(it.len() / 2),
        |it| it.iter_mut().take(9).for_each(|byte| *byte ^= 1),
    ];
    for damage in damages {
        warm(&work, &["verify"]);
        for file in cached_files(&work) {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        assert_eq!(conclusions(&work.run(&["verify", "--json"])), right);
    }
    // Here the record is whole, and only the output that it names is wrong.
    warm(&work, &["verify"]);
    let outputs = cached_files(&work)
        .into_iter()
        .filter(|it| it.parent().unwrap().ends_with("outputs"));
    assert_eq!(
        outputs.map(|file| fs::write(file, "2\n").unwrap()).count(),
        1
    );
    work.run(&["verify", "--compare", "lines"]).exits(0);
}

#[test]
fn a_cache_that_takes_no_records_changes_no_result() {
    let work = problem();
    fs::write(work.cache().join("grader/runs"), "").unwrap();
    for _ in 0..2 {
        work.run(&["verify"]).exits(0);
    }
}

#[test]
fn graders_that_share_the_cache_or_are_killed_leave_it_right() {
    let work = problem();
    for test in 0..40 {
        work.write(&format!("tests/secret/{test}.in"), format!("{test} 1\n"))
            .write(
                &format!("tests/secret/{test}.ans"),
                format!("{}\n", test + 1),
            );
    }
    let start = || {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_grader"));
        command
            .arg("verify")
            .current_dir(work.path(""))
            .stdout(Stdio::null());
        command
            .env("XDG_CACHE_HOME", work.cache())
            .env("XDG_CONFIG_HOME", work.path(".config"));
        command.spawn().unwrap()
    };
    let mut killed = start();
    while cached_files(&work).len() < 5 && killed.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    killed.kill().unwrap();
    killed.wait().unwrap();
    for mut grader in [start(), start()] {
        assert!(grader.wait().unwrap().success());
    }
    let cached = conclusions(&work.run(&["verify", "--json"]));
    assert_eq!(
        cached,
        conclusions(&work.run(&["verify", "--json", "--rejudge"]))
    );
}

#[test]
fn runs_stay_within_the_cache_limit() {
    let (work, cache) = (problem(), tempfile::tempdir().unwrap());
    work.write(".config/grader/config.toml", "cache_limit = \"100KiB\"\n");
    for test in 0..30 {
        work.write(&format!("tests/secret/{test}.in"), format!("{test} 1\n"))
            .write(
                &format!("tests/secret/{test}.ans"),
                format!("{}\n", test + 1),
            );
    }
    Ran::of(
        work.command(&["verify"])
            .env("XDG_CACHE_HOME", cache.path()),
    )
    .exits(0);
    let records = fs::read_dir(cache.path().join("grader/runs"))
        .unwrap()
        .count();
    assert!((1..=25).contains(&records), "{records} records of 4 KiB");
}

#[test]
fn after_random_edits_the_cache_agrees_with_running_everything() {
    const TOKENS: &str = "mode = \"tokens\"";
    const MAIN: &str = "#include <stdio.h>\n#include \"more.h\"\n\
        int main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(FORMAT, a + b + MORE + FLAG + OWN); }\n";
    let work = problem();
    let mut random = ChaCha8Rng::seed_from_u64(12);
    let mut below = |bound: u32| random.next_u32() % bound;
    let (mut memory, mut check, mut reused) = (256, TOKENS, 0);
    for step in 0..32 {
        let choice = below(2);
        // The first steps make each edit once, which also writes the files.
        match if step < 8 { step } else { below(8) } {
            0 => drop(work.write(
                "solutions/accepted/sum.c",
                MAIN.replace("OWN", &choice.to_string()),
            )),
            1 => {
                let format = ["%ld\\n", "%ld \\n\\n"][below(2) as usize];
                work.write(
                    "solutions/accepted/more.h",
                    format!("#define MORE -{choice}\n#define FORMAT \"{format}\"\n"),
                );
            }
            2 => drop(work.write(
                ".config/grader/config.toml",
                format!("[languages.c]\nflags = \"-DFLAG={choice}\"\n"),
            )),
            3 => drop(work.write("judge.sh", [CHECKER, "grep -q 3 \"$2\"\n"][choice as usize])),
            4 => drop(work.write("tests/sample/1.in", format!("1 {}\n", 2 + choice))),
            5 => drop(work.write("tests/sample/1.ans", format!("{}\n", 3 + choice))),
            6 => memory = [1, 256, 512][below(3) as usize],
            _ => {
                check = [
                    TOKENS,
                    "mode = \"exact\"",
                    "tolerance = 0.5",
                    "program = \"judge.sh\"",
                ][below(4) as usize]
            }
        }
        let spec = format!("[limits]\ntime = 10\nmemory = \"{memory}MiB\"\n[checker]\n{check}\n");
        work.write("problem.toml", spec);
        if step >= 7 {
            let cached = work.run(&["verify", "--json"]);
            let fresh = tempfile::tempdir().unwrap();
            work.share_builds_with(fresh.path());
            let rejudged = Ran::of(
                work.command(&["verify", "--json", "--rejudge"])
                    .env("XDG_CACHE_HOME", fresh.path()),
            );
            assert_eq!(conclusions(&cached), conclusions(&rejudged), "step {step}");
            reused += cached.json()["problems"][0]["reused_runs"]
                .as_u64()
                .unwrap_or(0);
        }
    }
    assert!(reused > 20, "only {reused} runs were reused");
}

#[test]
fn the_log_tells_what_was_chosen_built_run_and_reused() {
    let work = problem();
    work.write("tests/secret/\x1b[31m.in", "1 1\n")
        .write("tests/secret/\x1b[31m.ans", "2\n");
    let first = work
        .run(&["verify", "-v"])
        .says("chose the sandbox level")
        .says("judged sum.sh on sample/1: AC");
    assert!(!first.err.contains('\x1b'), "{first:#?}");
    warm(&work, &["verify"]);
    work.run(&["-v", "verify"])
        .says("reused AC of sum.sh on sample/1");
    assert_eq!(work.run(&["verify"]).err, "");
}

#[test]
fn every_public_test_ends_before_a_secret_one_starts() {
    let work = Workspace::with_sums();
    work.write(
        "problem.toml",
        "public = ['secret/negative']\n[limits]\ntime = 10\n",
    )
    .write(
        "slow.sh",
        "read a b; [ $b = -7 ] && sleep 0.5; echo $((a + b))\n",
    );
    let log = work.run(&["test", "slow.sh", "-j3", "-v"]).exits(0).err;
    let place = |test: &str| log.find(&format!("on {test}: AC")).unwrap();
    assert!(place("secret/negative") < place("secret/big"), "{log}");
}

#[test]
fn gen_and_validate_say_what_they_reused() {
    let work = problem();
    let spec = "[input]\nvalidators = ['valid.sh']\n[generate]\n'secret/made' = { generator = 'make.sh' }\n";
    work.write("problem.toml", spec)
        .write("valid.sh", "read a b\n")
        .write("make.sh", "echo 4 5\n");
    for command in ["gen", "validate"] {
        warm(&work, &[command]);
        let reused = |more: &[&str]| {
            work.run(&[&[command, "--json"], more].concat())
                .exits(0)
                .json()["reused_runs"]
                .take()
        };
        let count = reused(&[]).as_u64().unwrap();
        assert!(count >= 3, "{command}: {count}");
        work.run(&[command])
            .says(&format!("{count} runs were reused"));
        assert_eq!(reused(&["--rejudge"]), 0);
    }
}

#[test]
fn every_command_that_reuses_runs_takes_rejudge() {
    let work = problem();
    for command in ["describe", "export", "mutate"] {
        work.run(&[command, "--help"]).exits(0).says("--rejudge");
    }
    work.write(".new.txt", "4 5\n");
    for name in ["secret/first", "secret/second"] {
        let runs = runs_of(&work, &["add", ".new.txt", "--name", name, "--rejudge"]);
        assert!(runs.contains(&"sum.sh".to_owned()), "{runs:?}");
    }
}
