//! The languages that Kattis packages bring: Checktestdata, and Python on PyPy.

use crate::support::{Ran, SUM_IN_SHELL, Workspace};

const TWO_DIGITS: &str = "INT(0, {{most}}) SPACE INT(0, 9) NEWLINE EOF\r\n";

fn package() -> Workspace {
    let work = Workspace::new();
    work.write(
        "problem.yaml",
        "limits: {time_limit: 20}\nconstants: {most: 9}",
    )
    .pair("data/secret/1", "1 2", "3")
    .write("submissions/accepted/sum.sh", SUM_IN_SHELL);
    work
}

#[test]
#[ignore = "needs Checktestdata"]
fn a_checktestdata_script_validates_a_packages_inputs() {
    let work = package();
    let settings = "input_validator_args: [--for, others]\nargs: [solution]";
    work.write("input_validators/digits.ctd", TWO_DIGITS)
        .write("data/secret/test_group.yaml", settings);
    for command in ["validate", "verify"] {
        work.pair("data/secret/1", "1 2", "3")
            .run(&[command])
            .exits(0);
        let ran = work.pair("data/secret/1", "10 2", "12").run(&[command]);
        ran.exits(1).says("digits.ctd").says("outside of range");
    }
    work.write("input_validators/digits.ctd", "INT(0, 9 SPACE");
    work.run(&["validate"]).says("digits.ctd cannot be built");
}

#[test]
#[ignore = "needs Checktestdata"]
fn a_checktestdata_script_serves_a_problem_toml_and_its_export() {
    let work = Workspace::new();
    work.write("p/problem.toml", "[input]\nvalidators = ['digits.ctd']")
        .write("p/digits.ctd", TWO_DIGITS.replace("{{most}}", "9"))
        .pair("p/tests/1", "1 2", "3")
        .write("spaced.txt", "1  2\n");
    work.run(&["export", "-p", "p", "--to", "kattis", "q"])
        .exits(0);
    for problem in ["p", "q"] {
        work.run(&["validate", "-p", problem]).exits(0);
        work.run(&["validate", "-p", problem, "spaced.txt"])
            .exits(1);
    }
}

#[test]
fn without_checktestdata_its_scripts_are_skipped_with_advice() {
    let work = package();
    work.write("input_validators/digits.ctd", TWO_DIGITS);
    let ran = Ran::of(work.command(&["validate"]).env("PATH", work.path("")));
    ran.exits(3)
        .says("digits.ctd is skipped")
        .says("pip install checktestdata");
}

#[test]
#[ignore = "needs Python and PyPy"]
fn python_runs_on_pypy_unless_it_needs_what_pypy_lacks() {
    let work = package();
    let sum = "print(sum(map(int, input().split())))\n";
    work.write("helper.py", "import math\n");
    for (start, args, language) in [
        (
            "import sys, helper\nfrom os import path\nsys.own = 1",
            &[][..],
            "pypy",
        ),
        (
            "try:\n    import absent\nexcept ImportError:\n    pass",
            &[],
            "pypy",
        ),
        ("", &["--language", "python"], "python"),
        ("import tracemalloc", &[], "python"),
        ("from sys import getrefcount", &[], "python"),
        ("import sys as s\ns.getrefcount(s)", &[], "python"),
    ] {
        work.write("a.py", format!("{start}\n{sum}"));
        let ran = work.run(&[&["test", "a.py", "--json"], args].concat());
        assert_eq!(
            ran.exits(0).first_submission()["language"],
            language,
            "{start}"
        );
    }
    // Which Python runs these depends on the age of PyPy.
    for start in [
        "(5).bit_count()",
        "def f(a: int | None): pass",
        "match 1:\n    case 1: pass",
    ] {
        work.write("a.py", format!("{start}\n{sum}"));
        work.run(&["test", "a.py"]).exits(0);
    }
    work.write("a.py", "print(")
        .run(&["test", "a.py"])
        .exits(1)
        .says("SyntaxError");

    work.write("a.py", sum)
        .write("problem.toml", "[limits]\ntime = 20");
    let ran = work.run(&["test", "a.py", "--json"]);
    assert_eq!(ran.first_submission()["language"], "python");
}
