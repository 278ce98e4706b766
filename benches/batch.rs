//! What `batch` costs beside the interpreter: `cargo bench --bench batch -- [small] [speed] [memory]`.

mod support;

use std::fs::File;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;
use support::{Options, Target, Workspace, peak_memory, take_turns, time};

const THREADS: usize = 2;

/// No two jobs are alike, within a round or between rounds.
fn source(round: usize, job: usize) -> String {
    format!("a, b = map(int, input().split())\nprint(a + b + {job})  # {round}\n")
}

fn batch(space: &Workspace, jobs: usize, tests: usize, round: usize) -> Command {
    let line = |job: usize| {
        let test = |test| json!({"input": format!("{test} 7\n"), "answer": format!("{}\n", test + 7 + job)});
        let tests = Vec::from_iter((0..tests).map(test));
        format!(
            "{}\n",
            json!({"id": job, "language": "python", "source": source(round, job), "tests": tests})
        )
    };
    space.write("jobs.jsonl", String::from_iter((0..jobs).map(line)));
    let mut command = space.grader(&["batch", "-j", &THREADS.to_string()]);
    command.stdin(File::open(space.path("jobs.jsonl")).unwrap());
    command.stdout(File::create(space.path("results.jsonl")).unwrap());
    command
}

fn assert_all_accepted(space: &Workspace, jobs: usize) {
    let results = std::fs::read_to_string(space.path("results.jsonl")).unwrap();
    assert_eq!(results.matches("\"score\":100,").count(), jobs);
}

/// The interpreter itself, since a version manager's shim would slow the baseline down.
fn interpreter() -> PathBuf {
    let mut asked = Command::new("python3");
    let said = asked
        .args(["-c", "import sys; print(sys.executable)"])
        .output()
        .unwrap();
    String::from_utf8_lossy(&said.stdout).trim().into()
}

/// The jobs come in rounds, so that the two contenders take turns.
fn speed(space: &Workspace, options: &Options) {
    const TESTS: usize = 5;
    let (rounds, jobs, python) = (options.size(5, 2), options.size(400, 20), interpreter());
    for test in 0..TESTS {
        space.write(&format!("{test}.in"), format!("{test} 7\n"));
    }
    for job in 0..jobs {
        space.write(&format!("bare/{job}.py"), source(0, job));
    }
    let run_bare = |job: usize| {
        for test in 0..TESTS {
            let input = File::open(space.path(&format!("{test}.in"))).unwrap();
            time(
                space
                    .command(&python, &[&format!("bare/{job}.py")])
                    .stdin(input),
            );
        }
    };
    let mut bare = || -> Duration {
        let start = Instant::now();
        std::thread::scope(|scope| {
            for first in 0..THREADS {
                scope.spawn(move || (first..jobs).step_by(THREADS).for_each(run_bare));
            }
        });
        start.elapsed()
    };
    let mut round = 0;
    let mut judged = || {
        round += 1;
        let took = time(&mut batch(space, jobs, TESTS, round));
        assert_all_accepted(space, jobs);
        took
    };
    let [bare, judged] = take_turns(rounds, [&mut bare, &mut judged]);
    println!(
        "{} Python jobs of {TESTS} tests, in {rounds} rounds, {THREADS} at once",
        rounds * jobs
    );
    bare.show("the interpreter on each test");
    judged.show_cost("grader batch", &bare, Target::AtMost(1.1));
}

fn memory(space: &Workspace, options: &Options) {
    let few = options.size(1000, 20);
    let [before, after] = [few, few * 10].map(|jobs| {
        let bytes = peak_memory(&mut batch(space, jobs, 1, jobs));
        assert_all_accepted(space, jobs);
        bytes as f64 / 1e6
    });
    let outcome = Target::AtMost(1.1).outcome(after / before);
    println!("{} jobs of one test against {few}", few * 10);
    println!(
        "  the grader's memory: {before:.1} to {after:.1} MB  {:.2}x{outcome}",
        after / before
    );
}

fn main() {
    let Some(options) = Options::from_args() else {
        return;
    };
    let space = Workspace::new();
    if options.wants("speed") {
        speed(&space, &options);
    }
    if options.wants("memory") {
        memory(&space, &options);
    }
}
