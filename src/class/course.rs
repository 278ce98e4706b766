//! Plans the grading of a class, and gives its marks once it is judged.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::adjustments::{Reader, Register};
use super::author_files::Context;
use super::entries::Finder;
use super::file_times;
use super::grade_columns::{Unfilled, gradebook};
use super::grading::{GradingRun, Options};
use super::marks::{LatePenalty, Rules};
use super::matching::matched;
use super::notices::listed;
use super::open::Class;
use super::roster::Roster;
use super::starter::Starter;
use super::store::{GRADEBOOK, RESULTS, Store};
use super::times::WrittenTime;
use super::upload::Lms;
use crate::files::alphabetical;
use crate::judge::{Error, Fault, Judge};
use crate::problem::Problem;
use crate::results::{Adjustment, Counted, Course, CourseOptions, Document, Obstacle};
use crate::sandbox::interrupt;

/// What is left to do when the judging is over.
pub(crate) struct Marker {
    course: Course,
    deadline: Option<Timestamp>,
    penalty: Option<LatePenalty>,
    /// Whether the stored results of other authors stay.
    keeps_others: bool,
}

fn refusal(message: String) -> Error {
    Error::new(Fault::Input, message)
}

/// With `only`, those authors are judged again, under the stored options where none are `given`.
/// Waits for any other run that uses the same folder of results.
pub(crate) fn plan<'a>(
    judge: &'a Judge,
    problems: &'a [Problem],
    options: &Options<'_>,
    mut given: CourseOptions,
    only: &[String],
    warn: impl Fn(&str),
) -> Result<(GradingRun<'a>, Marker), Error> {
    let open = || Store::open(options.out, &warn);
    let has_results = options.out.join(RESULTS).exists();
    let early = (has_results && !only.is_empty()).then(open).transpose()?;
    if let Some(earlier) = early.as_ref().and_then(stored_course) {
        given = given.or(&earlier.options);
    }
    let (mut marker, zone) = Marker::new(given, !only.is_empty())?;
    let given = marker.course.options.clone();
    let roster = (given.roster.as_ref()).map(|path| Roster::read(path.as_ref()));
    let roster = roster.transpose()?;
    let starter = Starter::read(given.starter.as_deref().map(Path::new), &judge.builder)?;
    let teachers = [&given.roster, &given.adjust, &given.starter]
        .into_iter()
        .flatten();
    let teachers = Vec::from_iter(teachers.flat_map(|path| Path::new(path).canonicalize()));
    let mut class = Class::open(options, problems, &judge.builder, &teachers, &zone)?;
    class.notices.iter().for_each(|notice| warn(notice));
    let uses_file_times =
        (marker.deadline).is_some_and(|it| file_times::are_telling(&class.authors, it));
    marker.enrol(&mut class, roster.as_ref(), &warn)?;

    let register = Register::new(&class.authors);
    let reader = Reader {
        register: &register,
        naming: &class.naming,
        zone: &zone,
        problems,
    };
    let read = (given.adjust.as_ref()).map(|path| reader.read(path.as_ref(), &warn));
    let read = read.transpose()?;
    let chosen = only.iter().map(|name| register.find(name));
    let chosen = (chosen.collect::<Result<BTreeSet<_>, _>>())
        .map_err(|reason| refusal(format!("--author: {reason}")))?;
    let store = early.map_or_else(open, Ok)?;
    marker.course.adjustments = read.unwrap_or_else(|| {
        let earlier = stored_course(&store);
        marker.course.options.adjust = earlier.and_then(|it| it.options.adjust.clone());
        kept_adjustments(earlier.map_or(&[], |it| &it.adjustments), &register, &warn)
    });

    let names = Vec::from_iter(
        class
            .authors
            .iter()
            .map(|author| author.person.name.as_str()),
    );
    let mut run = GradingRun::new(judge, problems, options, &names, store)?;
    if marker.keeps_others {
        run.check_others_can_stay(&chosen, &warn)?;
    }
    let mut finder = Finder::new(
        Context {
            naming: &class.naming,
            builder: &judge.builder,
            starter: &starter,
            problems,
        },
        &class.folder,
        &marker.course,
        roster.as_ref(),
        &zone,
        uses_file_times,
    );
    let mut untimed = BTreeSet::new();
    for (place, author) in class.authors.iter().enumerate() {
        let is_chosen = chosen.is_empty() || chosen.contains(names[place]);
        if !is_chosen || options.shard.is_some_and(|shard| !shard.holds(place)) {
            continue;
        }
        if interrupt::requested() {
            return Err(Error::interrupted());
        }
        for entry in finder.entries(author)? {
            let is_missing = matches!(entry.program, Err((Obstacle::Missing, _)));
            if entry.origin.time.is_none() && !is_missing && !author.uploads.is_empty() {
                untimed.insert(place);
            }
            run.add(entry);
        }
    }
    finder.notices().iter().for_each(|notice| warn(notice));
    if marker.deadline.is_some() && !untimed.is_empty() {
        let whose = listed(&Vec::from_iter(untimed.iter().map(|place| names[*place])));
        let is_from_moodle = untimed
            .iter()
            .any(|place| marker.course.moodle_ids.contains_key(names[*place]));
        let advice = if is_from_moodle && roster.is_none() {
            "; give Moodle's grading worksheet as --roster, which has the times"
        } else {
            ""
        };
        warn(&format!(
            "no time is recorded for the work of {whose}, so it is late only where the download says so{advice}"
        ));
    } else if marker.penalty.is_some() && marker.deadline.is_none() {
        warn("there is no --deadline, so work is late only where the download says so");
    }
    Ok((run, marker))
}

