//! Choosing a level on machines that lack something, which `container.c` imitates.

use std::process::Command;

use serde_json::Value;

use super::rig::{Executable, Rig, at_each_level, everywhere, output_of};
use crate::support::Ran;

/// Runs the command where the named features are taken away.
fn without(rig: &Rig, features: &str, args: &[&str]) -> Ran {
    if !rig.path("container").exists() {
        rig.install("container", &Executable::of(r#"#include "container.c""#));
        rig.inputs(&[""]).write("main.sh", "(echo yes) | cat\n");
    }
    let mut command: Command = rig.as_user(rig.path("container"));
    command
        .args([features, env!("CARGO_BIN_EXE_grader")])
        .args(args);
    output_of(command)
}

const TEST: [&str; 5] = ["test", "-p", "problem", "main.sh", "--json"];

fn level_of(ran: &Ran) -> Value {
    assert_eq!(ran.code, 0, "{ran:#?}");
    ran.json()["submissions"][0]["sandbox"].clone()
}

#[test]
fn each_level_that_the_kernel_offers_starts_and_is_recorded() {
    everywhere(|rig| {
        rig.write("main.sh", "echo yes\n");
        let judged = rig.inputs(&[""]).judge_with(&["main.sh"]);
        judged.assert_accepted();
        assert_eq!(judged.0["sandbox"], rig.level);
    });
}

#[test]
fn auto_takes_the_strongest_level_and_warns_only_of_none() {
    at_each_level(|rig| {
        let features: &str = match rig.level {
            "full" => "",
            "landlock" => "namespaces",
            _ => "namespaces landlock",
        };
        let ran: Ran = without(rig, features, &TEST);
        assert_eq!(level_of(&ran), rig.level);
        assert_eq!(
            ran.err.contains("programs run unconfined"),
            !rig.confines(),
            "{ran:#?}"
        );
    });
}

#[test]
fn a_level_that_cannot_be_had_is_the_judges_failure() {
    let rig = Rig::strongest();
    for (level, reason) in [
        ("full", "user namespaces are blocked"),
        ("landlock", "Landlock is not enabled"),
    ] {
        let ran: Ran = without(
            &rig,
            "namespaces landlock",
            &[&TEST[..], &["--sandbox", level]].concat(),
        );
        assert_eq!((ran.code, ran.out.as_str()), (3, ""), "{ran:#?}");
        assert!(ran.err.contains(reason), "{ran:#?}");
    }
}

#[test]
fn a_container_that_vets_system_calls_costs_only_what_doctor_names() {
    at_each_level(|rig| {
        let gaps = |features: &str| -> Vec<String> {
            let checkup: Value =
                without(rig, features, &["doctor", "--json", "--sandbox", rig.level]).json();
            let missing = checkup["protections"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|check| check["ok"] == false);
            missing
                .map(|check| check["name"].as_str().unwrap().to_owned())
                .collect()
        };
        let ran: Ran = without(
            rig,
            "listener",
            &[&TEST[..], &["--sandbox", rig.level]].concat(),
        );
        assert_eq!(level_of(&ran), rig.level);
        let (usual, contained) = (gaps(""), gaps("listener"));
        match rig.level {
            "full" => assert_eq!(usual, [""; 0]),
            "landlock" => assert_eq!(usual, ["disk"]),
            _ => assert!(usual.contains(&"reading".into())),
        }
        assert!(contained.contains(&"accounting".into()), "{contained:?}");
    });
}

#[test]
fn a_class_is_graded_unconfined_only_when_that_is_asked_for() {
    let rig = Rig::strongest();
    rig.write("class/alice.sh", "echo yes\n");
    rig.inputs(&[""]);
    let grade = ["grade", "-p", "problem", "class", "--out", "out"];
    let refused: Ran = without(&rig, "namespaces landlock", &grade);
    refused.exits(3).says("add --sandbox none");
    let trusting = [&grade[..], &["--sandbox", "none", "--json"]].concat();
    assert_eq!(
        level_of(&without(&rig, "namespaces landlock", &trusting)),
        "none"
    );
}

#[test]
#[cfg(feature = "queue")]
fn a_queue_worker_does_not_fall_back_to_no_sandbox() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url: String = format!("nats://{}", listener.local_addr().unwrap());
    let args = ["worker", "--queue", &url];
    let ran: Ran = without(&Rig::strongest(), "namespaces landlock", &args);
    assert_eq!(ran.code, 3, "{ran:#?}");
    assert!(ran.err.contains("add --sandbox none"), "{ran:#?}");
}

#[test]
fn a_root_that_cannot_become_another_user_runs_programs_without_capabilities() {
    at_each_level(|rig| {
        if !rig.confines() {
            return;
        }
        let checkup: Value =
            without(rig, "ids", &["doctor", "--json", "--sandbox", rig.level]).json();
        let mut checks = checkup["protections"].as_array().unwrap().iter();
        let processes: &Value = checks.find(|check| check["name"] == "processes").unwrap();
        assert_eq!(processes["ok"], !rustix::process::geteuid().is_root());

        let answer: String = rig.at("problem/tests/1.ans");
        rig.write(
            "main.sh",
            format!("cat {answer}; grep -q '^CapPrm:.0*$' /proc/self/status && echo yes\n"),
        );
        let ran: Ran = without(rig, "ids", &[&TEST[..], &["--sandbox", rig.level]].concat());
        assert_eq!(level_of(&ran), rig.level);
    });
}
