//! Decides where each round of a search gets its input, and makes it.

mod draws;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::draws::Draws;
pub(super) use self::draws::Relearned;
use super::corpus::{CorpusView, Parent, scramble, small_tests};
use super::generators::{GeneratorRunner, Generators};
use super::{Description, Origin, TestVetter};
use crate::judge::{Error, Fault};
use crate::problem::{Generator, Method, Problem};
use crate::program::SourcePath;
use crate::shape::{Edit, Shape, edit};

/// After this many turns of a source, one in `LARGE_EVERY` is large.
const SMALL_TURNS: u64 = 200;
const LARGE_EVERY: u64 = 50;
/// About how many values the usual edits may have, and the large ones in turn.
const USUAL_EDITS: [usize; 8] = [24, 24, 24, 24, 60, 60, 60, 300];
const LARGE_EDITS: [usize; 8] = [100, 1000, 300, 3000, 1000, 20_000, 3000, 200_000];
/// An edit that a description refuses is made again, until so many have been made or so much text.
const EDIT_TRIES: usize = 40;
const EDIT_BYTES: usize = 200_000;
/// Without a written description, the search starts with this many of the smallest tests.
const REPLAYED_TESTS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Draws,
    Edits,
    Generators,
}

/// The sources of inputs, which take turns.
pub(crate) struct InputSource<'a> {
    pub(super) vetter: &'a TestVetter<'a>,
    /// What inputs are drawn from.
    pub description: Option<&'a Description>,
    pub generators: Vec<Generator>,
    pub(super) programs: Generators<'a>,
    draws: Option<Draws>,
    /// The stored tests that edits start from, the smallest first.
    stored: Vec<Arc<Parent>>,
    replayed: usize,
    turns: Vec<Source>,
}

/// An input as it was made, before any validator has seen it.
pub(crate) struct Made {
    pub input: Vec<u8>,
    pub origin: Origin,
    /// Of a draw, on the scale of `Size::Round`.
    pub(super) size: Option<u64>,
    /// Its index, if a generator made it.
    pub(super) generator: Option<usize>,
}

/// What a search has learnt that later inputs depend on.
pub(super) struct Feedback<'a> {
    pub corpus: &'a CorpusView<'a>,
    pub relearned: &'a Relearned,
    /// No draw is larger.
    pub ceiling: u64,
    pub is_dropped: &'a dyn Fn(usize) -> bool,
}

impl<'a> InputSource<'a> {
    /// Only the generators in `calls`, if there are any. Otherwise only the description if
    /// `overrides` narrows it, or else all that the problem has.
    pub fn new(
        vetter: &'a TestVetter<'a>,
        calls: &[String],
        overrides: Option<&str>,
    ) -> Result<Self, Error> {
        let (problem, authoring) = (vetter.tools.problem, vetter.tools.authoring);
        let takes_all = calls.is_empty() && overrides.is_none();
        // The problem's own generators know of no group.
        let generators = if takes_all && vetter.options.group.is_none() {
            authoring.generators.clone()
        } else {
            (calls.iter().map(|line| generator(line, problem))).collect::<Result<_, _>>()?
        };
        // A generator keeps promises that nothing else here could vouch for.
        let may_guess = calls.is_empty() && (generators.is_empty() || vetter.is_vouched());
        let described = may_guess.then(|| vetter.description());
        let description = described.and_then(Result::ok);
        let shape = description.map(|it| &it.format.input);
        let may_edit = takes_all
            && (shape.is_some() || vetter.has_validators())
            && !problem.rules.has_binary_tests;
        let stored = may_edit
            .then(|| small_tests(&vetter.scope))
            .into_iter()
            .flatten();
        let stored = Vec::from_iter(stored.map(|(test, input)| {
            let origin = Origin::Test(test.name.clone());
            Arc::new(Parent { input, origin })
        }));

        let is_written = description.is_some_and(|it| !it.is_inferred());
        let turns = turns(is_written, |source| match source {
            Source::Draws => shape.is_some() || !stored.is_empty(),
            Source::Edits => !stored.is_empty(),
            Source::Generators => !generators.is_empty(),
        });
        if turns.is_empty() {
            let (id, reason) = (&problem.id, described.and_then(Result::err));
            return Err(refusal(format!(
                "{id} has nothing to make inputs from, since {}; name a program with --generator, or write a `format` under [input] in problem.toml",
                reason.unwrap_or("it has no description")
            )));
        }
        let mut draws = description.map(Draws::of);
        if let (Some(draws), Some(text)) = (&mut draws, overrides) {
            let refuse = |message| refusal(format!("--overrides: {message}"));
            draws.overrides =
                (draws.shape.overrides(text)).map_err(|error| refuse(error.message))?;
            draws.extremes.clear();
        } else if let Some(draws) = draws.as_mut().filter(|_| vetter.options.group.is_none()) {
            (draws.extremes).extend(authoring.recipes.iter().filter_map(|it| match &it.method {
                Method::Described(overrides) => Some(overrides.clone()),
                Method::Program(_) => None,
            }));
        }
        Ok(Self {
            programs: vetter.tools.generators(&generators)?,
            replayed: if is_written {
                0
            } else {
                stored.len().min(REPLAYED_TESTS)
            },
            vetter,
            description,
            generators,
            draws,
            stored,
            turns,
        })
    }

