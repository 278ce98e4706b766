//! `test`, `verify` and `grade` in a CI job.

use crate::classroom::{GRADE, PRODUCT, SECRET, SUM, TELLTALE};
use crate::support::{Ran, Workspace};

const TEST: [&str; 4] = ["test", "-p", "problems/sum", "main.sh"];
const FILES: [&str; 4] = ["--junit", "ci/junit.xml", "--html", "ci/report.html"];

fn in_actions(work: &Workspace, args: &[&str]) -> Ran {
    let mut command = work.command(args);
    command
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_WORKSPACE", work.path(""));
    Ran::of(command.env("GITHUB_STEP_SUMMARY", work.path("summary.md")))
}

/// The lines that GitHub's runner would obey.
fn commands(ran: &Ran) -> Vec<String> {
    let lines = ran
        .out
        .split(['\n', '\r'])
        .chain(ran.err.split(['\n', '\r']));
    let is_command = |line: &&str| line.trim_start().starts_with("::") || line.contains("##[");
    lines.filter(is_command).map(str::to_owned).collect()
}

/// "name" for a case that passed, and "name failure" for one that failed.
fn cases(xml: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(xml).unwrap();
    let case = |node: roxmltree::Node| {
        let state = node
            .first_element_child()
            .map_or("", |child| child.tag_name().name());
        format!("{} {state}", node.attribute("name").unwrap())
            .trim()
            .to_owned()
    };
    document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"))
        .map(case)
        .collect()
}

#[test]
fn test_writes_junit_and_a_page() {
    let work = Workspace::with_course();
    work.write("main.sh", TELLTALE);
    work.run(&[&TEST[..], &FILES, &["--fail-fast"]].concat())
        .exits(1);
    let xml = work.text_of("ci/junit.xml");
    assert_eq!(
        cases(&xml),
        [
            "sample/1",
            "secret/1 failure",
            "secret/2 skipped",
            "secret/3 skipped"
        ]
    );
    assert!(xml.contains("expected 76543215, got told"));
    assert!(
        work.text_of("ci/report.html")
            .contains("expected 76543215, got told")
    );
    work.run(&[&TEST[..], &["--html", "ci"]].concat())
        .exits(2)
        .says("name a plain file");
}

#[test]
fn in_verify_a_solution_that_fails_as_meant_passes() {
    let work = Workspace::with_course();
    work.write("problems/sum/solutions/accepted/a.sh", SUM)
        .write("problems/sum/solutions/wrong_answer/b.sh", PRODUCT)
        .write("problems/sum/solutions/wrong_answer/c.sh", SUM)
        .write("problems/sum/tests/secret/4.in", "1 1\n");
    let ran = in_actions(&work, &[&["verify", "problems/sum"], &FILES[..]].concat()).exits(1);
    let expected = [
        "test data failure",
        "accepted/a.sh",
        "wrong_answer/b.sh",
        "wrong_answer/c.sh failure",
    ];
    assert_eq!(cases(&work.text_of("ci/junit.xml")), expected);
    assert!(
        work.text_of("ci/report.html")
            .contains("sum: wrong_answer/c.sh should get WA")
    );
    assert!(commands(&ran)[1].starts_with("::error title=sum::wrong_answer/c.sh should get WA"));
    assert!(
        work.text_of("summary.md")
            .contains("| wrong\\_answer/c.sh | ❌ no | AC |")
    );
}

