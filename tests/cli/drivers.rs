//! Problems that bring the main program, and files that its authors must not see.

use crate::classroom::{GRADE, SUM};
use crate::support::{SUM_IN_C, Workspace};

const ADD: &str = "long add(long a, long b) { return a + b; }\n";
const HIDDEN: &str = "swordfish";

fn c_driver() -> String {
    let main = SUM_IN_C.replace("a + b", "add(a, b)");
    format!("long add(long, long);\n{main}char *key = \"{HIDDEN}\";\n")
}

/// A course whose problem `sum` has these `[files]` keys and files.
fn course(keys: &str, files: &[(&str, &str)]) -> Workspace {
    let work = Workspace::with_course();
    let spec = format!("[limits]\ntime = 20\n[files]\n{keys}\n");
    work.write("problems/sum/problem.toml", spec);
    for (name, text) in files {
        work.write(&format!("problems/sum/{name}"), text);
    }
    work
}

fn package(files: &[(&str, &str)]) -> Workspace {
    let work = Workspace::new();
    let settings = "problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 20}\n";
    work.write("problem.yaml", settings)
        .write("data/secret/1.in", "1 2\n")
        .write("data/secret/1.ans", "3\n");
    for (name, text) in files {
        work.write(name, text);
    }
    work
}

/// All that is written for the class to see, and all that `test --hide-secrets` says of each file.
fn published(work: &Workspace, submissions: &[&str]) -> String {
    work.run(&GRADE).exits(0);
    work.run(&["report", "out", "--out", "public", "--hide-secrets"])
        .exits(0);
    let mut text = String::new();
    for name in submissions {
        let path = format!("class/{name}");
        let test = ["test", &path, "-p", "problems/sum", "--hide-secrets"];
        for more in [&["--json"][..], &["--junit", "public/test.xml"]] {
            let ran = work.run(&[&test, more].concat()).exits(1);
            text += &(ran.out + &ran.err);
        }
        text += &work.text_of("public/test.xml");
    }
    let files = ["public", "out/feedback"].map(|folder| walkdir::WalkDir::new(work.path(folder)));
    for file in files.into_iter().flatten().flatten() {
        text += &std::fs::read_to_string(file.path()).unwrap_or_default();
    }
    text
}

#[test]
fn a_language_without_a_driver_is_refused() {
    let work = course("extra = ['main.py']", &[("main.py", "print('ok')")]);
    work.hand_in(&[("ann.sh", SUM)]);
    let refusal = "no driver for shell, only for PyPy, Python";
    let ran = work.run(&["test", "class/ann.sh", "-p", "problems/sum"]);
    ran.exits(1).says(refusal);
    let ran = work.graded(&GRADE, &[]).says(refusal);
    assert_eq!(ran.grades(), ["ann sum compile_error 0"]);

    for driver in ["include/c/grader.c", "include/default/grader.c"] {
        let work = package(&[(driver, &c_driver()), ("a.sh", SUM), ("a.c", ADD)]);
        work.run(&["test", "a.sh"])
            .exits(1)
            .says("no driver for shell");
        work.run(&["test", "a.c"]).exits(0);
    }
    let library = package(&[("include/c/add.c", ADD), ("a.sh", SUM)]);
    library.run(&["test", "a.sh"]).exits(0);
}

#[test]
fn a_driver_takes_from_a_folder_what_it_calls() {
    let work = course("extra = ['driver.c']", &[("driver.c", &c_driver())]);
    work.hand_in(&[
        ("ann/work.c", ADD),
        ("ann/main.c", "int main(void) { return add(1, 2) != 3; }"),
        ("ann/driver.c", "int main(void) { return 1; }"),
        ("ann/idea.c", "#error"),
    ]);
    assert_eq!(work.graded(&GRADE, &[]).grades(), ["ann sum AC 100"]);
    work.run(&["test", "class/ann", "-p", "problems/sum"])
        .exits(0);
}

#[test]
fn a_driver_may_include_the_submission() {
    let driver = format!("#include \"add.c\"\n{}", c_driver());
    let work = course(
        "extra = ['main.c']\nsubmission = 'add'",
        &[("main.c", &driver)],
    );
    work.hand_in(&[("ann.c", ADD)]);
    assert_eq!(work.graded(&GRADE, &[]).grades(), ["ann sum AC 100"]);
}

