//! Notices a generator whose input does not follow from its seed.

use super::maker::Maker;
use super::{Origin, Search, Stress, Workshop};
use crate::judge::Error;
use crate::problem::Generator;
use crate::run::Reuse;

/// A generator that chooses between just two inputs repeats one this often once in 32,768 times.
const SEEDS_TRIED: u64 = 16;

impl Workshop<'_> {
    /// A warning for each generator that the outcome of a search rests on, and that ignores its seed.
    pub fn check_seeding(&self, stress: &Stress<'_>, search: &Search) -> Vec<String> {
        let calls = &stress.supply.generators;
        let check = || {
            let generators = self.generators(calls)?;
            let mut maker = generators.maker(Reuse::Never);
            let seed = stress.seed.wrapping_add(search.rounds.saturating_sub(1));
            let mut warnings = Vec::new();
            for generator in calls {
                let input = match &search.found {
                    None => maker.make(generator, seed)?,
                    Some((Origin::Generator(call), found)) if *call == generator.call(seed) => {
                        found.input.clone()
                    }
                    Some(_) => continue,
                };
                warnings.extend(
                    symptom(&mut maker, generator, seed, &input)?.map(|symptom| {
                        let name = &generator.name;
                        let advice =
                            "seed its random numbers from its last argument, or from {seed}";
                        format!("the generator {name} ignores its seed: {symptom}; {advice}")
                    }),
                );
            }
            Ok::<_, Error>(warnings)
        };
        // A generator that fails on a seed outside the search takes nothing from its result.
        check().unwrap_or_default()
    }
}

/// `input` is what the generator has printed for `seed` before.
fn symptom(
    maker: &mut Maker<'_>,
    generator: &Generator,
    seed: u64,
    input: &[u8],
) -> Result<Option<&'static str>, Error> {
    for step in 1..SEEDS_TRIED {
        if maker.make(generator, seed.wrapping_add(step))? != input {
            // This comes last, so that a generator that is seeded from the clock has moved on.
            let repeats = maker.make(generator, seed)? == input;
            return Ok((!repeats).then_some("the same seed gives another input"));
        }
    }
    Ok(Some("other seeds give the same input"))
}
