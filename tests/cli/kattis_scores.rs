//! How Kattis packages add up scores.

use serde_json::{Value, json};

use crate::support::Workspace;

const NEW: &str = "problem_format_version: 2025-09\ntype: scoring\n";

/// Each test's input is the command that its validator runs, with the feedback folder in `$3`.
fn scored(yaml: &str, files: &[(&str, &str)], tests: &[(&str, &str)]) -> Workspace {
    let work = Workspace::new();
    work.write("problem.yaml", yaml)
        .write(".timelimit", "10")
        .write("output_validator/v.sh", ". $1; exit 42");
    for (name, text) in files {
        work.write(&format!("data/{name}"), text);
    }
    for (name, command) in tests {
        work.pair(&format!("data/{name}"), command, "");
    }
    work
}

fn result(work: &Workspace) -> Value {
    let result = work.judge_script("true", &[]).first_submission();
    json!([result["verdict"], result["score"], result["max_score"]])
}

#[test]
fn legacy_grader_flags_combine_scores() {
    let tests = [
        ("sample/1", "echo 1000 >$3/score.txt"),
        ("secret/1", "echo 2 >$3/score.txt"),
        ("secret/2", "exit 43"),
        ("secret/3", "echo 7 >$3/score.txt"),
    ];
    let top = "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 50\n";
    for (settings, score) in [
        ("grader_flags: sum", 9),
        ("grader_flags: avg", 3),
        ("grader_flags: min max", 7),
        ("grader_flags: min\nreject_score: 1", 1),
        ("grader_flags: sum\non_reject: break", 2),
    ] {
        let files = [("testdata.yaml", top), ("secret/testdata.yaml", settings)];
        let work = scored("type: scoring\nvalidation: custom score\n", &files, &tests);
        assert_eq!(result(&work), json!(["WA", score, 50]), "{settings}");
    }
}

#[test]
fn the_newer_rules_share_out_a_maximum() {
    let half = "echo 0.5 >$3/score_multiplier.txt";
    let five = "echo 5 >$3/score.txt";
    for (settings, second, wanted) in [
        ("", "", json!(["AC", 75, 100])),
        ("", "exit 43", json!(["WA", 25, 100])),
        ("max_score: 20", five, json!(["AC", 10, 20])),
        ("max_score: 8", five, json!(["JE", 2, 8])),
        ("score_aggregation: min", "", json!(["AC", 50, 100])),
        (
            "scoring: {score: 30, aggregation: min}",
            "",
            json!(["AC", 15, 30]),
        ),
        ("score_aggregation: pass-fail", "", json!(["JE", 0, 100])),
        ("max_score: unbounded", five, json!(["JE", 5, null])),
    ] {
        let tests = [("sample/1", five), ("secret/1", half), ("secret/2", second)];
        let work = scored(NEW, &[("secret/test_group.yaml", settings)], &tests);
        assert_eq!(result(&work), wanted, "{settings} {second}");
    }
}

#[test]
fn secret_may_require_the_samples() {
    let files = [("secret/test_group.yaml", "require_pass: sample")];
    let work = scored(NEW, &files, &[("sample/1", "exit 43"), ("secret/1", "")]);
    assert_eq!(work.judge_script("true", &[]).verdict_row(), "WA SKIP");
    assert_eq!(result(&work), json!(["WA", 0, 100]));
}

#[test]
fn a_pass_fail_problem_earns_all_or_nothing() {
    for (second, wanted) in [
        ("echo 3 >$3/score.txt", json!(["AC", 100, 100])),
        ("exit 43", json!(["WA", 0, 100])),
    ] {
        let work = scored(
            "validation: custom",
            &[],
            &[("secret/1", ""), ("secret/2", second)],
        );
        assert_eq!(result(&work), wanted);
    }
}

#[test]
fn groups_that_cannot_be_scored_are_refused() {
    for (settings, other, words) in [
        ("", "secret/a/2", "needs a `max_score`"),
        (
            "max_score: 5\nrequire_pass: secret/b",
            "secret/a/2",
            "`require_pass` names `secret/b`",
        ),
        ("max_score: 5", "secret/2", "both groups and tests"),
    ] {
        let files = [("secret/a/test_group.yaml", settings)];
        let work = scored(NEW, &files, &[("secret/a/1", ""), (other, "")]);
        work.judge_script("true", &[]).exits(2).says(words);
    }
}

#[test]
fn old_keys_under_a_new_version_take_a_validators_points_whole() {
    let work = scored(
        "problem_format_version: 2023-07-draft\ntype: scoring\n",
        &[("testdata.yaml", "grader_flags: sum\nrange: 0 200")],
        &[("secret/1", "echo 80 > $3/score.txt"), ("secret/2", "true")],
    );
    assert_eq!(result(&work), json!(["AC", 81, 200]));
}

