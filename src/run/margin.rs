//! Decides whether one run can stand for another under given limits.
//!
//! Times and memory vary from run to run, so only a run that is clear of every limit says what the
//! next would do. To learn that a run is clearly too slow, it is let run past its limit.

use std::time::Duration;

use crate::sandbox::{Facts, RunLimits, Stop};

/// A time is near a limit unless one is this many times the other.
pub(crate) const TIME_MARGIN: f64 = 1.25;
const MEMORY_MARGIN: f64 = 1.1;

/// A run was held up if it waited for a core this long, and for a third of its time.
const NOTABLE_WAIT: Duration = Duration::from_millis(100);

/// The limits to run under, so that a run that is stopped is clearly past `limits`.
pub(crate) fn widened(limits: RunLimits) -> RunLimits {
    RunLimits {
        cpu: limits.cpu.mul_f64(TIME_MARGIN),
        wall: limits.wall.mul_f64(TIME_MARGIN),
        ..limits
    }
}

/// Whether a run under wider time limits did what it would have done under these.
pub(crate) fn is_within(facts: &Facts, limits: RunLimits) -> bool {
    facts.cpu <= limits.cpu && facts.wall <= limits.wall
}

pub(super) fn was_held_up(facts: &Facts) -> bool {
    facts.starved > NOTABLE_WAIT.max(facts.wall / 3)
}

/// Whether a run that was made under the limits `then` tells what a run under `now` would do.
/// `written` is the size of its largest output.
pub(super) fn stands_for(facts: &Facts, written: u64, then: RunLimits, now: RunLimits) -> bool {
    let wide = widened(now);
    let is_quick = facts.cpu.mul_f64(TIME_MARGIN) <= now.cpu;
    let is_prompt = facts.wall.mul_f64(TIME_MARGIN) <= now.wall;
    let is_small = facts.memory as f64 * MEMORY_MARGIN <= now.memory.min(then.memory) as f64;
    // A write past the limit fails, and a program may go on from there in any way.
    let fits = now.output == then.output || written < now.output.min(then.output);
    let is_clear = match facts.stop {
        None => is_quick && is_prompt || facts.cpu >= wide.cpu && facts.wall <= now.wall,
        Some(Stop::Cpu) => facts.cpu >= wide.cpu,
        Some(Stop::Wall) => is_quick && facts.wall >= wide.wall,
        Some(Stop::Output) => is_quick && is_prompt && now.output == then.output,
        Some(Stop::Tasks | Stop::Asked) => is_quick && is_prompt,
        Some(_) => false,
    };
    is_clear && is_small && fits && !was_held_up(facts) && now.tasks == then.tasks
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::sandbox::Ending;

    fn limits(cpu: u64, memory: u64) -> RunLimits {
        RunLimits {
            cpu: Duration::from_millis(cpu),
            wall: Duration::from_millis(cpu * 2 + 1000),
            memory,
            output: 1000,
            tasks: 8,
        }
    }

    /// The facts of a program that needs this much, if it is run under `limits`.
    fn run(cpu: u64, memory: u64, limits: RunLimits) -> Facts {
        let needed = Duration::from_millis(cpu);
        Facts {
            ending: Ending::Exited(0),
            stop: (needed > limits.cpu).then_some(Stop::Cpu),
            cpu: needed.min(limits.cpu + Duration::from_millis(10)),
            wall: needed.min(limits.cpu + Duration::from_millis(10)),
            starved: Duration::ZERO,
            memory,
            scratch: 0,
            refused_allocation: None,
            shortage: Default::default(),
            stderr: Default::default(),
        }
    }

    #[test]
    fn only_a_run_that_is_clear_of_every_limit_stands() {
        let usual = limits(1000, 100);
        let stands = |cpu, memory| stands_for(&run(cpu, memory, widened(usual)), 0, usual, usual);
        assert!(stands(10, 10) && stands(790, 90) && stands(9000, 10));
        assert!(!stands(850, 10) && !stands(1100, 10) && !stands(10, 95));
    }

    #[test]
    fn a_run_that_was_held_up_does_not_stand() {
        let usual = limits(1000, 100);
        let facts = Facts {
            wall: Duration::from_millis(600),
            starved: Duration::from_millis(400),
            ..run(200, 10, usual)
        };
        assert!(!stands_for(&facts, 0, usual, usual));
    }

    #[test]
    fn an_output_limit_matters_only_where_it_was_or_would_be_reached() {
        let usual = limits(1000, 100);
        let facts = run(10, 10, usual);
        let under =
            |written, output| stands_for(&facts, written, usual, RunLimits { output, ..usual });
        assert!(under(500, 600) && under(500, 5000) && under(1000, 1000));
        assert!(!under(500, 400) && !under(1000, 5000));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_run_that_stands_is_too_slow_exactly_when_a_new_one_would_be(
            needed in 1u64..5000, then in 100u64..3000, now in 100u64..3000,
        ) {
            let (then, now) = (limits(then, 100), limits(now, 100));
            let stored = run(needed, 10, widened(then));
            if stands_for(&stored, 0, then, now) {
                prop_assert_eq!(stored.cpu > now.cpu, run(needed, 10, now).stop.is_some());
                prop_assert!(stored.stop.is_none() || stored.cpu > now.cpu);
            }
        }
    }
}
