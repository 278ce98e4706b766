//! Runs generators beside a search: to see that they follow their seeds, and what they make.

use super::generators::GeneratorRunner;
use super::{InputSource, NewTest, Origin};
use crate::judge::Error;
use crate::problem::Generator;
use crate::run::Reuse;

/// A generator that chooses between just two inputs repeats one this often once in 32,768 times.
const SEEDS_TRIED: u64 = 16;
/// A description is inferred from this many of each generator's inputs.
const EXAMPLES: u64 = 40;
const EXAMPLE_BYTES: usize = 1 << 20;

impl InputSource<'_> {
    /// A warning for each generator that the outcome of a search rests on, and that ignores its
    /// seed. `seed` is that of the last round.
    pub fn check_seeding(&self, seed: u64, found: Option<&NewTest>) -> Vec<String> {
        let check = || {
            let mut runner = self.programs.runner(Reuse::Never);
            let mut warnings = Vec::new();
            for generator in &self.generators {
                let input = match found {
                    None => runner.make(generator, seed)?,
                    Some(test) if test.origin == Origin::Generator(generator.call(seed)) => {
                        test.input.clone()
                    }
                    Some(_) => continue,
                };
                let symptom = symptom(&mut runner, generator, seed, &input)?;
                warnings.extend(symptom.map(|symptom| {
                    let name = &generator.name;
                    let advice = "seed its random numbers from its last argument, or from {seed}";
                    format!("the generator {name} ignores its seed: {symptom}; {advice}")
                }));
            }
            Ok::<_, Error>(warnings)
        };
        // A generator that fails on a seed outside the search takes nothing from its result.
        check().unwrap_or_default()
    }

    /// Some inputs of each generator, where a description would have to be inferred from them.
    pub fn examples(&self, seed: u64) -> Vec<Vec<u8>> {
        let mut runner = self.programs.runner(Reuse::Never);
        let mut examples = Vec::new();
        for generator in self
            .generators
            .iter()
            .filter(|_| !self.vetter.is_described())
        {
            let mut bytes = 0;
            examples.extend((0..EXAMPLES).map_while(|step| {
                let seed = (bytes < EXAMPLE_BYTES).then_some(seed.wrapping_add(step))?;
                (runner.make(generator, seed).ok()).inspect(|input| bytes += input.len())
            }));
        }
        examples
    }
}

/// `input` is what the generator has printed for `seed` before.
fn symptom(
    runner: &mut GeneratorRunner<'_>,
    generator: &Generator,
    seed: u64,
    input: &[u8],
) -> Result<Option<&'static str>, Error> {
    for step in 1..SEEDS_TRIED {
        if runner.make(generator, seed.wrapping_add(step))? != input {
            // This comes last, so that a generator that is seeded from the clock has moved on.
            let repeats = runner.make(generator, seed)? == input;
            return Ok((!repeats).then_some("the same seed gives another input"));
        }
    }
    Ok(Some("other seeds give the same input"))
}
