//! Tries programs on one new test after another, until each has failed.

use std::sync::{Mutex, PoisonError};

use super::{
    Budget, Failure, InputSource, NewTest, ProgramTester, Refusal, Search, Step, Unusable,
};
use crate::judge::{Cause, Error, Fault};
use crate::program::Program;

/// A test that the validators and the accepted solutions vouch for, and how a program fails on it.
pub(crate) type Counterexample = (NewTest, Failure);

impl InputSource<'_> {
    /// For each program, the earliest round that it fails in, if any.
    pub fn stress(
        &self,
        programs: &[&Program],
        budget: Budget,
        on_round: impl Fn() + Sync,
    ) -> Result<(Search<()>, Vec<Option<Counterexample>>), Refusal> {
        let found = Mutex::new(vec![None::<Counterexample>; programs.len()]);
        let lock = || found.lock().unwrap_or_else(PoisonError::into_inner);
        let has_failed = |index: usize, round: u64| {
            (lock()[index].as_ref()).is_some_and(|(test, _)| test.round <= round)
        };
        let equip = || {
            let testers = programs
                .iter()
                .map(|it| self.vetter.program_tester(it, None));
            testers.collect::<Result<Vec<ProgramTester<'_>>, Error>>()
        };
        let search = self.search(
            budget,
            equip,
            |testers, session, test| {
                let (mut step, mut is_confirmed) = (Step::Next, false);
                for (index, tester) in testers.iter_mut().enumerate() {
                    if has_failed(index, test.round) {
                        continue;
                    }
                    let Some(failure) = tester.judge(session, test)? else {
                        continue;
                    };
                    if let Some(reason) = judge_error(&failure, test)? {
                        let unjudged = Unusable::Unanswered(reason);
                        step = Step::Skip(session.validate(test)?.err().unwrap_or(unjudged));
                        continue;
                    }
                    if !is_confirmed && let Err(unusable) = session.confirm(test)? {
                        return Ok(Step::Skip(unusable));
                    }
                    is_confirmed = true;
                    let own = &mut lock()[index];
                    if own.as_ref().is_none_or(|(it, _)| test.round < it.round) {
                        *own = Some((test.clone(), failure));
                    }
                }
                let is_done = (0..programs.len()).all(|index| has_failed(index, test.round));
                Ok(if is_done { Step::Stop(()) } else { step })
            },
            on_round,
        )?;
        let found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok((search, found))
    }
}

/// Why the judge failed, if it did. On an input that a person's work made, that is an error.
pub(super) fn judge_error(failure: &Failure, test: &NewTest) -> Result<Option<String>, Error> {
    let cause = failure.result.detail.as_ref().map(|detail| &detail.cause);
    let Some(Cause::Judge(reason)) = cause else {
        return Ok(None);
    };
    if !test.origin.is_authored() {
        return Ok(Some(reason.clone()));
    }
    // A checker that finds the solution better than the reference ends up here.
    let said = failure.result.message.iter();
    let said = String::from_iter(said.map(|said| format!("it said: {}\n", said.trim_end())));
    let start = NewTest::start_of(&test.input);
    let message = format!("{reason}\n{said}the input:\n{start}");
    Err(Error::new(Fault::Judge, message))
}
