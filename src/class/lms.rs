//! The names that Moodle, Canvas and Blackboard give to what students hand in.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex::Regex;

use super::upload::{Lms, Upload};
use crate::files::{MIB, Naming, read_limited};

/// Of a receipt, or of a file that is searched for the names of its neighbours.
const LARGEST_TEXT: u64 = MIB;

/// The first that fits tells. Each has the groups that its system has.
static PATTERNS: LazyLock<[(Lms, Regex); 5]> = LazyLock::new(|| {
    [
        // Ann Lee_1234_assignsubmission_file_, as a folder or before a file's own name
        (Lms::Moodle, r"(?<author>.+?)_+(?:(?<id>\d+)_)?assignsubmission_[a-z]+_?(?<file>.*)"),
        // HW1_s101_attempt_2026-03-01-10-00-00_sum.py, and its receipt
        (Lms::Blackboard, r"(?<author>.+?_.+?)_(?<word>\p{L}+)_(?<serial>\d{4}(?:-\d\d){5})(?:\.txt|_(?<file>.+))"),
        // LATE_anon_x7Kq2_56789_main.cpp
        (Lms::Canvas, r"(?<late>late_)?(?<author>(?<word>anon)_[a-z0-9]{5})_(?:(?<serial>\d+)_(?<file>.+)|(?:text|link)\.html)"),
        // lee_ann1234_question_77_56789_main.cpp, from a quiz
        (Lms::Canvas, r"(?<author>(?:[^_]|_[^\d_]|__)*?)_?(?<id>\d+)_(?<word>question)_\d+_(?<serial>\d+)_(?<file>.+)"),
        // leeann_LATE_1234_56789_main.cpp, or leeann_1234_text.html for text typed into the page
        (Lms::Canvas, r"(?<author>.+?)(?:_(?<word>late))?_(?<id>[1-9]\d*)_(?:(?<serial>[1-9]\d*)_(?<file>.+)|(?:text|link)\.html)"),
    ]
    .map(|(lms, pattern)| (lms, compiled(pattern)))
});

/// Canvas adds `-1` to a name that the student has uploaded before, and in the end a UUID.
static RENAMED: LazyLock<Regex> = LazyLock::new(|| {
    compiled(
        r"(?<stem>.+)-(?:[1-9]\d?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?<ending>(?:\.[a-z][a-z0-9]*)*(?:\.[a-z0-9]*)?)",
    )
});

fn compiled(pattern: &str) -> Regex {
    Regex::new(&format!("(?is)^{pattern}$")).expect("the pattern is valid")
}

/// A name from a download, taken apart. What it lacks is empty.
#[derive(Clone, Debug)]
pub(super) struct Download {
    pub lms: Lms,
    pub author: String,
    /// Tells two students of one name apart.
    pub id: String,
    /// The name that the student gave the file.
    pub file: String,
    /// Blackboard's name of the assignment.
    pub assignment: String,
    /// Canvas's number of the file, or Blackboard's time of the attempt.
    pub serial: String,
    /// Whether Canvas calls it late.
    pub is_late: bool,
    /// A word of the system's own, such as `LATE` or `attempt`.
    word: String,
}

impl Download {
    /// By the form of the name alone, which a file that is no download can have too.
    pub fn parse(name: &str, is_folder: bool) -> Option<Self> {
        let (lms, parts) = (PATTERNS.iter())
            .filter(|(lms, _)| !is_folder || *lms == Lms::Moodle)
            .find_map(|(lms, pattern)| Some((*lms, pattern.captures(name)?)))?;
        let part = |name| parts.name(name).map_or("", |part| part.as_str()).to_owned();
        // In a quiz, Canvas drops every letter that is not ASCII.
        let is_named = part("author").contains(char::is_alphanumeric);
        Some(Self {
            lms,
            author: part(if is_named { "author" } else { "id" }),
            id: part("id"),
            file: part("file"),
            assignment: String::new(),
            serial: part("serial"),
            is_late: !part("late").is_empty()
                || lms == Lms::Canvas && part("word").eq_ignore_ascii_case("late"),
            word: part("word"),
        })
        .filter(|found| !found.author.is_empty())
    }
}

/// For each entry of one folder, what its name says if it comes from a download.
pub(super) fn downloads(uploads: &[Upload]) -> Vec<Option<Download>> {
    let mut found = Vec::from_iter(
        (uploads.iter()).map(|upload| Download::parse(&upload.name, upload.kind.is_dir())),
    );
    confirm_canvas(&mut found);
    confirm_blackboard(&mut found, uploads);
    found
}

/// `cs_101_2024_ann.py` has Canvas's form, so the rest of the folder must bear it out.
fn confirm_canvas(found: &mut [Option<Download>]) {
    let is_canvas = |one: &Download| one.lms == Lms::Canvas;
    let key = |one: &Download| (one.author.clone(), one.serial.clone());
    let mut files = HashMap::<_, BTreeSet<String>>::new();
    for one in found.iter().flatten().filter(|one| is_canvas(one)) {
        files.entry(key(one)).or_default().insert(one.file.clone());
    }
    // Canvas gives no two files one number.
    for slot in found.iter_mut() {
        slot.take_if(|one| is_canvas(one) && files[&key(one)].len() > 1);
    }
    let canvas = || found.iter().flatten().filter(|one| is_canvas(one));
    // A short number is an exercise's, and one such as 2024 a year.
    let has_ids = |one: &Download| {
        let is_year = one.serial.len() == 4 && one.serial.starts_with("20");
        one.id.len() > 1 && one.serial.len() > 1 && !is_year
    };
    let is_download = BTreeSet::from_iter(canvas().map(|one| &one.author)).len() > 1
        || canvas().any(|one| !one.word.is_empty() || one.file.is_empty() || has_ids(one));
    for slot in found {
        slot.take_if(|one| is_canvas(one) && !is_download);
    }
}

