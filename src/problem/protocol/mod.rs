//! The table of protocols: how a checker or an interactor is called, and how its reply is read.

mod cms;
mod dmoj;
mod hydro;
mod kattis;
mod reply;
mod testlib;
#[cfg(test)]
mod tests;

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use Argument::{Answer, Feedback, Input, Output, Source};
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
    /// `checker INPUT OUTPUT ANSWER`, where exit code 0 accepts and 1 rejects.
    Dmoj,
    /// As `dmoj`, and with exit code 7 it prints `partial A/B`.
    Coci,
    /// `checker ANSWER OUTPUT INPUT`, which may print a score and the most on two lines.
    Peg,
    /// As `testlib`, but the start of standard error is the verdict, and points are a fraction.
    Hydro,
    /// `checker INPUT OUTPUT ANSWER WORTH SCORE MESSAGE`, which writes the last two files.
    Lemon,
    /// `checker INPUT ANSWER OUTPUT`, and exit code 0 accepts.
    Hustoj,
    /// `checker INPUT OUTPUT`, and exit code 0 accepts.
    Qduoj,
    /// It reads `input`, `user_out`, `answer` and `code`, and prints a score from 0 to 100.
    Syzoj,
}

/// A file or a folder that a program is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Argument {
    Input,
    /// For an interactor, the log that it writes for the checker.
    Output,
    Answer,
    Feedback,
    /// The submission's main file.
    Source,
}

/// One row of the table.
pub(crate) struct Convention {
    pub name: &'static str,
    /// A checker that is not given the output's path reads it on standard input.
    pub arguments: &'static [Argument],
    /// `None` for a protocol of checkers alone.
    pub interactor_arguments: Option<&'static [Argument]>,
    /// Files that it opens by these names in its working folder.
    pub named_files: &'static [(&'static str, Argument)],
    /// If any, it is given the test's worth after the paths, and then these files to write.
    pub reply_files: &'static [&'static str],
    /// Whether the files that came with its source lie in its working folder.
    pub has_data_files: bool,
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
    arguments: &[Input, Output, Answer],
    interactor_arguments: Some(&[Input, Output, Answer]),
    named_files: &[],
    reply_files: &[],
    has_data_files: false,
    sees_submission: false,
    valid_input_code: 0,
    read: testlib::read,
    message: testlib::message,
};

const KATTIS: Convention = Convention {
    name: "kattis",
    arguments: &[Input, Answer, Feedback],
    interactor_arguments: Some(&[Input, Answer, Feedback]),
    sees_submission: true,
    valid_input_code: kattis::ACCEPTED,
    read: kattis::read,
    message: kattis::message,
    ..TESTLIB
};

const CMS: Convention = Convention {
    name: "cms",
    arguments: &[Input, Answer, Output],
    interactor_arguments: None,
    has_data_files: true,
    read: cms::read,
    message: cms::message,
    ..TESTLIB
};

const DMOJ: Convention = Convention {
    name: "dmoj",
    interactor_arguments: Some(&[Input, Answer]),
    read: dmoj::read,
    message: |reply| reply.printed(),
    ..TESTLIB
};

const COCI: Convention = Convention {
    name: "coci",
    read: dmoj::read_coci,
    ..DMOJ
};

const PEG: Convention = Convention {
    name: "peg",
    arguments: &[Answer, Output, Input],
    interactor_arguments: None,
    read: dmoj::read_peg,
    ..DMOJ
};

const HYDRO: Convention = Convention {
    name: "hydro",
    named_files: &[("user_code", Source)],
    has_data_files: true,
    read: hydro::read,
    message: |reply| reply.stderr.into(),
    ..TESTLIB
};

const HUSTOJ: Convention = Convention {
    name: "hustoj",
    arguments: &[Input, Answer, Output],
    interactor_arguments: None,
    has_data_files: true,
    read: hydro::read_exit_code,
    ..DMOJ
};

const QDUOJ: Convention = Convention {
    name: "qduoj",
    arguments: &[Input, Output],
    ..HUSTOJ
};

const LEMON: Convention = Convention {
    name: "lemon",
    arguments: &[Input, Output, Answer],
    reply_files: &hydro::LEMON_FILES,
    read: hydro::read_lemon,
    message: hydro::lemon_message,
    ..HUSTOJ
};

const SYZOJ: Convention = Convention {
    name: "syzoj",
    arguments: &[],
    named_files: &[
        ("input", Input),
        ("user_out", Output),
        ("answer", Answer),
        ("code", Source),
    ],
    read: hydro::read_syzoj,
    message: HYDRO.message,
    ..HUSTOJ
};

impl Protocol {
    pub const ALL: [Self; 11] = [
        Self::Testlib,
        Self::Kattis,
        Self::Cms,
        Self::Dmoj,
        Self::Coci,
        Self::Peg,
        Self::Hydro,
        Self::Lemon,
        Self::Hustoj,
        Self::Qduoj,
        Self::Syzoj,
    ];

    pub fn convention(self) -> &'static Convention {
        match self {
            Self::Testlib => &TESTLIB,
            Self::Kattis => &KATTIS,
            Self::Cms => &CMS,
            Self::Dmoj => &DMOJ,
            Self::Coci => &COCI,
            Self::Peg => &PEG,
            Self::Hydro => &HYDRO,
            Self::Lemon => &LEMON,
            Self::Hustoj => &HUSTOJ,
            Self::Qduoj => &QDUOJ,
            Self::Syzoj => &SYZOJ,
        }
    }

    /// Whether an interactor is given this path.
    pub fn gives_interactor(self, argument: Argument) -> bool {
        (self.convention().interactor_arguments).is_some_and(|all| all.contains(&argument))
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
            Self::Source => "source",
        }
    }
}
