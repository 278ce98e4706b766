//! The tables of `problem.toml` that describe, check and make inputs, as they are written.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

/// What a valid input is.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct InputSpec {
    /// The input, line by line, such as `n = int(1, 100)`.
    #[schemars(with = "Option<String>")]
    pub format: Option<Spanned<String>>,
    /// Programs, each with its arguments, that read an input and exit with 0 or 42 if it is valid.
    #[schemars(with = "Vec<String>")]
    pub validators: Vec<Spanned<String>>,
}

/// How an output divides into cases.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct OutputSpec {
    /// One case's answer. Not needed where every case has the same number of lines.
    #[schemars(with = "Option<String>")]
    pub format: Option<Spanned<String>>,
}

/// A generated test. Without `generator`, it is drawn from the input's format.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table such as { overrides = \"n = max\" } or { generator = \"gen.py 5 {seed}\" }"
)]
pub(super) struct RecipeSpec {
    /// Narrows the format, such as `n = max, a = 1..3`.
    #[schemars(with = "Option<String>")]
    pub overrides: Option<Spanned<String>>,
    /// A program that prints the input, with its arguments. `{seed}` stands for the seed.
    #[schemars(with = "Option<String>")]
    pub generator: Option<Spanned<String>>,
    /// By default it follows from the test's name.
    pub seed: Option<u32>,
    /// Makes this many tests, NAME-1, NAME-2 and so on, with successive seeds.
    #[schemars(with = "Option<u32>", range(min = 1))]
    pub count: Option<Spanned<u32>>,
}

/// Where `grader stress` gets inputs, beside the input's format.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct StressSpec {
    /// Programs with their arguments. By default, those under [generate] that take `{seed}`.
    #[schemars(with = "Option<Vec<String>>")]
    pub generators: Option<Vec<Spanned<String>>>,
}

pub(super) type RecipeSpecs = BTreeMap<Spanned<String>, RecipeSpec>;
