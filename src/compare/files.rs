//! The two files of a comparison, which can be read from the start any number of times.

use std::io::{self, Read, Seek};

use super::clean::decoded;
use super::source::Source;
use super::walk::Walk;
use super::{Comparison, Mode, Side};

pub(super) trait Rewindable: Read + Seek {}

impl<T: Read + Seek> Rewindable for T {}

pub(super) struct Files<'a> {
    pub expected: &'a mut dyn Rewindable,
    pub actual: &'a mut dyn Rewindable,
    pub comparison: &'a Comparison,
    /// Whether the output was saved by an editor or a shell, as the answer was.
    pub actual_is_saved: bool,
}

impl Files<'_> {
    pub fn open(&mut self, side: Side) -> io::Result<Source<'_>> {
        let decode = self.decodes(side);
        match side {
            Side::Expected => open(self.expected, decode),
            Side::Actual => open(self.actual, decode),
        }
    }

    /// The answer and the output.
    pub fn open_both(&mut self) -> io::Result<(Source<'_>, Source<'_>)> {
        let decode = [Side::Expected, Side::Actual].map(|side| self.decodes(side));
        let expected = open(self.expected, decode[0])?;
        let actual = open(self.actual, decode[1])?;
        Ok((expected, actual))
    }

    /// All of one file. A saved one has a line feed for each line ending.
    pub fn whole(&mut self, side: Side) -> io::Result<Vec<u8>> {
        let (is_saved, mut bytes) = (self.decodes(side), Vec::new());
        let file: &mut dyn Rewindable = match side {
            Side::Expected => self.expected,
            Side::Actual => self.actual,
        };
        file.rewind()?;
        if is_saved {
            decoded(file).read_to_end(&mut bytes)?;
            bytes.retain(|byte| *byte != b'\r');
        } else {
            file.read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }

    /// Opens both files, to compare their gaps by `mode`.
    pub fn walk(&mut self, mode: Mode) -> io::Result<Walk<'_>> {
        let comparison = self.comparison;
        let (expected, actual) = self.open_both()?;
        Ok(Walk::new(expected, actual, mode, comparison))
    }

    fn decodes(&self, side: Side) -> bool {
        self.comparison.mode != Mode::Exact && (side == Side::Expected || self.actual_is_saved)
    }
}

fn open(file: &mut dyn Rewindable, decode: bool) -> io::Result<Source<'_>> {
    file.rewind()?;
    Ok(Source::new(if decode {
        Box::new(decoded(file))
    } else {
        Box::new(file)
    }))
}
