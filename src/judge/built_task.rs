//! A task together with its built checkers and interactor, and the gate that submissions pass.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::judgement::NotRun;
use super::mishap::why_unbuilt;
use crate::files::Size;
use crate::problem::{JudgeProgram, Problem};
use crate::program::{BuildError, Builder, Bundle, Program, Secrets, Source};

pub(crate) struct BuiltTask<'a> {
    pub problem: Cow<'a, Problem>,
    pub secrets: Secrets,
    programs: OnceLock<Result<JudgePrograms, String>>,
    is_being_built: AtomicBool,
}

/// In the order of the problem's rules.
pub(super) struct JudgePrograms {
    pub checkers: Vec<Program>,
    pub interactor: Option<Program>,
}

/// Why a submission was not built, and its language where that was known by then.
pub(crate) struct Unbuilt {
    pub language: Option<String>,
    pub reason: NotRun,
}

impl<'a> BuiltTask<'a> {
    /// Nothing is built until it is needed.
    pub fn new(problem: &'a Problem) -> Self {
        Self::of(Cow::Borrowed(problem))
    }

    pub fn of(problem: Cow<'a, Problem>) -> Self {
        Self {
            secrets: problem.secrets(),
            problem,
            programs: OnceLock::new(),
            is_being_built: AtomicBool::new(false),
        }
    }

    /// Builds a submission that the problem's rules on languages and size allow.
    pub fn build_submission(
        &self,
        builder: &Builder,
        source: &Source,
        debug: bool,
    ) -> Result<Program, Unbuilt> {
        let mut language = None;
        let mut build = || {
            let own_programs = || {
                self.programs(builder)
                    .map_err(|it| NotRun::Judge(it.into()))
            };
            // The first caller builds the checkers, while the others build their submissions.
            if !self.is_being_built.swap(true, Ordering::Relaxed) {
                own_programs()?;
            }
            let source = match source {
                Source::Path(path) => Cow::Owned(Source::Bundle(builder.gather(path)?)),
                other => Cow::Borrowed(other),
            };
            if let Source::Bundle(bundle) = &*source {
                language = Some(bundle.language.clone());
                self.admit(bundle).map_err(NotRun::Refused)?;
            }
            let mut program = builder.build(&source, &self.secrets, debug)?;
            program.ignores_exit_code = self.problem.rules.ignores_exit_code;
            own_programs()?;
            Ok(program)
        };
        build().map_err(|reason| Unbuilt { language, reason })
    }

    fn admit(&self, bundle: &Bundle) -> Result<(), String> {
        let rules = &self.problem.rules;
        if let Some(allowed) = &rules.languages
            && !allowed.contains(&bundle.language)
        {
            return Err(format!("this problem takes only {}", allowed.join(", ")));
        }
        let size = bundle.own_size();
        match rules.source_limit {
            Some(most) if size > most => Err(format!(
                "the source is {}, and this problem takes {} at most",
                Size(size),
                Size(most)
            )),
            _ => Ok(()),
        }
    }

    /// Builds them the first time.
    pub(super) fn programs(&self, builder: &Builder) -> Result<&JudgePrograms, &str> {
        let build = |role: &str, program: &JudgeProgram| {
            let built = builder.build(&program.source, &self.secrets, false);
            built.map_err(|error| why_unbuilt(&format!("the {role} {}", program.name), &error))
        };
        let rules = &self.problem.rules;
        let programs = self.programs.get_or_init(|| {
            let checkers = rules.checkers().iter().map(|it| build("checker", it));
            let interactor = rules.interactor.as_ref();
            Ok(JudgePrograms {
                checkers: checkers.collect::<Result<_, _>>()?,
                interactor: interactor.map(|it| build("interactor", it)).transpose()?,
            })
        });
        programs.as_ref().map_err(String::as_str)
    }
}

impl From<BuildError> for NotRun {
    fn from(error: BuildError) -> Self {
        match error {
            BuildError::Refused(words) => Self::Refused(words),
            BuildError::Unusable(reason) => Self::Unusable(reason),
            BuildError::MissingTool { .. } => Self::MissingTool(error.to_string()),
            other => Self::Judge(other.to_string()),
        }
    }
}
