//! What a checker or an interactor left behind, and what that means.

/// The traces of a program that exited.
pub(crate) struct Reply<'a> {
    pub code: i32,
    /// What it was given after the paths.
    pub args: &'a [String],
    /// Empty for an interactor, whose output goes to the solution.
    pub stdout: &'a str,
    pub stderr: &'a str,
    /// Returns the text of a file in the feedback folder.
    pub feedback: &'a dyn Fn(&str) -> Option<String>,
    /// Returns whether the program's own source holds this text.
    pub source_mentions: &'a dyn Fn(&str) -> bool,
    /// Returns whether the output that it judged holds this text.
    pub output_mentions: &'a dyn Fn(&str) -> bool,
    /// The points that stand for a test's whole worth.
    pub full_points: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Decision {
    Accepted,
    /// Accepted, for this share of the test's worth.
    Fraction(f64),
    /// Accepted, for this score.
    Points(f64),
    WrongAnswer,
    PresentationError,
}

impl Decision {
    pub(super) fn of_share(share: f64) -> Result<Self, String> {
        match share {
            0.0 => Ok(Self::WrongAnswer),
            1.0 => Ok(Self::Accepted),
            0.0..1.0 => Ok(Self::Fraction(share)),
            _ => Err(format!("gave {share} times the test's worth")),
        }
    }
}

impl Reply<'_> {
    /// For a program whose exit code says nothing of the output.
    pub(super) fn expect_success(&self) -> Result<(), String> {
        match self.code {
            0 => Ok(()),
            code => Err(format!("exited with code {code}, and must exit with 0")),
        }
    }

    /// Standard output, and then standard error.
    pub(super) fn printed(&self) -> String {
        format!("{}\n{}", self.stdout.trim(), self.stderr.trim())
    }

    pub(super) fn points(&self, points: f64) -> Decision {
        match self.full_points {
            Some(full) => Decision::Fraction((points / full).clamp(0.0, 1.0)),
            None => Decision::Points(points),
        }
    }
}

pub(super) fn number(text: &str) -> Result<f64, String> {
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => {
            let start = String::from_iter(text.chars().take(40));
            Err(format!("gave the score {start:?}, which is not a number"))
        }
    }
}
