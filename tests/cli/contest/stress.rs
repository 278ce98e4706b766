//! `--stress`.

use super::{Finals, JUDGE};
use crate::classroom::{PRODUCT, SUM};

/// Wrong only where the two numbers are equal, as they are in no test.
const UNLUCKY: &str = "read a b; [ $a = $b ] && echo 0 || echo $((a + b))\n";
/// Wrong only where the first number is 0, which the validator refuses.
const TRUSTING: &str = "read a b; [ $a = 0 ] && echo no || echo $((a + b))\n";

fn finals() -> Finals {
    let mut finals = Finals::new();
    let settings = "[limits]\ntime = 10\n[input]\nvalidators = [\"valid.sh\"]\n";
    let validator = "read a b c; [ -z \"$c\" ] && [ $a -ge 1 ] && [ $b -le 99999999 ] && [ $a -le 99999999 ] && [ $b -ge -9 ]\n";
    (finals.work)
        .write("finals/problems/sum/problem.toml", settings)
        .write("finals/problems/sum/valid.sh", validator)
        .write(
            "finals/problems/sum/solutions/accepted/reference.sh",
            format!("# own\n{SUM}"),
        );
    finals.submit("ann sum 0:01:00 AC", UNLUCKY);
    finals.submit("bob sum 0:02:00 WA", "echo 0\n");
    finals.submit("bob sum 0:03:00 AC", TRUSTING);
    finals.submit("cat sum 0:04:00 AC", UNLUCKY);
    finals.submit("cat product 0:05:00 AC", PRODUCT);
    finals
}

#[test]
fn a_wrong_program_that_the_tests_let_through_is_found_on_a_valid_input() {
    let finals = finals();
    let options = ["--stress", "--rounds", "150"];
    let ran = finals.judge(&options).exits(1);
    assert!(ran.differences().is_empty());
    assert_eq!(ran.ranks()[1], "2 ann 1 1");
    let tried = ran.listed("stress", &["problem", "submissions", "validated"]);
    assert_eq!(tried, ["sum 3 true", "product 0 false"]);
    let found = ran.json()["stress"][0]["counterexamples"].clone();
    let ids = Vec::from_iter(found.as_array().unwrap().iter().map(|it| &it["submission"]));
    assert_eq!(ids, ["1", "4"]);
    assert_eq!(found[0]["verdict"], "WA");
    let text_of = |field: &str| finals.work.text_of(found[0][field].as_str().unwrap());
    assert_eq!([text_of("input"), text_of("answer")], ["1 1\n", "2\n"]);

    (finals.work.run(&["report", "out"]).exits(1))
        .says("submission 1, Team ann, A at 0:01:00: WA on out/stress/")
        .says("A: 2 of 3 accepted submissions failed")
        .says("B: not tried: it has no accepted solution of its own");
    finals.work.run(&JUDGE).exits(0);
}

#[test]
fn the_reference_answers_each_input_once_for_all_submissions() {
    let mut finals = finals();
    let runs = |finals: &Finals| {
        let ran = finals.judge(&["--stress", "--rounds", "20", "--rejudge", "-j1", "-vv"]);
        ran.err.matches("reference.sh").count()
    };
    for id in [1, 4] {
        std::fs::remove_dir_all(finals.work.path(&format!("finals/submissions/{id}"))).unwrap();
    }
    let for_one = runs(&finals);
    for number in 0..3 {
        finals.submit("ann sum 0:10:00 AC", &format!("# {number}\n{SUM}"));
    }
    assert!(for_one > 3, "{for_one}");
    assert!(runs(&finals) <= for_one + 1);
}
