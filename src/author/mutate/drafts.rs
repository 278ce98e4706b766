//! Makes the inputs of a round, before any program has seen them.

use super::candidate::Candidate;
use crate::author::corpus::{scramble, small_tests, words_of};
use crate::author::generators::GeneratorRunner;
use crate::author::{InputSource, Origin, ProblemTools};
use crate::files::{KIB, MIB};
use crate::judge::Error;
use crate::shape::{Edit, Profile, Shape};

/// A larger input is made again with smaller counts.
const LARGEST_INPUT: usize = 24 * MIB as usize;
const LARGEST_PARENT: usize = 32 * KIB as usize;

/// About how many values a small edit may have, and a growing one at each step.
const EDIT_SIZES: [usize; 4] = [24, 60, 60, 300];
const GROWN_SIZES: [usize; Profile::STEPS] = [200_000, 20_000, 3000, 1000, 300];

/// `stress` draws its small inputs in this many first turns.
const SMALL_TURNS: u64 = 200;

/// How a small input is made.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    Profile,
    Draw,
    Edit,
    Generator,
}

/// How an extreme input is made.
pub(super) enum Extreme<'a> {
    Profile(&'a Shape, Profile),
    /// An edit that makes a small input long.
    Grown,
}

pub(super) struct Drafts<'a> {
    pub source: &'a InputSource<'a>,
    pub shape: Option<&'a Shape>,
    /// The smallest stored tests.
    stored: Vec<Vec<u8>>,
    seed: u64,
}

impl<'a> Drafts<'a> {
    pub fn new(tools: &ProblemTools<'_>, source: &'a InputSource<'a>, seed: u64) -> Self {
        let stored = small_tests(tools.problem)
            .into_iter()
            .map(|(_, input)| input);
        Self {
            shape: source.description.map(|it| &it.format.input),
            stored: stored
                .filter(|it| it.len() <= LARGEST_PARENT && source.edits_tests())
                .collect(),
            source,
            seed,
        }
    }

    pub fn methods(&self) -> Vec<Method> {
        let has = |method: &Method| match method {
            Method::Profile | Method::Draw => self.shape.is_some(),
            Method::Edit => !self.stored.is_empty(),
            Method::Generator => !self.source.generators.is_empty(),
        };
        let all = [
            Method::Profile,
            Method::Edit,
            Method::Draw,
            Method::Generator,
        ];
        all.into_iter().filter(has).collect()
    }

    /// The named extremes of the problem, and the largest input of each group that has bounds.
    pub fn extremes(&self, tools: &'a ProblemTools<'a>) -> Vec<Extreme<'a>> {
        let mut all = Vec::new();
        for shape in self.shape.iter().copied() {
            all.extend((shape.profiles().into_iter()).map(|it| Extreme::Profile(shape, it)));
        }
        for group in &tools.authoring.groups {
            let Some(shape) = &group.shape else { continue };
            for mut profile in shape
                .profiles()
                .into_iter()
                .filter(|it| it.name == "largest")
            {
                profile.name = format!("largest-of-{}", group.name);
                all.insert(all.len().min(2), Extreme::Profile(shape, profile));
            }
        }
        all
    }

    /// Large inputs of no name, by profile and by growing in turn.
    pub fn random_extreme(&self, round: u64) -> Extreme<'a> {
        match self
            .shape
            .filter(|_| !round.is_multiple_of(3) || self.stored.is_empty())
        {
            Some(shape) => {
                let profile = shape.random_profile(scramble((self.seed, round)), true);
                Extreme::Profile(shape, profile)
            }
            None => Extreme::Grown,
        }
    }

    /// With each `step`, a smaller one.
    pub fn extreme(
        &self,
        extreme: &Extreme<'_>,
        (round, step): (u64, usize),
        known: &[Candidate],
    ) -> Option<Vec<u8>> {
        let seed = scramble((self.seed, round, step, extreme.name()));
        let input = match extreme {
            Extreme::Profile(shape, profile) => shape.draw(profile, step, seed),
            Extreme::Grown => self.edit(seed, GROWN_SIZES[step], true, known),
        };
        input.filter(|input| input.len() <= LARGEST_INPUT)
    }

    /// `number` counts the small inputs of the whole search.
    pub fn small(
        &self,
        (method, number): (Method, u64),
        runner: &mut GeneratorRunner<'_>,
        known: &[Candidate],
    ) -> Result<Option<(Vec<u8>, Origin)>, Error> {
        let seed = scramble((self.seed, number));
        let input = match method {
            Method::Profile => {
                (self.shape).and_then(|it| it.draw(&it.random_profile(seed, false), 0, seed))
            }
            Method::Draw => {
                (self.source.draw(seed % SMALL_TURNS, seed, SMALL_TURNS).ok()).map(|it| it.input)
            }
            Method::Edit => self.edit(
                seed,
                EDIT_SIZES[seed as usize % EDIT_SIZES.len()],
                false,
                known,
            ),
            Method::Generator => {
                let generators = &self.source.generators;
                // A generator may read its seed into a C `int`.
                let (generator, seed) = (&generators[seed as usize % generators.len()], seed >> 34);
                let origin = Origin::Generator(generator.call(seed));
                return Ok(Some((runner.make(generator, seed)?, origin)));
            }
        };
        Ok(input.map(|input| (input, Origin::Other("a made-up input".into()))))
    }

    fn edit(
        &self,
        seed: u64,
        most_values: usize,
        grows: bool,
        known: &[Candidate],
    ) -> Option<Vec<u8>> {
        let input = self.parent(scramble((seed, 1)), known)?;
        self.source.edit(Edit {
            donor: self.parent(scramble((seed, 2)), known)?,
            most_values: most_values.max(words_of(input).count()),
            input,
            seed,
            grows,
        })
    }

    /// A stored test, or the best of a few known inputs by its kills, its answer or its time.
    fn parent<'p>(&'p self, seed: u64, known: &'p [Candidate]) -> Option<&'p [u8]> {
        let pick = |salt: u8, count: usize| (scramble((seed, salt)) as usize).checked_rem(count);
        let stored = pick(0, self.stored.len()).map(|at| self.stored[at].as_slice())?;
        let rivals = |count: u8| {
            let rivals = (1..=count).filter_map(|salt| Some(&known[pick(salt, known.len())?]));
            rivals.filter(|it| !it.is_disputed() && it.test.input.len() <= LARGEST_PARENT)
        };
        let best = match seed % 8 {
            0 => None,
            1..=3 => rivals(1).next(),
            4 | 5 => rivals(6).max_by_key(|it| it.kills),
            6 => {
                rivals(30).max_by(|one, other| one.biggest_number.total_cmp(&other.biggest_number))
            }
            _ => rivals(30).max_by_key(|it| it.cost),
        };
        Some(best.map_or(stored, |it| &it.test.input))
    }
}

impl Extreme<'_> {
    pub fn is_large(&self) -> bool {
        !matches!(self, Self::Profile(_, profile) if !profile.is_large)
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Profile(_, profile) => &profile.name,
            Self::Grown => "",
        }
    }
}
