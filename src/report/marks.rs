//! The words for lateness and adjustments, which every report puts beside the judged score.

use std::collections::HashMap;

use super::outcome::line;
use super::text::{count, points};
use crate::results::{Adjustment, Document, Lateness, SubmissionRecord, Unmatched};

/// Such as "late by 2 hours (-10); judged 100, mark 90". It may be shown to the author.
pub(super) fn remark(record: &SubmissionRecord) -> Option<String> {
    let marking = &record.marking;
    let mut parts = Vec::from_iter(marking.late.map(lateness));
    parts.extend(marking.adjustment.iter().flat_map(adjustment));
    if let Some(mark) = marking.mark {
        parts.push(if record.has_judge_error() {
            format!("not judged, mark {}", points(mark))
        } else {
            format!("judged {}, mark {}", points(record.score), points(mark))
        });
    }
    (!parts.is_empty()).then(|| line(&parts.join("; ")).into_owned())
}

/// By author, what only the teacher may read: unmatched work, and sources that are the same.
pub(super) fn flags(document: &Document) -> HashMap<String, Vec<String>> {
    let mut flags = HashMap::<_, Vec<_>>::new();
    for work in document
        .course()
        .iter()
        .flat_map(|course| &course.unmatched)
    {
        flags
            .entry(work.author.clone())
            .or_default()
            .push(unmatched(work));
    }
    for group in document.same_sources() {
        for author in &group.authors {
            let others = group.authors.iter().filter(|other| *other != author);
            let others = some_of(others, group.authors.len() - 1);
            (flags.entry(author.clone()).or_default())
                .push(format!("{}: same source as {others}", group.problem));
        }
    }
    flags
}

pub(super) fn unmatched(work: &Unmatched) -> String {
    match work.candidates.len() {
        0 => "not on the roster".into(),
        all => format!(
            "ambiguous on the roster: could be {}",
            some_of(&work.candidates, all)
        ),
    }
}

/// The first few of `all` names. A name may have a comma in it.
pub(super) fn some_of<'a>(names: impl IntoIterator<Item = &'a String>, all: usize) -> String {
    const MOST: usize = 8;
    let first = Vec::from_iter(names.into_iter().take(MOST).map(|name| line(name)));
    let has_comma = first.iter().any(|name| name.contains(','));
    let first = first.join(if has_comma { " / " } else { ", " });
    match all.saturating_sub(MOST) {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

fn lateness(late: Lateness) -> String {
    let by = late.seconds.map(|seconds| format!(" by {}", span(seconds)));
    let cost = (late.penalty > 0.0).then(|| format!(" (-{})", points(late.penalty)));
    format!("late{}{}", by.unwrap_or_default(), cost.unwrap_or_default())
}

/// In its two largest units.
fn span(seconds: u64) -> String {
    let minutes = seconds.div_ceil(60);
    let units = [
        (minutes / 1440, "day"),
        (minutes / 60 % 24, "hour"),
        (minutes % 60, "minute"),
    ];
    let largest = units.iter().skip_while(|(number, _)| *number == 0).take(2);
    let named = largest.filter(|(number, _)| *number > 0);
    Vec::from_iter(named.map(|(number, unit)| count(*number, unit))).join(" ")
}

fn adjustment(adjustment: &Adjustment) -> Vec<String> {
    let mut parts = Vec::new();
    parts.extend((adjustment.deadline.iter()).map(|time| format!("own deadline {}", clock(time))));
    parts.extend((adjustment.file.iter()).map(|file| format!("the teacher chose {file}")));
    let deed = match (adjustment.score, adjustment.change) {
        (Some(_), _) => "adjusted".to_owned(),
        (_, Some(change)) if change < 0.0 => format!("adjusted by {}", points(change)),
        (_, Some(change)) => format!("adjusted by +{}", points(change)),
        _ if adjustment.note.is_empty() => return parts,
        _ => "note".to_owned(),
    };
    parts.push(match adjustment.note.as_str() {
        "" => deed,
        note => format!("{deed}: {note}"),
    });
    parts
}

/// A stored time to the minute, on the clock of its own zone.
pub(super) fn clock(time: &str) -> String {
    time.get(..16).unwrap_or(time).replacen('T', " ", 1)
}
