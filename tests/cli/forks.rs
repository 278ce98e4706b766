//! A search forks a running Python, and finds what whole runs would.

use crate::support::{Ran, Workspace};

const VALIDATOR: &str = "import re, sys
assert sys.argv[1:] == ['two words']
assert re.fullmatch(r'\\d \\d\\n', sys.stdin.read())
";

/// It leans on what an interpreter does as it starts and ends.
const BRUTE: &str = "import atexit, os, sys, threading
import helper
out = open(1, 'w')
def main():
    out.write(str(helper.total))
if __name__ == '__main__' and os.path.basename(__file__) == 'main.py':
    atexit.register(lambda: out.write('\\n'))
    threading.Thread(target=main).start()
";

fn digits() -> Workspace {
    let work = Workspace::new();
    let spec = "[input]\nvalidators = ['valid.py \"two words\"']";
    work.write("problem.toml", spec)
        .write("valid.py", VALIDATOR)
        .write("brute/main.py", BRUTE)
        .write(
            "brute/helper.py",
            "total = sum(map(int, open(0).read().split()))\n",
        )
        .pair("tests/1", "1 2", "3")
        .pair("tests/2", "9 4", "13");
    work
}

fn stress(work: &Workspace, step: &str, [rounds, seconds]: [&str; 2]) -> Ran {
    let source = format!("a, b = map(int, input().split())\n{step}\nprint(a + b)\n");
    let args = "stress mine.py --against brute --seed 1 --json -vv --time-limit";
    let args = Vec::from_iter(args.split(' ').chain([seconds, "--rounds", rounds]));
    work.write("mine.py", source).run(&args)
}

#[test]
#[ignore = "needs python3"]
fn a_right_program_passes_without_a_whole_run() {
    let ran = stress(&digits(), "", ["300", "10"]).exits(0);
    assert!(ran.json()["rounds"].as_u64() > Some(50), "{ran:#?}");
    assert_eq!(ran.json()["skipped"], 0);
    for name in ["valid.py", "main.py", "mine.py"] {
        assert!(ran.err.contains(&format!("ran a fork of {name}")));
    }
    assert!(!ran.err.contains("ran mine.py"));
}

#[test]
#[ignore = "needs python3"]
fn each_failure_is_confirmed_by_a_whole_run() {
    for (deed, verdict) in [
        ("a += 1", "WA"),
        ("raise ValueError", "RE"),
        ("sum(range(10**9))", "TLE"),
        ("hoard = b'x' * (400 << 20)", "MLE"),
        ("print('x' * (70 << 20))", "OLE"),
    ] {
        let seconds = if verdict == "TLE" { "0.5" } else { "20" };
        let ran = stress(
            &digits(),
            &format!("if a == b == 4: {deed}"),
            ["300", seconds],
        )
        .exits(1);
        let found = &ran.json()["counterexample"];
        assert_eq!([&found["verdict"], &found["input"]], [verdict, "4 4\n"]);
        assert!(ran.err.contains("ran mine.py"));
    }
}

#[test]
#[ignore = "needs python3"]
fn a_users_own_run_command_is_never_replaced_by_a_fork() {
    let work = digits();
    let settings = "[languages.python]\nrun = 'python3 -X own {folder}/{main}'";
    work.write(".config/grader/config.toml", settings)
        .write("problem.toml", "");
    let ran = stress(
        &work,
        "import sys; assert sys._xoptions['own']",
        ["10", "10"],
    )
    .exits(0);
    assert!(!ran.err.contains("a fork of"));
}
