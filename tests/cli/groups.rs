//! What a group asks of an input.

use serde_json::json;

use crate::sums::{example, read};
use crate::support::Workspace;

const SPEC: &str = "
[limits]
time = 10

[input]
format = '''
n = int(2, 50), m = int(1, 99)
edges = graph(n, m) connected
'''

[[groups]]
name = 'small'
bounds = 'n = 2..5'
points = 20

[[groups]]
name = 'tree'
format = '''
size = int(2, 50), m = int(size - 1, size - 1)
links = tree(size)
'''
bounds = 'size = 2..40'
validators = ['no_seven.sh']
points = 30

[[groups]]
name = 'all'
points = 50
";

const TRIANGLE: &str = "3 3\n1 2\n2 3\n3 1\n";

pub fn path(vertices: u32) -> String {
    let edges = (1..vertices).map(|from| format!("{from} {}\n", from + 1));
    format!("{vertices} {}\n{}", vertices - 1, String::from_iter(edges))
}

/// The problem asks for the number of edges of a graph.
pub fn graphs() -> Workspace {
    let work = Workspace::new();
    work.write("problem.toml", SPEC)
        .write(
            "no_seven.sh",
            "read n m; [ $n != 7 ] || { echo seven; exit 1; }\n",
        )
        .write("solutions/accepted/edges.sh", "read n m; echo $m\n");
    for (name, input, answer) in [
        ("small/triangle", TRIANGLE, "3\n"),
        ("tree/path", &path(40), "39\n"),
        ("all/path", &path(50), "49\n"),
    ] {
        work.write(&format!("tests/secret/{name}.in"), input)
            .write(&format!("tests/secret/{name}.ans"), answer);
    }
    work
}

fn groups_of(work: &Workspace, input: &str) -> serde_json::Value {
    work.write(".new.txt", input);
    work.run(&["validate", "--json", ".new.txt"]).json()["inputs"][0]["groups"].take()
}

#[test]
fn a_test_is_held_to_the_format_and_the_validators_of_its_groups() {
    let work = graphs();
    work.write("tests/secret/all/seven.in", path(7))
        .write("tests/secret/all/seven.ans", "6\n");
    work.run(&["validate"]).exits(0);
    work.write("tests/secret/tree/path.in", TRIANGLE);
    work.run(&["validate"]).exits(1).says("in the group tree");
    work.write("tests/secret/tree/path.in", path(7));
    let refusal = "no_seven.sh refuses it in the group tree: seven";
    work.run(&["verify"]).exits(1).says(refusal);
    let add = [
        "add",
        "--name",
        "secret/tree/more",
        "tests/secret/all/seven.in",
    ];
    work.run(&add).says(refusal);
    assert!(!work.path("tests/secret/tree/more.in").exists());
}

#[test]
fn an_input_is_told_which_groups_it_fits() {
    let work = graphs();
    assert_eq!(groups_of(&work, &path(4)), json!(["small", "tree", "all"]));
    assert_eq!(groups_of(&work, TRIANGLE), json!(["small", "all"]));
    assert_eq!(groups_of(&work, &path(51)), json!([]));
    assert_eq!(groups_of(&work, &path(7)), json!(["all"]));
    let validate = |more: &[&str]| work.run(&[&["validate", ".new.txt"], more].concat());
    validate(&[]).exits(0).says("fits the group all");
    validate(&["--group", "small"])
        .exits(1)
        .says("in the group small");
    validate(&["--group", "smal"])
        .exits(2)
        .says("did you mean `small`?");
}

#[test]
fn nothing_fits_a_group_that_only_the_statement_describes() {
    let work = graphs();
    work.write("problem.toml", SPEC.replace("bounds = 'n = 2..5'", ""));
    assert_eq!(groups_of(&work, &path(4)), json!(["tree", "all"]));
}

#[test]
fn a_recipe_is_drawn_from_the_format_of_its_group() {
    let work = graphs();
    let recipe = "[generate]\n'secret/tree/star' = { overrides = 'size = max, links = star' }";
    work.write("problem.toml", format!("{SPEC}{recipe}"));
    work.run(&["gen"]).exits(0);
    assert!(read(&work, "tests/secret/tree/star.in").starts_with("40 39\n"));
}

#[test]
fn a_validator_is_told_the_group_only_if_it_asks() {
    let work = graphs();
    let lines = "[input]\nvalidators = ['plain.sh', 'placed.sh in={group}', 'option.sh']";
    work.write("problem.toml", SPEC.replace("[input]", lines))
        .write("plain.sh", "[ $# = 0 ]")
        .write("placed.sh", "read n m; [ \"$*\" != in=small -o $n != 4 ]")
        .write(
            "option.sh",
            "read n m; [ \"$*\" != '--group tree' -o $n != 5 ]",
        );
    assert_eq!(groups_of(&work, &path(3)), json!(["small", "tree", "all"]));
    assert_eq!(groups_of(&work, &path(4)), json!(["tree", "all"]));
    assert_eq!(groups_of(&work, &path(5)), json!(["small", "all"]));
}

