//! Gives each piece of work to its author on the roster. Where it would have to guess, it says so
//! instead.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::names::Directory;
use super::notices::listed;
use super::roster::{Export, Roster};
use super::sheet::heading;
use super::upload::{Author, Lms};
use crate::files::alphabetical;
use crate::results::Unmatched;

pub(super) struct Matched {
    /// Everyone on the roster, and the authors of unmatched work, in alphabetical order.
    pub authors: Vec<Author>,
    /// What results call each member of the roster.
    pub names: Vec<String>,
    pub unmatched: Vec<Unmatched>,
    pub notices: Vec<String>,
}

/// What ties work to members of the roster, from the surest down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// The work is that of all of them.
    Group,
    /// The course system's own number.
    Number,
    Name,
    PartOfName,
    /// The name fits, and the number does not.
    Contradicted,
}

struct Matcher<'a> {
    roster: &'a Roster,
    people: Directory,
    groups: HashMap<String, BTreeSet<usize>>,
    /// By the id that the roster's system gives them in a download too.
    numbers: HashMap<&'a str, usize>,
}

pub(super) fn matched(works: Vec<Author>, roster: &Roster) -> Matched {
    let matcher = Matcher::new(roster);
    let found = Vec::from_iter(works.iter().map(|work| matcher.candidates(work)));
    let mut claims = BTreeMap::<usize, Vec<usize>>::new();
    for (work, (evidence, members)) in found.iter().enumerate() {
        let is_clear = members.len() == 1 && *evidence != Evidence::Contradicted;
        for member in members
            .iter()
            .filter(|_| is_clear || *evidence == Evidence::Group)
        {
            claims.entry(*member).or_default().push(work);
        }
    }
    let names = distinct_names(roster);
    let mut authors = Vec::from_iter(names.iter().enumerate().map(|(place, name)| {
        let mut person = roster.members[place].person.clone();
        person.name.clone_from(name);
        let number = person
            .ids
            .first()
            .filter(|_| matches!(roster.export, Some(Export::MoodleWorksheet { .. })));
        Author {
            numbers: number
                .map(|id| (Lms::Moodle, id.clone()))
                .into_iter()
                .collect(),
            member: Some(place),
            person,
            ..Author::default()
        }
    }));
    let (mut is_given, mut partial) = (vec![false; works.len()], Vec::new());
    for (member, mut claimants) in claims {
        // Two students of one name have two numbers, and a first name may be anyone's.
        let is_own = |work: &usize| {
            found[*work].0 < Evidence::Name
                || found[*work].0 == Evidence::Name && !works[*work].has_namesake
        };
        if claimants.len() > 1 {
            claimants.retain(is_own);
        }
        for work in claimants {
            is_given[work] = true;
            if found[work].0 == Evidence::PartOfName {
                partial.push(format!("{} is {}", works[work].person.name, names[member]));
            }
            authors[member].take_work(&works[work], found[work].0 == Evidence::Group);
        }
    }
    let taken = HashSet::<&String>::from_iter(&names);
    let mut unmatched = Vec::new();
    for ((mut work, (_, members)), _) in works
        .into_iter()
        .zip(found)
        .zip(is_given)
        .filter(|(_, is_given)| !is_given)
    {
        if taken.contains(&work.person.name) {
            work.person.name += " (unmatched)";
        }
        for member in &members {
            authors[*member].may_own.push(work.person.name.clone());
        }
        unmatched.push(Unmatched {
            author: work.person.name.clone(),
            candidates: members
                .iter()
                .map(|member| names[*member].clone())
                .collect(),
        });
        authors.push(work);
    }
    authors.sort_by_cached_key(|author| alphabetical(&author.person.name));
    let notice =
        |pairs: &[String]| format!("matched by a part of the name only: {}", listed(pairs));
    // Each of these deserves a look, so none is left out.
    let mut notices = Vec::from_iter(partial.chunks(5).map(notice));
    if !unmatched.is_empty() && !roster.unknown_headings.is_empty() {
        notices.push(format!(
            "these columns of the roster are not read: {}; if one tells who is who, call it name, first name, last name, id or email",
            listed(&roster.unknown_headings)
        ));
    }
    Matched {
        notices,
        authors,
        names,
        unmatched,
    }
}

