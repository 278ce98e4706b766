//! Reads the teacher's decisions: scores, notes, files to judge and extended deadlines.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::tz::TimeZone;

use super::names::Directory;
use super::notices::listed;
use super::sheet::{Row, Sheet, decimal, heading};
use super::times::{WrittenTime, stored};
use super::upload::Author;
use crate::files::{Likeness, Naming, nearest};
use crate::judge::{Error, Fault, best_score};
use crate::problem::Problem;
use crate::results::Adjustment;

/// The headings of the author, the problem, the score, the note, the file and the deadline.
const COLUMNS: [&str; 6] = [
    "author student name id email",
    "problem",
    "score mark grade points",
    "note notes comment reason",
    "file",
    "deadline extension extendeddeadline",
];

/// Finds the authors of a class by any name that they have.
pub(super) struct Register<'a> {
    authors: &'a [Author],
    people: Directory,
}

impl<'a> Register<'a> {
    pub fn new(authors: &'a [Author]) -> Self {
        let person = |author: &Author| {
            let mut person = author.person.clone();
            // The name that namesakes share is no more one's than the other's.
            let is_own = |name: &String| !person.name.starts_with(&format!("{name} ("));
            let alias = author.uploaded_as.clone().filter(is_own);
            person.ids.extend(alias);
            person
        };
        let people = Vec::from_iter(authors.iter().map(person));
        Self {
            people: Directory::new(&people),
            authors,
        }
    }

    /// The author's name in the results. The error says who may be meant.
    pub fn find(&self, text: &str) -> Result<&'a str, String> {
        let name = |place: usize| self.authors[place].person.name.as_str();
        let exact = self
            .people
            .with_name(text)
            .into_iter()
            .find(|place| name(*place) == text);
        let found = Vec::from_iter(self.people.find(text).into_iter().map(name));
        match (exact, &found[..]) {
            (Some(place), _) => Ok(name(place)),
            (_, [only]) => Ok(only),
            (_, []) => {
                let mut near = Vec::from_iter(self.people.partly_named(text).into_iter().map(name));
                if near.is_empty() {
                    near.extend(nearest(text, (0..self.authors.len()).map(name)));
                }
                let advice =
                    (!near.is_empty()).then(|| format!("; did you mean {}?", listed(&near)));
                Err(format!(
                    "there is no author {text}{}",
                    advice.unwrap_or_default()
                ))
            }
            _ => Err(format!(
                "{text} could be {}; write one of those",
                listed(&found)
            )),
        }
    }
}

pub(super) struct Reader<'a> {
    pub register: &'a Register<'a>,
    pub problems: &'a [Problem],
    pub naming: &'a Naming,
    pub zone: &'a TimeZone,
}