#[test]
fn scores_that_pass_their_maximum_are_refused() {
    let tests = [("secret/a/1", ""), ("secret/b/1", "")];
    let old = "type: scoring\nvalidation: custom\n";
    for (yaml, place, above, each, words) in [
        (
            NEW,
            "secret",
            "",
            "max_score: 60",
            "it can score 120, which is more than its `max_score` of 100",
        ),
        (
            NEW,
            "secret",
            "score_aggregation: min",
            "max_score: 101",
            "it can score 101",
        ),
        (
            NEW,
            "secret",
            "",
            "score_aggregation: sum",
            "unless data/secret is `unbounded`",
        ),
        (
            NEW,
            "secret",
            "score_aggregation: pass-fail",
            "max_score: 5\nscore_aggregation: min",
            "must be `pass-fail`",
        ),
        (
            NEW,
            "sample",
            "max_score: 5",
            "max_score: 5",
            "samples earn no points",
        ),
        (
            NEW,
            ".",
            "max_score: 5",
            "max_score: 5",
            "belong in data/secret",
        ),
        (
            old,
            ".",
            "range: 0 100",
            "accept_score: 60",
            "it can score 120, which is more than its `range` of 100",
        ),
    ] {
        let files = [
            (&*format!("{place}/test_group.yaml"), above),
            ("secret/a/test_group.yaml", each),
            ("secret/b/test_group.yaml", each),
        ];
        let work = scored(yaml, &files, &tests);
        work.judge_script("true", &[]).exits(2).says(words);
    }
}

#[test]
fn a_negative_score_is_the_judges_error_where_the_format_forbids_it() {
    let tests = [("secret/1", "echo -5 >$3/score.txt")];
    for (yaml, settings, wanted) in [
        (NEW, "", json!(["JE", 0, 100])),
        (NEW, "max_score: unbounded", json!(["JE", 0, null])),
        (
            "type: scoring\nvalidation: custom score",
            "",
            json!(["AC", -5, null]),
        ),
    ] {
        let work = scored(yaml, &[("secret/test_group.yaml", settings)], &tests);
        assert_eq!(result(&work), wanted, "{yaml}{settings}");
    }
}

#[test]
fn verify_holds_a_validators_points_to_the_range() {
    let tests = [("secret/1", "echo 120 >$3/score.txt")];
    let files = [("testdata.yaml", "range: 0 100")];
    let work = scored("type: scoring\nvalidation: custom score", &files, &tests);
    let ran = work
        .write("submissions/accepted/a.sh", "true")
        .run(&["verify"]);
    ran.exits(1)
        .says("should score from 0 to 100, but scores 120");
}

#[test]
fn a_legacy_grader_chooses_the_verdict() {
    let tests = [
        ("sample/1", "exit 43"),
        ("secret/1", "true"),
        ("secret/2", "crash"),
    ];
    let crashes = "read word; [[ $word != crash ]]";
    for (kind, settings, script, verdict) in [
        ("pass-fail", "on_reject: continue", crashes, "RE"),
        ("scoring", "on_reject: continue", crashes, "RE"),
        (
            "pass-fail",
            "on_reject: continue\ngrader_flags: worst_error",
            crashes,
            "RE",
        ),
        ("pass-fail", "on_reject: break", crashes, "WA"),
        (
            "pass-fail",
            "on_reject: continue\ngrader_flags: first_error",
            crashes,
            "WA",
        ),
        ("pass-fail", "grader_flags: ignore_sample", crashes, "RE"),
        ("pass-fail", "grader_flags: ignore_sample", "true", "AC"),
    ] {
        let yaml = format!("type: {kind}\nvalidation: custom");
        let work = scored(&yaml, &[("testdata.yaml", settings)], &tests);
        let result = work.judge_script(script, &[]).first_submission();
        assert_eq!(result["verdict"], verdict, "{kind} {settings}");
        if verdict == "RE" {
            work.write("submissions/run_time_error/a.sh", script);
            let ran = work.run(&["verify", "--json"]);
            assert_eq!(ran.first_submission()["verdict"], "RE");
            assert_ne!(ran.code, 1, "{ran:#?}");
        }
    }
}

#[test]
fn a_partial_submission_may_earn_nothing_where_the_grader_accepts_it() {
    let tests = [("secret/1", "grep -q right || exit 43")];
    for (flags, code) in [("always_accept", 0), ("first_error", 1)] {
        let settings = format!("grader_flags: {flags}");
        let work = scored(
            "type: scoring\nvalidation: custom",
            &[("testdata.yaml", &settings)],
            &tests,
        );
        work.write("submissions/accepted/a.sh", "echo right")
            .write("submissions/partially_accepted/b.sh", "echo wrong");
        work.run(&["verify"]).exits(code);
    }
}
