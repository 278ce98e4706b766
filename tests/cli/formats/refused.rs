//! The settings of judges whose formats are not read.

use crate::support::{SUM_IN_SHELL, Workspace};

fn beside_tests(file: &str, text: &str) -> Workspace {
    let work = Workspace::new();
    work.pair("p/testdata/1", "1 2", "3")
        .write(&format!("p/{file}"), text)
        .write("sum.sh", SUM_IN_SHELL);
    work
}

#[test]
fn another_judges_settings_are_refused_by_name_until_a_problem_toml_settles_it() {
    for (file, text, judge) in [
        ("task.yaml", "name: sum\ntime_limit: 1\n", "CMS"),
        ("Task.yaml", "\u{feff}infile: ''\r\n", "CMS"),
        ("task.toml", "memory_limit = 256\n", "task-maker"),
        ("config.yml", "1.in:\n  timeLimit: 1000\n", "Luogu"),
        ("config.yaml", "time_limit: 3\n", "another judge"),
        (
            "info.toml",
            "title = 'Sum'\ntimelimit = 2.0\n",
            "Library Checker",
        ),
        ("problem.conf", "n_tests 1\n", "UOJ"),
        (
            "problem.json",
            "{\"name\": \"Sum\", \"timeLimit\": 1000}",
            "another judge",
        ),
    ] {
        let work = beside_tests(file, text);
        for args in [&["test", "-p", "p", "sum.sh"][..], &["verify"]] {
            let ran = work.run(args).exits(2);
            ran.says(file).says(judge).says("in a problem.toml");
        }
        work.write("p/problem.toml", "[limits]\ntime = 10\n");
        work.run(&["test", "-p", "p", "sum.sh"]).exits(0);
    }
}

#[test]
fn files_that_only_share_a_name_with_them_are_left_alone() {
    for (file, text) in [
        (
            "config.yaml",
            "title: Algorithms\ntime: Monday 10:00\ntheme: minima\n",
        ),
        ("config.yml", "runner:\n  memory: 512m\n  timeout: 30\n"),
        ("config.ini", "[site]\nurl = a|b\n"),
        ("config.json", "{\"name\": \"course\"}"),
        ("task.yaml", "apiVersion: tekton.dev/v1\nkind: Task\n"),
        ("init.yml", "- hosts: all\n"),
        ("info.toml", "term = 'spring'\n"),
    ] {
        let work = beside_tests(file, text);
        work.run(&["test", "-p", "p", "sum.sh"]).exits(0);
    }
}

#[test]
fn a_time_limit_file_is_honoured_beside_loose_tests() {
    let work = beside_tests(".timelimit", "7\n");
    let ran = work.run(&["test", "-p", "p", "sum.sh", "--json"]).exits(0);
    assert_eq!(ran.first_submission()["limits"]["cpu_ms"], 7000);
}
