//! Makes the inputs and answers that a package lacks, into the cache.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::built_task::BuiltTask;
use super::error::{Error, Fault};
use super::generator::run_generator;
use super::handle::Judge;
use super::mishap::{mishap, unbuilt};
use super::parallel;
use super::test_case::TestCase;
use super::tester::{Tester, limits_of};
use crate::files::{MIB, Size};
use crate::package::Package;
use crate::problem::{Generator, InputSource, Limits, Problem, Solution, Test, UnmadeTest};
use crate::program::{BuildError, Program, Source};
use crate::run::{Data, Digest, Executor, Reuse};

/// For a generator, and the least that the reference gets: an answer is not a timing.
const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    ..Limits::OF_JUDGE_PROGRAMS
};
const MOST_BYTES: u64 = 8192 * MIB;

/// One call of a generator, and the tests that it makes.
type Call<'a> = (&'a Generator, Vec<(usize, &'a InputSource)>);

struct TestMaker<'a> {
    judge: &'a Judge,
    task: BuiltTask<'a>,
    unmade: &'a [UnmadeTest],
    calls: Vec<Call<'a>>,
    reference: Option<&'a Solution>,
    /// The generators by their titles, and the reference by its name.
    programs: BTreeMap<String, Program>,
    written: AtomicU64,
}

/// The cache reports its own troubles as I/O errors.
struct Failed(Error);

impl From<io::Error> for Failed {
    fn from(error: io::Error) -> Self {
        Self(BuildError::Cache(error).into())
    }
}

fn place(folder: &Path, unmade: &UnmadeTest, test: &mut Test) {
    if unmade.input.is_some() {
        test.input = folder.join(format!("{}.in", unmade.index + 1));
    }
    if unmade.lacks_answer {
        test.answer = Some(folder.join(format!("{}.ans", unmade.index + 1)));
    }
}

impl Judge {
    pub(super) fn make_tests(&self, package: &mut Package) -> Result<(), Error> {
        let (problem, unmade) = (&mut package.problem, &package.pending.unmade);
        if unmade.is_empty() {
            return Ok(());
        }
        let unanswered = unmade.iter().find(|test| test.lacks_answer);
        if let (Some(test), None) = (unanswered, &package.authoring.reference) {
            let (path, name) = (problem.path.display(), &problem.tests[test.index].name);
            let reason = "has no answer, and no accepted solution that runs here can write one";
            let message = format!("{path}: the test {name} {reason}");
            return Err(Error::new(Fault::Input, message));
        }
        let reference = unanswered.and(package.authoring.reference.as_ref());
        let maker = TestMaker::new(self, problem, unmade, reference)?;
        let fill = |folder: &Path| maker.fill(folder).map_err(Failed);
        let entry = self.builder.cache.entry("tests", maker.key()?.into(), fill);
        let entry = entry.map_err(|Failed(error)| error)?;
        drop(maker);
        for test in unmade {
            place(entry.path(), test, &mut problem.tests[test.index]);
        }
        problem.cached.push(Arc::new(entry));
        Ok(())
    }
}

impl<'a> TestMaker<'a> {
    fn new(
        judge: &'a Judge,
        problem: &'a Problem,
        unmade: &'a [UnmadeTest],
        reference: Option<&'a Solution>,
    ) -> Result<Self, Error> {
        let mut calls = BTreeMap::new();
        for (index, source) in unmade
            .iter()
            .filter_map(|it| Some((it.index, it.input.as_ref()?)))
        {
            let generator = &source.generator;
            let call = calls.entry((&generator.name, &generator.args));
            call.or_insert((generator, Vec::new()))
                .1
                .push((index, source));
        }
        let sources: BTreeMap<_, Source> = (calls.values())
            .map(|(it, _)| (title(it), it.source.clone().into()))
            .chain(reference.map(|it| (it.name.clone(), problem.as_submission(&it.source))))
            .collect();
        let task = BuiltTask::new(problem);
        let build = |(): &mut (), (name, source): &(String, Source)| {
            let program = judge.builder.build(source, &task.secrets, false);
            Ok::<_, Error>((name.clone(), program.map_err(|it| unbuilt(name, it))?))
        };
        let programs = parallel::map(&Vec::from_iter(sources), judge.jobs, || Ok(()), build)?;
        Ok(Self {
            judge,
            task,
            unmade,
            calls: calls.into_values().collect(),
            reference,
            programs: programs.into_iter().collect(),
            written: AtomicU64::new(0),
        })
    }

