//! The one function that turns the facts of a run into its fault.

use super::Cause;
use super::exit_code::counted_ending;
use crate::files::Size;
use crate::program::Program;
use crate::sandbox::{Ending, Facts, RunLimits, Shortage, Stop, machine_memory};

/// What a shell exits with when it cannot find a command.
const COMMAND_NOT_FOUND: i32 = 127;

/// `None` if the run ended well. Limits come before crashes, since a limit causes one.
pub(crate) fn cause_of(facts: &Facts, limits: RunLimits, program: &Program) -> Option<Cause> {
    let cause = plain_cause(facts, counted_ending(facts, program), limits);
    let full_disk = (facts.shortage.disk).filter(|free| *free < Shortage::FULL_DISK);
    if let (Some(free), None | Some(Cause::Crash(_))) = (full_disk, &cause) {
        return Some(short_of_disk(free));
    }
    let Some(Cause::Crash(ending)) = cause else {
        return cause;
    };
    let stderr = String::from_utf8_lossy(&facts.stderr.end()).into_owned();
    if program.uses_shell && ending == Ending::Exited(COMMAND_NOT_FOUND) {
        let reason = format!("the command cannot be run: {}", stderr.trim());
        return Some(Cause::Judge(reason));
    }
    // A checker's exit code is its ruling, so a code alone does not point at a small disk.
    if let Some(free) = facts.shortage.disk
        && (matches!(ending, Ending::Signalled(_))
            || stderr.to_lowercase().contains("no space left"))
    {
        return Some(short_of_disk(free));
    }
    // A long trace pushes the exception's name out of the end.
    if (program.language.as_ref()).is_some_and(|it| it.ran_out_of_memory(&facts.stderr.text())) {
        return Some(Cause::Allocation(None));
    }
    let is_fault = ending == Ending::Signalled(libc::SIGSEGV);
    // The kernel kills a program whose static arrays it cannot map, before it starts.
    if is_fault && program.static_size() > machine_memory() {
        return Some(Cause::Allocation(Some(program.static_size())));
    }
    let overflows = ["has overflowed its stack", "Sanitizer: stack-overflow"];
    let has_overflowed = |stack: &u64| {
        is_fault && facts.memory >= *stack || overflows.iter().any(|mark| stderr.contains(mark))
    };
    match facts.shortage.stack.filter(has_overflowed) {
        Some(stack) => Some(Cause::Judge(format!(
            "the program crashed with a stack of only {}, the hard limit that the grader was \
             started under. Start it from a shell where `ulimit -Hs` says unlimited",
            Size(stack)
        ))),
        None => cause,
    }
}

/// A program may fail in any way after the disk has refused it a write.
pub(super) fn short_of_disk(free: u64) -> Cause {
    Cause::Judge(format!(
        "the temporary folder has only {} free, which is less than a program may write. Make \
         room there, or set TMPDIR to another folder",
        Size(free)
    ))
}

fn plain_cause(facts: &Facts, ending: Ending, limits: RunLimits) -> Option<Cause> {
    Some(match (facts.stop, ending) {
        (Some(Stop::Tasks), _) => Cause::Tasks,
        (Some(Stop::Memory), _) => Cause::Memory,
        (Some(Stop::Output), _) | (_, Ending::Signalled(libc::SIGXFSZ)) => Cause::Output,
        _ if facts.cpu > limits.cpu => Cause::CpuTime,
        _ if facts.memory > limits.memory => Cause::Memory,
        (Some(Stop::Cpu), _) => Cause::CpuTime,
        (Some(Stop::Wall | Stop::Asked), _) => Cause::WallTime,
        (Some(Stop::ScratchFiles), _) => Cause::ScratchFiles,
        (None, Ending::Exited(0)) => return None,
        _ if facts.refused_allocation.is_some() => Cause::Allocation(facts.refused_allocation),
        // A stack that has taken all the memory ends in a segmentation fault.
        (None, Ending::Signalled(libc::SIGSEGV)) if facts.memory >= limits.memory => Cause::Memory,
        (None, ending) => Cause::Crash(ending),
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::problem::Limits;

    #[test]
    fn a_broken_limit_outranks_the_crash_that_it_causes() {
        let limits = Limits::default().for_run();
        let calm = Facts {
            ending: Ending::Exited(0),
            stop: None,
            cpu: limits.cpu,
            wall: limits.cpu,
            starved: Duration::ZERO,
            memory: limits.memory - 1,
            scratch: 0,
            refused_allocation: None,
            stderr: Default::default(),
            shortage: Default::default(),
        };
        let crashed = Facts {
            ending: Ending::Signalled(libc::SIGABRT),
            ..calm.clone()
        };
        let cases = [
            (calm.clone(), None),
            (
                Facts {
                    refused_allocation: Some(9),
                    ..calm.clone()
                },
                None,
            ),
            (
                Facts {
                    cpu: limits.cpu * 2,
                    ..calm.clone()
                },
                Some(Cause::CpuTime),
            ),
            (
                Facts {
                    memory: limits.memory + 1,
                    ..calm
                },
                Some(Cause::Memory),
            ),
            (crashed.clone(), Some(Cause::Crash(crashed.ending))),
            (
                Facts {
                    cpu: limits.cpu * 2,
                    ..crashed.clone()
                },
                Some(Cause::CpuTime),
            ),
            (
                Facts {
                    stop: Some(Stop::Wall),
                    ..crashed.clone()
                },
                Some(Cause::WallTime),
            ),
            (
                Facts {
                    refused_allocation: Some(9),
                    ..crashed
                },
                Some(Cause::Allocation(Some(9))),
            ),
        ];
        for (facts, cause) in cases {
            assert_eq!(
                plain_cause(&facts, facts.ending, limits),
                cause,
                "{facts:?}"
            );
        }
    }
}
