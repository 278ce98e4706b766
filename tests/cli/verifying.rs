//! `grader verify`, on the bundled problems and on broken ones.

use crate::support::{Ran, SUM_IN_SHELL, Workspace};

const SUBTRACTS: &str = "read a b; echo $((a - b))\n";

fn sound_problem() -> Workspace {
    let work = Workspace::with_sums();
    work.write("solutions/accepted/sum.sh", SUM_IN_SHELL)
        .write("solutions/wrong_answer/subtracts.sh", SUBTRACTS)
        .write("solutions/run_time_error/quits.sh", "exit 7");
    work
}

#[test]
fn the_bundled_problems_verify() {
    let work = Workspace::new();
    let mut command = work.command(&["verify", "--json"]);
    let document = Ran::of(command.current_dir(env!("CARGO_MANIFEST_DIR")))
        .exits(0)
        .json();
    let problems = document["problems"].as_array().unwrap();
    let names: Vec<_> = problems.iter().map(|one| &one["problem"]).collect();
    assert_eq!(names, ["hdu1195", "hdu3830"]);
    let submissions = document["submissions"].as_array().unwrap();
    let with = |verdict: &str| {
        let in_rust = submissions.iter().filter(|one| one["language"] == "rust");
        in_rust.filter(|one| one["verdict"] == verdict).count()
    };
    assert_eq!([with("AC"), with("WA"), with("TLE")], [5, 8, 1]);
}

#[test]
fn a_sound_problem_passes() {
    let ran = sound_problem().run(&["verify"]).exits(0);
    let table = ran.steady();
    insta::assert_snapshot!(table.split("\n\n").nth(1).unwrap());
    ran.says("passed");
}

#[test]
fn a_verdict_other_than_the_folders_is_a_fault() {
    for (name, text) in [
        ("accepted/wrong.sh", SUBTRACTS),
        ("wrong_answer/right.sh", SUM_IN_SHELL),
        ("time_limit_exceeded/wrong.sh", SUBTRACTS),
        ("wrong_answer/broken.c", "int main("),
    ] {
        let work = sound_problem();
        work.write(&format!("solutions/{name}"), text);
        let document = work.run(&["verify", "--json"]).exits(1).json();
        let faults = &document["problems"][0]["faults"];
        assert_eq!(faults.as_array().unwrap().len(), 1, "{faults}");
        assert!(faults.to_string().contains(name), "{faults}");
    }
}

#[test]
fn an_answer_that_the_reference_does_not_give_is_a_fault() {
    let work = sound_problem();
    work.write("tests/secret/negative.ans", "12\n");
    let ran = work.run(&["verify"]).exits(1);
    ran.says("reference").says("expected 12, got -2");
}

#[test]
fn an_unpaired_file_is_a_fault() {
    for name in ["tests/secret/alone.in", "tests/secret/alone.ans"] {
        let work = sound_problem();
        work.write(name, "8 9\n");
        work.run(&["verify"]).exits(1).says(name);
    }
}

#[test]
fn an_accepted_solution_near_the_limit_is_a_warning() {
    let work = Workspace::new();
    work.write("1.in", "").write("1.ans", "").write(
        "solutions/accepted/slow.c",
        "#include <time.h>\nint main(void) { while (clock() < CLOCKS_PER_SEC * 0.55) {} }",
    );
    let ran = work.run(&[
        "verify",
        "--time-limit",
        "1",
        "--wall-limit",
        "60",
        "--json",
    ]);
    let warnings = ran.exits(0).json()["problems"][0]["warnings"].to_string();
    assert!(warnings.contains("accepted/slow.c"), "{warnings}");
}

#[test]
fn a_solution_in_a_misspelt_folder_is_not_passed_over_in_silence() {
    let work = sound_problem();
    work.write("solutions/wrong_anwser/x.sh", SUBTRACTS);
    let ran = work.run(&["verify"]).exits(0);
    ran.says("wrong_anwser/x.sh").says("such as wrong_answer/");
}

