//! From a failing input to a small one that is not lost, for `stress` and `test --shrink`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Counterexample, Match, Origin, Shrunk, Slot, Workshop, read_input};
use crate::judge::{Error, Fault, Judgement, NotRun};
use crate::problem::{Limits, Verdict};
use crate::program::{Source, SourcePath};

const CACHE_KIND: &str = "counterexamples";
const INPUT_FILE: &str = "failing.in";

/// A solution to find fault with.
pub(crate) struct Candidate<'a> {
    pub source: Source,
    pub debug: bool,
    /// The solution that gives the right answers, in place of the reference.
    pub against: Option<&'a Path>,
}

/// A counterexample that has been shrunk and stored.
pub(crate) struct Reduced {
    pub shrunk: Shrunk,
    pub origin: Origin,
    pub limits: Limits,
    pub uses_i64d: bool,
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
    Found(Box<Match<'a>>, Origin, Box<Counterexample>),
}

impl<'a> Workshop<'a> {
    /// Builds all that tries a candidate on inputs like those of the test `name`. The inner error
    /// says why the candidate cannot run.
    pub fn prepare(
        &'a self,
        candidate: &Candidate<'_>,
        name: &str,
    ) -> Result<Result<Match<'a>, NotRun>, Error> {
        let against = candidate.against.map(|path| {
            let source = self.problem.as_submission(&SourcePath::new(path));
            (path.display().to_string(), source)
        });
        let settings = self.settings_for(name);
        self.arrange(&candidate.source, candidate.debug, against, settings)
    }

    /// Tries the candidate again on the first test that `judgement` rejects it on.
    pub fn reproduce(
        &'a self,
        candidate: &Candidate<'_>,
        judgement: &Judgement,
    ) -> Result<Reproduction<'a>, Error> {
        let problem = self.problem;
        let mut results = problem.tests.iter().zip(&judgement.tests);
        let Some((test, _)) = results.find(|(_, it)| Verdict::REJECTIONS.contains(&it.verdict))
        else {
            return Ok(Reproduction::NoFailure);
        };
        let name = &test.name;
        let decline = |reason| {
            Ok(Reproduction::Declined(format!(
                "{name} is not shrunk, since {reason}"
            )))
        };
        let is_filled = |answer: &PathBuf| answer.metadata().is_ok_and(|status| status.len() > 0);
        if problem.rules.interactor.is_some() && test.answer.iter().any(is_filled) {
            return decline("its answer file is for the interactor, and a smaller input has none");
        }
        let pairing = (self.prepare(candidate, name)?)
            .map_err(|not_run| Error::new(Fault::Judge, not_run.message()))?;
        let Some(found) = pairing.try_input(read_input(problem, &test.input)?)? else {
            let opponent = pairing.opponent_name().unwrap_or("the interactor");
            return decline(&format!(
                "the solution passes it when {opponent} gives the answer: the stored answer is stale, or the failure comes and goes"
            ));
        };
        let origin = Origin::Test(name.clone());
        Ok(Reproduction::Found(pairing.into(), origin, found.into()))
    }

    /// Each input has a folder of its own in the cache, so a later search replaces none.
    fn keep(&self, input: &[u8]) -> Option<PathBuf> {
        let write = |folder: &Path| fs::write(folder.join(INPUT_FILE), input);
        let entry = (self.judge.builder.cache).entry(CACHE_KIND, blake3::hash(input), write);
        Some(entry.ok()?.path().join(INPUT_FILE))
    }
}

impl Match<'_> {
    /// Shrinks for up to `budget`, and stores the result as a test if there is a slot for it.
    pub fn reduce(
        &self,
        (origin, found): (Origin, Counterexample),
        budget: Duration,
        slot: Option<Slot>,
        on_run: &dyn Fn(),
    ) -> Reduced {
        let shrunk = self.shrink(found, budget, on_run);
        let save_error = slot.as_ref().and_then(|it| self.save(it, &shrunk).err());
        let slot = slot.filter(|_| save_error.is_none());
        Reduced {
            file: match &slot {
                Some(slot) => Some(self.workshop.problem.shown(&slot.input)),
                None => self.workshop.keep(&shrunk.best.input),
            },
            saved: slot.map(|slot| slot.name),
            limits: self.limits,
            uses_i64d: self.uses_i64d(),
            shrunk,
            origin,
            save_error,
        }
    }
}
