//! `grader run`.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::{FromRawFd, OwnedFd};
use std::process::Command;
use std::ptr::{null, null_mut};

use serde_json::json;

use crate::support::{Ran, SUM_IN_C, Workspace};

fn run(work: &Workspace, args: &[&str], input: &str) -> Ran {
    Ran::of(work.command(&[&["run"], args].concat()).write_stdin(input))
}

#[test]
fn the_streams_pass_through_and_the_usage_comes_last() {
    let work = Workspace::new();
    work.write(
        "echo.sh",
        "read a; printf '%s \\033[1m%s' $a $1; echo note >&2\n",
    );
    let ran = run(&work, &["echo.sh", "--", "x"], "7\n").exits(0);
    assert_eq!(ran.out, "7 \x1b[1mx");
    let usage = regex::Regex::new(r"^note\n\nOK  [\d.]+ m?s of 2 s, [\d.]+ [KM]iB of 256 MiB\n$");
    assert!(usage.unwrap().is_match(&ran.err), "{}", ran.err);
}

#[test]
fn the_json_has_both_outputs_and_how_it_ended() {
    let work = Workspace::new();
    work.write("exit.sh", "cat; echo why >&2; exit 5\n")
        .write(
            "abort.c",
            "#include <stdlib.h>\nint main(void) { abort(); }\n",
        )
        .write("sum.c", SUM_IN_C)
        .write("bad.c", "not C");
    let fields = |ran: Ran| {
        let names = ["verdict", "output", "stderr", "exit_code", "signal"];
        json!(names.map(|name| ran.json()[name].take()))
    };
    let ran = run(&work, &["sum.c", "--json"], "1 2\n").exits(0);
    assert!(ran.json()["memory_kib"].as_u64().unwrap() > 0 && ran.json()["cpu_ms"].is_number());
    assert_eq!(fields(ran), json!([null, "3\n", "", 0, null]));
    let ran = run(&work, &["exit.sh", "--json"], "in\n").exits(1);
    assert_eq!(fields(ran), json!(["RE", "in\n", "why\n", 5, null]));
    let ran = run(&work, &["abort.c", "--json"], "").exits(1);
    assert_eq!(fields(ran), json!(["RE", "", "", null, 6]));
    let ran = run(&work, &["bad.c", "--json"], "").exits(1);
    assert!(ran.json()["verdict"] == "CE" && ran.json()["compile_error"].is_string());
}

#[test]
fn a_crash_with_no_line_points_to_debug() {
    let work = Workspace::new();
    work.write("crash.c", "int main(void) { *(volatile int *)0 = 1; }\n")
        .write("exit.c", "int main(void) { return 5; }\n");
    let ran = run(&work, &["crash.c"], "")
        .exits(1)
        .says("hint: Add --debug");
    assert!(
        ran.err.lines().last().unwrap().starts_with("RE"),
        "{ran:#?}"
    );
    assert!(!run(&work, &["exit.c"], "").exits(1).err.contains("hint:"));
}

#[test]
fn the_limits_are_those_of_the_problem_or_the_options() {
    let work = Workspace::with_sums();
    let spin = "#include <time.h>\nint main(void) { while (clock() < 20 * CLOCKS_PER_SEC); }\n";
    work.write("spin.c", spin)
        .write("flood.sh", "seq 1000000\n");
    run(&work, &["sum.sh"], "1 2\n").exits(0).says("of 10 s");
    let ran = run(&work, &["spin.c", "--time-limit", "100ms"], "").exits(1);
    assert!(
        ran.err.lines().last().unwrap().starts_with("TLE"),
        "{}",
        ran.err
    );
    let ran = run(&work, &["flood.sh", "--output-limit", "1KiB"], "").exits(1);
    assert_eq!(ran.says("OLE").out.len(), 1024);
}

#[test]
fn a_problem_with_named_files_gets_and_gives_them() {
    let work = crate::sums::example("named-files");
    let ran = run(&work, &["solutions/accepted/freopen.c"], "20 22\n").exits(0);
    assert_eq!(ran.out, "42\n");
}

/// The end that a terminal emulator holds, and the one for a program.
#[expect(unsafe_code, reason = "the standard library opens no terminal")]
fn terminal() -> (OwnedFd, OwnedFd) {
    let (mut master, mut slave) = (-1, -1);
    // SAFETY: the call fills in two new descriptors, which nothing else owns.
    let ends = unsafe {
        assert_eq!(
            libc::openpty(&mut master, &mut slave, null_mut(), null(), null()),
            0
        );
        [master, slave].map(|end| OwnedFd::from_raw_fd(end))
    };
    // The copies are closed in the children of other tests.
    ends.map(|end| end.try_clone().unwrap()).into()
}

#[test]
fn at_a_terminal_a_prompt_shows_before_the_input_is_typed() {
    let work = Workspace::new();
    let source = r#"#include <stdio.h>
int main(void) { int n; puts("number?"); if (scanf("%d", &n) == 1) printf("twice is %d\n", 2 * n); }"#;
    work.write("ask.c", source);
    let (master, own_end) = terminal();
    let terminal = || own_end.try_clone().unwrap();
    let model = work.command(&["run", "ask.c", "--wall-limit", "60"]);
    let mut child = Command::new(model.get_program())
        .args(model.get_args())
        .envs(
            model
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        )
        .current_dir(work.path(""))
        .stdin(terminal())
        .stdout(terminal())
        .stderr(terminal())
        .spawn()
        .unwrap();
    drop(own_end);
    let (mut master, mut shown) = (File::from(master), String::new());
    let mut wait_for = |master: &mut File, text: &str| {
        while !shown.contains(text) {
            let mut bytes = [0; 256];
            let length = master
                .read(&mut bytes)
                .unwrap_or_else(|_| panic!("{shown}"));
            shown += &String::from_utf8_lossy(&bytes[..length]);
        }
    };
    wait_for(&mut master, "number?");
    master.write_all(b"21\n").unwrap();
    wait_for(&mut master, "twice is 42");
    assert!(child.wait().unwrap().success());
}
