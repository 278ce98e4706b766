//! `grader export`.

use std::fs;
use std::process::Command;

use crate::examples::{example, files_below};
use crate::support::{Ran, SUM_IN_SHELL, Workspace};

fn export(work: &Workspace, problem: &str, destination: &str) -> Ran {
    work.run(&["export", "-p", problem, "--to", "kattis", destination])
}

/// Without the scores where a pass-fail package has none to give.
fn standings(work: &Workspace, problem: &str, is_scored: bool) -> Vec<String> {
    let lines = work
        .run(&["verify", "--json", problem])
        .exits(0)
        .standings();
    let cut = |line: &String| line.rsplit_once(' ').unwrap().0.to_owned();
    lines
        .iter()
        .map(|line| if is_scored { line.clone() } else { cut(line) })
        .collect()
}

fn hdu(name: &str) -> String {
    format!("{}/problems/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn an_export_read_back_gives_the_same_verdicts_and_scores() {
    let work = Workspace::new();
    for (name, destination, is_scored) in [
        ("divisor", "divisor", false),
        ("function", "function.zip", false),
        ("guess-kattis", "guessk", false),
        ("guess-testlib", "guesst", false),
        ("whisper", "whisper", false),
        ("subtasks", "subtasks", true),
        ("subtasks", "zipped.kpp", true),
        ("partial-scores", "partial", true),
        ("polygon", "polygon", true),
    ] {
        export(&work, &example(name), destination).exits(0);
        let wanted = standings(&work, &example(name), is_scored);
        assert_eq!(standings(&work, destination, is_scored), wanted, "{name}");
    }
}

#[test]
fn groups_become_folders() {
    let work = Workspace::new();
    export(&work, &example("subtasks"), "sum").exits(0);
    let mut listing = String::new();
    for file in files_below(&work.path("sum")) {
        let (name, path) = (file.display().to_string(), work.path("sum").join(&file));
        match fs::read_link(&path) {
            _ if name.ends_with(".ans") => {}
            Ok(target) => listing += &format!("{name} -> {}\n", target.display()),
            _ if name.ends_with(".yaml") => {
                let text = fs::read_to_string(path).unwrap();
                listing += &format!("{name}\n    {}\n", text.trim_end().replace('\n', "\n    "));
            }
            _ => listing += &format!("{name}\n"),
        }
    }
    insta::assert_snapshot!(listing);
}

#[test]
fn nothing_is_overwritten_and_a_failure_leaves_nothing() {
    let work = Workspace::new();
    work.write("taken/notes.txt", "mine")
        .write("taken.zip", "mine");
    for destination in ["taken", "taken.zip"] {
        export(&work, &example("divisor"), destination)
            .exits(2)
            .says("exists already");
    }
    export(&work, &example("named-files"), "a")
        .exits(2)
        .says("no named input and output files");
    export(&work, &example("kattis-2025"), "a")
        .exits(2)
        .says("a Kattis package already");
    work.write("p/problem.toml", "[input]\nformat = 'n = int(1, 5)'\n")
        .pair("p/1", "6", "6");
    export(&work, "p", "a")
        .exits(2)
        .says("1.in: this does not fit the input's format");
    assert_eq!(fs::read_dir(work.path("")).unwrap().count(), 3);

    fs::create_dir(work.path("My Sum")).unwrap();
    export(&work, &example("divisor"), "My Sum")
        .exits(0)
        .says("only a-z and 0-9");
}

#[test]
#[ignore = "needs Python"]
fn the_exported_validator_takes_the_exported_inputs_and_no_wrong_one() {
    let work = Workspace::new();
    work.write("p/problem.toml", "[input]\nformat = 'a = int(1, 5)[2]'\n")
        .write("p/tests/1.in", "\u{feff}1 2 \r\n\r\n")
        .write("p/tests/1.ans", "3\r\n")
        .write("p/solutions/accepted/sum.sh", SUM_IN_SHELL)
        .write("large.txt", "1 6\n");
    export(&work, "p", "sum").exits(0);
    assert_eq!(
        fs::read(work.path("sum/data/secret/1.in")).unwrap(),
        b"1 2\n"
    );
    work.run(&["verify", "sum"]).exits(0);
    work.run(&["validate", "-p", "sum", "large.txt"]).exits(1);
}

#[test]
#[ignore = "needs Python"]
fn each_comparison_accepts_the_same_outputs_after_export() {
    let outputs = [
        "a 1.0\nb\n",
        "a 1.0 \r\nb\n\n",
        "a 1.0\nb",
        "A 1.0\nb\n",
        "a  1.0\nb\n",
        "a\t1.0\nb\n",
        " a 1.0\nb\n",
        "a 1.0 b\n",
        "a 1.0\n\nb\n",
        "\na 1.0\nb\n",
        "a 1.1\nb\n",
        "a 1.2\nb\n",
        "a 1e0\nb\n",
        "a nan\nb\n",
        "a 1.0\n",
        "a 1.0\nb\nc\n",
        "",
    ];
    for mode in ["tokens", "lines", "exact"] {
        for keys in ["", "ignore_case = true\nabsolute_tolerance = 0.1"] {
            let work = Workspace::new();
            work.write(
                "p/problem.toml",
                format!("[checker]\nmode = '{mode}'\n{keys}"),
            );
            for (number, output) in outputs.iter().enumerate() {
                let escaped = output.escape_default().to_string();
                work.pair(&format!("p/{number}"), &escaped, "a 1.0\nb");
            }
            export(&work, "p", "q").exits(0);
            let script = "IFS= read -r text; printf \"$text\"";
            let row = |problem| {
                work.judge_script(script, &["-p", problem])
                    .verdict_row()
                    .replace("PE", "WA")
            };
            assert_eq!(row("q"), row("p"), "{mode} {keys}");
        }
    }
}

#[test]
#[ignore = "needs problemtools, with pandoc, LuaLaTeX, PyPy and g++"]
fn problemtools_accepts_both_hdu_problems() {
    let work = Workspace::new();
    for name in ["hdu1195", "hdu3830"] {
        export(&work, &hdu(name), name).exits(0);
        let output = Command::new("verifyproblem").arg(work.path(name)).output();
        let output = output.expect("verifyproblem is on PATH");
        let said = String::from_utf8_lossy(&output.stdout);
        assert!(
            output.status.success() && said.contains("tested: 0 errors"),
            "{said}"
        );
        assert_eq!(
            standings(&work, name, false),
            standings(&work, &hdu(name), false)
        );
    }
}

#[test]
#[ignore = "needs problemtools, with pandoc, LuaLaTeX and PyPy"]
fn problemtools_runs_a_checker_and_a_validator_that_need_no_compiler() {
    let work = Workspace::with_sums();
    let spec = "[checker]\nprogram = 'check.py'\n[input]\nvalidators = ['valid.py']";
    let checker = "import sys\nif open(sys.argv[2], 'rb').read().split() != open(sys.argv[3], 'rb').read().split():\n    \
                   sys.exit(1)\nprint('points 500', file=sys.stderr)\nsys.exit(7)\n";
    work.write("problem.toml", spec)
        .write("check.py", checker)
        .write("valid.py", "a, b = map(int, input().split())\n")
        .write("solutions/accepted/sum.c", crate::support::SUM_IN_C);
    export(&work, ".", "out/sums").exits(0);
    let output = Command::new("verifyproblem")
        .arg(work.path("out/sums"))
        .output();
    let said = String::from_utf8_lossy(&output.unwrap().stdout).into_owned();
    assert!(said.contains("tested: 0 errors"), "{said}");
}

/// Each test's input is what its checker does, and the solution prints nothing of use.
fn partly_scored(checker: &str, scoring: &str, replies: [&str; 2]) -> Workspace {
    let work = Workspace::new();
    let group =
        format!("[[groups]]\nname = 'all'\ntests = ['*']\npoints = 40\nscoring = '{scoring}'");
    let groups = if scoring.is_empty() { "" } else { &group };
    let spec = format!("[checker]\nprogram = 'check.sh'\n{checker}\n{groups}\n");
    work.write("p/problem.toml", spec)
        .write("p/check.sh", "# partially correct, or a score.txt\n. $1")
        .pair("p/tests/1", replies[0], "")
        .pair("p/tests/2", replies[1], "");
    work
}

#[test]
fn a_checkers_partial_scores_come_out_the_same_after_export() {
    let points = |points: u32| format!("echo points {points} >&2; exit 7");
    let in_file = |name: &str, text: &str| format!("echo {text} >$3/{name}.txt; exit 42");
    let percent = "echo 'partially correct (2)' >&2; exit 2";
    for (checker, replies) in [
        ("", [&*points(5), &points(500)]),
        ("", [percent, "true"]),
        ("full_points = 10", [&points(5), &points(10)]),
        ("protocol = 'cms'", ["echo 0.25", "echo 1.0"]),
        (
            "protocol = 'kattis'",
            [
                &in_file("score_multiplier", "0.5"),
                &in_file("score", "500"),
            ],
        ),
        ("protocol = 'kattis'", [&in_file("score", "500"), "exit 43"]),
    ] {
        for scoring in ["", "sum", "min", "all-or-nothing"] {
            let work = partly_scored(checker, scoring, replies);
            export(&work, "p", "q").exits(0);
            let standings = |problem| work.judge_script("true", &["-p", problem]).standings();
            assert_eq!(
                standings("q"),
                standings("p"),
                "{checker} {scoring} {replies:?}"
            );
        }
    }
}

#[test]
fn tests_that_no_longer_match_their_recipes_are_not_exported() {
    let work = Workspace::new();
    let recipe = "[generate]\none = { generator = 'gen.sh 1' }\n";
    work.write("p/gen.sh", "echo $1 2")
        .write("p/solutions/accepted/sum.sh", SUM_IN_SHELL)
        .write("p/problem.toml", recipe);
    work.run(&["gen", "-p", "p"]).exits(0);
    export(&work, "p", "fresh").exits(0);
    for changed in [
        recipe.replace("sh 1", "sh 5"),
        format!("{recipe}two = {{ generator = 'gen.sh 2' }}\n"),
    ] {
        work.write("p/problem.toml", changed);
        export(&work, "p", "old")
            .exits(2)
            .says("`grader gen` updates them");
        assert!(!work.path("old").exists());
    }
}

#[test]
#[ignore = "needs problemtools, with pandoc, LuaLaTeX and PyPy"]
fn problemtools_gives_an_export_the_same_partial_scores() {
    let replies = [
        "echo points 500 >&2; exit 7",
        "echo 'partially correct (25)' >&2; exit 25",
    ];
    for (scoring, score) in [("sum", "AC (25)"), ("all-or-nothing", "AC (0)")] {
        let work = partly_scored("", scoring, replies);
        work.write("p/solutions/accepted/a.c", "int main(void) {}");
        export(&work, "p", "q").exits(0);
        let output = Command::new("verifyproblem")
            .args(["-p", "submissions", "--"])
            .arg(work.path("q"))
            .output();
        let said = String::from_utf8_lossy(&output.unwrap().stdout).into_owned();
        assert!(said.contains(score), "{said}");
    }
}
