//! Builds the programs that decide whether an input can be a test, and what its answer is.

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use super::patience::Patience;
use super::tools::unbuilt;
use super::validate::Validators;
use super::{Description, Fit, NewTest, ProblemTools, description_from_tests};
use crate::judge::{Error, Fault, TestCase, Tester, limits_of};
use crate::problem::{
    Check, Format, GroupRules, Limits, Problem, Solution, Test, TestSettings, Verdict,
};
use crate::program::{BuildError, Program, SourcePath};
use crate::run::Reuse;

/// An answer is not a timing, so whatever writes or confirms one gets this many time limits.
const PATIENCE: u32 = 10;
/// A search gives up on a brute force, or on a second opinion, after this many time limits.
const SEARCH_PATIENCE: u32 = 2;
const LEAST_SEARCH_TIME: Duration = Duration::from_secs(3);
/// What a program gets on an input that may be invalid, where many never end.
pub(super) const UNVALIDATED_TIME: Duration = Duration::from_millis(250);
/// In a search, an accepted solution has a say once it has passed this many stored tests.
const QUALIFYING_TESTS: usize = 2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct VetOptions<'a> {
    /// The solution that gives the answers, in place of the reference.
    pub against: Option<&'a Path>,
    /// A solution under test, which has no say even if it is an accepted one.
    pub exclude: Option<&'a Path>,
    /// Inputs get the settings of a test of this name, which need not exist.
    pub test_name: Option<&'a str>,
    /// Inputs must keep the rules of this group too, and take after its tests.
    pub group: Option<&'a GroupRules>,
    /// Whether validators are asked for the bounds of an inferred description, in hundreds of runs.
    pub settles_description: bool,
    /// Lets slow validators wait until an input matters. Only [`super::ProgramTester`] and
    /// [`super::VetterSession::confirm`] allow for that.
    pub defers_validation: bool,
    pub reuse: Reuse,
}

impl Default for VetOptions<'_> {
    fn default() -> Self {
        Self {
            against: None,
            exclude: None,
            test_name: None,
            group: None,
            settles_description: false,
            defers_validation: false,
            // Made-up inputs hardly ever come again, so their runs would only fill the cache.
            reuse: Reuse::Never,
        }
    }
}

/// A built solution whose output is trusted.
pub(super) struct TrustedSolution {
    pub name: String,
    pub program: Program,
}

/// The compiled validators, reference and other accepted solutions.
pub(crate) struct TestVetter<'a> {
    pub(super) tools: &'a ProblemTools<'a>,
    pub(super) options: VetOptions<'a>,
    /// The problem with only the group's tests and its description, if there is a group.
    pub(super) scope: Cow<'a, Problem>,
    pub(super) settings: &'a TestSettings,
    pub(super) validators: Validators<'a>,
    pub(super) reference: Option<TrustedSolution>,
    /// The accepted solutions that confirm an answer. A search builds them when it first needs them.
    pub(super) witnesses: OnceLock<Vec<TrustedSolution>>,
    /// Inferred when it is first needed.
    pub(super) description: OnceLock<Result<Description, String>>,
    pub(super) reference_patience: Patience,
    pub(super) validator_patience: Patience,
    /// The source of the reference, which need not confirm its own answer.
    reference_path: Option<&'a Path>,
    warnings: Mutex<Vec<String>>,
}

fn is_same_file(one: &Path, other: Option<&Path>) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    other.is_some_and(|other| one == other || real(one).is_some_and(|it| Some(it) == real(other)))
}

fn within(problem: &Problem, group: &GroupRules) -> Problem {
    let subtask = problem
        .subtasks()
        .into_iter()
        .find(|it| it.name == group.name);
    let own = subtask.map(|it| it.tests()).unwrap_or_default();
    let names = Vec::from_iter(own.into_iter().map(|index| &problem.tests[index].name));
    let mut problem =
        (problem.clone()).with_tests(|it| names.is_empty() || names.contains(&&it.name));
    if let Some(input) = group.shape.clone() {
        let usual = problem
            .rules
            .format
            .take()
            .filter(|_| !group.has_own_format);
        let output = usual.and_then(|format| format.output);
        problem.rules.format = Some(Format { input, output });
    }
    problem
}

