//! Archives, wrapped sources, starter code and attempts.

use std::io::Write;

use serde_json::json;

use crate::class::{ADD, ADD_HEADER, CALLS_ADD};
use crate::classroom::{GRADE, GRADE_BOTH, PRODUCT, SUM, zipped};
use crate::support::{SUM_IN_C, Workspace};

fn tarred(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        tar.append_data(&mut header, name, *content).unwrap();
    }
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&tar.into_inner().unwrap()).unwrap();
    gzip.finish().unwrap()
}

fn notebook(ending: &str, cells: &[&str]) -> String {
    let code = cells
        .iter()
        .map(|it| json!({"cell_type": "code", "source": [it]}));
    let cells = Vec::from_iter(code.chain([json!({"cell_type": "markdown", "source": "exit 1"})]));
    json!({"cells": cells, "metadata": {"language_info": {"file_extension": ending}}}).to_string()
}

#[test]
fn grade_and_test_open_the_same_wrappings() {
    let work = Workspace::with_course();
    let sum = SUM.as_bytes();
    let inner = zipped(&[("hw/sum.sh.txt", sum)]);
    let typed = SUM_IN_C
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('\n', "</p><p>");
    work.write("class/ann.tar.gz", tarred(&[("./hw/main.sh", sum)]))
        .write(
            "class/bob.zip",
            zipped(&[("a.TGZ", &tarred(&[("b.zip", &inner)]))]),
        )
        .hand_in(&[
            ("cy.sh.txt", SUM),
            (
                "dee.ipynb",
                &notebook(".sh", &["read a b", "echo $((a + b))"]),
            ),
            ("eve/main.c.txt", CALLS_ADD),
            ("eve/add.c.txt", ADD),
            ("eve/add.h", ADD_HEADER),
            ("fay/sum.ipynb", &notebook(".c", &[CALLS_ADD])),
            ("fay/add.c", ADD),
            ("fay/add.h", ADD_HEADER),
            (
                "gus/onlinetext.html",
                &format!("<html><body><p>{typed}</p></body></html>"),
            ),
            ("hal/hw.sh", SUM),
            ("ida/answer", SUM),
            (
                "HW_jo_attempt_2026-03-01-10-00-00.txt",
                &format!("Name: Jo (jo)\n\nSubmission Field:\n<p>{SUM}</p>\n\nComments:\nNone"),
            ),
            ("hal/notes.ipynb", &notebook(".sh", &["exit 1"])),
            ("hal/sum.txt", "print(1) is what I tried first"),
        ]);
    let ran = work
        .graded(&GRADE, &[])
        .says("gus/onlinetext.html is taken for C");
    let authors = [
        "ann", "bob", "cy", "dee", "eve", "fay", "gus", "hal", "ida", "jo",
    ];
    assert_eq!(
        ran.grades(),
        authors.map(|name| format!("{name} sum AC 100"))
    );
    assert_eq!(
        ran.json()["submissions"][1]["name"],
        "bob.zip/a.TGZ/b.zip/hw/sum.sh.txt"
    );
    assert_eq!(work.text_of("out/sources/sum/eve/add.c"), ADD);
    assert!(!work.path("class/eve/main.c").exists());
    for entry in std::fs::read_dir(work.path("class")).unwrap() {
        let path = entry.unwrap().path();
        work.run(&["test", "-p", "problems/sum", path.to_str().unwrap()])
            .exits(0);
    }
}

#[test]
fn what_cannot_be_opened_is_its_authors_fault_alone() {
    let work = Workspace::with_course();
    let nest = |inner: Vec<u8>, _| zipped(&[("in.zip", &inner)]);
    let whole = tarred(&[("sum.sh", SUM.as_bytes())]);
    work.write(
        "class/ann.zip",
        (0..4).fold(zipped(&[("sum.sh", SUM.as_bytes())]), nest),
    )
    .write("class/bob.tar.gz", &whole[..30])
    .hand_in(&[
        ("cy.ipynb", "{\"cells\": ["),
        ("dee/onlinetext.html", "<p>Sorry, I was ill.</p>"),
        ("eve.sh", SUM),
    ]);
    let ran = work.graded(&GRADE, &[]);
    let expected = [
        "ann sum unusable 0",
        "bob sum unusable 0",
        "cy sum unusable 0",
        "dee sum missing 0",
        "eve sum AC 100",
    ];
    assert_eq!(ran.grades(), expected);
    ran.says("past the limit of 4 archives")
        .says("it is no notebook");
    for (name, reason) in [
        ("ann.zip", "more than 4 archives"),
        ("bob.tar.gz", "damaged"),
    ] {
        let ran = work.run(&["test", "-p", "problems/sum", &format!("class/{name}")]);
        assert_ne!(ran.code, 0);
        ran.says(name).says(reason);
    }
}

#[test]
fn a_class_may_be_a_tar_archive_of_github_classrooms_clones() {
    let work = Workspace::with_course();
    let sum = SUM.as_bytes();
    let clones = [
        ("intro-submissions/intro-jo-a/main.sh", sum),
        ("intro-submissions/intro-jo-b/main.sh", sum),
    ];
    work.write("class", tarred(&clones));
    assert_eq!(
        work.graded(&GRADE, &[]).grades(),
        ["jo-a sum AC 100", "jo-b sum AC 100"]
    );

    for (folders, authors) in [
        (["week-1-ann", "week-1-bob-ray"], ["ann", "bob-ray"]),
        (["team-blue", "team-red"], ["team-blue", "team-red"]),
        (["2024-001", "2024-002"], ["2024-001", "2024-002"]),
    ] {
        let work = Workspace::with_course();
        for folder in folders {
            work.write(&format!("class/{folder}/main.sh"), SUM);
        }
        assert_eq!(
            work.graded(&GRADE, &[]).grades(),
            authors.map(|it| format!("{it} sum AC 100"))
        );
    }
}

