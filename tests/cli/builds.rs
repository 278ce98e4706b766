//! Compiling, and the cache of builds.

use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::Duration;

use crate::support::{Ran, SUM_IN_C, Workspace};

const CONFIG: &str = ".config/grader/config.toml";

/// With a cache that no other test shares.
fn run(work: &Workspace, args: &[&str]) -> Ran {
    Ran::of(
        work.command(args)
            .env("XDG_CACHE_HOME", work.path(".cache")),
    )
}

fn builds(work: &Workspace) -> Vec<String> {
    let entries = std::fs::read_dir(work.path(".cache/grader/builds"));
    let entries = entries.into_iter().flatten().flatten();
    entries
        .map(|entry| entry.file_name().into_string().unwrap())
        .collect()
}

/// Makes `script` the compiler of C.
fn use_compiler(work: &Workspace, script: &str) {
    work.write("tools/compiler", format!("#!/bin/sh\n{script}\n"));
    let path = work.path("tools/compiler");
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
    let compile = format!("{} -o program {{sources}}", path.display());
    work.write(CONFIG, format!("[languages.c]\ncompile = '{compile}'\n"));
}

fn with_offset() -> Workspace {
    let work = Workspace::with_sums();
    let source = SUM_IN_C.replace("a + b", "a + b + OFFSET");
    work.write("sum.c", format!("#include \"lib/first.h\"\n{source}"))
        .write("lib/first.h", "#include \"second.h\"\n")
        .write("lib/second.h", "#ifndef OFFSET\n#define OFFSET 0\n#endif\n");
    work
}

#[test]
fn an_unchanged_source_is_built_once() {
    let work = Workspace::with_sums();
    // Each build gives a program with an answer of its own.
    use_compiler(
        &work,
        r#"printf '#!/bin/sh\necho %s\n' "$(date +%s%N)" > program"#,
    );
    let output = || {
        work.write("sum.c", SUM_IN_C);
        let ran = run(&work, &["test", "sum.c", "--json"]).exits(1);
        ran.each_test("mismatch")[0]["actual"].clone()
    };
    let first = output();
    assert!(first.is_string());
    assert_eq!(output(), first);
    run(&work, &["cache", "clear"]).exits(0).says("freed");
    assert_eq!(builds(&work), [""; 0]);
    assert_ne!(output(), first);
}

#[test]
fn a_changed_header_rebuilds() {
    let work = with_offset();
    run(&work, &["test", "sum.c"]).exits(0);
    work.write("lib/second.h", "#define OFFSET 1\n");
    run(&work, &["test", "sum.c"]).exits(1).says("got 4");
}

#[test]
fn a_changed_flag_rebuilds() {
    let work = with_offset();
    run(&work, &["test", "sum.c"]).exits(0);
    work.write(CONFIG, "[languages.c]\nflags = '-DOFFSET=1'\n");
    run(&work, &["test", "sum.c"]).exits(1).says("got 4");
}

#[test]
fn a_changed_compiler_rebuilds() {
    let work = with_offset();
    use_compiler(&work, "exec cc \"$@\"");
    run(&work, &["test", "sum.c"]).exits(0);
    use_compiler(&work, "exec cc -DOFFSET=1 \"$@\"");
    run(&work, &["test", "sum.c"]).exits(1).says("got 4");
}

#[test]
fn a_changed_library_rebuilds() {
    let work = with_offset();
    work.write(CONFIG, "[languages.c]\nlibraries = ['mine']\n")
        .write(".config/grader/mine/offset.h", "#define OFFSET 0\n")
        .write("lib/first.h", "#include <offset.h>\n");
    run(&work, &["test", "sum.c"]).exits(0);
    work.write(".config/grader/mine/offset.h", "#define OFFSET (1)\n");
    run(&work, &["test", "sum.c"]).exits(1).says("got 4");
}

#[test]
fn graders_that_build_one_source_at_once_share_the_result() {
    let work = Workspace::with_sums();
    work.write("sum.c", SUM_IN_C);
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| run(&work, &["test", "sum.c"]).exits(0));
        }
        scope.spawn(|| run(&work, &["cache", "clear"]).exits(0));
    });
    assert!(builds(&work).len() <= 1, "{:?}", builds(&work));
}

