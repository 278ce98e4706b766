//! What a problem's author works with, and no verdict depends on.

use std::borrow::Cow;

use super::{Expectation, Generator, Pattern, Protocol, Recipe, Solution, Verdict};
use crate::program::SourcePath;
use crate::shape::{Invalid, Overrides, Shape};

#[derive(Debug, Default)]
pub(crate) struct Authoring {
    pub solutions: Vec<Solution>,
    /// The solution that writes the answers. It is among `solutions`.
    pub reference: Option<Solution>,
    pub validators: Vec<Validator>,
    pub group_bounds: Vec<GroupBounds>,
    /// The tests that `gen` writes.
    pub recipes: Vec<Recipe>,
    /// For `stress`. Each takes a seed.
    pub generators: Vec<Generator>,
}

/// A program that reads an input and says whether it is valid.
#[derive(Clone, Debug)]
pub(crate) struct Validator {
    pub name: String,
    pub source: SourcePath,
    pub args: Vec<String>,
    /// `None` takes either protocol's exit code for a valid input, 0 or 42.
    pub protocol: Option<Protocol>,
}

/// The tighter bounds of a subtask.
#[derive(Debug)]
pub(crate) struct GroupBounds {
    pub group: String,
    pub tests: Vec<Pattern>,
    pub bounds: Overrides,
}

impl Authoring {
    fn bounds_of(&self, test: &str) -> impl Iterator<Item = &GroupBounds> {
        (self.group_bounds.iter()).filter(|own| own.tests.iter().any(|it| it.matches(test)))
    }

    /// The problem's `shape`, narrowed for a test of this name, which need not exist yet.
    pub fn shape_of<'a>(&self, shape: &'a Shape, test: &str) -> Cow<'a, Shape> {
        self.bounds_of(test)
            .fold(Cow::Borrowed(shape), |shape, own| {
                Cow::Owned(shape.into_owned().within(&own.bounds))
            })
    }

    /// How an input that fits `shape` breaks the bounds of one of this test's groups.
    pub fn breach_of_bounds(&self, shape: &Shape, test: &str, input: &[u8]) -> Option<Invalid> {
        self.bounds_of(test).find_map(|own| {
            let mut invalid = shape.clone().within(&own.bounds).validate(input).err()?;
            invalid.message += &format!(" in the group {}", own.group);
            Some(invalid)
        })
    }

    /// On some of the tests, a solution that is meant to fail need not.
    pub fn drop_expected_failures(&mut self) {
        for solution in &mut self.solutions {
            let accepted = Expectation::Verdict(vec![Verdict::Accepted]);
            solution.expectations = Vec::from_iter(solution.is_accepted().then_some(accepted));
        }
    }
}
