//! Reads a CSV file as spreadsheets and course systems save it.

use std::fmt::Display;
use std::path::Path;

use crate::files::{MIB, copy_clean, read_limited};
use crate::judge::{Error, Fault};

const LARGEST: u64 = 64 * MIB;
/// A header lies no further down than this.
const MOST_TITLE_ROWS: usize = 20;
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];

pub(super) struct Sheet {
    /// The file's name, for messages.
    name: String,
    pub separator: u8,
    pub has_byte_order_mark: bool,
    /// The row with the most known headings, if any has one.
    pub header: Option<Row>,
    /// Those below the header that have a letter or a digit.
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    /// Without the spaces around it. Empty where the row or the sheet has no such column.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> &str {
        let cell = column.into().and_then(|column| self.cells.get(column));
        cell.map_or("", |cell| cell.trim())
    }
}

impl Sheet {
    /// `is_known` is asked about each cell as [`heading`] spells it.
    pub fn read(path: &Path, is_known: impl Fn(&str) -> bool) -> Result<Self, Error> {
        let name = path.display().to_string();
        let refusal = |reason: &dyn Display| Error::new(Fault::Input, format!("{name} {reason}"));
        let unreadable = |error| refusal(&format_args!("cannot be read: {error}"));
        let saved = read_limited(path, LARGEST).map_err(unreadable)?;
        if saved.starts_with(b"PK\x03\x04") || saved.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(refusal(&"is a workbook; save or export it as CSV"));
        }
        let mut text = Vec::new();
        copy_clean(saved.as_slice(), &mut text).map_err(unreadable)?;
        let text = String::from_utf8(text).map_err(|error| {
            let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = before.split(|byte| *byte == b'\n').count();
            refusal(&format_args!(
                "is not UTF-8 on line {line}; save it as \"CSV UTF-8\""
            ))
        })?;
        let known = |row: &Row| {
            row.cells
                .iter()
                .filter(|cell| is_known(&heading(cell)))
                .count()
        };
        let header_with = |separator: u8| {
            let first = rows(&text, separator).take(MOST_TITLE_ROWS).enumerate();
            let scores =
                first.map(|(place, row)| (known(&row), std::cmp::Reverse(place), row.cells.len()));
            scores.max().filter(|(known, ..)| *known > 0)
        };
        let headed = (SEPARATORS.iter().rev()).filter_map(|it| Some((header_with(*it)?, *it)));
        let headed = headed.max_by_key(|(score, _)| *score);
        let in_text = SEPARATORS
            .into_iter()
            .find(|it| text.as_bytes().contains(it));
        let separator = match headed {
            Some(((.., width), separator)) if width > 1 => separator,
            // The only column may hold names such as `Lee, Ann`, with no quotes.
            Some(_) => b'\t',
            None => in_text.unwrap_or(b','),
        };
        let mut rows = rows(&text, separator);
        Ok(Self {
            has_byte_order_mark: matches!(saved.first(), Some(0xef | 0xfe | 0xff)),
            header: headed.and_then(|((_, place, _), _)| rows.nth(place.0)),
            rows: rows.collect(),
            separator,
            name,
        })
    }

    /// The first column whose [`heading`] is among these, which are tried in their order.
    pub fn column(&self, headings: &str) -> Option<usize> {
        self.columns(headings).first().copied()
    }

    pub fn columns(&self, headings: &str) -> Vec<usize> {
        let cells = self.header.iter().flat_map(|header| &header.cells);
        let spelt = Vec::from_iter(cells.map(|cell| heading(cell)));
        let place = |wanted| spelt.iter().position(|found| found == wanted);
        headings.split(' ').filter_map(place).collect()
    }

    /// `reason` follows the file's name.
    pub fn refusal(&self, reason: impl Display) -> Error {
        Error::new(Fault::Input, format!("{} {reason}", self.name))
    }

    pub fn at(&self, row: &Row, reason: impl Display) -> String {
        format!("{}, line {}: {reason}", self.name, row.line)
    }
}

/// `E-mail address` is `emailaddress`.
pub(super) fn heading(cell: &str) -> String {
    let signs = cell.chars().filter(|sign| sign.is_alphanumeric());
    signs.flat_map(char::to_lowercase).collect()
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .has_headers(false)
        .flexible(true)
        .delimiter(separator);
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let rows = records.map(|record| {
        // The reader places a record before the blank lines that it skips.
        let (line, start) = record
            .position()
            .map_or((0, 0), |it| (it.line(), it.byte()));
        let blank = text
            .bytes()
            .skip(start as usize)
            .take_while(|byte| *byte == b'\n');
        Row {
            line: line + blank.count() as u64,
            cells: record.iter().map(str::to_owned).collect(),
        }
    });
    rows.filter(|row| {
        let first = row.cell(0);
        let is_comment = first.starts_with("# ") || first.starts_with("sep=");
        !is_comment
            && row
                .cells
                .iter()
                .any(|cell| cell.contains(char::is_alphanumeric))
    })
}

/// With a point or a comma before its decimals.
pub(super) fn decimal(text: &str) -> Option<f64> {
    let number = text.trim().replace(',', ".").parse::<f64>().ok();
    number.filter(|number| number.is_finite())
}