#[test]
fn a_build_that_was_killed_leaves_nothing_that_counts() {
    let work = Workspace::with_sums();
    work.write("sum.c", SUM_IN_C);
    use_compiler(&work, "echo half > program; sleep 2; exec cc \"$@\"");
    let mut grader = std::process::Command::new(env!("CARGO_BIN_EXE_grader"))
        .args(["test", "sum.c"])
        .current_dir(work.path(""))
        .env("XDG_CACHE_HOME", work.path(".cache"))
        .env("XDG_CONFIG_HOME", work.path(".config"))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    while builds(&work).is_empty() && grader.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(10));
    }
    grader.kill().unwrap();
    grader.wait().unwrap();
    // Makes the next trim due.
    let cache = std::fs::File::open(work.path(".cache/grader")).unwrap();
    cache.set_modified(std::time::UNIX_EPOCH).unwrap();
    run(&work, &["test", "sum.c"]).exits(0);
    assert_eq!(builds(&work).len(), 1, "{:?}", builds(&work));
}

#[test]
fn the_cache_stays_under_its_limit() {
    let work = Workspace::with_sums();
    work.write(CONFIG, "cache_limit = 1\n");
    for version in 0..4 {
        let padding = format!("# {version}\n").repeat(100_000);
        work.write(
            "big.sh",
            format!("read a b; echo $((a + b)); exit\n{padding}"),
        );
        run(&work, &["test", "big.sh"]).exits(0);
    }
    assert_eq!(builds(&work).len(), 2);
}

#[test]
fn a_compile_that_never_ends_is_a_compile_error_with_the_reason() {
    let work = Workspace::with_sums();
    let compile = "sh -c 'grep -q scanf *.c || exit 0; i=0; while [ $i -lt 50000000 ]; do i=$((i + 1)); done'";
    work.write("sum.c", SUM_IN_C).write(
        CONFIG,
        format!("[languages.c]\ncompile = \"{compile}\"\ncompile_time = '500ms'\n"),
    );
    let ran = run(&work, &["test", "sum.c"]).exits(1);
    ran.says("CE sum.c").says("time limit of 500 ms");
}

#[test]
fn of_a_megabyte_of_errors_the_first_are_shown() {
    let work = Workspace::with_sums();
    let errors = (1..=3000).map(|line| format!("#error number{line}x {}\n", "y".repeat(150)));
    work.write("bad.c", errors.collect::<String>());
    let ran = run(&work, &["test", "bad.c"]).exits(1);
    assert!(ran.out.lines().count() < 45, "{}", ran.out);
    ran.says("number1x");
    let ran = run(&work, &["test", "bad.c", "--json"]).exits(1);
    assert_eq!(ran.json()["submissions"][0]["verdict"], "CE");
    assert!(ran.out.len() < 100_000);
}

#[test]
fn a_source_past_the_size_limit_is_refused() {
    let work = Workspace::with_sums();
    let source = std::fs::File::create(work.path("huge.c")).unwrap();
    source.set_len(1 << 36).unwrap();
    run(&work, &["test", "huge.c"]).exits(2).says("64 MiB");
}

#[test]
#[ignore = "needs g++"]
fn the_precompiled_header_changes_no_result() {
    let work = Workspace::with_sums();
    run(&work, &["cache", "warm"]).exits(0);
    let headers = std::fs::read_dir(work.path(".cache/grader/headers")).unwrap();
    // With a JDK, the compiler's class archive lies here too.
    let is_header = |entry: &std::fs::DirEntry| entry.path().join("bits").is_dir();
    assert_eq!(headers.flatten().filter(is_header).count(), 1);
    let main = "#include <bits/stdc++.h>\nint main() { long a, b; std::cin >> a >> b; assert(a != 5); std::cout << a + b; }";
    work.write("checks.cpp", main)
        .write("does-not.cpp", format!("#define NDEBUG\n{main}"));
    run(&work, &["test", "checks.cpp"]).exits(1).says("a != 5");
    run(&work, &["test", "does-not.cpp"]).exits(0);
}

#[test]
fn a_toolchain_that_builds_nothing_is_not_a_compile_error() {
    let work = Workspace::with_sums();
    work.write("sum.c", SUM_IN_C).write(
        ".config/grader/config.toml",
        "[languages.c]\nflags = '-std=c177'",
    );
    let fault = "cannot build even an empty program";
    work.run(&["test", "sum.c"])
        .exits(3)
        .says(fault)
        .says("c177");
    work.run(&["doctor"]).exits(0).says(fault);
}

#[test]
fn a_missing_interpreter_is_not_a_crash() {
    let work = Workspace::with_sums();
    work.write("sum.x", "#!/usr/bin/env no-such-language\n");
    let ran = work.run(&["test", "sum.x"]);
    ran.exits(3)
        .says("`no-such-language`, which is not installed");
}

#[test]
fn an_executable_beside_the_source_is_no_header() {
    let work = Workspace::with_sums();
    work.write("sum.c", SUM_IN_C)
        .write("stdio.h", b"\x7fELF\x02");
    work.run(&["test", "sum.c", "--sandbox", "none"]).exits(0);
}
