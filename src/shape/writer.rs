//! Writes words and lines in the strict layout.

#[derive(Default)]
pub(super) struct Writer {
    bytes: Vec<u8>,
    /// An optional blank line is written only once something follows it.
    pending_blanks: usize,
}

/// A point to go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    length: usize,
    pending_blanks: usize,
}

impl Writer {
    pub fn word(&mut self, word: impl AsRef<[u8]>) {
        self.flush();
        if !word.as_ref().is_empty() && self.bytes.last().is_some_and(|&byte| byte != b'\n') {
            self.bytes.push(b' ');
        }
        self.bytes.extend_from_slice(word.as_ref());
    }

    pub fn end_line(&mut self) {
        self.flush();
        self.bytes.push(b'\n');
    }

    pub fn optional_blank(&mut self) {
        self.pending_blanks += 1;
    }

    fn flush(&mut self) {
        let blanks: usize = std::mem::take(&mut self.pending_blanks);
        self.bytes.extend(std::iter::repeat_n(b'\n', blanks));
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn mark(&self) -> Mark {
        Mark {
            length: self.bytes.len(),
            pending_blanks: self.pending_blanks,
        }
    }

    pub fn since(&self, mark: Mark) -> &[u8] {
        let start: usize = mark.length + mark.pending_blanks;
        self.bytes.get(start..).unwrap_or_default()
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.bytes.truncate(mark.length);
        self.pending_blanks = mark.pending_blanks;
    }

    pub fn finish(self) -> Vec<u8> {
        self.bytes
    }
}
