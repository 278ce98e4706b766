//! Finds what there is to judge of one author: each attempt at each problem, with its time.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::author_files::{AuthorFile, AuthorFiles, Context};
use super::file_times;
use super::grading::{Entry, own_sources};
use super::notices::listed;
use super::pick::{Choice, Picker};
use super::roster::Roster;
use super::times::{WrittenTime, stored};
use super::upload::{Author, Lms, Upload, readable};
use crate::judge::{Error, Fault};
use crate::results::{Course, Obstacle, Origin};

pub(super) struct Finder<'a> {
    context: Context<'a>,
    /// Where the path of a chosen file may start, besides the author's own folder.
    folders: [&'a Path; 3],
    /// The files that the teacher has chosen, by author and problem.
    chosen: HashMap<(&'a str, &'a str), &'a str>,
    roster: Option<&'a Roster>,
    zone: &'a TimeZone,
    has_deadline: bool,
    uses_file_times: bool,
    has_used_file_times: bool,
    notices: Vec<String>,
}

impl<'a> Finder<'a> {
    pub fn new(
        context: Context<'a>,
        class: &'a Path,
        course: &'a Course,
        roster: Option<&'a Roster>,
        zone: &'a TimeZone,
        uses_file_times: bool,
    ) -> Self {
        let beside = (course.options.adjust.as_ref()).and_then(|file| Path::new(file).parent());
        let chosen = (course.adjustments.iter())
            .filter_map(|it| Some(((&*it.author, &*it.problem), it.file.as_deref()?)));
        Self {
            folders: [class, beside.unwrap_or(class), Path::new("")],
            chosen: chosen.collect(),
            has_deadline: course.options.deadline.is_some(),
            has_used_file_times: false,
            notices: Vec::new(),
            context,
            roster,
            zone,
            uses_file_times,
        }
    }

    pub fn notices(mut self) -> Vec<String> {
        let notice = "the download records no times of its own, so the deadline is held against those of the files";
        (self.notices).extend(self.has_used_file_times.then(|| notice.into()));
        self.notices
    }

    /// By problem, and then from the first attempt to the last. Every problem has at least one.
    pub fn entries(&mut self, author: &Author) -> Result<Vec<Entry>, Error> {
        let problems = self.context.problems;
        let chosen = Vec::from_iter(problems.iter().map(|problem| {
            self.chosen
                .get(&(&*author.person.name, problem.id()))
                .copied()
        }));
        let mut found = Vec::from_iter(problems.iter().map(|_| Vec::new()));
        let oldest = author.uploads.iter().map(|upload| upload.age).max();
        for age in (0..=oldest.unwrap_or(0)).rev() {
            let uploads = Vec::from_iter(author.uploads.iter().filter(|upload| upload.age == age));
            let files = self.files(author, &uploads)?;
            let picker = Picker::new(&files);
            for (index, attempts) in found.iter_mut().enumerate() {
                let choice = match chosen[index].map(|path| self.own_file(&files, path)) {
                    None => picker.pick(index),
                    Some(Ok(Some(file))) => {
                        attempts.clear();
                        match picker.pick_file(index, file) {
                            Some(choice) => choice,
                            None => Choice {
                                handed_in: vec![file.origin.clone()],
                                ..self.choice_in(author, index, &file.path, &file.shown)?
                            },
                        }
                    }
                    Some(Ok(None)) => continue,
                    Some(Err(reason)) => return Err(unfound(author, &reason)),
                };
                attempts.push(self.entry(author, index, choice, &uploads));
            }
        }
        for (index, attempts) in found.iter_mut().enumerate() {
            if let Some(path) = chosen[index].filter(|_| attempts.is_empty()) {
                attempts.push(self.entry_from_outside(author, index, path)?);
            }
            // An attempt that has nothing for a problem leaves the one before it standing.
            let is_work = |entry: &Entry| !matches!(entry.program, Err((Obstacle::Missing, _)));
            if attempts.iter().any(is_work) {
                attempts.retain(is_work);
            } else {
                attempts.drain(..attempts.len() - 1);
            }
            if attempts.len() > 1 {
                (attempts.iter_mut().zip(1..))
                    .for_each(|(it, number)| it.origin.attempt = Some(number));
            }
        }
        let mut entries = Vec::from_iter(found.into_iter().flatten());
        // A file that the teacher chose for one problem raises no doubt about another.
        let decided = entries.iter().filter(|it| chosen[it.problem].is_some());
        let judged = HashSet::<_>::from_iter(decided.map(|entry| entry.name.clone()));
        for entry in &mut entries {
            entry.passed_over.retain(|name| !judged.contains(name));
        }
        Ok(entries)
    }

