//! Judges a made-up contest again, then unchanged, then with one test mended:
//! `cargo bench --bench contest -- [small] [SUBMISSIONS]`. The usual size is 2,000.

mod support;

use std::io::{Cursor, Write};
use std::process::Stdio;
use std::time::Instant;

use serde_json::{Value, json};
use support::{Options, Series, Target, Workspace, children_cpu_time};
use zip::write::{SimpleFileOptions, ZipWriter};

const PROBLEMS: usize = 4;
const TESTS: usize = 20;
const MENDED: usize = 7;

/// Each with its official verdict. Those that fail do so before the mended test.
const ANSWERS: [(&str, &str); 10] = [
    ("a + b", "AC"),
    ("a + b", "AC"),
    ("a + b", "AC"),
    ("a + b", "AC"),
    ("a + b", "AC"),
    ("a - b", "WA"),
    ("(long)(int)(a + b)", "WA"),
    ("a + b + (b == 5)", "WA"),
    ("b == 2 ? *(volatile long *)0 : a + b", "RTE"),
    ("a + c", "CE"),
];

struct Round {
    wall: Series,
    /// Percent of all cores.
    busy: f64,
    /// The test of each run of a submission.
    runs: Vec<String>,
}

fn main() {
    let Some(options) = Options::from_args() else {
        return;
    };
    let asked = std::env::args().find_map(|word| word.parse().ok());
    let submissions = asked.unwrap_or(options.size(2000, 40));
    let space = contest(submissions);
    let first = judge(&space);
    let unchanged = judge(&space);
    write_test(&space, 0, MENDED, 1);
    let mended = judge(&space);

    println!(
        "{submissions} submissions in C to {PROBLEMS} problems of {TESTS} tests, from an empty cache"
    );
    first.wall.show("first run");
    let outcome = Target::AtLeast(90.0).outcome(first.busy);
    println!(
        "  {:<34}{:>10.1} %{outcome}",
        format!("use of {} cores", cores()),
        first.busy
    );
    (unchanged.wall).show_cost("unchanged", &first.wall, Target::None);
    (mended.wall).show_cost("with one test mended", &first.wall, Target::None);
    let name = format!("{MENDED:02}");
    let others = mended.runs.iter().filter(|test| **test != name).count();
    for (what, runs, target) in [
        ("runs at first", first.runs.len(), Target::None),
        (
            "runs when unchanged",
            unchanged.runs.len(),
            Target::AtMost(0.0),
        ),
        (
            "runs of the mended test",
            mended.runs.len() - others,
            Target::AtLeast(1.0),
        ),
        ("runs of other tests with it", others, Target::AtMost(0.0)),
    ] {
        println!("  {what:<34}{runs:>10}{}", target.outcome(runs as f64));
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().unwrap().get()
}

/// It succeeds only if every verdict is the official one.
fn judge(space: &Workspace) -> Round {
    let mut command = space.grader(&["contest", "finals", "--out", "out", "-v"]);
    let (start, before) = (Instant::now(), children_cpu_time());
    let output = command.stderr(Stdio::piped()).output().unwrap();
    let (wall, cpu) = (start.elapsed(), children_cpu_time() - before);
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}: {log}", output.status);
    let test_of = |line: &str| {
        let (_, test) = line.split_once("judged ")?.1.split_once(" on ")?;
        Some(test.split_once(':')?.0.to_owned())
    };
    Round {
        wall: Series(vec![wall.as_secs_f64()]),
        busy: 100.0 * cpu.div_duration_f64(wall) / cores() as f64,
        runs: log.lines().filter_map(test_of).collect(),
    }
}

/// No two programs are alike, so that each is compiled and run.
fn contest(submissions: usize) -> Workspace {
    let space = Workspace::new();
    let teams = submissions.div_ceil(10);
    let mut feed = String::new();
    let mut add = |kind: &str, data: Value| {
        feed += &format!(
            "{}\n",
            json!({"type": kind, "id": data["id"], "data": data})
        );
    };
    add("contest", json!({"id": "finals", "duration": "5:00:00"}));
    for problem in 0..PROBLEMS {
        add(
            "problems",
            json!({"id": format!("p{problem}"), "time_limit": 2}),
        );
        (0..TESTS).for_each(|test| write_test(&space, problem, test, 0));
    }
    (0..teams).for_each(|team| add("teams", json!({"id": team.to_string()})));
    for number in 0..submissions {
        let (answer, verdict) = ANSWERS[number / PROBLEMS % ANSWERS.len()];
        let (id, minute) = (number.to_string(), number * 300 / submissions);
        let submission = json!({
            "id": id, "team_id": (number * 7 % teams).to_string(), "language_id": "c",
            "problem_id": format!("p{}", number % PROBLEMS),
            "contest_time": format!("{}:{:02}:00", minute / 60, minute % 60),
        });
        add("submissions", submission);
        add(
            "judgements",
            json!({"id": id, "submission_id": id, "judgement_type_id": verdict}),
        );
        let source = format!(
            "#include <stdio.h>\nint number = {number};\n\
             int main(void) {{ long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", {answer}); }}\n"
        );
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("main.c", SimpleFileOptions::default())
            .unwrap();
        zip.write_all(source.as_bytes()).unwrap();
        let path = format!("finals/submissions/{id}/files.zip");
        space.write(&path, zip.finish().unwrap().into_inner());
    }
    space.write("finals/event-feed.ndjson", feed);
    space
}

fn write_test(space: &Workspace, problem: usize, test: usize, edition: usize) {
    let (a, b) = (test * 1_000_000_007 + problem + edition, test + 1);
    let stem = format!("finals/problems/p{problem}/tests/{test:02}");
    space
        .write(&format!("{stem}.in"), format!("{a} {b}\n"))
        .write(&format!("{stem}.ans"), format!("{}\n", a + b));
}
