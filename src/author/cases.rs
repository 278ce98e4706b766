//! Names the case that a solution fails on, where judging alone could not.
//!
//! A wrong line leads to its case by a description, which is inferred here if none is written. A
//! checker or a crash names no line, so the solution is run on ever fewer of the first cases.

use std::time::{Duration, Instant};

use super::tools::contents;
use super::{Fit, description_from_tests, read_input};
use crate::judge::{
    BuiltTask, Cause, Error, FailedCase, Judge, Judgement, TestCase, TestResult, Tester,
};
use crate::problem::{Format, Problem, Test, Verdict};
use crate::program::Source;
use crate::run::{Data, Reuse};

/// No further test is looked into after this long, and no further run started after five times it.
const PATIENCE: Duration = Duration::from_secs(2);
const LARGEST_INPUT: u64 = 64 << 20;

/// Fills in the cases of failed tests. `problem` has all its tests, whichever were judged.
/// Returns whether an inferred description has named one. No verdict changes.
pub(crate) fn name_cases(
    judge: &Judge,
    problem: &Problem,
    (source, debug): (&Source, bool),
    judgement: &mut Judgement,
) -> Result<bool, Error> {
    let is_inferred = problem.shape().is_none();
    let failed = judgement
        .tests
        .iter_mut()
        .filter(|it| may_name(it, problem));
    let with_test = |result: &'_ TestResult| problem.tests.iter().find(|it| it.name == result.name);
    let mut failed = Vec::from_iter(failed.filter_map(|it| Some((with_test(it)?, it))));
    failed.retain(|(test, _)| {
        test.input
            .metadata()
            .is_ok_and(|it| it.len() <= LARGEST_INPUT)
    });
    let Some(&(first, _)) = failed.first() else {
        return Ok(false);
    };
    let description = description_from_tests(problem, Fit::Test(first))?.ok();
    let Some(format) = description
        .map(|it| it.format)
        .filter(|it| it.input.has_cases())
    else {
        return Ok(false);
    };
    let mut described = problem.clone();
    described.rules.format = Some(format.clone());
    let task = BuiltTask::new(&described);
    let Ok(program) = task.build_submission(&judge.builder, source, debug) else {
        return Ok(false);
    };
    let mut finder = CaseFinder {
        tester: Tester::new(judge, &task, &program, Reuse::Never)?,
        started: Instant::now(),
        problem,
        format,
    };
    let mut has_named = false;
    for (test, result) in failed {
        let case = finder.find(test, result)?;
        if let Some(detail) = &mut result.detail {
            detail.case = case.filter(|case| case.total > 1);
            has_named |= detail.case.is_some();
        }
        if finder.started.elapsed() > PATIENCE {
            break;
        }
    }
    Ok(has_named && is_inferred)
}

/// Whether [`name_cases`] has anything to do for this result.
pub(crate) fn may_name(result: &TestResult, problem: &Problem) -> bool {
    let is_one_run = problem.rules.interactor.is_none() && problem.rules.further_passes == 0;
    let is_open = |cause: &Cause| match cause {
        Cause::Mismatch(_) => problem.shape().is_none(),
        Cause::Rejected { .. } | Cause::Crash(_) => true,
        _ => false,
    };
    is_one_run
        && !problem.rules.has_binary_tests
        && result.detail.iter().any(|it| is_open(&it.cause))
}

struct CaseFinder<'a> {
    problem: &'a Problem,
    format: Format,
    tester: Tester<'a>,
    started: Instant,
}

impl CaseFinder<'_> {
    /// `None` where the case is not certain.
    fn find(&mut self, test: &Test, failed: &TestResult) -> Result<Option<FailedCase>, Error> {
        let cause = failed.detail.as_ref().map(|detail| &detail.cause);
        if !matches!(cause, Some(Cause::Mismatch(_))) {
            return self.bisect(test, failed);
        }
        let again = self.tester.judge(&test.into())?.detail;
        Ok(again
            .filter(|it| Some(&it.cause) == cause)
            .and_then(|it| it.case))
    }

    /// Finds the fewest first cases on which the solution gets the same verdict. They run together,
    /// so state that leaks from one case into the next is kept.
    fn bisect(&mut self, test: &Test, failed: &TestResult) -> Result<Option<FailedCase>, Error> {
        let input = read_input(self.problem, &test.input)?;
        let answer = test.answer.as_ref().map(|it| read_input(self.problem, it));
        let answer = answer.transpose()?.unwrap_or_default();
        let shape = &self.format.input;
        let Some(cases) = (shape.cases_of(&input, self.format.output.as_ref(), &answer))
            .filter(|cases| cases.len() > 1)
        else {
            return Ok(None);
        };
        let is_crash = failed.verdict == Verdict::RuntimeError;
        // The first cases that pass and that fail, with the output for each.
        let (mut passing, mut failing) = ((0, Vec::new()), None::<(usize, Vec<u8>)>);
        loop {
            let count = match &failing {
                None if passing.0 == cases.len() => return Ok(None),
                None => (passing.0 * 4).clamp(1, cases.len()),
                Some((count, _)) if *count == passing.0 + 1 => break,
                Some((count, _)) => passing.0.midpoint(*count),
            };
            let start = (count == cases.len()).then(|| input.clone());
            let start = start.or_else(|| shape.first_cases(&input, count as u64));
            let Some(start) = start.filter(|_| self.started.elapsed() < PATIENCE * 5) else {
                return Ok(None);
            };
            // Most checkers read only as much of the answer as the input asks for.
            let end = cases[count - 1].answer.as_ref().map(|answer| answer.end);
            let (result, output) = self.tester.judge_with_output(&TestCase {
                input: Data::Bytes(&start),
                answer: Data::Bytes(&answer[..end.unwrap_or(answer.len())]),
                ..test.into()
            })?;
            let output = output
                .as_ref()
                .map(contents)
                .transpose()?
                .unwrap_or_default();
            // One that reads all of it may reject any start, but then for another reason.
            let is_alike = is_crash || end.is_some() || result.message == failed.message;
            if result.verdict == failed.verdict && is_alike {
                failing = Some((count, output));
            } else if is_crash || result.verdict == Verdict::Accepted {
                passing = (count, output);
            } else {
                return Ok(None);
            }
        }
        Ok(failing.map(|(count, output)| {
            let case = &cases[count - 1];
            let expected = case.answer.clone().map(|range| &answer[range]);
            let actual = output.strip_prefix(passing.1.as_slice());
            let own = Some(&input[case.input.clone()]);
            FailedCase::new(case, [own, expected, actual].map(Option::unwrap_or_default))
        }))
    }
}
