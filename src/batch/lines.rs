//! Reads lines of bounded length on a thread of their own, which may wait for input for ever.

use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver};

use crate::compare::decoded;
use crate::files::{MIB, Size};

const LONGEST_LINE: u64 = 256 * MIB;

/// A line's number from 1, and its text or why it cannot be read.
pub(super) type Line = (u64, Result<Vec<u8>, String>);

/// Leaves out blank lines, and reads one line ahead.
pub(super) fn read_lines(input: impl Read + Send + 'static) -> Receiver<Line> {
    let (sender, lines) = mpsc::sync_channel(0);
    std::thread::spawn(move || {
        let mut input = BufReader::with_capacity(64 * 1024, decoded(input));
        for number in 1.. {
            let mut text = Vec::new();
            let read = (&mut input).take(LONGEST_LINE).read_until(b'\n', &mut text);
            let line = match &read {
                Ok(0) => return,
                Ok(length) if *length as u64 == LONGEST_LINE && !text.ends_with(b"\n") => {
                    let _ = input.skip_until(b'\n');
                    Err(format!(
                        "the line is longer than the limit of {}",
                        Size(LONGEST_LINE)
                    ))
                }
                Ok(_) if text.trim_ascii().is_empty() => continue,
                Ok(_) => {
                    text.truncate(text.trim_ascii_end().len());
                    Ok(text)
                }
                Err(error) => Err(format!("cannot read on: {error}")),
            };
            if sender.send((number, line)).is_err() || read.is_err() {
                return;
            }
        }
    });
    lines
}
