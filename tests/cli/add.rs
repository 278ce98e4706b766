//! `grader add`.

use crate::sums::{FORMAT, example, expect, files, problem, read, solution};
use crate::support::{Ran, Workspace};

fn add(space: &Workspace, name: &str, input: &str) -> Ran {
    Ran::of(space.command(&["add", "--name", name]).write_stdin(input))
}

#[test]
fn an_input_is_stored_clean_with_the_answer_of_the_reference() {
    let space = problem(FORMAT);
    expect(
        &add(&space, "secret/piped", "1\r\n2\r\n5 6"),
        0,
        &["tests/secret/piped.in"],
    );
    assert_eq!(read(&space, "tests/secret/piped.in"), "1\n2\n5 6\n");
    assert_eq!(read(&space, "tests/secret/piped.ans"), "11\n");

    space.write("mine.txt", "1\n2\n3 4\n");
    let ran = space.run(&["add", "--name", "secret/v1.2", "mine.txt"]);
    expect(&ran, 0, &["sample/1 has the same input"]);
    assert_eq!(read(&space, "tests/secret/v1.2.ans"), "7\n");
}

#[test]
fn a_refused_input_changes_nothing() {
    let space = problem(&format!("{FORMAT}[generate]\n'secret/drawn' = {{}}"));
    space.write(
        "solutions/accepted/unlucky.c",
        solution("sum += a[i] == 13"),
    );
    let before = files(&space);
    for (name, input, code, said) in [
        ("a", "1\n0\n\n", 1, "line 2, column 1: n is 0"),
        (
            "a",
            "1\n1\n13\n",
            1,
            "accepted/unlucky.c gets WA on the input",
        ),
        ("a", "", 2, "standard input is empty"),
        ("sample/1", "1\n1\n1\n", 2, "exists already"),
        ("Sample/1", "1\n1\n1\n", 2, "exists already"),
        ("secret/drawn", "1\n1\n1\n", 2, "`grader gen` writes"),
        (
            "../outside",
            "1\n1\n1\n",
            2,
            "a path below the tests folder",
        ),
        (
            "solutions/hidden",
            "1\n1\n1\n",
            2,
            "would not be one of the tests",
        ),
    ] {
        expect(&add(&space, name, input), code, &[said]);
        assert_eq!(files(&space), before, "{name}");
    }
}

#[test]
fn an_answer_needs_a_reference_that_works() {
    let space = problem(FORMAT);
    space.write("solutions/accepted/sum.c", solution("exit(7)"));
    expect(
        &add(&space, "a", "1\n1\n1\n"),
        3,
        &["accepted/sum.c exited with code 7"],
    );
    std::fs::remove_dir_all(space.path("solutions")).unwrap();
    expect(&add(&space, "a", "1\n1\n1\n"), 2, &["has no reference"]);
    assert!(!space.path("tests/a.in").exists());
}

#[test]
fn an_input_that_lies_among_the_tests_gets_its_answer() {
    let space = problem(FORMAT);
    space.write("tests/secret/bare.in", "1\r\n1\r\n8");
    expect(
        &space.run(&["add", "--name", "secret/bare", "tests/secret/bare.in"]),
        0,
        &[],
    );
    assert_eq!(read(&space, "tests/secret/bare.in"), "1\r\n1\r\n8");
    assert_eq!(read(&space, "tests/secret/bare.ans"), "8\n");
}

#[test]
fn a_new_test_follows_the_layout_of_the_others_or_is_refused() {
    let with_tests = |input: &str, answer: &str| {
        let space = Workspace::new();
        space.write("solutions/accepted/sum.c", solution(""));
        space.write(input, "1\n1\n1\n").write(answer, "1\n");
        space
    };
    let space = with_tests("test/sample-1.in", "test/sample-1.out");
    expect(&add(&space, "mine", "1\n1\n2\n"), 0, &[]);
    assert_eq!(read(&space, "test/mine.out"), "2\n");

    let space = with_tests("input/input00.txt", "output/output00.txt");
    expect(
        &add(&space, "mine", "1\n1\n2\n"),
        2,
        &["would not be found"],
    );
}

#[test]
fn a_package_takes_a_test_by_the_rules_of_its_group() {
    let space = example("kattis-2025");
    let large = "2000000000 1\n";
    expect(&add(&space, "loose", large), 2, &["name it secret/loose"]);
    expect(
        &add(&space, "secret/1-small/new", large),
        1,
        &["bounds.c refuses it"],
    );
    expect(&add(&space, "secret/2-large/new", large), 0, &[]);
    assert_eq!(read(&space, "data/secret/2-large/new.ans"), "2000000001\n");
    expect(
        &add(&example("polygon"), "05", "6\n"),
        2,
        &["would not be found"],
    );
}

#[test]
fn the_json_names_the_files() {
    let space = problem(FORMAT);
    space.write("new.txt", "1\n1\n5\n");
    let ran = space.run(&[
        "add",
        "--name",
        "five",
        "new.txt",
        "--json",
        "--time-limit",
        "3",
    ]);
    assert_eq!(
        ran.exits(0).json(),
        serde_json::json!({"format": 1, "name": "five", "files": ["tests/five.in", "tests/five.ans"]})
    );
}

#[test]
fn of_several_at_once_only_one_gets_a_name() {
    let space = problem(FORMAT);
    space.write("solutions/accepted/sum.c", solution("spin(0.2)"));
    let names = ["same", "same", "Same", "other"];
    let codes = std::thread::scope(|scope| {
        let start = |(number, name)| {
            let space = &space;
            scope.spawn(move || add(space, name, &format!("1\n1\n{number}\n")).code)
        };
        let threads = Vec::from_iter(names.into_iter().enumerate().map(start));
        Vec::from_iter(threads.into_iter().map(|thread| thread.join().unwrap()))
    });
    let winner = codes.iter().position(|code| *code == 0).unwrap();
    assert_eq!(
        (codes[..3].iter().sum::<i32>(), codes[3]),
        (4, 0),
        "{codes:?}"
    );
    let stored = |ending| read(&space, &format!("tests/{}.{ending}", names[winner]));
    assert_eq!(stored("in"), format!("1\n1\n{winner}\n"));
    assert_eq!(stored("ans"), format!("{winner}\n"));
}
