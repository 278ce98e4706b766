//! Tells whose each entry of a class is.

use std::collections::{BTreeMap, BTreeSet};

use super::lms::{Download, Lms, downloads, restore_canvas_names};
use super::upload::{Author, Upload};
use crate::files::{Naming, alphabetical};

/// In alphabetical order. Also returns the files of attempts that a later one has replaced.
///
/// `folders` is the top of the class, or its folder for each problem.
pub(super) fn authors(folders: Vec<Vec<Upload>>, naming: &Naming) -> (Vec<Author>, Vec<String>) {
    let mut entries = Vec::new();
    for uploads in folders {
        let found = downloads(&uploads);
        entries.extend(uploads.into_iter().zip(found));
    }
    let replaced = keep_last_attempts(&mut entries, naming);
    let namesakes = namesakes(&entries);
    let (mut roster, mut from_canvas) = (Roster::default(), BTreeSet::new());
    for (mut upload, download) in entries {
        let stem = upload.stem().to_owned();
        let author = if let Some(mut found) = download {
            if !found.file.is_empty() {
                upload.name = found.file;
            }
            if namesakes.contains(&found.author) {
                found.author += &format!(" ({})", found.id);
            }
            from_canvas.extend((found.lms == Lms::Canvas).then(|| found.author.clone()));
            found.author
        } else if let Some(problem) = upload.problem {
            roster.spelling(&stem, problem)
        } else if let Some((author, problem)) = naming.split(&stem) {
            upload.problem = Some(problem);
            roster.spelling(author, problem)
        } else {
            stem
        };
        roster.uploads.entry(author).or_default().push(upload);
    }
    let mut authors = Vec::new();
    for (name, mut uploads) in roster.uploads {
        if from_canvas.contains(&name) {
            for folder in uploads.chunk_by_mut(|left, right| left.problem == right.problem) {
                restore_canvas_names(folder, naming);
            }
        }
        authors.push(Author { name, uploads });
    }
    authors.sort_by_cached_key(|author| alphabetical(&author.name));
    (authors, replaced)
}

/// Blackboard can give every attempt. Its receipt stays only where it is all that there is.
fn keep_last_attempts(
    entries: &mut Vec<(Upload, Option<Download>)>,
    naming: &Naming,
) -> Vec<String> {
    let attempt = |(upload, download): &(Upload, Option<Download>)| {
        let one = download.as_ref().filter(|one| one.lms == Lms::Blackboard)?;
        let key = (one.assignment.clone(), one.author.clone(), upload.problem);
        Some((key, (one.serial.clone(), !one.file.is_empty())))
    };
    let mut attempts = Vec::from_iter(entries.iter().filter_map(attempt));
    attempts.sort();
    let last = BTreeMap::from_iter(attempts);
    let is_dropped = |entry: &mut _| attempt(entry).is_some_and(|(key, own)| own < last[&key]);
    let replaced = (entries.extract_if(.., is_dropped))
        .filter(|(_, download)| download.as_ref().is_some_and(|one| !one.file.is_empty()))
        .map(|(upload, _)| upload.shown)
        .collect();
    if BTreeSet::from_iter(last.keys().map(|(assignment, ..)| assignment)).len() > 1 {
        for (upload, download) in entries {
            let named = (download.as_ref()).and_then(|one| naming.with_id(&one.assignment));
            upload.problem = upload.problem.or(named);
        }
    }
    replaced
}

/// The names that several students have. Canvas gives each one id, and Moodle one an assignment.
fn namesakes(entries: &[(Upload, Option<Download>)]) -> BTreeSet<String> {
    let mut ids = BTreeMap::<_, BTreeSet<&str>>::new();
    for (upload, download) in entries {
        if let Some(found) = download {
            let scope = upload.problem.filter(|_| found.lms == Lms::Moodle);
            ids.entry((&found.author, scope))
                .or_default()
                .insert(&found.id);
        }
    }
    (ids.into_iter().filter(|(_, ids)| ids.len() > 1))
        .map(|((name, _), _)| name.clone())
        .collect()
}

#[derive(Default)]
struct Roster {
    uploads: BTreeMap<String, Vec<Upload>>,
    /// By a name in lower case: how it was first spelt, and for which problem.
    spellings: BTreeMap<String, (String, usize)>,
}

impl Roster {
    /// `Ann_a.c` and `ann_b.c` are one person's, and `Ann_a.c` and `ann_a.c` are two people's.
    fn spelling(&mut self, author: &str, problem: usize) -> String {
        let first = self.spellings.entry(author.to_lowercase());
        let (spelt, first_problem) = first.or_insert_with(|| (author.to_owned(), problem));
        let is_another = *first_problem == problem || self.uploads.contains_key(author);
        if is_another { author } else { spelt }.to_owned()
    }
}
