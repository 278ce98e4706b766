//! A CMS checker always exits with 0. Its first line of output is the score.

use super::reply::{Decision, Reply, number};

pub(super) fn read(reply: &Reply<'_>) -> Result<Decision, String> {
    if reply.code != 0 {
        return Err(format!(
            "exited with code {}; a CMS checker exits with 0 and prints a score from 0 to 1",
            reply.code
        ));
    }
    if reply.stdout.trim().is_empty() {
        return Err("printed no score; a CMS checker prints one from 0 to 1".into());
    }
    let (score, full) = (score(reply)?, reply.full_points.unwrap_or(1.0));
    Decision::of_share(score / full)
        .map_err(|_| format!("gave the score {score}, which is not from 0 to {full}"))
}

pub(super) fn score(reply: &Reply<'_>) -> Result<f64, String> {
    number(reply.stdout.trim().lines().next().unwrap_or("").trim())
}

pub(super) fn message(reply: &Reply<'_>) -> String {
    match reply.stderr.trim() {
        "translate:success" => "the output is right",
        "translate:partial" => "the output is partly right",
        "translate:wrong" => "the output is wrong",
        other => other,
    }
    .into()
}
