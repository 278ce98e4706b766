//! `grader stress` and `grader test --shrink`.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::sums::{
    FORMAT, GENERATOR, VALIDATOR, bundled, doubling, example, expect, files, problem, read,
    solution,
};
use crate::support::{Ran, Workspace};

fn stress(space: &Workspace, step: &str, options: &[&str]) -> Ran {
    space.write("mine.c", solution(step));
    let seed: &[&str] = if options.contains(&"--seed") {
        &[]
    } else {
        &["--seed", "1"]
    };
    space.run(&[&["stress", "mine.c"], options, seed].concat())
}

#[track_caller]
fn found(ran: &Ran) -> Value {
    assert_eq!(ran.code, 1, "{ran:#?}");
    ran.json()["counterexample"].take()
}

fn numbers(input: &Value) -> Vec<i64> {
    let words = input.as_str().unwrap().split_whitespace();
    words.map(|word| word.parse().unwrap()).collect()
}

#[test]
fn array_bugs_end_as_one_case_of_at_most_three_elements() {
    let space = problem(FORMAT);
    for (bug, verdict) in [
        ("sum = (int) sum", "WA"),
        ("if (i && a[i] == a[i - 1]) sum -= a[i]", "WA"),
        (
            "if (i > 1 && a[i - 2] < a[i - 1] && a[i - 1] > a[i]) sum++",
            "WA",
        ),
        ("if (a[i] == -1000000000) abort()", "RE"),
    ] {
        for seed in ["1", "2000", "30000"] {
            let found = found(&stress(&space, bug, &["--seed", seed, "--json"]));
            let numbers = numbers(&found["input"]);
            assert_eq!(found["verdict"], verdict);
            assert!(numbers[0] == 1 && numbers[1] <= 3, "{bug}: {found}");
            assert_eq!(
                found["expected"],
                format!("{}\n", numbers[2..].iter().sum::<i64>())
            );
        }
    }
}

#[test]
fn the_report_has_the_small_case_the_difference_and_the_seed() {
    let space = problem(FORMAT);
    let before = files(space.write("mine.c", solution("sum = llabs(sum)")));
    let ran = space.run(&["stress", "mine.c", "--seed", "7"]);
    insta::with_settings!({filters => vec![
        (r"^\S+:", "PROBLEM:"),
        (r"input: /.*/failing.in", "input: FILE"),
        (r"round \d+", "round N"),
        (r"from \d+ lines \(.*?\)", "from SIZE"),
        (r"in \d+ runs?", "in N runs"),
    ]}, { insta::assert_snapshot!(ran.out) });
    assert_eq!((ran.code, files(&space)), (1, before));
}

#[test]
fn a_seed_gives_the_same_result_whatever_the_number_of_jobs() {
    let space = problem(FORMAT);
    let run = |jobs| {
        stress(
            &space,
            "sum += i == 6",
            &["--seed", "3", "--json", "-j", jobs],
        )
        .json()
    };
    let alone = run("1");
    assert_eq!(alone["counterexample"]["input"], "1\n7\n0 0 0 0 0 0 0\n");
    assert_eq!(alone, run("4"));
}

#[test]
fn a_right_solution_passes_and_a_broken_one_is_named() {
    let space = problem(FORMAT);
    let ran = stress(&space, "", &["--rounds", "25", "--json"]);
    let document = ran.json();
    assert_eq!(
        (ran.code, &document["format"], &document["rounds"]),
        (0, &json!(1), &json!(25))
    );
    assert_eq!(document.get("counterexample"), Some(&Value::Null));

    let ran = stress(&space, "not C", &["--json"]);
    expect(&ran, 1, &["CE mine.c"]);
    assert!(ran.json()["compile_error"].is_string());
    let itself = space.run(&["stress", "solutions/accepted/sum.c", "--rounds", "2"]);
    expect(&itself, 0, &["gives its own answers"]);
}

