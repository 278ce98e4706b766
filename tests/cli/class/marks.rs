//! Rosters, gradebooks, deadlines and adjustments.

use std::fs::{self, File};
use std::io::Read;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::classroom::{GRADE, GRADE_BOTH, PRODUCT, SUM};
use crate::support::{Ran, Workspace};

/// Earns 25 of `sum`'s 100 points.
const SAMPLE_ONLY: &str = "echo 3\n";
const ROSTER: [&str; 2] = ["--roster", "roster.csv"];
const ADJUST: [&str; 2] = ["--adjust", "adjust.csv"];

const WORKSHEET: &str = "\u{feff}Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments\r
Participant 11,Jo Smith,jo1@example.org,Submitted for grading,,20.00,Yes,\"Sunday, 1 March 2026, 11:59 PM\",-,\r
Participant 12,Jo Smith,jo2@example.org,Submitted for grading - 1 day 1 hour late,,20.00,Yes,\"Tuesday, 3 March 2026, 1:00 AM\",-,\r
Participant 13,Zoë_Ünal,zu@example.org,No submission,,20.00,Yes,-,-,\r
Participant 14,Li Wei,lw@example.org,No submission,15.00,20.00,Yes,-,-,On paper\r
";

impl Ran {
    /// "ann 80" for each submission: what counts in the total.
    fn marks(&self) -> Vec<String> {
        let json = self.json();
        let mark = |record: &serde_json::Value| {
            let mark = record["mark"].as_f64().or(record["score"].as_f64());
            format!("{} {}", record["author"].as_str().unwrap(), mark.unwrap())
        };
        json["submissions"]
            .as_array()
            .unwrap()
            .iter()
            .map(mark)
            .collect()
    }
}

fn refused(work: &Workspace, more: &[&str]) -> Ran {
    work.run(&[&GRADE[..], more].concat()).exits(2)
}

#[test]
fn a_plain_roster_gives_everyone_a_row_however_it_was_saved() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("lee_ann.sh", SUM),
        ("S102.sh", SAMPLE_ONLY),
        ("cy.o.sh", SUM),
        ("max.sh", SUM),
    ]);
    for roster in [
        "name,id,email\nAnn Lee,s101,\nBob Ray,s102,\nCy Oh,s103,cy.o@example.org\nDee Day,s104,\n",
        "\u{feff}Class 7b\r\n\r\nE-MAIL;Student ID;Surname;First Name\r\n;s101;Lee;Ann\r\n;;;\r\n;s102;Ray;Bob\r\nCY.O@example.org; s103 ;Oh;Cy\r\n;s104;Day;Dee",
        "Prénom;Nom;Numéro;Courriel\nAnn;Lee;s101;\nBob;Ray;s102;\nCy;Oh;;cy.o@example.org\nDee;Day;s104;\n",
        "Ann Lee\ts101\ns102\tBob Ray\nCy Oh <cy.o@example.org>\n\nDee Day\n",
    ] {
        work.write("roster.csv", roster);
        let ran = work.graded(&GRADE, &ROSTER);
        assert_eq!(
            ran.marks(),
            [
                "Ann Lee 100",
                "Bob Ray 25",
                "Cy Oh 100",
                "Dee Day 0",
                "max 100"
            ]
        );
        assert_eq!(ran.json()["submissions"][0]["author_id"], "s101");
        assert_eq!(
            ran.json()["grading"]["unmatched"],
            json!([{"author": "max", "candidates": []}])
        );
        let sheet = work.text_of("out/grades.csv");
        assert!(
            sheet.contains("total,notes,id,email\r\n")
                && sheet.contains("\nBob Ray,25,25,,s102,\r\n"),
            "{sheet}"
        );
    }
    work.run(&[&GRADE[..], &ROSTER].concat())
        .exits(0)
        .says("0 submissions to judge")
        .says("matched to nobody: max: not on the roster");
    assert!(!work.path("out/gradebook.csv").exists());

    for (roster, reason) in [
        (&b"name\nRen\xe9\n"[..], "roster.csv is not UTF-8 on line 2"),
        (b"PK\x03\x04", "is a workbook"),
        (b"name,id\n\n", "lists nobody"),
        (
            b"a,b,c,d,e\n1,2,3,4,5\n",
            "call one of its columns name, id or email",
        ),
    ] {
        work.write("roster.csv", roster);
        refused(&work, &ROSTER).says(reason);
    }
}

