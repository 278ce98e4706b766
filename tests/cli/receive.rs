//! `grader receive`, and cph's `.prob` files.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{SUM_IN_SHELL, Workspace};

const AS_EXTENSION: &str = "Origin: chrome-extension://abc\r\nContent-Type: application/json";

struct Receiver {
    child: Child,
    out: BufReader<ChildStdout>,
    address: String,
}

impl Receiver {
    fn start(work: &Workspace, args: &[&str]) -> Self {
        let mut child = Command::new(env!("CARGO_BIN_EXE_grader"))
            .args(["receive", "--port", "0"])
            .args(args)
            .current_dir(work.path(""))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut out = BufReader::new(child.stdout.take().unwrap());
        let mut line = String::new();
        out.read_line(&mut line).unwrap();
        let address = line.split(' ').nth(2).unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"), "{line}");
        Self {
            child,
            out,
            address,
        }
    }

    fn post(&self, headers: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let head = format!(
            "POST / HTTP/1.1\r\nHost: localhost\r\n{headers}\r\nContent-Length: {}",
            body.len()
        );
        stream
            .write_all(format!("{head}\r\n\r\n{body}").as_bytes())
            .unwrap();
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        String::from_utf8_lossy(&status[9..]).into_owned()
    }

    /// Returns the line that it prints.
    fn send(&mut self, problem: &Value) -> String {
        assert_eq!(self.post(AS_EXTENSION, &problem.to_string()), "200");
        let mut line = String::new();
        self.out.read_line(&mut line).unwrap();
        line
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn problem(name: &str) -> Value {
    json!({"name": name, "group": "Judge - Round 1", "url": "https://judge.example/1", "interactive": false,
           "memoryLimit": 128, "timeLimit": 7500, "testType": "single",
           "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "4 4\n", "output": "8\n"}],
           "input": {"type": "stdin"}, "output": {"type": "stdout"},
           "languages": {"java": {"mainClass": "Main", "taskClass": "Task"}}, "batch": {"id": "b", "size": 2}})
}

fn names_in(work: &Workspace, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(work.path(folder)).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn a_contest_becomes_folders_that_are_judged_with_their_limits_and_files() {
    let work = Workspace::new();
    let mut receiver = Receiver::start(&work, &["round", "--once"]);
    // A browser opens spare connections, and says nothing on them.
    let _idle = TcpStream::connect(&receiver.address).unwrap();
    let line = receiver.send(&problem("A. Ann's Sum"));
    assert_eq!(
        line,
        "received  round/a-anns-sum: 2 samples, 7.5 s, 128 MiB\n"
    );
    let mut with_files = problem("B. 两数之和");
    with_files["input"] = json!({"type": "file", "fileName": "sum.in"});
    with_files["output"] = json!({"type": "file", "fileName": "sum.out"});
    receiver.send(&with_files);
    assert!(receiver.child.wait().unwrap().success());

    let spec = fs::read_to_string(work.path("round/b-两数之和/problem.toml")).unwrap();
    insta::assert_snapshot!(spec);
    work.write("round/a-anns-sum/a.sh", SUM_IN_SHELL);
    let ran = work
        .run(&["test", "round/a-anns-sum/a.sh", "--json"])
        .exits(0);
    assert_eq!(ran.each_test("name"), ["sample/1", "sample/2"]);
    assert_eq!(ran.json()["submissions"][0]["limits"]["cpu_ms"], 7500);
    work.write("b.sh", "read a b < sum.in; echo $((a + b)) > sum.out");
    work.run(&["test", "-p", "round/b-两数之和", "b.sh"])
        .exits(0);
}

#[test]
fn nothing_is_overwritten_or_written_outside_the_folder() {
    let work = Workspace::new();
    work.write("in/sum", "mine").write("outside/keep", "");
    std::os::unix::fs::symlink(work.path("outside"), work.path("in/sum-2")).unwrap();
    let mut receiver = Receiver::start(&work, &["in"]);
    assert!(receiver.send(&problem("Sum")).contains("in/sum-3:"));
    assert!(receiver.send(&problem("Sum")).starts_with("kept"));
    work.write("in/sum-3/tests/sample/1.ans", "edited");
    assert!(receiver.send(&problem("Sum")).contains("in/sum-4:"));
    let mut sly = problem("../../outside/\u{1b}[31m\"\n[checker]");
    sly["url"] = json!("x\n[checker]\nprogram = 'a.sh'");
    receiver.send(&sly);
    receiver.send(&problem("Test"));

    let written = [
        "outside-31m-checker",
        "problem-test",
        "sum",
        "sum-2",
        "sum-3",
        "sum-4",
    ];
    assert_eq!(names_in(&work, "in"), written);
    assert_eq!(names_in(&work, "outside"), ["keep"]);
    assert_eq!(fs::read(work.path("in/sum")).unwrap(), b"mine");
    assert_eq!(
        fs::read(work.path("in/sum-3/tests/sample/1.ans")).unwrap(),
        b"edited"
    );
    work.write("a.sh", SUM_IN_SHELL);
    work.run(&["test", "-p", "in/outside-31m-checker", "a.sh"])
        .exits(0);
}

#[test]
fn what_a_page_could_send_writes_nothing_and_the_listener_goes_on() {
    let work = Workspace::new();
    let mut receiver = Receiver::start(&work, &["in"]);
    let body = problem("Sum").to_string();
    let from_page = "Origin: https://page.example\r\nContent-Type: application/json";
    assert_eq!(receiver.post(from_page, &body), "403");
    assert_eq!(receiver.post("Content-Type: text/plain", &body), "415");
    assert_eq!(receiver.post(AS_EXTENSION, "{\"name\": 1}"), "400");
    assert_eq!(names_in(&work, "in"), [""; 0]);

    let mut interactive = problem("Guess");
    (interactive["interactive"], interactive["timeLimit"]) = (json!(true), Value::Null);
    receiver.send(&interactive);
    assert_eq!(names_in(&work, "in/guess"), ["attachments", "problem.toml"]);
}

#[test]
fn the_tests_that_cph_saved_for_a_source_are_found() {
    let work = Workspace::new();
    let saved = |source: &str, answer: &str| {
        json!({"name": "Local: a", "url": "", "interactive": false, "memoryLimit": 1024, "timeLimit": 9000,
               "srcPath": work.path(source), "group": "local", "local": true,
               "tests": [{"id": 1, "input": "1 2", "output": answer}, {"id": 2, "input": "", "output": ""}]})
    };
    let file = |source: &str, hash: &str| format!(".cph/.{source}_{}.prob", hash.repeat(32));
    work.write("a.sh", SUM_IN_SHELL)
        .write(
            &file("a.sh", "0"),
            format!("\u{feff}{}", saved("a.sh", "3")),
        )
        .write(&file("b.sh", "0"), saved("b.sh", "4").to_string());
    let ran = work.run(&["test", "a.sh", "--json"]).exits(0);
    assert_eq!(ran.each_test("name"), ["sample/1"]);
    assert_eq!(ran.json()["submissions"][0]["limits"]["cpu_ms"], 9000);
    work.run(&["test", "a.sh", "-p", &file("b.sh", "0")])
        .exits(1);

    work.write(&file("a.sh", "1"), saved("moved/a.sh", "5").to_string());
    work.run(&["test", "a.sh"]).exits(0);

    let mut checked = saved("a.sh", "3");
    checked["customCheckerPath"] = json!("check.py");
    work.write(&file("a.sh", "0"), checked.to_string());
    work.run(&["test", "a.sh"]).exits(2).says("custom checker");
}