#[test]
fn a_bug_that_needs_the_largest_input_is_reached() {
    let space = problem(FORMAT);
    let options = ["--seed", "1", "--json", "--shrink-time", "1"];
    let found = found(&stress(&space, "sum += i == 999", &options));
    assert!(numbers(&found["input"]).contains(&1000));
}

#[test]
fn shrinking_keeps_the_verdict_and_obeys_the_validators() {
    let space = problem(&format!("{FORMAT}validators = ['check.c']"));
    space.write("check.c", VALIDATOR).write("gen.c", GENERATOR);
    let bug = "if (a[i] < 13) abort(); sum++";
    let found = found(&stress(&space, bug, &["--generator", "gen.c 5", "--json"]));
    assert_eq!(
        (&found["verdict"], &found["input"]),
        (&json!("WA"), &json!("1\n1\n14\n"))
    );
}

#[test]
fn a_timeout_shrinks_too() {
    let space = problem(&format!("[limits]\ntime = '200ms'\n{FORMAT}"));
    space.write("gen.c", GENERATOR);
    let found = found(&stress(
        &space,
        "if (a[i] > 0) spin(5)",
        &["--generator", "gen.c 8", "--json"],
    ));
    assert_eq!(
        (&found["verdict"], &found["input"]),
        (&json!("TLE"), &json!("1\n1\n1\n"))
    );
}

#[test]
fn without_a_format_it_shrinks_within_what_the_generator_shows_or_a_validator_allows() {
    let space = Workspace::new();
    space
        .write("gen.c", GENERATOR)
        .write("brute.c", solution(""))
        .write("valid.c", VALIDATOR);
    let options = [
        "--generator",
        "gen.c 9 {seed}",
        "--against",
        "brute.c",
        "--json",
    ];
    let guessed = found(&stress(&space, "sum += a[i] >= 50", &options));
    assert!(numbers(&guessed["input"]).len() <= 7, "{guessed}");
    assert_eq!(guessed["vouched"], false);
    assert!(guessed["inferred_format"].is_string());

    space.write("problem.toml", "[input]\nvalidators = ['valid.c']");
    let small = found(&stress(&space, "sum += a[i] >= 50", &options));
    assert_eq!(
        (&small["input"], &small["actual"]),
        (&json!("1\n1\n50\n"), &json!("51\n"))
    );
}

#[test]
fn a_brute_force_is_kept_to_inputs_that_it_copes_with() {
    let space = problem(FORMAT);
    space.write("brute.c", solution("if (n > 12) abort()"));
    let ran = stress(
        &space,
        "",
        &[
            "--against",
            "brute.c",
            "--seed",
            "1",
            "--rounds",
            "400",
            "--json",
        ],
    );
    expect(&ran, 0, &["skipped", "brute.c crashed"]);
    assert!(ran.json()["rounds"].as_u64().unwrap() > 390);

    let ran = stress(
        &space,
        "",
        &[
            "--against",
            "brute.c",
            "--rounds",
            "300",
            "--overrides",
            "n = 1..12",
        ],
    );
    assert_eq!((ran.code, ran.err.as_str()), (0, ""));
}

#[test]
fn a_fault_of_the_problem_is_never_a_counterexample() {
    let space = problem(FORMAT);
    space
        .write("gen.c", GENERATOR)
        .write("crash.c", solution("abort()"));
    for (options, code, said) in [
        (
            &["--generator", "gen.c 1001"][..],
            3,
            "is not valid: line 2",
        ),
        (&["--generator", "gen.c"], 3, "usage: gen LENGTH SEED"),
        (
            &["--generator", "gcc gen.c"],
            2,
            "leave out the interpreter",
        ),
        (&["--against", "crash.c"], 3, "crash.c crashed"),
        (
            &["--against", "crash.c", "--generator", "gen.c 1"],
            3,
            "no round could be judged",
        ),
        (&["--overrides", "m = 1"], 2, "--overrides"),
        (&["--save", "sample/1"], 2, "exists already"),
    ] {
        expect(&stress(&space, "", options), code, &[said]);
    }
    expect(
        &stress(&Workspace::new(), "", &["-p", "."]),
        2,
        &["nothing to make inputs from"],
    );
}

