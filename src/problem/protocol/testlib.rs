//! A testlib program replies with its exit code, and prints its verdict last.
//!
//! A message often quotes the output, so a submission may have chosen any text in it. Text
//! therefore counts only where it agrees with the exit code, and is read at its worst where the
//! output holds the words of a verdict.

use super::reply::{Decision, Reply, number};
use super::{cms, kattis};

const OK: &str = "ok ";
const POINTS: &str = "points ";
const PARTIAL: &str = "partially correct (";
const REJECTIONS: [&str; 4] = [
    "wrong answer ",
    "wrong output format ",
    "unexpected eof ",
    "FAIL ",
];

const POINTS_CODE: i32 = 7;
/// `_pc(n)` exits with `n`, or with this much more in a `TESTSYS` build.
const PARTIAL_BASE: i32 = 50;
/// A verdict that comes after more bytes than this starts the message.
const LONGEST_PREAMBLE: usize = 1000;

pub(super) fn read(reply: &Reply<'_>) -> Result<Decision, String> {
    let printed = reply.printed();
    if let Some(percent) = partial_score(reply, &printed) {
        return Ok(match number(percent)? {
            ..=0.0 => Decision::WrongAnswer,
            percent => Decision::Fraction((percent / 100.0).min(1.0)),
        });
    }
    match reply.code {
        0 => match cms::score(reply) {
            Ok(score @ 0.0..=1.0) if last_verdict(&printed, &[OK]).is_none() => Err(format!(
                "printed the score {score} and exited with code 0, as a CMS checker does; \
                 set `protocol = \"cms\"`, or print nothing but messages"
            )),
            _ if says_wrong_answer(reply, &printed) => Err(
                "said that the answer is wrong and exited with code 0, which accepts it; \
                 exit with 1 to reject"
                    .into(),
            ),
            _ => Ok(Decision::Accepted),
        },
        1 => Ok(Decision::WrongAnswer),
        2 | 4 | 8 => Ok(Decision::PresentationError),
        3 => Err("reported a fault in the test or in itself (exit code 3)".into()),
        POINTS_CODE => Ok(match points(reply, &printed)? {
            ..=0.0 => Decision::WrongAnswer,
            points => reply.points(points),
        }),
        code @ (kattis::ACCEPTED | kattis::REJECTED) => Err(format!(
            "exited with code {code}, as a Kattis program does; set its protocol to \"kattis\""
        )),
        code => Err(format!(
            "exited with code {code}, which the testlib protocol does not know"
        )),
    }
}

pub(super) fn message(reply: &Reply<'_>) -> String {
    let printed = reply.printed();
    let marks = [&[OK, POINTS, PARTIAL][..], &REJECTIONS].concat();
    match last_verdict(&printed, &marks) {
        Some(verdict) if printed.len() - verdict.len() > LONGEST_PREAMBLE => verdict.into(),
        _ => printed,
    }
}

/// Whether its last line is a rejection in words of its own, which the exit code contradicts.
fn says_wrong_answer(reply: &Reply<'_>, printed: &str) -> bool {
    let last = printed.trim().lines().next_back().unwrap_or_default();
    let words = last.to_lowercase();
    (words == "wa" || words.starts_with("wrong answer"))
        && last_verdict(printed, &[OK]).is_none()
        && !(reply.output_mentions)(last)
}

/// Returns the text from the last line that starts with one of the marks.
fn last_verdict<'a>(printed: &'a str, marks: &[&str]) -> Option<&'a str> {
    let starts = printed.rmatch_indices('\n').map(|(at, _)| at + 1);
    (starts.chain([0]).map(|start| &printed[start..]))
        .find(|rest| marks.iter().any(|mark| rest.starts_with(mark)))
}

/// Returns the number behind `mark` in the verdict, unless one of the `rivals` came later.
fn score<'a>(reply: &Reply<'_>, printed: &'a str, mark: &str, rivals: &[&str]) -> Option<&'a str> {
    let behind = |at: usize| number_at(&printed[at + mark.len()..]);
    // Debug text before the verdict may lack its line feed.
    let last = printed.rfind(mark)?;
    let verdict = last_verdict(printed, &[&[mark], rivals].concat()).unwrap_or(&printed[last..]);
    let is_quoted = |mark: &&str| (reply.output_mentions)(mark.trim_end());
    if rivals.iter().chain([&mark]).any(is_quoted) {
        let scores = printed.match_indices(mark).map(|(at, _)| behind(at));
        let valued = scores.filter_map(|text| Some((number(text).ok()?, text)));
        return valued
            .min_by(|one, other| one.0.total_cmp(&other.0))
            .map(|it| it.1);
    }
    verdict.strip_prefix(mark).map(number_at)
}

fn number_at(text: &str) -> &str {
    let text = text.trim_start();
    // `quitpi` prints its argument behind this.
    let text = text.strip_prefix("points_info=").unwrap_or(text);
    text.split(|c: char| c == ')' || c.is_whitespace())
        .next()
        .unwrap_or(text)
}

/// Returns the `n` of `_pc(n)`, whose exit code collides with the ordinary ones.
fn partial_score<'a>(reply: &Reply<'_>, printed: &'a str) -> Option<&'a str> {
    let rivals = match reply.code {
        0 => &[OK][..],
        POINTS_CODE => &[POINTS],
        _ => &[],
    };
    let percent = score(reply, printed, PARTIAL, rivals)?;
    let has_its_code = percent
        .parse::<u8>()
        .is_ok_and(|n| [0, PARTIAL_BASE].contains(&(reply.code - i32::from(n))));
    let is_its_own = || {
        last_verdict(printed, &REJECTIONS).is_none()
            && !(reply.output_mentions)(PARTIAL)
            && ["partially correct", "testlib.h"]
                .into_iter()
                .any(reply.source_mentions)
    };
    (reply.code == 0 || has_its_code && is_its_own()).then_some(percent)
}

fn points(reply: &Reply<'_>, printed: &str) -> Result<f64, String> {
    number(score(reply, printed, POINTS, &[]).unwrap_or_else(|| number_at(printed)))
}
