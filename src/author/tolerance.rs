//! Checks that a tolerance suits the answers and the accepted solutions.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::probe_outputs::tokens;
use super::tools::{contents, read_input, settings_of};
use super::{ProblemTools, parallel};
use crate::compare::Comparison;
use crate::judge::{Error, Tester, Tried};
use crate::problem::{Check, Solution, Test};
use crate::run::Reuse;

/// Rounding the answer to the tolerance's own place takes just half.
const MOST_OF_IT: f64 = 0.501;
/// Numbers further along a line are taken to be of one kind.
const MOST_COLUMNS: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct ToleranceAudit {
    /// Each accepted solution that uses most of the tolerance, with the test and the share.
    pub near: Vec<(String, String, f64)>,
    pub answers: Answers,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Answers {
    /// A number that looks rounded by more than the tolerance.
    pub too_short: Option<Example>,
    /// An integer whose neighbours are accepted too.
    pub loose_integer: Option<Example>,
    pub are_all_integers: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Example {
    pub test: String,
    pub number: String,
}

/// How an accepted solution's numbers lie against the answers.
#[derive(Default, Serialize, Deserialize)]
struct Usage {
    test: String,
    share: f64,
    /// Whether it prints enough digits where an answer has too few, which shows that one is exact.
    confirms_short_answer: bool,
}

/// A token that is a finite number.
struct Number {
    value: f64,
    is_integer: bool,
    /// Its last digit is worth 10 to the power of minus this.
    places: i32,
    significant_digits: usize,
}

impl Number {
    fn parse(token: &[u8]) -> Option<Self> {
        let text = str::from_utf8(token).ok()?;
        let value = text.parse().ok().filter(|value: &f64| value.is_finite())?;
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let fraction = mantissa.split_once('.').map_or("", |(_, digits)| digits);
        let digits = mantissa.bytes().filter(u8::is_ascii_digit);
        Some(Self {
            value,
            is_integer: !text.contains(['.', 'e', 'E']),
            places: (fraction.len() as i32).saturating_sub(exponent.parse().ok()?),
            significant_digits: digits.skip_while(|digit| *digit == b'0').count(),
        })
    }

    /// Whether rounding to its last digit may have moved it by more than `allowed`.
    fn is_coarse(&self, allowed: f64) -> bool {
        0.5 * 0.1f64.powi(self.places) > allowed * 1.001
    }

    /// A number such as 2.5 or 0.125 is most likely exact, however short it is.
    fn looks_rounded(&self, allowed: f64) -> bool {
        let is_in_scientific_form = self.places < 0 && self.significant_digits > 3;
        self.is_coarse(allowed) && (is_in_scientific_form || (self.value * 64.0).fract() != 0.0)
    }
}

/// What the numbers of all answers have in common.
#[derive(Default)]
struct Census {
    /// Of the numbers that are no integers.
    places: BTreeSet<i32>,
    most_digits: usize,
    /// The columns that hold such a number, each after whether it is in the first line.
    real_columns: BTreeSet<(bool, usize)>,
    has_integers: bool,
    loose_integers: BTreeMap<(bool, usize), Example>,
    /// Numbers that look rounded, by their places and their significant digits.
    rounded: BTreeMap<(i32, usize), Example>,
}

impl Census {
    fn add(&mut self, test: &str, answer: &[u8], comparison: &Comparison) {
        for (row, line) in answer.split(|byte| *byte == b'\n').enumerate() {
            for (column, token) in tokens(line).enumerate() {
                let Some(number) = Number::parse(token) else {
                    continue;
                };
                let column = (row == 0, column.min(MOST_COLUMNS));
                let allowed = comparison.allowed_error(number.value);
                let example = || Example {
                    test: test.to_owned(),
                    number: format!("{:.40}", String::from_utf8_lossy(token)),
                };
                if number.is_integer {
                    self.has_integers = true;
                    if allowed >= 1.0 {
                        self.loose_integers.entry(column).or_insert_with(example);
                    }
                    continue;
                }
                self.places.insert(number.places);
                self.most_digits = self.most_digits.max(number.significant_digits);
                self.real_columns.insert(column);
                if number.looks_rounded(allowed) {
                    let length = (number.places, number.significant_digits);
                    self.rounded.entry(length).or_insert_with(example);
                }
            }
        }
    }

    fn conclude(self) -> Answers {
        // A short number among longer ones was not cut by whatever printed them.
        let is_longest = |(places, digits): &(i32, usize)| {
            Some(places) == self.places.last() || *digits == self.most_digits
        };
        // Where reals always have the same places, a number without any is meant as an integer.
        let is_of_integers =
            |column: &_| self.places.len() == 1 || !self.real_columns.contains(column);
        let mut rounded = self.rounded.iter().rev();
        let mut loose = self.loose_integers.iter();
        Answers {
            too_short: rounded.find_map(|(length, it)| is_longest(length).then(|| it.clone())),
            loose_integer: loose
                .find_map(|(column, it)| is_of_integers(column).then(|| it.clone())),
            are_all_integers: self.has_integers && self.places.is_empty(),
        }
    }
}

impl ProblemTools<'_> {
    /// A tolerance that lies within a checker cannot be seen.
    pub(super) fn audit_tolerance(&self, tried: &[Tried<'_>]) -> Result<ToleranceAudit, Error> {
        let tests = self.tests_with_tolerance();
        if tests.is_empty() {
            return Ok(ToleranceAudit::default());
        }
        let depends_on = || Some(("tolerance", self.digest_of_tests()?));
        let mut answers = self.memoized(depends_on, || {
            let mut census = Census::default();
            for (test, comparison) in &tests {
                census.add(&test.name, &self.answer_of(test)?, comparison);
            }
            Ok(census.conclude())
        })?;
        let right = Vec::from_iter(
            tried
                .iter()
                .filter(|it| it.is_right())
                .map(|it| it.solution),
        );
        let usages = parallel::map(
            &right,
            self.jobs,
            || Ok(()),
            |(), it| self.usage_of(it, &tests),
        )?;
        if usages.iter().any(|usage| usage.confirms_short_answer) {
            answers.too_short = None;
        }
        let near = (right.iter().zip(usages)).filter(|(_, usage)| usage.share > MOST_OF_IT);
        let near = near.map(|(solution, usage)| (solution.name.clone(), usage.test, usage.share));
        Ok(ToleranceAudit {
            near: near.collect(),
            answers,
        })
    }

    fn tests_with_tolerance(&self) -> Vec<(&Test, &Comparison)> {
        let rules = &self.problem.rules;
        let (Check::Compare(usual), None) = (&rules.check, &rules.interactor) else {
            return Vec::new();
        };
        (self.problem.tests.iter())
            .map(|test| (test, settings_of(test).comparison.as_ref().unwrap_or(usual)))
            .filter(|(_, it)| !it.mode.searches())
            .filter(|(_, comparison)| comparison.allowed_error(1.0) > 0.0)
            .collect()
    }

    fn answer_of(&self, test: &Test) -> Result<Vec<u8>, Error> {
        (test.answer.as_ref()).map_or(Ok(Vec::new()), |path| read_input(self.problem, path))
    }

    /// The outputs come from the run cache, where judging has just left them.
    fn usage_of(
        &self,
        solution: &Solution,
        tests: &[(&Test, &Comparison)],
    ) -> Result<Usage, Error> {
        let program = self.build(
            &solution.name,
            &self.problem.as_submission(&solution.source),
        )?;
        let mut tester = Tester::new(self.judge, &self.task, &program, Reuse::Allowed)?;
        let memory = tester.limits().memory;
        let depends_on = || Some(("usage", self.digest_of_tests()?, program.identity(memory)?));
        self.memoized(depends_on, || {
            let mut usage = Usage::default();
            for (test, comparison) in tests {
                if let Ok(output) = tester.output_for(&(*test).into())? {
                    usage.add(
                        &test.name,
                        &self.answer_of(test)?,
                        &contents(&output)?,
                        comparison,
                    );
                }
            }
            Ok(usage)
        })
    }
}

impl Usage {
    fn add(&mut self, test: &str, answer: &[u8], output: &[u8], comparison: &Comparison) {
        let pairs = tokens(answer).zip(tokens(output)).filter(|(a, b)| a != b);
        for (expected, actual) in pairs.filter_map(|(a, b)| Number::parse(a).zip(Number::parse(b)))
        {
            let allowed = comparison.allowed_error(expected.value);
            let share = ((expected.value - actual.value).abs() / allowed).min(1.0);
            if allowed > 0.0 && share > self.share {
                (self.test, self.share) = (test.to_owned(), share);
            }
            self.confirms_short_answer |=
                expected.looks_rounded(allowed) && !actual.is_coarse(allowed);
        }
    }
}
