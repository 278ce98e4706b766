//! The processes below the init: finding, measuring and ending them.

use std::fs::{self, File};
use std::io::Read;
use std::ops::Range;
use std::time::Duration;

use super::policy;
use crate::sandbox::facts::Ending;

/// The pages that a process maps from files are not charged within this range. They hold the code
/// of its runtime, which every run shares. A compiled program stays below the range.
const RUNTIME_CODE: Range<u64> = 4 << 20..64 << 20;

pub(super) struct Process {
    pub id: i32,
    pub threads: Vec<i32>,
}

/// Parents come before their children, so a child that is reaped while this list is being measured
/// is missed for one sample, never counted twice.
pub(super) fn descendants() -> Vec<Process> {
    let mut found = vec![process(std::process::id() as i32)];
    let mut next = 0;
    while let Some(parent) = found.get(next) {
        found.extend(children(parent).into_iter().map(process));
        next += 1;
    }
    found.split_off(1)
}

pub(super) fn has_descendant(thread: i32) -> bool {
    (descendants().iter()).any(|process| process.threads.contains(&thread))
}

fn process(id: i32) -> Process {
    let threads = numbered_entries(&format!("/proc/{id}/task"));
    Process { id, threads }
}

fn children(parent: &Process) -> Vec<i32> {
    let of_thread = |thread| read(&format!("/proc/{}/task/{thread}/children", parent.id));
    let listed = String::from_iter(parent.threads.iter().map(of_thread));
    (listed.split_whitespace().filter_map(|id| id.parse().ok())).collect()
}

pub(super) fn numbered_entries(folder: &str) -> Vec<i32> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

