//! `grader stress`: finds an input that a solution fails on, and shrinks it.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU64;
use std::time::Duration;

use clap::Args;

use super::authoring::refused;
use super::exit::{Exit, Failure, Outcome};
use super::judge_args::JudgeArgs;
use super::progress::Progress;
use super::rule_args::{RuleArgs, warn_of};
use super::shrinking::ShrinkArgs;
use super::solution_args::SolutionArgs;
use super::{again, cache, console};
use crate::author::{Budget, BuiltCandidate, InputSource, ProblemTools, Slot, VetOptions};
use crate::files::Time;
use crate::package::Purpose;
use crate::problem::Problem;
use crate::report::stress::{self, StressDocument};
use crate::report::text::count;
use crate::report::verdicts::not_run;
use crate::sandbox::interrupt;

const EXAMPLES: &str = "\
Examples:
  grader stress main.cpp --against brute.py     inputs like those of the tests here
  grader stress -p problems/hdu3830 main.cpp
  grader stress main.cpp --against brute.py --overrides 'n = 1..8' --save secret/small
  grader stress main.cpp --against brute.py --generator 'gen.py 10 {seed}'

Exits with 0 if it finds no failure, 1 if it finds one, 2 on wrong usage, and 3 if the judge, a generator or the reference fails. Ctrl-C prints the best so far.";

const USUAL_ROUNDS: u64 = 1000;
/// Inputs that are only guessed at find less, so they get more rounds, as far as the time allows.
const GUESSED_ROUNDS: u64 = 10_000;
const GUESSED_TIME: Duration = Duration::from_secs(45);
/// Random seeds stay below this, so that a generator can read them into a C `int`.
const SEEDS: u64 = 1_000_000_000;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct StressArgs {
    #[command(flatten)]
    solution: SolutionArgs,

    /// How many inputs to try [default: 1000; with no format or generator, 10000 or 45s]
    #[arg(long, value_name = "N")]
    rounds: Option<NonZeroU64>,

    /// Try inputs for this long, such as 2m
    #[arg(long, value_name = "TIME")]
    time: Option<Time>,

    /// The first round's seed; each later round has the next [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Take inputs only from this program. It gets the seed as its last argument, or at {seed}
    #[arg(long, value_name = "PROGRAM")]
    generator: Vec<String>,

    /// Take inputs only from the written or inferred format, narrowed, such as 'n = 1..8, a = 0..3'
    #[arg(long, value_name = "TEXT", conflicts_with = "generator")]
    overrides: Option<String>,

    /// Try only inputs that keep the rules of this group
    #[arg(long, value_name = "NAME")]
    group: Option<String>,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    shrinking: ShrinkArgs,

    #[command(flatten)]
    rules: RuleArgs,

    #[command(flatten)]
    machine: JudgeArgs,
}

impl StressArgs {
    fn budget(&self, inputs: &InputSource<'_>) -> Budget {
        let (rounds, time) = match (self.rounds, self.time) {
            (None, None) if inputs.is_guessing() => (GUESSED_ROUNDS, Some(GUESSED_TIME)),
            (None, None) => (USUAL_ROUNDS, None),
            (rounds, time) => (
                rounds.map_or(u64::MAX, NonZeroU64::get),
                time.map(|Time(time)| time),
            ),
        };
        let seed = (self.seed).unwrap_or_else(|| RandomState::new().hash_one(()) % SEEDS);
        Budget { seed, rounds, time }
    }

    /// The command that finds the failure of this round once more.
    fn again(&self, seed: u64, round: u64) -> String {
        let mut words = [self.solution.words(), self.shrinking.words()].concat();
        let generators = (self.generator.iter()).map(|line| ("--generator", line.clone()));
        let overrides = (self.overrides.iter()).map(|text| ("--overrides", text.clone()));
        let rounds = (round > USUAL_ROUNDS).then(|| ("--rounds", round.to_string()));
        let seed = [("--seed", seed.to_string())];
        let group = self.group.iter().map(|name| ("--group", name.clone()));
        let options = generators
            .chain(overrides)
            .chain(group)
            .chain(rounds)
            .chain(seed);
        words.extend(options.flat_map(|(name, value)| again::option(name, &value)));
        words.extend([self.rules.words(), self.machine.words()].concat());
        again::line("stress", self.solution.problem(), &words)
    }
}

