//! A problem whose tests come from memory.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::prepare::Package;
use super::reading::Reading;
use crate::problem::{Group, Problem, Test};
use crate::program::Builder;

pub(crate) const MOST_INLINE_TESTS: usize = 100_000;

#[derive(Clone, Debug)]
pub(crate) struct InlineTest {
    /// By default its number, from 1.
    pub name: Option<String>,
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}

/// The tests are public, since whoever gave them has seen them. They lie in the cache's folder, out
/// of every program's sight, for as long as the problem lives.
pub(crate) fn of_tests(tests: &[InlineTest], builder: &Builder) -> io::Result<Package> {
    let folder = builder.cache.temporary()?;
    let mut problem = Problem::at(Path::new("tests"), folder.path());
    problem.id = "tests".into();
    for (number, test) in (1..).zip(tests) {
        let [input, answer] = ["in", "ans"].map(|it| folder.path().join(format!("{number}.{it}")));
        fs::write(&input, &test.input)?;
        fs::write(&answer, &test.answer)?;
        problem.tests.push(Test {
            name: test.name.clone().unwrap_or_else(|| number.to_string()),
            input,
            answer: Some(answer),
            is_public: true,
            ..Test::default()
        });
    }
    problem.scoring = Group::of_equal_tests(tests.len());
    problem.cached.push(Arc::new(folder));
    Ok(Reading::of(problem, builder).finish())
}