#[test]
fn unknown_columns_of_a_roster_are_named_where_work_matches_nobody() {
    let work = Workspace::with_course();
    work.hand_in(&[("Ann Lee.sh", SUM)]).write(
        "roster.csv",
        "Nachname;Vorname;E-Mail;Group\nLee;Ann;a@example.org;Red\n",
    );
    work.graded(&GRADE, &ROSTER)
        .says("these columns of the roster are not read: Nachname, Vorname; if one tells");

    work.write("roster.csv", "name,section\nAnn Lee,A\n");
    let ran = work.graded(&GRADE, &ROSTER);
    assert!(!ran.err.contains("are not read"), "{}", ran.err);
}

#[test]
fn an_ambiguous_match_is_named_and_gives_nobody_a_mark() {
    let work = Workspace::with_course();
    work.hand_in(&[("ann.sh", SUM), ("bob.sh", SUM)]).write(
        "roster.csv",
        "First name,Last name,ID number,Institution,Department,Email address,Assignment: Week 1 (Real),Course total (Real)
Ann,Lee,1,,,a@example.org,-,-
Ann,Wu,2,,,b@example.org,-,-
Bob,Ray,3,,,c@example.org,-,-
Cy,Oh,4,,,d@example.org,-,-
",
    );
    let command = [&GRADE[..], &ROSTER].concat();
    work.run(&command)
        .exits(0)
        .says("ann: ambiguous on the roster: could be Ann Lee, Ann Wu")
        .says("matched by a part of the name only: bob is Bob Ray");
    let marks = || {
        let gradebook = work.text_of("out/gradebook.csv");
        Vec::from_iter(
            gradebook
                .lines()
                .skip(1)
                .map(|it| it.split(',').nth(6).unwrap().to_owned()),
        )
    };
    assert_eq!(marks(), ["-", "-", "100", "0"]);

    work.write(
        "adjust.csv",
        "author,problem,score,note,file\nAnn Wu,sum,,,ann.sh\n",
    );
    work.graded(&command, &ADJUST);
    assert_eq!(marks(), ["-", "100", "100", "0"]);
}

#[test]
fn moodle_gets_its_worksheet_and_its_feedback_back() {
    let work = Workspace::with_course();
    work.write("roster.csv", WORKSHEET).hand_in(&[
        ("Jo Smith_11_assignsubmission_file_/a.sh", SAMPLE_ONLY),
        ("Jo Smith_12_assignsubmission_file_/a.sh", SUM),
    ]);
    let options = [
        &ROSTER[..],
        &[
            "--deadline",
            "2026-03-01 23:59",
            "--late-penalty",
            "10%/day",
        ],
    ]
    .concat();
    for (shard, out) in [("1/2", "a"), ("2/2", "b")] {
        work.graded(&[&GRADE[..5], &[out, "--shard", shard]].concat(), &options);
    }
    let ran = work.run(&["report", "a", "b", "--out", "out"]).exits(0);
    insta::assert_snapshot!(ran.steady());
    let filled = WORKSHEET
        .replace("grading,,", "grading,5,")
        .replace("late,,", "late,16,")
        .replace("submission,,", "submission,0,");
    assert_eq!(work.text_of("out/gradebook.csv"), filled);

    let mut zip = zip::ZipArchive::new(File::open(work.path("out/feedback.zip")).unwrap()).unwrap();
    assert_eq!(zip.len(), 4);
    assert!(
        zip.by_name("Zoë Ünal_13_assignsubmission_file_feedback.txt")
            .is_ok()
    );
    let mut feedback = String::new();
    let mut file = zip
        .by_name("Jo Smith (12)_12_assignsubmission_file_feedback.txt")
        .unwrap();
    file.read_to_string(&mut feedback).unwrap();
    assert!(
        feedback.contains("late by 1 day 1 hour (-20); judged 100, mark 80"),
        "{feedback}"
    );

    work.graded(&[&GRADE[..5], &["b", "--shard", "2/2"]].concat(), &ROSTER);
    work.run(&["report", "a", "b"]).exits(2).says("deadlines");
}

