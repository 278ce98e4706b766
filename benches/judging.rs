//! What judging costs beside running and compiling:
//! `cargo bench --bench judging -- [small] [tiny] [oj] [unchanged] [edit] [java] [verify] [scale]`.

mod support;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use support::{
    Options, Series, Target, Workspace, children_cpu_time, peak_memory, take_turns, time,
};

const SUM_C: &str = r#"#include <stdio.h>
int main(void) { long a, b; if (scanf("%ld %ld", &a, &b) == 2) printf("%ld\n", a + b); }
"#;

const SUM_CPP: &str = r#"#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long> terms(2);
    for (long &term : terms) cin >> term;
    cout << accumulate(terms.begin(), terms.end(), 0L) << "\n";
}
"#;

const SUM_RUST: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|term| term.parse::<i64>().unwrap()).sum::<i64>());
}
"#;

const SUM_JAVA: &str = r#"import java.util.Scanner;
public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.println(in.nextLong() + in.nextLong());
    }
}
"#;

/// Writes a problem of sums into `folder`, and returns its inputs.
fn sums(space: &Workspace, folder: &str, count: usize) -> Vec<PathBuf> {
    let test = |number: usize| {
        space.write(&format!("{folder}/{number}.in"), format!("{number} 7\n"));
        space.write(
            &format!("{folder}/{number}.out"),
            format!("{}\n", number + 7),
        );
        space.path(&format!("{folder}/{number}.in"))
    };
    (0..count).map(test).collect()
}

/// The baseline: starts the program on each input and waits, with no limit and no look at its output.
fn bare(program: &Path, inputs: &[PathBuf]) -> Duration {
    let mut command = Command::new(program);
    command
        .env_clear()
        .stdout(File::create("/dev/null").unwrap());
    let start = Instant::now();
    for input in inputs {
        time(command.stdin(File::open(input).unwrap()));
    }
    start.elapsed()
}

fn judge(space: &Workspace, problem: &str, jobs: &str, level: &str) -> Command {
    space.grader(&[
        "test",
        "-p",
        problem,
        "sum.c",
        "-j",
        jobs,
        "--sandbox",
        level,
    ])
}

fn tiny(space: &Workspace, options: &Options, sum: &Path) {
    let inputs: Vec<PathBuf> = sums(space, "tiny", options.size(1000, 50));
    let rounds: usize = options.size(15, 2);
    let mut cpu = Series::default();
    let [bare, full, two, landlock, none] = take_turns(
        rounds,
        [
            &mut || bare(sum, &inputs),
            &mut || {
                let before: Duration = children_cpu_time();
                let wall: Duration = time(&mut judge(space, "tiny", "1", "full"));
                cpu.0.push((children_cpu_time() - before).as_secs_f64());
                wall
            },
            &mut || time(&mut judge(space, "tiny", "2", "full")),
            &mut || time(&mut judge(space, "tiny", "1", "landlock")),
            &mut || time(&mut judge(space, "tiny", "1", "none")),
        ],
    );
    println!(
        "{} tiny tests, whole command, medians of {rounds} rounds",
        inputs.len()
    );
    bare.show("spawn and wait");
    full.show_cost("full, -j 1", &bare, Target::AtMost(1.15));
    cpu.show("  its CPU time, the runs' included");
    landlock.show_cost("landlock, -j 1", &bare, Target::None);
    none.show_cost("none, -j 1", &bare, Target::None);
    two.show_speedup("full, -j 2, against -j 1", &full, Target::AtLeast(1.5));
}

fn against_oj(space: &Workspace, options: &Options, sum: &Path) {
    let Ok(oj) = which::which("oj") else {
        return println!("`oj` is not on PATH: pip install online-judge-tools");
    };
    let inputs: Vec<PathBuf> = sums(space, "tiny", options.size(1000, 50));
    // It looks for updates, so it gets an empty network of its own.
    let mut offline: Command = space.command("unshare", &["--map-root-user", "--net"]);
    offline
        .arg(oj)
        .args(["test", "-c", "./sum", "-d", "tiny"])
        .stderr(Stdio::null());
    let rounds: usize = options.size(3, 1);
    let [bare, oj, full] = take_turns(
        rounds,
        [
            &mut || bare(sum, &inputs),
            &mut || time(&mut offline),
            &mut || time(&mut judge(space, "tiny", "1", "full")),
        ],
    );
    println!(
        "{} tiny tests beside `oj`, medians of {rounds} rounds",
        inputs.len()
    );
    oj.show_cost("oj test, against spawn and wait", &bare, Target::None);
    full.show_speedup("full, -j 1, against oj", &oj, Target::None);
}

fn unchanged(space: &Workspace, options: &Options, sum: &Path) {
    const SPAWNS: u32 = 30;
    let inputs = vec![sums(space, "three", 3).remove(0); SPAWNS as usize];
    space.write("sum.cpp", SUM_CPP).write("sum.rs", SUM_RUST);
    time(&mut space.grader(&["cache", "warm"]));
    let judge = |source: &str| time(&mut space.grader(&["test", "-p", "three", source]));
    let rounds: usize = options.size(101, 3);
    let [spawn, cpp, rust] = take_turns(
        rounds,
        [
            &mut || bare(sum, &inputs) / SPAWNS,
            &mut || judge("sum.cpp"),
            &mut || judge("sum.rs"),
        ],
    );
    println!("An unchanged solution on 3 tiny tests, medians of {rounds} rounds");
    spawn.show("one spawn of a C program");
    cpp.show_cost("C++", &spawn, Target::AtMost(30.0));
    rust.show_cost("Rust", &spawn, Target::AtMost(30.0));
}

