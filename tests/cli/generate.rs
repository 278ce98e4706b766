//! `grader gen`.

use serde_json::json;

use crate::sums::{FORMAT, GENERATOR, doubling, expect, files, problem, read, solution};
use crate::support::Workspace;

const RECIPES: &str = "
'secret/tiny' = { overrides = 't = 1, n = 3, a = 1..9' }
'secret/called' = { generator = 'gen.c 2 {seed}', seed = 5, count = 2 }
";

fn with_recipes(recipes: &str) -> Workspace {
    let space = problem("");
    set_recipes(&space, recipes);
    space.write("gen.c", GENERATOR);
    space
}

fn set_recipes(space: &Workspace, recipes: &str) {
    space.write("problem.toml", format!("{FORMAT}[generate]\n{recipes}"));
}

#[test]
fn the_same_recipes_give_the_same_bytes_in_every_release() {
    let space = with_recipes(RECIPES);
    let ran = space.run(&["gen"]);
    let names = ["tiny.in", "tiny.ans", "called-1.in", "called-2.ans"];
    let stored = names.map(|name| {
        format!(
            "== {name}\n{}",
            read(&space, &format!("tests/secret/{name}"))
        )
    });
    let lock = read(&space, "generated.lock");
    // The digest of a call only saves running the generator, so it is free to change.
    let lock = lock
        .split_inclusive('\n')
        .filter(|it| !it.starts_with("# recipe"));
    insta::assert_snapshot!(stored.concat() + &String::from_iter(lock));
    expect(&ran, 0, &["new secret/called-2", "3 of 3 generated tests"]);

    let before = files(&space);
    expect(&space.run(&["gen", "-j", "1"]), 0, &["current"]);
    expect(&space.run(&["gen", "--check"]), 0, &["current"]);
    expect(&space.run(&["verify"]), 0, &[]);
    assert_eq!(files(&space), before);
}

#[test]
fn check_finds_every_kind_of_stale_test_and_gen_mends_it() {
    let space = with_recipes(&format!("{RECIPES}gone = {{}}\nlost = {{}}"));
    expect(&space.run(&["gen"]), 0, &[]);
    set_recipes(
        &space,
        &format!("{}lost = {{}}", RECIPES.replace("n = 3", "n = 4")),
    );
    std::fs::remove_file(space.path("tests/lost.in")).unwrap();
    space.write("tests/secret/called-1.ans", "0\n");
    for name in ["tests/secret/called-2.in", "generated.lock"] {
        space.write(name, read(&space, name).replace('\n', "\r\n"));
    }

    let before = files(&space);
    let ran = space.run(&["gen", "--check", "--json"]);
    assert_eq!((ran.code, files(&space)), (1, before));
    assert_eq!(
        ran.json()["tests"],
        json!([
            {"name": "secret/tiny", "state": "stale_input"},
            {"name": "secret/called-1", "state": "stale_answer"},
            {"name": "secret/called-2", "state": "current"},
            {"name": "lost", "state": "missing"},
            {"name": "gone", "state": "obsolete"},
        ])
    );
    expect(
        &space.run(&["gen"]),
        0,
        &["removed gone", "replaced secret/tiny"],
    );
    expect(&space.run(&["gen", "--check"]), 0, &[]);
    assert!(!space.path("tests/gone.ans").exists());
}

#[test]
fn a_hand_written_test_is_never_touched() {
    let space = with_recipes("'sample/1' = {}");
    let before = files(&space);
    expect(
        &space.run(&["gen"]),
        2,
        &["tests/sample/1.in", "hand-written"],
    );
    assert_eq!(files(&space), before);

    set_recipes(&space, "adopted = {}");
    expect(&space.run(&["gen"]), 0, &[]);
    space.write("tests/adopted.in", "1\n1\n1\n");
    set_recipes(&space, RECIPES);
    expect(&space.run(&["gen"]), 0, &[]);
    assert_eq!(read(&space, "tests/adopted.in"), "1\n1\n1\n");
    assert_eq!(read(&space, "tests/sample/1.in"), "1\n2\n3 4\n");
}

