//! Packages from Codeforces Polygon.

use crate::examples::files_below;
use crate::support::Workspace;

const XML: &str = "problem.xml";

#[test]
fn missing_tests_are_generated_outside_the_package() {
    let work = Workspace::with_example("polygon");
    let before = files_below(&work.path(""));
    let ran = work.run(&["verify", "--json"]).exits(0);
    assert_eq!(ran.standings(), ["always_two.c WA 70", "largest.c AC 100"]);
    assert_eq!(ran.each_test("public"), [true, false, false, false]);
    assert_eq!(ran.first_submission()["limits"]["memory_kib"], 262_144);
    assert_eq!(files_below(&work.path("")), before);
}

#[test]
fn tests_are_generated_again_when_their_command_or_generator_changes() {
    let work = Workspace::with_example("polygon");
    let verdicts = || work.judge_script("echo 2", &[]).verdict_row();
    assert_eq!(verdicts(), "AC AC WA AC");
    work.edit(XML, "product 5 7", "product 6 7");
    assert_eq!(verdicts(), "AC AC AC AC");
    work.edit(
        "files/product.c",
        "atoi(argv[2])",
        "(atoi(argv[2]) + 1) + 3",
    );
    assert_eq!(verdicts(), "AC WA SKIP SKIP");
}

#[test]
fn a_generator_may_write_several_files() {
    let work = Workspace::with_example("polygon");
    work.write("files/many.sh", "echo 15 >3; echo 8 >4")
        .edit(
            XML,
            "</executables>",
            "<executable><source path='files/many.sh'/></executable></executables>",
        )
        .edit(XML, "cmd=\"product 5 7\"", "cmd='many' from-file='3'")
        .edit(XML, "cmd=\"product 2 2\"", "cmd='many' from-file='4'");
    assert_eq!(
        work.judge_script("echo 2", &[]).verdict_row(),
        "AC AC WA AC"
    );
    work.write("files/many.sh", "echo 15 >3");
    work.run(&["verify"])
        .exits(3)
        .says("cannot make the test 04: `many` did not write 4");
    work.write("files/many.sh", "echo no luck >&2; exit 5");
    work.run(&["verify"])
        .exits(3)
        .says("`many` exited with code 5: no luck");
}

#[test]
fn a_stored_test_is_used_as_windows_saved_it() {
    let work = Workspace::with_example("polygon");
    work.write("tests/03", "10\r\n")
        .write("tests/03.a", "5\r\n");
    work.edit(XML, "files/check.c", "Files\\Check.c")
        .edit(XML, "<?xml", "\u{feff}<?xml");
    work.judge_script("echo 2", &[]).exits(0);
}

#[test]
fn the_validator_is_told_the_group() {
    let work = Workspace::with_example("polygon");
    work.run(&["validate"]).exits(0);
    work.edit(XML, "product 2 11", "product 3 11")
        .run(&["validate"])
        .exits(1);
}

#[test]
fn the_answer_of_an_interactive_test_is_the_log_of_the_main_solution() {
    let work = Workspace::with_example("polygon");
    work.write("files/talk.sh", "cat $1; read word; echo heard $word >$2")
        .write("files/same.sh", "cat $3 >&2; cmp -s $2 $3")
        .edit(XML, "files/check.c", "files/same.sh")
        .edit(
            XML,
            "<validators>",
            "<interactor><source path='files/talk.sh'/></interactor><validators>",
        );
    let ran = work.judge_script("echo 6", &["--only", "0[12]"]);
    assert_eq!(ran.verdict_row(), "AC WA");
    assert_eq!(ran.each_test("message"), ["heard 6", "heard 11"]);
}

#[test]
fn named_files_and_points_in_percent_are_taken() {
    let work = Workspace::with_example("polygon");
    for number in 1..=4 {
        work.write(&format!("tests/0{number}"), "6\n")
            .write(&format!("tests/0{number}.a"), "");
    }
    let judging =
        "input-file='in.txt' output-file='out.txt' treat-points-from-checker-as-percent='true'";
    work.write("files/points.sh", "echo points $(cat $2) >&2; exit 7")
        .edit(XML, "files/check.c", "files/points.sh")
        .edit(XML, "input-file=\"\" output-file=\"\"", judging);
    let result = work
        .judge_script("echo $(($(cat in.txt) * 10)) >out.txt", &[])
        .first_submission();
    assert_eq!(result["score"], 36);
}

#[test]
fn a_grader_is_built_with_each_solution() {
    let work = Workspace::with_example("polygon");
    let resource = "<resources><file for-types='c.*' path='files/grader.c'>\
                    <assets><asset name='solution'/></assets></file></resources><executables>";
    let grader = "#include <stdio.h>\nint f(int);\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", f(n)); }";
    work.edit(XML, "<executables>", resource)
        .write("files/grader.c", grader)
        .write(
            "solutions/largest.c",
            "int f(int n) { return n % 2 ? 5 : 2; }",
        )
        .write("solutions/always_two.c", "int f(int n) { return 2; }");
    work.run(&["verify"]).exits(0);
}

