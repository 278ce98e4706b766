//! Counts the lines and tokens of one file, up to some offset.

use std::io;

use crate::compare::Mode;
use crate::compare::source::{Source, is_continuation, is_space};

/// Lines of context above a difference.
const LINES_BEFORE: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LineStart {
    pub offset: u64,
    pub number: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Census {
    pub line: LineStart,
    pub column: u64,
    pub tokens: u64,
    /// Whether the current line has had a token.
    pub line_is_filled: bool,
    /// The lines above the current one, nearest first.
    pub above: [Option<LineStart>; LINES_BEFORE],
    offset: u64,
    filled_lines: u64,
    last_filled_line: u64,
    in_token: bool,
    mode: Mode,
}

impl Census {
    /// In `Tokens` mode, blank lines are numbered but otherwise passed over.
    pub fn until(source: &mut Source, offset: u64, mode: Mode) -> io::Result<Self> {
        let mut census = Self {
            line: LineStart {
                offset: 0,
                number: 1,
            },
            column: 1,
            tokens: 0,
            line_is_filled: false,
            above: [None; LINES_BEFORE],
            offset: 0,
            filled_lines: 0,
            last_filled_line: 0,
            in_token: false,
            mode,
        };
        source.visit_until(offset, |bytes| census = census.after(bytes))?;
        Ok(census)
    }

    pub fn of_whole(source: &mut Source, mode: Mode) -> io::Result<Self> {
        Ok(Self::until(source, u64::MAX, mode)?.past_last_line())
    }

    /// At the end of a file, moves to where one more line would start.
    pub fn past_last_line(mut self) -> Self {
        if self.offset > self.line.offset {
            self.end_line();
        }
        if self.mode != Mode::Exact {
            self.line.number = self.last_filled_line + 1;
        }
        self
    }

    /// How many finished lines the mode takes notice of.
    pub fn lines(&self) -> u64 {
        match self.mode {
            Mode::Lines => self.last_filled_line,
            Mode::Exact => self.line.number - 1,
            _ => self.filled_lines,
        }
    }

    fn after(mut self, bytes: &[u8]) -> Self {
        for &byte in bytes {
            let in_token = !is_space(byte);
            self.tokens += u64::from(in_token & !self.in_token);
            self.in_token = in_token;
            self.line_is_filled |= in_token;
            self.column += u64::from(!is_continuation(byte));
            self.offset += 1;
            if byte == b'\n' {
                self.end_line();
            }
        }
        self
    }

    #[inline]
    fn end_line(&mut self) {
        if self.line_is_filled {
            self.filled_lines += 1;
            self.last_filled_line = self.line.number;
        }
        if self.line_is_filled || self.mode != Mode::Tokens {
            self.above = [Some(self.line), self.above[0]];
        }
        self.line = LineStart {
            offset: self.offset,
            number: self.line.number + 1,
        };
        self.column = 1;
        self.line_is_filled = false;
    }
}