impl<'a> ProblemTools<'a> {
    /// Without `against` or an accepted solution, the vetter has no reference and gives no answers.
    pub fn vetter(&'a self, options: VetOptions<'a>) -> Result<TestVetter<'a>, Error> {
        let (problem, authoring) = (self.problem, self.authoring);
        let is_interactive = problem.rules.interactor.is_some();
        if is_interactive && options.against.is_some() {
            let id = &problem.id;
            let message = format!(
                "{id} is interactive, so its interactor judges the solution; leave out --against"
            );
            return Err(Error::new(Fault::Input, message));
        }
        let accepted = authoring.solutions.iter().filter(|it| it.is_accepted());
        let own = (authoring.reference.iter().chain(accepted))
            .find(|it| !is_interactive && !is_same_file(&it.source.path, options.exclude));
        let reference = match (options.against, own) {
            (Some(path), _) => Some((path.display().to_string(), SourcePath::new(path))),
            (None, own) => own.map(|it| (it.name.clone(), it.source.clone())),
        };
        let build = |(name, source): (String, SourcePath)| {
            let program = self.build(&name, &problem.as_submission(&source))?;
            Ok::<_, Error>(TrustedSolution { name, program })
        };
        let (reference, validators) = (reference.map(build).transpose()?, self.validators()?);
        if let Some(GroupRules { name, .. }) = options.group
            && !validators
                .checkable_groups()
                .iter()
                .any(|it| it.name == *name)
        {
            let message = format!(
                "nothing tells the inputs of the group {name} from others; give it `bounds`, a `format` or `validators`, or use --overrides"
            );
            return Err(Error::new(Fault::Input, message));
        }
        let usual_settings = || self.settings_for(options.test_name.unwrap_or("secret/"));
        Ok(TestVetter {
            tools: self,
            scope: (options.group)
                .map_or(Cow::Borrowed(problem), |it| Cow::Owned(within(problem, it))),
            settings: options
                .group
                .map_or_else(usual_settings, GroupRules::settings),
            reference,
            validators,
            reference_path: options.against.or(own.map(|it| it.source.path.as_path())),
            witnesses: OnceLock::new(),
            description: OnceLock::new(),
            reference_patience: Patience::default(),
            validator_patience: Patience::default(),
            warnings: Mutex::default(),
            options,
        })
    }
}

impl<'a> TestVetter<'a> {
    pub fn has_reference(&self) -> bool {
        self.reference.is_some()
    }

    pub fn reference_name(&self) -> Option<&str> {
        self.reference.as_ref().map(|it| it.name.as_str())
    }

    pub(super) fn has_validators(&self) -> bool {
        let of_group = self
            .options
            .group
            .is_some_and(|it| !it.validators.is_empty());
        of_group || !self.tools.authoring.validators.is_empty()
    }

    /// Whether there is a written description.
    pub(super) fn is_described(&self) -> bool {
        self.scope.shape().is_some()
    }

    /// Whether a written description or a validator tells which inputs are valid.
    pub fn is_vouched(&self) -> bool {
        self.has_validators() || self.is_described()
    }

    /// The written or inferred description, or why there is none.
    pub fn description(&self) -> Result<&Description, &str> {
        let described = self.description.get_or_init(|| {
            let found = if self.options.settles_description && self.options.group.is_none() {
                self.tools.description(Fit::Start)
            } else {
                description_from_tests(&self.scope, Fit::Start)
            };
            let found = found.map_err(|error| error.to_string())?;
            let description = found.map_err(|reason| reason.to_string())?;
            description.warnings.iter().for_each(|it| self.warn(it));
            Ok(description)
        });
        described.as_ref().map_err(String::as_str)
    }

    /// Takes what has come up so far, such as solutions that could not be asked.
    pub fn warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn warn(&self, warning: &str) {
        (self.warnings.lock().unwrap_or_else(PoisonError::into_inner)).push(warning.to_owned());
    }

    pub fn case<'t>(&'t self, test: &'t NewTest) -> TestCase<'t> {
        TestCase {
            settings: self.settings,
            ..TestCase::of_bytes("counterexample", &test.input, &test.answer)
        }
    }

