//! The accepted solutions that are mutated, and which of their mutations are tried.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::author::{ProblemTools, parallel};
use crate::judge::{Error, Fault, Tester};
use crate::problem::{Solution, Test};
use crate::program::{Mutation, Mutations, Program, Variant, mutations_of};
use crate::run::{Digest, Reuse};

/// Of a compiled solution's mutants, a few and then one in so many may need a build of their own.
const FIRST_ALONE: usize = 4;
const ONE_ALONE_IN: usize = 25;

/// About what a run costs on a small input, in milliseconds, compiled and otherwise.
const NATIVE_COST: u32 = 1;
const RUNTIME_COST: u32 = 20;

/// A built solution that is meant to be accepted.
pub(super) struct Accepted<'a> {
    pub solution: &'a Solution,
    pub program: Program,
}

pub(super) struct Subject<'a> {
    pub accepted: &'a Accepted<'a>,
    /// The file of the program that is mutated.
    file: String,
    pub mutations: Mutations,
    /// Indices into `mutations.all`. Any start of the list has all kinds of mistake.
    pub chosen: Vec<usize>,
}

/// The nominal cost of starting a program.
pub(super) fn start_cost(program: &Program) -> u32 {
    let is_native = ["c", "cpp", "rust", "go"].contains(&program.bundle.language.as_str());
    if is_native { NATIVE_COST } else { RUNTIME_COST }
}

impl<'a> ProblemTools<'a> {
    /// Those that build and pass the smallest test here. Those that start quickly come first, and
    /// among them the reference.
    pub(super) fn accepted(&self, warnings: &mut Vec<String>) -> Result<Vec<Accepted<'a>>, Error> {
        let solutions = Vec::from_iter(
            self.authoring
                .solutions
                .iter()
                .filter(|it| it.is_accepted()),
        );
        let smallest = (self.problem.tests.iter()).min_by_key(|test| size_of_input(test));
        let qualify = |(): &mut (), &solution: &&'a Solution| {
            let built = self.build(
                &solution.name,
                &self.problem.as_submission(&solution.source),
            );
            let accepted = built.map(|program| Accepted { solution, program });
            match accepted.and_then(|it| self.times_on(&it, smallest.as_slice()).map(|_| it)) {
                Err(error) if error.fault == Fault::Interrupted => Err(error),
                other => Ok(other),
            }
        };
        let (mut accepted, mut last_error) = (Vec::new(), None);
        for outcome in parallel::map(&solutions, self.jobs, || Ok(()), qualify)? {
            match outcome {
                Ok(one) => accepted.push(one),
                Err(error) => warnings.push(left_out(last_error.insert(error))),
            }
        }
        if accepted.is_empty() {
            let (id, advice) = (&self.problem.id, "put a correct one in solutions/accepted/");
            let message = format!("{id} has no accepted solution to mutate; {advice}");
            return Err(last_error.unwrap_or(Error::new(Fault::Input, message)));
        }
        let reference = self.authoring.reference.as_ref().map(|it| &it.name);
        accepted.sort_by_key(|it| {
            (
                start_cost(&it.program),
                Some(&it.solution.name) != reference,
            )
        });
        Ok(accepted)
    }

    /// Its time on each test. Mutants of a solution that fails one would all count as killed.
    pub(super) fn times_of(&self, accepted: &Accepted<'_>) -> Result<Vec<Duration>, Error> {
        self.times_on(accepted, &Vec::from_iter(&self.problem.tests))
    }

    fn times_on(&self, accepted: &Accepted<'_>, tests: &[&Test]) -> Result<Vec<Duration>, Error> {
        let tester = || Tester::new(self.judge, &self.task, &accepted.program, Reuse::Allowed);
        parallel::map(tests, self.jobs, tester, |tester, &test| {
            let result = tester.judge(&test.into())?;
            if !result.verdict.is_failure() {
                return Ok(result.usage.cpu);
            }
            let (name, verdict) = (&accepted.solution.name, result.verdict);
            let message = format!(
                "{name} gets {verdict} on {}; `grader verify` shows why",
                test.name
            );
            Err(Error::new(Fault::Judge, message))
        })
    }
}

pub(super) fn size_of_input(test: &Test) -> u64 {
    test.input.metadata().map_or(0, |it| it.len())
}

/// The warning for an accepted solution that does not work here.
pub(super) fn left_out(error: &Error) -> String {
    let reason = error.to_string();
    let reason = reason
        .lines()
        .next()
        .unwrap_or_default()
        .trim_end_matches(':');
    format!("an accepted solution is left out: {reason}")
}

impl<'a> Subject<'a> {
    /// `None` for a solution in a language that has no mutations.
    pub fn new(accepted: &'a Accepted<'a>, seed: u64) -> Option<Self> {
        let Program {
            language, bundle, ..
        } = &accepted.program;
        let mut files = [&bundle.main].into_iter().chain(&bundle.units);
        let file = files.find(|name| !bundle.extra.contains(*name))?;
        let ending = language.as_ref()?.endings.first()?;
        let mutations = mutations_of(ending, bundle.files.get(file)?)?;
        let mut chosen = varied_order(&mutations.all, seed);
        if mutations.are_costly_to_build() {
            let (mut kept, mut alone) = (0, 0);
            chosen.retain(|index| {
                let is_alone = mutations.all[*index].site.is_none();
                let is_kept = !is_alone || alone < FIRST_ALONE + kept / ONE_ALONE_IN;
                kept += usize::from(is_kept);
                alone += usize::from(is_kept && is_alone);
                is_kept
            });
        }
        Some(Self {
            accepted,
            file: file.clone(),
            mutations,
            chosen,
        })
    }

    pub fn variant(&self, text: String) -> Variant {
        Variant::new(&self.accepted.program.bundle, &self.file, text)
    }

    /// The program with only this mistake in it.
    pub fn alone(&self, index: usize) -> Variant {
        let Mutations { text, all, .. } = &self.mutations;
        self.variant(all[index].applied(text, 0..text.len()))
    }
}

/// The kinds of mistake take turns, and within a kind the seed decides.
fn varied_order(all: &[Mutation], seed: u64) -> Vec<usize> {
    let mut order = Vec::from_iter(0..all.len());
    order.sort_by_cached_key(|index| Digest::of(&(seed, index)).ok());
    let mut turns = BTreeMap::new();
    let with_turn = |index: usize| {
        let turn = turns.entry(all[index].operator).or_insert(0);
        *turn += 1;
        (*turn, all[index].operator, index)
    };
    let mut order = Vec::from_iter(order.into_iter().map(with_turn));
    order.sort_unstable();
    order.into_iter().map(|(_, _, index)| index).collect()
}

/// Leaves `most` mutants in all. The solutions take turns, and a compiled one has two.
pub(super) fn share_out(subjects: &mut [Subject<'_>], most: usize) {
    let mut turns = Vec::new();
    for (at, subject) in subjects.iter().enumerate() {
        let pace = if start_cost(&subject.accepted.program) == NATIVE_COST {
            1
        } else {
            2
        };
        turns.extend((0..subject.chosen.len()).map(|rank| (rank * pace, at)));
    }
    turns.sort_unstable();
    turns.truncate(most);
    for (at, subject) in subjects.iter_mut().enumerate() {
        (subject.chosen).truncate(turns.iter().filter(|turn| turn.1 == at).count());
    }
}
