//! Packages and feeds of every version, and the standings by their recorded verdicts.

use serde_json::{Value, json};

use super::Finals;
use crate::support::{Ran, Workspace};

const STANDINGS: [&str; 3] = ["1 bob 2 100", "2 ann 1 50", "3 cat 0 0"];

fn finals() -> Finals {
    let mut finals = Finals::new();
    for attempt in [
        "cat sum -0:00:01 AC",
        "ann sum 0:05:00 CE",
        "ann sum 0:10:00 WA",
        "ann sum 0:20:00 JE",
        "ann sum 0:30:59.999 AC",
        "ann sum 0:35:00 WA",
        "bob sum 0:40:00 AC",
        "ann product 0:50:00 TLE",
        "bob product 1:00:00 AC",
        "cat product 1:50:00",
        "cat sum 2:00:00 AC",
    ] {
        finals.record(attempt);
    }
    finals
}

/// `event` makes a line of an endpoint's name and one of its objects.
fn feed(finals: &Finals, event: impl Fn(&str, &Value) -> Value) -> String {
    let mut lines = String::new();
    for (name, content) in finals.endpoints.as_object().unwrap() {
        let one = vec![content.clone()];
        for object in content.as_array().unwrap_or(&one) {
            lines += &format!("{}\n", event(name, object));
        }
    }
    lines
}

fn modern(name: &str, object: &Value) -> Value {
    json!({"type": name, "id": object["id"], "data": object, "token": "t"})
}

fn official(work: &Workspace, path: &str) -> Ran {
    work.run(&["contest", path, "--official", "--json"])
}

fn scoreboard(finals: &Finals) -> Value {
    serde_json::from_str(&finals.work.text_of("out/scoreboard.json")).unwrap()
}

#[test]
fn the_standings_follow_the_icpc_rules() {
    let finals = finals();
    let ran = finals.official();
    assert_eq!(ran.ranks(), STANDINGS);
    assert_eq!((ran.differences().len(), &ran.err[..]), (0, ""));
    let ann = json!({"rank": 2, "team_id": "ann",
        "score": {"num_solved": 1, "total_time": 50, "time": 30},
        "problems": [
            {"problem_id": "sum", "num_judged": 3, "num_pending": 1, "solved": true, "time": 30},
            {"problem_id": "product", "num_judged": 1, "num_pending": 0, "solved": false}]});
    assert_eq!(scoreboard(&finals)["rows"][1], ann);
    assert_eq!(scoreboard(&finals)["time"], "2025-03-02T12:00:00.000Z");
    let shown = finals.work.run(&["contest", "finals", "--official"]);
    insta::assert_snapshot!(shown.exits(0).out);
}

#[test]
fn the_last_solve_breaks_a_tie_and_equal_teams_share_a_rank() {
    let mut finals = Finals::new();
    finals.push("teams", json!({"id": "zed", "name": "Álpha"}));
    for attempt in [
        "ann sum 0:30:00 AC",
        "bob sum 0:01:00 WA",
        "bob sum 0:10:00 AC",
        "zed sum 0:02:00 RTE",
        "zed sum 0:10:59 AC",
    ] {
        finals.record(attempt);
    }
    let wanted = ["1 zed 1 30", "1 bob 1 30", "3 ann 1 30", "4 cat 0 0"];
    assert_eq!(finals.official().ranks(), wanted);
}

#[test]
fn a_scored_contest_takes_each_best_score_and_the_time_of_the_last_gain() {
    let mut finals = Finals::new();
    finals.endpoints["contest"] = json!({"duration": "2:00:00", "scoreboard_type": "score"});
    finals.endpoints["problems"][0]["max_score"] = json!(100);
    for attempt in [
        "ann sum 0:01:00 AC 30",
        "bob sum 0:02:00 AC 100",
        "ann product 0:03:00 WA 20",
        "cat product 0:04:00 AC 10",
        "cat product 0:05:00 AC 12.5",
        "ann sum 0:09:00 AC 80",
        "ann sum 0:10:00 AC 5",
        "bob product 0:20:00 WA 0",
    ] {
        finals.record(attempt);
    }
    let rows = (finals.official()).listed("standings", &["rank", "team", "score"]);
    assert_eq!(rows, ["1 bob 100", "2 ann 100", "3 cat 12.5"]);
    let score = &scoreboard(&finals)["rows"][1]["score"];
    assert_eq!(*score, json!({"score": 100.0, "time": "0:09:00"}));
}

