//! Zipped problems, and plain folders as other sites hand them out.

use std::fs::{self, File};

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::examples::example;
use crate::support::{SUM_IN_SHELL, Workspace};

#[test]
fn plain_folders_are_paired_by_their_names() {
    for (input, answer, name) in [
        ("input/input00.txt", "output/output00.txt", "00"),
        ("01", "01.a", "01"),
        ("tests/01", "tests/01.a", "01"),
        ("input1.txt", "output1.txt", "1"),
        ("Input_1.TXT", "Output_1.TXT", "1"),
        ("in/sample_01.txt", "out/sample_01.txt", "sample_01"),
        ("in/a.in", "out/a.out", "a"),
        ("input.txt", "output.txt", "input"),
    ] {
        let work = Workspace::new();
        work.write(&format!("p/{input}"), "1 2\n")
            .write(&format!("p/{answer}"), "3\n");
        work.zip_folder("p.zip", work.path("p").to_str().unwrap(), "");
        for problem in ["p", "p.zip"] {
            let ran = work.judge_script(SUM_IN_SHELL, &["-p", problem]).exits(0);
            assert_eq!(ran.each_test("name"), [name], "{input}");
            work.judge_script("echo 4", &["-p", problem]).exits(1);
        }
    }
}

/// Namings of other judges, tools and courses: the input, the answer and the test's name.
const NAMINGS: [(&str, &str, &str); 24] = [
    ("a_input0.txt", "a_output0.txt", "a_0"),
    ("Test01/SUM.INP", "Test01/SUM.OUT", "Test01/SUM"),
    ("sum.in.1a", "sum.out.1a", "sum.1a"),
    ("sum.dummy.in.1", "sum.dummy.out.1", "sum.dummy.1"),
    ("I.2", "O.2", "2"),
    ("testI3.txt", "testO3.txt", "test3"),
    ("004.dat", "004.ans", "004"),
    ("ts1_input.txt", "ts1_output.txt", "ts1"),
    ("2019-yo-t1-in1.txt", "2019-yo-t1-out1.txt", "2019-yo-t1-1"),
    ("0005_in.txt", "0005_out.txt", "0005"),
    ("input.006", "output.006", "006"),
    ("input7.in", "output7.out", "7"),
    ("input8.txt", "expected_output8.txt", "8"),
    ("in9.txt", "ans9.txt", "9"),
    ("Test10Input.txt", "Test10Output.txt", "Test10"),
    ("sampleinput11.txt", "sampleoutput11.txt", "sample11"),
    ("t12.txt", "t12_expected.txt", "t12"),
    ("t13.txt", "t13.txt.out", "t13"),
    ("14.stdin", "14.stdout", "14"),
    (
        "case15/input.txt",
        "case15/expected_output.txt",
        "case15/input",
    ),
    ("inputs/x16.txt", "expected_outputs/x16.txt", "x16"),
    (
        "test_inputs/17.txt",
        "test_outputs/17.txt",
        "test_inputs/17",
    ),
    ("#18.in", "#18.out", "#18"),
    ("19.in", "19.exp", "19"),
];

fn sorted_names(work: &Workspace, options: &[&str]) -> Vec<String> {
    let names = work.judge_script(SUM_IN_SHELL, options).exits(0);
    let names = names.each_test("name").into_iter();
    let mut names = Vec::from_iter(names.map(|name| name.as_str().unwrap().to_owned()));
    names.sort();
    names
}

#[test]
fn the_namings_of_other_judges_are_read_alone_and_together() {
    let (work, mut names) = (Workspace::new(), Vec::new());
    for (number, (input, answer, name)) in NAMINGS.into_iter().enumerate() {
        for folder in [&format!("alone/{number}"), "flat", "nested/tests"] {
            work.write(&format!("{folder}/{input}"), format!("{number} 0\n"))
                .write(&format!("{folder}/{answer}"), format!("{number}\n"));
        }
        assert_eq!(
            sorted_names(&work, &["-p", &format!("alone/{number}")]),
            [name]
        );
        names.push(name);
    }
    names.sort_unstable();
    assert_eq!(sorted_names(&work, &["-p", "flat"]), names);
    assert_eq!(sorted_names(&work, &["-p", "nested"]), names);
    let all = work.run(&["verify", "--json", "alone"]).json();
    assert_eq!(all["problems"].as_array().unwrap().len(), NAMINGS.len());
}

