//! The web page, in a real browser.

mod browser;
mod contest;

use serde_json::{Value, json};

use self::browser::{Browser, DESKTOP, PHONE};
use crate::classroom::{GRADE, GRADE_BOTH, PRODUCT, SUM};
use crate::reports::stored;
use crate::support::Workspace;

const NAMES: &str = "tbody th";
const CLOSED: &str = "!all('dialog[open]').length && !location.hash.includes('author')";

/// What sticks out of the screen or is cut off by its box. Only a diff may scroll sideways.
const CUT_OFF: &str = "all('body *')
    .filter((it) => it.checkVisibility() && !it.closest('.diff') && (it.getBoundingClientRect().right > 360.5
        || it.scrollWidth > it.clientWidth + 1 && getComputedStyle(it).overflowX !== 'visible'))
    .map((it) => it.outerHTML.slice(0, 80))";

fn open(work: &Workspace, place: &str, width: u32) -> Browser {
    Browser::open(&work.path("out/report.html"), place, width)
}

fn stored_class() -> Workspace {
    let work = Workspace::new();
    work.write("out/results.json", stored("format-1.json"));
    work.run(&["report", "out"]).exits(3);
    work
}

/// On `sum`, two are right, two print the same wrong output, and one each prompts, crashes, does not
/// compile and is missing.
fn graded_class() -> Workspace {
    let work = Workspace::with_course();
    let crash = "#include <assert.h>\nint main(void) {\n  assert(1 > 2);\n}\n";
    work.hand_in(&[
        ("Ada Lovelace/sum.sh", SUM),
        ("Ada Lovelace/product.sh", PRODUCT),
        (
            "María José García de la Fuente/sum.sh",
            "read x y; expr $x + $y\n",
        ),
        ("bob/sum.sh", "read a b; echo $((a - b))\n"),
        ("cy/sum.sh", "read a b; echo debug >&2; expr $a - $b\n"),
        (
            "dee/sum.sh",
            "read a b; echo \"The sum of the numbers that you have typed is $((a + b))\"\n",
        ),
        ("eve/sum.c", crash),
        ("flo/sum.c", "int main(void) {\n  return nothing;\n}\n"),
        ("gus/product.sh", PRODUCT),
    ]);
    work.graded(&GRADE_BOTH, &[]);
    work
}

