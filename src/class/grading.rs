//! Holds a class against the stored results, and keeps each new result as it arrives.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;

use super::author_files::AuthorFiles;
use super::batch::{Batch, Known, OnReply, Pending, Reply};
use super::manifest::{PackedProblem, fingerprint};
use super::open::Class;
use super::pick::{Choice, Picker};
use super::shard::Shard;
use super::store::Store;
use crate::judge::{Error, Extent, Fault, Judge, Judgement, best_score};
use crate::problem::{Problem, Verdict};
use crate::program::Bundle;
use crate::results::{
    Document, GradedProblem, Grading, Narrowing, Obstacle, PackedJudgement, ShardRecord,
    SubmissionRecord,
};
use crate::sandbox::interrupt;

pub(crate) struct Options<'a> {
    /// A folder or a zip.
    pub submissions: &'a Path,
    pub out: &'a Path,
    pub shard: Option<Shard>,
    pub rejudge: bool,
    pub narrowing: Narrowing,
    /// Whether workers judge, whose compilers and sandboxes are not known here.
    pub is_queued: bool,
}

pub(crate) struct GradingRun<'a> {
    pub batch: Batch<'a>,
    /// How many submissions keep their stored result.
    pub unchanged: usize,
    /// Has a record for each author and problem. That of a submission in the batch is a judge
    /// error until its reply comes.
    document: Document,
    /// For each submission of the batch, its place in the document and its tests' fingerprints.
    places: Vec<(usize, Vec<String>)>,
}

impl<'a> GradingRun<'a> {
    /// Waits for any other run that uses the same folder of results.
    pub fn plan(
        judge: &'a Judge,
        problems: &'a [Problem],
        options: &Options<'_>,
        warn: impl Fn(&str),
    ) -> Result<Self, Error> {
        let class = Class::open(options.submissions, problems, &judge.builder, options.out)?;
        class.notices.iter().for_each(|notice| warn(notice));
        let store = Store::open(options.out, &warn)?;
        let stored = store.reusable(options.rejudge);
        let mut earlier = HashMap::<_, Vec<_>>::new();
        for record in &stored.submissions {
            let key = (record.owner(), record.problem.as_str());
            earlier.entry(key).or_default().push(record);
        }
        let mut run = Self::empty(judge, problems, options, &class, store)?;
        let mut toolchains = HashMap::new();
        let is_ours = |(place, _): &(usize, _)| options.shard.is_none_or(|it| it.holds(*place));
        for (_, author) in class.authors.iter().enumerate().filter(is_ours) {
            if interrupt::requested() {
                return Err(Error::interrupted());
            }
            let files = AuthorFiles::of(author, &class.naming, problems, &judge.builder).map_err(|error| {
                let message = format!("cannot copy the files of {} to the temporary folder: {error}; free some space, or set TMPDIR", author.name);
                Error::new(Fault::Judge, message)
            })?;
            files.notices.iter().for_each(|notice| warn(notice));
            let picker = Picker::new(&files, &class.naming, &judge.builder);
            for (index, problem) in problems.iter().enumerate() {
                let choice = picker.pick(index, problem);
                let record = unjudged(problem, &author.name, &choice, judge);
                let Ok(bundle) = choice.program else {
                    run.document.submissions.push(record);
                    continue;
                };
                let languages = run.batch.packed[index].languages.iter();
                let tools = Vec::from_iter(languages.chain([&bundle.language]).map(|language| {
                    let stamp = || toolchain(judge, language, options.is_queued);
                    toolchains
                        .entry(language.clone())
                        .or_insert_with(stamp)
                        .clone()
                }));
                let program = fingerprint(&(&author.name, &bundle, tools, run.batch.extent));
                let earlier = earlier.get(&(author.name.as_str(), problem.id.as_str()));
                let earlier = earlier.map_or(&[][..], Vec::as_slice);
                run.add(index, record, bundle, &program, earlier, &stored);
            }
        }
        Ok(run)
    }

    fn empty(
        judge: &'a Judge,
        problems: &'a [Problem],
        options: &Options<'_>,
        class: &Class,
        store: Store,
    ) -> Result<Self, Error> {
        let packed = problems
            .iter()
            .map(|problem| PackedProblem::of(problem, judge));
        let packed = packed.collect::<Result<Vec<_>, _>>()?;
        let graded = |(problem, packed): (&Problem, &PackedProblem)| GradedProblem {
            problem: problem.id.clone(),
            title: problem.title.clone(),
            fingerprint: packed.fingerprint.clone(),
        };
        let grading = Grading {
            problems: problems.iter().zip(&packed).map(graded).collect(),
            narrowing: options.narrowing.clone(),
            shard: options.shard.map(|Shard { index, count }| ShardRecord {
                index,
                count,
                class: fingerprint(&Vec::from_iter(class.authors.iter().map(|one| &one.name))),
            }),
        };
        let private = [options.submissions, options.out].map(Path::canonicalize);
        Ok(Self {
            batch: Batch {
                pending: Vec::new(),
                extent: if options.narrowing.fail_fast {
                    Extent::FirstFailure
                } else {
                    Extent::UntilScored
                },
                rejudge: options.rejudge,
                private: private.into_iter().flatten().collect(),
                judge,
                problems,
                packed,
                store,
            },
            unchanged: 0,
            document: Document {
                grading: Some(grading),
                ..Document::new(Vec::new())
            },
            places: Vec::new(),
        })
    }

