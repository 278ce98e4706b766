//! `problem.toml` as it is written. The comments here are the descriptions in its JSON Schema.

use std::collections::BTreeMap;
use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::input_keys::{InputSpec, OutputSpec, RecipeSpec, RecipeSpecs, StressSpec};
use super::limit_keys::LimitsSpec;
use crate::files::{Size, Time};
use crate::problem::Protocol;

pub(crate) const SPEC_FILE: &str = "problem.toml";

/// Keys that people put at the top, or bring from other judges, and where they belong.
pub(super) const ELSEWHERE: [(&str, &str); 16] = [
    ("format", "`format` under [input]"),
    ("validator", "`validators` under [input]"),
    ("time", "`time` under [limits]"),
    ("mem", "`memory` under [limits]"),
    ("toler", "`tolerance` under [checker]"),
    ("eps", "`tolerance` under [checker]"),
    ("mode", "`mode` under [checker]"),
    ("compar", "`mode` under [checker]"),
    ("flag", "[flags], with a key for each language"),
    ("compile", "[flags], with a key for each language"),
    ("lang", "`languages`, above the first table"),
    ("exit", "`ignore_exit_code`, above the first table"),
    ("point", "`points`, above the first table"),
    ("max_score", "`points`, above the first table"),
    ("title", "`name`, above the first table"),
    ("reference", "`reference`, above the first table"),
];

/// A problem for grader. Every key is optional.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "problem.toml")]
pub(super) struct Spec {
    /// The problem's title.
    pub name: Option<String>,
    /// The solution that writes the answers, as a path below the solutions folder.
    #[schemars(with = "Option<String>")]
    pub reference: Option<Spanned<String>>,
    /// Patterns of the tests whose data an author of a submission may see, beside the samples.
    #[schemars(with = "Vec<String>")]
    pub public: Vec<Spanned<String>>,
    /// What the problem is worth. Groups keep their proportions. 100 by default, or the groups' sum.
    #[schemars(with = "Option<f64>")]
    pub points: Option<Spanned<f64>>,
    /// The languages that submissions may use, such as `["c", "cpp"]`. All by default.
    #[schemars(with = "Option<Vec<String>>")]
    pub languages: Option<Spanned<Vec<Spanned<String>>>>,
    /// Judge the output whatever the exit code is. A signal or an uncaught exception is still RE.
    pub ignore_exit_code: bool,
    /// Flags for a submission's compiler or interpreter, by language, after the language's own.
    #[schemars(with = "BTreeMap<String, FlagsSpec>")]
    pub flags: BTreeMap<Spanned<String>, Spanned<FlagsSpec>>,
    pub tests: TestsSpec,
    pub limits: LimitsSpec,
    pub checker: CheckerSpec,
    pub interactor: Option<InteractorSpec>,
    pub files: FilesSpec,
    pub input: InputSpec,
    pub output: OutputSpec,
    /// The tests that `grader gen` writes, by name.
    #[schemars(with = "BTreeMap<String, RecipeSpec>")]
    pub generate: RecipeSpecs,
    pub stress: StressSpec,
    /// Subtasks. Without them, all tests share 100 points equally.
    pub groups: Vec<GroupSpec>,
    /// What solutions are meant to get, by a pattern of their paths below the solutions folder.
    #[schemars(with = "BTreeMap<String, SolutionSpec>")]
    pub solutions: BTreeMap<Spanned<String>, SolutionSpec>,
}

/// Flags as a shell would read them, such as `-Wall -Werror`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "write the flags as a text, such as \"-Wall -Werror\""
)]
pub(super) enum FlagsSpec {
    Line(String),
    Lines(Vec<String>),
}

/// In the draft that TOML editors understand.
pub(crate) fn schema() -> serde_json::Value {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    generator.into_root_schema_for::<Spec>().to_value()
}

/// Where the tests are and what they are called, if that cannot be told from the files.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct TestsSpec {
    /// The only folders to search, where `.` is the problem's own.
    #[schemars(with = "Vec<String>")]
    pub folders: Vec<Spanned<String>>,
    /// The path of an input, with `*` for the test's name, such as `cases/q*.txt`.
    #[schemars(with = "Option<String>")]
    pub input: Option<Spanned<String>>,
    /// The path of its answer, such as `cases/r*.txt`.
    #[schemars(with = "Option<String>")]
    pub answer: Option<Spanned<String>>,
    /// Patterns of files and folders that only look like tests, checkers or interactors.
    #[schemars(with = "Vec<String>")]
    pub ignore: Vec<Spanned<String>>,
    /// Give programs the inputs and answers byte for byte, with their CRs and byte-order marks.
    pub binary: bool,
}