pub(super) fn run(args: &StressArgs) -> Outcome {
    let judge = args.machine.judge()?;
    let options = args.solution.options(&args.rules, Purpose::Authoring)?;
    let prepared = judge.open(args.solution.problem(), &options)?;
    warn_of(&prepared);
    let tools = ProblemTools::new(&judge, &prepared, args.machine.jobs());
    let slot = args.shrinking.slot(&tools)?;
    let candidate = args.shrinking.candidate(&tools, &args.solution)?;
    let group = (args.group.as_ref()).map(|name| prepared.authoring.group(name));
    let options = VetOptions {
        test_name: args.shrinking.save.as_deref(),
        group: group.transpose().map_err(Failure::usage)?,
        ..VetOptions::default()
    };
    let progress = Progress::spinner("building");
    let built = match tools.build_candidate(&candidate, options)? {
        Ok(built) => built,
        Err(reason) => {
            drop(progress);
            console::eprint(&not_run(&args.solution.name(), &reason, console::width()));
            if args.json {
                let seed = args.seed.unwrap_or_default();
                console::print_json(&StressDocument::uncompiled(seed, reason.message()))?;
            }
            return Ok(Exit::Rejected);
        }
    };
    if slot.is_some() && !built.has_answers() {
        return Err(Failure::usage(
            "--save needs an answer for the test; name a right solution with --against",
        ));
    }
    progress.doing("reading the tests");
    let inputs = InputSource::new(&built.vetter, &args.generator, args.overrides.as_deref())?;
    drop(progress);
    let exit = stress(args, &prepared.problem, (&built, &inputs), slot);
    cache::precompile_later(&judge);
    exit
}

fn stress(
    args: &StressArgs,
    problem: &Problem,
    (built, inputs): (&BuiltCandidate<'_>, &InputSource<'_>),
    slot: Option<Slot>,
) -> Outcome {
    let (budget, width) = (args.budget(inputs), console::width());
    let say = |text: &str| console::print(if args.json { "" } else { text });
    let name = args.solution.name();
    say(&stress::title(
        problem,
        &name,
        built,
        inputs,
        budget.seed,
        width,
    ));
    if !built.has_answers() {
        console::warn(stress::without_answers(problem));
    }
    let progress = match budget.time {
        Some(_) => Progress::endless("trying", "rounds"),
        None => Progress::new(budget.rounds as usize, "rounds"),
    };
    progress.doing("trying");
    let searched = inputs.stress(&[&built.program], budget, || progress.advance(1));
    drop(progress);
    let (mut search, mut found) = searched.map_err(|it| refused(it, Exit::JudgeFailed, ""))?;
    let found = found.pop().flatten();

    let mut warnings = built.vetter.warnings();
    warnings.extend((search.skipped.iter()).map(|(skipped, reason)| {
        format!("{} skipped; the first: {reason}", count(*skipped, "round"))
    }));
    let last_seed = budget.seed.wrapping_add(search.rounds.saturating_sub(1));
    let unseeded = inputs.check_seeding(last_seed, found.as_ref().map(|(test, _)| test));
    (warnings.iter().chain(&unseeded)).for_each(|warning| console::warn(warning));

    let reduced = found.map(|found| {
        say(&stress::found(&found, width));
        (args.shrinking).reduce(built, found, &inputs.examples(budget.seed), slot)
    });
    search.was_interrupted |= interrupt::requested();
    let inferred =
        (inputs.description.filter(|it| it.is_inferred())).map(|it| it.format.input.source());
    if args.json {
        let document = StressDocument::new(budget.seed, &search, inferred, reduced.as_ref());
        console::print_json(&document)?;
    }
    let again = (unseeded.is_empty()).then(|| args.again(budget.seed, search.rounds));
    say(&match &reduced {
        Some(reduced) => stress::counterexample(reduced, again.as_deref(), inferred, width),
        None => stress::nothing_found(&search, width),
    });
    match reduced.map(|reduced| reduced.save_error) {
        Some(Some(error)) => Err(error.into()),
        _ if search.was_interrupted => Ok(Exit::Interrupted),
        Some(None) => Ok(Exit::Rejected),
        None => Ok(Exit::Passed),
    }
}
