//! The options that choose how an output is compared with its answer.

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::compare::{ComparisonChanges, Mode, check_tolerance};

#[derive(Args, Clone, Debug, Default, PartialEq)]
pub(super) struct CompareArgs {
    /// How much of the output must agree
    #[arg(long, value_name = "MODE", value_parser = mode_parser(), ignore_case = true)]
    compare: Option<Mode>,

    /// Accept a number within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = tolerance, allow_hyphen_values = true)]
    tolerance: Option<f64>,

    /// Accept a number this close to the answer
    #[arg(long, value_name = "ERROR", value_parser = tolerance, allow_hyphen_values = true)]
    absolute_tolerance: Option<f64>,

    /// Accept a number within this fraction of the answer
    #[arg(long, value_name = "ERROR", value_parser = tolerance, allow_hyphen_values = true)]
    relative_tolerance: Option<f64>,

    /// Take upper and lower case ASCII letters as the same
    #[arg(long)]
    ignore_case: bool,
}

impl CompareArgs {
    /// `None` if no option was given.
    pub fn changes(&self) -> Option<ComparisonChanges> {
        (*self != Self::default()).then_some(ComparisonChanges {
            mode: self.compare,
            ignore_case: self.ignore_case,
            tolerance: self.tolerance,
            absolute_tolerance: self.absolute_tolerance,
            relative_tolerance: self.relative_tolerance,
        })
    }

    /// The options as they would be typed.
    pub fn words(&self) -> Vec<String> {
        let tolerances = [
            ("tolerance", self.tolerance),
            ("absolute-tolerance", self.absolute_tolerance),
            ("relative-tolerance", self.relative_tolerance),
        ];
        let tolerances = tolerances
            .into_iter()
            .filter_map(|(name, value)| Some([format!("--{name}"), format!("{:e}", value?)]));
        let mode = self
            .compare
            .map(|mode| ["--compare".to_owned(), mode.to_string()]);
        (mode.into_iter().chain(tolerances).flatten())
            .chain(self.ignore_case.then(|| "--ignore-case".to_owned()))
            .collect()
    }
}

fn mode_parser() -> impl TypedValueParser<Value = Mode> {
    PossibleValuesParser::new([
        PossibleValue::new("tokens").help("Ignore all layout (the default)"),
        PossibleValue::new("lines")
            .help("Ignore line endings, trailing spaces and trailing blank lines"),
        PossibleValue::new("exact").help("Compare bytes"),
        PossibleValue::new("numbers")
            .help("Compare only the numbers, and ignore prompts and words"),
        PossibleValue::new("contains").help("Find the answer's tokens, in order, among others"),
        PossibleValue::new("regex").help("Take each line of the answer as a regular expression"),
    ])
    .try_map(|name| name.parse::<Mode>())
}

fn tolerance(text: &str) -> Result<f64, String> {
    let value = text
        .parse()
        .map_err(|_| "write a number, such as 1e-6 or 0.001")?;
    check_tolerance(value)
}
