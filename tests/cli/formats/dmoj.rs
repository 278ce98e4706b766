//! Problems of DMOJ.

use super::sum_but_for;
use crate::support::{SUM_IN_SHELL, Workspace};

const LIMITS: &str = "time_limit: 9\nmemory_limit: 131072\n";

/// `1.in` is `1 1`, and so on to 4. In the settings, `@2` is the files of the second.
fn problem(settings: &str) -> Workspace {
    let (work, mut settings) = (Workspace::new(), settings.to_owned());
    for n in 1..=4 {
        let files = format!("in: {n}.in, out: {n}.ans");
        if settings.contains(&format!("@{n}")) {
            work.pair(&format!("p/{n}"), &format!("{n} {n}"), &(n + n).to_string());
        }
        settings = settings.replace(&format!("@{n}"), &files);
    }
    work.write("p/init.yml", format!("{LIMITS}{settings}\n"));
    work
}

#[test]
fn batches_dependencies_and_free_cases_decide_the_score() {
    let batches = "points: 5\ntest_cases:\n- batched: [{@1}, {@2}]\n- {batched: [{@3}], points: 20}\n\
        - {batched: [{@3}, {@4}], points: 40, dependencies: [1]}";
    let pretests =
        "pretest_test_cases: [{@1, points: 9}]\ntest_cases: [{@2}, {@3, points: 0}, {@4}]";
    for (settings, bad, outcome) in [
        (batches, "0", "AC AC AC AC: 65"),
        (batches, "2", "AC WA AC SKIP: 20"),
        (batches, "4", "AC AC AC WA: 25"),
        (pretests, "1", "WA SKIP SKIP SKIP: 0"),
        (pretests, "2", "AC WA AC AC: 1"),
        (pretests, "3", "AC AC WA SKIP: 1"),
    ] {
        let ran = problem(settings).judge_on_p(&sum_but_for(bad));
        assert_eq!(ran.outcome(), outcome, "{settings}");
    }
}

#[test]
fn missing_limits_are_named_until_they_are_given() {
    let work = problem("test_cases: [{@1}]");
    work.edit("p/init.yml", LIMITS, "");
    work.judge_on_p(SUM_IN_SHELL)
        .says("states no time limit; 2 s is used")
        .says("no memory limit");
    let options = ["-p", "p", "--time-limit", "9", "--memory-limit", "99"];
    assert_eq!(work.judge_script(SUM_IN_SHELL, &options).exits(0).err, "");
}

#[test]
fn an_archives_names_give_the_cases_and_a_loose_file_wins() {
    let work = problem("archive: data.zip\ntest_cases: {case_points: [10, 30]}");
    for (stem, n) in [("sum.1-1", 1), ("sum.1-2", 2), ("sum.10", 3)] {
        work.write(&format!("data/{stem}.in"), format!("{n} {n}"))
            .write(&format!("data/{stem}.out"), (n + n).to_string());
    }
    work.zip_folder("p/data.zip", work.path("data").to_str().unwrap(), "");
    // `read` fails on a line with no line feed.
    let ran = work.judge_on_p(&format!("set -e; {}", sum_but_for("2")));
    assert_eq!(ran.outcome(), "AC WA AC: 30");
    assert_eq!(ran.each_test("name"), ["sum.1-1", "sum.1-2", "sum.10"]);

    work.write("p/sum.1-2.out", "0\n");
    work.judge_on_p(&sum_but_for("2")).exits(0);
}

#[test]
fn a_generator_prints_the_input_and_on_standard_error_the_answer() {
    let cases = "[{generator_args: [100000]}, {generator_in: count}, {@1}, {}]";
    let work = problem(&format!(
        "generator: {{source: gen.sh, args: [3]}}\ntest_cases: {cases}"
    ));
    work.write("p/gen.sh", "read n || n=$1; echo $n; seq $n >&2\n")
        .write("p/count", "5\n");
    let ran = work
        .judge_on_p("read a b; [ $b ] && echo 2 || seq $a")
        .exits(0);
    assert_eq!(ran.outcome(), "AC AC AC AC: 4");
    let ran = work.judge_on_p("read a b; seq $a | sed 's/^50000$/0/; s/^4$/0/'");
    assert_eq!(ran.verdict_row(), "WA WA WA AC");
}

#[test]
fn built_in_checkers_compare_as_they_do_there() {
    for (checker, output, outcome) in [
        ("standard", r"\n1.0  b\n\nc", "AC: 1"),
        ("standard", r"1.0\nb c\n", "PE: 0"),
        ("floats", r"1.0000009 b\nc", "AC: 1"),
        (
            "{name: floatsabs, args: {precision: 2}}",
            r"1.02 b\nc",
            "WA: 0",
        ),
        ("identical", r"1.0 b\nc\n", "AC: 1"),
        ("identical", r"1.0 b\nc", "PE: 0"),
        ("rstripped", r"1.0 b \nc\n", "AC: 1"),
        ("sorted", r"c\n1.0 b", "AC: 1"),
        ("sorted", r"c\nb 1.0", "WA: 0"),
        ("unordered", "c b 1.0", "AC: 1"),
        ("easy", "BC.01", "AC: 1"),
        ("linecount", r"1 b\n\n c\n", "AC: 0.5"),
        ("linecount", r"1.0 b\nc\nd\n", "WA: 0"),
    ] {
        let work = problem(&format!("test_cases: [{{out: a, checker: {checker}}}]"));
        work.write("p/a", "1.0 b\r\nc");
        let ran = work.judge_on_p(&format!("printf '{output}'"));
        assert_eq!(ran.outcome(), outcome, "{checker} {output}");
    }
}

