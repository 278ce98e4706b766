//! The levels of confinement.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How strongly programs are confined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sandbox {
    /// Namespaces and seccomp.
    Full,
    /// Landlock and seccomp, for machines that block user namespaces.
    Landlock,
    /// Limits only. The program can do whatever its user can.
    None,
}

impl Sandbox {
    pub(crate) const STRONGEST_FIRST: [Self; 3] = [Self::Full, Self::Landlock, Self::None];

    pub(crate) fn confines(self) -> bool {
        self != Self::None
    }
}

impl fmt::Display for Sandbox {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Full => "full",
            Self::Landlock => "landlock",
            Self::None => "none",
        })
    }
}

/// What an init managed to set up.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Confinement {
    pub level: Sandbox,
    /// Whether the init can vet system calls. It cannot where a container already does.
    pub supervised: bool,
    /// Whether the kernel itself keeps signals inside the run.
    pub scopes_signals: bool,
    /// Whether runs are root, whom the kernel's limit on processes does not bind.
    pub stays_root: bool,
    /// Whether a run has its own `/tmp`, and cannot look at other files and processes.
    pub has_own_view: bool,
    /// The hard limit on the stack that the grader was started under, and cannot lift.
    pub stack_limit: Option<u64>,
}