#[test]
fn untouched_starter_code_is_nobodys_work() {
    let work = Workspace::with_course();
    let stub = "read a b\n# Your code goes here\necho 3\n";
    let empty_add = ADD.replace("a + b", "0");
    work.hand_in(&[
        ("given/sum.sh", stub),
        ("given/c/main.c", CALLS_ADD),
        ("given/c/add.c", &empty_add),
        ("given/c/add.h", ADD_HEADER),
        ("ann/sum.sh", stub),
        ("ann/mine.sh", SUM),
        (
            "bob/sum.sh",
            &format!("# Bob\n{stub}").replace('\n', "\r\n"),
        ),
        ("cy/main.c", CALLS_ADD),
        ("cy/add.c", ADD),
        ("cy/add.h", ADD_HEADER),
        ("dee/main.c", CALLS_ADD),
        ("dee/add.c", &empty_add),
        ("dee/add.h", ADD_HEADER),
        ("eve/sum.sh", stub),
        ("eve/sum.sh.txt", "read x y; echo $((y + x))"),
        ("fay/sum.sh", stub),
    ])
    .write(
        "class/fay/work.zip",
        zipped(&[("a.sh", b"read p q; echo $((p + q))")]),
    );
    let ran = work.graded(&GRADE, &["--starter", "class/given"]);
    let expected = [
        "ann sum AC 100",
        "bob sum missing 0",
        "cy sum AC 100",
        "dee sum missing 0",
        "eve sum AC 100",
        "fay sum AC 100",
    ];
    assert_eq!(ran.grades(), expected);
    assert_eq!(ran.json()["same_sources"], json!([]));
    ran.says("the starter code is unchanged in bob/sum.sh");
    work.run(&[&GRADE[..], &["--starter", "problems"]].concat())
        .exits(2)
        .says("holds no source");
}

#[test]
fn every_attempt_is_kept_and_the_last_or_the_best_counts() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("HW_s1_attempt_2026-03-01-10-00-00_sum.sh", SUM),
        ("HW_s1_attempt_2026-03-01-10-00-00_product.sh", PRODUCT),
        ("HW_s1_attempt_2026-03-02-10-00-00_sum.sh", "echo 3"),
        ("zoe/attempt 9/sum.sh", "echo 3"),
        ("zoe/attempt 10/sum.sh", SUM),
    ]);
    let ran = work.graded(&GRADE_BOTH, &[]);
    let mut expected = [
        "s1 product AC 100",
        "s1 sum WA 25",
        "zoe product missing 0",
        "zoe sum AC 100",
    ];
    assert_eq!(ran.grades(), expected);
    let earlier = &ran.json()["attempts"][0];
    assert_eq!(
        (&earlier["attempt"], &earlier["score"]),
        (&json!(1), &json!(100))
    );
    let feedback = work.text_of("out/feedback/s1.txt");
    assert!(
        feedback.contains("attempt 1 of 2026-03-01 10:00: "),
        "{feedback}"
    );

    let ran = work.graded(&GRADE_BOTH, &["--attempt", "best"]);
    expected[1] = "s1 sum AC 100";
    assert_eq!(
        (ran.judged(), ran.grades()),
        (0, expected.map(String::from).into())
    );
    assert_eq!(ran.json()["moved"].as_array().unwrap().len(), 1);
}

#[test]
fn equal_sources_are_flagged_for_the_teacher_alone() {
    let work = Workspace::with_course();
    let copy = "#include <stdio.h>\n/* Mine */\nint main(void)\n{\n  long x, y;\n  scanf(\"%ld %ld\", &x, &y);\n  printf(\"%ld\\n\", x+y); // done\n}\n";
    work.hand_in(&[
        ("ann.c", SUM_IN_C),
        ("bob.c", copy),
        ("cy.c", &copy.replace("x+y", "y+x")),
    ]);
    for (shard, out) in [("1/2", "a"), ("2/2", "b")] {
        work.graded(&GRADE[..5], &[out, "--shard", shard]);
    }
    work.run(&["report", "a", "b", "--out", "out"])
        .exits(0)
        .says("spacing and names: sum: ann, bob 3 authors");
    assert!(
        work.text_of("out/grades.csv")
            .contains("ann,100,100,sum: same source as bob\r\n")
    );
    assert!(!work.text_of("out/feedback/ann.txt").contains("bob"));
    assert_eq!(work.text_of("out/sources/sum/bob/bob.c"), copy);

    work.run(&["report", "out", "--out", "public"]).exits(0);
    work.run(&["report", "out", "--out", "public", "--hide-secrets"])
        .exits(0);
    assert!(!work.path("public/sources").exists());
    assert!(!work.text_of("public/results.json").contains("scanf"));

    std::fs::remove_file(work.path("class/bob.c")).unwrap();
    assert_eq!(work.graded(&GRADE, &[]).json()["same_sources"], json!([]));
    assert!(!work.path("out/sources/sum/bob").exists());
}
