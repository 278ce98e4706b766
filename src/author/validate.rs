//! Holds an input against a problem's description and its validator programs.

use std::collections::HashSet;
use std::time::Duration;

use super::tools::{last_words, mishap, unbuilt};
use super::{Objection, ProblemTools};
use crate::judge::{Cause, Error, Fault, cause_of};
use crate::problem::{
    Authoring, GROUP, GROUP_OPTION, GroupRules, Limits, Problem, Protocol, TestSettings, Validator,
};
use crate::program::{BuildError, Program};
use crate::run::{Data, Executor, Reuse, RunCache, RunSpec, start_of};
use crate::sandbox::{Ending, SandboxError};
use crate::shape::Coverage;

const MOST_STDOUT_READ: u64 = 16 * 1024;

/// The validator programs of a problem and of its groups, built.
pub(super) struct Validators<'a> {
    problem: &'a Problem,
    authoring: &'a Authoring,
    runs: &'a RunCache,
    pub programs: Vec<BuiltValidator<'a>>,
    /// Why each of the others could not be built on this machine.
    pub missing: Vec<Error>,
}

pub(super) struct BuiltValidator<'a> {
    validator: &'a Validator,
    /// The only group whose inputs it checks, if it is not the problem's own.
    group: Option<&'a str>,
    takes_group_option: bool,
    pub program: Program,
}

/// Validates one input after another, in sandboxes that it keeps.
pub(super) struct Inspector<'a> {
    validators: &'a Validators<'a>,
    /// In the order of asking.
    executors: Vec<(&'a BuiltValidator<'a>, Executor<'a>)>,
    /// Each validator's CPU time on one input.
    pub time_limit: Duration,
}

/// The bounds that a valid input reaches, or why it is not valid.
type Checked = Result<Coverage, Objection>;

impl<'a> ProblemTools<'a> {
    /// Fails unless all can be built, for work that relies on their word.
    pub(super) fn validators(&self) -> Result<Validators<'a>, Error> {
        let mut validators = self.validators_at_hand()?;
        validators.missing.pop().map_or(Ok(validators), Err)
    }

    /// Leaves out those whose language is not installed.
    pub(super) fn validators_at_hand(&self) -> Result<Validators<'a>, Error> {
        let authoring = self.authoring;
        let mut validators = Validators {
            problem: self.problem,
            authoring,
            runs: &self.judge.runs,
            programs: Vec::new(),
            missing: Vec::new(),
        };
        let of_groups = (authoring.groups.iter())
            .flat_map(|group| (group.validators.iter()).map(|it| (it, Some(group.name.as_str()))));
        let own = authoring.validators.iter().map(|it| (it, None));
        for (validator, group) in own.chain(of_groups) {
            let title = format!("the validator {}", validator.name);
            match self.try_build(&validator.source.clone().into()) {
                Ok(program) => validators.programs.push(BuiltValidator {
                    takes_group_option: validator.takes_group_option(&program.bundle),
                    validator,
                    group,
                    program,
                }),
                Err(error @ BuildError::MissingTool { .. }) => {
                    validators.missing.push(unbuilt(&title, error));
                }
                Err(error) => return Err(unbuilt(&title, error)),
            }
        }
        Ok(validators)
    }
}