    pub fn edits_tests(&self) -> bool {
        self.turns.contains(&Source::Edits)
    }

    /// Whether no person wrote any of its sources.
    pub fn is_guessing(&self) -> bool {
        self.generators.is_empty() && self.description.is_none_or(Description::is_inferred)
    }

    /// The inner error says why this round has no input.
    pub(super) fn make(
        &self,
        runner: &mut GeneratorRunner<'_>,
        (round, seed): (u64, u64),
        feedback: &Feedback<'_>,
    ) -> Result<Result<Made, String>, Error> {
        let Some(round) = round.checked_sub(self.replayed as u64) else {
            let test = &self.stored[round as usize];
            return Ok(Ok(Made::of(test.input.clone(), test.origin.clone())));
        };
        let (cycles, place) = (
            round / self.turns.len() as u64,
            round as usize % self.turns.len(),
        );
        let source = self.turns[place];
        let count = |turns: &[Source]| turns.iter().filter(|&&it| it == source).count() as u64;
        let turn = cycles * count(&self.turns) + count(&self.turns[..place]);
        if source == Source::Generators {
            let index = turn as usize % self.generators.len();
            if (feedback.is_dropped)(index) {
                return Ok(Err("its generator was dropped".into()));
            }
            let generator = &self.generators[index];
            let origin = Origin::Generator(generator.call(seed));
            return Ok(Ok(Made {
                generator: Some(index),
                ..Made::of(runner.make(generator, seed)?, origin)
            }));
        }
        let learns =
            self.edits_tests() && self.vetter.has_validators() && !self.vetter.is_described();
        let learned =
            learns.then(|| (feedback.relearned).latest(round, &self.stored, feedback.corpus));
        let draws = learned.flatten().or(self.draws.as_ref());
        let draw = || Some(draws?.draw(turn, seed, feedback.ceiling));
        let guide = draws
            .map(|it| &it.shape)
            .filter(|_| learns && turn.is_multiple_of(2));
        let edit = || self.edit_in_turn((turn, seed), guide, feedback).map(Ok);
        let made = match source {
            Source::Draws => draw().or_else(edit),
            _ => edit().or_else(draw),
        };
        Ok(made.unwrap_or_else(|| Err("no edit changed the input".into())))
    }

    /// Small for early turns, and now and then large, but never above `ceiling`.
    pub fn draw(&self, turn: u64, seed: u64, ceiling: u64) -> Result<Made, String> {
        let draws = self.draws.as_ref().ok_or("there is no description")?;
        draws.draw(turn, seed, ceiling)
    }

