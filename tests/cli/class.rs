//! Finding each author's submission in what a class really hands in.

mod handed_in;
mod marks;

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use crate::classroom::{GRADE, GRADE_BOTH, PRODUCT, SECRET, SUM, zipped};
use crate::support::{SUM_IN_C, Workspace};

pub const CALLS_ADD: &str = r#"#include <stdio.h>
#include "add.h"
int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", add(a, b)); }
"#;
pub const ADD_HEADER: &str = "long add(long a, long b);\n";
pub const ADD: &str = "#include \"add.h\"\nlong add(long a, long b) { return a + b; }\n";

#[test]
fn every_author_gets_a_row_and_a_reason() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("alice.sh", SUM),
        ("bob.SH", PRODUCT),
        ("carol.c", "int main( {"),
        ("dave.sh", " \r\n"),
        ("erin.c", SUM_IN_C),
        ("erin.py", "print(3)"),
        ("frank.docx", "PK"),
        ("grace.cpp.txt", SUM_IN_C),
        ("README.md", "Week 1"),
        ("marks.csv", ""),
        (".DS_Store", ""),
    ]);
    fs::create_dir(work.path("class/heidi")).unwrap();
    let ran = work.run(&GRADE).exits(0);
    insta::assert_snapshot!(ran.steady());
    ran.says("not taken as anyone's submission: marks.csv");
    let expected = [
        "alice sum AC 100",
        "bob sum WA 0",
        "carol sum compile_error 0",
        "dave sum empty 0",
        "erin sum ambiguous 0",
        "frank sum missing 0",
        "grace sum AC 100",
        "heidi sum missing 0",
    ];
    assert_eq!(work.graded(&GRADE, &[]).grades(), expected);
}

#[test]
fn several_problems_are_told_apart_by_file_or_folder() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("alice/sum.sh", SUM),
        ("alice/PRODUCT.sh", PRODUCT),
        ("Bob Ray/week 1/Sum/main.sh", SUM),
        ("Bob Ray/week 1/product/answer.sh", PRODUCT),
        ("Bob Ray/week 1/product/notes.txt", ""),
        ("carol/sum (1).sh", SUM),
        ("carol/MyProductFinal.sh", PRODUCT),
        ("Dave_product.sh", PRODUCT),
        ("dave_sum.sh", SUM),
        ("E\u{301}mile/sum.sh", SUM),
        ("E\u{301}mile/sum/main.sh", SUM),
        ("E\u{301}mile/task2.sh", PRODUCT),
    ]);
    let ran = work.graded(&GRADE_BOTH, &[]);
    let grades = ran.grades();
    assert!(
        grades[..8].iter().all(|line| line.ends_with("AC 100")),
        "{grades:?}"
    );
    assert_eq!(
        grades[8..],
        ["Émile product missing 0", "Émile sum ambiguous 0"]
    );
    ran.says("not named after any problem: Émile/task2.sh");
}

#[test]
fn a_contest_may_be_sorted_by_problem_first() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("sum/team10.sh", SUM),
        ("sum/team2/main.sh", SUM),
        ("Product/Team2.sh", PRODUCT),
    ]);
    let expected = [
        "Team2 product AC 100",
        "Team2 sum AC 100",
        "team10 product missing 0",
        "team10 sum AC 100",
    ];
    assert_eq!(work.graded(&GRADE_BOTH, &[]).grades(), expected);
}