#[test]
fn every_pair_of_a_mixed_layout_is_a_test() {
    for (first, input, answer, names) in [
        ("test/s", "1.in", "1.ans", ["1", "s"]),
        ("test/1", "1.in", "1.out", ["1", "1.in"]),
        (
            "sample",
            "input/input00.txt",
            "output/output00.txt",
            ["00", "sample"],
        ),
        ("tests/1", "data/2.in", "data/2.ans", ["1", "2"]),
        ("tests/1", "hidden/1.in", "hidden/1.ans", ["1", "hidden/1"]),
        ("tests/1", "tests/02", "tests/02.a", ["02", "1"]),
        ("1", "input1.txt", "output1.txt", ["1", "input1.txt"]),
        ("1", "input.txt", "expected.txt", ["1", "input"]),
    ] {
        let work = Workspace::new();
        work.pair(first, "1 2", "3")
            .write(input, "2 2\n")
            .write(answer, "4\n");
        assert_eq!(sorted_names(&work, &[]), names);
        work.judge_script("echo 3", &[]).exits(1);
    }
}

#[test]
fn files_that_may_be_tests_stop_the_judging_until_they_are_ignored() {
    for (files, said) in [
        (
            &["old/2.in", "old/2.ans"][..],
            "apart from the others: old/2.in",
        ),
        (
            &["tests/target/2.in", "tests/target/2.ans"],
            "tests/target/2.in",
        ),
        (&["input.txt", "output.txt"], "left from a run by hand"),
        (
            &["tests/q2.txt", "tests/r2.txt"],
            "tests/q2.txt and tests/r2.txt look like a test",
        ),
        (&["x.question", "x.reply"], "look like a test"),
        (&["tests/1.sol"], "different answers to one input"),
        (&["tests/2.ans"], "tests/2.ans: this answer has no input"),
        (&["tests/big.out"], "this answer has no input"),
        (
            &["tests/input2.txt"],
            "tests/input2.txt: this input has no answer",
        ),
        (
            &["tests/2.in", "tests/2.txt"],
            "`input` and `answer` under [tests]",
        ),
        (&["interactor.cpp"], "looks like an interactor"),
    ] {
        let work = Workspace::new();
        work.pair("tests/1", "1 2", "3");
        files.iter().for_each(|file| _ = work.write(file, "2 2\n"));
        work.judge_script("echo 3", &[]).exits(2).says(said);
        work.write("problem.toml", format!("[tests]\nignore = {files:?}"));
        assert_eq!(work.judge_script("echo 3", &[]).exits(0).err, "");
    }
}

#[test]
fn what_people_leave_around_their_tests_is_no_test() {
    let work = Workspace::new();
    work.pair("test/sum", "1 2", "3")
        .pair("attachments/1", "", "")
        .pair("exported/1", "", "")
        .write("exported/problem.yaml", "")
        .write("input.txt", "1 2")
        .write("output.txt", "stale")
        .write("test/sum.mine.out", "stale")
        .write("test/sum.desc", "words")
        .write("sum.out", "\x7fELF")
        .write("Makefile.in", "")
        .write("input_validator.py", "")
        .write("notes.txt", "");
    assert_eq!(work.judge_script("echo 3", &[]).exits(0).err, "");
    work.write("mine.in", "").write("test/sum.args", "");
    let ran = work.judge_script("echo 3", &[]).exits(0);
    ran.says("not part of any test: test/sum.args, mine.in");
}

#[test]
fn names_that_we_do_not_know_are_pointed_at_and_can_be_described() {
    let work = Workspace::new();
    work.write("cases/Q1.txt", "1 2\n")
        .write("keys/r1.txt", "3\n")
        .write("notes.txt", "");
    let ran = work.judge_script(SUM_IN_SHELL, &[]).exits(2);
    ran.says("closest are cases/Q1.txt, keys/r1.txt")
        .says("[tests]");
    let spec = "[tests]\ninput = 'cases/q*.txt'\nanswer = 'keys\\r*.txt'";
    work.write("problem.toml", spec).pair("tests/2", "1 1", "2");
    assert_eq!(sorted_names(&work, &[]), ["1", "2"]);
    work.write("cases/q3.txt", "");
    work.judge_script("true", &[])
        .exits(2)
        .says("q3.txt: this input has no answer");
    for (spec, said) in [
        ("input = 'q.txt'", "with a `*`"),
        ("input = 'q*'", "both `input` and `answer`"),
        ("input = 'x*'\nanswer = 'y*'", "matches no file"),
        ("folders = ['lost']", "problem.toml:2"),
    ] {
        work.write("problem.toml", format!("[tests]\n{spec}"));
        work.judge_script("true", &[]).exits(2).says(said);
    }
}

