//! The options that override a problem's own rules.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::compare_args::CompareArgs;
use super::console;
use super::exit::Failure;
use super::solution_args::SolutionArgs;
use crate::compare::Comparison;
use crate::files::{KIB, MIB, Size, Time, nearest};
use crate::judge::Judge;
use crate::problem::{
    Check, Diagnostic, JudgeProgram, LimitChanges, Limits, Pattern, Problem, Protocol,
};
use crate::program::SourcePath;

/// From here on, a limit in seconds was more likely meant in milliseconds.
const SUSPECT_SECONDS: u64 = 250;

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "In place of the problem's rules")]
pub(super) struct RuleArgs {
    /// CPU time for each test, such as 500ms; a bare number is seconds
    #[arg(long, value_name = "TIME")]
    time_limit: Option<Time>,

    /// Time on the clock for each test [default: twice the CPU time, plus 1s]
    #[arg(long, value_name = "TIME")]
    wall_limit: Option<Time>,

    /// Memory for each test, such as 1GiB; a bare number is MiB
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<Size>,

    /// Output for each test; a bare number is MiB
    #[arg(long, value_name = "SIZE")]
    output_limit: Option<Size>,

    #[command(flatten)]
    comparing: CompareArgs,

    /// Judge the output with this source file or executable
    #[arg(long, value_name = "PROGRAM", conflicts_with = "CompareArgs")]
    checker: Option<PathBuf>,

    /// How the checker is called [default: testlib]
    #[arg(long, requires = "checker", value_parser = protocol_parser(), ignore_case = true)]
    protocol: Option<Protocol>,
}

/// Chooses among a problem's tests.
#[derive(Args, Clone, Debug, Default)]
pub(super) struct OnlyArgs {
    /// Run only these tests: a name or its file, a folder such as sample, or a glob such as 'secret/big-*'
    #[arg(long, value_name = "GLOB")]
    pub only: Vec<String>,
}

fn protocol_parser() -> impl TypedValueParser<Value = Protocol> {
    let names = Protocol::ALL.map(|protocol| protocol.convention().name);
    PossibleValuesParser::new(names).map(|name| {
        let is_named = |it: &Protocol| name.eq_ignore_ascii_case(it.convention().name);
        Protocol::ALL.into_iter().find(is_named).unwrap_or_default()
    })
}

impl RuleArgs {
    /// Opens a problem, without applying the options yet.
    pub fn open(&self, judge: &Judge, path: &Path) -> Result<Problem, Failure> {
        let mut problem = judge.open_untimed(path)?;
        if self.time_limit.is_none() {
            judge.infer_time_limit(&mut problem)?;
        }
        Ok(problem)
    }

    /// Opens a problem that may have no tests yet.
    pub fn draft(&self, judge: &Judge, path: &Path) -> Result<Problem, Failure> {
        let mut problem = self.open(judge, path)?;
        self.apply(&mut problem)?;
        Ok(problem)
    }

    /// Opens a problem that submissions can be judged on, and says what looks mistaken in it.
    pub fn load(&self, judge: &Judge, path: &Path) -> Result<Problem, Failure> {
        let problem = self.draft(judge, path)?;
        problem.check_complete().map_err(Failure::usage)?;
        warn_of(&problem);
        Ok(problem)
    }

    /// Leaves a doubt about a checker open, since it matters only once an output is rejected.
    pub fn for_solution(&self, judge: &Judge, args: &SolutionArgs) -> Result<Problem, Failure> {
        let mut problem = self.open(judge, args.problem())?;
        let solution = args.solution.as_ref().and_then(|it| it.canonicalize().ok());
        let compares = problem.rules.interactor.is_none();
        problem.diagnostics.retain(|doubt| match doubt {
            Diagnostic::UnnamedChecker(file) | Diagnostic::UnnamedInteractor(file) => !solution
                .as_ref()
                .is_some_and(|it| it.starts_with(file) || *file == it.with_extension("")),
            _ => true,
        });
        let open = |it: &mut Diagnostic| compares && matches!(it, Diagnostic::UnnamedChecker(_));
        let mut open = Vec::from_iter(problem.diagnostics.extract_if(.., open));
        open.retain(|_| self.checker.is_none() && self.comparing.is_empty());
        self.apply(&mut problem)?;
        problem.check_complete().map_err(Failure::usage)?;
        problem.diagnostics.extend(open);
        Ok(problem)
    }

    pub fn apply(&self, problem: &mut Problem) -> Result<(), Failure> {
        problem.rules.change_limits(LimitChanges {
            time: self.time_limit.map(|Time(time)| time),
            wall: self.wall_limit.map(|Time(time)| time),
            memory: self.memory_limit.map(|Size(bytes)| bytes),
            output: self.output_limit.map(|Size(bytes)| bytes),
        });
        let seconds: u64 = problem.rules.limits.time.as_secs();
        if seconds >= SUSPECT_SECONDS {
            problem.notices.push(format!(
                "the time limit is {seconds} seconds; for milliseconds, write \"{seconds}ms\""
            ));
        }
        if problem.rules.interactor.is_some()
            && (self.checker.is_some() || !self.comparing.is_empty())
        {
            return Err(Failure::usage(format!(
                "{} is interactive, so its interactor judges the output; leave out --checker and the options that compare",
                problem.id
            )));
        }
        if let Some(path) = &self.checker {
            problem.rules.check = Check::Programs(vec![self.checker_at(path)?]);
            problem.rules.further_passes = 0;
            problem
                .tests
                .iter_mut()
                .filter_map(|test| test.settings.as_mut())
                .for_each(|settings| settings.checker_args.clear());
        } else if !self.comparing.is_empty() {
            self.change_comparison(problem);
        }
        let compares = !self.comparing.is_empty();
        problem.diagnostics.retain(|doubt| match doubt {
            Diagnostic::UnnamedChecker(_) => !compares && self.checker.is_none(),
            Diagnostic::UnnamedInteractor(_) => !compares,
            _ => true,
        });
        problem.check_settled().map_err(Failure::usage)
    }