impl Reader<'_> {
    /// One for each author and problem that the file names.
    pub fn read(&self, path: &Path, warn: &impl Fn(&str)) -> Result<Vec<Adjustment>, Error> {
        let is_known = |heading: &str| {
            COLUMNS
                .iter()
                .any(|it| it.split(' ').any(|it| it == heading))
        };
        let sheet = Sheet::read(path, is_known)?;
        let columns = COLUMNS.map(|headings| sheet.column(headings));
        let header = sheet.header.as_ref().filter(|_| columns[0].is_some());
        let Some(header) = header else {
            let advice = "start it with the line author,problem,score,note";
            return Err(sheet.refusal(format_args!("has no column `author`; {advice}")));
        };
        let is_unused = |cell: &&String| !cell.trim().is_empty() && !is_known(&heading(cell));
        let unused = Vec::from_iter(header.cells.iter().filter(is_unused));
        if !unused.is_empty() {
            let known = "author, problem, score, note, file and deadline";
            warn(&sheet.at(
                header,
                format_args!("only {known} are read, and not {}", listed(&unused)),
            ));
        }
        let mut all = BTreeMap::<_, (Adjustment, u64)>::new();
        for row in sheet.rows.iter().filter(|row| row.cells != header.cells) {
            let refusal = |reason: String| Error::new(Fault::Input, sheet.at(row, reason));
            let cells = cells(row, header, columns).map_err(refusal)?;
            for (new, max) in self.adjustments(&cells).map_err(refusal)? {
                if let Some((score, max)) = new.score.zip(max).filter(|(score, max)| score > max) {
                    warn(&sheet.at(
                        row,
                        format_args!("{score} is more than the best score of {max}"),
                    ));
                }
                let key = (new.author.clone(), new.problem.clone());
                let (known, line) = all.entry(key).or_insert((new.clone(), row.line));
                if !join(known, new) {
                    let Adjustment {
                        author, problem, ..
                    } = known;
                    return Err(refusal(format!(
                        "line {line} decides otherwise for {author} on {problem}; keep one"
                    )));
                }
            }
        }
        Ok(all
            .into_values()
            .map(|(adjustment, _)| adjustment)
            .collect())
    }

    /// Each with its problem's best score.
    fn adjustments(&self, cells: &[String; 6]) -> Result<Vec<(Adjustment, Option<f64>)>, String> {
        let [author, problem, score, note, file, deadline] = cells;
        if author.is_empty() {
            return Err("the author is missing".into());
        }
        let author = self.register.find(author)?;
        let named = self
            .naming
            .problem_of(problem)
            .filter(|(_, it)| *it == Likeness::Same);
        let problems = match named {
            Some((index, _)) => &self.problems[index..=index],
            None if !["", "*"].contains(&problem.as_str()) => {
                return Err(format!(
                    "there is no problem {problem}, only {}",
                    listed(self.naming.ids())
                ));
            }
            None if self.problems.len() > 1 && !(score.is_empty() && file.is_empty()) => {
                return Err("a score or a file needs its problem".into());
            }
            None => self.problems,
        };
        let deadline = (!deadline.is_empty()).then(|| {
            let time = WrittenTime::parse(deadline)
                .map_err(|reason| format!("the deadline {deadline}: {reason}"))?;
            Ok::<_, String>(time.end(self.zone).map(|end| stored(end, self.zone)))
        });
        let deadline = deadline.transpose()?.flatten();
        let adjustment = |problem: &Problem| {
            let max = best_score(problem);
            let points = (!score.is_empty())
                .then(|| points(score, max))
                .transpose()?;
            let is_change = score.starts_with(['+', '-', '−']);
            let adjustment = Adjustment {
                author: author.into(),
                problem: problem.id.clone(),
                score: points.filter(|_| !is_change),
                change: points.filter(|_| is_change),
                note: note.split_whitespace().collect::<Vec<_>>().join(" "),
                file: (!file.is_empty()).then(|| file.replace('\\', "/")),
                deadline: deadline.clone(),
            };
            Ok((adjustment, max))
        };
        problems.iter().map(adjustment).collect()
    }
}

/// A note at the end of a line may have commas and no quotes.
fn cells(row: &Row, header: &Row, columns: [Option<usize>; 6]) -> Result<[String; 6], String> {
    let mut cells = columns.map(|column| row.cell(column).to_owned());
    let last = header.cells.len() - 1;
    if row
        .cells
        .iter()
        .skip(last + 1)
        .any(|cell| !cell.trim().is_empty())
    {
        // In `7,5,late`, the note would start with the decimals of the score.
        if columns[3] != Some(last) || decimal(&cells[3]).is_some() {
            return Err(
                "it has more cells than the header; put quotes around one that holds a comma"
                    .into(),
            );
        }
        cells[3] = row.cells[last..].join(",").trim_end_matches(',').to_owned();
    }
    Ok(cells)
}

/// Points such as `7.5`, `7,5` and `-2`, or a share of `max`.
fn points(text: &str, max: Option<f64>) -> Result<f64, String> {
    let plain = text.replace('−', "-");
    let (number, unit) = match plain.strip_suffix('%') {
        Some(percent) => (percent, max.map(|max| max / 100.0)),
        None => (&*plain, Some(1.0)),
    };
    if number
        .split_once(',')
        .is_some_and(|(_, decimals)| decimals.len() == 3)
    {
        return Err(format!(
            "the comma in the score {text} could mark thousands or decimals; use a point for decimals"
        ));
    }
    let number = decimal(number).ok_or_else(|| format!("{text} is no score; write points such as 7.5, a share such as 80%, or a change such as +2"))?;
    Ok(number * unit.ok_or("the problem has no best score to take a share of; give points")?)
}

/// Adds what a second row says, unless the two disagree.
fn join(known: &mut Adjustment, new: Adjustment) -> bool {
    fn agree<T: PartialEq>(known: &mut Option<T>, new: Option<T>) -> bool {
        new.is_none() || *known == new || std::mem::replace(known, new).is_none()
    }
    if !known.note.contains(&new.note) {
        known.note = format!("{}; {}", known.note, new.note)
            .trim_start_matches("; ")
            .into();
    }
    agree(&mut known.score, new.score)
        && agree(&mut known.change, new.change)
        && agree(&mut known.file, new.file)
        && agree(&mut known.deadline, new.deadline)
        && known.score.and(known.change).is_none()
}