#[test]
fn the_clutter_of_a_repository_is_passed_over() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("alice/README.md", "# Homework"),
        ("alice/.git/hooks/sum.sh", "exit 1"),
        ("alice/run.sh", "make"),
        ("alice/setup.py", "import setuptools"),
        ("alice/build/CMakeFiles/id.c", "#error"),
        ("alice/tests.zip", "not a zip"),
        ("alice/src/program.c", CALLS_ADD),
        ("alice/src/add.c", ADD),
        ("alice/src/add.h", ADD_HEADER),
        ("alice/src/add_test.c", "#error"),
        ("bob/main.c", SUM_IN_C),
        ("bob/first_try.c", "int main(void) { return 1; }"),
        ("carol/sum.c", CALLS_ADD),
        ("carol/add.c", ADD),
        ("carol/add.h", ADD_HEADER),
        ("carol/scratch.c", "#error"),
        ("carol/old/sum.c", "#error"),
        ("dave/one.c", SUM_IN_C),
        ("dave/two.c", SUM_IN_C),
        ("erin/main.c", &CALLS_ADD.replace("add.h", "add.c")),
        ("erin/add.c", ADD),
        ("erin/add.h", ADD_HEADER),
        ("frank/main.c", &CALLS_ADD.replace("add.h", "sum.h")),
        ("frank/sum.c", &ADD.replace("add.h", "sum.h")),
        ("frank/sum.h", ADD_HEADER),
        ("grace/test.c", SUM_IN_C),
        ("grace/run.sh", "cc test.c"),
    ]);
    let expected = [
        "alice sum AC 100",
        "bob sum AC 100",
        "carol sum AC 100",
        "dave sum ambiguous 0",
        "erin sum AC 100",
        "frank sum AC 100",
        "grace sum AC 100",
    ];
    assert_eq!(work.graded(&GRADE, &[]).grades(), expected);
}

#[test]
#[ignore = "needs python3 and a JDK"]
fn programs_of_several_files_keep_their_helpers() {
    let work = Workspace::with_course();
    let java = "public class Sum { public static void main(String[] args) {
        var in = new java.util.Scanner(System.in);
        System.out.println(Adder.add(in.nextLong(), in.nextLong())); } }";
    work.hand_in(&[
        (
            "alice/hw.py",
            "from adder import add\nprint(add(*map(int, input().split())))",
        ),
        ("alice/adder.py", "def add(a, b): return a + b"),
        ("raybob_11_221_Sum-2.java", java),
        (
            "raybob_11_222_Adder-2.java",
            "class Adder { static long add(long a, long b) { return a + b; } }",
        ),
    ]);
    assert_eq!(
        work.graded(&GRADE, &[]).grades(),
        ["alice sum AC 100", "raybob sum AC 100"]
    );
}

#[test]
fn a_zip_of_the_class_folder_gives_the_same_authors() {
    let work = Workspace::with_course();
    let sum = SUM.as_bytes();
    work.write(
        "class",
        zipped(&[("7b/alice.sh", sum), ("7b/bob/x.sh", sum)]),
    );
    assert_eq!(
        work.graded(&GRADE, &[]).grades(),
        ["alice sum AC 100", "bob sum AC 100"]
    );
    work.write("class", zipped(&[("alice/sum.sh", sum)]));
    assert_eq!(work.graded(&GRADE, &[]).grades(), ["alice sum AC 100"]);
}

#[test]
fn names_of_any_bytes_stay_apart() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("Ann.sh", SUM),
        ("ann.sh", PRODUCT),
        ("a:b\n.sh", SUM),
        ("-rf.sh", SUM),
        ("#7.sh", SUM),
        ("#ann.sh#", SUM),
    ]);
    for name in [&b"Ren\xe9.sh"[..], b"Ren\xe8.sh"] {
        fs::write(work.path("class").join(OsStr::from_bytes(name)), SUM).unwrap();
    }
    let grades = work.graded(&GRADE, &[]).grades();
    assert_eq!(
        grades
            .iter()
            .filter(|line| line.ends_with("AC 100"))
            .count(),
        6,
        "{grades:?}"
    );
    let files = fs::read_dir(work.path("out/feedback")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().to_str().unwrap().to_lowercase());
    let names: std::collections::BTreeSet<String> = names.collect();
    assert_eq!(names.len(), 7);
    assert!(
        names.contains("a_b_.txt") && names.contains("_rf.txt"),
        "{names:?}"
    );
}

