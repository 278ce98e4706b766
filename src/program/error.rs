//! Why there is no program to run.

use std::io;

use crate::sandbox::SandboxError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum BuildError {
    /// The files are not a program: unreadable, empty, too large, or in no one language.
    #[error("{0}")]
    Unusable(String),
    /// The compiler's own words, or why it was stopped.
    #[error("it does not compile:\n{0}")]
    Refused(String),
    #[error("the problem's file {name} does not compile:\n{said}")]
    BrokenExtra { name: String, said: String },
    #[error("{language} needs `{tool}`, which is not installed; {advice}")]
    MissingTool {
        language: String,
        tool: String,
        advice: String,
    },
    #[error(
        "the {language} toolchain cannot build even an empty program; \
         check it, and its flags in the config file:\n{said}"
    )]
    BrokenTool { language: String, said: String },
    #[error("{language} cannot take even an empty program with the flags `{flags}`:\n{said}")]
    BrokenFlags {
        language: String,
        flags: String,
        said: String,
    },
    #[error("the command `{0}` was not found")]
    MissingCommand(String),
    #[error("in the config file, {0}")]
    Misconfigured(String),
    #[error(
        "cannot store the build: {0}; free some space, or set XDG_CACHE_HOME to a writable folder"
    )]
    Cache(#[from] io::Error),
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
}