#[test]
fn a_worksheet_is_known_in_another_language_and_a_group_shares_its_work() {
    let work = Workspace::with_course();
    work.hand_in(&[("Jo Smith_11_assignsubmission_file/a.sh", SAMPLE_ONLY)]).write(
        "roster.csv",
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Änderbar;Abgabe;Bewertet\nTeilnehmer/in11;Jo Smith;Abgegeben;;10,00;Ja;-;-\n",
    );
    work.graded(&GRADE, &ROSTER);
    assert!(
        work.text_of("out/gradebook.csv")
            .contains(";Abgegeben;2,5;10,00;")
    );

    let work = Workspace::with_course();
    work.hand_in(&[("Red_3_assignsubmission_file/a.sh", SUM)]).write(
        "roster.csv",
        "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,Ann,Red,,1\nParticipant 2,Bob,Red,,1\nParticipant 3,Cy,Blue,,1\n",
    );
    let ran = work.graded(&GRADE, &ROSTER);
    assert_eq!(ran.marks(), ["Ann 100", "Bob 100", "Cy 0"]);
    assert_eq!((ran.judged(), &ran.json()["same_sources"]), (1, &json!([])));
}

#[test]
fn canvas_gets_a_column_for_each_problem_or_the_one_that_is_named() {
    let work = Workspace::with_course();
    let gradebook =
        "Student;ID;SIS Login ID;Section;Quiz (7);Lab: Sum (8);Lab: Product (9);Current Score\r
;;;;;Manual Posting;;\r
    Points Possible;;;;5,00;10,00;1.000,00;(read only)\r
Lee, Ann;101;al;A;4,00;S1;P1;80,00\r
Ray, Bob;102;br;A;;S2;EX;\r
Student, Test;103;ts;A;;;;\r
";
    work.write(
        "roster.csv",
        gradebook
            .replace("S1", "")
            .replace("P1", "")
            .replace("S2", ""),
    )
    .hand_in(&[
        ("formerann_101_501_sum.sh", SAMPLE_ONLY),
        ("formerann_101_502_product.sh", PRODUCT),
        ("raybob_LATE_102_503_sum.sh", SUM),
    ]);
    let ran = work.graded(
        &GRADE_BOTH,
        &[&ROSTER[..], &["--late-penalty", "30"]].concat(),
    );
    assert_eq!(
        ran.marks(),
        ["Lee, Ann 100", "Lee, Ann 25", "Ray, Bob 0", "Ray, Bob 70"]
    );
    let filled = gradebook
        .replace("S1", "2,5")
        .replace("P1", "1000")
        .replace("S2", "7");
    assert_eq!(work.text_of("out/gradebook.csv"), filled);

    work.graded(
        &GRADE_BOTH,
        &[&ROSTER[..], &["--grade-column", "quiz"]].concat(),
    );
    assert!(
        work.text_of("out/gradebook.csv")
            .contains("Ray, Bob;102;br;A;2,5;;EX;")
    );
    assert!(work.text_of("out/grades.csv").contains("sum: late"));
    refused(&work, &[&ROSTER[..], &["--grade-column", "exam"]].concat()).says("Quiz (7)");

    work.write("roster.csv", gradebook.replace("Sum", "One"));
    work.graded(&GRADE, &ROSTER)
        .says("choose with --grade-column");
    assert!(!work.path("out/gradebook.csv").exists());
}

