//! Decides where each round of a stress test gets its input.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::judge::{Error, Fault};
use crate::package::Prepared;
use crate::problem::{Generator, Method, Problem};
use crate::program::SourcePath;
use crate::shape::{Overrides, Settings, Shape, Size};

/// Sizes grow to this, then start again from tiny: most bugs show on many small inputs.
const LARGEST_USUAL: u64 = 2000;
/// After this many rounds from the format, one in `LARGE_EVERY` is large.
const SMALL_ROUNDS: u64 = 200;
const LARGE_EVERY: u64 = 50;
/// The first large rounds have these sizes, on the scale of `Size::Round`.
const LARGE_SIZES: [u64; 3] = [2500, 10_000, 40_000];

/// The sources of inputs, which take turns.
pub(crate) struct Supply<'a> {
    shape: Option<&'a Shape>,
    overrides: Overrides,
    /// What large rounds go through after `LARGE_SIZES`.
    extremes: Vec<Overrides>,
    pub generators: Vec<Generator>,
}

/// Where one input came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Format,
    /// The call, with its seed.
    Generator(String),
    Test(String),
}

pub(super) enum Order<'a> {
    Draw {
        shape: &'a Shape,
        settings: Settings,
        size: u64,
    },
    /// With its index among the generators.
    Call(usize, &'a Generator),
}

impl<'a> Supply<'a> {
    /// Only the generators in `calls`, if there are any. Otherwise only the format if `overrides`
    /// narrows it, or else the problem's format and its generators.
    pub fn new(
        Prepared {
            problem, authoring, ..
        }: &'a Prepared,
        calls: &[String],
        overrides: Option<&str>,
    ) -> Result<Self, Error> {
        let (id, shape) = (&problem.id, problem.shape());
        let mut supply = Self {
            shape: shape.filter(|_| calls.is_empty()),
            overrides: Overrides::default(),
            extremes: Vec::new(),
            generators: (calls.iter().map(|line| generator(line, problem)))
                .collect::<Result<_, _>>()?,
        };
        if let Some(text) = overrides {
            let shape = shape.ok_or_else(|| {
                refusal(format!(
                    "--overrides needs a `format` under [input] in problem.toml, and {id} has none"
                ))
            })?;
            supply.overrides = (shape.overrides(text))
                .map_err(|error| refusal(format!("--overrides: {}", error.message)))?;
        } else if calls.is_empty() {
            supply.generators = authoring.generators.clone();
            supply.extremes = shape.map(Shape::extremes).unwrap_or_default();
            for recipe in &authoring.recipes {
                if let Method::Described(overrides) = &recipe.method {
                    supply.extremes.push(overrides.clone());
                }
            }
        }
        if shape.is_none() && supply.generators.is_empty() {
            return Err(refusal(format!(
                "{id} has nothing to make inputs from; name a program with --generator, or write a `format` under [input] in problem.toml"
            )));
        }
        Ok(supply)
    }

    pub fn uses_format(&self) -> bool {
        self.shape.is_some()
    }

    /// Beside generators, the format has every other round. No draw is larger than `ceiling`.
    pub(super) fn order(&self, round: u64, seed: u64, ceiling: u64) -> Order<'_> {
        let call = |turn: u64| {
            let index = (turn % self.generators.len() as u64) as usize;
            Order::Call(index, &self.generators[index])
        };
        let Some(shape) = self.shape else {
            return call(round);
        };
        if !self.generators.is_empty() && round % 2 == 1 {
            return call(round / 2);
        }
        let turn = if self.generators.is_empty() {
            round
        } else {
            round / 2
        };
        let (size, overrides): (u64, &Overrides) = match self.large(turn) {
            Some(large) if large.0 <= ceiling => large,
            _ => (turn % (ceiling.min(LARGEST_USUAL) + 1), &self.overrides),
        };
        let settings = Settings {
            seed,
            size: Size::Round(size),
            overrides: overrides.clone(),
        };
        Order::Draw {
            shape,
            settings,
            size,
        }
    }

    fn large(&self, turn: u64) -> Option<(u64, &Overrides)> {
        let later: u64 = turn.checked_sub(SMALL_ROUNDS)?;
        let step = (later / LARGE_EVERY) as usize % (LARGE_SIZES.len() + self.extremes.len());
        let largest: u64 = LARGE_SIZES[LARGE_SIZES.len() - 1];
        later
            .is_multiple_of(LARGE_EVERY)
            .then(|| match LARGE_SIZES.get(step) {
                Some(&size) => (size, &self.overrides),
                None => (largest, &self.extremes[step - LARGE_SIZES.len()]),
            })
    }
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

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format => formatter.write_str("the input format"),
            Self::Generator(call) => write!(formatter, "`{call}`"),
            Self::Test(name) => formatter.write_str(name),
        }
    }
}
