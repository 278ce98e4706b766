//! Makes a test smaller, while it stays valid and a predicate holds for it.

use std::collections::HashSet;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::corpus::{scramble, small_tests, words_of};
use super::{Description, Failure, NewTest, Origin, TestVetter, VetterSession, read_input};
use crate::judge::{Cause, Error, Fault, limits_of};
use crate::problem::Verdict;
use crate::program::Program;
use crate::sandbox::interrupt;
use crate::shape::{Edit, Example, Probe, Shape, edit, infer, shrink_text};

/// A smaller input must take this many time limits, or the last would fail only now and then.
const CLEARLY_SLOW: f64 = 1.25;
/// Each step of a timeout costs a whole time limit. After this many steps that only made numbers
/// smaller, the search ends.
const MOST_IDLE_TIMEOUTS: u32 = 6;
/// Several cases may time out together, so this many are first tried alone.
const MOST_TRIED_ALONE: u64 = 30;
/// An input that no cut makes shorter gets this many random edits, if its bytes are in this range.
const RANDOM_EDITS: u64 = 1500;
const WORTH_EDITING: Range<usize> = 40..4000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ShrinkOptions<'a> {
    pub time: Duration,
    /// Further valid inputs to infer a description from, such as a generator's.
    pub examples: &'a [Vec<u8>],
    /// The case that is most likely at fault, from 1.
    pub case: Option<u64>,
    /// Whether each step that holds costs a time limit.
    pub is_timeout: bool,
}

impl ShrinkOptions<'_> {
    pub fn within(time: Duration) -> Self {
        Self {
            time,
            examples: &[],
            case: None,
            is_timeout: false,
        }
    }
}

pub(crate) struct Shrunk<T> {
    pub test: NewTest,
    /// What the predicate said of it.
    pub evidence: T,
    /// The lines and bytes of the input that it started from.
    pub original: (usize, usize),
    pub is_smaller: bool,
    pub runs: u64,
    pub ending: Ending,
    /// The description that guided the steps, if it was inferred.
    pub inferred: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// No smaller input was found that fails alike.
    Finished,
    OutOfTime,
    Interrupted,
    /// No description fits and there is no validator, so nothing can tell which inputs are valid.
    Unvouched,
    /// It could not go on, for this reason.
    Failed(String),
}

impl From<Error> for Ending {
    fn from(error: Error) -> Self {
        match error.fault {
            Fault::Interrupted => Self::Interrupted,
            _ => Self::Failed(error.to_string()),
        }
    }
}

struct Shrinker<'a, T, Predicate> {
    vetter: &'a TestVetter<'a>,
    session: VetterSession<'a>,
    shrunk: &'a mut Shrunk<T>,
    options: ShrinkOptions<'a>,
    predicate: Predicate,
    started: Instant,
    idle_steps: u32,
}

impl TestVetter<'_> {
    /// `predicate` gives evidence for a candidate that is to be kept, which is then confirmed.
    /// Whatever goes wrong on the way, the result holds the best so far.
    pub fn shrink<T>(
        &self,
        test: NewTest,
        evidence: T,
        options: ShrinkOptions<'_>,
        predicate: impl FnMut(&mut VetterSession<'_>, &mut NewTest) -> Result<Option<T>, Error>,
    ) -> Shrunk<T> {
        let lines = test.input.trim_ascii_end().split(|&byte| byte == b'\n');
        let mut shrunk = Shrunk {
            original: (lines.count(), test.input.len()),
            test,
            evidence,
            is_smaller: false,
            runs: 0,
            ending: Ending::Finished,
            inferred: None,
        };
        let run = self.session().and_then(|session| {
            Shrinker {
                vetter: self,
                session,
                shrunk: &mut shrunk,
                options,
                predicate,
                started: Instant::now(),
                idle_steps: 0,
            }
            .run()
        });
        if let Err(error) = run {
            shrunk.ending = error.into();
        }
        shrunk
    }

    /// Shrinks while the program gets the same verdict.
    pub fn shrink_failure(
        &self,
        program: &Program,
        (test, failure): (NewTest, Failure),
        options: ShrinkOptions<'_>,
        on_run: &dyn Fn(),
    ) -> Shrunk<Failure> {
        let (verdict, detail) = (failure.result.verdict, failure.result.detail.as_deref());
        let mut limits = limits_of(&self.tools.problem.rules, program);
        if detail.is_some_and(|detail| detail.cause == Cause::CpuTime) {
            limits.time = limits.time.mul_f64(CLEARLY_SLOW);
        }
        let options = ShrinkOptions {
            case: (detail.and_then(|it| it.case.as_ref()).map(|it| it.number)).or(options.case),
            is_timeout: verdict == Verdict::TimeLimitExceeded,
            ..options
        };
        let mut tester = None;
        self.shrink(test, failure, options, |session, candidate| {
            let tester = match &mut tester {
                Some(tester) => tester,
                none => none.insert(self.program_tester(program, Some(limits))?),
            };
            on_run();
            let failure = tester.judge(session, candidate)?;
            Ok(failure.filter(|failure| failure.result.verdict == verdict))
        })
    }

    /// A description that `test` fits: the written one, or else one that takes it into account.
    fn description_of(&self, test: &NewTest, others: &[Vec<u8>]) -> Option<Description> {
        let problem = &*self.scope;
        if self.is_described() {
            return self.description().ok().cloned();
        }
        let fits = |it: &Description| it.format.input.validate(&test.input).is_ok();
        if let Some(Ok(known)) = self.description.get()
            && fits(known)
        {
            return Some(known.clone());
        }
        let stored = Vec::from_iter(small_tests(problem).into_iter().map(|(test, input)| {
            let answer = test.answer.as_ref().map(|it| read_input(problem, it));
            (input, answer.and_then(Result::ok))
        }));
        let own = (&test.input, Some(&test.answer).filter(|it| !it.is_empty()));
        let all = (stored
            .iter()
            .map(|(input, answer)| (input, answer.as_ref())))
        .chain(others.iter().map(|input| (input, None)))
        .filter(|(input, _)| **input != test.input)
        .chain([own]);
        let mut examples = Vec::from_iter(all.map(|(input, answer)| Example {
            input,
            is_whole: true,
            answer: answer.map(Vec::as_slice),
        }));
        examples.sort_by_key(|example| example.input.len());
        let inferred = infer(&examples, &mut |_| None, None).ok()?;
        Some(inferred.into()).filter(fits)
    }
}

