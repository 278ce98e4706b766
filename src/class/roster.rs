//! Reads who is in a class, from a plain list or from a course system's export.

use std::collections::HashMap;
use std::path::Path;

use super::names::Person;
use super::sheet::{Row, Sheet, decimal, heading};
use crate::judge::Error;

const MOST_PEOPLE: usize = 100_000;

// The headings of each kind of column. An earlier one is preferred.
const NAMES: &str = "fullname name studentname student author participant names students";
const FIRST_NAMES: &str = "firstname givenname forename first";
const LAST_NAMES: &str = "lastname surname familyname last";
const EMAILS: &str = "emailaddress email mail emails";
const IDS: &str = "id studentid idnumber studentnumber studentno matriculationnumber sid userid \
    sisuserid username login sisloginid netid user githubusername github studentrepositoryname \
    identifier rosteridentifier";
const GROUPS: &str = "group groupname team";
const TIMES: &str = "lastmodifiedsubmission submissiontimestamp submittedat submitted";

/// Which export a roster is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Export {
    /// An assignment's offline grading worksheet. It has no maximum where a scale is in use.
    MoodleWorksheet {
        grade: usize,
        max: Option<usize>,
    },
    MoodleGradebook,
    Canvas,
    Blackboard,
}

pub(super) struct Roster {
    pub sheet: Sheet,
    /// `None` for a plain list.
    pub export: Option<Export>,
    pub members: Vec<Member>,
    /// The headings of a plain table that are not read, where it seems to have no names or no ids.
    pub unknown_headings: Vec<String>,
}

pub(super) struct Member {
    pub person: Person,
    /// The places of their rows in the sheet.
    pub rows: Vec<usize>,
    pub group: String,
    /// When they handed in, as it is written.
    pub time: String,
    pub is_marked_late: bool,
}

#[derive(Default)]
struct Columns {
    /// Joined by spaces.
    name: Vec<usize>,
    ids: Vec<usize>,
    email: Option<usize>,
    group: Option<usize>,
    time: Option<usize>,
    status: Option<usize>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let lists = [NAMES, FIRST_NAMES, LAST_NAMES, EMAILS, IDS];
        let is_known = |heading: &str| lists.iter().any(|it| it.split(' ').any(|it| it == heading));
        let mut sheet = Sheet::read(path, is_known)?;
        let export = export_of(&mut sheet);
        if sheet.header.is_none() && starts_with_headings(&sheet.rows) {
            sheet.rows.remove(0);
        }
        let columns = columns_of(&sheet, export);
        if sheet.rows.len() > MOST_PEOPLE {
            return Err(sheet.refusal(format_args!(
                "has more than the limit of {MOST_PEOPLE} rows"
            )));
        }
        let (mut members, mut places) = (Vec::<Member>::new(), HashMap::new());
        for (place, row) in sheet.rows.iter().enumerate() {
            let person = match &sheet.header {
                Some(header) if header.cells == row.cells => continue,
                Some(_) => columns.person(row, export),
                None if row.cells.iter().filter(|it| !it.trim().is_empty()).count() <= 4 => {
                    by_look(&row.cells)
                }
                None => {
                    let advice = "call one of its columns name, id or email";
                    return Err(sheet.refusal(format_args!(
                        "has no header that tells who is who; {advice}"
                    )));
                }
            };
            // Canvas has rows for its settings, and one for the teacher's own view as a student.
            let is_canvas_own = export == Some(Export::Canvas)
                && (person.ids.is_empty()
                    || ["studenttest", "teststudent"].contains(&&*heading(&person.name)));
            if person.name.is_empty() || is_canvas_own {
                continue;
            }
            let has_id = !person.ids.is_empty() || person.email.is_some();
            let key = (
                person.name.clone(),
                person.ids.clone(),
                person.email.clone(),
            );
            let known = *places.entry(key).or_insert(members.len());
            match members.get_mut(known).filter(|_| has_id) {
                Some(twin) => twin.rows.push(place),
                None => members.push(Member {
                    rows: vec![place],
                    group: row.cell(columns.group).into(),
                    time: row.cell(columns.time).trim_matches('-').into(),
                    is_marked_late: (row.cell(columns.status).split_whitespace())
                        .any(|word| word.eq_ignore_ascii_case("late")),
                    person,
                }),
            }
        }
        if members.is_empty() {
            return Err(sheet
                .refusal("lists nobody; give each student a line with a name, an id or an email"));
        }
        let is_lacking = export.is_none() && (columns.name.is_empty() || columns.ids.is_empty());
        let is_unknown = |(place, cell): &(usize, &String)| {
            let heading = heading(cell);
            !heading.is_empty()
                && !is_known(&heading)
                && ![columns.group, columns.time].contains(&Some(*place))
        };
        let header = sheet.header.iter().filter(|_| is_lacking);
        let unknown = header
            .flat_map(|it| it.cells.iter().enumerate())
            .filter(is_unknown);
        Ok(Self {
            unknown_headings: unknown.map(|(_, cell)| cell.trim().into()).collect(),
            sheet,
            export,
            members,
        })
    }
}

