//! What a run may use, and what it did.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RunLimits {
    pub cpu: Duration,
    pub wall: Duration,
    /// Resident bytes of all processes. The stack may use all of them.
    pub memory: u64,
    /// Bytes of standard output, and of any one file.
    pub output: u64,
    /// Processes and threads at one time.
    pub tasks: u32,
}

impl RunLimits {
    /// Bytes of scratch files: room for an output file, beside as much as the memory holds.
    pub fn scratch(self) -> u64 {
        self.memory.saturating_add(self.output)
    }
}

/// The size past which the kernel refuses to map memory.
pub(crate) fn machine_memory() -> u64 {
    let machine = rustix::system::sysinfo();
    (machine.totalram + machine.totalswap) * u64::from(machine.mem_unit)
}

/// How the first process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    Exited(i32),
    Signalled(i32),
}

impl Ending {
    /// From the status that `wait` gives.
    pub fn of_status(status: i32) -> Self {
        if libc::WIFEXITED(status) {
            Self::Exited(libc::WEXITSTATUS(status))
        } else {
            Self::Signalled(libc::WTERMSIG(status))
        }
    }
}

/// Why the sandbox ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stop {
    Cpu,
    Wall,
    Memory,
    Output,
    ScratchFiles,
    Tasks,
    Asked,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub ending: Ending,
    pub stop: Option<Stop>,
    pub cpu: Duration,
    pub wall: Duration,
    /// An estimate of the time that the run was ready to work but had no processor.
    pub starved: Duration,
    pub memory: u64,
    /// The most bytes of scratch files that were seen, beyond those that it was given.
    pub scratch: u64,
    /// The size of a request for more memory than the machine has.
    pub refused_allocation: Option<u64>,
    pub stderr: Captured,
    pub shortage: Shortage,
}

/// Where this machine gave a run less than its limits allow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shortage {
    /// The bytes that its stack could grow to.
    pub stack: Option<u64>,
    /// The least bytes that were free on the disk, for a run that wrote files.
    pub disk: Option<u64>,
}

impl Shortage {
    /// A disk with less free than this may have refused a write.
    pub const FULL_DISK: u64 = 1 << 20;
}

impl Facts {
    pub fn succeeded(&self) -> bool {
        self.stop.is_none() && self.ending == Ending::Exited(0)
    }
}

/// Both ends of a stream of any length.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Captured {
    head: Vec<u8>,
    tail: Vec<u8>,
    total: u64,
}

impl Captured {
    const KEPT: usize = 16 * 1024;

    pub fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        let (first, rest) = bytes.split_at(bytes.len().min(Self::KEPT - self.head.len()));
        self.head.extend_from_slice(first);
        self.tail.extend_from_slice(rest);
        self.tail
            .drain(..self.tail.len().saturating_sub(Self::KEPT));
    }

    pub fn start(&self) -> &[u8] {
        &self.head
    }

    /// Both ends as text, with a line feed in place of what was dropped.
    pub fn text(&self) -> String {
        let is_whole = self.total == (self.head.len() + self.tail.len()) as u64;
        let gap: &[u8] = if is_whole { b"" } else { b"\n" };
        String::from_utf8_lossy(&[&self.head, gap, &self.tail].concat()).into_owned()
    }

    /// As [`Self::text`], with a line that says how much was dropped.
    pub fn marked_text(&self) -> String {
        let [head, tail] = [&self.head, &self.tail].map(|it| String::from_utf8_lossy(it));
        match self.total - (self.head.len() + self.tail.len()) as u64 {
            0 => self.text(),
            dropped => format!("{head}\n[{dropped} bytes left out]\n{tail}"),
        }
    }

    /// The last bytes, with no gap in them.
    pub fn end(&self) -> Vec<u8> {
        if self.total == (self.head.len() + self.tail.len()) as u64 {
            [self.head.as_slice(), &self.tail].concat()
        } else {
            self.tail.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_both_ends_of_a_stream() {
        for length in [
            0,
            5,
            Captured::KEPT,
            Captured::KEPT * 2,
            Captured::KEPT * 2 + 1,
            100_000,
        ] {
            let stream: Vec<u8> = (0..length).map(|index| (index % 251) as u8).collect();
            let mut captured = Captured::default();
            stream.chunks(999).for_each(|chunk| captured.push(chunk));
            assert!(stream.starts_with(captured.start()) && stream.ends_with(&captured.end()));
            assert_eq!(captured.start().len(), length.min(Captured::KEPT));
            assert!(captured.end().len() >= length.min(Captured::KEPT));
        }
    }
}