impl<'a> Matcher<'a> {
    fn new(roster: &'a Roster) -> Self {
        let (mut groups, mut numbers) = (HashMap::<_, BTreeSet<_>>::new(), HashMap::new());
        for (place, member) in roster.members.iter().enumerate() {
            if !heading(&member.group).is_empty() {
                groups
                    .entry(heading(&member.group))
                    .or_default()
                    .insert(place);
            }
            numbers.extend(member.person.ids.first().map(|id| (id.as_str(), place)));
        }
        Self {
            people: Directory::new(roster.members.iter().map(|member| &member.person)),
            roster,
            groups,
            numbers,
        }
    }

    fn candidates(&self, work: &Author) -> (Evidence, BTreeSet<usize>) {
        let name = work.name_without_number();
        // Moodle names a group's work with the group's number, which may be a student's too.
        let group = self.groups.get(&heading(name));
        if let Some(members) = group.filter(|_| self.people.find(name).is_empty()) {
            return (Evidence::Group, members.clone());
        }
        let mut numbered = BTreeSet::new();
        for (system, number) in &work.numbers {
            match (system, self.roster.export) {
                (Lms::Moodle, Some(Export::MoodleWorksheet { .. }))
                | (Lms::Canvas, Some(Export::Canvas)) => {
                    numbered.extend(self.numbers.get(number.as_str()));
                }
                // Another list's numbers may be other numbers, so the name must bear it out.
                _ => numbered.extend(self.people.with_id(number).into_iter().filter(|place| {
                    let person = &self.roster.members[*place].person;
                    person.ids.contains(&person.name) || self.people.resembles(*place, name)
                })),
            }
        }
        if !numbered.is_empty() {
            return (Evidence::Number, numbered);
        }
        // Canvas gives each student one number, so with another it is another student.
        let is_from_canvas = work
            .numbers
            .iter()
            .any(|(system, _)| *system == Lms::Canvas);
        if is_from_canvas && self.roster.export == Some(Export::Canvas) {
            return (Evidence::Contradicted, self.people.find(name));
        }
        let mut found = self.people.find(name);
        if found.is_empty() {
            // Only a folder's whole name is sure to have the whole of a login in it.
            let upload = work.uploads.first().filter(|_| work.numbers.is_empty());
            let whole = upload.map_or(name, |upload| upload.stem());
            found = self.people.find(whole);
            if found.is_empty() {
                found = self.people.with_id_within(whole);
            }
        }
        if found.is_empty() {
            (Evidence::PartOfName, self.people.partly_named(name))
        } else {
            (Evidence::Name, found)
        }
    }
}

/// Namesakes get an id, an email or their line after the name.
fn distinct_names(roster: &Roster) -> Vec<String> {
    let mut names = Vec::from_iter(roster.members.iter().map(|it| it.person.name.clone()));
    for by_line in [false, true] {
        let mut uses = HashMap::<_, usize>::new();
        names
            .iter()
            .for_each(|name| *uses.entry(name.clone()).or_default() += 1);
        for (name, member) in names
            .iter_mut()
            .zip(&roster.members)
            .filter(|(name, _)| uses[&**name] > 1)
        {
            let person = &member.person;
            let id = person
                .ids
                .first()
                .or(person.email.as_ref())
                .filter(|_| !by_line);
            let line = || format!("line {}", roster.sheet.rows[member.rows[0]].line);
            *name = format!("{} ({})", person.name, id.cloned().unwrap_or_else(line));
        }
    }
    names
}
