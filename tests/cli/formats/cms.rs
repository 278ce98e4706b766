//! Tasks of CMS and task-maker.

use super::sum_but_for;
use crate::support::{SUM_IN_SHELL, Workspace};

const LIMITS: &str = "name: sum\ntime_limit: 9\nmemory_limit: 128\n";
const STREAMS: &str = "infile: ''\noutfile: ''\n";

/// The inputs are `1 1` to `4 4`.
fn stored(settings: &str) -> Workspace {
    let work = Workspace::new();
    for at in 0..4 {
        let n = at + 1;
        work.write(&format!("p/input/input{at}.txt"), format!("{n} {n}\n"))
            .write(&format!("p/output/output{at}.txt"), format!("{}\n", n + n));
    }
    work.write("p/task.yaml", format!("{LIMITS}{settings}"));
    work
}

#[test]
fn the_example_is_generated_and_its_solutions_meet_their_checks() {
    let work = Workspace::with_example("task-maker");
    let ran = work.run(&["verify", "--json"]).exits(0);
    assert_eq!(
        ran.standings(),
        ["half.c WA 30", "least.c AC 50", "solution.c AC 100"]
    );
    assert!(!work.path("input").exists());

    for (old, new) in [
        ("wrong-answer: any", "runtime-error: any"),
        ("wrong-answer: any", "accepted: an?"),
        ("accepted: example even", "partial-score: even"),
    ] {
        work.edit("sol/half.c", old, new);
        work.run(&["verify"]).exits(1).says("half.c");
        work.edit("sol/half.c", new, old);
    }
    work.edit("sol/least.c", "partial-score", "accepted");
    work.run(&["verify"]).exits(1).says("least.c");
}

#[test]
fn a_validator_is_told_each_subtask_of_a_test() {
    let work = Workspace::with_example("task-maker");
    work.edit("gen/GEN", "2 7", "5 7");
    work.run(&["verify"]).exits(1).says("validator.sh");
}

#[test]
fn a_task_with_a_grader_takes_only_its_languages() {
    let work = Workspace::with_example("task-maker");
    let ran = work.judge_script("echo 6", &[]).exits(1);
    assert_eq!(ran.first_submission()["verdict"], "CE");
}

#[test]
fn files_are_input_txt_and_output_txt_unless_task_maker_has_the_settings() {
    let work = stored("");
    let with_files = "read a b < input.txt; echo $((a + b)) > output.txt";
    let ran = work.judge_on_p(with_files).exits(0);
    assert_eq!(ran.first_submission()["limits"]["cpu_ms"], 9000);
    assert_eq!(ran.first_submission()["limits"]["memory_kib"], 128 * 1024);
    work.judge_on_p(SUM_IN_SHELL).exits(1);

    work.write("p/task.yaml.orig", LIMITS);
    work.judge_on_p(SUM_IN_SHELL).exits(0);
}

#[test]
fn scores_follow_gen_or_the_stated_type() {
    let two = "# ST: 40\n1\n2\n#ST: 60 # the rest\n3\n4\n";
    let stated = |kind: &str, list: &str| {
        format!("n_input: 4\nscore_type: {kind}\nscore_type_parameters: {list}\n")
    };
    for (list, settings, score) in [
        (None, String::new(), 75),
        (None, "total_value: 200\n".into(), 150),
        (Some("1\n2\n3\n4\n"), String::new(), 75),
        (Some(two), String::new(), 60),
        (Some("#ST: 100\n1\n2\n3\n4\n"), String::new(), 0),
        (Some(two), "score_type: sum\n".into(), 80),
        (Some(two), stated("Sum", "5"), 15),
        (Some(two), stated("GroupMin", "[[10, 1], [90, 3]]"), 10),
        (
            None,
            stated("GroupMin", "[[1, '000'], [2, '001|002'], [4, '00[23]']]"),
            5,
        ),
        (
            None,
            stated(
                "GroupMul",
                "[{max_score: 7, testcases: ['003']}, [9, ['001']]]",
            ),
            7,
        ),
    ] {
        let work = stored(&format!("{STREAMS}{settings}"));
        if let Some(list) = list {
            work.write("p/gen/GEN", list);
        }
        let ran = work.judge_on_p(&sum_but_for("2")).exits(1);
        assert_eq!(
            ran.first_submission()["score"],
            score,
            "{list:?} {settings}"
        );
    }
}

#[test]
fn line_breaks_count_and_spacing_does_not() {
    let work = stored(&format!("{STREAMS}n_input: 1\n"));
    work.write("p/output/output0.txt", "a b\nc\n");
    let ran = work.judge_on_p(r"printf ' a   b \nc\n\n'").exits(0);
    ran.says("input1.txt");
    work.judge_on_p(r"printf 'a\nb c\n'").exits(1);
    work.judge_on_p(r"printf 'a b\n\nc\n'").exits(1);
}