#[test]
fn blackboard_gets_the_best_mark_after_lateness() {
    let work = Workspace::with_course();
    let gradebook = "\u{feff}Last Name\tFirst Name\tUsername\tStudent ID\tAvailability\tTotal [Total Pts: up to 40 Score] |1\tHW 1 [Total Pts: 40 Score] |2
Lee\tAnn\ts1\t900\tYes\t\tNeeds Grading
Ray\tBob\ts2\t901\tYes\t\tNeeds Grading
";
    let utf16 = Vec::from_iter(gradebook.encode_utf16().flat_map(u16::to_le_bytes));
    work.write("roster.csv", utf16).hand_in(&[
        ("HW 1_s1_attempt_2026-03-01-23-59-30_a.sh", SAMPLE_ONLY),
        ("HW 1_s1_attempt_2026-03-02-07-30-00_a.sh", SUM),
        ("HW 1_s2_attempt_2026-03-02-07-30-00_a.sh", SUM),
    ]);
    work.write(
        "adjust.csv",
        "author,problem,score,note,deadline\n901,,,ill,2026-03-02 07:00\n",
    );
    let late = [
        "--deadline",
        "2026-03-01T23:59-05:00",
        "--late-penalty",
        "10%/hour",
        "--attempt",
        "best",
    ];
    let ran = work.graded(&GRADE, &[&ROSTER[..], &ADJUST, &late].concat());
    assert_eq!(ran.marks(), ["Ann Lee 25", "Bob Ray 90"]);
    assert_eq!(
        ran.json()["submissions"][1]["time"],
        "2026-03-02T07:30:00-05:00"
    );
    let filled = work.text_of("out/gradebook.csv");
    assert!(
        filled.ends_with("Lee,Ann,s1,900,Yes,,10\r\nRay,Bob,s2,901,Yes,,36\r\n"),
        "{filled}"
    );
}

#[test]
fn the_times_of_files_count_unless_they_are_those_of_the_download() {
    let work = Workspace::with_course();
    work.hand_in(&[("ann.sh", SUM), ("bob.sh", SUM), ("cy.sh", SUM)]);
    let late = ["--deadline", "2020-09-13T12:00Z", "--late-penalty", "50%"];
    let ran = work
        .graded(&GRADE, &late)
        .says("no time is recorded for the work of ann, bob, cy");
    assert_eq!(ran.marks(), ["ann 100", "bob 100", "cy 100"]);
    for (name, seconds) in [("ann", 1_599_990_000), ("bob", 1_600_000_000)] {
        let file = File::open(work.path(&format!("class/{name}.sh"))).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds))
            .unwrap();
    }
    let ran = work
        .graded(&GRADE, &late)
        .says("held against those of the files");
    assert_eq!(ran.marks(), ["ann 100", "bob 50", "cy 50"]);
    refused(&work, &["--deadline", "01/02/2026"]).says("either way round");
    refused(&work, &["--late-penalty", "10%/week"]).says("10%/day");
}

#[test]
fn adjustments_outlive_a_rejudge_and_show_beside_the_judged_score() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("ann.sh", SAMPLE_ONLY),
        ("bob/one.sh", PRODUCT),
        ("bob/two.sh", SUM),
        ("cy.sh", SAMPLE_ONLY),
        ("dee/notes.docx", ""),
    ]);
    work.write("mail/dee.sh.txt", SUM).write(
        "adjust.csv",
        "Author;Problem;Score;Note;File\r\n\r\nANN;Sum;62,5;right idea;\r\nbob;sum;;;two.sh\r\ncy;;+10%;neat;\r\ndee;sum;-5;by mail;mail/dee.sh.txt\r\n",
    );
    let expected = ["ann 62.5", "bob 100", "cy 35", "dee 95"];
    assert_eq!(work.graded(&GRADE, &ADJUST).marks(), expected);
    let ran = work.graded(&GRADE, &["--rejudge"]).says("stay in force");
    assert_eq!(
        (ran.marks(), ran.judged()),
        (expected.map(String::from).into(), 4)
    );
    assert_eq!(ran.json()["submissions"][0]["score"], 25);
    let remark = "adjusted: right idea; judged 25, mark 62.5";
    work.run(&["report", "out"]).exits(0).says(remark);
    for file in ["grades.csv", "feedback/ann.txt", "junit.xml"] {
        assert!(
            work.text_of(&format!("out/{file}")).contains(remark),
            "{file}"
        );
    }
    work.run(&["report", "out", "--min-score", "35"]).exits(0);

    for (rows, reason) in [
        (
            "anne,sum,1,",
            "adjust.csv, line 2: there is no author anne; did you mean ann?",
        ),
        ("\nann,sun,1,", "line 3: there is no problem sun"),
        ("ann,sum,full,", "full is no score"),
        ("ann,sum,7,5,late", "more cells than the header"),
        ("ann,sum,1,\nann,sum,2,", "line 3: line 2 decides otherwise"),
    ] {
        work.write("adjust.csv", format!("author,problem,score,note\n{rows}"));
        refused(&work, &ADJUST).says(reason);
    }
    work.write("adjust.csv", "author,file\nbob,three.sh");
    refused(&work, &ADJUST).says("chosen for bob: there is no three.sh");
    work.write("adjust.csv", "");
    refused(&work, &ADJUST).says("has no column `author`");
    work.write("adjust.csv", "author,problem,score,note\n");
    assert_eq!(
        work.graded(&GRADE, &ADJUST).marks(),
        ["ann 25", "bob 0", "cy 25", "dee 0"]
    );
}