#[test]
fn the_validator_flags_of_a_package_are_its_groups_rules() {
    for name in ["kattis-legacy", "kattis-2025"] {
        let work = example(name);
        let both = json!(["secret/1-small", "secret/2-large"]);
        assert_eq!(groups_of(&work, "1 2\n"), both);
        assert_eq!(
            groups_of(&work, "1 2000000000\n"),
            json!(["secret/2-large"])
        );
        work.run(&["validate", "--group", "1-small", ".new.txt"])
            .exits(1);
    }
}

fn warnings(work: &Workspace) -> String {
    work.run(&["verify", "--json"]).exits(0).json()["problems"][0]["warnings"].to_string()
}

#[test]
fn a_bound_of_a_group_that_none_of_its_tests_reaches_is_named() {
    let work = graphs();
    let said = warnings(&work);
    assert!(
        said.contains("\"no test of the group small reaches the upper bound n = 5\""),
        "{said}"
    );
    work.pair("tests/secret/small/path", path(5).trim_end(), "4");
    assert!(!warnings(&work).contains("of the group small"));
}

#[test]
fn a_test_that_fits_a_larger_group_is_missed_there_until_it_counts() {
    let work = graphs();
    let said = warnings(&work);
    let missed =
        "secret/small/triangle and secret/tree/path fit the larger group all but are missing";
    assert!(
        said.contains(missed) && !said.contains("larger group tree"),
        "{said}"
    );
    assert_eq!(warnings(&work), said);
    work.write("problem.toml", format!("{SPEC}requires = ['small']"));
    assert!(warnings(&work).contains("\"secret/tree/path fits the larger group all"));
    work.pair("tests/secret/all/copy", path(40).trim_end(), "39");
    let said = warnings(&work);
    assert!(
        !said.contains("larger group") && !said.contains("duplicates"),
        "{said}"
    );
    work.write("problem.toml", SPEC.replace("points = 20", "points = 0"));
    assert!(!warnings(&work).contains("larger group"));
    work.write("problem.toml", format!("{SPEC}scoring = 'sum'"));
    assert!(!warnings(&work).contains("larger group"));
}

#[test]
fn a_solution_is_shown_against_each_group_and_held_to_its_verdict_there() {
    let work = graphs();
    work.write(
        "solutions/partially_accepted/trees.sh",
        "read n m; echo $((n - 1))\n",
    );
    let verify = |groups: &str| {
        work.write(
            "problem.toml",
            format!("{SPEC}[solutions.'*/trees.sh']\ngroups = {{ {groups} }}"),
        );
        work.run(&["verify"])
    };
    let ran = verify("small = 'WA', tree = ['AC', 'TLE']").exits(0);
    let ran = ran.says("group small tree all points 20 30 50");
    let row =
        regex::Regex::new(r"trees.sh +WA +[\d.]+ m?s +AC +[\d.]+ m?s +AC +[\d.]+ m?s\n").unwrap();
    assert!(row.is_match(&ran.out), "{}", ran.out);
    verify("small = 'rejected'").exits(0);
    verify("small = 'TLE', all = 'WA'")
        .exits(1)
        .says("should get TLE in the group small, but gets WA")
        .says("in the group all, but gets AC; add a test");
    verify("smal = 'WA'").exits(2).says("did you mean `small`?");
    verify("small = 'slow'").exits(2).says("write AC, WA");
}

#[test]
#[ignore = "needs Python"]
fn an_export_keeps_the_rules_of_each_group() {
    let work = graphs();
    let lines = "[input]\nvalidators = ['placed.sh in={group}', 'option.sh']";
    work.write(
        "problem.toml",
        SPEC.replace("[input]", lines) + "requires = ['small']",
    )
    .write("placed.sh", "read n m; [ \"$*\" != in=small -o $n != 4 ]")
    .write(
        "option.sh",
        "read n m; [ \"$*\" != '--group tree' -o $n != 5 ]",
    );
    let out = Workspace::new();
    let destination = out.path("").display().to_string();
    work.run(&["export", "--to", "kattis", &destination])
        .exits(0);
    out.run(&["verify"]).exits(0);
    let names = regex::Regex::new(r"secret/\d-").unwrap();
    for input in [
        TRIANGLE.into(),
        path(3),
        path(4),
        path(5),
        path(7),
        path(41),
        path(51),
    ] {
        let exported = groups_of(&out, &input).to_string();
        assert_eq!(
            names.replace_all(&exported, ""),
            groups_of(&work, &input).to_string(),
            "{input}"
        );
    }
}
