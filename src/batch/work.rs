//! Holds a class against the stored results, and keeps each new result as it arrives.

use std::collections::HashMap;
use std::ops::ControlFlow;

use super::fingerprint::digest;
use super::holdings::Holdings;
use super::pick::{Handin, Picker};
use super::{Class, Fingerprint, Shard, Store};
use crate::judge::{Credit, Error, Fault, TestResult, best_score};
use crate::problem::{Limits, Problem, Verdict};
use crate::program::{Builder, Bundle};
use crate::results::{
    CreditRecord, Document, GradedProblem, Grading, Narrowing, Obstacle, ShardRecord,
    SubmissionRecord, TestRecord,
};
use crate::sandbox::{Sandbox, interrupt};

/// What a result depends on, beyond the submission and the problem.
pub(crate) struct Conditions<'a> {
    /// For the records of submissions that are never run.
    pub sandbox: Sandbox,
    /// Takes a language's key, and changes with how programs in it are built and run.
    pub stamp: &'a dyn Fn(&str) -> String,
    pub shard: Option<Shard>,
    pub rejudge: bool,
    pub narrowing: Narrowing,
}

/// A submission that is still to be judged.
pub(crate) struct Task {
    /// An index into the problems.
    pub problem: usize,
    pub author: String,
    pub name: String,
    pub bundle: Bundle,
    passed_over: Vec<String>,
    /// Changes with anything that could change the result.
    pub fingerprint: String,
    test_fingerprints: Vec<String>,
    /// For each test, an earlier result that still holds.
    known: Vec<Option<TestRecord>>,
    /// Its place among the records.
    slot: usize,
}

pub(crate) struct Work {
    pub tasks: Vec<Task>,
    /// How many submissions keep their stored result.
    pub unchanged: usize,
    pub notices: Vec<String>,
    records: Vec<Option<SubmissionRecord>>,
    grading: Grading,
    rejudge: bool,
}

/// Results by author and problem.
type Stored<'a> = HashMap<(&'a str, &'a str), Vec<&'a SubmissionRecord>>;

impl Task {
    /// The verdict and credit on a test that need not be run again.
    pub fn known_result(&self, test: usize) -> Option<TestResult> {
        let record: &TestRecord = self.known[test].as_ref()?;
        let mut result = TestResult::skipped(&record.name, record.public);
        result.verdict = record.verdict;
        result.credit = match record.credit {
            None => Credit::Full,
            Some(CreditRecord::Fraction(fraction)) => Credit::Fraction(fraction),
            Some(CreditRecord::Points(points)) => Credit::Points(points),
        };
        Some(result)
    }

    /// Puts the earlier records in the place of what [`Self::known_result`] stood in for.
    pub fn restore_known(&self, record: &mut SubmissionRecord) {
        for (test, known) in record.tests.iter_mut().zip(&self.known) {
            if let Some(known) = known.as_ref().filter(|known| known.verdict == test.verdict) {
                test.clone_from(known);
            }
        }
    }

    /// The record of a task that no worker could judge.
    #[cfg(feature = "queue")]
    pub fn judge_error(
        &self,
        problem: &Problem,
        reason: String,
        sandbox: Sandbox,
    ) -> SubmissionRecord {
        let obstacle = (Obstacle::JudgeError, reason);
        SubmissionRecord {
            verdict: Verdict::JudgeError,
            language: Some(self.bundle.language.clone()),
            ..not_run(problem, &self.author, self.name.clone(), obstacle, sandbox)
        }
    }

    fn recall(&mut self, earlier: &[&SubmissionRecord]) {
        let is_final =
            |test: &&TestRecord| !matches!(test.verdict, Verdict::Skipped | Verdict::JudgeError);
        let tests: HashMap<&str, &TestRecord> = (earlier.iter().flat_map(|record| &record.tests))
            .filter(is_final)
            .filter_map(|test| Some((test.fingerprint.as_deref()?, test)))
            .collect();
        let known = |fingerprint: &String| tests.get(fingerprint.as_str()).copied().cloned();
        self.known = self.test_fingerprints.iter().map(known).collect();
    }
}