/// Cuts `HW_1_j_smith` into the assignment and the user, either of which may hold the separator.
fn confirm_blackboard(found: &mut [Option<Download>], uploads: &[Upload]) {
    let is_blackboard = |one: &Download| one.lms == Lms::Blackboard;
    // A receipt starts with `Name: Jo Smith (j_smith)`.
    let mut users = HashMap::new();
    for (one, upload) in found.iter().zip(uploads) {
        if let Some(one) = one
            .as_ref()
            .filter(|one| is_blackboard(one) && one.file.is_empty())
        {
            let text = text_of(upload);
            let user = (text.lines().next())
                .and_then(|line| line.trim_end().strip_suffix(')')?.rsplit_once('('))
                .and_then(|(_, user)| one.author.strip_suffix(user)?.strip_suffix('_'));
            users.insert(one.author.clone(), user.map(str::len));
        }
    }
    // The word is in the course's language.
    for slot in found.iter_mut() {
        slot.take_if(|one| {
            is_blackboard(one) && one.word != "attempt" && !users.contains_key(&one.author)
        });
    }
    let mut ours = Vec::from_iter(found.iter_mut().flatten().filter(|one| is_blackboard(one)));
    let Some(first) = ours.first().map(|one| one.author.clone()) else {
        return;
    };
    let is_shared = |cut: &usize| {
        ours.iter()
            .all(|one| one.author.starts_with(&first[..=*cut]))
    };
    let shared = first
        .rmatch_indices('_')
        .map(|(cut, _)| cut)
        .find(is_shared);
    for one in &mut ours {
        let stated = users.get(&one.author).copied().flatten();
        let cut = stated
            .or(shared)
            .or(one.author.rfind('_'))
            .unwrap_or_default();
        let user = one.author.split_off(cut + 1);
        one.author.pop();
        one.assignment = std::mem::replace(&mut one.author, user);
    }
}

/// Takes Canvas's additions off the names of one student's files. `part-1.h` stays where another
/// file mentions it, or where `part-2.h` lies beside it.
pub(super) fn restore_canvas_names(uploads: &mut [Upload], naming: &Naming) {
    let problem = |name: &str| Some(naming.problem_of(name)?.0);
    let original = |upload: &Upload| {
        let parts = RENAMED.captures(&upload.name)?;
        let stem = upload.name.strip_suffix(&parts["ending"])?;
        let names_problem = naming.with_id(stem).is_some()
            || problem(stem).is_some() && problem(stem) != problem(&parts["stem"]);
        (!names_problem).then(|| format!("{}{}", &parts["stem"], &parts["ending"]))
    };
    let originals = Vec::from_iter(uploads.iter().map(original));
    if originals.iter().all(Option::is_none) {
        return;
    }
    let texts = Vec::from_iter(uploads.iter().map(text_of));
    for (index, (upload, original)) in uploads.iter_mut().zip(&originals).enumerate() {
        let Some(name) = original else { continue };
        // JavaScript leaves the ending out of what it imports.
        let mentions = [upload.name.clone(), format!("./{}", upload.stem())];
        let is_mentioned = (texts.iter().enumerate()).any(|(other, text)| {
            other != index && mentions.iter().any(|mention| text.contains(mention))
        });
        if !is_mentioned && originals.iter().filter(|other| *other == original).count() == 1 {
            upload.name.clone_from(name);
        }
    }
}

/// Empty for anything but a small plain file.
fn text_of(upload: &Upload) -> String {
    let bytes = (upload.kind.is_file()).then(|| read_limited(&upload.path, LARGEST_TEXT).ok());
    String::from_utf8_lossy(&bytes.flatten().unwrap_or_default()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_taken_apart() {
        for (name, parts) in [
            ("Zoë O'Neil_77_assignsubmission_file_", "Zoë O'Neil|77|"),
            ("Ann Lee_5_assignsubmission_file", "Ann Lee|5|"),
            ("Ann Lee_5_assignsubmission_onlinetext_", "Ann Lee|5|"),
            (
                "A_B_5_assignsubmission_file_a_12_34_b.c",
                "A_B|5|a_12_34_b.c",
            ),
            ("lee_1234_56789_main.cpp", "lee|1234|main.cpp"),
            ("lee_LATE_1234_56789_a_11_22_b.py", "lee|1234|a_11_22_b.py"),
            (
                "lee_12_56_a1_question_1_2_b.py",
                "lee|12|a1_question_1_2_b.py",
            ),
            ("lee_ann_late_1234_text.html", "lee_ann|1234|"),
            ("LATE_anon_x7Kq2_56789_a.c", "anon_x7Kq2||a.c"),
            ("anon_23456_56789_a.c", "anon_23456||a.c"),
            ("lee_ann1234_question_77_56789_a.c", "lee_ann|1234|a.c"),
            ("_1234_question_77_56789_a.c", "1234|1234|a.c"),
        ] {
            let Download {
                author, id, file, ..
            } = Download::parse(name, false).unwrap();
            assert_eq!(format!("{author}|{id}|{file}"), parts);
        }
        for name in ["ann.cpp", "ann_2024_final.cpp", "lab_01_2024_ann.c"] {
            assert!(Download::parse(name, false).is_none(), "{name}");
        }
        assert!(Download::parse("team_2024_17_red", true).is_none());
    }
}
