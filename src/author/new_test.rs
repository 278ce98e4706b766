//! An input that no stored test has, with its answer and where it came from.

use std::fmt;
use std::time::Duration;

use super::Objection;
use crate::problem::Verdict;

#[derive(Clone, Debug)]
pub(crate) struct NewTest {
    pub input: Vec<u8>,
    /// Empty where there is no reference.
    pub answer: Vec<u8>,
    pub origin: Origin,
    /// The round of the search that made it, from 0.
    pub round: u64,
    /// How long the reference took, on the clock.
    pub answer_time: Duration,
    /// What the validators said. `None` until they are asked.
    pub(super) validity: Option<Result<(), Objection>>,
}

/// Where one input came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// Drawn from the written description.
    Format,
    /// Drawn from an inferred one.
    Inferred,
    /// The call, with its seed.
    Generator(String),
    Test(String),
    /// Made by one or more edits of what this names.
    Edit(String),
    /// Made by the caller, who names it.
    Other(String),
}

/// Why an input shows nothing about a solution.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Unusable {
    #[error("{0}")]
    Invalid(Objection),
    /// The reference or the checker failed, in these words.
    #[error("{0}")]
    Unanswered(String),
    /// The reference crashed, in these words, and slow validators were spared the question.
    #[error("{0}")]
    Suspect(String),
    #[error("the accepted solution {solution} gets {verdict}")]
    Disputed { solution: String, verdict: Verdict },
}

impl NewTest {
    pub(super) fn unanswered(input: Vec<u8>, origin: Origin) -> Self {
        Self {
            input,
            answer: Vec::new(),
            origin,
            round: 0,
            answer_time: Duration::ZERO,
            validity: None,
        }
    }

    pub(super) fn is_known_valid(&self) -> bool {
        matches!(self.validity, Some(Ok(())))
    }

    /// Enough of the input for a message.
    pub(super) fn start_of(input: &[u8]) -> String {
        const LONGEST: usize = 200;
        let start = String::from_utf8_lossy(&input[..input.len().min(LONGEST)]);
        let more = if input.len() > LONGEST { "…" } else { "" };
        format!("{}{more}", start.trim_end())
    }
}

impl Origin {
    /// Whether a person wrote what made it, so that the problem's programs have to cope with it.
    pub(super) fn is_authored(&self) -> bool {
        matches!(self, Self::Format | Self::Generator(_))
    }

    pub(super) fn edited(&self) -> Self {
        Self::Edit(match self {
            Self::Edit(name) | Self::Test(name) | Self::Other(name) => name.clone(),
            _ => format!("an input from {self}"),
        })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format => formatter.write_str("the input format"),
            Self::Inferred => formatter.write_str("the inferred format"),
            Self::Generator(call) => write!(formatter, "`{call}`"),
            Self::Edit(name) => write!(formatter, "an edit of {name}"),
            Self::Test(name) | Self::Other(name) => formatter.write_str(name),
        }
    }
}