#[test]
fn secrets_can_be_hidden_from_everything() {
    let work = Workspace::with_course();
    let rules = "[limits]\ntime = 10\n[input]\nformat = 'a = int(0, 9), b = int(-9, 9)'\n";
    work.write("main.sh", TELLTALE)
        .write("problems/sum/problem.toml", rules)
        .write("problems/sum/solutions/accepted/a.sh", TELLTALE)
        .write(
            "problems/sum/solutions/accepted/b.sh",
            "read a b; [ $a = 1 ] && echo 3 || { echo $a >&2; exit 1; }",
        );
    for command in [&TEST[..], &["verify", "problems/sum"]] {
        for json in [&[][..], &["--json"]] {
            let outputs = |hide: &[&str]| {
                work.write("summary.md", "");
                let ran = in_actions(&work, &[command, &FILES, json, hide].concat()).exits(1);
                let files =
                    ["ci/junit.xml", "ci/report.html", "summary.md"].map(|name| work.text_of(name));
                [vec![ran.out + &ran.err], files.to_vec()].concat()
            };
            assert!(outputs(&[]).iter().all(|text| text.contains(SECRET)));
            for text in outputs(&["--hide-secrets"]) {
                assert!(
                    !text.contains(SECRET) && text.contains("secret/1"),
                    "{text}"
                );
            }
        }
    }
    work.run(&[&TEST[..], &["--hide-secrets", "--shrink"]].concat())
        .exits(2);
}

#[test]
fn a_submission_cannot_issue_workflow_commands() {
    let work = Workspace::with_course();
    let lines = r"printf '::add-mask::x\n  ::stop-commands::x\ra ##[group]b\n%%0A::x::\n```\n'";
    let programs = [
        ("main.sh", lines.to_owned()),
        ("crash.sh", format!("{lines} >&2; exit 1")),
        (
            "broken.c",
            "#error \"##[add-mask]x\"\n::add-mask::x".to_owned(),
        ),
    ];
    for (name, program) in programs {
        work.write(name, program);
        for more in [&[][..], &["--json"], &["--color", "always"]] {
            let ran = in_actions(&work, &[&TEST[..3], &[name], more].concat()).exits(1);
            let commands = commands(&ran);
            assert_eq!(commands.len(), 1, "{commands:#?}");
            assert!(commands[0].starts_with(&format!("::error file={name},title=sum%3A ")));
            assert!(!commands[0].contains("##["));
            if more == ["--json"] {
                assert!(ran.json().to_string().contains("##["));
            }
        }
    }
    assert!(work.text_of("summary.md").contains("\n````text\n"));
}

#[test]
fn a_class_gets_a_summary_of_scores_only() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("alice.sh", TELLTALE),
        ("::x::##[y] <b>|*.sh", SUM),
        ("carol.sh", ""),
    ]);
    work.write("summary.md", "An earlier command's.\n\n");
    let ran = in_actions(&work, &GRADE).exits(0);
    assert_eq!(
        commands(&ran),
        ["::warning title=carol::sum: empty: carol.sh is empty"]
    );
    insta::assert_snapshot!(work.text_of("summary.md"));
}

#[test]
fn a_minimum_score_decides_the_exit_code() {
    let work = Workspace::with_course();
    work.write("main.sh", TELLTALE)
        .hand_in(&[("alice.sh", SUM), ("bob.sh", TELLTALE)]);
    for command in [&TEST[..], &GRADE, &["report", "out"]] {
        let run = |least: &str| work.run(&[command, &["--min-score", least]].concat());
        run("25").exits(0);
        run("25%").exits(0);
        run("25.5")
            .exits(1)
            .says("below the minimum score of 25.5")
            .says(": 25/100");
        run("nan").exits(2);
        run("101%").exits(2);
    }
}

#[test]
fn only_a_report_is_overwritten() {
    let work = Workspace::with_course();
    work.write("main.sh", SUM)
        .write("sums.zip", b"PK\x03\x04\xff")
        .write(
            "index.html",
            "<!doctype html>\n<html lang=\"en\">\n<head>\n",
        )
        .write(
            "other.xml",
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"mine\">",
        );
    std::os::unix::fs::symlink("main.sh", work.path("link")).unwrap();
    let before = crate::sums::files(&work);
    for command in [&TEST[..], &["verify", "problems/sum"]] {
        for option in ["--html", "--junit"] {
            for file in ["main.sh", "sums.zip", "index.html", "other.xml", "link"] {
                let ran = work.run(&[command, &[option, file]].concat());
                assert_eq!(ran.exits(2).says("would be overwritten").out, "");
            }
        }
        let twice = ["--html", "report", "--junit", "./report"];
        work.run(&[command, &twice].concat())
            .exits(2)
            .says("the same file");
    }
    assert_eq!(crate::sums::files(&work), before);

    work.write("ci/junit.xml", "");
    work.run(&[&TEST[..], &FILES].concat()).exits(0);
    work.write("main.sh", PRODUCT);
    work.run(&[&TEST[..], &FILES].concat()).exits(1);
    assert!(work.text_of("ci/junit.xml").contains("<failure"));
}