#[test]
fn a_saved_counterexample_catches_the_solution() {
    let space = problem(FORMAT);
    let ran = stress(&space, "sum = llabs(sum)", &["--save", "secret/negative"]);
    expect(&ran, 1, &["saved: tests/secret/negative.in"]);
    assert_eq!(read(&space, "tests/secret/negative.in"), "1\n1\n-1\n");
    assert_eq!(read(&space, "tests/secret/negative.ans"), "-1\n");
    expect(
        &space.run(&["test", "mine.c"]),
        1,
        &["wrong answer on secret/negative"],
    );
}

#[test]
fn a_stored_test_shrinks() {
    let space = problem(FORMAT);
    space
        .write(
            "tests/big.in",
            "3\r\n2\r\n5 6\r\n4\r\n9 -80 7 3\r\n1\r\n4\r\n",
        )
        .write("tests/big.ans", "11\n-61\n4\n")
        .write("mine.c", solution("sum = llabs(sum)"));
    let ran = space.run(&["test", "mine.c", "--shrink", "--json", "--save", "small"]);
    assert_eq!(ran.json()["submissions"][0]["verdict"], "WA");
    assert_eq!(found(&ran)["origin"], "big");
    assert_eq!(read(&space, "tests/small.in"), "1\n1\n-1\n");
    expect(
        &space.run(&["test", "mine.c", "--shrink"]),
        1,
        &["shrinking big", "input: 1 1 -1"],
    );
    expect(
        &space.run(&["test", "mine.c", "--save", "x"]),
        2,
        &["need --shrink"],
    );

    space.write("mine.c", solution(""));
    expect(&space.run(&["test", "mine.c", "--shrink"]), 0, &[]);
    space.write("tests/big.ans", "0\n0\n0\n");
    expect(
        &space.run(&["test", "mine.c", "--shrink"]),
        1,
        &["the stored answer is stale"],
    );
}

#[test]
fn a_package_shrinks_with_its_own_validators_and_checker() {
    let space = example("kattis-2025");
    let solution = "submissions/wrong_answer/int.c";
    let save_as = |name| space.run(&["test", solution, "--shrink", "--save", name]);
    expect(
        &save_as("secret/1-small/x"),
        2,
        &["expected 2147483648", "not valid as secret/1-small/x"],
    );
    expect(
        &save_as("secret/2-large/x"),
        1,
        &["saved: data/secret/2-large/x.in"],
    );

    let ran = example("polygon").run(&["test", "solutions/always_two.c", "--shrink"]);
    expect(
        &ran,
        1,
        &["shrinking 03", "one right answer:", "the checker says"],
    );
}

#[test]
fn an_interactor_takes_the_place_of_the_reference() {
    let ran = doubling().run(&["stress", "byte.c", "--seed", "1", "--json"]);
    assert_eq!(found(&ran)["input"], "128\n");
}

#[test]
fn ctrl_c_prints_the_best_so_far() {
    let space = problem(&format!("[limits]\ntime = 60\n{FORMAT}"));
    // It fails at once on the generator's input, and is slow on anything that shrinking tries.
    let step = "if (n == 9 && t == 2) abort(); spin(30)";
    space
        .write("gen.c", GENERATOR)
        .write("mine.c", solution(step));
    let model = space.command(&["stress", "mine.c", "--generator", "gen.c 9"]);
    let mut child = Command::new(model.get_program())
        .args(model.get_args())
        .envs(
            model
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        )
        .env("NO_COLOR", "1")
        .current_dir(space.path(""))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut out = BufReader::new(child.stdout.take().unwrap());
    let mut text = String::new();
    while !text.contains("in round") && out.read_line(&mut text).unwrap() > 0 {}
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    out.read_to_string(&mut text).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(
        text.contains("the best so far") && text.contains("input:\n    3\n    9\n"),
        "{text}"
    );
}

