//! Reads the answer of a checker or an interactor, by the testlib or the Kattis protocol.

use std::collections::BTreeMap;

use super::Cause;
use super::judgement::Credit;
use crate::problem::{Award, Protocol};

const LONGEST_MESSAGE: usize = 2000;

/// The files in a Kattis program's feedback folder.
pub(super) type Feedback = BTreeMap<String, Vec<u8>>;

pub(super) const NEXT_PASS: &str = "nextpass.in";

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Ruling {
    /// `None` if it accepts.
    pub cause: Option<Cause>,
    pub credit: Credit,
    pub message: Option<String>,
}

impl From<Cause> for Ruling {
    fn from(cause: Cause) -> Self {
        Self {
            cause: Some(cause),
            ..Self::default()
        }
    }
}

/// The outcome and the program's words. An error says what it did wrong, as "exited with code 9".
pub(super) fn ruling(
    protocol: Protocol,
    code: i32,
    said: &str,
    feedback: &Feedback,
) -> (Result<Ruling, String>, Option<String>) {
    let file = |name: &str| {
        feedback
            .get(name)
            .map(|bytes| String::from_utf8_lossy(bytes).trim().to_owned())
    };
    let mut words: Vec<String> = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"]
        .into_iter()
        .filter_map(file)
        .collect();
    words.retain(|text| !text.is_empty());
    words.dedup();
    let message: String = if words.is_empty() {
        said.trim().to_owned()
    } else {
        words.join("\n")
    };
    let message: Option<String> = Some(message.chars().take(LONGEST_MESSAGE).collect())
        .filter(|text: &String| !text.is_empty());
    let outcome: Result<Ruling, String> = match protocol {
        Protocol::Testlib => testlib(code, said.trim_start()),
        Protocol::Kattis => kattis(
            code,
            file("score.txt"),
            file("score_multiplier.txt"),
            feedback.contains_key(NEXT_PASS),
        ),
    };
    (outcome, message)
}

/// What is wrong with giving an accepted output this credit.
pub(super) fn breach_of(award: Award, credit: Credit) -> Option<String> {
    /// A share such as 100/3 is written with a few digits.
    const SLACK: f64 = 1e-4;
    match (award, credit) {
        (Award::Nothing, Credit::Points(_) | Credit::Fraction(_)) => {
            Some("gave a score in a group that is passed or failed as a whole".into())
        }
        (Award::UpTo(most), Credit::Points(points)) if !(0.0..=most + SLACK).contains(&points) => {
            Some(format!(
                "gave {points} points on a test that is worth {most}"
            ))
        }
        (Award::AtLeast(least), Credit::Points(points)) if points < least => {
            Some(format!("gave {points} points, where {least} is the least"))
        }
        (Award::AtLeast(_), Credit::Full | Credit::Fraction(_)) => {
            Some("accepted the output without the score.txt that this problem needs".into())
        }
        _ => None,
    }
}

fn rejected(layout_only: bool) -> Result<Ruling, String> {
    Ok(Cause::Rejected { layout_only }.into())
}

fn earning(credit: Credit) -> Result<Ruling, String> {
    Ok(Ruling {
        credit,
        ..Ruling::default()
    })
}

fn number(text: &str) -> Result<f64, String> {
    (text.parse().ok())
        .filter(|number: &f64| number.is_finite())
        .ok_or_else(|| {
            format!(
                "gave the score {:?}, which is not a number",
                text.chars().take(40).collect::<String>()
            )
        })
}

fn testlib(code: i32, said: &str) -> Result<Ruling, String> {
    // The exit code of a partial score can be any of the ordinary ones.
    if let Some(rest) = said.strip_prefix("partially correct (") {
        return match number(rest.split(')').next().unwrap_or_default())? {
            percent if percent > 0.0 => earning(Credit::Fraction((percent / 100.0).min(1.0))),
            _ => rejected(false),
        };
    }
    match code {
        0 => earning(Credit::Full),
        1 => rejected(false),
        2 | 4 | 8 => rejected(true),
        3 => Err("reported a fault in the test or in itself (exit code 3)".into()),
        7 => match number(
            said.trim_start_matches("points")
                .split_whitespace()
                .next()
                .unwrap_or_default(),
        )? {
            points if points > 0.0 => earning(Credit::Points(points)),
            _ => rejected(false),
        },
        42 | 43 => Err(format!(
            "exited with code {code}, as a Kattis program does; set its protocol to \"kattis\""
        )),
        _ => Err(format!(
            "exited with code {code}, which the testlib protocol does not know"
        )),
    }
}

fn kattis(
    code: i32,
    score: Option<String>,
    multiplier: Option<String>,
    asks_for_pass: bool,
) -> Result<Ruling, String> {
    match (code, score, multiplier) {
        (43, _, _) if asks_for_pass => Err(format!("rejected the output, yet wrote {NEXT_PASS}")),
        (43, _, _) => rejected(false),
        (42, None, None) => earning(Credit::Full),
        (42, Some(score), None) => earning(Credit::Points(number(&score)?)),
        (42, None, Some(multiplier)) => match number(&multiplier)? {
            fraction @ 0.0..=1.0 => earning(Credit::Fraction(fraction)),
            other => Err(format!(
                "gave the score multiplier {other}, which is not from 0 to 1"
            )),
        },
        (42, Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".into()),
        _ => Err(format!(
            "exited with code {code}; the Kattis protocol has 42 to accept and 43 to reject"
        )),
    }
}
