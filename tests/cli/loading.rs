//! Problems as people really keep them.

use crate::support::{SUM_IN_SHELL, Workspace};

fn utf16(text: &str) -> Vec<u8> {
    let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
    units.flat_map(u16::to_le_bytes).collect()
}

/// A text as Windows editors and PowerShell save it.
fn saved_forms(text: &str) -> [Vec<u8>; 4] {
    let crlf = text.replace('\n', "\r\n");
    [
        crlf.clone().into(),
        format!("\u{feff}{text}").into(),
        utf16(&crlf),
        text.trim_end().into(),
    ]
}

fn test_names(work: &Workspace) -> Vec<serde_json::Value> {
    work.write("sum.sh", SUM_IN_SHELL);
    let ran = work.run(&["test", "sum.sh", "--json"]).exits(0);
    ran.each_test("name")
}

#[test]
fn a_folder_as_oj_leaves_it_is_a_problem_with_the_default_limits() {
    let work = Workspace::new();
    work.write("test/sample-1.in", "1 2\n")
        .write("test/sample-1.out", "3\n")
        .write("a.out", "\x7fELF")
        .write("input.txt", "scratch");
    assert_eq!(test_names(&work), ["sample-1"]);
    let ran = work.run(&["test", "sum.sh", "--json"]);
    assert_eq!(
        ran.json()["submissions"][0]["limits"],
        serde_json::json!({"cpu_ms": 2000, "wall_ms": 5000, "memory_kib": 262144, "output_kib": 65536})
    );
}

#[test]
fn tests_come_in_natural_order_with_the_samples_first() {
    let work = Workspace::new();
    let names = ["sample/9", "a/2/x", "a/10/x", "b/1", "b/2", "b/10"];
    for name in names {
        work.write(&format!("tests/{name}.in"), "1 2\n")
            .write(&format!("tests/{name}.ans"), "3\n");
    }
    assert_eq!(test_names(&work), names);
}

#[test]
fn clutter_and_letter_case_change_nothing() {
    let work = Workspace::new();
    work.write("Tests/A.IN", "1 2\n")
        .write("Tests/a.Ans", "3\n")
        .write("Tests/b.in.txt", "1 2\n")
        .write("Tests/b.ans.txt", "3\n")
        .write("Tests/b.out", "somebody's output\n");
    for clutter in [
        "__MACOSX/._A.in",
        "._b.in",
        ".DS_Store",
        "Thumbs.db",
        "A.in~",
        "A.in.bak",
        "#A.in#",
        "A.in:Zone.Identifier",
        "README.md",
    ] {
        work.write(&format!("Tests/{clutter}"), "junk");
    }
    assert_eq!(test_names(&work), ["A", "b"]);
}

#[test]
fn a_problem_unpacked_into_a_folder_of_its_own_opens() {
    let work = Workspace::new();
    work.write("download/sums/problem.toml", "name = 'Sums'")
        .write("download/sums/tests/1.in", "1 2\n")
        .write("download/sums/tests/1.ans", "3\n")
        .write("download/__MACOSX/sums/._problem.toml", "junk")
        .write("sum.sh", SUM_IN_SHELL);
    for path in ["download", "download/sums/", "download/sums/problem.toml"] {
        let ran = work.run(&["test", "-p", path, "sum.sh"]);
        ran.exits(0).says("sums (Sums)");
    }
}

#[test]
fn a_title_that_is_the_folders_name_is_said_once() {
    let work = Workspace::new();
    work.write("sums/problem.toml", "name = 'sums'")
        .write("sums/tests/1.in", "1 2\n")
        .write("sums/tests/1.ans", "3\n")
        .write("sum.sh", SUM_IN_SHELL);
    let ran = work.run(&["test", "-p", "sums", "sum.sh"]);
    ran.exits(0).says("sums: 1 test");
}

#[test]
fn files_saved_on_windows_give_the_clean_files_result() {
    let spec = "[limits]\ntime = 7\n[checker]\nmode = 'lines'\n";
    for (name, text) in [
        ("problem.toml", spec),
        ("tests/sample/1.in", "1 2\n"),
        ("tests/sample/1.ans", "3\n"),
        ("sum.sh", "read a b\necho $((a + b))\n"),
    ] {
        for form in saved_forms(text) {
            let work = Workspace::with_sums();
            work.write("problem.toml", spec).write(name, &form);
            work.run(&["test", "sum.sh"]).exits(0).says("7 s");
        }
    }
}

