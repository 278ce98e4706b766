//! Tries a problem's accepted submissions on new inputs, to find those that the tests let through.
//!
//! The inputs are made, validated and answered once. Each thread then takes one program through
//! them, so hundreds of programs need no more sandboxes than two do.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use super::open::Contest;
use super::review::Review;
use crate::author::{
    Budget, Counterexample, InputSource, NewTest, Origin, ProblemTools, Refusal, ShrinkOptions,
    Step, TestVetter, VetOptions, VetterSession,
};
use crate::class::Store;
use crate::files::alphabetical;
use crate::judge::{Error, Fault, Judge, TestResult, limits_of, parallel};
use crate::package::Prepared;
use crate::problem::{Limits, Verdict};
use crate::program::{Bundle, Program, Source};
use crate::results::{CounterexampleRecord, Document, StressRecord, TestRecord};
use crate::run::{Digest, Reuse};
use crate::sandbox::interrupt;

/// Once the inputs and answers of a problem fill this much, only small ones are added.
const MOST_BYTES: usize = 512 << 20;
const SMALL_BYTES: usize = 4096;
const SHRINKING_TIME: Duration = Duration::from_secs(5);

pub(crate) struct Stress<'a> {
    pub judge: &'a Judge,
    pub contest: &'a Contest,
    pub problems: &'a [Prepared],
    /// It gets the inputs that programs fail on.
    pub store: &'a Store,
    pub budget: Budget,
    pub record: fn(&TestResult, Limits) -> TestRecord,
    pub refusal: fn(&Refusal) -> String,
    pub warn: fn(&str),
}

/// A new test, and whether the problem's other accepted solutions bear out its answer.
struct SharedTest {
    test: NewTest,
    is_confirmed: OnceLock<bool>,
}

/// A program, and the ids of the submissions that it is.
type Suspect<'a> = (Bundle, Vec<&'a str>);

