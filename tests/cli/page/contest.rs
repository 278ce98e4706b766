//! The page of a contest.

use serde_json::json;

use super::browser::{DESKTOP, PHONE};
use super::{CUT_OFF, NAMES, open};
use crate::classroom::{PRODUCT, SUM};
use crate::contest::Finals;

#[test]
#[ignore = "needs chromium"]
fn the_standings_lead_to_a_teams_attempts_and_to_the_differences() {
    let mut finals = Finals::new();
    finals.endpoints["teams"][0]["name"] = "<img id=x>".into();
    finals.submit("ann sum 0:10:00 AC", "echo 3\n");
    finals.submit("bob sum 0:20:00 WA", PRODUCT);
    finals.submit("bob sum 0:30:00 AC", SUM);
    finals.submit("bob product 2:30:00 AC", PRODUCT);
    finals.judge(&[]).exits(1);

    let mut page = open(&finals.work, "", PHONE);
    assert_eq!(
        page.texts(NAMES)[..2],
        ["Team bob ↑ from 2", "<img id=x> ↓ from 1"]
    );
    assert_eq!(page.texts("tbody .number")[..2], ["1", "50"]);
    assert_eq!(page.texts(".cell"), ["30★2 tries", "–1 try"]);
    assert_eq!(page.get(CUT_OFF), json!([]));
    page.click("tbody a", "Team bob");
    assert_eq!(
        page.texts(NAMES),
        ["2 · Team bob", "3 · Team bob", "4 · Team bob"]
    );
    assert_eq!(page.texts(".tag"), ["does not count"]);
    page.click(".tabs a", "Differences (1)");
    page.click("tbody a", "1");
    page.reload();
    assert_eq!(
        page.texts("details[open] .what")[0].split(' ').next(),
        Some("secret/1")
    );
    assert_eq!(page.texts(".line"), ["echo 3"]);
    assert_eq!(page.get(CUT_OFF), json!([]));

    finals.official();
    let mut page = open(&finals.work, "", DESKTOP);
    assert_eq!(page.texts(".tabs a"), ["Standings", "Attempts"]);
    page.click(".cell", "10");
    page.click("tbody a", "1");
    assert_eq!(page.texts("dialog h2"), ["1 · <img id=x> · A"]);
    assert_eq!(page.get("all('img').length"), 0);
}
