//! `grader diff`. The comparison's own cases are beside its code.

use crate::support::{Ran, Workspace};

fn diff(expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>, options: &[&str]) -> Ran {
    let work = Workspace::new();
    work.write("1.ans", expected).write("my.out", actual);
    work.run(&[&["diff", "1.ans", "my.out"], options].concat())
}

#[test]
fn equal_files_pass() {
    diff("1 2\r\n", "1\n2", &[]).exits(0).says("AC my.out");
    diff("", "", &["--compare", "exact"]).exits(0);
    diff("3\n", b"\xff\xfe3\0\r\0\n\0", &["--compare", "lines"]).exits(0);
}

#[test]
fn one_missing_line_reads_as_one_missing_line() {
    let lines = |skipped: u32| -> String {
        let kept = (1..=5000).filter(|line| *line != skipped);
        kept.map(|line| format!("{}\n", line * 7)).collect()
    };
    insta::assert_snapshot!(diff(lines(0), lines(2500), &[]).exits(1).out);
}

#[test]
fn the_json_gives_the_place_and_the_kind() {
    let ran = diff("2\n", "2\r\n", &["--compare", "exact", "--json"]).exits(1);
    let document = ran.json();
    assert_eq!(document["verdict"], "PE");
    assert_eq!(document["mismatch"]["column"], 2);
    assert_eq!(document["mismatch"]["kind"], "layout");
    let same = diff("2\n", "2\n", &["--json"]).exits(0).json();
    assert!(same["mismatch"].is_null());
}

#[test]
fn a_pipe_can_stand_for_a_file() {
    let work = Workspace::new();
    work.write("1.ans", "1 2 3\n");
    let piped = |text: &str| Ran::of(work.command(&["diff", "1.ans", "-"]).write_stdin(text));
    piped("1 2 3").exits(0);
    piped("1 2 4").exits(1).says("expected 3, got 4");
}

#[test]
fn what_cannot_be_read_is_wrong_usage() {
    let work = Workspace::new();
    work.write("folder/1.ans", "1\n");
    for (args, words) in [
        (["diff", "folder/1.ans", "lost"], "cannot read lost"),
        (["diff", "folder", "folder/1.ans"], "it is a folder"),
        (["diff", "-", "-"], "only one"),
    ] {
        work.run(&args).exits(2).says(words);
    }
}

#[test]
fn digits_past_those_of_a_double_count_and_get_the_hint() {
    let (long, short) = ("0.33333333333333333333", "0.3333333333333333");
    for (answer, output) in [(long, short), (short, long)] {
        diff(answer, output, &[]).exits(1).says("--tolerance 1e-6");
        let work = Workspace::new();
        work.pair("1", "", answer)
            .write("third.sh", format!("echo {output}"));
        work.run(&["test", "third.sh"]).says("--tolerance 1e-6");
    }
    let fine = ["--absolute-tolerance", "1e-9"];
    let ran = diff("123456789012.123456789", "123456789012.123460", &fine);
    ran.exits(1).says("off by 3.2e-6");
}