#[test]
fn cases_gen_has_several_generators_and_validators() {
    let work = Workspace::new();
    let list = ":GEN default gen/same.sh N\n: GEN pair gen/pair.sh\n\
        :VAL default gen/any.sh\n:VAL named gen/named.sh $ST_NAME $INPUT\n:CONSTRAINT 1 <= $N\n\
        :SUBTASK 25.5 the same\n:VAL named\n1\n:RUN pair 2 '2'\n\
        :SUBTASK 74.5\n:GEN pair\n3 4 # apart\n:COPY att/one.txt\n";
    work.write("p/task.yaml.orig", LIMITS)
        .write("p/gen/cases.gen", list)
        .write("p/gen/GEN", "not read\n")
        .write("p/gen/same.sh", "echo $1 $1")
        .write("p/gen/pair.sh", "echo $1 $2")
        .write("p/gen/any.sh", "[ -s $1 ] && [ $2 = 1 ]")
        .write(
            "p/gen/named.sh",
            "read a b < $2; [ $1 = thesame ] && [ $a = $b ]",
        )
        .write("p/att/one.txt", "5 6\n")
        .write("p/sol/soluzione.sh", SUM_IN_SHELL);
    work.run(&["verify", "p"]).exits(0).says(":CONSTRAINT");
    assert_eq!(
        work.judge_on_p(&sum_but_for("5")).outcome(),
        "AC AC AC WA: 25.5"
    );

    work.edit("p/gen/cases.gen", "2 '2'", "2 3");
    work.run(&["verify", "p"]).exits(1).says("named.sh");
    work.edit("p/gen/cases.gen", ":GEN pair\n3", ":GEN other\n3");
    work.run(&["verify", "p"])
        .exits(2)
        .says("cases.gen: line 11: `other` is not declared");
}

#[test]
fn a_zipped_tasks_generator_and_validator_find_the_file_of_bounds() {
    let work = Workspace::new();
    work.write("task/task.yaml.orig", LIMITS)
        .write("task/gen/GEN", "1\n")
        .write("task/gen/limiti.yaml", "4 5\n")
        .write("task/gen/generator.sh", "cat limiti.yaml")
        .write("task/gen/validator.sh", "cmp limiti.yaml $1")
        .write("task/sol/solution.sh", SUM_IN_SHELL)
        .zip_folder("sum.zip", work.path("task").to_str().unwrap(), "");
    work.run(&["verify", "sum.zip"]).exits(0);
    work.judge_script("echo 9", &["-p", "sum.zip"]).exits(0);
}

#[test]
fn a_submission_is_built_with_eval_defined() {
    let work = stored("");
    let source = r#"#include <stdio.h>
        int main(void) {
        #ifdef EVAL
            freopen("input.txt", "r", stdin), freopen("output.txt", "w", stdout);
        #endif
            int a, b;
            if (scanf("%d %d", &a, &b) == 2) printf("%d\n", a + b);
        }"#;
    work.write("sum.c", source);
    work.run(&["test", "-p", "p", "sum.c"]).exits(0);
}

#[test]
fn only_the_statements_examples_are_shown_to_a_class() {
    let work = stored(&format!("{STREAMS}public_testcases: all\n"));
    work.write(
        "p/gen/GEN",
        "#COPY: testo/a.txt\n#COPY: gen/secret.txt\n3\n4\n",
    );
    let ran = work.judge_on_p("echo 0").exits(1);
    assert_eq!(ran.each_test("public"), [true, false, false, false]);
}

#[test]
fn what_cannot_be_judged_is_refused_by_name() {
    for (file, text, words) in [
        (
            "task.yaml",
            "time_limit: 1\noutput_only: True\n",
            "`output_only`: output-only tasks",
        ),
        (
            "task.yaml",
            "time_limit: 1\noutput_only_testcases: 1\n",
            "`output_only_testcases`",
        ),
        (
            "task.yaml",
            "time_limit: 1\nscore_type: GroupThreshold\n",
            "GroupThreshold",
        ),
        (
            "task.yaml",
            "time_limit: 1\nmemory_limt: 64\n",
            "did you mean `memory_limit`",
        ),
        ("task.yaml", "time_limit: 1\ninfile: ../a\n", "`infile`"),
        ("task.yaml", "n_input: 5\n", "input/input4.txt is missing"),
        (
            "task.yaml",
            "time_limit: 1\ntask_type: TwoSteps\n",
            "TwoSteps",
        ),
        ("gen/GEN", "# none\n", "it lists no tests"),
        ("check/manager.cpp", "", "manager.cpp: communication tasks"),
        ("cor/controller", "", "tasks with a controller"),
        (
            "gen/GEN",
            "1\n#ST: 10\n",
            "line 2: the tests before the first subtask",
        ),
        (
            "gen/GEN",
            "#ST: many\n",
            "line 1: write the subtask's points",
        ),
        (
            "gen/GEN",
            "#ST: 1\n#STDEP: none\n1\n",
            "`none`, which is no subtask",
        ),
        (
            "gen/GEN",
            "1\n2\n3\n4\n5\n",
            "gen/generator.* is not in the task",
        ),
    ] {
        let work = stored(STREAMS);
        work.write(&format!("p/{file}"), text);
        work.judge_on_p(SUM_IN_SHELL).exits(2).says(words);
    }
    let work = stored(&format!("{STREAMS}colour: red\n"));
    work.judge_on_p(SUM_IN_SHELL)
        .exits(0)
        .says("`colour` is skipped");
}

#[test]
#[ignore = "needs python3"]
fn a_generator_may_link_to_a_module_above_the_task_and_to_nothing_else() {
    let work = Workspace::new();
    work.write("p/task.yaml", format!("{LIMITS}{STREAMS}"))
        .write("p/gen/GEN", "1\n")
        .write("p/gen/generator.py", "import shared\nprint(shared.PAIR)\n")
        .write("p/sol/solution.sh", SUM_IN_SHELL)
        .write("shared.py", "PAIR = '1 2'\n")
        .write("private/shared.py", "PAIR = '1 2'\n");
    for (target, code) in [("../../private/shared.py", 3), ("../../shared.py", 0)] {
        let link = work.path("p/gen/shared.py");
        std::os::unix::fs::symlink(target, &link).unwrap();
        work.judge_on_p("echo 3").exits(code);
        std::fs::remove_file(link).unwrap();
    }
}
