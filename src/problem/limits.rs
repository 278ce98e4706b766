//! What a solution may use on one test.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::files::MIB;
use crate::sandbox::RunLimits;

/// Processes and threads of one run.
const TASKS: u32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Limits {
    /// CPU time.
    pub time: Duration,
    /// `None` follows the CPU time.
    pub wall: Option<Duration>,
    pub memory: u64,
    pub output: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LimitChanges {
    pub time: Option<Duration>,
    pub wall: Option<Duration>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
}

/// The parts of the problem's limits that one test gets, where that is less than all. As parts, they
/// follow a language's own limits too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct LimitShares {
    pub time: Option<f64>,
    pub memory: Option<f64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            wall: None,
            memory: 256 * MIB,
            output: 64 * MIB,
        }
    }
}

impl Limits {
    /// For checkers, interactors, validators and generators.
    pub const OF_JUDGE_PROGRAMS: Self = Self {
        time: Duration::from_secs(10),
        wall: None,
        memory: 2048 * MIB,
        output: 1024 * MIB,
    };

    pub fn with(self, changes: LimitChanges) -> Self {
        Self {
            time: changes.time.unwrap_or(self.time),
            wall: changes.wall_over(self.wall, Some(self.time)),
            memory: changes.memory.unwrap_or(self.memory),
            output: changes.output.unwrap_or(self.output),
        }
    }

    pub fn shared(self, shares: LimitShares) -> Self {
        let within_all = |share: &f64| (0.0..1.0).contains(share);
        let memory = |share: f64| (self.memory as f64 * share).round() as u64;
        Self {
            time: (shares.time.filter(within_all)).map_or(self.time, |it| self.time.mul_f64(it)),
            memory: shares.memory.filter(within_all).map_or(self.memory, memory),
            ..self
        }
    }

    pub fn wall(self) -> Duration {
        self.wall.unwrap_or(usual_wall(self.time))
    }

    pub fn for_run(self) -> RunLimits {
        RunLimits {
            cpu: self.time,
            wall: self.wall(),
            memory: self.memory,
            output: self.output,
            tasks: TASKS,
        }
    }
}

fn usual_wall(time: Duration) -> Duration {
    time * 2 + Duration::from_secs(1)
}

impl LimitChanges {
    /// An earlier limit on the clock must not take away CPU time that is granted now.
    fn wall_over(self, wall: Option<Duration>, time: Option<Duration>) -> Option<Duration> {
        let needed: Option<Duration> = self.time.filter(|_| self.time > time).map(usual_wall);
        self.wall.or(wall.filter(|_| wall >= needed))
    }

    /// These changes, and where they are silent, the `earlier` ones.
    pub fn over(self, earlier: Self) -> Self {
        Self {
            time: self.time.or(earlier.time),
            wall: self.wall_over(earlier.wall, earlier.time),
            memory: self.memory.or(earlier.memory),
            output: self.output.or(earlier.output),
        }
    }
}
