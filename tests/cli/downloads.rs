//! Classes as Moodle, Canvas, Blackboard and archivers hand them over.

use crate::class::{ADD, ADD_HEADER, CALLS_ADD};
use crate::classroom::{GRADE, GRADE_BOTH, PRODUCT, SUM, zipped};
use crate::support::Workspace;

#[track_caller]
fn assert_accepted(files: &[(&str, &str)], authors: &[&str]) {
    let work = Workspace::with_course();
    let expected = Vec::from_iter(authors.iter().map(|name| format!("{name} sum AC 100")));
    assert_eq!(work.hand_in(files).graded(&GRADE, &[]).grades(), expected);
}

/// A zip whose names have `XXXX` in them, with 甲乙 there instead, in GBK and with no flag.
fn in_gbk(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zipped(files);
    while let Some(at) = memchr::memmem::find(&zip, b"XXXX") {
        zip[at..at + 4].copy_from_slice(b"\xbc\xd7\xd2\xd2");
    }
    zip
}

#[test]
fn a_moodle_download_is_read_as_it_comes() {
    let work = Workspace::with_course();
    let own_zip = zipped(&[
        ("hw/main.sh", SUM.as_bytes()),
        ("__MACOSX/hw/._main.sh", b"\0"),
    ]);
    let download = zipped(&[
        (
            "Week 1/Ann Lee_11_assignsubmission_file_/Aufgabe 1.sh",
            SUM.as_bytes(),
        ),
        (
            "Week 1/Ann Lee_11_assignsubmission_onlinetext_/onlinetext.html",
            b"Sorry",
        ),
        ("Week 1/Jo Smith_12_assignsubmission_file/hw.ZIP", &own_zip),
        ("Week 1/Jo Smith_13_assignsubmission_file_/hw.zip", b"Rar!"),
        (
            "Week 1/Zoë Ünal_14_assignsubmission_file_lösung.sh",
            SUM.as_bytes(),
        ),
    ]);
    work.write("class", download);
    let ran = work.graded(&GRADE, &[]);
    let expected = [
        "Ann Lee sum AC 100",
        "Jo Smith (12) sum AC 100",
        "Jo Smith (13) sum unusable 0",
        "Zoë Ünal sum AC 100",
    ];
    assert_eq!(ran.grades(), expected);
    ran.says("hw.zip cannot be unpacked: it is damaged, or is not a zip");
    assert_eq!(work.graded(&GRADE, &[]).judged(), 0);
}

#[test]
fn a_canvas_download_is_read_as_it_comes() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("leeann_101_5001_main-1.c", CALLS_ADD),
        ("leeann_101_5002_add-1.c", ADD),
        ("leeann_101_5003_add-1.h", ADD_HEADER),
        ("raybob_LATE_102_5004_Sum.sh", SUM),
        ("raybob_LATE_102_5005_report.md", ""),
        ("smithjo_103_text.html", "<p>"),
        ("wuli_104_5006_main.sh", PRODUCT),
        ("wuli_104_5007_main-1.sh", SUM),
    ]);
    let expected = [
        "leeann sum AC 100",
        "raybob sum AC 100",
        "smithjo sum missing 0",
        "wuli sum ambiguous 0",
    ];
    assert_eq!(work.graded(&GRADE, &[]).grades(), expected);
}

#[test]
fn canvas_files_get_the_names_that_their_students_wrote() {
    let with_part = |text: &str| text.replace("add.h", "part-1.h");
    let uuid = "0b1f6c1e-8f0a-4c57-9d0e-3a1b2c3d4e5f";
    let files = [
        ("ann_101_501_main.c", &*with_part(CALLS_ADD)),
        ("ann_101_502_part-1.c", &with_part(ADD)),
        ("ann_101_503_part-1.h", ADD_HEADER),
        ("bob_102_504_main-1.c", &with_part(CALLS_ADD)),
        ("bob_102_505_part-1-1.c", &with_part(ADD)),
        ("bob_102_506_part-1-1.h", ADD_HEADER),
        (&format!("cy_103_507_main-{uuid}.c"), CALLS_ADD),
        (&format!("cy_103_508_add-{uuid}.c"), ADD),
        (&format!("cy_103_509_add-{uuid}.h"), ADD_HEADER),
        ("dee_7_8_sum.sh", SUM),
        ("latecomer.sh", SUM),
    ];
    assert_accepted(&files, &["ann", "bob", "cy", "dee", "latecomer"]);
}

