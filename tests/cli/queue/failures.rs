//! Each submission is counted exactly once, whatever dies.

use rustix::process::Signal;

use super::admin::{BLOBS, JOBS, RESULTS};
use super::farm::{Farm, RIGHT, accepted_by, slow};
use super::relay::Relay;

#[test]
#[ignore = "needs nats-server"]
fn the_job_of_a_killed_worker_goes_to_another() {
    let farm = Farm::new();
    farm.enrol(1, &slow(3));
    let (mut grade, admin) = (farm.grade("out"), farm.admin());
    admin.hurry(1);
    let mut doomed = farm.worker("doomed", 1);
    admin.wait_for_deliveries(1);
    doomed.kill();
    let _heir = farm.worker("heir", 1);
    grade.ends_with(0);
    farm.assert_all_accepted("out", 1);
    assert_eq!(farm.results("out")["s0"]["worker"], "heir");
}

#[test]
#[ignore = "needs nats-server"]
fn ctrl_c_hands_a_workers_job_back() {
    let farm = Farm::new();
    farm.enrol(1, &slow(3));
    let (mut grade, admin) = (farm.grade("out"), farm.admin());
    let mut stopped = farm.worker("stopped", 1);
    admin.wait_for_deliveries(1);
    stopped.signal(Signal::INT);
    assert!(stopped.ends_with(130).contains("handed a job back"));
    let _heir = farm.worker("heir", 1);
    grade.ends_with(0);
    farm.assert_all_accepted("out", 1);
}