/// How an output is judged: by comparison with the answer, or by a program.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CheckerSpec {
    /// `tokens` ignores all layout, `lines` only trailing space and line endings, `exact` nothing.
    /// `numbers`, `contains` and `regex` look for the answer among prompts and other text.
    #[schemars(with = "Option<String>", extend("enum" = ["tokens", "lines", "exact", "numbers", "contains", "regex"]))]
    pub mode: Option<Spanned<String>>,
    /// Take upper and lower case ASCII letters as the same.
    pub ignore_case: bool,
    /// Accept a number within this absolute or relative error.
    #[schemars(with = "Option<f64>")]
    pub tolerance: Option<Spanned<f64>>,
    /// Accept a number this close to the answer.
    #[schemars(with = "Option<f64>")]
    pub absolute_tolerance: Option<Spanned<f64>>,
    /// Accept a number within this fraction of the answer.
    #[schemars(with = "Option<f64>")]
    pub relative_tolerance: Option<Spanned<f64>>,
    /// A source file or folder that judges the output, in place of the comparison.
    #[schemars(with = "Option<String>")]
    pub program: Option<Spanned<String>>,
    #[schemars(with = "Option<Protocol>")]
    pub protocol: Option<Spanned<Protocol>>,
    /// Further arguments for the program.
    #[schemars(with = "Option<Vec<String>>")]
    pub args: Option<Spanned<Vec<String>>>,
    /// The program's CPU time on one test; 10 s by default.
    #[schemars(with = "Option<Time>")]
    pub time: Option<Spanned<Time>>,
    /// The program's memory; 2 GiB by default.
    #[schemars(with = "Option<Size>")]
    pub memory: Option<Spanned<Size>>,
    /// The points from the program that stand for a test's whole worth, such as 1 or 100.
    #[schemars(with = "Option<f64>")]
    pub full_points: Option<Spanned<f64>>,
    /// The most runs of the solution on one test, for a `kattis` program that writes `nextpass.in`.
    #[schemars(with = "Option<u16>")]
    pub passes: Option<Spanned<u16>>,
}

impl CheckerSpec {
    /// Whether a key says how to compare.
    pub fn compares(&self) -> bool {
        let tolerances = [
            &self.tolerance,
            &self.absolute_tolerance,
            &self.relative_tolerance,
        ];
        self.mode.is_some() || self.ignore_case || tolerances.iter().any(|it| it.is_some())
    }

    /// Whether a key says how an output is judged.
    pub fn says_how(&self) -> bool {
        self.program.is_some() || self.compares()
    }

    /// The place of a value that means something only beside `program`.
    pub fn key_of_a_program(&self) -> Option<Range<usize>> {
        (self.protocol.as_ref().map(Spanned::span))
            .or(self.args.as_ref().map(Spanned::span))
            .or(self.time.as_ref().map(Spanned::span))
            .or(self.memory.as_ref().map(Spanned::span))
            .or(self.full_points.as_ref().map(Spanned::span))
            .or(self.passes.as_ref().map(Spanned::span))
    }
}

/// A program that talks with the solution.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct InteractorSpec {
    /// A source file or folder.
    #[schemars(with = "String")]
    pub program: Spanned<String>,
    #[serde(default)]
    pub protocol: Protocol,
    /// Further arguments for the program.
    #[serde(default)]
    pub args: Vec<String>,
    /// The program's CPU time on one test; 10 s by default.
    pub time: Option<Time>,
    /// The program's memory; 2 GiB by default.
    pub memory: Option<Size>,
    /// The points from the program that stand for a test's whole worth, such as 1 or 100.
    #[schemars(with = "Option<f64>")]
    pub full_points: Option<Spanned<f64>>,
    /// The most runs of the solution on one test, for a `kattis` program that writes `nextpass.in`.
    pub passes: Option<u16>,
}

/// Files that a solution reads, writes or is built with.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct FilesSpec {
    /// The file that the solution reads in place of standard input.
    #[schemars(with = "Option<String>")]
    pub input: Option<Spanned<String>>,
    /// The file that the solution writes in place of standard output.
    #[schemars(with = "Option<String>")]
    pub output: Option<Spanned<String>>,
    /// Sources and headers that are built with each submission in their language.
    #[schemars(with = "Vec<String>")]
    pub extra: Vec<Spanned<String>>,
    /// The extra files that authors may see. With any other, their feedback shows no output.
    #[schemars(with = "Vec<String>")]
    pub public: Vec<Spanned<String>>,
    /// The name, without its ending, by which the extra files import the submission.
    #[schemars(with = "Option<String>")]
    pub submission: Option<Spanned<String>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct GroupSpec {
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// Patterns of test names. By default, the tests in the folder that has the group's name.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub tests: Vec<Spanned<String>>,
    /// What its inputs are held to beyond the format, such as `n = 1..100, w = 1`.
    #[schemars(with = "Option<String>")]
    pub bounds: Option<Spanned<String>>,
    /// A description that its inputs must fit as well as the problem's. Its recipes draw from it.
    #[schemars(with = "Option<String>")]
    pub format: Option<Spanned<String>>,
    /// Programs, each with its arguments, that check its inputs as well as the problem's do.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub validators: Vec<Spanned<String>>,
    #[schemars(with = "f64")]
    pub points: Spanned<f64>,
    #[serde(default)]
    pub scoring: Scoring,
    /// Earlier groups that must be accepted, or this one is skipped.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub requires: Vec<Spanned<String>>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Scoring {
    /// The points are won only by passing every test.
    #[default]
    AllOrNothing,
    /// The tests share the points equally.
    Sum,
    /// The worst test decides, for checkers that give partial scores.
    Min,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SolutionSpec {
    /// The verdicts that it may get, in place of its folder's.
    #[schemars(with = "Option<Vec<String>>")]
    pub verdicts: Option<Vec<Spanned<String>>>,
    pub score: Option<ScoreSpec>,
    /// The verdict that it must get in a group, by the group's name.
    #[schemars(with = "BTreeMap<String, VerdictsSpec>")]
    pub groups: BTreeMap<Spanned<String>, Spanned<VerdictsSpec>>,
}

/// A verdict such as `TLE`, `rejected` for any but AC, or a list of those that it may get.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "write a verdict such as \"TLE\", or a list of them"
)]
pub(super) enum VerdictsSpec {
    One(String),
    Several(Vec<String>),
}

/// Its score, or the lowest and the highest that it may get.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "write a number, or a range such as [30, 60]")]
pub(super) enum ScoreSpec {
    Exactly(f64),
    Between([f64; 2]),
}