    /// The tests are the same on any machine, so the key has the sources and not the builds.
    fn key(&self) -> Result<Digest, Error> {
        let (problem, runs) = (&self.task.problem, &self.judge.runs);
        let own = self.task.programs(&self.judge.builder);
        let interactor = own.ok().and_then(|it| it.interactor.as_ref());
        let programs = self.programs.values().chain(interactor);
        let sources = Vec::from_iter(programs.map(|it| Digest::from(it.bundle.digest())));
        let test = |unmade: &'a UnmadeTest| {
            let case = TestCase::from(&problem.tests[unmade.index]);
            let made = unmade
                .input
                .as_ref()
                .map(|it| (it.generator.call(0), &it.file));
            let stored = made
                .is_none()
                .then(|| runs.digest(case.input.as_saved()).ok());
            (
                unmade.index,
                unmade.lacks_answer,
                made,
                stored,
                &case.settings.args,
            )
        };
        let tests = Vec::from_iter(self.unmade.iter().map(test));
        let files = (&problem.rules.input_file, &problem.rules.output_file);
        Ok(Digest::of(&(sources, tests, files)).map_err(BuildError::Cache)?)
    }

    fn fill(&self, folder: &Path) -> Result<(), Error> {
        let (judge, problem) = (self.judge, &self.task.problem);
        let unanswered = Vec::from_iter(self.unmade.iter().filter(|it| it.lacks_answer));
        let advance = judge.start_work("making the tests", self.calls.len() + unanswered.len());
        let generate =
            |(): &mut (), call: &Call<'_>| self.generate(call, folder).inspect(|()| advance(1));
        parallel::map(&self.calls, judge.jobs, || Ok(()), generate)?;
        let Some(reference) = self.reference else {
            return Ok(());
        };
        let program = &self.programs[&reference.name];
        let mut limits = limits_of(&problem.rules, program);
        (limits.time, limits.wall) = (limits.time.max(LIMITS.time), None);
        limits.memory = limits.memory.max(LIMITS.memory);
        let init =
            || Ok(Tester::new(judge, &self.task, program, Reuse::Allowed)?.bounded_by(limits));
        let answered = parallel::map(&unanswered, judge.jobs, init, |tester, unmade| {
            let mut test = problem.tests[unmade.index].clone();
            place(folder, unmade, &mut test);
            let answer = test.answer.take().unwrap_or_default();
            let output = tester.output_for(&(&test).into())?.map_err(|cause| {
                let deed = mishap(&cause, limits.for_run());
                let (solution, test) = (&reference.name, &test.name);
                let message = format!("cannot make the answer of {test}: {solution} {deed}");
                Error::new(Fault::Judge, message)
            })?;
            advance(1);
            self.keep(&output, &answer)
        });
        answered.map(drop)
    }

    fn generate(&self, (generator, tests): &Call<'_>, folder: &Path) -> Result<(), Error> {
        let program = &self.programs[&title(generator)];
        let mut executor = Executor::new(&self.judge.runs, program, Reuse::Allowed);
        let files = tests
            .iter()
            .filter_map(|(_, source)| source.file.as_deref());
        let made = run_generator(
            &mut executor,
            generator.args.clone(),
            files.collect(),
            LIMITS,
        )?;
        let failure = |index: usize, deed: String| {
            let (test, call) = (&self.task.problem.tests[index].name, generator.call(0));
            Error::new(
                Fault::Judge,
                format!("cannot make the test {test}: `{call}` {deed}"),
            )
        };
        let result = made.map_err(|deed| failure(tests[0].0, deed))?;
        tests.iter().try_for_each(|(index, source)| {
            let written = match &source.file {
                None => &result.stdout,
                Some(name) => (result.files.get(name))
                    .ok_or_else(|| failure(*index, format!("did not write {}", name.display())))?,
            };
            self.keep(written, &folder.join(format!("{}.in", index + 1)))
        })
    }

    fn keep(&self, file: &File, path: &Path) -> Result<(), Error> {
        let data = Data::Output(file);
        let copied = File::create(path).and_then(|mut copy| data.copy_to(&mut copy));
        let size = copied
            .and_then(|()| data.size())
            .map_err(BuildError::Cache)?;
        if self.written.fetch_add(size, Ordering::Relaxed) + size > MOST_BYTES {
            let (path, most) = (self.task.problem.path.display(), Size(MOST_BYTES));
            let message = format!("{path}: its generated tests pass the limit of {most}");
            return Err(Error::new(Fault::Input, message));
        }
        Ok(())
    }
}

fn title(generator: &Generator) -> String {
    format!("the generator {}", generator.name)
}