fn edit(space: &Workspace, options: &Options) {
    sums(space, "three", 3);
    time(&mut space.grader(&["cache", "warm"]));
    let plain = |flags: &[&str]| {
        time(
            space
                .command("g++", &["-O2", "-o", "plain", "sum.cpp"])
                .args(flags),
        )
    };
    let mut edits: usize = 0;
    let rounds: usize = options.size(7, 1);
    let [judged, default, same] = take_turns(
        rounds,
        [
            &mut || {
                edits += 1;
                space.write("sum.cpp", format!("{SUM_CPP}int edits = {edits};\n"));
                time(&mut space.grader(&["test", "-p", "three", "sum.cpp"]))
            },
            &mut || plain(&[]),
            &mut || plain(&["-std=gnu++20"]),
        ],
    );
    println!("From an edit to the verdict, C++ with bits/stdc++.h, medians of {rounds} rounds");
    default.show("g++ -O2");
    judged.show_speedup("grader test", &default, Target::AtLeast(3.0));
    same.show("g++ -O2 -std=gnu++20");
    judged.show_speedup("grader test, which uses C++20", &same, Target::None);
}

fn java(space: &Workspace, options: &Options) {
    if which::which("javac").is_err() {
        return println!("`javac` is not on PATH");
    }
    let input = sums(space, "one", 1).remove(0);
    time(&mut space.grader(&["cache", "warm"]));
    let (rounds, mut edits) = (options.size(7, 1), 0);
    let [judged, plain] = take_turns(
        rounds,
        [
            &mut || {
                edits += 1;
                space.write("Main.java", format!("{SUM_JAVA}// {edits}\n"));
                time(&mut space.grader(&["test", "-p", "one", "Main.java"]))
            },
            &mut || {
                let mut run = space.command("java", &["-cp", "classes", "Main"]);
                time(&mut space.command("javac", &["-d", "classes", "Main.java"]))
                    + time(run.stdin(File::open(&input).unwrap()))
            },
        ],
    );
    println!("From an edit to the verdict on one test, Java, medians of {rounds} rounds");
    plain.show("javac, then java");
    judged.show_speedup("grader test", &plain, Target::AtLeast(2.0));
}

fn verify(space: &Workspace, options: &Options) {
    let verify = |more: &[&str]| {
        let mut command = space.grader(&["verify"]);
        time(command.args(more).current_dir(env!("CARGO_MANIFEST_DIR")))
    };
    let rounds = options.size(3, 1);
    let [rejudged, unchanged] = take_turns(
        rounds,
        [&mut || verify(&["--rejudge"]), &mut || verify(&[])],
    );
    println!(
        "`verify` of the bundled problems, with their builds cached, medians of {rounds} rounds"
    );
    rejudged.show("--rejudge");
    unchanged.show_speedup("unchanged", &rejudged, Target::AtLeast(20.0));
}

fn scale(space: &Workspace, options: &Options) {
    let few: usize = options.size(10_000, 100);
    for (folder, count) in [("three", 3), ("few", few), ("many", few * 10)] {
        sums(space, folder, count);
    }
    // Writing the new files to disk would else slow the first runs.
    rustix::fs::sync();
    let measure = |folder: &str| -> [f64; 2] {
        let start = Instant::now();
        let bytes: u64 = peak_memory(&mut space.grader(&["test", "-p", folder, "sum.c"]));
        [start.elapsed().as_secs_f64(), bytes as f64 / 1e6]
    };
    measure("three");
    // As much work as the long run, and around it, so that both meet the same noise.
    let mean_of_five = || {
        let runs = [(); 5].map(|()| measure("few"));
        [0, 1].map(|index| runs.iter().map(|run| run[index]).sum::<f64>() / 5.0)
    };
    let (before, larger, after) = (mean_of_five(), measure("many"), mean_of_five());
    let smaller = [0, 1].map(|index| before[index].midpoint(after[index]));
    println!(
        "{} tests against the mean of ten runs of {few}; a tenth above proportion is left for noise",
        few * 10
    );
    for (index, (name, unit)) in [("time", "s"), ("the grader's memory", "MB")]
        .into_iter()
        .enumerate()
    {
        let (before, after) = (smaller[index], larger[index]);
        let outcome = Target::AtMost(11.0).outcome(after / before);
        println!(
            "  {name:<34}{before:>7.1} to {after:.1} {unit}  {:.2}x{outcome}",
            after / before
        );
    }
}

fn main() {
    let Some(options) = Options::from_args() else {
        return;
    };
    let space = Workspace::new();
    let sum: PathBuf = space.compile("sum", SUM_C);
    let parts: [(&str, &dyn Fn()); 7] = [
        ("tiny", &|| tiny(&space, &options, &sum)),
        ("oj", &|| against_oj(&space, &options, &sum)),
        ("unchanged", &|| unchanged(&space, &options, &sum)),
        ("edit", &|| edit(&space, &options)),
        ("java", &|| java(&space, &options)),
        ("verify", &|| verify(&space, &options)),
        ("scale", &|| scale(&space, &options)),
    ];
    for (_, part) in parts.iter().filter(|(name, _)| options.wants(name)) {
        part();
    }
}