#[test]
fn an_edit_to_a_generated_input_is_kept() {
    let space = with_recipes(RECIPES);
    space.run(&["gen"]).exits(0);
    let generated = read(&space, "tests/secret/tiny.in");
    space.write("tests/secret/tiny.in", "1\n1\n7\n");
    let ran = space.run(&["gen"]).exits(0).says("tiny had been edited");
    let backup = ran.err.split_whitespace().last().unwrap();
    assert_eq!(read(&space, backup), "1\n1\n7\n");
    assert_eq!(read(&space, "tests/secret/tiny.in"), generated);

    set_recipes(&space, &RECIPES.replace("n = 3", "n = 4"));
    assert_eq!(space.run(&["gen"]).exits(0).err, "");
    space.run(&["verify"]).exits(0);
}

#[test]
fn a_fault_in_one_test_leaves_all_unwritten() {
    for (recipe, code, said) in [
        (
            "{ overrides = 't = 1, n = 1, a = 13' }",
            1,
            "unlucky.c gets WA on last",
        ),
        (
            "{ generator = 'gen.c 1001 1' }",
            1,
            "last (from `gen.c 1001 1`) is not valid",
        ),
        (
            "{ generator = 'gen.c' }",
            3,
            "exited with code 2: usage: gen LENGTH SEED",
        ),
        ("{ overrides = 'n = 0' }", 2, "`n` must be from 1 to 1000"),
    ] {
        let space = with_recipes(&format!("{RECIPES}last = {recipe}"));
        space.write(
            "solutions/accepted/unlucky.c",
            solution("sum += a[i] == 13"),
        );
        let before = files(&space);
        expect(&space.run(&["gen"]), code, &[said]);
        assert_eq!(files(&space), before);
    }
    expect(
        &problem(FORMAT).run(&["gen", "--check"]),
        2,
        &["no tests to generate"],
    );
}

#[test]
fn an_interactive_problem_gets_inputs_that_its_reference_passes() {
    let space = doubling();
    expect(&space.run(&["gen"]), 0, &[]);
    assert_eq!(read(&space, "tests/secret/most.in"), "1000\n");
    assert!(!space.path("tests/secret/most.ans").exists());
    space.write("solutions/accepted/twice.c", read(&space, "byte.c"));
    expect(
        &space.run(&["gen"]),
        1,
        &["the reference accepted/twice.c gets WA"],
    );
}

#[test]
fn a_groups_bounds_narrow_what_is_generated_and_what_is_taken() {
    let group = "[[groups]]\nname = 'small'\npoints = 1\nbounds = 'n = 1..3, a = 5'";
    let space = with_recipes(&format!(
        "'secret/small/most' = {{ overrides = 't = 1, n = max' }}\n{group}"
    ));
    space.run(&["gen"]).exits(0);
    assert_eq!(read(&space, "tests/secret/small/most.in"), "1\n3\n5 5 5\n");

    let fault = "n is 4, above its upper bound 3 in the group small";
    space.write("long.txt", "1\n4\n5 5 5 5\n");
    let add = |name| space.run(&["add", "--name", name, "long.txt"]);
    add("secret/small/long").exits(1).says(fault);
    add("secret/long").exits(0);
    space
        .write("tests/secret/small/long.in", read(&space, "long.txt"))
        .write("tests/secret/small/long.ans", "20\n");
    space.run(&["validate"]).exits(1).says(fault);
    space.run(&["verify"]).exits(1).says(fault);

    set_recipes(&space, &group.replace("a = 5", "a = ascending"));
    space.run(&["validate"]).exits(2).says("is no bound");
}

#[test]
fn a_recipe_may_change_its_letter_case_but_not_leave_the_tests() {
    let space = with_recipes("top = {}");
    space.run(&["gen"]).exits(0);
    set_recipes(&space, "Top = {}");
    space.run(&["gen"]).exits(0).says("removed top");
    set_recipes(&space, "'solutions/x' = {}");
    space.run(&["gen"]).exits(2).says("would not be found");
}

#[test]
fn what_an_author_wrote_for_the_interactor_stays() {
    let space = doubling();
    space.run(&["gen"]).exits(0);
    space.write("tests/secret/most.ans", "7 queries\n");
    space.run(&["gen"]).exits(0);
    assert_eq!(read(&space, "tests/secret/most.ans"), "7 queries\n");
}

fn backups(space: &Workspace) -> Vec<String> {
    let mut all = files(space);
    all.retain(|path, _| path.extension().is_some_and(|ending| ending == "bak"));
    (all.into_values()
        .map(|bytes| String::from_utf8(bytes).unwrap()))
    .collect()
}