/// Headings in another language are words above columns in which everyone has an id or an email.
fn starts_with_headings(rows: &[Row]) -> bool {
    let has_id = |row: &Row| {
        let person = by_look(&row.cells);
        !person.ids.is_empty() || person.email.is_some()
    };
    rows.split_first().is_some_and(|(first, rest)| {
        let is_full = first.cells.len() > 1 && first.cells.iter().all(|it| !it.trim().is_empty());
        let is_below = |row: &Row| row.cells.len() == first.cells.len() && has_id(row);
        is_full && !has_id(first) && !rest.is_empty() && rest.iter().all(is_below)
    })
}

fn export_of(sheet: &mut Sheet) -> Option<Export> {
    let has = |headings: &str| sheet.column(headings).is_some();
    let cells = || sheet.header.iter().flat_map(|header| &header.cells);
    let any_has = |text: &str| cells().any(|cell| cell.to_lowercase().contains(text));
    if let Some(grade) = sheet
        .column("grade")
        .filter(|_| has("identifier") && !has("githubusername"))
    {
        let max = sheet.column("maximumgrade");
        Some(Export::MoodleWorksheet { grade, max })
    } else if has("student lastname")
        && has("id")
        && has("section")
        && (has("sisloginid sisuserid")
            || points_possible(sheet).is_some()
            || cells().any(|it| it.ends_with(')')))
    {
        Some(Export::Canvas)
    } else if has("username")
        && (has("lastaccess availability") || any_has("[total pts") || any_has("|"))
    {
        Some(Export::Blackboard)
    } else if has("lastdownloadedfromthiscourse")
        || any_has("(real)")
        || any_has("assignment: ")
        || has("institution") && has("department") && has("idnumber")
    {
        Some(Export::MoodleGradebook)
    } else {
        translated_worksheet(sheet)
    }
}

/// The place of Canvas's row with each assignment's maximum.
pub(super) fn points_possible(sheet: &Sheet) -> Option<usize> {
    (sheet.rows.iter().take(3)).position(|row| heading(row.cell(0)) == "pointspossible")
}

/// In any language, a worksheet starts with a word and a number, and has the grade before its
/// maximum, which is the same in every row.
fn translated_worksheet(sheet: &mut Sheet) -> Option<Export> {
    let rows = sheet.rows.get(usize::from(sheet.header.is_none())..)?;
    let word = |row: &Row| {
        Some(
            row.cell(0)
                .strip_suffix(participant(row.cell(0))?)?
                .to_owned(),
        )
    };
    let first = rows.first().filter(|row| row.cells.len() >= 7)?;
    let shared =
        word(first).filter(|word| word.chars().filter(|it| it.is_alphabetic()).count() > 2)?;
    let is_max = |column: &usize| {
        let cell = first.cell(*column);
        cell.contains(['.', ','])
            && decimal(cell).is_some()
            && decimal(first.cell(column + 1)).is_none()
            && rows.iter().all(|row| row.cell(*column) == cell)
    };
    let max = (3..first.cells.len() - 2).find(is_max)?;
    if rows.iter().any(|row| word(row).as_ref() != Some(&shared)) {
        return None;
    }
    if sheet.header.is_none() {
        sheet.header = Some(sheet.rows.remove(0));
    }
    Some(Export::MoodleWorksheet {
        grade: max - 1,
        max: Some(max),
    })
}

