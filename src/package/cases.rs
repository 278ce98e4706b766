//! The tests that a file of settings lists, whether stored or still to be made.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::reading::Reading;
use crate::files::ending;
use crate::problem::{Generated, LoadError, Test, TestSettings, UnmadeAnswer, UnmadeTest};

pub(super) const MOST_TESTS: usize = 100_000;

#[derive(Clone, Debug)]
pub(super) enum Content {
    Empty,
    File(PathBuf),
    Generated(Box<Generated>),
    /// For an answer.
    OfReference,
}

pub(super) struct Case {
    pub name: String,
    pub input: Content,
    pub answer: Content,
    pub is_public: bool,
    pub settings: TestSettings,
}

#[derive(Default)]
pub(super) struct Cases {
    pub list: Vec<Case>,
    places: HashMap<blake3::Hash, usize>,
}

impl Case {
    /// It is named after its input's path in the settings, or else by its number.
    pub fn new(path: Option<&str>, number: usize, input: Content, answer: Content) -> Self {
        let stem = |path: &str| {
            let (path, own) = (path.replace('\\', "/"), ending(path.as_ref()));
            let is_plain = ["in", "txt"].iter().any(|it| own.eq_ignore_ascii_case(it));
            let length = path.len() - if is_plain { own.len() + 1 } else { 0 };
            let stem = path.get(..length).unwrap_or(&path);
            stem.trim_start_matches("./").to_owned()
        };
        Self {
            name: path.map_or(number.to_string(), stem),
            input,
            answer,
            is_public: false,
            settings: TestSettings::default(),
        }
    }
}

impl Cases {
    /// Returns its index. A case that several subtasks list is one test, and so runs once.
    pub fn share(&mut self, case: Case) -> usize {
        let content = format!("{:?}", (&case.input, &case.answer, &case.settings));
        let place = self.places.entry(blake3::hash(content.as_bytes()));
        *place.or_insert_with(|| {
            self.list.push(case);
            self.list.len() - 1
        })
    }

    /// They become the problem's tests.
    pub fn add_to(self, reading: &mut Reading<'_>) -> Result<(), LoadError> {
        if self.list.len() > MOST_TESTS {
            let reason = format_args!("there may be {MOST_TESTS} tests");
            return Err(reading.error(&reading.mark, reason));
        }
        let mut empty = PathBuf::new();
        if (self.list.iter()).any(|case| matches!(case.input, Content::Empty)) {
            let fill = |folder: &Path| File::create(folder.join("empty.in")).map(drop);
            empty = reading.derived("empty.in", fill)?.join("empty.in");
        }
        let mut uses = HashMap::<_, usize>::new();
        for (index, case) in self.list.into_iter().enumerate() {
            let count = uses.entry(case.name.clone()).or_default();
            *count += 1;
            let name = match *count {
                1 => case.name,
                count => format!("{}~{count}", case.name),
            };
            let (input, unmade_input) = match case.input {
                Content::File(path) => (path, None),
                Content::Generated(made) => (reading.root().join(&name), Some(*made)),
                Content::Empty | Content::OfReference => (empty.clone(), None),
            };
            let (answer, unmade_answer) = match case.answer {
                Content::Empty => (None, None),
                Content::File(path) => (Some(path), None),
                Content::Generated(made) => (None, Some(UnmadeAnswer::Generated(made))),
                Content::OfReference => (None, Some(UnmadeAnswer::OfReference)),
            };
            if unmade_input.is_some() || unmade_answer.is_some() {
                reading.pending.unmade.push(UnmadeTest {
                    index,
                    input: unmade_input,
                    answer: unmade_answer,
                });
            }
            let is_usual = case.settings == TestSettings::default();
            reading.problem.tests.push(Test {
                name,
                input,
                answer,
                is_public: case.is_public,
                settings: (!is_usual).then(|| case.settings.into()),
            });
        }
        Ok(())
    }
}