    fn checker_at(&self, path: &Path) -> Result<JudgeProgram, Failure> {
        let real: PathBuf = path.canonicalize().map_err(|error| {
            Failure::usage(format!(
                "cannot open the checker {}: {error}",
                path.display()
            ))
        })?;
        Ok(JudgeProgram {
            name: path.display().to_string(),
            source: SourcePath::new(real).into(),
            protocol: self.protocol.unwrap_or_default(),
            args: Vec::new(),
            limits: Limits::OF_JUDGE_PROGRAMS,
            full_points: None,
        })
    }

    fn change_comparison(&self, problem: &mut Problem) {
        let mut comparison: Comparison = match &problem.rules.check {
            Check::Compare(own) => own.clone(),
            Check::Programs(_) => {
                problem.notices.push(
                    "the problem's checker is not used, since an option says how to compare".into(),
                );
                Comparison::default()
            }
        };
        let earlier: Vec<String> = comparison.warnings();
        problem.notices.retain(|notice| !earlier.contains(notice));
        self.comparing.apply(&mut comparison);
        problem.notices.extend(comparison.warnings());
        problem.rules.check = Check::Compare(comparison);
        let own = problem
            .tests
            .iter_mut()
            .filter_map(|test| test.settings.as_mut()?.comparison.as_mut());
        own.for_each(|comparison| self.comparing.apply(comparison));
    }

    /// The options as they would be typed.
    pub fn words(&self) -> Vec<String> {
        let time = |Time(time): Time| format!("{}ms", time.as_secs_f64() * 1000.0);
        let size = |Size(bytes): Size| {
            if bytes % MIB == 0 {
                (bytes / MIB).to_string()
            } else {
                format!("{}KiB", bytes as f64 / KIB as f64)
            }
        };
        let options = [
            ("--time-limit", self.time_limit.map(time)),
            ("--wall-limit", self.wall_limit.map(time)),
            ("--memory-limit", self.memory_limit.map(size)),
            ("--output-limit", self.output_limit.map(size)),
            (
                "--checker",
                self.checker.as_ref().map(|path| path.display().to_string()),
            ),
            (
                "--protocol",
                self.protocol.map(|protocol| protocol.to_string()),
            ),
        ];
        let given = options
            .into_iter()
            .filter_map(|(name, value)| Some([name.to_owned(), value?]));
        given.flatten().chain(self.comparing.words()).collect()
    }
}

pub(super) fn warn_of(problem: &Problem) {
    let described = problem.diagnostics.iter().map(|it| problem.describe(it));
    (described.chain(problem.notices.iter().cloned())).for_each(|notice| console::warn(&notice));
}

impl OnlyArgs {
    pub fn is_empty(&self) -> bool {
        self.only.is_empty()
    }

    /// A pattern that matches nothing is an error, so that a slip is never a pass.
    pub fn apply(&self, problem: &mut Problem) -> Result<(), Failure> {
        let mut patterns: Vec<Pattern> = Vec::new();
        for text in &self.only {
            let names = || problem.tests.iter().map(|test| test.name.as_str());
            let matching = |text: &str| {
                Pattern::new(text)
                    .map(|pattern| names().any(|name| pattern.matches(name)).then_some(pattern))
            };
            // A test's own name may hold signs that make it no glob.
            let literal: Option<Pattern> = (names().find(|name| name == text))
                .or_else(|| test_stored_at(Path::new(text), problem))
                .map(|name| Pattern::Name(name.to_owned()));
            let found: Option<Pattern> = match literal {
                Some(pattern) => Some(pattern),
                None => {
                    matching(text).map_err(|reason| Failure::usage(format!("--only: {reason}")))?
                }
            };
            patterns.push(found.ok_or_else(|| {
                let stem: &str = text.strip_suffix(".in").unwrap_or(text);
                let related = names()
                    .find(|name| name.ends_with(stem) || stem.ends_with(name))
                    .or_else(|| nearest(text, names()));
                let advice: String = match related {
                    Some(name) => format!("did you mean `{name}`?"),
                    None => format!(
                        "its tests have names such as `{}`",
                        names().next().unwrap_or_default()
                    ),
                };
                Failure::usage(format!(
                    "--only `{text}` matches no test of {}; {advice}",
                    problem.id
                ))
            })?);
        }
        problem.keep_tests(|test| {
            patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(&test.name))
        });
        Ok(())
    }
}

/// The name of the test whose input or answer is this file.
fn test_stored_at<'a>(path: &Path, problem: &'a Problem) -> Option<&'a str> {
    let real: PathBuf = path.canonicalize().ok().filter(|real| real.is_file())?;
    let is_it = |file: &PathBuf| {
        file.file_name() == path.file_name() && file.canonicalize().is_ok_and(|file| file == real)
    };
    let mut tests = problem.tests.iter();
    let test = tests.find(|test| is_it(&test.input) || test.answer.iter().any(is_it))?;
    Some(&test.name)
}