#[test]
fn a_syntax_error_under_a_driver_is_its_authors() {
    let driver = format!("# {HIDDEN}\n. \"${{0%/*}}/add.sh\"; read a b; add $a $b\n");
    let work = course(
        "extra = ['run.sh']\nsubmission = 'add'",
        &[("run.sh", &driver)],
    );
    work.hand_in(&[
        ("ann.sh", "add() { echo $(($1 + $2)); }"),
        ("bob.sh", "if then"),
    ]);
    let grades = work.graded(&GRADE, &[]).grades();
    assert_eq!(grades, ["ann sum AC 100", "bob sum compile_error 0"]);
    assert!(
        work.text_of("out/feedback/bob.txt")
            .contains("syntax error")
    );

    work.write("problems/sum/run.sh", driver + "if then");
    let ran = work.run(&["test", "class/ann.sh", "-p", "problems/sum"]);
    ran.exits(3)
        .says("the problem's file run.sh does not compile");
}

#[test]
#[ignore = "needs python3 and pypy3"]
fn a_python_driver_serves_both_interpreters() {
    let driver = "from add import add\nprint(add(*map(int, input().split())))\n";
    let work = course(
        "extra = ['grader.py']\nsubmission = 'add'",
        &[("grader.py", driver)],
    );
    work.hand_in(&[
        ("ann.py", "def add(a, b): return a + b"),
        ("bob.py", "def add(a, b) return a + b"),
        ("cat.pypy", "def add(a, b): return a + b"),
    ]);
    let expected = [
        "ann sum AC 100",
        "bob sum compile_error 0",
        "cat sum AC 100",
    ];
    assert_eq!(work.graded(&GRADE, &[]).grades(), expected);
}

#[test]
#[ignore = "needs a JDK"]
fn a_java_driver_calls_a_class_that_is_not_public() {
    let driver = "public class Main { public static void main(String[] a) {
        System.out.println(new Solution().three()); } }";
    let solution = "class Solution { int three() { return 3; } }";
    let work = package(&[
        ("include/java/Main.java", driver),
        ("a.java", solution),
        ("own/Main.java", solution),
    ]);
    work.run(&["test", "a.java"]).exits(0);
    work.run(&["test", "own/Main.java", "-p", "."]).exits(0);
}

#[test]
#[ignore = "needs go"]
fn a_go_driver_keeps_its_name() {
    let driver = "package main\nimport \"fmt\"\nfunc main() { fmt.Println(three()) }\n";
    let solution = "package main\nfunc three() int { return 3 }\n";
    let work = package(&[("include/go/main.go", driver), ("sol.go", solution)]);
    work.run(&["test", "sol.go"]).exits(0);
}

#[test]
fn a_private_file_reaches_no_author_in_any_disguise() {
    let files = [("words.txt", HIDDEN)];
    let submissions = [
        ("ann.sh", "cat words.txt"),
        ("bob.sh", "tr a-z A-Z <words.txt >&2; exit 1"),
    ];
    let work = course("extra = ['words.txt']", &files);
    work.hand_in(&submissions);
    let text = published(&work, &["ann.sh", "bob.sh"]);
    assert!(!text.to_lowercase().contains(HIDDEN), "{text}");
    assert!(work.text_of("out/results.json").contains(HIDDEN));

    let work = course("extra = ['words.txt']\npublic = ['words.txt']", &files);
    work.hand_in(&submissions).run(&GRADE).exits(0);
    assert!(work.text_of("out/feedback/ann.txt").contains(HIDDEN));

    let work = course("extra = ['words.txt']\npublic = ['word.txt']", &files);
    work.hand_in(&submissions)
        .run(&GRADE)
        .exits(2)
        .says("`extra`");
}

#[test]
fn a_compiler_quotes_no_private_file_and_still_names_the_authors_errors() {
    let work = course("extra = ['driver.c']", &[("driver.c", &c_driver())]);
    work.hand_in(&[
        (
            "ann.c",
            "int key;\n#line 1 \"ann.c\"\n#include \"driver.c\"\n",
        ),
        ("bob.c", "#line 4 \"driver.c\"\n#error\n"),
        (
            "cat.c",
            "long add(long a, long b) { return a + mistyped; }\n",
        ),
        (
            "dan.c",
            "long add(long a, long b) { extern char *key; puts(key); return 0; }\n",
        ),
    ]);
    let text = published(&work, &["ann.c", "bob.c", "dan.c"]);
    assert!(!text.contains(HIDDEN), "{text}");
    assert!(
        work.text_of("out/feedback/cat.txt")
            .contains("a + mistyped")
    );
    let ran = work.run(&["test", "class/ann.c", "-p", "problems/sum"]);
    ran.exits(1).says(HIDDEN);
}
