//! Follows one run to its end and holds it to its limits.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::scratch::Scratch;
use super::spawn::Child;
use super::supervisor::{Requests, Supervisor};
use super::tree::{self, Process, Reaper};
use crate::sandbox::facts::{Captured, Ending, Facts, RunLimits, Shortage, Stop};
use crate::sandbox::wire::{self, Reply, Request};

const SAMPLE_INTERVAL: Duration = Duration::from_millis(5);
const SHORTEST_INTERVAL: Duration = Duration::from_millis(1);

/// A run may go this far past its CPU limit, which shows whether it was barely over.
const CPU_GRACE: Duration = Duration::from_millis(10);

/// A sample that comes this late means that the whole machine stood still.
const STALL: Duration = Duration::from_millis(50);

pub(super) struct Watch<'a> {
    pub limits: RunLimits,
    pub cores: u32,
    pub owns_pid_namespace: bool,
    pub scratch: &'a Scratch,
    /// Bytes of the files that the grader put there.
    pub given: u64,
    /// Whether the supervisor sees each attempt to make a file.
    pub sees_creation: bool,
    pub supervisor: Option<&'a Supervisor>,
    pub socket: &'a UnixStream,
    /// `None` for a pipe.
    pub stdout: Option<BorrowedFd<'a>>,
    pub stderr: BorrowedFd<'a>,
}

struct Usage {
    reaper: Reaper,
    requests: Requests,
    stderr: Captured,
    sampled_at: Instant,
    worked_at: Instant,
    cpu: Duration,
    busy: Duration,
    peak_memory: u64,
    previous_memory: u64,
    runtime_code: u64,
    peak_scratch: u64,
    free_disk: Option<u64>,
}

