//! A buffered reader that hands out tokens and gaps in bounded pieces.

use std::cell::RefCell;
use std::io::{self, Read};

/// Small enough that both files' buffers stay in the processor's cache.
const BUFFER_BYTES: usize = 128 << 10;

/// Tokens are read in pieces of this size. One that fills a piece is never taken as a number.
pub(super) const PIECE_BYTES: usize = 32 << 10;

thread_local! {
    /// Setting up a buffer costs more than comparing a tiny test, so each thread keeps its own.
    static SPARE_BUFFERS: RefCell<Vec<Box<[u8]>>> = const { RefCell::new(Vec::new()) };
}

/// Space, tab, LF, VT, FF or CR.
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Whitespace that does not end a line.
pub(super) fn is_blank(byte: u8) -> bool {
    is_space(byte) && byte != b'\n'
}

/// Whether the byte is the second or a later one of a UTF-8 character.
pub(super) fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

pub(super) struct Source<'a> {
    reader: Box<dyn Read + 'a>,
    buffer: Box<[u8]>,
    start: usize,
    end: usize,
    /// The offset in the stream of the buffer's first byte.
    base: u64,
    exhausted: bool,
    drops_returns: bool,
}

impl<'a> Source<'a> {
    pub fn new(reader: Box<dyn Read + 'a>) -> Self {
        let spare = SPARE_BUFFERS.try_with(|spare| spare.borrow_mut().pop());
        Self {
            reader,
            buffer: (spare.ok().flatten()).unwrap_or_else(|| vec![0; BUFFER_BYTES].into()),
            start: 0,
            end: 0,
            base: 0,
            exhausted: false,
            drops_returns: false,
        }
    }

    pub fn offset(&self) -> u64 {
        self.base + self.start as u64
    }

    /// Turns CRLF into LF in what is read from now on, which makes offsets meaningless.
    pub fn drop_returns(&mut self) {
        self.drops_returns = true;
    }

    /// The next bytes; empty only at the end.
    #[inline]
    pub fn chunk(&mut self) -> io::Result<&[u8]> {
        if self.start == self.end {
            self.read_more()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.chunk()?.first().copied())
    }

    /// The next `count` bytes, not consumed, or all that are left. `count` is about a piece at most.
    #[inline]
    pub fn ahead(&mut self, count: usize) -> io::Result<&[u8]> {
        while self.end - self.start < count && self.read_more()? {}
        Ok(&self.buffer[self.start..self.end.min(self.start + count)])
    }

    #[inline]
    pub fn consume(&mut self, count: usize) {
        self.start += count;
    }

    #[inline]
    pub fn at_token(&mut self) -> io::Result<bool> {
        Ok(self.peek()?.is_some_and(|byte| !is_space(byte)))
    }

    /// The next piece of the token here, not consumed. The last piece is the one that is not full.
    #[inline]
    pub fn piece(&mut self) -> io::Result<&[u8]> {
        let mut length = 0;
        loop {
            let limit = self.end.min(self.start + PIECE_BYTES);
            let unseen = &self.buffer[self.start + length..limit];
            let space = unseen.iter().position(|&byte| is_space(byte));
            length += space.unwrap_or(unseen.len());
            if space.is_some() || length == PIECE_BYTES || !self.read_more()? {
                return Ok(&self.buffer[self.start..self.start + length]);
            }
        }
    }

    #[inline]
    pub fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) -> io::Result<()> {
        loop {
            let chunk = self.chunk()?;
            let kept = chunk.iter().position(|&byte| !skipped(byte));
            let count = kept.unwrap_or(chunk.len());
            self.consume(count);
            if kept.is_some() || count == 0 {
                return Ok(());
            }
        }
    }

    pub fn skip_token(&mut self) -> io::Result<()> {
        self.skip_while(|byte| !is_space(byte))
    }

    /// Moves past the next line feed.
    pub fn skip_line(&mut self) -> io::Result<()> {
        loop {
            let chunk = self.chunk()?;
            let feed = memchr::memchr(b'\n', chunk);
            let count = feed.map_or(chunk.len(), |index| index + 1);
            self.consume(count);
            if feed.is_some() || count == 0 {
                return Ok(());
            }
        }
    }

    /// Shows `visit` the bytes up to `offset`, or to the end, and consumes them.
    pub fn visit_until(&mut self, offset: u64, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
        while self.offset() < offset {
            let wanted = usize::try_from(offset - self.offset()).unwrap_or(usize::MAX);
            let chunk = self.chunk()?;
            let count = chunk.len().min(wanted);
            if count == 0 {
                break;
            }
            visit(&chunk[..count]);
            self.consume(count);
        }
        Ok(())
    }

    pub fn skip_to(&mut self, offset: u64) -> io::Result<()> {
        self.visit_until(offset, |_| {})
    }

    /// Appends to the unconsumed bytes, which are about a piece at most. False at the end.
    #[cold]
    fn read_more(&mut self) -> io::Result<bool> {
        if self.exhausted {
            return Ok(false);
        }
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.base += self.start as u64;
            self.end -= self.start;
            self.start = 0;
        }
        let free = &mut self.buffer[self.end..];
        let count = loop {
            match self.reader.read(free) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.exhausted = count == 0;
        self.end += if self.drops_returns {
            without_returns(&mut free[..count])
        } else {
            count
        };
        Ok(!self.exhausted)
    }
}

impl Drop for Source<'_> {
    fn drop(&mut self) {
        let buffer = std::mem::take(&mut self.buffer);
        let _ = SPARE_BUFFERS.try_with(|spare| spare.borrow_mut().push(buffer));
    }
}

/// Removes each CR that comes before an LF and returns the new length.
///
/// It does not branch on the data, because lines of uneven length would defeat the predictor.
fn without_returns(bytes: &mut [u8]) -> usize {
    const BLOCK: usize = 64;
    let (mut read, mut kept) = (0, 0);
    while let Some(block) = bytes[read..].first_chunk::<{ BLOCK + 1 }>() {
        let keep: [u8; BLOCK] =
            std::array::from_fn(|at| u8::from((block[at] != b'\r') | (block[at + 1] != b'\n')));
        let mut packed = [0; 256];
        let mut length = 0u8;
        for (&byte, keep) in block.iter().zip(keep) {
            packed[usize::from(length)] = byte;
            length = length.wrapping_add(keep);
        }
        bytes[kept..kept + BLOCK].copy_from_slice(&packed[..BLOCK]);
        kept += usize::from(length);
        read += BLOCK;
    }
    // A CR left in the tail is ordinary trailing whitespace.
    bytes.copy_within(read.., kept);
    kept + bytes.len() - read
}