#[test]
fn nobody_is_graded_on_anothers_files() {
    let work = Workspace::with_course();
    let secret = work.path("problems/sum/tests/secret/1.in");
    work.hand_in(&[
        ("alice.c", SUM_IN_C),
        ("bob.c", "#include \"alice.c\"\n"),
        ("carol/main.c", "#include \"../alice.c\"\n"),
        ("dave/README", ""),
        ("frank.c", &format!("#include {secret:?}\n")),
        (
            "grace.sh",
            &format!("cat {:?} && echo 3", work.path("class/alice.c")),
        ),
    ]);
    symlink("../alice.c", work.path("class/dave/main.c")).unwrap();
    symlink(&secret, work.path("class/erin.c")).unwrap();
    let ran = work.graded(&GRADE, &[]);
    let expected = [
        "alice sum AC 100",
        "bob sum compile_error 0",
        "carol sum compile_error 0",
        "dave sum unusable 0",
        "erin sum unusable 0",
        "frank sum compile_error 0",
        "grace sum RE 0",
    ];
    assert_eq!(ran.grades(), expected);
    for author in ["erin", "frank"] {
        assert!(
            !work
                .text_of(&format!("out/feedback/{author}.txt"))
                .contains(SECRET)
        );
    }
}

#[test]
fn what_is_too_large_or_no_source_is_refused_alone() {
    let work = Workspace::with_course();
    let huge = " ".repeat(9 << 20);
    work.hand_in(&[
        ("alice.c", &huge),
        ("bob/a.c", &huge),
        ("carol.c", "\x7fELF"),
        ("dave.sh", SUM),
    ]);
    let ran = work.graded(&GRADE, &[]);
    assert_eq!(ran.grades()[3], "dave sum AC 100");
    ran.says("alice.c cannot be read: it is larger than the limit of 8 MiB")
        .says("bob/a.c is larger than the limit of 8 MiB")
        .says("carol.c is a compiled program");
}

#[test]
fn problems_and_results_among_the_submissions_are_no_authors() {
    let work = Workspace::with_course();
    work.write("alice.sh", SUM);
    for _ in 0..2 {
        let ran = work.graded(&["grade", "-p", "problems/sum", ".", "--out", "out"], &[]);
        assert_eq!(ran.grades(), ["alice sum AC 100"]);
    }
}

#[test]
fn mistakes_in_the_command_are_named() {
    let work = Workspace::with_course();
    work.run(&GRADE)
        .exits(2)
        .says("cannot open the submissions in class");
    work.hand_in(&[("README.md", "")]);
    work.run(&GRADE).exits(2).says("there are none");
    work.hand_in(&[("alice.sh", SUM)]);
    work.run(&[
        "grade",
        "-p",
        "problems/sum",
        "class/alice.sh",
        "--out",
        "out",
    ])
    .exits(2)
    .says("use `grader test`");
    for shard in ["0/2", "3/2", "2", "a/b"] {
        work.run(&[&GRADE[..], &["--shard", shard]].concat())
            .exits(2)
            .says("from 1/4 to 4/4");
    }
    work.write("other/sum/1.in", "")
        .write("other/sum/1.ans", "");
    work.run(&[&GRADE[..], &["-p", "other/sum"]].concat())
        .exits(2)
        .says("both called sum");
    work.run(&[&GRADE[..5], &["class"]].concat())
        .exits(2)
        .says("--out names the same folder");
    assert!(!work.path("out").exists());

    work.write("out/grades.csv", "mine");
    work.run(&GRADE).exits(2).says("grader did not write it");
    assert_eq!(work.text_of("out/grades.csv"), "mine");
}

