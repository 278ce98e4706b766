//! From a solution to a small failing input that is not lost, for `stress` and `test --shrink`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::stress::judge_error;
use super::{
    Budget, Counterexample, Ending, Failure, InputSource, Origin, ProblemTools, ShrinkOptions,
    Shrunk, Slot, Step, TestVetter, Unusable, VetOptions, read_input,
};
use crate::judge::{Error, Fault, Judgement, NotRun, limits_of};
use crate::problem::{Limits, Verdict};
use crate::program::{Program, Source};

const CACHE_KIND: &str = "counterexamples";
const INPUT_FILE: &str = "failing.in";
/// For a test that stays larger than this, so many new inputs are tried in its place.
const SMALL_BYTES: usize = 100;
const REPLACEMENT_ROUNDS: u64 = 1000;

/// A solution to find fault with.
pub(crate) struct Candidate<'a> {
    pub source: Source,
    pub debug: bool,
    /// The solution that gives the right answers, in place of the reference.
    pub against: Option<&'a Path>,
}

/// A candidate, and all that is needed to try it on any input, built.
pub(crate) struct BuiltCandidate<'a> {
    pub vetter: TestVetter<'a>,
    pub program: Program,
}

/// A counterexample that has been shrunk and stored.
pub(crate) struct Reduced {
    pub shrunk: Shrunk<Failure>,
    pub limits: Limits,
    pub uses_i64d: bool,
    /// Whether a written description or a validator says that it is valid.
    pub is_vouched: bool,
    /// Whether it is another input with the same verdict, since the first stayed large.
    pub is_replaced: bool,
    /// The name of the test that it became.
    pub saved: Option<String>,
    /// The file that holds its input: that test's, or else one in the cache.
    pub file: Option<PathBuf>,
    /// Why it did not become the test that was asked for.
    pub save_error: Option<Error>,
}

/// What comes of judging a failed test again, with a fresh answer.
pub(crate) enum Reproduction<'a> {
    NoFailure,
    /// The test cannot be shrunk, for this reason.
    Declined(String),
    Found(Box<(BuiltCandidate<'a>, Counterexample)>),
}

impl<'a> ProblemTools<'a> {
    /// Builds all that tries a candidate. The inner error says why the candidate cannot run.
    pub fn build_candidate(
        &'a self,
        candidate: &'a Candidate<'a>,
        options: VetOptions<'a>,
    ) -> Result<Result<BuiltCandidate<'a>, NotRun>, Error> {
        let options = VetOptions {
            against: candidate.against,
            exclude: match &candidate.source {
                Source::Path(own) => Some(&own.path),
                _ => None,
            },
            defers_validation: true,
            ..options
        };
        let (program, vetter) = std::thread::scope(|scope| {
            let vetter = scope.spawn(|| self.vetter(options));
            let Candidate { source, debug, .. } = candidate;
            let program = (self.task).build_submission(&self.judge.builder, source, *debug);
            (program, vetter.join().expect("a build panicked"))
        });
        Ok(match program {
            Ok(program) => Ok(BuiltCandidate {
                vetter: vetter?,
                program,
            }),
            Err(unbuilt) => Err(unbuilt.reason.or_error()?),
        })
    }

    /// Tries the candidate again on the first test that `judgement` rejects it on.
    pub fn reproduce(
        &'a self,
        candidate: &'a Candidate<'a>,
        judgement: &Judgement,
    ) -> Result<Reproduction<'a>, Error> {
        let problem = self.problem;
        let failed = (judgement.tests.iter()).find(|it| Verdict::REJECTIONS.contains(&it.verdict));
        let named = |name: &String| problem.tests.iter().find(|test| test.name == *name);
        let Some(test) = failed.and_then(|result| named(&result.name)) else {
            return Ok(Reproduction::NoFailure);
        };
        let name = &test.name;
        let decline = |reason: &str| {
            let message = format!("{name} is not shrunk, since {reason}");
            Ok(Reproduction::Declined(message))
        };
        let is_interactive = problem.rules.interactor.is_some();
        let is_filled = |answer: &PathBuf| answer.metadata().is_ok_and(|status| status.len() > 0);
        if is_interactive && test.answer.iter().any(is_filled) {
            return decline("its answer file is for the interactor, and a smaller input has none");
        }
        let options = VetOptions {
            test_name: Some(name),
            ..VetOptions::default()
        };
        let built = (self.build_candidate(candidate, options)?)
            .map_err(|not_run| Error::new(Fault::Judge, not_run.message()))?;
        let (vetter, input) = (&built.vetter, read_input(problem, &test.input)?);
        let answered = vetter
            .session()?
            .answer(input, Origin::Test(name.clone()))?;
        let unshrinkable = |reason| {
            let message = format!("{reason} on this test, so it cannot be shrunk");
            Err(Error::new(Fault::Judge, message))
        };
        let test = match answered {
            Ok(test) => test,
            Err(Unusable::Invalid(objection)) => {
                return decline(&format!("the input itself is not valid: {objection}"));
            }
            Err(unusable) => return unshrinkable(unusable.to_string()),
        };
        let failure = vetter.judge(&mut vetter.tester(&built.program)?, &test)?;
        let Some(failure) = failure else {
            let Some(reference) = vetter
                .reference_name()
                .or(is_interactive.then_some("the interactor"))
            else {
                let id = &problem.id;
                let message = format!(
                    "{id} has no reference to say what is right; name a slow but sure solution with --against"
                );
                return Err(Error::new(Fault::Input, message));
            };
            return decline(&format!(
                "the solution passes it when {reference} gives the answer: the stored answer is stale, or the failure comes and goes"
            ));
        };
        match judge_error(&failure, &test)? {
            Some(reason) => unshrinkable(reason),
            None => Ok(Reproduction::Found(Box::new((built, (test, failure))))),
        }
    }

    /// Each input has a folder of its own in the cache, so a later search replaces none.
    fn keep(&self, input: &[u8]) -> Option<PathBuf> {
        let write = |folder: &Path| fs::write(folder.join(INPUT_FILE), input);
        let entry = (self.judge.builder.cache).entry(CACHE_KIND, blake3::hash(input), write);
        Some(entry.ok()?.path().join(INPUT_FILE))
    }
}