#[test]
fn anonymous_and_quiz_downloads_of_canvas_have_one_author_a_student() {
    let program = |start: &str, first: usize| {
        let files = [("main.c", CALLS_ADD), ("add.c", ADD), ("add.h", ADD_HEADER)];
        let name = |(number, (name, text))| (format!("{start}_{number}_{name}"), text);
        Vec::from_iter((first..).zip(files).map(name))
    };
    for (starts, authors) in [
        (
            ["anon_x7Kq2", "LATE_anon_23456"],
            ["anon_23456", "anon_x7Kq2"],
        ),
        (
            ["lee_ann101_question_7", "_102_question_7"],
            ["102", "lee_ann"],
        ),
    ] {
        let files = [program(starts[0], 501), program(starts[1], 601)].concat();
        let files = Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), *text)));
        assert_accepted(&files, &authors);
    }
}

#[test]
fn names_that_only_look_like_a_download_are_authors() {
    for authors in [
        &["cat", "cs_101_2024_ann", "cs_101_2024_bob"][..],
        &["cs_101_2024_ann", "cs_101_2024_bob"],
        &["cat", "cs_101_2024_ann", "cs_101_2025_bob"],
        &["lab_1_2_ann", "lab_1_3_bob"],
    ] {
        let names = Vec::from_iter(authors.iter().map(|name| format!("{name}.sh")));
        assert_accepted(
            &Vec::from_iter(names.iter().map(|name| (&**name, SUM))),
            authors,
        );
    }
}

#[test]
fn of_a_blackboard_download_the_last_attempts_are_graded() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("HW1_s101_attempt_2026-03-01-10-00-00_sum.sh", SUM),
        (
            "HW1_s101_attempt_2026-03-01-10-00-00.txt",
            "Name: Ann (s101)\n",
        ),
        ("HW1_s102_attempt_2026-03-01-11-00-00_sum.sh", PRODUCT),
        ("HW1_s102_attempt_2026-03-01-11-00-00.txt", ""),
        ("HW1_s102_attempt_2026-03-02-09-00-00_main.c", CALLS_ADD),
        ("HW1_s102_attempt_2026-03-02-09-00-00_add.c", ADD),
        ("HW1_s102_attempt_2026-03-02-09-00-00_add.h", ADD_HEADER),
        ("HW1_s102_attempt_2026-03-02-09-00-00.txt", ""),
        ("HW1_s103_attempt_2026-03-02-09-00-00.txt", ""),
    ]);
    let ran = work.graded(&GRADE, &[]);
    let expected = ["s101 sum AC 100", "s102 sum AC 100", "s103 sum missing 0"];
    assert_eq!(ran.grades(), expected);
    let earlier = "HW1_s102_attempt_2026-03-01-11-00-00_sum.sh";
    assert_eq!(ran.json()["attempts"][0]["name"], earlier);
}

#[test]
fn blackboards_assignments_and_users_may_hold_underscores() {
    let at = |name: &str, rest: &str| format!("{name}_2026-03-01-10-00-00{rest}");
    let files = [
        (&*at("HW_1_a_smith_attempt", "_x_12_34_y.sh"), SUM),
        (&at("HW_1_j_smith_attempt", "_sum.sh"), SUM),
    ];
    assert_accepted(&files, &["a_smith", "j_smith"]);
    let receipt = "\u{feff}Naam: Jo Smit (j_smit)\r\n";
    let files = [
        (&*at("Week_1_j_smit_poging", "_sum.sh"), SUM),
        (&at("Week_1_j_smit_poging", ".txt"), receipt),
    ];
    assert_accepted(&files, &["j_smit"]);

    let work = Workspace::with_course();
    work.hand_in(&[
        ("Sum_s1_attempt_2026-03-01-10-00-00_main.sh", SUM),
        ("Product_s1_attempt_2026-03-08-10-00-00_main.sh", PRODUCT),
    ]);
    let grades = work.graded(&GRADE_BOTH, &[]).grades();
    assert_eq!(grades, ["s1 product AC 100", "s1 sum AC 100"]);
}

#[test]
fn a_name_too_long_for_a_file_costs_nobody_a_grade() {
    let work = Workspace::with_course();
    let (author, file) = ("Я".repeat(140), "ю".repeat(140));
    let names = [
        format!("Ann_1_assignsubmission_file_/{file}.sh"),
        format!("Bob_2_assignsubmission_file_{file}.sh"),
        format!("{author}_3_assignsubmission_file_{file}.sh"),
    ];
    work.write(
        "class",
        zipped(&names.each_ref().map(|name| (&**name, SUM.as_bytes()))),
    );
    let expected = ["Ann", "Bob", &author].map(|name| format!("{name} sum AC 100"));
    assert_eq!(work.graded(&GRADE, &[]).grades(), expected);
}