#[test]
fn a_choice_of_file_that_may_have_cost_points_is_told() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("alice/sum.sh", PRODUCT),
        ("alice/sum_final.sh", SUM),
        ("bob/main.sh", SUM),
        ("bob/first_try.sh", PRODUCT),
        ("carol/main.c", CALLS_ADD),
        ("carol/add.c", &ADD.replace('+', "-")),
        ("carol/add.h", ADD_HEADER),
        ("carol/run.sh", "make"),
        ("dave/main.sh", PRODUCT),
    ])
    .write(
        "class/dave/work.zip",
        zipped(&[("main.sh", SUM.as_bytes())]),
    );
    let note = "judged alice/sum.sh, and not alice/sum_final.sh";
    work.run(&GRADE).exits(0).says(&format!(
        "check that the right file was judged: alice, sum: {note}"
    ));
    for file in ["grades.csv", "feedback/alice.txt", "report.html"] {
        assert!(
            work.text_of(&format!("out/{file}")).contains(note),
            "{file}"
        );
    }
    let sheet = work.text_of("out/grades.csv");
    assert!(
        sheet.contains("\nbob,100,100,\r\ncarol,25,25,\r\n"),
        "{sheet}"
    );
    assert!(sheet.contains("and not dave/work.zip"), "{sheet}");

    fs::remove_file(work.path("class/alice/sum_final.sh")).unwrap();
    assert_eq!(work.graded(&GRADE, &[]).judged(), 0);
    assert!(!work.text_of("out/grades.csv").contains(note));
}

#[test]
fn only_an_empty_folder_is_called_nothing() {
    let work = Workspace::with_course();
    work.hand_in(&[("alice/sum.sh", SUM), ("bob/test/sum.sh", SUM)]);
    work.run(&GRADE_BOTH)
        .exits(0)
        .says("alice, product: missing: no file is for product")
        .says("bob, sum: missing: no file is for sum; ignored folders: bob/test");
}

#[test]
fn results_neither_displace_an_author_nor_become_one() {
    let work = Workspace::with_course();
    work.hand_in(&[("alice/sum.sh", SUM), ("bob.sh", SUM)]);
    for out in ["class/alice", "class/alice/new/results"] {
        work.run(&[&GRADE[..5], &[out]].concat())
            .exits(2)
            .says("--out leads into alice");
    }
    work.graded(&GRADE[..5], &["class/monday"]);
    let ran = work.graded(&GRADE[..5], &["class/tuesday"]);
    assert_eq!(ran.grades(), ["alice sum AC 100", "bob sum AC 100"]);
    ran.says("not taken as anyone's submission: monday");
}

#[test]
fn a_problem_that_is_taken_for_an_author_is_pointed_out() {
    let work = Workspace::with_course();
    work.hand_in(&[("sum/alice.sh", SUM), ("product/alice.sh", PRODUCT)]);
    work.run(&GRADE).exits(0).says("sum is taken for an author");
}

#[test]
fn namesakes_stay_apart_across_the_folders_of_problems() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("sum/liwei_1111_501_a.sh", SUM),
        ("product/liwei_2222_601_a.sh", PRODUCT),
        ("sum/bob_3333_502_a.sh.bak", SUM),
    ]);
    work.run(&GRADE_BOTH).exits(0);
    let sheet = work.text_of("out/grades.csv");
    for row in [
        "\nbob,0,0,0,",
        "\nliwei (1111),0,100,100,",
        "\nliwei (2222),100,0,100,",
    ] {
        assert!(sheet.contains(row), "{sheet}");
    }
}

#[test]
fn an_empty_template_gives_way_and_names_stay_as_the_register_has_them() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("山田\u{3000}太郎/sum.sh", "\n"),
        ("山田\u{3000}太郎/mine.sh", SUM),
        ("bob/sum.sh", ""),
    ]);
    work.run(&GRADE).exits(0);
    let sheet = work.text_of("out/grades.csv");
    assert!(sheet.contains("\n山田\u{3000}太郎,100,"), "{sheet}");
    assert!(sheet.contains("\nbob,0,0,sum: empty"), "{sheet}");
}

#[test]
fn doubtful_readings_of_a_class_are_pointed_out() {
    for (files, said) in [
        (
            ["cs_101_5001_ann.sh", "cs_101_5002_bob.sh"],
            "all 2 entries are taken for the work of cs",
        ),
        (
            ["bob_sum.sh", "bob_sum_v2.sh"],
            "though it names a problem: bob_sum_v2",
        ),
    ] {
        let work = Workspace::with_course();
        work.hand_in(&files.map(|name| (name, SUM)));
        work.run(&GRADE).exits(0).says(said);
    }
}