#[test]
fn every_form_of_feed_gives_the_same_standings() {
    let finals = finals();
    let of_2020 = feed(&finals, |name, object| {
        let name = name.replace("contest", "contests");
        json!({"type": name, "id": "event", "op": "create", "data": object})
    });
    let of_2021 = feed(
        &finals,
        |name, object| json!({"contest_id": "finals", "endpoint": name, "id": object["id"], "data": object}),
    );
    let whole = (finals.endpoints.as_object().unwrap().iter())
        .map(|(name, all)| format!("{}\n", json!({"type": name, "id": null, "data": all})));
    let stranger = r#"{"type":"teams","id":"x","data":{"id":"x"}}"#;
    let deletion = r#"{"type":"teams","id":"x","data":null}"#;
    let old_deletion = r#"{"type":"teams","id":"9","op":"delete","data":{"id":"x"}}"#;
    let plain = feed(&finals, modern);
    for text in [
        format!("{stranger}\n{of_2020}{old_deletion}"),
        of_2021,
        format!("{stranger}\n{}", String::from_iter(whole)),
        format!("{stranger}\n{plain}{deletion}\n"),
        format!("\u{feff}{}", plain.replace('\n', "\r\n\r\n")),
    ] {
        let work = Workspace::new();
        work.write("finals/event-feed.ndjson", &text)
            .write("saved", &text);
        for path in ["finals", "saved"] {
            let ran = official(&work, path).exits(0);
            assert_eq!(ran.ranks(), STANDINGS, "{text}");
            assert_eq!(ran.err, "");
        }
    }
}

#[test]
fn the_old_layout_yaml_and_a_zip_give_the_same_standings() {
    let finals = finals();
    let work = Workspace::new();
    for (folder, name) in [
        ("config", "judgement-types"),
        ("registration", "teams"),
        ("events", "submissions"),
        ("events", "judgements"),
    ] {
        work.write(
            &format!("old/{folder}/{name}.json"),
            finals.endpoints[name].to_string(),
        );
    }
    let problems =
        "problems:\n- {letter: Y, short-name: sum}\n- {letter: N, short-name: product}\n";
    work.write(
        "old/config/contest.yaml",
        "---\nduration: 2:00:00\npenalty-time: 7\n",
    )
    .write("old/config/problemset.yaml", problems)
    .zip_folder("old.zip", work.path("old").to_str().unwrap(), "finals/");
    for path in ["old", "old.zip"] {
        let wanted = ["1 bob 2 100", "2 ann 1 37", "3 cat 0 0"];
        assert_eq!(official(&work, path).exits(0).ranks(), wanted);
    }
    work.write("old/config/contest.yaml", "duration: 2:00\n");
    (official(&work, "old").exits(2))
        .says("config/contest.yaml: `duration` is \"2:00\"; write h:mm:ss");
}

#[test]
fn the_scoreboard_is_written_in_the_packages_version() {
    let mut finals = finals();
    finals.endpoints["contest"]["penalty_time"] = json!("0:20:00.000");
    assert_eq!(finals.official().ranks(), STANDINGS);
    let rows = &scoreboard(&finals)["rows"];
    let first = json!({"num_solved": 2, "total_time": "1:40:00", "time": "1:00:00"});
    let last = json!({"num_solved": 0, "total_time": "0:00:00", "time": null});
    assert_eq!((&rows[0]["score"], &rows[2]["score"]), (&first, &last));
}

#[test]
fn each_versions_way_of_hiding_a_team_works() {
    let changes: [fn(&mut Value); 3] = [
        |all| all["teams"][1]["hidden"] = json!(true),
        |all| all["groups"] = json!([{"id": "guests", "hidden": true}]),
        |all| all["contest"]["main_scoreboard_group_id"] = json!("students"),
    ];
    for change in changes {
        let mut finals = finals();
        for (team, group) in ["students", "guests", "students"].iter().enumerate() {
            finals.endpoints["teams"][team]["group_ids"] = json!([group]);
        }
        finals.record("cat sum 0:01:00 AC")["team_id"] = Value::Null;
        change(&mut finals.endpoints);
        assert_eq!(finals.official().ranks(), ["1 ann 1 50", "2 cat 0 0"]);
    }
}

#[test]
fn the_current_judgement_holds_or_else_the_latest() {
    let mut finals = Finals::new();
    for team in ["ann", "bob", "cat"] {
        finals.record(&format!("{team} sum 0:10:00"));
    }
    let judgements = [
        ("1", json!("AC"), json!({})),
        ("1", json!("WA"), json!({"current": false})),
        (
            "2",
            json!("WA"),
            json!({"start_time": "2025-03-02T11:00:00Z"}),
        ),
        (
            "2",
            json!("AC"),
            json!({"start_time": "2025-03-02T11:30:00+01"}),
        ),
        ("3", json!("WA"), json!({})),
        ("3", json!("AC"), json!({})),
        ("3", Value::Null, json!({})),
    ];
    for (id, (submission, verdict, mut object)) in judgements.into_iter().enumerate() {
        (object["id"], object["submission_id"]) = (json!(id), json!(submission));
        object["judgement_type_id"] = verdict;
        finals.push("judgements", object);
    }
    let wanted = ["1 ann 1 10", "1 cat 1 10", "3 bob 0 0"];
    assert_eq!(finals.official().ranks(), wanted);
}