#[test]
fn a_file_that_is_chosen_for_one_problem_is_not_passed_over_for_another() {
    let work = Workspace::with_course();
    work.hand_in(&[("ann/sum.sh", SAMPLE_ONLY), ("ann/second.sh", PRODUCT)])
        .write("adjust.csv", "author,problem,file\nann,product,second.sh\n");
    let doubt = "judged ann/sum.sh, and not ann/second.sh";
    work.run(&GRADE_BOTH).exits(0).says(doubt);
    let ran = work.graded(&GRADE_BOTH, &ADJUST);
    assert_eq!(ran.marks(), ["ann 100", "ann 25"]);
    assert!(!work.text_of("out/grades.csv").contains(doubt));
}

#[test]
fn the_feedback_of_kept_authors_stays_in_moodles_zip() {
    let work = Workspace::with_course();
    work.hand_in(&[
        ("Ann_1_assignsubmission_file/a.sh", SUM),
        ("Bob_2_assignsubmission_file/a.sh", SUM),
    ]);
    work.graded(&GRADE, &[]);
    fs::remove_dir_all(work.path("class/Bob_2_assignsubmission_file")).unwrap();
    work.graded(&GRADE, &["--author", "ann"]);
    let zip = zip::ZipArchive::new(File::open(work.path("out/feedback.zip")).unwrap());
    assert_eq!(zip.unwrap().len(), 2);
}

#[test]
fn one_author_is_judged_again_and_everyone_else_is_kept() {
    let work = Workspace::with_course();
    work.write("roster.csv", WORKSHEET).hand_in(&[
        ("Jo Smith_11_assignsubmission_file_/a.sh", SAMPLE_ONLY),
        ("Jo Smith_12_assignsubmission_file_/a.sh", SUM),
    ]);
    let late = ["--deadline", "2026-03-01", "--late-penalty", "10"];
    let before = work.graded(&GRADE, &[&ROSTER[..], &late].concat()).json();
    fs::remove_dir_all(work.path("class")).unwrap();
    work.hand_in(&[("Jo Smith_11_assignsubmission_file_/a.sh", SUM)]);
    for _ in 0..2 {
        let ran = work.graded(&GRADE, &["--author", "jo1@example.org"]);
        assert_eq!(
            ran.marks(),
            [
                "Jo Smith (11) 100",
                "Jo Smith (12) 90",
                "Li Wei 0",
                "Zoë_Ünal 0"
            ]
        );
        assert_eq!(
            (ran.judged(), &ran.json()["submissions"][1]),
            (1, &before["submissions"][1])
        );
    }
    assert!(work.text_of("out/gradebook.csv").contains("grading,20,"));
    assert!(!work.path("out/replaced").exists());
    refused(&work, &["--author", "jo smith"]).says("did you mean Jo Smith (11), Jo Smith (12)?");
    refused(&work, &["--author", "11", "--fail-fast"]).says("different --only or --fail-fast");
}
