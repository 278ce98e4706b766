//! Logins, TLS, and jobs and submissions that are not what they should be.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::admin::{JOBS, RESULTS};
use super::farm::{Farm, RIGHT};

const PASSWORD: &str = "correct/horse#9";

/// Right only if it finds no password, and cannot connect to the test's server.
const CURIOUS: &str = r#"#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
int main() {
    struct sockaddr_in queue = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
    int line = socket(AF_INET, SOCK_STREAM, 0), a, b;
    if (connect(line, (struct sockaddr *)&queue, sizeof queue) == 0) printf("connected,");
    if (getenv("NATS_PASSWORD")) printf("told,");
    scanf("%d %d", &a, &b);
    printf("%d\n", a + b);
}
"#;

fn guarded_farm() -> Farm {
    Farm::with_settings(&format!(
        "authorization {{ user: ann, password: {PASSWORD:?}, timeout: 60 }}"
    ))
}

#[test]
#[ignore = "needs nats-server"]
fn a_password_logs_in_and_is_written_nowhere() {
    let mut farm = guarded_farm();
    farm.enrol(1, RIGHT);
    let mut command: Command = farm.worker_command("w", 1);
    let _worker = farm.start(command.envs([("NATS_USER", "ann"), ("NATS_PASSWORD", PASSWORD)]));
    let plain: String = farm.url.clone();
    farm.url = plain.replace("//", &format!("//ann:{PASSWORD}@"));
    farm.grade("out").ends_with(0);
    farm.assert_all_accepted("out", 1);

    farm.url = plain.replace("//", "//ann:wrong-horse@");
    assert!(farm.grade("other").ends_with(2).contains("check the login"));
    farm.start(&mut farm.worker_command("w", 1)).ends_with(2);

    let files = walkdir::WalkDir::new(farm.files.path("")).into_iter();
    for file in files.flatten().filter(|file| file.file_type().is_file()) {
        let text: Vec<u8> = fs::read(file.path()).unwrap();
        assert_eq!(memchr::memmem::find(&text, b"horse"), None, "{file:?}");
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_submission_reaches_neither_the_queue_nor_its_password() {
    let mut farm = guarded_farm();
    farm.enrol(1, &CURIOUS.replace("PORT", &farm.server.port.to_string()));
    let login = [("NATS_USER", "ann"), ("NATS_PASSWORD", PASSWORD)];
    // Unconfined, it does both, which shows that it would notice.
    for (level, first_word) in [
        ("auto", Value::Null),
        ("landlock", Value::Null),
        ("none", json!("connected,told,3")),
    ] {
        let mut command: Command = farm.worker_command("w", 1);
        let _worker = farm.start(command.args(["--sandbox", level]).envs(login));
        (farm.start(farm.grade_command(level).envs(login))).ends_with(0);
        let record: &Value = &farm.results(level)["s0"];
        assert_eq!(record["tests"][0]["mismatch"]["actual"], first_word);
    }
    farm.assert_all_accepted("auto", 1);
    farm.assert_all_accepted("landlock", 1);

    farm.url = farm.url.replace("//", &format!("//ann:{PASSWORD}@"));
    let mut exposed = farm.start(farm.worker_command("w", 1).args(["--sandbox", "landlock"]));
    assert!(exposed.ends_with(2).contains("can read this command line"));
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn tls_checks_both_ends_and_the_key_is_hidden_from_submissions() {
    let keys = tempfile::tempdir().unwrap();
    let path = |name: &str| keys.path().join(name).display().to_string();
    for (name, more) in [
        ("ca", ""),
        (
            "own",
            "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
        ),
    ] {
        let args: String = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN={name} \
             -keyout {name}.key -out {name}.pem {more}"
        );
        let mut openssl = Command::new("openssl");
        openssl.args(args.split_whitespace()).current_dir(&keys);
        let output = openssl.output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    let (ca, certificate, key) = (path("ca.pem"), path("own.pem"), path("own.key"));
    let mut farm = Farm::with_settings(&format!(
        "tls {{ cert_file: {certificate:?}, key_file: {key:?}, ca_file: {ca:?}, verify: true, timeout: 60 }}"
    ));
    farm.url = farm.url.replace("nats:", "tls:");
    // The folder of the keys is one that programs may read, as all of /usr is.
    let config: String = format!("[languages.c]\nreads = [{:?}]\n", keys.path());
    farm.files.write("w/config/grader/config.toml", config);
    let peek: String = format!(
        "if (fopen({key:?}, \"r\") || !fopen({:?}, \"r\")) return 1; scanf",
        path("ca.key")
    );
    farm.enrol(1, &RIGHT.replace("scanf", &peek));

    assert!(farm.grade("out").ends_with(2).contains("check NATS_CA"));
    let mut anonymous = farm.start(farm.grade_command("out").env("NATS_CA", &ca));
    assert!(anonymous.ends_with(2).contains("NATS_CERT"));
    let files = [
        ("NATS_CA", ca),
        ("NATS_CERT", certificate),
        ("NATS_KEY", key),
    ];
    let worker = farm.start(farm.worker_command("w", 1).envs(files.clone()));
    worker.wait_to_say("takes jobs from");
    let log: String = (farm.start(farm.grade_command("out").envs(files))).ends_with(0);
    farm.assert_all_accepted("out", 1);
    assert!(
        log.contains("the worker w has other settings for c"),
        "{log}"
    );
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_refuses_jobs_that_it_cannot_trust_and_goes_on() {
    let farm = Farm::new();
    farm.enrol(1, RIGHT);
    let (mut grade, admin) = (farm.grade("out"), farm.admin());
    admin.wait_for_count(JOBS, 1);
    let (subject, sound) = admin.message(JOBS, 1);
    let with = |key: &str, value: &str| {
        let mut job: Value = sound.clone();
        job[key] = json!(value);
        job.to_string()
    };
    let outside: String = farm.files.path("outside.c").display().to_string();
    let source_named = |name: &str| {
        // Each path is encoded after its length, which fits one byte.
        let encoded = |path: &str| [&[path.len() as u8], path.as_bytes()].concat();
        let mut source = admin.blob(sound["source"].as_str().unwrap());
        let at = memchr::memmem::rfind(&source, &encoded("s0.c")).unwrap();
        source.splice(at..at + encoded("s0.c").len(), encoded(name));
        let hash: String = blake3::hash(&source).to_string();
        admin.put_blob(&hash, &source);
        with("source", &hash)
    };
    let cases = [
        (with("version", "99.0.0"), "is from grader 99.0.0"),
        ("\u{1b}[2J".into(), "is malformed"),
        (with("source", "../../../outside.c"), "is malformed"),
        (
            with("problem", sound["source"].as_str().unwrap()),
            "malformed problem",
        ),
        (source_named(&outside), "not a path inside"),
        (
            source_named("../../../../../outside.c"),
            "not a path inside",
        ),
    ];
    for (index, (job, _)) in cases.iter().enumerate() {
        admin.publish(&format!("{subject}{index}"), job);
    }
    let mut worker = farm.worker("w", 1);
    grade.ends_with(0);
    admin.wait_for_count(JOBS, 0);

    farm.assert_all_accepted("out", 1);
    for ((_, reason), sequence) in cases.iter().zip(2..) {
        let (_, answer) = admin.message(RESULTS, sequence);
        let said: Option<&str> = answer["outcome"]["failed"].as_str();
        assert!(said.is_some_and(|said| said.contains(reason)), "{answer}");
    }
    assert!(worker.is_running());
    assert!(!farm.files.path("outside.c").exists());
}

#[test]
#[ignore = "needs nats-server"]
fn a_sender_with_no_sandbox_still_sends_nothing_of_a_neighbours() {
    let farm = Farm::new();
    farm.enrol(1, RIGHT);
    farm.files.write("class/copier.c", "#include \"s0.c\"\n");
    let _worker = farm.worker("w", 1);
    (farm.start(farm.grade_command("out").args(["--sandbox", "none"]))).ends_with(0);
    assert_eq!(farm.results("out")["copier"]["verdict"], "CE");
    assert_eq!(farm.results("out")["s0"]["verdict"], "AC");
}