#[test]
fn removed_intervals_are_taken_off_once() {
    let mut finals = Finals::new();
    let interval = json!({"start": "2025-03-02T10:30:00Z", "end": "2025-03-02T11:00:00Z"});
    finals.endpoints["state"] = json!({"removed_intervals": [interval]});
    finals.record("ann sum 0:45:00 AC")["time"] = json!("2025-03-02T10:45:00Z");
    finals.record("bob sum 0:40:00 AC")["time"] = json!("2025-03-02T11:10:00Z");
    finals.record("cat sum 2:10:00 AC")["time"] = json!("2025-03-02T12:10:00Z");
    let wanted = ["1 ann 1 30", "2 bob 1 40", "3 cat 1 100"];
    assert_eq!(finals.official().ranks(), wanted);
}

#[test]
fn a_broken_line_is_named_and_the_rest_goes_on() {
    let mut finals = finals();
    finals.record("cat sum soon AC");
    finals.record("eve sum 0:01:00 AC");
    finals.record("bob sum 0:01:00 HM");
    let deep = "[".repeat(100_000);
    let text = format!(
        "{{\"type\":\"judgem\n[1]\n{deep}\n{}",
        feed(&finals, modern)
    );
    let ran = official(finals.work.write("feed", text), "feed").exits(0);
    assert_eq!(ran.ranks(), STANDINGS);
    ran.says("feed:1: this is not JSON")
        .says("feed:2: this is not an object")
        .says("feed:3: this is not JSON")
        .says(
            "`contest_time` is \"soon\"; write h:mm:ss, such as 5:00:00; submission 12 is left out",
        )
        .says("eve is not among the teams")
        .says("no judgement type is called HM");
}

#[test]
fn a_file_wins_over_the_feed_and_says_so() {
    let finals = finals();
    let work = &finals.work;
    work.write("finals/event-feed.ndjson", feed(&finals, modern))
        .write(
            "finals/contest.yaml",
            "penalty_time: 0:05:00\nduration: 2:00:00.000\n",
        );
    let ran = official(work, "finals").exits(0);
    assert_eq!(ran.ranks()[1], "2 ann 1 35");
    assert_eq!(ran.json()["warnings"].as_array().unwrap().len(), 1);
    ran.says(
        "contest.yaml: `penalty_time` is 0:05:00, which is used, and event-feed.ndjson:1 has 20",
    );
}

#[test]
fn recorded_awards_and_scoreboards_are_checked() {
    let mut finals = finals();
    finals.push("awards", json!({"id": "winner", "team_ids": ["bob"]}));
    finals.push(
        "awards",
        json!({"id": "first-to-solve-product", "team_ids": ["bob"]}),
    );
    finals.official();
    finals.endpoints["scoreboard"] = scoreboard(&finals);
    let ran = finals.official();
    assert_eq!((&ran.json()["confirmed"], &ran.err[..]), (&json!(5), ""));

    finals.endpoints["awards"][1]["team_ids"] = json!(["ann"]);
    finals.endpoints["scoreboard"]["rows"][1]["score"]["total_time"] = json!("1:10:00");
    (finals.official())
        .says("first-to-solve-product went to team ann, and the recorded verdicts give it to team bob")
        .says("team ann has `total_time` 70, and the recorded verdicts give 50");
}

#[test]
fn what_is_no_contest_or_has_no_sources_is_refused_with_advice() {
    let finals = finals();
    let work = finals.save();
    work.write("notes.txt", "hello\n")
        .write("empty/readme.md", "");
    official(work, "notes.txt")
        .exits(2)
        .says("no event of a CLICS contest");
    official(work, "empty")
        .exits(2)
        .says("neither event-feed.ndjson nor");
    finals
        .judge(&[])
        .exits(2)
        .says("--official ranks the recorded verdicts");
    let grade = [
        "grade",
        "-p",
        "finals/problems/sum",
        "finals",
        "--out",
        "marks",
    ];
    work.run(&grade).exits(2).says("grader contest");
    work.write("finals/teams.json", "[\n{\"id\": }]");
    official(work, "finals")
        .exits(2)
        .says("teams.json is not JSON")
        .says("line 2");
}

#[test]
fn a_scoreboard_that_grader_did_not_write_is_kept() {
    let finals = finals();
    let work = finals.save();
    let into = |out| work.run(&["contest", "finals", "--official", "--out", out]);
    into("finals")
        .exits(2)
        .says("--out names the package itself");
    work.write("theirs/scoreboard.json", "{}");
    into("theirs").exits(2).says("would be overwritten");
    into("out").exits(0);
    work.write("out/scoreboard.json", "edited");
    into("out").exits(0).says("a copy is in");
    assert_eq!(work.text_of("out/replaced/1/scoreboard.json"), "edited");
}

#[test]
fn names_stay_text() {
    let mut finals = finals();
    finals.endpoints["teams"][0]["name"] = json!("\u{1b}[2J</script><b>");
    finals.endpoints["contest"]["name"] = json!("::error::<b>");
    let args = [
        "contest",
        "finals",
        "--official",
        "--out",
        "out",
        "--color",
        "always",
    ];
    let ran = finals
        .save()
        .run(&args)
        .exits(0)
        .says(r"\x1B[2J")
        .says(r"\x3A:error");
    assert!(!ran.out.contains("\u{1b}[2J"));
    assert!(
        !finals
            .work
            .text_of("out/report.html")
            .contains("</script><b>")
    );
}
