//! `--debug` turns a silent fault into a crash, and shows its line.

use super::rig::{Judged, Rig, at_each_level};

#[track_caller]
fn assert_points_at(judged: &Judged, test: usize, parts: [&str; 3]) {
    assert_eq!(judged.tests()[test]["verdict"], "RE", "{:#}", judged.0);
    let report: &str = judged.report(test);
    assert!(parts.iter().all(|part| report.contains(part)), "{report}");
    assert!(
        !report.contains("/.held") && !report.contains("/.scratch"),
        "{report}"
    );
}

#[test]
fn c_gets_the_sanitizers() {
    let source = r#"#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int way = getchar(), *volatile cells = malloc(3 * sizeof(int));
    volatile int large = 2147483647;
    if (way == 'h') cells[3] = way;
    if (way == 'o') large += way;
    if (way == 'n') cells = NULL, way = *(volatile int *)cells;
    assert(way != 'a');
    puts("yes");
}
"#;
    at_each_level(|rig| {
        rig.inputs(&["heap", "overflow", "null", "assert", "fine"])
            .write("main.c", source);
        let judged: Judged = rig.judge_with(&["main.c", "--debug", "--memory-limit", "256"]);
        assert_points_at(
            &judged,
            0,
            ["heap-buffer-overflow", "main.c line 7", "cells[3] = way;"],
        );
        assert_points_at(
            &judged,
            1,
            ["signed integer overflow", "main.c line 8", "large += way;"],
        );
        assert_points_at(
            &judged,
            2,
            ["null pointer", "main.c line 9", "cells = NULL"],
        );
        assert_points_at(
            &judged,
            3,
            ["Assertion", "main.c line 10", "assert(way != 'a');"],
        );
        assert_eq!(judged.said()[4], "yes");
        assert_eq!(
            rig.judge_with(&["main.c"]).said(),
            ["yes", "yes", "RE crash", "RE crash", "yes"]
        );
    });
}

#[test]
#[ignore = "needs a C++ compiler"]
fn cpp_points_past_the_standard_library_at_the_callers_line() {
    let rig = Rig::strongest();
    rig.write("lookup.h", "#include <vector>\ninline int last(const std::vector<int> &cells) {\n    return cells[cells.size()];\n}\n");
    rig.write(
        "vector.cpp",
        "#include \"lookup.h\"\nint main() {\n    return last({1, 2});\n}\n",
    );
    let judged: Judged = rig.inputs(&[""]).judge_with(&["vector.cpp", "--debug"]);
    assert_points_at(
        &judged,
        0,
        [
            "attempt to subscript container with out-of-bounds index 2",
            "lookup.h line 3",
            "return cells[cells.size()];",
        ],
    );
}

#[test]
fn rust_gets_overflow_checks() {
    let source = "fn main() {\n    let count = std::env::args().count() as u8;\n    std::hint::black_box(count + 255);\n    println!(\"yes\");\n}\n";
    let rig = Rig::strongest();
    rig.inputs(&[""]).write("main.rs", source);
    rig.judge_at_home(&["main.rs"]).assert_accepted();
    let judged: Judged = rig.judge_at_home(&["main.rs", "--debug"]);
    assert_points_at(
        &judged,
        0,
        [
            "attempt to add with overflow",
            "main.rs line 3",
            "count + 255",
        ],
    );
}
