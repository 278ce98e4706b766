//! Holds submissions against the stored results, and keeps each new result as it arrives.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::path::Path;

use super::batch::{Batch, OnReply, Pending, Reply};
use super::earlier::Earlier;
use super::manifest::{PackedProblem, fingerprint};
use super::shard::Shard;
use super::store::Store;
use crate::judge::{Error, Extent, Fault, Judge, Judgement, best_score};
use crate::problem::{Problem, Verdict};
use crate::program::{Bundle, Languages};
use crate::results::{
    Course, Document, GradedProblem, Grading, Marking, Narrowing, Obstacle, Origin,
    PackedJudgement, ShardRecord, SourceRecord, SubmissionRecord,
};
use crate::run::Reuse;

pub(crate) struct Options<'a> {
    /// A folder or an archive, which no program may read.
    pub submissions: &'a Path,
    pub out: &'a Path,
    pub shard: Option<Shard>,
    pub rejudge: bool,
    /// Whether runs on this machine may come from the run cache too.
    pub reuse: Reuse,
    pub narrowing: Narrowing,
    /// Whether workers judge, whose compilers and sandboxes are not known here.
    pub is_queued: bool,
}

/// One submission, or the lack of one.
pub(crate) struct Entry {
    /// An index into the problems.
    pub problem: usize,
    pub author: String,
    /// The main file's path, as reports show it. Empty where there is none.
    pub name: String,
    pub program: Result<Bundle, (Obstacle, String)>,
    /// Other files that might have been meant as the program.
    pub passed_over: Vec<String>,
    /// Whether it is known to be too slow, so that a timeout needs no second look.
    pub expects_timeout: bool,
    /// Its sources are filled in from the program.
    pub origin: Origin,
}

pub(crate) struct GradingRun<'a> {
    pub batch: Batch<'a>,
    /// How many submissions keep their stored result.
    pub unchanged: usize,
    /// Has a record for each entry. That of a submission in the batch is a judge error until its
    /// reply comes.
    document: Document,
    earlier: Earlier,
    is_queued: bool,
    /// The fingerprint of each language's tools.
    toolchains: HashMap<String, String>,
    /// One for each submission of the batch.
    awaited: Vec<Awaited>,
    /// By a submission's fingerprint, its index in the batch.
    in_batch: HashMap<String, usize>,
}

struct Awaited {
    /// The places in the document of all the entries with this program.
    places: Vec<usize>,
    /// The fingerprints of its tests.
    tests: Vec<String>,
}

