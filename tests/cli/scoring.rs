//! Groups, their points and their dependencies.

use serde_json::json;

use crate::support::Workspace;

#[test]
fn the_report_has_each_groups_points() {
    let work = Workspace::with_example("subtasks");
    let ran = work.run(&["test", "solutions/wrong_answer/skips_zero.c"]);
    insta::assert_snapshot!(ran.exits(1).steady());
}

#[test]
fn a_group_is_skipped_when_what_it_requires_fails_however_many_run_at_once() {
    let work = Workspace::with_example("subtasks");
    for jobs in ["-j1", "-j6"] {
        let ran = work.judge_script("read a b; echo $((a ? a + b : 0))", &[jobs]);
        assert_eq!(ran.verdict_row(), "AC AC WA AC AC SKIP");
        let groups = json!([
            {"name": "small", "verdict": "WA", "score": 0, "max_score": 30},
            {"name": "negative", "verdict": "AC", "score": 20, "max_score": 20},
            {"name": "large", "verdict": "SKIP", "score": 0, "max_score": 50},
        ]);
        assert_eq!(ran.first_submission()["groups"], groups);
    }
}

#[test]
fn a_test_may_be_in_several_groups_and_the_samples_may_be_required() {
    let work = Workspace::with_sums();
    let groups = "[[groups]]\nname = 'signs'\ntests = ['secret/neg*']\npoints = 10\n\
                  [[groups]]\nname = 'all'\ntests = ['secret']\npoints = 90\nscoring = 'sum'\n\
                  requires = ['sample']\n";
    work.write("problem.toml", groups);
    for (script, score) in [
        ("read a b; echo $((a + b))", 100),
        ("read a b; echo $(((a + b) % 100))", 55),
        ("echo -2", 10),
    ] {
        assert_eq!(
            work.judge_script(script, &[]).first_submission()["score"],
            score
        );
    }
}

#[test]
fn partial_credit_does_not_win_an_all_or_nothing_group() {
    let work = Workspace::with_example("partial-scores");
    work.edit("problem.toml", "scoring = \"min\"\n", "");
    let ran = work.run(&["verify"]).exits(1);
    ran.says("smallest.c should score 45, but scores 30");
}

#[test]
fn mistakes_in_groups_are_named() {
    for (old, new, code, words) in [
        ("[\"small\"]", "[\"smal\"]", 2, "did you mean `small`?"),
        ("points = 30", "points = -1", 2, "write points from 0"),
        ("\"negative\"", "\"small\"", 2, "a name of its own"),
        ("\"sum\"", "\"sums\"", 2, "did you mean `sum`?"),
        (
            "\"negative\"",
            "\"minus\"",
            1,
            "the group `minus` has no tests",
        ),
    ] {
        let work = Workspace::with_example("subtasks");
        work.edit("problem.toml", old, new)
            .run(&["verify"])
            .exits(code)
            .says(words);
    }
}

#[test]
fn a_long_chain_of_groups_is_judged_and_a_longer_one_refused() {
    let work = Workspace::with_sums();
    let chain = |count: usize| {
        let group = |at: usize| {
            let last = if at == 0 {
                "sample".into()
            } else {
                format!("g{}", at - 1)
            };
            format!("[[groups]]\nname='g{at}'\npoints=1\ntests=['secret']\nrequires=['{last}']\n")
        };
        work.write("problem.toml", (0..count).map(group).collect::<String>());
        work.run(&["test", "sum.sh", "--json"])
    };
    assert_eq!(chain(10_000).exits(0).first_submission()["score"], 10_000);
    chain(40_000).exits(2).says("10000 groups at most");
}