#[test]
fn a_language_can_have_its_own_limits() {
    let work = Workspace::with_sums();
    work.write(
        "problem.toml",
        "[limits]\ntime = '3s'\nmemory = '64MB'\n[limits.shell]\ntime = '4500ms'\n",
    );
    let limits = |options: &[&str]| {
        let ran = work.run(&[&["test", "sum.sh", "--json"], options].concat());
        let limits = &ran.json()["submissions"][0]["limits"];
        [&limits["cpu_ms"], &limits["memory_kib"]].map(|limit| limit.as_u64().unwrap())
    };
    assert_eq!(limits(&[]), [4500, 65536]);
    assert_eq!(limits(&["--time-limit", "6"]), [6000, 65536]);
}

#[test]
fn mistakes_in_the_spec_are_shown_at_their_line() {
    let work = Workspace::with_sums();
    work.write("solutions/accepted/sum.sh", SUM_IN_SHELL);
    let mut said = String::new();
    for spec in [
        "name = 'Sums'\n[limits]\ntmie = 1\n",
        "time_limit = 1\n",
        "[limts]\ntime = 1\n",
        "[limits]\ntime = 1s\n",
        "[limits]\ntime = '1,5s'\n",
        "[limits]\nmemory = 268435456\n",
        "[limits.jaava]\ntime = 2\n",
        "[checker]\nmode = 'line'\n",
        "[checker]\ntolerance = -1\n",
        "[checker]\nprogram = 'lost.cpp'\n",
        "name = “Sums”\n",
        "name = 'a'\nname = 'b'\n",
        "reference = 'accepted/smu.sh'\n",
    ] {
        work.write("problem.toml", spec);
        said += &(work.run(&["test", "sum.sh"]).exits(2).err + "\n");
    }
    insta::assert_snapshot!(said);
}

#[test]
fn a_spec_that_an_editor_renamed_is_not_ignored() {
    let work = Workspace::with_sums();
    let mut last = "problem.toml";
    for name in [
        "problem.toml.txt",
        "problem (1).toml",
        "problems.toml",
        "tests/problem.toml",
    ] {
        std::fs::rename(work.path(last), work.path(name)).unwrap();
        let ran = work.run(&["test", "sum.sh"]);
        ran.exits(2).says(name).says("rename it to problem.toml");
        last = name;
    }
}

#[test]
fn a_part_of_a_problem_is_not_judged_without_its_rules() {
    let work = Workspace::with_sums();
    for part in ["tests", "tests/secret"] {
        let ran = work.run(&["test", "sum.sh", "-p", part]);
        ran.exits(2).says("limits and checker would be left out");
    }
}

#[test]
fn a_spec_in_a_legacy_encoding_is_read() {
    let work = Workspace::with_sums();
    work.write("problem.toml", b"# caf\xe9\n[limits]\ntime = 7\n");
    work.run(&["test", "sum.sh"]).exits(0).says("7 s");
}

#[test]
fn what_pasting_leaves_in_a_spec_is_named() {
    let work = Workspace::with_sums();
    for (spec, said) in [
        ("name\u{a0}= 'a'", "non-breaking space"),
        ("name =\u{a0}'a'", "non-breaking space"),
        ("```toml\nname = 'a'\n```", "Markdown"),
        ("[checker]\ntolerance = '1e-6'", "without quotes"),
    ] {
        work.write("problem.toml", spec);
        work.run(&["test", "sum.sh"]).exits(2).says(said);
    }
}

#[test]
fn a_huge_pattern_is_refused_wherever_it_is_given() {
    let work = Workspace::with_sums();
    let ran = work.run(&["test", "sum.sh", "--only", &"*a".repeat(50_000)]);
    ran.exits(2).says("1000 bytes at most");
    let nested = "{a,".repeat(240) + &"}".repeat(240);
    work.run(&["test", "sum.sh", "--only", &nested]).exits(2);
    for spec in [
        "public = ['GLOB']",
        "[[groups]]\nname = 'a'\npoints = 1\ntests = ['GLOB']",
        "[solutions.'GLOB']",
        "[tests]\nignore = ['GLOB']",
        "[tests]\ninput = 'GLOB'",
    ] {
        work.write("problem.toml", spec.replace("GLOB", &"*a".repeat(200_000)));
        let ran = work.run(&["test", "sum.sh"]).exits(2);
        assert!(ran.says("1000 bytes at most").err.len() < 1000);
    }
}

#[test]
fn missing_data_is_never_a_pass() {
    let work = Workspace::new();
    work.write("sum.sh", SUM_IN_SHELL);
    work.run(&["test", "sum.sh"]).exits(2).says("no tests");
    work.run(&["verify"]).exits(2).says("no tests");

    work.write("1.in", "1 2\n")
        .write("1.ans", "3\n")
        .write("2.in", "2 2\n");
    let ran = work.run(&["test", "sum.sh"]).exits(2);
    ran.says("2.in").says("add 2.ans");

    work.write("2.ans", "4\n");
    let ran = work.run(&["test", "sum.sh", "--only", "3*"]);
    ran.exits(2).says("3*");
}

