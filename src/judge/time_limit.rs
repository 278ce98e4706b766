//! Finds the time limit of a problem that states none, from the times of its own solutions.
//!
//! The runs stay in the run cache, where `verify` finds them again. The slowest time is kept too, so
//! that every later command judges by the same limit even if some run had to be made anew.

use std::collections::BTreeSet;
use std::time::Duration;

use super::built_task::BuiltTask;
use super::error::{Error, Fault};
use super::gate::Extent;
use super::handle::Judge;
use super::judgement::{Judgement, TestResult};
use super::parallel;
use super::tester::Tester;
use crate::files::Time;
use crate::package::{Package, Purpose};
use crate::problem::{Problem, Solution, Timing, Verdict};
use crate::run::{Digest, Reuse};

/// The limit while the solutions are timed. A run that passes it does not count.
const CEILING: Duration = Duration::from_secs(30);

/// A time, and the solution that took it.
type Slowest = (Duration, String);

impl Judge {
    pub(super) fn infer_time_limit(
        &self,
        package: &mut Package,
        purpose: Purpose,
    ) -> Result<(), Error> {
        let Package {
            problem,
            authoring,
            pending,
            diagnostics,
        } = package;
        let Some(timing) = pending
            .timing
            .as_ref()
            .filter(|_| !problem.tests.is_empty())
        else {
            return Ok(());
        };
        let usual = std::mem::replace(&mut problem.rules.limits.time, CEILING);
        let slowest = self.slowest_run(problem, &authoring.solutions, timing)?;
        let limit = slowest.as_ref().map_or(usual, |it| timing.limit_for(it.0));
        problem.rules.limits.time = limit;
        match slowest {
            Some((time, name)) => diagnostics.notes.push(format!(
                "the time limit of {} is inferred: {} times the {} of {name}, rounded up",
                Time(limit),
                timing.factor,
                Time(time)
            )),
            // Another machine would find another limit, and so give other grades.
            None if purpose == Purpose::Judging && !timing.measured.is_empty() => {
                let message = format!(
                    "{} takes its time limit from its accepted solutions, and none could be timed \
                     here; `grader verify` says why, and --time-limit sets a limit",
                    problem.id
                );
                return Err(Error::new(Fault::Input, message));
            }
            None => diagnostics.warnings.push(format!(
                "{} states no time limit, and no accepted solution could be timed; \
                 {} is used, and --time-limit sets another",
                problem.id,
                Time(limit)
            )),
        }
        Ok(())
    }

    fn slowest_run(
        &self,
        problem: &Problem,
        all: &[Solution],
        timing: &Timing,
    ) -> Result<Option<Slowest>, Error> {
        let is_measured = |it: &&Solution| timing.measured.iter().any(|(name, _)| *name == it.name);
        let solutions = Vec::from_iter(all.iter().filter(is_measured));
        let runs = solutions.len() * problem.tests.len();
        let advance = self.start_work("timing the solutions to find a time limit", runs);
        let key = self.timing_key(problem, timing, &solutions)?;
        let stored = || key.and_then(|key| self.runs.recall::<Slowest>(key));
        if let Some(slowest) = stored() {
            return Ok(Some(slowest));
        }
        let judge = |problem: &Problem, solutions: &[&Solution]| {
            self.judge_own(problem, solutions, |_| Extent::UntilScoredOrSlow, &advance)
        };
        let (whole, partly): (Vec<_>, Vec<_>) = (solutions.iter())
            .partition(|solution| timing.measured.contains(&(solution.name.clone(), None)));
        let mut judgements = judge(problem, &whole)?;
        // These may well be too slow on the other tests.
        for solution in partly {
            let own = timing.measured.iter().filter(|it| it.0 == solution.name);
            let indices = own.flat_map(|(_, tests)| tests.iter().flatten());
            let names = BTreeSet::from_iter(indices.map(|it| &problem.tests[*it].name));
            let part = problem
                .clone()
                .with_tests(|test| names.contains(&test.name));
            judgements.extend(judge(&part, &[solution])?);
        }
        let slowest = judgements.iter().filter_map(slowest_of).max();
        let has_failed = |it: &Judgement| it.not_run.is_none() && it.has_judge_error();
        // Another process may have been faster, and all must agree.
        if let Some(theirs) = stored() {
            return Ok(Some(theirs));
        }
        if let (Some(key), Some(slowest), false) =
            (key, &slowest, judgements.iter().any(has_failed))
        {
            self.runs.store(key, slowest);
        }
        Ok(slowest)
    }

    /// Made of the keys of all the results that the time is taken from.
    fn timing_key(
        &self,
        problem: &Problem,
        timing: &Timing,
        solutions: &[&Solution],
    ) -> Result<Option<Digest>, Error> {
        let task = BuiltTask::new(problem);
        let of_solution = |(): &mut (), solution: &&Solution| {
            let source = problem.as_submission(&solution.source);
            let digest = task
                .build_submission(&self.builder, &source, false)
                .ok()
                .and_then(|program| {
                    let tester = Tester::new(self, &task, &program, Reuse::Allowed).ok()?;
                    let keys =
                        Vec::from_iter(problem.tests.iter().map(|it| tester.key(&it.into())));
                    Digest::of(&(keys, tester.limits())).ok()
                });
            Ok::<_, Error>(digest)
        };
        let digests = parallel::map(solutions, self.jobs, || Ok(()), of_solution)?;
        Ok(Digest::of(&(digests, &timing.measured)).ok())
    }
}

fn slowest_of(judgement: &Judgement) -> Option<Slowest> {
    let untimed = [
        Verdict::TimeLimitExceeded,
        Verdict::Skipped,
        Verdict::JudgeError,
    ];
    let timed = judgement
        .tests
        .iter()
        .filter(|test| !untimed.contains(&test.verdict));
    Some((
        timed.map(TestResult::cpu_time).max()?,
        judgement.name.clone(),
    ))
}