#[test]
fn the_encoding_of_a_zip_is_asked_for() {
    let work = Workspace::with_course();
    let gbk = ["--zip-encoding", "gbk"];
    work.write("class", in_gbk(&[("XXXX.sh", SUM.as_bytes())]));
    work.run(&GRADE)
        .exits(2)
        .says("is not UTF-8")
        .says("--zip-encoding gbk");
    assert_eq!(work.graded(&GRADE, &gbk).grades(), ["甲乙 sum AC 100"]);

    work.write(
        "p.zip",
        in_gbk(&[("XXXX.in", b"1 2\n"), ("XXXX.ans", b"3\n")]),
    )
    .write("sum.sh", SUM);
    let test = ["test", "sum.sh", "-p", "p.zip"];
    assert_eq!(work.graded(&test, &gbk).each_test("name"), ["甲乙"]);
    work.run(&test).exits(2).says("--zip-encoding gbk");
}

#[test]
fn a_students_own_zip_is_judged_whatever_its_encoding() {
    let work = Workspace::with_course();
    work.write("class/ann.zip", in_gbk(&[("XXXX/XXXX.sh", SUM.as_bytes())]));
    let ran = work.graded(&GRADE, &[]).says("--zip-encoding gbk");
    assert_eq!(ran.grades(), ["ann sum AC 100"]);
    let ran = work.graded(&GRADE, &["--zip-encoding", "gbk"]);
    assert_eq!(ran.json()["submissions"][0]["name"], "ann.zip/甲乙/甲乙.sh");
}

#[test]
fn what_looks_like_clutter_is_graded_or_reported() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("jan.bak/sum.sh", SUM),
        ("kim/sum.sh.orig", SUM),
        ("lee.sh~", SUM),
        (".max.sh", SUM),
        ("noa/sum.bak/main.sh", SUM),
    ]);
    let ran = work.graded(&GRADE, &[]);
    let expected = [
        "jan.bak sum AC 100",
        "kim sum missing 0",
        "noa sum missing 0",
    ];
    assert_eq!(ran.grades(), expected);
    ran.says("not taken as anyone's submission: .max.sh, lee.sh~")
        .says("only kim/sum.sh.orig")
        .says("ignored folders: noa/sum.bak");
}

#[test]
fn the_author_whose_copy_of_the_problem_is_used_gets_a_row() {
    for inner in ["", "/problem"] {
        let work = Workspace::new();
        for (author, program) in [("ann", PRODUCT), ("bob", SUM)] {
            let root = format!("class/{author}{inner}");
            work.write(&format!("{root}/tests/1.in"), "1 2\n")
                .write(&format!("{root}/tests/1.ans"), "3\n")
                .write(&format!("{root}/problem.toml"), "[limits]\ntime = 10\n")
                .write(&format!("{root}/solutions/accepted/main.sh"), SUM)
                .write(&format!("class/{author}/work.sh"), program);
        }
        let problem = format!("class/ann{inner}");
        let ran = work.graded(&["grade", "-p", &problem, "class", "--out", "out"], &[]);
        let id = problem.rsplit('/').next().unwrap();
        assert_eq!(
            ran.grades(),
            [format!("ann {id} WA 0"), format!("bob {id} AC 100")]
        );
    }
}

#[test]
fn a_contest_package_is_no_class() {
    let sources = zipped(&[("a.sh", SUM.as_bytes())]);
    let files: [(&str, &[u8]); 3] = [
        ("cup/contest.yaml", b"id: cup"),
        ("cup/submissions.json", b"[]"),
        ("cup/submissions/1/files.zip", &sources),
    ];
    let work = Workspace::with_course();
    work.write("cup.zip", zipped(&files))
        .write("feed/event-feed.ndjson", "{}");
    for (name, content) in files {
        work.write(name, content);
    }
    for class in ["cup", "cup/submissions", "cup.zip", "feed"] {
        work.run(&["grade", "-p", "problems", class, "--out", "out"])
            .exits(2)
            .says("a CLICS contest package");
    }
    assert_accepted(
        &[("contest.yaml", ""), ("problems.yaml", ""), ("ann.sh", SUM)],
        &["ann"],
    );
}