impl<'a> GradingRun<'a> {
    /// `authors` are those of all shards, which `report` checks when it merges them.
    pub fn new(
        judge: &'a Judge,
        problems: &'a [Problem],
        options: &Options<'_>,
        authors: &[&str],
        store: Store,
    ) -> Result<Self, Error> {
        let packed = (problems.iter()).map(|problem| PackedProblem::of(problem, judge));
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
                class: fingerprint(&authors),
            }),
            course: Course::default(),
        };
        let private = [options.submissions, options.out].map(Path::canonicalize);
        Ok(Self {
            earlier: Earlier::new(store.reusable(options.rejudge)),
            batch: Batch {
                pending: Vec::new(),
                extent: if options.narrowing.fail_fast {
                    Extent::FirstFailure
                } else {
                    Extent::UntilScored
                },
                rejudge: options.rejudge,
                reuse: options.reuse,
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
            is_queued: options.is_queued,
            toolchains: HashMap::new(),
            awaited: Vec::new(),
            in_batch: HashMap::new(),
        })
    }

    /// Whether the stored results of everyone but these authors can stand beside the new ones.
    pub(super) fn check_others_can_stay(
        &self,
        authors: &BTreeSet<&str>,
        warn: impl Fn(&str),
    ) -> Result<(), Error> {
        let (store, own) = (&self.batch.store, self.document.grading.as_ref());
        let refusal = |reason: &str| Err(Error::new(Fault::Input, format!("--author: {reason}")));
        if store
            .unfinished()
            .iter()
            .any(|name| !authors.contains(&**name))
        {
            return refusal("the last run has not finished; finish it first, with its own command");
        }
        let Some((stored, own)) = (store.previous.as_ref())
            .and_then(|it| it.grading.as_ref())
            .zip(own)
        else {
            warn("there are no stored results of anyone else");
            return Ok(());
        };
        if stored.narrowing != own.narrowing {
            return refusal(
                "the others were graded with different --only or --fail-fast; give the same",
            );
        }
        for new in &own.problems {
            let old = stored
                .problems
                .iter()
                .find(|old| old.problem == new.problem);
            if old.is_some_and(|old| old.fingerprint != new.fingerprint) {
                warn(&format!(
                    "{} has changed since the others were judged; without --author, they are judged on it too",
                    new.problem
                ));
            }
        }
        Ok(())
    }

    /// Keeps a stored result that still holds, or adds the entry to the batch. The finished
    /// document has the entries' records in the order in which they were added.
    pub fn add(&mut self, entry: Entry) {
        let mut record = unjudged(
            &entry,
            &self.batch.problems[entry.problem],
            self.batch.judge,
        );
        if let Ok(bundle) = entry.program {
            self.reuse_or_await(&mut record, entry.problem, bundle, entry.expects_timeout);
        }
        self.document.submissions.push(record);
    }

    fn reuse_or_await(
        &mut self,
        record: &mut SubmissionRecord,
        problem: usize,
        bundle: Bundle,
        expects_timeout: bool,
    ) {
        let packed = &self.batch.packed[problem];
        let languages = packed.languages.iter().chain([&bundle.language]);
        let tools = Vec::from_iter(languages.map(|language| {
            let stamp = || toolchain(self.batch.judge, language, self.is_queued);
            (self
                .toolchains
                .entry(language.clone())
                .or_insert_with(stamp))
            .clone()
        }));
        let whose = (record.uploader(), &record.problem);
        let program = fingerprint(&(whose, &bundle, tools, self.batch.extent));
        let whole = fingerprint(&(&program, &packed.fingerprint));
        record.fingerprint = Some(whole.clone());
        if let Some(old) = self.earlier.record(&whole) {
            record.take_outcome(old.clone());
            let judgement = self.earlier.judgement(&whole).cloned();
            (self.document.judgements).extend(judgement.map(|judgement| (whole, judgement)));
            self.unchanged += 1;
            return;
        }
        let index = *self.in_batch.entry(whole).or_insert(self.awaited.len());
        if index == self.awaited.len() {
            let limits = (self.batch.problems[problem].rules).limits_for(Some(&bundle.language));
            let of_test = |test| fingerprint(&(test, limits, &program))[..16].to_owned();
            let tests = Vec::from_iter(packed.tests.iter().map(of_test));
            self.batch.pending.push(Pending {
                author: record.owner().to_owned(),
                name: record.name.clone(),
                known: self.earlier.known(&tests),
                expects_timeout,
                problem,
                bundle,
            });
            let places = Vec::new();
            self.awaited.push(Awaited { places, tests });
        }
        (self.awaited[index].places).push(self.document.submissions.len());
    }

    /// Has `judge` judge the batch, and stores each judgement with the `record` derived from it.
    pub fn finish(
        mut self,
        judge: impl FnOnce(&Batch<'_>, &mut OnReply<'_>) -> Result<(), Error>,
        record: impl Fn(&Judgement) -> SubmissionRecord,
        advance: impl Fn(),
    ) -> Result<(Document, Store), Error> {
        drop(self.earlier);
        let (batch, mut kept) = (&self.batch, Ok(()));
        let mut keep = |reply: Reply| {
            let Awaited { places, tests } = &self.awaited[reply.id];
            let records = &mut self.document.submissions;
            let first = &mut records[places[0]];
            let packed = reply.judgement.as_ref().ok().map(PackedJudgement::of);
            match reply.judgement {
                Ok(judgement) => first.take_outcome(record(&judgement)),
                Err(reason) => first.message = Some(reason),
            }
            first.worker = reply.worker;
            for (test, fingerprint) in first.tests.iter_mut().zip(tests) {
                test.fingerprint = Some(fingerprint.clone());
            }
            if let Err(error) = batch.store.add(first, packed.as_ref(), batch.rejudge) {
                kept = Err(error);
                return ControlFlow::Break(());
            }
            (self.document.judgements).extend(first.fingerprint.clone().zip(packed));
            for place in &places[1..] {
                let judged = records[places[0]].clone();
                records[*place].take_outcome(judged);
            }
            advance();
            ControlFlow::Continue(())
        };
        let judged = (!batch.pending.is_empty()).then(|| judge(batch, &mut keep));
        kept.and(judged.unwrap_or(Ok(())))?;
        batch.store.end_run()?;
        Ok((self.document, self.batch.store))
    }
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
fn unjudged(entry: &Entry, problem: &Problem, judge: &Judge) -> SubmissionRecord {
    let (obstacle, reason) = match &entry.program {
        Ok(_) => (Obstacle::JudgeError, "judging ended early".into()),
        Err(obstacle) => obstacle.clone(),
    };
    let bundle = entry.program.as_ref().ok();
    let sources = bundle.map(|bundle| own_sources(bundle, judge.builder.languages()));
    SubmissionRecord {
        problem: problem.id.clone(),
        name: entry.name.clone(),
        author: Some(entry.author.clone()),
        language: bundle.map(|bundle| bundle.language.clone()),
        verdict: match obstacle {
            Obstacle::Missing => Verdict::Skipped,
            Obstacle::JudgeError | Obstacle::MissingTool => Verdict::JudgeError,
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
        passed_over: entry.passed_over.clone(),
        fingerprint: None,
        origin: Origin {
            sources: sources.unwrap_or_default(),
            ..entry.origin.clone()
        },
        marking: Marking::default(),
    }
}

/// The author's sources and headers that are in use, the main file first.
pub(crate) fn own_sources(bundle: &Bundle, languages: &Languages) -> Vec<SourceRecord> {
    let is_code = |name: &String| {
        *name == bundle.main || (languages.iter()).any(|it| it.is_source_or_header(name.as_ref()))
    };
    let is_own = |name: &String| !bundle.extra.contains(name) && !bundle.spare_units.contains(name);
    let files = (bundle.files.iter()).filter(|(name, _)| is_own(name) && is_code(name));
    let mut sources = Vec::from_iter(files.map(|(name, text)| SourceRecord {
        name: name.clone(),
        text: String::from_utf8_lossy(text).into_owned(),
    }));
    sources.sort_by_key(|source| source.name != bundle.main);
    sources
}