    fn files(&mut self, author: &Author, uploads: &[&Upload]) -> Result<AuthorFiles<'a>, Error> {
        let mut files = AuthorFiles::of(uploads, self.context).map_err(|error| {
            let (name, advice) = (&author.person.name, "free some space, or set TMPDIR");
            let message = format!(
                "cannot copy the files of {name} to the temporary folder: {error}; {advice}"
            );
            Error::new(Fault::Judge, message)
        })?;
        self.notices.append(&mut files.notices);
        Ok(files)
    }

    /// The one of the author's files that has this path, or whose path ends so.
    fn own_file<'f>(
        &self,
        files: &'f AuthorFiles<'_>,
        path: &str,
    ) -> Result<Option<&'f AuthorFile>, String> {
        let real = Vec::from_iter(
            self.folders
                .iter()
                .flat_map(|it| it.join(path).canonicalize()),
        );
        let is_whole = |file: &&AuthorFile| {
            file.shown == path
                || file.names.join("/") == path
                || file.depth == 0 && real.contains(&file.origin)
        };
        let ends_so = |file: &&AuthorFile| Path::new(&file.shown).ends_with(path);
        let mut found = Vec::from_iter(files.files.iter().filter(is_whole));
        if found.is_empty() {
            found.extend(files.files.iter().filter(ends_so));
        }
        if found.len() > 1 {
            let names = listed(&Vec::from_iter(found.iter().map(|file| &file.shown)));
            return Err(format!("{path} could be {names}"));
        }
        Ok(found.pop())
    }

    /// A file that came by mail, say, has no time, and so is never late.
    fn entry_from_outside(
        &mut self,
        author: &Author,
        index: usize,
        path: &str,
    ) -> Result<Entry, Error> {
        let own = author
            .uploads
            .iter()
            .rev()
            .map(|upload| upload.path.as_path());
        let real =
            (own.chain(self.folders)).find_map(|folder| folder.join(path).canonicalize().ok());
        let real = real.ok_or_else(|| unfound(author, &format!("there is no {path}")))?;
        let choice = Choice {
            handed_in: Vec::new(),
            ..self.choice_in(author, index, &real, path)?
        };
        Ok(self.entry(author, index, choice, &[]))
    }

    /// The program in a file, folder or archive that is known to be for this problem.
    fn choice_in(
        &mut self,
        author: &Author,
        index: usize,
        path: &Path,
        shown: &str,
    ) -> Result<Choice, Error> {
        let status =
            (path.metadata()).map_err(|error| unfound(author, &format!("{shown}: {error}")))?;
        let name = readable(path.file_name().unwrap_or_default());
        let mut upload = Upload::new(path.into(), status.file_type(), shown.into(), name);
        upload.problem = Some(index);
        let files = self.files(author, &[&upload])?;
        Ok(Picker::new(&files).pick(index))
    }

    fn entry(
        &mut self,
        author: &Author,
        index: usize,
        mut choice: Choice,
        uploads: &[&Upload],
    ) -> Entry {
        let is_missing = matches!(choice.program, Err((Obstacle::Missing, _)));
        let is_ours =
            |upload: &&Upload| !is_missing && upload.problem.is_none_or(|own| own == index);
        let uploads = Vec::from_iter(uploads.iter().copied().filter(is_ours));
        let member = (self.roster.zip(author.member))
            .map(|(roster, place)| &roster.members[place])
            .filter(|_| uploads.iter().any(|upload| upload.age == 0));
        let time = self.time(author, &uploads, member.map_or("", |it| &it.time), &choice);
        if is_missing && author.uploads.is_empty() && !author.may_own.is_empty() {
            let reason = format!("the work of {} could be theirs", listed(&author.may_own));
            choice.program = Err((Obstacle::Ambiguous, reason));
        }
        let Context {
            starter, builder, ..
        } = self.context;
        let sources = (choice.program.as_ref()).map(|it| own_sources(it, builder.languages()));
        Entry {
            problem: index,
            expects_timeout: false,
            author: author.person.name.clone(),
            origin: Origin {
                time: time.map(|time| stored(time, self.zone)),
                marked_late: uploads.iter().any(|upload| upload.is_marked_late)
                    || member.is_some_and(|member| member.is_marked_late),
                author_id: author.person.ids.first().cloned(),
                author_email: author.person.email.clone(),
                uploaded_as: author.uploaded_as.clone(),
                source_hash: sources
                    .ok()
                    .and_then(|sources| starter.source_hash(&sources)),
                ..Origin::default()
            },
            name: choice.name,
            program: choice.program,
            passed_over: choice.passed_over,
        }
    }

    /// By the download's names, or else the roster, or else the files.
    fn time(
        &mut self,
        author: &Author,
        uploads: &[&Upload],
        on_roster: &str,
        choice: &Choice,
    ) -> Option<Timestamp> {
        let named = uploads
            .iter()
            .filter_map(|upload| upload.time.as_ref()?.start(self.zone));
        if let Some(time) = named.max() {
            return Some(time);
        }
        if !on_roster.is_empty() {
            let time = WrittenTime::parse(on_roster);
            if let Some(reason) = time.as_ref().err().filter(|_| self.has_deadline) {
                let notice = format!(
                    "the roster has {on_roster} for {}: {reason}",
                    author.person.name
                );
                self.notices
                    .extend((self.notices.last() != Some(&notice)).then_some(notice));
            }
            return time.ok()?.start(self.zone);
        }
        // Canvas says who is late, and no time of a file may say otherwise.
        let is_from_canvas = author
            .numbers
            .iter()
            .any(|(system, _)| *system == Lms::Canvas);
        let tells = self.uses_file_times && !uploads.is_empty() && !is_from_canvas;
        let files = choice.handed_in.iter().filter(|_| tells);
        let time = files.filter_map(|file| file_times::modified(file)).max();
        self.has_used_file_times |= time.is_some();
        time
    }
}

fn unfound(author: &Author, reason: &str) -> Error {
    let advice = "give its path from the top of the class, or from the file of adjustments";
    let message = format!(
        "cannot judge the file that is chosen for {}: {reason}; {advice}",
        author.person.name
    );
    Error::new(Fault::Input, message)
}