#[test]
fn an_edit_to_a_generated_answer_is_kept() {
    for recipes in [RECIPES, &RECIPES.replace("n = 3", "n = 4"), "other = {}"] {
        let space = with_recipes(RECIPES);
        space.run(&["gen"]).exits(0);
        space.write("tests/secret/tiny.ans", "by hand\n");
        set_recipes(&space, recipes);
        space.run(&["gen"]).exits(0).says("tiny.ans is kept as");
        assert_eq!(backups(&space), ["by hand\n"]);
        space.run(&["verify"]).exits(0);
    }
}

#[test]
fn the_answers_of_an_earlier_reference_are_only_replaced() {
    let space = with_recipes(RECIPES);
    space.run(&["gen"]).exits(0);
    space.write("solutions/accepted/sum.c", solution("sum++"));
    space.write("tests/secret/tiny.ans", "15\r\n");
    space.run(&["gen"]).exits(0).says("answered secret/tiny");
    assert!(backups(&space).is_empty());
}

#[test]
fn what_was_written_for_the_interactor_never_stays_beside_another_input() {
    for (old, new) in [("n = max", "n = 5"), ("secret/most", "secret/top")] {
        let space = doubling();
        space.run(&["gen"]).exits(0);
        space.write("tests/secret/most.ans", "7 queries\n");
        space.write(
            "problem.toml",
            read(&space, "problem.toml").replace(old, new),
        );
        space.run(&["gen", "--check"]).exits(1);
        space.run(&["gen"]).exits(0).says("most.ans is kept as");
        assert_eq!(backups(&space), ["7 queries\n"]);
        let left = std::fs::read(space.path("tests/secret/most.ans"));
        assert_eq!(left.unwrap_or_default(), b"");
    }
}

#[test]
fn verify_says_when_the_tests_no_longer_follow_from_the_recipes() {
    let changed = |old, new| RECIPES.replace(old, new);
    let added = format!("{RECIPES}more = {{}}");
    let other_source = GENERATOR.replace("100 +", "200 +");
    for (recipes, generator, said) in [
        (
            &*changed("n = 3", "n = 4"),
            GENERATOR,
            "secret/tiny has another input",
        ),
        (
            &changed("gen.c 2", "gen.c 3"),
            GENERATOR,
            "called-1 has another input than its recipe makes (and 1 more)",
        ),
        (
            &changed("count = 2", "count = 1"),
            GENERATOR,
            "secret/called-2 has no recipe",
        ),
        (&added, GENERATOR, "more is missing"),
        (RECIPES, &other_source, "secret/called-1 has another input"),
    ] {
        let space = with_recipes(RECIPES);
        space.run(&["gen"]).exits(0);
        set_recipes(space.write("gen.c", generator), recipes);
        space.run(&["verify"]).exits(1).says(said);
        space.run(&["verify", "--only", "sample"]).exits(0);
    }
}

#[test]
fn a_generator_that_still_prints_the_same_leaves_nothing_stale() {
    let space = with_recipes(RECIPES);
    space.run(&["gen"]).exits(0);
    space.write("gen.c", format!("// A comment.\n{GENERATOR}"));
    space.run(&["verify"]).exits(0);
    space.write(
        ".config/grader/config.toml",
        "[languages.lost]\nendings = ['lost']\nrun = 'no-such-tool {main}'",
    );
    set_recipes(
        space.write("gen.lost", "1"),
        &RECIPES.replace("gen.c", "gen.lost"),
    );
    space
        .run(&["verify"])
        .exits(0)
        .says("cannot tell whether the tests from gen.lost are current");
}

#[test]
fn only_the_chosen_tests_are_generated() {
    let space = with_recipes(&format!("{RECIPES}gone = {{}}"));
    space.run(&["gen"]).exits(0);
    set_recipes(
        &space,
        &RECIPES
            .replace("n = 3", "n = 4")
            .replace("gen.c 2", "gen.c 3"),
    );
    let states =
        |args: &[&str]| space.run(&[&["gen", "--json"], args].concat()).json()["tests"].take();
    assert_eq!(
        states(&["--only", "*-2", "--only", "secret/tiny"]),
        json!([
            {"name": "secret/tiny", "state": "stale_input"},
            {"name": "secret/called-2", "state": "stale_input"},
        ])
    );
    let rest = states(&[]);
    let rest = Vec::from_iter(rest.as_array().unwrap().iter().map(|test| &test["state"]));
    assert_eq!(rest, ["current", "stale_input", "current", "obsolete"]);
    assert!(backups(&space).is_empty());
    space
        .run(&["gen", "--only", "tiny"])
        .exits(2)
        .says("did you mean `secret/tiny`?");
}