#[test]
fn each_case_may_have_its_own_comparison() {
    let work = problem("out: a\ntest_cases: [{checker: unordered}, {}]");
    work.write("p/a", "a b\n");
    assert_eq!(work.judge_on_p("echo b a").outcome(), "AC WA: 1");
    work.write("c.sh", "echo c a");
    let ran = work.run(&["test", "-p", "p", "c.sh"]).exits(1);
    ran.says("both are shown as sorted tokens");
}

#[test]
fn bridged_checkers_speak_their_types() {
    for (kind, checker, outcome) in [
        (
            "default",
            "grep -q '1 1' $1 && grep -q 7 $2 && grep -q 2 $3",
            "AC: 8",
        ),
        ("default", "exit 1", "WA: 0"),
        ("default", "exit 2", "JE: 0"),
        ("testlib", "echo points 3 >&2; exit 7", "AC: 3"),
        ("coci", "echo partial 1/4 >&2; exit 7", "AC: 2"),
        (
            "peg",
            "grep -q 2 $1 && grep -q 7 $2 && echo 3 && echo 4; exit 1",
            "AC: 6",
        ),
    ] {
        let args = format!("{{files: check.sh, lang: BASH, type: {kind}}}");
        let work = problem(&format!(
            "checker: {{name: bridged, args: {args}}}\ntest_cases: [{{@1, points: 8}}]"
        ));
        work.write("p/check.sh", checker);
        assert_eq!(work.judge_on_p("echo 7").outcome(), outcome, "{checker}");
    }
}

#[test]
fn neither_side_of_an_unbuffered_dialogue_has_to_flush() {
    let work = problem(
        "unbuffered: true\ninteractive: {files: talk.c, flags: [-DWORD=5]}\ntest_cases: [{@2}]",
    );
    let interactor = r#"#include <stdio.h>
        int main(int count, char **paths) {
            int answer, given;
            printf("%d\n", WORD);
            if (count != 3 || fscanf(fopen(paths[2], "r"), "%d", &answer) != 1) return 3;
            if (scanf("%d", &given) != 1) return 1;
            puts("0");
            return given != answer;
        }"#;
    let solution = r#"#include <stdio.h>
        int main(void) { int n; while (scanf("%d", &n) == 1 && n) printf("%d\n", n - 1); }"#;
    work.write("p/talk.c", interactor).write("a.c", solution);
    work.run(&["test", "-p", "p", "a.c"]).exits(0);
    assert_eq!(
        work.judge_on_p("read n; echo $n; read n").outcome(),
        "WA: 0"
    );
}

#[test]
fn a_signature_grader_includes_its_header_and_sets_main_aside() {
    let work = problem("signature_grader: {entry: run.c, header: add.h}\ntest_cases: [{@1}, {@2}]");
    let entry = "#include <stdio.h>\n#include \"add.h\"\n\
        int main(void) { int a, b; if (scanf(\"%d %d\", &a, &b)) printf(\"%d\\n\", add(a, b)); }\n";
    work.write("p/run.c", entry)
        .write(
            "p/add.h",
            "typedef int number;\nnumber add(number a, number b);\n",
        )
        .write(
            "a.c",
            "number add(number a, number b) { return a + b; }\nint main(void) { return 1; }\n",
        );
    work.run(&["test", "-p", "p", "a.c"]).exits(0);
    work.judge_on_p(SUM_IN_SHELL)
        .exits(1)
        .says("no driver for shell");
}

#[test]
fn what_cannot_be_judged_is_refused_by_name() {
    for (settings, words) in [
        (
            "custom_judge: grade.py",
            "`custom_judge`: graders in Python",
        ),
        ("checker: check.py", "as check.py does"),
        ("checker: linematches", "checkers such as linematches"),
        (
            "checker: {name: floats, args: {digits: 2}}",
            "`checker.args.digits`",
        ),
        (
            "checker: {name: bridged, args: {args_format_string: x}}",
            "args_format_string",
        ),
        ("hints: [nobigmath]", "nobigmath"),
        ("symlinks: {out: /dev/stdout}", "`symlinks.out`"),
        (
            "archive: none.zip",
            "none.zip is not in the problem's folder",
        ),
        ("points+: 1 + 1", "`points+`"),
        ("pretest_test_cases: [{in: ../a}]", "not a path inside"),
        (
            "pretest_test_cases: [{binary_data: true}]",
            "`pretest_test_cases[1].binary_data`",
        ),
        (
            "pretest_test_cases: [{checker: linecount}]",
            "a `checker` program of their own",
        ),
        (
            "pretest_test_cases: [{batched: [{}], dependencies: [1]}]",
            "no earlier batch",
        ),
        (
            "pretest_test_cases: [{generator_args: [1]}]",
            "need a `generator`",
        ),
    ] {
        let work = problem(&format!("{settings}\ntest_cases: [{{@1}}]"));
        work.judge_on_p(SUM_IN_SHELL).exits(2).says(words);
    }
}
