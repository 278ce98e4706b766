//! What a subtask asks of an input, beyond what the problem does.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::{Group, Member, Pattern, Problem, TestSettings, Validator};
use crate::shape::Shape;

#[derive(Debug, Default)]
pub(crate) struct GroupRules {
    pub name: String,
    /// The names of its tests, stored or new. Empty where a package lists them one by one.
    pub tests: Vec<Pattern>,
    /// Its own format or else the problem's, within its bounds. `None` if it has neither key.
    pub shape: Option<Shape>,
    pub has_own_format: bool,
    /// As they are written, since they may also narrow the format of another group of a test.
    pub bounds: Option<String>,
    /// They run after the problem's.
    pub validators: Vec<Validator>,
    /// Those of its tests in a package, whose arguments tell the validators the group.
    pub settings: Option<TestSettings>,
}

impl GroupRules {
    pub fn has(&self, test: &str) -> bool {
        self.tests.iter().any(|pattern| pattern.matches(test))
    }

    /// The settings that a new test of this group has.
    pub fn settings(&self) -> &TestSettings {
        static USUAL: LazyLock<TestSettings> = LazyLock::new(TestSettings::default);
        self.settings.as_ref().unwrap_or(&USUAL)
    }

    /// The rules of a package's subtasks, which lie in the settings of their tests.
    pub fn of_package(problem: &Problem) -> Vec<Self> {
        let rules = |group: &Group| {
            let tests = Vec::from_iter(group.tests().into_iter().map(|at| &problem.tests[at]));
            let folder = Pattern::Name(group.name.clone());
            let is_folder = |name: &String| *name != group.name && folder.matches(name);
            let is_folder = tests.iter().all(|test| is_folder(&test.name));
            let settings = tests.last()?.settings.as_deref().cloned();
            Some(Self {
                name: group.name.clone(),
                tests: Vec::from_iter(is_folder.then_some(folder)),
                settings: Some(settings.unwrap_or_default()),
                ..Self::default()
            })
        };
        problem.subtasks().into_iter().filter_map(rules).collect()
    }
}

impl Group {
    /// The indices of its tests, at any depth.
    pub fn tests(&self) -> BTreeSet<usize> {
        let mut tests = BTreeSet::new();
        for member in &self.members {
            match member {
                Member::Test { index, .. } => drop(tests.insert(*index)),
                Member::Group(inner) => tests.extend(inner.tests()),
            }
        }
        tests
    }
}

impl Problem {
    /// The outermost named groups, but for that of the samples.
    pub(crate) fn subtasks(&self) -> Vec<&Group> {
        fn outermost(group: &Group) -> Vec<&Group> {
            if group.name.is_empty() {
                return group.subgroups().flat_map(outermost).collect();
            }
            vec![group]
        }
        let mut groups = outermost(&self.scoring);
        groups.retain(|group| group.name != "sample");
        groups
    }
}