#[test]
fn the_page_fetches_nothing_and_shows_scores_without_its_script() {
    let page = stored_class().text_of("out/report.html");
    for reference in ["http:", "https:", " src=", " href=", "url(", "@import"] {
        assert!(!page.contains(reference), "{reference}");
    }
    let markup = page.split(r#"id="data""#).next().unwrap();
    assert!(markup.contains("Émile Zoë") && markup.contains("ambiguous"));
}

#[test]
fn hiding_secrets_leaves_out_the_sources() {
    let work = Workspace::with_course();
    work.hand_in(&[("ada.sh", &format!("# a remark of hers\n{SUM}"))]);
    work.graded(&GRADE, &[]);
    assert!(work.text_of("out/report.html").contains("a remark of hers"));
    work.run(&["report", "out", "--out", "public", "--hide-secrets"])
        .exits(0);
    assert!(
        !work
            .text_of("public/report.html")
            .contains("a remark of hers")
    );
}

#[test]
#[ignore = "needs chromium"]
fn the_scoreboard_sorts_and_searches_and_keys_lead_to_a_diff() {
    let work = stored_class();
    let mut page = open(&work, "", DESKTOP);
    assert_eq!(
        page.texts(NAMES).join(","),
        "alice,bob,carol,dave,erin,Émile Zoë"
    );
    assert!(page.texts("tbody .total")[0].ends_with(" / 200"));
    assert!(page.texts(".key")[0].contains("TLE time limit exceeded"));
    page.click("thead a", "Author");
    page.press("Enter");
    assert_eq!(
        page.texts(NAMES).join(","),
        "erin,Émile Zoë,dave,carol,bob,alice"
    );
    page.search("ZOE, emile");
    assert_eq!(page.texts(NAMES), ["Émile Zoë"]);

    page.visit("problem=sum");
    page.get("all('thead a').at(-1).focus()");
    for key in ["Tab", "ArrowDown", "ArrowRight", "Enter"] {
        page.press(key);
    }
    assert_eq!(page.texts("dialog[open] h2"), ["bob · sum"]);
    assert_eq!(page.texts("details[open] mark"), ["> 1  3          2"]);
    page.press("Escape");
    page.wait_for(CLOSED);
    assert_eq!(
        page.get("document.activeElement.title"),
        "sample/1: wrong answer"
    );
}

#[test]
#[ignore = "needs chromium"]
fn each_view_has_an_address_that_reload_and_back_follow() {
    let work = stored_class();
    let mut page = open(&work, "", DESKTOP);
    page.click(".tabs a", "sum");
    page.search("bob");
    page.click(".result", "WA");
    assert_eq!(
        page.get("location.hash"),
        "#problem=sum&find=bob&author=bob&on=sum"
    );
    page.reload();
    assert_eq!(page.texts("dialog[open] h2"), ["bob · sum"]);
    page.get("history.back()");
    page.wait_for(CLOSED);
    assert_eq!(page.texts(NAMES), ["bob"]);
    assert_eq!(page.get("all('input')[0].value"), "bob");
    page.get("history.back()");
    page.wait_for("texts('.tabs [aria-current]').includes('All problems')");
    assert_eq!(page.texts(NAMES).len(), 6);
    page.visit("view=nonsense&problem=none&sort=x&only=y&author=nobody&on=sum");
    assert_eq!(page.texts(NAMES).len(), 6);

    let mut linked = open(&work, "author=alice&on=sum", DESKTOP);
    linked.click(".top a", "›");
    assert_eq!(linked.texts("dialog[open] h2"), ["bob · sum"]);
    linked.click("button", "Close");
    linked.wait_for(CLOSED);
    assert_eq!(linked.texts(NAMES).len(), 6);
}

#[test]
#[ignore = "needs chromium"]
fn a_selection_that_ends_outside_the_dialog_leaves_it_open() {
    let work = stored_class();
    let mut page = open(&work, "author=bob&on=sum", DESKTOP);
    let inside = page.locate(".report p", "line 1");
    page.drag(inside, [3.0, 300.0]);
    assert_ne!(page.get("String(getSelection())"), "");
    assert_eq!(page.texts("dialog[open] h2"), ["bob · sum"]);
    page.drag([3.0, 300.0], [3.0, 300.0]);
    page.wait_for(CLOSED);
}

#[test]
#[ignore = "needs chromium"]
fn a_teacher_finds_what_went_wrong_by_mouse_and_by_touch() {
    let work = graded_class();
    for width in [DESKTOP, PHONE] {
        let mut page = open(&work, "problem=sum", width);
        assert_eq!(page.texts(".histogram b").join(","), "4,,2,,,,,,,,2");
        page.click(".histogram a", "2");
        assert_eq!(page.texts(NAMES), ["bob", "cy"]);
        page.click(".histogram [aria-current]", "");
        for (filter, name) in [
            ("Not handed in", "gus"),
            ("Only prompts", "dee"),
            ("Did not compile", "flo"),
        ] {
            page.click(".chips a", filter);
            assert_eq!(page.texts(NAMES), [name]);
        }
        page.click(".result", "CE");
        assert_eq!(page.texts("mark.line"), ["  return nothing;"]);
        page.click("button", "Close");
        page.wait_for(CLOSED);

        page.click(".tabs a", "Tests");
        assert_eq!(
            page.texts(NAMES),
            ["sample/1", "secret/1", "secret/2", "secret/3"]
        );
        assert_eq!(
            page.texts(".failed"),
            ["4 of 6", "4 of 6", "4 of 6", "2 of 6"]
        );
        page.click("tbody a", "secret/1");
        assert_eq!(page.texts(".card .names a"), ["bob", "cy", "dee", "eve"]);
        assert_eq!(
            page.texts(".card h3"),
            ["WA 2 authors", "WA 1 author", "RE 1 author"]
        );
        page.click(".names a", "eve");
        assert_eq!(page.texts("mark.line"), ["  assert(1 > 2);"]);
    }
}

#[test]
#[ignore = "needs chromium"]
fn nothing_is_cut_off_on_a_phone() {
    let work = graded_class();
    let mut page = open(&work, "", PHONE);
    for place in [
        "view=",
        "problem=sum",
        "view=tests",
        "view=tests&problem=sum&test=secret/1",
        "author=dee&on=sum",
        "author=eve&on=sum",
        "author=flo&on=sum",
    ] {
        page.visit(place);
        assert_eq!(page.get(CUT_OFF), json!([]), "{place}");
    }
}

#[test]
#[ignore = "needs chromium"]
fn names_sources_and_output_stay_text() {
    let work = Workspace::with_course();
    let markup = "</script><!--<script><img id=x>";
    let source = format!("echo '{markup}' # \u{202e}");
    work.hand_in(&[("<img id=x>\"'&on=#%.sh", &source), ("bob.sh", SUM)]);
    work.graded(&GRADE, &[]);
    let mut page = open(&work, "", DESKTOP);
    page.click(".result", "WA");
    page.reload();
    assert_eq!(page.texts("h2"), ["<img id=x>\"'&on=#% · sum"]);
    assert!(page.texts("details[open] mark")[0].ends_with(markup));
    assert_eq!(
        page.texts(".line"),
        [format!("echo '{markup}' # \\u{{202e}}")]
    );
    assert_eq!(page.get("all('img').length"), 0);
}

#[test]
#[ignore = "needs chromium"]
fn lateness_adjustments_attempts_and_same_sources_show() {
    let work = Workspace::new();
    let mut results: Value = serde_json::from_str(&stored("format-1.json")).unwrap();
    let records = results["submissions"].as_array_mut().unwrap();
    let mut earlier = Value::Null;
    for record in records.iter_mut().filter(|it| it["problem"] == "sum") {
        if record["author"] == "alice" {
            record["source_hash"] = "same".into();
            record["author_id"] = "s1815".into();
            record["mark"] = 90.into();
            record["late"] = json!({"seconds": 7200, "penalty": 10});
        } else if record["author"] == "bob" {
            earlier = record.clone();
            (earlier["attempt"], record["attempt"]) = (1.into(), 2.into());
            earlier["time"] = "2026-03-01T09:30:00+01:00".into();
            record["source_hash"] = "same".into();
            record["mark"] = 55.into();
            record["adjustment"] = json!({"score": 55, "note": "seen in class"});
        }
    }
    results["attempts"] = json!([earlier]);
    results["grading"]["unmatched"] = json!([{"author": "erin", "candidates": []}]);
    work.write("out/results.json", results.to_string());
    work.run(&["report", "out"]).exits(3);

    let mut page = open(&work, "problem=sum&only=late", DESKTOP);
    assert_eq!(page.texts(NAMES), ["alice s1815"]);
    page.click(".result", "AC");
    assert_eq!(page.texts(".outcome .score"), ["90 / 100"]);
    assert!(page.texts(".remark")[0].starts_with("late by 2 hours"));
    page.click(".names a", "bob");
    assert!(page.texts(".remark")[0].contains("seen in class"));
    page.click("dialog .chips a", "Attempt 1");
    assert!(page.texts(".detail")[0].contains("handed in 2026-03-01 09:30"));
    page.visit("only=unmatched");
    assert_eq!(page.texts(NAMES), ["erin not on the roster"]);
    page.visit("view=same");
    assert_eq!(page.texts(".card a"), ["alice", "bob"]);
}

#[test]
#[ignore = "needs chromium"]
fn an_id_is_shown_once() {
    let work = Workspace::with_course();
    work.hand_in(&[("s1.sh", SUM)])
        .write("roster.csv", "name,id\nAnn,s1\nJo,s2\nJo,s3\n,s4\n");
    work.graded(&GRADE, &["--roster", "roster.csv"]);
    let mut page = open(&work, "", DESKTOP);
    assert_eq!(page.texts(NAMES), ["Ann s1", "Jo (s2)", "Jo (s3)", "s4"]);
}

#[test]
#[ignore = "needs chromium"]
fn a_large_class_is_drawn_a_page_at_a_time() {
    let work = Workspace::new();
    let mut results: Value = serde_json::from_str(&stored("format-1.json")).unwrap();
    let copy = |number: usize| {
        let mut record = results["submissions"][2 + number % 2].clone();
        record["author"] = format!("s{}", number / 2).into();
        record
    };
    results["submissions"] = (0..6000).map(copy).collect();
    work.write("out/results.json", results.to_string());
    work.run(&["report", "out"]).exits(0);
    let mut page = open(&work, "", DESKTOP);
    assert_eq!(page.texts(NAMES).len(), 300);
    page.click(".foot button", "Show more");
    assert_eq!(page.texts(NAMES).len(), 600);
    page.search("s2999");
    assert_eq!(page.texts(NAMES), ["s2999"]);
    page.visit("view=tests&problem=sum&test=sample/1");
    assert_eq!(page.texts(".card h3"), ["WA 3000 authors"]);
    assert_eq!(page.texts(".names a").len(), 30);
}

#[test]
fn the_page_of_one_solution_has_its_source_unless_secrets_are_hidden() {
    let work = Workspace::with_sums();
    work.write("ada.sh", format!("# a remark of hers\n{SUM}"));
    let test = ["test", "ada.sh", "--html", "one.html"];
    work.run(&test).exits(0);
    assert!(work.text_of("one.html").contains("a remark of hers"));
    work.run(&[&test[..], &["--hide-secrets"]].concat())
        .exits(0);
    assert!(!work.text_of("one.html").contains("a remark of hers"));
}
