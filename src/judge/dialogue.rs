//! Carries bytes between a solution and an interactor, and remembers the last of them.
//!
//! The grader holds every pipe's other end, so neither program gets SIGPIPE, and each sees the
//! end of its input only when the grader chooses.

use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags};
use rustix::fs::OFlags;
use rustix::io::Errno;
use rustix::pipe::PipeFlags;

use super::Speaker;

/// How far a speaker may run ahead of its listener before it has to wait.
const MOST_WAITING: usize = 1 << 20;
const KEPT_LINES: usize = 12;
const LONGEST_LINE: usize = 200;

/// What one program says to the other.
pub(super) struct Stream {
    speaker: Speaker,
    /// `None` once the speaker has closed it.
    source: Option<OwnedFd>,
    /// `None` once the listener has been given the end of its input.
    sink: Option<OwnedFd>,
    /// The listener's end. While it is held, writing never raises SIGPIPE.
    listeners_end: OwnedFd,
    waiting: VecDeque<u8>,
    pub spoke_at: Instant,
    /// How many pieces the speaker's words came in.
    pub messages: u32,
    spoken: u64,
    delivered: u64,
}

impl Stream {
    /// Also returns the speaker's end.
    pub fn new(speaker: Speaker) -> io::Result<(Self, OwnedFd)> {
        let (source, speakers_end) = rustix::pipe::pipe_with(PipeFlags::CLOEXEC)?;
        let (listeners_end, sink) = rustix::pipe::pipe_with(PipeFlags::CLOEXEC)?;
        rustix::fs::fcntl_setfl(&source, OFlags::NONBLOCK)?;
        rustix::fs::fcntl_setfl(&sink, OFlags::NONBLOCK)?;
        let stream = Self {
            speaker,
            source: Some(source),
            sink: Some(sink),
            listeners_end,
            waiting: VecDeque::new(),
            spoke_at: Instant::now(),
            messages: 0,
            spoken: 0,
            delivered: 0,
        };
        Ok((stream, speakers_end))
    }

    pub fn listeners_end(&self) -> std::os::fd::BorrowedFd<'_> {
        self.listeners_end.as_fd()
    }

    pub fn interests(&self) -> impl Iterator<Item = PollFd<'_>> {
        let reading = self.source.iter().filter(|_| !self.is_full());
        let writing = self.sink.iter().filter(|_| !self.waiting.is_empty());
        (reading.map(|source| PollFd::new(source, PollFlags::IN)))
            .chain(writing.map(|sink| PollFd::new(sink, PollFlags::OUT)))
    }

    /// Moves what can be moved without waiting.
    pub fn pump(&mut self, transcript: &mut Transcript) -> io::Result<()> {
        if let Some(source) = self.source.as_ref().filter(|_| !self.is_full()) {
            let mut buffer = [std::mem::MaybeUninit::<u8>::uninit(); 64 * 1024];
            match rustix::io::read(source, &mut buffer) {
                Ok(([], _)) => self.source = None,
                Ok((bytes, _)) => {
                    transcript.record(self.speaker, bytes);
                    self.waiting.extend(&*bytes);
                    self.spoke_at = Instant::now();
                    self.messages = self.messages.saturating_add(1);
                    self.spoken += bytes.len() as u64;
                }
                Err(Errno::AGAIN | Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
        match &self.sink {
            Some(sink) if !self.waiting.is_empty() => {
                match rustix::io::write(sink, self.waiting.as_slices().0) {
                    Ok(count) => {
                        self.waiting.drain(..count);
                        self.delivered += count as u64;
                    }
                    Err(Errno::AGAIN | Errno::INTR) => {}
                    Err(error) => return Err(error.into()),
                }
            }
            Some(_) => {}
            None => self.waiting.clear(),
        }
        Ok(())
    }

    /// Whether the speaker has to wait for its listener.
    pub fn is_full(&self) -> bool {
        self.waiting.len() >= MOST_WAITING
    }

    /// Whether the speaker has finished and all its words have been passed on.
    pub fn is_drained(&self) -> bool {
        self.source.is_none() && self.waiting.is_empty()
    }

    /// Whether words are waiting that the listener has not read.
    pub fn is_unread(&self) -> bool {
        self.bytes_read() < self.delivered
    }

    /// How many bytes the listener has read.
    pub fn bytes_read(&self) -> u64 {
        let in_pipe = rustix::io::ioctl_fionread(&self.listeners_end).unwrap_or(0);
        self.delivered.saturating_sub(in_pipe)
    }

    /// How many bytes were spoken and not passed on.
    pub fn bytes_undelivered(&self) -> u64 {
        self.spoken - self.delivered
    }

    /// Gives the listener the end of its input. Later words are dropped.
    pub fn close(&mut self) {
        self.sink = None;
    }

    pub fn is_closed(&self) -> bool {
        self.sink.is_none()
    }
}

#[derive(Default)]
pub(super) struct Transcript {
    lines: VecDeque<(Speaker, Vec<u8>)>,
    is_line_open: bool,
}

impl Transcript {
    fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        let start: usize = memchr::memrchr_iter(b'\n', bytes)
            .nth(KEPT_LINES + 1)
            .unwrap_or(0);
        for piece in bytes[start..].split_inclusive(|byte| *byte == b'\n') {
            if !(self.is_line_open && self.lines.back().is_some_and(|last| last.0 == speaker)) {
                self.lines.push_back((speaker, Vec::new()));
            }
            let text: &[u8] = piece.strip_suffix(b"\n").unwrap_or(piece);
            self.is_line_open = text.len() == piece.len();
            if let Some((_, line)) = self.lines.back_mut() {
                line.extend(text.iter().take(LONGEST_LINE - line.len()));
            }
        }
        self.lines
            .drain(..self.lines.len().saturating_sub(KEPT_LINES));
    }

    pub fn into_lines(self) -> Vec<(Speaker, Vec<u8>)> {
        self.lines.into()
    }
}
