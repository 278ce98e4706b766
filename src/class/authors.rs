//! Tells whose each entry of a class is.

use std::collections::{BTreeMap, BTreeSet};

use super::attempts::{date_downloads, split_folder};
use super::lms::{Download, downloads, restore_canvas_names};
use super::upload::{Author, Lms, Upload};
use crate::files::{Naming, alphabetical, is_archive};

/// A prefix with one of these words is an assignment's.
const ASSIGNMENT_WORDS: [&str; 7] = [
    "assignment",
    "homework",
    "hw",
    "lab",
    "exercise",
    "project",
    "pset",
];

/// In alphabetical order. Also returns the prefixes that were taken off their names.
///
/// `folders` is the top of the class, or its folder for each problem.
pub(super) fn authors(folders: Vec<Vec<Upload>>, naming: &Naming) -> (Vec<Author>, Vec<String>) {
    let (mut entries, mut prefixes, mut cuts) = (Vec::new(), Vec::new(), BTreeMap::new());
    for uploads in folders {
        let found = downloads(&uploads);
        if let Some(prefix) =
            classroom_prefix(&uploads, naming).filter(|_| found.iter().all(Option::is_none))
        {
            cuts.insert(uploads[0].path.with_file_name(""), prefix.clone());
            prefixes.push(prefix);
        }
        entries.extend(uploads.into_iter().zip(found));
    }
    date_downloads(&mut entries, naming);
    let namesakes = namesakes(&entries);
    let mut register = Register::default();
    for (mut upload, download) in entries {
        let stem = upload.stem().to_owned();
        let prefix = cuts.get(&upload.path.with_file_name(""));
        let name = if let Some(found) = &download {
            if !found.file.is_empty() {
                upload.name.clone_from(&found.file);
            }
            if namesakes.contains(&found.author) {
                format!("{} ({})", found.author, found.id)
            } else {
                found.author.clone()
            }
        } else if let Some(login) = prefix.and_then(|prefix| stem.strip_prefix(prefix)) {
            login.to_owned()
        } else if let Some(problem) = upload.problem {
            register.spelling(&stem, problem)
        } else if let Some((author, problem)) = naming.split(&stem) {
            upload.problem = Some(problem);
            register.spelling(author, problem)
        } else {
            stem
        };
        let author = register.authors.entry(name).or_default();
        match download {
            Some(found) => {
                author.has_namesake |= namesakes.contains(&found.author);
                let id = if found.lms == Lms::Blackboard {
                    found.author
                } else {
                    found.id
                };
                author.numbers.insert((found.lms, id));
                author.uploads.push(upload);
            }
            None => author.uploads.extend(split_folder(upload)),
        }
    }
    let mut authors = Vec::new();
    for (name, mut author) in register.authors {
        if author
            .numbers
            .iter()
            .any(|(system, _)| *system == Lms::Canvas)
        {
            author
                .uploads
                .sort_by_key(|upload| (upload.problem, upload.age));
            let are_together = |left: &Upload, right: &Upload| {
                (left.problem, left.age) == (right.problem, right.age)
            };
            for attempt in author.uploads.chunk_by_mut(are_together) {
                restore_canvas_names(attempt, naming);
            }
        }
        let ids = author.numbers.iter().map(|(_, id)| id.clone());
        author.person.ids = ids.filter(|id| !id.is_empty()).collect();
        author.person.name = name;
        authors.push(author);
    }
    authors.sort_by_cached_key(|author| alphabetical(&author.person.name));
    (authors, prefixes)
}

/// GitHub Classroom calls each repository `ASSIGNMENT-LOGIN`, and clones them into
/// `ASSIGNMENT-submissions`. The prefix comes with its hyphen.
fn classroom_prefix(uploads: &[Upload], naming: &Naming) -> Option<String> {
    let first = uploads.first()?;
    let is_shared = |prefix: &str| {
        uploads.iter().all(|upload| {
            (upload.kind.is_dir() || is_archive(upload.name.as_ref()))
                && upload
                    .stem()
                    .strip_prefix(prefix)
                    .is_some_and(|login| !login.is_empty())
        })
    };
    let folder = first.path.parent()?.file_name()?.to_string_lossy();
    let stated = folder
        .strip_suffix("submissions")
        .filter(|it| it.ends_with('-') && is_shared(it));
    let cuts = first
        .stem()
        .rmatch_indices('-')
        .filter(|_| uploads.len() > 1);
    let common = cuts
        .map(|(cut, _)| &first.stem()[..=cut])
        .find(|prefix| is_shared(prefix));
    // `team-red` and `team-blue` are whole names.
    let is_assignment = |prefix: &&str| {
        let is_repository = |upload: &Upload| {
            [".git", ".github"]
                .iter()
                .any(|it| upload.path.join(it).exists())
        };
        prefix.contains(char::is_numeric) && prefix.contains(char::is_alphabetic)
            || prefix
                .to_lowercase()
                .split('-')
                .any(|word| ASSIGNMENT_WORDS.contains(&word))
            || uploads.iter().all(is_repository)
    };
    let prefix = stated.or(common.filter(is_assignment))?;
    // A name such as `sum-ann` tells its problem too, and is taken apart as such.
    let names_problem =
        |upload: &Upload| upload.problem.is_none() && naming.split(upload.stem()).is_some();
    (!uploads.iter().all(names_problem)).then(|| prefix.to_owned())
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
struct Register {
    authors: BTreeMap<String, Author>,
    /// By a name in lower case: how it was first spelt, and for which problem.
    spellings: BTreeMap<String, (String, usize)>,
}

impl Register {
    /// `Ann_a.c` and `ann_b.c` are one person's, and `Ann_a.c` and `ann_a.c` are two people's.
    fn spelling(&mut self, author: &str, problem: usize) -> String {
        let first = self.spellings.entry(author.to_lowercase());
        let (spelt, first_problem) = first.or_insert_with(|| (author.to_owned(), problem));
        let is_another = *first_problem == problem || self.authors.contains_key(author);
        if is_another { author } else { spelt }.to_owned()
    }
}