#[test]
fn a_spec_past_the_size_limit_is_refused() {
    let work = Workspace::with_sums();
    let spec = std::fs::File::create(work.path("problem.toml")).unwrap();
    spec.set_len(1 << 36).unwrap();
    work.run(&["test", "sum.sh"]).exits(2).says("4 MiB");
}

#[test]
fn nesting_past_the_limits_is_refused() {
    let work = Workspace::with_sums();
    work.write(&format!("tests/{}1.in", "d/".repeat(40)), "1 2\n");
    work.run(&["test", "sum.sh"]).exits(2).says("32 folders");

    let work = Workspace::with_sums();
    work.write("problem.toml", format!("public = {}", "[".repeat(100_000)));
    let ran = work.run(&["test", "sum.sh"]).exits(2);
    assert!(ran.err.len() < 1000, "{} bytes of errors", ran.err.len());
}

#[test]
fn a_link_that_loops_is_an_error_and_no_hang() {
    let work = Workspace::with_sums();
    std::os::unix::fs::symlink("..", work.path("tests/secret/again")).unwrap();
    work.run(&["test", "sum.sh"]).exits(2).says("loop");
}

#[test]
fn tests_are_found_however_deep_they_lie_and_whatever_their_folder_is_called() {
    let work = Workspace::new();
    for name in [
        "sample/1",
        "secret/a/b/c/1",
        "g1/1",
        "g1/x/y/z/2",
        "input/3",
    ] {
        work.write(&format!("{name}.in"), "1 2\n")
            .write(&format!("{name}.ans"), "3\n");
    }
    let ran = work.run(&["test", "-c", "echo 3", "--json"]).exits(0);
    assert_eq!(
        ran.each_test("name"),
        ["sample/1", "3", "g1/1", "g1/x/y/z/2", "secret/a/b/c/1"]
    );
}

#[test]
fn a_leftover_output_is_not_taken_for_the_answer() {
    for ending in ["ans", "sol", "ok", "expected"] {
        let work = Workspace::new();
        work.write("1.in", "1 2\n")
            .write("1.out", "4\n")
            .write(&format!("1.{ending}"), "3\n");
        work.run(&["test", "-c", "echo 4"]).exits(1);
    }
}

#[test]
fn settings_that_would_do_nothing_are_pointed_out() {
    for (spec, code, said) in [
        ("[checker]\nfull_points = 100", 2, "problem.toml:2:15"),
        ("[checker]\nprotocol = 'kattis'", 2, "needs a `program`"),
        (
            "public = ['secret/bigg']",
            0,
            "`secret/bigg` in problem.toml matches no test",
        ),
        (
            "[[groups]]\nname = 'a'\npoints = 1\ntests = ['secret/*', 'maxx']",
            0,
            "`maxx`",
        ),
        ("[limits.cpp17]\ntime = 3", 0, "[limits.cpp17] is not used"),
    ] {
        let work = Workspace::with_sums();
        work.write("problem.toml", spec);
        work.run(&["test", "sum.sh"]).exits(code).says(said);
    }
}

#[test]
fn a_wall_limit_does_not_take_back_a_raised_time_limit() {
    let work = Workspace::with_sums();
    work.write("problem.toml", "[limits]\ntime = 5\nwall = 30");
    for (time, wall_ms) in [("4", 30_000), ("10", 30_000), ("20", 41_000)] {
        let ran = work.run(&["test", "sum.sh", "--json", "--time-limit", time]);
        assert_eq!(ran.json()["submissions"][0]["limits"]["wall_ms"], wall_ms);
    }
}

#[test]
fn a_test_past_the_deepest_level_is_refused_and_not_dropped() {
    let work = Workspace::new();
    for name in ["1".into(), "d/".repeat(40) + "2"] {
        work.write(&format!("tests/{name}.in"), "")
            .write(&format!("tests/{name}.ans"), "");
    }
    let ran = work.run(&["test", "-c", "true"]);
    ran.exits(2).says("at most 32 folders deep");
}

#[test]
fn an_archive_that_may_hold_more_tests_is_named() {
    for (name, is_named) in [
        ("tests/more.zip", true),
        ("tests.tar.gz", true),
        ("2.in.gz", true),
        ("homework.zip", false),
    ] {
        let work = Workspace::with_sums();
        let ran = work.write(name, "").run(&["test", "sum.sh"]).exits(0);
        assert_eq!(ran.err.contains(name), is_named, "{ran:#?}");
    }
}