impl Work {
    pub fn plan(
        class: &Class,
        problems: &[Problem],
        builder: &Builder,
        store: &Store,
        conditions: &Conditions<'_>,
    ) -> Result<Self, Error> {
        let fingerprints: Vec<Fingerprint> = (problems.iter())
            .map(|problem| Fingerprint::of(problem, builder))
            .collect::<Result<_, _>>()?;
        let unfinished: Vec<SubmissionRecord> = store.unfinished(conditions.rejudge);
        let finished = (store.previous.iter().filter(|_| !conditions.rejudge))
            .flat_map(|previous| &previous.submissions);
        let mut stored: Stored<'_> = HashMap::new();
        for record in finished.chain(&unfinished) {
            stored
                .entry((record.owner(), &record.problem))
                .or_default()
                .push(record);
        }
        let mut work = Self {
            tasks: Vec::new(),
            unchanged: 0,
            notices: Vec::new(),
            records: Vec::new(),
            grading: grading(class, problems, &fingerprints, conditions),
            rejudge: conditions.rejudge,
        };
        let mut stamps: HashMap<String, String> = HashMap::new();
        let is_ours = |place: usize| conditions.shard.is_none_or(|shard| shard.holds(place));
        for (_, author) in class
            .authors
            .iter()
            .enumerate()
            .filter(|(place, _)| is_ours(*place))
        {
            if interrupt::requested() {
                return Err(Error::interrupted());
            }
            let holdings = Holdings::of(author, &class.naming, problems, builder).map_err(|error| {
                let message = format!("cannot copy the files of {} to the temporary folder: {error}; free some space, or set TMPDIR", author.name);
                Error::new(Fault::Judge, message)
            })?;
            work.notices.extend_from_slice(&holdings.notices);
            let picker = Picker::new(&holdings, &class.naming, builder);
            for (index, (problem, whole)) in problems.iter().zip(&fingerprints).enumerate() {
                let Handin {
                    name,
                    program,
                    passed_over,
                } = picker.pick(index, problem);
                let bundle: Bundle = match program {
                    Ok(bundle) => bundle,
                    Err(obstacle) => {
                        work.records.push(Some(not_run(
                            problem,
                            &author.name,
                            name,
                            obstacle,
                            conditions.sandbox,
                        )));
                        continue;
                    }
                };
                let mut stamp = |language: &String| {
                    (stamps
                        .entry(language.clone())
                        .or_insert_with(|| (conditions.stamp)(language)))
                    .clone()
                };
                let tools: Vec<String> = whole
                    .languages
                    .iter()
                    .chain([&bundle.language])
                    .map(&mut stamp)
                    .collect();
                let program: String = digest(&(bundle.digest().as_bytes(), tools));
                let fingerprint: String = digest(&(&program, whole.whole()));
                let earlier: &[&SubmissionRecord] = stored
                    .get(&(&author.name, &problem.id))
                    .map_or(&[], Vec::as_slice);
                let holds = |record: &&&SubmissionRecord| {
                    record.fingerprint.as_ref() == Some(&fingerprint) && !record.has_judge_error()
                };
                if let Some(record) = earlier.iter().rev().find(holds) {
                    work.records.push(Some(SubmissionRecord {
                        name,
                        passed_over,
                        ..(*record).clone()
                    }));
                    work.unchanged += 1;
                    continue;
                }
                let limits: Limits = problem.rules.limits_for(Some(&bundle.language));
                let mut task = Task {
                    problem: index,
                    author: author.name.clone(),
                    test_fingerprints: (0..problem.tests.len())
                        .map(|test| whole.of_run(test, limits, &program))
                        .collect(),
                    known: Vec::new(),
                    slot: work.records.len(),
                    name,
                    bundle,
                    passed_over,
                    fingerprint,
                };
                task.recall(earlier);
                work.tasks.push(task);
                work.records.push(None);
            }
        }
        Ok(work)
    }

    /// `judge` is given the tasks, and hands over each one's index and record as it finishes, in
    /// any order. It must stop when it is told to break.
    pub fn finish<E: From<Error>>(
        mut self,
        store: &mut Store,
        judge: impl FnOnce(
            &[Task],
            &mut dyn FnMut(usize, SubmissionRecord) -> ControlFlow<()>,
        ) -> Result<(), E>,
    ) -> Result<Document, E> {
        let mut stored: Result<(), Error> = Ok(());
        let mut keep = |index: usize, mut record: SubmissionRecord| {
            let task: &Task = &self.tasks[index];
            (record.author, record.name) = (Some(task.author.clone()), task.name.clone());
            record
                .problem
                .clone_from(&self.grading.problems[task.problem].problem);
            record.passed_over.clone_from(&task.passed_over);
            record.fingerprint = Some(task.fingerprint.clone());
            for (test, fingerprint) in record.tests.iter_mut().zip(&task.test_fingerprints) {
                test.fingerprint = Some(fingerprint.clone());
            }
            if stored.is_ok() {
                stored = store.add(&record, self.rejudge);
            }
            self.records[task.slot] = Some(record);
            if stored.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let judged: Result<(), E> = if self.tasks.is_empty() {
            Ok(())
        } else {
            judge(&self.tasks, &mut keep)
        };
        stored?;
        judged?;
        let records: Option<Vec<SubmissionRecord>> = self.records.into_iter().collect();
        let lost = || {
            Error::new(
                Fault::Judge,
                "judging ended early; the same command goes on from here",
            )
        };
        Ok(Document {
            grading: Some(self.grading),
            ..Document::new(records.ok_or_else(lost)?)
        })
    }
}

fn grading(
    class: &Class,
    problems: &[Problem],
    fingerprints: &[Fingerprint],
    conditions: &Conditions<'_>,
) -> Grading {
    let graded = |(problem, fingerprint): (&Problem, &Fingerprint)| GradedProblem {
        problem: problem.id.clone(),
        title: problem.title.clone(),
        fingerprint: fingerprint.whole().to_owned(),
    };
    let names: Vec<&String> = class.authors.iter().map(|author| &author.name).collect();
    Grading {
        problems: problems.iter().zip(fingerprints).map(graded).collect(),
        narrowing: conditions.narrowing.clone(),
        shard: conditions.shard.map(|Shard { index, count }| ShardRecord {
            index,
            count,
            class: digest(&names),
        }),
    }
}

fn not_run(
    problem: &Problem,
    author: &str,
    name: String,
    (obstacle, reason): (Obstacle, String),
    sandbox: Sandbox,
) -> SubmissionRecord {
    SubmissionRecord {
        problem: problem.id.clone(),
        author: Some(author.to_owned()),
        language: None,
        verdict: match obstacle {
            Obstacle::Missing => Verdict::Skipped,
            _ => Verdict::CompileError,
        },
        score: 0.0,
        max_score: best_score(problem),
        limits: problem.rules.limits.into(),
        not_run: Some(obstacle),
        message: Some(reason),
        groups: Vec::new(),
        tests: Vec::new(),
        faults: Vec::new(),
        passed_over: Vec::new(),
        worker: None,
        fingerprint: None,
        name,
        sandbox,
    }
}