fn assert_ends_as_one_case(problem: &str, folder: &str, lines: usize) {
    let space = Workspace::new();
    let solutions = std::fs::read_dir(bundled(&format!("solutions/{problem}/{folder}"))).unwrap();
    for solution in solutions.map(|entry| entry.unwrap().path()) {
        let problem = bundled(&format!("problems/{problem}"));
        let args = [
            "stress",
            "-p",
            &problem,
            solution.to_str().unwrap(),
            "--seed",
            "1",
            "--json",
        ];
        let found = found(&space.run(&args));
        assert_eq!(
            found["input"].as_str().unwrap().trim_end().lines().count(),
            lines,
            "{found}"
        );
    }
}

#[test]
fn the_wrong_solutions_of_hdu1195_end_as_one_case() {
    assert_ends_as_one_case("hdu1195", "wrong_answer", 3);
}

#[test]
fn the_wrong_solutions_of_hdu3830_end_as_one_case() {
    assert_ends_as_one_case("hdu3830", "wrong_answer", 2);
}

#[test]
#[ignore = "needs 15 seconds of timeouts"]
fn the_slow_solution_of_hdu3830_ends_as_one_case() {
    assert_ends_as_one_case("hdu3830", "time_limit_exceeded", 2);
}

#[test]
fn a_checkers_failure_comes_with_its_words_and_the_input() {
    let space = problem(FORMAT);
    space
        .write("check.sh", "echo better than the jury >&2; exit 3\n")
        .write("mine.c", solution(""));
    let args = [
        "--checker",
        "check.sh",
        "--overrides",
        "t = 1, n = 1, a = 7",
    ];
    let ran = space.run(&[&["stress", "mine.c"], &args[..]].concat());
    ran.exits(3).says("better than the jury the input: 1 1 7");
}

#[test]
fn a_generator_that_ignores_its_seed_is_noticed_and_what_it_found_is_kept() {
    let space = problem("");
    let clock =
        "struct timespec now; clock_gettime(CLOCK_REALTIME, &now); unsigned state = now.tv_nsec";
    let ignoring = |start| GENERATOR.replace("unsigned state = atoi(argv[2])", start);
    space
        .write("clock.c", format!("#include <time.h>\n{}", ignoring(clock)))
        .write("fixed.c", ignoring("unsigned state = 1"))
        .write("gen.c", GENERATOR);
    let wrong = |more: &[&str]| {
        stress(
            &space,
            "sum++",
            &[&["--generator", "clock.c 9"], more].concat(),
        )
    };
    let first = found(&wrong(&["--json"]).says("the same seed gives another input"));
    let second = wrong(&[])
        .says("clock.c ignores its seed")
        .says("failing.in");
    assert!(!second.out.contains("again:"), "{}", second.out);
    assert_eq!(
        first["input"],
        read(&space, first["file"].as_str().unwrap())
    );

    let right = |call| stress(&space, "", &["--generator", call, "--rounds", "5"]).exits(0);
    right("fixed.c 9").says("other seeds give the same input");
    assert_eq!(right("gen.c 9").err, "");
}

#[test]
fn a_reference_that_hangs_on_a_small_input_does_not_end_the_search() {
    let space = problem("[limits]\ntime = 1\n[input]\nvalidators = ['valid.c']");
    space
        .write("valid.c", VALIDATOR)
        .write("solutions/accepted/sum.c", solution("if (n == 1) spin(5)"));
    space.pair("tests/sample/2", "2\n3\n5 6 -1\n2\n7 7", "10\n14");
    let ran = stress(&space, "sum += n > 9", &["--json", "--shrink-time", "1ms"]);
    assert_eq!(found(&ran)["verdict"], "WA");
    assert!(ran.json()["skipped"].as_u64() > Some(0), "{ran:#?}");
}
