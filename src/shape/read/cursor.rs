//! Words and lines of a file, and the rules for the space between them.

/// Why and where a file does not fit its description.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub(crate) struct Invalid {
    pub line: u64,
    pub column: u64,
    pub variable: Option<String>,
    /// Names the variable too. Bytes of the file appear escaped.
    pub message: String,
}

/// The start of a line.
#[derive(Clone, Copy, Debug)]
pub(in crate::shape) struct Place {
    pub offset: usize,
    pub line: u64,
}

pub(super) struct Cursor<'a> {
    pub bytes: &'a [u8],
    pub place: Place,
    position: usize,
    /// Where the latest word began, or should have.
    word_start: usize,
    /// Only whitespace follows this offset.
    content_end: usize,
    pub any_spacing: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let last: Option<usize> = bytes.iter().rposition(|&byte| !ends_word(byte));
        Self {
            bytes,
            place: Place { offset: 0, line: 1 },
            position: 0,
            word_start: 0,
            content_end: last.map_or(0, |last| last + 1),
            any_spacing: false,
        }
    }

    pub fn at_end(&self) -> bool {
        self.position >= self.content_end
    }

    /// The rest of this line without trailing spaces, or `None` past the last byte.
    pub fn peek_line(&self) -> Option<&'a [u8]> {
        lines(&self.bytes[self.position..]).next()
    }

    /// The next word of this line. An error is a phrase that a variable's name completes.
    pub fn word(&mut self) -> Result<&'a [u8], &'static str> {
        let rest: &[u8] = &self.bytes[self.position..];
        let (gap, rest) = rest.split_at(rest.iter().take_while(|&&byte| is_space(byte)).count());
        let length: usize = rest.iter().take_while(|&&byte| !ends_word(byte)).count();
        let is_first: bool = self.position == self.place.offset;
        self.word_start = self.position;
        match (length, is_first) {
            (0, true) if self.at_end() => return Err("the file ends before"),
            (0, true) => return Err("a blank line stands in place of"),
            (0, false) => return Err("the line ends before"),
            _ if self.any_spacing => {}
            (_, true) if !gap.is_empty() => return Err("no space may come before"),
            (_, false) if gap != b" " => return Err("exactly one space must come before"),
            _ => {}
        }
        self.word_start += gap.len();
        self.position = self.word_start + length;
        Ok(&rest[..length])
    }

    /// The rest of this line as free text, which may be empty, or start a line with spaces.
    pub fn text(&mut self) -> Result<&'a [u8], &'static str> {
        let end = self.position + self.peek_line().unwrap_or_default().len();
        if self.position == self.place.offset || self.position == end {
            self.word_start = self.position;
        } else {
            self.word()?;
        }
        self.position = end;
        Ok(&self.bytes[self.word_start..end])
    }

    pub fn words_left(&self) -> usize {
        let pieces = self
            .peek_line()
            .unwrap_or_default()
            .split(|&byte| is_space(byte));
        pieces.filter(|piece| !piece.is_empty()).count()
    }

    /// The offset of the latest word.
    pub fn word_start(&self) -> usize {
        self.word_start
    }

    /// The word that starts at an offset, and a cursor whose latest word it is.
    pub fn back_at(&self, offset: usize) -> (&'a [u8], Self) {
        let (before, rest) = self.bytes.split_at(offset);
        let place = Place {
            offset: memchr::memrchr(b'\n', before).map_or(0, |end| end + 1),
            line: memchr::memchr_iter(b'\n', before).count() as u64 + 1,
        };
        let word = rest
            .split(|&byte| ends_word(byte))
            .next()
            .unwrap_or_default();
        (
            word,
            Self {
                place,
                position: offset,
                word_start: offset,
                ..*self
            },
        )
    }

    /// Moves to the next line, unless a word is left on this one, which is then the error.
    pub fn end_line(&mut self) -> Result<(), &'a [u8]> {
        let rest: &[u8] = &self.bytes[self.position..];
        let gap: usize = rest.iter().take_while(|&&byte| is_space(byte)).count();
        if rest.get(gap).is_some_and(|&byte| byte != b'\n') {
            self.word_start = self.position + gap;
            let extra: Option<&[u8]> = rest[gap..].split(|&byte| ends_word(byte)).next();
            return Err(extra.unwrap_or_default());
        }
        self.skip_line();
        Ok(())
    }

    pub fn skip_line(&mut self) {
        let rest: &[u8] = &self.bytes[self.position..];
        self.position += memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
        self.word_start = self.position;
        self.place = Place {
            offset: self.position,
            line: self.place.line + 1,
        };
    }

    /// An error at the latest word.
    pub fn invalid(&self, variable: &str, message: String) -> Invalid {
        Invalid {
            line: self.place.line,
            column: (self.word_start - self.place.offset) as u64 + 1,
            variable: (!variable.is_empty()).then(|| variable.to_owned()),
            message,
        }
    }
}

fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

fn ends_word(byte: u8) -> bool {
    is_space(byte) || byte == b'\n'
}

/// Each line, without its trailing spaces.
pub(in crate::shape) fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').map(|line| {
        let last: Option<usize> = line.iter().rposition(|&byte| !ends_word(byte));
        &line[..last.map_or(0, |last| last + 1)]
    })
}

/// A word of the file, short and safe enough for a message.
pub(super) fn shown(word: &[u8]) -> String {
    const LONGEST: usize = 40;
    let more: &str = if word.len() > LONGEST { "..." } else { "" };
    format!("`{}{more}`", word[..word.len().min(LONGEST)].escape_ascii())
}
