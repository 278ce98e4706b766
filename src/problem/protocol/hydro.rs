//! The checkers that Hydro takes: testlib as Hydro reads it, and those of Lemon, HUSTOJ, QDUOJ
//! and SYZOJ.

use super::reply::{Decision, Reply, number};

/// In the feedback folder.
pub(super) const LEMON_FILES: [&str; 2] = ["score", "message"];

/// The start of standard error is the verdict. A score is a fraction, or above 1 a percentage.
pub(super) fn read(reply: &Reply<'_>) -> Result<Decision, String> {
    let (said, code) = (reply.stderr, reply.code);
    let score = ["points ", "partially correct ("]
        .iter()
        .find_map(|it| said.strip_prefix(it));
    if let Some(rest) = score {
        let mut words = rest.split(|sign: char| sign == ')' || sign.is_whitespace());
        let given = number(words.next().unwrap_or_default())?;
        return Decision::of_share(if given > 1.0 { given / 100.0 } else { given });
    }
    match said.split_whitespace().next() {
        None => Err(format!(
            "exited with code {code} and no verdict on standard error"
        )),
        Some("FAIL") => Err("reported a fault in the test or in itself".into()),
        Some("ok") if code == 0 => Ok(Decision::Accepted),
        Some(_) if said.starts_with("wrong output format") => Ok(Decision::PresentationError),
        Some(_) => Ok(Decision::WrongAnswer),
    }
}

pub(super) fn read_exit_code(reply: &Reply<'_>) -> Result<Decision, String> {
    Ok(match reply.code {
        0 => Decision::Accepted,
        _ => Decision::WrongAnswer,
    })
}

pub(super) fn read_lemon(reply: &Reply<'_>) -> Result<Decision, String> {
    reply.expect_success()?;
    let score = (reply.feedback)(LEMON_FILES[0]).ok_or("wrote no score into its file")?;
    let worth = number(reply.args.first().map_or("", String::as_str))?;
    Decision::of_share(number(score.trim())? / worth)
}

pub(super) fn lemon_message(reply: &Reply<'_>) -> String {
    (reply.feedback)(LEMON_FILES[1]).unwrap_or_else(|| reply.printed())
}

pub(super) fn read_syzoj(reply: &Reply<'_>) -> Result<Decision, String> {
    reply.expect_success()?;
    Decision::of_share(number(reply.stdout.trim())? / 100.0)
}
