//! Grades a class of 300 on 50 tests, again unchanged, and again with one new test; then a class of
//! 3,000; then both sizes as a course, from Moodle's zip to its gradebook:
//! `cargo bench --bench grading -- [small] [class] [large] [course]`.

mod support;

use std::io::{Cursor, Write};
use std::time::Duration;

use support::{Options, Series, Target, Workspace, children_cpu_time, time};
use zip::write::{SimpleFileOptions, ZipWriter};

const GRADE: [&str; 6] = ["grade", "-p", "sum", "class", "--out", "out"];

/// Of every ten authors, six are right, and one each overflows, is wrong, crashes or does not compile.
const ANSWERS: [&str; 10] = [
    "a + b",
    "a + b",
    "a + b",
    "a + b",
    "a + b",
    "a + b",
    "(long)(int)(a + b)",
    "a - b + AUTHOR",
    "a % 3 ? a + b : *(volatile long *)0",
    "a + c",
];

fn main() {
    let Some(options) = Options::from_args() else {
        return;
    };
    if options.wants("class") || options.wants("large") {
        classes(&options);
    }
    if options.wants("course") {
        courses(options.size(300, 10));
    }
}

fn classes(options: &Options) {
    let (authors, tests): (usize, usize) = options.size((300, 50), (10, 5));
    let cores: usize = std::thread::available_parallelism().unwrap().get();
    let [mut first, mut busy, mut unchanged, mut new_test]: [Series; 4] = Default::default();
    let rounds: usize = if options.wants("class") {
        options.size(3, 1)
    } else {
        1
    };
    for _ in 0..rounds {
        let space: Workspace = class(authors, tests);
        let before: Duration = children_cpu_time();
        let wall: f64 = grade(&space);
        let cpu: f64 = (children_cpu_time() - before).as_secs_f64();
        first.0.push(wall);
        busy.0.push(100.0 * cpu / wall / cores as f64);
        unchanged.0.push(grade(&space));
        add_test(&space, tests);
        new_test.0.push(grade(&space));
    }
    println!(
        "{authors} authors in C on {tests} tests, from an empty build cache; rounds: {rounds}"
    );
    first.show("first run");
    let [least, median, greatest] = busy.spread();
    println!(
        "  {:<34}{median:>10.1} %  (rounds: {least:.1} to {greatest:.1}){}",
        format!("use of {cores} cores"),
        Target::AtLeast(90.0).outcome(median)
    );
    unchanged.show_cost("unchanged", &first, Target::AtMost(0.05));
    new_test.show_cost("with one new test", &first, Target::None);

    if options.wants("large") {
        let space: Workspace = class(10 * authors, tests);
        let large = Series(vec![grade(&space)]);
        println!("{} authors", 10 * authors);
        // Ten times the time, give or take the noise of one round.
        large.show_cost(
            "first run",
            &Series(vec![first.median()]),
            Target::AtMost(11.0),
        );
        Series(vec![grade(&space)]).show_cost("unchanged", &large, Target::AtMost(0.05));
        let bytes: u64 = space.path("out/report.html").metadata().unwrap().len();
        println!(
            "  {:<34}{:>10.1} MiB",
            "report.html",
            bytes as f64 / f64::from(1 << 20)
        );
    }
}

/// One quick test, so that the time is that of matching, unpacking and reporting. It is CPU time,
/// which other work on the machine changes least.
fn courses(authors: usize) {
    const OPTIONS: &str =
        "--roster roster.csv --adjust adjust.csv --deadline 2026-03-01 --late-penalty 10%/day";
    let args = Vec::from_iter(GRADE.into_iter().chain(OPTIONS.split(' ')));
    let [few, many] = [authors, 10 * authors].map(|authors| {
        let space = course(authors);
        [(); 2].map(|()| {
            let before = children_cpu_time();
            time(&mut space.grader(&args));
            Series(vec![(children_cpu_time() - before).as_secs_f64()])
        })
    });
    println!(
        "a course of {} against one of {authors}, in CPU time",
        10 * authors
    );
    many[0].show_cost("first run", &few[0], Target::AtMost(11.0));
    many[1].show_cost("unchanged", &few[1], Target::AtMost(11.0));
}

/// Of every ten students one is late, one is adjusted and one is absent. Half have one source.
fn course(authors: usize) -> Workspace {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut roster =
        "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\n".to_owned();
    let mut adjustments = "author,problem,score,note\n".to_owned();
    for id in 0..authors {
        let day = if id % 10 == 0 { 2 } else { 1 };
        roster +=
            &format!("Participant {id},Student No{id},,20.00,\"{day} March 2026, 9:00 AM\"\n");
        if id % 10 == 1 {
            adjustments += &format!("no{id} student,sum,50,seen\n");
        }
        if id % 10 != 2 {
            let name = format!("Student No{id}_{id}_assignsubmission_file/sum.sh.txt");
            zip.start_file(name, SimpleFileOptions::DEFAULT).unwrap();
            writeln!(zip, "read a b; c={}; echo $((a + b))", id % 2 * id).unwrap();
        }
    }
    let space = Workspace::new();
    add_test(&space, 1);
    (space.write("class", zip.finish().unwrap().into_inner()))
        .write("roster.csv", roster)
        .write("adjust.csv", adjustments);
    space
}

fn grade(space: &Workspace) -> f64 {
    time(&mut space.grader(&GRADE)).as_secs_f64()
}

/// No two sources are alike, so that each is compiled.
fn class(authors: usize, tests: usize) -> Workspace {
    let space = Workspace::new();
    (0..tests).for_each(|number| add_test(&space, number));
    for author in 0..authors {
        let source: String = format!(
            "#include <stdio.h>\n#define AUTHOR {author}\n\
             int main(void) {{ long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", {}); }}\n",
            ANSWERS[author % ANSWERS.len()]
        );
        space.write(&format!("class/student{author}/sum.c"), source);
    }
    space
}

fn add_test(space: &Workspace, number: usize) {
    let (a, b): (usize, usize) = (number * 50_000_017, number + 1);
    space
        .write(&format!("sum/{number}.in"), format!("{a} {b}\n"))
        .write(&format!("sum/{number}.ans"), format!("{}\n", a + b));
}
