//! The programs that DMOJ bridges to: its own kind, and those of COCI and of PEG.

use super::reply::{Decision, Reply, number};

const PARTIAL_CODE: i32 = 7;

pub(super) fn read(reply: &Reply<'_>) -> Result<Decision, String> {
    match reply.code {
        0 => Ok(Decision::Accepted),
        1 => Ok(Decision::WrongAnswer),
        code => Err(format!(
            "exited with code {code}, where 0 accepts and 1 rejects"
        )),
    }
}

/// With exit code 7, standard error has a line `partial A/B`. The lowest counts, since a message
/// may quote the output.
pub(super) fn read_coci(reply: &Reply<'_>) -> Result<Decision, String> {
    let share = |line: &str| {
        let (part, whole) = line.strip_prefix("partial ")?.split_once('/')?;
        Some(number(part).ok()? / number(whole.trim_end()).ok()?)
    };
    match reply.code {
        2 => Ok(Decision::PresentationError),
        3 => Err("reported a fault in the test or in itself (exit code 3)".into()),
        PARTIAL_CODE => Decision::of_share(
            (reply.stderr.lines().filter_map(share).reduce(f64::min))
                .ok_or("exited with code 7, but printed no line `partial A/B`")?,
        ),
        _ => read(reply),
    }
}

/// Two lines in a row that are numbers give a share, whichever of its two codes it exits with.
pub(super) fn read_peg(reply: &Reply<'_>) -> Result<Decision, String> {
    let plain = read(reply)?;
    let numbers = || reply.stdout.lines().map(|line| number(line.trim()).ok());
    let mut shares =
        (numbers().zip(numbers().skip(1))).filter_map(|(part, whole)| Some(part? / whole?));
    (shares.find(|share| share.is_finite() && *share > 0.0)).map_or(Ok(plain), Decision::of_share)
}
