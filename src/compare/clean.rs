//! Reads a text file as an editor saved it.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Drops a byte-order mark, turns UTF-16 with a mark into UTF-8, and turns each CR that ends a
/// line by itself into LF. Other bytes pass untouched, CRLF too.
pub(crate) fn decoded(reader: impl Read) -> impl Read {
    let text = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        // Buffered, or looking for the mark would be a system call of its own.
        .build_with_buffer(BufReader::with_capacity(4096, reader), [0; 256])
        .expect("the buffer holds a character");
    LoneReturns {
        text,
        ahead: VecDeque::new(),
    }
}

/// Replaces each CR with LF, but for those in a row that an LF follows.
struct LoneReturns<R> {
    text: R,
    ahead: VecDeque<u8>,
}

impl<R: Read> LoneReturns<R> {
    /// Returns the next byte that is not a CR, if it is near.
    fn peek_past_returns(&mut self) -> io::Result<Option<u8>> {
        const FARTHEST: usize = 64;
        loop {
            let next = self.ahead.iter().copied().find(|byte| *byte != b'\r');
            let mut byte = [0];
            if next.is_some() || self.ahead.len() == FARTHEST || self.text.read(&mut byte)? == 0 {
                return Ok(next);
            }
            self.ahead.extend(byte);
        }
    }
}

impl<R: Read> Read for LoneReturns<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut count = self.ahead.read(buffer)?;
        if self.ahead.is_empty() {
            count += self.text.read(&mut buffer[count..])?;
        }
        let bytes = &mut buffer[..count];
        let mut next = match bytes.last() {
            Some(b'\r') => self.peek_past_returns()?,
            _ => None,
        };
        if has_lone_return(bytes, next) {
            for byte in bytes.iter_mut().rev() {
                match (*byte, next) {
                    (b'\r', Some(b'\n')) => {}
                    (b'\r', _) => *byte = b'\n',
                    (other, _) => next = Some(other),
                }
            }
        }
        Ok(count)
    }
}

/// It does not branch on the data, so that files with LF or CRLF pass at the speed of memory.
fn has_lone_return(bytes: &[u8], next: Option<u8>) -> bool {
    let Some(first) = memchr::memchr(b'\r', bytes) else {
        return false;
    };
    let pairs = bytes[first..].iter().zip(&bytes[first + 1..]);
    pairs.fold(false, |found, (&byte, &after)| {
        found | ((byte == b'\r') & (after != b'\n'))
    }) || bytes.ends_with(b"\r") && next != Some(b'\n')
}