/// A process can vanish at any moment, and can give itself a name that is not UTF-8.
fn read(path: &str) -> String {
    let mut bytes: Vec<u8> = Vec::with_capacity(4096);
    // Through `take`, since asking for the size of such a file is a wasted call.
    let _ = File::open(path).and_then(|file| file.take(u64::MAX).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Tasks on the whole machine.
pub(super) fn machine_tasks() -> u64 {
    read("/proc/loadavg")
        .split(['/', ' '])
        .nth(4)
        .and_then(|count| count.parse().ok())
        .unwrap_or(0)
}

/// One look at a run's live processes.
#[derive(Default)]
pub(super) struct Sample {
    pub cpu: Duration,
    pub resident: u64,
    /// The part of that in the largest process.
    pub largest: u64,
    /// What the largest process holds of its runtime's code, which is left out of both.
    pub runtime_code: u64,
    /// The kernel's maps of the memory, which a program can grow while using none of it.
    pub page_tables: u64,
    pub tasks: usize,
    /// Whether any thread wants a processor or waits for the disk.
    pub busy: bool,
}

pub(super) fn sample(processes: &[Process]) -> Sample {
    let tick = Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32;
    let mut sample = Sample::default();
    for process in processes {
        sample.tasks += process.threads.len();
        sample.cpu += own_cpu(process.id);
        let (mut resident_pages, mut code) = (0, 0);
        // Every thread tells the same totals, unless it has ended.
        for (index, thread) in process.threads.iter().enumerate() {
            let status: String = read(&format!("/proc/{}/task/{thread}/stat", process.id));
            let fields: Vec<&str> = status
                .rsplit(')')
                .next()
                .unwrap_or_default()
                .split_whitespace()
                .collect();
            let number = |field: usize| -> u64 {
                fields
                    .get(field)
                    .and_then(|text| text.parse().ok())
                    .unwrap_or(0)
            };
            if index == 0 {
                sample.cpu += tick * (number(13) + number(14)) as u32;
            }
            if resident_pages == 0 && number(21) > 0 {
                resident_pages = number(21);
                let sizes = read(&format!("/proc/{thread}/status"));
                sample.page_tables += size_in(&sizes, "\nVmPTE:").unwrap_or(0);
                code = runtime_code(size_in(&sizes, "\nRssFile:"));
            }
            sample.busy |= match fields.first() {
                Some(&"R") => true,
                Some(&"D") => !waits_for_own_child(*thread),
                _ => false,
            };
            if resident_pages > 0 && sample.busy {
                break;
            }
        }
        let resident = (resident_pages * rustix::param::page_size() as u64).saturating_sub(code);
        sample.resident += resident;
        if resident > sample.largest {
            (sample.largest, sample.runtime_code) = (resident, code);
        }
    }
    sample
}

/// The parent of a `vfork` looks as if it waited for the disk.
fn waits_for_own_child(thread: i32) -> bool {
    let call: String = read(&format!("/proc/{thread}/syscall"));
    let number: Option<libc::c_long> = call.split(' ').next().and_then(|word| word.parse().ok());
    number.is_some_and(|number| policy::FORKING.contains(&number))
}

fn runtime_code(mapped_from_files: Option<u64>) -> u64 {
    let Range { start, end } = RUNTIME_CODE;
    mapped_from_files.unwrap_or(0).clamp(start, end) - start
}

fn size_in(sizes: &str, label: &str) -> Option<u64> {
    let kib: u64 = sizes
        .split_once(label)?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()?;
    Some(kib * 1024)
}

/// Resident bytes, with pages that several processes share counted once. Slower than a sample.
pub(super) fn proportional_memory(processes: &[Process]) -> u64 {
    // A process can close the first file to us, but not the second.
    let charged = |id: &i32, file: &str, [all, from_files]: [&str; 2]| {
        let sizes = read(&format!("/proc/{id}/{file}"));
        Some(size_in(&sizes, all)?.saturating_sub(runtime_code(size_in(&sizes, from_files))))
    };
    let of_thread = |id: &i32| {
        charged(id, "smaps_rollup", ["\nPss:", "\nPss_File:"])
            .or_else(|| charged(id, "status", ["\nVmRSS:", "\nRssFile:"]))
    };
    processes
        .iter()
        .filter_map(|process| process.threads.iter().find_map(of_thread))
        .sum()
}

/// Exact to the nanosecond, where `/proc` counts in hundredths of a second.
fn own_cpu(process: i32) -> Duration {
    let mut clock: libc::clockid_t = 0;
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: both calls write only to the places given.
    unsafe {
        if libc::clock_getcpuclockid(process, &mut clock) == 0 {
            libc::clock_gettime(clock, &mut time);
        }
    }
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// The account of the processes that have ended.
pub(super) struct Reaper {
    first: i32,
    pub ending: Option<Ending>,
    pub cpu: Duration,
    pub peak_memory: u64,
}

impl Reaper {
    pub fn new(first: i32) -> Self {
        Self {
            first,
            ending: None,
            cpu: Duration::ZERO,
            peak_memory: 0,
        }
    }

    /// Collects all that have ended, and says whether any process is left.
    pub fn collect(&mut self) -> bool {
        loop {
            let mut status: libc::c_int = 0;
            // SAFETY: the structure is plain numbers, and the call writes only to the places given.
            let (id, usage) = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                (
                    libc::wait4(-1, &mut status, libc::WNOHANG | libc::__WALL, &mut usage),
                    usage,
                )
            };
            if id <= 0 {
                return id == 0;
            }
            for time in [usage.ru_utime, usage.ru_stime] {
                self.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            }
            self.peak_memory = self.peak_memory.max(peak_memory(&usage));
            if id == self.first && self.ending.is_none() {
                self.ending = Some(Ending::of_status(status));
            }
        }
    }

    /// Kills and collects every process of the run.
    pub fn end_all(&mut self, owns_pid_namespace: bool) {
        while self.collect() {
            // Anywhere but in our own pid namespace, -1 would reach all of the user's programs.
            if owns_pid_namespace && std::process::id() == 1 {
                kill(-1);
            } else {
                // Only our own children: nobody else can reap them, so their ids cannot have passed
                // to another process. Their children become ours for the next round.
                let init = process(std::process::id() as i32);
                for child in children(&init).into_iter().filter(|child| *child > 1) {
                    kill(-child);
                    kill(child);
                }
            }
            std::thread::sleep(Duration::from_micros(100));
        }
    }
}

/// A run starts in the init's memory, and the kernel counts that towards the run's peak. So a peak
/// that is no higher than the init's says nothing, and the pages that the run touched stand for it.
fn peak_memory(ended: &libc::rusage) -> u64 {
    // The kernel's counts of resident pages may be off by this many KiB.
    const SLACK: i64 = 512;
    // About this much of the C library is mapped around the pages that a program touches.
    const MAPPED_AHEAD: u64 = 1 << 20;
    // SAFETY: the structure is plain numbers, and the call writes only to the place given.
    let own = unsafe {
        let mut own: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut own);
        own
    };
    let peak = ended.ru_maxrss as u64 * 1024;
    if ended.ru_maxrss > own.ru_maxrss + SLACK {
        return peak;
    }
    let touched = (ended.ru_minflt + ended.ru_majflt) as u64 * rustix::param::page_size() as u64;
    peak.min(touched + MAPPED_AHEAD)
}

fn kill(target: i32) {
    // SAFETY: the call reads no memory.
    unsafe { libc::kill(target, libc::SIGKILL) };
}
