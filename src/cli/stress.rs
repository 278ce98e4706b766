//! `grader stress`: finds an input that a solution fails on, and shrinks it.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU64;

use clap::Args;

use super::authoring::refused;
use super::exit::{Exit, Outcome};
use super::judge_args::JudgeArgs;
use super::progress::Progress;
use super::rule_args::{RuleArgs, warn_of};
use super::shrinking::ShrinkArgs;
use super::solution_args::SolutionArgs;
use super::{again, cache, console};
use crate::author::{Stress, Supply, Workshop};
use crate::package::Purpose;
use crate::report::stress::{self, StressDocument};
use crate::report::text::count;
use crate::report::verdicts::not_run;
use crate::sandbox::interrupt;

const EXAMPLES: &str = "\
Examples:
  grader stress -p problems/hdu3830 main.cpp
  grader stress main.cpp --against brute.py --overrides 'n = 1..8' --save secret/small
  grader stress main.cpp --against brute.py --generator 'gen.py 10 {seed}'

Exits with 0 if it finds no failure, 1 if it finds one, 2 on wrong usage, and 3 if the judge, a generator or the reference fails. Ctrl-C prints the best so far.";

const USUAL_ROUNDS: NonZeroU64 = NonZeroU64::new(1000).unwrap();
/// Random seeds stay below this, so that a generator can read them into a C `int`.
const SEEDS: u64 = 1_000_000_000;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct StressArgs {
    #[command(flatten)]
    solution: SolutionArgs,

    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = USUAL_ROUNDS)]
    rounds: NonZeroU64,

    /// The first round's seed; each later round has the next [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Take inputs only from this program. It gets the seed as its last argument, or at {seed}
    #[arg(long, value_name = "PROGRAM")]
    generator: Vec<String>,

    /// Take inputs only from the problem's format, narrowed, such as 'n = 1..8, a = 0..3'
    #[arg(long, value_name = "TEXT", conflicts_with = "generator")]
    overrides: Option<String>,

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

pub(super) fn run(args: &StressArgs) -> Outcome {
    let judge = args.machine.judge()?;
    let prepared = judge.open(
        args.solution.problem(),
        &args.solution.options(&args.rules, Purpose::Authoring)?,
    )?;
    let problem = &prepared.problem;
    warn_of(&prepared);
    let plan = Stress {
        supply: Supply::new(&prepared, &args.generator, args.overrides.as_deref())?,
        seed: (args.seed).unwrap_or_else(|| RandomState::new().hash_one(()) % SEEDS),
        rounds: args.rounds.get(),
    };
    let workshop = Workshop::new(&judge, &prepared, args.machine.jobs());
    let slot = args.shrinking.slot(&workshop)?;
    let candidate = args.shrinking.candidate(&workshop, &args.solution)?;
    let (width, name) = (console::width(), args.solution.name());
    let progress = Progress::new(plan.rounds as usize, "rounds");
    progress.doing("building");
    let model = args.shrinking.save.as_deref().unwrap_or("secret/");
    let pairing = match workshop.prepare(&candidate, model)? {
        Ok(pairing) => pairing,
        Err(reason) => {
            drop(progress);
            console::eprint(&not_run(&name, &reason, width));
            if args.json {
                console::print_json(&StressDocument::uncompiled(plan.seed, reason.message()))?;
            }
            return Ok(Exit::Rejected);
        }
    };
    if !args.json {
        let opponent = pairing.opponent_name();
        progress.print(&stress::title(&problem.id, &name, opponent, &plan, width));
    }
    progress.doing("trying");
    let search = pairing.stress(&plan, || progress.advance(1));
    drop(progress);
    let mut search = search.map_err(|refusal| refused(refusal, Exit::JudgeFailed, ""))?;
    if pairing.is_mirror {
        console::warn(
            "the solution gives its own answers, so no wrong one can show; name another with --against",
        );
    }
    if let Some((skipped, reason)) = &search.skipped {
        let rounds = count(*skipped, "round");
        console::warn(&format!("{rounds} skipped; the first: {reason}"));
    }
    let unseeded = workshop.check_seeding(&plan, &search);
    unseeded.iter().for_each(|warning| console::warn(warning));

    let say = |text: &str| console::print(if args.json { "" } else { text });
    let reduced = search.found.take().map(|(origin, found)| {
        say(&stress::found(
            found.result.verdict,
            search.rounds,
            &origin,
            width,
        ));
        args.shrinking.reduce(&pairing, (origin, found), slot)
    });
    search.was_interrupted |= interrupt::requested();
    if args.json {
        console::print_json(&StressDocument::new(plan.seed, &search, reduced.as_ref()))?;
    }
    let again = unseeded.is_empty().then(|| again_line(args, plan.seed));
    say(&match &reduced {
        Some(reduced) => stress::counterexample(reduced, again.as_deref(), width),
        None => stress::nothing_found(&search),
    });
    cache::precompile_later(&judge);
    match reduced.map(|reduced| reduced.save_error) {
        Some(Some(error)) => Err(error.into()),
        _ if search.was_interrupted => Ok(Exit::Interrupted),
        Some(None) => Ok(Exit::Rejected),
        None => Ok(Exit::Passed),
    }
}

fn again_line(args: &StressArgs, seed: u64) -> String {
    let mut words = [args.solution.words(), args.shrinking.words()].concat();
    let generators = args
        .generator
        .iter()
        .map(|line| ("--generator", line.clone()));
    let overrides = args
        .overrides
        .iter()
        .map(|text| ("--overrides", text.clone()));
    let rounds = (args.rounds > USUAL_ROUNDS).then(|| ("--rounds", args.rounds.to_string()));
    let options = (generators.chain(overrides).chain(rounds)).chain([("--seed", seed.to_string())]);
    words.extend(options.flat_map(|(name, value)| again::option(name, &value)));
    words.extend([args.rules.words(), args.machine.words()].concat());
    again::line("stress", args.solution.problem(), &words)
}
