//! A temporary folder to run the command in.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use tempfile::TempDir;

pub struct Workspace {
    folder: TempDir,
    cache: TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Workspace {
    pub fn new() -> Self {
        let work = Self {
            folder: TempDir::new().unwrap(),
            cache: TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap(),
        };
        work.share_builds_with(work.cache());
        work
    }

    pub fn cache(&self) -> &Path {
        self.cache.path()
    }

    /// Tests share their builds, which are slow to make, but never a run: each must do its own.
    pub fn share_builds_with(&self, cache: &Path) {
        fs::create_dir(cache.join("grader")).unwrap();
        for kind in ["builds", "compilers", "headers", "tools"] {
            let shared = Path::new(env!("CARGO_TARGET_TMPDIR"))
                .join("cache/grader")
                .join(kind);
            fs::create_dir_all(&shared).unwrap();
            std::os::unix::fs::symlink(shared, cache.join("grader").join(kind)).unwrap();
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grader"));
        command
            .args(args)
            .current_dir(self.folder.path())
            .env("XDG_CACHE_HOME", self.cache())
            .env("XDG_CONFIG_HOME", self.path(".config"))
            .env("COLUMNS", "100")
            .env_remove("CLICOLOR_FORCE")
            .env_remove("GITHUB_ACTIONS");
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

/// Solves the problem of [`Workspace::with_sums`].
pub const SUM_IN_SHELL: &str = "read a b; echo $((a + b))\n";

pub const SUM_IN_C: &str = r#"#include <stdio.h>
int main(void) { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\n", a + b); }
"#;

impl Workspace {
    /// A problem of three tests that asks for the sum of two numbers, with a right `sum.sh`.
    pub fn with_sums() -> Self {
        let work = Self::new();
        for (name, input, answer) in [
            ("sample/1", "1 2\n", "3\n"),
            ("secret/big", "2000000000 2000000000\n", "4000000000\n"),
            ("secret/negative", "5 -7\n", "-2\n"),
        ] {
            work.write(&format!("tests/{name}.in"), input)
                .write(&format!("tests/{name}.ans"), answer);
        }
        work.write("problem.toml", "[limits]\ntime = 10\n")
            .write("sum.sh", SUM_IN_SHELL);
        work
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.out, self.err);
        self
    }

    /// On either stream, wherever lines were wrapped.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let flat = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let said = format!("{}\n{}", self.out, self.err);
        assert!(
            flat(&said).contains(&flat(words)),
            "no {words:?} in\n{said}"
        );
        self
    }

    /// One field of each test of the first submission in the JSON.
    pub fn each_test(&self, field: &str) -> Vec<serde_json::Value> {
        let tests = self.json()["submissions"][0]["tests"].clone();
        let tests = tests.as_array().unwrap().iter();
        tests.map(|test| test[field].clone()).collect()
    }

    /// Standard output without what changes from run to run, for a snapshot.
    pub fn steady(&self) -> String {
        let changing = [
            (r" +[\d.]+ m?s +[\d.]+ [KMG]iB", "  [time] [memory]"),
            (r"slowest [\d.]+ m?s", "slowest [time]"),
            (r"most memory [\d.]+ [KMG]iB", "most memory [memory]"),
            (r"sandbox (full|landlock|none)", "sandbox [level]"),
            (r"\.tmp\w{6}", "[folder]"),
        ];
        changing.iter().fold(self.out.clone(), |text, (from, to)| {
            let pattern = regex::Regex::new(from).unwrap();
            pattern.replace_all(&text, *to).into_owned()
        })
    }
}