    /// Keeps an `earlier` result that still holds, or adds the submission to the batch. `program`
    /// is the fingerprint of the submission and of how it is built and run.
    fn add(
        &mut self,
        problem: usize,
        mut record: SubmissionRecord,
        bundle: Bundle,
        program: &str,
        earlier: &[&SubmissionRecord],
        stored: &Document,
    ) {
        let packed = &self.batch.packed[problem];
        let whole = fingerprint(&(program, &packed.fingerprint));
        record.fingerprint = Some(whole.clone());
        let holds = |old: &&&SubmissionRecord| {
            old.fingerprint == record.fingerprint && !old.has_judge_error()
        };
        if let Some(old) = earlier.iter().rev().find(holds) {
            let judgement = stored.judgements.get(&whole).cloned();
            (self.document.judgements).extend(judgement.map(|judgement| (whole, judgement)));
            self.document.submissions.push(SubmissionRecord {
                name: record.name,
                passed_over: record.passed_over,
                ..(*old).clone()
            });
            self.unchanged += 1;
            return;
        }
        let limits = (self.batch.problems[problem].rules).limits_for(Some(&bundle.language));
        let of_test = |test| fingerprint(&(test, limits, program))[..16].to_owned();
        let tests = Vec::from_iter(packed.tests.iter().map(of_test));
        self.batch.pending.push(Pending {
            author: record.owner().to_owned(),
            name: record.name.clone(),
            known: known(&tests, earlier, stored),
            problem,
            bundle,
        });
        self.places.push((self.document.submissions.len(), tests));
        self.document.submissions.push(record);
    }

    /// Has `judge` judge the batch, and stores each judgement with the `record` derived from it.
    pub fn finish(
        mut self,
        judge: impl FnOnce(&Batch<'_>, &mut OnReply<'_>) -> Result<(), Error>,
        record: impl Fn(&Judgement) -> SubmissionRecord,
        advance: impl Fn(),
    ) -> Result<(Document, Store), Error> {
        let (batch, mut kept) = (&self.batch, Ok(()));
        let mut keep = |reply: Reply| {
            let (place, fingerprints) = &self.places[reply.id];
            let slot = &mut self.document.submissions[*place];
            let packed = reply.judgement.as_ref().ok().map(PackedJudgement::of);
            match reply.judgement {
                Ok(judgement) => {
                    *slot = SubmissionRecord {
                        passed_over: std::mem::take(&mut slot.passed_over),
                        fingerprint: slot.fingerprint.take(),
                        ..record(&judgement)
                    };
                }
                Err(reason) => slot.message = Some(reason),
            }
            slot.worker = reply.worker;
            for (test, fingerprint) in slot.tests.iter_mut().zip(fingerprints) {
                test.fingerprint = Some(fingerprint.clone());
            }
            if let Err(error) = batch.store.add(slot, packed.as_ref(), batch.rejudge) {
                kept = Err(error);
                return ControlFlow::Break(());
            }
            (self.document.judgements).extend(slot.fingerprint.clone().zip(packed));
            advance();
            ControlFlow::Continue(())
        };
        let judged = (!batch.pending.is_empty()).then(|| judge(batch, &mut keep));
        kept.and(judged.unwrap_or(Ok(())))?;
        batch.store.end_run()?;
        Ok((self.document, self.batch.store))
    }
}

/// The `earlier` results of the tests with these fingerprints.
fn known(tests: &[String], earlier: &[&SubmissionRecord], stored: &Document) -> Known {
    let mut results = HashMap::new();
    for record in earlier {
        let packed = (record.fingerprint.as_ref()).and_then(|key| stored.judgements.get(key));
        let judged = packed
            .and_then(PackedJudgement::unpack)
            .map(|whole| whole.tests);
        for (test, result) in record.tests.iter().zip(judged.unwrap_or_default()) {
            if !matches!(result.verdict, Verdict::Skipped | Verdict::JudgeError) {
                results.extend(test.fingerprint.as_ref().map(|key| (key, result)));
            }
        }
    }
    (tests.iter().enumerate())
        .filter_map(|(index, key)| Some((index, results.remove(key)?)))
        .collect()
}

/// Changes with this release, and with how programs in the language are built and run.
fn toolchain(judge: &Judge, language: &str, is_queued: bool) -> String {
    let language = judge.builder.languages().named(language).ok();
    let stamp = if is_queued {
        language.map(|language| (format!("{language:?}"), None))
    } else {
        let tools = language.and_then(|language| judge.builder.toolchain_stamp(language).ok());
        tools.map(|tools| (tools, Some(judge.sandbox())))
    };
    fingerprint(&(env!("CARGO_PKG_VERSION"), stamp))
}

/// The record of what cannot be judged, or has not been yet.
fn unjudged(problem: &Problem, author: &str, choice: &Choice, judge: &Judge) -> SubmissionRecord {
    let (obstacle, reason) = match &choice.program {
        Ok(_) => (Obstacle::JudgeError, "judging ended early".into()),
        Err(obstacle) => obstacle.clone(),
    };
    SubmissionRecord {
        problem: problem.id.clone(),
        name: choice.name.clone(),
        author: Some(author.to_owned()),
        language: choice
            .program
            .as_ref()
            .ok()
            .map(|bundle| bundle.language.clone()),
        verdict: match obstacle {
            Obstacle::Missing => Verdict::Skipped,
            Obstacle::JudgeError => Verdict::JudgeError,
            _ => Verdict::CompileError,
        },
        score: 0.0,
        max_score: best_score(problem),
        sandbox: judge.sandbox(),
        worker: None,
        limits: problem.rules.limits.into(),
        not_run: Some(obstacle),
        message: Some(reason),
        groups: Vec::new(),
        tests: Vec::new(),
        faults: Vec::new(),
        passed_over: choice.passed_over.clone(),
        fingerprint: None,
    }
}
