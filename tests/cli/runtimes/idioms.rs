//! One program for each language holds all its idioms and crashes, so it is built once.

use std::fs;
use std::path::Path;

use crate::sandbox::rig::{Judged, Rig, at_each_level};

const IDIOMS: [&str; 9] = [
    "array",
    "objects",
    "recursion",
    "threads",
    "numbers",
    "input",
    "user",
    "judge",
    "files",
];

fn fixture(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/runtimes");
    fs::read_to_string(folder.join(name)).unwrap()
}

/// Each idiom is told to use three quarters of `mib`.
fn judge(rig: &Rig, args: &[&str], idioms: &[&str], mib: u32) -> Judged {
    let inputs = Vec::from_iter(idioms.iter().map(|name| format!("{name} {}", mib * 3 / 4)));
    let mut command = rig.inputs(&inputs).test_command(args);
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache");
    command
        .args(["--memory-limit", &mib.to_string()])
        .env("HOME", std::env::home_dir().unwrap())
        .env("XDG_CACHE_HOME", cache);
    Judged::by(command)
}

/// `more` has the language's own idioms, with what each must give.
fn assert_language(file: &str, language: &str, more: &[(&str, &str)]) {
    let crashes = [
        ("throw", "RE crash"),
        ("mention", "RE crash"),
        ("hoard", "MLE memory"),
    ];
    let cases = [&crashes[..], &IDIOMS.map(|idiom| (idiom, "yes")), more].concat();
    let idioms = Vec::from_iter(cases.iter().map(|(idiom, _)| *idiom));
    let args = [file, "--language", language];
    at_each_level(|rig| {
        if !rig.confines() {
            return;
        }
        let judged = judge(rig.write(file, fixture(file)), &args, &idioms, 256);
        let said = judged.said();
        let results = idioms.iter().copied().zip(said.iter().map(String::as_str));
        assert_eq!(Vec::from_iter(results), cases);
        let headline = judged.report(0).lines().next().unwrap();
        assert!(headline.contains("the message"), "{headline}");
    });
    // PyPy's own 25 MiB leave no room for three quarters of the smaller limit.
    if language == "pypy" {
        return;
    }
    let rig = Rig::strongest();
    let small = judge(rig.write(file, fixture(file)), &args, &IDIOMS[..2], 128);
    assert_eq!(small.said(), ["yes"; 2]);
}

#[test]
#[ignore = "needs g++"]
fn cpp() {
    assert_language("main.cpp", "cpp", &[("giant", "MLE memory")]);
}

#[test]
fn rust() {
    assert_language("main.rs", "rust", &[("giant", "MLE memory")]);
}

const PYTHON: [(&str, &str); 3] = [("pool", "yes"), ("table", "yes"), ("giant", "MLE memory")];

#[test]
#[ignore = "needs python3"]
fn python() {
    assert_language("main.py", "python", &PYTHON);
}

#[test]
#[ignore = "needs pypy3"]
fn pypy() {
    assert_language("main.py", "pypy", &PYTHON);
}

#[test]
#[ignore = "needs a JDK"]
fn java() {
    assert_language("Main.java", "java", &[]);
}

#[test]
#[ignore = "needs kotlinc"]
fn kotlin() {
    assert_language("main.kt", "kotlin", &[]);
}

#[test]
#[ignore = "needs node"]
fn javascript() {
    assert_language("main.js", "javascript", &[]);
}

#[test]
#[ignore = "needs go"]
fn go() {
    assert_language("main.go", "go", &[]);
    let rig = Rig::strongest();
    let with_table = fixture("main.go").replace("table [0]", "table [(180 << 20) / 24]");
    let judged = judge(
        rig.write("main.go", with_table),
        &["main.go"],
        &["global"],
        256,
    );
    assert_eq!(judged.said(), ["yes"]);
}

#[test]
#[ignore = "needs mcs"]
fn csharp() {
    assert_language("Main.cs", "csharp", &[]);
}

#[test]
#[ignore = "needs ghc"]
fn haskell() {
    assert_language("main.hs", "haskell", &[("giant", "MLE memory")]);
}

#[test]
#[ignore = "needs ruby"]
fn ruby() {
    assert_language("main.rb", "ruby", &[("giant", "MLE memory")]);
}

#[test]
#[ignore = "needs fpc"]
fn pascal() {
    assert_language("main.pas", "pascal", &[("giant", "MLE memory")]);
}

#[test]
#[ignore = "needs tsc"]
fn typescript() {
    assert_language("main.ts", "typescript", &[]);
}

#[test]
fn shell() {
    at_each_level(|rig| {
        let inputs = [
            "ulimit -s unlimited",
            "[ \"$(whoami)\" = \"$USER\" ] && [ \"$ONLINE_JUDGE\" ]",
            "mkdir -p /tmp/a/b && echo 7 > /tmp/a/b/c && mv /tmp/a/b/c /tmp/d && rm -r /tmp/a && [ -s /tmp/d ]",
            "cd /tmp && echo 7 > notes && grep -q 7 /tmp/notes && ls | grep -q notes",
            "file=$(mktemp) && seq 3 > \"$file\" && cp \"$file\" copy && cmp <(seq 3) copy",
            "grep -q VmRSS /proc/self/status /proc/$$/status && [ \"$(nproc)\" -gt 0 ] && ls /proc/self/fd > /dev/null",
        ];
        if rig.confines() {
            rig.write("main.sh", "read -r line; eval \"$line\" && echo yes\n");
            let said = rig.inputs(&inputs).judge_with(&["main.sh"]).said();
            assert_eq!(said, ["yes"; 6]);
        }
    });
}