fn stored_course(store: &Store) -> Option<&Course> {
    Some(&store.previous.as_ref()?.grading.as_ref()?.course)
}

/// Those of the last run, for the authors under the names that they have now.
fn kept_adjustments(
    earlier: &[Adjustment],
    register: &Register<'_>,
    warn: &impl Fn(&str),
) -> Vec<Adjustment> {
    let mut kept = earlier.to_vec();
    if !kept.is_empty() {
        warn("the adjustments of the last run stay in force; --adjust replaces them");
    }
    for adjustment in &mut kept {
        match register.find(&adjustment.author) {
            Ok(name) => adjustment.author = name.into(),
            Err(reason) => warn(&format!("an adjustment is kept, but not applied: {reason}")),
        }
    }
    kept
}

impl Marker {
    /// Also returns the zone of times that name none: the deadline's, or else this machine's.
    fn new(options: CourseOptions, keeps_others: bool) -> Result<(Self, TimeZone), Error> {
        let deadline = options.deadline.as_ref().map(|text| {
            WrittenTime::parse(text)
                .map_err(|reason| refusal(format!("--deadline {text}: {reason}")))
        });
        let penalty = options.late_penalty.as_ref().map(|text| {
            text.parse()
                .map_err(|reason| refusal(format!("--late-penalty {text}: {reason}")))
        });
        let (deadline, penalty) = (deadline.transpose()?, penalty.transpose()?);
        let zone =
            (deadline.as_ref().and_then(|it| it.zone.clone())).unwrap_or_else(TimeZone::system);
        let marker = Self {
            course: Course {
                options,
                ..Course::default()
            },
            deadline: deadline.and_then(|deadline| deadline.end(&zone)),
            penalty,
            keeps_others,
        };
        Ok((marker, zone))
    }

    /// Gives the class the roster's authors, and notes what the course's system needs back.
    fn enrol(
        &mut self,
        class: &mut Class,
        roster: Option<&Roster>,
        warn: &impl Fn(&str),
    ) -> Result<(), Error> {
        let course = &mut self.course;
        if let Some(roster) = roster {
            let found = matched(std::mem::take(&mut class.authors), roster);
            found.notices.iter().for_each(|notice| warn(notice));
            let wanted = course.options.grade_column.as_deref();
            match gradebook(roster, &found.names, &class.naming, wanted) {
                Ok(gradebook) => course.gradebook = gradebook,
                Err(Unfilled::Unknown(reason)) => return Err(refusal(reason)),
                Err(Unfilled::Unclear(reason)) => {
                    warn(&format!("{GRADEBOOK} is not written: {reason}"))
                }
            }
            (class.authors, course.unmatched) = (found.authors, found.unmatched);
        }
        for author in &class.authors {
            let numbers = (author.numbers.iter())
                .filter(|(system, id)| *system == Lms::Moodle && !id.is_empty());
            let numbers = Vec::from_iter(numbers.map(|(_, id)| id.clone()));
            if !numbers.is_empty() {
                course
                    .moodle_ids
                    .insert(author.person.name.clone(), numbers);
            }
        }
        Ok(())
    }

    /// Adds the authors who are kept from the `previous` results, and gives everyone's marks.
    pub fn mark(mut self, document: &mut Document, previous: Option<&Document>) {
        let mut records = std::mem::take(&mut document.submissions);
        let grading = document.grading.get_or_insert_default();
        if let Some(previous) = previous.filter(|_| self.keeps_others) {
            let judged = BTreeSet::from_iter(records.iter().map(|record| record.key()));
            let stored = previous.submissions.iter().chain(&previous.attempts);
            let kept = Vec::from_iter(
                stored
                    .filter(|record| !judged.contains(&record.key()))
                    .cloned(),
            );
            for key in kept.iter().filter_map(|record| record.fingerprint.as_ref()) {
                if let Some(judgement) = previous.judgements.get(key) {
                    (document.judgements.entry(key.clone())).or_insert_with(|| judgement.clone());
                }
            }
            // The files of those who are kept may be gone, and with them what their names told.
            if let Some(earlier) = previous.course() {
                let owners = BTreeSet::from_iter(kept.iter().map(|record| record.owner()));
                self.course.keep_authors(earlier, &owners);
            }
            records.extend(kept);
            if let Some(earlier) = &previous.grading {
                let is_new = |id: &str| earlier.problems.iter().all(|old| old.problem != id);
                grading.problems.retain(|one| is_new(&one.problem));
                grading
                    .problems
                    .splice(..0, earlier.problems.iter().cloned());
                grading.shard.clone_from(&earlier.shard);
            }
            let columns: HashMap<_, _> = (grading.problems.iter().map(|one| &one.problem))
                .zip(0..)
                .collect();
            records.sort_by_cached_key(|record| {
                let column: Option<usize> = columns.get(&record.problem).copied();
                (alphabetical(record.owner()), column, record.origin.attempt)
            });
        }
        let rules = Rules {
            deadline: self.deadline,
            penalty: self.penalty,
            counted: self.course.options.attempt.unwrap_or(Counted::Last),
            adjustments: &self.course.adjustments,
        };
        (document.submissions, document.attempts) = rules.apply(records);
        grading.course = self.course;
    }
}