#[test]
fn only_the_folders_that_are_listed_are_searched() {
    let work = Workspace::new();
    work.pair("tests/1", "1 2", "3")
        .pair("extra/1", "1 1", "2")
        .pair("2", "1 1", "0")
        .write("problem.toml", "[tests]\nfolders = ['tests', 'extra']");
    assert_eq!(sorted_names(&work, &[]), ["1", "extra/1"]);
}

#[test]
fn a_solution_is_judged_on_the_tests_around_it() {
    for folder in ["test/", ""] {
        let work = Workspace::new();
        work.pair(&format!("A/{folder}1"), "1 2", "3")
            .pair(&format!("B/{folder}1"), "1 2", "2")
            .write("A/a.sh", SUM_IN_SHELL)
            .write("A/src/a.sh", SUM_IN_SHELL)
            .write("a.sh", SUM_IN_SHELL);
        for solution in ["A/a.sh", "A/src/a.sh"] {
            let ran = work.run(&["test", solution, "--json"]).exits(0);
            assert_eq!(ran.first_submission()["problem"], "A");
        }
        work.run(&["test", "A/a.sh", "-p", "B"]).exits(1);
        let ran = work.run(&["test", "a.sh"]).exits(2);
        ran.says("a folder of problems: A, B; name one with -p");
    }
}

#[test]
fn a_problem_whose_tests_cannot_be_read_is_not_left_out_of_a_folder_of_problems() {
    for (input, answer) in [("tests/q1.txt", "tests/r1.txt"), ("question", "reply")] {
        let work = Workspace::new();
        work.pair("ps/a/1", "1 2", "3")
            .write(&format!("ps/b/{input}"), "1 2\n")
            .write(&format!("ps/b/{answer}"), "3\n")
            .write("ps/statements/a.pdf", "")
            .write("class/ann/a.sh", SUM_IN_SHELL);
        let grade = ["grade", "-p", "ps", "class", "--out", "out"];
        work.run(&grade)
            .exits(2)
            .says("no tests in ps/b")
            .says(input);
        work.run(&["verify", "ps"]).exits(2).says("ps/b");
        fs::remove_dir_all(work.path("ps/b")).unwrap();
        work.run(&grade).exits(0);
    }
}

#[test]
fn a_checker_that_nothing_names_stops_every_verdict_that_it_could_change() {
    let grade = ["grade", "class", "--out", "out"];
    for checker in [
        "check.cpp",
        "Checker.py",
        "tests/spj.cc",
        "checker/main.c",
        "sum_chk.pas",
    ] {
        let work = Workspace::new();
        work.pair("tests/1", "1 2", "3")
            .write(checker, "")
            .write("yes.sh", "true")
            .write("class/ann.sh", "echo 3");
        work.run(&grade)
            .exits(2)
            .says("--checker")
            .says("--compare");
        work.run(&["verify"]).exits(2).says("looks like a checker");
        work.judge_script("echo 3", &[])
            .exits(0)
            .says("is not used");
        work.judge_script("echo 4", &[]).exits(2).says("--checker");
        work.judge_script("echo 4", &["--compare", "tokens"])
            .exits(1);
        assert_eq!(
            work.judge_script("true", &["--checker", "yes.sh"])
                .exits(0)
                .err,
            ""
        );
        work.write("problem.toml", "[checker]\nmode = 'tokens'");
        work.run(&grade).exits(0);
    }
}

#[test]
fn the_tests_that_students_hand_in_are_not_the_problems() {
    let grade = ["grade", "class", "--out", "out", "--json"];
    for own in ["1", "tests/1", "sum/tests/1"] {
        let work = Workspace::new();
        work.pair("class/ann/2", "1 1", "5")
            .write("class/ann/sum.sh", SUM_IN_SHELL);
        work.run(&grade)
            .exits(2)
            .says("lies among what is to be judged");
        work.pair(own, "1 2", "3");
        assert_eq!(work.run(&grade).exits(0).standings(), ["sum.sh AC 100"]);
    }
}