impl<'a> Validators<'a> {
    pub fn inspector(&self, reuse: Reuse) -> Inspector<'_> {
        let programs = self.programs.iter();
        Inspector {
            executors: programs
                .map(|it| (it, Executor::new(self.runs, &it.program, reuse)))
                .collect(),
            validators: self,
            time_limit: Limits::OF_JUDGE_PROGRAMS.time,
        }
    }

    /// The groups whose rules can be trusted to be whole. Where two have the same, or one has
    /// none, only the statement says what the earlier one asks for.
    pub fn checkable_groups(&self) -> Vec<&'a GroupRules> {
        let mut seen = HashSet::new();
        let mut groups = Vec::new();
        for group in self.authoring.groups.iter().rev() {
            groups.extend(seen.insert(self.demands_of(group)).then_some(group));
            seen.insert(Vec::new());
        }
        groups.reverse();
        groups
    }

    /// All by which an input could fit this group and not another.
    pub fn demands_of(&self, group: &GroupRules) -> Vec<String> {
        let format = group.shape.iter().filter(|_| group.has_own_format);
        let mut demands = Vec::from_iter(format.map(|shape| shape.source().to_owned()));
        demands.extend(group.bounds.clone());
        let name = group.settings.is_none().then_some(group.name.as_str());
        for built in &self.programs {
            let args = built.args(name, group.settings());
            // Polygon names the group to every validator, also to one that does not ask.
            let is_deaf = !built.knows_groups() && args.iter().any(|arg| arg == GROUP_OPTION);
            let is_special = built.group.is_none() && args != built.validator.args && !is_deaf;
            if is_special || built.group == Some(&group.name) {
                demands.push(format!("{} {}", built.validator.name, args.join(" ")));
            }
        }
        demands
    }
}

impl BuiltValidator<'_> {
    fn knows_groups(&self) -> bool {
        self.takes_group_option || self.validator.has_place_for_group()
    }

    fn args(&self, group: Option<&str>, settings: &TestSettings) -> Vec<String> {
        let Validator { name, args, .. } = self.validator;
        let of_test = (settings.validator_args.iter())
            .filter(|(meant, _)| meant.as_ref().is_none_or(|meant| meant == name))
            .flat_map(|(_, args)| args);
        let option = (group.filter(|_| self.takes_group_option).into_iter())
            .flat_map(|group| [GROUP_OPTION, group].map(String::from));
        (args
            .iter()
            .map(|arg| arg.replace(GROUP, group.unwrap_or_default())))
        .chain(option)
        .chain(of_test.chain(&settings.args).cloned())
        .collect()
    }
}

/// Each method fails only if a validator itself does.
impl<'a> Inspector<'a> {
    /// For a search, which asks about thousands of small inputs.
    pub fn forking(mut self) -> Self {
        (self.executors.iter_mut()).for_each(|(_, executor)| executor.allow_forks());
        self
    }

    /// Holds an input to the problem's own rules.
    pub fn check(&mut self, input: &[u8], settings: &TestSettings) -> Result<Checked, Error> {
        self.check_in(&[], input, settings)
    }

    /// As [`Self::check`], and holds it to the rules of this test's groups.
    pub fn check_test(
        &mut self,
        name: &str,
        input: &[u8],
        settings: &TestSettings,
    ) -> Result<Checked, Error> {
        self.check_in(&self.validators.authoring.groups_of(name), input, settings)
    }

    /// As [`Self::check`], for a new test of this group.
    pub fn check_group(&mut self, group: &GroupRules, input: &[u8]) -> Result<Checked, Error> {
        self.check_in(&[group], input, group.settings())
    }

