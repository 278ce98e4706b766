//! One input and its answer, whether stored or just made.

use std::sync::LazyLock;

use crate::compare::Comparison;
use crate::problem::{Check, Rules, Test, TestSettings};
use crate::run::Data;

static USUAL_SETTINGS: LazyLock<TestSettings> = LazyLock::new(TestSettings::default);

#[derive(Clone, Copy, Debug)]
pub(crate) struct TestCase<'a> {
    pub name: &'a str,
    pub is_public: bool,
    pub input: Data<'a>,
    pub answer: Data<'a>,
    pub settings: &'a TestSettings,
}

impl<'a> TestCase<'a> {
    pub fn of_bytes(name: &'a str, input: &'a [u8], answer: &'a [u8]) -> Self {
        Self {
            name,
            is_public: true,
            input: Data::Bytes(input),
            answer: Data::Bytes(answer),
            settings: &USUAL_SETTINGS,
        }
    }

    /// `None` where programs check the output.
    pub(super) fn comparison(&self, rules: &'a Rules) -> Option<&'a Comparison> {
        match &rules.check {
            Check::Compare(usual) => Some(self.settings.comparison.as_ref().unwrap_or(usual)),
            Check::Programs(_) => None,
        }
    }

    /// The case as programs get it: byte for byte where every byte counts.
    pub(super) fn under(self, rules: &'a Rules) -> Self {
        if !rules.takes_files_as_saved(self.settings.comparison.as_ref()) {
            return self;
        }
        Self {
            input: self.input.as_saved(),
            answer: self.answer.as_saved(),
            ..self
        }
    }
}

impl<'a> From<&'a Test> for TestCase<'a> {
    fn from(test: &'a Test) -> Self {
        Self {
            name: &test.name,
            is_public: test.is_public,
            input: Data::Text(&test.input),
            answer: test.answer.as_deref().map_or(Data::EMPTY, Data::Text),
            settings: test.settings.as_deref().unwrap_or(&USUAL_SETTINGS),
        }
    }
}
