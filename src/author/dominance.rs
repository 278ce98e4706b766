//! Finds where a program that ignores its input would be right too often.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::ProblemTools;
use super::probe_outputs::tokens;
use crate::files::{KIB, copy_clean};
use crate::judge::Error;
use crate::problem::Test;
use crate::run::{Data, start_of};

/// One answer dominates from this share on, among at least `FEWEST_ANSWERS`.
const DOMINANT_SHARE: f64 = 0.85;
const FEWEST_ANSWERS: usize = 8;
/// With fewer tests, a group may well have one answer by chance.
const FEWEST_GROUP_TESTS: usize = 4;

const MOST_READ: u64 = 16 * KIB;
const LONGEST_ANSWER: usize = 60;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Dominance {
    /// A line, and its share of the lines of an answer, averaged over the tests.
    pub line: Option<(String, f64)>,
    /// The groups whose tests all have one answer.
    pub constant_groups: Vec<String>,
}

impl ProblemTools<'_> {
    pub(super) fn dominance(&self) -> Result<Dominance, Error> {
        let problem = self.problem;
        if problem.rules.interactor.is_some() || problem.rules.further_passes > 0 {
            return Ok(Dominance::default());
        }
        let depends_on = || Some(("dominance", self.digest_of_tests()?));
        self.memoized(depends_on, || {
            let has_secrets = problem.tests.iter().any(|test| !test.is_public);
            let counted = problem
                .tests
                .iter()
                .filter(|it| it.is_public != has_secrets);
            let (tests, answers) = self.distinct(counted);
            // A checker may need no answers, and then all hold the same filler.
            if answers == 1 && !problem.rules.checkers().is_empty() {
                return Ok(Dominance::default());
            }
            let mut groups = problem.subtasks();
            groups.retain(|group| {
                let (tests, answers) =
                    self.distinct(group.tests().iter().map(|at| &problem.tests[*at]));
                answers == 1 && tests.len() >= FEWEST_GROUP_TESTS
            });
            Ok(Dominance {
                line: dominant_line(&Vec::from_iter(tests.into_iter().map(start_of_answer))),
                constant_groups: groups.iter().map(|group| group.name.clone()).collect(),
            })
        })
    }

    /// The tests without their copies, and how many different answers they have.
    fn distinct<'t>(&self, tests: impl Iterator<Item = &'t Test>) -> (Vec<&'t Test>, usize) {
        let (mut inputs, mut answers) = (HashSet::new(), HashSet::new());
        let tests = tests.filter(|test| {
            self.content_of(test).is_some_and(|[input, answer]| {
                answers.insert(answer);
                inputs.insert(input)
            })
        });
        (tests.collect(), answers.len())
    }
}

/// The lines at the start of a test's answer, tallied. Judging reports a file that cannot be read.
fn start_of_answer(test: &Test) -> Tally {
    let read = |path| start_of(&Data::open(path)?, MOST_READ);
    let saved = test.answer.as_deref().and_then(|path| read(path).ok());
    let mut text = Vec::new();
    let _ = copy_clean(&saved.unwrap_or_default()[..], &mut text);
    Tally::of(&text)
}

struct Tally {
    lines: usize,
    /// The most common short line, and how often it occurs.
    most: Option<(String, usize)>,
}

impl Tally {
    fn of(answer: &[u8]) -> Self {
        let (mut counts, mut lines) = (BTreeMap::<_, usize>::new(), 0);
        for line in answer.split(|byte| *byte == b'\n') {
            let words = Vec::from_iter(tokens(line));
            let words = match &words[..] {
                [b"Case", number, rest @ ..] if number.ends_with(b":") => rest,
                all => all,
            };
            let line = words.join(&b' ');
            lines += usize::from(!line.is_empty());
            if (1..=LONGEST_ANSWER).contains(&line.len()) {
                *counts.entry(line).or_default() += 1;
            }
        }
        let most = counts.into_iter().max_by_key(|(_, count)| *count);
        let most = most.map(|(line, count)| (String::from_utf8_lossy(&line).into_owned(), count));
        Self { lines, most }
    }
}

/// Each test weighs the same, so that one long answer does not speak for all.
fn dominant_line(tests: &[Tally]) -> Option<(String, f64)> {
    let mut shares = BTreeMap::<_, f64>::new();
    for test in tests {
        if let Some((line, count)) = &test.most {
            *shares.entry(line).or_default() += *count as f64 / test.lines as f64;
        }
    }
    let (line, sum) = shares.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let (share, lines) = (sum / tests.len() as f64, tests.iter().map(|it| it.lines));
    (share >= DOMINANT_SHARE && lines.sum::<usize>() >= FEWEST_ANSWERS)
        .then(|| (line.clone(), share))
}
