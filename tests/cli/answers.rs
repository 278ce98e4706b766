//! What `verify` says of the answers, and of a tolerance.

use crate::support::Workspace;

/// Test n has the input n and the nth answer, which the one accepted solution looks up.
fn with_answers(checker: &str, answers: &[&str]) -> Workspace {
    let work = Workspace::new();
    work.write(
        "problem.toml",
        format!("[limits]\ntime = 10\n[checker]\n{checker}"),
    );
    for (number, answer) in answers.iter().enumerate() {
        work.pair(
            &format!("tests/secret/{number}"),
            &number.to_string(),
            answer,
        );
    }
    add_solution(&work, "first", answers);
    work
}

fn add_solution(work: &Workspace, name: &str, outputs: &[&str]) {
    let script = format!(
        "all=('{}'); read n; echo \"${{all[n]}}\"\n",
        outputs.join("' '")
    );
    work.write(&format!("solutions/accepted/{name}.sh"), script);
}

fn warnings(work: &Workspace) -> String {
    work.run(&["verify", "--json"]).exits(0).json()["problems"][0]["warnings"].to_string()
}

#[test]
fn an_answer_that_dominates_is_named() {
    let work = with_answers("", &[&["NO"; 9][..], &["YES\n1 2"]].concat());
    assert!(warnings(&work).contains("90% of the answers are `NO`"));
    let hidden = work
        .run(&["verify", "--hide-secrets"])
        .says("one answer dominates");
    assert!(!hidden.out.contains("NO"), "{}", hidden.out);
    work.pair("tests/secret/0", "9 ", "YES\n1 2");
    assert!(!warnings(&work).contains("dominates"));

    let cases = String::from_iter((1..=9).map(|case| format!("Case #{case}: NO\n")));
    assert!(warnings(&with_answers("", &[&cases, &(cases.clone() + "YES")])).contains("`NO`"));
    assert_eq!(warnings(&with_answers("", &["NO"; 3])), "[]");
}

#[test]
fn a_group_with_one_answer_is_named() {
    let groups = "[[groups]]\nname = 'low'\npoints = 1\ntests = ['secret/[0-3]']\n\
                  [[groups]]\nname = 'high'\npoints = 1\ntests = ['secret/[1-4]']";
    let said = warnings(&with_answers(groups, &["0", "0", "0", "0", "1"]));
    assert!(
        said.contains("group low has the same answer") && !said.contains("high"),
        "{said}"
    );
}

#[test]
fn a_solution_that_uses_most_of_the_tolerance_is_named() {
    let work = with_answers("tolerance = 1e-3", &["0.333333", "0.142857"]);
    add_solution(&work, "close", &["0.3333", "0.1429"]);
    assert_eq!(warnings(&work), "[]");
    add_solution(&work, "close", &["0.3333", "0.1420"]);
    for _ in 0..2 {
        assert!(warnings(&work).contains("close.sh uses 86% of the tolerance on secret/1"));
    }
}

#[test]
fn answers_with_too_few_digits_are_told_from_exact_ones() {
    for (answers, is_short) in [
        (["0.333", "0.500"], true),
        (["0.333333", "123.457"], true),
        (["0.333333", "123.456790"], false),
        (["0.5", "2.25"], false),
        (["0.1", "0.3333333333333333"], false),
    ] {
        let said = warnings(&with_answers("absolute_tolerance = 1e-6", &answers));
        assert_eq!(said.contains("too few digits"), is_short, "{answers:?}");
    }
    let prices = with_answers("absolute_tolerance = 1e-6", &["1.10", "2.99"]);
    add_solution(&prices, "long", &["1.100000000", "2.990000000"]);
    assert_eq!(warnings(&prices), "[]");
}

#[test]
fn a_tolerance_that_covers_integers_is_named() {
    let counts = with_answers("tolerance = 1e-6", &["3 0.5", "5000000 0.25"]);
    assert!(warnings(&counts).contains("covers integers, such as 5000000 in secret/1"));
    let whole_reals = with_answers("tolerance = 1e-6", &["0.5", "0.25", "5000000"]);
    assert_eq!(warnings(&whole_reals), "[]");
    let small = with_answers("tolerance = 1e-6", &["3", "4"]);
    small
        .run(&["verify"])
        .exits(0)
        .says("note: the tolerance covers only integers");
}
