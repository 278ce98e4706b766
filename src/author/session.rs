//! Vets one input of a search after another, in sandboxes that it keeps.

use std::time::{Duration, Instant};

use super::answer::ReferenceRunner;
use super::patience::is_small_guess;
use super::validate::Inspector;
use super::vetter::{TrustedSolution, UNVALIDATED_TIME};
use super::{NewTest, Origin, TestVetter, Unusable};
use crate::judge::{Error, Fault, Tester};
use crate::problem::{Limits, Verdict};

/// Where validation is deferred, validators get one part in this many of the time, besides what
/// they spend on the inputs that matter. Quick ones still see every input.
const VALIDATORS_SHARE: u32 = 5;
/// They also get this many times what was spent on inputs that they would have refused.
const WASTE_WEIGHT: u32 = 10;

/// The inner error says why the input is of no use. The outer is a failure of the judge.
pub(crate) type Vetted<T = ()> = Result<Result<T, Unusable>, Error>;

/// One thread's sandboxes for a [`TestVetter`].
pub(crate) struct VetterSession<'a> {
    vetter: &'a TestVetter<'a>,
    inspector: Inspector<'a>,
    reference: Option<ReferenceRunner<'a>>,
    witnesses: Vec<(&'a str, Tester<'a>)>,
    started: Instant,
    validation_time: Duration,
    /// When the present input began to be run without validation.
    deferred_at: Option<Instant>,
    /// Spent on inputs that then proved invalid.
    wasted_time: Duration,
}

impl TestVetter<'_> {
    pub fn session(&self) -> Result<VetterSession<'_>, Error> {
        let reference = self.reference.as_ref();
        let reference = reference.map(|it| self.reference_runner(it, UNVALIDATED_TIME));
        Ok(VetterSession {
            vetter: self,
            inspector: self.validators.inspector(self.options.reuse).forking(),
            reference: reference.transpose()?.map(ReferenceRunner::forking),
            witnesses: Vec::new(),
            started: Instant::now(),
            validation_time: Duration::ZERO,
            deferred_at: None,
            wasted_time: Duration::ZERO,
        })
    }

    /// The reference's time for a valid input.
    fn reference_time(&self, reference: &TrustedSolution) -> Duration {
        match (self.options.against, self.is_vouched()) {
            (Some(_), _) => self.search_time(reference),
            (None, true) => self.patient_time(reference),
            // An input that the reference is too slow for is most likely out of bounds.
            (None, false) => self.time_limit(reference),
        }
    }
}

impl VetterSession<'_> {
    /// Validates an input and has the reference answer it.
    pub fn answer(&mut self, input: Vec<u8>, origin: Origin) -> Vetted<NewTest> {
        let mut test = NewTest::unanswered(input, origin);
        let may_defer = self.vetter.options.defers_validation
            && self.vetter.has_validators()
            && !test.origin.is_authored()
            && self.validation_time
                > self.started.elapsed() / VALIDATORS_SHARE + self.wasted_time * WASTE_WEIGHT;
        self.deferred_at = may_defer.then(Instant::now);
        if may_defer {
            match self.solve(&mut test)? {
                Ok(()) => return Ok(Ok(test)),
                Err(crash) if test.answer_time < UNVALIDATED_TIME => {
                    return Ok(Err(Unusable::Suspect(crash.to_string())));
                }
                // It may only need more time.
                Err(_) => {}
            }
        }
        if let Err(unusable) = self.validate(&mut test)? {
            return Ok(Err(unusable));
        }
        Ok(self.solve(&mut test)?.map(|()| test))
    }

    /// Asks the written description and the validators, unless they have been asked.
    pub fn validate(&mut self, test: &mut NewTest) -> Vetted {
        let validity = match test.validity.take() {
            Some(known) => known,
            None => {
                let start = Instant::now();
                let (group, settings) = (self.vetter.options.group, self.vetter.settings);
                let patience = is_small_guess(test).then_some(&self.vetter.validator_patience);
                let most = Limits::OF_JUDGE_PROGRAMS.time;
                let limit = patience.map_or(most, |it| it.within(most / 4));
                self.inspector.time_limit = limit;
                let checked = (self.inspector).check_in(group.as_slice(), &test.input, settings);
                patience.inspect(|it| it.note(start.elapsed(), limit, checked.is_ok()));
                self.validation_time += start.elapsed();
                if let (Some(deferred), Ok(Err(_))) = (self.deferred_at.take(), &checked) {
                    self.wasted_time += start - deferred;
                }
                match checked {
                    // A validator may never end on an input that nobody meant it to see.
                    Err(error) if error.fault == Fault::Judge && !test.origin.is_authored() => {
                        return Ok(Err(Unusable::Unanswered(error.to_string())));
                    }
                    checked => checked?.map(drop),
                }
            }
        };
        Ok((test.validity.insert(validity).clone()).map_err(Unusable::Invalid))
    }

    /// Fills in the answer. The reference gets little time unless the input is known to be valid.
    pub fn solve(&mut self, test: &mut NewTest) -> Vetted {
        let vetter = self.vetter;
        let Some((runner, reference)) = self.reference.as_mut().zip(vetter.reference.as_ref())
        else {
            return Ok(Ok(()));
        };
        let (patience, is_small_guess) = (&vetter.reference_patience, is_small_guess(test));
        let most = vetter.reference_time(reference);
        let time = match (test.is_known_valid(), is_small_guess) {
            (false, _) => UNVALIDATED_TIME,
            (true, false) => most,
            (true, true) => patience.within(most.min(vetter.search_time(reference))),
        };
        runner.set_time_limit(time);
        let start = Instant::now();
        let answer = runner.answer(&test.input, vetter.settings)?;
        test.answer_time = start.elapsed();
        if test.is_known_valid() && is_small_guess {
            patience.note(test.answer_time, time, answer.is_ok());
        }
        Ok((answer.map(|answer| test.answer = answer)).map_err(Unusable::Unanswered))
    }

    /// Holds an answered input to the validators and to the other accepted solutions.
    pub fn confirm(&mut self, test: &mut NewTest) -> Vetted {
        if let Err(unusable) = self.validate(test)? {
            return Ok(Err(unusable));
        }
        let vetter = self.vetter;
        for witness in &vetter.qualified_witnesses()[self.witnesses.len()..] {
            let tester = vetter.trusted_tester(witness, vetter.search_time(witness))?;
            self.witnesses.push((&witness.name, tester.forking()));
        }
        for (name, tester) in &mut self.witnesses {
            let verdict = vetter.judge(tester, test)?.map(|it| it.result.verdict);
            // A slow solution has no opinion.
            if let Some(verdict) = verdict.filter(|&it| it != Verdict::TimeLimitExceeded) {
                let solution = (*name).to_owned();
                return Ok(Err(Unusable::Disputed { solution, verdict }));
            }
        }
        Ok(Ok(()))
    }
}