impl Stress<'_> {
    /// One record for each problem that has accepted submissions in `document`.
    pub fn run(&self, document: &Document) -> Result<Vec<StressRecord>, Error> {
        let review = Review::new(&self.contest.record, document.submissions.iter());
        let problems = self.problems.iter().map(|it| &it.problem);
        let sources = self.contest.sources(self.judge, problems);
        let mut records = Vec::new();
        for (index, prepared) in self.problems.iter().enumerate() {
            let mut suspects = BTreeMap::<_, Suspect<'_>>::new();
            for (recorded, attempt) in self.contest.record.attempts.iter().zip(&review.attempts) {
                if attempt.is_accepted()
                    && attempt.problem == prepared.problem.id
                    && let Ok(bundle) = sources.gather(recorded, index)
                {
                    let suspect = suspects.entry(Digest::from(bundle.digest()));
                    suspect.or_insert((bundle, Vec::new())).1.push(&recorded.id);
                }
            }
            if suspects.is_empty() {
                continue;
            }
            let mut record = StressRecord {
                problem: prepared.problem.id.clone(),
                ..StressRecord::default()
            };
            let suspects = Vec::from_iter(suspects.into_values());
            let outcome = self.try_problem(prepared, &suspects, &mut record);
            if interrupt::requested() {
                return Err(Error::interrupted());
            }
            record.obstacle = outcome.err().as_ref().map(self.refusal);
            let found = &mut record.counterexamples;
            found.sort_by_cached_key(|it| alphabetical(&it.submission));
            records.push(record);
        }
        Ok(records)
    }

    fn try_problem(
        &self,
        prepared: &Prepared,
        suspects: &[Suspect<'_>],
        record: &mut StressRecord,
    ) -> Result<(), Refusal> {
        let mut tools = ProblemTools::new(self.judge, prepared, self.judge.jobs);
        let others = self
            .problems
            .iter()
            .flat_map(|it| it.problem.secrets().folders);
        let private = [self.contest.private(), self.store.path("")];
        let private = private.iter().flat_map(|folder| folder.canonicalize());
        tools.task.secrets.folders.extend(others.chain(private));
        // The seed is fixed, so after an interruption the same inputs come again.
        let vetter = tools.vetter(VetOptions {
            reuse: Reuse::Allowed,
            ..VetOptions::default()
        })?;
        if !vetter.has_reference() && prepared.problem.rules.interactor.is_none() {
            let reason = "it has no accepted solution of its own to answer new inputs";
            return Err(Error::new(Fault::Input, reason).into());
        }
        let tests = self.new_tests(&vetter)?;
        (record.inputs, record.validated) = (tests.len(), vetter.is_vouched());

        let advance = self.judge.start_work("stressing", suspects.len());
        let warn = self.warn;
        let try_one = |session: &mut VetterSession<'_>, (bundle, ids): &Suspect<'_>| {
            let source = Source::Bundle(bundle.clone());
            let built = tools
                .task
                .build_submission(&tools.judge.builder, &source, false);
            let found = match built {
                Ok(program) => Some(first_failure(&vetter, session, program, &tests)?),
                Err(unbuilt) => {
                    let (id, reason) = (ids[0], unbuilt.reason.message());
                    warn(&format!("submission {id} is not stressed: {reason}"));
                    None
                }
            };
            advance(1);
            Ok::<_, Error>(found)
        };
        let tried = parallel::map(suspects, self.judge.jobs, || vetter.session(), try_one)?;
        drop(advance);
        for (tried, (_, ids)) in tried.into_iter().zip(suspects) {
            record.submissions += tried.as_ref().map_or(0, |_| ids.len());
            let Some((program, found)) = tried.flatten() else {
                continue;
            };
            let options = ShrinkOptions::within(SHRINKING_TIME);
            let shrunk = vetter.shrink_failure(&program, found, options, &|| {});
            let limits = limits_of(&prepared.problem.rules, &program);
            let test = (self.record)(&shrunk.evidence.result, limits);
            let [input, answer] = self.save(&shrunk.test)?;
            record
                .counterexamples
                .extend(ids.iter().map(|id| CounterexampleRecord {
                    submission: (*id).to_owned(),
                    input: input.clone(),
                    answer: answer.clone(),
                    test: test.clone(),
                }));
        }
        vetter.warnings().iter().for_each(|it| warn(it));
        Ok(())
    }

    /// In the order of their rounds, and no two alike.
    fn new_tests(&self, vetter: &TestVetter<'_>) -> Result<Vec<SharedTest>, Refusal> {
        let inputs = InputSource::new(vetter, &[], None)?;
        let (tests, bytes) = (Mutex::new(Vec::new()), AtomicUsize::new(0));
        let advance = (self.judge).start_work("making inputs", self.budget.rounds as usize);
        inputs.search(
            self.budget,
            || Ok(()),
            |(), _, test| {
                let size = test.input.len() + test.answer.len();
                let fits = size <= SMALL_BYTES || bytes.fetch_add(size, Relaxed) < MOST_BYTES;
                if fits && !matches!(test.origin, Origin::Test(_)) {
                    (tests.lock().unwrap_or_else(PoisonError::into_inner)).push(test.clone());
                }
                Ok(Step::<()>::Next)
            },
            || advance(1),
        )?;
        let mut tests = tests.into_inner().unwrap_or_else(PoisonError::into_inner);
        tests.sort_by_key(|test| test.round);
        let mut seen = HashSet::new();
        tests.retain(|test| seen.insert(Digest::of_bytes(&test.input)));
        let shared = |test| SharedTest {
            is_confirmed: OnceLock::new(),
            test,
        };
        Ok(tests.into_iter().map(shared).collect())
    }

    /// Files are named by their content, so that none is ever replaced by another.
    fn save(&self, test: &NewTest) -> Result<[String; 2], Error> {
        let stem = Digest::of_bytes(&[&test.input[..], &[0], &test.answer].concat()).to_string();
        let names = ["in", "ans"].map(|ending| format!("stress/{}.{ending}", &stem[..12]));
        for (name, content) in names.iter().zip([&test.input, &test.answer]) {
            self.store.write_report(name, content)?;
        }
        Ok(names.map(|name| self.store.path(&name).display().to_string()))
    }
}

/// `None` if it passes them all. A judge error says nothing of the program.
fn first_failure(
    vetter: &TestVetter<'_>,
    session: &mut VetterSession<'_>,
    program: Program,
    tests: &[SharedTest],
) -> Result<Option<(Program, Counterexample)>, Error> {
    let mut tester = vetter.tester(&program)?;
    for SharedTest { test, is_confirmed } in tests {
        if is_confirmed.get() == Some(&false) {
            continue;
        }
        let failure = vetter.judge(&mut tester, test)?;
        let Some(failure) = failure.filter(|it| it.result.verdict != Verdict::JudgeError) else {
            continue;
        };
        if is_confirmed.get().is_none() {
            let _ = is_confirmed.set(session.confirm(&mut test.clone())?.is_ok());
        }
        if is_confirmed.get() == Some(&true) {
            drop(tester);
            return Ok(Some((program, (test.clone(), failure))));
        }
    }
    Ok(None)
}
