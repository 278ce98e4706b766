//! What a round of `stress` costs, and how `gen` and `validate` grow with the input:
//! `cargo bench --bench stress -- [small] [rounds] [linear]`.

mod support;

use std::fs::{self, File};
use std::time::Duration;

use support::{Options, Target, Workspace, take_turns, time};

const SUM: &str = r#"#include <stdio.h>
int main(void) {
    long long n, a, sum = 0;
    if (scanf("%lld", &n) != 1) return 1;
    while (n-- > 0 && scanf("%lld", &a) == 1) sum += a;
    printf("%lld\n", sum);
}"#;

fn main() {
    let Some(options) = Options::from_args() else {
        return;
    };
    if options.wants("rounds") {
        rounds(&options);
    }
    if options.wants("linear") {
        linear(&options);
    }
}

fn problem(format: &str) -> Workspace {
    let space = Workspace::new();
    let spec = format!("[input]\nformat = '''\n{format}\n'''\n[generate]\nlarge = {{}}\n");
    space
        .write("problem.toml", spec)
        .write("solutions/accepted/sum.c", SUM);
    space
}

/// The whole command is timed, start-up included, on one core like the bare spawns.
fn rounds(options: &Options) {
    let count = options.size(1000, 50);
    let space = problem("n = int(1, 20)\na = int(-1e9, 1e9)[n]");
    let program = space.compile("mine", SUM);
    space.write("input", "3\n1 2 3\n");
    let spawn = |_| {
        let input = File::open(space.path("input")).unwrap();
        time(space.command(&program, &[]).stdin(input))
    };
    let mut bare = || (0..2 * count).map(spawn).sum::<Duration>();
    let rounds = count.to_string();
    let args = ["stress", "mine.c", "-j1", "--seed=1", "--rounds", &rounds];
    let mut stress = || time(&mut space.grader(&args));

    println!("{count} rounds of a C solution against a C reference");
    let [bare, stress] = take_turns(options.size(9, 2), [&mut bare, &mut stress]);
    bare.show("two bare spawns a round");
    stress.show_cost("grader stress", &bare, Target::AtMost(2.0));
}

/// Ten times the numbers should take about ten times as long, where n² would take a hundred.
fn linear(options: &Options) {
    let most = options.size(1_000_000, 20_000);
    let formats: [(&str, &dyn Fn(usize) -> String); 3] = [
        ("array", &|n| format!("a = int(1, 1e9)[{n}]")),
        ("distinct array", &|n| {
            format!("a = int(1, 1e9)[{n}] distinct")
        }),
        ("simple connected graph", &|n| {
            format!("edges = graph({}, {}) simple connected", n / 4, n / 2)
        }),
    ];
    for ((name, format), growth) in formats.into_iter().zip([12.0, 12.0, 15.0]) {
        let [small, large] = [most / 10, most].map(|numbers| problem(&format(numbers)));
        let generate = |space: &Workspace| {
            let _ = fs::remove_dir_all(space.path("tests"));
            time(&mut space.grader(&["gen"]))
        };
        let validate = |space: &Workspace| time(&mut space.grader(&["validate"]));
        let [gen_small, gen_large, check_small, check_large] = take_turns(
            options.size(5, 1),
            [
                &mut || generate(&small),
                &mut || generate(&large),
                &mut || validate(&small),
                &mut || validate(&large),
            ],
        );
        println!("{name}, {most} numbers against a tenth of them");
        gen_large.show_cost("grader gen", &gen_small, Target::AtMost(growth));
        check_large.show_cost("grader validate", &check_small, Target::AtMost(growth));
    }
}