impl BuiltCandidate<'_> {
    /// Whether anything but the candidate itself says which output is right.
    pub fn has_answers(&self) -> bool {
        self.vetter.has_reference() || self.vetter.tools.problem.rules.interactor.is_some()
    }

    /// Shrinks for up to `time`, and stores the result as a test if there is a slot for it.
    /// `examples` are further valid inputs.
    pub fn reduce(
        &self,
        found: Counterexample,
        (time, examples): (Duration, &[Vec<u8>]),
        slot: Option<Slot>,
        on_run: &dyn Fn(),
    ) -> Reduced {
        let tools = self.vetter.tools;
        let shrink = |found: Counterexample, time: Duration| {
            let options = ShrinkOptions {
                examples,
                ..ShrinkOptions::within(time)
            };
            (self.vetter).shrink_failure(&self.program, found, options, on_run)
        };
        let origin = found.0.origin.clone();
        let is_timeout = found.1.result.verdict == Verdict::TimeLimitExceeded;
        let shrunk = if matches!(origin, Origin::Test(_)) && !is_timeout {
            self.shrink_or_replace(found, time, &shrink)
        } else {
            shrink(found, time)
        };
        let save_error = slot.as_ref().and_then(|it| self.save(it, &shrunk).err());
        let slot = slot.filter(|_| save_error.is_none());
        Reduced {
            file: match &slot {
                Some(slot) => Some(tools.problem.shown(&slot.input)),
                None => tools.keep(&shrunk.test.input),
            },
            saved: slot.map(|slot| slot.name),
            limits: limits_of(&tools.problem.rules, &self.program),
            uses_i64d: self.program.uses_i64d(),
            is_vouched: self.vetter.is_vouched(),
            is_replaced: shrunk.test.origin != origin,
            shrunk,
            save_error,
        }
    }

    /// A stored test may be built so that no part of it can go. Then a search may still find a small
    /// input with the same verdict. Each of the three steps gets a third of the time.
    fn shrink_or_replace(
        &self,
        found: Counterexample,
        time: Duration,
        shrink: &dyn Fn(Counterexample, Duration) -> Shrunk<Failure>,
    ) -> Shrunk<Failure> {
        let (started, verdict) = (Instant::now(), found.1.result.verdict);
        let first = shrink(found, time / 3);
        let is_large = first.test.input.len() > SMALL_BYTES;
        let search = || {
            let budget = Budget {
                seed: 1,
                rounds: REPLACEMENT_ROUNDS,
                time: Some(time / 3),
            };
            let inputs = InputSource::new(&self.vetter, &[], None).ok()?;
            let most = SMALL_BYTES.max(first.test.input.len() / 2);
            let search = inputs.search(
                budget,
                || self.vetter.program_tester(&self.program, None),
                |tester, session, test| {
                    if test.input.len() <= most
                        && let Some(failure) = tester.judge(session, test)?
                        && failure.result.verdict == verdict
                        && session.confirm(test)?.is_ok()
                    {
                        return Ok(Step::Stop(failure));
                    }
                    Ok(Step::Next)
                },
                || {},
            );
            search.ok()?.found
        };
        let may_go_on = matches!(first.ending, Ending::Finished | Ending::OutOfTime);
        let next = match (may_go_on && is_large).then(search).flatten() {
            Some(other) => other,
            None if first.ending == Ending::OutOfTime => {
                (first.test.clone(), first.evidence.clone())
            }
            None => return first,
        };
        let second = shrink(next, time.saturating_sub(started.elapsed()));
        if second.test.input.len() > first.test.input.len() {
            return first;
        }
        Shrunk {
            original: first.original,
            is_smaller: first.is_smaller || second.test.input != first.test.input,
            runs: first.runs + second.runs,
            ..second
        }
    }

    /// Stores a counterexample, with the answer that it was judged by.
    fn save(&self, slot: &Slot, Shrunk { test, .. }: &Shrunk<Failure>) -> Result<(), Error> {
        let (vetter, name) = (&self.vetter, &slot.name);
        let refuse = |reason| {
            Err(Error::new(
                Fault::Input,
                format!("it is not saved, since {reason}"),
            ))
        };
        if !self.has_answers() {
            return refuse("nothing gives its answer; name a right solution with --against".into());
        }
        // Its new group may have tighter bounds than the test that it came from. After Ctrl-C no
        // validator can run, so none is asked without need.
        let settings = vetter.tools.settings_for(name);
        let has_groups = !vetter.tools.authoring.groups_of(&slot.name).is_empty();
        let mut inspector = vetter.validators.inspector(vetter.options.reuse);
        if (has_groups || settings != vetter.settings)
            && let Err(objection) = inspector.check_test(name, &test.input, settings)?
        {
            return refuse(format!("it is not valid as {name}: {objection}"));
        }
        vetter.tools.store(slot, &test.input, &test.answer)
    }
}