impl Watch<'_> {
    /// Also returns whether the run left the scratch folder untouched.
    pub fn follow(&self, child: &Child, started: Instant) -> io::Result<(Facts, bool)> {
        let mut usage = Usage {
            reaper: Reaper::new(child.id),
            requests: Requests::default(),
            stderr: Captured::default(),
            sampled_at: started,
            worked_at: started,
            cpu: Duration::ZERO,
            busy: Duration::ZERO,
            peak_memory: 0,
            previous_memory: 0,
            runtime_code: 0,
            peak_scratch: 0,
            free_disk: None,
        };
        let stop: io::Result<Option<Stop>> = self.wait(child, started, &mut usage);
        let wall: Duration = started.elapsed();
        usage.reaper.end_all(self.owns_pid_namespace);
        while self.read_stderr(&mut usage.stderr) {}

        let cpu: Duration = usage.reaper.cpu.max(usage.cpu);
        let is_clean = self.scratch.is_untouched();
        let overflow = self.too_much_written((!is_clean).then_some(&[]), &mut usage);
        let reaped_memory = usage.reaper.peak_memory.saturating_sub(usage.runtime_code);
        let facts = Facts {
            ending: usage
                .reaper
                .ending
                .unwrap_or(Ending::Signalled(libc::SIGKILL)),
            stop: stop?.or(overflow),
            cpu,
            wall,
            starved: usage.busy.saturating_sub(cpu),
            memory: usage.peak_memory.max(reaped_memory),
            scratch: usage.peak_scratch,
            refused_allocation: usage.requests.refused_allocation,
            stderr: usage.stderr,
            shortage: Shortage {
                stack: None,
                disk: usage.free_disk,
            },
        };
        Ok((facts, is_clean))
    }

    fn wait(&self, child: &Child, started: Instant, usage: &mut Usage) -> io::Result<Option<Stop>> {
        let sources = [child.pidfd.as_fd(), self.socket.as_fd(), self.stderr].into_iter();
        let mut watched: Vec<PollFd<'_>> = (sources
            .chain(self.supervisor.map(Supervisor::listener)))
        .map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN))
        .collect();
        loop {
            let cpu_left: Duration = (self.limits.cpu + CPU_GRACE).saturating_sub(usage.cpu);
            let due: Instant = usage.sampled_at
                + (cpu_left / self.cores).clamp(SHORTEST_INTERVAL, SAMPLE_INTERVAL);
            let timeout = Timespec::try_from(due.saturating_duration_since(Instant::now()))
                .map_err(io::Error::other)?;
            rustix::io::retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
            let ready = |index: usize| {
                watched
                    .get(index)
                    .is_some_and(|source| !source.revents().is_empty())
            };
            if ready(0) {
                return Ok(None);
            }
            // Before any answer, which must not rest on an old sample.
            if Instant::now() >= due
                && let Some(stop) = self.sample(started, ready(3), usage)
            {
                return Ok(Some(stop));
            }
            if ready(1) {
                // A grader that has gone asks for a stop too.
                let Ok((Request::Poll, _)) = wire::receive(self.socket) else {
                    return Ok(Some(Stop::Asked));
                };
                wire::send(
                    self.socket,
                    &Reply::Idle(usage.sampled_at - usage.worked_at),
                    &[],
                )?;
            }
            if ready(2) {
                self.read_stderr(&mut usage.stderr);
            }
            if let Some(supervisor) = self.supervisor.filter(|_| ready(3)) {
                // The call may be about to remove the file that filled the disk.
                if usage.requests.has_created {
                    self.look_at_disk(0, usage);
                }
                supervisor.answer(&mut usage.requests);
            }
            if usage.requests.shared_memory > self.limits.memory {
                usage.peak_memory = usage.peak_memory.max(usage.requests.shared_memory);
                return Ok(Some(Stop::Memory));
            }
        }
    }

    /// `is_asking` says that the run waits for the init, and so is not idle.
    fn sample(&self, started: Instant, is_asking: bool, usage: &mut Usage) -> Option<Stop> {
        let has_stalled: bool = usage.sampled_at.elapsed() > STALL;
        usage.reaper.collect();
        if usage.reaper.ending.is_some() {
            return None;
        }
        let processes: Vec<Process> = tree::descendants();
        let mut sample = tree::sample(&processes);
        sample.busy |= is_asking;
        usage.runtime_code = usage.runtime_code.max(sample.runtime_code);
        let has_worked: bool = sample.busy || usage.reaper.cpu + sample.cpu > usage.cpu;
        usage.cpu = usage.cpu.max(usage.reaper.cpu + sample.cpu);

        let mut memory = sample.resident + sample.page_tables;
        // A closer look walks every page and holds the program up. Beside one large process, as a
        // compiler is, small ones cannot share enough to matter.
        let others: u64 = sample.resident - sample.largest;
        let may_be_inflated: bool =
            others > sample.largest / 4 || others > 0 && memory > self.limits.memory;
        if may_be_inflated && memory > usage.peak_memory {
            // Forked processes share pages. A child that is about to execute shares all of them
            // and still shows them in full, so a figure counts only when it is seen twice.
            let seen: u64 = tree::proportional_memory(&processes) + sample.page_tables;
            memory = seen.min(std::mem::replace(&mut usage.previous_memory, seen));
        } else {
            usage.previous_memory = memory;
        }
        usage.peak_memory = usage.peak_memory.max(memory);

        let overflow: Option<Stop> = self.too_much_written(Some(&processes), usage);
        let now = Instant::now();
        let interval: Duration = now - std::mem::replace(&mut usage.sampled_at, now);
        if sample.busy || has_stalled {
            usage.busy += interval;
        }
        if has_worked {
            usage.worked_at = now;
        }
        let broken: [(bool, Stop); 4] = [
            (sample.tasks > self.limits.tasks as usize, Stop::Tasks),
            (memory > self.limits.memory, Stop::Memory),
            (usage.cpu >= self.limits.cpu + CPU_GRACE, Stop::Cpu),
            (now - started > self.limits.wall, Stop::Wall),
        ];
        broken
            .into_iter()
            .find_map(|(broken, stop)| broken.then_some(stop))
            .or(overflow)
    }

    /// Without `processes`, the scratch folder is known to be empty.
    fn too_much_written(&self, processes: Option<&[Process]>, usage: &mut Usage) -> Option<Stop> {
        let written = processes.map_or(0, |processes| self.scratch.bytes_used(processes));
        let written = written.saturating_sub(self.given);
        usage.peak_scratch = usage.peak_scratch.max(written);
        self.look_at_disk(written, usage);
        let most = self.limits.output;
        let stdout = self.stdout.and_then(|file| rustix::fs::fstat(file).ok());
        // Python and Java outlive the kernel's signal, and leave a file of one byte too many.
        if stdout.is_some_and(|status| status.st_size as u64 > most)
            || written > most && self.scratch.has_file_of_size(most + 1)
        {
            return Some(Stop::Output);
        }
        (written > self.limits.scratch()).then_some(Stop::ScratchFiles)
    }

    /// Notes a disk that has less room than the run may use, if the run can have noticed.
    fn look_at_disk(&self, written: u64, usage: &mut Usage) {
        let Some(free) = self.scratch.free_disk() else {
            return;
        };
        if free.saturating_add(written) >= self.limits.scratch() {
            return;
        }
        let may_have_failed_unseen = !self.sees_creation && free < Shortage::FULL_DISK;
        if usage.requests.has_created || may_have_failed_unseen || self.scratch.was_written() {
            usage.free_disk = Some(usage.free_disk.map_or(free, |least| least.min(free)));
        }
    }

    /// Says whether there was anything to read.
    fn read_stderr(&self, captured: &mut Captured) -> bool {
        let mut buffer = [std::mem::MaybeUninit::<u8>::uninit(); 64 * 1024];
        rustix::io::read(self.stderr, &mut buffer).is_ok_and(|(bytes, _)| {
            captured.push(bytes);
            !bytes.is_empty()
        })
    }
}