#[test]
fn a_solution_may_be_called_checker() {
    let work = Workspace::new();
    work.pair("1", "1 2", "3").write("checker.sh", "echo 4");
    assert_eq!(work.run(&["test", "checker.sh"]).exits(1).err, "");
}

#[test]
fn a_zip_gives_its_folders_results() {
    let work = Workspace::new();
    for (name, zip, start, id) in [
        ("kattis-legacy", "sum.kpp", "", "sum"),
        ("kattis-2025", "SUM.ZIP", "sum/", "SUM"),
        ("polygon", "divisor-1$linux.zip", "", "divisor-1"),
        ("subtasks", "deep.zip", "a/b/", "deep"),
    ] {
        work.zip_folder(zip, &example(name), start);
        let ran = work.run(&["verify", "--json", zip]).exits(0);
        assert_eq!(ran.first_submission()["problem"], id);
        assert_eq!(
            ran.standings(),
            work.run(&["verify", "--json", &example(name)]).standings()
        );
    }
    work.zip_folder("homework.zip", &example("function/solutions"), "");
    let all = work.run(&["verify", "--json"]).exits(0).json();
    assert_eq!(all["problems"].as_array().unwrap().len(), 4);
}

#[test]
fn a_zip_of_plain_tests_is_one_of_a_folders_problems() {
    let work = Workspace::new();
    work.pair("ps/a/1", "1 2", "3").pair("b/1", "1 2", "3");
    work.zip_folder("ps/b.zip", work.path("b").to_str().unwrap(), "");
    let all = work.run(&["verify", "--json", "ps"]).json();
    assert_eq!(all["problems"][1]["problem"], "b");
}

#[test]
fn a_zip_that_is_replaced_is_unpacked_again() {
    let work = Workspace::new();
    for (answer, code) in [("3", 0), ("4", 1)] {
        work.pair("p/1", "1 2", answer)
            .zip_folder("p.zip", work.path("p").to_str().unwrap(), "");
        work.judge_script(SUM_IN_SHELL, &["-p", "p.zip"])
            .exits(code);
    }
}

#[test]
fn a_zip_that_is_no_problem_is_refused() {
    let work = Workspace::new();
    let refused = |words: &str| drop(work.run(&["verify", "p.zip"]).exits(2).says(words));
    work.write("p.zip", "Rar!");
    refused("not a zip");
    work.zip_folder("p.zip", &example("divisor"), "../");
    refused("would lie outside");
    work.zip_folder("p.zip", &example(""), "contest/");
    refused("a folder of problems");

    let mut zip = ZipWriter::new(File::create(work.path("p.zip")).unwrap());
    let private = work.write("private", "1").path("private");
    zip.add_symlink("1.in", private.display(), SimpleFileOptions::default())
        .unwrap();
    zip.finish().unwrap();
    refused("the link 1.in leads to nothing in the archive");
}

#[test]
fn no_test_is_added_to_a_zip() {
    let work = Workspace::new();
    work.zip_folder("p.zip", &example("subtasks"), "")
        .write("new.txt", "1 5\n");
    let before = fs::read(work.path("p.zip")).unwrap();
    let ran = work.run(&[
        "add",
        "-p",
        "p.zip",
        "--name",
        "secret/small/six",
        "new.txt",
    ]);
    ran.exits(2).says("unpack it");
    assert_eq!(fs::read(work.path("p.zip")).unwrap(), before);
}

#[test]
fn a_class_is_graded_on_zipped_packages() {
    let work = Workspace::new();
    work.zip_folder("sum.zip", &example("kattis-legacy"), "")
        .zip_folder("divisor.zip", &example("polygon"), "")
        .write("class/ann/sum.sh", "read a b; echo $(((a + b) % 100))")
        .write("class/ann/divisor.sh", "echo 2");
    let problems = ["-p", "sum.zip", "-p", "divisor.zip"];
    let ran = work.run(&[&["grade", "class", "--out", "out", "--json"], &problems[..]].concat());
    assert_eq!(
        ran.exits(0).standings(),
        ["divisor.sh WA 70", "sum.sh WA 30"]
    );
}
