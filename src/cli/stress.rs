//! `grader stress`: finds an input that a solution fails on, and shrinks it.

use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use clap::Args;

use super::authoring::refused;
use super::exit::{Exit, Failure, Outcome};
use super::judge_args::JudgeArgs;
use super::progress::Progress;
use super::rule_args::RuleArgs;
use super::shrinking::{Settled, ShrinkArgs};
use super::solution_args::SolutionArgs;
use super::{again, cache, console};
use crate::author::{Match, Search, Slot, Stress, Supply, Workshop};
use crate::judge::Judge;
use crate::problem::{Generator, Problem, Verdict};
use crate::program::SourcePath;
use crate::report::stress::{self, StressDocument};
use crate::report::text::{count, escape};
use crate::report::verdicts::{badge, obstacle};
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
    let judge: Judge = args.machine.judge()?;
    let problem: Problem = args.rules.draft(&judge, args.solution.problem())?;
    problem
        .notices
        .iter()
        .for_each(|notice| console::warn(notice));
    let plan = Stress {
        supply: supply(args, &problem)?,
        seed: (args.seed).unwrap_or_else(|| RandomState::new().hash_one(()) % SEEDS),
        rounds: args.rounds.get(),
    };
    let workshop = Workshop::new(&judge, &problem, args.machine.jobs());
    let slot: Option<Slot> = args.shrinking.slot(&workshop)?;
    let settings = workshop.settings_for(args.shrinking.name_to_save().unwrap_or("secret/"));
    let progress = Progress::new(plan.rounds as usize, "rounds");
    progress.doing("building");
    let pairing: Match<'_> = match args
        .shrinking
        .arrange(&workshop, &args.solution, settings)?
    {
        Ok(pairing) => pairing,
        Err(not_run) => {
            drop(progress);
            let name: String = escape(args.solution.name().as_bytes());
            let why: String = obstacle(&not_run, console::width());
            console::eprint(&format!(
                "{}  {name}\n\n{why}",
                badge(Verdict::CompileError)
            ));
            if args.json {
                console::print_json(&StressDocument::uncompiled(plan.seed, not_run.message()))?;
            }
            return Ok(Exit::Rejected);
        }
    };
    let (width, name) = (console::width(), args.solution.name());
    if !args.json {
        progress.print(&stress::title(
            &problem.id,
            &name,
            pairing.opponent_name(),
            &plan,
            width,
        ));
    }
    progress.doing("trying");
    let search = pairing.stress(&plan, || progress.advance(1));
    drop(progress);
    let mut search: Search = search.map_err(|refusal| refused(refusal, Exit::JudgeFailed, ""))?;
    if pairing.is_mirror {
        console::warn(
            "the solution gives its own answers, so no wrong one can show; name another with --against",
        );
    }
    if let Some((skipped, reason)) = &search.skipped {
        console::warn(&format!(
            "{} skipped; the first: {reason}",
            count(*skipped, "round")
        ));
    }

    let say = |text: &str| console::print(if args.json { "" } else { text });
    let settled: Option<Settled> = search.found.take().map(|(origin, found)| {
        say(&stress::found(
            found.result.verdict,
            search.rounds,
            &origin,
            width,
        ));
        (args.shrinking).settle(&workshop, &pairing, (origin, found), slot)
    });
    search.was_interrupted |= interrupt::requested();
    if args.json {
        let record = settled.as_ref().map(Settled::record);
        console::print_json(&StressDocument::new(plan.seed, &search, record))?;
    }
    say(&match &settled {
        Some(settled) => settled.report(Some(&again_line(args, plan.seed))),
        None => stress::nothing_found(&search),
    });
    cache::precompile_later(&judge);
    match settled.map(|settled| settled.trouble) {
        Some(Some(trouble)) => Err(trouble),
        _ if search.was_interrupted => Ok(Exit::Interrupted),
        Some(None) => Ok(Exit::Rejected),
        None => Ok(Exit::Passed),
    }
}

fn supply<'a>(args: &StressArgs, problem: &'a Problem) -> Result<Supply<'a>, Failure> {
    let id: &str = &problem.id;
    if !args.generator.is_empty() {
        let generators = args.generator.iter().map(|line| generator(line, problem));
        return Ok(Supply::from_generators(
            generators.collect::<Result<_, _>>()?,
        ));
    }
    match (&args.overrides, problem.shape()) {
        (Some(text), Some(shape)) => match shape.overrides(text) {
            Ok(overrides) => Ok(Supply::narrowed(shape, overrides)),
            Err(error) => Err(Failure::usage(format!("--overrides: {}", error.message))),
        },
        (Some(_), None) => Err(Failure::usage(format!(
            "--overrides needs a `format` under [input] in problem.toml, and {id} has none"
        ))),
        (None, _) => Supply::of(problem).ok_or_else(|| {
            Failure::usage(format!(
                "{id} has nothing to make inputs from; name a program with --generator, or write a `format` under [input] in problem.toml"
            ))
        }),
    }
}

/// A file, from here or from the problem's folder, followed by its arguments.
fn generator(line: &str, problem: &Problem) -> Result<Generator, Failure> {
    let find = |name: &str| {
        let places = [PathBuf::from(name), problem.root.join(name)];
        let real: PathBuf = places.iter().find_map(|path| path.canonicalize().ok())?;
        (!name.is_empty()).then(|| match real.starts_with(&problem.root) {
            true => SourcePath::within(real, &problem.root),
            false => SourcePath::new(real),
        })
    };
    let mut words: Vec<String> = match find(line) {
        Some(_) => vec![line.to_owned()],
        None => (shlex::split(line).filter(|words| !words.is_empty())).ok_or_else(|| {
            Failure::usage("--generator: it is empty, or a quote in it is not closed")
        })?,
    };
    let name: String = words.remove(0);
    let source: SourcePath = find(&name).ok_or_else(|| {
        let advice: &str = match words.first().is_some_and(|word| Path::new(word).is_file()) {
            true => "leave out the interpreter, since the file's ending tells its language",
            false => "name a source file or an executable, then its arguments",
        };
        Failure::usage(format!("--generator: there is no file {name}; {advice}"))
    })?;
    let generator = Generator {
        name,
        source,
        args: words,
    };
    Ok(generator.seeded())
}

fn again_line(args: &StressArgs, seed: u64) -> String {
    let mut words: Vec<String> = [args.solution.words(), args.shrinking.words()].concat();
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