/// The number in `Participant 1234`.
fn participant(identifier: &str) -> Option<&str> {
    let word = identifier.trim_end_matches(|sign: char| sign.is_ascii_digit());
    identifier
        .strip_prefix(word)
        .filter(|number| !number.is_empty())
}

fn columns_of(sheet: &Sheet, export: Option<Export>) -> Columns {
    let parts = [FIRST_NAMES, LAST_NAMES].map(|headings| sheet.column(headings));
    let mut columns = Columns {
        name: match (parts, sheet.column(NAMES)) {
            ([Some(first), Some(last)], _) => vec![first, last],
            // Beside a part of a name, `Name` is the other part.
            (_, Some(whole)) if sheet.column("name") != Some(whole) => vec![whole],
            ([first, last], whole) => [first, whole, last].into_iter().flatten().collect(),
        },
        ids: sheet.columns(IDS),
        email: sheet.column(EMAILS),
        group: sheet.column(GROUPS),
        time: sheet.column(TIMES),
        status: None,
    };
    // The id by which the system takes marks comes first.
    match export {
        Some(Export::MoodleWorksheet { .. }) => {
            let identifier = sheet.column("identifier");
            columns
                .ids
                .retain(|column| *column != identifier.unwrap_or(0));
            columns.ids.insert(0, identifier.unwrap_or(0));
            columns.status = sheet.column("status");
            if identifier.is_none() {
                columns.name = vec![1];
                columns.email = sheet.rows[0]
                    .cells
                    .iter()
                    .position(|cell| cell.contains('@'));
            }
        }
        Some(Export::Blackboard) => columns.ids = sheet.columns("username studentid"),
        // GitHub Classroom's `name` is a profile's, and its `identifier` the teacher's.
        None if sheet.column("githubusername").is_some() => {
            let given = sheet.column("rosteridentifier identifier");
            columns.name = given.map_or(columns.name, |column| vec![column]);
        }
        _ => {}
    }
    columns
}

impl Columns {
    fn person(&self, row: &Row, export: Option<Export>) -> Person {
        let filled = |columns: &[usize]| {
            let cells = columns.iter().map(|column| row.cell(*column));
            Vec::from_iter(cells.filter(|cell| !cell.is_empty()).map(str::to_owned))
        };
        let mut person = Person {
            name: filled(&self.name).join(" "),
            ids: filled(&self.ids),
            email: filled(self.email.as_slice()).pop(),
        };
        if let (Some(Export::MoodleWorksheet { .. }), Some(id)) = (export, person.ids.first_mut()) {
            // Where marking is anonymous, the identifier is all the name that there is.
            if person.name.is_empty() {
                person.name.clone_from(id);
            }
            *id = participant(id).unwrap_or(id).to_owned();
        } else {
            // A column such as `student` may hold ids or emails.
            let named = by_look(std::slice::from_ref(&person.name));
            person.ids.extend(named.ids);
            person.email = person.email.or(named.email);
        }
        named(person)
    }
}

/// Tells a row's name, ids and email apart where no header does.
fn by_look(cells: &[String]) -> Person {
    let mut person = Person::default();
    for cell in cells {
        let (name, email) = match cell
            .trim()
            .strip_suffix('>')
            .and_then(|it| it.split_once('<'))
        {
            Some((name, email)) => (name.trim(), email),
            None if cell.contains('@') => ("", cell.trim()),
            None => (cell.trim(), ""),
        };
        person.email = person.email.or((!email.is_empty()).then(|| email.into()));
        if name.contains(|sign: char| sign.is_ascii_digit()) && !name.contains(' ') {
            person.ids.push(name.into());
        } else if !name.is_empty() {
            // `Lee, Ann` is cut at its comma where it has no quotes.
            let is_cut = cell.starts_with(' ') && !person.name.is_empty();
            let comma = if is_cut { "," } else { "" };
            person.name = format!("{}{comma} {name}", person.name).trim().into();
        }
    }
    named(person)
}

/// A name is one line, and someone with none is called by an id or an email.
fn named(mut person: Person) -> Person {
    person.name = person.name.replace(char::is_control, " ").trim().into();
    if person.name.is_empty() {
        person.name = (person.ids.first().or(person.email.as_ref()).cloned()).unwrap_or_default();
    }
    person
}
