//! What a package of this problem must be like, or why there can be none.

use crate::compare::Mode;
use crate::package::formats::{KATTIS, format_of};
use crate::problem::{
    Authoring, Check, Expectation, JudgeProgram, LimitShares, LoadError, MaxScore, Problem,
    Protocol,
};
use crate::program::{Builder, Bundle, Source};

/// The protocols that validator.sh speaks.
const TRANSLATED: [Protocol; 3] = [Protocol::Testlib, Protocol::Kattis, Protocol::Cms];

/// A source that holds none of these gives a test all of its points or none.
const CALLS_THAT_SCORE: [&str; 5] = [
    "quitp",
    "_pc(",
    "(_points",
    "_with_score",
    "score_multiplier",
];
/// The same, for a program that does without testlib.
const WORDS_THAT_SCORE: [&str; 5] = [
    "\"points ",
    "'points ",
    "echo points",
    "partially correct",
    "score.txt",
];

pub(crate) struct Plan<'a> {
    pub(super) problem: &'a Problem,
    pub(super) authoring: &'a Authoring,
    pub(super) builder: &'a Builder,
    /// The interactor, and then the checkers.
    pub(super) programs: Vec<Gathered<'a>>,
    pub(super) is_scored: bool,
    /// Whether a script runs the programs, to translate their protocol or to cap their scores.
    pub(super) has_script: bool,
}

pub(super) struct Gathered<'a> {
    pub is_interactor: bool,
    pub program: &'a JudgeProgram,
    pub bundle: Bundle,
}

impl Gathered<'_> {
    fn may_give_scores(&self) -> bool {
        let has_testlib = self.bundle.mentions("testlib.h");
        let words = WORDS_THAT_SCORE.iter().filter(|_| !has_testlib);
        let signs = Vec::from_iter(words.chain(&CALLS_THAT_SCORE));
        // A library's header offers scores whether or not they are used.
        let own = (self.bundle.files.iter()).filter(|(name, _)| !name.ends_with(".h"));
        let mut texts = own.map(|(_, bytes)| String::from_utf8_lossy(bytes));
        self.program.protocol == Protocol::Cms
            || texts.any(|text| signs.iter().any(|sign| text.contains(*sign)))
    }
}

pub(super) fn refusal(problem: &Problem, reason: impl std::fmt::Display) -> LoadError {
    LoadError::at(&problem.path, format_args!("cannot be exported: {reason}"))
}

impl<'a> Plan<'a> {
    /// Fails if the format cannot say something that decides the problem's verdicts.
    pub fn new(
        problem: &'a Problem,
        authoring: &'a Authoring,
        builder: &'a Builder,
    ) -> Result<Self, LoadError> {
        let rules = &problem.rules;
        let settings = || problem.tests.iter().filter_map(|it| it.settings.as_ref());
        let obstacles = [
            (
                format_of(&problem.root).is_some_and(|(format, _)| format.name == KATTIS),
                "it is a Kattis package already",
            ),
            (
                rules.input_file.is_some() || rules.output_file.is_some(),
                "the Kattis format has no named input and output files",
            ),
            (
                rules.submission_name.is_some(),
                "the Kattis format cannot rename a submission, as `submission` under [files] does",
            ),
            (
                rules.ignores_exit_code,
                "the Kattis format has no `ignore_exit_code`",
            ),
            (
                rules.flags.values().any(|flags| !flags.is_empty()),
                "the Kattis format has no [flags] for compilers",
            ),
            (
                settings().any(|it| it.limits != LimitShares::default()),
                "the Kattis format has no limits for single tests",
            ),
            (
                settings().any(|it| it.comparison.is_some() || !it.files.is_empty()),
                "some tests have a comparison or files of their own",
            ),
        ];
        if let Some((_, reason)) = obstacles.iter().find(|(is_there, _)| *is_there) {
            return Err(refusal(problem, reason));
        }
        if let Check::Compare(comparison) = &rules.check
            && (comparison.mode.searches() || matches!(comparison.mode, Mode::Rewritten(_)))
        {
            let reason = format_args!("the Kattis format has no mode like `{}`", comparison.mode);
            return Err(refusal(problem, reason));
        }
        let gather = |(is_interactor, program): (bool, &'a JudgeProgram)| {
            let refuse = |reason| refusal(problem, format_args!("{}: {reason}", program.name));
            if !TRANSLATED.contains(&program.protocol) {
                let protocol = program.protocol;
                return Err(refuse(format!(
                    "the `{protocol}` protocol is not translated"
                )));
            }
            let Source::Path(source) = &program.source else {
                return Err(refuse("it has no source".into()));
            };
            Ok(Gathered {
                bundle: builder
                    .gather(source)
                    .map_err(|it| refuse(it.to_string()))?,
                is_interactor,
                program,
            })
        };
        let interactor = rules.interactor.iter().map(|it| (true, it));
        let checkers = rules.checkers().iter().map(|it| (false, it));
        let programs = (interactor.chain(checkers).map(gather)).collect::<Result<Vec<_>, _>>()?;

        let gives_scores = programs.iter().any(Gathered::may_give_scores);
        let is_on_points =
            |it: &Expectation| matches!(it, Expectation::PartialScore | Expectation::Score { .. });
        let mut expectations = authoring.solutions.iter().flat_map(|it| &it.expectations);
        let is_foreign = |it: &Gathered<'_>| it.program.protocol != Protocol::Kattis;
        Ok(Self {
            is_scored: gives_scores
                || problem.scoring.subgroups().next().is_some()
                || problem.scoring.max_score != MaxScore::Derived
                || expectations.any(is_on_points),
            has_script: gives_scores || programs.len() > 1 || programs.iter().any(is_foreign),
            problem,
            authoring,
            builder,
            programs,
        })
    }
}
