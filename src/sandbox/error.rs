//! How the sandbox itself can fail.

use std::io;
use std::path::PathBuf;

use super::level::Sandbox;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SandboxError {
    #[error("the `{level}` sandbox cannot start: {reason}")]
    Start { level: Sandbox, reason: String },
    #[error("cannot execute {}: {source}", program.display())]
    NotExecuted { program: PathBuf, source: io::Error },
    #[error("the sandbox failed: {0}")]
    Failed(#[from] io::Error),
    #[error("interrupted")]
    Interrupted,
}