    /// Judges `program` under the problem's limits. Each thread needs one of its own.
    pub fn tester<'t>(&'t self, program: &'t Program) -> Result<Tester<'t>, Error> {
        Tester::new(
            self.tools.judge,
            &self.tools.task,
            program,
            self.options.reuse,
        )
    }

    /// The time for what writes or confirms a test that will be stored.
    pub(super) fn patient_time(&self, solution: &TrustedSolution) -> Duration {
        (self.time_limit(solution) * PATIENCE).max(Limits::OF_JUDGE_PROGRAMS.time)
    }

    pub(super) fn search_time(&self, solution: &TrustedSolution) -> Duration {
        (self.time_limit(solution) * SEARCH_PATIENCE).max(LEAST_SEARCH_TIME)
    }

    pub(super) fn time_limit(&self, solution: &TrustedSolution) -> Duration {
        limits_of(&self.tools.problem.rules, &solution.program).time
    }

    pub(super) fn trusted_tester<'t>(
        &'t self,
        solution: &'t TrustedSolution,
        time: Duration,
    ) -> Result<Tester<'t>, Error> {
        let tester = self.tester(&solution.program)?;
        let own = tester.limits();
        Ok(tester.bounded_by(Limits {
            time,
            wall: None,
            memory: own.memory.max(Limits::OF_JUDGE_PROGRAMS.memory),
            output: own.output,
        }))
    }

    /// The accepted solutions that could reject an answer.
    pub(super) fn other_accepted(&self) -> Vec<&'a Solution> {
        // A checker or an interactor may reject even the reference.
        let rules = &self.tools.problem.rules;
        let is_compared = rules.interactor.is_none() && matches!(rules.check, Check::Compare(_));
        let has_say = |solution: &&Solution| {
            let is = |other| is_same_file(&solution.source.path, other);
            solution.is_accepted()
                && !(is(self.options.exclude) || is_compared && is(self.reference_path))
        };
        self.tools
            .authoring
            .solutions
            .iter()
            .filter(has_say)
            .collect()
    }

    /// `None`, with a warning, if its language is not installed.
    pub(super) fn build_witness(
        &self,
        Solution { name, source, .. }: &Solution,
    ) -> Result<Option<TrustedSolution>, Error> {
        match (self.tools).try_build(&self.tools.problem.as_submission(source)) {
            Ok(program) => Ok(Some(TrustedSolution {
                name: name.clone(),
                program,
            })),
            Err(error @ BuildError::MissingTool { .. }) => {
                self.warn(&format!("{name} was not asked: {error}"));
                Ok(None)
            }
            Err(error) => Err(unbuilt(name, error)),
        }
    }

    /// A solution that does not work on this machine would dispute every input, so it is left out.
    pub(super) fn qualified_witnesses(&self) -> &[TrustedSolution] {
        let mut tests = Vec::from_iter(&self.tools.problem.tests);
        let qualify = |solution: &Solution, tests: &[&Test]| {
            let Some(witness) = self.build_witness(solution)? else {
                return Ok(None);
            };
            let mut tester = self.trusted_tester(&witness, self.search_time(&witness))?;
            for &test in tests.iter().take(QUALIFYING_TESTS) {
                let verdict = tester.judge(&test.into())?.verdict;
                if verdict.is_failure() && verdict != Verdict::TimeLimitExceeded {
                    let deed = format!("it gets {verdict} on {}", test.name);
                    return Err(Error::new(Fault::Judge, deed));
                }
            }
            drop(tester);
            Ok(Some(witness))
        };
        self.witnesses.get_or_init(|| {
            tests.sort_by_cached_key(|test| test.input.metadata().map_or(0, |it| it.len()));
            let witnesses = self.other_accepted().into_iter().filter_map(|solution| {
                qualify(solution, &tests).unwrap_or_else(|error| {
                    let reason = error.to_string();
                    let reason = reason.lines().next().unwrap_or_default();
                    if error.fault != Fault::Interrupted {
                        self.warn(&format!("{} was not asked: {reason}", solution.name));
                    }
                    None
                })
            });
            witnesses.collect()
        })
    }
}
