//! `grader worker` and `grader grade --queue`, each test with a server of its own.

#[cfg(feature = "queue")]
mod admin;
#[cfg(feature = "queue")]
mod contest;
#[cfg(feature = "queue")]
mod failures;
#[cfg(feature = "queue")]
mod farm;
#[cfg(feature = "queue")]
mod grading;
#[cfg(feature = "queue")]
mod guards;
#[cfg(feature = "queue")]
mod relay;
#[cfg(feature = "queue")]
mod server;

#[cfg(not(feature = "queue"))]
#[test]
fn without_the_feature_both_commands_say_how_to_get_it() {
    let workspace = crate::support::Workspace::new();
    let worker: &[&str] = &["worker", "--queue", "nats://"];
    let grade: &[&str] = &["grade", "class", "--out", "out", "--queue", "nats://"];
    for args in [worker, grade] {
        let ran = workspace.run(args);
        assert_eq!(ran.code, 2, "{ran:#?}");
        assert!(ran.err.contains("--features queue"), "{ran:#?}");
    }
}

#[test]
fn a_url_in_the_wrong_place_is_repeated_without_its_password() {
    let ran = crate::support::Workspace::new().run(&["worker", "nats://ann:hunter2@judge.test"]);
    assert_eq!(ran.code, 2);
    assert!(ran.err.contains("'nats://judge.test'"), "{ran:#?}");
    assert!(!ran.err.contains("hunter2"), "{ran:#?}");
}