impl<T, Predicate> Shrinker<'_, T, Predicate>
where
    Predicate: FnMut(&mut VetterSession<'_>, &mut NewTest) -> Result<Option<T>, Error>,
{
    fn run(&mut self) -> Result<(), Error> {
        if let Err(unusable) = self.session.validate(&mut self.shrunk.test)? {
            let reason = format!("the input itself is not valid: {unusable}");
            self.shrunk.ending = Ending::Failed(reason);
            return Ok(());
        }
        let description = (self.vetter).description_of(&self.shrunk.test, self.options.examples);
        let shape = description.as_ref().map(|it| &it.format.input);
        let is_inferred = description.as_ref().is_none_or(Description::is_inferred);
        // An inferred description may be too narrow, so validators get to see steps that leave it.
        let bounds = shape.filter(|_| !(is_inferred && self.vetter.has_validators()));
        if bounds.is_none() && !self.vetter.has_validators() {
            self.shrunk.ending = Ending::Unvouched;
            return Ok(());
        }
        self.shrunk.inferred = (shape.filter(|_| is_inferred)).map(|it| it.source().to_owned());
        shape.inspect(|shape| self.isolate(shape));
        loop {
            shape.map(|shape| shape.shrink(&self.best(), &mut |it| self.probe(it)));
            if bounds.is_none() {
                shrink_text(&self.best(), &mut |it| self.probe(it));
            }
            if !self.edit_at_random(bounds) {
                return Ok(());
            }
        }
    }

    fn best(&self) -> Vec<u8> {
        self.shrunk.test.input.clone()
    }

    /// Goes straight to one case, where halving would take many runs or stop at several.
    fn isolate(&mut self, shape: &Shape) {
        let suspects = match self.options.case {
            Some(number) => number..number + 1,
            None if self.options.is_timeout && shape.has_cases() => 1..MOST_TRIED_ALONE + 1,
            None => return,
        };
        let input = self.best();
        for alone in suspects.map_while(|number| shape.case_alone(&input, number)) {
            if self.probe(&alone) != Probe::Passes {
                return;
            }
        }
    }

    /// Leaves a local minimum, where an input can lose something only if something else changes
    /// too. Returns whether it has found one with fewer words.
    fn edit_at_random(&mut self, bounds: Option<&Shape>) -> bool {
        let input = self.best();
        if self.options.is_timeout || !WORTH_EDITING.contains(&input.len()) {
            return false;
        }
        let words = weight(&input);
        let edits = (0..RANDOM_EDITS).map(|attempt| {
            edit(Edit {
                input: &input,
                donor: &input,
                seed: scramble((words, attempt)),
                most_values: words,
                grows: false,
            })
        });
        let mut seen = HashSet::new();
        let smaller = edits.filter(|it| weight(it) < words && it.len() < input.len());
        let fitting = smaller.filter(|it| bounds.is_none_or(|shape| shape.validate(it).is_ok()));
        let mut probes = (fitting.filter(|it| seen.insert(scramble(it)))).map(|it| self.probe(&it));
        probes.find(|&probe| probe != Probe::Passes) == Some(Probe::Fails)
    }

    fn probe(&mut self, candidate: &[u8]) -> Probe {
        if interrupt::requested() {
            self.shrunk.ending = Ending::Interrupted;
        } else if self.started.elapsed() > self.options.time {
            self.shrunk.ending = Ending::OutOfTime;
        }
        if self.shrunk.ending != Ending::Finished || self.idle_steps >= MOST_IDLE_TIMEOUTS {
            return Probe::Stop;
        }
        self.try_candidate(candidate).unwrap_or_else(|error| {
            self.shrunk.ending = error.into();
            Probe::Stop
        })
    }

    fn try_candidate(&mut self, candidate: &[u8]) -> Result<Probe, Error> {
        let origin = Origin::Other("a step of shrinking".into());
        let Ok(mut test) = self.session.answer(candidate.to_vec(), origin)? else {
            return Ok(Probe::Passes);
        };
        self.shrunk.runs += 1;
        let Some(evidence) = (self.predicate)(&mut self.session, &mut test)? else {
            return Ok(Probe::Passes);
        };
        if self.session.confirm(&mut test)?.is_err() {
            return Ok(Probe::Passes);
        }
        let best = &mut self.shrunk.test;
        let is_idle = self.options.is_timeout && weight(candidate) >= weight(&best.input);
        self.idle_steps = if is_idle { self.idle_steps + 1 } else { 0 };
        (best.input, best.answer) = (test.input, test.answer);
        (self.shrunk.evidence, self.shrunk.is_smaller) = (evidence, true);
        Ok(Probe::Fails)
    }
}

/// The words of an input, with a long one counted as several.
fn weight(input: &[u8]) -> usize {
    const LONGEST_NUMBER: usize = 20;
    words_of(input)
        .map(|word| word.len().div_ceil(LONGEST_NUMBER))
        .sum()
}