    /// An edit that fits `guide` is likelier to be valid, and one that need not may reach further.
    fn edit_in_turn(
        &self,
        (turn, seed): (u64, u64),
        guide: Option<&Shape>,
        feedback: &Feedback<'_>,
    ) -> Option<Made> {
        let large = large_step(turn).map(|step| LARGE_EDITS[step % LARGE_EDITS.len()]);
        let pick = |salt: u8| {
            let [kind, one, other] = [0, 1, 2].map(|it| scramble((seed, salt, it)) as usize);
            let kept = (kind % 4 > 0).then(|| feedback.corpus.parent([one, other]));
            // The smaller of two is taken, since small tests are quick and their faults plain.
            let stored = (one % self.stored.len()).min(other % self.stored.len());
            kept.flatten()
                .unwrap_or_else(|| self.stored[stored].clone())
        };
        let (mut parent, mut donor) = (pick(0), pick(1));
        if (donor.input.len() < parent.input.len()) != large.is_some() && !turn.is_multiple_of(3) {
            std::mem::swap(&mut parent, &mut donor);
        }
        let wish = Edit {
            input: &parent.input,
            donor: &donor.input,
            seed,
            most_values: large.unwrap_or(USUAL_EDITS[turn as usize % USUAL_EDITS.len()]),
            grows: large.is_some(),
        };
        let guided = guide
            .filter(|_| !wish.grows)
            .and_then(|shape| edit_within(wish, Some(shape)));
        let input = guided.or_else(|| self.edit(wish))?;
        Some(Made::of(input, parent.origin.edited()))
    }

    /// An edit that changes the input and fits the description. Where there are validators, an
    /// inferred description has no say, since it may be too narrow.
    pub fn edit(&self, wish: Edit<'_>) -> Option<Vec<u8>> {
        let has_say = |it: &&Description| !(it.is_inferred() && self.vetter.has_validators());
        edit_within(
            wish,
            self.description.filter(has_say).map(|it| &it.format.input),
        )
    }
}

fn edit_within(wish: Edit<'_>, shape: Option<&Shape>) -> Option<Vec<u8>> {
    let mut bytes = 0;
    let edits = (0..EDIT_TRIES).map_while(|attempt| {
        let seed = scramble((wish.seed, attempt));
        let input = (bytes < EDIT_BYTES).then(|| edit(Edit { seed, ..wish }))?;
        bytes += input.len() + wish.input.len();
        Some(input)
    });
    let mut changed = edits.filter(|input| input != wish.input);
    changed.find(|input| shape.is_none_or(|shape| shape.validate(input).is_ok()))
}

impl Made {
    fn of(input: Vec<u8>, origin: Origin) -> Self {
        Self {
            input,
            origin,
            size: None,
            generator: None,
        }
    }
}

/// A written description is trusted to reach what matters. Without one, edits do more of the work.
fn turns(is_written: bool, has: impl Fn(Source) -> bool) -> Vec<Source> {
    use Source::{Draws, Edits, Generators};
    let mut turns = if is_written {
        vec![
            Draws, Generators, Draws, Generators, Draws, Generators, Edits,
        ]
    } else {
        vec![Draws, Generators, Edits, Generators, Edits]
    };
    turns.retain(|&source| has(source));
    turns
}

/// How many large turns came before this one, if it is large.
fn large_step(turn: u64) -> Option<usize> {
    let later = turn.checked_sub(SMALL_TURNS)?;
    (later.is_multiple_of(LARGE_EVERY)).then_some((later / LARGE_EVERY) as usize)
}

fn refusal(message: String) -> Error {
    Error::new(Fault::Input, message)
}

/// A file, from here or from the problem's folder, followed by its arguments.
fn generator(line: &str, problem: &Problem) -> Result<Generator, Error> {
    let find = |name: &str| {
        let places = [PathBuf::from(name), problem.root.join(name)];
        (places.iter().find_map(|path| path.canonicalize().ok())).filter(|_| !name.is_empty())
    };
    let mut args = match find(line) {
        Some(_) => vec![line.to_owned()],
        None => (shlex::split(line).filter(|words| !words.is_empty())).ok_or_else(|| {
            refusal("--generator: it is empty, or a quote in it is not closed".into())
        })?,
    };
    let name = args.remove(0);
    let path = find(&name).ok_or_else(|| {
        let advice = if args.first().is_some_and(|word| Path::new(word).is_file()) {
            "leave out the interpreter, since the file's ending tells its language"
        } else {
            "name a source file or an executable, then its arguments"
        };
        refusal(format!("--generator: there is no file {name}; {advice}"))
    })?;
    let source = if path.starts_with(&problem.root) {
        SourcePath::within(path, &problem.root)
    } else {
        SourcePath::new(path)
    };
    Ok(Generator { name, source, args }.seeded())
}
