//! `grader contest --queue`.

use super::farm::Farm;
use crate::classroom::SUM;
use crate::contest::Finals;

#[test]
#[ignore = "needs nats-server"]
fn workers_judge_a_contest() {
    let (farm, mut finals) = (Farm::new(), Finals::new());
    finals.submit("ann sum 0:01:00 AC", "echo 3\n");
    finals.submit("ann sum 0:02:00 AC", SUM);
    let _worker = farm.worker("w", 2);
    let ran = finals.judge(&["--queue", &farm.url]).exits(1);
    assert_eq!(ran.differences(), ["1 AC WA"]);
    assert_eq!(ran.ranks()[0], "1 ann 1 22");
    let results = finals.work.text_of("out/results.json");
    assert_eq!(results.matches(r#""worker":"w""#).count(), 2);
}