fn restart_the_server(keep_store: bool) {
    let mut farm = Farm::new();
    let relay = Relay::to(Some(farm.server.port));
    farm.url = relay.url();
    farm.enrol(5, &slow(1));
    let (worker, mut grade) = (farm.worker("w", 1), farm.grade("out"));
    farm.admin().wait_for_deliveries(2);
    relay.point_at(None);
    farm.server.restart(keep_store);
    grade.wait_to_say("lost the queue");
    worker.wait_to_say("lost the queue");
    relay.point_at(Some(farm.server.port));
    grade.ends_with(0);
    farm.assert_all_accepted("out", 5);
    if keep_store {
        assert_eq!(farm.admin().count(RESULTS), 5);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_run_outlives_a_killed_server() {
    restart_the_server(true);
}

#[test]
#[ignore = "needs nats-server"]
fn a_run_outlives_a_server_that_loses_its_store() {
    restart_the_server(false);
}

#[test]
#[ignore = "needs nats-server"]
fn a_killed_grade_takes_up_the_jobs_that_it_left() {
    let farm = Farm::new();
    farm.enrol(4, &slow(1));
    let admin = farm.admin();
    let mut grade = farm.grade("out");
    admin.wait_for_count(JOBS, 4);
    let mut first = farm.worker("first", 1);
    admin.wait_for_deliveries(2);
    grade.kill();
    // Some answers are counted, one comes while nobody listens, and the other jobs still wait.
    first.signal(Signal::TERM);
    first.ends_with(0);

    let mut grade = farm.grade("out");
    let second = farm.worker("second", 1);
    grade.ends_with(0);
    farm.assert_all_accepted("out", 4);
    assert_eq!(accepted_by(&[&first, &second]), 4);
    assert_eq!(admin.count(RESULTS), 4);
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_that_two_workers_judge_counts_once() {
    let farm = Farm::new();
    farm.enrol(1, &slow(3));
    let (mut grade, admin) = (farm.grade("out"), farm.admin());
    admin.hurry(1);
    let (subject, job) = admin.message(JOBS, 1);
    let mut frozen = farm.worker("frozen", 1);
    let is_building = || farm.files.path("frozen/cache/grader/builds").exists();
    super::server::wait_for(|| frozen.log(), || is_building().then_some(()));
    frozen.signal(Signal::STOP);
    let mut other = farm.worker("other", 1);
    admin.wait_for_deliveries(2);

    // Both answers wait for `grade`, which reads them together.
    grade.signal(Signal::STOP);
    admin.wait_for_count(JOBS, 0);
    other.kill();
    frozen.signal(Signal::CONT);
    frozen.wait_to_say("AC ");
    admin.publish(&subject, job);
    frozen.wait_to_say("skipped a job that has its answer");
    grade.signal(Signal::CONT);

    grade.ends_with(0);
    farm.assert_all_accepted("out", 1);
    assert_eq!(farm.results("out")["s0"]["worker"], "other");
    assert_eq!(accepted_by(&[&frozen, &other]), 2);
    assert_eq!(admin.count(RESULTS), 1);
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_whose_workers_keep_dying_ends_as_a_judge_error() {
    let farm = Farm::new();
    farm.enrol(1, &slow(20));
    let (mut grade, admin) = (farm.grade("out"), farm.admin());
    admin.hurry(1);
    for attempt in 1..=4 {
        let _doomed = farm.worker("doomed", 1);
        admin.wait_for_deliveries(attempt);
    }
    let _survivor = farm.worker("survivor", 1);
    grade.ends_with(3);
    let record = &farm.results("out")["s0"];
    assert_eq!(record["verdict"], "JE");
    assert_eq!(record["max_score"], 100);
    let message: &str = record["message"].as_str().unwrap();
    assert!(message.contains("after 4 tries"), "{message}");
    admin.wait_for_count(JOBS, 0);
}

#[test]
#[ignore = "needs nats-server"]
fn a_job_under_suspicion_has_its_worker_to_itself() {
    let farm = Farm::new();
    farm.enrol(2, &slow(3));
    let (mut grade, admin) = (farm.grade("out"), farm.admin());
    admin.hurry(2);
    for deliveries in [2, 4] {
        let _doomed = farm.worker("doomed", 2);
        admin.wait_for_deliveries(deliveries);
    }
    let _careful = farm.worker("careful", 2);
    admin.wait_for_deliveries(6);
    assert!(admin.count(RESULTS) > 0, "it took both jobs at once");
    grade.ends_with(0);
    farm.assert_all_accepted("out", 2);
}

#[test]
#[ignore = "needs nats-server"]
fn blobs_that_have_expired_or_are_damaged_are_sent_again() {
    let farm = Farm::new();
    farm.enrol(3, RIGHT);
    let (mut grade, admin) = (farm.grade("out"), farm.admin());
    admin.wait_for_count(JOBS, 3);
    admin.keep_for(BLOBS, 1);
    admin.wait_for_count(BLOBS, 0);
    admin.keep_for(BLOBS, 3600);
    admin.put_blob(&blake3::hash(b"3\n").to_string(), b"9\n");
    let worker = farm.worker("w", 2);
    grade.ends_with(0);
    farm.assert_all_accepted("out", 3);
    assert!(worker.log().contains("has expired or is damaged"));
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_that_cannot_write_its_cache_leaves_the_job_to_another() {
    let farm = Farm::new();
    farm.enrol(1, RIGHT);
    farm.files.write("broken/cache/grader", "not a folder");
    let (mut broken, mut grade) = (farm.worker("broken", 8), farm.grade("out"));
    broken.wait_to_say("handed a job back: cannot store the files");
    broken.signal(Signal::TERM);
    broken.ends_with(0);
    let _sound = farm.worker("sound", 1);
    grade.ends_with(0);
    farm.assert_all_accepted("out", 1);
}

#[test]
#[ignore = "needs nats-server"]
fn a_server_that_cannot_serve_is_named_with_the_cure() {
    let mut farm = Farm::with_settings("jetstream: false");
    farm.enrol(1, RIGHT);
    let log: String = farm.start(&mut farm.worker_command("w", 1)).ends_with(3);
    assert!(log.contains("start it as `nats-server -js`"), "{log}");

    farm.url = Relay::to(None).url();
    let log: String = farm.grade("out").ends_with(3);
    assert!(
        log.contains(&format!("cannot connect to {}", farm.url)),
        "{log}"
    );

    let farm = Farm::with_settings("jetstream { store_dir: STORE, max_file_store: 1MB }");
    farm.enrol(1, RIGHT);
    (farm.files).write("sum/tests/secret/2.in", " ".repeat(3_000_000));
    let log: String = farm.grade("out").ends_with(3);
    assert!(log.contains("needs more room"), "{log}");
}

#[test]
#[ignore = "needs nats-server"]
fn a_test_that_changes_under_a_run_is_never_judged_with() {
    let farm = Farm::new();
    farm.enrol(1, RIGHT);
    let (mut grade, admin) = (farm.grade("out"), farm.admin());
    admin.wait_for_count(JOBS, 1);
    farm.files.write("sum/tests/sample/1.ans", "9\n");
    admin.put_blob(&blake3::hash(b"3\n").to_string(), b"9\n");
    let _worker = farm.worker("w", 1);
    assert!(grade.ends_with(3).contains("has a test changed"));
    assert_eq!(farm.results("out")["s0"]["verdict"], "JE");
}

#[test]
#[ignore = "needs nats-server"]
fn a_stopped_run_leaves_only_a_few_jobs_behind() {
    let farm = Farm::new();
    farm.enrol(100, RIGHT);
    let mut grade = farm.grade("out");
    grade.wait_to_say("no worker with c is there to take 100 submissions");
    grade.signal(Signal::INT);
    assert!(grade.ends_with(130).contains("the same command goes on"));
    assert_eq!(farm.admin().count(JOBS), 32);
}

#[test]
#[ignore = "needs nats-server"]
fn a_test_that_is_damaged_in_a_workers_cache_is_fetched_again() {
    let farm = Farm::new();
    farm.enrol(3, RIGHT);
    let worker = farm.worker("w", 2);
    farm.grade("first").ends_with(0);
    let cached = |text: &str| {
        let name = blake3::hash(text.as_bytes()).to_string();
        let mut files = walkdir::WalkDir::new(farm.files.path("w"))
            .into_iter()
            .flatten();
        files
            .find(|file| file.file_name() == &*name)
            .unwrap()
            .into_path()
    };
    std::fs::write(cached("4\n"), "5\n").unwrap();
    farm.grade("second").ends_with(0);
    farm.assert_all_accepted("second", 3);
    worker.wait_to_say("a cached test was damaged");

    std::fs::remove_dir_all(cached("1 2\n").parent().unwrap()).unwrap();
    farm.grade("third").ends_with(0);
    farm.assert_all_accepted("third", 3);
}

#[test]
#[ignore = "needs nats-server"]
fn an_account_may_require_each_stream_to_state_its_size() {
    let farm = |server: &str, account: &str| {
        let farm = Farm::with_settings(&format!(
            "jetstream {{ store_dir: STORE, max_file: {server} }}
            accounts {{ A {{ jetstream {{ max_bytes_required: true, {account} }}, users [{{user: a, password: a}}] }} }}
            no_auth_user: a"
        ));
        farm.enrol(2, RIGHT);
        farm
    };
    for account in ["max_file: 64M", "max_file: 64M, disk_max_stream_bytes: 2M"] {
        let farm = farm("100M", account);
        let _worker = farm.worker("w", 1);
        farm.grade("out").ends_with(0);
        farm.assert_all_accepted("out", 2);
    }
    let log = farm("10M", "max_streams: 9").grade("out").ends_with(3);
    assert!(log.contains("max_file"), "{log}");
}