#[test]
fn tags_say_what_a_solution_must_get() {
    for (tag, code, words) in [
        ("rejected", 0, "passed"),
        ("accepted", 1, "should get AC, but gets WA"),
        ("time-limit-exceeded-or-accepted", 1, "should get AC or TLE"),
        ("do-not-run", 0, "skipped, as its tag is `do-not-run`"),
    ] {
        let work = Workspace::with_example("polygon");
        work.edit(XML, "wrong-answer", tag)
            .run(&["verify"])
            .exits(code)
            .says(words);
    }
}

#[test]
fn what_cannot_be_judged_is_refused_with_its_line() {
    for (old, new, words) in [
        (
            "<judging ",
            "<judging run-count='2' ",
            "line 6, <judging>: run-twice problems",
        ),
        (
            "files/check.c",
            "files/gone.c",
            "files/gone.c is not in the package",
        ),
        (
            "files/check.c",
            "../check.c",
            "is not a path inside the package",
        ),
        (
            "product 5 7",
            "lost 5 7",
            "its generator `lost` is not among",
        ),
        ("cmd=\"product 5 7\"", "", "tests/03 is not in the package"),
        ("<test-count>4", "<test-count>5", "4 tests are listed"),
        (">2000<", ">fast<", "<time-limit>: write a time"),
        (
            "complete-group",
            "best-test",
            "`best-test` is not supported",
        ),
        (
            "dependency group=\"even\"",
            "dependency group='any'",
            "form a circle",
        ),
        ("tag=\"main\"", "tag='rejected'", "no accepted solution"),
        (
            "<validators>",
            "<scorer><source path='a.py'/></scorer><validators>",
            "<scorer>: a scorer is not supported",
        ),
        (
            "<judging ",
            "<judging passes='2' ",
            "`passes` is not supported",
        ),
        (
            "<test-count>",
            "<real-time-limit>1</real-time-limit><test-count>",
            "a real-time-limit is not supported",
        ),
        (
            "</problem>",
            "<tags><tag value='run-twice'/></tags></problem>",
            "run-twice problems",
        ),
        (
            "product 5 7",
            "product 5 7 | shuffle",
            "a pipeline in `cmd` is not supported",
        ),
        (
            "<problem ",
            "<!DOCTYPE a [<!ENTITY b 'c'>]><problem ",
            "this is not XML",
        ),
        (
            "<names>",
            &"<a xmlns:b='c'/>".repeat(101),
            "it may declare 100 namespaces",
        ),
        (
            "<files>",
            &format!("<files><resources>{}</resources>", "<file/>".repeat(1001)),
            "there may be 1000 resources",
        ),
        ("</problem>", "", "this is not XML"),
        ("<names>", &"<a>".repeat(100_000), "this is not XML"),
    ] {
        let work = Workspace::with_example("polygon");
        work.edit(XML, old, new)
            .run(&["verify"])
            .exits(2)
            .says(words);
    }
}

#[test]
#[ignore = "needs g++"]
fn a_source_is_built_by_the_standard_that_its_type_names() {
    let work = Workspace::with_example("polygon");
    let old = "#include <vector>\n#include <cstdio>\nusing namespace std;\nint data[2];\n\
               int main() { scanf(\"%d\", data); printf(\"%d\", data[0] % 2 ? 5 : 2); }";
    let source = "largest.c\" type=\"c.gcc";
    work.write("solutions/old.cpp", old)
        .edit(XML, source, "old.cpp\" type=\"cpp.g++11");
    work.run(&["verify"]).exits(0);
    work.run(&["test", "solutions/old.cpp"]).exits(0);
    work.edit(XML, "cpp.g++11", "cpp.msys2-mingw64-9-g++17");
    work.run(&["verify"]).says("ambiguous");
}

#[test]
fn a_group_may_have_a_tag_of_its_own() {
    for (tag, group, own, code) in [
        ("wrong-answer", "even", "accepted", 0),
        ("wrong-answer", "even", "wrong-answer", 1),
        ("wrong-answer", "any", "accepted", 1),
        ("accepted", "any", "wrong-answer", 0),
    ] {
        let work = Workspace::with_example("polygon");
        let tags =
            format!("{tag}\"><extra-tags><extra-tag group='{group}' tag='{own}'/></extra-tags>");
        work.edit(XML, "wrong-answer\">", &tags);
        work.run(&["verify"]).exits(code);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_python_grader_imports_the_submission_as_solution() {
    let work = Workspace::with_example("polygon");
    let resource = "<resources><file for-types='python.*' path='files/main.py'>\
                    <assets><asset name='solution'/></assets></file></resources><executables>";
    work.edit(XML, "<executables>", resource)
        .write(
            "files/main.py",
            "import solution\nprint(solution.f(int(input())))",
        )
        .write("mine.py", "def f(n):\n    return 5 if n % 2 else 2\n");
    work.run(&["test", "mine.py"]).exits(0);
}