    /// The groups that an input is known to fit. An invalid one fits none.
    pub fn fitting_groups(&mut self, input: &[u8]) -> Result<Vec<&'a GroupRules>, Error> {
        let mut fitting = Vec::new();
        for group in self.validators.checkable_groups() {
            fitting.extend(self.check_group(group, input)?.is_ok().then_some(group));
        }
        Ok(fitting)
    }

    pub fn check_in(
        &mut self,
        groups: &[&GroupRules],
        input: &[u8],
        settings: &TestSettings,
    ) -> Result<Checked, Error> {
        let described = (self.validators.problem.shape()).map(|shape| shape.validate(input));
        let breach = |group: &&GroupRules| {
            let mut invalid = group.shape.as_ref()?.validate(input).err()?;
            invalid.message += &format!(" in the group {}", group.name);
            Some(invalid)
        };
        let described = (described.transpose())
            .and_then(|coverage| groups.iter().find_map(breach).map_or(Ok(coverage), Err));
        Ok(match described {
            Ok(coverage) => (self.ask_all(groups, input, settings)?)
                .map_or(Ok(coverage.unwrap_or_default()), Err),
            Err(invalid) => Err(Objection::at(invalid, input)),
        })
    }

    /// For an input that is known to fit the description.
    pub fn ask_programs(
        &mut self,
        input: &[u8],
        settings: &TestSettings,
    ) -> Result<Option<Objection>, Error> {
        self.ask_all(&[], input, settings)
    }

    /// For an input that is known to fit the descriptions of the problem and of these groups.
    pub fn ask_all(
        &mut self,
        groups: &[&GroupRules],
        input: &[u8],
        settings: &TestSettings,
    ) -> Result<Option<Objection>, Error> {
        // A package names the group in each test's settings.
        let named = groups.iter().filter(|group| group.settings.is_none());
        let names = Vec::from_iter(named.map(|group| Some(group.name.as_str())));
        let limits = Limits {
            time: self.time_limit,
            ..Limits::OF_JUDGE_PROGRAMS
        };
        // One that checks the meaning may hang on what another, which checks the bounds, refuses.
        let (mut failure, mut objection) = (None, None);
        'all: for (at, (built, executor)) in self.executors.iter_mut().enumerate() {
            let calls = match built.group {
                Some(_) if !names.contains(&built.group) => continue,
                None if built.knows_groups() && !names.is_empty() => &names[..],
                _ => &[built.group],
            };
            for group in calls {
                let args = built.args(*group, settings);
                let run = run_spec(
                    built.validator,
                    executor.spec(limits.for_run()),
                    args,
                    input,
                    settings,
                );
                match ask(built.validator, executor, &run) {
                    Ok(None) => {}
                    Ok(Some(message)) => {
                        objection = Some(Objection::Program {
                            validator: built.validator.name.clone(),
                            group: group.map(String::from),
                            message,
                        });
                        break 'all;
                    }
                    Err(error) if error.fault == Fault::Judge && failure.is_none() => {
                        failure = Some((at, error));
                        break;
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        let Some((at, error)) = failure else {
            return Ok(objection);
        };
        // From now on it is asked last, so that it is not waited for again.
        self.executors[at..].rotate_left(1);
        objection.map(Some).ok_or(error)
    }
}

/// What the validator has against the input, if anything.
fn ask(
    validator: &Validator,
    executor: &mut Executor<'_>,
    run: &RunSpec<'_>,
) -> Result<Option<String>, Error> {
    let result = executor.run(run)?;
    let (facts, program) = (result.facts(), run.program);
    let accepts = |code: i32| {
        let mut allowed = Protocol::ALL
            .into_iter()
            .filter(|it| validator.protocol.is_none_or(|own| own == *it));
        allowed.any(|protocol| protocol.convention().valid_input_code == code)
    };
    let is_valid = match cause_of(facts, run.limits, program) {
        None => accepts(0),
        Some(Cause::Crash(Ending::Exited(code))) => accepts(code),
        // A failed assertion is how many validators say no.
        Some(Cause::Crash(_)) => false,
        Some(cause) => {
            let (name, mishap) = (&validator.name, mishap(&cause, run.limits));
            return Err(Error::new(
                Fault::Judge,
                format_args!("the validator {name} {mishap}"),
            ));
        }
    };
    executor.cache.keep(run, &result);
    if is_valid {
        return Ok(None);
    }
    let mut said = start_of(&result.stdout, MOST_STDOUT_READ).map_err(SandboxError::from)?;
    said.extend(facts.stderr.end());
    Ok(Some(match last_words(program, &said) {
        words if words.is_empty() => {
            format!("it {}", mishap(&Cause::Crash(facts.ending), run.limits))
        }
        words => words,
    }))
}

fn run_spec<'a>(
    validator: &Validator,
    bare: RunSpec<'a>,
    args: Vec<String>,
    input: &'a [u8],
    settings: &'a TestSettings,
) -> RunSpec<'a> {
    let files = settings.files.iter();
    RunSpec {
        args,
        has_data_files: (validator.protocol).is_some_and(|it| it.convention().has_data_files),
        stdin: Data::Bytes(input),
        files: files
            .map(|file| (file.name.as_ref(), Data::File(&file.path)))
            .collect(),
        ..bare
    }
}
