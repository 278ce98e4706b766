//! Says where a class may have been read otherwise than its teacher meant.

use super::listing::Lister;
use super::lms::Download;
use super::upload::{Author, Upload};
use crate::files::is_archive;

/// `prefixes` were taken off the names of all entries.
pub(super) fn notices(
    authors: &[Author],
    lister: &Lister<'_>,
    prefixes: &[String],
    was_zipped: bool,
) -> Vec<String> {
    let naming = lister.naming;
    let mut notices = Vec::new();
    let (mut uncut, mut undecoded, mut lookalikes) = (Vec::new(), Vec::new(), Vec::new());
    for Author {
        person, uploads, ..
    } in authors
    {
        let name = &person.name;
        let is_collection = |one: &Upload| {
            (one.kind.is_dir() || is_archive(&one.path)) && !lister.problems.contains(&&*one.path)
        };
        if naming.with_id(name).is_none() {
            uncut.extend((authors.len() > 1 && naming.is_mentioned_in(name)).then(|| name.clone()));
        } else if uploads.iter().any(is_collection) {
            notices.push(format!("{name} is taken for an author; if the class is sorted by problem, each entry at its top must be a folder, not a zip, named after a problem that -p names"));
        }
        let is_lookalike = |one: &&Upload| {
            one.stem() == name && Download::parse(&one.name, one.kind.is_dir()).is_some()
        };
        lookalikes.extend(
            uploads
                .iter()
                .filter(is_lookalike)
                .map(|one| one.shown.clone()),
        );
        let is_undecoded = |one: &&Upload| {
            one.path
                .file_name()
                .is_some_and(|name| name.to_str().is_none())
        };
        undecoded.extend(
            uploads
                .iter()
                .filter(is_undecoded)
                .map(|one| one.shown.clone()),
        );
    }
    for (names, lead, advice) in [
        (&lister.left_out[..], "not taken as anyone's submission", ""),
        (
            prefixes,
            "taken for the name of the assignment, and left out of the authors' names",
            "",
        ),
        (
            &uncut,
            "each of these is taken for an author, though it names a problem",
            "; a name of the form author_problem is taken apart",
        ),
        (
            &lookalikes,
            "each of these is taken for an author, though its name is like that of a download",
            "",
        ),
        (
            &undecoded,
            "these names are not UTF-8",
            "; if they come from a zip, give the zip itself with its encoding, such as --zip-encoding gbk",
        ),
    ] {
        notices.extend((!names.is_empty()).then(|| format!("{lead}: {}{advice}", listed(names))));
    }
    if let [
        Author {
            person,
            uploads,
            numbers,
            ..
        },
    ] = authors
    {
        let name = &person.name;
        let uploads = Vec::from_iter(uploads.iter().filter(|upload| upload.age == 0));
        if uploads.len() > naming.ids().len() {
            notices.push(format!("all {} entries are taken for the work of {name}; if they are not, name each after its author", uploads.len()));
        } else if matches!(&uploads[..], [only] if only.kind.is_dir() && numbers.is_empty()) {
            let first = if was_zipped {
                "unpack the zip and "
            } else {
                ""
            };
            notices.push(format!("the only author is {name}; if that folder holds the class, {first}name the folder itself"));
        }
    }
    notices
}

/// The first few, and how many more there are.
pub(super) fn listed(names: &[impl AsRef<str>]) -> String {
    const MOST: usize = 5;
    let first = Vec::from_iter(names.iter().take(MOST).map(AsRef::as_ref));
    let has_comma = first.iter().any(|name| name.contains(", "));
    let joined = first.join(if has_comma { " / " } else { ", " });
    match names.len() - first.len() {
        0 => joined,
        more => format!("{joined} and {more} more"),
    }
}
