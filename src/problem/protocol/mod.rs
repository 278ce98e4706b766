//! The table of protocols: how a checker or an interactor is called, and how its reply is read.

mod cms;
mod kattis;
mod reply;
mod testlib;
#[cfg(test)]
mod tests;

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use kattis::NEXT_PASS;
pub(crate) use reply::{Decision, Reply};

/// How a program is called and how it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Protocol {
    /// `checker INPUT OUTPUT ANSWER`, and exit code 0 accepts.
    #[default]
    Testlib,
    /// `checker INPUT ANSWER FEEDBACK/ < OUTPUT`, and exit code 42 accepts.
    Kattis,
    /// `checker INPUT ANSWER OUTPUT`, which prints a score from 0 to 1.
    Cms,
}

/// A path that a program gets on its command line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Argument {
    Input,
    /// For an interactor, the log that it writes for the checker.
    Output,
    Answer,
    Feedback,
}

/// One row of the table.
pub(crate) struct Convention {
    pub name: &'static str,
    /// A checker that is not given the output's path reads it on standard input.
    pub arguments: [Argument; 3],
    pub has_interactors: bool,
    /// Whether the submitted files lie in the program's working folder.
    pub sees_submission: bool,
    /// The exit code with which an input validator accepts.
    pub valid_input_code: i32,
    /// An error says what the program did wrong, as "exited with code 9".
    pub read: fn(&Reply<'_>) -> Result<Decision, String>,
    pub message: fn(&Reply<'_>) -> String,
}

const TESTLIB: Convention = Convention {
    name: "testlib",
    arguments: [Argument::Input, Argument::Output, Argument::Answer],
    has_interactors: true,
    sees_submission: false,
    valid_input_code: 0,
    read: testlib::read,
    message: testlib::message,
};

const KATTIS: Convention = Convention {
    name: "kattis",
    arguments: [Argument::Input, Argument::Answer, Argument::Feedback],
    has_interactors: true,
    sees_submission: true,
    valid_input_code: kattis::ACCEPTED,
    read: kattis::read,
    message: kattis::message,
};

const CMS: Convention = Convention {
    name: "cms",
    arguments: [Argument::Input, Argument::Answer, Argument::Output],
    has_interactors: false,
    sees_submission: false,
    valid_input_code: 0,
    read: cms::read,
    message: cms::message,
};

impl Protocol {
    pub const ALL: [Self; 3] = [Self::Testlib, Self::Kattis, Self::Cms];

    pub fn convention(self) -> &'static Convention {
        match self {
            Self::Testlib => &TESTLIB,
            Self::Kattis => &KATTIS,
            Self::Cms => &CMS,
        }
    }

    /// Whether the program is given this path.
    pub fn takes(self, argument: Argument) -> bool {
        self.convention().arguments.contains(&argument)
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.convention().name)
    }
}

impl Argument {
    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
            Self::Answer => "answer",
            Self::Feedback => "feedback",
        }
    }
}
