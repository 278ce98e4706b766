//! A Kattis output validator replies with its exit code and the files of its feedback folder.

use super::reply::{Decision, Reply, number};

pub(super) const ACCEPTED: i32 = 42;
pub(super) const REJECTED: i32 = 43;

/// The feedback file that holds the input of the next pass.
pub(crate) const NEXT_PASS: &str = "nextpass.in";

pub(super) fn read(reply: &Reply<'_>) -> Result<Decision, String> {
    let file = reply.feedback;
    match (reply.code, file("score.txt"), file("score_multiplier.txt")) {
        (REJECTED, ..) if file(NEXT_PASS).is_some() => {
            Err(format!("rejected the output, yet wrote {NEXT_PASS}"))
        }
        (REJECTED, ..) => Ok(Decision::WrongAnswer),
        (ACCEPTED, None, None) => Ok(Decision::Accepted),
        (ACCEPTED, Some(score), None) => Ok(reply.points(number(score.trim())?)),
        (ACCEPTED, None, Some(multiplier)) => match number(multiplier.trim())? {
            fraction @ 0.0..=1.0 => Ok(Decision::Fraction(fraction)),
            other => Err(format!(
                "gave the score multiplier {other}, which is not from 0 to 1"
            )),
        },
        (ACCEPTED, Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".into()),
        (code, ..) => Err(format!(
            "exited with code {code}; the Kattis protocol has 42 to accept and 43 to reject"
        )),
    }
}

pub(super) fn message(reply: &Reply<'_>) -> String {
    let files = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"].map(reply.feedback);
    let mut texts = Vec::from_iter(files.iter().flatten().map(|text| text.trim()));
    texts.retain(|text| !text.is_empty());
    texts.dedup();
    if texts.is_empty() {
        reply.printed()
    } else {
        texts.join("\n")
    }
}