#[test]
fn one_broken_problem_does_not_hide_the_others() {
    let work = Workspace::new();
    for problem in ["a", "b", "c"] {
        work.write(&format!("problems/{problem}/tests/1.in"), "1 2\n")
            .write(&format!("problems/{problem}/tests/1.ans"), "3\n")
            .write(&format!("solutions/{problem}/accepted/x.sh"), SUM_IN_SHELL);
    }
    work.write("problems/b/problem.toml", "nmae = 'B'");
    let document = work.run(&["verify", "--json"]).exits(2).json();
    let problems = document["problems"].as_array().unwrap();
    let passed: Vec<_> = problems.iter().map(|one| &one["passed"]).collect();
    assert_eq!(passed, [true, false, true]);
}

#[test]
fn problems_of_one_name_are_told_apart() {
    let work = Workspace::new();
    for (week, answer) in [("w1", "4\n"), ("w2", "3\n")] {
        work.write(&format!("{week}/a/tests/1.in"), "1 2\n")
            .write(&format!("{week}/a/tests/1.ans"), answer)
            .write(&format!("{week}/a/solutions/accepted/a.sh"), "echo 3\n");
    }
    work.run(&["verify"])
        .exits(1)
        .says("FAILED w1/a: 1 fault passed w2/a");
}

#[test]
fn the_later_table_of_a_solution_wins() {
    let work = Workspace::with_sums();
    work.write("solutions/rejected/a.sh", "echo 3\n").write(
        "problem.toml",
        "[solutions]\n'rejected/*' = { verdicts = ['RE'], score = 0 }\n\
         '**/a.sh' = { verdicts = ['WA'], score = [30, 40] }",
    );
    work.run(&["verify"]).exits(0);
}

#[test]
fn nothing_is_verified_where_no_accepted_solution_can_run() {
    let work = Workspace::with_sums();
    work.write(
        ".config/grader/config.toml",
        "[languages.lost]\nendings = ['lost']\nrun = 'no-such-tool {main}'",
    )
    .write("solutions/accepted/a.lost", "1")
    .write("solutions/wrong_answer/subtracts.sh", SUBTRACTS);
    let ran = work
        .run(&["verify", "--json"])
        .exits(3)
        .says("nothing was verified");
    assert_eq!(ran.json()["problems"][0]["passed"], false);
    work.write("solutions/accepted/b.sh", SUM_IN_SHELL);
    work.run(&["verify"]).exits(0).says("a.lost was skipped");
    work.run(&["verify", "--solution", "*.lost"]).exits(3);
}

#[test]
fn only_the_chosen_solutions_run() {
    let work = sound_problem();
    work.write("solutions/accepted/wrong.sh", SUBTRACTS);
    for pattern in [
        "wrong_answer",
        "*/subtr*",
        "solutions/wrong_answer/subtracts.sh",
    ] {
        let document = work
            .run(&["verify", "--solution", pattern, "--json"])
            .exits(0)
            .json();
        let run = document["submissions"].as_array().unwrap();
        assert_eq!(
            (run.len(), &run[0]["name"]),
            (1, &"wrong_answer/subtracts.sh".into())
        );
        assert_eq!(document["problems"][0]["warnings"], serde_json::json!([]));
        assert!(document["problems"][0]["suggested_time_limit_ms"].is_null());
    }
    work.run(&["verify", "--solution", "accepted"]).exits(1);
    work.run(&["verify", "--solution", "sum.sh"])
        .exits(2)
        .says("did you mean `accepted/sum.sh`?");
}

#[test]
fn a_too_slow_solution_stops_at_its_first_timeout() {
    let work = Workspace::with_sums();
    let slow = "read a b; [ $a = 1 ] && echo 3 || while :; do :; done";
    work.write("solutions/time_limit_exceeded/slow.sh", slow);
    let ran = work
        .run(&["verify", "--time-limit", "200ms", "--json"])
        .exits(0);
    assert_eq!(ran.each_test("verdict"), ["AC", "TLE", "SKIP"]);
}

#[test]
fn fail_fast_costs_a_partial_solution_no_points() {
    let work = sound_problem();
    work.write("solutions/partially_accepted/last.sh", "echo -2");
    work.run(&["verify", "--fail-fast"]).exits(0);
}
