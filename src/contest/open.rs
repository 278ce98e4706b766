//! A contest that has been read, and the plan for judging it again.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::endpoints::Endpoints;
use super::judgement_types::is_too_slow;
use super::package::Package;
use super::problems::{self, ProblemOptions};
use super::sources::Sources;
use super::{read, recorded};
use crate::class::{Entry, GradingRun, Options, Store, is_disk_full};
use crate::files::ZipEncoding;
use crate::judge::{Error, Fault, Judge, parallel};
use crate::package::Prepared;
use crate::problem::Problem;
use crate::results::{AttemptRecord, ContestRecord, Origin};

/// More than these say nothing new, and would swell the results.
const MOST_WARNINGS: usize = 1000;

pub(crate) struct Contest {
    pub record: ContestRecord,
    package: Package,
    endpoints: Endpoints,
}

impl Contest {
    /// `path` is a package, a zip of one, or an event feed.
    pub fn open(path: &Path, encoding: ZipEncoding) -> Result<Self, Error> {
        let cannot = |fault, reason: String| {
            let message = format!("cannot open the contest {}: {reason}", path.display());
            Error::new(fault, message)
        };
        let package = Package::open(path, encoding).map_err(|error| {
            let fault = if is_disk_full(&error) {
                Fault::Judge
            } else {
                Fault::Input
            };
            cannot(fault, error.to_string())
        })?;
        let refuse = |reason| cannot(Fault::Input, reason);
        let endpoints = package.endpoints().map_err(refuse)?;
        let mut record = read::read(&endpoints).map_err(refuse)?;
        let (confirmed, contradictions) = recorded::check(&endpoints, &record);
        record.confirmed = confirmed;
        record.warnings.extend(contradictions);
        if let more @ 1.. = record.warnings.len().saturating_sub(MOST_WARNINGS) {
            record.warnings.truncate(MOST_WARNINGS);
            record.warnings.push(format!("and {more} more"));
        }
        Ok(Self {
            record,
            package,
            endpoints,
        })
    }

    /// Results there would be read as a part of the contest the next time.
    pub fn lies_in(&self, folder: &Path) -> bool {
        !self.package.is_single_feed()
            && folder
                .canonicalize()
                .is_ok_and(|it| it == self.package.root)
    }

    /// The folder that no submission may see.
    pub fn private(&self) -> PathBuf {
        self.package.private()
    }

    /// Opens the problems that have submissions, under the contest's ids and limits.
    pub fn open_problems(
        &mut self,
        judge: &Judge,
        options: ProblemOptions<'_>,
        warn: impl Fn(&str),
    ) -> Result<Vec<Prepared>, Error> {
        let refuse = |reason: &str| {
            let advice = "--official ranks the recorded verdicts";
            Err(Error::new(Fault::Input, format!("{reason}; {advice}")))
        };
        if self.record.attempts.is_empty() {
            return refuse("the contest has no submissions to judge");
        }
        if self.package.entries(&["submissions"]).is_empty() {
            return refuse("the contest has no sources, which belong in submissions/ID/files.zip");
        }
        (self.record.is_official, self.record.time_factor) = (false, options.time_factor);
        let places = (&self.package, &self.endpoints);
        let opened = problems::open(judge, places, &mut self.record, options, warn)?;
        if opened.is_empty() {
            return refuse("the contest has the tests of no problem; give them with -p");
        }
        Ok(opened)
    }

    /// Shards take turns at the submissions, in the order of their arrival.
    pub fn plan<'a>(
        &self,
        judge: &'a Judge,
        problems: &'a [Problem],
        options: &Options<'_>,
        store: Store,
    ) -> Result<GradingRun<'a>, Error> {
        let attempts = &self.record.attempts;
        let ids = Vec::from_iter(attempts.iter().map(|attempt| &attempt.id[..]));
        let mut run = GradingRun::new(judge, problems, options, &ids, store)?;
        let places = HashMap::<_, _>::from_iter(problems.iter().map(Problem::id).zip(0..));
        let is_ours = |(place, _): &(usize, _)| options.shard.is_none_or(|it| it.holds(*place));
        let ours = (attempts.iter().enumerate().filter(is_ours))
            .filter_map(|(_, attempt)| Some((attempt, *places.get(&attempt.problem[..])?)));
        let sources = self.sources(judge, problems.iter());
        let entry = |(): &mut (), &(attempt, problem): &(&AttemptRecord, usize)| {
            let program = sources.gather(attempt, problem);
            Ok::<_, Error>(Entry {
                author: attempt.team.clone().unwrap_or_default(),
                name: (program.as_ref()).map_or(String::new(), |it| it.main.clone()),
                passed_over: Vec::new(),
                expects_timeout: (attempt.official.as_ref())
                    .is_some_and(|it| is_too_slow(&it.verdict)),
                origin: Origin {
                    id: Some(attempt.id.clone()),
                    ..Origin::default()
                },
                problem,
                program,
            })
        };
        for entry in parallel::map(&Vec::from_iter(ours), judge.jobs, || Ok(()), entry)? {
            run.add(entry);
        }
        Ok(run)
    }

    pub(super) fn sources<'a>(
        &'a self,
        judge: &'a Judge,
        problems: impl Iterator<Item = &'a Problem>,
    ) -> Sources<'a> {
        Sources::new(&self.package, &self.endpoints, &judge.builder, problems)
    }
}
