//! Tells an author's attempts apart.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::LazyLock;

use regex::Regex;

use super::lms::Download;
use super::times::WrittenTime;
use super::upload::{Lms, Upload, readable};
use crate::files::{Naming, is_clutter};

const MOST_ATTEMPTS: usize = 1000;

static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^(?:attempt|submission)[ _-]?(\d{1,9})$").expect("the pattern is valid")
});

/// Gives the entries of downloads their ages and times. Blackboard names each attempt by its time,
/// and its receipt stays only where it is all that there is. Canvas gives one attempt, so a late
/// one beside another comes from a second download.
pub(super) fn date_downloads(entries: &mut Vec<(Upload, Option<Download>)>, naming: &Naming) {
    let attempt = |upload: &Upload, one: &Download| {
        let whose = (
            one.assignment.clone(),
            one.author.clone(),
            one.id.clone(),
            upload.problem,
        );
        let when = if one.lms == Lms::Blackboard {
            one.serial.as_str()
        } else {
            ""
        };
        (whose, (one.is_late, when.to_owned()))
    };
    let (mut attempts, mut with_files) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeSet::new());
    for (upload, download) in entries.iter() {
        if let Some(one) = download {
            let (whose, when) = attempt(upload, one);
            with_files.extend((!one.file.is_empty()).then(|| (whose.clone(), when.clone())));
            attempts.entry(whose).or_default().insert(when);
        }
    }
    let assignments = attempts.keys().map(|(assignment, ..)| assignment);
    let are_several = BTreeSet::from_iter(assignments.filter(|it| !it.is_empty())).len() > 1;
    entries.retain_mut(|(upload, download)| {
        let Some(one) = download else { return true };
        let key = attempt(upload, one);
        upload.age = attempts[&key.0].range(&key.1..).take(MOST_ATTEMPTS).count() - 1;
        upload.is_marked_late = one.is_late;
        if one.lms != Lms::Blackboard {
            return true;
        }
        upload.time = WrittenTime::parse(&one.serial).ok();
        upload.problem =
            (upload.problem).or(naming.with_id(&one.assignment).filter(|_| are_several));
        !one.file.is_empty() || !with_files.contains(&key)
    });
}

/// A folder that holds only folders such as `attempt 2` or `2026-03-01 10-00` is those attempts.
pub(super) fn split_folder(upload: Upload) -> Vec<Upload> {
    let attempt = |entry: fs::DirEntry| {
        let name = readable(&entry.file_name());
        let time = WrittenTime::parse(&name.replace('_', " ")).ok();
        let order = match &time {
            Some(time) => time.start(&jiff::tz::TimeZone::UTC)?.as_second(),
            None => NUMBERED.captures(&name)?[1].parse().ok()?,
        };
        let inner = Upload {
            path: entry.path(),
            shown: format!("{}/{name}", upload.shown),
            time,
            ..upload.clone()
        };
        entry.file_type().ok()?.is_dir().then_some((order, inner))
    };
    let entries = upload.kind.is_dir().then(|| fs::read_dir(&upload.path));
    let entries = entries.into_iter().flatten().flatten().flatten();
    let entries = entries.filter(|entry| !is_clutter(&entry.file_name()));
    match entries.map(attempt).collect::<Option<Vec<_>>>() {
        Some(mut attempts) if (2..=MOST_ATTEMPTS).contains(&attempts.len()) => {
            attempts.sort_by(|left, right| (right.0, &right.1.path).cmp(&(left.0, &left.1.path)));
            let aged = attempts.into_iter().enumerate();
            aged.map(|(age, (_, inner))| Upload { age, ..inner })
                .collect()
        }
        _ => vec![upload],
    }
}
