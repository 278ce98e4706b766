//! What a problem's author works with, and no verdict depends on.

use std::borrow::Cow;

use super::{
    Expectation, Generator, GroupRules, LoadError, Protocol, Recipe, Solution, ValidationTest,
    Verdict,
};
use crate::files::nearest;
use crate::program::{Bundle, SourcePath};
use crate::shape::Shape;

/// In a validator's arguments, this stands for the name of the input's group.
pub(crate) const GROUP: &str = "{group}";
/// How testlib is told the group.
pub(crate) const GROUP_OPTION: &str = "--group";

#[derive(Debug, Default)]
pub(crate) struct Authoring {
    pub solutions: Vec<Solution>,
    /// The solution that writes the answers. It is among `solutions`.
    pub reference: Option<Solution>,
    pub validators: Vec<Validator>,
    /// One for each subtask, in their order.
    pub groups: Vec<GroupRules>,
    pub validation_tests: Vec<ValidationTest>,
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

impl Validator {
    pub fn has_place_for_group(&self) -> bool {
        self.args.iter().any(|arg| arg.contains(GROUP))
    }

    /// A program that does not know the option might refuse every input that comes with it.
    /// A library's header offers it whether or not it is used.
    pub fn takes_group_option(&self, sources: &Bundle) -> bool {
        let own = (sources.files.iter()).filter(|(name, _)| !name.ends_with(".h"));
        let mut texts = own.map(|(_, bytes)| String::from_utf8_lossy(bytes));
        !self.has_place_for_group()
            && !self.args.iter().any(|arg| arg.starts_with(GROUP_OPTION))
            && texts.any(|text| text.contains(GROUP_OPTION) || text.contains("validator.group"))
    }
}

impl Authoring {
    /// Those of the problem, and then those of each group.
    pub fn all_validators(&self) -> impl Iterator<Item = &Validator> {
        let of_groups = self.groups.iter().flat_map(|group| &group.validators);
        self.validators.iter().chain(of_groups)
    }

    /// The group that `--group` names. The last part of a package's name for it is enough.
    pub fn group(&self, name: &str) -> Result<&GroupRules, LoadError> {
        let folder = format!("/{name}");
        let found = (self.groups.iter().find(|it| it.name == name))
            .or_else(|| self.groups.iter().find(|it| it.name.ends_with(&folder)));
        found.ok_or_else(|| {
            let names = Vec::from_iter(self.groups.iter().map(|it| it.name.as_str()));
            let advice = match nearest(name, names.iter().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None if names.is_empty() => "this problem has no groups".into(),
                None => format!("the groups are {:.500}", names.join(", ")),
            };
            LoadError(format!("--group `{name}` names no group; {advice}"))
        })
    }

    /// The groups of a test of this name, which need not exist yet.
    pub fn groups_of(&self, test: &str) -> Vec<&GroupRules> {
        self.groups.iter().filter(|it| it.has(test)).collect()
    }

    /// The format of the first of a test's groups that has one, or else the problem's `usual` one.
    pub fn format_of<'a>(&'a self, usual: Option<&'a Shape>, test: &str) -> Option<&'a Shape> {
        let own = (self.groups.iter()).find(|group| group.has_own_format && group.has(test));
        own.map_or(usual, |group| group.shape.as_ref())
    }

    /// What a test of this name is drawn from: its format, within the bounds of all its groups.
    pub fn shape_of<'a>(&'a self, usual: Option<&'a Shape>, test: &str) -> Option<Cow<'a, Shape>> {
        let (base, groups) = (self.format_of(usual, test)?, self.groups_of(test));
        // Bounds that speak of another format's variables are left to validation.
        let bounds = (groups.iter()).filter_map(|it| base.bounds(it.bounds.as_ref()?).ok());
        Some(bounds.fold(Cow::Borrowed(base), |shape, bounds| {
            Cow::Owned(shape.into_owned().within(&bounds))
        }))
    }

    /// On some of the tests, a solution that is meant to fail need not.
    pub fn drop_expected_failures(&mut self) {
        for solution in &mut self.solutions {
            let accepted = Expectation::Verdict(vec![Verdict::Accepted]);
            solution.expectations = Vec::from_iter(solution.is_accepted().then_some(accepted));
        }
    }
}
