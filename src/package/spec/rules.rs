//! Turns the tables of `problem.toml` into the rules of judging.

use std::path::Path;

use toml::Spanned;

use super::keys::{CheckerSpec, InteractorSpec, Spec};
use super::reader::Reader;
use crate::compare::{Comparison, Mode, check_tolerance};
use crate::files::{MIB, Size, Time};
use crate::problem::{Argument, Check, JudgeProgram, LimitChanges, Limits, LoadError, Rules};
use crate::program::{Applies, ExtraFile, SourcePath};

impl Reader<'_> {
    pub(super) fn rules(
        &self,
        spec: &Spec,
        warnings: &mut Vec<String>,
    ) -> Result<Rules, LoadError> {
        let mut rules = Rules {
            limits: Limits::default().with(spec.limits.all.into()),
            check: self.check(spec)?,
            interactor: spec
                .interactor
                .as_ref()
                .map(|spec| self.interactor(spec))
                .transpose()?,
            input_file: self.file_name(spec.files.input.as_ref())?,
            output_file: self.file_name(spec.files.output.as_ref())?,
            submission_name: self.file_name(spec.files.submission.as_ref())?,
            has_binary_tests: spec.tests.binary,
            ignores_exit_code: spec.ignore_exit_code,
            ..Rules::default()
        };
        let passes =
            value(&spec.checker.passes).max(spec.interactor.as_ref().and_then(|spec| spec.passes));
        rules.further_passes = passes.unwrap_or(1).saturating_sub(1).into();
        if let (Some(name), Some(_)) = (
            spec.files.input.as_ref().or(spec.files.output.as_ref()),
            &spec.interactor,
        ) {
            return Err(self.error(
                name,
                "an interactive problem talks on the standard streams; remove this key",
            ));
        }
        self.add_languages(spec, &mut rules, warnings)?;
        for name in &spec.files.extra {
            let path = self.existing(name)?;
            rules.extra.push(ExtraFile {
                name: path
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
                applies: Applies::Always,
                path,
            });
        }
        for name in &spec.files.public {
            let mut extra = spec.files.extra.iter().zip(&rules.extra);
            let (_, file) = extra
                .find(|(path, file)| *path == name || file.name == *name.get_ref())
                .ok_or_else(|| self.error(name, "this is none of the files in `extra`"))?;
            rules.public_files.push(file.name.clone());
        }
        if rules.limits.memory >= 32_000 * MIB {
            warnings.push(format!(
                "the memory limit is {}; a bare number is MiB",
                Size(rules.limits.memory)
            ));
        }
        Ok(rules)
    }

    fn check(&self, spec: &Spec) -> Result<Check, LoadError> {
        let checker = &spec.checker;
        let comparison = self.comparison(checker)?;
        let compares = checker.mode.is_some() || comparison != Comparison::default();
        let program = checker
            .program
            .as_ref()
            .or(spec.interactor.as_ref().map(|spec| &spec.program));
        if let Some(program) = program.filter(|_| compares) {
            let clash = "this program judges the output, so [checker] cannot have `mode`, `ignore_case` or a tolerance too; remove one or the other";
            return Err(self.error(program, clash));
        }
        if let (None, Some(span)) = (&checker.program, checker.key_of_a_program()) {
            let advice = match spec.interactor {
                Some(_) => "for the interactor, move it under [interactor]",
                None => "add one, or remove the key",
            };
            let message = format_args!("this key needs a `program` under [checker]; {advice}");
            return Err(self.error(&Spanned::new(span, ()), message));
        }
        Ok(match (&checker.program, &spec.interactor) {
            (Some(program), Some(interactor))
                if !interactor.protocol.gives_interactor(Argument::Output) =>
            {
                return Err(self.error(
                    program,
                    format_args!(
                        "a `{}` interactor gives the verdict itself; remove this checker",
                        interactor.protocol
                    ),
                ));
            }
            (Some(program), _) => Check::Programs(vec![self.judge_program(&InteractorSpec {
                program: program.clone(),
                protocol: value(&checker.protocol).unwrap_or_default(),
                args: value(&checker.args).unwrap_or_default(),
                time: value(&checker.time),
                memory: value(&checker.memory),
                full_points: checker.full_points.clone(),
                passes: value(&checker.passes),
            })?]),
            (None, Some(_)) => Check::Programs(Vec::new()),
            (None, None) => Check::Compare(comparison),
        })
    }

    fn comparison(&self, checker: &CheckerSpec) -> Result<Comparison, LoadError> {
        let tolerance = |own: &Option<Spanned<f64>>| {
            (own.as_ref().or(checker.tolerance.as_ref()))
                .map(|value| {
                    check_tolerance(*value.get_ref()).map_err(|reason| self.error(value, reason))
                })
                .transpose()
        };
        let mode = |name: &Spanned<String>| {
            name.get_ref()
                .trim()
                .parse::<Mode>()
                .map_err(|reason| self.error(name, reason))
        };
        Ok(Comparison {
            mode: checker
                .mode
                .as_ref()
                .map(mode)
                .transpose()?
                .unwrap_or_default(),
            ignore_case: checker.ignore_case,
            absolute_tolerance: tolerance(&checker.absolute_tolerance)?,
            relative_tolerance: tolerance(&checker.relative_tolerance)?,
        })
    }

    fn interactor(&self, spec: &InteractorSpec) -> Result<JudgeProgram, LoadError> {
        if spec.protocol.convention().interactor_arguments.is_none() {
            let message = format_args!(
                "the `{}` protocol is for checkers alone; choose another",
                spec.protocol
            );
            return Err(self.error(&spec.program, message));
        }
        self.judge_program(spec)
    }

    fn judge_program(&self, spec: &InteractorSpec) -> Result<JudgeProgram, LoadError> {
        if spec.passes > Some(1) && !spec.protocol.gives_interactor(Argument::Feedback) {
            return Err(self.error(&spec.program, "`passes` needs `protocol = \"kattis\"`"));
        }
        if let Some(points) = spec
            .full_points
            .as_ref()
            .filter(|points| !points.get_ref().is_normal() || *points.get_ref() < 0.0)
        {
            return Err(self.error(points, "write a number above 0"));
        }
        Ok(JudgeProgram {
            name: spec.program.get_ref().clone(),
            source: SourcePath::within(self.existing(&spec.program)?, self.root).into(),
            protocol: spec.protocol,
            args: spec.args.clone(),
            limits: Limits::OF_JUDGE_PROGRAMS.with(LimitChanges {
                time: spec.time.map(|Time(time)| time),
                memory: spec.memory.map(|Size(bytes)| bytes),
                ..LimitChanges::default()
            }),
            full_points: spec.full_points.as_ref().map(|points| *points.get_ref()),
        })
    }

    fn file_name(&self, name: Option<&Spanned<String>>) -> Result<Option<String>, LoadError> {
        let Some(name) = name else { return Ok(None) };
        if Path::new(name.get_ref()).file_name() != Some(name.get_ref().as_ref()) {
            return Err(self.error(name, "write a file's name alone, with no folder"));
        }
        Ok(Some(name.get_ref().clone()))
    }
}

fn value<T: Clone>(key: &Option<Spanned<T>>) -> Option<T> {
    key.clone().map(Spanned::into_inner)
}