#[test]
fn an_annotation_names_its_file_from_the_top_of_the_workspace() {
    let work = Workspace::with_course();
    work.write("week/1/main.sh", PRODUCT)
        .write("main.sh", PRODUCT);
    let annotation = |top: &str, solution: &[&str]| {
        let mut command = work.command(&[&["test", "-p", "../../problems/sum"], solution].concat());
        command
            .current_dir(work.path("week/1"))
            .env_remove("GITHUB_STEP_SUMMARY");
        command
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_WORKSPACE", work.path(top));
        commands(&Ran::of(&mut command).exits(1)).remove(0)
    };
    let absolute = work.path("main.sh");
    for (top, solution, start) in [
        ("", &["./main.sh"][..], "::error file=week/1/main.sh,"),
        ("", &["../../main.sh"], "::error file=main.sh,"),
        ("", &[absolute.to_str().unwrap()], "::error file=main.sh,"),
        ("week", &["../../main.sh"], "::error title="),
        ("", &["-c", "echo 3"], "::error title="),
    ] {
        let found = annotation(top, solution);
        assert!(found.starts_with(start), "{found}");
    }
}

const GRADESCOPE: [&str; 2] = ["--gradescope", "results/results.json"];

fn for_gradescope(work: &Workspace, source: &str, code: i32) -> serde_json::Value {
    work.write("main.sh", source);
    work.run(&[&TEST[..], &GRADESCOPE].concat()).exits(code);
    serde_json::from_str(&work.text_of(GRADESCOPE[1])).unwrap()
}

#[test]
fn gradescope_gets_the_score_and_nothing_of_secret_tests() {
    let work = Workspace::with_course();
    let results = for_gradescope(&work, "read a b; echo told $a >&2; echo $a", 1);
    assert!(!results.to_string().contains(SECRET));
    insta::assert_snapshot!(work.text_of(GRADESCOPE[1]));

    let groups = "[[groups]]\nname = \"secret\"\npoints = 8\n";
    work.write("problems/sum/problem.toml", groups);
    let results = for_gradescope(&work, SUM, 0);
    assert_eq!(results["score"], 8.0);
    assert!(results["tests"][0]["score"].is_null());
    assert_eq!(results["tests"][4]["max_score"], 8.0);
    assert_eq!(results["tests"][4]["visibility"], "hidden");
}

#[test]
fn gradescope_gets_no_points_for_no_program_and_no_file_for_a_fault_of_the_judge() {
    let work = Workspace::with_course();
    for (source, code, reason) in [("if", 1, "syntax error"), (" ", 2, "is empty")] {
        let results = for_gradescope(&work, source, code);
        assert_eq!(results["score"], 0.0);
        assert!(results["output"].as_str().unwrap().contains(reason));
    }
    work.write("main.sh", SUM)
        .write("problems/sum/problem.toml", "checker.mode = \"regex\"")
        .write("problems/sum/tests/secret/1.ans", "(");
    work.run(&[&TEST[..], &GRADESCOPE].concat()).exits(3);
    assert!(!work.path(GRADESCOPE[1]).exists());

    work.write(GRADESCOPE[1], "{\"format\": 1}");
    let ran = work.run(&[&TEST[..], &GRADESCOPE].concat()).exits(2);
    ran.says("would be overwritten");
}
