//! What checkers and interactors decided on one test, whatever their protocols.

use super::Cause;
use super::judgement::Credit;
use crate::problem::{Award, Decision};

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

impl From<Decision> for Ruling {
    fn from(decision: Decision) -> Self {
        let credit = match decision {
            Decision::WrongAnswer => return Cause::Rejected { layout_only: false }.into(),
            Decision::PresentationError => return Cause::Rejected { layout_only: true }.into(),
            Decision::Accepted => Credit::Full,
            Decision::Fraction(fraction) => Credit::Fraction(fraction),
            Decision::Points(points) => Credit::Points(points),
        };
        Self {
            credit,
            ..Self::default()
        }
    }
}

impl Ruling {
    /// Adds the ruling of the next program to an acceptance. No program can raise a score.
    pub fn followed_by(self, next: Self) -> Self {
        use Credit::{Fraction, Full, Points};
        let credit = match (self.credit, next.credit) {
            _ if next.cause.is_some() => return next,
            (Full, credit) | (credit, Full) => credit,
            (Fraction(first), Fraction(second)) => Fraction(first.min(second)),
            (Points(first), Points(second)) => Points(first.min(second)),
            (Points(points), Fraction(share)) | (Fraction(share), Points(points)) => {
                Points(points * share)
            }
        };
        // The message is that of the program that set the score.
        let message = if credit == next.credit {
            next.message.or(self.message)
        } else {
            self.message.or(next.message)
        };
        Self {
            cause: None,
            credit,
            message,
        }
    }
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
