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
use super::generator::generate;
use super::handle::Judge;
use super::mishap::{mishap, unbuilt};
use super::parallel;
use super::test_case::TestCase;
use super::tester::{Tester, limits_of};
use crate::files::{MIB, Size};
use crate::package::Package;
use crate::problem::{Generated, Generator, Limits, Problem, Solution, Stream, Test, UnmadeTest};
use crate::program::{BuildError, Program, Source};
use crate::run::{Data, Digest, Executor, Reuse};

/// For a generator, and the least that the reference gets: an answer is not a timing.
const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    ..Limits::OF_JUDGE_PROGRAMS
};
const MOST_BYTES: u64 = 8192 * MIB;

/// Where a generator's standard error goes, if it is an answer.
const STDERR_FILE: &str = ".stderr";

/// One call of a generator.
struct Call<'a> {
    generator: &'a Generator,
    stdin: Option<&'a Path>,
    /// For each file that it makes: the test, the file's ending, and where the content comes from.
    files: Vec<(usize, &'static str, &'a Stream)>,
}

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
    if unmade.answer.is_some() {
        test.answer = Some(folder.join(format!("{}.ans", unmade.index + 1)));
    }
}

impl Judge {
    pub(super) fn make_tests(&self, package: &mut Package) -> Result<(), Error> {
        let (problem, unmade) = (&mut package.problem, &package.pending.unmade);
        if unmade.is_empty() {
            return Ok(());
        }
        let unanswered = unmade.iter().find(|test| test.needs_reference());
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
        for test in unmade {
            for (made, ending) in test.generated() {
                let (generator, stdin) = (&made.generator, made.stdin.as_deref());
                let call = calls.entry((&generator.name, &generator.args, stdin));
                let call = call.or_insert(Call {
                    generator,
                    stdin,
                    files: Vec::new(),
                });
                call.files.push((test.index, ending, &made.stream));
            }
        }
        let sources: BTreeMap<_, Source> = (calls.values())
            .map(|it| (title(it.generator), it.generator.source.clone().into()))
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
            let content = |data: Data<'_>| runs.digest(data).ok();
            let call = |(made, ending): (&'a Generated, &'static str)| {
                let stdin = made.stdin.as_deref().map(|it| content(Data::File(it)));
                (made.generator.call(0), stdin, &made.stream, ending)
            };
            (
                unmade.index,
                unmade.needs_reference(),
                Vec::from_iter(unmade.generated().map(call)),
                (unmade.input.is_none()).then(|| content(case.input.as_saved())),
                &case.settings.args,
            )
        };
        let tests = Vec::from_iter(self.unmade.iter().map(test));
        let files = (&problem.rules.input_file, &problem.rules.output_file);
        Ok(Digest::of(&(sources, tests, files)).map_err(BuildError::Cache)?)
    }

    fn fill(&self, folder: &Path) -> Result<(), Error> {
        let (judge, problem) = (self.judge, &self.task.problem);
        let unanswered = Vec::from_iter(self.unmade.iter().filter(|it| it.needs_reference()));
        let advance = judge.start_work("making the tests", self.calls.len() + unanswered.len());
        let make = |(): &mut (), call: &Call<'_>| self.make(call, folder).inspect(|()| advance(1));
        parallel::map(&self.calls, judge.jobs, || Ok(()), make)?;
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

    fn make(&self, call: &Call<'_>, folder: &Path) -> Result<(), Error> {
        let program = &self.programs[&title(call.generator)];
        let wants_stderr = call.files.iter().any(|it| *it.2 == Stream::Stderr);
        let redirected = wants_stderr.then(|| program.with_stderr_in(STDERR_FILE));
        let program = redirected.as_ref().unwrap_or(program);
        let mut executor = Executor::new(&self.judge.runs, program, Reuse::Allowed);
        let mut run = executor.spec(LIMITS.for_run());
        run.args.clone_from(&call.generator.args);
        run.stdin = call.stdin.map_or(Data::EMPTY, Data::File);
        run.has_data_files = true;
        run.collect = call.files.iter().filter_map(|it| file_of(it.2)).collect();
        let failure = |index: usize, deed: String| {
            let (test, call) = (&self.task.problem.tests[index].name, call.generator.call(0));
            Error::new(
                Fault::Judge,
                format!("cannot make the test {test}: `{call}` {deed}"),
            )
        };
        let result = generate(&mut executor, &run)?;
        let result = result.map_err(|deed| failure(call.files[0].0, deed))?;
        call.files.iter().try_for_each(|&(index, ending, stream)| {
            let written = match file_of(stream) {
                None => &result.stdout,
                Some(name) => (result.files.get(name))
                    .ok_or_else(|| failure(index, format!("did not write {}", name.display())))?,
            };
            self.keep(written, &folder.join(format!("{}.{ending}", index + 1)))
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

/// The file of the generator's working folder that holds the stream.
fn file_of(stream: &Stream) -> Option<&Path> {
    match stream {
        Stream::Stdout => None,
        Stream::Stderr => Some(STDERR_FILE.as_ref()),
        Stream::File(name) => Some(name),
    }
}
